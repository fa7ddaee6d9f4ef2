//! The type of a query's value, which its terms alone do not tell.

/// How a row of terms, or of their values, makes up one value of the language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outline {
    Term,
    /// One number.
    Direction,
    /// Four sets of cells, which are its [`SegmentSet`](super::SegmentSet).
    Borders,
    /// The same for links.
    Links,
    List(Vec<Outline>),
}
