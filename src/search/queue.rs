//! A priority queue with a bucket for each priority. Of equals, the latest come first.

use std::collections::btree_map::{BTreeMap, Entry};

use super::{Budget, Limit};

pub struct BucketQueue<T> {
    /// None is empty.
    buckets: BTreeMap<u64, Vec<T>>,
    spare: Vec<T>,
}

impl<T> Default for BucketQueue<T> {
    fn default() -> Self {
        Self { buckets: BTreeMap::new(), spare: Vec::new() }
    }
}

impl<T> BucketQueue<T> {
    /// The least priority, and how many items have it.
    pub fn least(&self) -> Option<(u64, usize)> {
        self.buckets.first_key_value().map(|(&priority, bucket)| (priority, bucket.len()))
    }

    #[inline]
    pub fn push(&mut self, priority: u64, item: T, budget: &Budget) -> Result<(), Limit> {
        let bucket =
            self.buckets.entry(priority).or_insert_with(|| std::mem::take(&mut self.spare));
        budget.grow(bucket, 1)?;
        bucket.push(item);
        Ok(())
    }

    /// Replaces `items` by up to `most` of those of the least priority, which it returns.
    pub fn pop(&mut self, most: usize, items: &mut Vec<T>) -> Option<u64> {
        self.pop_from(0, most, items)
    }

    /// The same, of the priorities from `first` up, if there are any.
    pub fn pop_from(&mut self, first: u64, most: usize, items: &mut Vec<T>) -> Option<u64> {
        items.clear();
        let later = (first > 0).then(|| Some(*self.buckets.range(first..).next()?.0)).flatten();
        let mut least = match later.map(|priority| self.buckets.entry(priority)) {
            Some(Entry::Occupied(bucket)) => bucket,
            _ => self.buckets.first_entry()?,
        };
        let (priority, left) = (*least.key(), least.get().len().saturating_sub(most));
        items.extend(least.get_mut().drain(left..));
        if left == 0 {
            self.spare = least.remove();
        }
        Some(priority)
    }
}
