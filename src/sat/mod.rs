//! The engine for puzzles without moves that learns clauses from its dead ends.
//!
//! The rules become a formula, of clauses and of propagators for what clauses say badly. Every
//! query is a few questions to one solver, which keeps what it has learnt between them.

mod encode;
mod forced;
mod formula;
mod propagators;
mod queries;

use self::encode::Encoder;
pub use self::forced::Forced;
use self::propagators::Sort;
use crate::search::job::{Engine, Finding, Halt, Job};
use crate::search::{Known, Limit};
use crate::task::Features;

pub const CLAUSE_LEARNING: &str = "clause learning";

#[derive(Default)]
pub struct Sat;

impl Engine for Sat {
    fn name(&self) -> &'static str {
        "sat"
    }

    fn supports(&self) -> Features {
        Features::EVALUATED
            | Features::LISTS
            | Features::SUPPLIES
            | Features::RECTANGLES
            | Features::MARKS
            | Features::LOOPS
            | Features::FENCES
            | Features::WRAPS
            | Features::NUMBER_VARS
            | Features::CELL_VARS
            | Features::TRAIL
            | Features::ONE_WAY
            | Features::EVERY_WAY
            | Features::UP_TO_SYMMETRY
    }

    fn solve(&mut self, job: &mut Job) -> Finding {
        let (model, logic) = (job.model, job.model.logic);
        if !logic.moves.is_empty() {
            return Err(Halt::Declined("the puzzle has moves".into()));
        } else if logic.marks.is_empty() && logic.supplies.is_empty() {
            return Err(Halt::Declined("there is nothing to lay or to mark".into()));
        }
        let mut encoder = Encoder::new(&model, job.budget)?;
        let finding = queries::answer(job, &mut encoder);
        report(job, &encoder);
        match finding {
            // A rule that is encoded late may prove too large when it is too late to decline.
            Err(Halt::Declined(_)) if job.known != Known::default() => Err(Limit::Memory.into()),
            other => other,
        }
    }
}

fn report(job: &mut Job, encoder: &Encoder) {
    let [variables, clauses, conflicts] = encoder.formula.effort();
    job.acted("an encoding as bits", variables, "variables");
    job.acted("an encoding as clauses", clauses, "clauses");
    job.acted(CLAUSE_LEARNING, conflicts, "conflicts");
    for &(method, count, of) in &encoder.methods {
        job.acted(method, count, of);
    }
    let propagators = &encoder.formula.propagators;
    for sort in Sort::ALL.into_iter().filter(|&sort| propagators.has(sort)) {
        job.acted(sort.name(), propagators.deductions[sort as usize], "deductions");
    }
}
