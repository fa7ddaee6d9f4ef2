//! States with the exact number of ways to each, advanced a step at a time.
//!
//! A step deals the new states into shards by their hash, and then merges each shard on its own. So
//! the table that merges them stays in the cache, and threads have nothing to share.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use num_bigint::BigUint;
use rayon::prelude::*;

use crate::search::{Budget, Limit};

/// A count of any size that is quick while it is small.
#[derive(Clone, Default)]
pub struct Ways {
    low: u64,
    high: Option<Box<BigUint>>,
}

impl Ways {
    pub const ONE: Self = Self { low: 1, high: None };

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        let carry;
        (self.low, carry) = self.low.overflowing_add(other.low);
        if carry || other.high.is_some() {
            self.add_high(other, carry);
        }
    }

    #[cold]
    fn add_high(&mut self, other: &Self, carry: bool) {
        let high = &mut **self.high.get_or_insert_default();
        *high += u8::from(carry);
        other.high.iter().for_each(|more| *high += &**more);
    }

    pub fn exact(&self) -> BigUint {
        self.high.as_ref().map_or_else(|| self.low.into(), |high| (&**high << 64u8) + self.low)
    }
}

type Shard<K> = Vec<(K, Ways)>;
type Table<K> = HashMap<K, Ways, FixedState>;

/// The states that one thread has dealt.
struct Dealt<K> {
    shards: Vec<Shard<K>>,
    finished: Ways,
}

/// Takes the states that one state leads to.
pub struct Successors<'a, K> {
    ways: &'a Ways,
    dealt: &'a mut Dealt<K>,
}

impl<K: Hash> Successors<'_, K> {
    #[inline(always)]
    pub fn push(&mut self, state: K) {
        let (shards, hash) = (&mut self.dealt.shards, FixedState::with_seed(1).hash_one(&state));
        let shard = (hash >> 32) as usize & (shards.len() - 1);
        shards[shard].push((state, self.ways.clone()));
    }

    /// Counts the ways to the state as solutions.
    #[inline(always)]
    pub fn finish(&mut self) {
        self.dealt.finished.add(self.ways);
    }
}

pub struct Census<K> {
    /// As many as a power of two.
    shards: Vec<Shard<K>>,
    dealt: Vec<Dealt<K>>,
    pub finished: Ways,
}

impl<K: Copy + Hash + Eq + Send + Sync> Census<K> {
    const SHARD: usize = 1 << 11;
    const MOST_SHARDS: usize = 1 << 11;
    /// Fewer shards than this are not worth sharing between threads.
    const SHARED: usize = 8;

    pub fn new(starts: impl Iterator<Item = K>) -> Self {
        let shards = vec![starts.map(|state| (state, Ways::ONE)).collect()];
        Self { shards, dealt: Vec::new(), finished: Ways::default() }
    }

    pub fn states(&self) -> Vec<Shard<K>> {
        self.shards.clone()
    }

    pub fn advance(
        &mut self,
        budget: &Budget,
        expand: impl Fn(K, &mut Successors<K>) + Sync,
    ) -> Result<(), Limit> {
        let states: usize = self.shards.iter().map(Vec::len).sum();
        let shards = (states / Self::SHARD).next_power_of_two().min(Self::MOST_SHARDS);
        Self::deal(&self.shards, &mut self.dealt, shards, budget, &expand)?;
        self.dealt.iter().for_each(|dealt| self.finished.add(&dealt.finished));
        self.shards.resize_with(shards, Vec::new);
        let (dealt, share) = (&self.dealt, shards.div_ceil(self.dealt.len()));
        let parts = self.shards.chunks_mut(share).enumerate().collect();
        in_parallel(parts, &|(part, shards): (usize, &mut [Shard<K>])| {
            let mut table = Table::default();
            for (index, shard) in (part * share..).zip(shards) {
                merge(&mut table, dealt.iter().map(|dealt| &dealt.shards[index]));
                shard.clear();
                shard.extend(table.drain());
                budget.spend(0)?;
            }
            Ok(())
        })
    }

    /// The pairs of a way to one of its states and a way to an `other` state that `expand` maps there.
    pub fn pairs(
        &mut self,
        others: &[Shard<K>],
        budget: &Budget,
        expand: impl Fn(K, &mut Successors<K>) + Sync,
    ) -> Result<BigUint, Limit> {
        Self::deal(others, &mut self.dealt, self.shards.len(), budget, &expand)?;
        let (mut total, mut table) = (BigUint::ZERO, Table::default());
        for (index, shard) in self.shards.iter().enumerate() {
            table.clear();
            merge(&mut table, self.dealt.iter().map(|dealt| &dealt.shards[index]));
            let pairs = shard.iter().filter_map(|(state, ways)| Some((ways, table.get(state)?)));
            pairs.for_each(|(ways, more)| total += ways.exact() * more.exact());
            budget.spend(0)?;
        }
        Ok(total)
    }

    fn deal(
        from: &[Shard<K>],
        dealt: &mut Vec<Dealt<K>>,
        shards: usize,
        budget: &Budget,
        expand: &(impl Fn(K, &mut Successors<K>) + Sync),
    ) -> Result<(), Limit> {
        let is_shared = budget.parallel && from.len() >= Self::SHARED;
        let threads = if is_shared { rayon::current_num_threads() } else { 1 };
        let parts = from.chunks(from.len().div_ceil(threads));
        dealt.resize_with(parts.len(), || Dealt { shards: Vec::new(), finished: Ways::default() });
        in_parallel(parts.zip(dealt).collect(), &|(from, dealt): (&[Shard<K>], &mut Dealt<K>)| {
            dealt.finished = Ways::default();
            dealt.shards.resize_with(shards, Vec::new);
            dealt.shards.iter_mut().for_each(Vec::clear);
            let mut meter = budget.meter(1 << 13);
            from.iter().flatten().try_for_each(|(state, ways)| {
                expand(*state, &mut Successors { ways, dealt });
                meter.tick()
            })
        })
    }
}

fn merge<'a, K: Copy + Hash + Eq + 'a>(
    table: &mut Table<K>,
    shards: impl Iterator<Item = &'a Shard<K>>,
) {
    for (state, ways) in shards.flatten() {
        table.entry(*state).and_modify(|known| known.add(ways)).or_insert_with(|| ways.clone());
    }
}

/// A lone part is worked without touching the threads.
fn in_parallel<T: Send>(
    parts: Vec<T>,
    work: &(dyn Fn(T) -> Result<(), Limit> + Sync),
) -> Result<(), Limit> {
    if parts.len() == 1 {
        parts.into_iter().try_for_each(work)
    } else {
        parts.into_par_iter().try_for_each(work)
    }
}
