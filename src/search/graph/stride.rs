//! A transition on a grid of one size, with its offsets turned into differences of cell numbers.

use std::ops::Range;

use smallvec::SmallVec;

use crate::board::{Bits, Cell, Offset, Size};
use crate::model::{FormId, Model, Motion, Part, Placement, Placements, Transition};

type Parts = SmallVec<[(FormId, u32); 2]>;

pub(super) struct Stride {
    pub rule: usize,
    /// The origins at which all of it lies on the grid.
    rows: Range<i32>,
    columns: Range<i32>,
    needs: SmallVec<[u32; 4]>,
    removes: Parts,
    adds: Parts,
    /// If it is a step, its direction, and what that adds to a cell's number.
    pub heading: Option<Offset>,
    pub advance: u32,
}

impl Stride {
    pub fn new(transition: &Transition, size: Size) -> Self {
        let Transition { rule, removes, adds, needs, motion } = transition;
        let (mut rows, mut columns) = (0..size.height as i32, 0..size.width as i32);
        for at in removes.iter().chain(adds).map(|part| &part.at).chain(needs) {
            rows = rows.start.max(-at.row)..rows.end.min(size.height as i32 - at.row);
            columns = columns.start.max(-at.column)..columns.end.min(size.width as i32 - at.column);
        }
        let stride = |at: Offset| size.stride(at) as u32;
        let parts =
            |parts: &[Part]| parts.iter().map(|part| (part.form, stride(part.at))).collect();
        let heading = if let Motion::Step(by) = *motion { Some(by) } else { None };
        let (removes, adds) = (parts(removes), parts(adds));
        let needs = needs.iter().copied().map(stride).collect();
        let advance = heading.map_or(0, stride);
        Self { rule: *rule, rows, columns, needs, removes, adds, heading, advance }
    }

    #[inline(always)]
    pub fn is_on_grid(&self, origin: Offset) -> bool {
        self.rows.contains(&origin.row) & self.columns.contains(&origin.column)
    }

    /// Whether the grid and the walls allow it at this origin.
    #[inline]
    pub fn fits(&self, model: &Model, origin: Cell) -> bool {
        self.is_on_grid(model.size().position(origin))
            && !self.needs(origin).any(|cell| model.walls().contains(cell))
    }

    #[inline(always)]
    pub fn needs(&self, origin: Cell) -> impl Iterator<Item = Cell> {
        self.needs.iter().map(move |need| origin.wrapping_add(*need))
    }

    /// The pieces before and after, sorted.
    #[inline(always)]
    pub fn sides(&self, origin: Cell) -> [Placements; 2] {
        let place = |parts: &Parts| {
            let mut pieces = Placements::new();
            for &(form, by) in parts {
                pieces.push(Placement { anchor: origin.wrapping_add(by), form });
            }
            pieces.sort_unstable();
            pieces
        };
        [place(&self.removes), place(&self.adds)]
    }

    /// Where a step takes a piece.
    #[inline(always)]
    pub fn stepped(&self, piece: Placement) -> Placement {
        Placement { anchor: piece.anchor.wrapping_add(self.advance), ..piece }
    }
}
