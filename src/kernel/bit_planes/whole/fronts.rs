//! Breadth-first search with each plane's whole front as one sheet. A plane is worked out when it is
//! first reached, so a clock may have any number of values.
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
    /// Each with its plane, level after level; and where each level begins.
    fronts: Vec<(usize, Sheet)>,
    levels: Vec<usize>,
    /// By plane.
    progress: Vec<Progress>,
    /// Where a portal led from to a state of some level.
    ported: HashMap<(usize, Node), Node>,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// All that has been reached, or 0. At first that is a front, which must stay as it is.
    reached: Sheet,
    owns_reached: bool,
    /// Its front of the next level, or 0.
    next: Sheet,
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
    /// What every move costs, if the query is one for this search.
    fn unit(model: &Model) -> Option<u64> {
        let (rules, unit) = (&model.logic.moves, model.logic.moves[0].cost_range.0);
        rules.iter().all(|rule| rule.gait() == Gait::Step).then_some(())?;
        match model.logic.query {
            Query::Any => Some(0),
            Query::Shortest => rules.iter().all(|it| it.cost_range == (unit, unit)).then_some(unit),
            Query::Best { .. } | Query::Every { .. } => None,
        }
    }

    /// `None` if it does not suit. A vector operation is worth a `share` of a state otherwise.
    pub fn solve(
        &mut self,
        job: &mut Job,
        starts: (&Planes, &[Node]),
        rare: u32,
        share: u64,
    ) -> Option<Finding> {
        let model = job.model;
        let Some(unit) = Self::unit(&model) else {
            job.passed_over(METHOD, "it is not about the fewest single steps");
            return None;
        };
        let is_same =
            |it: &(_, _, Planes)| (it.0, it.1, &it.2) == (model.mechanics.id, rare, starts.0);
        let mut is_fresh =
            !(self.purpose.as_ref().is_some_and(is_same) && self.schemas.assumptions.hold(&model));
        let found = loop {
            if is_fresh {
                let purpose = Some((model.mechanics.id, rare, starts.0.clone()));
                *self = Self { purpose, schemas: Schemas::new(Some(1), rare), ..Self::default() };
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
        job.acted(METHOD, self.fronts.len() as u64, "fronts");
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
        self.fronts.clear();
        self.levels.clear();
        self.progress.clear();
        self.ported.clear();
        for start in starts {
            let plane = self.schemas.planes.insert_full(planes[start.plane].clone()).0;
            self.add(simd, job, Node { plane, ..*start })?;
        }
        let (vectors, mut meter) = (self.sheets.words as u64 / 8, budget.meter(1 << 18));
        let mut credit = (budget.tuning.thin_levels * vectors) as i64;
        let (mut first, mut watched, mut position) = (0, Vec::new(), None);
        loop {
            self.levels.push(first);
            let states = self.settle(simd, job, first, &mut watched)?;
            meter.add(states)?;
            let (last, level) = (self.fronts.len(), self.levels.len());
            for from in watched.drain(..) {
                let position = position.get_or_insert_with(|| Position::new(model));
                position.load(&self.schemas.state(model, from));
                if position.is_goal() {
                    return Ok(Some(from));
                }
                for (_, after) in position.try_successors(|_, _| {}, || budget.spend(0))? {
                    let to =
                        schema::node(model, &mut self.schemas.planes, after.pieces[0], after.vars);
                    self.ported.entry((level, to)).or_insert(from);
                    self.add(simd, job, to)?;
                }
            }
            if first == last {
                return Ok(None);
            } else if credit < 0 || last * self.sheets.words > MOST_WORDS {
                return Err(Stop::Thin);
            }
            credit += (states * share) as i64;
            for index in first..last {
                credit -= (self.expand(simd, job, self.fronts[index])? * vectors) as i64;
                meter.pause()?;
            }
            if level.is_multiple_of(64) {
                budget.prove(level as u64 * unit);
                budget.spend(0)?;
            }
            first = last;
        }
    }

    /// The plane's front of the next level.
    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S, job: &Job, plane: usize) -> Result<Sheet, Stop> {
        if self.progress.len() <= plane {
            self.progress.resize(self.schemas.planes.len(), Progress::default());
        }
        if self.progress[plane].next == 0 {
            self.schemas.open(&job.model, plane).ok_or(Stop::NoSchemas)?;
            let sheet = self.sheets.take(job.budget)?;
            self.sheets.fill(simd, sheet, 0);
            self.progress[plane].next = sheet;
            self.fronts.push((plane, sheet));
        }
        Ok(self.progress[plane].next)
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, job: &Job, node: Node) -> Result<(), Stop> {
        let (sheet, cell) = (self.next(simd, job, node.plane)?, job.model.size().stride(node.at));
        self.sheets.get_mut(sheet)[cell as usize / 64] |= 1 << (cell % 64);
        Ok(())
    }

    /// Takes every edge from a front, and says about how many passes over a sheet that costs.
    #[inline(always)]
    fn expand<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        (plane, front): (usize, Sheet),
    ) -> Result<u64, Stop> {
        let edges = self.schemas.leaving(plane);
        for index in edges.clone() {
            let (&edge, &mask) = self.schemas.edges.get_index(index).expect("it is an edge");
            let next = self.next(simd, job, edge.to)?;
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
        for index in first..self.fronts.len() {
            let (plane, front) = self.fronts[index];
            let exists = sheets.decide(simd, schemas.exists[plane], setting)?;
            let watch = sheets.decide(simd, schemas.watched[plane], setting)?;
            let Progress { reached, owns_reached, .. } = self.progress[plane];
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
            self.progress[plane] = Progress { reached: all, owns_reached: reached != 0, next: 0 };
            if seen.reduce_max() != 0 {
                let node = |cell| Node { plane, at: job.model.size().position(cell) };
                sheets.for_each_shared(front, watch, |cell| watched.push(node(cell)));
            }
            self.fronts[kept] = (plane, front);
            (kept, states) = (kept + usize::from(count > 0), states + count);
        }
        self.fronts.truncate(kept);
        Ok(states)
    }

    /// The nodes from one of the last level back to a start.
    fn way_back(&self, model: &Model, goal: Node) -> Vec<Node> {
        let (size, mut way) = (model.size(), vec![goal]);
        for (level, bounds) in self.levels.windows(2).enumerate().rev() {
            let to = way[way.len() - 1];
            let cell = size.stride(to.at) as u32;
            let stepped = self.fronts[bounds[0]..bounds[1]].iter().find_map(|&(plane, front)| {
                self.schemas.edges[self.schemas.leaving(plane)].iter().find_map(|(edge, &mask)| {
                    let from = model.geometry().beyond(cell, -edge.by)?;
                    (edge.to == to.plane
                        && self.sheets.has(front, from)
                        && self.sheets.has(self.sheets.decided(mask), cell))
                    .then(|| Node { plane, at: size.position(from) })
                })
            });
            way.push(stepped.unwrap_or_else(|| self.ported[&(level + 1, to)]));
        }
        way
    }
}
