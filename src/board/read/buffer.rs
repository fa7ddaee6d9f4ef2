//! The part of a stream that has been read and not yet used, cut into lines.

use std::io::{self, ErrorKind, Read};

use crate::board::scan;

/// Small enough to stay in the cache between the read and the use.
const CAPACITY: usize = 1 << 16;

/// Holds whole lines, and grows only for one that does not fit.
#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    start: usize,
    end: usize,
    /// There is no line end from `start` up to here.
    searched: usize,
    /// The last line ended in a CR at the end of the buffer, so an LF that follows belongs to it.
    after_return: bool,
    pub ended: bool,
    pub lines_taken: usize,
}

impl Buffer {
    /// What has been read of the lines that are not yet taken.
    pub fn unused(&self) -> &[u8] {
        &self.bytes[self.start..self.end]
    }

    /// Reads once, which may wait. `expected` is the stream's length, if that is known.
    pub fn fill(&mut self, input: &mut dyn Read, expected: Option<usize>) -> io::Result<()> {
        if self.start > 0 {
            self.bytes.copy_within(self.start..self.end, 0);
            self.searched = self.searched.saturating_sub(self.start);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.bytes.is_empty() {
            self.bytes = vec![0; expected.map_or(CAPACITY, |length| (length + 64).min(CAPACITY))];
        } else if self.end == self.bytes.len() {
            self.bytes.try_reserve(CAPACITY)?;
            self.bytes.resize(self.end + CAPACITY, 0);
        }
        let count = match input.read(&mut self.bytes[self.end..]) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            result => result?,
        };
        self.end += count;
        self.ended = count == 0;
        if std::mem::take(&mut self.after_return) && self.unused().starts_with(b"\n") {
            self.start += 1;
        }
        Ok(())
    }

    /// Takes the next line if all of it has been read.
    pub fn line(&mut self) -> Option<&[u8]> {
        let from = self.searched.max(self.start);
        match memchr::memchr2(b'\n', b'\r', &self.bytes[from..self.end]) {
            Some(found) => Some(self.take(from + found - self.start)),
            None if self.ended && self.start < self.end => Some(self.take(self.end - self.start)),
            None => {
                self.searched = self.end;
                None
            }
        }
    }

    /// Takes the next line if it is `length` characters that can each only be a cell.
    #[inline]
    pub fn packed_line(&mut self, length: usize) -> Option<&[u8]> {
        let unused = self.unused();
        let fits = matches!(unused.get(length), Some(b'\n' | b'\r'))
            && scan::lone_glyphs(unused) == length;
        fits.then(|| self.take(length))
    }

    #[inline]
    fn take(&mut self, length: usize) -> &[u8] {
        let line = self.start..self.start + length;
        let after = &self.bytes[line.end..self.end];
        self.after_return = after == b"\r";
        self.start = line.end + if after.starts_with(b"\r\n") { 2 } else { after.len().min(1) };
        self.lines_taken += 1;
        &self.bytes[line]
    }
}
