//! A set of cells in a fixed number of machine words, for the engines' inner loops.

use std::array::from_fn;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign};

use super::bits::ones;
use super::{Bits, Cell, CellSet};

/// Cells numbered below `64 * N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Words<const N: usize>(pub [u64; N]);

impl<const N: usize> Default for Words<N> {
    #[inline(always)]
    fn default() -> Self {
        Self([0; N])
    }
}

macro_rules! word_by_word {
    ($operator:ident $method:ident, $assign:ident $assign_method:ident, $combine:expr) => {
        impl<const N: usize> $operator for Words<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                self.$assign_method(other);
                self
            }
        }

        impl<const N: usize> $assign for Words<N> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                let combine: fn(u64, u64) -> u64 = $combine;
                for i in 0..N {
                    self.0[i] = combine(self.0[i], other.0[i]);
                }
            }
        }
    };
}

word_by_word!(BitOr bitor, BitOrAssign bitor_assign, u64::bitor);
word_by_word!(BitAnd bitand, BitAndAssign bitand_assign, u64::bitand);
word_by_word!(BitXor bitxor, BitXorAssign bitxor_assign, u64::bitxor);
word_by_word!(Sub sub, SubAssign sub_assign, without);

#[inline(always)]
fn without(word: u64, other: u64) -> u64 {
    word & !other
}

impl<const N: usize> Bits for Words<N> {
    #[inline]
    fn from_set(set: &CellSet) -> Self {
        Self(from_fn(|i| set.word(i)))
    }

    #[inline(always)]
    fn contains(&self, cell: Cell) -> bool {
        self.0[cell as usize / 64 % N] >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    fn insert(&mut self, cell: Cell) {
        self.0[cell as usize / 64 % N] |= 1 << (cell % 64);
    }

    #[inline(always)]
    fn remove(&mut self, cell: Cell) {
        self.0[cell as usize / 64 % N] &= !(1 << (cell % 64));
    }

    #[inline(always)]
    fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    fn union(&self, other: &Self) -> Self {
        *self | *other
    }

    #[inline(always)]
    fn intersection(&self, other: &Self) -> Self {
        *self & *other
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        *self - *other
    }

    #[inline(always)]
    fn xor(&self, other: &Self) -> Self {
        *self ^ *other
    }

    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        !(*self & *other).is_empty()
    }

    #[inline(always)]
    fn shifted(&self, by: isize) -> Self {
        let (words, bits) = (by.div_euclid(64), by.rem_euclid(64));
        let word = |i: isize| self.0.get(i as usize).copied().unwrap_or(0);
        Self(from_fn(|i| {
            let at = i as isize - words;
            word(at) << bits | word(at - 1) >> 1 >> (63 - bits)
        }))
    }

    #[inline(always)]
    fn cells(&self) -> impl Iterator<Item = Cell> {
        ones(&self.0, 0)
    }
}
