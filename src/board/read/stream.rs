//! Many boards from a file or a pipe, in constant memory.
//!
//! Reading is apart from cutting, so the caller always knows when it is about to wait for input.

use std::io::{self, Read};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::buffer::Buffer;
use super::folded::Folded;
use super::instances::Notation;
use super::levels::Levels;
use super::{Dialect, Entry, MAX_SIDE, mistakes};
use crate::board::Size;

/// The largest board, as a list with ten bytes a cell.
pub(super) const LONGEST_BOARD_TEXT: usize = 10 * MAX_SIDE * MAX_SIDE;
/// The widest row, with a hundred bytes a cell.
const LONGEST_ROW: usize = 100 * MAX_SIDE;

/// How a file holds its boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// One board. Only a title or a comment between rows could start a second.
    Grid,
    /// Boards between blank lines, titles and comments; JSON Lines; or `level` statements.
    Levels,
    /// A board on each line, folded to this size.
    Lines(Size),
}

/// What [`Stream::next`] found in the input read so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Board,
    /// Call [`Stream::fill`].
    Hungry,
    End,
}

/// The boards of one input.
pub struct Stream<'a> {
    buffer: Buffer<'a>,
    dialect: Arc<Dialect>,
    notation: Notation,
    levels: Levels,
    folded: Option<Folded>,
    boards: usize,
}

impl<'a> Stream<'a> {
    /// `length` is the input's, in bytes, unless it is a pipe.
    pub fn new(
        input: impl Read + Send + 'a,
        length: Option<usize>,
        layout: Layout,
        dialect: Dialect,
    ) -> Self {
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        let (buffer, levels) =
            (Buffer::new(Box::new(text), length), Levels::new(layout == Layout::Grid));
        let folded = if let Layout::Lines(size) = layout { Some(Folded::new(size)) } else { None };
        let notation = if layout == Layout::Levels { Notation::Unknown } else { Notation::Drawn };
        Self { buffer, dialect: dialect.into(), notation, levels, folded, boards: 0 }
    }

    /// Puts the next board in `entry`, if it has been read. Never waits.
    #[inline]
    pub fn next(&mut self, entry: &mut Entry) -> Next {
        if matches!(self.notation, Notation::Unknown) {
            self.notation = Notation::of(&self.buffer);
        }
        let found = match (&mut self.folded, &mut self.notation) {
            (Some(folded), _) => folded.next(&mut self.buffer, &self.dialect, entry),
            (_, Notation::Drawn) => self.levels.next(&mut self.buffer, &self.dialect, entry),
            (_, Notation::Unknown) => false,
            (_, notation) => notation.next(&mut self.buffer, entry),
        };
        if !found {
            return if self.buffer.ended { Next::End } else { Next::Hungry };
        }
        self.boards += 1;
        entry.number = self.boards;
        if !entry.dialect.as_ref().is_some_and(|kept| Arc::ptr_eq(kept, &self.dialect)) {
            entry.dialect = Some(self.dialect.clone());
        }
        Next::Board
    }

    /// Reads more input, which may wait.
    pub fn fill(&mut self) -> io::Result<()> {
        let is_list = self.buffer.unused().iter().take(100).any(|byte| b"[{".contains(byte));
        let area = self.folded.as_ref().map_or(0, |folded| folded.size.area() as usize);
        self.levels.entry.expect(self.buffer.bytes_left().unwrap_or(0));
        self.buffer.fill(if is_list { LONGEST_BOARD_TEXT } else { LONGEST_ROW + 10 * area })
    }

    /// Puts the next board in `entry`, waiting for it if need be. Says whether there was one.
    pub fn read(&mut self, entry: &mut Entry) -> io::Result<bool> {
        loop {
            match self.next(entry) {
                Next::Hungry => self.fill()?,
                found => return Ok(found == Next::Board),
            }
        }
    }

    /// The one board of the input. A second is given in its place, as a mistake.
    pub fn only(&mut self) -> io::Result<Option<Entry>> {
        let (mut first, mut second) = (Entry::default(), Entry::default());
        let found = self.read(&mut first)?;
        if found && !first.is_refused() && self.read(&mut second)? {
            second.refuse(mistakes::second_board);
            return Ok(Some(second));
        }
        let own = self.dialect.own_size.filter(|own| own.height > 2 && own.width > 2);
        let is_row = first.rows == 1 && !first.is_list() && first.parse().is_ok();
        if is_row && own.is_some_and(|own| own.area() == first.board.size().width) {
            first.refuse(mistakes::one_row);
        }
        Ok(found.then_some(first))
    }

    /// The share of the input that has been cut into boards, if its length is known.
    pub fn progress(&self) -> Option<f64> {
        Some(1.0 - self.buffer.bytes_left()? as f64 / self.buffer.length?.max(1) as f64)
    }
}
