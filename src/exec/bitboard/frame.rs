//! The rectangle of the grid whose cells have bits, in reading order.

use crate::board::{Cell, CellSet, Offset, Size};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub grid: Size,
    pub corner: Offset,
    pub size: Size,
}

/// So many bits of a set, at most 64, from a cell on.
#[inline]
fn run(set: &CellSet, first: usize, length: usize) -> u64 {
    let both = u128::from(set.word(first / 64 + 1)) << 64 | u128::from(set.word(first / 64));
    (both >> (first % 64)) as u64 & !0 >> (64 - length)
}

impl Frame {
    pub fn whole(grid: Size) -> Self {
        Self { grid, corner: Offset::ZERO, size: grid }
    }

    /// The least that has every cell but the walls.
    pub fn around_floor(grid: Size, walls: &CellSet) -> Self {
        let (mut rows, mut columns) = ((u32::MAX, 0), (u32::MAX, 0));
        for row in 0..grid.height {
            for first in (0..grid.width).step_by(64) {
                let length = (grid.width - first).min(64) as usize;
                let walls = run(walls, (row * grid.width + first) as usize, length);
                if let floor @ 1.. = !walls & !0 >> (64 - length) {
                    rows = (rows.0.min(row), row);
                    let ends = (first + floor.trailing_zeros(), first + floor.ilog2());
                    columns = (columns.0.min(ends.0), columns.1.max(ends.1));
                }
            }
        }
        if rows.0 > rows.1 {
            return Self::whole(grid);
        }
        let size = Size { height: rows.1 - rows.0 + 1, width: columns.1 - columns.0 + 1 };
        Self { grid, corner: Offset::new(rows.0 as i32, columns.0 as i32), size }
    }

    pub fn is_whole(self) -> bool {
        self.size == self.grid
    }

    pub fn area(self) -> usize {
        self.size.area() as usize
    }

    pub fn words(self) -> usize {
        self.area().div_ceil(64)
    }

    #[inline]
    pub fn index(self, cell: Cell) -> Option<u32> {
        self.size.cell(self.grid.position(cell) - self.corner)
    }

    pub fn cell(self, index: u32) -> Cell {
        self.grid.stride(self.corner + self.size.position(index)) as Cell
    }

    /// In the order of their indices.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.size.height)
            .map(move |row| self.cell(row * self.size.width))
            .flat_map(move |first| first..first + self.size.width)
    }

    /// Gives each cell of the frame the bit that a set has `by` away from it.
    pub fn copy(self, set: &CellSet, by: Offset, words: &mut [u64]) {
        words.fill(0);
        let (corner, width) = (self.corner + by, self.size.width as i32);
        let columns = (-corner.column).max(0)..width.min(self.grid.width as i32 - corner.column);
        let rows = (-corner.row).max(0)
            ..(self.size.height as i32).min(self.grid.height as i32 - corner.row);
        for row in rows {
            for column in columns.clone().step_by(64) {
                let first = self.grid.stride(corner + Offset::new(row, column)) as usize;
                let bits = run(set, first, (columns.end - column).min(64) as usize);
                let at = (row * width + column) as usize;
                words[at / 64] |= bits << (at % 64);
                if let rest @ 1.. = bits >> 1 >> (63 - at % 64) {
                    words[at / 64 + 1] |= rest;
                }
            }
        }
    }

    pub fn copied(self, set: &CellSet, by: Offset) -> Vec<u64> {
        let mut words = vec![0; self.words()];
        self.copy(set, by, &mut words);
        words
    }

    /// Whether it has every cell of a set.
    pub fn confines(self, set: &CellSet) -> bool {
        let count = |words: &[u64]| words.iter().map(|word| word.count_ones()).sum::<u32>();
        let mut words = smallvec::SmallVec::<[u64; 8]>::from_elem(0, self.words());
        self.copy(set, Offset::ZERO, &mut words);
        count(&words) == count(set.window().1)
    }
}
