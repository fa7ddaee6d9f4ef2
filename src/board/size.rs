//! The extent of a grid, and how its cells are numbered.

use std::fmt;
use std::ops::{Add, Neg, Range, Sub};

use super::{Bits, CellSet};

/// A cell's number in reading order: `row * width + column`.
pub type Cell = u32;

/// Rows down and columns to the right: a displacement, or a position that may be off the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Offset {
    pub row: i32,
    pub column: i32,
}

impl Offset {
    pub const ZERO: Self = Self::new(0, 0);
    pub const UP: Self = Self::new(-1, 0);
    pub const DOWN: Self = Self::new(1, 0);
    pub const LEFT: Self = Self::new(0, -1);
    pub const RIGHT: Self = Self::new(0, 1);
    pub const ORTHOGONAL: [Self; 4] = [Self::UP, Self::DOWN, Self::LEFT, Self::RIGHT];
    pub const DIAGONAL: [Self; 4] =
        [Self::new(-1, -1), Self::new(-1, 1), Self::new(1, -1), Self::new(1, 1)];

    pub const fn new(row: i32, column: i32) -> Self {
        Self { row, column }
    }
}

impl Add for Offset {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.row + other.row, self.column + other.column)
    }
}

impl Sub for Offset {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Offset {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.row, -self.column)
    }
}

impl fmt::Display for Offset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.row, self.column)
    }
}

/// A grid's height and width, each from 1 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    pub height: u32,
    pub width: u32,
}

impl Size {
    pub const MAX_SIDE: u32 = 10_000;

    pub fn area(self) -> u32 {
        self.height * self.width
    }

    /// The cell at a position, if that is on the grid.
    #[inline]
    pub fn cell(self, at: Offset) -> Option<Cell> {
        let (row, column) = (at.row as u32, at.column as u32);
        (row < self.height && column < self.width).then(|| row * self.width + column)
    }

    #[inline]
    pub fn position(self, cell: Cell) -> Offset {
        Offset::new((cell / self.width) as i32, (cell % self.width) as i32)
    }

    /// The cell that lies `by` away, if that is on the grid.
    #[inline]
    pub fn step(self, cell: Cell, by: Offset) -> Option<Cell> {
        self.cell(self.position(cell) + by)
    }

    /// What `by` adds to the number of a cell that it does not take off the grid.
    #[inline]
    pub fn stride(self, by: Offset) -> isize {
        by.row as isize * self.width as isize + by.column as isize
    }

    pub fn everywhere(self) -> CellSet {
        CellSet::range(0..self.area())
    }

    /// The rows and the columns that some cells span, unless there are none.
    pub fn bounds(self, cells: &CellSet) -> Option<(Range<usize>, Range<usize>)> {
        let span = |side: fn(Offset) -> i32| {
            let sides = || cells.cells().map(|cell| side(self.position(cell)) as usize);
            Some(sides().min()?..sides().max()? + 1)
        };
        span(|at| at.row).zip(span(|at| at.column))
    }

    pub fn row(self, row: u32) -> CellSet {
        CellSet::range(row * self.width..(row + 1) * self.width)
    }

    pub fn column(self, column: u32) -> CellSet {
        (0..self.height).map(|row| row * self.width + column).collect()
    }
}
