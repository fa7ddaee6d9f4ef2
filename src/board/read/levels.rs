//! Cuts a file of drawn boards at its blank lines, titles and comments.

use std::mem;

use super::entry::Form;
use super::prose::Judge;
use super::{Entry, MAX_SIDE, Style, titles};

/// Past this many cells, a board is likely to be the rest of its file.
const LARGE: usize = 1 << 16;

/// The board being gathered, and the lines after its last row.
pub struct Levels<'a> {
    judge: Judge<'a>,
    /// The file is one board, so a blank line does not end it.
    single: bool,
    pub entry: Entry,
    /// The lines since the last row or blank line. The next row may show some of them to be rows.
    asides: Vec<String>,
    next_title: String,
    has_board: bool,
}

impl<'a> Levels<'a> {
    pub fn new(judge: Judge<'a>, single: bool) -> Self {
        let (asides, next_title) = Default::default();
        Self { judge, single, entry: Entry::default(), asides, next_title, has_board: false }
    }

    /// The width at which a line of lone glyphs is surely the next row.
    #[inline]
    pub fn packed_width(&self) -> Option<usize> {
        self.entry
            .packed_width()
            .filter(|_| self.asides.is_empty() && self.judge.style != Style::Exact)
    }

    /// Lets a board that has proved large take its memory once, and not by doubling.
    pub fn expect(&mut self, bytes_left: usize) {
        if let Some(width) = self.entry.packed_width().filter(|w| w * self.entry.rows > LARGE) {
            self.entry.board.reserve(bytes_left.min(width * (MAX_SIDE - self.entry.rows)));
        }
    }

    /// Takes the line that has `above` lines above it. Says whether that put a board in `out`.
    pub fn take(&mut self, line: &str, above: usize, out: &mut Entry) -> bool {
        let in_board = self.entry.rows > 0;
        let is_blank = line.trim().is_empty();
        if is_blank && !line.contains('\t') && !(self.single && in_board) {
            return self.end_paragraph(out);
        }
        let in_list = in_board && matches!(self.entry.form, Form::Rows(Style::List));
        let is_row =
            in_list && !self.entry.text.trim_end().ends_with("]]") && !line.starts_with(';')
                || !self.judge.is_aside(line)
                || match self.asides.last() {
                    None => in_board && self.fits(line, &self.entry.last_row(), true),
                    Some(above) => self.judge.are_foreign_rows(above, line),
                };
        if !is_row {
            if self.asides.len() == 2 * MAX_SIDE {
                self.asides.drain(..MAX_SIDE);
            }
            self.asides.push(line.into());
            return false;
        }

        let is_inner = |aside: &str| self.single && in_board && aside.trim().is_empty();
        let fitting =
            self.asides.iter().rev().take_while(|a| is_inner(a) || self.fits(a, line, false));
        let rows = self.asides.split_off(self.asides.len() - fitting.count());
        let ended = !self.asides.is_empty() && self.end_board(out, true);
        if self.entry.rows == 0 {
            self.entry.start(above - rows.len());
            mem::swap(&mut self.entry.title, &mut self.next_title);
        }
        for row in rows.iter().map(String::as_str).chain([line]) {
            self.entry.push_row(row, self.judge.style);
        }
        ended || self.single && self.entry.is_refused() && self.end_paragraph(out)
    }

    /// Takes a blank line or the end of the file. Says whether that put a board in `out`.
    pub fn end_paragraph(&mut self, out: &mut Entry) -> bool {
        self.end_board(out, false)
    }

    fn fits(&self, aside: &str, row: &str, follows: bool) -> bool {
        // A file that is one board needs no comments, so there a `;` may be a glyph.
        let starts_with_glyph = self.single
            && aside.len() == row.len()
            && aside.starts_with(';')
            && !aside.contains(' ')
            && self.judge.known.as_ref().is_none_or(|known| known(";"));
        starts_with_glyph || self.judge.fits(aside, row, follows)
    }

    /// Gives the asides' title to the board above them or the one below, and ends the one above.
    fn end_board(&mut self, out: &mut Entry, row_follows: bool) -> bool {
        let ended = self.entry.rows > 0;
        if let Some(title) = titles::of(&self.asides, !self.has_board && !ended) {
            let is_declared = titles::declared(&self.asides).is_some();
            let is_untitled = self.entry.title.is_empty();
            let is_above =
                if row_follows { is_declared && is_untitled } else { is_declared || is_untitled };
            let owner =
                if ended && is_above { &mut self.entry.title } else { &mut self.next_title };
            title.clone_into(owner);
        }
        self.asides.clear();
        if ended {
            mem::swap(&mut self.entry, out);
            self.entry.rows = 0;
            self.has_board = true;
        }
        ended
    }
}
