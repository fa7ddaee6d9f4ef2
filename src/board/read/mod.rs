//! Reads boards from text.

/// How a board's text is cut into cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `grid """ ... """`.
    Plain,
    /// `grid exact """ ... """`.
    Exact,
    /// `grid [[...]]`.
    List,
}
