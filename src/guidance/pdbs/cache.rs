//! Keeps the tables of some tiles for all the boards and threads that have them, and replaces them by
//! larger ones once the searches together have done as much work as building those takes.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::parity::Parity;
use super::patterns::Patterns;
use super::tiles::Tiles;
use crate::search::{Budget, Limit};

pub struct Cache {
    pub tiles: Tiles,
    pub parity: Option<Parity>,
    patterns: Mutex<Option<Arc<Patterns>>>,
    work: AtomicU64,
}

static IN_USE: Mutex<Vec<Weak<Cache>>> = Mutex::new(Vec::new());

impl Cache {
    pub fn new(tiles: Tiles) -> Self {
        Self { parity: Parity::new(&tiles), tiles, patterns: None.into(), work: 0.into() }
    }

    /// The cache that all threads use for these tiles.
    pub fn of(tiles: Tiles) -> Arc<Self> {
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|cache| cache.strong_count() > 0);
        let known = in_use.iter().filter_map(Weak::upgrade).find(|cache| cache.tiles == tiles);
        known.unwrap_or_else(|| {
            let cache = Arc::new(Self::new(tiles));
            in_use.push(Arc::downgrade(&cache));
            cache
        })
    }

    /// The tables to use now that so much more work has been done.
    pub fn patterns(&self, work: u64, budget: &Budget) -> Result<Arc<Patterns>, Limit> {
        self.work.fetch_add(work, Relaxed);
        let mut held = self.patterns.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let size = held.as_ref().map_or(1, |patterns| patterns.size + 1);
            let price =
                Patterns::price(&self.tiles, size).map(|price| price * budget.tuning.patience / 16);
            let is_paid = price.is_some_and(|price| self.work.load(Relaxed) > price);
            if let Some(patterns) = held.as_ref().filter(|_| !is_paid) {
                return Ok(Arc::clone(patterns));
            }
            // If one board's limits stop this, the next boards must not all try again.
            let built = Patterns::new(&self.tiles, size, budget);
            *held = Some(built.inspect_err(|_| self.work.store(0, Relaxed))?.into());
        }
    }
}
