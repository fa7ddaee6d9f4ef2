//! The whole graph of moves between usable cells, for the methods that look at more than a path.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Index;

use super::course::Course;
use super::demands::Demands;
use super::moves::Moves;
use crate::board::{Bits, Cell, CellSet};
use crate::search::{Budget, Limit};

/// A list for each cell.
pub struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Index<Cell> for Lists<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, cell: Cell) -> &[T] {
        &self.items[self.starts[cell as usize] as usize..self.starts[cell as usize + 1] as usize]
    }
}

impl<T> Lists<T> {
    fn new(
        area: u32,
        budget: &Budget,
        mut fill: impl FnMut(Cell, &mut Vec<T>),
    ) -> Result<Self, Limit> {
        budget.reserve(4 * area as usize)?;
        let (mut starts, mut items) = (Vec::with_capacity(area as usize + 1), Vec::new());
        let mut asked = 0;
        starts.push(0);
        for cell in 0..area {
            fill(cell, &mut items);
            starts.push(u32::try_from(items.len()).map_err(|_| Limit::Memory)?);
            if items.len() + starts.len() > asked + (1 << 14) {
                asked = items.len() + starts.len();
                budget.spend(0)?;
                let may_grow = items.capacity() - items.len() < 1 << 15;
                budget.reserve(if may_grow { size_of_val(&items[..]) } else { 0 })?;
            }
        }
        Ok(Self { starts, items })
    }
}

/// The least cost from a cell to an end, then the fewest moves at that cost.
pub type Distance = (u64, u32);
pub const UNREACHABLE: Distance = (u64::MAX, u32::MAX);

pub struct Network {
    pub area: u32,
    /// Sorted, like the others.
    pub onward: Lists<Cell>,
    /// The moves onto each cell, with their costs, which are 0 unless the query minds them.
    pub inward: Lists<(Cell, u64)>,
    /// The cells joined by a move either way; `None` if every move can be taken back.
    either: Option<Lists<Cell>>,
}

impl Network {
    pub fn new(course: &Course, moves: &mut Moves, budget: &Budget) -> Result<Self, Limit> {
        let (area, usable) = (course.model.size().area(), &course.demands.usable);
        let (mut costs, minds_cost) = (Vec::new(), course.minds_cost());
        let onward = Lists::new(area, budget, |cell, onward| {
            if usable.contains(cell) {
                let edges = moves.leaving(&course.model, course.reading, cell);
                for twins in
                    edges.chunk_by(|a, b| a.to == b.to).filter(|e| usable.contains(e[0].to))
                {
                    onward.push(twins[0].to);
                    costs.extend(twins.iter().map(|edge| edge.cost).min().filter(|_| minds_cost));
                }
            }
        })?;
        budget.reserve(16 * onward.items.len() + 4 * area as usize)?;
        let mut starts = vec![0; area as usize + 1];
        onward.items.iter().for_each(|&to| starts[to as usize] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut items = vec![(0, 0); onward.items.len()];
        for from in (0..area).rev() {
            for &to in onward[from].iter().rev() {
                starts[to as usize] -= 1;
                items[starts[to as usize] as usize] = (from, costs.pop().unwrap_or(0));
            }
        }
        let inward = Lists { starts, items };
        let sources = |cell| inward[cell].iter().map(|edge: &(Cell, u64)| edge.0);
        let both = |cell, either: &mut Vec<Cell>| {
            let mut cells: Vec<Cell> = sources(cell).chain(onward[cell].iter().copied()).collect();
            cells.sort_unstable();
            cells.dedup();
            either.extend(cells);
        };
        let reversible = (0..area).all(|cell| sources(cell).eq(onward[cell].iter().copied()));
        let either = (!reversible).then(|| Lists::new(area, budget, both)).transpose()?;
        Ok(Self { area, onward, inward, either })
    }

    pub fn is_reversible(&self) -> bool {
        self.either.is_none()
    }

    #[inline(always)]
    pub fn neighbours(&self, cell: Cell) -> &[Cell] {
        &self.either.as_ref().unwrap_or(&self.onward)[cell]
    }

    /// The cost of every move, if they all cost the same.
    pub fn uniform_cost(&self) -> Option<u64> {
        let mut costs = self.inward.items.iter().map(|edge| edge.1);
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
            for &next in self.neighbours(cell) {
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
            |cell| self.neighbours(cell).iter().all(|near| is_light(near) != is_light(&cell));
        let light = cells.cells().all(swaps).then(|| cells.cells().filter(is_light).collect());
        (cells.cells().all(|cell| hops[cell as usize] < u32::MAX), light)
    }

    /// Narrows the starts and ends of a tour, and says whether any are left.
    ///
    /// A tour needs a connected graph, and passes through no cell that has one neighbour. If the cells
    /// have two colours, it alternates between them, which fixes the colour of each end given the other.
    pub fn narrow_tour(&self, demands: &mut Demands) -> bool {
        let (is_connected, light) = self.colouring(&demands.usable);
        let leaves = demands.usable.cells().filter(|&cell| self.neighbours(cell).len() < 2);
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
