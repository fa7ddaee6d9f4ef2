//! The states that one direction has yet to expand.

use std::collections::BTreeMap;

use super::space::State;
use crate::search::{Budget, Limit};

/// States by priority, each with its cost. Of equals, the latest comes first.
#[derive(Default)]
pub(super) struct Queue<const W: usize> {
    /// None is empty.
    buckets: BTreeMap<i32, Vec<(State<W>, u32)>>,
    taken: usize,
}

impl<const W: usize> Queue<W> {
    pub fn least(&self) -> Option<i32> {
        Some(*self.buckets.first_key_value()?.0)
    }

    /// A guess at the work of raising the least priority. The states of that priority may breed
    /// many more, so the work done so far counts too.
    pub fn burden(&self) -> usize {
        self.buckets.first_key_value().map_or(0, |(_, bucket)| bucket.len()) + self.taken / 8
    }

    pub fn push(
        &mut self,
        priority: i32,
        entry: (State<W>, u32),
        budget: &Budget,
    ) -> Result<(), Limit> {
        let bucket = self.buckets.entry(priority).or_default();
        if bucket.len() == bucket.capacity() {
            budget.reserve(size_of_val(&bucket[..]))?;
        }
        bucket.push(entry);
        Ok(())
    }

    pub fn pop(&mut self) -> (State<W>, u32) {
        let mut bucket = self.buckets.first_entry().expect("the queue is not empty");
        let entry = bucket.get_mut().pop().expect("no bucket is empty");
        if bucket.get().is_empty() {
            bucket.remove();
        }
        self.taken += 1;
        entry
    }

    pub fn retain(&mut self, keeps: impl Fn(State<W>) -> bool) {
        self.buckets.retain(|_, bucket| {
            bucket.retain(|entry| keeps(entry.0));
            !bucket.is_empty()
        });
    }
}
