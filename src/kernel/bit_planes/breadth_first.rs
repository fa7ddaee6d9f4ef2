//! Breadth-first search, for edges that all have one cost. A front that stays within a tile stays
//! in that tile's windows, with no queue, so even a thin one costs only a few cycles a level.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};

use super::flood::{Flood, PERIOD};
use super::shifts::Shifts;
use super::tiles::{Terrain, TileId};
use super::tiling::Parts;
use super::window::{Window, any};

use crate::search::Limit;

/// The tiles that the front is in, and what it has spilt into their margins.
#[derive(Default)]
pub struct Front {
    active: Vec<TileId>,
    /// Each with the parts that its spill lies in, and a window of `spills` for each plane.
    spilling: Vec<(TileId, Parts)>,
    spills: Vec<Window>,
}

impl Front {
    pub fn reset(&mut self) {
        self.active.clear();
        self.spilling.clear();
        self.spills.clear();
    }
}

impl Flood {
    /// Searches whole levels, until it has reached some goals or has done a millisecond's work.
    pub(super) fn breadth_first(
        &mut self,
        terrain: &Terrain,
        edges: &(u64, Shifts),
    ) -> Result<(), Limit> {
        let level = terrain.budget.tuning.level;
        match (&edges.1.dense, terrain.layout.planes()) {
            (Some(_), 1) => {
                dispatch!(level, simd => self.levels::<_, 1>(simd, terrain, edges))
            }
            (Some(_), 2) => {
                dispatch!(level, simd => self.levels::<_, 2>(simd, terrain, edges))
            }
            _ => dispatch!(level, simd => self.levels::<_, 0>(simd, terrain, edges)),
        }
    }

    /// `DENSE` is the number of planes if the edges are dense, and else 0.
    #[inline(always)]
    fn levels<S: Simd, const DENSE: usize>(
        &mut self,
        simd: S,
        terrain: &Terrain,
        (cost, edges): &(u64, Shifts),
    ) -> Result<(), Limit> {
        let layout = terrain.layout;
        let planes = if DENSE == 0 { layout.planes() } else { DENSE };
        let (core, waiting_at) = (layout.tiling.core.get(simd), layout.waiting());
        let (mut states, mut visits_left) = (u32x16::splat(simd, 0), layout.visits_for(4 * PERIOD));
        let mut active = std::mem::take(&mut self.front.active);
        while self.goals.is_empty() && visits_left > 0 {
            // The waiting places lie one step beyond the present level, and no seed lies between.
            self.level = if active.is_empty() { self.next_seed() } else { self.level + cost };
            if self.level == u64::MAX {
                break;
            }
            while let Some(tile) = self.sow(terrain)? {
                active.push(tile);
            }
            visits_left = visits_left.saturating_sub(active.len());
            let mut index = 0;
            while let Some(&id) = active.get(index) {
                let tile = &mut self.tiles.list[id as usize];
                let windows = &mut self.tiles.windows[tile.first..];
                let waiting = waiting_at..waiting_at + planes;
                self.history.note(simd, id, self.level, &windows[..planes]);
                if tile.has_goals {
                    tile.note_goals(layout, &windows[waiting.clone()], windows, &mut self.goals);
                }
                let (reached, next) = match (&edges.dense, windows.first_chunk_mut()) {
                    (Some(dense), Some(reach)) if DENSE > 0 => {
                        dense.advance::<S, DENSE>(core, reach, waiting_at)
                    }
                    _ if DENSE > 0 => unreachable!("dense edges, and windows to spare"),
                    _ => self.copies.advance(simd, layout, edges, windows),
                };
                states += reached;
                if any(next & !core) {
                    self.front.spilling.push((id, layout.tiling.parts(next & !core)));
                    for spill in &windows[waiting] {
                        self.front.spills.push(*spill);
                    }
                }
                // A branch, so that the next level need not wait to hear the answer.
                if any(next & core) {
                    index += 1;
                } else {
                    tile.is_due = false;
                    active.swap_remove(index);
                }
            }
            // Only now, for an owner must not take a spill up within the level that made it.
            for (nth, &giver) in self.front.spilling.iter().enumerate() {
                let spills = &self.front.spills[nth * planes..][..planes];
                self.tiles.hand_over(simd, terrain, giver, spills, |id, _| active.push(id))?;
            }
            self.front.spilling.clear();
            self.front.spills.clear();
        }
        self.front.active = active;
        terrain.budget.record(states.reduce_sum().into());
        Ok(())
    }
}
