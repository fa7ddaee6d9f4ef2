//! Boards that are drawn a row to a line.

use super::cut::{self, Cut};
use super::{MAX_SIDE, Style, Text, mistakes};
use crate::board::Board;
use crate::diagnostic::{Diagnostic, Origin, Span};

/// The rows of a board, without the blank lines and the indent around them.
pub struct Drawing<'a> {
    text: Text<'a>,
    rows: Vec<&'a str>,
    cut: Cut,
    exact: bool,
}

impl<'a> Drawing<'a> {
    pub fn new(text: Text<'a>, style: Style) -> Result<Self, Diagnostic> {
        let exact = style == Style::Exact;
        let lines = cut::lines(text.all.trim_end_matches([' ', '\r', '\n']));
        let lines = lines.skip_while(|line| line.trim_matches(' ').is_empty());
        let mut rows: Vec<&str> = lines.take(2 * MAX_SIDE).collect();
        if rows.len() == 2 * MAX_SIDE {
            return Err(mistakes::too_tall(text.span_of(rows[MAX_SIDE])));
        }
        // In a file of its own, a tab that starts every row is a column of empty cells.
        if exact || text.at.origin == Origin::Rules {
            remove_indent(&mut rows);
        }
        let cut = if exact { Cut::Characters } else { Cut::of(&rows) };
        for row in &mut rows {
            *row = match cut {
                Cut::Tabs => row.trim_matches(' '),
                _ if exact => row.trim_end(),
                _ => row.trim(),
            };
        }
        let first = rows.iter().position(|row| !row.is_empty());
        rows.drain(..first.ok_or_else(|| mistakes::empty(text.at))?);
        while rows.pop_if(|row| row.is_empty()).is_some() {}
        match rows.get(MAX_SIDE) {
            Some(row) => Err(mistakes::too_tall(text.span_of(row))),
            None => Ok(Self { text, rows, cut, exact }),
        }
    }

    pub fn read(&self, board: &mut Board) -> Result<(), Diagnostic> {
        let width = if self.exact { self.widest()? } else { self.first_width()? };
        board.reserve(width * self.rows.len());
        for row in &self.rows {
            let mut count = 0;
            if self.cut == Cut::Characters && row.is_ascii() {
                count = row.len();
                board.push_ascii(row.as_bytes());
            } else if !row.is_empty() {
                self.cut.each(row, |cell| {
                    count += 1;
                    board.push(&self.cut.glyph(cell));
                });
            }
            if count != width && !self.exact {
                return Err(self.ragged());
            }
            (count..width).for_each(|_| board.push_ascii(b" "));
        }
        board.fold(self.rows.len(), width);
        Ok(())
    }

    pub fn locate(&self, row: usize, column: usize) -> Option<Span> {
        let row = *self.rows.get(row)?;
        // The spaces that fill a short row are not written: its end stands for them.
        let (mut found, mut index) = (&row[row.len()..], 0);
        self.cut.each(row, |cell| {
            if index == column {
                found = cell;
            }
            index += 1;
        });
        Some(self.text.span_of(found))
    }

    fn width_of(&self, row: &str) -> Result<usize, Diagnostic> {
        match self.cut.count(row) {
            width if width > MAX_SIDE => Err(mistakes::too_wide(self.text.span_of(row), width)),
            width => Ok(width),
        }
    }

    fn first_width(&self) -> Result<usize, Diagnostic> {
        self.width_of(self.rows[0])
    }

    fn widest(&self) -> Result<usize, Diagnostic> {
        self.rows.iter().try_fold(0, |widest, row| match row.find('\t') {
            Some(tab) => Err(mistakes::tab(self.text.span_of(&row[tab..=tab]))),
            None => Ok(self.width_of(row)?.max(widest)),
        })
    }

    fn ragged(&self) -> Diagnostic {
        if let Some(blank) = self.rows.iter().find(|row| row.is_empty()) {
            return mistakes::blank_row(self.text.span_of(blank));
        }
        let rows = self.rows.iter().map(|row| (self.text.span_of(row), self.cut.count(row)));
        let error = mistakes::ragged(&rows.collect::<Vec<_>>());
        match self.cut {
            Cut::Spaces => error.help(
                "a row has a space in it, so spaces separate the cells of every row; \
                 if a space is a cell, write `grid exact`",
            ),
            _ => error,
        }
    }
}

/// Removes the white space that every row that is not blank starts with.
fn remove_indent(rows: &mut [&str]) {
    let filled = rows.iter().copied().filter(|row| !row.trim().is_empty());
    let indents = filled.map(|row| &row[..row.len() - row.trim_start().len()]);
    let common = indents.reduce(|common, indent| {
        let shared = common.chars().zip(indent.chars()).take_while(|(a, b)| a == b);
        &common[..shared.map(|(a, _)| a.len_utf8()).sum()]
    });
    for row in rows {
        *row = row.strip_prefix(common.unwrap_or("")).unwrap_or(&row[..0]);
    }
}
