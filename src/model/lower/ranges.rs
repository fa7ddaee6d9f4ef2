//! The values that a number can take in any state, for overflow and for bounding costs.

use std::ops::Range;

use super::Lowering;
use crate::model::interval::Interval;
use crate::model::{Cells, Item, Items, KindId, Number, Parts, Reduction, Term, VarSlot};

/// What is known of `from` and `to` in the rule being lowered.
#[derive(Clone, Debug, Default)]
pub(super) enum Movers {
    #[default]
    Unknown,
    /// One piece of these kinds.
    Piece(Vec<Range<KindId>>),
    /// `to` is one of these cells.
    Picked(Cells),
}

impl Lowering<'_> {
    pub(super) fn interval(&mut self, number: &Number) -> Interval {
        let size = self.board.size();
        let area = size.area();
        Interval::of(number, &mut |leaf| match leaf {
            Number::Var(wanted) => {
                let range = self.vars.iter().find_map(|slot| match *slot {
                    VarSlot::Number { index, low, high } if index == *wanted => Some((low, high)),
                    _ => None,
                });
                range.map_or(Interval::ANY, |(low, high)| Interval::new(low, high))
            }
            Number::Count(cells) => self.sizes(cells),
            Number::Mark(mark, _) => Interval::new(self.marks[*mark].low, self.marks[*mark].high),
            Number::Total(plane, cells) => {
                let each = self.interval(&Number::Mark(plane.mark, 0)).hull(Interval::exactly(0));
                self.sizes(cells).times(each)
            }
            Number::Value(cells) => self.values(cells),
            Number::If(_, yes, no) => self.interval(yes).hull(self.interval(no)),
            Number::SumOverPieces(over) => self.interval(&over.body).times(Interval::new(0, area)),
            Number::Length(_) => Interval::new(0, 1i64 << 32),
            Number::RowOf(cells) => self.coordinates(cells, size.height),
            Number::ColumnOf(cells) => self.coordinates(cells, size.width),
            Number::Code(_) => Interval::new(-1, u32::from(char::MAX)),
            Number::Held(index) => self.interval(&self.holding.number(*index)),
            Number::Reduced(reduction, items) => self.reduced_interval(*reduction, items),
            _ => Interval::ANY,
        })
    }

    fn coordinates(&mut self, cells: &Cells, lines: u32) -> Interval {
        Interval::new(if self.sizes(cells).low > 0 { 0 } else { -1 }, lines - 1)
    }

    fn reduced_interval(&mut self, reduction: Reduction, items: &Items) -> Interval {
        let none = Interval::exactly(reduction.of_none());
        let ranges = items.iter().map(|item| match item {
            Item::One(Term::Number(number)) => self.interval(number),
            Item::When(_, inner) => self.reduced_interval(reduction, inner).hull(none),
            Item::Each(parts, variable, inner) => {
                self.repeated_interval(reduction, parts, *variable, inner)
            }
            _ => unreachable!("types are checked"),
        });
        let combine = |a: Interval, b: Interval| match reduction {
            Reduction::Sum => a.plus(b),
            Reduction::Product => a.times(b),
            Reduction::Min | Reduction::Max => a.hull(b),
        };
        // A part that does not fit is told as it is, before it can overflow this arithmetic too.
        let fitting = |a: Interval, b: Interval| match (a.fits(), b.fits()) {
            (true, true) => combine(a, b),
            (true, false) => b,
            (false, _) => a,
        };
        ranges.reduce(fitting).unwrap_or(none)
    }

    /// The same for some items that come once for each part, of which there may be none.
    fn repeated_interval(
        &mut self,
        reduction: Reduction,
        parts: &Parts,
        variable: usize,
        items: &Items,
    ) -> Interval {
        let most = self.board.size().area() * parts.width() as u32;
        let once = self.reduced_interval(reduction, items);
        let is_size = matches!(
            &items[..],
            [Item::One(Term::Number(Number::Count(Cells::Group(own) | Cells::Piece(own))))]
                if *own == variable
        );
        let power = |base: i128, times| base.saturating_pow(times).min(1 << 64);
        match reduction {
            _ if !once.fits() => once,
            Reduction::Sum => once.times(Interval::new(0, most)),
            // Numbers with a given sum have the greatest product when they are threes.
            Reduction::Product if is_size => Interval::new(0, power(3, most.div_ceil(3))),
            Reduction::Product => {
                let high = power(once.high.max(-once.low).max(1), most);
                Interval::new(if once.low < 0 { -high } else { once.low.min(1) }, high)
            }
            Reduction::Min | Reduction::Max => once.hull(Interval::exactly(0)),
        }
    }

    /// How many cells a set can have.
    pub(super) fn sizes(&mut self, cells: &Cells) -> Interval {
        let area = self.board.size().area();
        match (cells, self.movers.clone()) {
            (Cells::To, Movers::Picked(_)) => Interval::new(1, 1),
            (Cells::From | Cells::To | Cells::Piece(_), Movers::Piece(_)) => Interval::new(1, area),
            (Cells::At(..) | Cells::First(_), _) => Interval::new(0, 1),
            (Cells::Intersection(parts), _) => {
                Interval::new(0, parts.iter().map(|part| self.sizes(part).high).min().unwrap_or(0))
            }
            _ => Interval::new(0, area),
        }
    }
}
