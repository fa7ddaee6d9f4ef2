//! Turns terms into instructions.
//!
//! A part that reads only the move becomes an operand, which is worked out once for each operator.
//! A number or a condition that has no instructions is interpreted, lane by lane.

mod dense;
mod sparse;

use std::sync::Arc;

use indexmap::IndexSet;

pub use self::dense::displacement;
use super::arithmetic::Arithmetic;
use super::layout::{Encoding, Field, Layout};
use super::program::{Binary, Builder, Constants, FALSE, Input, Node, Program};
use crate::board::{Bits, Cell, CellSet};
use crate::model::{
    Cells, Evaluator, KindId, Model, Number, Placement, Reads, Scene, Term, TermRef,
};
use crate::model::{Truth, Value, VarSlot};
use crate::search::tuning::Tuning;
use crate::task::ground::{OF_THE_MOVE, Possible, Residual};

/// A program with more instructions than this unrolls no more quantifiers.
const MOST_UNROLLED: usize = 1 << 14;

/// A number that depends on the move alone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Operand {
    /// A number or a truth value.
    Value(Term),
    /// A bit for each of at most 64 cells, which are in order.
    Word(Cells, Arc<[Cell]>),
    /// The cell of this rank in the set, or else the board's area.
    Cell(Cells, usize),
}

/// A number or a truth value in a register.
pub fn word_of(value: &Value) -> u64 {
    match value {
        Value::Number(number) => *number as u64,
        Value::Truth(holds) => u64::from(*holds).wrapping_neg(),
        Value::Cells(_) | Value::Text(_) => unreachable!("a register holds a number"),
    }
}

impl Operand {
    pub fn evaluate(
        &self,
        evaluator: &Evaluator<CellSet>,
        scene: &Scene<CellSet>,
        area: u32,
    ) -> u64 {
        match self {
            Self::Value(term) => word_of(&evaluator.value(term.as_term(), scene)),
            Self::Word(term, cells) => word_among(&evaluator.cells(term, scene), cells),
            Self::Cell(term, rank) => {
                evaluator.cells(term, scene).cells().nth(*rank).unwrap_or(area).into()
            }
        }
    }

    pub fn reads(&self) -> Reads {
        match self {
            Self::Value(term) => term.as_term().reads(),
            Self::Word(term, _) | Self::Cell(term, _) => term.reads(),
        }
    }
}

fn word_among(set: &CellSet, cells: &[Cell]) -> u64 {
    cells.iter().rev().fold(0, |word, &cell| word << 1 | u64::from(set.contains(cell)))
}

/// A program, with what it needs from outside.
#[derive(Default)]
pub struct Routine {
    pub program: Program,
    pub constants: Constants,
    pub operands: Vec<Operand>,
    pub interpreted: Vec<Term>,
    /// Whether its terms see the state after the move.
    pub is_after: bool,
    pub has_cost: bool,
    /// The words of the key that its last outputs replace.
    pub written: Vec<usize>,
    /// The sets of the layout whose new values are interpreted.
    pub assigned: Vec<(usize, Cells)>,
}

pub struct Lowering<'a> {
    model: Model<'a>,
    evaluator: Evaluator<'a, CellSet>,
    layout: &'a Layout,
    possible: &'a Possible,
    tuning: &'a Tuning,
    builder: Builder,
    is_after: bool,
    operands: IndexSet<Operand, foldhash::fast::FixedState>,
    interpreted: Vec<Term>,
    /// The pieces that the enclosing quantifiers have come to.
    bound: Vec<(usize, CellSet)>,
}

impl<'a> Lowering<'a> {
    pub fn new(
        model: &Model<'a>,
        layout: &'a Layout,
        possible: &'a Possible,
        tuning: &'a Tuning,
    ) -> Self {
        let evaluator = Evaluator::borrowing(model.board, model.fixed);
        let (builder, operands, interpreted, bound) = Default::default();
        Self {
            model: *model,
            evaluator,
            layout,
            possible,
            tuning,
            builder,
            is_after: true,
            operands,
            interpreted,
            bound,
        }
    }

    /// Its one output is the value of a number or a condition in the state after the move.
    pub fn of_state(mut self, term: TermRef) -> Routine {
        let output = match term {
            TermRef::Truth(condition) => self.truth(condition),
            TermRef::Number(number) => self.number(number),
            TermRef::Cells(_) | TermRef::Text(_) => unreachable!("a register holds a number"),
        };
        self.finish(&[output.expect("it can be interpreted")])
    }

    /// Its one output is 0, or else one more than the first of these prune rules that holds.
    pub fn of_prunes(mut self, rules: &[usize]) -> Routine {
        let first = rules.iter().rev().fold(FALSE, |later, &rule| {
            let holds = self.truth(&self.model.logic.prunes[rule].condition);
            let number = self.builder.constant(rule as u64 + 1);
            self.builder.select(holds.expect("it can be interpreted"), number, later)
        });
        self.finish(&[first])
    }

    /// Its outputs are whether the move is allowed, its cost, and the words that it writes.
    pub fn of_clauses(mut self, clauses: &Residual) -> Routine {
        self.is_after = false;
        let (logic, layout, can) = (self.model.logic, self.layout, "it can be interpreted");
        let mut allowed = self.truth(&clauses.guard).expect(can);
        let cost = clauses.cost.as_ref().map_or(FALSE, |cost| self.number(cost).expect(can));
        let trail = Cells::Union(vec![Cells::Trail, Cells::Entered]);
        let mut sets = Vec::from_iter(logic.tracks.trail.then_some((layout.sets.len() - 1, trail)));
        let mut fields: Vec<(Field, Node)> = Vec::new();
        for (var, value) in &clauses.set {
            match (logic.vars[*var].slot, value) {
                (VarSlot::Number { index, low, high }, Term::Number(value)) => {
                    let value = self.number(value).expect(can);
                    let fits = self.builder.within(value, low, high);
                    allowed = self.builder.binary(Binary::And, allowed, fits);
                    let value = self.builder.immediate(Binary::Subtract, value, low as u64);
                    fields.push((layout.numbers[index].0, value));
                }
                (VarSlot::Truth { index }, Term::Truth(value)) => {
                    fields.push((layout.numbers[index].0, self.truth(value).expect(can)));
                }
                (VarSlot::Cells { index }, Term::Cells(value)) => sets.push((index, value.clone())),
                _ => unreachable!("types are checked"),
            }
        }
        sets.retain(|(set, value)| self.assign_plane(*set, value, &mut fields).is_none());
        let mut written = std::collections::BTreeMap::new();
        for (Field { word, shift, mask }, value) in fields {
            let old = *written.entry(word).or_insert_with(|| self.input(Input::After(word as u32)));
            let others = self.builder.immediate(Binary::Without, old, mask << shift);
            written.insert(word, self.builder.deposit(value, mask, shift, others));
        }
        let outputs: Vec<Node> =
            [allowed, cost].into_iter().chain(written.values().copied()).collect();
        let (written, has_cost) = (written.into_keys().collect(), clauses.cost.is_some());
        Routine { written, has_cost, assigned: sets, ..self.finish(&outputs) }
    }

    fn assign_plane(
        &mut self,
        set: usize,
        value: &Cells,
        fields: &mut Vec<(Field, Node)>,
    ) -> Option<()> {
        let set = &self.layout.sets[set];
        let Encoding::Plane(first) = set.encoding else { return None };
        let words = self.dense(value, &set.domain.cells().collect::<Vec<_>>())?;
        for (field, rank) in set.chunks(first, 64) {
            let bits = (0..field.mask.count_ones() as usize).map(|bit| (rank + bit, bit));
            fields.push((field, self.builder.spread(&words, bits, 1)[0]));
        }
        Some(())
    }

    fn finish(self, outputs: &[Node]) -> Routine {
        let Self { builder, operands, interpreted, is_after, .. } = self;
        let operands = operands.into_iter().collect();
        let (program, constants) = builder.finish(outputs);
        Routine { program, constants, operands, interpreted, is_after, ..Routine::default() }
    }

    fn input(&mut self, input: Input) -> Node {
        self.builder.input(input)
    }

    fn word(&mut self, word: usize) -> Node {
        self.input(if self.is_after {
            Input::After(word as u32)
        } else {
            Input::Before(word as u32)
        })
    }

    fn field(&mut self, field: Field) -> Node {
        let word = self.word(field.word);
        self.builder.extract(word, field)
    }

    fn operand(&mut self, operand: Operand) -> Node {
        let index = self.operands.insert_full(operand).0;
        self.input(Input::Operand(index as u32))
    }

    fn is_settled(term: TermRef) -> bool {
        OF_THE_MOVE.contains(term.reads()) && term.reads().intersects(Reads::MOVE)
    }

    /// A term in a quantifier cannot be interpreted alone, so the whole quantifier is.
    fn interpret(&mut self, term: Term) -> Option<Node> {
        self.bound.is_empty().then(|| {
            self.interpreted.push(term);
            self.input(Input::Interpreted(self.interpreted.len() as u32 - 1))
        })
    }

    fn compile_truth(&mut self, term: &Truth) -> Option<Node> {
        Some(match term {
            Truth::Var(index) => {
                let bit = self.field(self.layout.numbers[*index].0);
                self.builder.immediate(Binary::Equal, bit, 1)
            }
            Truth::Revisit => {
                let was_after = std::mem::replace(&mut self.is_after, false);
                let meets = self.is_some(&Cells::Intersection(vec![Cells::Entered, Cells::Trail]));
                self.is_after = was_after;
                meets?
            }
            Truth::Within(Number::Count(cells), 1, i64::MAX) => self.is_some(cells)?,
            Truth::Within(Number::Count(cells), 0, 0) => {
                self.is_some(cells).map(|some| self.builder.not(some))?
            }
            Truth::AnyPiece(over) => {
                self.over_pieces(Binary::Or, (&over.kinds, over.variable), &|this| {
                    this.truth(&over.body)
                })?
            }
            _ => return self.logic(term),
        })
    }

    fn compile_number(&mut self, term: &Number) -> Option<Node> {
        Some(match term {
            Number::Var(index) => {
                let (field, low) = self.layout.numbers[*index];
                let stored = self.field(field);
                self.builder.immediate(Binary::Add, stored, low as u64)
            }
            Number::Count(cells) => self.weigh(cells, false)?,
            Number::Value(cells) => self.weigh(cells, true)?,
            Number::SumOverPieces(over) => {
                self.over_pieces(Binary::Add, (&over.kinds, over.variable), &|this| {
                    this.number(&over.body)
                })?
            }
            _ => return self.arithmetic(term),
        })
    }

    fn forms_of(&self, kinds: &std::ops::Range<KindId>) -> Vec<u32> {
        let forms = (0..).zip(&self.model.mechanics.forms);
        forms.filter(|(_, form)| kinds.contains(&form.kind)).map(|(id, _)| id).collect()
    }

    /// Unrolls a quantifier over every placement, each of which counts only if a piece has it.
    fn over_pieces(
        &mut self,
        combine: Binary,
        (kinds, variable): (&std::ops::Range<KindId>, usize),
        body: &dyn Fn(&mut Self) -> Option<Node>,
    ) -> Option<Node> {
        let mut all = FALSE;
        (self.model.size().area() <= self.tuning.dense_cells).then_some(())?;
        for form in self.forms_of(kinds) {
            for anchor in self.possible.anchors[form as usize].cells() {
                let piece = Placement { anchor, form };
                if self.model.lies_within(piece, self.evaluator.everywhere()) {
                    self.bound.push((variable, self.model.cells(piece).collect()));
                    let value = body(self);
                    self.bound.pop();
                    let cell = self.builder.constant(anchor.into());
                    let is_there = self.holds_cell(&self.layout.forms[form as usize], cell)?;
                    let value = self.builder.binary(Binary::And, value?, is_there);
                    all = self.builder.binary(combine, all, value);
                }
                (self.builder.len() < MOST_UNROLLED).then_some(())?;
            }
        }
        Some(all)
    }

    /// The cells of a set that is the same in every lane.
    fn constant(&self, term: &Cells) -> Option<&CellSet> {
        match term {
            Cells::Fixed(id) => Some(&self.model.fixed[*id]),
            Cells::Piece(variable) => {
                self.bound.iter().rfind(|bound| bound.0 == *variable).map(|bound| &bound.1)
            }
            _ => None,
        }
    }

    fn value_of(&self, cell: Cell) -> u64 {
        self.model.board.number_of(self.model.board.id(cell)).unwrap_or(0) as u64
    }

    /// Whether a set has a cell.
    fn is_some(&mut self, term: &Cells) -> Option<Node> {
        let any = match self.represent(term)? {
            Set::Sparse(cells) => {
                return Some(self.builder.fold(Binary::Or, cells.iter().map(|cell| cell.1)));
            }
            Set::Dense(_, words) => self.builder.fold(Binary::Or, words),
        };
        let is_empty = self.builder.is_zero(any);
        Some(self.builder.not(is_empty))
    }

    /// The number of cells of a set, or the sum of their values.
    fn weigh(&mut self, term: &Cells, by_value: bool) -> Option<Node> {
        let mut parts = Vec::new();
        match self.represent(term)? {
            Set::Sparse(cells) => {
                for (cell, is_member) in cells {
                    let weight = if by_value {
                        self.by_cell(cell, 0, Self::value_of)?
                    } else {
                        self.builder.constant(1)
                    };
                    parts.push(self.builder.binary(Binary::And, weight, is_member));
                }
            }
            Set::Dense(universe, words) => {
                for (cells, word) in universe.chunks(64).zip(words) {
                    let weights: Vec<_> = cells
                        .iter()
                        .map(|&cell| if by_value { self.value_of(cell) } else { 1 })
                        .collect();
                    for digit in 0..64 {
                        let having = weights
                            .iter()
                            .rev()
                            .fold(0, |bits, weight| bits << 1 | weight >> digit & 1);
                        let members = self.builder.immediate(Binary::And, word, having);
                        let count = self.builder.count_ones(members);
                        parts.push(self.builder.immediate(Binary::Multiply, count, 1 << digit));
                    }
                }
            }
        }
        Some(self.builder.fold(Binary::Add, parts))
    }

    /// A set that is known to lie within a few cells is those cells, and any other is bits.
    fn represent(&mut self, term: &Cells) -> Option<Set> {
        let is_small = self.model.size().area() <= self.tuning.dense_cells.min(256);
        let sparse =
            |this: &mut Self| this.sparse(term, if is_small { 1 } else { 64 }).map(Set::Sparse);
        sparse(self).or_else(|| {
            let universe = self.universe(term, None)?;
            self.dense(term, &universe).map(|words| Set::Dense(universe, words))
        })
    }
}

impl Arithmetic for Lowering<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }

    fn truth(&mut self, term: &Truth) -> Option<Node> {
        if Self::is_settled(term.as_term()) {
            return Some(self.operand(Operand::Value(term.clone().into())));
        }
        self.compile_truth(term).or_else(|| self.interpret(term.clone().into()))
    }

    fn number(&mut self, term: &Number) -> Option<Node> {
        if Self::is_settled(term.as_term()) {
            return Some(self.operand(Operand::Value(term.clone().into())));
        }
        self.compile_number(term).or_else(|| self.interpret(term.clone().into()))
    }
}

enum Set {
    /// Distinct cells, each with whether it is a member.
    Sparse(Vec<(Node, Node)>),
    /// Some cells in order, and a bit for each.
    Dense(Vec<Cell>, Vec<Node>),
}
