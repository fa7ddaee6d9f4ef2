//! A label-correcting search that takes all the states of one word together.
//!
//! Each round takes the words whose costs fell in the last. If every waypoint changes bits of its
//! own for good, that is dynamic programming over subsets, and no word is met again.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};

use super::declined;
use super::legs::{Bundle, LANES, Legs, NO_WAY};
use super::terrain::{GOAL, START, Terrain};
use super::word::Change;
use crate::model::Query;
use crate::search::job::{Halt, Job};
use crate::search::table::Table;
use crate::search::{Budget, Limit};

/// A word's index, and a waypoint.
type State = (u32, u32);

/// The cost of a state at a waypoint. The index of its word is filled in later.
#[derive(Clone, Copy, Default)]
struct Offer {
    index: u32,
    to: u32,
    cost: u32,
}

#[derive(Default)]
pub struct Search {
    indices: Table<u64, u32>,
    words: Vec<u64>,
    /// By word: the waypoints at which its cost has fallen since it was last taken.
    fallen: Vec<u128>,
    open: Vec<u32>,
    /// By word and waypoint; the parents only if they are wanted.
    costs: Vec<u32>,
    parents: Vec<State>,
    width: usize,
    /// The states that a round leads to: their words, the rest of them, and their parents.
    next: Vec<u64>,
    offers: Vec<Offer>,
    sources: Vec<State>,
    /// The least cost of the goal so far, and the state from which it has it.
    best: u64,
    last: State,
}

impl Search {
    /// The cost of the cheapest solution, or of any if that is the query.
    pub fn run(
        &mut self,
        job: &mut Job,
        terrain: &Terrain,
        legs: &Legs,
    ) -> Result<Option<u64>, Halt> {
        let (budget, remembers) = (job.budget, job.wants_routes());
        let changes: Vec<Change> = terrain.waypoints.iter().map(|it| it.1).collect();
        let is_apart = |a: &Change, b: &Change| a == b || a.keep | b.keep == !0;
        let is_for_good = |a: &Change| a.idle().is_some() && changes.iter().all(|b| is_apart(a, b));
        let forgets = !remembers && changes.iter().all(is_for_good);
        (self.width, self.best) = (changes.len(), NO_WAY);
        self.next.splice(.., [terrain.word.first]);
        self.offers.splice(.., [Offer { to: START as u32, ..Offer::default() }]);
        self.sources.clear();
        let (mut taken, is_any) = (0, matches!(job.model.logic.query, Query::Any));
        while !self.next.is_empty() && (!is_any || self.best == NO_WAY) {
            if forgets || taken == 0 {
                self.indices.clear();
                self.words.clear();
                self.fallen.clear();
                self.costs.clear();
            }
            self.admit(budget)?;
            taken += self.open.len() as u64;
            dispatch!(budget.tuning.level, simd => self.expand(simd, (terrain, legs, &changes), remembers, budget))?;
        }
        job.acted("search by values of the vars", taken, "values taken");
        Ok((self.best < NO_WAY).then_some(self.best))
    }

    /// Keeps the offers that lower a cost, and opens their words.
    fn admit(&mut self, budget: &Budget) -> Result<(), Limit> {
        let Self { indices, words, fallen, open, costs, parents, next, offers, width, .. } = self;
        let (known, mut count) = (words.len(), words.len() as u32);
        // A word has several offers, as a rule.
        indices.make_room(next.len() / 4, budget)?;
        for (next, offers) in next.chunks(128).zip(offers.chunks_mut(128)) {
            indices.make_room(next.len(), budget)?;
            for (at, (&word, offer)) in next.iter().zip(offers).enumerate() {
                indices.fetch_ahead(next, at);
                let (index, is_new) = indices.entry(word);
                *index = std::hint::select_unpredictable(is_new, count, *index);
                (offer.index, count) = (*index, count + u32::from(is_new));
            }
        }
        let states = count as usize * *width;
        budget.grow(costs, states - costs.len())?;
        budget
            .reserve(28 * count as usize + if self.sources.is_empty() { 0 } else { 8 * states })?;
        costs.resize(states, u32::MAX);
        words.resize(count as usize, 0);
        fallen.resize(count as usize, 0);
        parents.resize(if self.sources.is_empty() { 0 } else { states }, (0, 0));
        open.clear();
        open.extend(known as u32..count);
        for (at, (&word, &Offer { index, to, cost })) in next.iter().zip(&*offers).enumerate() {
            let (index, state) = (index as usize, index as usize * *width + to as usize);
            if cost < costs[state] {
                if index < known && fallen[index] == 0 {
                    open.push(index as u32);
                }
                if let Some(&source) = self.sources.get(at) {
                    parents[state] = source;
                }
                (costs[state], words[index]) = (cost, word);
                fallen[index] |= 1 << to;
            }
        }
        Ok(())
    }

    /// Makes the offers of the open words.
    #[inline(always)]
    fn expand<S: Simd>(
        &mut self,
        simd: S,
        (terrain, legs, changes): (&Terrain, &Legs, &[Change]),
        remembers: bool,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let (width, blocks, mut meter) =
            (self.width, self.width.div_ceil(LANES), budget.meter(1 << 14));
        let (mut next, mut offers) =
            (std::mem::take(&mut self.next), std::mem::take(&mut self.offers));
        let (mut count, mut highest) = (0, 0);
        self.sources.clear();
        for &index in &self.open {
            let (word, fallen) =
                (self.words[index as usize], std::mem::take(&mut self.fallen[index as usize]));
            let (own, before) = (&self.costs[index as usize * width..][..width], count);
            if next.len() < count + width {
                budget.grow(&mut next, 8 * width)?;
                budget.grow(&mut offers, 8 * width)?;
                next.resize(count + 8 * width, 0);
                offers.resize(next.len(), Offer::default());
            }
            for block in 0..blocks {
                let mut least = [u64x8::splat(simd, NO_WAY); LANES / 8];
                for from in ones(fallen) {
                    for bundle in &legs.from[from * blocks as u32 + block as u32] {
                        lower(simd, &mut least, bundle, word, own[from as usize]);
                    }
                }
                let (mut costs, mut hopeful) = ([0; LANES], 0);
                for (at, least) in least.iter().enumerate() {
                    least.store_slice(&mut costs[8 * at..][..8]);
                    hopeful |= least.simd_lt(self.best).to_bitmask() << (8 * at);
                }
                if block == 0 && costs[GOAL] < self.best && terrain.meets_quotas(word) {
                    (self.best, self.last) = (costs[GOAL], self.parent(legs, index, fallen, GOAL));
                }
                hopeful &= !(u64::from(block == 0) << GOAL);
                while hopeful != 0 {
                    let lane = hopeful.trailing_zeros() as usize % LANES;
                    let (to, cost) = (block * LANES + lane, costs[lane]);
                    let after = changes[to].apply(word);
                    // A change of nothing is a part of longer legs.
                    if after != word {
                        let offer = Offer { index: 0, to: to as u32, cost: cost as u32 };
                        (next[count], offers[count], highest) = (after, offer, cost.max(highest));
                        count += 1;
                    }
                    hopeful &= hopeful - 1;
                }
            }
            if remembers {
                budget.grow(&mut self.sources, width)?;
                for offer in &offers[before..count] {
                    self.sources.push(self.parent(legs, index, fallen, offer.to as usize));
                }
            }
            meter.add((count - before) as u64 + 1)?;
        }
        next.truncate(count);
        offers.truncate(count);
        (self.next, self.offers) = (next, offers);
        if highest < u32::MAX.into() { Ok(()) } else { Err(declined("its costs are too high")) }
    }

    /// Of some states of one word, the one from which a waypoint is cheapest.
    fn parent(&self, legs: &Legs, index: u32, among: u128, to: usize) -> State {
        let (word, lane, blocks) =
            (self.words[index as usize], to % LANES, self.width.div_ceil(LANES));
        let cost = |&from: &u32| {
            let bundles = legs.from[from * blocks as u32 + (to / LANES) as u32].iter();
            let open = bundles.filter(|it| word & it.cares[lane] == it.values[lane]);
            open.map(|it| it.costs[lane]).min().unwrap_or(NO_WAY)
                + u64::from(self.costs[index as usize * self.width + from as usize])
        };
        (index, ones(among).min_by_key(cost).unwrap_or(0))
    }

    /// The waypoints of the solution, each with the word on the way to it.
    pub fn plan(&self) -> impl Iterator<Item = (u64, usize)> {
        let (mut plan, mut state, mut to) = (Vec::new(), self.last, GOAL);
        loop {
            plan.push((self.words[state.0 as usize], to));
            to = state.1 as usize;
            if to == START {
                return plan.into_iter().rev();
            }
            state = self.parents[state.0 as usize * self.width + to];
        }
    }
}

/// Lowers the costs of some waypoints by the legs that are open from a state.
#[inline(always)]
fn lower<S: Simd>(simd: S, least: &mut [u64x8<S>; LANES / 8], legs: &Bundle, word: u64, cost: u32) {
    for (at, least) in least.iter_mut().enumerate() {
        let total = u64x8::from_slice(simd, &legs.costs[8 * at..][..8]) + u64::from(cost);
        let seen = u64x8::from_slice(simd, &legs.cares[8 * at..][..8]) & word;
        let is_open = seen.simd_eq(u64x8::from_slice(simd, &legs.values[8 * at..][..8]));
        *least = is_open.select(total.min(*least), *least);
    }
}

#[inline(always)]
fn ones(mut bits: u128) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(bit)
    })
}
