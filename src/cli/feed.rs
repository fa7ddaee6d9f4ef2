//! Deals the boards of a file out to threads, a helping at a time.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::desk::Entries;
use super::{boards, watchdog};
use crate::board::read::{Entry, Next, Stream, unreadable};
use crate::diagnostic::Diagnostic;

/// A helping ends with the board that takes it past this size.
pub const HELPING_BYTES: usize = 1 << 16;

pub struct Feed {
    pub file: String,
    pub is_pipe: bool,
    pub may_have_several: bool,
    reader: Mutex<Reader>,
    /// Apart from the reader, whose lock is held while a pipe is waited for.
    ending: OnceLock<Result<(), Diagnostic>>,
}

struct Reader {
    stream: Box<Stream<'static>>,
    /// Boards that were read to learn whether there are several, the last first.
    ahead: Vec<Entry>,
    tickets: usize,
}

impl Feed {
    pub fn open(file: String, mut stream: Box<Stream<'static>>) -> Result<Self, Diagnostic> {
        let mut ahead = vec![boards::first_board(&mut stream, &file)?];
        let (is_pipe, mut second) = (stream.progress().is_none(), Entry::default());
        let has_second = !is_pipe && boards::read(&mut stream, &file, &mut second)?;
        if has_second {
            ahead.insert(0, second);
        }
        let (reader, ending) = (Mutex::new(Reader { stream, ahead, tickets: 0 }), OnceLock::new());
        Ok(Self { file, is_pipe, may_have_several: is_pipe || has_second, reader, ending })
    }

    /// Fills `helping`, the last board first, and waits for input only if it has none. Gives its
    /// ticket and the share of the file that has been read, or nothing if no board is left.
    pub fn take(
        &self,
        spare: &mut Entries,
        helping: &mut Entries,
        wanted: usize,
    ) -> Option<(usize, Option<f64>)> {
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut entry, mut weight) = (spare.pop().unwrap_or_default(), 0);
        while helping.len() < wanted && weight < HELPING_BYTES && self.is_open() {
            let next = match reader.ahead.pop() {
                Some(early) => {
                    *entry = early;
                    Next::Board
                }
                None => reader.stream.next(&mut entry),
            };
            match next {
                Next::Board => {
                    weight += entry.weight();
                    helping.push(std::mem::replace(&mut entry, spare.pop().unwrap_or_default()));
                }
                Next::Hungry if self.is_pipe && !helping.is_empty() => break,
                Next::Hungry => {
                    if let Err(error) = reader.stream.fill() {
                        self.ending.get_or_init(|| Err(unreadable(&self.file, &error)));
                    }
                }
                Next::End => _ = self.ending.set(Ok(())),
            }
        }
        spare.push(entry);
        helping.reverse();
        let ticket = reader.tickets;
        reader.tickets += helping.len().min(1);
        (!helping.is_empty()).then(|| (ticket, reader.stream.progress()))
    }

    #[inline]
    fn is_open(&self) -> bool {
        self.ending.get().is_none() && watchdog::halted().is_none()
    }

    pub fn is_read_to_the_end(&self) -> Result<bool, Diagnostic> {
        self.ending.get().cloned().transpose().map(|ending| ending.is_some())
    }
}
