//! Answers a query from solutions that are offered one by one.

use super::residual::ResidualEvaluator;
use crate::model::{Among, Marks, Model, Placement, Query};
use crate::search::job::{Finding, Halt, Job, counted};
use crate::search::plain::{Chooser, Classes};
use crate::search::replay::Route;

pub enum Solutions {
    Choosing(Chooser),
    /// How many there have been, and the classes among them if only those count.
    Counting(u64, Option<Classes>),
}

/// The cost that the answer to `all` or `count` states.
pub fn stated_cost(model: &Model) -> Option<u64> {
    matches!(model.logic.query, Query::Every { among: Among::Shortest, .. }).then_some(0)
}

impl Solutions {
    pub fn new(model: &Model) -> Self {
        match model.logic.query {
            Query::Every { among: Among::All | Among::Shortest, .. } => Self::Counting(0, None),
            Query::Every { among: Among::UpToSymmetry, .. } => {
                Self::Counting(0, Some(Classes::new(model)))
            }
            _ => Self::Choosing(Chooser::default()),
        }
    }

    /// Whether it would be wrong to offer a solution twice.
    pub fn must_be_distinct(&self) -> bool {
        matches!(self, Self::Counting(..))
    }

    /// Takes some pieces if the evaluator accepts them. Returns whether to go on.
    pub fn offer(
        &mut self,
        job: &mut Job,
        evaluator: &mut dyn ResidualEvaluator,
        pieces: &[Placement],
        marks: &Marks,
    ) -> Result<bool, Halt> {
        let Some(values) = evaluator.judge(pieces) else { return Ok(true) };
        let route = || Route { start: pieces.to_vec(), marks: marks.clone(), hops: Vec::new() };
        let (count, classes) = match self {
            Self::Choosing(chooser) => return chooser.offer(job, values, 0, &route),
            Self::Counting(count, classes) => (count, classes),
        };
        if classes.as_mut().map_or(Ok(true), |classes| classes.is_new(job, pieces))? {
            *count += 1;
            job.known.count_at_least = job.known.count_at_least.max(*count);
            job.emit(route)?;
            if job.wants_routes() {
                job.budget.spend(0)?;
            }
        }
        Ok(true)
    }

    /// The finding, given how the search ended.
    pub fn finish(self, job: &mut Job, searched: Result<(), Halt>) -> Finding {
        match self {
            Self::Choosing(chooser) => chooser.finish(job, searched),
            Self::Counting(count, _) => searched.map(|()| counted(count, stated_cost(&job.model))),
        }
    }
}
