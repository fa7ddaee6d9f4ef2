//! Puts what many threads print into the order of the boards.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::meter::Meter;
use super::status::{Status, Totals};
use super::terminal;

/// Output is written when there is this much, or when it has waited this long.
const BUFFER: usize = 1 << 15;
const PATIENCE: Duration = Duration::from_millis(20);
/// Threads that are ahead wait once this many bytes are held for them.
const MOST_HELD: usize = 1 << 22;

/// What one thread has to say about a run of boards.
#[derive(Default)]
pub struct Sheet {
    pub text: Vec<u8>,
    /// Texts for standard error, each with the length that `text` had then.
    notes: Vec<(usize, String)>,
    totals: Totals,
}

impl Sheet {
    pub fn note(&mut self, note: String) {
        self.notes.push((self.text.len(), note));
    }

    #[inline]
    pub fn count(&mut self, status: Status) {
        self.totals.count(status);
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.text.len() >= BUFFER
    }

    fn weight(&self) -> usize {
        256 + self.text.capacity() + self.notes.iter().map(|note| note.1.len()).sum::<usize>()
    }
}

/// Standard output and standard error, shared. Sheets are numbered by tickets, from 0.
pub struct Output {
    queue: Mutex<Queue>,
    advanced: Condvar,
}

struct Queue {
    /// The ticket whose turn it is.
    turn: usize,
    held: BTreeMap<usize, Sheet>,
    held_weight: usize,
    waiting_threads: usize,
    buffer: Vec<u8>,
    written_at: Instant,
    totals: Totals,
    failure: Option<io::Error>,
    meter: Meter,
}

impl Output {
    pub fn new() -> Self {
        let queue = Queue {
            turn: 0,
            held: BTreeMap::new(),
            held_weight: 0,
            waiting_threads: 0,
            buffer: Vec::new(),
            written_at: Instant::now(),
            totals: Totals::default(),
            failure: None,
            meter: Meter::new(),
        };
        Self { queue: Mutex::new(queue), advanced: Condvar::new() }
    }

    /// Takes a finished sheet and leaves it empty. Says whether the output is still open.
    pub fn hand_in(&self, ticket: usize, sheet: &mut Sheet, progress: Option<f64>) -> bool {
        let mut queue = self.wait(ticket, |queue| queue.held_weight > MOST_HELD);
        if ticket != queue.turn {
            queue.held_weight += sheet.weight();
            queue.held.insert(ticket, std::mem::take(sheet));
            return queue.failure.is_none();
        }
        queue.append(sheet);
        queue.turn += 1;
        while let Some(mut next) = {
            let turn = queue.turn;
            queue.held.remove(&turn)
        } {
            queue.held_weight -= next.weight();
            queue.append(&mut next);
            queue.turn += 1;
        }
        if queue.waiting_threads > 0 {
            self.advanced.notify_all();
        }
        if queue.buffer.len() >= BUFFER || queue.written_at.elapsed() > PATIENCE {
            queue.write();
            let totals = queue.totals;
            queue.meter.show_boards(totals, progress);
        }
        queue.failure.is_none()
    }

    /// Writes all that is ready, and an unfinished sheet if it is its turn, for which a large one
    /// waits. Says whether the output is still open.
    pub fn spill(&self, ticket: usize, sheet: &mut Sheet) -> bool {
        let mut queue = self.wait(ticket, |_| sheet.text.len() > MOST_HELD);
        if ticket == queue.turn {
            queue.append(sheet);
        }
        queue.write();
        queue.failure.is_none()
    }

    /// Writes all that is ready. Says whether the output is still open.
    pub fn flush(&self) -> bool {
        let mut queue = self.lock();
        queue.write();
        queue.failure.is_none()
    }

    /// Shows how the search is going that the output waits for.
    pub fn show_search(&self, ticket: usize, describe: impl FnOnce() -> String) {
        let mut queue = self.lock();
        if ticket == queue.turn {
            let totals = queue.totals;
            queue.meter.show_search(totals, describe);
        }
    }

    /// Writes the rest, and says what became of the boards.
    pub fn finish(self) -> io::Result<Totals> {
        let mut queue = self.queue.into_inner().unwrap_or_else(PoisonError::into_inner);
        queue.meter.clear();
        queue.write();
        queue.failure.map_or(Ok(queue.totals), Err)
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The thread whose turn it is never waits, so the others are always woken.
    fn wait(&self, ticket: usize, is_crowded: impl Fn(&Queue) -> bool) -> MutexGuard<'_, Queue> {
        let mut queue = self.lock();
        while ticket != queue.turn && is_crowded(&queue) {
            queue.waiting_threads += 1;
            queue = self.advanced.wait(queue).unwrap_or_else(PoisonError::into_inner);
            queue.waiting_threads -= 1;
        }
        queue
    }
}

impl Queue {
    fn append(&mut self, sheet: &mut Sheet) {
        let mut start = 0;
        for (end, note) in sheet.notes.drain(..) {
            self.buffer.extend_from_slice(&sheet.text[start..end]);
            start = end;
            self.write();
            self.meter.aside(|| terminal::note(&note));
        }
        self.buffer.extend_from_slice(&sheet.text[start..]);
        sheet.text.clear();
        self.totals.add(std::mem::take(&mut sheet.totals));
    }

    fn write(&mut self) {
        if !self.buffer.is_empty() && self.failure.is_none() {
            self.failure = self.meter.aside(|| terminal::print(&self.buffer)).err();
        }
        self.buffer.clear();
        self.written_at = Instant::now();
    }
}
