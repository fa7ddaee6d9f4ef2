//! The cheapest walks from each waypoint to each other, for every word at once.
//!
//! The word stays the same along a leg, so a leg never turns back, and is of no use if another that
//! costs no more is open whenever it is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use super::declined;
use super::terrain::{Arc, GOAL, START, Terrain, WAYPOINT};
use super::word::Cube;
use crate::board::Cell;
use crate::search::Budget;
use crate::search::job::Halt;
use crate::search::lists::Lists;

pub const LANES: usize = 32;
/// The cost of a leg that does not exist. Sums of two costs do not overflow.
pub const NO_WAY: u64 = 1 << 62;
const NONE: u32 = u32::MAX;
/// A walk that has no choice is cut after so many arcs, in case it goes round in a circle.
const LONGEST: usize = 1 << 10;
/// For each node, on average.
const MOST_LABELS: usize = 16;

/// At most one leg to each waypoint of a block.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Bundle {
    pub costs: [u64; LANES],
    pub cares: [u64; LANES],
    pub values: [u64; LANES],
}

pub struct Legs {
    /// By waypoint, and then by block of `LANES` waypoints.
    pub from: Lists<Bundle>,
    pub count: u64,
}

/// The nodes that the `roots` lead to, with those that offer no choice passed through and dead ends
/// left out. They are numbered as they are found, and so are the roots.
fn contract(
    nodes: usize,
    roots: &mut [u32],
    arcs_of: impl Fn(u32, Option<u32>, &mut Vec<(Arc, u32)>),
    budget: &Budget,
) -> Result<Lists<Arc>, Halt> {
    let (mut numbers, mut found) = (vec![NONE; nodes], Vec::new());
    let mut number = |node: u32, found: &mut Vec<u32>| {
        if numbers[node as usize] == NONE {
            numbers[node as usize] = found.len() as u32;
            found.push(node);
        }
        numbers[node as usize]
    };
    for root in roots {
        *root = number(*root, &mut found);
    }
    let (mut graph, mut meter) = (Lists::new(), budget.meter(1 << 12));
    let (mut firsts, mut onward, mut arcs) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(&from) = found.get(graph.len() as usize) {
        arcs_of(from, None, &mut firsts);
        'arcs: for (mut arc, mut last) in firsts.drain(..) {
            for _ in 0..LONGEST {
                if arc.to == from {
                    continue 'arcs;
                } else if arc.to >= WAYPOINT {
                    break;
                }
                meter.pause()?;
                onward.clear();
                arcs_of(arc.to, Some(last), &mut onward);
                let mut open = onward.iter().filter(|it| it.0.cube.and(arc.cube).is_some());
                let Some(&(next, before)) = open.next() else { continue 'arcs };
                let (None, Some(cube)) = (open.next(), arc.cube.and(next.cube)) else { break };
                (arc, last) = (Arc { to: next.to, cost: arc.cost + next.cost, cube }, before);
            }
            arc.to = if arc.to < WAYPOINT { number(arc.to, &mut found) } else { arc.to };
            arcs.push(arc);
        }
        graph.try_push(&arcs, budget)?;
        arcs.clear();
    }
    Ok(graph)
}

impl Legs {
    pub fn new(terrain: &Terrain, budget: &Budget) -> Result<Self, Halt> {
        let mut roots: Vec<u32> = terrain.waypoints.iter().skip(START).map(|it| it.0).collect();
        let mut graph = contract(
            terrain.area(),
            &mut roots,
            |cell, back, arcs| terrain.arcs(cell, back, true, arcs),
            budget,
        )?;
        loop {
            let arcs_of = |node, back, arcs: &mut Vec<_>| {
                arcs.extend(
                    graph[node].iter().filter(|arc| Some(arc.to) != back).map(|&arc| (arc, node)),
                );
            };
            let smaller = contract(graph.len() as usize, &mut roots, arcs_of, budget)?;
            if std::mem::replace(&mut graph, smaller).total() <= graph.total() + graph.total() / 8 {
                break;
            }
        }
        let (mut legs, mut labels) = (Self { from: Lists::new(), count: 0 }, Labels::default());
        let (count, mut bundles) = (terrain.waypoints.len(), Vec::<Bundle>::new());
        (0..count.div_ceil(LANES)).for_each(|_| legs.from.push(&[]));
        for root in roots {
            labels.spread(&graph, count, root, budget)?;
            for &(cube, ()) in &terrain.anywhere {
                labels.offer(graph.len() + GOAL as u32, 0, cube);
            }
            for waypoint in 0..count {
                let lane = waypoint % LANES;
                for (at, Arc { cost, cube, .. }) in
                    labels.at(graph.len() + waypoint as u32).enumerate()
                {
                    if at == bundles.len() {
                        bundles.push(Bundle { costs: [NO_WAY; LANES], ..Bundle::default() });
                    }
                    let Bundle { costs, cares, values } = &mut bundles[at];
                    (costs[lane], cares[lane], values[lane]) = (cost, cube.care, cube.value);
                    legs.count += 1;
                }
                if lane + 1 == LANES || waypoint + 1 == count {
                    legs.from.try_push(&bundles, budget)?;
                    bundles.clear();
                }
            }
        }
        Ok(legs)
    }
}

/// The walks from one node of which none makes another useless. The waypoints come after the nodes.
#[derive(Default)]
struct Labels {
    /// Each with the next at its node. One that has been outdone leads nowhere.
    all: Vec<(Arc, u32)>,
    firsts: Vec<u32>,
}

impl Labels {
    fn at(&self, node: u32) -> impl Iterator<Item = Arc> {
        let first = self.all.get(self.firsts[node as usize] as usize);
        std::iter::successors(first, |it| self.all.get(it.1 as usize)).map(|it| it.0)
    }

    fn spread(
        &mut self,
        graph: &Lists<Arc>,
        waypoints: usize,
        root: u32,
        budget: &Budget,
    ) -> Result<(), Halt> {
        self.all.clear();
        self.firsts.clear();
        self.firsts.resize(graph.len() as usize + waypoints, NONE);
        self.offer(root, 0, Cube::ALL);
        let (mut done, mut meter) = (0, budget.meter(1 << 12));
        while let Some(&(walk, _)) = self.all.get(done) {
            done += 1;
            if done > MOST_LABELS * self.firsts.len() {
                return Err(declined("the walks between two waypoints have too many cases"));
            } else if walk.to < graph.len() {
                meter.pause()?;
                budget.grow(&mut self.all, graph[walk.to].len())?;
                for arc in &graph[walk.to] {
                    let to =
                        if arc.to < WAYPOINT { arc.to } else { arc.to - WAYPOINT + graph.len() };
                    walk.cube
                        .and(arc.cube)
                        .inspect(|&cube| self.offer(to, walk.cost + arc.cost, cube));
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn offer(&mut self, to: u32, cost: u64, cube: Cube) {
        let (mut at, mut before) = (self.firsts[to as usize], NONE);
        while let Some(&(known, next)) = self.all.get(at as usize) {
            if known.cost <= cost && known.cube.includes(cube) {
                return;
            } else if cost <= known.cost && cube.includes(known.cube) {
                self.all[at as usize].0.to = NONE;
                *self
                    .all
                    .get_mut(before as usize)
                    .map_or(&mut self.firsts[to as usize], |it| &mut it.1) = next;
            } else {
                before = at;
            }
            at = next;
        }
        let next = std::mem::replace(&mut self.firsts[to as usize], self.all.len() as u32);
        self.all.push((Arc { to, cost, cube }, next));
    }
}

/// Lengthens a walk of cells and words by a cheapest leg to a waypoint, which must have one.
pub fn walk(terrain: &Terrain, word: u64, waypoint: usize, walk: &mut Vec<(Cell, u64)>) {
    if waypoint == GOAL && terrain.anywhere.iter().any(|it| it.0.has(word)) {
        return;
    }
    let (start, end) = (walk[walk.len() - 1].0, WAYPOINT | waypoint as u32);
    let (mut known, mut arcs) =
        (HashMap::<u32, (u64, Cell)>::from_iter([(start, (0, start))]), Vec::new());
    known.reserve(terrain.area().min(1 << 10));
    let mut open = BinaryHeap::from([Reverse((0, start))]);
    while let Some(Reverse((cost, from))) = open.pop().filter(|it| it.0.1 != end) {
        if from < WAYPOINT && known[&from].0 == cost {
            terrain.arcs(from, None, false, &mut arcs);
        }
        for (arc, _) in arcs.drain(..).filter(|it| it.0.cube.has(word)) {
            let least = known.entry(arc.to).or_insert((NO_WAY, from));
            if cost + arc.cost < least.0 {
                *least = (cost + arc.cost, from);
                open.push(Reverse((least.0, arc.to)));
            }
        }
    }
    let back = std::iter::successors(Some(known[&end].1), |cell| Some(known[cell].1));
    let (first, (cell, change)) = (walk.len(), terrain.waypoints[waypoint]);
    walk.extend(back.take_while(|&cell| cell != start).map(|cell| (cell, word)));
    walk[first..].reverse();
    walk.extend((waypoint != GOAL).then_some((cell, change.apply(word))));
}
