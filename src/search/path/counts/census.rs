//! States with the exact number of ways to each, advanced a step at a time.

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

type Shard<K> = HashMap<K, Ways, FixedState>;

/// Takes the states that one state leads to.
pub struct Successors<'a, K> {
    ways: &'a Ways,
    next: &'a mut [Shard<K>],
    finished: &'a mut Ways,
}

impl<K: Hash + Eq> Successors<'_, K> {
    #[inline(always)]
    pub fn push(&mut self, state: K) {
        let shard = shard_of(&state, self.next.len());
        self.next[shard].entry(state).or_default().add(self.ways);
    }

    /// Counts the ways to the state as solutions.
    #[inline(always)]
    pub fn finish(&mut self) {
        self.finished.add(self.ways);
    }
}

#[inline(always)]
fn shard_of<K: Hash>(state: &K, shards: usize) -> usize {
    if shards == 1 { 0 } else { (FixedState::with_seed(1).hash_one(state) >> 32) as usize % shards }
}

/// Each state is in one shard, and each shard is one thread's work.
pub struct Census<K> {
    now: Vec<Shard<K>>,
    spare: Vec<Shard<K>>,
    pub finished: Ways,
}

impl<K: Copy + Hash + Eq + Send + Sync> Census<K> {
    /// Fewer states than this are not worth sharing between threads.
    const SHARED: usize = 1 << 15;

    pub fn new(starts: impl Iterator<Item = K>) -> Self {
        let mut now = Shard::default();
        starts.for_each(|state| now.entry(state).or_insert_with(Ways::default).add(&Ways::ONE));
        Self { now: vec![now], spare: Vec::new(), finished: Ways::default() }
    }

    pub fn len(&self) -> usize {
        self.now.iter().map(Shard::len).sum()
    }

    pub fn get(&self, state: &K) -> Option<&Ways> {
        self.now[shard_of(state, self.now.len())].get(state)
    }

    /// The states before the last step.
    pub fn earlier(&self) -> impl Iterator<Item = (&K, &Ways)> {
        self.spare.iter().flatten()
    }

    pub fn states(&self) -> impl Iterator<Item = (&K, &Ways)> {
        self.now.iter().flatten()
    }

    pub fn advance(
        &mut self,
        budget: &Budget,
        expand: impl Fn(K, &mut Successors<K>) + Sync,
    ) -> Result<(), Limit> {
        let states = self.len();
        let threads =
            if budget.parallel && states > Self::SHARED { rayon::current_num_threads() } else { 1 };
        let work = |from: &Shard<K>, next: &mut [Shard<K>], finished: &mut Ways| {
            let mut meter = budget.meter(1 << 13);
            for (index, (&state, ways)) in from.iter().enumerate() {
                if index % 1024 == 0 {
                    let is_full = |shard: &&Shard<K>| shard.capacity() - shard.len() < 1 << 12;
                    let full = next.iter().filter(is_full).map(Shard::allocation_size);
                    budget.reserve(2 * full.sum::<usize>())?;
                }
                meter.tick()?;
                expand(state, &mut Successors { ways, next, finished });
            }
            Ok(())
        };
        self.spare.resize_with(threads, Shard::default);
        for shard in &mut self.spare {
            shard.clear();
            shard.shrink_to(8 * states);
        }
        if threads == 1 || self.now.len() == 1 {
            self.now.iter().try_for_each(|from| work(from, &mut self.spare, &mut self.finished))?;
        } else {
            let parts = self.now.par_iter().map(|from| {
                let room =
                    || Shard::with_capacity_and_hasher(from.len() / threads, FixedState::default());
                budget.reserve(2 * from.allocation_size())?;
                let mut next: Vec<_> = std::iter::repeat_with(room).take(threads).collect();
                let mut finished = Ways::default();
                work(from, &mut next, &mut finished).map(|()| (next, finished))
            });
            let parts = parts.collect::<Result<Vec<_>, Limit>>()?;
            parts.iter().for_each(|part| self.finished.add(&part.1));
            self.spare.par_iter_mut().enumerate().try_for_each(|(index, shard)| {
                let all = parts.iter().map(|part| &part.0[index]);
                budget.reserve(all.clone().map(Shard::allocation_size).sum())?;
                shard.reserve(all.clone().map(Shard::len).sum::<usize>() * 3 / 4);
                all.flatten().for_each(|(&state, ways)| shard.entry(state).or_default().add(ways));
                budget.spend(0)
            })?;
        }
        std::mem::swap(&mut self.now, &mut self.spare);
        Ok(())
    }
}
