//! Builds a problem's solutions, for the queries that look at them.

use super::{BACKTRACKING, FRONTIER, Portfolio, Turns, fall_back};
use crate::constraint::backtrack::{Backtrack, Halted};
use crate::constraint::frontier::Best;
use crate::constraint::problem::Problem;
use crate::constraint::solutions::Solutions;
use crate::constraint::symmetry::Group;
use crate::constraint::tree::Enumeration;
use crate::model::{Marks, Query};
use crate::search::job::{Halt, Job};

/// A fixed-order search of more work might be slow to list its first solution.
const LONGEST_LISTING: f64 = 1e10;

/// Backtracking gives way to clause learning after so many brief searches' work, unless there are
/// more options than learning copes with.
const BRIEF_SEARCHES: f64 = 5.0;
const MOST_LEARNT_OPTIONS: usize = 1 << 14;

impl Portfolio<'_> {
    /// Offers solutions until the query is answered. Where each must come exactly once, the turns
    /// are only a rehearsal. Otherwise several methods may offer the same, and one solution may
    /// stand for its images. If `may_yield`, it declines where clause learning should do better.
    pub fn offer(
        &self,
        job: &mut Job,
        group: &Group,
        solutions: &mut Solutions,
        may_yield: bool,
    ) -> Result<(), Halt> {
        let Self { model, budget, problem, .. } = *self;
        let wants_one = matches!(model.logic.query, Query::Any | Query::Shortest);
        let (mut search, is_rehearsal) = (self.backtrack(), solutions.must_be_distinct());
        if wants_one {
            search.allow_restarts();
        }
        let mut backtrack = |allowance| {
            if is_rehearsal {
                return Ok(self.tally(&mut search, allowance, &mut 0)?);
            }
            self.offer_from(&mut search, allowance, job, solutions)
        };
        let (mut turns, mut fixed) = (Turns::Backtracked, None);
        if !backtrack(self.first_turn())? {
            let endless = budget.tuning.endless_work;
            fixed = if is_rehearsal {
                self.fixed_order(&Group::trivial(model), true, endless.min(LONGEST_LISTING))
            } else {
                self.fixed_order(group, !(wants_one && self.residual.is_empty()), endless)
            };
            let best = (wants_one || problem.score().is_some()).then_some(|_| Best::new(problem));
            turns =
                self.take_turns(fixed.as_ref().map(|fixed| fixed.work), best, &mut backtrack)?;
            let may_yield = may_yield && problem.options.len() <= MOST_LEARNT_OPTIONS;
            if may_yield && matches!(turns, Turns::Undecided) && fixed.is_none() {
                if is_rehearsal || !backtrack((BRIEF_SEARCHES * budget.tuning.brief_work) as u64)? {
                    return Err(Halt::Declined("backtracking does not end soon".into()));
                }
                turns = Turns::Backtracked;
            }
        }
        let (mut evaluator, mut weights, mut last) =
            (self.residual.evaluator(model), Vec::new(), Ok(true));
        let mut offer = |job: &mut Job, rest: Option<&Problem>, options: &[u32]| {
            if rest.is_none_or(|rest| rest.admits(options, &mut weights)) {
                last = solutions.offer(
                    job,
                    &mut *evaluator,
                    &problem.pieces(options),
                    &Marks::default(),
                );
            }
            matches!(last, Ok(true))
        };
        match (turns, fixed) {
            (Turns::Swept(best, merged), _) => {
                job.acted(FRONTIER, merged, "partial solutions merged");
                best.map(|best| offer(job, None, &best));
            }
            (Turns::Undecided, Some(fixed)) => {
                fixed.report(job);
                fixed
                    .tree
                    .visit(budget, &mut |options| offer(job, fixed.rest.as_ref(), options))?;
            }
            (turns, _) => {
                if matches!(turns, Turns::Undecided) {
                    fall_back(job);
                }
                if is_rehearsal {
                    self.visit(budget, &mut |options| offer(job, None, options))?;
                } else if matches!(turns, Turns::Undecided) {
                    self.offer_from(&mut search, u64::MAX, job, solutions)?;
                }
                job.acted(BACKTRACKING, search.dead_ends, "dead ends");
            }
        }
        last.map(|_| ())
    }

    /// Offers the solutions met within the allowance, and returns whether no more are needed.
    fn offer_from(
        &self,
        search: &mut Backtrack,
        allowance: u64,
        job: &mut Job,
        solutions: &mut Solutions,
    ) -> Result<bool, Halt> {
        loop {
            let halted = search.advance(allowance)?;
            if halted != Halted::AtSolution {
                return Ok(halted == Halted::Exhausted);
            }
            let (pieces, before) =
                (self.problem.pieces(&search.state.chosen()), job.known.best_value);
            if !solutions.offer(job, &mut *search.evaluator, &pieces, &Marks::default())? {
                return Ok(true);
            }
            if let (Query::Best { greatest, .. }, Some(best)) =
                (&job.model.logic.query, job.known.best_value)
                && before != Some(best)
            {
                search.improve_on(best, *greatest);
            }
        }
    }
}
