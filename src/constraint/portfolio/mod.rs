//! Chooses among the methods by trying them.
//!
//! How long backtracking or a sweep will take cannot be foreseen, so they take turns, each with
//! twice the work of its last. A search in a fixed order can be sized up by sampling; the others
//! get a small share of that size before it takes over. Work is counted, never timed, so every run
//! goes the same way.

mod count;
mod fixed_order;
mod offer;

use super::backtrack::{Backtrack, Decision, Halted};
use super::frontier::{Frontier, Semiring, Swept};
use super::problem::Problem;
use super::residual::Residual;
use super::tree::{Leaves, Tree};
use crate::model::Model;
use crate::search::job::{Halt, Job};
use crate::search::{Budget, Limit};

const LEAST_TURN: u64 = 100_000;

const BACKTRACKING: &str = "backtracking with propagation";
pub const FRONTIER: &str = "frontier dynamic programming";

/// The search of one problem.
#[derive(Clone, Copy)]
pub struct Portfolio<'a> {
    pub model: &'a Model<'a>,
    pub budget: &'a Budget<'a>,
    pub problem: &'a Problem,
    pub residual: &'a Residual,
}

/// How the turns ended.
enum Turns<T> {
    Backtracked,
    /// With the number of partial solutions that were merged.
    Swept(T, u64),
    Undecided,
}

/// Backtracks until the total work reaches an allowance, and says whether that was enough.
type Turn<'a> = dyn FnMut(u64) -> Result<bool, Halt> + 'a;

impl<'a> Portfolio<'a> {
    /// Lets backtracking and a sweep take turns, for their share of `rival` work. Without a rival
    /// they go on for as long as there is a sweep.
    fn take_turns<S: Semiring>(
        &self,
        rival: Option<f64>,
        semiring: Option<impl FnOnce(usize) -> S>,
        backtrack: &mut Turn,
    ) -> Result<Turns<S::Total>, Halt> {
        let tuning = self.budget.tuning;
        let semiring = semiring.filter(|_| tuning.sweeps && self.residual.is_empty());
        let mut frontier = semiring.and_then(|semiring| Frontier::new(self.problem, semiring));
        let last = rival.map_or(u64::MAX, |work| (work * tuning.turn_share) as u64);
        let mut allowance = self.first_turn();
        while allowance < last && (rival.is_some() || frontier.is_some()) {
            allowance = allowance.saturating_mul(2).max(LEAST_TURN).min(last);
            if let Some(sweep) = &mut frontier {
                match sweep.advance(self.budget, allowance)? {
                    Swept::Done(total) => return Ok(Turns::Swept(total, sweep.merged)),
                    Swept::GivenUp => frontier = None,
                    Swept::Paused => {}
                }
            }
            if backtrack(allowance)? {
                return Ok(Turns::Backtracked);
            }
        }
        Ok(Turns::Undecided)
    }

    fn backtrack(&self) -> Backtrack<'a> {
        Backtrack::new(self.problem, self.residual.evaluator(self.model), self.budget)
    }

    fn first_turn(&self) -> u64 {
        let descent = self.problem.entries.total() + 4 * self.problem.options.len() + 5000;
        self.budget.tuning.first_turn * descent as u64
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
                u64::from(self.residual.is_empty() || search.evaluator.judge(&pieces()).is_some());
        }
    }
}

/// Notes that backtracking is all that is left.
fn fall_back(job: &mut Job) {
    job.passed_over(fixed_order::EXACT_COVER, "no search in a fixed order is small enough");
    job.using(BACKTRACKING);
}

/// The tree of backtracking, whose order is fixed once a node's decisions are.
impl Tree for Portfolio<'_> {
    type Node = Vec<Decision>;

    fn roots(&self) -> Vec<(Self::Node, u64)> {
        vec![(Vec::new(), 1)]
    }

    fn children(&self, decisions: &Self::Node, children: &mut Vec<Self::Node>) -> u64 {
        let Ok(next) = self.backtrack().assuming(decisions).examine() else { return 0 };
        let Some((option, _)) = next else { return 1 };
        children.extend([true, false].map(|chosen| [&decisions[..], &[(option, chosen)]].concat()));
        0
    }

    fn search(
        &self,
        decisions: &Self::Node,
        _: &Budget,
        mut leaves: Leaves,
    ) -> Result<bool, Limit> {
        let mut search = self.backtrack().assuming(decisions);
        while search.advance(u64::MAX)? == Halted::AtSolution {
            if !leaves.take(|| search.state.chosen()) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
