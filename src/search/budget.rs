//! How a search learns that it must stop: the one way in for the clock, memory and cancellation.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::tuning::Tuning;

/// Why a search stopped before it had its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The time ran out.
    Time,
    /// It would have needed more memory than it may take.
    Memory,
    /// It was asked to stop.
    Interrupted,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The states looked at.
    pub states: u64,
    /// No solution costs less than this.
    pub cost_at_least: u64,
}

/// Decides whether a search may go on. It is asked about once a millisecond, from any thread.
pub trait Watch: Sync {
    /// `about_to_take` is the size in bytes of an allocation that is about to be made, or 0.
    ///
    /// # Errors
    /// The limit that stops the search. Once one is returned, later calls should return it too.
    fn check(&self, progress: Progress, about_to_take: usize) -> Result<(), Limit>;
}

/// Never stops a search.
pub struct Unlimited;

impl Watch for Unlimited {
    fn check(&self, _: Progress, _: usize) -> Result<(), Limit> {
        Ok(())
    }
}

/// The limits of the search of one board, shared by its threads.
pub struct Budget<'a> {
    watch: &'a dyn Watch,
    states: AtomicU64,
    cost_at_least: AtomicU64,
    /// How many ordinary states take as long as one of this model's.
    weight: AtomicU64,
    /// Whether the search may spread its work over the current `rayon` pool. If not, it must not
    /// touch `rayon` at all. The output is the same either way.
    pub parallel: bool,
    pub tuning: &'a Tuning,
}

impl<'a> Budget<'a> {
    /// Smaller allocations are left for the next regular check to notice.
    const LARGE: usize = 1 << 20;

    pub fn new(watch: &'a dyn Watch, parallel: bool) -> Self {
        let (states, cost_at_least, weight) = (0.into(), 0.into(), 1.into());
        Self { watch, states, cost_at_least, weight, parallel, tuning: Tuning::usual() }
    }

    pub fn progress(&self) -> Progress {
        Progress {
            states: self.states.load(Relaxed),
            cost_at_least: self.cost_at_least.load(Relaxed),
        }
    }

    /// Counts states without asking whether to go on.
    #[inline]
    pub fn record(&self, states: u64) {
        self.states.fetch_add(states, Relaxed);
    }

    /// Counts states, and asks whether to go on.
    pub fn spend(&self, states: u64) -> Result<(), Limit> {
        self.record(states);
        self.watch.check(self.progress(), 0)
    }

    /// Asks, before an allocation is made, whether there is room for it.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> Result<(), Limit> {
        if bytes < Self::LARGE { Ok(()) } else { self.watch.check(self.progress(), bytes) }
    }

    /// Makes room in a list for `more` items, if there is any.
    #[inline]
    pub fn grow<T>(&self, list: &mut Vec<T>, more: usize) -> Result<(), Limit> {
        if list.capacity() - list.len() < more {
            // Growing by a quarter lets a search use nearly all of its memory.
            let more = more.max(list.len() / 4).max(list.len().clamp(4, 1 << 16));
            self.reserve(more.saturating_mul(size_of::<T>()))?;
            list.reserve_exact(more);
        }
        Ok(())
    }

    /// Notes that no solution costs less.
    pub fn prove(&self, cost_at_least: u64) {
        self.cost_at_least.fetch_max(cost_at_least, Relaxed);
    }

    /// Makes meters ask more often where a state has this many moves.
    pub fn expect_breadth(&self, moves: u64) {
        self.weight.store(1 + moves / 256, Relaxed);
    }

    /// A counter for one thread's loop. `period` states should take about a millisecond.
    pub fn meter(&self, period: u32) -> Meter<'_> {
        let period = u64::from(period).div_ceil(self.weight.load(Relaxed));
        Meter { budget: self, period, unreported: 0, pauses: 0 }
    }
}

/// Counts states cheaply, and asks the budget now and then.
pub struct Meter<'a> {
    budget: &'a Budget<'a>,
    period: u64,
    unreported: u64,
    pauses: u64,
}

impl Meter<'_> {
    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Limit> {
        self.add(1)
    }

    #[inline(always)]
    pub fn add(&mut self, states: u64) -> Result<(), Limit> {
        self.unreported += states;
        if self.unreported < self.period {
            return Ok(());
        }
        self.budget.spend(std::mem::take(&mut self.unreported))
    }

    /// Marks work that takes as long as a state but is not one.
    #[inline]
    pub fn pause(&mut self) -> Result<(), Limit> {
        self.pauses += 1;
        if self.pauses.is_multiple_of(self.period) { self.budget.spend(0) } else { Ok(()) }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.budget.record(self.unreported);
    }
}
