//! Studies a whole puzzle rather than answering its query: all that can be reached from its
//! starts or, if it has no moves, how its solutions differ.

mod listed;

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::graph::chart::{Chart, chart};
use super::graph::packed::Packed;
use super::graph::paths::{Cheapest, Listener, count_paths};
use super::graph::space::{Fired, Space, Successors, starts};
use super::graph::tabled::{Floods, Tabled};
use super::job::Halt;
use super::{Answer, Budget, Choice, Limit, Solution, Solver, Verdict};
use crate::board::{Bits, CellSet};
use crate::diagnostic::Diagnostic;
use crate::model::{Laying, Model, Placement, Position, Refusal, Starts, State};

#[derive(Debug)]
pub enum Survey {
    Moves(Reach),
    Layouts(Layouts),
    /// With the number of states seen by then.
    Stopped(Limit, u64),
}

/// What can be reached in a puzzle with moves.
#[derive(Debug)]
pub struct Reach {
    /// The number of states at each number of moves from the nearest start.
    pub depths: Vec<u64>,
    pub goals: u64,
    /// The states from which no goal can be reached.
    pub dead_ends: u64,
    /// The least cost of a solution.
    pub cost: Option<u64>,
    /// How many solutions have that cost. Unknown if a move can be free.
    pub shortest_solutions: Option<BigUint>,
    /// A state whose cheapest way to a goal costs most, after that cost.
    pub hardest: Option<(u64, State)>,
    /// The indices of the move rules that made no move, and of the prune rules that cut nothing.
    pub idle_moves: Vec<usize>,
    pub idle_prunes: Vec<usize>,
}

impl Reach {
    pub fn states(&self) -> u64 {
        self.depths.iter().sum()
    }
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
    floods: Floods,
}

impl Surveyor {
    pub fn new(choice: Choice) -> Self {
        Self { choice, solver: Solver::new(choice), floods: Floods::default() }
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
        match self.reach(model, budget) {
            Ok(reach) => Ok(Survey::Moves(reach)),
            Err(Halt::Stopped(limit)) => Ok(Survey::Stopped(limit, budget.progress().states)),
            Err(halt) => unreachable!("a survey has no solution to emit: {halt:?}"),
        }
    }

    fn reach(&mut self, model: &Model, budget: &Budget) -> Result<Reach, Halt> {
        let is_tuned = self.choice == Choice::Best;
        // A table of moves has lost sight of which prune rules shaped it.
        let tabled = (is_tuned && model.logic.prunes.is_empty()).then(|| Tabled::new(model));
        if let Some(mut space) = tabled.flatten() {
            let starts = starts(model, budget, &mut space)?;
            let flooded = space.chart(&starts, budget, &mut self.floods);
            let chart = flooded.unwrap_or_else(|| chart(&mut space, &starts, budget))?;
            return summary(model, budget, &mut space, &starts, chart);
        }
        budget.expect_breadth(model.breadth());
        let mut space: Box<dyn Space> =
            if let Some(Ok(packed)) = is_tuned.then(|| Packed::new(model)) {
                Box::new(packed)
            } else {
                budget.reserve(listed::Listed::bytes_to_expand(model))?;
                Box::new(listed::Listed::new(model))
            };
        let starts = starts(model, budget, &mut *space)?;
        let chart = chart(&mut *space, &starts, budget)?;
        summary(model, budget, &mut *space, &starts, chart)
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

fn summary(
    model: &Model,
    budget: &Budget,
    space: &mut dyn Space,
    starts: &Successors,
    chart: Chart,
) -> Result<Reach, Halt> {
    let Chart { depths, goals, solvable, hardest, left_to_pay } = chart;
    let Fired { moves, mut prunes } = space.fired();
    note_cut_starts(model, budget, &mut prunes)?;
    let keys = starts.keys.chunks_exact(space.width());
    let cost = keys.clone().filter_map(&left_to_pay).min();
    let mut best = Successors::default();
    for key in keys.filter(|key| cost.is_some() && left_to_pay(key) == cost) {
        best.push(key, 0);
    }
    let can_be_free = model.logic.moves.iter().any(|rule| rule.cost_range.0 == 0);
    let shortest_solutions = if can_be_free && cost.is_some() {
        None
    } else {
        let cheapest = &mut Cheapest { space, left_to_pay: &left_to_pay, is_backwards: false };
        Some(count_paths(cheapest, best, budget, Listener::Tally(&mut 0))?)
    };
    let idle = |fired: Vec<bool>| (0..fired.len()).filter(|&rule| !fired[rule]).collect();
    let dead_ends = depths.iter().sum::<u64>() - solvable;
    let (idle_moves, idle_prunes) = (idle(moves), idle(prunes));
    Ok(Reach {
        depths,
        goals,
        dead_ends,
        cost,
        shortest_solutions,
        hardest,
        idle_moves,
        idle_prunes,
    })
}

/// Marks the prune rules that cut a start, whole or while it was being laid.
fn note_cut_starts(model: &Model, budget: &Budget, fired: &mut [bool]) -> Result<(), Halt> {
    let (mut starts, mut position) = (Starts::new(model, false), Position::new(model));
    let mut meter = budget.meter(64);
    while fired.contains(&false)
        && let Some(laying) = starts.next()
    {
        meter.pause()?;
        match laying {
            Laying::Cut(Some(rule)) => fired[rule] = true,
            Laying::Complete => {
                if let Err(Refusal::Pruned(rule)) = position.start(starts.pieces()) {
                    fired[rule] = true;
                }
            }
            _ => {}
        }
    }
    Ok(())
}
