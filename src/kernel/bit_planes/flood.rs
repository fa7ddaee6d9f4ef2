//! Dijkstra's search, a tile at a time. A state's level is the least reduced cost of a way to it.
//! Within a level, a tile is flooded along the edges without reduced cost until nothing changes;
//! what spills into its margin is handed to the owners, and the other edges' ends are queued for
//! their levels.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};

use super::breadth_first::Front;
use super::history::History;
use super::layout::Buckets;
use super::shifts::Copies;
use super::tiles::{Terrain, TileId, Tiles};
use super::window::{ROWS, Window, any};
use crate::board::Offset;
use crate::search::Limit;
use crate::task::schema::Node;

/// The budget is asked after about this many shifts.
pub const PERIOD: usize = 1 << 15;

/// Places of one tile and plane that are reached at a later level.
struct Arrival {
    level: u64,
    tile: TileId,
    plane: u32,
    places: [u32; ROWS],
}

/// Keeps its memory from board to board.
#[derive(Default)]
pub struct Flood {
    pub tiles: Tiles,
    pub history: History,
    pub level: u64,
    /// The starts with their levels, in order.
    pub starts: Vec<(u64, Node)>,
    /// The starts and the ends of portals that are yet to be taken up.
    pub seeds: BinaryHeap<Reverse<(u64, Node)>>,
    pub is_breadth_first: bool,
    /// The goals reached since this was last emptied, all at the present level.
    pub goals: Vec<Node>,
    /// A queue for each reduced cost, which is therefore in order of level.
    later: Vec<VecDeque<Arrival>>,
    /// The tiles with waiting places, by [`rank`], so that few are flooded twice in a level.
    due: BinaryHeap<Reverse<i64>>,
    /// The tiles at which something has just arrived, and whether it was new.
    offered: Vec<(TileId, bool)>,
    /// For each plane, what the present tile has gained.
    gained: Vec<Window>,
    pub(super) copies: Copies,
    pub(super) front: Front,
    /// How many times a tile has been flooded.
    pub visits: usize,
}

impl Flood {
    /// `starts` must have been filled in.
    pub fn reset(&mut self, terrain: &Terrain, buckets: &Buckets, remembers: bool) {
        let layout = terrain.layout;
        self.tiles.reset(terrain);
        self.history.reset(remembers);
        (self.level, self.visits) = (0, 0);
        self.is_breadth_first = buckets.uniform(terrain.portals).is_some();
        self.seeds.clear();
        self.seeds.extend(self.starts.iter().copied().map(Reverse));
        self.front.reset();
        self.goals.clear();
        self.later.iter_mut().for_each(VecDeque::clear);
        self.later.resize_with(buckets.paid.len(), VecDeque::new);
        self.due.clear();
        self.gained.resize(layout.planes(), Window::EMPTY);
        self.copies.reset(&layout.tiling, layout.planes());
    }

    /// Searches until it has reached some goals, or has done a millisecond's work. Returns `false`
    /// once there is nothing left below the level `limit`.
    pub fn advance(
        &mut self,
        terrain: &Terrain,
        buckets: &Buckets,
        limit: u64,
    ) -> Result<bool, Limit> {
        if self.level >= limit {
            return Ok(false);
        } else if self.is_breadth_first {
            self.breadth_first(terrain, &buckets.paid[0])?;
        } else {
            let level = terrain.budget.tuning.level;
            dispatch!(level, simd => self.advance_with(simd, terrain, buckets, limit))?;
        }
        Ok(self.level < limit)
    }

    #[inline(always)]
    fn advance_with<S: Simd>(
        &mut self,
        simd: S,
        terrain: &Terrain,
        buckets: &Buckets,
        limit: u64,
    ) -> Result<(), Limit> {
        let (mut states, pause) =
            (u32x16::splat(simd, 0), self.visits + terrain.layout.visits_for(PERIOD));
        while self.level < limit && self.goals.is_empty() && self.visits < pause {
            match self.due.pop() {
                Some(Reverse(key)) => {
                    states += self.take_up(simd, terrain, buckets, key as TileId)?;
                }
                None => self.next_level(simd, terrain, buckets)?,
            }
        }
        terrain.budget.record(states.reduce_sum().into());
        Ok(())
    }

    #[inline(always)]
    fn make_due(&mut self, buckets: &Buckets, tile: TileId) {
        self.due.push(rank(buckets, tile, self.tiles.list[tile as usize].at));
    }

    /// The level of the next seed, or `u64::MAX`.
    #[inline(always)]
    pub(super) fn next_seed(&self) -> u64 {
        self.seeds.peek().map_or(u64::MAX, |seed| seed.0.0)
    }

    /// Has the seeds of this level wait to be taken up, until that makes a tile due.
    #[inline(always)]
    pub(super) fn sow(&mut self, terrain: &Terrain) -> Result<Option<TileId>, Limit> {
        while self.next_seed() == self.level
            && let Some(Reverse((_, node))) = self.seeds.pop()
        {
            if let Some(tile) = self.tiles.sow(terrain, node)? {
                return Ok(Some(tile));
            }
        }
        Ok(None)
    }

    /// Moves on to the next level at which anything arrives, or to `u64::MAX`.
    #[inline(always)]
    fn next_level<S: Simd>(
        &mut self,
        simd: S,
        terrain: &Terrain,
        buckets: &Buckets,
    ) -> Result<(), Limit> {
        let heads = self.later.iter().filter_map(|queue| Some(queue.front()?.level));
        let level = heads.fold(self.next_seed(), u64::min);
        self.level = level;
        while let Some(tile) = self.sow(terrain)? {
            self.make_due(buckets, tile);
        }
        // Without a test of what it has just read, this loop's misses of the cache overlap.
        for queue in &mut self.later {
            while let Some(next) = queue.pop_front_if(|next| next.level == level) {
                let tile = &mut self.tiles.list[next.tile as usize];
                let windows = &mut self.tiles.windows[tile.first + next.plane as usize..];
                let new = u32x16::load_array(simd, next.places) & windows[0].get(simd);
                let waiting = &mut windows[terrain.layout.waiting()];
                waiting.set(waiting.get(simd) | new);
                self.offered.push((next.tile, any(new)));
            }
        }
        while let Some((tile, is_new)) = self.offered.pop() {
            if is_new && !std::mem::replace(&mut self.tiles.list[tile as usize].is_due, true) {
                self.make_due(buckets, tile);
            }
        }
        Ok(())
    }

    /// Returns how many states were reached in each row.
    #[inline(always)]
    fn take_up<S: Simd>(
        &mut self,
        simd: S,
        terrain: &Terrain,
        buckets: &Buckets,
        id: TileId,
    ) -> Result<u32x16<S>, Limit> {
        let (layout, zero) = (terrain.layout, u32x16::splat(simd, 0));
        self.tiles.list[id as usize].is_due = false;
        let tile = self.tiles.list[id as usize];
        self.visits += 1;
        let all = &mut self.tiles.windows[tile.first..];
        let (windows, waiting) = all.split_at_mut(layout.waiting());
        self.history.note(simd, id, self.level, &windows[..layout.planes()]);
        for ((open, waiting), gained) in windows.iter_mut().zip(waiting).zip(&mut self.gained) {
            *gained = std::mem::take(waiting);
            open.set(open.get(simd) & !gained.get(simd));
        }
        let core = layout.tiling.core.get(simd);
        let mut free = &buckets.free.bundles[..];
        if let (Some(dense), Some(reach)) = (&buckets.free.dense, all.first_chunk_mut()) {
            match layout.planes() {
                1 => dense.close::<S, 1>(core, reach, &mut self.gained),
                _ => dense.close::<S, 2>(core, reach, &mut self.gained),
            }
            free = &[];
        }
        let windows = all;
        loop {
            self.copies.spread(simd, &layout.tiling, &self.gained);
            let mut changed = zero;
            for bundle in free {
                let new = self.copies.ends(simd, bundle, windows);
                let (open, gained) = (&mut windows[bundle.to], &mut self.gained[bundle.to]);
                open.set(open.get(simd) ^ new);
                gained.set(gained.get(simd) | new);
                changed |= new;
            }
            if !any(changed) {
                break;
            }
        }
        for ((reduced_cost, edges), queue) in buckets.paid.iter().zip(&mut self.later) {
            for bundle in &edges.bundles {
                let new = self.copies.ends(simd, bundle, windows);
                if any(new) {
                    let (level, plane) = (self.level + reduced_cost, bundle.to as u32);
                    queue.push_back(Arrival { level, tile: id, plane, places: new.to_array() });
                }
            }
        }
        if tile.has_goals {
            tile.note_goals(layout, &self.gained, windows, &mut self.goals);
        }
        let (mut states, mut spilt) = (zero, zero);
        for gained in &self.gained {
            states += (gained.get(simd) & core).count_ones();
            spilt |= gained.get(simd) & !core;
        }
        let due = |id, at| self.due.push(rank(buckets, id, at));
        self.tiles.hand_over(simd, terrain, (id, layout.tiling.parts(spilt)), &self.gained, due)?;
        Ok(states)
    }
}

/// Orders tiles from the foot of the potential, and holds the tile's id in its low bits.
#[inline(always)]
fn rank(buckets: &Buckets, id: TileId, at: Offset) -> Reverse<i64> {
    Reverse(buckets.potential.progress(at) << TileId::BITS | i64::from(id))
}
