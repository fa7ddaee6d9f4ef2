//! Numbers that are a constant plus a weight for each piece.
//!
//! Pieces never overlap, so if a cell's membership of a set depends only on the kind that covers
//! it, each piece changes the set's count by the same amount whatever else is laid.

use super::Translator;
use super::witness::is_steady;
use crate::board::{Bits, Cell, CellSet};
use crate::constraint::problem::Entry;
use crate::model::{Cells, KindId, Number, Scene, Truth};

/// Leaves room to add up the weights of the eight images of an option.
const MAX_WEIGHT: u64 = 1 << 27;
const MAX_CONSTANT: u64 = 1 << 60;

#[derive(Default)]
pub struct Linear {
    pub constant: i64,
    /// May repeat options.
    weights: Vec<(u32, i64)>,
}

impl Linear {
    /// One entry for each option, unless a number is too large.
    pub fn members(mut self) -> Option<Vec<Entry>> {
        self.weights.sort_unstable();
        let entry = |run: &[(u32, i64)]| {
            let weight: i128 = run.iter().map(|&(_, weight)| i128::from(weight)).sum();
            let entry = Entry { index: run[0].0, weight: weight as i32 };
            (weight.unsigned_abs() <= MAX_WEIGHT.into()).then_some(entry)
        };
        let members = self.weights.chunk_by(|a, b| a.0 == b.0).map(entry).collect::<Option<_>>();
        members.filter(|_| self.constant.unsigned_abs() <= MAX_CONSTANT)
    }

    fn add_constant(&mut self, value: i64, factor: i64) -> Option<()> {
        self.constant = self.constant.checked_add(value.checked_mul(factor)?)?;
        Some(())
    }
}

/// Gathers the kinds in a set that is made cell by cell from kinds and fixed sets.
fn cellwise_kinds(term: &Cells, kinds: &mut Vec<KindId>) -> bool {
    match term {
        Cells::Fixed(_) => true,
        Cells::Kinds(range) => {
            kinds.extend(range.clone());
            true
        }
        Cells::Union(parts) | Cells::Intersection(parts) | Cells::Xor(parts) => {
            parts.iter().all(|part| cellwise_kinds(part, kinds))
        }
        Cells::Minus(a, b) => cellwise_kinds(a, kinds) && cellwise_kinds(b, kinds),
        _ => false,
    }
}

impl Translator<'_, '_> {
    /// The sum of some numbers, each times a factor.
    pub(super) fn linear(&mut self, terms: &[(&Number, i64)]) -> Option<Linear> {
        let mut sum = Linear::default();
        terms.iter().try_for_each(|&(term, factor)| self.add(term, factor, &mut sum))?;
        Some(sum)
    }

    /// The number of pieces that meet a condition on one piece alone.
    pub(super) fn witnesses(&mut self, condition: &Truth) -> Option<Linear> {
        let Truth::AnyPiece(over) = condition else { return None };
        is_steady(over.body.as_term()).then_some(())?;
        let mut sum = Linear::default();
        for option in self.options_of(&over.kinds) {
            self.show(option);
            sum.weights.push((option, self.evaluator.holds(condition, &self.scene).into()));
            self.hide(option);
        }
        Some(sum)
    }

    /// A sum that is positive exactly if one of the conditions holds: each must be that a count,
    /// which no piece lowers, is positive.
    pub(super) fn hits(&mut self, conditions: &[Truth]) -> Option<Linear> {
        let mut sum = Linear::default();
        for condition in conditions {
            let Truth::Within(count @ Number::Count(_), 1, i64::MAX) = condition else {
                return None;
            };
            self.add(count, 1, &mut sum)?;
        }
        sum.weights.iter().all(|&(_, weight)| weight > 0).then_some(sum)
    }

    fn add(&mut self, term: &Number, factor: i64, sum: &mut Linear) -> Option<()> {
        let board = self.model.board;
        match term {
            Number::Constant(value) => sum.add_constant(*value, factor),
            Number::Sum(parts) => parts.iter().try_for_each(|part| self.add(part, factor, sum)),
            Number::Product(a, b) => {
                let Number::Constant(by) = **b else { return self.add_steady(term, factor, sum) };
                self.add(a, factor.checked_mul(by)?, sum)
            }
            _ if is_steady(term.as_term()) => self.add_steady(term, factor, sum),
            Number::Count(cells) => self.add_cells(cells, &|_| Some(factor), sum),
            Number::Value(cells) => {
                let value = |cell| board.number_of(board.id(cell)).unwrap_or(0).checked_mul(factor);
                self.add_cells(cells, &value, sum)
            }
            Number::SumOverPieces(over) if is_steady(over.body.as_term()) => {
                self.options_of(&over.kinds).into_iter().try_for_each(|option| {
                    self.show(option);
                    let value = self.evaluator.number(term, &self.scene);
                    self.hide(option);
                    sum.weights.push((option, value.checked_mul(factor)?));
                    Some(())
                })
            }
            Number::If(test, yes, no) => {
                let (&Number::Constant(yes), &Number::Constant(no)) = (&**yes, &**no) else {
                    return None;
                };
                let (cell, holds_if_there) = self.test_of_one_cell(test)?;
                let (there, absent) = if holds_if_there { (yes, no) } else { (no, yes) };
                sum.add_constant(absent, factor)?;
                self.add_cells(cell, &|_| there.checked_sub(absent)?.checked_mul(factor), sum)
            }
            _ => None,
        }
    }

    fn add_steady(&self, term: &Number, factor: i64, sum: &mut Linear) -> Option<()> {
        is_steady(term.as_term()).then_some(())?;
        sum.add_constant(self.evaluator.number(term, &Scene::default()), factor)
    }

    /// The set of at most one cell that a test asks about, and whether it wants that cell there.
    fn test_of_one_cell<'t>(&self, test: &'t Truth) -> Option<(&'t Cells, bool)> {
        let Truth::Within(Number::Count(cells), low, high) = test else { return None };
        let region = crate::model::Tally::of(test)?.region?;
        (self.model.fixed[region].count() <= 1 && matches!((low, high), (0, 0) | (1, _)))
            .then_some((cells, *low == 1))
    }

    fn add_cells(
        &mut self,
        term: &Cells,
        value: &dyn Fn(Cell) -> Option<i64>,
        sum: &mut Linear,
    ) -> Option<()> {
        let mut kinds = Vec::new();
        cellwise_kinds(term, &mut kinds).then_some(())?;
        kinds.sort_unstable();
        kinds.dedup();
        let bare = self.evaluator.cells(term, &self.scene);
        bare.cells().try_for_each(|cell| sum.add_constant(value(cell)?, 1))?;
        for kind in kinds {
            self.scene.kinds[kind] = self.evaluator.everywhere().clone();
            let under = self.evaluator.cells(term, &self.scene);
            self.scene.kinds[kind] = CellSet::default();
            for cell in under.xor(&bare).cells() {
                let weight = value(cell)?.checked_mul(if bare.contains(cell) { -1 } else { 1 })?;
                let options = self.options.covering[cell].iter();
                let options = options.filter(|&&option| self.kind(option) == kind);
                sum.weights.extend(options.map(|&option| (option, weight)));
            }
        }
        Some(())
    }
}
