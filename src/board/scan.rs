//! Vector passes over bytes, 64 at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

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
    dispatch!(Level::new(), simd => between_with(simd, bytes, low, high, cells));
}

#[inline(always)]
fn between_with<S: Simd>(simd: S, bytes: &[u8], low: u8, high: u8, cells: &mut CellSet) {
    let (blocks, rest) = bytes.as_chunks::<64>();
    let words = cells.rewrite(bytes.len().div_ceil(64));
    for (word, block) in words.iter_mut().zip(blocks) {
        *word = block_between(simd, block, low, high);
    }
    if !rest.is_empty() {
        words[blocks.len()] = if let Some(last) = bytes.last_chunk() {
            block_between(simd, last, low, high) >> (64 - rest.len())
        } else {
            block_between(simd, &padded(rest), low, high) & ((1 << rest.len()) - 1)
        };
    }
    cells.trim();
}

/// Subtraction wraps the bytes under `low` round to the top, so one comparison tests both ends.
#[inline(always)]
fn block_between<S: Simd>(simd: S, block: &[u8; 64], low: u8, high: u8) -> u64 {
    (u8x64::from_slice(simd, block) - low).simd_le(high - low).to_bitmask()
}

/// How many bytes at the start are visible ASCII characters other than `,` and `;`.
#[inline]
pub fn lone_glyphs(bytes: &[u8]) -> usize {
    dispatch!(Level::new(), simd => lone_glyphs_with(simd, bytes))
}

#[inline(always)]
fn lone_glyphs_with<S: Simd>(simd: S, bytes: &[u8]) -> usize {
    let (blocks, rest) = bytes.as_chunks::<64>();
    for (index, block) in blocks.iter().enumerate() {
        let others = other_than_lone_glyphs(simd, block);
        if others != 0 {
            return 64 * index + others.trailing_zeros() as usize;
        }
    }
    64 * blocks.len() + other_than_lone_glyphs(simd, &padded(rest)).trailing_zeros() as usize
}

#[inline(always)]
fn other_than_lone_glyphs<S: Simd>(simd: S, block: &[u8; 64]) -> u64 {
    let bytes = u8x64::from_slice(simd, block);
    let separators = (bytes.simd_eq(b',') | bytes.simd_eq(b';')).to_bitmask();
    separators | !block_between(simd, block, b'!', b'~')
}

#[inline(always)]
fn padded(bytes: &[u8]) -> [u8; 64] {
    let mut block = [0; 64];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}
