//! Deals the boards of a file out to threads, a helping at a time.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::desk::Entries;
use super::watchdog;
use crate::board::read::{Entry, Next, Stream, no_boards, unreadable};
use crate::diagnostic::Diagnostic;
use crate::search::Limit;

/// A helping ends with the board that takes it past this size.
pub const HELPING_BYTES: usize = 1 << 16;

/// No board of a size that is allowed takes this long to read, so a shorter time limit spares it.
const READING: Duration = Duration::from_secs(1);

pub struct Feed {
    pub file: String,
    pub is_pipe: bool,
    pub may_have_several: bool,
    time_limit: Option<Duration>,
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
    pub fn open(
        file: String,
        stream: Box<Stream<'static>>,
        time_limit: Option<Duration>,
    ) -> Result<Self, Diagnostic> {
        let is_pipe = stream.progress().is_none();
        let reader = Mutex::new(Reader { stream, ahead: Vec::new(), tickets: 0 });
        let ending = OnceLock::new();
        let feed = Self { file, is_pipe, may_have_several: is_pipe, time_limit, reader, ending };
        let mut reader = feed.reader.lock().unwrap_or_else(PoisonError::into_inner);
        for _ in 0..if is_pipe { 1 } else { 2 } {
            let mut entry = Entry::default();
            if feed.read(&mut reader.stream, &mut entry, true) {
                reader.ahead.insert(0, entry);
            }
        }
        let found = reader.ahead.len();
        drop(reader);
        if found == 0 && feed.is_read_to_the_end()? {
            return Err(no_boards(&feed.file));
        }
        Ok(Self { may_have_several: is_pipe || found > 1, ..feed })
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
        while helping.len() < wanted && weight < HELPING_BYTES {
            if let Some(early) = reader.ahead.pop() {
                *entry = early;
            } else if !self.read(
                &mut reader.stream,
                &mut entry,
                !self.is_pipe || helping.is_empty(),
            ) {
                break;
            }
            weight += entry.weight();
            helping.push(std::mem::replace(&mut entry, spare.pop().unwrap_or_default()));
        }
        spare.push(entry);
        helping.reverse();
        let ticket = reader.tickets;
        reader.tickets += helping.len().min(1);
        (!helping.is_empty()).then(|| (ticket, reader.stream.progress()))
    }

    /// Says whether there was a board. One that never ends halts the call at the time limit, to
    /// which the waits for its text do not count.
    #[inline]
    fn read(&self, stream: &mut Stream, entry: &mut Entry, may_wait: bool) -> bool {
        let (mut spent, mut resumed) = (Duration::ZERO, None::<Instant>);
        while self.ending.get().is_none() && watchdog::halted().is_none() {
            match stream.next(entry) {
                Next::Board => return true,
                Next::End => _ = self.ending.set(Ok(())),
                Next::Hungry if !may_wait => break,
                Next::Hungry => {
                    spent += resumed.map_or(Duration::ZERO, |resumed| resumed.elapsed());
                    if self.time_limit.is_some_and(|limit| spent > limit.max(READING)) {
                        watchdog::halt(Limit::Time);
                    } else if let Err(error) = stream.fill() {
                        self.ending.get_or_init(|| Err(unreadable(&self.file, &error)));
                    }
                    resumed = Some(Instant::now());
                }
            }
        }
        false
    }

    pub fn is_read_to_the_end(&self) -> Result<bool, Diagnostic> {
        self.ending.get().cloned().transpose().map(|ending| ending.is_some())
    }
}
