//! The kinds of board, which differ in where a step leads.

/// The word after `grid`. It belongs to the puzzle, so all its boards have the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    #[default]
    Plain,
    /// A plain board whose drawing shows its borders.
    Fenced,
    /// Opposite rims are joined.
    Wrapped,
}
