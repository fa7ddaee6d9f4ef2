//! What a search found out.

use std::sync::Arc;

use indexmap::IndexMap;
use num_bigint::BigUint;
use smallvec::SmallVec;

use super::Limit;
use crate::model::{Model, Move, State, Value, Vars};
use crate::task::{Features, Summary};

/// The end of the search of one board. Solutions are handed over earlier, as they are found.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub stats: Stats,
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// There is a solution, and this is the query's answer.
    Solved(Answer),
    /// Proved: there is no solution, and any count is 0.
    Unsolvable,
    /// Nothing is proved beyond what is known.
    Stopped(Limit, Known),
}

/// The answer to a query that has at least one solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// `any`.
    Exists,
    /// `shortest`.
    Cost(u64),
    /// `most` and `least`.
    Value(i64),
    /// `all` and `count`; with the cost if they are of the shortest.
    Count {
        /// How many solutions there are.
        count: BigUint,
        /// What each costs, if only the shortest count.
        cost: Option<u64>,
    },
    /// `unique`, if there is a second solution. If not, its answer is a count of 1.
    Several {
        /// What each costs, if only the shortest count.
        cost: Option<u64>,
    },
}

/// What a stopped search had established.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Known {
    /// No solution costs less.
    pub cost_at_least: u64,
    /// The best value so far for `most` or `least`. Its solution is handed over, though not proved.
    pub best_value: Option<i64>,
    /// There are at least this many solutions.
    pub count_at_least: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub engine: &'static str,
    pub states: u64,
    /// The methods that the engine used, for `--explain`.
    pub methods: SmallVec<[&'static str; 8]>,
    /// What those methods did: each with a number, and what that is the number of.
    pub counts: Vec<(&'static str, u64, &'static str)>,
    /// The methods that the engine could not use.
    pub passed_over: Vec<(&'static str, Reason)>,
    /// The engines that were asked first, each with its reason.
    pub declined: SmallVec<[(&'static str, Decline); 4]>,
    /// What was simplified away, and which statement has each feature.
    pub task: Option<Arc<Summary>>,
}

/// Why an engine did not take a task.
#[derive(Clone, Debug)]
pub enum Decline {
    /// The task has these features, and the engine does not list them.
    Unsupported(Features),
    Because(Reason),
}

/// Why an engine or a method was not used. It completes "because ...".
#[derive(Clone, Debug)]
pub struct Reason {
    pub why: &'static str,
    /// The statement to blame, as in "move push".
    pub rule: Option<String>,
}

impl From<&'static str> for Reason {
    fn from(why: &'static str) -> Self {
        Self { why, rule: None }
    }
}

/// A solution that has been replayed against the move rules.
#[derive(Clone, Debug)]
pub struct Solution {
    pub start: State,
    pub steps: Vec<Step>,
    pub cost: u64,
    /// What the query evaluates in the last state: the score, or the values after `by`.
    pub values: Vec<Value>,
}

/// A move of a solution: its action and `set`, and then the consequences that `played` holds.
#[derive(Clone, Debug)]
pub struct Step {
    pub played: Move,
    /// The value that the action gives to each var that it sets, in the rule's order.
    pub set: Box<[Value]>,
}

impl Step {
    /// The step of a move that led to `after`.
    pub fn to(model: &Model, played: Move, after: &State) -> Self {
        Self::leaving(model, played, &after.vars)
    }

    /// The step of a move that left these vars.
    pub(super) fn leaving(model: &Model, played: Move, vars: &Vars) -> Self {
        let rule = &model.logic.moves[played.rule];
        let set = if rule.effects.is_empty() {
            rule.set.iter().map(|(var, _)| vars.get(model.logic.vars[*var].slot)).collect()
        } else {
            played.assigned.clone()
        };
        Self { played, set }
    }

    /// Each var that the action sets or an effect changes, by its index, with its value at the end.
    pub fn final_values(&self, model: &Model) -> Vec<(usize, Value)> {
        let assigned = model.logic.moves[self.played.rule].set.iter().map(|(var, _)| var);
        let changes = self.played.consequences.iter().flat_map(|it| &it.set);
        let all = assigned.zip(&self.set).chain(changes.map(|(var, value)| (var, value)));
        let last: IndexMap<_, _, foldhash::fast::FixedState> = all.collect();
        last.into_iter().map(|(var, value)| (*var, value.clone())).collect()
    }
}
