//! One board's search on tiles: picks the potential, and turns goals and levels into an answer.

use std::cmp::Reverse;

use super::flood::Flood;
use super::layout::{Buckets, Layout};
use super::potential::Potential;
use super::retrace::Tracer;
use super::tiles::Terrain;
use crate::board::Offset;
use crate::model::{Position, Query};
use crate::search::job::{Finding, Halt, Job};
use crate::search::plain::Chooser;
use crate::search::replay::Route;
use crate::task::schema::{Extent, Node, Portals};

const POTENTIAL: &str = "potential towards the goals";

/// Where the starts and the goals lie.
struct Ends<'a> {
    starts: &'a [Node],
    /// For each plane.
    goals: Vec<Extent>,
}

impl Ends<'_> {
    fn highest_start(&self, potential: &Potential) -> i64 {
        self.starts.iter().map(|&start| potential.height(start)).max().unwrap_or(0)
    }

    /// No goal is lower.
    fn lowest_goal(&self, potential: &Potential) -> i64 {
        let extents = self.goals.iter().enumerate().filter(|(_, extent)| !extent.is_empty());
        let corners =
            extents.flat_map(|(plane, extent)| extent.corners().map(|at| Node { plane, at }));
        corners.map(|corner| potential.height(corner)).min().unwrap_or(0)
    }

    /// The buckets whose potential gives the best lower bound, of those that survive the portals.
    fn steepest<'l>(&self, job: &mut Job, layout: &'l Layout, portals: &Portals) -> &'l Buckets {
        let starts: Extent = self.starts.iter().map(|start| start.at).collect();
        let goals = self.goals.iter().copied().fold(Extent::EMPTY, Extent::hull);
        let flat = layout.buckets(Offset::ZERO);
        if goals.is_empty() || !matches!(job.model.logic.query, Query::Any | Query::Shortest) {
            return flat;
        }
        let (ahead, behind) = (goals.low - starts.high, starts.low - goals.high);
        let way = |ahead: i32, behind: i32| i32::from(ahead > 0) - i32::from(behind > 0);
        let (row, column) = (way(ahead.row, behind.row), way(ahead.column, behind.column));
        let all = [(row, 0), (0, column), (row, column), (0, 0)];
        let all = all.map(|(row, column)| layout.buckets(Offset::new(row, column)));
        let bound = |Buckets { potential, .. }: &&Buckets| {
            (self.lowest_goal(potential) - self.highest_start(potential)) / potential.scale
        };
        let steepest = all.into_iter().max_by_key(bound).unwrap_or(flat);
        if steepest.potential.survives(portals) {
            return steepest;
        }
        job.passed_over(POTENTIAL, "a portal is a short cut");
        flat
    }
}

pub fn solve(
    job: &mut Job,
    layout: &Layout,
    portals: &Portals,
    flood: &mut Flood,
    starts: &[Node],
) -> Finding {
    let (model, budget, schemas) = (job.model, job.budget, &layout.schemas);
    let extents = schemas.masks.extents(&layout.goals.needed, &model);
    let ends = Ends { starts, goals: schemas.goals.iter().map(|&goal| extents[goal]).collect() };
    let watched = schemas.watched.iter().fold(Extent::EMPTY, |all, &mask| all.hull(extents[mask]));
    let (buckets, flat) = (ends.steepest(job, layout, portals), layout.buckets(Offset::ZERO));
    let terrain = Terrain { model: &model, layout, portals, budget, watched };
    let falls_back = flat.uniform(portals).is_some() && buckets.uniform(portals).is_none();
    let fallback = falls_back.then_some(flat);
    let mut search =
        Search { terrain, ends, buckets, fallback, flood, top: 0, lowest: 0, taken: 0 };
    search.begin(job.wants_routes());
    let mut chooser = Chooser::default();
    let searched = match model.logic.query {
        Query::Shortest => search.cheapest(job, &mut chooser),
        _ => search.each_goal(job, &mut chooser),
    };
    search.report(job);
    chooser.finish(job, searched)
}

struct Search<'a> {
    terrain: Terrain<'a>,
    ends: Ends<'a>,
    buckets: &'a Buckets,
    /// A breadth-first search to begin again with, should the potential be of little use.
    fallback: Option<&'a Buckets>,
    flood: &'a mut Flood,
    /// The height of the starts of level 0. A state's cost, scaled, is its level and its height
    /// above this.
    top: i64,
    /// No goal is lower.
    lowest: i64,
    /// The portals that have been gone through.
    taken: u64,
}

impl Search<'_> {
    fn report(&self, job: &mut Job) {
        let method =
            if self.flood.is_breadth_first { "breadth-first" } else { "Dijkstra by tiles" };
        job.acted(method, self.flood.tiles.list.len() as u64, "tiles reached");
        if self.buckets.potential.direction != Offset::ZERO {
            let bound = (self.lowest - self.top).max(0) / self.buckets.potential.scale;
            job.acted(POTENTIAL, bound as u64, "of the cost known at the start");
        }
        if !self.terrain.portals.exits.is_empty() {
            job.acted("portals", self.taken, "gone through");
        }
    }

    fn begin(&mut self, remembers: bool) {
        let potential = &self.buckets.potential;
        (self.top, self.lowest) =
            (self.ends.highest_start(potential), self.ends.lowest_goal(potential));
        self.flood.starts.clear();
        let level = |start| (self.top - potential.height(start)) as u64;
        self.flood.starts.extend(self.ends.starts.iter().map(|&start| (level(start), start)));
        self.flood.starts.sort_unstable();
        self.flood.reset(&self.terrain, self.buckets, remembers);
    }

    /// As [`Flood::advance`], but goes through the portals that it comes to, and keeps only goals.
    fn spread(&mut self, limit: u64) -> Result<bool, Halt> {
        let goes_on = self.flood.advance(&self.terrain, self.buckets, limit)?;
        let Flood { goals, seeds, level, .. } = self.flood;
        goals.retain(|&from| {
            let Some((is_goal, exits)) = self.terrain.portals.exits.get(&from) else { return true };
            for &(to, cost) in exits {
                let reduced = self.buckets.potential.reduced((from, to, cost));
                seeds.push(Reverse((*level + reduced as u64, to)));
                self.taken += 1;
            }
            *is_goal
        });
        Ok(goes_on)
    }

    /// Searches on for a while, and says whether anything is left below the level `limit`.
    fn advance(&mut self, job: &mut Job, limit: u64) -> Result<bool, Halt> {
        let Some(fallback) = self.fallback else {
            return self.spread(limit);
        };
        // By then the bound has proved poor, or the floods have cost more than the fallback would.
        let patience = (self.lowest - self.top).max(0) as u64 / 4 + 1;
        let goes_on = self.spread(patience)?;
        if !self.flood.goals.is_empty() {
            self.fallback = None;
        } else if self.flood.level == u64::MAX {
            return Ok(false);
        } else if !goes_on || self.flood.visits > 8 * self.flood.tiles.possible() {
            (self.buckets, self.fallback) = (fallback, None);
            self.begin(job.wants_routes());
        }
        Ok(true)
    }

    /// The cost of a state of the present level at some height, rounded down.
    fn cost(&self, height: i64) -> u64 {
        self.flood.level.saturating_add_signed(height - self.top)
            / self.buckets.potential.scale as u64
    }

    /// Goals come by level, not by cost, so the search goes on while a later level could still hold
    /// a cheaper one.
    fn cheapest(&mut self, job: &mut Job, chooser: &mut Chooser) -> Result<(), Halt> {
        let (mut best, mut limit) = (None::<(u64, Node, u64)>, u64::MAX);
        while self.advance(job, limit)? {
            let (potential, lowest) = (&self.buckets.potential, self.lowest);
            job.budget.prove(self.cost(lowest));
            let Some(goal) = self.flood.goals.drain(..).min_by_key(|&goal| potential.height(goal))
            else {
                job.budget.spend(0)?;
                continue;
            };
            let cost = self.cost(potential.height(goal));
            if best.is_none_or(|(least, ..)| cost < least) {
                best = Some((cost, goal, self.flood.level));
                // The level after the last at which the lowest goal would cost one less.
                let scaled = cost.saturating_sub(1) * potential.scale as u64;
                limit = if cost == 0 {
                    0
                } else {
                    (scaled + 1).saturating_add_signed(self.top - lowest)
                };
            }
        }
        if let Some((cost, goal, level)) = best {
            chooser.offer(job, Vec::new(), cost, &|| self.route(goal, level))?;
        }
        Ok(())
    }

    fn each_goal(&mut self, job: &mut Job, chooser: &mut Chooser) -> Result<(), Halt> {
        let model = self.terrain.model;
        let (mut position, mut meter) = (Position::new(model), job.budget.meter(1024));
        while self.advance(job, u64::MAX)? {
            for goal in std::mem::take(&mut self.flood.goals) {
                meter.pause()?;
                position.load(&self.terrain.layout.schemas.state(model, goal));
                let route = || self.route(goal, self.flood.level);
                if !chooser.offer(job, position.measure(), 0, &route)? {
                    return Ok(());
                }
            }
            job.budget.spend(0)?;
        }
        Ok(())
    }

    fn route(&self, goal: Node, level: u64) -> Route {
        let way = Tracer::new(&self.terrain, self.buckets, self.flood).way_back(goal, level);
        self.terrain.layout.schemas.route(self.terrain.model, way)
    }
}
