//! Shares work between threads. Each has a worker of its own, and takes the next item when it is
//! free, so a result must not depend on which worker had which item.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::{Budget, Limit};

/// The buffers and caches that one thread needs.
pub trait Worker: Send + Sized {
    /// One like it, for another thread.
    fn fork(&self) -> Self;
}

impl Worker for () {
    fn fork(&self) {}
}

/// A worker for each thread. All but the first are made when they are first needed.
pub struct Pool<W> {
    workers: Vec<W>,
    threads: usize,
}

impl<W: Worker> Pool<W> {
    pub fn new(first: W, budget: &Budget) -> Self {
        let threads = if budget.parallel { rayon::current_num_threads() } else { 1 };
        Self { workers: vec![first], threads }
    }

    pub fn is_parallel(&self) -> bool {
        self.threads > 1
    }

    pub fn first(&mut self) -> &mut W {
        &mut self.workers[0]
    }

    /// Has the other workers made anew, after a change to the first.
    pub fn renew(&mut self) {
        self.workers.truncate(1);
    }

    /// Works on every item, starting them in order, until one fails.
    #[inline]
    pub fn each<T: Send>(
        &mut self,
        items: &mut [T],
        work: impl Fn(&mut W, usize, &mut T) -> Result<(), Limit> + Sync,
    ) -> Result<(), Limit> {
        let (threads, mut items) = (self.threads.min(items.len()), items.iter_mut().enumerate());
        if threads <= 1 {
            return items.try_for_each(|(index, item)| work(&mut self.workers[0], index, item));
        }
        while self.workers.len() < threads {
            self.workers.push(self.workers[0].fork());
        }
        let (idle, items) = (Mutex::new(self.workers.iter_mut()), Mutex::new(items));
        on_threads(threads, &|| {
            let worker = next(&idle).expect("there is a worker for each thread");
            std::iter::from_fn(|| next(&items)).try_for_each(|(at, item)| work(worker, at, item))
        })
    }
}

fn next<I: Iterator>(shared: &Mutex<I>) -> Option<I::Item> {
    shared.lock().unwrap_or_else(PoisonError::into_inner).next()
}

fn on_threads(count: usize, work: &(dyn Fn() -> Result<(), Limit> + Sync)) -> Result<(), Limit> {
    (0..count).into_par_iter().try_for_each(|_| work())
}
