//! Breadth-first search with each plane's whole front as one sheet. A plane is worked out when it is
//! first reached, so a clock may have any number of values.
//!
//! A level is a cost, so an edge of a small cost leads some levels on.
//!
//! A level takes the same time however few states it has, so the search gives up if they are few.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};
use hashbrown::HashMap;

use super::sheets::{Sheet, Sheets};
use crate::model::{Gait, Model, Position, Query};
use crate::search::Limit;
use crate::search::job::{Finding, Halt, Job};
use crate::search::plain::Chooser;
use crate::task::schema::{self, Node, Planes, Schemas, Spot};

const METHOD: &str = "whole fronts";
/// The words that the fronts may take.
const MOST_WORDS: usize = 1 << 22;
/// No move leads as many levels on.
const RING: usize = 16;

#[derive(Default)]
pub struct Fronts {
    /// The mechanics, the size of a rare set and the planes of the starts.
    purpose: Option<(u64, u32, Planes)>,
    schemas: Schemas,
    sheets: Sheets,
    /// By edge, once it has been taken.
    shifts: Vec<Option<Range<usize>>>,
    /// Whether the schemas have failed at the starts.
    is_hopeless: bool,
    /// The fronts so far, each with its plane, level after level; and where each level begins.
    taken: Vec<(usize, Sheet)>,
    levels: Vec<usize>,
    /// Those of the levels to come.
    pending: [Vec<(usize, Sheet)>; RING],
    /// By plane.
    progress: Vec<Progress>,
    /// Where a portal led from to a state, each with its level.
    ported: HashMap<(usize, Node), (usize, Node)>,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// All that has been reached, or 0. At first that is a front, which must stay as it is.
    reached: Sheet,
    owns_reached: bool,
    /// Its front of the latest level that has one, or 0; and that level.
    next: (Sheet, usize),
}

enum Stop {
    NoSchemas,
    Thin,
    Limit(Limit),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl Fronts {
    /// What a level costs, if the query is one for this search, and whether every move is one level.
    fn unit(model: &Model, has_rival: bool) -> Option<(u64, bool)> {
        let (rules, unit) = (&model.logic.moves, model.logic.moves[0].cost_range.0);
        rules.iter().all(|rule| rule.gait() == Gait::Step).then_some(())?;
        let mut costs = rules.iter().map(|rule| rule.cost_range);
        match model.logic.query {
            Query::Any => Some((0, true)),
            Query::Shortest if costs.clone().all(|range| range == (unit, unit)) => {
                Some((unit, true))
            }
            Query::Shortest if !has_rival => {
                costs.all(|it| it.0 > 0 && it.1 < RING as u64).then_some((1, false))
            }
            Query::Shortest | Query::Best { .. } | Query::Every { .. } => None,
        }
    }

    /// `None` if it does not suit. It gives up sooner if it `has_rival` that needs no hash table.
    pub fn solve(
        &mut self,
        job: &mut Job,
        starts: (&Planes, &[Node]),
        rare: u32,
        has_rival: bool,
    ) -> Option<Finding> {
        let model = job.model;
        let Some((unit, is_flat)) = Self::unit(&model, has_rival) else {
            job.passed_over(METHOD, "it is not about the fewest single steps");
            return None;
        };
        // So many vector operations take as long as one state does otherwise.
        let share = if has_rival { 8 } else { 128 };
        let is_same =
            |it: &(_, _, Planes)| (it.0, it.1, &it.2) == (model.mechanics.id, rare, starts.0);
        let mut is_fresh =
            !(self.purpose.as_ref().is_some_and(is_same) && self.schemas.assumptions.hold(&model));
        let found = loop {
            if is_fresh {
                let purpose = Some((model.mechanics.id, rare, starts.0.clone()));
                *self = Self {
                    purpose,
                    schemas: Schemas::new(is_flat.then_some(1), rare),
                    ..Self::default()
                };
            }
            let found = if self.is_hopeless {
                Err(Stop::NoSchemas)
            } else {
                dispatch!(job.budget.tuning.level, simd => self.search(simd, job, starts, unit, share))
            };
            match found {
                Ok(found) => break found,
                Err(Stop::Limit(limit)) => {
                    self.purpose = None;
                    return Some(Err(Halt::Stopped(limit)));
                }
                Err(Stop::Thin) => job.passed_over(METHOD, "the fronts are thin"),
                // Earlier boards may have used up the room.
                Err(Stop::NoSchemas) if !is_fresh && !self.is_hopeless => {
                    is_fresh = true;
                    continue;
                }
                Err(Stop::NoSchemas) => {
                    // Another board may not come as far, unless this one came nowhere.
                    self.is_hopeless = self.levels.is_empty();
                    self.purpose.take_if(|_| !self.is_hopeless);
                    job.passed_over(METHOD, "the rules are no pattern");
                }
            }
            return None;
        };
        job.acted(METHOD, self.taken.len() as u64, "fronts");
        let (mut chooser, cost) = (Chooser::default(), (self.levels.len() as u64 - 1) * unit);
        let offered = found.map(|goal| {
            chooser.offer(job, Vec::new(), cost, &|| {
                self.schemas.route(&model, self.way_back(&model, goal))
            })
        });
        Some(chooser.finish(job, offered.transpose().map(drop)))
    }

    /// A goal of the first level that has one, which is then the last.
    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        (planes, starts): (&Planes, &[Node]),
        unit: u64,
        share: u64,
    ) -> Result<Option<Node>, Stop> {
        let (model, budget) = (&job.model, job.budget);
        self.schemas.masks.forget_board();
        self.sheets.take_up(model);
        self.taken.clear();
        self.levels.clear();
        self.progress.clear();
        self.ported.clear();
        self.pending.iter_mut().for_each(Vec::clear);
        for start in starts {
            let plane = self.schemas.planes.insert_full(planes[start.plane].clone()).0;
            self.add(simd, job, (0, Node { plane, ..*start }))?;
        }
        let (vectors, mut meter) = (self.sheets.words as u64 / 8, budget.meter(1 << 18));
        let mut credit = (budget.tuning.thin_levels * vectors) as i64;
        let (mut first, mut watched, mut position) = (0, Vec::new(), None);
        loop {
            let level = self.levels.len();
            self.levels.push(first);
            self.taken.append(&mut self.pending[level % RING]);
            let states = self.settle(simd, job, first, &mut watched)?;
            meter.add(states)?;
            let last = self.taken.len();
            for from in watched.drain(..) {
                let position = position.get_or_insert_with(|| Position::new(model));
                position.load(&self.schemas.state(model, from));
                if position.is_goal() {
                    return Ok(Some(from));
                }
                for (played, after) in position.try_successors(|_, _| {}, || budget.spend(0))? {
                    let to =
                        schema::node(model, &mut self.schemas.planes, after.pieces[0], after.vars);
                    let to = (level + self.schemas.flat_cost.unwrap_or(played.cost) as usize, to);
                    self.ported.entry(to).or_insert((level, from));
                    self.add(simd, job, to)?;
                }
            }
            if first == last && self.pending.iter().all(Vec::is_empty) {
                return Ok(None);
            } else if credit < 0 || last * self.sheets.words > MOST_WORDS {
                return Err(Stop::Thin);
            }
            credit += (states * share) as i64;
            for index in first..last {
                credit -= (self.expand(simd, job, level, self.taken[index])? * vectors) as i64;
                meter.pause()?;
            }
            if level.is_multiple_of(64) {
                budget.prove(level as u64 * unit);
                budget.spend(0)?;
            }
            first = last;
        }
    }

    /// The front of a plane at a level to come.
    #[inline(always)]
    fn next<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        level: usize,
        plane: usize,
    ) -> Result<Sheet, Stop> {
        if self.progress.len() <= plane {
            self.progress.resize(self.schemas.planes.len(), Progress::default());
        }
        let (latest, pending) = (&mut self.progress[plane].next, &mut self.pending[level % RING]);
        if latest.0 != 0 && latest.1 == level {
            return Ok(latest.0);
        } else if latest.1 > level
            && let Some(front) = pending.iter().find(|it| it.0 == plane)
        {
            return Ok(front.1);
        }
        self.schemas.open(&job.model, plane).ok_or(Stop::NoSchemas)?;
        let sheet = self.sheets.take(job.budget)?;
        self.sheets.fill(simd, sheet, 0);
        pending.push((plane, sheet));
        if latest.1 <= level {
            *latest = (sheet, level);
        }
        Ok(sheet)
    }

    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        (level, node): (usize, Node),
    ) -> Result<(), Stop> {
        let (sheet, cell) =
            (self.next(simd, job, level, node.plane)?, job.model.size().stride(node.at));
        self.sheets.get_mut(sheet)[cell as usize / 64] |= 1 << (cell % 64);
        Ok(())
    }

    /// Takes every edge from a front, and says about how many passes over a sheet that costs.
    #[inline(always)]
    fn expand<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        level: usize,
        (plane, front): (usize, Sheet),
    ) -> Result<u64, Stop> {
        let edges = self.schemas.leaving(plane);
        for index in edges.clone() {
            let (&edge, &mask) = self.schemas.edges.get_index(index).expect("it is an edge");
            // A case of cost 0 is listed, though the checker has shown that it never arises.
            let next = self.next(simd, job, level + edge.cost.max(1) as usize, edge.to)?;
            let setting = (&job.model, &self.schemas.masks, job.budget);
            let gate = self.sheets.decide(simd, mask, setting)?;
            if self.shifts.get(index).is_none_or(Option::is_none) {
                self.shifts.resize(self.schemas.edges.len(), None);
                self.shifts[index] = Some(self.sheets.shifts(Spot::Near(-edge.by), setting)?);
            }
            let shifts = self.shifts[index].clone().unwrap_or_default();
            self.sheets.gather(simd, (next, front, Some(gate)), shifts);
        }
        Ok(edges.len() as u64 + 3)
    }

    /// Narrows the fronts from `first` on to their new states, which it counts, and lists those that
    /// may be goals or have portals.
    #[inline(always)]
    fn settle<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        first: usize,
        watched: &mut Vec<Node>,
    ) -> Result<u64, Limit> {
        let (sheets, schemas, mut kept, mut states) = (&mut self.sheets, &self.schemas, first, 0);
        let setting = (&job.model, &schemas.masks, job.budget);
        for index in first..self.taken.len() {
            let (plane, front) = self.taken[index];
            let exists = sheets.decide(simd, schemas.exists[plane], setting)?;
            let watch = sheets.decide(simd, schemas.watched[plane], setting)?;
            let Progress { reached, owns_reached, next } = self.progress[plane];
            if reached != 0 {
                sheets.combine(simd, (front, [reached; 2]), |new, old, _| new & !old);
            }
            let [mut count, mut seen] = [u64x8::splat(simd, 0); 2];
            sheets.combine(
                simd,
                (front, [exists, watch]),
                #[inline(always)]
                |front, exists, watch| {
                    count += (front & exists).count_ones();
                    seen |= front & exists & watch;
                    front & exists
                },
            );
            let (count, mut all) = (count.reduce_sum(), front);
            if reached != 0 {
                all = if owns_reached { reached } else { sheets.take(job.budget)? };
                let old = if owns_reached { front } else { reached };
                let kept = u64::from(owns_reached).wrapping_neg();
                sheets.combine(simd, (all, [front, old]), |own, new, old| own & kept | new | old);
            }
            self.progress[plane] = Progress { reached: all, owns_reached: reached != 0, next };
            if seen.reduce_max() != 0 {
                let node = |cell| Node { plane, at: job.model.size().position(cell) };
                sheets.for_each_shared(front, watch, |cell| watched.push(node(cell)));
            }
            self.taken[kept] = (plane, front);
            (kept, states) = (kept + usize::from(count > 0), states + count);
        }
        self.taken.truncate(kept);
        Ok(states)
    }

    /// The nodes from one of the last level back to a start.
    fn way_back(&self, model: &Model, goal: Node) -> Vec<Node> {
        let (size, mut way, mut level) = (model.size(), vec![goal], self.levels.len() - 1);
        while level > 0 {
            let to = way[way.len() - 1];
            let cell = size.stride(to.at) as u32;
            let from = |earlier: usize, &(plane, front): &(usize, Sheet)| {
                self.schemas.edges[self.schemas.leaving(plane)].iter().find_map(|(edge, &mask)| {
                    let from = model.geometry().beyond(cell, -edge.by)?;
                    ((edge.to, edge.cost) == (to.plane, (level - earlier) as u64)
                        && self.sheets.has(front, from)
                        && self.sheets.has(self.sheets.decided(mask), cell))
                    .then(|| (earlier, Node { plane, at: size.position(from) }))
                })
            };
            let stepped = (level.saturating_sub(RING)..level).rev().find_map(|earlier| {
                let fronts = &self.taken[self.levels[earlier]..self.levels[earlier + 1]];
                fronts.iter().find_map(|front| from(earlier, front))
            });
            let (earlier, node) = stepped.unwrap_or_else(|| self.ported[&(level, to)]);
            way.push(node);
            level = earlier;
        }
        way
    }
}
