//! The eight rotations and reflections of the square.

use super::{Cell, Offset, Size};

/// An optional left-right mirror, then some quarter turns clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    mirrored: bool,
    turns: u8,
}

impl Symmetry {
    pub const IDENTITY: Self = Self::new(false, 0);
    pub const CLOCKWISE: Self = Self::new(false, 1);
    pub const COUNTERCLOCKWISE: Self = Self::new(false, 3);
    pub const ROTATIONS: [Self; 4] =
        [Self::IDENTITY, Self::CLOCKWISE, Self::new(false, 2), Self::COUNTERCLOCKWISE];
    /// The rotations, then the reflections.
    pub const ALL: [Self; 8] = {
        let mut all = [Self::IDENTITY; 8];
        let mut i = 0;
        while i < 8 {
            all[i] = Self::new(i >= 4, i as u8 % 4);
            i += 1;
        }
        all
    };

    const fn new(mirrored: bool, turns: u8) -> Self {
        Self { mirrored, turns }
    }

    /// The image of an offset, about `(0, 0)`.
    pub fn apply(self, Offset { row, column }: Offset) -> Offset {
        let column = if self.mirrored { -column } else { column };
        match self.turns {
            0 => Offset::new(row, column),
            1 => Offset::new(column, -row),
            2 => Offset::new(-row, -column),
            _ => Offset::new(-column, row),
        }
    }

    /// Whether it maps a grid of this size onto itself.
    pub fn fits(self, size: Size) -> bool {
        self.turns.is_multiple_of(2) || size.height == size.width
    }

    /// The image of a cell in a grid that it [`fits`](Self::fits).
    pub fn apply_to_cell(self, size: Size, cell: Cell) -> Cell {
        let far = self.apply(size.position(size.area() - 1));
        let at = self.apply(size.position(cell)) - Offset::new(far.row.min(0), far.column.min(0));
        size.stride(at) as Cell
    }
}
