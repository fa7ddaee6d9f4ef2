//! Between bytes and an editor's positions, which count lines and UTF-16 code units.

use lsp_types::{Position, Range};

use crate::diagnostic::Span;

/// A text, and where its lines start. A line ends with LF, CRLF or CR.
pub struct Lines {
    pub text: String,
    starts: Vec<usize>,
}

impl Lines {
    pub fn new(text: String) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&end| !bytes[end..].starts_with(b"\r\n"));
        Self { starts: std::iter::once(0).chain(ends.map(|end| end + 1)).collect(), text }
    }

    pub fn line_of(&self, byte: usize) -> usize {
        self.starts.partition_point(|&start| start <= byte) - 1
    }

    pub fn start_of(&self, line: usize) -> usize {
        self.starts.get(line).copied().unwrap_or(self.text.len())
    }

    /// A line without its end.
    pub fn line(&self, line: usize) -> &str {
        self.text[self.start_of(line)..self.start_of(line + 1)].trim_end_matches(['\n', '\r'])
    }

    pub fn position(&self, byte: usize) -> Position {
        let (byte, line) = (self.text.floor_char_boundary(byte), self.line_of(byte));
        Position::new(line as u32, units(&self.text[self.starts[line]..byte]))
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn byte(&self, position: Position) -> usize {
        let line = position.line as usize;
        let mut seen = 0;
        let passed = self.line(line).chars().take_while(|character| {
            seen += character.len_utf16();
            seen <= position.character as usize
        });
        self.start_of(line) + passed.map(char::len_utf8).sum::<usize>()
    }
}

/// A text's length as an editor counts it.
pub fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}
