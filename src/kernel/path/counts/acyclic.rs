//! Counts paths where none could return to a cell, so that the ways to a cell are just the sum of
//! the ways to the cells before it.

use num_bigint::BigUint;

use super::super::graph::Graph;
use super::super::problem::PathProblem;
use crate::board::{Bits, Cell, CellSet};
use crate::search::job::Job;
use crate::search::{Budget, Limit};

/// The paths from `starts` to an end by the moves that `keeps` accepts, given as from, to and cost;
/// `None` if those moves have a cycle.
fn count(
    problem: &PathProblem,
    graph: &Graph,
    starts: &CellSet,
    keeps: impl Fn(Cell, Cell, u64) -> bool,
    budget: &Budget,
) -> Result<Option<BigUint>, Limit> {
    let (demands, area, keeps) = (&problem.demands, graph.area as usize, &keeps);
    let sources = |to| graph.inward[to].iter().filter(move |edge| keeps(edge.0, to, edge.1));
    budget.reserve(area * (4 + size_of::<BigUint>()))?;
    // For each cell, how many of its moves lead to cells whose ways to an end are not yet known.
    let mut waiting = vec![0u32; area];
    demands.usable.cells().flat_map(sources).for_each(|edge| waiting[edge.0 as usize] += 1);
    let mut ready: Vec<Cell> =
        demands.usable.cells().filter(|&c| waiting[c as usize] == 0).collect();
    let (mut ways, mut total) = (vec![BigUint::ZERO; area], BigUint::ZERO);
    let (mut left, mut meter) = (demands.usable.count(), budget.meter(1 << 12));
    while let Some(cell) = ready.pop() {
        meter.tick()?;
        left -= 1;
        let mut own = std::mem::take(&mut ways[cell as usize]);
        if demands.ends.contains(cell) {
            own += 1u8;
        }
        if starts.contains(cell) {
            total += &own;
        }
        for &(from, _) in sources(cell) {
            ways[from as usize] += &own;
            waiting[from as usize] -= 1;
            ready.extend((waiting[from as usize] == 0).then_some(from));
        }
    }
    Ok((left == 0).then_some(total))
}

/// The number of solutions and their cost, if any trail will do and the moves that matter have no
/// cycle. So it is for the cheapest paths: every move costs something, and those paths are made of
/// the moves that bring an end nearer by their full cost.
pub fn acyclic(
    job: &mut Job,
    problem: &PathProblem,
    graph: &Graph,
) -> Result<Option<(BigUint, u64)>, Limit> {
    let (demands, budget) = (&problem.demands, job.budget);
    if !demands.is_free() || graph.is_reversible() && !problem.minds_cost() {
        return Ok(None);
    }
    let distances =
        problem.minds_cost().then(|| graph.distances(&demands.ends, budget)).transpose()?;
    let to_go = |cell: Cell| distances.as_ref().map_or(0, |all| all[cell as usize].0);
    let least = demands.starts.cells().map(to_go).min().unwrap_or(0);
    let nearest = demands.starts.cells().filter(|&cell| to_go(cell) == least).collect();
    let is_direct = |from, to, cost: u64| cost.checked_add(to_go(to)) == Some(to_go(from));
    let count = count(problem, graph, &nearest, is_direct, budget)?;
    if count.is_some() {
        job.acted("counting in topological order", demands.usable.count().into(), "cells");
    }
    Ok(count.map(|count| (count, least)))
}
