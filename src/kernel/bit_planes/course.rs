//! One board's search on tiles: picks the slope, and turns goals and levels into an answer.

use super::flood::Flood;
use super::guard::Extent;
use super::network::Node;
use super::plan::{Plan, Schedule};
use super::retrace::Tracer;
use super::slope::Slope;
use super::tiles::Terrain;
use crate::board::Offset;
use crate::model::{Model, Position, Query, State, Vars};
use crate::search::job::{Finding, Halt, Job};
use crate::search::plain::Chooser;
use crate::search::replay::{Effects, Hop, Route};

/// A plan, with the schedules that its boards have called for so far.
pub struct Course {
    pub plan: Plan,
    schedules: Vec<Schedule>,
}

/// Where the starts and the goals lie.
struct Ends<'a> {
    starts: &'a [Node],
    /// For each plane.
    goals: Vec<Extent>,
}

impl Ends<'_> {
    fn highest_start(&self, slope: &Slope) -> i64 {
        self.starts.iter().map(|&start| slope.height(start)).max().unwrap_or(0)
    }

    /// No goal is lower.
    fn lowest_goal(&self, slope: &Slope) -> i64 {
        let extents = self.goals.iter().enumerate().filter(|(_, extent)| !extent.is_empty());
        let corners =
            extents.flat_map(|(plane, extent)| extent.corners().map(|at| Node { plane, at }));
        corners.map(|corner| slope.height(corner)).min().unwrap_or(0)
    }
}

impl Course {
    pub fn new(plan: Plan) -> Self {
        Self { plan, schedules: Vec::new() }
    }

    /// The index of the schedule for a direction.
    fn schedule(&mut self, direction: Offset) -> usize {
        let known = self.schedules.iter().position(|known| known.slope.direction == direction);
        known.unwrap_or_else(|| {
            self.schedules.push(self.plan.schedule(direction));
            self.schedules.len() - 1
        })
    }

    /// The schedule whose slope gives the best lower bound.
    fn steepest(&mut self, ends: &Ends, goals: Extent) -> usize {
        let starts: Extent = ends.starts.iter().map(|start| start.at).collect();
        let (ahead, behind) = (goals.low - starts.high, starts.low - goals.high);
        let way = |ahead: i32, behind: i32| i32::from(ahead > 0) - i32::from(behind > 0);
        let (row, column) = (way(ahead.row, behind.row), way(ahead.column, behind.column));
        let bounds = [(row, 0), (0, column), (row, column), (0, 0)].map(|(row, column)| {
            let index = self.schedule(Offset::new(row, column));
            let slope = &self.schedules[index].slope;
            (index, (ends.lowest_goal(slope) - ends.highest_start(slope)) / slope.scale)
        });
        bounds.into_iter().max_by_key(|bound| bound.1).map_or(0, |bound| bound.0)
    }

    pub fn solve(&mut self, job: &mut Job, flood: &mut Flood, starts: &[Node]) -> Finding {
        let (model, budget) = (job.model, job.budget);
        let network = &self.plan.network;
        let extents = network.guards.extents(&self.plan.goals.needed, &model);
        let ends =
            Ends { starts, goals: network.goals.iter().map(|&goal| extents[goal]).collect() };
        let goals = ends.goals.iter().copied().fold(Extent::EMPTY, Extent::hull);
        let seeks_one = matches!(model.logic.query, Query::Any | Query::Shortest);
        let flat = self.schedule(Offset::ZERO);
        let steepest =
            if seeks_one && !goals.is_empty() { self.steepest(&ends, goals) } else { flat };
        let [schedule, flat] = [steepest, flat].map(|index| &self.schedules[index]);
        let terrain = Terrain { model: &model, plan: &self.plan, budget, goals };
        let fallback =
            Some(flat).filter(|flat| flat.uniform().is_some() && schedule.uniform().is_none());
        let mut search = Search { terrain, ends, schedule, fallback, flood, top: 0, lowest: 0 };
        search.begin(job);
        let mut chooser = Chooser::default();
        let searched = match model.logic.query {
            Query::Shortest => search.cheapest(job, &mut chooser),
            _ => search.each_goal(job, &mut chooser),
        };
        chooser.finish(job, searched)
    }
}

struct Search<'a> {
    terrain: Terrain<'a>,
    ends: Ends<'a>,
    schedule: &'a Schedule,
    /// A breadth-first search to begin again with, should the slope be of little use.
    fallback: Option<&'a Schedule>,
    flood: &'a mut Flood,
    /// The height of the starts of level 0. A state's cost, scaled, is its level and its height
    /// above this.
    top: i64,
    /// No goal is lower.
    lowest: i64,
}

impl Search<'_> {
    fn begin(&mut self, job: &mut Job) {
        let slope = &self.schedule.slope;
        job.using(match self.schedule.uniform() {
            Some(_) => "bit planes, breadth first",
            None => "bit planes, flooded a tile at a time",
        });
        if slope.direction != Offset::ZERO {
            job.using("a lower bound from progress towards the goals");
        }
        (self.top, self.lowest) = (self.ends.highest_start(slope), self.ends.lowest_goal(slope));
        self.flood.starts.clear();
        let level = |start| (self.top - slope.height(start)) as u64;
        self.flood.starts.extend(self.ends.starts.iter().map(|&start| (level(start), start)));
        self.flood.starts.sort_unstable();
        self.flood.reset(&self.terrain, self.schedule, job.wants_routes());
    }

    /// Searches on for a while, and says whether anything is left below the level `limit`.
    fn advance(&mut self, job: &mut Job, limit: u64) -> Result<bool, Halt> {
        let Some(fallback) = self.fallback else {
            return Ok(self.flood.advance(&self.terrain, self.schedule, limit)?);
        };
        // By then the bound has proved poor, or the floods have cost more than the fallback would.
        let patience = (self.lowest - self.top).max(0) as u64 / 4 + 1;
        let goes_on = self.flood.advance(&self.terrain, self.schedule, patience)?;
        if !self.flood.goals.is_empty() {
            self.fallback = None;
        } else if self.flood.level == u64::MAX {
            return Ok(false);
        } else if !goes_on || self.flood.visits > 8 * self.flood.tiles.possible() {
            (self.schedule, self.fallback) = (fallback, None);
            self.begin(job);
        }
        Ok(true)
    }

    /// The cost of a state of the present level at some height, rounded down.
    fn cost(&self, height: i64) -> u64 {
        self.flood.level.saturating_add_signed(height - self.top) / self.schedule.slope.scale as u64
    }

    /// Goals come by level, not by cost, so the search goes on while a later level could still hold
    /// a cheaper one.
    fn cheapest(&mut self, job: &mut Job, chooser: &mut Chooser) -> Result<(), Halt> {
        let (mut best, mut limit) = (None::<(u64, Node, u64)>, u64::MAX);
        while self.advance(job, limit)? {
            let (slope, lowest) = (&self.schedule.slope, self.lowest);
            job.budget.prove(self.cost(lowest));
            let Some(goal) = self.flood.goals.drain(..).min_by_key(|&goal| slope.height(goal))
            else {
                job.budget.spend(0)?;
                continue;
            };
            let cost = self.cost(slope.height(goal));
            if best.is_none_or(|(least, ..)| cost < least) {
                best = Some((cost, goal, self.flood.level));
                // The level after the last at which the lowest goal would cost one less.
                let scaled = cost.saturating_sub(1) * slope.scale as u64;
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
                let pieces = [self.terrain.plan.network.placement(model, goal)][..].into();
                position.load(&State { pieces, vars: self.vars(goal), ..State::default() });
                let route = || self.route(goal, self.flood.level);
                if !chooser.offer(job, position.measure(), 0, &route)? {
                    return Ok(());
                }
            }
            job.budget.spend(0)?;
        }
        Ok(())
    }

    fn vars(&self, node: Node) -> Vars {
        let numbers = self.terrain.plan.network.planes[node.plane].numbers.clone();
        Vars { numbers, sets: Vec::new() }
    }

    fn route(&self, goal: Node, level: u64) -> Route {
        let (model, network): (&Model, _) = (self.terrain.model, &self.terrain.plan.network);
        let mut way = Tracer::new(&self.terrain, self.schedule, self.flood).way_back(goal, level);
        way.retain(|node| network.planes[node.plane].under_way.is_none());
        let hops = way.windows(2).rev().map(|pair| {
            let [after, before] = [pair[0], pair[1]].map(|node| network.placement(model, node));
            let effects = (!model.logic.vars.is_empty())
                .then(|| Effects { vars: Some(self.vars(pair[0])), entered: None }.into());
            Hop {
                effects,
                ..if before == after { Hop::default() } else { Hop::shift(before, after) }
            }
        });
        Route { hops: hops.collect(), start: vec![network.placement(model, way[way.len() - 1])] }
    }
}
