//! The searches for tasks on bit boards, with the plug-ins that apply to them.

use super::problem::Problem;
use super::queries::{self, minds_cost};
use super::{blind, counting, guided};
use crate::exec::bitboard::Bitboards;
use crate::guidance::bitboard::{Growth, Lines, Permutations, Review, ceiling};
use crate::model::{Among, Query};
use crate::search::best_first::{BestFirst, Order};
use crate::search::bidirectional::{Bidirectional, Terms};
use crate::search::job::{Finding, Job};
use crate::search::meeting_levels::shortest_way;
use crate::search::space::{Estimator, Guided};

pub fn solve(job: &mut Job, problem: Problem, bitboards: Bitboards, lines: &mut Lines) -> Finding {
    let (query, review) = (&job.model.logic.query, Review::new(bitboards, job.budget));
    let canonical = lines.routine(bitboards).filter(|_| !query.counts_ways());
    let problem =
        Problem { review: Some((&review, canonical)), ceiling: ceiling(bitboards), ..problem };
    let finding = search(job, problem, bitboards, &review);
    job.acted_if_any("lower bounds", review.estimated.get(), "states estimated");
    job.acted_if_any("dead ends", review.cut.get(), "states cut");
    job.acted_if_any("interchangeable lines", review.sorted.get(), "states put in order");
    finding
}

fn search(job: &mut Job, problem: Problem, bitboards: Bitboards, review: &Review) -> Finding {
    let query = &job.model.logic.query;
    if let Query::Every { among: Among::All, .. } = query {
        return counting::every_way(job, problem);
    } else if matches!(query, Query::Any | Query::Shortest) {
        match Permutations::new(bitboards) {
            Ok(permutations) => return from_both_ends(job, problem, &permutations),
            Err(why) => job.passed_over("search from both ends", why),
        }
    }
    let growth =
        Growth::of(&job.model).filter(|_| matches!(query, Query::Any) || minds_cost(query));
    let Some(routine) = growth.and_then(|growth| growth.routine(bitboards, problem.has_costs))
    else {
        return blind::solve(job, problem);
    };
    job.using("landmarks of a growing set");
    guided::best_first(job, problem, Estimator::of(review.estimating(&routine)), None)
}

fn from_both_ends(job: &mut Job, problem: Problem, permutations: &Permutations) -> Finding {
    let logic = job.model.logic;
    job.acted("moves as permutations", logic.moves.len() as u64, "rules reversed");
    if !problem.has_costs {
        job.using("breadth-first search from both ends");
        let spaces = [false, true].map(|is_backwards| permutations.space(is_backwards, false));
        let unit = if minds_cost(&logic.query) { problem.unit } else { 0 };
        let Some(path) =
            shortest_way(spaces, [problem.starts, &permutations.goal], unit, problem.budget)?
        else {
            return Ok(None);
        };
        return queries::found(
            job,
            problem,
            (path.len() / permutations.goal.len() - 1) as u64,
            || Ok(path),
        );
    }
    let side = |is_backwards, starts| {
        let guided =
            Guided::new(permutations.space(is_backwards, problem.has_costs), Estimator::default());
        BestFirst::new(guided, starts, Order::Balanced, problem.budget)
    };
    let sides = [side(false, problem.starts)?, side(true, &permutations.goal)?];
    let least = logic.moves.iter().map(|rule| rule.cost_range.0).min();
    let terms = Terms { any: !minds_cost(&logic.query), step: 1, least_move: least.unwrap_or(0) };
    queries::meet(job, problem, Bidirectional::new(sides, terms), &mut |_| Ok(()))
}
