//! The values that a number can take in any state, for overflow and for bounding costs.

use std::ops::Range;

use super::Lowering;
use crate::board::{Bits, CellSet};
use crate::model::interval::Interval;
use crate::model::{Cells, KindId, Number, VarSlot};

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

/// What the glyphs of a board are worth.
#[derive(Clone, Copy, Debug)]
pub(super) struct GlyphValues {
    any_set: Interval,
    pub any_cell: Interval,
}

impl Lowering<'_> {
    pub(super) fn interval(&mut self, number: &Number) -> Interval {
        let area = self.board.size().area();
        Interval::of(number, &mut |leaf| match leaf {
            Number::Var(wanted) => {
                let range = self.vars.iter().find_map(|slot| match *slot {
                    VarSlot::Number { index, low, high } if index == *wanted => Some((low, high)),
                    _ => None,
                });
                range.map_or(Interval::ANY, |(low, high)| Interval::new(low, high))
            }
            Number::Count(cells) => self.sizes(cells),
            Number::Value(cells) => self.values(cells),
            Number::If(_, yes, no) => self.interval(yes).hull(self.interval(no)),
            Number::SumOverPieces(over) => self.interval(&over.body).times(Interval::new(0, area)),
            Number::Length(_) => Interval::new(0, 1i64 << 32),
            _ => Interval::ANY,
        })
    }

    /// How many cells a set can have.
    fn sizes(&mut self, cells: &Cells) -> Interval {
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

    fn values(&mut self, cells: &Cells) -> Interval {
        self.one_board_only = true;
        let everywhere = self.board.size().everywhere();
        let known = self.glyph_values;
        let all =
            *self.glyph_values.insert(known.unwrap_or_else(|| self.values_within(&everywhere)));
        let (sizes, each) = match (cells, self.movers.clone()) {
            (Cells::Fixed(id), _) => return self.values_within(&self.pool.sets()[*id]).any_set,
            (Cells::To, Movers::Picked(Cells::Fixed(id))) => {
                (Interval::new(1, 1), self.values_within(&self.pool.sets()[id]).any_cell)
            }
            (Cells::From | Cells::To, Movers::Piece(kinds)) => {
                let walls = self.walls.map(|walls| &self.pool.sets()[walls]);
                let ground = walls.map_or(everywhere.clone(), |walls| everywhere.minus(walls));
                let is_single = kinds.into_iter().flatten().all(|kind| self.stays_single(kind));
                let most = if is_single { 1 } else { self.board.size().area() };
                (Interval::new(1, most), self.values_within(&ground).any_cell)
            }
            _ => (self.sizes(cells), all.any_cell),
        };
        let by_size = sizes.times(each);
        Interval::new(by_size.low.max(all.any_set.low), by_size.high.min(all.any_set.high))
    }

    fn values_within(&self, region: &CellSet) -> GlyphValues {
        let mut counts = vec![0u32; self.board.id_limit() as usize];
        region.cells().for_each(|cell| counts[self.board.id(cell) as usize] += 1);
        let (mut any_set, mut any_cell) = (Interval::new(0, 0), None::<Interval>);
        for (id, count) in (0..).zip(counts).filter(|&(_, count)| count > 0) {
            let value = i128::from(self.board.number_of(id).unwrap_or(0));
            // A glyph at either end of the range may have been clamped to it.
            let value = if value.abs() >= i64::MAX.into() { 2 * value } else { value };
            let one = Interval::new(value, value);
            any_set = any_set.plus(one.times(Interval::new(0, count)));
            any_cell = Some(any_cell.map_or(one, |cell| cell.hull(one)));
        }
        GlyphValues { any_set, any_cell: any_cell.unwrap_or(Interval::new(0, 0)) }
    }
}
