//! Numbers the cells of a set in reading order, so that they take fewer bits.

use super::{Bits, Cell, CellSet};

#[derive(Clone, PartialEq, Eq)]
pub struct Numbering {
    len: u32,
    /// In order; empty if every cell of the board keeps its own number.
    cells: Vec<Cell>,
    /// For each cell of the board, unless the board is large.
    ranks: Vec<u32>,
}

impl Numbering {
    const MOST_LISTED: u32 = 1 << 16;

    /// A set of very many cells is taken to be the whole board.
    pub fn new(set: &CellSet, area: u32) -> Self {
        let len = set.count();
        if len > Self::MOST_LISTED || len == area {
            return Self { len: area, cells: Vec::new(), ranks: Vec::new() };
        }
        let cells: Vec<Cell> = set.cells().collect();
        let mut ranks = Vec::new();
        if area <= 64 * len.max(16) {
            ranks.resize(area as usize, 0);
            cells.iter().zip(0..).for_each(|(&cell, rank)| ranks[cell as usize] = rank);
        }
        Self { len, cells, ranks }
    }

    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether each cell's rank is its own number.
    pub fn is_identity(&self) -> bool {
        self.cells.is_empty()
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.rank(cell) < self.len() && self.cell(self.rank(cell)) == cell
    }

    /// The rank of a cell of the set.
    #[inline]
    pub fn rank(&self, cell: Cell) -> usize {
        match self.ranks.get(cell as usize) {
            Some(&rank) => rank as usize,
            None if self.cells.is_empty() => cell as usize,
            None => self.cells.partition_point(|&other| other < cell),
        }
    }

    #[inline]
    pub fn cell(&self, rank: usize) -> Cell {
        self.cells.get(rank).copied().unwrap_or(rank as Cell)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.len()).map(|rank| self.cell(rank))
    }
}
