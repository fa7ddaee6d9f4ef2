//! Reads boards from text: one that a `.puzzle` file holds, or a stream of them from another file.
//!
//! A stream is cut into entries. Each is split into a [`Sheet`] of cells, loses its frame, and is
//! checked against the puzzle's [`Dialect`]. A puzzle's own grid is only split.

mod buffer;
mod cut;
mod dialect;
mod drawn;
mod entry;
mod fenced;
mod folded;
mod frame;
mod instances;
mod items;
mod levels;
mod list;
mod mistakes;
mod prose;
mod sheet;
mod stream;
#[cfg(test)]
mod tests;
mod titles;

use cut::Cut;
pub use dialect::Dialect;
pub use entry::Entry;
pub use instances::Instance;
pub use items::{comma_separated, decode, listed};
pub use mistakes::{fences_on_a_line, no_boards, unreadable};
use sheet::Sheet;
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
    /// `grid fenced """ ... """`.
    Fenced,
}

const MAX_SIDE: usize = Size::MAX_SIDE as usize;
/// With a border, a rule or a blank line between the rows.
const MOST_LINES: usize = 2 * MAX_SIDE + 1;

/// A text and the place where it lies.
#[derive(Clone, Copy)]
struct Text<'a> {
    all: &'a str,
    at: Span,
}

impl Text<'_> {
    /// Where `part`, a slice of this text, lies.
    fn span_of(self, part: &str) -> Span {
        let start = self.at.start + (part.as_ptr().addr() - self.all.as_ptr().addr());
        Span::new(self.at.origin, start..start + part.len())
    }
}

/// Reads what lies between the `"""` of a grid, or a whole `[[...]]`. `at` is the span of `text`.
pub fn parse(text: &str, style: Style, at: Span) -> Result<Board, Diagnostic> {
    let mut board = Board::default();
    split(&mut board, Text { all: text, at }, style, None)?;
    Ok(board)
}

/// Where a cell of the board that [`parse`] reads is written.
pub fn locate(text: &str, style: Style, at: Span, row: usize, column: usize) -> Option<Span> {
    split(&mut Board::default(), Text { all: text, at }, style, None).ok()?.locate(row, column)
}

/// A text from outside the puzzle has a `dialect`, and may have a frame.
fn split<'a>(
    board: &'a mut Board,
    text: Text<'a>,
    style: Style,
    dialect: Option<&Dialect>,
) -> Result<Sheet<'a>, Diagnostic> {
    mistakes::check_characters(text)?;
    let (mut sheet, exact) = (Sheet::new(text, Cut::List, board), style == Style::Exact);
    if style == Style::List {
        return list::split(&mut sheet, dialect).map(|()| sheet);
    }
    let is_padding = |c| matches!(c, ' ' | '\r' | '\n') || c == '\t' && style == Style::Fenced;
    let lines = cut::lines(text.all.trim_end_matches(is_padding));
    let lines = lines.skip_while(|line| line.trim_matches(is_padding).is_empty());
    let mut rows = Vec::with_capacity(64);
    rows.extend(lines.take(MOST_LINES + 1));
    if rows.len() > MOST_LINES {
        return Err(mistakes::too_tall(text.span_of(rows[MOST_LINES])));
    } else if style == Style::Fenced {
        // In a file, it may as well lie between two boards.
        if let Some(blank) = dialect.and_then(|_| rows.iter().find(|row| row.trim().is_empty())) {
            return Err(mistakes::blank_row(text.span_of(blank)));
        }
        fenced::split(&mut sheet, &rows)?;
    } else if let Some(dialect) = dialect.filter(|_| !exact) {
        dialect.unframe(&mut sheet, rows)?;
    } else {
        drawn::remove_indent(&mut rows);
        sheet.cut = if exact { Cut::Characters } else { Cut::of(&rows) };
        drawn::trim(&mut rows, sheet.cut, exact);
        drawn::split(&mut sheet, &rows, exact)?;
    }
    sheet.check_height().map(|()| sheet)
}
