//! The engine for puzzles without moves, whose solutions are the starts that meet the rules.
//!
//! The rules are written as a bounded cover, which is tightened and then searched by whichever
//! method suits it. A board whose cells each take one of a few kinds has a shorter way. Where
//! only backtracking would be left, a query for a few solutions goes to clause learning.

mod all_different;
mod assignment;
mod backtrack;
mod clique_bound;
mod exact_cover;
mod fields;
mod frontier;
mod lines;
mod pigeonhole;
mod portfolio;
mod problem;
mod residual;
mod solutions;
mod sums;
mod symmetry;
mod translate;
mod tree;

use std::sync::atomic::AtomicU64;

use num_bigint::BigUint;

use self::all_different::AllDifferent;
use self::portfolio::Portfolio;
use self::solutions::Solutions;
pub use self::solutions::stated_cost;
use self::symmetry::Group;
use crate::model::{Among, Automorphism, Query};
use crate::sat::{CLAUSE_LEARNING, Sat};
use crate::search::job::{Engine, Finding, Halt, Job, counted};
use crate::task::Features;

const BURNSIDE: &str = "Burnside's lemma";

#[derive(Default)]
pub struct Constraint {
    all_different: AllDifferent,
}

impl Engine for Constraint {
    fn name(&self) -> &'static str {
        "constraint"
    }

    fn supports(&self) -> Features {
        Features::EVALUATED
            | Features::LISTS
            | Features::SUPPLIES
            | Features::MARKS
            | Features::FENCES
            | Features::WRAPS
            | Features::NUMBER_VARS
            | Features::CELL_VARS
            | Features::TRAIL
            | Features::SPELLED
            | Features::ONE_WAY
            | Features::EVERY_WAY
            | Features::UP_TO_SYMMETRY
    }

    fn solve(&mut self, job: &mut Job) -> Finding {
        let model = job.model;
        if !model.logic.moves.is_empty() {
            return Err(Halt::Declined("the puzzle has moves".into()));
        }
        if model.logic.supplies.is_empty() && model.logic.marks.is_empty() {
            return Err(Halt::Declined("no piece is laid `anywhere`".into()));
        }
        if let Some(finding) = self.all_different.solve(job) {
            return finding;
        } else if !model.logic.marks.is_empty() {
            return Err(Halt::Declined("its marks are not just numbers that must differ".into()));
        }
        let Some((problem, residual)) = translate::translate(&model, job.budget)? else {
            return Ok(None);
        };
        let Some(problem) = problem.tightened() else { return Ok(None) };
        let query = &model.logic.query;
        let is_best = matches!(query, Query::Best { .. });
        let wants_few = query.is_unique() || !matches!(query, Query::Every { .. });
        let is_opaque =
            !residual.is_empty() || (problem.score().is_none() && !query.terms().is_empty());
        if wants_few
            && is_opaque
            && let Some(finding) = learn(job)
        {
            return finding;
        }
        let portfolio =
            Portfolio { model: &model, budget: job.budget, problem: &problem, residual: &residual };
        let group = Group::new(&model);
        if !residual.is_empty() {
            job.passed_over(portfolio::FRONTIER, "a rule is not a sum over the pieces");
        }
        let maps = match model.logic.query {
            _ if job.wants_routes() => None,
            Query::Every { among: Among::All | Among::Shortest, .. } => Some(Vec::new()),
            Query::Every { among: Among::UpToSymmetry, .. } => {
                group.of_board().filter(|maps| maps.is_empty() || residual.is_empty())
            }
            _ => None,
        };
        if let Some(maps) = maps {
            return Ok(counted(
                count_classes(job, &portfolio, &group, &maps)?,
                stated_cost(&model),
            ));
        }
        let mut solutions = Solutions::new(&model);
        let mut searched =
            portfolio.offer(job, &group, &mut solutions, wants_few && !is_opaque && !is_best);
        if let Err(Halt::Declined(_)) = searched {
            if let Some(finding) = learn(job) {
                return finding;
            }
            searched = portfolio.offer(job, &group, &mut solutions, false);
        }
        solutions.finish(job, searched)
    }
}

/// The finding of clause learning, unless it declines.
fn learn(job: &mut Job) -> Option<Finding> {
    match Sat.solve(job) {
        Err(Halt::Declined(reason)) => {
            job.passed_over(CLAUSE_LEARNING, reason);
            None
        }
        finding => Some(finding),
    }
}

/// The classes of solutions under `maps` and the identity. By Burnside's lemma, they are as many
/// as the solutions that a symmetry leaves as they are, on average.
fn count_classes(
    job: &mut Job,
    portfolio: &Portfolio,
    group: &Group,
    maps: &[&Automorphism],
) -> Result<BigUint, Halt> {
    let (order, found) = (maps.len() as u64 + 1, AtomicU64::new(0));
    let counted = portfolio.count(job, group, &found);
    job.known.count_at_least = job.known.count_at_least.max(found.into_inner().div_ceil(order));
    let mut total = counted?;
    for map in maps {
        if let Some(fixed) = portfolio.problem.fixed_by(map) {
            let portfolio = Portfolio { problem: &fixed, ..*portfolio };
            total += portfolio.count(job, &Group::trivial(&job.model), &AtomicU64::new(0))?;
        }
    }
    if order > 1 {
        job.acted(BURNSIDE, order, "symmetries");
    }
    Ok(total / order)
}
