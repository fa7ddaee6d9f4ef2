//! Marks: numbers that the solver writes on places.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{FixedId, Model, Place, Side, Sort};
use crate::board::{Bits, CellSet, Size};
use crate::diagnostic::Span;

/// An index into the marks of a logic.
pub type MarkId = usize;

/// A `mark` statement.
#[derive(Clone, Debug)]
pub struct Mark {
    pub name: String,
    pub sort: Sort,
    /// Each place holds a number from `low` to `high`.
    pub low: i64,
    pub high: i64,
    /// Its places: a set for each of the sort's sides.
    pub on: Vec<FixedId>,
    pub span: Span,
}

/// The places of a mark that lie on one side of their cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Plane {
    pub mark: MarkId,
    pub side: Side,
}

/// The number on every place of every mark. The default has 0 everywhere, and suits a puzzle
/// without marks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Marks(Option<Arc<[Written]>>);

/// The numbers of one mark.
#[derive(Debug, PartialEq, Eq)]
struct Written {
    /// By place.
    numbers: Box<[i64]>,
    /// Sorted. For each side, the cells that have each number there, and those that have any but 0.
    cells: Vec<((Side, Option<i64>), CellSet)>,
}

impl Hash for Written {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.numbers.hash(hasher);
    }
}

impl Written {
    fn new(size: Size, sort: Sort, numbers: impl Iterator<Item = (Place, i64)>) -> Self {
        let mut made = Self { numbers: vec![0; sort.limit(size)].into(), cells: Vec::new() };
        for (place, number) in numbers.filter(|&(_, number)| number != 0) {
            made.numbers[place as usize] = number;
            for (cell, side) in sort.owners(size, place) {
                for key in [(side, None), (side, Some(number))] {
                    match made.cells.binary_search_by_key(&key, |entry| entry.0) {
                        Ok(at) => made.cells[at].1.insert(cell),
                        Err(at) => made.cells.insert(at, (key, CellSet::single(cell))),
                    }
                }
            }
        }
        made
    }
}

impl Marks {
    /// Asks for the number on each place, mark by mark and in reading order.
    pub fn new(model: &Model, mut number: impl FnMut(MarkId, Place) -> i64) -> Self {
        let written = model.logic.marks.iter().enumerate().map(|(id, mark)| {
            let places = model.places(id);
            Written::new(model.size(), mark.sort, places.cells().map(|at| (at, number(id, at))))
        });
        Self((!model.logic.marks.is_empty()).then(|| written.collect()))
    }

    /// 0 on what is no place of the mark.
    #[inline]
    pub fn get(&self, mark: MarkId, place: Place) -> i64 {
        self.0.as_ref().map_or(0, |all| all[mark].numbers[place as usize])
    }

    /// The places of a mark that do not hold 0, in reading order, with their numbers.
    pub fn written(&self, mark: MarkId) -> impl Iterator<Item = (Place, i64)> {
        let numbers = self.0.iter().flat_map(move |all| (0..).zip(&all[mark].numbers));
        numbers.filter_map(|(place, &number)| (number != 0).then_some((place, number)))
    }

    /// The value of a [`Cells::Marked`](super::Cells::Marked), unless it is empty.
    pub(super) fn cells(&self, plane: Plane, number: Option<i64>) -> Option<&CellSet> {
        let cells = &self.0.as_ref()?[plane.mark].cells;
        let at = cells.binary_search_by_key(&(plane.side, number), |entry| entry.0).ok()?;
        Some(&cells[at].1)
    }
}

impl Model<'_> {
    /// The numbers of a mark's places.
    pub fn places(&self, mark: MarkId) -> CellSet {
        let Mark { sort, on, .. } = &self.logic.marks[mark];
        sort.places(self.size(), on.iter().map(|&set| &self.fixed[set]))
    }

    /// Whether each place of each mark holds a number of its range.
    pub fn allows(&self, marks: &Marks) -> bool {
        self.logic.marks.iter().enumerate().all(|(id, mark)| {
            let is_allowed = |place| (mark.low..=mark.high).contains(&marks.get(id, place));
            self.places(id).cells().all(is_allowed)
        })
    }
}
