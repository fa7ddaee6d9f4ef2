//! Evaluates terms, on whichever type of cell set a search uses.

mod lists;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use unicode_segmentation::UnicodeSegmentation;

use super::term::OverPieces;
use super::{
    Cells, GlyphTest, KindId, Marks, Model, Number, TermRef, Text, Truth, groups, place_at,
};
use crate::board::{Bits, Board, CellSet, Offset, Size};

pub(super) use lists::{Datum, are_distinct};

/// A state and a move as terms see them. Only the parts that a term `reads` need to be filled in.
#[derive(Clone, Debug, Default)]
pub struct Scene<S> {
    /// For each kind, the cells under its pieces.
    pub kinds: Vec<S>,
    pub pieces: Vec<(KindId, S)>,
    pub marks: Marks,
    pub numbers: Vec<i64>,
    pub sets: Vec<S>,
    pub trail: S,
    pub spelled: String,
    pub from: S,
    pub to: S,
    pub entered: S,
    pub ahead: S,
    pub revisit: bool,
    pub moved: S,
    /// By the rule's index; each has a place in both lists, and uses that of its type.
    pub held_sets: Vec<S>,
    pub held_numbers: Vec<i64>,
}

/// What a term evaluates to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Cells(CellSet),
    Number(i64),
    Truth(bool),
    Text(String),
}

/// The pieces and groups that the enclosing quantifiers have come to, innermost first.
pub(super) struct Bound<'a, S> {
    pub variable: usize,
    /// Those of the variable and of the ones after it.
    pub sets: &'a [S],
    /// What those may grow to, in a start that is not whole; empty if they cannot grow.
    pub most: &'a [S],
    pub outer: Scope<'a, S>,
}

pub(super) type Scope<'a, S> = Option<&'a Bound<'a, S>>;

impl<'a, S> Bound<'a, S> {
    pub fn new(variable: usize, sets: &'a [S], outer: Scope<'a, S>) -> Self {
        Self { variable, sets, most: &[], outer }
    }
}

/// The cells that it has, and those that it may have.
pub(super) fn bound_piece<S>(scope: Scope<'_, S>, variable: usize) -> [&S; 2] {
    std::iter::successors(scope, |bound| bound.outer)
        .find_map(|bound| {
            let index = variable.checked_sub(bound.variable)?;
            bound.sets.get(index).map(|set| [set, bound.most.get(index).unwrap_or(set)])
        })
        .expect("a piece is only named inside its quantifier")
}

/// The pieces of some kinds, in the reading order of their first cells.
pub(super) fn pieces_in_order<S: Bits>(pieces: &[(KindId, S)], kinds: &Range<KindId>) -> Vec<S> {
    let own = pieces.iter().filter(|(kind, _)| kinds.contains(kind));
    let mut own: Vec<S> = own.map(|(_, cells)| cells.clone()).collect();
    own.sort_unstable_by_key(S::first);
    own
}

/// Evaluates the terms of one model. Every cell of the board must fit in `S`.
pub struct Evaluator<'a, S: Bits> {
    board: &'a Board,
    fixed: Cow<'a, [S]>,
    /// Every cell; those with a cell to their left; those with one to their right.
    masks: OnceLock<[S; 3]>,
}

impl<'a> Evaluator<'a, CellSet> {
    pub fn borrowing(board: &'a Board, fixed: &'a [CellSet]) -> Self {
        Self { board, fixed: fixed.into(), masks: OnceLock::new() }
    }
}

impl<'a, S: Bits> Evaluator<'a, S> {
    pub fn new(model: &Model<'a>) -> Self {
        let fixed = model.fixed.iter().map(S::from_set).collect();
        Self { board: model.board, fixed, masks: OnceLock::new() }
    }

    #[inline]
    pub fn holds(&self, term: &Truth, scene: &Scene<S>) -> bool {
        self.view(scene).truth(term)
    }

    #[inline]
    pub fn number(&self, term: &Number, scene: &Scene<S>) -> i64 {
        self.view(scene).number(term)
    }

    #[inline]
    pub fn cells(&self, term: &Cells, scene: &Scene<S>) -> S {
        self.view(scene).cells(term)
    }

    pub fn value(&self, term: TermRef, scene: &Scene<S>) -> Value {
        self.view(scene).value(term)
    }

    #[inline]
    fn view<'v>(&'v self, scene: &'v Scene<S>) -> View<'v, S> {
        View { evaluator: self, scene, scope: None }
    }

    pub(super) fn size(&self) -> Size {
        self.board.size()
    }

    pub fn fixed(&self) -> &[S] {
        &self.fixed
    }

    pub fn everywhere(&self) -> &S {
        &self.masks()[0]
    }

    fn masks(&self) -> &[S; 3] {
        self.masks.get_or_init(|| {
            let size = self.board.size();
            let all = size.everywhere();
            let without = |column| S::from_set(&all.minus(&size.column(column)));
            [S::from_set(&all), without(0), without(size.width - 1)]
        })
    }

    fn beside(&self, cells: &S) -> S {
        let [all, has_left, has_right] = self.masks();
        let left = cells.intersection(has_left).shifted(-1);
        left.union(&cells.intersection(has_right).shifted(1)).intersection(all)
    }

    fn above_and_below(&self, cells: &S) -> S {
        let width = self.board.size().width as isize;
        cells.shifted(-width).union(&cells.shifted(width)).intersection(self.everywhere())
    }

    pub fn near(&self, cells: &S) -> S {
        self.beside(cells).union(&self.above_and_below(cells))
    }

    pub fn around(&self, cells: &S) -> S {
        let beside = self.beside(cells);
        self.above_and_below(&beside.union(cells)).union(&beside)
    }

    pub fn shift(&self, cells: &S, rows: i64, columns: i64) -> S {
        let (size, by) = (self.board.size(), clamped(rows, columns));
        let mut moved = S::default();
        cells.cells().filter_map(|cell| size.step(cell, by)).for_each(|cell| moved.insert(cell));
        moved
    }

    pub fn reach(&self, from: &S, through: &S) -> S {
        // Growing the whole set once for each step would be quadratic on a large board.
        if self.board.size().area() > 1024 {
            return super::reach::flood(self.board.size(), from, |_, to| through.contains(to));
        }
        let mut reached = from.clone();
        loop {
            let grown = self.near(&reached).intersection(through).union(&reached);
            if grown == reached {
                return reached;
            }
            reached = grown;
        }
    }

    /// `from`, and all that the steps lead to from it, each only into its own set.
    pub fn spread(&self, from: &S, gates: &[(Offset, S)]) -> S {
        let steps = gates.iter().map(|(by, gate)| (*by, |_, to| gate.contains(to)));
        super::reach::spread(self.board.size(), from, &steps)
    }

    pub(super) fn glyph_value(&self, cell: u32) -> i64 {
        self.board.number_of(self.board.id(cell)).unwrap_or(0)
    }
}

/// Any offset beyond the largest board leaves every board alike.
pub fn clamped(rows: i64, columns: i64) -> Offset {
    let far = 4 * i64::from(Size::MAX_SIDE);
    Offset::new(rows.clamp(-far, far) as i32, columns.clamp(-far, far) as i32)
}

/// Division that rounds down, and the remainder that goes with it.
pub(super) fn floor_divide(dividend: i128, divisor: i128) -> (i128, i128) {
    let quotient = (dividend * divisor.signum()).div_euclid(divisor.abs());
    (quotient, dividend - quotient * divisor)
}

struct View<'a, S: Bits> {
    evaluator: &'a Evaluator<'a, S>,
    scene: &'a Scene<S>,
    scope: Scope<'a, S>,
}

impl<'a, S: Bits> View<'a, S> {
    fn value(&self, term: TermRef) -> Value {
        match term {
            TermRef::Cells(term) => Value::Cells(self.cells(term).to_set()),
            TermRef::Number(term) => Value::Number(self.number(term)),
            TermRef::Truth(term) => Value::Truth(self.truth(term)),
            TermRef::Text(term) => Value::Text(self.text(term).into_owned()),
        }
    }

    /// The value of a term that needs no work, so that a large set is not copied.
    #[inline(always)]
    fn stored(&self, term: &Cells) -> Option<&'a S> {
        Some(match term {
            Cells::Fixed(id) => &self.evaluator.fixed[*id],
            Cells::Kinds(kinds) if kinds.len() == 1 => &self.scene.kinds[kinds.start],
            Cells::Var(index) => &self.scene.sets[*index],
            Cells::Trail => &self.scene.trail,
            Cells::From => &self.scene.from,
            Cells::To => &self.scene.to,
            Cells::Entered => &self.scene.entered,
            Cells::Ahead => &self.scene.ahead,
            Cells::Moved => &self.scene.moved,
            Cells::Held(index) => &self.scene.held_sets[*index],
            Cells::Piece(variable) | Cells::Group(variable) => {
                bound_piece(self.scope, *variable)[0]
            }
            _ => return None,
        })
    }

    #[inline(always)]
    fn with<R>(&self, term: &Cells, apply: impl FnOnce(&S) -> R) -> R {
        let computed;
        apply(if let Some(stored) = self.stored(term) {
            stored
        } else {
            computed = self.computed(term);
            &computed
        })
    }

    fn cells(&self, term: &Cells) -> S {
        self.stored(term).map_or_else(|| self.computed(term), S::clone)
    }

    #[inline(always)]
    fn pair(&self, a: &Cells, b: &Cells, combine: impl FnOnce(&S, &S) -> S) -> S {
        self.with(a, |a| self.with(b, |b| combine(a, b)))
    }

    #[inline(always)]
    fn fold(&self, parts: &[Cells], combine: impl Fn(&S, &S) -> S) -> S {
        let first = self.pair(&parts[0], &parts[1], &combine);
        parts[2..].iter().fold(first, |so_far, part| self.with(part, |part| combine(&so_far, part)))
    }

    fn computed(&self, term: &Cells) -> S {
        let evaluator = self.evaluator;
        match term {
            Cells::Kinds(kinds) => {
                self.scene.kinds[kinds.clone()].iter().fold(S::default(), |all, one| all.union(one))
            }
            Cells::Marked(plane, number) => {
                self.scene.marks.cells(*plane, *number).map(S::from_set).unwrap_or_default()
            }
            Cells::Union(parts) => self.fold(parts, S::union),
            Cells::Intersection(parts) => self.fold(parts, S::intersection),
            Cells::Xor(parts) => self.fold(parts, S::xor),
            Cells::Minus(a, b) => self.pair(a, b, S::minus),
            Cells::Reach(a, b) => self.pair(a, b, |a, b| evaluator.reach(a, b)),
            Cells::Spread(from, gates) => {
                let gates: Vec<_> =
                    gates.iter().map(|(by, gate)| (*by, self.cells(gate))).collect();
                self.with(from, |from| evaluator.spread(from, &gates))
            }
            Cells::UnionOf(items) => self.union_of(items),
            Cells::First(a) => self.with(a, S::first).map_or_else(S::default, S::single),
            Cells::Near(a) => self.with(a, |a| evaluator.near(a)),
            Cells::Around(a) => self.with(a, |a| evaluator.around(a)),
            Cells::Shift(a, rows, columns) => {
                self.with(a, |a| evaluator.shift(a, self.number(rows), self.number(columns)))
            }
            Cells::If(test, a, b) => self.cells(if self.truth(test) { a } else { b }),
            _ => S::from_set(&self.looked_up(term)),
        }
    }

    /// The sets that the board gives.
    fn looked_up(&self, term: &Cells) -> CellSet {
        let board = self.evaluator.board;
        let size = board.size();
        let line = |index: &Number, lines: u32| {
            u32::try_from(self.number(index)).ok().filter(|&index| index < lines)
        };
        match term {
            Cells::Showing(test) => test.cells(board),
            Cells::Drawn(text) => board.showing(&self.text(text)),
            Cells::DrawnNumber(number) => {
                let number = self.number(number);
                board.showing_numbers(number, number)
            }
            Cells::At(row, column) => {
                size.cell(clamped(self.number(row), self.number(column))).into_iter().collect()
            }
            Cells::Row(row) => line(row, size.height).map(|row| size.row(row)).unwrap_or_default(),
            Cells::Column(column) => {
                line(column, size.width).map(|column| size.column(column)).unwrap_or_default()
            }
            _ => unreachable!("every other set is stored or computed"),
        }
    }

    /// That of the first cell, or (-1, -1).
    fn position(&self, cells: &Cells) -> Offset {
        let size = self.evaluator.board.size();
        self.with(cells, S::first).map_or(Offset::new(-1, -1), |cell| size.position(cell))
    }

    /// Evaluates a quantifier's body on each of its pieces.
    fn over<T, R>(
        &self,
        over: &OverPieces<T>,
        evaluate: impl Fn(&View<'_, S>, &T) -> R,
    ) -> impl Iterator<Item = R> {
        let pieces = self.scene.pieces.iter().filter(|(kind, _)| over.kinds.contains(kind));
        pieces.map(move |(_, piece)| {
            let sets = std::slice::from_ref(piece);
            let bound = Bound::new(over.variable, sets, self.scope);
            evaluate(&View { scope: Some(&bound), ..*self }, &over.body)
        })
    }

    #[expect(clippy::redundant_closure_for_method_calls, reason = "the scope has a shorter life")]
    fn number(&self, term: &Number) -> i64 {
        let divided = |a, by: &i64| floor_divide(self.number(a).into(), (*by).into());
        match term {
            Number::Constant(value) => *value,
            Number::Var(index) => self.scene.numbers[*index],
            Number::Held(index) => self.scene.held_numbers[*index],
            Number::Mark(mark, place) => self.scene.marks.get(*mark, *place),
            Number::Total(plane, cells) => self.with(cells, |cells| {
                let at = |cell| place_at(self.evaluator.size(), cell, plane.side);
                cells.cells().map(|cell| self.scene.marks.get(plane.mark, at(cell))).sum()
            }),
            Number::RowOf(cells) => self.position(cells).row.into(),
            Number::ColumnOf(cells) => self.position(cells).column.into(),
            Number::Code(text) => {
                self.text(text).chars().next().map_or(-1, |first| u32::from(first).into())
            }
            Number::Count(cells) => self.with(cells, S::count).into(),
            Number::Value(cells) => self.with(cells, |cells| {
                cells.cells().map(|cell| self.evaluator.glyph_value(cell)).sum()
            }),
            Number::Length(text) => match self.text(text) {
                // Printable ASCII characters never combine.
                text if text.bytes().all(|byte| byte.is_ascii_graphic()) => text.len() as i64,
                text => text.graphemes(true).count() as i64,
            },
            // The total is known to fit, so it is right even if a part of it wraps.
            Number::Sum(parts) => {
                parts.iter().fold(0, |sum, part| sum.wrapping_add(self.number(part)))
            }
            Number::Product(a, b) => self.number(a).wrapping_mul(self.number(b)),
            Number::Quotient(a, by) if *by > 0 => self.number(a).div_euclid(*by),
            Number::Remainder(a, by) if *by > 0 => self.number(a).rem_euclid(*by),
            Number::Quotient(a, by) => divided(a, by).0 as i64,
            Number::Remainder(a, by) => divided(a, by).1 as i64,
            Number::Abs(a) => self.number(a).wrapping_abs(),
            Number::Min(a, b) => self.number(a).min(self.number(b)),
            Number::Max(a, b) => self.number(a).max(self.number(b)),
            Number::If(test, a, b) => self.number(if self.truth(test) { a } else { b }),
            Number::SumOverPieces(over) => self.over(over, |view, body| view.number(body)).sum(),
            Number::Reduced(reduction, items) => self.reduced(*reduction, items),
        }
    }

    #[expect(clippy::redundant_closure_for_method_calls, reason = "the scope has a shorter life")]
    fn truth(&self, term: &Truth) -> bool {
        match term {
            Truth::Constant(holds) => *holds,
            Truth::Var(index) => self.scene.numbers[*index] != 0,
            Truth::Revisit => self.scene.revisit,
            Truth::Not(inner) => !self.truth(inner),
            Truth::All(parts) => parts.iter().all(|part| self.truth(part)),
            Truth::Any(parts) => parts.iter().any(|part| self.truth(part)),
            Truth::Within(Number::Count(cells), 0, 0) => self.with(cells, S::is_empty),
            Truth::Within(Number::Count(cells), 1, i64::MAX) => !self.with(cells, S::is_empty),
            Truth::Within(number, low, high) => (*low..=*high).contains(&self.number(number)),
            Truth::Less(a, b) => self.number(a) < self.number(b),
            Truth::Equal(a, b) => self.number(a) == self.number(b),
            Truth::Listed(text, list) => list.contains(&self.text(text)),
            Truth::Begins(text, list) => list.has_prefix(&self.text(text)),
            Truth::SameText(a, b) => self.text(a) == self.text(b),
            Truth::Prefix(start, whole) => self.text(whole).starts_with(&*self.text(start)),
            Truth::If(test, a, b) => self.truth(if self.truth(test) { a } else { b }),
            Truth::Loop(sort, sides) => {
                let (grid, sets) =
                    (self.evaluator.size(), sides.each_ref().map(|it| self.cells(it)));
                groups::is_loop(grid, *sort, &sort.places(grid, &sets))
            }
            Truth::AnyOf(items) => self.any_of(items),
            Truth::Distinct(items) => are_distinct(self.data(items)),
            Truth::SameItems(a, b) => self.data(a) == self.data(b),
            Truth::AnyPiece(over) => {
                self.over(over, |view, body| view.truth(body)).any(|holds| holds)
            }
        }
    }

    fn text<'t>(&self, term: &'t Text) -> Cow<'t, str>
    where
        'a: 't,
    {
        match term {
            Text::Constant(text) => Cow::Borrowed(text),
            Text::Spelled => Cow::Borrowed(&self.scene.spelled),
            Text::Glyphs(cells) => self.with(cells, |cells| {
                cells.cells().map(|cell| self.evaluator.board.glyph(cell)).collect()
            }),
            Text::InCase(case, text) => match self.text(text) {
                Cow::Borrowed(text) => case.apply(text),
                Cow::Owned(text) => case.apply(&text).into_owned().into(),
            },
            Text::If(test, a, b) => self.text(if self.truth(test) { a } else { b }),
        }
    }
}

impl GlyphTest {
    #[inline]
    pub fn cells(&self, board: &Board) -> CellSet {
        match *self {
            Self::Text(ref glyph) => board.showing(glyph),
            Self::Layer(layer, ref test) => test.cells(&board.layer(layer)),
            Self::Fenced(side) => board.fenced(side),
            Self::Numbers(low, high) => board.showing_numbers(low, high),
            Self::Characters(low, high) => board.showing_characters(low, high),
        }
    }
}
