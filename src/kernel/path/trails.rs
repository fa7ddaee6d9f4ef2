//! Chooses the method for paths that spell nothing in particular.

use super::corridors::Corridors;
use super::counts::{self, Frontier, Meters};
use super::graph::Graph;
use super::problem::PathProblem;
use super::rotation;
use super::score::Score;
use super::walk::{self, Guidance};
use crate::board::Bits;
use crate::search::job::{Finding, Halt, Job};

pub fn solve(job: &mut Job, mut problem: PathProblem) -> Finding {
    let graph = Graph::new(&problem, &problem.demands.usable, job.budget)?;
    let is_tour = problem.demands.is_tour();
    if is_tour {
        let ends =
            |problem: &PathProblem| problem.demands.starts.count() + problem.demands.ends.count();
        let (before, is_possible) = (ends(&problem), graph.narrow_tour(&mut problem.demands));
        let left = if is_possible { ends(&problem) } else { 0 };
        job.acted("colouring", (before - left).into(), "starts and ends ruled out");
        if !is_possible {
            return Ok(None);
        }
    }
    let (problem, cells) = (&problem, u64::from(problem.demands.usable.count()));
    let is_plain = problem.conditions.late.is_none() && problem.conditions.closing.is_empty();
    let lists = problem.counts() && job.wants_routes();
    if is_plain
        && problem.counts()
        && !lists
        && let Some((count, cost)) = counts::acyclic(job, problem, &graph)?
    {
        return Ok(problem.answer(count, cost));
    }
    if is_plain && problem.demands.is_unmetered() && !lists {
        let score = Score::of(&problem.model, &problem.demands.usable);
        let is_wide = || {
            !Frontier::new(problem, &graph, &Meters::default())
                .is_ok_and(|it| it.slots <= job.budget.tuning.narrow_frontier)
        };
        if (score.is_some() || problem.counts() && !problem.minds_cost() && is_wide())
            && let Some(corridors) = Corridors::new(job, problem, &graph)
            && let Some(finding) = corridors.answer(job, score.as_ref())
        {
            return finding;
        }
    }
    let guidance = Guidance::new(job, problem, &graph)?;
    // What every solution costs, as far as the query cares.
    let tour_cost =
        graph.uniform_cost().filter(|_| is_tour && is_plain).map(|each| each * (cells - 1));
    let cost = if problem.minds_cost() { tour_cost } else { Some(0) };
    if let Some(cost) = cost.filter(|_| problem.measures_nothing() && !lists) {
        let trial = job.budget.tuning.trial_steps * (cells + 16);
        if let Some(count) = walk::attempt(job, &guidance, trial)? {
            return Ok(problem.answer(count, cost));
        }
        match Meters::new(problem, &graph) {
            Err(why) => job.passed_over("merging paths", why),
            Ok(meters) if problem.counts() => {
                if let Some(count) = counts::merged(job, problem, &graph, &meters)? {
                    return Ok(problem.answer(count, cost));
                }
            }
            Ok(meters) => {
                if let Some(exists) = find(job, &guidance, &meters)? {
                    return Ok(problem.answer(exists, cost));
                }
            }
        }
    }
    if problem.conditions.late.is_some() && !guidance.floods {
        return Err(Halt::Declined(
            "rules are evaluated at every move, and nothing cuts the paths".into(),
        ));
    }
    walk::answer(job, &guidance)
}

/// Whether there is a solution, which is emitted; `None` if only a full walk can tell.
fn find(job: &mut Job, guidance: &Guidance, meters: &Meters) -> Result<Option<bool>, Halt> {
    let (problem, graph, mut path) = (guidance.problem, guidance.graph, None);
    if problem.demands.is_tour() && graph.is_reversible() && meters.are_idle() {
        path = rotation::tour(job, problem, graph)?;
    }
    if path.is_none() {
        let frontier = Frontier::new(problem, graph, meters).ok();
        let is_narrow = frontier
            .as_ref()
            .is_some_and(|frontier| frontier.slots <= job.budget.tuning.narrow_frontier);
        if !is_narrow
            && let Some(count) = walk::attempt(job, guidance, job.budget.tuning.long_trial)?
        {
            return Ok(Some(count > 0));
        }
        let Some(frontier) = frontier else { return Ok(None) };
        path = frontier.find(job)?;
    }
    path.iter().try_for_each(|path| job.emit(|| PathProblem::route(path)))?;
    Ok(Some(path.is_some()))
}
