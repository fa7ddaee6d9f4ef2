//! Lowers `mark` statements, and `NAME`, `NAME[v]` and `NAME(S)` of a mark.

use super::segments::sort_of;
use super::{Lowered, Lowering, Result};
use crate::board::{Bits, CellSet};
use crate::check::expr::Expr;
use crate::check::rules;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Cells, Interval, Mark, MarkId, Number, Place, Plane, Sort, Truth, place_at};

/// The most cells that the grid may have, counted once for each mark.
const MOST_CELLS: usize = 1_000_000;

impl Lowering<'_> {
    pub(super) fn declare_mark(&mut self, mark: &rules::Mark) -> Result<()> {
        let size = self.board.size();
        if self.rules.marks.len().saturating_mul(size.area() as usize) > MOST_CELLS {
            let message = "the grid is too large for its marks";
            return Err(Diagnostic::error("too-large", message)
                .label(mark.span, format!("on a grid of {} by {}", size.height, size.width))
                .help(
                    "the cells of the grid, times the number of marks, can be at most 1,000,000",
                ));
        }
        let range = mark.range.as_ref().map(|ends| self.range_of(&mark.name, ends));
        let ((low, high), sort) = (range.unwrap_or(Ok((0, 1)))?, sort_of(mark.places.ty));
        let places = self.lower(&mark.places)?;
        let on = self.sets_of(sort, places).into_iter().map(|set| {
            let Cells::Fixed(id) = set else { unreachable!("it is constant") };
            id
        });
        let on: Vec<_> = on.collect();
        self.places.push(sort.places(size, on.iter().map(|&id| &self.pool.sets()[id])));
        self.marks.push(Mark { name: mark.name.clone(), sort, low, high, on, span: mark.span });
        Ok(())
    }

    /// The places that hold a number, or with `None` any but 0.
    pub(super) fn marked(&mut self, mark: MarkId, number: Option<i64>) -> Lowered {
        let Mark { sort, low, high, .. } = self.marks[mark];
        let sets = sort.sides().iter().zip(0..).map(|(&side, index)| {
            let places = self.marks[mark].on[index];
            let marked = |number| Cells::Marked(Plane { mark, side }, number);
            match number {
                Some(number) if !(low..=high).contains(&number) => self.none(),
                Some(0) => self.minus(Cells::Fixed(places), marked(None)),
                None if low > 0 || high < 0 => Cells::Fixed(places),
                _ if (low, high) == (0, 1) => marked(None),
                _ => marked(number),
            }
        });
        match <[_; 4]>::try_from(sets.collect::<Vec<_>>()) {
            Ok(sides) => Lowered::Segments(sides.into()),
            Err(mut cells) => cells.remove(0).into(),
        }
    }

    pub(super) fn holding_number(&mut self, mark: MarkId, number: &Expr) -> Result<Lowered> {
        let (span, number) = (number.span, self.number(number)?);
        if let Number::Constant(number) = number {
            return Ok(self.marked(mark, Some(number)));
        }
        let range = Interval::new(self.marks[mark].low, self.marks[mark].high);
        let Interval { low, high } = self.interval(&number).overlap(range).unwrap_or(range);
        self.afford(usize::try_from(high - low).unwrap_or(usize::MAX), span)?;
        let mut cases = Vec::new();
        for value in low as i64..=high as i64 {
            let (is_it, places) =
                (Truth::within(number.clone(), value, value), self.marked(mark, Some(value)));
            cases.push(self.where_true(&is_it, places));
            self.afford(0, span)?;
        }
        Ok(self.combined(cases, super::Folder::union))
    }

    pub(super) fn total(&mut self, mark: MarkId, places: &Expr, span: Span) -> Result<Number> {
        let (Mark { sort, low, high, .. }, size) = (&self.marks[mark], self.board.size());
        let (sort, is_binary) = (*sort, (*low, *high) == (0, 1));
        let places = self.lower(places)?;
        let sets = self.sets_of(sort, places);
        if sets.iter().all(|set| set.as_term().is_constant()) {
            let sets: Vec<CellSet> = sets.iter().map(|set| self.peeked(set)).collect();
            let numbers = self.numbers_on(mark, sort.places(size, &sets).cells());
            return self.sum(numbers.into_iter(), span);
        }
        let sets = match <[_; 4]>::try_from(sets) {
            Ok(sides) => self.each_once(sides).into(),
            Err(cells) => cells,
        };
        let mut parts = Vec::new();
        for (&side, cells) in sort.sides().iter().zip(sets) {
            let plane = Plane { mark, side };
            if cells.as_term().is_constant() {
                let cells = self.peeked(&cells);
                parts.extend(
                    self.numbers_on(mark, cells.cells().map(|it| place_at(size, it, side))),
                );
            } else if is_binary {
                let marked = self.intersection(vec![Cells::Marked(plane, None), cells]);
                parts.push(self.count(marked));
            } else {
                parts.push(self.checked(Number::Total(plane, cells), span)?);
            }
        }
        self.sum(parts.into_iter(), span)
    }

    fn numbers_on(&mut self, mark: MarkId, places: impl Iterator<Item = Place>) -> Vec<Number> {
        for &set in &self.marks[mark].on {
            self.folder.peek(set);
        }
        let own = places.filter(|&place| self.places[mark].contains(place));
        let numbers: Vec<_> = own.map(|place| Number::Mark(mark, place)).collect();
        self.charge(numbers.len());
        numbers
    }

    /// One set of cells for each of the sort's sides.
    fn sets_of(&mut self, sort: Sort, places: Lowered) -> Vec<Cells> {
        if sort == Sort::Cells { vec![places.term().cells()] } else { self.sides(places).into() }
    }
}
