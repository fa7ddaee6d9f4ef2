//! Where the work on a board writes.

use std::io;
use std::time::Instant;

use super::desk::{Desk, Papers, WrittenOff};
use super::output::{Output, Sheet};
use crate::report::Outlet;

/// A thread's way to the output, and what its board may use.
pub struct Page {
    pub output: &'static Output,
    pub desk: &'static Desk,
    pub ticket: usize,
    /// When the board's time began.
    pub started: Instant,
    /// How many threads the board may take.
    pub threads: usize,
    /// Seen by nobody else, and so dropped if the board is written off.
    draft: Sheet,
}

impl Page {
    pub fn new(output: &'static Output, threads: usize) -> Self {
        let (desk, started) = (Desk::own(), Instant::now());
        Self { output, desk, ticket: 0, started, threads, draft: Sheet::default() }
    }

    /// What is printed once the board is done.
    #[inline]
    pub fn sheet(&mut self) -> &mut Sheet {
        &mut self.draft
    }

    /// Writes to standard error, without waiting for the board to be done.
    pub fn note(&self, note: String) {
        self.desk.with(|papers| papers.sheet.note(note)).ok();
    }

    /// Prints what may be printed. Says whether more is wanted.
    pub fn spill(&self) -> bool {
        self.desk.with(|papers| self.output.spill(self.ticket, &mut papers.sheet)).unwrap_or(false)
    }

    /// Ends the board in hand, and in the same step does `next`.
    #[inline]
    pub fn turn<T>(&mut self, next: impl FnOnce(&mut Papers) -> T) -> Result<T, WrittenOff> {
        self.desk.with(|papers| {
            papers.sheet.append(&mut self.draft);
            papers.board = None;
            next(papers)
        })
    }

    /// Ends the ticket's last board. Says whether the output is still open.
    pub fn hand_in(&mut self, progress: Option<f64>) -> Result<bool, WrittenOff> {
        self.draft = self.turn(|papers| std::mem::take(&mut papers.sheet))?;
        self.output.wait_for_room(self.ticket);
        let is_open = self.output.hand_in(self.ticket, &mut self.draft, progress);
        self.desk.is_busy.store(false, std::sync::atomic::Ordering::Relaxed);
        Ok(is_open)
    }
}

/// Writes a text that is printed as it grows, but only up to places where it can be broken off.
pub struct Pen<'a> {
    page: &'a Page,
    /// What has not been passed on. At the end it belongs on the page's sheet.
    pub rest: Vec<u8>,
}

impl<'a> Pen<'a> {
    pub fn new(page: &'a Page, buffer: Vec<u8>) -> Self {
        Self { page, rest: buffer }
    }
}

impl io::Write for Pen<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.rest.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Outlet for Pen<'_> {
    #[inline]
    fn held(&self) -> usize {
        self.rest.len()
    }

    fn release(&mut self, closing: &'static str) -> io::Result<()> {
        let Page { output, ticket, desk, .. } = *self.page;
        let passed = desk.with(|Papers { sheet, board, .. }| {
            sheet.text.append(&mut self.rest);
            if let Some(board) = board {
                board.closing = closing;
            }
            (!sheet.is_full() || output.spill(ticket, sheet), sheet.is_overfull())
        });
        let Ok((true, must_wait)) = passed else { return Err(io::ErrorKind::BrokenPipe.into()) };
        if must_wait {
            output.wait_for_turn(ticket);
        }
        Ok(())
    }
}
