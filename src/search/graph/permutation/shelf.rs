//! Keeps the tables of a layout for all the boards and threads that have it, and replaces them by
//! larger ones once the searches together have done as much work as building those takes.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::layout::Layout;
use super::parity::Parity;
use super::patterns::Patterns;
use crate::search::{Budget, Limit};

pub(super) struct Shelf {
    pub layout: Layout,
    pub parity: Option<Parity>,
    patterns: Mutex<Option<Arc<Patterns>>>,
    work: AtomicU64,
}

static IN_USE: Mutex<Vec<Weak<Shelf>>> = Mutex::new(Vec::new());

impl Shelf {
    pub fn new(layout: Layout) -> Self {
        Self { parity: Parity::new(&layout), layout, patterns: None.into(), work: 0.into() }
    }

    /// The shelf that all threads use for this layout.
    pub fn of(layout: Layout) -> Arc<Self> {
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|shelf| shelf.strong_count() > 0);
        let known = in_use.iter().filter_map(Weak::upgrade).find(|shelf| shelf.layout == layout);
        known.unwrap_or_else(|| {
            let shelf = Arc::new(Self::new(layout));
            in_use.push(Arc::downgrade(&shelf));
            shelf
        })
    }

    pub fn note(&self, work: u64) {
        self.work.fetch_add(work, Relaxed);
    }

    /// The tables to use now, and how much more work it would take to justify the next.
    pub fn patterns(&self, budget: &Budget) -> Result<(Arc<Patterns>, u64), Limit> {
        let mut held = self.patterns.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let size = held.as_ref().map_or(1, |patterns| patterns.size + 1);
            let price = Patterns::price(&self.layout, size).unwrap_or(u64::MAX);
            let allowance = price.saturating_sub(self.work.load(Relaxed));
            if let Some(patterns) = held.as_ref().filter(|_| allowance > 0) {
                return Ok((Arc::clone(patterns), allowance));
            }
            // If one board's limits stop this, the next boards must not all try again.
            let built = Patterns::new(&self.layout, size, budget);
            *held = Some(built.inspect_err(|_| self.work.store(0, Relaxed))?.into());
        }
    }
}
