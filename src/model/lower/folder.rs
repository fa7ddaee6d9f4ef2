//! Makes terms with their constants folded. With `sets`, `numbers` and `conditions`, this is the
//! normal form, both of what a file says and of what is left when a model is simplified.

use super::MAX_EXPANSION;
use super::pool::Pool;
use crate::board::{Board, CellSet};
use crate::model::{
    Cells, Evaluator, Model, Number, Reads, Scene, Term, TermRef, Text, Truth, Value,
};

pub struct Folder<'a> {
    pub(super) board: &'a Board,
    pub pool: Pool<'a>,
    /// The terms that were folded to what they are on this board, and may not be on another.
    pub assumed: Vec<(Term, Value)>,
    /// Whether the board was looked at in some way that is not among those.
    pub(super) one_board_only: bool,
    pub(super) allowance: usize,
}

impl<'a> Folder<'a> {
    pub(super) fn new(board: &'a Board) -> Self {
        // However large the board, a few dozen sets must fit.
        let allowance = MAX_EXPANSION + board.size().area() as usize / 8;
        Self { board, pool: Pool::default(), assumed: Vec::new(), one_board_only: false, allowance }
    }

    /// One for the terms of a model, whose fixed sets keep their ids.
    pub fn over(model: &Model<'a>) -> Self {
        Self { pool: Pool::over(model), ..Self::new(model.board) }
    }

    /// Takes from the allowance; the next `afford` notices if it has run out.
    pub(super) fn charge(&mut self, terms: usize) {
        self.allowance = self.allowance.saturating_sub(terms);
    }

    pub(super) fn copy(&mut self, term: &Term) -> Term {
        self.charge_for(term.as_term());
        term.clone()
    }

    pub(super) fn charge_for(&mut self, term: TermRef) {
        term.walk(&mut |_| self.charge(1));
    }

    /// `if test then yes else no`.
    pub fn choose(&mut self, test: Truth, yes: Term, no: Term) -> Term {
        self.charge(1);
        if let Truth::Constant(holds) = test {
            return if holds { yes } else { no };
        }
        let test = Box::new(test);
        match yes {
            Term::Cells(yes) => Cells::If(test, yes.into(), no.cells().into()).into(),
            Term::Number(yes) => Number::If(test, yes.into(), no.number().into()).into(),
            Term::Truth(yes) => Truth::If(test, yes.into(), no.truth().into()).into(),
            Term::Text(yes) => Text::If(test, yes.into(), no.text().into()).into(),
        }
    }

    /// The term's value, if its operands are constant; else the term. It must have operands, or be
    /// a test of glyphs.
    pub(super) fn fold(&mut self, term: impl Into<Term>) -> Term {
        let term = term.into();
        if !term.as_term().operands().iter().all(|operand| operand.is_constant())
            || term.as_term().reads_itself().intersects(Reads::PIECES | Reads::MARKS)
        {
            return term;
        }
        let varies = self.pool.varies(term.as_term());
        if let Term::Cells(recipe) = &term
            && let Some(id) = self.pool.made_by(recipe)
        {
            return Cells::Fixed(id).into();
        }
        let evaluator = Evaluator::<CellSet>::borrowing(self.board, self.pool.sets());
        let value = evaluator.value(term.as_term(), &Scene::default());
        self.charge(self.pool.work(term.as_term(), self.board.size()));
        if varies && !matches!(value, Value::Cells(_)) {
            self.assumed.push((term.clone(), value.clone()));
        }
        match value {
            Value::Cells(set) if varies => {
                Cells::Fixed(self.pool.varying(term.cells(), set)).into()
            }
            Value::Cells(set) => self.set(set).into(),
            Value::Number(value) => Number::Constant(value).into(),
            Value::Truth(holds) => Truth::Constant(holds).into(),
            Value::Text(text) => Text::Constant(text.into()).into(),
        }
    }

    /// A set that reads nothing but the board, as a fixed set that each board works out for itself.
    pub(super) fn recipe(&mut self, cells: Cells) -> Cells {
        let evaluator = Evaluator::<CellSet>::borrowing(self.board, self.pool.sets());
        let set = evaluator.cells(&cells, &Scene::default());
        self.charge(self.pool.work(cells.as_term(), self.board.size()));
        Cells::Fixed(self.pool.varying(cells, set))
    }

    /// Once the allowance has run out the file will be refused, so no more is copied.
    pub(super) fn copy_cells(&mut self, cells: &Cells) -> Cells {
        if self.allowance == 0 {
            return self.none();
        }
        self.charge_for(cells.as_term());
        cells.clone()
    }

    pub(super) fn copy_truth(&mut self, truth: &Truth) -> Truth {
        self.charge_for(truth.as_term());
        truth.clone()
    }

    /// The cells if the test holds, and else none.
    pub(super) fn only_if(&mut self, test: Truth, cells: Cells) -> Cells {
        let none = self.none();
        self.choose(test, cells.into(), none.into()).cells()
    }

    pub(super) fn settle(&mut self, cells: Cells) -> Cells {
        self.fold(cells).cells()
    }
}
