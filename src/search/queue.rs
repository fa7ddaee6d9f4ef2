//! A priority queue with a bucket for each priority. Of equals, the latest come first.

use std::collections::BTreeMap;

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
        items.clear();
        let mut least = self.buckets.first_entry()?;
        let (priority, left) = (*least.key(), least.get().len().saturating_sub(most));
        items.extend(least.get_mut().drain(left..));
        if left == 0 {
            self.spare = least.remove();
        }
        Some(priority)
    }
}
