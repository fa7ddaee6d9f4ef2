//! Reads boards from text: one that a `.puzzle` file holds, or a stream of them from another file.

mod buffer;
mod cut;
mod drawn;
mod entry;
mod folded;
mod items;
mod levels;
mod list;
mod mistakes;
mod prose;
mod stream;
#[cfg(test)]
mod tests;
mod titles;

use std::ops::Range;

pub use entry::Entry;
pub use items::{comma_separated, decode, listed};
pub use mistakes::{no_boards, unreadable};
pub use prose::Known;
pub use stream::{Layout, Next, Stream};

use super::{Board, Size};
use crate::diagnostic::{Diagnostic, Span};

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

const MAX_SIDE: usize = Size::MAX_SIDE as usize;

/// A text and the place where it lies.
#[derive(Clone, Copy)]
struct Text<'a> {
    all: &'a str,
    at: Span,
}

impl Text<'_> {
    fn span(self, bytes: Range<usize>) -> Span {
        Span::new(self.at.origin, self.at.start + bytes.start..self.at.start + bytes.end)
    }

    /// Where `part`, a slice of this text, lies.
    fn span_of(self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.all.as_ptr().addr();
        self.span(start..start + part.len())
    }
}

/// Reads what lies between the `"""` of a grid, or a whole `[[...]]`. `at` is the span of `text`.
pub fn parse(text: &str, style: Style, at: Span) -> Result<Board, Diagnostic> {
    let mut board = Board::default();
    parse_into(&mut board, Text { all: text, at }, style)?;
    Ok(board)
}

fn parse_into(board: &mut Board, text: Text, style: Style) -> Result<(), Diagnostic> {
    board.clear();
    mistakes::check_characters(text)?;
    match style {
        Style::List => list::read(board, text),
        _ => drawn::Drawing::new(text, style)?.read(board),
    }
}

/// Where a cell of the board that [`parse`] reads is written.
pub fn locate(text: &str, style: Style, at: Span, row: usize, column: usize) -> Option<Span> {
    let text = Text { all: text, at };
    match style {
        Style::List => list::locate(text, row, column),
        _ => drawn::Drawing::new(text, style).ok()?.locate(row, column),
    }
}
