//! The three sorts of place, and how the places of each are numbered.
//!
//! Links and borders are both *segments*. Each lies on a side of a cell: a link crosses that side,
//! and a border runs along it.

use crate::board::{Bits, Cell, CellSet, Direction, Offset, Size, Symmetry};

/// A place's number, which rises in reading order. A cell has its own. A segment has that of its
/// midpoint, on a lattice with a point for each centre, side and corner of a cell.
pub type Place = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Cells,
    Links,
    Borders,
}

/// Which of a cell's places is meant: the segment on one side, or with `None` the cell itself.
pub type Side = Option<Direction>;

fn lattice(size: Size) -> Size {
    Size { height: 2 * size.height + 1, width: 2 * size.width + 1 }
}

/// The place on one side of a cell.
#[inline]
pub fn place_at(grid: Size, cell: Cell, side: Side) -> Place {
    let Some(side) = side else { return cell };
    let at = grid.position(cell);
    lattice(grid).stride(at + at + Offset::new(1, 1) + side.offset()) as Place
}

impl Sort {
    /// What each of the sets of cells that make up a set of this sort stands for.
    pub fn sides(self) -> &'static [Side] {
        use Direction::{Down, Left, Right, Up};
        if self == Self::Cells { &[None] } else { &[Some(Up), Some(Right), Some(Down), Some(Left)] }
    }

    /// Every place's number is less than this.
    pub fn limit(self, size: Size) -> usize {
        (if self == Self::Cells { size } else { lattice(size) }).area() as usize
    }

    /// The places of a set, given as one set of cells for each of the [`Self::sides`].
    pub fn places<'s, S: Bits>(self, size: Size, sets: impl IntoIterator<Item = &'s S>) -> CellSet {
        let mut places = CellSet::default();
        for (&side, cells) in self.sides().iter().zip(sets) {
            places.extend(cells.cells().map(|cell| place_at(size, cell, side)));
        }
        places
    }

    /// Where the middle of a place lies, in half cells from the top left corner of the grid.
    pub fn midpoint(self, size: Size, place: Place) -> Offset {
        if self != Self::Cells {
            return lattice(size).position(place);
        }
        let at = size.position(place);
        at + at + Offset::new(1, 1)
    }

    /// Each cell that has the place, and on which side: two for a segment that is not on the rim.
    pub fn owners(self, size: Size, place: Place) -> impl Iterator<Item = (Cell, Side)> {
        let midpoint = self.midpoint(size, place);
        self.sides().iter().filter_map(move |&side| {
            let centre = midpoint - side.map_or(Offset::ZERO, Direction::offset);
            let at = Offset::new(centre.row >> 1, centre.column >> 1);
            Some((size.cell(at).filter(|_| centre.row & centre.column & 1 == 1)?, side))
        })
    }

    /// The two cells of a link or the two corners of a border, in reading order; a cell twice.
    /// A corner has the position of the cell below it and to its right.
    pub fn ends(self, size: Size, place: Place) -> [Offset; 2] {
        let midpoint = self.midpoint(size, place);
        let half = match (self, midpoint.row & 1) {
            (Self::Cells, _) => Offset::ZERO,
            (Self::Links, 1) | (Self::Borders, 0) => Offset::RIGHT,
            _ => Offset::DOWN,
        };
        [midpoint - half, midpoint + half].map(|end| Offset::new(end.row >> 1, end.column >> 1))
    }

    /// The image of a place under a symmetry that fits the grid.
    pub fn turned(self, size: Size, place: Place, by: Symmetry) -> Place {
        by.apply_to_cell(if self == Self::Cells { size } else { lattice(size) }, place)
    }

    /// For each end of a segment, the others that could end there. Some may be no link.
    pub fn meeting(self, size: Size, place: Place) -> [impl Iterator<Item = Place>; 2] {
        let centre = i32::from(self == Self::Links);
        self.ends(size, place).map(|end| {
            let point = end + end + Offset::new(centre, centre);
            let around = Offset::ORTHOGONAL.into_iter();
            around
                .filter_map(move |by| lattice(size).cell(point + by))
                .filter(move |&it| it != place)
        })
    }
}
