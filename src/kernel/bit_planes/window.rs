//! A bit for each place in a small rectangle, which is one vector.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use crate::board::Offset;

pub const ROWS: usize = 16;
pub const COLUMNS: usize = 32;

/// A bit for each place in a window: a word for each row, with the first column lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Window(pub [u32; ROWS]);

impl Window {
    pub const EMPTY: Self = Self([0; ROWS]);

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, bits: u32x16<S>) {
        bits.store_array(&mut self.0);
    }

    #[inline]
    pub fn has(&self, at: Offset) -> bool {
        self.0[at.row as usize % ROWS] >> at.column & 1 == 1
    }

    pub fn insert(&mut self, at: Offset) {
        self.0[at.row as usize] |= 1 << at.column;
    }

    pub fn places(&self) -> impl Iterator<Item = Offset> {
        (0..).zip(self.0).flat_map(|(row, bits)| {
            let rest = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            let rest = rest.take_while(|&bits| bits != 0);
            rest.map(move |bits| Offset::new(row, bits.trailing_zeros() as i32))
        })
    }
}

/// A bit for each row that is not empty.
#[inline(always)]
pub fn used_rows<S: Simd>(bits: u32x16<S>) -> u64 {
    bits.simd_ne(0).to_bitmask()
}

#[inline(always)]
pub fn any<S: Simd>(bits: u32x16<S>) -> bool {
    bits.simd_ne(0).any_true()
}

/// Every row one higher; the first becomes the last.
#[inline(always)]
pub fn raised<S: Simd>(bits: u32x16<S>) -> u32x16<S> {
    bits.slide::<1>(bits)
}

#[inline(always)]
pub fn lowered<S: Simd>(bits: u32x16<S>) -> u32x16<S> {
    bits.slide::<{ ROWS - 1 }>(bits)
}
