//! Judges a start that is only partly laid and marked.
//!
//! Each set is bounded by the cells that it has in every completion and those that it has in some,
//! each number by an interval. Every operator is monotone in those bounds or answers "unknown", so
//! a definite answer holds for every completion.

mod lists;
mod marks;

use std::ops::Range;

use super::evaluate::{Bound, Scope, bound_piece};
use super::interval::Interval;
use super::term::OverPieces;
use super::{Cells, Evaluator, KindId, Number, Truth};
use crate::board::{Bits, Offset};

pub use marks::PartialMark;

/// What is known of the pieces and the marks of a start.
#[derive(Clone, Debug, Default)]
pub struct Partial<S> {
    /// For each kind, the cells under the pieces laid so far.
    pub certain: Vec<S>,
    /// For each kind, those and every cell that a further piece might cover.
    pub possible: Vec<S>,
    /// The pieces laid so far; needed only by terms that read them.
    pub pieces: Vec<(KindId, S)>,
    /// Empty if nothing is known of them.
    pub marks: Vec<PartialMark>,
}

impl<S: Bits> Partial<S> {
    /// `Some` only if the condition has that value in every completion.
    pub fn decides(&self, evaluator: &Evaluator<S>, condition: &Truth) -> Option<bool> {
        Judge { evaluator, partial: self, scope: None }.truth(condition)
    }

    /// The least and greatest value that the number might have in a completion.
    pub fn range(&self, evaluator: &Evaluator<S>, number: &Number) -> (i128, i128) {
        let range = Judge { evaluator, partial: self, scope: None }.number(number);
        (range.low, range.high)
    }

    /// Whether no further piece of these kinds can be laid.
    fn has_all(&self, kinds: &Range<KindId>) -> bool {
        self.certain[kinds.clone()] == self.possible[kinds.clone()]
    }
}

struct Judge<'a, S: Bits> {
    evaluator: &'a Evaluator<'a, S>,
    partial: &'a Partial<S>,
    scope: Scope<'a, S>,
}

/// Whether a number is plainly never negative.
fn is_natural(number: &Number) -> bool {
    match number {
        Number::If(_, yes, no) => is_natural(yes) && is_natural(no),
        _ => matches!(number, Number::Constant(0..) | Number::Count(_)),
    }
}

/// Whether any is true, where `None` is unknown.
fn any(values: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut all_false = true;
    for value in values {
        if value == Some(true) {
            return value;
        }
        all_false &= value.is_some();
    }
    all_false.then_some(false)
}

impl<S: Bits> Judge<'_, S> {
    fn cells(&self, term: &Cells) -> [S; 2] {
        let evaluator = self.evaluator;
        let exactly = |cells: &S| [cells.clone(), cells.clone()];
        let unknown = || [S::default(), evaluator.everywhere().clone()];
        let fold = |parts: &[Cells], combine: fn([S; 2], [S; 2]) -> [S; 2]| {
            parts.iter().map(|part| self.cells(part)).reduce(combine).unwrap_or_default()
        };
        match term {
            Cells::Fixed(id) => exactly(&evaluator.fixed()[*id]),
            Cells::Piece(variable) | Cells::Group(variable) => {
                bound_piece(self.scope, *variable).map(S::clone)
            }
            Cells::Kinds(kinds) => [&self.partial.certain, &self.partial.possible].map(|sets| {
                sets[kinds.clone()].iter().fold(S::default(), |all, one| all.union(one))
            }),
            Cells::Marked(plane, number) => self.marked(*plane, *number).unwrap_or_else(unknown),
            Cells::Union(parts) => fold(parts, |[a, b], [c, d]| [a.union(&c), b.union(&d)]),
            Cells::Intersection(parts) => {
                fold(parts, |[a, b], [c, d]| [a.intersection(&c), b.intersection(&d)])
            }
            Cells::Xor(parts) => fold(parts, |[a, b], [c, d]| {
                [a.minus(&d).union(&c.minus(&b)), b.minus(&c).union(&d.minus(&a))]
            }),
            Cells::Minus(kept, removed) => {
                let ([a, b], [c, d]) = (self.cells(kept), self.cells(removed));
                [a.minus(&d), b.minus(&c)]
            }
            Cells::Near(cells) => self.cells(cells).map(|cells| evaluator.near(&cells)),
            Cells::Around(cells) => self.cells(cells).map(|cells| evaluator.around(&cells)),
            Cells::Reach(from, through) => {
                let ([a, b], [c, d]) = (self.cells(from), self.cells(through));
                [evaluator.reach(&a, &c), evaluator.reach(&b, &d)]
            }
            Cells::Spread(from, gates) => {
                let from = self.cells(from);
                let gates: Vec<_> =
                    gates.iter().map(|(by, gate)| (*by, self.cells(gate))).collect();
                [0, 1].map(|end| {
                    let gates = gates.iter().map(|(by, gate)| (*by, gate[end].clone()));
                    evaluator.spread(&from[end], &gates.collect::<Vec<_>>())
                })
            }
            Cells::UnionOf(items) => self.union_of(items),
            Cells::Shift(cells, rows, columns) => match (&**rows, &**columns) {
                (&Number::Constant(rows), &Number::Constant(columns)) => {
                    self.cells(cells).map(|cells| evaluator.shift(&cells, rows, columns))
                }
                _ => unknown(),
            },
            Cells::First(cells) => {
                let [certain, possible] = self.cells(cells);
                match certain.first() {
                    Some(first) if possible.first() == Some(first) => exactly(&S::single(first)),
                    _ => [S::default(), possible],
                }
            }
            Cells::If(test, yes, no) => {
                if let Some(holds) = self.truth(test) {
                    return self.cells(if holds { yes } else { no });
                }
                let ([a, b], [c, d]) = (self.cells(yes), self.cells(no));
                [a.intersection(&c), b.union(&d)]
            }
            _ => unknown(),
        }
    }

    /// The body on each piece laid so far, and whether those are all the pieces there will be.
    fn over<T, R>(
        &self,
        over: &OverPieces<T>,
        judge: impl Fn(&Judge<'_, S>, &T) -> R,
    ) -> (impl Iterator<Item = R>, bool) {
        let laid = self.partial.pieces.iter().filter(|(kind, _)| over.kinds.contains(kind));
        let values = laid.map(move |(_, piece)| {
            let sets = std::slice::from_ref(piece);
            let bound = Bound::new(over.variable, sets, self.scope);
            judge(&Judge { scope: Some(&bound), ..*self }, &over.body)
        });
        (values, self.partial.has_all(&over.kinds))
    }

    /// The row or the column of the first cell.
    fn coordinate(&self, cells: &Cells, of: fn(Offset) -> i32) -> Interval {
        let ([certain, possible], size) = (self.cells(cells), self.evaluator.size());
        let last = certain.first();
        let firsts = possible.cells().take_while(|&cell| last.is_none_or(|last| cell <= last));
        let values = firsts.map(|cell| of(size.position(cell))).chain(last.is_none().then_some(-1));
        Interval::spanning(values.map(i128::from))
    }

    #[expect(clippy::redundant_closure_for_method_calls, reason = "the scope has a shorter life")]
    fn number(&self, term: &Number) -> Interval {
        Interval::of(term, &mut |leaf| match leaf {
            Number::Count(cells) => {
                let [certain, possible] = self.cells(cells);
                Interval::new(certain.count(), possible.count())
            }
            Number::Mark(mark, place) => {
                self.partial.marks.get(*mark).map_or(Interval::ANY, |mark| mark.at(*place))
            }
            Number::Total(plane, cells) => self.total(*plane, cells),
            Number::Value(cells) => {
                let [certain, possible] = self.cells(cells);
                possible.cells().fold(Interval::new(0, 0), |sum, cell| {
                    let value = self.evaluator.glyph_value(cell);
                    let otherwise = if certain.contains(cell) { value } else { 0 };
                    sum.plus(Interval::new(value.min(otherwise), value.max(otherwise)))
                })
            }
            Number::If(test, yes, no) => match self.truth(test) {
                Some(holds) => self.number(if holds { yes } else { no }),
                None => self.number(yes).hull(self.number(no)),
            },
            Number::SumOverPieces(over) => {
                let (values, complete) = self.over(over, |judge, body| judge.number(body));
                let laid = values.fold(Interval::new(0, 0), Interval::plus);
                match (complete, is_natural(&over.body)) {
                    (true, _) => laid,
                    (false, true) => Interval::new(laid.low, i64::MAX),
                    (false, false) => Interval::ANY,
                }
            }
            Number::Reduced(reduction, items) => self.reduced(*reduction, items),
            Number::RowOf(cells) => self.coordinate(cells, |at| at.row),
            Number::ColumnOf(cells) => self.coordinate(cells, |at| at.column),
            _ => Interval::ANY,
        })
    }

    #[expect(clippy::redundant_closure_for_method_calls, reason = "the scope has a shorter life")]
    fn truth(&self, term: &Truth) -> Option<bool> {
        let not = |value: Option<bool>| value.map(|holds| !holds);
        match term {
            Truth::Constant(holds) => Some(*holds),
            Truth::Not(inner) => not(self.truth(inner)),
            Truth::Any(parts) => any(parts.iter().map(|part| self.truth(part))),
            Truth::All(parts) => not(any(parts.iter().map(|part| not(self.truth(part))))),
            Truth::Within(number, low, high) => {
                self.number(number).lies_in(Interval::new(*low, *high))
            }
            Truth::Less(a, b) => self.number(a).is_less(self.number(b)),
            Truth::Equal(a, b) => self.number(a).is_equal(self.number(b)),
            Truth::If(test, yes, no) => match self.truth(test) {
                Some(holds) => self.truth(if holds { yes } else { no }),
                None => self.truth(yes).filter(|&holds| self.truth(no) == Some(holds)),
            },
            Truth::AnyPiece(over) => {
                let (values, complete) = self.over(over, |judge, body| judge.truth(body));
                any(values).filter(|&holds| holds || complete)
            }
            Truth::Loop(sort, sides) => self.is_loop(*sort, sides),
            Truth::AnyOf(items) => self.any_of(items),
            Truth::Distinct(items) => self.distinct(items),
            Truth::SameItems(a, b) => self.same_items(a, b),
            _ => None,
        }
    }
}
