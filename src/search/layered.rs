//! Counts the paths through a graph without cycles, a layer at a time. Paths that lead to the same
//! state have the same completions, so a layer holds each state once, with the ways to reach it.

use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;

use super::closed_list::{Batch, ClosedList, Round, SHARDS};
use super::scheduler::{Pool, Worker};
use super::successors::Successors;
use super::{Budget, Limit};

/// A count below this stands for itself. From it up, it is a shard and a place among that shard's
/// large numbers.
const LARGE: u64 = 1 << 63;

/// States, end to end, with the exact number of ways to each.
#[derive(Clone, Default)]
pub struct Layer {
    keys: Vec<u64>,
    ways: Vec<u64>,
    large: [Vec<BigUint>; SHARDS],
}

fn place(ways: u64) -> (usize, usize) {
    (ways as usize % SHARDS, (ways - LARGE) as usize / SHARDS)
}

impl Layer {
    /// One way to each of these states. One that is repeated has more.
    pub fn new(keys: Vec<u64>, width: usize) -> Self {
        Self { ways: vec![1; keys.len() / width], keys, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.ways.len()
    }

    /// The ways to all its states together.
    pub fn sum(&self) -> BigUint {
        self.ways.iter().map(|&ways| self.exact(ways)).sum()
    }

    fn exact(&self, ways: u64) -> BigUint {
        if ways < LARGE { ways.into() } else { self.large[place(ways).0][place(ways).1].clone() }
    }

    fn add_to(&self, total: &mut BigUint, ways: u64) {
        if ways < LARGE {
            *total += ways;
        } else {
            *total += &self.large[place(ways).0][place(ways).1];
        }
    }
}

/// Given a batch of states, fills in their successors and lists those of them that are goals.
pub trait Expand<W>:
    Fn(&mut W, &[u64], &mut Successors, &mut Vec<u32>) -> Result<(), Limit> + Sync
{
}

impl<W, F> Expand<W> for F where
    F: Fn(&mut W, &[u64], &mut Successors, &mut Vec<u32>) -> Result<(), Limit> + Sync
{
}

#[derive(Default)]
struct Notes {
    /// The place in the layer of the batch's first state.
    first: usize,
    goals: Vec<u32>,
}

pub struct LayeredCount<'a, W> {
    pub pool: Pool<W>,
    /// The ways to the goals that have been expanded.
    pub total: BigUint,
    /// The successors that were merged with others.
    pub merged: u64,
    width: usize,
    budget: &'a Budget<'a>,
    closed: ClosedList<u64>,
    batches: Vec<Batch<Notes>>,
}

struct Advance<'a, W> {
    layer: &'a Layer,
    width: usize,
    /// The states of the round, and how many make a batch.
    range: std::ops::Range<usize>,
    batch: usize,
    expand: &'a dyn Expand<W>,
    large: &'a [Mutex<Vec<BigUint>>; SHARDS],
}

impl<W> Round<W, Notes, u64> for Advance<'_, W> {
    fn expand(&self, worker: &mut W, index: usize, batch: &mut Batch<Notes>) -> Result<(), Limit> {
        let first = self.range.start + index * self.batch;
        let keys = first * self.width..self.range.end.min(first + self.batch) * self.width;
        batch.notes.first = first;
        batch.notes.goals.clear();
        batch.successors.clear();
        (self.expand)(worker, &self.layer.keys[keys], &mut batch.successors, &mut batch.notes.goals)
    }

    #[inline(always)]
    fn admit(
        &self,
        batch: &Batch<Notes>,
        (shard, at): (usize, usize),
        sum: &mut u64,
        _: bool,
    ) -> bool {
        let ways = self.layer.ways[batch.notes.first + batch.successors.parents[at] as usize];
        let small = sum.saturating_add(ways);
        *sum = if small < LARGE { small } else { self.add_large(shard, *sum, ways) };
        false
    }
}

impl<W> Advance<'_, W> {
    #[cold]
    fn add_large(&self, shard: usize, mut sum: u64, ways: u64) -> u64 {
        let shard = if sum < LARGE { shard } else { place(sum).0 };
        let mut large = self.large[shard].lock().unwrap_or_else(PoisonError::into_inner);
        if sum < LARGE {
            large.push(sum.into());
            sum = LARGE + ((large.len() - 1) * SHARDS + shard) as u64;
        }
        self.layer.add_to(&mut large[place(sum).1], ways);
        sum
    }
}

impl<'a, W: Worker> LayeredCount<'a, W> {
    pub fn new(width: usize, worker: W, budget: &'a Budget<'a>) -> Self {
        let (pool, closed) = (Pool::new(worker, budget), ClosedList::new(width));
        Self { pool, total: BigUint::ZERO, merged: 0, width, budget, closed, batches: Vec::new() }
    }

    /// The layer after this one. States are merged by their canonical forms.
    pub fn advance(&mut self, layer: &Layer, expand: &dyn Expand<W>) -> Result<Layer, Limit> {
        let mut next = Layer { large: self.merge(layer, expand)?, ..Layer::default() };
        self.budget.grow(&mut next.keys, self.closed.len() * self.width)?;
        self.budget.grow(&mut next.ways, self.closed.len())?;
        for table in self.closed.tables() {
            let (keys, ways) = table.entries(self.budget)?;
            next.keys.extend(keys);
            next.ways.extend(ways);
        }
        Ok(next)
    }

    /// The pairs of a way to a successor of `layer` and a way to the same state in `other`, each
    /// counted as often as the state's `weight`.
    pub fn meet(
        &mut self,
        layer: &Layer,
        expand: &dyn Expand<W>,
        other: &Layer,
        weight: &dyn Fn(&[u64]) -> u32,
    ) -> Result<BigUint, Limit> {
        let next = Layer { large: self.merge(layer, expand)?, ..Layer::default() };
        let mut total = BigUint::ZERO;
        for (keys, ways) in other.keys.chunks(self.width << 14).zip(other.ways.chunks(1 << 14)) {
            self.budget.spend(0)?;
            self.closed.find(keys, |index, more| {
                match (ways[index], more, weight(&keys[index * self.width..][..self.width])) {
                    (a @ ..LARGE, b @ ..LARGE, 1) => total += u128::from(a) * u128::from(b),
                    (a, b, weight) => total += other.exact(a) * next.exact(b) * weight,
                }
            });
        }
        Ok(total)
    }

    /// Leaves the successors of a layer in the closed list, and returns their large numbers.
    fn merge(
        &mut self,
        layer: &Layer,
        expand: &dyn Expand<W>,
    ) -> Result<[Vec<BigUint>; SHARDS], Limit> {
        let (width, budget, large, mut done) = (self.width, self.budget, Default::default(), 0);
        self.closed.clear(layer.len(), budget)?;
        while done < layer.len() {
            let (batch, states) = self.closed.pace(16 * width, budget)?;
            let range = done..layer.len().min(done + states);
            let count = range.len().div_ceil(batch);
            done = range.end;
            budget.spend(range.len() as u64)?;
            self.batches.resize_with(count.max(self.batches.len()), Batch::default);
            let round = Advance { layer, width, range, batch, expand, large: &large };
            self.closed.run(&round, (&mut self.pool, &mut self.batches[..count]), budget)?;
            for Batch { notes, successors, .. } in &self.batches[..count] {
                let ways = notes.goals.iter().map(|&goal| layer.ways[notes.first + goal as usize]);
                ways.for_each(|ways| layer.add_to(&mut self.total, ways));
                self.merged += successors.len() as u64;
            }
        }
        self.merged -= self.closed.len() as u64;
        Ok(large.map(|large| large.into_inner().unwrap_or_else(PoisonError::into_inner)))
    }
}
