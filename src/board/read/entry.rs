//! One board of a stream, with what is needed to point at its cells.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::buffer::Buffer;
use super::cut::Cut;
use super::sheet::Sheet;
use super::stream::LONGEST_BOARD_TEXT;
use super::{Dialect, Instance, MAX_SIDE, MOST_LINES, Style, Text, list, mistakes};
use crate::board::{Board, Size, stray};
use crate::diagnostic::{Diagnostic, Origin, Span};

/// Past this many cells, a board is likely to be the rest of its file.
const LARGE: usize = 1 << 16;

/// How an entry holds its board.
#[derive(Clone, Debug, Default)]
pub(super) enum Form {
    /// The text is known ASCII glyphs in `rows` lines of one length, so only the board is kept.
    #[default]
    Packed,
    /// `text` has a row on each line, and is not yet parsed.
    Rows(Style),
    /// `text` is one line, and this part of it is the board.
    Line(Range<usize>, Cut, Size),
    Instance(Instance),
    Wrong(Diagnostic),
}

/// A board as a file has it. One entry is filled again and again, so that its memory is reused.
#[derive(Debug, Default)]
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
    pub(super) dialect: Option<Arc<Dialect>>,
}

impl Entry {
    /// Its title, or else its number.
    pub fn name(&self) -> Cow<'_, str> {
        if self.title.is_empty() { self.number.to_string().into() } else { (&self.title).into() }
    }

    /// If it is one, it has no `board`.
    #[inline]
    pub fn instance(&self) -> Option<&Instance> {
        if let Form::Instance(instance) = &self.form { Some(instance) } else { None }
    }

    /// Makes `board` ready. This is apart from cutting the stream, so that threads can share it.
    #[inline]
    pub fn parse(&mut self) -> Result<(), Diagnostic> {
        let Some(dialect @ Dialect { alphabet, .. }) = self.dialect.as_deref() else {
            return Ok(());
        };
        if !matches!(self.form, Form::Packed) {
            self.form.split(&mut self.board, &self.text, dialect)?;
            alphabet.respell(&mut self.board);
            stray::check(&self.board, alphabet, &self.text, |row, column| {
                self.locate(row, column)
            })?;
        }
        let is_letters = || self.rows > 1 && !self.text.contains([' ', ',', ';', '\t', '[', '|']);
        if alphabet.any_word && alphabet.may_have_title(&self.board) && is_letters() {
            return Err(mistakes::doubtful(whole(&self.text()).at, "a title"));
        }
        Ok(())
    }

    /// About how many bytes it holds.
    pub fn weight(&self) -> usize {
        self.text.len().max(self.board.size().area() as usize)
    }

    /// The lines of the file that spans of [`Origin::Board`] count from.
    pub fn text(&self) -> Cow<'_, str> {
        match self.form {
            Form::Packed => {
                (0..self.rows).flat_map(|row| self.packed_row(row).chain(['\n'])).collect()
            }
            _ => (&self.text).into(),
        }
    }

    /// Where a cell is written.
    pub fn locate(&self, row: usize, column: usize) -> Option<Span> {
        let cell = row * self.board.size().width as usize + column;
        if matches!(self.form, Form::Packed) {
            let byte = cell + cell / (self.board.filled() / self.rows);
            return Some(Span::new(Origin::Board, byte..byte + 1));
        }
        let (mut board, dialect) = (Board::default(), self.dialect.as_deref()?);
        let (row, column) = if let Form::Line(..) = self.form { (0, cell) } else { (row, column) };
        self.form.split(&mut board, &self.text, dialect).ok()?.locate(row, column)
    }

    /// Lets a board that has proved large take its memory once, and not by doubling.
    pub(super) fn expect(&mut self, bytes_left: usize) {
        if let Some(width) = self.packed_width().filter(|width| width * self.rows > LARGE) {
            self.board.reserve(bytes_left.min(width * (MAX_SIDE - self.rows)));
        }
    }

    /// Makes it an error that there is this board at all.
    pub(super) fn refuse(&mut self, mistake: fn(Span) -> Diagnostic) {
        self.text = self.text().into_owned();
        self.form = Form::Wrong(mistake(whole(&self.text).at));
    }

    /// Empties it for a board that starts after this many lines.
    #[inline]
    pub(super) fn start(&mut self, lines_before: usize) {
        (self.lines_before, self.rows, self.form) = (lines_before, 0, Form::Packed);
        self.title.clear();
        self.text.clear();
        self.board.clear();
    }

    /// Adds a row of known ASCII glyphs.
    #[inline]
    pub(super) fn pack_row(&mut self, row: &[u8]) {
        self.rows += 1;
        self.board.push_ascii(row);
        self.board.fold(self.rows, row.len());
    }

    /// The width that a row must have to go straight into the board, if one can.
    #[inline]
    pub(super) fn packed_width(&self) -> Option<usize> {
        let is_open = matches!(self.form, Form::Packed) && (1..MAX_SIDE).contains(&self.rows);
        is_open.then(|| self.board.size().width as usize)
    }

    /// Adds a row, and packs it if the general reading could only give a cell for each character.
    pub(super) fn push_row(&mut self, row: &str, dialect: &Dialect) {
        let fits = match self.rows {
            0 => row.len() <= MAX_SIDE && row.trim_ascii() == row,
            _ => self.packed_width() == Some(row.len()) && !row.trim_ascii().is_empty(),
        };
        let is_fenced = dialect.style == Style::Fenced;
        if fits && !is_fenced && dialect.lone.prefix(row.as_bytes()) == row.len() {
            return self.pack_row(row.as_bytes());
        } else if self.rows == 0 && !is_fenced && list::start(row, dialect).is_some() {
            self.form = Form::Rows(Style::List);
        } else if matches!(self.form, Form::Packed) {
            self.text = self.text().into_owned();
            self.form = Form::Rows(dialect.style);
        }
        // A list may have a cell on each line.
        let is_tall = self.rows == MOST_LINES && !self.is_list();
        if self.is_refused() {
            return;
        } else if is_tall || self.text.len() > LONGEST_BOARD_TEXT {
            (self.lines_before, self.text) = (self.lines_before + self.rows, row.into());
            return self.refuse(mistakes::too_tall);
        }
        self.text.extend([row, "\n"]);
        self.rows += 1;
    }

    /// Adds the lines that are as long as the first, and have only fences and known glyphs.
    #[inline]
    pub(super) fn push_fenced(&mut self, buffer: &mut Buffer, dialect: &Dialect) {
        let width = self.text.find('\n').unwrap_or(0).max(1);
        while self.rows < MOST_LINES
            && buffer.unused().get(width - 1).is_some_and(|&last| last != b' ')
            && let Some(Ok(row)) = buffer.packed_line(width, &dialect.lone).map(str::from_utf8)
        {
            self.text.extend([row, "\n"]);
            self.rows += 1;
        }
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self.form, Form::Rows(Style::List))
    }

    pub(super) fn is_refused(&self) -> bool {
        matches!(self.form, Form::Wrong(_))
    }

    pub(super) fn last_row(&self) -> Cow<'_, str> {
        match self.form {
            Form::Packed => self.packed_row(self.rows - 1).collect(),
            _ => self.text.lines().next_back().unwrap_or("").into(),
        }
    }

    fn packed_row(&self, row: usize) -> impl Iterator<Item = char> {
        let length = self.board.filled() / self.rows;
        (row * length..(row + 1) * length).map(|cell| char::from(self.board.id(cell as u32) as u8))
    }
}

impl Form {
    fn split<'a>(
        &self,
        board: &'a mut Board,
        text: &'a str,
        dialect: &Dialect,
    ) -> Result<Sheet<'a>, Diagnostic> {
        match self {
            Self::Packed | Self::Instance(_) => unreachable!("its text is no drawing"),
            Self::Rows(style) => super::split(board, whole(text), *style, Some(dialect)),
            Self::Wrong(mistake) => Err(mistake.clone()),
            Self::Line(bytes, cut, size) => {
                let (mut sheet, row) = (Sheet::new(whole(text), *cut, board), &text[bytes.clone()]);
                mistakes::check_characters(Text { all: row, at: sheet.text.span_of(row) })?;
                cut.push(row, sheet.board);
                sheet.end_row(row);
                sheet.board.fold(size.height as usize, size.width as usize);
                Ok(sheet)
            }
        }
    }
}

pub(super) fn whole(all: &str) -> Text<'_> {
    Text { all, at: Span::new(Origin::Board, 0..all.len()) }
}
