//! Builds a problem's solutions, for the queries that look at them.

use super::{BACKTRACKING, FRONTIER, Schedule, Turns, name_window};
use crate::constraint::backtrack::{Backtrack, Halted};
use crate::constraint::frontier::Best;
use crate::constraint::solutions::Solutions;
use crate::constraint::symmetry::Group;
use crate::constraint::window;
use crate::model::Query;
use crate::search::job::{Halt, Job};

/// A fixed-order search of more work might be slow to list its first solution.
const LONGEST_LISTING: f64 = 1e10;

impl Schedule<'_> {
    /// Offers solutions until the query is answered. Where each must come exactly once, the turns
    /// are only a rehearsal. Otherwise several methods may offer the same, and one solution may
    /// stand for its images.
    pub fn offer(
        &self,
        job: &mut Job,
        group: &Group,
        solutions: &mut Solutions,
    ) -> Result<(), Halt> {
        let Self { model, budget, problem, policy, .. } = *self;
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
        let (mut turns, mut window, mut frontier) = (Turns::Backtracked, None, None);
        if !backtrack(self.first_turn())? {
            let (trivial, mut endless) = (Group::trivial(model), policy.endless);
            if is_rehearsal {
                endless = endless.min(LONGEST_LISTING);
            } else if wants_one || problem.score().is_some() {
                frontier = self.frontier(Best::default());
            }
            let prepared =
                window::prepare(problem, model, if is_rehearsal { &trivial } else { group });
            let work = prepared.as_ref().map(|window| window.work()).filter(|&work| work < endless);
            window = work.and(prepared);
            turns = self.take_turns(work, &mut frontier, &mut backtrack)?;
        }
        let mut offer = |job: &mut Job, options: Vec<u32>| {
            solutions.offer(job, &mut *search.referee, &problem.pieces(&options))
        };
        match (turns, window, frontier) {
            (Turns::Backtracked, ..) if !is_rehearsal => job.using(BACKTRACKING),
            (Turns::Swept(best), _, Some(frontier)) => {
                job.using(FRONTIER);
                best.map(|best| offer(job, frontier.ledger.options(best))).transpose()?;
            }
            (Turns::Undecided, Some(window), _) => {
                name_window(job, &*window);
                window.visit(budget, &mut |options| offer(job, options()))?;
            }
            _ => {
                job.using(BACKTRACKING);
                if is_rehearsal {
                    search = self.backtrack();
                }
                self.offer_from(&mut search, u64::MAX, job, solutions)?;
            }
        }
        Ok(())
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
            if !solutions.offer(job, &mut *search.referee, &pieces)? {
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
