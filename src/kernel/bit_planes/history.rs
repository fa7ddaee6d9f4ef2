//! Remembers the level of every state, for one vector operation a plane each time that a tile is
//! taken up.
//!
//! Each place counts the visits to its tile for as long as it is unreached, so the count at which
//! it stops names the visit that reached it. The counts are in Gray code, where a step changes one
//! bit, and are stored bit by bit in windows.

use fearless_simd::Simd;
use smallvec::SmallVec;

use super::tiles::TileId;
use super::window::Window;
use crate::board::Offset;

#[derive(Default)]
struct Visits {
    count: u64,
    /// For each bit of the counts, the index of the first of its windows, one for each plane.
    bits: SmallVec<[u32; 8]>,
    /// The count and level of each visit whose level is not one more than that of the last.
    leaps: SmallVec<[(u64, u64); 4]>,
}

#[derive(Default)]
pub struct History {
    remembers: bool,
    tiles: Vec<Visits>,
    windows: Vec<Window>,
}

impl History {
    pub fn reset(&mut self, remembers: bool) {
        self.remembers = remembers;
        self.tiles.clear();
        self.windows.clear();
    }

    /// A tile is about to be taken up, with these places of each plane still unreached.
    #[inline(always)]
    pub fn note<S: Simd>(&mut self, simd: S, tile: TileId, level: u64, unreached: &[Window]) {
        if !self.remembers {
            return;
        }
        if self.tiles.len() <= tile as usize {
            self.tiles.resize_with(tile as usize + 1, Visits::default);
        }
        let Visits { count, bits, leaps } = &mut self.tiles[tile as usize];
        *count += 1;
        if leaps.last().is_none_or(|leap| leap.1 + (*count - leap.0) != level) {
            leaps.push((*count, level));
        }
        if let Some(&first) = bits.get(count.trailing_zeros() as usize) {
            for (bit, unreached) in self.windows[first as usize..].iter_mut().zip(unreached) {
                bit.set(bit.get(simd) ^ unreached.get(simd));
            }
        } else {
            bits.push(self.windows.len() as u32);
            self.windows.extend_from_slice(unreached);
        }
    }

    /// The level of a place that is not unreached; `None` if it has no state.
    #[inline]
    pub fn level(&self, tile: TileId, plane: usize, at: Offset) -> Option<u64> {
        let Visits { bits, leaps, .. } = self.tiles.get(tile as usize)?;
        let count = bits.iter().rfold(0, |count, &first| {
            count << 1 | (count & 1 ^ u64::from(self.windows[first as usize + plane].has(at)))
        });
        let leap = leaps[leaps.partition_point(|leap| leap.0 <= count).checked_sub(1)?];
        Some(leap.1 + (count - leap.0))
    }
}
