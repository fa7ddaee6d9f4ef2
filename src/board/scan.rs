//! Vector passes over bytes, 64 at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};

use super::CellSet;

/// The positions of the bytes from `low` to `high`.
#[inline]
pub fn between(bytes: &[u8], low: u8, high: u8) -> CellSet {
    let mut cells = CellSet::default();
    refill_between(bytes, low, high, &mut cells);
    cells
}

/// The same, in place: copying a small set that has just been written stalls the processor.
#[inline]
pub fn refill_between(bytes: &[u8], low: u8, high: u8, cells: &mut CellSet) {
    dispatch!(Level::new(), simd => between_with(simd, bytes, [u8::MAX, low, high], cells));
}

/// The positions of the bytes that have this bit.
pub fn having(bytes: &[u8], bit: u8) -> CellSet {
    let mut cells = CellSet::default();
    dispatch!(Level::new(), simd => between_with(simd, bytes, [bit; 3], &mut cells));
    cells
}

#[inline(always)]
fn between_with<S: Simd>(simd: S, bytes: &[u8], test: [u8; 3], cells: &mut CellSet) {
    let (blocks, rest) = bytes.as_chunks::<64>();
    let words = cells.rewrite(bytes.len().div_ceil(64));
    for (word, block) in words.iter_mut().zip(blocks) {
        *word = block_between(simd, block, test);
    }
    if !rest.is_empty() {
        words[blocks.len()] = if let Some(last) = bytes.last_chunk() {
            block_between(simd, last, test) >> (64 - rest.len())
        } else {
            block_between(simd, &padded(rest), test) & ((1 << rest.len()) - 1)
        };
    }
    cells.trim();
}

/// Subtraction wraps the bytes under `low` round to the top, so one comparison tests both ends.
#[inline(always)]
fn block_between<S: Simd>(simd: S, block: &[u8; 64], [mask, low, high]: [u8; 3]) -> u64 {
    ((u8x64::from_slice(simd, block) & mask) - low).simd_le(high - low).to_bitmask()
}

/// A set of ASCII characters other than NUL: for each low nibble, a bit for each high one.
#[derive(Clone, Copy, Debug)]
pub struct AsciiSet([u8; 16]);

const HIGH_NIBBLE_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

impl AsciiSet {
    pub fn of(wanted: impl Fn(u8) -> bool) -> Self {
        let mut bits = [0; 16];
        for byte in (1..128).filter(|&byte| wanted(byte)) {
            bits[usize::from(byte % 16)] |= HIGH_NIBBLE_BITS[usize::from(byte / 16)];
        }
        Self(bits)
    }

    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte % 16)] & HIGH_NIBBLE_BITS[usize::from(byte / 16)] != 0
    }

    /// How many bytes at the start are in the set.
    #[inline]
    pub fn prefix(&self, bytes: &[u8]) -> usize {
        dispatch!(Level::new(), simd => self.prefix_with(simd, bytes))
    }

    #[inline(always)]
    fn prefix_with<S: Simd>(&self, simd: S, bytes: &[u8]) -> usize {
        let (blocks, rest) = bytes.as_chunks::<64>();
        for (index, block) in blocks.iter().enumerate() {
            let others = self.others(simd, block);
            if others != 0 {
                return 64 * index + others.trailing_zeros() as usize;
            }
        }
        64 * blocks.len() + self.others(simd, &padded(rest)).trailing_zeros() as usize
    }

    /// A byte shuffle is a look-up in a table of 16.
    #[inline(always)]
    fn others<S: Simd>(&self, simd: S, block: &[u8; 64]) -> u64 {
        let bytes = u8x64::from_slice(simd, block);
        let by_low = u8x64::block_splat(u8x16::from_slice(simd, &self.0));
        let by_high = u8x64::block_splat(u8x16::from_slice(simd, &HIGH_NIBBLE_BITS));
        let found = by_low.swizzle_dyn_within_blocks(bytes & 15)
            & by_high.swizzle_dyn_within_blocks(bytes >> 4);
        found.simd_eq(0).to_bitmask()
    }
}

#[inline(always)]
fn padded(bytes: &[u8]) -> [u8; 64] {
    let mut block = [0; 64];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}
