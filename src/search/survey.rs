//! Studies a whole puzzle rather than answering its query: all that can be reached from its
//! starts or, if it has no moves, how its solutions differ.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;

use super::job::{Engine, Halt};
use super::planner::fault;
use super::{Answer, Budget, Choice, Limit, Progress, Solution, Solver, Verdict, Watch};
use crate::board::{Bits, CellSet};
use crate::diagnostic::Diagnostic;
pub use crate::generic::survey::Reach;
use crate::model::{Model, Placement, State};
use crate::sat::{Forced, Sat};

/// The states that a listing of pieces gets before clause learning is asked, and after.
const FIRST_STATES: u64 = 1 << 18;
const LAST_STATES: u64 = 1 << 26;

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
    /// If not, there are at least `count`.
    pub is_counted: bool,
    pub first: Option<State>,
    /// The cells on which they do not all have the same piece.
    pub differing: CellSet,
    /// For each mark, the places on which they do not all have the same number.
    pub open_marks: Vec<CellSet>,
    /// If not, only the first [`Layouts::MOST_COMPARED`] solutions were compared.
    pub is_exact: bool,
}

impl Layouts {
    pub const MOST_COMPARED: u64 = 100_000;
    /// Clause learning counts no further than this.
    const MOST_COUNTED: u64 = 1000;

    fn of(model: &Model, forced: Option<Forced>) -> Self {
        let (count, first, differing, open_marks) = match forced {
            Some(it) => (it.count, Some(it.first), it.open_cells, it.open_marks),
            None => {
                (0, None, CellSet::default(), vec![CellSet::default(); model.logic.marks.len()])
            }
        };
        let is_counted = count < Self::MOST_COUNTED;
        Self { count: count.into(), is_counted, first, differing, open_marks, is_exact: true }
    }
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

    /// Listing the solutions is best while they are few. Clause learning tells what is forced
    /// however many they are, and then they are counted only if that is quick.
    fn layouts<'a>(
        &mut self,
        model: &Model<'a>,
        budget: &'a Budget<'a>,
    ) -> Result<Survey, Diagnostic> {
        let stopped = |limit| Ok(Survey::Stopped(limit, budget.progress().states));
        let (has_marks, mut counted) = (!model.logic.marks.is_empty(), None);
        if self.choice == Choice::Best {
            if !has_marks {
                match self.compared(model, budget, FIRST_STATES)? {
                    Ok(layouts) if layouts.is_exact => return Ok(Survey::Layouts(layouts)),
                    inexact => counted = inexact.ok().map(|layouts| layouts.count),
                }
            }
            match Forced::of(model, budget, Layouts::MOST_COUNTED) {
                Ok(forced) => {
                    let mut layouts = Layouts::of(model, forced);
                    if !layouts.is_counted && !has_marks && counted.is_none() {
                        let listed = self.compared(model, budget, LAST_STATES)?;
                        counted = listed.ok().map(|layouts| layouts.count);
                    }
                    if let Some(count) = counted {
                        (layouts.count, layouts.is_counted) = (count, true);
                    }
                    return Ok(Survey::Layouts(layouts));
                }
                Err(Halt::Stopped(limit)) => return stopped(limit),
                Err(Halt::Faulty(reason)) => return Err(fault(Sat.name(), reason)),
                Err(Halt::Declined(_) | Halt::Enough) => {}
            }
        }
        self.compared(model, budget, u64::MAX)?.map(Survey::Layouts).map_or_else(stopped, Ok)
    }

    /// Lists the solutions and compares them, within so many states.
    fn compared(
        &mut self,
        model: &Model,
        budget: &Budget,
        most_states: u64,
    ) -> Result<Result<Layouts, Limit>, Diagnostic> {
        let (mut layouts, mut compared) = (Layouts::of(model, None), 0);
        let open =
            model.size().everywhere().minus(model.walls()).minus(&model.covered(model.pieces));
        let places: Vec<_> = (0..model.logic.marks.len()).map(|mark| model.places(mark)).collect();
        let is_all_open = |layouts: &Layouts| {
            (model.logic.supplies.is_empty() || layouts.differing == open)
                && layouts.open_marks == places
        };
        let mut compare = |Solution { start, .. }| {
            let first = layouts.first.get_or_insert_with(|| start.clone());
            for (some, others) in [(&start.pieces, &first.pieces), (&first.pieces, &start.pieces)] {
                let lacks = |piece: &&Placement| others.binary_search(piece).is_err();
                layouts
                    .differing
                    .extend(some.iter().filter(lacks).flat_map(|&piece| model.cells(piece)));
            }
            for (mark, (open, places)) in layouts.open_marks.iter_mut().zip(&places).enumerate() {
                let differs = |&at: &_| start.marks.get(mark, at) != first.marks.get(mark, at);
                open.extend(places.cells().filter(differs));
            }
            compared += 1;
            let is_enough = is_all_open(&layouts) || compared == Layouts::MOST_COMPARED;
            if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let share = Share { budget, most_states, reported: 0.into() };
        let own = Budget::new(&share, budget.parallel);
        layouts.count = match self.solver.solve(model, &own, Some(&mut compare))?.verdict {
            Verdict::Solved(Answer::Count { count, .. }) => count,
            Verdict::Solved(answer) => unreachable!("`all` is answered by a count, not {answer:?}"),
            Verdict::Unsolvable => BigUint::ZERO,
            Verdict::Stopped(limit, _) => return Ok(Err(limit)),
        };
        layouts.is_exact = is_all_open(&layouts) || layouts.count == compared.into();
        Ok(Ok(layouts))
    }
}

/// Some states out of a larger budget.
struct Share<'a> {
    budget: &'a Budget<'a>,
    most_states: u64,
    reported: AtomicU64,
}

impl Watch for Share<'_> {
    fn check(&self, Progress { states, .. }: Progress, about_to_take: usize) -> Result<(), Limit> {
        self.budget.reserve(about_to_take)?;
        self.budget.spend(states.saturating_sub(self.reported.fetch_max(states, Relaxed)))?;
        if states > self.most_states { Err(Limit::Interrupted) } else { Ok(()) }
    }
}
