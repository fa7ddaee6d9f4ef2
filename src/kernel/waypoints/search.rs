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
    /// What a round leads to: each word, later its index; its waypoint and cost; and its parent.
    next: Vec<u64>,
    offers: Vec<(u32, u32)>,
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
        (self.width, self.best, self.next, self.offers) =
            (changes.len(), NO_WAY, vec![terrain.word.first], vec![(START as u32, 0)]);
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

    /// Keeps the offers that lower a cost, and opens their words. Neither whether a word is new nor
    /// whether a cost is lower can be predicted, so there is no branch on them.
    fn admit(&mut self, budget: &Budget) -> Result<(), Limit> {
        let Self { indices, words, fallen, open, costs, parents, next, .. } = self;
        // A word has several offers, as a rule.
        indices.make_room(next.len() / 4, budget)?;
        for chunk in next.chunks_mut(128) {
            let mut count = words.len();
            indices.make_room(chunk.len(), budget)?;
            budget.grow(words, chunk.len())?;
            words.resize(count + chunk.len(), 0);
            for at in 0..chunk.len() {
                indices.fetch_ahead(chunk, at);
                let (index, is_new) = indices.entry(chunk[at]);
                *index = std::hint::select_unpredictable(is_new, count as u32, *index);
                (words[count], chunk[at]) = (chunk[at], u64::from(*index));
                count += usize::from(is_new);
            }
            words.truncate(count);
        }
        let (states, mut count) = (words.len() * self.width, 0);
        budget.grow(costs, states - costs.len())?;
        budget.reserve(20 * words.len() + if self.sources.is_empty() { 0 } else { 8 * states })?;
        costs.resize(states, u32::MAX);
        fallen.resize(words.len(), 0);
        parents.resize(if self.sources.is_empty() { 0 } else { states }, (0, 0));
        open.resize(words.len().min(next.len()) + 1, 0);
        for (at, (&index, &(to, cost))) in next.iter().zip(&self.offers).enumerate() {
            let (state, fallen) =
                (index as usize * self.width + to as usize, &mut fallen[index as usize]);
            let is_lower = cost < costs[state];
            if let Some(&source) = self.sources.get(at).filter(|_| is_lower) {
                parents[state] = source;
            }
            (costs[state], open[count]) = (cost.min(costs[state]), index as u32);
            count += usize::from(is_lower & (*fallen == 0));
            *fallen |= u128::from(is_lower) << to;
        }
        open.truncate(count);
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
                offers.resize(next.len(), (0, 0));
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
                    (next[count], offers[count], highest) =
                        (after, (to as u32, cost as u32), cost.max(highest));
                    // A change of nothing is a part of longer legs.
                    count += usize::from(after != word);
                    hopeful &= hopeful - 1;
                }
            }
            if remembers {
                budget.grow(&mut self.sources, width)?;
                for offer in &offers[before..count] {
                    self.sources.push(self.parent(legs, index, fallen, offer.0 as usize));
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
