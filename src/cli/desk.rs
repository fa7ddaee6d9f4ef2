//! What a thread is working on, kept where the watchdog can take it over.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::allocator;
use super::output::Sheet;
use crate::board::read::Entry;
use crate::report::Stop;
use crate::search::{Limit, Progress};

static DESKS: Mutex<Vec<&'static Desk>> = Mutex::new(Vec::new());

thread_local! {
    static OWN: Cell<Option<&'static Desk>> = const { Cell::new(None) };
}

/// Boards change hands often, and an entry is large.
pub type Entries = Vec<Box<Entry>>;

/// One thread's. It has cache lines of its own, because each board writes to it.
#[derive(Default)]
#[repr(align(128))]
pub struct Desk {
    papers: Mutex<Papers>,
    is_written_off: AtomicBool,
    /// Whether there are results to come, which the end of the process must wait for.
    pub is_busy: AtomicBool,
    /// Whether the thread waits for memory that it cannot have.
    pub is_starved: AtomicBool,
    /// Whether the board's search has heard that it must stop.
    pub is_stopping: AtomicBool,
    states: AtomicU64,
    cost_at_least: AtomicU64,
}

/// A run of boards that share a ticket.
#[derive(Default)]
pub struct Papers {
    pub ticket: usize,
    /// What has been said of the boards so far, and not yet printed.
    pub sheet: Sheet,
    pub board: Option<InHand>,
    /// The boards after it, the last first.
    pub waiting: Entries,
}

/// The board that is being worked on.
pub struct InHand {
    pub name: Option<String>,
    /// When its time began.
    pub started: Instant,
    /// What must follow the part of its text that has left the thread, if any has.
    pub closing: &'static str,
}

/// The thread's board has been reported as stopped, and its work is another's now.
pub struct WrittenOff;

impl Desk {
    /// This thread's, if it has one.
    pub fn current() -> Option<&'static Self> {
        OWN.get()
    }

    /// This thread's, which is made if need be.
    pub fn own() -> &'static Self {
        OWN.get().unwrap_or_else(|| {
            let desk = &*Box::leak(Box::default());
            allocator::exempt(|| DESKS.lock().unwrap_or_else(PoisonError::into_inner).push(desk));
            OWN.set(Some(desk));
            desk
        })
    }

    /// Those that have not been written off.
    pub fn all() -> Vec<&'static Self> {
        let mut desks = DESKS.lock().unwrap_or_else(PoisonError::into_inner);
        desks.retain(|desk| !desk.is_written_off());
        desks.clone()
    }

    pub fn is_written_off(&self) -> bool {
        self.is_written_off.load(Relaxed)
    }

    #[inline]
    pub fn with<T>(&self, work: impl FnOnce(&mut Papers) -> T) -> Result<T, WrittenOff> {
        let mut papers = self.papers.lock().unwrap_or_else(PoisonError::into_inner);
        if self.is_written_off() {
            return Err(WrittenOff);
        }
        Ok(allocator::exempt(|| work(&mut papers)))
    }

    /// Starts the record of a board.
    #[inline]
    pub fn take_up(&self, name: Option<String>, started: Instant) -> InHand {
        self.is_busy.store(true, Relaxed);
        self.is_stopping.store(false, Relaxed);
        self.note(Progress::default());
        InHand { name, started, closing: "" }
    }

    /// Keeps what the search has proved, in case it never comes to say so.
    #[inline]
    pub fn note(&self, progress: Progress) {
        self.states.store(progress.states, Relaxed);
        self.cost_at_least.store(progress.cost_at_least, Relaxed);
    }

    /// Takes the papers away for good, if `judge` finds that the board in hand has broken a limit.
    pub fn write_off(
        &self,
        judge: impl FnOnce(Instant) -> Option<Limit>,
    ) -> Option<(Stop, Papers)> {
        let take = |papers: &mut Papers| {
            let limit = judge(papers.board.as_ref()?.started)?;
            self.is_written_off.store(true, Relaxed);
            let InHand { name, started, closing } = papers.board.take()?;
            let (states, cost_at_least) =
                (self.states.load(Relaxed), self.cost_at_least.load(Relaxed));
            let progress = Progress { states, cost_at_least };
            let stop = Stop { limit, level: name, progress, elapsed: started.elapsed(), closing };
            Some((stop, std::mem::take(papers)))
        };
        self.with(take).ok()?
    }
}
