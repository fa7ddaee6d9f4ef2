//! A set of cells on a board of any size.
//!
//! Only the words from its first cell to its last are stored, so a piece on a huge board is small,
//! and so is the work of testing it against the walls.

use std::ops::Range;

use smallvec::SmallVec;

use super::bits::ones;
use super::{Bits, Cell};

type Window = SmallVec<[u64; 3]>;

/// The first and last stored words are never zero, so equal sets are equal field by field.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellSet {
    skipped: usize,
    words: Window,
}

impl Clone for CellSet {
    #[inline]
    fn clone(&self) -> Self {
        Self { skipped: self.skipped, words: Window::from_slice(&self.words) }
    }
}

impl CellSet {
    /// The set whose bits are `words`, starting at cell 0.
    #[inline]
    pub fn from_words(words: impl IntoIterator<Item = u64>) -> Self {
        Self::trimmed(0, words.into_iter().collect())
    }

    pub fn range(cells: Range<Cell>) -> Self {
        let (start, end) = (cells.start as usize, cells.end as usize);
        if start >= end {
            return Self::default();
        }
        let mut words = Window::from_elem(!0, end.div_ceil(64) - start / 64);
        let last = words.len() - 1;
        words[0] &= !0 << (start % 64);
        words[last] &= !0 >> (63 - (end - 1) % 64);
        Self { skipped: start / 64, words }
    }

    /// Makes it the set of these cells, in the memory that it has.
    #[inline]
    pub fn refill(&mut self, cells: &[Cell]) {
        let indices = cells.iter().map(|&cell| cell as usize / 64);
        self.skipped = indices.clone().min().unwrap_or(0);
        self.words.clear();
        indices
            .max()
            .into_iter()
            .flat_map(|last| self.skipped..=last)
            .for_each(|_| self.words.push(0));
        for &cell in cells {
            self.words[cell as usize / 64 - self.skipped] |= 1 << (cell % 64);
        }
    }

    /// The bits of cells `64 * index` onwards.
    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index.wrapping_sub(self.skipped)).copied().unwrap_or(0)
    }

    /// The indices of the words that are stored, and those words.
    #[inline]
    pub fn window(&self) -> (Range<usize>, &[u64]) {
        (self.span(), &self.words)
    }

    #[inline]
    fn span(&self) -> Range<usize> {
        self.skipped..self.skipped + self.words.len()
    }

    /// The first `count` words, all of which must be written before a call of [`Self::trim`].
    #[inline(always)]
    pub(super) fn rewrite(&mut self, count: usize) -> &mut [u64] {
        self.skipped = 0;
        if self.words.len() != count {
            self.words = if count <= 3 {
                Window::from_buf_and_len([0; 3], count)
            } else {
                vec![0; count].into()
            };
        }
        &mut self.words
    }

    #[inline]
    fn trimmed(skipped: usize, words: Window) -> Self {
        let mut set = Self { skipped, words };
        set.trim();
        set
    }

    #[inline]
    pub(super) fn trim(&mut self) {
        if self.words.first().zip(self.words.last()).is_some_and(|(&a, &b)| a.min(b) != 0) {
            return;
        }
        let kept = self.words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        self.words.truncate(kept);
        match self.words.iter().position(|&word| word != 0) {
            None => self.skipped = 0,
            Some(0) => {}
            Some(zeros) => {
                self.words.drain(..zeros);
                self.skipped += zeros;
            }
        }
    }

    /// Where the words that both sets store lie in `self.words` and in `other.words`.
    #[inline]
    fn overlap(&self, other: &Self) -> (Range<usize>, Range<usize>) {
        let (start, end) = (self.skipped.max(other.skipped), self.span().end.min(other.span().end));
        if start >= end {
            return (0..0, 0..0);
        }
        (start - self.skipped..end - self.skipped, start - other.skipped..end - other.skipped)
    }

    /// Combines `other` into the words that both sets store.
    #[inline]
    fn combined(mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let (own, others) = self.overlap(other);
        for (word, &other) in self.words[own].iter_mut().zip(&other.words[others]) {
            *word = combine(*word, other);
        }
        self.trim();
        self
    }

    /// A copy that stores every word that `other` does.
    #[inline]
    fn widened(&self, other: &Self) -> Self {
        let mut wide = self.clone();
        wide.widen(other.span());
        wide
    }

    #[inline]
    fn widen(&mut self, span: Range<usize>) {
        if span.is_empty() {
            return;
        }
        if self.words.is_empty() {
            self.skipped = span.start;
        }
        if span.start < self.skipped {
            self.words.insert_many(0, std::iter::repeat_n(0, self.skipped - span.start));
            self.skipped = span.start;
        }
        if span.end > self.span().end {
            self.words.resize(span.end - self.skipped, 0);
        }
    }
}

impl Bits for CellSet {
    fn from_set(set: &CellSet) -> Self {
        set.clone()
    }

    fn to_set(&self) -> CellSet {
        self.clone()
    }

    #[inline]
    fn contains(&self, cell: Cell) -> bool {
        self.word(cell as usize / 64) >> (cell % 64) & 1 == 1
    }

    #[inline]
    fn insert(&mut self, cell: Cell) {
        let index = cell as usize / 64;
        self.widen(index..index + 1);
        self.words[index - self.skipped] |= 1 << (cell % 64);
    }

    #[inline]
    fn remove(&mut self, cell: Cell) {
        if self.contains(cell) {
            self.words[cell as usize / 64 - self.skipped] ^= 1 << (cell % 64);
            self.trim();
        }
    }

    #[inline]
    fn count(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    #[inline]
    fn union(&self, other: &Self) -> Self {
        self.widened(other).combined(other, |a, b| a | b)
    }

    #[inline]
    fn intersection(&self, other: &Self) -> Self {
        let own = self.overlap(other).0;
        let shared =
            Self { skipped: self.skipped + own.start, words: Window::from_slice(&self.words[own]) };
        shared.combined(other, |a, b| a & b)
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        self.clone().combined(other, |a, b| a & !b)
    }

    #[inline]
    fn xor(&self, other: &Self) -> Self {
        self.widened(other).combined(other, |a, b| a ^ b)
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        let (own, others) = self.overlap(other);
        self.words[own].iter().zip(&other.words[others]).any(|(a, b)| a & b != 0)
    }

    fn shifted(&self, by: isize) -> Self {
        let (words, bits) = (by.div_euclid(64), by.rem_euclid(64));
        let start = (self.skipped as isize + words).max(0);
        let moved = (start..=self.span().end as isize + words).map(|i| {
            let at = (i - words) as usize;
            self.word(at) << bits | self.word(at.wrapping_sub(1)) >> 1 >> (63 - bits)
        });
        Self::trimmed(start as usize, moved.collect())
    }

    #[inline]
    fn cells(&self) -> impl Iterator<Item = Cell> {
        ones(&self.words, 64 * self.skipped as u32)
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::default();
        set.extend(cells);
        set
    }
}

impl Extend<Cell> for CellSet {
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        cells.into_iter().for_each(|cell| self.insert(cell));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::board::Words;

    fn agrees_with_a_tree_set<S: Bits>() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut draw = || {
            let start = random.u32(..200);
            (0..random.u32(..6)).map(|_| start + random.u32(..90)).collect::<BTreeSet<_>>()
        };
        let bits = |cells: &BTreeSet<u32>| S::from_set(&cells.iter().copied().collect());
        for by in -200..200 {
            let (a, b) = (draw(), draw());
            let (x, y) = (bits(&a), bits(&b));
            assert_eq!(x.union(&y), bits(&(&a | &b)));
            assert_eq!(x.intersection(&y), bits(&(&a & &b)));
            assert_eq!(x.minus(&y), bits(&(&a - &b)));
            assert_eq!(x.xor(&y), bits(&(&a ^ &b)));
            assert_eq!(x.meets(&y), !a.is_disjoint(&b));
            assert_eq!(x.cells().collect::<BTreeSet<_>>(), a);
            let moved = a.iter().filter_map(|cell| cell.checked_add_signed(by)).collect();
            assert_eq!(x.shifted(by as isize), bits(&moved));
        }
    }

    #[test]
    fn set_operations() {
        agrees_with_a_tree_set::<CellSet>();
        agrees_with_a_tree_set::<Words<8>>();
    }
}
