//! Every way to write the marks beside some pieces, each once.
//!
//! Places are decided in reading order, whichever mark they belong to.

use super::bounds::PartialMark;
use super::{MarkId, Marks, Model, Partial, Place};
use crate::board::{Bits, CellSet};

/// Enumerates marks, depth first.
pub(super) struct Markings {
    partial: Partial<CellSet>,
    order: Vec<(MarkId, Place)>,
    /// The numbers on the first places of that order.
    numbers: Vec<i64>,
    has_begun: bool,
}

impl Markings {
    /// `partial` has all the pieces.
    pub fn new(model: &Model, mut partial: Partial<CellSet>) -> Self {
        let marks = &model.logic.marks;
        partial.marks = (0..marks.len()).map(|mark| PartialMark::new(model, mark)).collect();
        let mut order = Vec::new();
        for mark in 0..marks.len() {
            order.extend(model.places(mark).cells().map(|place| (mark, place)));
        }
        order.sort_by_key(|&(mark, place)| marks[mark].sort.midpoint(model.size(), place));
        Self { partial, order, numbers: Vec::new(), has_begun: false }
    }

    /// Moves on to the next partial marking: one that goes on from this, if that is `promising`.
    /// Returns whether there is one.
    pub fn advance(&mut self, model: &Model, promising: bool) -> bool {
        if !std::mem::replace(&mut self.has_begun, true) {
            return true;
        }
        if promising && let Some(&(mark, _)) = self.order.get(self.numbers.len()) {
            self.write(model.logic.marks[mark].low);
            return true;
        }
        while let Some(number) = self.numbers.pop() {
            let (mark, place) = self.order[self.numbers.len()];
            self.partial.marks[mark].set(place, None);
            if number < model.logic.marks[mark].high {
                self.write(number + 1);
                return true;
            }
        }
        false
    }

    fn write(&mut self, number: i64) {
        let (mark, place) = self.order[self.numbers.len()];
        self.partial.marks[mark].set(place, Some(number));
        self.numbers.push(number);
    }

    pub fn partial(&self) -> &Partial<CellSet> {
        &self.partial
    }

    /// The marks, if every place has been decided.
    pub fn whole(&self, model: &Model) -> Option<Marks> {
        let number = |mark: MarkId, place| self.partial.marks[mark].at(place).low as i64;
        (self.numbers.len() == self.order.len()).then(|| Marks::new(model, number))
    }
}
