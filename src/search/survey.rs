//! Studies a whole puzzle rather than answering its query: all that can be reached from its
//! starts or, if it has no moves, how its solutions differ.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::job::Halt;
use super::{Answer, Budget, Choice, Limit, Solution, Solver, Verdict};
use crate::board::{Bits, CellSet};
use crate::diagnostic::Diagnostic;
pub use crate::generic::survey::Reach;
use crate::model::{Model, Placement, State};

#[derive(Debug)]
pub enum Survey {
    Moves(Reach),
    Layouts(Layouts),
    /// With the number of states seen by then.
    Stopped(Limit, u64),
}

/// The solutions of a puzzle without moves.
#[derive(Debug)]
pub struct Layouts {
    pub count: BigUint,
    pub first: Option<State>,
    /// The cells on which they do not all have the same piece.
    pub differing: CellSet,
    /// If not, only the first [`Layouts::MOST_COMPARED`] solutions were compared.
    pub is_exact: bool,
}

impl Layouts {
    pub const MOST_COMPARED: u64 = 100_000;
}

impl Survey {
    pub fn is_solvable(&self) -> bool {
        matches!(
            self,
            Self::Moves(Reach { cost: Some(_), .. })
                | Self::Layouts(Layouts { first: Some(_), .. })
        )
    }
}

/// Surveys board after board, keeping its buffers. Each thread needs its own.
pub struct Surveyor {
    choice: Choice,
    solver: Solver,
}

impl Surveyor {
    pub fn new(choice: Choice) -> Self {
        Self { choice, solver: Solver::new(choice) }
    }

    /// The query of a model without moves must be `all`. The error is a fault of an engine's.
    pub fn survey<'a>(
        &mut self,
        model: &Model<'a>,
        budget: &'a Budget<'a>,
    ) -> Result<Survey, Diagnostic> {
        if model.logic.moves.is_empty() {
            return self.layouts(model, budget);
        }
        match Reach::of(model, self.choice, budget) {
            Ok(reach) => Ok(Survey::Moves(reach)),
            Err(Halt::Stopped(limit)) => Ok(Survey::Stopped(limit, budget.progress().states)),
            Err(halt) => unreachable!("a survey has no solution to emit: {halt:?}"),
        }
    }

    fn layouts(&mut self, model: &Model, budget: &Budget) -> Result<Survey, Diagnostic> {
        let (mut first, mut differing, mut compared) = (None::<State>, CellSet::default(), 0);
        let open =
            model.size().everywhere().minus(model.walls()).minus(&model.covered(model.pieces));
        let mut compare = |Solution { start, .. }| {
            let (latest, earliest) =
                (&start.pieces, &first.get_or_insert_with(|| start.clone()).pieces);
            for (some, others) in [(latest, earliest), (earliest, latest)] {
                let lacks = |piece: &&Placement| others.binary_search(piece).is_err();
                differing.extend(some.iter().filter(lacks).flat_map(|&piece| model.cells(piece)));
            }
            compared += 1;
            let is_enough = differing == open || compared == Layouts::MOST_COMPARED;
            if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let count = match self.solver.solve(model, budget, Some(&mut compare))?.verdict {
            Verdict::Solved(Answer::Count { count, .. }) => count,
            Verdict::Solved(answer) => unreachable!("`all` is answered by a count, not {answer:?}"),
            Verdict::Unsolvable => BigUint::ZERO,
            Verdict::Stopped(limit, _) => {
                return Ok(Survey::Stopped(limit, budget.progress().states));
            }
        };
        let is_exact = differing == open || count == compared.into();
        Ok(Survey::Layouts(Layouts { count, first, differing, is_exact }))
    }
}
