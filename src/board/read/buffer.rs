//! The part of a stream that has been read and not yet used, cut into lines.

use std::io::{self, ErrorKind, Read};
use std::ops::Range;

use super::MAX_SIDE;
use crate::board::scan::AsciiSet;

/// Small enough to stay in the cache between the read and the use.
const CAPACITY: usize = 1 << 16;

/// Holds whole lines, and grows only for one that does not fit.
pub struct Buffer<'a> {
    input: Box<dyn Read + Send + 'a>,
    pub length: Option<usize>,
    bytes: Vec<u8>,
    /// The part of `bytes` that is not yet taken, and how many came before `bytes`.
    unused: Range<usize>,
    passed: usize,
    /// There is no line end in this many of the unused bytes.
    searched: usize,
    pub ended: bool,
    pub lines_taken: usize,
}

impl<'a> Buffer<'a> {
    pub fn new(input: Box<dyn Read + Send + 'a>, length: Option<usize>) -> Self {
        let bytes = vec![0; length.map_or(CAPACITY, |length| (length + 64).min(CAPACITY))];
        let (unused, passed, searched, ended, lines_taken) = Default::default();
        Self { input, length, bytes, unused, passed, searched, ended, lines_taken }
    }

    /// A CR at the very end is held back, since an LF may belong to it.
    #[inline]
    pub fn unused(&self) -> &[u8] {
        let unused = &self.bytes[self.unused.clone()];
        unused.strip_suffix(b"\r").filter(|_| !self.ended).unwrap_or(unused)
    }

    pub fn bytes_left(&self) -> Option<usize> {
        Some(self.length?.saturating_sub(self.passed + self.unused.start))
    }

    /// Reads once, which may wait, unless a line is already over the `longest` that could be.
    pub fn fill(&mut self, longest: usize) -> io::Result<()> {
        if self.unused.len() > longest {
            return Err(io::Error::other(format!(
                "line {} is over {longest} bytes long; a board may have at most {MAX_SIDE} columns",
                self.lines_taken + 1
            )));
        } else if self.unused.start > 0 {
            self.bytes.copy_within(self.unused.clone(), 0);
            (self.passed, self.unused) = (self.passed + self.unused.start, 0..self.unused.len());
        } else if self.unused.end == self.bytes.len() {
            self.bytes.try_reserve(CAPACITY)?;
            self.bytes.resize(self.unused.end + CAPACITY, 0);
        }
        let count = match self.input.read(&mut self.bytes[self.unused.end..]) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            result => result?,
        };
        (self.unused.end, self.ended) = (self.unused.end + count, count == 0);
        Ok(())
    }

    /// Takes the next line if all of it has been read.
    pub fn line(&mut self) -> Option<&[u8]> {
        let (from, all) = (self.searched, self.unused().len());
        let end = memchr::memchr2(b'\n', b'\r', &self.unused()[from..]).map(|found| from + found);
        self.searched = all;
        end.or((self.ended && all > 0).then_some(all)).map(|length| self.take(length))
    }

    /// Takes the next line if it is `length` characters of `lone`.
    #[inline]
    pub fn packed_line(&mut self, length: usize, lone: &AsciiSet) -> Option<&[u8]> {
        let unused = self.unused();
        let fits =
            matches!(unused.get(length), Some(b'\n' | b'\r')) && lone.prefix(unused) == length;
        fits.then(|| self.take(length))
    }

    #[inline]
    fn take(&mut self, length: usize) -> &[u8] {
        let line = self.unused.start..self.unused.start + length;
        let after = &self.bytes[line.end..self.unused.end];
        let ending = if after.starts_with(b"\r\n") { 2 } else { after.len().min(1) };
        (self.unused.start, self.searched) = (line.end + ending, 0);
        self.lines_taken += 1;
        &self.bytes[line]
    }
}
