//! Many boards from a file or a pipe, in constant memory.
//!
//! Reading is apart from cutting, so the caller always knows when it is about to wait for input.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::buffer::Buffer;
use super::folded::Folded;
use super::levels::Levels;
use super::prose::Judge;
use super::{Entry, Known, MAX_SIDE, Style};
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
    /// Boards between blank lines, titles and comments.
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

enum Cutter<'a> {
    Levels(Box<Levels<'a>>),
    Folded(Box<Folded<'a>>),
}

/// The boards of one input.
pub struct Stream<'a> {
    input: Box<dyn Read + Send + 'a>,
    length: Option<usize>,
    bytes_read: usize,
    buffer: Buffer,
    cutter: Cutter<'a>,
    boards: usize,
}

impl<'a> Stream<'a> {
    /// `length` is the input's, in bytes, if that is known. With `known`, prose is not a row.
    pub fn new(
        input: impl Read + Send + 'a,
        length: Option<usize>,
        layout: Layout,
        style: Style,
        known: Option<Known<'a>>,
    ) -> Self {
        let judge = Judge::new(style, known);
        let cutter = match layout {
            Layout::Lines(size) => Cutter::Folded(Folded::new(judge, size).into()),
            _ => Cutter::Levels(Levels::new(judge, layout == Layout::Grid).into()),
        };
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self {
            input: Box::new(decoded),
            length,
            bytes_read: 0,
            buffer: Buffer::default(),
            cutter,
            boards: 0,
        }
    }

    /// Puts the next board in `entry`, if it has been read. Never waits.
    #[inline]
    pub fn next(&mut self, entry: &mut Entry) -> Next {
        let found = match &mut self.cutter {
            Cutter::Levels(levels) => next_level(levels, &mut self.buffer, entry),
            Cutter::Folded(folded) => next_line(folded, &mut self.buffer, entry),
        };
        if !found {
            return if self.buffer.ended { Next::End } else { Next::Hungry };
        }
        self.boards += 1;
        entry.number = self.boards;
        Next::Board
    }

    /// Reads more input, which may wait.
    pub fn fill(&mut self) -> io::Result<()> {
        let partial = self.buffer.unused();
        let longest = match &self.cutter {
            _ if partial.trim_ascii_start().starts_with(b"[") => LONGEST_BOARD_TEXT,
            Cutter::Levels(_) => LONGEST_ROW,
            Cutter::Folded(folded) => LONGEST_ROW + 10 * folded.size.area() as usize,
        };
        if partial.len() > longest {
            return Err(io::Error::other(format!(
                "line {} is over {longest} bytes long; a board may have at most {MAX_SIDE} columns",
                self.buffer.lines_taken + 1
            )));
        }
        let held = partial.len();
        if let (Cutter::Levels(levels), Some(length)) = (&mut self.cutter, self.length) {
            levels.expect(length.saturating_sub(self.bytes_read) + held);
        }
        self.buffer.fill(&mut self.input, self.length)?;
        self.bytes_read += self.buffer.unused().len() - held;
        Ok(())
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
            second.refuse();
            return Ok(Some(second));
        }
        Ok(found.then_some(first))
    }

    /// The share of the input that has been cut into boards, if its length is known.
    pub fn progress(&self) -> Option<f64> {
        let used = self.bytes_read - self.buffer.unused().len();
        self.length.map(|length| used as f64 / length.max(1) as f64)
    }
}

fn next_level(levels: &mut Levels, buffer: &mut Buffer, entry: &mut Entry) -> bool {
    loop {
        while let Some(row) = levels.packed_width().and_then(|width| buffer.packed_line(width)) {
            levels.entry.pack_row(row);
        }
        let above = buffer.lines_taken;
        let Some(line) = buffer.line() else { return buffer.ended && levels.end_paragraph(entry) };
        if levels.take(&String::from_utf8_lossy(line), above, entry) {
            return true;
        }
    }
}

#[inline]
fn next_line(folded: &mut Folded, buffer: &mut Buffer, entry: &mut Entry) -> bool {
    loop {
        let above = buffer.lines_taken;
        if folded.may_pack(buffer.unused())
            && let Some(line) = buffer.packed_line(folded.size.area() as usize)
        {
            folded.count_packed();
            entry.start(above);
            entry.pack_line(line, folded.size);
            return true;
        }
        let Some(line) = buffer.line() else { return false };
        if folded.take(&String::from_utf8_lossy(line), above, entry) {
            return true;
        }
    }
}
