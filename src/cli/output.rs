//! Puts what many threads print into the order of the boards.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::meter::Meter;
use super::status::{Status, Totals};
use super::{allocator, terminal};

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

    /// Whether its thread should wait for its turn before it adds more.
    pub fn is_overfull(&self) -> bool {
        self.text.len() > MOST_HELD
    }

    /// Leaves `later` empty.
    #[inline]
    pub fn append(&mut self, later: &mut Self) {
        if !later.notes.is_empty() {
            let start = self.text.len();
            self.notes.extend(later.notes.drain(..).map(|(at, note)| (start + at, note)));
        }
        if later.is_full() && self.text.is_empty() {
            std::mem::swap(&mut self.text, &mut later.text);
        }
        self.text.append(&mut later.text);
        self.totals.add(std::mem::take(&mut later.totals));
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
    /// Whether the work goes on when the reader has gone.
    outlives_reader: bool,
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
            outlives_reader: false,
            meter: Meter::new(),
        };
        Self { queue: Mutex::new(queue), advanced: Condvar::new() }
    }

    /// For a command whose exit status is a verdict, which a closed pipe must not change.
    pub fn outliving_reader() -> Self {
        let output = Self::new();
        output.with(|queue| queue.outlives_reader = true);
        output
    }

    /// Takes a finished sheet and leaves it empty. Says whether the output is still open.
    pub fn hand_in(&self, ticket: usize, sheet: &mut Sheet, progress: Option<f64>) -> bool {
        self.with(|queue| {
            if ticket == queue.turn {
                queue.advance(sheet, progress);
                if queue.waiting_threads > 0 {
                    self.advanced.notify_all();
                }
            } else {
                queue.held_weight += sheet.weight();
                queue.held.insert(ticket, std::mem::take(sheet));
            }
            queue.failure.is_none()
        })
    }

    /// Writes all that is ready, and an unfinished sheet if it is its turn. Says whether the output
    /// is still open.
    pub fn spill(&self, ticket: usize, sheet: &mut Sheet) -> bool {
        self.with(|queue| {
            if ticket == queue.turn {
                queue.append(sheet);
            }
            queue.write()
        })
    }

    /// Writes all that is ready. Says whether the output is still open.
    pub fn flush(&self) -> bool {
        self.with(Queue::write)
    }

    /// Shows how the search is going that the output waits for.
    pub fn show_search(&self, ticket: usize, describe: impl FnOnce() -> String) {
        self.with(|queue| {
            if ticket == queue.turn {
                queue.meter.show_search(queue.totals, describe);
            }
        });
    }

    /// Writes the rest, and says what became of the boards.
    pub fn finish(&self) -> io::Result<Totals> {
        self.with(|queue| {
            queue.meter.clear();
            queue.write();
            queue.failure.take().map_or(Ok(queue.totals), Err)
        })
    }

    /// Waits while too much is held for threads that are ahead.
    pub fn wait_for_room(&self, ticket: usize) {
        self.wait(ticket, |queue| queue.held_weight > MOST_HELD);
    }

    pub fn wait_for_turn(&self, ticket: usize) {
        self.wait(ticket, |_| true);
    }

    fn with<T>(&self, work: impl FnOnce(&mut Queue) -> T) -> T {
        allocator::exempt(|| work(&mut self.lock()))
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The thread whose turn it is never waits, so the others are always woken.
    fn wait(&self, ticket: usize, is_crowded: impl Fn(&Queue) -> bool) {
        let mut queue = self.lock();
        while ticket > queue.turn && is_crowded(&queue) {
            queue.waiting_threads += 1;
            queue = self.advanced.wait(queue).unwrap_or_else(PoisonError::into_inner);
            queue.waiting_threads -= 1;
        }
    }
}

impl Queue {
    /// Takes the sheet whose turn it is, and those that waited for it.
    fn advance(&mut self, sheet: &mut Sheet, progress: Option<f64>) {
        self.append(sheet);
        self.turn += 1;
        while let Some(mut next) = self.held.remove(&self.turn) {
            self.held_weight -= next.weight();
            self.append(&mut next);
            self.turn += 1;
        }
        if self.buffer.len() >= BUFFER || self.written_at.elapsed() > PATIENCE {
            self.write();
            self.meter.show_boards(self.totals, progress);
        }
    }

    fn append(&mut self, sheet: &mut Sheet) {
        let mut start = 0;
        for (end, note) in sheet.notes.drain(..) {
            self.add(&sheet.text[start..end]);
            start = end;
            self.write();
            self.meter.aside(|| terminal::note(&note));
        }
        self.add(&sheet.text[start..]);
        sheet.text.clear();
        self.totals.add(std::mem::take(&mut sheet.totals));
    }

    /// A long text is not copied, since it may be most of the memory that is allowed.
    fn add(&mut self, text: &[u8]) {
        if text.len() < BUFFER {
            self.buffer.extend_from_slice(text);
        } else if self.write() {
            self.failure = self.print(text);
        }
    }

    /// Says whether the output is still open.
    fn write(&mut self) -> bool {
        if !self.buffer.is_empty() && self.failure.is_none() {
            self.failure = self.print(&self.buffer);
        }
        self.buffer.clear();
        self.written_at = Instant::now();
        self.failure.is_none()
    }

    fn print(&self, text: &[u8]) -> Option<io::Error> {
        let printed = self.meter.aside(|| terminal::print(text));
        if self.outlives_reader { terminal::unless_unread(printed) } else { printed }.err()
    }
}
