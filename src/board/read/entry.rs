//! One board of a stream, with what is needed to point at its cells.

use std::borrow::Cow;

use super::cut::Cut;
use super::folded::Field;
use super::stream::LONGEST_BOARD_TEXT;
use super::{MAX_SIDE, Style, Text, mistakes};
use crate::board::{Board, Size, scan};
use crate::diagnostic::{Diagnostic, Origin, Span};

/// How an entry holds its board.
#[derive(Clone, Debug)]
pub(super) enum Form {
    /// The text is the board's ASCII glyphs in lines of this length, so no text is kept.
    Packed(usize),
    /// `text` has a row on each line, and is not yet parsed.
    Rows(Style),
    /// `text` is one line, and this part of it is the board.
    Line(Field),
    Wrong(Diagnostic),
}

/// A board as a file has it. One entry is filled again and again, so that its memory is reused.
#[derive(Debug)]
pub struct Entry {
    /// Its place among the file's boards, from 1.
    pub number: usize,
    /// Empty if the file gives none.
    pub title: String,
    /// How many lines of the file come before the board.
    pub lines_before: usize,
    pub board: Board,
    pub(super) text: String,
    pub(super) form: Form,
    pub(super) rows: usize,
}

impl Default for Entry {
    fn default() -> Self {
        Self {
            number: 0,
            title: String::new(),
            lines_before: 0,
            board: Board::default(),
            text: String::new(),
            form: Form::Packed(0),
            rows: 0,
        }
    }
}

impl Entry {
    /// Its title, or else its number.
    pub fn name(&self) -> Cow<'_, str> {
        if self.title.is_empty() { self.number.to_string().into() } else { (&self.title).into() }
    }

    /// Makes `board` ready. This is apart from cutting the stream, so that threads can share it.
    #[inline]
    pub fn parse(&mut self) -> Result<(), Diagnostic> {
        let text = whole(&self.text);
        match &self.form {
            Form::Packed(_) => Ok(()),
            Form::Rows(style) => super::parse_into(&mut self.board, text, *style),
            Form::Line(field) => field.read(&mut self.board, text),
            Form::Wrong(error) => Err(error.clone()),
        }
    }

    /// About how many bytes it holds.
    pub fn weight(&self) -> usize {
        self.text.len().max(self.board.size().area() as usize)
    }

    /// The lines of the file that spans of [`Origin::Board`] count from.
    pub fn text(&self) -> Cow<'_, str> {
        match self.form {
            Form::Packed(length) => self.unpacked(length).into(),
            _ => (&self.text).into(),
        }
    }

    /// Where a cell is written.
    pub fn locate(&self, row: usize, column: usize) -> Option<Span> {
        let text = whole(&self.text);
        let cell = row * self.board.size().width as usize + column;
        match &self.form {
            Form::Packed(length) => {
                let byte = cell + cell / length;
                Some(text.span(byte..byte + 1))
            }
            Form::Rows(style) => super::locate(text.all, *style, text.at, row, column),
            Form::Line(field) => field.locate(text, cell),
            Form::Wrong(_) => None,
        }
    }

    /// Makes it an error that there is this board at all.
    pub(super) fn refuse(&mut self) {
        self.text = self.text().into_owned();
        self.form = Form::Wrong(mistakes::second_board(whole(&self.text).at));
    }

    /// Empties it for a board that starts after this many lines.
    #[inline]
    pub(super) fn start(&mut self, lines_before: usize) {
        self.lines_before = lines_before;
        self.rows = 0;
        self.title.clear();
        self.text.clear();
        self.board.clear();
    }

    /// Makes it the board whose ASCII glyphs are this line.
    #[inline]
    pub(super) fn pack_line(&mut self, line: &[u8], size: Size) {
        self.form = Form::Packed(line.len());
        self.board.push_ascii(line);
        self.board.fold(size.height as usize, size.width as usize);
        self.rows = 1;
    }

    /// The width that a row must have to go straight into the board, if one can.
    #[inline]
    pub(super) fn packed_width(&self) -> Option<usize> {
        match self.form {
            Form::Packed(width) if (1..MAX_SIDE).contains(&self.rows) => Some(width),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn pack_row(&mut self, row: &[u8]) {
        self.board.push_ascii(row);
        self.rows += 1;
        self.board.fold(self.rows, row.len());
    }

    /// Adds a row, and packs it if the general reading could only give a cell for each character.
    pub(super) fn push_row(&mut self, row: &str, style: Style) {
        let is_packable = match style {
            Style::Exact => row.bytes().all(|byte| matches!(byte, b' '..=b'~')),
            _ => scan::lone_glyphs(row.as_bytes()) == row.len(),
        };
        let trimmed = row.trim();
        if self.rows == 0 {
            let starts_list = trimmed.strip_prefix('[').is_some_and(|rest| {
                rest.is_empty() || rest.trim_start().starts_with(['[', '"', '\''])
            });
            self.form = match row.len() {
                _ if starts_list => Form::Rows(Style::List),
                width @ 1.. if is_packable && trimmed == row => Form::Packed(width),
                _ => Form::Rows(style),
            };
        }
        if self.is_refused() {
            return;
        }
        if let Some(mistake) = self.excess(row, style) {
            (self.lines_before, self.rows) = (self.lines_before + self.rows, 1);
            (self.text, self.form) = (row.into(), Form::Wrong(mistake));
            return;
        }
        if let Form::Packed(width) = self.form {
            if is_packable && row.len() == width && !trimmed.is_empty() {
                return self.pack_row(row.as_bytes());
            }
            self.text = self.unpacked(width);
            self.form = Form::Rows(style);
        }
        self.text.extend([row, "\n"]);
        self.rows += 1;
    }

    /// The mistake, if this row takes the board past a limit, so that the rest need not be kept.
    fn excess(&self, row: &str, style: Style) -> Option<Diagnostic> {
        let span = whole(row).at;
        match self.form {
            // A list may have a cell on each line.
            Form::Rows(Style::List) => {
                (self.text.len() > LONGEST_BOARD_TEXT).then(|| mistakes::too_tall(span))
            }
            _ if self.rows == MAX_SIDE => Some(mistakes::too_tall(span)),
            _ if self.rows == 0 && row.len() > MAX_SIDE => {
                let cut = if style == Style::Exact { Cut::Characters } else { Cut::of(&[row]) };
                let width = cut.count(row.trim());
                (width > MAX_SIDE).then(|| mistakes::too_wide(span, width))
            }
            _ => None,
        }
    }

    pub(super) fn is_refused(&self) -> bool {
        matches!(self.form, Form::Wrong(_))
    }

    pub(super) fn last_row(&self) -> Cow<'_, str> {
        match self.form {
            Form::Packed(width) => self.packed_row(self.rows - 1, width).collect(),
            _ => self.text.lines().next_back().unwrap_or("").into(),
        }
    }

    fn packed_row(&self, row: usize, length: usize) -> impl Iterator<Item = char> {
        (row * length..(row + 1) * length).map(|cell| char::from(self.board.id(cell as u32) as u8))
    }

    fn unpacked(&self, length: usize) -> String {
        (0..self.rows).flat_map(|row| self.packed_row(row, length).chain(['\n'])).collect()
    }
}

pub(super) fn whole(all: &str) -> Text<'_> {
    Text { all, at: Span::new(Origin::Board, 0..all.len()) }
}
