//! Sweeps the board cell by cell, merging partial solutions that leave the same choices.
//!
//! What the options of the cells behind the frontier mean for those ahead is all in a key, so
//! partial solutions with one key have the same completions. Only their number, or the best of
//! them, is kept.

use num_bigint::BigUint;

use super::fields::Fields;
use super::problem::Problem;
use crate::board::Words;
use crate::search::layered::{Layer, LayeredCount};
use crate::search::lists::Lists;
use crate::search::successors::Successors;
use crate::search::table::Table;
use crate::search::{Budget, Limit};

const WORDS: usize = 4;
/// The work of trying one option on one key.
const WORK_PER_TRY: u64 = 25;
/// With this many keys the sweep is given up, unless each stands for `WORTHWHILE` partial
/// solutions.
const MANY_KEYS: usize = 1 << 16;
const WORTHWHILE: f32 = 2.0;
const MAX_KEYS: usize = 1 << 23;

type Key = Words<WORDS>;

/// One step of a sweep, in which one of some options is chosen, or none.
pub struct Choices<'a> {
    options: &'a [u32],
    fields: &'a Fields<WORDS>,
    step: usize,
}

impl Choices<'_> {
    #[inline(always)]
    fn each(&self, key: Key, mut arrive: impl FnMut(Key, Option<u32>)) {
        let stage = &self.fields.steps[self.step];
        let key = key | stage.opens;
        let chosen =
            |&option: &u32| Some((self.fields.effects[option as usize].apply(key)?, Some(option)));
        for (key, option) in self.options.iter().filter_map(chosen).chain([(key, None)]) {
            if stage.floors.iter().all(|floor| floor.holds(&key)) {
                arrive(key - stage.closes, option);
            }
        }
    }
}

/// What is kept of the partial solutions with each key.
pub trait Semiring {
    type Total;
    /// How many times its share of work a sweep may take, if it merges well.
    const MOST_FAVOUR: f32;

    fn keys(&self) -> usize;
    /// Returns how many partial solutions met a key that was there already.
    fn advance(&mut self, choices: &Choices, budget: &Budget) -> Result<u64, Limit>;
    /// What the last layer comes to. It has one key at most.
    fn total(&self) -> Self::Total;
}

/// Keeps their number.
pub struct Ways<'a> {
    count: LayeredCount<'a, ()>,
    layer: Layer,
    width: usize,
}

impl<'a> Ways<'a> {
    pub fn new(width: usize, budget: &'a Budget<'a>) -> Self {
        Self {
            count: LayeredCount::new(width, (), budget),
            layer: Layer::new(vec![0; width], width),
            width,
        }
    }
}

impl Semiring for Ways<'_> {
    type Total = BigUint;
    const MOST_FAVOUR: f32 = 16.0;

    fn keys(&self) -> usize {
        self.layer.len()
    }

    fn advance(&mut self, choices: &Choices, _: &Budget) -> Result<u64, Limit> {
        let width = self.width;
        let expand = |(): &mut (), keys: &[u64], next: &mut Successors, _: &mut Vec<u32>| {
            for (parent, key) in keys.chunks_exact(width).enumerate() {
                let key = Words(std::array::from_fn(|at| key.get(at).copied().unwrap_or(0)));
                choices.each(key, |key, _| next.push(parent, &key.0[..width]));
            }
            Ok(())
        };
        self.layer = self.count.advance(&self.layer, &expand)?;
        Ok(std::mem::take(&mut self.count.merged))
    }

    fn total(&self) -> BigUint {
        self.layer.sum()
    }
}

/// Keeps the first that has the greatest score, as a chain of options.
pub struct Best<'a> {
    problem: &'a Problem,
    /// Each key with its score and its last link.
    layer: Vec<(Key, (i64, usize))>,
    links: Vec<(u32, usize)>,
}

impl<'a> Best<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, layer: vec![(Key::default(), (0, usize::MAX))], links: Vec::new() }
    }
}

impl Semiring for Best<'_> {
    type Total = Option<Vec<u32>>;
    const MOST_FAVOUR: f32 = 2.0;

    fn keys(&self) -> usize {
        self.layer.len()
    }

    fn advance(&mut self, choices: &Choices, budget: &Budget) -> Result<u64, Limit> {
        let (mut ahead, mut merged) = (Table::<Key, (i64, usize)>::default(), 0);
        let mut meter = budget.meter(4096);
        ahead.make_room(self.layer.len(), budget)?;
        for (key, (score, last)) in self.layer.drain(..) {
            meter.tick()?;
            ahead.make_room(choices.options.len() + 1, budget)?;
            budget.grow(&mut self.links, choices.options.len())?;
            choices.each(key, |key, option| {
                let score = score + option.map_or(0, |option| self.problem.gain(option));
                let (known, is_new) = ahead.entry(key);
                merged += u64::from(!is_new);
                if is_new || score > known.0 {
                    *known = (score, if option.is_some() { self.links.len() } else { last });
                    self.links.extend(option.map(|option| (option, last)));
                }
            });
        }
        budget.grow(&mut self.layer, ahead.len())?;
        self.layer.extend(ahead.iter());
        Ok(merged)
    }

    fn total(&self) -> Self::Total {
        let (_, (_, last)) = self.layer.first()?;
        let chain = std::iter::successors(self.links.get(*last), |link| self.links.get(link.1));
        Some(chain.map(|link| link.0).collect())
    }
}

/// How a sweep stands.
pub enum Swept<T> {
    Done(T),
    Paused,
    /// Too little merges for the sweep to be of use.
    GivenUp,
}

pub struct Frontier<S> {
    semiring: S,
    steps: Lists<u32>,
    fields: Fields<WORDS>,
    step: u32,
    work: u64,
    pub merged: u64,
    /// About how many partial solutions each key stands for.
    crowding: f32,
}

impl<S: Semiring> Frontier<S> {
    /// `None` if the frontier is too wide for a key. `semiring` is told how many words are used.
    pub fn new(problem: &Problem, semiring: impl FnOnce(usize) -> S) -> Option<Self> {
        let mut options: Vec<u32> = problem.option_ids().collect();
        let rank = |option: &u32| problem.options[*option as usize].rank;
        options.sort_by_key(rank);
        let mut steps = Lists::new();
        options.chunk_by(|a, b| rank(a) == rank(b)).for_each(|step| steps.push(step));
        let fields = Fields::new(problem, &steps, |_| true, true)?;
        let is_used = |&word: &usize| fields.steps.iter().any(|stage| stage.closes.0[word] != 0);
        let semiring = semiring((0..WORDS).rfind(is_used).map_or(1, |last| last + 1));
        Some(Self { semiring, steps, fields, step: 0, work: 0, merged: 0, crowding: 1.0 })
    }

    /// Sweeps on, until the total work reaches `allowance`.
    pub fn advance(&mut self, budget: &Budget, allowance: u64) -> Result<Swept<S::Total>, Limit> {
        while self.step < self.steps.len() && self.semiring.keys() > 0 {
            let (keys, options) = (self.semiring.keys(), &self.steps[self.step]);
            if keys > MAX_KEYS || (keys > MANY_KEYS && self.crowding < WORTHWHILE) {
                return Ok(Swept::GivenUp);
            }
            let work = keys as u64 * (1 + options.len() as u64) * WORK_PER_TRY;
            // The more it merges, the less can any search that lists solutions keep up.
            let work = work / self.crowding.min(S::MOST_FAVOUR) as u64;
            if self.work + work > allowance {
                return Ok(Swept::Paused);
            }
            let choices = Choices { options, fields: &self.fields, step: self.step as usize };
            let merged = self.semiring.advance(&choices, budget)?;
            self.crowding *= 1.0 + merged as f32 / self.semiring.keys().max(1) as f32;
            (self.work, self.merged, self.step) =
                (self.work + work, self.merged + merged, self.step + 1);
        }
        Ok(Swept::Done(self.semiring.total()))
    }
}
