//! The states that a search has met, and the round in which it meets more.
//!
//! A large list is split into shards by hash. In a round, threads first expand a batch each, then
//! fill a shard each, then finish a batch each. A shard takes its states in the order of the
//! batches, so the outcome is that of one thread working through them in turn.

use super::scheduler::{Pool, Worker};
use super::state_table::StateTable;
use super::successors::{Successors, select};
use super::table::hash;
use super::{Budget, Limit};

pub const SHARDS: usize = 16;
/// The batches of a round, once there are shards.
const ROUND: usize = 16;

/// The successors of some states, with whatever else a search wants to know of them.
#[derive(Default)]
pub struct Batch<T> {
    pub successors: Successors,
    pub notes: T,
    /// The indices of the successors that the list has admitted.
    pub admitted: Vec<u32>,
    /// For each shard, its states and their indices.
    parcels: [(Vec<u64>, Vec<u32>); SHARDS],
}

struct Shard<V> {
    table: StateTable<V>,
    /// For each batch of the round.
    admitted: Vec<Vec<u32>>,
}

pub struct ClosedList<V> {
    width: usize,
    shards: Vec<Shard<V>>,
}

/// The three stages of a round.
pub trait Round<W, T, V>: Sync {
    /// Fills in the successors of the batch with this index.
    fn expand(&self, worker: &mut W, index: usize, batch: &mut Batch<T>) -> Result<(), Limit>;

    /// Updates a successor's value in a shard, and says whether it is admitted.
    fn admit(&self, batch: &Batch<T>, at: (usize, usize), value: &mut V, is_new: bool) -> bool;

    fn finish(&self, _worker: &mut W, _batch: &mut Batch<T>) {}
}

#[inline(always)]
fn shard_of(key: &[u64]) -> usize {
    (hash(key) >> 28) as usize % SHARDS
}

impl<V: Copy + Default + Send + Sync> ClosedList<V> {
    pub fn new(width: usize) -> Self {
        Self { width, shards: vec![Shard { table: StateTable::new(width), admitted: Vec::new() }] }
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.table.len()).sum()
    }

    /// Empties it, and makes room for about so many states.
    pub fn clear(&mut self, room: usize, budget: &Budget) -> Result<(), Limit> {
        let count = if room > budget.tuning.unsharded_states { SHARDS } else { 1 };
        let shard = || Shard { table: StateTable::new(self.width), admitted: Vec::new() };
        self.shards.resize_with(count, shard);
        self.shards.iter_mut().try_for_each(|shard| shard.table.clear(room / count, budget))
    }

    pub fn tables(&self) -> impl Iterator<Item = &StateTable<V>> {
        self.shards.iter().map(|shard| &shard.table)
    }

    /// Gives `visit` the index and the value of each of these states that is here.
    pub fn find(&self, keys: &[u64], mut visit: impl FnMut(usize, V)) {
        const AHEAD: usize = 16;
        let table = |key| &self.shards[shard_of(key) & (self.shards.len() - 1)].table;
        let mut later = keys.chunks_exact(self.width).map(|key| table(key).prefetch(key));
        later.nth(AHEAD);
        for (index, key) in keys.chunks_exact(self.width).enumerate() {
            later.next();
            table(key).get(key).into_iter().for_each(|value| visit(index, value));
        }
    }

    /// Sets the values of some states, by their indices.
    pub fn insert(
        &mut self,
        keys: &[u64],
        value: impl Fn(usize) -> V,
        budget: &Budget,
    ) -> Result<(), Limit> {
        if let [whole] = &mut self.shards[..] {
            return whole.table.update(keys, budget, |index, slot, _| *slot = value(index));
        }
        let (mut parcels, length) = (Default::default(), 1 << 14);
        for (part, keys) in keys.chunks(length * self.width).enumerate() {
            budget.spend(0)?;
            deal(keys, self.width, &mut parcels);
            for (shard, (keys, indices)) in self.shards.iter_mut().zip(&parcels) {
                let index = |at: usize| part * length + indices[at] as usize;
                shard.table.update(keys, budget, |at, slot, _| *slot = value(index(at)))?;
            }
        }
        Ok(())
    }

    /// The states of a batch and of a round, where a state has about `breadth` words of successors.
    /// The list is split first if it has grown large.
    pub fn pace(&mut self, breadth: usize, budget: &Budget) -> Result<(usize, usize), Limit> {
        if self.shards.len() == 1 && self.len() > budget.tuning.unsharded_states {
            let (keys, values) = self.shards[0].table.entries(budget)?;
            self.shards.clear();
            self.clear(2 * values.len(), budget)?;
            self.insert(&keys, |index| values[index], budget)?;
        }
        let is_sharded = self.shards.len() > 1;
        let batch = budget.tuning.batch[usize::from(is_sharded)].min((1 << 18) / breadth.max(1));
        Ok((batch.max(1), batch.max(1) * if is_sharded && batch > 0 { ROUND } else { 1 }))
    }

    #[inline]
    pub fn run<W: Worker, T: Send + Sync>(
        &mut self,
        round: &impl Round<W, T, V>,
        (pool, batches): (&mut Pool<W>, &mut [Batch<T>]),
        budget: &Budget,
    ) -> Result<(), Limit> {
        if let [whole] = &mut self.shards[..] {
            return batches.iter_mut().enumerate().try_for_each(|(index, batch)| {
                round.expand(pool.first(), index, batch)?;
                let mut admitted = std::mem::take(&mut batch.admitted);
                let admit = |at, value: &mut V, is_new| round.admit(batch, (0, at), value, is_new);
                let parcel = (batch.successors.canonical_keys(), batch.successors.len());
                fill(&mut whole.table, parcel, &mut admitted, budget, |at| at, admit)?;
                batch.admitted = admitted;
                round.finish(pool.first(), batch);
                Ok(())
            });
        }
        pool.each(batches, |worker, index, batch| {
            round.expand(worker, index, batch)?;
            deal(batch.successors.canonical_keys(), self.width, &mut batch.parcels);
            Ok(())
        })?;
        pool.each(&mut self.shards, |_, index, shard| {
            shard.admitted.resize(batches.len(), Vec::new());
            batches.iter().zip(&mut shard.admitted).try_for_each(|(batch, admitted)| {
                let (keys, indices) = &batch.parcels[index];
                let admit = |at, value: &mut V, new| round.admit(batch, (index, at), value, new);
                let place = |at: usize| indices[at] as usize;
                fill(&mut shard.table, (keys, indices.len()), admitted, budget, place, admit)
            })
        })?;
        pool.each(batches, |worker, index, batch| {
            let mut is_admitted = vec![false; batch.successors.len()];
            for shard in &self.shards {
                shard.admitted[index].iter().for_each(|&at| is_admitted[at as usize] = true);
            }
            select(&mut batch.admitted, is_admitted.len(), |at| is_admitted[at]);
            round.finish(worker, batch);
            Ok(())
        })
    }
}

/// Adds so many states to a table, and lists the places in their batch of those admitted.
#[inline(always)]
fn fill<V: Copy + Default>(
    table: &mut StateTable<V>,
    (keys, count): (&[u64], usize),
    admitted: &mut Vec<u32>,
    budget: &Budget,
    place: impl Fn(usize) -> usize,
    admit: impl Fn(usize, &mut V, bool) -> bool,
) -> Result<(), Limit> {
    admitted.resize(count, 0);
    let (room, mut kept) = (&mut admitted[..], 0);
    table.update(
        keys,
        budget,
        #[inline(always)]
        |index, value, is_new| {
            room[kept] = place(index) as u32;
            kept += usize::from(admit(place(index), value, is_new));
        },
    )?;
    admitted.truncate(kept);
    Ok(())
}

fn deal(keys: &[u64], width: usize, parcels: &mut [(Vec<u64>, Vec<u32>); SHARDS]) {
    for (keys, indices) in &mut *parcels {
        keys.clear();
        indices.clear();
    }
    let mut deal = |keys: std::slice::ChunksExact<u64>| {
        for (key, index) in keys.zip(0..) {
            let parcel = &mut parcels[shard_of(key)];
            for &word in key {
                parcel.0.push(word);
            }
            parcel.1.push(index);
        }
    };
    if width == 1 { deal(keys.chunks_exact(1)) } else { deal(keys.chunks_exact(width)) }
}
