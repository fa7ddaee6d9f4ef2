//! Chooses a way to count the simple paths of a graph without walking each.

mod acyclic;
mod census;
mod frontier;
mod profile;
mod subsets;

use num_bigint::BigUint;

use super::course::Course;
use super::network::Network;
use crate::board::Bits;
use crate::search::Limit;
use crate::search::job::Job;
pub use frontier::Frontier;

/// The number of paths that meet the demands, if some method suits.
pub fn count(job: &mut Job, course: &Course, network: &Network) -> Result<Option<BigUint>, Limit> {
    let demands = &course.demands;
    if demands.is_free()
        && !network.is_reversible()
        && let Some(count) =
            acyclic::count(course, network, &demands.starts, |_, _, _| true, job.budget)?
    {
        job.using("count without cycles");
        return Ok(Some(count));
    }
    let cells = demands.usable.count();
    let has_subsets =
        cells <= subsets::MOST_CELLS && demands.quotas.is_empty() && demands.length.1 == u32::MAX;
    // Profiles multiply with the frontier's width, and subsets with the number of cells.
    let is_narrow = |frontier: &Frontier| match frontier.width {
        width if demands.is_tour() => width <= 8 || cells > 2 * width + 16,
        width => cells > width + 4,
    };
    let frontier = Frontier::new(course, network);
    if let Some(frontier) = frontier.filter(|frontier| !has_subsets || is_narrow(frontier)) {
        job.using("frontier count");
        return frontier.count(job.budget).map(Some);
    }
    if has_subsets {
        job.using("count by cells left");
        return subsets::count(course, network, job.budget).map(Some);
    }
    Ok(None)
}

/// The number of cheapest paths and their cost, where any trail will do.
pub fn count_cheapest(
    job: &mut Job,
    course: &Course,
    network: &Network,
) -> Result<(BigUint, u64), Limit> {
    job.using("count along cheapest moves");
    acyclic::count_cheapest(course, network, job.budget)
}
