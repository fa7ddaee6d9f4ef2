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
    /// A file of `level` statements.
    Levels,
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

impl<'a> Source<'a> {
    /// A whole file.
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text, lines_before: 0 }
    }

    /// The line that holds a byte, without its end.
    pub(super) fn line_at(self, byte: usize) -> Range<usize> {
        let bytes = self.text.as_bytes();
        let in_crlf = byte > 0 && bytes.get(byte - 1..=byte) == Some(b"\r\n");
        let byte = byte.min(bytes.len()) - usize::from(in_crlf);
        let start = memchr::memrchr2(b'\n', b'\r', &bytes[..byte]).map_or(0, |end| end + 1);
        let rest = memchr::memchr2(b'\n', b'\r', &bytes[byte..]);
        start..rest.map_or(bytes.len(), |rest| byte + rest)
    }

    /// A byte's line in the file and its column in characters, both from 1.
    pub fn position(self, byte: usize) -> (usize, usize) {
        let (byte, bytes) = (self.text.floor_char_boundary(byte), self.text.as_bytes());
        let start = self.line_at(byte).start;
        let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[..start]);
        let above = ends.filter(|&end| !bytes[end..].starts_with(b"\r\n")).count();
        (self.lines_before + above + 1, self.text[start..byte].chars().count() + 1)
    }
}

/// The text of each [`Origin`] that a run has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sources<'a> {
    pub rules: Option<Source<'a>>,
    pub query: Option<Source<'a>>,
    pub board: Option<Source<'a>>,
    pub levels: Option<Source<'a>>,
}

impl<'a> Sources<'a> {
    /// Only a `.puzzle` file.
    pub fn rules(name: &'a str, text: &'a str) -> Self {
        Self { rules: Some(Source::new(name, text)), ..Self::default() }
    }

    pub fn of(&self, origin: Origin) -> Option<Source<'a>> {
        match origin {
            Origin::Rules => self.rules,
            Origin::Query => self.query,
            Origin::Board => self.board,
            Origin::Levels => self.levels,
        }
    }
}
