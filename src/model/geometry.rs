//! Where a step leads on a board that has fences, or whose rims are joined.

use std::collections::VecDeque;

use super::{FixedId, Form, Logic, Model, Motion, Part, Transition};
use crate::board::{Bits, Cell, CellSet, Direction, Offset, Shape, Size};
use crate::diagnostic::{Diagnostic, Span};

/// All that the move rules know of a board, but for its walls.
#[derive(Clone, Copy)]
pub struct Geometry<'a> {
    size: Size,
    wraps: bool,
    fences: Option<&'a [FixedId; 4]>,
    fixed: &'a [CellSet],
}

impl<'a> Geometry<'a> {
    #[inline]
    pub fn new(logic: &'a Logic, fixed: &'a [CellSet]) -> Self {
        Self { size: logic.size, wraps: logic.wraps, fences: logic.fences.as_ref(), fixed }
    }

    /// The cell at a position, if there is one. On a wrapped board there always is.
    #[inline]
    pub fn cell(self, at: Offset) -> Option<Cell> {
        self.size.cell(at).or_else(|| self.size.cell(wrapped(self.size, self.wraps.then_some(at)?)))
    }

    /// The cell that lies `by` away, whatever lies between.
    #[inline]
    pub fn beyond(self, cell: Cell, by: Offset) -> Option<Cell> {
        self.cell(self.size.position(cell) + by)
    }

    /// The cell that a step leads to, unless a fence or the rim stops it.
    #[inline]
    pub fn step(self, cell: Cell, by: Offset) -> Option<Cell> {
        self.beyond(cell, by).filter(|_| !self.is_fenced(cell, by))
    }

    /// The cells from which a fence stops a step. Only an orthogonal step of one cell can meet one.
    #[inline]
    pub fn fenced(self, by: Offset) -> Option<FixedId> {
        self.fences?.get(Direction::of(by)? as usize).copied()
    }

    #[inline]
    pub fn is_fenced(self, cell: Cell, by: Offset) -> bool {
        self.fenced(by).is_some_and(|set| self.fixed[set].contains(cell))
    }

    /// The cells from which a step leads to another without crossing a fence or the rim.
    pub fn straight(self, by: Offset) -> CellSet {
        let Size { height, width } = self.size;
        let kept = |by: i32, lines: u32| {
            (-by).clamp(0, lines as i32) as u32..(lines as i32 - by).clamp(0, lines as i32) as u32
        };
        let (rows, columns) = (kept(by.row, height), kept(by.column, width));
        let lost = (0..width).filter(|column| !columns.contains(column));
        let all = CellSet::range(rows.start * width..rows.end * width);
        let cells = lost.fold(all, |cells, column| cells.minus(&self.size.column(column)));
        self.fenced(by).map(|fenced| cells.minus(&self.fixed[fenced])).unwrap_or(cells)
    }

    /// The value of `ahead` after a step to these cells.
    pub fn ahead(self, to: &CellSet, by: Offset) -> CellSet {
        let onward = to.cells().filter_map(|cell| self.step(cell, by));
        onward.filter(|&cell| !to.contains(cell)).collect()
    }

    /// The cells that orthogonal steps lead to from one, where `joins` lets them enter.
    pub fn group(self, seed: Cell, joins: impl Fn(Cell) -> bool) -> CellSet {
        let (mut group, mut open) = (CellSet::single(seed), VecDeque::from([seed]));
        while let Some(cell) = open.pop_front() {
            for next in Offset::ORTHOGONAL.into_iter().filter_map(|by| self.step(cell, by)) {
                if !group.contains(next) && joins(next) {
                    group.insert(next);
                    open.push_back(next);
                }
            }
        }
        group
    }

    /// A position that a fence parts from its neighbour among some, which must be sorted.
    pub fn parted(self, places: &[Offset], origin: Offset) -> Option<Offset> {
        self.fences?;
        let is_parted = |&place: &Offset| {
            [Offset::RIGHT, Offset::DOWN].into_iter().any(|by| {
                self.cell(origin + place).is_some_and(|cell| self.is_fenced(cell, by))
                    && places.binary_search(&(place + by)).is_ok()
            })
        };
        places.iter().copied().find(is_parted).map(|place| origin + place)
    }

    /// Whether a piece may step from an anchor: none of its cells crosses a fence, and it does not
    /// come to lie across one.
    pub fn lets_step(self, shape: &Shape, anchor: Offset, by: Offset) -> bool {
        let crosses = |at| self.cell(at).is_some_and(|cell| self.is_fenced(cell, by));
        self.fences.is_none()
            || !shape.at(anchor).any(crosses) && self.parted(shape.offsets(), anchor + by).is_none()
    }
}

/// The position on the grid that another stands for, if the rims are joined.
pub(super) fn wrapped(size: Size, at: Offset) -> Offset {
    Offset::new(at.row.rem_euclid(size.height as i32), at.column.rem_euclid(size.width as i32))
}

/// On a wrapped board pieces have one cell. `span` is the statement that makes one of this form.
pub(super) fn check_wrapped(logic: &Logic, form: &Form, span: Span) -> Result<(), Diagnostic> {
    let (name, area) = (&logic.kinds[form.kind].name, form.shape.area());
    if !logic.wraps || area == 1 {
        return Ok(());
    }
    let message =
        format!("on a wrapped board pieces have one cell, but `{name}` would have {area}");
    Err(Diagnostic::error("wrapped-shape", message)
        .label(span, "this makes a larger piece")
        .help("`at each` puts a piece of its own on each cell"))
}

impl<'a> Model<'a> {
    #[inline]
    pub fn geometry(&self) -> Geometry<'a> {
        Geometry::new(self.logic, self.fixed)
    }

    /// Whether no fence stops a transition at this origin.
    #[inline]
    pub fn lets_pass(&self, transition: &Transition, origin: Offset) -> bool {
        if self.logic.fences.is_none() {
            return true;
        }
        let shape = |part: &Part| &self.mechanics.form(part.form).shape;
        match transition.motion {
            Motion::Step(by) => self.geometry().lets_step(shape(&transition.adds[0]), origin, by),
            Motion::Turn { .. } | Motion::Picture => {
                let own = transition.removes.iter().flat_map(|part| shape(part).at(part.at));
                let mut places: smallvec::SmallVec<[Offset; 8]> =
                    own.chain(transition.needs.iter().copied()).collect();
                places.sort_unstable();
                self.geometry().parted(&places, origin).is_none()
            }
        }
    }
}
