//! Remembers the level of every state, for one vector operation a plane each time that a tile is
//! taken up.
//!
//! Each place counts the visits to its tile for as long as it is unreached, so the count at which
//! it stops names the visit that reached it. The counts are in Gray code, where a step changes one
//! bit, and are stored bit by bit in windows.

use fearless_simd::Simd;

use super::tiles::TileId;
use super::window::Window;
use crate::board::Offset;

#[derive(Default)]
struct Visits {
    levels: Vec<u64>,
    /// For each bit of the counts, a window for each plane.
    counts: Vec<Window>,
}

#[derive(Default)]
pub struct History {
    remembers: bool,
    tiles: Vec<Visits>,
}

impl History {
    pub fn reset(&mut self, remembers: bool) {
        self.remembers = remembers;
        self.tiles.clear();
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
        let Visits { levels, counts } = &mut self.tiles[tile as usize];
        levels.push(level);
        let bit = levels.len().trailing_zeros() as usize * unreached.len();
        if bit == counts.len() {
            counts.extend_from_slice(unreached);
        } else {
            for (count, unreached) in counts[bit..].iter_mut().zip(unreached) {
                count.set(count.get(simd) ^ unreached.get(simd));
            }
        }
    }

    /// The level of a place that is not unreached; `None` if it has no state.
    #[inline]
    pub fn level(&self, tile: TileId, planes: usize, plane: usize, at: Offset) -> Option<u64> {
        let Visits { levels, counts } = self.tiles.get(tile as usize)?;
        let mut count = 0;
        for bit in (0..levels.len().checked_ilog2()? as usize + 1).rev() {
            count = count << 1 | (count & 1 ^ usize::from(counts[bit * planes + plane].has(at)));
        }
        levels.get(count.wrapping_sub(1)).copied()
    }
}
