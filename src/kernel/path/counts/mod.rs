//! Ways to count the simple paths of a graph without walking each.

mod acyclic;
mod frontier;
mod meters;
mod profile;
mod subsets;

use num_bigint::BigUint;

pub use self::acyclic::acyclic;
pub use self::frontier::Frontier;
pub use self::meters::Meters;
use super::graph::Graph;
use super::problem::PathProblem;
use crate::board::Bits;
use crate::search::Limit;
use crate::search::job::Job;

/// The number of solutions, if some way of merging paths suits.
pub fn merged(
    job: &mut Job,
    problem: &PathProblem,
    graph: &Graph,
    meters: &Meters,
) -> Result<Option<BigUint>, Limit> {
    let (demands, cells) = (&problem.demands, problem.demands.usable.count());
    let has_subsets = cells <= subsets::MOST_CELLS && demands.length.1 == u32::MAX;
    // Profiles multiply with the frontier's width, and subsets with the number of cells.
    let is_narrow = |frontier: &Frontier| match frontier.slots {
        slots if demands.is_tour() => slots <= 10 || cells > 2 * slots + 12,
        slots => cells > slots + 2,
    };
    match Frontier::new(problem, graph, meters) {
        Ok(frontier) if !has_subsets || is_narrow(&frontier) => {
            return frontier.count(job).map(Some);
        }
        Ok(_) => {}
        Err(why) => job.passed_over(frontier::METHOD, why),
    }
    has_subsets.then(|| subsets::count(job, problem, graph, meters)).transpose()
}
