//! Dijkstra's search, a tile at a time. A state's level is the least toll of a way to it. Within a
//! level, a tile is flooded along the edges without toll until nothing changes; what spills into
//! its margin is handed to the owners, and the other edges' ends are queued for their levels.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use super::history::History;
use super::network::Node;
use super::plan::Schedule;
use super::ripple::Ripple;
use super::strokes::Copies;
use super::tiles::{Terrain, TileId, Tiles};
use super::window::{ROWS, Window, any};
use crate::board::Offset;
use crate::search::Limit;

/// The budget is asked after about this many strokes.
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
    /// The starts with their levels, in order, and how many have been taken up.
    pub starts: Vec<(u64, Node)>,
    started: usize,
    /// The goals reached since this was last emptied, all at the present level.
    pub goals: Vec<Node>,
    /// A queue for each toll, which is therefore in order of level.
    later: Vec<VecDeque<Arrival>>,
    /// The tiles with waiting places, by [`rank`], so that few are flooded twice in a level.
    due: BinaryHeap<Reverse<i64>>,
    /// The tiles at which something has just arrived, and whether it was new.
    offered: Vec<(TileId, bool)>,
    /// For each plane, what the present tile has gained.
    gained: Vec<Window>,
    pub(super) copies: Copies,
    pub(super) ripple: Ripple,
    /// How many times a tile has been flooded.
    pub visits: usize,
}

impl Flood {
    /// `starts` must have been filled in.
    pub fn reset(&mut self, terrain: &Terrain, schedule: &Schedule, remembers: bool) {
        let plan = terrain.plan;
        self.tiles.reset(terrain);
        self.history.reset(remembers);
        (self.level, self.started, self.visits) = (0, 0, 0);
        self.ripple.reset();
        self.goals.clear();
        self.later.iter_mut().for_each(VecDeque::clear);
        self.later.resize_with(schedule.tolled.len(), VecDeque::new);
        self.due.clear();
        self.gained.resize(plan.planes(), Window::EMPTY);
        self.copies.reset(&plan.tiling, plan.planes());
    }

    /// Searches until it has reached some goals, or has done a millisecond's work. Returns `false`
    /// once there is nothing left below the level `limit`.
    pub fn advance(
        &mut self,
        terrain: &Terrain,
        schedule: &Schedule,
        limit: u64,
    ) -> Result<bool, Limit> {
        match schedule.uniform() {
            _ if self.level >= limit => {}
            Some(edges) => self.ripple(terrain, edges)?,
            None => {
                dispatch!(Level::new(), simd => self.advance_with(simd, terrain, schedule, limit))?;
            }
        }
        Ok(self.level < limit)
    }

    #[inline(always)]
    fn advance_with<S: Simd>(
        &mut self,
        simd: S,
        terrain: &Terrain,
        schedule: &Schedule,
        limit: u64,
    ) -> Result<(), Limit> {
        let (mut states, pause) =
            (u32x16::splat(simd, 0), self.visits + terrain.plan.visits_for(PERIOD));
        while self.level < limit && self.goals.is_empty() && self.visits < pause {
            match self.due.pop() {
                Some(Reverse(key)) => {
                    states += self.take_up(simd, terrain, schedule, key as TileId)?;
                }
                None => self.next_level(simd, terrain, schedule)?,
            }
        }
        terrain.budget.record(states.reduce_sum().into());
        Ok(())
    }

    #[inline(always)]
    fn make_due(&mut self, schedule: &Schedule, tile: TileId) {
        self.due.push(rank(schedule, tile, self.tiles.list[tile as usize].at));
    }

    /// Moves on to the next level at which anything arrives, or to `u64::MAX`.
    #[inline(always)]
    fn next_level<S: Simd>(
        &mut self,
        simd: S,
        terrain: &Terrain,
        schedule: &Schedule,
    ) -> Result<(), Limit> {
        let heads = self.later.iter().filter_map(|queue| Some(queue.front()?.level));
        let start = self.starts.get(self.started).map(|start| start.0);
        let level = heads.fold(start.unwrap_or(u64::MAX), u64::min);
        self.level = level;
        while let Some(&(_, node)) = self.starts.get(self.started).filter(|start| start.0 == level)
        {
            if let Some(tile) = self.tiles.sow(terrain, node)? {
                self.make_due(schedule, tile);
            }
            self.started += 1;
        }
        // Without a test of what it has just read, this loop's misses of the cache overlap.
        for queue in &mut self.later {
            while let Some(next) = queue.pop_front_if(|next| next.level == level) {
                let tile = &mut self.tiles.list[next.tile as usize];
                let windows = &mut self.tiles.windows[tile.first + next.plane as usize..];
                let new = u32x16::load_array(simd, next.places) & windows[0].get(simd);
                let waiting = &mut windows[terrain.plan.waiting()];
                waiting.set(waiting.get(simd) | new);
                self.offered.push((next.tile, any(new)));
            }
        }
        while let Some((tile, is_new)) = self.offered.pop() {
            if is_new && !std::mem::replace(&mut self.tiles.list[tile as usize].is_due, true) {
                self.make_due(schedule, tile);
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
        schedule: &Schedule,
        id: TileId,
    ) -> Result<u32x16<S>, Limit> {
        let (plan, zero) = (terrain.plan, u32x16::splat(simd, 0));
        self.tiles.list[id as usize].is_due = false;
        let tile = self.tiles.list[id as usize];
        self.visits += 1;
        let all = &mut self.tiles.windows[tile.first..];
        let (windows, waiting) = all.split_at_mut(plan.waiting());
        self.history.note(simd, id, self.level, &windows[..plan.planes()]);
        for ((open, waiting), gained) in windows.iter_mut().zip(waiting).zip(&mut self.gained) {
            *gained = std::mem::take(waiting);
            open.set(open.get(simd) & !gained.get(simd));
        }
        let core = plan.tiling.core.get(simd);
        let mut free = &schedule.free.bundles[..];
        if let (Some(dense), Some(reach)) = (&schedule.free.dense, all.first_chunk_mut()) {
            match plan.planes() {
                1 => dense.close::<S, 1>(core, reach, &mut self.gained),
                _ => dense.close::<S, 2>(core, reach, &mut self.gained),
            }
            free = &[];
        }
        let windows = all;
        loop {
            self.copies.spread(simd, &plan.tiling, &self.gained);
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
        for ((toll, edges), queue) in schedule.tolled.iter().zip(&mut self.later) {
            for bundle in &edges.bundles {
                let new = self.copies.ends(simd, bundle, windows);
                if any(new) {
                    let (level, plane) = (self.level + toll, bundle.to as u32);
                    queue.push_back(Arrival { level, tile: id, plane, places: new.to_array() });
                }
            }
        }
        if tile.has_goals {
            tile.note_goals(plan, &self.gained, windows, &mut self.goals);
        }
        let (mut states, mut spilt) = (zero, zero);
        for gained in &self.gained {
            states += (gained.get(simd) & core).count_ones();
            spilt |= gained.get(simd) & !core;
        }
        let due = |id, at| self.due.push(rank(schedule, id, at));
        self.tiles.hand_over(simd, terrain, (id, plan.tiling.parts(spilt)), &self.gained, due)?;
        Ok(states)
    }
}

/// Orders tiles from the foot of the slope, and holds the tile's id in its low bits.
#[inline(always)]
fn rank(schedule: &Schedule, id: TileId, at: Offset) -> Reverse<i64> {
    Reverse(schedule.slope.progress(at) << TileId::BITS | i64::from(id))
}
