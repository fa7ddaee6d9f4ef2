//! Counts a problem's solutions without building them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;

use super::{BACKTRACKING, FRONTIER, Portfolio, Turns, fall_back};
use crate::constraint::frontier::Ways;
use crate::constraint::problem::Problem;
use crate::constraint::symmetry::Group;
use crate::constraint::tree::{Enumeration, Test};
use crate::search::job::{Halt, Job};

/// A count of more work is split even for one thread, so that it knows something if it is stopped.
const LONG_WORK: f64 = 3e8;

impl Portfolio<'_> {
    /// The number of solutions. Until it is known, `found` has some number of them.
    pub fn count(&self, job: &mut Job, group: &Group, found: &AtomicU64) -> Result<BigUint, Halt> {
        let (budget, tuning) = (self.budget, self.budget.tuning);
        let (mut search, mut count) = (self.backtrack(), 0);
        let mut backtrack = |allowance| {
            let is_done = self.tally(&mut search, allowance, &mut count);
            found.store(count, Relaxed);
            Ok(is_done?)
        };
        let (mut turns, mut fixed) = (Turns::Backtracked, None);
        if !backtrack(self.first_turn())? {
            fixed = self.fixed_order(group, !self.residual.is_empty(), tuning.endless_work);
            let work = fixed.as_ref().map(|fixed| fixed.work);
            turns = Turns::Undecided;
            if work.is_none_or(|work| work > tuning.brief_work) {
                turns =
                    self.take_turns(work, Some(|width| Ways::new(width, budget)), &mut backtrack)?;
            }
            let alone = if budget.parallel { tuning.brief_work as u64 } else { u64::MAX };
            if matches!(turns, Turns::Undecided) && work.is_none() && backtrack(alone)? {
                turns = Turns::Backtracked;
            }
        }
        found.store(0, Relaxed);
        Ok(match (turns, fixed) {
            (Turns::Swept(ways, merged), _) => {
                job.acted(FRONTIER, merged, "partial solutions merged");
                ways
            }
            (Turns::Backtracked, _) => {
                job.acted(BACKTRACKING, search.dead_ends, "dead ends");
                count.into()
            }
            (Turns::Undecided, Some(fixed)) => {
                fixed.report(job);
                let splits = budget.parallel || fixed.work > LONG_WORK;
                fixed.tree.count(budget, splits, found, &|| self.test(fixed.rest.as_ref()))?.into()
            }
            (Turns::Undecided, None) => {
                fall_back(job);
                Enumeration::count(self, budget, true, found, &|| self.test(None))?.into()
            }
        })
    }

    /// What is left to be asked of the leaves of a tree that lacks `rest`.
    fn test<'t>(&'t self, rest: Option<&'t Problem>) -> Option<Test<'t>> {
        let mut evaluator =
            (!self.residual.is_empty()).then(|| self.residual.evaluator(self.model));
        let (is_needed, mut weights) = (rest.is_some() || evaluator.is_some(), Vec::new());
        is_needed.then_some(Box::new(move |options| {
            rest.is_none_or(|rest| rest.admits(options, &mut weights))
                && evaluator.as_mut().is_none_or(|evaluator| {
                    evaluator.judge(&self.problem.pieces(options)).is_some()
                })
        }))
    }
}
