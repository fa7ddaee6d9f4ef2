//! Chooses among the methods by trying them.
//!
//! How long backtracking or a sweep will take cannot be foreseen, so they take turns, each with
//! twice the work of its last. A search in a fixed order can be sized up by sampling; the others
//! get a small share of that size before it takes over. Work is counted, never timed, so every run
//! goes the same way.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;

use super::backtrack::{Backtrack, Decision, Halted};
use super::frontier::{Best, Frontier, Ledger, Swept, Ways};
use super::lines::Lines;
use super::problem::Problem;
use super::referee::Leftovers;
use super::solutions::Solutions;
use super::symmetry::Group;
use super::{tree, window};
use crate::model::{Model, Query};
use crate::search::job::{Halt, Job};
use crate::search::{Budget, Limit};

/// How work, of about a nanosecond a unit, is shared among the methods.
#[derive(Clone, Copy)]
pub struct Policy {
    /// What backtracking gets for each entry of the problem, and 20,000 more, before any table is built.
    pub first_turn: u64,
    /// The share of a fixed-order search's work that each other method gets.
    pub share: f64,
    /// A search of less work than this is simply run, on one thread if it backtracks.
    pub brief: f64,
    /// A fixed-order search of more is no better than none.
    pub endless: f64,
    pub sweeps: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self { first_turn: 2, share: 1.0 / 48.0, brief: 2e7, endless: 1e15, sweeps: true }
    }
}

const LEAST_TURN: u64 = 100_000;

const BACKTRACKING: &str = "backtracking on the tightest item";
const FRONTIER: &str = "merging partial solutions by their frontier";
const LINES: &str = "shifting masks from line to line, in vector lanes";
const WINDOW: &str = "filling the first open item from tables, in batches";
const OPENINGS: &str = "one opening for each set of symmetric ones";

/// A problem, and what is left to judge of its solutions.
pub struct Schedule<'a> {
    pub problem: &'a Problem,
    pub leftovers: &'a Leftovers,
    pub policy: Policy,
}

/// How the turns ended.
enum Turns<T> {
    Backtracked,
    Swept(Option<T>),
    Undecided,
}

impl<'a> Schedule<'a> {
    /// Lets `backtrack`, which says whether it is done, and a sweep take turns, for their share of
    /// `rival` work. Without a rival they go on for as long as there is a sweep.
    fn take_turns<L: Ledger>(
        &self,
        budget: &Budget,
        rival: Option<f64>,
        frontier: &mut Option<Frontier<L>>,
        mut backtrack: impl FnMut(u64) -> Result<bool, Halt>,
    ) -> Result<Turns<L::Summary>, Halt> {
        let (mut allowance, last) =
            (self.first_turn(), rival.map_or(u64::MAX, |work| (work * self.policy.share) as u64));
        while allowance < last && (rival.is_some() || frontier.is_some()) {
            allowance = allowance.saturating_mul(2).max(LEAST_TURN).min(last);
            match frontier
                .as_mut()
                .map(|frontier| frontier.advance(budget, allowance))
                .transpose()?
            {
                Some(Swept::Done(summary)) => return Ok(Turns::Swept(summary)),
                Some(Swept::GivenUp) => *frontier = None,
                _ => {}
            }
            if backtrack(allowance)? {
                return Ok(Turns::Backtracked);
            }
        }
        Ok(Turns::Undecided)
    }

    fn backtrack<'b>(&'b self, model: &Model<'b>, budget: &'b Budget<'b>) -> Backtrack<'b> {
        Backtrack::new(self.problem, self.leftovers.referee(model), budget)
    }

    fn frontier<L: Ledger>(&self, ledger: L) -> Option<Frontier<'a, L>> {
        (self.policy.sweeps && self.leftovers.is_empty())
            .then(|| Frontier::new(self.problem, ledger))?
    }

    fn first_turn(&self) -> u64 {
        self.policy.first_turn * (self.problem.entries.total() as u64 + 20_000)
    }

    /// Adds to `count` the solutions met within the allowance, and returns whether that was all.
    fn tally(
        &self,
        search: &mut Backtrack,
        allowance: u64,
        count: &mut u64,
    ) -> Result<bool, Limit> {
        loop {
            match search.advance(allowance)? {
                Halted::AtSolution => {
                    let pieces = || self.problem.pieces(&search.state.chosen());
                    *count += u64::from(
                        self.leftovers.is_empty() || search.referee.judge(&pieces()).is_some(),
                    );
                }
                halted => return Ok(halted == Halted::Exhausted),
            }
        }
    }

    /// The number of solutions. Until it is known, `found` has some number of them.
    pub fn count(
        &self,
        job: &mut Job,
        group: &Group,
        found: &AtomicU64,
    ) -> Result<BigUint, Halt> {
        let (model, budget, problem) = (job.model, job.budget, self.problem);
        let (mut search, mut count) = (self.backtrack(&model, budget), 0);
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
            self.leftovers.is_empty().then(|| Lines::new(problem, model.size(), group)).flatten();
        let window = lines.is_none().then(|| window::prepare(problem, &model, group)).flatten();
        let work =
            lines.as_ref().map(Lines::work).or_else(|| window.as_ref().map(|window| window.work()));
        let work = work.filter(|&work| work < self.policy.endless);
        if work.is_none_or(|work| work > self.policy.brief) {
            let mut frontier = self.frontier(Ways);
            let mut turns = self.take_turns(budget, work, &mut frontier, &mut backtrack)?;
            let alone = if budget.parallel { self.policy.brief as u64 } else { u64::MAX };
            if matches!(turns, Turns::Undecided) && work.is_none() && backtrack(alone)? {
                turns = Turns::Backtracked;
            }
            match turns {
                Turns::Backtracked => {
                    job.using(BACKTRACKING);
                    return Ok(count.into());
                }
                Turns::Swept(ways) => {
                    job.using(FRONTIER);
                    return Ok(ways.unwrap_or_default());
                }
                Turns::Undecided => found.store(0, Relaxed),
            }
        } else {
            found.store(0, Relaxed);
        }
        let count = match (work, lines, window) {
            (Some(_), Some(lines), _) => {
                job.using(LINES);
                lines.count(budget, found)
            }
            (Some(_), _, Some(window)) => {
                job.using(WINDOW);
                if window.breaks_symmetry() {
                    job.using(OPENINGS);
                }
                window.count(&model, self.leftovers, budget, found)
            }
            _ => {
                job.using(BACKTRACKING);
                self.count_in_parallel(&model, budget, found)
            }
        };
        Ok(count?.into())
    }

    fn count_in_parallel(
        &self,
        model: &Model,
        budget: &Budget,
        found: &AtomicU64,
    ) -> Result<u128, Limit> {
        let below = |decisions: &[Decision]| {
            let mut search = self.backtrack(model, budget);
            search.assume(decisions);
            search
        };
        let tasks =
            tree::split(vec![Vec::new()], |decisions, tasks| match below(decisions).examine() {
                Ok(Some((option, _))) => tasks
                    .extend([true, false].map(|way| [&decisions[..], &[(option, way)]].concat())),
                Ok(None) => tasks.push(decisions.clone()),
                Err(()) => {}
            });
        tree::count(
            budget,
            found,
            &tasks,
            || (),
            |(), decisions| {
                let mut count = 0;
                self.tally(&mut below(decisions), u64::MAX, &mut count).map(|_| count)
            },
        )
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

    /// Offers solutions until the query is answered. Unless each must come once only, several
    /// methods may offer the same.
    pub fn offer(&self, job: &mut Job, solutions: &mut Solutions) -> Result<(), Halt> {
        let (model, budget, problem) = (job.model, job.budget, self.problem);
        let wants_one = matches!(model.logic.query, Query::Any | Query::Shortest);
        let (mut search, mut referee) =
            (self.backtrack(&model, budget), self.leftovers.referee(&model));
        if wants_one {
            search.allow_restarts();
        }
        let is_rehearsal = solutions.must_be_distinct();
        let mut backtrack = |allowance| match is_rehearsal {
            true => Ok(self.tally(&mut search, allowance, &mut 0)?),
            false => self.offer_from(&mut search, allowance, job, solutions),
        };
        let (mut turns, mut window, mut frontier) = (Turns::Backtracked, None, None);
        if !backtrack(self.first_turn())? {
            let prepared = window::prepare(problem, &model, &Group::trivial(&model));
            window = prepared
                .map(|window| (window.work(), window))
                .filter(|sized| sized.0 < self.policy.endless);
            // Listing must begin soon, and one solution needs only a part of the search.
            let weigh = |work: f64| {
                if is_rehearsal {
                    work.min(1e9)
                } else if wants_one {
                    8.0 * work
                } else {
                    work
                }
            };
            if wants_one || problem.score().is_some() {
                frontier = self.frontier(Best::default());
            }
            turns = self.take_turns(
                budget,
                window.as_ref().map(|sized| weigh(sized.0)),
                &mut frontier,
                &mut backtrack,
            )?;
        }
        match (turns, window, frontier) {
            (Turns::Backtracked, ..) if !is_rehearsal => job.using(BACKTRACKING),
            (Turns::Swept(best), _, Some(frontier)) => {
                job.using(FRONTIER);
                if let Some(best) = best {
                    solutions.offer(
                        job,
                        &mut *referee,
                        &problem.pieces(&frontier.ledger.options(best)),
                    )?;
                }
            }
            (Turns::Undecided, Some((work, window)), _) if !is_rehearsal || work < 1e11 => {
                job.using(WINDOW);
                window.visit(budget, &mut |options| {
                    solutions.offer(job, &mut *referee, &problem.pieces(&options()))
                })?;
            }
            _ => {
                job.using(BACKTRACKING);
                if is_rehearsal {
                    search = self.backtrack(&model, budget);
                }
                self.offer_from(&mut search, u64::MAX, job, solutions)?;
            }
        }
        Ok(())
    }
}
