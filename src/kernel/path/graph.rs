//! The graph of the piece's moves, from the grounder, and what can be told from it alone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexSet;

use super::demands::Demands;
use super::problem::PathProblem;
use crate::board::{Bits, Cell, CellSet, Offset};
use crate::kernel::ordinary::Ordinary;
use crate::model::{Placement, Scene};
use crate::search::job::Halt;
use crate::search::lists::Lists;
use crate::search::{Budget, Limit};
use crate::task::ground::{Grounder, Site, Steps};

/// A graph that might have more arcs is not listed.
const MOST_ARCS: u64 = 1 << 25;

/// A move, apart from the cell that it leaves.
#[derive(Clone, Copy, Default)]
pub struct Arc {
    pub to: Cell,
    /// An index into the ways.
    pub way: u32,
    /// A lower bound, if it depends on the path; 0 unless the query minds it.
    pub cost: u64,
}

/// The least cost from a cell to an end, then the fewest moves at that cost.
pub type Distance = (u64, u32);
const UNREACHABLE: Distance = (u64::MAX, u32::MAX);

pub struct Graph {
    pub area: u32,
    /// Sorted, like the others.
    pub onward: Lists<Arc>,
    /// The moves onto each cell, with their costs.
    pub inward: Lists<(Cell, u64)>,
    /// The cells joined by a move either way.
    pub neighbours: Lists<Cell>,
    /// Rules, each with the step that gives `ahead`.
    pub ways: IndexSet<(usize, Option<Offset>), foldhash::fast::FixedState>,
}

impl Graph {
    /// The moves between some cells.
    pub fn new(problem: &PathProblem, cells: &CellSet, budget: &Budget) -> Result<Self, Halt> {
        let (model, area) = (&problem.model, problem.model.size().area());
        let grounder = Grounder::new(model, false, budget);
        if !grounder.aimed.is_empty() || model.breadth().saturating_mul(area.into()) > MOST_ARCS {
            return Err(Halt::Declined("there are too many moves to list".into()));
        }
        let (mut steps, mut scene, mut arcs) = (Steps::default(), Scene::default(), Vec::new());
        let (mut onward, mut ways, mut meter) =
            (Lists::new(), IndexSet::default(), budget.meter(256));
        let mut ground = |anchor, arcs: &mut Vec<Arc>| {
            meter.pause()?;
            grounder.ground(
                Site::Piece(Placement { anchor, form: 0 }),
                &mut steps,
                &mut scene,
                budget,
            )?;
            for operator in steps.unhindered() {
                let way = ways.insert_full((operator.rule, operator.heading)).0 as u32;
                let cost = if problem.minds_cost() { operator.cost } else { 0 };
                let to = operator.added[0].anchor;
                arcs.extend(cells.contains(to).then_some(Arc { to, way, cost }));
            }
            Ok::<_, Limit>(())
        };
        // The moves of the plain cells, each with the bit of its direction and with `to` from 0.
        let (ordinary, mut usual) = (Ordinary::new(&grounder, cells, &[], budget)?, Vec::new());
        for (way, (&(by, _), from)) in ordinary.ways.iter().zip(ordinary.examples()).enumerate() {
            ground(from, &mut arcs)?;
            let own =
                arcs.drain(..).map(|arc| (1 << way, Arc { to: arc.to.wrapping_sub(from), ..arc }));
            usual.extend(own.filter(|it| it.1.to == model.size().stride(by) as Cell));
        }
        for (anchor, exits) in (0..area).zip(ordinary.exits(area)) {
            if exits != 0 {
                let open = usual.iter().filter(|it| exits & it.0 != 0);
                arcs.extend(open.map(|&(_, arc)| Arc { to: anchor.wrapping_add(arc.to), ..arc }));
            } else if cells.contains(anchor) {
                ground(anchor, &mut arcs)?;
            }
            arcs.sort_unstable_by_key(|arc| (arc.to, arc.cost, arc.way));
            let moves = arcs.len();
            arcs.dedup_by_key(|arc| arc.to);
            if arcs.len() < moves && problem.conditions.late.is_some() {
                return Err(Halt::Declined("two moves between the same cells may differ".into()));
            }
            onward.try_push(&arcs, budget)?;
            arcs.clear();
        }
        budget.reserve(16 * onward.total() + 4 * area as usize)?;
        let reversed = onward.pairs().map(|(from, arc)| (arc.to, (from, arc.cost)));
        let (inward, mut neighbours, mut near) =
            (Lists::grouped(area as usize, &reversed), Lists::new(), Vec::new());
        drop(reversed);
        for cell in 0..area {
            near.clear();
            near.extend(
                inward[cell].iter().map(|arc| arc.0).chain(onward[cell].iter().map(|arc| arc.to)),
            );
            near.sort_unstable();
            near.dedup();
            neighbours.try_push(&near, budget)?;
        }
        Ok(Self { area, onward, inward, neighbours, ways })
    }

    pub fn is_reversible(&self) -> bool {
        self.neighbours.total() == self.onward.total()
    }

    /// The cost of every move, if they all cost the same.
    pub fn uniform_cost(&self) -> Option<u64> {
        let mut costs = self.onward.pairs().map(|(_, arc)| arc.cost);
        let first = costs.next().unwrap_or(0);
        costs.all(|cost| cost == first).then_some(first)
    }

    /// Ignoring the trail only adds ways, so these are lower bounds.
    pub fn distances(&self, ends: &CellSet, budget: &Budget) -> Result<Vec<Distance>, Limit> {
        budget.reserve(self.area as usize * size_of::<Distance>())?;
        let mut distances = vec![UNREACHABLE; self.area as usize];
        ends.cells().for_each(|end| distances[end as usize] = (0, 0));
        let mut open: BinaryHeap<_> = ends.cells().map(|end| Reverse(((0, 0), end))).collect();
        let mut meter = budget.meter(1 << 12);
        while let Some(Reverse((distance, cell))) = open.pop() {
            meter.pause()?;
            if distance == distances[cell as usize] {
                for &(from, cost) in &self.inward[cell] {
                    let further = (distance.0 + cost, distance.1 + 1);
                    if further < distances[from as usize] {
                        distances[from as usize] = further;
                        open.push(Reverse((further, from)));
                    }
                }
            }
        }
        Ok(distances)
    }

    /// The fewest moves, taken either way, between each cell and one of `sources`.
    pub fn hops_from(&self, sources: impl Iterator<Item = Cell>) -> Vec<u32> {
        let mut hops = vec![u32::MAX; self.area as usize];
        let mut found: Vec<Cell> = sources.collect();
        for &cell in &found {
            hops[cell as usize] = 0;
        }
        let mut done = 0;
        while let Some(&cell) = found.get(done) {
            for &next in &self.neighbours[cell] {
                if hops[next as usize] == u32::MAX {
                    hops[next as usize] = hops[cell as usize] + 1;
                    found.push(next);
                }
            }
            done += 1;
        }
        hops
    }

    /// Whether the cells are connected; if so, one of two colours that every move swaps, if any do.
    pub fn colouring(&self, cells: &CellSet) -> (bool, Option<CellSet>) {
        let hops = self.hops_from(cells.first().into_iter());
        let is_light = |&cell: &Cell| hops[cell as usize].is_multiple_of(2);
        let swaps =
            |cell| self.neighbours[cell].iter().all(|near| is_light(near) != is_light(&cell));
        let light = cells.cells().all(swaps).then(|| cells.cells().filter(is_light).collect());
        (cells.cells().all(|cell| hops[cell as usize] < u32::MAX), light)
    }

    /// Narrows the starts and ends of a tour, and says whether any are left.
    ///
    /// A tour needs a connected graph, and passes through no cell that has one neighbour. If the
    /// cells have two colours, it alternates between them, which fixes the colour of each end given
    /// the other.
    pub fn narrow_tour(&self, demands: &mut Demands) -> bool {
        let (is_connected, light) = self.colouring(&demands.usable);
        let leaves = demands.usable.cells().filter(|&cell| self.neighbours[cell].len() < 2);
        if !is_connected || leaves.count() > 2 {
            return false;
        }
        if let Some(light) = light {
            let dark = demands.usable.minus(&light);
            let pairs: &[_] = match i64::from(light.count()) - i64::from(dark.count()) {
                0 => &[[&light, &dark], [&dark, &light]],
                1 => &[[&light, &light]],
                -1 => &[[&dark, &dark]],
                _ => &[],
            };
            let (starts, ends) = (&demands.starts, &demands.ends);
            let met = pairs.iter().filter(|[first, last]| starts.meets(first) && ends.meets(last));
            let [first, last] = [0, 1].map(|side| {
                met.clone().fold(CellSet::default(), |all, pair| all.union(pair[side]))
            });
            (demands.starts, demands.ends) =
                (starts.intersection(&first), ends.intersection(&last));
        }
        !demands.starts.is_empty()
    }
}
