//! Counts or lists the ways to a goal, or the cheapest of them.

use super::problem::Problem;
use crate::search::depth_first::DepthFirst;
use crate::search::job::{Finding, Job, counted};
use crate::search::shortest_ways::ShortestWays;
use crate::search::space::AnySpace;
use crate::search::tree::Exploration;

pub fn every_way(job: &mut Job, problem: Problem) -> Finding {
    let matcher = problem.matcher(job)?;
    depth_first(job, problem, problem.space(matcher.as_deref(), None), &|_, _| true, None)
}

/// Goes on with a search that has met its first goal, at the `least` cost.
pub fn shortest_ways(
    job: &mut Job,
    problem: Problem,
    (search, space): (&mut dyn Exploration, AnySpace),
    least: u64,
) -> Finding {
    job.known.count_at_least = job.known.count_at_least.max(1);
    while search.advance(&mut Vec::new())?.is_some_and(|bound| bound <= least) {}
    let ways = ShortestWays::new(search, space.fork(), least, job.budget)?;
    job.acted("counting through cheapest states", ways.len() as u64, "states on solutions");
    let cost = Some(least * problem.unit);
    if job.wants_routes() {
        return depth_first(job, problem, space, &|key, cost| ways.has(key, cost), cost);
    }
    Ok(counted(ways.total, cost))
}

fn depth_first(
    job: &mut Job,
    problem: Problem,
    mut space: AnySpace,
    is_wanted: &dyn Fn(&[u64], u64) -> bool,
    cost: Option<u64>,
) -> Finding {
    let (budget, wants_routes) = (job.budget, job.wants_routes());
    let mut emit = |path: &[u64]| job.emit(|| problem.route(path));
    let listener = wants_routes.then_some(&mut emit as _);
    let mut search =
        DepthFirst { space: &mut *space, budget, is_wanted, listener, found: 0, recalled: 0 };
    let (count, found, recalled) = (search.count(problem.starts), search.found, search.recalled);
    job.known.count_at_least = job.known.count_at_least.max(found);
    job.acted("depth-first count", recalled, "counts remembered");
    Ok(counted(count?, cost))
}
