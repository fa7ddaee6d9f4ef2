//! What the planner asks of an engine, and what an engine gives back.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::lift::replay_lifted;
use super::replay::{Route, replay};
use super::{Answer, Budget, Known, Limit, Reason, Sink, Stats};
use crate::model::{Among, Model, Query};
use crate::task::{Features, Lifting};

/// A way of searching. One value serves all the boards of one thread, so it may keep buffers, and
/// tables for as long as the ids in the model stay the same. What it keeps never alters its output.
pub trait Engine: Send {
    fn name(&self) -> &'static str;

    /// The planner offers it no task that has any other feature.
    fn supports(&self) -> Features;

    /// The answer to the model's query, or `None` if it has been proved that there is no solution.
    /// Declining must be cheap, and must come before any solution is emitted.
    fn solve(&mut self, job: &mut Job) -> Finding;
}

pub type Finding = Result<Option<Answer>, Halt>;

/// Why an engine gave no answer.
#[derive(Debug)]
pub enum Halt {
    /// The model is not one for this engine; the reason completes "declined, because ...".
    Declined(Reason),
    Stopped(Limit),
    /// No more solutions are wanted.
    Enough,
    /// A solution failed its replay.
    Faulty(&'static str),
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}

/// The search of one board.
pub struct Job<'a, 's> {
    /// Simplified. Routes are in its terms.
    pub model: Model<'a>,
    /// The model as it was written, and the way back to it, if it was simplified.
    pub original: Option<(&'a Model<'a>, &'a Lifting)>,
    pub budget: &'a Budget<'a>,
    /// For the engine to keep up to date, in case it is stopped. The cost is noted in the budget.
    pub known: Known,
    pub stats: Stats,
    pub sink: Option<&'a mut Sink<'s>>,
    /// The cost and score of the last solution emitted, to be held against the answer.
    pub emitted: Option<(u64, Option<i64>)>,
    /// How many solutions have been emitted for `unique`.
    pub found: u8,
}

impl Job<'_, '_> {
    /// Whether to emit solutions: one for `any`, `shortest`, `most` and `least` (the best so far,
    /// if stopped), and every one for `all`. If not, `all` is the same as `count`.
    /// `unique` always wants them, since it stops at the second.
    #[inline]
    pub fn wants_routes(&self) -> bool {
        self.model.logic.query.is_unique() || self.shows_routes()
    }

    /// Whether someone waits for the solutions. If not, an engine may answer without emitting any.
    #[inline]
    pub fn shows_routes(&self) -> bool {
        self.sink.is_some() && !matches!(self.model.logic.query, Query::Every { listed: false, .. })
    }

    /// Turns a count, whole or stopped at its second solution, into the answer to `unique`.
    pub fn concluded(&self, finding: Finding) -> Finding {
        let Query::Every { unique: true, among, .. } = &self.model.logic.query else {
            return finding;
        };
        match finding {
            Err(Halt::Enough) => {
                let cost = self.emitted.filter(|_| matches!(among, Among::Shortest));
                Ok(Some(Answer::Several { cost: cost.map(|emitted| emitted.0) }))
            }
            Ok(Some(Answer::Count { count, cost })) if count > 1u8.into() => {
                Ok(Some(Answer::Several { cost }))
            }
            other => other,
        }
    }

    /// Replays a solution and hands it over, if one is wanted.
    pub fn emit(&mut self, route: impl FnOnce() -> Route) -> Result<(), Halt> {
        if !self.wants_routes() {
            return Ok(());
        }
        let route = route();
        // A search that has run out of time still hands over its best solution.
        if self.budget.reserve(route.room_to_replay()) == Err(Limit::Memory) {
            return Err(Limit::Memory.into());
        }
        let solution = match self.original {
            Some((model, lifting)) => replay_lifted(model, lifting, route),
            None => replay(&self.model, route),
        };
        let solution = solution.map_err(Halt::Faulty)?;
        let score = match solution.values[..] {
            [crate::model::Value::Number(score)] => Some(score),
            _ => None,
        };
        self.emitted = Some((solution.cost, score));
        let flow = self.sink.as_mut().map_or(ControlFlow::Continue(()), |sink| sink(solution));
        match flow {
            _ if self.model.logic.query.is_unique() => {
                self.sink.take_if(|_| flow.is_break());
                self.found += 1;
                self.known.count_at_least = self.known.count_at_least.max(self.found.into());
                if self.found < 2 { Ok(()) } else { Err(Halt::Enough) }
            }
            ControlFlow::Break(()) if matches!(self.model.logic.query, Query::Every { .. }) => {
                Err(Halt::Enough)
            }
            _ => Ok(()),
        }
    }

    /// Names a method for `--explain`.
    #[inline]
    pub fn using(&mut self, method: &'static str) {
        if !self.stats.methods.contains(&method) {
            self.stats.methods.push(method);
        }
    }

    /// Names a method with what it did, as in `acted("dead cells", 12, "moves dropped")`.
    pub fn acted(&mut self, method: &'static str, count: u64, of: &'static str) {
        self.using(method);
        self.stats.counts.push((method, count, of));
    }

    /// The same, unless it did nothing.
    pub fn acted_if_any(&mut self, method: &'static str, count: u64, of: &'static str) {
        if count > 0 {
            self.acted(method, count, of);
        }
    }

    /// Says why a method was not used.
    pub fn passed_over(&mut self, method: &'static str, reason: impl Into<Reason>) {
        self.stats.passed_over.retain(|earlier| earlier.0 != method);
        self.stats.passed_over.push((method, reason.into()));
    }
}

/// The answer to `count` or `all`, which is none if the count is 0.
pub fn counted(count: impl Into<BigUint>, cost: Option<u64>) -> Option<Answer> {
    let count = count.into();
    (count != BigUint::ZERO).then_some(Answer::Count { count, cost })
}
