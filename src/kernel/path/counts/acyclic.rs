//! Counts paths where none could return to a cell, so that the ways to a cell are just the sum of
//! the ways to the cells before it.

use num_bigint::BigUint;

use super::super::course::Course;
use super::super::network::Network;
use super::census::Ways;
use crate::board::{Bits, Cell, CellSet};
use crate::search::{Budget, Limit};

/// The paths from `starts` to an end by the moves that `keeps` accepts, given as from, to and cost;
/// `None` if those moves have a cycle.
pub fn count(
    course: &Course,
    network: &Network,
    starts: &CellSet,
    keeps: impl Fn(Cell, Cell, u64) -> bool,
    budget: &Budget,
) -> Result<Option<BigUint>, Limit> {
    let (demands, area, keeps) = (&course.demands, network.area as usize, &keeps);
    let sources = |to| network.inward[to].iter().filter(move |edge| keeps(edge.0, to, edge.1));
    budget.reserve(area * (4 + size_of::<Ways>()))?;
    // For each cell, how many of its moves lead to cells whose ways to an end are not yet known.
    let mut waiting = vec![0u32; area];
    demands.usable.cells().flat_map(sources).for_each(|edge| waiting[edge.0 as usize] += 1);
    let mut ready: Vec<Cell> =
        demands.usable.cells().filter(|&c| waiting[c as usize] == 0).collect();
    let (mut ways, mut total) = (vec![Ways::default(); area], Ways::default());
    let (mut left, mut meter) = (demands.usable.count(), budget.meter(1 << 12));
    while let Some(cell) = ready.pop() {
        meter.tick()?;
        left -= 1;
        let mut own = std::mem::take(&mut ways[cell as usize]);
        if demands.ends.contains(cell) {
            own.add(&Ways::ONE);
        }
        if starts.contains(cell) {
            total.add(&own);
        }
        for &(from, _) in sources(cell) {
            ways[from as usize].add(&own);
            waiting[from as usize] -= 1;
            ready.extend((waiting[from as usize] == 0).then_some(from));
        }
    }
    Ok((left == 0).then(|| total.exact()))
}

/// The number of cheapest paths, and their cost. Every move costs something, so the moves that
/// bring an end nearer by their full cost have no cycle, and those paths are made of them.
pub fn count_cheapest(
    course: &Course,
    network: &Network,
    budget: &Budget,
) -> Result<(BigUint, u64), Limit> {
    let distances = network.distances(&course.demands.ends, budget)?;
    let to_go = |cell: Cell| distances[cell as usize].0;
    let starts = || course.demands.starts.cells();
    let Some(least) = starts().map(to_go).min().filter(|&least| least < u64::MAX) else {
        return Ok(Default::default());
    };
    let nearest = starts().filter(|&cell| to_go(cell) == least).collect();
    let is_direct = |from, to, cost: u64| cost.checked_add(to_go(to)) == Some(to_go(from));
    Ok((count(course, network, &nearest, is_direct, budget)?.unwrap_or_default(), least))
}
