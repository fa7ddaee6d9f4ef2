//! Counts a problem's solutions without building them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;

use super::{BACKTRACKING, FRONTIER, LINES, Schedule, Turns, name_window};
use crate::constraint::backtrack::Decision;
use crate::constraint::frontier::Ways;
use crate::constraint::lines::Lines;
use crate::constraint::symmetry::Group;
use crate::constraint::tree::Census;
use crate::constraint::{tree, window};
use crate::search::Limit;
use crate::search::job::{Halt, Job};

impl Schedule<'_> {
    /// The number of solutions. Until it is known, `found` has some number of them.
    pub fn count(&self, job: &mut Job, group: &Group, found: &AtomicU64) -> Result<BigUint, Halt> {
        let Self { model, budget, problem, leftovers, policy } = *self;
        let (mut search, mut count) = (self.backtrack(), 0);
        let mut backtrack = |allowance| {
            let is_done = self.tally(&mut search, allowance, &mut count);
            found.store(count, Relaxed);
            Ok(is_done?)
        };
        if backtrack(self.first_turn())? {
            job.using(BACKTRACKING);
            return Ok(count.into());
        }
        let lines =
            leftovers.is_empty().then(|| Lines::new(problem, model.size(), group)).flatten();
        let window = lines.is_none().then(|| window::prepare(problem, model, group)).flatten();
        let work = lines.as_ref().map(Lines::work).or_else(|| Some(window.as_ref()?.work()));
        let work = work.filter(|&work| work < policy.endless);
        let mut turns = Turns::Undecided;
        if work.is_none_or(|work| work > policy.brief) {
            turns = self.take_turns(work, &mut self.frontier(Ways), &mut backtrack)?;
        }
        let alone = if budget.parallel { policy.brief as u64 } else { u64::MAX };
        if matches!(turns, Turns::Undecided) && work.is_none() && backtrack(alone)? {
            turns = Turns::Backtracked;
        }
        found.store(0, Relaxed);
        let census = Census { budget, found };
        Ok(match (turns, work.and(lines), work.and(window)) {
            (Turns::Swept(ways), ..) => {
                job.using(FRONTIER);
                ways.unwrap_or_default()
            }
            (Turns::Undecided, Some(lines), _) => {
                job.using(LINES);
                lines.count(census)?.into()
            }
            (Turns::Undecided, _, Some(window)) => {
                name_window(job, &*window);
                window.count(model, leftovers, census)?.into()
            }
            (turns, ..) => {
                job.using(BACKTRACKING);
                let is_done = matches!(turns, Turns::Backtracked);
                if is_done { count.into() } else { self.count_in_parallel(census)?.into() }
            }
        })
    }

    fn count_in_parallel(&self, census: Census) -> Result<u128, Limit> {
        let below = |decisions: &[Decision]| {
            let mut search = self.backtrack();
            search.assume(decisions);
            search
        };
        let tasks = tree::split(vec![Vec::new()], |decisions, tasks| {
            let further = |decision| [&decisions[..], &[decision]].concat();
            match below(decisions).examine() {
                Ok(Some((option, _))) => {
                    tasks.extend([(option, true), (option, false)].map(further));
                }
                Ok(None) => tasks.push(decisions.clone()),
                Err(()) => {}
            }
        });
        let run = |(): &mut (), decisions: &Vec<Decision>| {
            let mut count = 0;
            self.tally(&mut below(decisions), u64::MAX, &mut count).map(|_| count)
        };
        census.add_up(&tasks, || (), run)
    }
}
