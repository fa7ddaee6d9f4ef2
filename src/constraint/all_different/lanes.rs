//! Sets of kinds in vector lanes, and fixed permutations between vectors.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x32, u8x64, u16x32};

use super::units::Kinds;
use crate::board::CellSet;

pub const LANES: usize = 32;

pub type Lanes = [Kinds; LANES];

/// For each lane of a vector, a lane of one of `N` others, or none.
#[derive(Clone)]
#[repr(align(64))]
pub struct Permutation<const N: usize> {
    bytes: [u8; 64],
    /// The lanes that come from the first two vectors, from the next two, and so on.
    sources: [Lanes; N],
}

impl<const N: usize> Permutation<N> {
    pub const NONE: Self = Self { bytes: [0; 64], sources: [[0; LANES]; N] };

    pub fn link(&mut self, lane: usize, source: usize) {
        let low = 2 * (source % (2 * LANES)) as u8;
        self.bytes[2 * lane..][..2].copy_from_slice(&[low, low + 1]);
        self.sources[source / (2 * LANES)][lane] = !0;
    }

    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, from: &[u16x32<S>; N]) -> u16x32<S> {
        let bytes = u8x64::from_slice(simd, &self.bytes);
        let mut gathered = u16x32::splat(simd, 0);
        for pair in 0..N.div_ceil(2) {
            let permuted = match from.get(2 * pair + 1) {
                Some(&second) => from[2 * pair].concat_swizzle_dyn(second, bytes),
                None => from[2 * pair].swizzle_dyn(bytes),
            };
            gathered |= permuted & u16x32::from_slice(simd, &self.sources[pair]);
        }
        gathered
    }
}

/// Takes all but the kinds `kept` from the cells of a region, or from those outside it.
#[inline(always)]
pub fn limit<S: Simd>(simd: S, cells: &mut [u16x32<S>], region: &CellSet, flip: u64, kept: Kinds) {
    for (index, cells) in cells.iter_mut().enumerate() {
        let bits = (region.word(index / 2) ^ flip) >> (index % 2 * LANES);
        *cells = mask16x32::from_bitmask(simd, bits).select(*cells & kept, *cells);
    }
}

#[inline(always)]
pub fn load<S: Simd, const N: usize>(simd: S, lanes: &[Lanes; N]) -> [u16x32<S>; N] {
    let mut vectors = [u16x32::splat(simd, 0); N];
    for index in 0..N {
        vectors[index] = u16x32::from_slice(simd, &lanes[index]);
    }
    vectors
}

#[inline(always)]
pub fn store<S: Simd, const N: usize>(vectors: &[u16x32<S>; N]) -> [Lanes; N] {
    let mut lanes = [[0; LANES]; N];
    for index in 0..N {
        vectors[index].store_slice(&mut lanes[index]);
    }
    lanes
}
