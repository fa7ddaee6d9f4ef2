//! The searches for tasks of which little is known but their moves.

use std::sync::Arc;

use super::problem::Problem;
use super::queries::{self, Overseer, explore, minds_cost};
use super::{goal_states, guided};
use crate::exec::Compiled;
use crate::exec::layout::Encoding;
use crate::guidance::clock::{Timeless, clock};
use crate::guidance::distances::{Distances, PieceDistances};
use crate::guidance::symmetry::Group;
use crate::guidance::{Count, GroundTask};
use crate::model::{Among, Model, Placement, Query};
use crate::search::Limit;
use crate::search::best_first::{BestFirst, Order};
use crate::search::bidirectional::{Bidirectional, Terms};
use crate::search::breadth_first::BreadthFirst;
use crate::search::job::{Finding, Halt, Job};
use crate::search::space::{AnySpace, Estimator, Guided, as_starts};
use crate::task::ground::{Ground, Operator};

/// A search begins again with the pieces' distances if they would spare it all but this share.
const SHARE_WORTH_A_RESTART: u64 = 8;

pub fn solve(job: &mut Job, problem: Problem) -> Finding {
    let query = &job.model.logic.query;
    let (is_any, task) = (matches!(query, Query::Any), problem.task.ok());
    if is_any && uses_something_up(&job.model) {
        return dive(job, problem);
    }
    let counts = matches!(query, Query::Every { among: Among::Shortest, .. });
    let group = if counts { None } else { problem.symmetries(job, |_| true) };
    let (group, task) = (group.as_ref(), task.filter(|_| is_any || minds_cost(query)));
    let ends = task.filter(|_| !counts).and_then(|task| both_ends(job, task));
    let seeks_nearest = is_any || minds_cost(query);
    let is_informed = || {
        task.is_some_and(is_informed)
            || seeks_nearest && problem.review.is_some_and(|it| it.0.distances(true).is_some())
    };
    if ends.is_some() || !problem.has_costs || !is_informed() {
        let mut history = History {
            problem: seeks_nearest.then_some(problem),
            estimate: None,
            states: Vec::new(),
        };
        let is_two_sided = ends.is_some();
        match search(job, problem, group, ends.as_ref(), &mut |bound| {
            history.note(bound, is_two_sided)
        }) {
            Err(Halt::Declined(_)) => {}
            finding => return finding,
        }
    }
    job.using("distances of the pieces");
    guided::best_first(job, problem, estimator(problem)?, group)
}

/// The distances of the pieces, as far as they are known.
fn estimator(problem: Problem) -> Result<Estimator, Limit> {
    let own =
        problem.review.and_then(|review| review.0.distances(problem.has_costs)).map(Estimator::of);
    let distances = problem.task.ok().map(|task| distances(task, false)).transpose()?;
    Ok(distances.map(Estimator::of).or(own).unwrap_or_default())
}

/// Where moves use something up, solutions tend to be long and all of one length.
pub fn uses_something_up(Model { logic, mechanics, .. }: &Model) -> bool {
    logic.tracks.trail
        || mechanics.transitions.iter().any(|change| change.removes.len() != change.adds.len())
}

/// Finds some solution. Of equally deep states, it takes that whose pieces are nearest their goals.
pub fn dive(job: &mut Job, problem: Problem) -> Finding {
    let (matcher, group) = (problem.matcher(job)?, problem.symmetries(job, |_| true));
    let goal = problem.task.ok().map(goal_states::narrowed);
    let task = problem.task.ok().zip(goal.as_ref()).map(|(task, goal)| GroundTask { goal, ..task });
    let guess = task.map(|task| distances(task, true)).transpose()?;
    let space = problem.space(matcher.as_deref(), group.as_ref());
    let guided = Guided::new(space.fork(), guess.map(Estimator::of).unwrap_or_default());
    job.using("cyclic best-first search");
    let mut search = BestFirst::new(guided, problem.starts, Order::Cyclic, job.budget)?;
    explore(job, problem, (&mut search, space), &mut |_| Ok(()))
}

fn is_informed(task: GroundTask) -> bool {
    let mut forms = task.ground.anchors.iter().zip(&task.goal.forms);
    forms.any(|(anchors, bounds)| *anchors != bounds.allowed)
}

pub fn distances(task: GroundTask, is_guess: bool) -> Result<PieceDistances, Limit> {
    let GroundTask { compiled, ground, goal, .. } = task;
    let distances = Distances::new(&compiled.model, ground, goal, is_guess, compiled.budget)?;
    Ok(PieceDistances { task, distances: Arc::new(distances), squares: is_guess })
}

/// The reversed task and the goal states, if a search can come back from them.
pub fn both_ends(job: &mut Job, task: GroundTask) -> Option<(Ground, Vec<u64>)> {
    let ends = goal_states::list(task).ok_or("there are too many goal states".into());
    let ends = ends.and_then(|goals| {
        let mut operators = task.ground.operators.iter().map(|listed| &listed.operator);
        let overflowing = operators.find(|operator| overflows_backwards(task, operator));
        match overflowing.map_or_else(|| task.ground.reversed(&task.compiled.model), Err) {
            Ok(reversed) => Ok((reversed, goals)),
            Err(operator) => Err(task.blame(operator, "it cannot be played backwards")),
        }
    });
    ends.map_err(|reason| job.passed_over("search from both ends", reason)).ok()
}

/// Whether undoing an operator could make more pieces of a form than a state has slots for.
fn overflows_backwards(task: GroundTask, Operator { removed, added, .. }: &Operator) -> bool {
    let Compiled { layout, model, grounder, .. } = task.compiled;
    removed.iter().any(|&piece| {
        let count = |pieces: &[Placement]| pieces.iter().filter(|own| own.form == piece.form).count();
        let of_kind = &grounder.population.kinds[model.kind(piece)];
        matches!(&layout.forms[piece.form as usize].encoding, Encoding::List { slots, .. }
            if count(removed) > count(added) && *of_kind != (slots.len() as u32..=slots.len() as u32))
    })
}

fn search(
    job: &mut Job,
    problem: Problem,
    group: Option<&Group>,
    ends: Option<&(Ground, Vec<u64>)>,
    oversee: &mut Overseer,
) -> Finding {
    let (query, budget) = (&job.model.logic.query, job.budget);
    let matcher = problem.ordering_matcher(job, group)?;
    let backwards = ends.map(|ends| problem.matcher_of(&ends.0)).transpose()?;
    let space = problem.space(matcher.as_deref(), group);
    let blind = |space, starts, order| {
        BestFirst::new(Guided::new(space, Estimator::default()), starts, order, budget)
    };
    if let (Some((reversed, goals)), Some(Ok(backwards))) = (ends, &backwards) {
        let sides = [
            blind(space, problem.starts, Order::Balanced)?,
            blind(problem.space(Some(backwards), group), goals, Order::Balanced)?,
        ];
        let least_move = reversed.operators.iter().map(|listed| listed.operator.cost).min();
        let terms = Terms { any: !minds_cost(query), step: 1, least_move: least_move.unwrap_or(0) };
        queries::meet(job, problem, Bidirectional::new(sides, terms), oversee)
    } else if problem.has_costs {
        job.using("cheapest-first search");
        let mut search = blind(space.fork(), problem.starts, Order::Cheapest)?;
        search.runs_ahead = matches!(query, Query::Shortest);
        explore(job, problem, (&mut search, space), oversee)
    } else {
        job.using("breadth-first search");
        let keeps_tree =
            job.wants_routes() || matches!(query, Query::Every { among: Among::Shortest, .. });
        let clock = (!query.counts_ways() && job.model.logic.resumed.is_none())
            .then(|| clock(job.model.logic));
        let (kept, count) =
            (clock.flatten().and_then(|var| problem.generator.all_but(var)), &Count::default());
        let searched: AnySpace = match &kept {
            Some(kept) => Box::new(Timeless { inner: space.fork(), kept, count }),
            None => space.fork(),
        };
        let mut search = BreadthFirst::new(searched, problem.starts, keeps_tree, budget);
        let finding = explore(job, problem, (&mut search, space), oversee);
        job.acted_if_any("a count of moves left out", count.get(), "states compared without it");
        job.acted_if_any("frontier search", search.forgotten, "states forgotten");
        finding
    }
}

/// How a blind search has grown, to judge whether a guided one would do much better.
struct History<'a> {
    /// `None` if the query has no use for a bound.
    problem: Option<Problem<'a>>,
    /// The least of the starts, once it is needed.
    estimate: Option<u64>,
    /// Each bound, with the states that it took to prove.
    states: Vec<(u64, u64)>,
}

impl History<'_> {
    /// Declines to go on if so. A bound of `h` at the start spares about the last `h` levels.
    fn note(&mut self, bound: u64, is_two_sided: bool) -> Result<(), Halt> {
        let is_new = self.states.last().is_none_or(|last| last.0 < bound);
        let Some(problem) = self.problem.filter(|_| is_new) else { return Ok(()) };
        let (states, tuning) = (problem.budget.progress().states, problem.budget.tuning);
        self.states.push((bound, states));
        // On bit boards the distances take far less time to work out.
        if states < tuning.blind_states >> if problem.review.is_some() { 4 } else { 0 } {
            return Ok(());
        } else if self.estimate.is_none() {
            let (starts, mut estimates) =
                (as_starts(&mut *problem.space(None, None), problem.starts), Vec::new());
            estimator(problem)?.estimate(problem.starts, &starts, &mut estimates);
            self.estimate = estimates.into_iter().min();
        }
        let left = bound.saturating_sub(self.estimate.unwrap_or(0));
        let left = if is_two_sided { 4 * left } else { left };
        let then = self.states.get(self.states.partition_point(|earlier| earlier.0 < left));
        if then.is_some_and(|then| left < bound && then.1 * SHARE_WORTH_A_RESTART <= states) {
            return Err(Halt::Declined("a guided search is better".into()));
        }
        Ok(())
    }
}
