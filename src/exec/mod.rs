//! The successor program: a task compiled to make the successors of many states at once.
//!
//! A matcher finds the operators whose pieces are there and whose cells are free, each operator
//! toggles its bits, and routines then deal with whatever the grounder left to the state.

mod arithmetic;
pub mod bitboard;
mod effects;
mod executor;
pub mod layout;
pub mod lookup;
mod lower;
mod operator_table;
mod operators;
pub mod program;
mod step_cache;

use std::sync::atomic::AtomicBool;

use indexmap::IndexSet;

pub use self::effects::Effects;
pub use self::executor::{Executor, Matcher};
use self::layout::{Encoding, Layout, SetLayout};
pub use self::lower::displacement;
use self::lower::{Lowering, Routine};
pub use self::operator_table::{OperatorSets, OperatorTable};
pub use self::operators::Operators;
use crate::board::Bits;
use crate::model::{Logic, Model, Query};
use crate::search::Budget;
use crate::task::goal::{Bounds, GoalFacts};
use crate::task::ground::{Grounder, Possible};

/// For each move rule whether it has made a move, and for each prune rule whether it has cut one.
pub struct Fired {
    pub moves: Vec<AtomicBool>,
    pub prunes: Vec<AtomicBool>,
    /// For each move rule, whether an effect has cancelled a move, and whether one never ended.
    pub cancelled: Vec<AtomicBool>,
    pub endless: Vec<AtomicBool>,
}

impl Fired {
    pub fn none(logic: &Logic) -> Self {
        let none = |count| (0..count).map(|_| AtomicBool::new(false)).collect();
        let [moves, cancelled, endless] = [logic.moves.len(); 3].map(none);
        Self { moves, prunes: none(logic.prunes.len()), cancelled, endless }
    }
}

pub struct Compiled<'a> {
    pub model: Model<'a>,
    pub grounder: &'a Grounder<'a>,
    pub budget: &'a Budget<'a>,
    pub layout: Layout,
    /// If not, every move is taken to cost 1.
    pub has_costs: bool,
    /// The bits of a key that are the same in every goal, and their values there.
    pub goal_bits: [Vec<u64>; 2],
    /// Kept only for a survey.
    pub fired: Option<&'a Fired>,
    /// The distinct residual clauses, and for each move rule which are its own.
    clauses: Vec<Routine>,
    clauses_of: Vec<usize>,
    prunes: Routine,
    goal: Routine,
    score: Routine,
}

impl<'a> Compiled<'a> {
    pub fn new(
        grounder: &'a Grounder<'a>,
        possible: &Possible,
        has_costs: bool,
        budget: &'a Budget<'a>,
    ) -> Self {
        let (model, logic) = (grounder.model, grounder.model.logic);
        let layout = Layout::new(&model, possible, &grounder.population, budget.tuning);
        let lowering = || Lowering::new(&model, &layout, possible, budget.tuning);
        let mut distinct = IndexSet::<_, foldhash::fast::FixedState>::default();
        let residuals = grounder.clauses.residuals.iter();
        let clauses_of = residuals.map(|residual| distinct.insert_full(residual).0).collect();
        let score = match &logic.query {
            Query::Best { score, .. } => lowering().of_state(score.as_term()),
            Query::Any | Query::Shortest | Query::Every { .. } => Routine::default(),
        };
        Self {
            clauses: distinct.iter().map(|residual| lowering().of_clauses(residual)).collect(),
            prunes: lowering().of_prunes(&grounder.clauses.residual_prunes),
            goal: lowering().of_state(logic.goal.as_term()),
            goal_bits: [(); 2].map(|()| vec![0; layout.width]),
            fired: None,
            model,
            grounder,
            budget,
            layout,
            has_costs,
            clauses_of,
            score,
        }
    }

    /// The instructions of all the routines, and the terms that are interpreted.
    pub fn size(&self) -> (u64, u64) {
        let routines = self.clauses.iter().chain([&self.prunes, &self.goal, &self.score]);
        routines.fold((0, 0), |(instructions, terms), routine| {
            let interpreted = routine.interpreted.len() + routine.assigned.len();
            (instructions + routine.program.len() as u64, terms + interpreted as u64)
        })
    }

    /// Notes the bits that the goal fixes, so that most states need no other test.
    pub fn learn(&mut self, goal: &GoalFacts) {
        let Self { layout, goal_bits: [fixed, values], .. } = self;
        let sets = layout.forms.iter().zip(&goal.forms).chain(layout.sets.iter().zip(&goal.sets));
        sets.for_each(|(set, bounds)| fix_bits(set, bounds, fixed, values));
        for (&(field, low), range) in layout.numbers.iter().zip(&goal.numbers) {
            if range.start() == range.end() {
                field.set(fixed, field.mask);
                field.set(values, range.start().abs_diff(low));
            }
        }
    }
}

fn fix_bits(set: &SetLayout, bounds: &Bounds, fixed: &mut [u64], values: &mut [u64]) {
    match &set.encoding {
        Encoding::Plane(_) => {
            for cell in set.domain.cells() {
                if bounds.required.contains(cell) {
                    layout::toggle(set, values, cell);
                }
                if bounds.required.contains(cell) || !bounds.allowed.contains(cell) {
                    layout::toggle(set, fixed, cell);
                }
            }
        }
        Encoding::List { slots, base } if slots.len() == 1 => {
            let allowed = bounds.allowed.cells().filter(|&cell| set.domain.contains(cell));
            let vacant = (*bounds.count.start() == 0).then_some(0);
            let codes = allowed.map(|cell| set.domain.rank(cell) as u64 + base).chain(vacant);
            let (all, any) =
                codes.fold((slots[0].mask, 0), |(all, any), code| (all & code, any | code));
            slots[0].set(fixed, slots[0].mask & (all | !any));
            slots[0].set(values, all);
        }
        Encoding::List { .. } | Encoding::Pooled(_) => {}
    }
}
