//! Which places are the same in every solution.
//!
//! The solver is asked for a solution that differs from the first on some place that has not yet
//! been seen to differ, until there is none. That takes at most one question for each place,
//! however many solutions there are.

use super::encode::{Encoder, Unknown};
use super::queries::{each_solution, judge};
use crate::board::{Bits, CellSet};
use crate::model::{Model, Position, State};
use crate::search::Budget;
use crate::search::job::Halt;

pub struct Forced {
    pub first: State,
    /// The cells on which solutions have different pieces, and for each mark the places on which
    /// they have different numbers.
    pub open_cells: CellSet,
    pub open_marks: Vec<CellSet>,
    /// How many solutions there are, up to as many as were asked for.
    pub count: u64,
}

impl Forced {
    /// `None` if there is no solution.
    pub fn of<'a>(
        model: &Model<'a>,
        budget: &'a Budget<'a>,
        most_counted: u64,
    ) -> Result<Option<Self>, Halt> {
        let mut encoder = Encoder::new(model, budget)?;
        if !encoder.solve(&[])? {
            return Ok(None);
        }
        let (route, mut position) = (encoder.found(), Position::new(model));
        judge(model, &route)?;
        _ = position.start_with(&route.start, route.marks);
        let (open_cells, open_marks) =
            (CellSet::default(), vec![CellSet::default(); model.logic.marks.len()]);
        let mut forced = Self { first: position.state(), open_cells, open_marks, count: 0 };
        let as_found = encoder.inputs.iter().map(|&bit| bit.is(encoder.formula.found(bit)));
        let mut steady: Vec<_> = as_found.zip(encoder.unknowns.iter().copied()).collect();
        loop {
            let asks = encoder.formula.input();
            encoder.formula.clause(steady.iter().map(|it| !it.0).chain([!asks]));
            let differs = encoder.solve(&[asks])?;
            if differs {
                judge(model, &encoder.found())?;
                for (_, unknown) in steady.extract_if(.., |it| !encoder.formula.found(it.0)) {
                    forced.open(model, unknown);
                }
                steady.retain(|it| !forced.is_open(model, it.1));
            }
            encoder.formula.clause([!asks]);
            budget.spend(0)?;
            if !differs {
                break;
            }
        }
        for it in &steady {
            encoder.formula.clause([it.0]);
        }
        each_solution(&mut encoder, &mut |_| {
            forced.count += 1;
            Ok(forced.count < most_counted)
        })?;
        Ok(Some(forced))
    }

    fn open(&mut self, model: &Model, unknown: Unknown) {
        match unknown {
            Unknown::Piece(piece) => self.open_cells.extend(model.cells(piece)),
            Unknown::Mark(mark, place) => self.open_marks[mark].insert(place),
        }
    }

    fn is_open(&self, model: &Model, unknown: Unknown) -> bool {
        match unknown {
            Unknown::Piece(piece) => model.cells(piece).all(|cell| self.open_cells.contains(cell)),
            Unknown::Mark(mark, place) => self.open_marks[mark].contains(place),
        }
    }
}
