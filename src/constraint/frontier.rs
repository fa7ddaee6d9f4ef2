//! Sweeps the board cell by cell, merging partial solutions that leave the same choices.
//!
//! What the options of the cells behind the frontier mean for those ahead is all in a key, so
//! partial solutions with one key have the same completions. Only their number, or the best of
//! them, is kept.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use indexmap::map::Entry;
use num_bigint::BigUint;

use super::fields::Fields;
use super::lists::Lists;
use super::problem::Problem;
use crate::board::Words;
use crate::search::{Budget, Limit};

const WORDS: usize = 4;
/// The work of trying one option on one key.
const WORK_PER_TRY: u64 = 25;
/// With this many keys the sweep is given up, unless each stands for `WORTHWHILE` partial solutions.
const MANY_KEYS: usize = 1 << 16;
const WORTHWHILE: f32 = 2.0;
const MAX_KEYS: usize = 1 << 23;

/// What is kept of the partial solutions with one key.
pub trait Ledger {
    type Summary;
    /// How many times its share of work a sweep may take, if it merges well.
    const MOST_FAVOUR: f32;

    fn empty() -> Self::Summary;
    fn with(&mut self, problem: &Problem, summary: &Self::Summary, option: u32) -> Self::Summary;
    fn merge(into: &mut Self::Summary, other: Self::Summary);
    /// The size of the allocation that the next `steps` calls of `with` might make.
    fn growth(&self, steps: usize) -> usize;
}

/// Keeps their number.
pub struct Ways;

impl Ledger for Ways {
    type Summary = BigUint;
    const MOST_FAVOUR: f32 = 16.0;

    fn empty() -> BigUint {
        1u8.into()
    }

    fn with(&mut self, _: &Problem, ways: &BigUint, _: u32) -> BigUint {
        ways.clone()
    }

    fn merge(into: &mut BigUint, other: BigUint) {
        *into += other;
    }

    fn growth(&self, _: usize) -> usize {
        0
    }
}

/// Keeps the first that has the greatest score, as a chain of options.
#[derive(Default)]
pub struct Best {
    links: Vec<(u32, usize)>,
}

impl Best {
    pub fn options(&self, (_, last): (i64, usize)) -> Vec<u32> {
        let chain = std::iter::successors(self.links.get(last), |link| self.links.get(link.1));
        chain.map(|link| link.0).collect()
    }
}

impl Ledger for Best {
    /// The score, and the last link.
    type Summary = (i64, usize);
    const MOST_FAVOUR: f32 = 2.0;

    fn empty() -> Self::Summary {
        (0, usize::MAX)
    }

    fn with(&mut self, problem: &Problem, summary: &Self::Summary, option: u32) -> Self::Summary {
        self.links.push((option, summary.1));
        (summary.0 + problem.gain(option), self.links.len() - 1)
    }

    fn merge(into: &mut Self::Summary, other: Self::Summary) {
        if other.0 > into.0 {
            *into = other;
        }
    }

    fn growth(&self, steps: usize) -> usize {
        let is_full = self.links.len() + steps > self.links.capacity();
        usize::from(is_full) * (self.links.len() + steps) * size_of::<(u32, usize)>()
    }
}

/// How a sweep stands.
pub enum Swept<T> {
    /// The summary of all solutions, if there are any.
    Done(Option<T>),
    Paused,
    /// Too little merges for the sweep to be of use.
    GivenUp,
}

/// For each key, its summary and roughly how many partial solutions that is of.
type Layer<T> = IndexMap<Words<WORDS>, (T, f32), FixedState>;

pub struct Frontier<'a, L: Ledger> {
    problem: &'a Problem,
    pub ledger: L,
    steps: Lists<u32>,
    fields: Fields<WORDS>,
    step: u32,
    layers: [Layer<L::Summary>; 2],
    work: u64,
}

impl<'a, L: Ledger> Frontier<'a, L> {
    /// `None` if the frontier is too wide for a key.
    pub fn new(problem: &'a Problem, ledger: L) -> Option<Self> {
        let mut options: Vec<u32> = problem.option_ids().collect();
        let rank = |option: &u32| problem.options[*option as usize].rank;
        options.sort_by_key(rank);
        let mut steps = Lists::new();
        options.chunk_by(|a, b| rank(a) == rank(b)).for_each(|step| steps.push(step));
        let fields = Fields::new(problem, &steps, |_| true, true)?;
        let first = Layer::from_iter([(Words::default(), (L::empty(), 1.0))]);
        Some(Self {
            problem,
            ledger,
            steps,
            fields,
            step: 0,
            layers: [first, Layer::default()],
            work: 0,
        })
    }

    /// Sweeps on, until the total work reaches `allowance`.
    pub fn advance(&mut self, budget: &Budget, allowance: u64) -> Result<Swept<L::Summary>, Limit> {
        while self.step < self.steps.len() && !self.layers[0].is_empty() {
            let keys = self.layers[0].len();
            let merged = self.layers[0].values().map(|known| known.1).sum::<f32>() / keys as f32;
            if keys > MAX_KEYS || (keys > MANY_KEYS && merged < WORTHWHILE) {
                return Ok(Swept::GivenUp);
            }
            let work = keys as u64 * (1 + self.steps[self.step].len() as u64) * WORK_PER_TRY;
            // The more it merges, the less can any search that lists solutions keep up.
            let work = work / merged.clamp(1.0, L::MOST_FAVOUR) as u64;
            if self.work + work > allowance {
                return Ok(Swept::Paused);
            }
            self.work += work;
            self.cross(budget)?;
        }
        Ok(Swept::Done(self.layers[0].pop().map(|(_, (summary, _))| summary)))
    }

    /// Takes one step: one of its options is chosen, or none.
    fn cross(&mut self, budget: &Budget) -> Result<(), Limit> {
        let [behind, ahead] = &mut self.layers;
        let (options, step) = (&self.steps[self.step], &self.fields.steps[self.step as usize]);
        let closed =
            |key| step.floors.iter().all(|floor| floor.holds(&key)).then(|| key - step.closes);
        let mut meter = budget.meter(4096);
        for (key, (summary, partial)) in behind.drain(..) {
            meter.tick()?;
            if ahead.len() + options.len() >= ahead.capacity() {
                budget.reserve(2 * ahead.len() * (size_of::<(Words<WORDS>, L::Summary)>() + 32))?;
                ahead.reserve(options.len() + 1);
            }
            budget.reserve(self.ledger.growth(options.len()))?;
            let mut arrive = |key, summary| match ahead.entry(key) {
                Entry::Vacant(room) => _ = room.insert((summary, partial)),
                Entry::Occupied(mut known) => {
                    known.get_mut().1 += partial;
                    L::merge(&mut known.get_mut().0, summary);
                }
            };
            let key = key | step.opens;
            for &option in options {
                if let Some(key) = self.fields.effects[option as usize].apply(key).and_then(closed)
                {
                    arrive(key, self.ledger.with(self.problem, &summary, option));
                }
            }
            if let Some(key) = closed(key) {
                arrive(key, summary);
            }
        }
        self.layers.swap(0, 1);
        self.step += 1;
        Ok(())
    }
}
