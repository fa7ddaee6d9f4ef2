//! Evaluates a term for every place of the piece at once, given the vars: a condition becomes a
//! mask, and a number becomes its possible values, each under a mask.
//!
//! `None` means that the term looks further than a fixed distance from the piece, or has too many
//! cases.

mod lookups;
mod rarity;
mod sets;

use std::collections::BTreeMap;

use super::mask::{ALWAYS, Layer, Mask, Masks, NEVER};
use crate::board::{Bits, Board, CellSet, Offset};
use crate::model::{
    Cells, Evaluator, FixedId, KindId, Model, Number, Reads, Scene, TermRef, Truth,
};

/// Values under masks of which exactly one holds at each place.
pub type Cases = BTreeMap<i64, Mask>;

const MAX_CASES: usize = 256;
const MAX_VALUES: usize = 24;
const MAX_FORMULAS: usize = 30_000;
const MAX_VISITS: usize = 1 << 21;

/// What a term may read and be the same at every place.
const PLACELESS: Reads = Reads::NUMBER_VARS.union(Reads::GLYPHS);

/// What a term sees, with cells as offsets from the place. `None` is not at a fixed offset.
#[derive(Clone, Default)]
pub struct Sight {
    /// Holds only the vars.
    pub scene: Scene<CellSet>,
    pub kind: KindId,
    pub piece: Option<Vec<Offset>>,
    pub from: Option<Vec<Offset>>,
    pub to: Option<Vec<Offset>>,
    pub entered: Option<Vec<Offset>>,
    /// These alone may be off the grid.
    pub ahead: Option<Vec<Offset>>,
    /// The step that leads to them, unless a fence is in its way.
    pub heading: Offset,
}

/// What has been taken from the board, beyond what masks look up for themselves.
#[derive(Default)]
pub struct Assumptions {
    sizes: Vec<(FixedId, u32)>,
    /// Sets, each with the size that it was held against and whether it was smaller.
    smaller: Vec<(FixedId, u32, bool)>,
    values: Option<Vec<i64>>,
    glyphs: Option<Vec<Box<str>>>,
    one_board_only: bool,
    /// Bounds the work on sets, which nested neighbourhoods multiply, and on single places.
    visits: usize,
}

impl Assumptions {
    pub fn hold(&self, model: &Model) -> bool {
        let count = |id: FixedId| model.fixed[id].count();
        !self.one_board_only
            && self.sizes.iter().all(|&(id, size)| count(id) == size)
            && self.smaller.iter().all(|&(id, size, was)| (count(id) < size) == was)
            && self.values.as_ref().is_none_or(|known| *known == values(model.board))
            && self.glyphs.iter().all(|known| known.iter().map(|it| &**it).eq(model.board.glyphs()))
    }
}

/// The numbers other than 0 that a board shows.
fn values(board: &Board) -> Vec<i64> {
    let mut values: Vec<i64> = (0..board.id_limit()).filter_map(|id| board.number_of(id)).collect();
    values.sort_unstable();
    values.dedup();
    let is_few = values.len() <= MAX_VALUES;
    values.retain(|&it| it != 0 && !(is_few && board.showing_numbers(it, it).is_empty()));
    values
}

pub struct Splitter<'a> {
    model: Model<'a>,
    evaluator: Evaluator<'a, CellSet>,
    pub masks: &'a mut Masks,
    assumptions: &'a mut Assumptions,
    /// The sets that depend on the vars alone and have been worked out.
    made: hashbrown::HashMap<(Cells, Vec<i64>), Layer>,
    images: lookups::Images,
    rare: u32,
}

impl<'a> Splitter<'a> {
    pub fn new(
        model: &Model<'a>,
        masks: &'a mut Masks,
        assumptions: &'a mut Assumptions,
        rare: u32,
    ) -> Self {
        let evaluator = Evaluator::borrowing(model.board, model.fixed);
        let (made, images) = Default::default();
        Self { model: *model, evaluator, masks, assumptions, made, images, rare }
    }

    pub fn has_room(&self) -> bool {
        let sets = self.masks.made.len() + self.masks.derived.len();
        self.masks.formulas.len() < MAX_FORMULAS
            && self.assumptions.visits < MAX_VISITS
            && sets * self.model.size().area() as usize / 8 < 1 << 27
    }

    /// Whether a part of a term, apart from its operands, may differ from board to board.
    fn varies_itself(&self, part: TermRef) -> bool {
        part.reads_itself().contains(Reads::GLYPHS)
            || matches!(part, TermRef::Cells(&Cells::Fixed(id)) if self.model.logic.varies(id))
    }

    fn varies(&self, term: TermRef) -> bool {
        self.varies_itself(term) || term.operands().into_iter().any(|part| self.varies(part))
    }

    /// Whether the term is the same wherever the piece is. If so, it is about to be evaluated.
    fn is_settled(&mut self, term: TermRef) -> bool {
        let is_settled = PLACELESS.contains(term.reads());
        self.assumptions.one_board_only |= is_settled && self.varies(term);
        is_settled
    }

    pub fn truth(&mut self, term: &Truth, sight: &Sight) -> Option<Mask> {
        if self.is_settled(term.as_term()) {
            return Some(self.evaluator.holds(term, &sight.scene).into());
        }
        self.by_operands(term, sight).or_else(|| self.by_place(term, sight))
    }

    fn by_operands(&mut self, term: &Truth, sight: &Sight) -> Option<Mask> {
        let mask = match term {
            Truth::Not(inner) => self.truth(inner, sight).map(|inner| self.masks.not(inner))?,
            Truth::All(parts) => self.fold(parts, ALWAYS, |this, part| this.truth(part, sight))?,
            Truth::Any(parts) => self.fold(parts, NEVER, |this, part| this.truth(part, sight))?,
            Truth::If(test, a, b) => {
                let [test, a, b] = [test, a, b].map(|part| self.truth(part, sight));
                self.masks.choose(test?, a?, b?)
            }
            &Truth::Within(Number::Count(ref cells), low, high)
                if matches!((low, high), (0, 0) | (1, i64::MAX))
                    && let Some(support) = self.support(cells, sight) =>
            {
                let some = self.fold(&support, NEVER, |this, &at| this.member(cells, at, sight))?;
                if low == 0 { self.masks.not(some) } else { some }
            }
            Truth::Within(number, low, high) => {
                let cases = self.number(number, sight)?;
                let within = cases.into_iter().filter(|case| (*low..=*high).contains(&case.0));
                within.fold(NEVER, |any, case| self.masks.or(any, case.1))
            }
            Truth::Less(a, b) | Truth::Equal(a, b) => {
                let strict = matches!(term, Truth::Less(..));
                let compare = |a, b| i64::from(if strict { a < b } else { a == b });
                let (a, b) = (self.number(a, sight)?, self.number(b, sight)?);
                self.combine(&a, &b, compare)?.get(&1).copied().unwrap_or(NEVER)
            }
            Truth::AnyPiece(over) if over.kinds.contains(&sight.kind) => {
                self.truth(&over.body, sight)?
            }
            Truth::AnyPiece(_) => NEVER,
            _ => self.by_glyph(term.as_term(), sight)?.get(&1).copied().unwrap_or(NEVER),
        };
        self.has_room().then_some(mask)
    }

    /// The conjunction of some masks if `unit` is `ALWAYS`, else their disjunction.
    fn fold<T>(
        &mut self,
        parts: &[T],
        unit: Mask,
        mask_of: impl Fn(&mut Self, &T) -> Option<Mask>,
    ) -> Option<Mask> {
        let join = if unit == ALWAYS { Masks::and } else { Masks::or };
        parts.iter().try_fold(unit, |so_far, part| {
            let is_decided = so_far == Mask::from(unit == NEVER);
            let mask = if is_decided { so_far } else { mask_of(self, part)? };
            Some(join(self.masks, so_far, mask))
        })
    }

    pub fn number(&mut self, term: &Number, sight: &Sight) -> Option<Cases> {
        if self.is_settled(term.as_term()) {
            return Some(certain(self.evaluator.number(term, &sight.scene)));
        }
        let mut pair = |a, b, apply: fn(i64, i64) -> i64| {
            let (a, b) = (self.number(a, sight)?, self.number(b, sight)?);
            self.combine(&a, &b, apply)
        };
        match term {
            Number::Product(a, b) => pair(a, b, i64::wrapping_mul),
            Number::Min(a, b) => pair(a, b, i64::min),
            Number::Max(a, b) => pair(a, b, i64::max),
            Number::Abs(a) => self.map(a, sight, Number::Abs),
            Number::Quotient(a, by) => self.map(a, sight, |a| Number::Quotient(a, *by)),
            Number::Remainder(a, by) => self.map(a, sight, |a| Number::Remainder(a, *by)),
            Number::Sum(parts) => self.sum(0, parts, |this, part| this.number(part, sight)),
            Number::If(test, a, b) => {
                let test = self.truth(test, sight)?;
                let mut cases = Cases::new();
                for (branch, taken) in [(a, test), (b, self.masks.not(test))] {
                    for (value, mask) in self.number(branch, sight)? {
                        self.add_case(&mut cases, value, mask, taken);
                    }
                }
                Some(cases)
            }
            Number::Count(cells) => self.count(cells, sight),
            Number::Value(cells) => {
                let (spots, values) = (self.spots(cells, sight)?, self.values()?);
                self.sum(0, &spots, |this, &(spot, member)| {
                    let mut cases = Cases::new();
                    for &(value, layer) in &values {
                        let shown = this.masks.shows(layer, spot);
                        this.add_case(&mut cases, value, shown, member);
                    }
                    let some = cases.values().fold(NEVER, |any, &case| this.masks.or(any, case));
                    cases.insert(0, this.masks.not(some));
                    Some(cases)
                })
            }
            Number::SumOverPieces(over) if over.kinds.contains(&sight.kind) => {
                self.number(&over.body, sight)
            }
            Number::SumOverPieces(_) => Some(certain(0)),
            _ => self.by_glyph(term.as_term(), sight),
        }
    }

    /// `value` where the mask holds, and 0 elsewhere.
    pub fn indicator(&mut self, mask: Mask, value: i64) -> Cases {
        let cases = [(value, mask), (0, self.masks.not(mask))];
        cases.into_iter().filter(|case| case.1 != NEVER).collect()
    }

    fn count(&mut self, cells: &Cells, sight: &Sight) -> Option<Cases> {
        if let Cells::Minus(whole, part) = cells
            && let Cells::Fixed(id) = **whole
        {
            let size = self.model.fixed[id].count();
            self.assumptions.sizes.push((id, size));
            let shared = Cells::Intersection(vec![(**part).clone(), Cells::Fixed(id)]);
            return self.weigh(&shared, size.into(), -1, sight);
        }
        self.weigh(cells, 0, 1, sight)
    }

    /// `base`, and `each` for each of the cells.
    fn weigh(&mut self, cells: &Cells, base: i64, each: i64, sight: &Sight) -> Option<Cases> {
        let spots = self.spots(cells, sight)?;
        self.sum(base, &spots, |this, &(_, member)| Some(this.indicator(member, each)))
    }

    fn sum<T>(
        &mut self,
        base: i64,
        parts: &[T],
        cases_of: impl Fn(&mut Self, &T) -> Option<Cases>,
    ) -> Option<Cases> {
        parts.iter().try_fold(certain(base), |so_far, part| {
            let cases = cases_of(self, part)?;
            self.combine(&so_far, &cases, i64::wrapping_add)
        })
    }

    fn map(
        &mut self,
        operand: &Number,
        sight: &Sight,
        around: impl Fn(Box<Number>) -> Number,
    ) -> Option<Cases> {
        let mut cases = Cases::new();
        for (value, mask) in self.number(operand, sight)? {
            let value =
                self.evaluator.number(&around(Number::Constant(value).into()), &sight.scene);
            self.add_case(&mut cases, value, mask, ALWAYS);
        }
        Some(cases)
    }

    fn combine(&mut self, a: &Cases, b: &Cases, apply: impl Fn(i64, i64) -> i64) -> Option<Cases> {
        let mut cases = Cases::new();
        for (&x, &first) in a {
            for (&y, &second) in b {
                self.add_case(&mut cases, apply(x, y), first, second);
            }
            (cases.len() <= MAX_CASES && self.has_room()).then_some(())?;
        }
        Some(cases)
    }

    /// The number is also `value` where both masks hold.
    fn add_case(&mut self, cases: &mut Cases, value: i64, first: Mask, second: Mask) {
        let both = self.masks.and(first, second);
        if both != NEVER {
            let known = cases.entry(value).or_insert(NEVER);
            *known = self.masks.or(*known, both);
        }
    }

    /// The numbers other than 0 that the board shows, and where.
    fn values(&mut self) -> Option<Vec<(i64, Layer)>> {
        let values = self.assumptions.values.get_or_insert_with(|| values(self.model.board));
        let shown = values.iter().map(|&value| {
            (value, self.masks.derive(Cells::DrawnNumber(Number::Constant(value).into()), vec![]))
        });
        (values.len() <= MAX_VALUES).then(|| shown.collect())
    }
}

/// The vars, with 0 for those that a term does not read, and so cannot tell apart.
fn vars_read(term: TermRef, sight: &Sight) -> Vec<i64> {
    let mut numbers = vec![0; sight.scene.numbers.len()];
    term.walk(&mut |part| {
        if let TermRef::Number(&Number::Var(at)) | TermRef::Truth(&Truth::Var(at)) = part {
            numbers[at] = sight.scene.numbers[at];
        }
    });
    numbers
}

pub fn certain(value: i64) -> Cases {
    Cases::from([(value, ALWAYS)])
}
