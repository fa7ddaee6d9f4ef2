//! Chooses among the methods by trying them.
//!
//! How long backtracking or a sweep will take cannot be foreseen, so they take turns, each with
//! twice the work of its last. A search in a fixed order can be sized up by sampling; the others
//! get a small share of that size before it takes over. Work is counted, never timed, so every run
//! goes the same way.

mod count;
mod offer;

use super::backtrack::{Backtrack, Halted};
use super::frontier::{Frontier, Ledger, Swept};
use super::problem::Problem;
use super::referee::Leftovers;
use super::window::Window;
use crate::model::Model;
use crate::search::job::{Halt, Job};
use crate::search::{Budget, Limit};

/// How work, of about a nanosecond a unit, is shared among the methods.
#[derive(Clone, Copy)]
pub struct Policy {
    /// What backtracking gets before any table is built, in descents that meet no dead end.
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
        Self { first_turn: 3, share: 1.0 / 48.0, brief: 2e7, endless: 1e15, sweeps: true }
    }
}

const LEAST_TURN: u64 = 100_000;

const BACKTRACKING: &str = "backtracking on the tightest item";
const FRONTIER: &str = "merging partial solutions by their frontier";
const LINES: &str = "shifting masks from line to line, in vector lanes";
const WINDOW: &str = "filling the first open item from tables, in batches";
const OPENINGS: &str = "one opening for each set of symmetric ones";

/// The search of one problem.
#[derive(Clone, Copy)]
pub struct Schedule<'a> {
    pub model: &'a Model<'a>,
    pub budget: &'a Budget<'a>,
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

/// Backtracks until the total work reaches an allowance, and says whether that was enough.
type Turn<'a> = dyn FnMut(u64) -> Result<bool, Halt> + 'a;

impl<'a> Schedule<'a> {
    /// Lets backtracking and a sweep take turns, for their share of `rival` work. Without a rival
    /// they go on for as long as there is a sweep.
    fn take_turns<L: Ledger>(
        &self,
        rival: Option<f64>,
        frontier: &mut Option<Frontier<L>>,
        backtrack: &mut Turn,
    ) -> Result<Turns<L::Summary>, Halt> {
        let last = rival.map_or(u64::MAX, |work| (work * self.policy.share) as u64);
        let mut allowance = self.first_turn();
        while allowance < last && (rival.is_some() || frontier.is_some()) {
            allowance = allowance.saturating_mul(2).max(LEAST_TURN).min(last);
            match frontier
                .as_mut()
                .map(|sweep| sweep.advance(self.budget, allowance))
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

    fn backtrack(&self) -> Backtrack<'a> {
        Backtrack::new(self.problem, self.leftovers.referee(self.model), self.budget)
    }

    fn frontier<L: Ledger>(&self, ledger: L) -> Option<Frontier<'a, L>> {
        let suits = self.policy.sweeps && self.leftovers.is_empty();
        suits.then(|| Frontier::new(self.problem, ledger))?
    }

    fn first_turn(&self) -> u64 {
        let descent = self.problem.entries.total() + 4 * self.problem.options.len() + 5000;
        self.policy.first_turn * descent as u64
    }

    /// Adds to `count` the solutions met within the allowance, and returns whether that was all.
    fn tally(
        &self,
        search: &mut Backtrack,
        allowance: u64,
        count: &mut u64,
    ) -> Result<bool, Limit> {
        loop {
            let halted = search.advance(allowance)?;
            if halted != Halted::AtSolution {
                return Ok(halted == Halted::Exhausted);
            }
            let pieces = || self.problem.pieces(&search.state.chosen());
            *count +=
                u64::from(self.leftovers.is_empty() || search.referee.judge(&pieces()).is_some());
        }
    }
}

fn name_window(job: &mut Job, window: &dyn Window) {
    job.using(WINDOW);
    if window.breaks_symmetry() {
        job.using(OPENINGS);
    }
}
