//! Finds the solution of a puzzle that has been counted and has just one.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Answer, Budget, Limit, Outcome, Progress, Solution, Solver, Verdict, Watch};
use crate::diagnostic::Diagnostic;
use crate::model::Model;

/// A count can merge states that a listing must visit, and its answer should not wait long for one.
const MOST_MORE_STATES: u64 = 2_000_000;

/// Nothing unless `counted` is a count of 1. The model's query must list its solutions.
pub fn unique_solution(
    solver: &mut Solver,
    model: &Model,
    budget: &Budget,
    counted: &Outcome,
) -> Result<Option<Solution>, Diagnostic> {
    if !matches!(&counted.verdict, Verdict::Solved(Answer::Count { count, .. }) if *count == 1u8.into())
    {
        return Ok(None);
    }
    let most_states = counted.stats.states.saturating_mul(4).saturating_add(MOST_MORE_STATES);
    let (until, mut found) = (UntilFound { budget, most_states, is_found: false.into() }, None);
    let mut keep = |solution| {
        found = Some(solution);
        until.is_found.store(true, Relaxed);
        ControlFlow::Continue(())
    };
    solver.solve(model, &Budget::new(&until, budget.parallel), Some(&mut keep))?;
    Ok(found)
}

struct UntilFound<'a> {
    budget: &'a Budget<'a>,
    most_states: u64,
    is_found: AtomicBool,
}

impl Watch for UntilFound<'_> {
    fn check(&self, progress: Progress, about_to_take: usize) -> Result<(), Limit> {
        if self.is_found.load(Relaxed) || progress.states > self.most_states {
            return Err(Limit::Interrupted);
        }
        self.budget.reserve(about_to_take)?;
        self.budget.spend(0)
    }
}
