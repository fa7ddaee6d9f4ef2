//! Dijkstra's search on dense arrays, with a ring of buckets.
//!
//! The few states that need more than a run can give them are *events*: starts, goals, and both ends
//! of portals. They wait in a heap of their own.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::dispatch;
use hashbrown::HashMap;

use super::runs::Runs;
use super::sheets::Sheets;
use crate::board::{Offset, Size};
use crate::kernel::without_loops;
use crate::model::{Model, Position, Query};
use crate::search::job::{Finding, Halt, Job};
use crate::search::plain::Chooser;
use crate::search::{Budget, Limit};
use crate::task::schema::{NEVER, Node, Portals};

/// Prices from this one up need a closer look: the place is watched on some plane, or lies beyond a
/// rim that is joined, or cannot be entered.
const WATCHED: u16 = 1 << 15;
const BEYOND: u16 = u16::MAX - 1;
const SHUT: u16 = u16::MAX;
const NO_STATION: u32 = u32::MAX;
/// The states that are expanded before their successors are queued.
const BATCH: usize = 64;

/// A cell's number on the board with its margin.
type Place = u32;

/// The index of a stride above the place that it leads to, so that one addition advances both.
type Arrival = u64;

fn parts(arrival: Arrival) -> (u32, Place) {
    ((arrival >> 32) as u32, arrival as Place)
}

/// A stride as the search takes it: what it adds to the last arrival, and where its arrays begin.
#[derive(Clone, Copy)]
struct Step {
    by: u64,
    prices: u32,
    costs: u32,
}

#[derive(Clone, Copy)]
enum Cause {
    Start,
    Stride(u32),
    Portal(Node),
}

/// Serves one [`Runs`], on board after board.
#[derive(Default)]
pub struct Dijkstra {
    sheets: Sheets,
    /// By cell.
    places: Vec<Place>,
    steps: Vec<Step>,
    /// By tariff and place.
    prices: Vec<u16>,
    /// By station and place: the least cost so far, and the stride that gave it, if that is wanted.
    costs: Vec<u32>,
    causes: Vec<u32>,
    buckets: Vec<Vec<Arrival>>,
    waiting: usize,
    /// The first `improved` are yet to be queued.
    found: Vec<Arrival>,
    improved: usize,
    events: HashMap<Node, (u64, Cause)>,
    agenda: BinaryHeap<Reverse<(u64, Node)>>,
}

/// One board.
#[derive(Clone, Copy)]
struct Setting<'a> {
    model: &'a Model<'a>,
    runs: &'a Runs,
    padded: Size,
}

impl Setting<'_> {
    fn place(self, at: Offset) -> Place {
        self.padded.stride(at + self.runs.margin) as Place
    }

    /// The position on the grid that another stands for.
    fn on_grid(self, at: Offset) -> Offset {
        self.model.size().position(self.model.geometry().cell(at).expect("the rims are joined"))
    }
}

impl Dijkstra {
    pub fn solve(
        &mut self,
        job: &mut Job,
        runs: &Runs,
        portals: &Portals,
        starts: &[Node],
    ) -> Finding {
        let model = job.model;
        let setting = Setting { model: &model, runs, padded: runs.padded(model.size()) };
        self.take_up(setting, job.wants_routes(), job.budget)?;
        for &start in starts {
            self.announce(start, 0, Cause::Start);
        }
        let (mut chooser, before) = (Chooser::default(), job.budget.progress().states);
        let searched = self.search(job, setting, portals, &mut chooser);
        job.acted("Dijkstra on arrays", job.budget.progress().states - before, "states expanded");
        let passed = runs.strides.iter().filter(|stride| stride.origin.is_none()).count();
        job.acted_if_any("forced runs", passed as u64, "steps that need no queue");
        chooser.finish(job, searched)
    }

    fn take_up(&mut self, setting: Setting, remembers: bool, budget: &Budget) -> Result<(), Limit> {
        let Setting { model, runs, padded } = setting;
        let (size, area, schemas) = (model.size(), padded.area() as usize, &runs.schemas);
        budget.reserve(runs.room(size) as usize * if remembers { 8 } else { 4 })?;
        if self.places.is_empty() {
            let rows = (0..size.height as i32).map(|row| setting.place(Offset::new(row, 0)));
            self.places.extend(rows.flat_map(|first| first..first + size.width));
            self.steps.extend(runs.strides.iter().map(|stride| Step {
                by: (1u64 << 32).wrapping_add_signed(padded.stride(stride.way.by) as i64),
                prices: (stride.way.tariff * area) as u32,
                costs: stride.station.map_or(NO_STATION, |station| (station * area) as u32),
            }));
            let length = |from| runs.from[from].iter().map(|run| run.1 - run.0).sum::<u32>();
            let longest = (0..runs.from.len()).map(length).max().unwrap_or(0);
            self.found.resize(BATCH * longest as usize + 1, 0);
            self.buckets.resize((runs.dearest as usize + 1).next_power_of_two(), Vec::new());
        }
        let Self { sheets, prices, places, .. } = self;
        sheets.take_up(model);
        let tariffs = runs.tariffs.iter().flat_map(|tariff| &tariff.1).map(|case| &case.1);
        for &mask in tariffs.chain(&schemas.exists).chain(&schemas.watched) {
            let setting = (model, &schemas.masks, budget);
            dispatch!(budget.tuning.level, simd => sheets.decide(simd, mask, setting))?;
        }
        let mut watched = Vec::new();
        let mut masks: Vec<_> =
            schemas.watched.iter().zip(&schemas.exists).filter(|it| *it.0 != NEVER).collect();
        masks.sort_unstable();
        masks.dedup();
        for (&mask, &exists) in masks {
            sheets.for_each_shared(sheets.decided(mask), sheets.decided(exists), |cell| {
                watched.push(places[cell as usize]);
            });
        }
        prices.clear();
        prices.resize(runs.tariffs.len() * area, if model.logic.wraps { BEYOND } else { SHUT });
        for ((exists, cases), prices) in runs.tariffs.iter().zip(prices.chunks_mut(area)) {
            budget.spend(0)?;
            if model.logic.wraps {
                for &place in &*places {
                    prices[place as usize] = SHUT;
                }
            }
            for &(cost, mask) in cases {
                let price = |cell| prices[places[cell as usize] as usize] = cost as u16;
                sheets.for_each_shared(sheets.decided(mask), sheets.decided(*exists), price);
            }
            for &place in &watched {
                prices[place as usize] |= WATCHED;
            }
        }
        self.costs.clear();
        self.costs.resize(runs.stations * area, u32::MAX);
        self.causes.resize(if remembers { runs.stations * area } else { 0 }, 0);
        self.buckets.iter_mut().for_each(Vec::clear);
        self.events.clear();
        self.agenda.clear();
        (self.waiting, self.improved) = (0, 0);
        Ok(())
    }

    fn search(
        &mut self,
        job: &mut Job,
        setting: Setting,
        portals: &Portals,
        chooser: &mut Chooser,
    ) -> Result<(), Halt> {
        let (Setting { model, runs, .. }, budget) = (setting, job.budget);
        let (mut meter, mut position) = (budget.meter(1 << 14), Position::new(model));
        let (mut cost, mut batch, ring) = (0, [(0, 0); BATCH], self.buckets.len() - 1);
        let planes = runs.schemas.planes.len();
        loop {
            let due = self.agenda.peek().map_or(u64::MAX, |event| event.0.0);
            while self.waiting > 0 && cost < due && self.buckets[cost as usize & ring].is_empty() {
                cost += 1;
            }
            cost = if self.waiting == 0 { due } else { cost };
            if cost == u64::MAX {
                return Ok(());
            } else if cost >= 1 << 31 {
                return Err(Halt::Declined("its costs are too high".into()));
            } else if cost == due {
                let Some(Reverse((_, node))) = self.agenda.pop() else { continue };
                let (least, cause) = self.events[&node];
                meter.add(if least == cost { 1 } else { continue })?;
                let exits = portals.exits.get(&node);
                position.load(&runs.schemas.state(model, node));
                let route =
                    || runs.schemas.route(model, without_loops(self.way_back(setting, node)));
                if position.is_goal() && !chooser.offer(job, position.measure(), cost, &route)? {
                    return Ok(());
                }
                for &(to, more) in exits.iter().flat_map(|exits| &exits.1) {
                    self.announce(to, cost + more, Cause::Portal(node));
                }
                if !matches!(cause, Cause::Stride(_)) {
                    self.expand(
                        setting,
                        &[(node.plane as u32, setting.place(node.at))],
                        cost as u32,
                    );
                }
            } else {
                let (bucket, mut count) = (&mut self.buckets[cost as usize & ring], 0);
                let rest = bucket.len().saturating_sub(BATCH);
                self.waiting -= bucket.len() - rest;
                // One that has since been reached more cheaply is passed over.
                for (stride, place) in bucket.drain(rest..).map(parts) {
                    let station = runs.strides[stride as usize].station.unwrap_or(0);
                    batch[count % BATCH] = ((planes + station) as u32, place);
                    let least = self.costs[(self.steps[stride as usize].costs + place) as usize];
                    count += usize::from(least == cost as u32);
                }
                self.expand(setting, &batch[..count], cost as u32);
                if let Err(limit) = meter.add(count as u64) {
                    budget.prove(if matches!(model.logic.query, Query::Shortest) {
                        cost
                    } else {
                        0
                    });
                    return Err(limit.into());
                }
            }
            self.waiting += self.improved;
            for &arrival in &self.found[..std::mem::take(&mut self.improved)] {
                let (stride, place) = parts(arrival);
                let state = (self.steps[stride as usize].costs + place) as usize;
                self.buckets[self.costs[state] as usize & ring].push(arrival);
                if let Some(cause) = self.causes.get_mut(state) {
                    *cause = stride;
                }
            }
        }
    }

    /// Follows the runs from some planes or stations, each at a place.
    #[inline(never)]
    fn expand(&mut self, setting: Setting, origins: &[(u32, Place)], cost: u32) {
        let steps = std::mem::take(&mut self.steps);
        let (mut costs, mut found) =
            (std::mem::take(&mut self.costs), std::mem::take(&mut self.found));
        let (prices, mut improved) = (std::mem::take(&mut self.prices), 0);
        for &(from, origin) in origins {
            for &(first, end) in &setting.runs.from[from] {
                let (mut arrival, mut total) =
                    (u64::from(first.wrapping_sub(1)) << 32 | u64::from(origin), cost);
                for step in &steps[first as usize..end as usize] {
                    arrival = arrival.wrapping_add(step.by);
                    let mut price = prices[step.prices.wrapping_add(arrival as Place) as usize];
                    if price >= WATCHED {
                        if price != SHUT {
                            let table = &prices[step.prices as usize..];
                            (arrival, price) = self.look_closer(setting, table, arrival, total);
                        }
                        if price == SHUT {
                            break;
                        }
                    }
                    total += u32::from(price);
                    if step.costs != NO_STATION {
                        // Whether it is an improvement is too hard to predict for a branch.
                        let least = &mut costs[(step.costs + arrival as Place) as usize];
                        found[improved] = arrival;
                        improved += usize::from(total < *least);
                        *least = total.min(*least);
                    }
                }
            }
        }

        (self.steps, self.costs, self.found, self.prices, self.improved) =
            (steps, costs, found, prices, improved);
    }

    /// The true place and price of a stride that begins at a cost. A watched state is announced.
    #[cold]
    fn look_closer(
        &mut self,
        setting: Setting,
        prices: &[u16],
        arrival: Arrival,
        cost: u32,
    ) -> (Arrival, u16) {
        let (stride, place) = parts(arrival);
        let at = setting.on_grid(setting.padded.position(place) - setting.runs.margin);
        let (place, to) = (setting.place(at), setting.runs.strides[stride as usize].way.to);
        let (arrival, price) = (u64::from(stride) << 32 | u64::from(place), prices[place as usize]);
        if price == SHUT {
            return (arrival, SHUT);
        }
        let (price, watched) =
            (price & !WATCHED, self.sheets.decided(setting.runs.schemas.watched[to]));
        if self.sheets.has(watched, setting.model.size().stride(at) as u32) {
            self.announce(
                Node { plane: to, at },
                u64::from(cost) + u64::from(price),
                Cause::Stride(stride),
            );
        }
        (arrival, price)
    }

    fn announce(&mut self, node: Node, cost: u64, cause: Cause) {
        let known = self.events.entry(node).or_insert((u64::MAX, cause));
        if cost < known.0 {
            *known = (cost, cause);
            self.agenda.push(Reverse((cost, node)));
        }
    }

    /// The nodes from an event back to a start.
    fn way_back(&self, setting: Setting, mut node: Node) -> Vec<Node> {
        let (runs, mut way, mut cause) = (setting.runs, Vec::new(), self.events[&node].1);
        loop {
            way.push(node);
            (node, cause) = match cause {
                Cause::Start => return way,
                Cause::Portal(from) => (from, self.events[&from].1),
                Cause::Stride(index) => {
                    let stride = &runs.strides[index as usize];
                    let at = setting.on_grid(node.at - stride.way.by);
                    let by = |index: u32| {
                        (
                            Node { plane: runs.strides[index as usize].way.to, at },
                            Cause::Stride(index),
                        )
                    };
                    match stride
                        .origin
                        .map(|from| (from, from.checked_sub(runs.schemas.planes.len())))
                    {
                        None => by(index - 1),
                        Some((plane, None)) => {
                            (Node { plane, at }, self.events[&Node { plane, at }].1)
                        }
                        Some((_, Some(station))) => by(self.causes[station
                            * setting.padded.area() as usize
                            + setting.place(at) as usize]),
                    }
                }
            };
        }
    }
}
