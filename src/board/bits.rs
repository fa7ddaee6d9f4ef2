//! What every set of cells can do, so that a loop is written once for all sizes of board.

use std::fmt::Debug;
use std::hash::Hash;

use super::{Cell, CellSet};

/// A set of cells, a bit for each. The default is the empty set.
pub trait Bits: Clone + Debug + Default + Ord + Hash + Send + Sync + 'static {
    /// The same cells, which must all fit.
    fn from_set(set: &CellSet) -> Self;
    fn contains(&self, cell: Cell) -> bool;
    fn insert(&mut self, cell: Cell);
    fn remove(&mut self, cell: Cell);
    fn count(&self) -> u32;
    fn is_empty(&self) -> bool;
    fn union(&self, other: &Self) -> Self;
    fn intersection(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn xor(&self, other: &Self) -> Self;
    fn meets(&self, other: &Self) -> bool;
    /// Adds `by` to each cell's number, and drops those that no longer fit. Rows wrap round.
    fn shifted(&self, by: isize) -> Self;
    /// The cells in reading order.
    fn cells(&self) -> impl Iterator<Item = Cell>;

    #[inline(always)]
    fn single(cell: Cell) -> Self {
        let mut set = Self::default();
        set.insert(cell);
        set
    }

    #[inline(always)]
    fn first(&self) -> Option<Cell> {
        self.cells().next()
    }

    #[inline(always)]
    fn is_subset(&self, other: &Self) -> bool {
        self.minus(other).is_empty()
    }

    fn to_set(&self) -> CellSet {
        self.cells().collect()
    }
}

/// The positions of the set bits of `words`, counted from `base`.
#[inline(always)]
pub(super) fn ones(words: &[u64], base: Cell) -> impl Iterator<Item = Cell> {
    let (mut next, mut word) = (0, 0u64);
    std::iter::from_fn(move || {
        while word == 0 {
            word = *words.get(next)?;
            next += 1;
        }
        let bit = word.trailing_zeros();
        word &= word - 1;
        Some(base + 64 * (next as u32 - 1) + bit)
    })
}
