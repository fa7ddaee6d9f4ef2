//! Depth-first search over any problem: an option is chosen, and later refused.
//!
//! It branches within the item that has the least to spare, weighted by how often each has been
//! at fault. The two branches split the solutions whatever is picked, so each is met once.

use super::assignment::Assignment;
use super::clique_bound::CliqueBound;
use super::problem::{Problem, Role};
use super::residual::ResidualEvaluator;
use super::sums::Sums;
use crate::search::{Budget, Limit};

/// With more items than this, only the first `GLANCE` are compared for a branch, so that a huge
/// board takes linear time.
const HORIZON: usize = 4096;
const GLANCE: usize = 64;
/// The work between two questions to the budget.
const PERIOD: u64 = 200_000;

/// The dead ends before the first restart.
const FIRST_PATIENCE: u64 = 100;

/// An option, and whether it is chosen.
pub type Decision = (u32, bool);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halted {
    /// Every option is decided, and the items hold. The evaluator has yet to judge the whole.
    AtSolution,
    Exhausted,
    /// The allowance of work is spent.
    Paused,
}

/// A decision whose opposite is still to be tried.
struct Fork {
    decision: Decision,
    trail: usize,
    cursor: Cursor,
}

/// No item before the first needs anything, and no option before the second is open.
type Cursor = (usize, u32);

pub struct Backtrack<'a> {
    problem: &'a Problem,
    budget: &'a Budget<'a>,
    pub state: Assignment<'a>,
    pub evaluator: Box<dyn ResidualEvaluator + 'a>,
    /// The items that have a lower bound, each with the room at which that is surely met.
    demanding: Vec<(u32, i64)>,
    faults: Vec<f32>,
    forks: Vec<Fork>,
    cursor: Cursor,
    cliques: CliqueBound,
    sums: Sums,
    /// Picks among an item's options, once the search has been restarted.
    scatter: Option<fastrand::Rng>,
    /// The score that a solution must beat: the item's lower bound, or else the query's value.
    score_floor: Option<i64>,
    best: Option<i64>,
    at_dead_end: bool,
    pub dead_ends: u64,
    /// The count of dead ends at which to restart, and the run after that.
    patience: (u64, u64),
    unreported: u64,
    report_at: u64,
}

impl<'a> Backtrack<'a> {
    pub fn new(
        problem: &'a Problem,
        evaluator: Box<dyn ResidualEvaluator + 'a>,
        budget: &'a Budget<'a>,
    ) -> Self {
        let demanding = problem.each_item().filter(|(_, item)| item.low > item.span.0);
        Self {
            problem,
            budget,
            state: Assignment::new(problem),
            evaluator,
            demanding: demanding.map(|(id, item)| (id, item.high - item.low)).collect(),
            faults: vec![1.0; problem.items.len()],
            forks: Vec::new(),
            cursor: (0, 0),
            cliques: CliqueBound::default(),
            sums: Sums::new(problem),
            scatter: None,
            score_floor: None,
            best: None,
            at_dead_end: false,
            dead_ends: 0,
            patience: (u64::MAX, 0),
            unreported: 0,
            report_at: PERIOD,
        }
    }

    /// From now on, looks only for solutions whose value for the query beats this one.
    pub fn improve_on(&mut self, value: i64, greatest: bool) {
        let Some((item, base)) = self.problem.score() else {
            self.best = Some(value);
            return;
        };
        let floor = if greatest { value } else { -value } - base + 1;
        let before = self.score_floor.replace(floor);
        self.state.demand(item, floor - before.unwrap_or(self.problem.items[item as usize].low));
    }

    /// Lets the search start again in another order after ever longer runs of dead ends. It may
    /// then meet a solution twice.
    pub fn allow_restarts(&mut self) {
        self.patience = (FIRST_PATIENCE, FIRST_PATIENCE);
    }

    /// Goes back to the first fork, which keeps what has been refuted outright.
    fn restart(&mut self) {
        let Some(first) = self.forks.first().filter(|_| self.dead_ends > self.patience.0) else {
            return;
        };
        self.state.rewind(first.trail);
        (self.cursor, self.at_dead_end) = (first.cursor, false);
        let run = self.patience.1 + self.patience.1 / 2;
        self.patience = (self.dead_ends + run, run);
        self.forks.clear();
        self.scatter.get_or_insert_with(|| fastrand::Rng::with_seed(0));
    }

    /// Searches on, until the total work reaches `allowance`.
    pub fn advance(&mut self, allowance: u64) -> Result<Halted, Limit> {
        loop {
            if std::mem::take(&mut self.at_dead_end) {
                let Some(Fork { decision, trail, cursor }) = self.forks.pop() else {
                    self.at_dead_end = true;
                    return Ok(Halted::Exhausted);
                };
                self.state.rewind(trail);
                self.cursor = cursor;
                self.state.decide(decision.0, !decision.1);
            }
            self.tick()?;
            match self.examine() {
                Err(()) => {
                    (self.at_dead_end, self.dead_ends) = (true, self.dead_ends + 1);
                    self.restart();
                }
                Ok(None) => {
                    self.at_dead_end = true;
                    return Ok(Halted::AtSolution);
                }
                Ok(Some(_)) if self.state.work >= allowance => return Ok(Halted::Paused),
                Ok(Some(decision)) => {
                    let (trail, cursor) = (self.state.trail.len(), self.cursor);
                    self.forks.push(Fork { decision, trail, cursor });
                    self.state.decide(decision.0, decision.1);
                }
            }
        }
    }

    /// Limits a new search to the solutions that agree with some decisions.
    pub fn assuming(mut self, decisions: &[Decision]) -> Self {
        for &(option, chosen) in decisions {
            // They were made on the way down from the same root, so none of them clashes.
            let _ = self.sums.propagate(self.problem, &mut self.state, None);
            self.state.decide(option, chosen);
        }
        self
    }

    /// The decision to try next, or `None` if all are made; an error at a dead end.
    pub fn examine(&mut self) -> Result<Option<Decision>, ()> {
        let problem = self.problem;
        let scored = problem.score().map(|score| score.0).filter(|_| self.score_floor.is_some());
        if let Some(item) = scored {
            self.state.recheck(item);
        }
        self.sums
            .propagate(problem, &mut self.state, self.score_floor)
            .map_err(|item| self.faults[item as usize] += 1.0)?;
        let item = self.neediest();
        let is_many = |&item: &u32| {
            let item = &problem.items[item as usize];
            item.role == Role::Supply && item.low > 1 && problem.options.len() <= HORIZON * 4
        };
        let mut crowded = scored.into_iter().chain(item.filter(is_many));
        if crowded.any(|item| self.cliques.falls_short(problem, &mut self.state, item))
            || self.evaluator.is_hopeless(problem, &self.state.statuses, self.best)
        {
            return Err(());
        }
        self.state.work += self.evaluator.effort(problem, self.best);
        if let Some(option) = item.and_then(|item| self.pick(item)) {
            return Ok(Some((option, true)));
        }
        if let Some(option) = self.cliques.scarcest.filter(|_| scored.is_some()) {
            return Ok(Some((option, true)));
        }
        let mut options = self.cursor.1..problem.options.len() as u32;
        let Some(option) = options.find(|&option| self.state.is_open(option)) else {
            return Ok(None);
        };
        self.cursor.1 = option;
        Ok(Some((option, problem.gain(option) >= 0)))
    }

    /// The item to branch in, if any is short of its lower bound.
    fn neediest(&mut self) -> Option<u32> {
        let slacks = &self.state.slacks;
        let needs = |&&(item, met): &&(u32, i64)| slacks[item as usize].room > met;
        let rest = &self.demanding[self.cursor.0..];
        let rest = &rest[rest.iter().position(|item| needs(&item)).unwrap_or(rest.len())..];
        self.cursor.0 = self.demanding.len() - rest.len();
        let rest = &rest
            [..if self.demanding.len() > HORIZON { rest.len().min(GLANCE) } else { rest.len() }];
        self.state.work += 8 + rest.len() as u64 / 2;
        let (mut best, mut urgency) = (None, (0.0, 1.0));
        for &(item, _) in rest.iter().filter(needs) {
            let slack = &slacks[item as usize];
            let ways = (slack.spare + 1).min(slack.open.into()) as f32;
            if self.faults[item as usize] * urgency.1 > urgency.0 * ways {
                (best, urgency) = (Some(item), (self.faults[item as usize], ways));
            }
        }
        best
    }

    /// One of an item's open options: the first of the heaviest, or one at random.
    fn pick(&mut self, item: u32) -> Option<u32> {
        let mut members = self.state.open_members(item);
        let member = match &mut self.scatter {
            Some(scatter) => {
                members.nth(scatter.u32(..self.state.slacks[item as usize].open.max(1)) as usize)
            }
            None if self.problem.items[item as usize].counts() => members.next(),
            None => members.min_by_key(|member| -member.weight),
        };
        member.map(|member| member.index)
    }

    fn tick(&mut self) -> Result<(), Limit> {
        self.unreported += 1;
        if self.state.work < self.report_at {
            return Ok(());
        }
        self.report_at = self.state.work + PERIOD;
        self.budget.spend(std::mem::take(&mut self.unreported))
    }
}

impl Drop for Backtrack<'_> {
    fn drop(&mut self) {
        self.budget.record(self.unreported);
    }
}
