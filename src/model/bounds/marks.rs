//! Bounds on a mark that is only partly written, and on loops.

use super::Judge;
use crate::board::{Bits, Cell, CellSet, Size};
use crate::model::{Cells, Interval, MarkId, Model, Place, Plane, SegmentSet, Side, Sort};
use crate::model::{groups, place_at};

/// What is known of the numbers of one mark.
#[derive(Clone, Debug)]
pub struct PartialMark {
    size: Size,
    sort: Sort,
    range: Interval,
    /// By place. What is no place of the mark holds 0.
    numbers: Vec<Option<i64>>,
    /// For each side, the cells whose place there is open, and those where it is decided and not 0.
    open: [CellSet; 4],
    written: [CellSet; 4],
}

fn index(side: Side) -> usize {
    side.map_or(0, |side| side as usize)
}

impl PartialMark {
    /// With nothing decided.
    pub(in crate::model) fn new(model: &Model, id: MarkId) -> Self {
        let (size, mark) = (model.size(), &model.logic.marks[id]);
        let (sort, range) = (mark.sort, Interval::new(mark.low, mark.high));
        let (numbers, (open, written)) = (vec![Some(0); sort.limit(size)], Default::default());
        let mut made = Self { size, sort, range, numbers, open, written };
        model.places(id).cells().for_each(|place| made.set(place, None));
        made
    }

    pub(in crate::model) fn set(&mut self, place: Place, number: Option<i64>) {
        self.numbers[place as usize] = number;
        for (cell, side) in self.sort.owners(self.size, place) {
            let is_written = number.is_some_and(|number| number != 0);
            for (sets, has) in [(&mut self.open, number.is_none()), (&mut self.written, is_written)]
            {
                if has { sets[index(side)].insert(cell) } else { sets[index(side)].remove(cell) }
            }
        }
    }

    pub(in crate::model) fn at(&self, place: Place) -> Interval {
        self.numbers[place as usize].map_or(self.range, Interval::exactly)
    }

    fn beside(&self, cell: Cell, side: Side) -> Interval {
        self.at(place_at(self.size, cell, side))
    }
}

impl<S: Bits> Judge<'_, S> {
    pub(super) fn marked(&self, plane: Plane, number: Option<i64>) -> Option<[S; 2]> {
        let mark = self.partial.marks.get(plane.mark)?;
        let written = &mark.written[index(plane.side)];
        let certain = number.map_or_else(
            || written.clone(),
            |number| {
                let holds = |&cell: &Cell| mark.beside(cell, plane.side).low == number.into();
                written.cells().filter(holds).collect()
            },
        );
        let possible = certain.union(&mark.open[index(plane.side)]);
        Some([S::from_set(&certain), S::from_set(&possible)])
    }

    pub(super) fn total(&self, plane: Plane, cells: &Cells) -> Interval {
        let Some(mark) = self.partial.marks.get(plane.mark) else { return Interval::ANY };
        let ([certain, possible], zero) = (self.cells(cells), Interval::exactly(0));
        possible.cells().fold(zero, |sum, cell| {
            let number = mark.beside(cell, plane.side);
            sum.plus(if certain.contains(cell) { number } else { number.hull(zero) })
        })
    }

    pub(super) fn is_loop(&self, sort: Sort, sides: &SegmentSet) -> Option<bool> {
        let (size, sides) = (self.evaluator.size(), sides.each_ref().map(|side| self.cells(side)));
        let [certain, possible] =
            [0, 1].map(|end| sort.places(size, sides.iter().map(|side| &side[end])));
        if certain == possible {
            return Some(groups::is_loop(size, sort, &certain));
        }
        let goes_on = |place| {
            sort.meeting(size, place).into_iter().all(|others| {
                let (sure, may) = others.fold((0, false), |(sure, may), other| {
                    (sure + u8::from(certain.contains(other)), may || possible.contains(other))
                });
                sure <= 1 && may
            })
        };
        let is_apart = || {
            let parts = groups::of_places(size, sort, &possible);
            parts.iter().filter(|part| part.meets(&certain)).count() > 1
        };
        (!certain.cells().all(goes_on) || is_apart()).then_some(false)
    }
}
