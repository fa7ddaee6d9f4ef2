//! Places in the texts that a run reads.

use std::ops::Range;

/// Which of a run's texts a span lies in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    /// The `.puzzle` file.
    #[default]
    Rules,
    /// A query that replaces the file's own.
    Query,
    /// A board from another file.
    Board,
}

/// A range of bytes in one text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub origin: Origin,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(origin: Origin, bytes: Range<usize>) -> Self {
        Self { origin, start: bytes.start, end: bytes.end }
    }

    pub fn bytes(self) -> Range<usize> {
        self.start..self.end
    }

    /// From the start of this span to the end of `last`.
    pub fn through(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }
}

/// A text that spans point into: a whole file, or whole lines cut from one.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    /// How many lines of the file come before `text`.
    pub lines_before: usize,
}
