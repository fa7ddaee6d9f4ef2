//! The searches for `any` and for the cheapest solutions, where a plug-in has a strong lower bound.

use std::sync::Arc;

use super::blind::{both_ends, distances, uses_something_up};
use super::goal_states;
use super::problem::Problem;
use super::queries::{self, explore, found};
use crate::guidance::GroundTask;
use crate::guidance::pdbs::{Cache, PatternDatabases, Tiles};
use crate::guidance::pushing::{Purpose, Pushing};
use crate::guidance::symmetry::Group;
use crate::model::{Automorphism, Query};
use crate::search::best_first::{BestFirst, Order};
use crate::search::bidirectional::{Bidirectional, Terms};
use crate::search::ida::{Ida, Iteration};
use crate::search::job::{Finding, Job, counted};
use crate::search::space::{AnySpace, Estimator, Guided};
use crate::search::tree::Exploration;
use crate::search::{Answer, Limit};

/// How much more a greedy search makes of the estimate than of the cost so far.
const GREED: u64 = 16;
const GREED_WITH_DEADLOCKS: u64 = 4;
/// What a state takes that IDA* makes, and one that a best-first search expands, in the unit in
/// which tables are priced.
const EFFORT_OF_DEEPENING: u64 = 3;
const EFFORT_OF_REMEMBERING: u64 = 16;

/// `None` if no plug-in has one.
pub fn solve(
    job: &mut Job,
    problem: Problem,
    task: GroundTask,
    databases: &mut Option<Arc<Cache>>,
) -> Option<Finding> {
    match Tiles::new(task) {
        Ok(tiles) => {
            return Some(by_patterns(job, problem, task, databases.insert(Cache::of(tiles))));
        }
        Err(reason) => job.passed_over("pattern databases", reason),
    }
    if let Some(finding) = by_pushing(job, problem, task) {
        return Some(finding);
    }
    // Where moves use something up, the bound is far below what is left to do.
    let fixed = Some(&task.compiled.goal_bits[0]).filter(|_| !uses_something_up(&job.model))?;
    let system = goal_states::system(task, Some(fixed))?;
    let bound = system.heuristic(task)?;
    job.using("linear algebra over GF(2)");
    let group = symmetries(job, problem, |_| true);
    Some(best_first(job, problem, Estimator::of(bound), group.as_ref()))
}

/// Ways are counted state by state, so a query that counts them gets none.
fn symmetries<'a>(
    job: &mut Job,
    problem: Problem<'a>,
    is_wanted: impl Fn(&Automorphism) -> bool,
) -> Option<Group<'a>> {
    let counts = matches!(job.model.logic.query, Query::Every { .. });
    if counts { None } else { problem.symmetries(job, is_wanted) }
}

/// A*, or a greedy search if any solution will do.
pub fn best_first(
    job: &mut Job,
    problem: Problem,
    ahead: Estimator,
    group: Option<&Group>,
) -> Finding {
    let matcher = problem.matcher(job)?;
    one_end(job, problem, Guided::new(problem.space(matcher.as_deref(), group), ahead), GREED)
}

fn one_end(job: &mut Job, problem: Problem, guided: Guided, greed: u64) -> Finding {
    let is_any = matches!(job.model.logic.query, Query::Any);
    job.using(if is_any { "greedy search" } else { "A*" });
    let (space, order) =
        (guided.space.fork(), if is_any { Order::Greedy(greed) } else { Order::Cheapest });
    let mut search = BestFirst::new(guided, problem.starts, order, job.budget)?;
    search.runs_ahead = problem.has_costs && matches!(job.model.logic.query, Query::Shortest);
    explore(job, problem, (&mut search, space), &mut |_| Ok(()))
}

fn by_patterns(job: &mut Job, problem: Problem, task: GroundTask, cache: &Arc<Cache>) -> Finding {
    let (query, tiles) = (&job.model.logic.query, &cache.tiles);
    let start = task.only_start().map(|start| tiles.arrangement(&task.compiled.layout, start));
    let is_solvable =
        cache.parity.as_ref().zip(start).and_then(|(parity, start)| parity.decides(&start));
    let (is_any, wants_routes) = (matches!(query, Query::Any), job.wants_routes());
    if let Some(is_solvable) = is_solvable {
        job.using("permutation parity");
        if !is_solvable || is_any && !wants_routes {
            return Ok(is_solvable.then_some(Answer::Exists));
        }
    }
    job.using("pattern databases");
    // The solution of a best-first search depends on the tables, which other boards must not alter.
    let own = || {
        let cache = if wants_routes { Cache::new(tiles.clone()).into() } else { Arc::clone(cache) };
        PatternDatabases::new(task, cache, EFFORT_OF_REMEMBERING).map(Estimator::of)
    };
    let counts = matches!(query, Query::Every { .. });
    let is_free = task.ground.operators.iter().any(|listed| listed.operator.cost == 0);
    if is_any || is_free || counts && wants_routes || !tiles.suit_deepening(is_solvable.is_some()) {
        let group = symmetries(job, problem, |_| true);
        return best_first(job, problem, own()?, group.as_ref());
    }
    job.using("IDA*");
    let (matcher, budget) = (problem.matcher(job)?, job.budget);
    let space = || problem.space(matcher.as_deref(), None);
    let bound = Estimator::of(PatternDatabases::new(task, Arc::clone(cache), EFFORT_OF_DEEPENING)?);
    let mut search = Ida::new(Guided::new(space(), bound), problem.starts, counts, budget);
    // Iterations would go on for ever if there were no solution, so a greedy search runs beside.
    let (mut doubt, mut is_solvable, mut work) = (None, is_solvable.is_some(), 0);
    loop {
        match search.iterate()? {
            Iteration::Unsolvable => return Ok(None),
            Iteration::Found(_, ways) if counts => {
                return Ok(counted(ways, Some(search.bound * problem.unit)));
            }
            Iteration::Found(path, _) => return found(job, problem, search.bound, || Ok(path)),
            Iteration::Deeper => budget.prove(search.bound * problem.unit),
        }
        work += search.work;
        if !is_solvable && work > budget.tuning.unconfirmed_states {
            let greedy = match &mut doubt {
                Some(greedy) => greedy,
                None => doubt.insert(BestFirst::new(
                    Guided::new(space(), own()?),
                    problem.starts,
                    Order::Greedy(GREED),
                    budget,
                )?),
            };
            match finds_goal(greedy, work / 64)? {
                Some(false) => return Ok(None),
                Some(true) => (doubt, is_solvable) = (None, true),
                None => {}
            }
        }
    }
}

/// Whether there is a solution, if a search tells before it has expanded so many states.
fn finds_goal(search: &mut BestFirst, most: u64) -> Result<Option<bool>, Limit> {
    let mut goals = Vec::new();
    while search.expanded <= most {
        if search.advance(&mut goals)?.is_none() || !goals.is_empty() {
            return Ok(Some(!goals.is_empty()));
        }
    }
    Ok(None)
}

fn by_pushing(job: &mut Job, problem: Problem, task: GroundTask) -> Option<Finding> {
    let (query, layout) = (&job.model.logic.query, &task.compiled.layout);
    let agent = Pushing::agent(task);
    (agent.is_some() || Pushing::has_boxes(task)).then_some(())?;
    let seeks_one =
        (!matches!(query, Query::Every { .. })).then_some(matches!(query, Query::Shortest));
    let start = task.only_start().filter(|_| seeks_one.is_some());
    let ends = start.and_then(|_| both_ends(job, task));
    // The bound on the way back to the start must be the same for all the images of a state.
    let pieces = start
        .filter(|_| ends.is_some())
        .map(|start| layout.unpack(start).pieces)
        .unwrap_or_default();
    let boxes = || pieces.iter().filter(|piece| Some(piece.form) != agent);
    let group = symmetries(job, problem, |map| {
        boxes().all(|&piece| pieces.contains(&map.placement(piece)))
    });
    let purpose =
        Purpose { seeks_one, reversed: ends.as_ref().map(|ends| &ends.0), group: group.as_ref() };
    let pushing = match Pushing::new(task, purpose) {
        Ok(pushing) => pushing,
        Err(limit) => return Some(Err(limit.into())),
    };
    for (method, reason) in [
        ("matching of boxes to targets", pushing.estimators.as_ref().err()),
        ("walks as part of the next move", pushing.spaces.as_ref().err()),
    ] {
        match reason {
            Some(reason) => job.passed_over(method, reason.clone()),
            None => job.using(method),
        }
    }
    (pushing.estimators.is_ok() || pushing.spaces.is_ok()).then_some(())?;
    Some(push(job, problem, task, (pushing, purpose), ends.as_ref().map(|ends| &ends.1[..])))
}

fn push(
    job: &mut Job,
    problem: Problem,
    task: GroundTask,
    (pushing, purpose): (Pushing, Purpose),
    goals: Option<&[u64]>,
) -> Finding {
    let (budget, is_any, mut matchers) =
        (job.budget, purpose.seeks_one == Some(false), (None, None));
    let Pushing { estimators, spaces, step } = pushing;
    let (forwards, backwards): (AnySpace, Option<AnySpace>) =
        if let Ok((forwards, backwards)) = spaces {
            (forwards, backwards)
        } else {
            matchers.0 = problem.matcher(job)?;
            matchers.1 = purpose
                .reversed
                .map(|ground| problem.matcher_of(ground))
                .transpose()?
                .and_then(Result::ok);
            let backwards =
                matchers.1.as_ref().map(|matcher| problem.space(Some(matcher), purpose.group));
            (problem.space(matchers.0.as_deref(), purpose.group), backwards)
        };
    match (estimators, backwards.zip(goals)) {
        (Ok([forth, back]), Some((backwards, goals))) => {
            let order = if is_any { Order::Greedy(GREED_WITH_DEADLOCKS) } else { Order::Balanced };
            let side = |space, [ahead, behind]: [_; 2], starts| {
                let behind = if is_any { Estimator::default() } else { behind };
                BestFirst::new(Guided { space, ahead, behind }, starts, order, budget)
            };
            let sides = [side(forwards, forth, problem.starts)?, side(backwards, back, goals)?];
            let search = Bidirectional::new(sides, Terms { any: is_any, step, least_move: 0 });
            queries::meet(job, problem, search, &mut |_| Ok(()))
        }
        (Ok([[ahead, _], _]), None) => {
            one_end(job, problem, Guided::new(forwards, ahead), GREED_WITH_DEADLOCKS)
        }
        (Err(_), _) => {
            let ahead = Estimator::of(distances(task, false)?);
            one_end(job, problem, Guided::new(forwards, ahead), GREED_WITH_DEADLOCKS)
        }
    }
}
