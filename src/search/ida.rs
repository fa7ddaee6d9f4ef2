//! IDA*: depth-first searches within a rising bound on cost and estimate, a batch at a time.
//!
//! No solution is cheaper than the bound, so any within it is a cheapest one. The one returned is
//! the first in the order of the moves, which neither the estimates nor the threads can change.
//! Every move must cost something, and iterations may go on for ever if there is no solution.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::scheduler::Pool;
use super::space::{DEAD, Guided, Nature, as_starts};
use super::successors::{Successors, select};
use super::{Budget, Limit};

/// The subtrees that threads share, at the least.
const SUBTREES: usize = 512;

pub enum Iteration {
    /// The first solution within the bound, and how many there are, if they were counted.
    Found(Vec<u64>, u64),
    /// The bound has been raised.
    Deeper,
    Unsolvable,
}

pub struct Ida<'a> {
    budget: &'a Budget<'a>,
    nature: Nature,
    pool: Pool<Guided<'a>>,
    starts: Successors,
    counts: bool,
    /// No solution costs less.
    pub bound: u64,
    /// The states that the last iteration made.
    pub work: u64,
    /// Whether some iteration has been long enough to be worth sharing between threads.
    is_long: bool,
}

/// The states at one depth, with their whole costs, and how many of them have been expanded.
#[derive(Clone, Default)]
struct Level {
    states: Successors,
    done: usize,
}

/// The search below some states.
#[derive(Clone, Default)]
struct Subtree {
    /// The first levels hold the way to them.
    levels: Vec<Level>,
    least_excess: u64,
    work: u64,
    solutions: u64,
    first: Option<Vec<u64>>,
    estimates: Vec<u64>,
    indices: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Terms<'a> {
    nature: Nature,
    bound: u64,
    counts: bool,
    budget: &'a Budget<'a>,
}

impl Subtree {
    /// Makes the level below `depth` from its next batch.
    fn expand(
        &mut self,
        worker: &mut Guided,
        terms: Terms,
        depth: usize,
        most: usize,
    ) -> Result<(), Limit> {
        let width = terms.nature.width;
        self.levels.resize_with(self.levels.len().max(depth + 2), Level::default);
        let [above @ .., level, next] = &mut self.levels[..depth + 2] else {
            unreachable!("there are two")
        };
        let (first, end) = (level.done, level.states.len().min(level.done.saturating_add(most)));
        let (parents, states) = (&level.states, &mut next.states);
        let lasts = Some(&parents.operators[first..end]);
        worker.space.expand(&parents.keys[first * width..end * width], lasts, states)?;
        if terms.counts {
            states.merge_twins(width);
        }
        states.costs.resize(states.len(), 1);
        for (cost, parent) in states.costs.iter_mut().zip(&mut states.parents) {
            *parent += first as u32;
            *cost += parents.costs[*parent as usize];
        }
        if let Some(above) = above.last().filter(|_| !terms.nature.skips_undoing) {
            let earlier = |at: usize| parents.parents[states.parents[at] as usize] as usize;
            let goes_on = |at: usize| {
                states.keys[at * width..][..width]
                    != above.states.keys[earlier(at) * width..][..width]
            };
            select(&mut self.indices, states.len(), goes_on);
            states.keep(&self.indices, width);
        }
        worker.ahead.estimate(&parents.keys, states, &mut self.estimates);
        (level.done, next.done) = (end, 0);
        self.admit(terms, depth + 1);
        Ok(())
    }

    /// Keeps the states of a level that are within the bound, given their estimates.
    fn admit(&mut self, terms: Terms, depth: usize) {
        let (states, mut least_excess) = (&mut self.levels[depth].states, u64::MAX);
        self.work += states.len() as u64;
        let (costs, estimates) = (&states.costs[..], &self.estimates[..states.costs.len()]);
        select(&mut self.indices, costs.len(), |at| {
            let total = costs[at] + estimates[at];
            least_excess = least_excess.min(total.wrapping_sub(terms.bound + 1));
            total <= terms.bound
        });
        self.least_excess = self.least_excess.min(least_excess.saturating_add(terms.bound + 1));
        states.keep(&self.indices, terms.nature.width);
    }

    /// Notes the goals of a new level. Unless they are counted, only what comes before the first of
    /// them is left to search.
    fn find_goals(&mut self, worker: &mut Guided, terms: Terms, depth: usize) {
        let (states, width) = (&self.levels[depth].states, terms.nature.width);
        if !states.costs.contains(&terms.bound) {
            return;
        }
        worker.space.goals(&states.keys, &mut self.indices);
        self.solutions += self.indices.len() as u64;
        let Some(mut index) = self.indices.first().map(|&index| index as usize) else { return };
        let mut path = Vec::new();
        for Level { states, done } in self.levels[..=depth].iter_mut().rev() {
            path.splice(..0, states.keys[index * width..][..width].iter().copied());
            let parent = states.parents[index] as usize;
            if !terms.counts {
                states.parents.truncate(index.max(*done));
            }
            index = parent;
        }
        self.first = Some(path);
    }

    /// Searches from the level at `top`, for as long as that is `wanted`.
    fn search(
        &mut self,
        worker: &mut Guided,
        terms: Terms,
        top: usize,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<(), Limit> {
        let (mut depth, mut meter) = (top, terms.budget.meter(1 << 15));
        let batch =
            terms.budget.tuning.batch[0].min((1 << 18) / terms.nature.breadth.max(1)).max(1);
        self.find_goals(worker, terms, top);
        while is_wanted() {
            if self.levels[depth].done < self.levels[depth].states.len() {
                let work = self.work;
                self.expand(worker, terms, depth, batch)?;
                meter.add(self.work - work)?;
                depth += 1;
                self.find_goals(worker, terms, depth);
            } else if depth == top {
                break;
            } else {
                depth -= 1;
            }
        }
        Ok(())
    }

    /// Expands whole levels, while they are narrow and have no goal, and gives a subtree for each
    /// state of the last.
    fn split(&mut self, worker: &mut Guided, terms: Terms) -> Result<Vec<Self>, Limit> {
        let (mut depth, width) = (0, terms.nature.width);
        let is_narrow = |states: &Successors| {
            (1..SUBTREES).contains(&states.len()) && !states.costs.contains(&terms.bound)
        };
        while is_narrow(&self.levels[depth].states) {
            self.expand(worker, terms, depth, usize::MAX)?;
            depth += 1;
        }
        let subtree = |mut index: usize| {
            let only = |Level { states, .. }: &Level| {
                let (keys, operators) =
                    (states.keys[index * width..][..width].to_vec(), vec![states.operators[index]]);
                let costs = vec![states.costs[index]];
                index = states.parents[index] as usize;
                Level {
                    states: Successors {
                        keys,
                        operators,
                        costs,
                        parents: vec![0],
                        canonical: vec![],
                    },
                    done: 0,
                }
            };
            let mut levels: Vec<Level> = self.levels[..=depth].iter().rev().map(only).collect();
            levels.reverse();
            Self { levels, least_excess: u64::MAX, ..Self::default() }
        };
        Ok((0..self.levels[depth].states.len()).map(subtree).collect())
    }
}

impl<'a> Ida<'a> {
    /// If it `counts`, the space must leave out no move but one that undoes the last.
    pub fn new(
        mut guided: Guided<'a>,
        starts: &[u64],
        counts: bool,
        budget: &'a Budget<'a>,
    ) -> Self {
        let (nature, starts) = (guided.space.nature(), as_starts(&mut *guided.space, starts));
        Self {
            budget,
            nature,
            pool: Pool::new(guided, budget),
            starts,
            counts,
            bound: 0,
            work: 0,
            is_long: false,
        }
    }

    pub fn iterate(&mut self) -> Result<Iteration, Limit> {
        let Self { nature, bound, counts, budget, .. } = *self;
        // The next iteration will take several times the work of the last.
        if self.pool.first().ahead.refine(2 * self.work, budget)? {
            self.pool.renew();
        }
        let terms = Terms { nature, bound, counts, budget };
        self.is_long |= self.work > budget.tuning.unshared_iteration;
        let is_shared = self.pool.is_parallel() && self.is_long;
        let (worker, top) = (self.pool.first(), Level { states: self.starts.clone(), done: 0 });
        let mut root = Subtree { levels: vec![top], least_excess: u64::MAX, ..Subtree::default() };
        worker.ahead.estimate(&self.starts.keys, &self.starts, &mut root.estimates);
        root.admit(terms, 0);
        let mut subtrees =
            if is_shared { root.split(worker, terms)? } else { vec![std::mem::take(&mut root)] };
        let solved = AtomicUsize::new(usize::MAX);
        self.pool.each(&mut subtrees, |worker, index, subtree| {
            subtree.search(worker, terms, subtree.levels.len() - 1, &|| {
                index < solved.load(Relaxed)
            })?;
            if subtree.first.is_some() && !counts {
                solved.fetch_min(index, Relaxed);
            }
            (subtree.levels, subtree.estimates, subtree.indices) = Default::default();
            Ok(())
        })?;
        subtrees.extend(is_shared.then_some(root));
        self.work = subtrees.iter().map(|subtree| subtree.work).sum();
        if let Some(path) = subtrees.iter_mut().find_map(|subtree| subtree.first.take()) {
            self.pool.first().ahead.refine(self.work, budget)?;
            return Ok(Iteration::Found(
                path,
                subtrees.iter().map(|subtree| subtree.solutions).sum(),
            ));
        }
        self.bound = subtrees.iter().map(|subtree| subtree.least_excess).fold(u64::MAX, u64::min);
        Ok(if self.bound < DEAD { Iteration::Deeper } else { Iteration::Unsolvable })
    }
}
