//! All that a search knows of a puzzle: a space of states, and perhaps lower bounds.
//!
//! A state is a fixed number of words, and states are passed many at a time, end to end.

use super::scheduler::Worker;
use super::successors::Successors;
use super::{Budget, Limit};

/// The operator that led to a start.
pub const NO_OPERATOR: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Nature {
    pub width: usize,
    /// About the most successors that a state has.
    pub breadth: usize,
    /// Whether successors come with costs. If not, each move costs 1.
    pub has_costs: bool,
    /// Whether every move can be undone by another.
    pub is_reversible: bool,
    /// Whether a move that undoes the last is left out.
    pub skips_undoing: bool,
}

pub trait Space: Send {
    fn nature(&self) -> Nature;

    fn fork<'b>(&self) -> AnySpace<'b>
    where
        Self: 'b;

    /// Replaces `successors` by the moves from some states. None leads to its own parent.
    ///
    /// Given the operator that led to each state, moves may be left out as long as some cheapest
    /// solution remains.
    fn expand(
        &mut self,
        keys: &[u64],
        lasts: Option<&[u32]>,
        successors: &mut Successors,
    ) -> Result<(), Limit>;

    /// Replaces `goals` by the indices of the states that are goals.
    fn goals(&mut self, keys: &[u64], goals: &mut Vec<u32>);

    /// Replaces `canonical` by the canonical forms of some states, if the space has any.
    fn canonical(&mut self, _keys: &[u64], canonical: &mut Vec<u64>) {
        canonical.clear();
    }

    /// A path, with the states put back that its moves pass through.
    fn unfold(&mut self, path: Vec<u64>) -> Result<Vec<u64>, Limit> {
        Ok(path)
    }
}

pub type AnySpace<'a> = Box<dyn Space + 'a>;

impl Worker for AnySpace<'_> {
    fn fork(&self) -> Self {
        Space::fork(&**self)
    }
}

/// The estimate of a state from which there is no way.
pub const DEAD: u64 = 1 << 60;

pub trait Heuristic: Send {
    fn fork<'b>(&self) -> Box<dyn Heuristic + 'b>
    where
        Self: 'b;

    /// Adds its estimate to that of each successor. A start is its own parent.
    fn estimate(&mut self, parents: &[u64], successors: &Successors, estimates: &mut [u64]);

    /// How many states it takes to make enough successors for it to estimate efficiently.
    fn least_batch(&self) -> usize {
        1
    }

    /// Lets it build better tables, if so much more work justifies them. Says whether it did.
    fn refine(&mut self, _work: u64, _budget: &Budget) -> Result<bool, Limit> {
        Ok(false)
    }
}

/// Heuristics that may be added, because no move's cost is counted by two of them.
#[derive(Default)]
pub struct Estimator<'a>(pub Vec<Box<dyn Heuristic + 'a>>);

impl<'a> Estimator<'a> {
    pub fn of(heuristic: impl Heuristic + 'a) -> Self {
        Self(vec![Box::new(heuristic)])
    }

    /// A state is dead if its estimate is [`DEAD`] or more.
    pub fn estimate(&mut self, parents: &[u64], successors: &Successors, estimates: &mut Vec<u64>) {
        estimates.clear();
        estimates.resize(successors.len(), 0);
        for heuristic in &mut self.0 {
            heuristic.estimate(parents, successors, estimates);
            for estimate in estimates.iter_mut() {
                *estimate = DEAD.min(*estimate);
            }
        }
    }

    pub fn refine(&mut self, work: u64, budget: &Budget) -> Result<bool, Limit> {
        self.0
            .iter_mut()
            .try_fold(false, |any, heuristic| Ok(heuristic.refine(work, budget)? | any))
    }
}

/// A space with estimates of the cost to a goal, and of the cost from a start.
pub struct Guided<'a> {
    pub space: AnySpace<'a>,
    pub ahead: Estimator<'a>,
    pub behind: Estimator<'a>,
}

impl<'a> Guided<'a> {
    pub fn new(space: AnySpace<'a>, ahead: Estimator<'a>) -> Self {
        Self { space, ahead, behind: Estimator::default() }
    }
}

impl Worker for Guided<'_> {
    fn fork(&self) -> Self {
        let [ahead, behind] = [&self.ahead, &self.behind]
            .map(|estimator| Estimator(estimator.0.iter().map(|part| part.fork()).collect()));
        Self { space: Worker::fork(&self.space), ahead, behind }
    }
}

/// Some states as successors of themselves, at no cost.
pub fn as_starts(space: &mut dyn Space, keys: &[u64]) -> Successors {
    let (count, mut canonical) = (keys.len() / space.nature().width, Vec::new());
    space.canonical(keys, &mut canonical);
    let (parents, operators) = ((0..count as u32).collect(), vec![NO_OPERATOR; count]);
    Successors { keys: keys.to_vec(), canonical, parents, operators, costs: vec![0; count] }
}
