//! Dijkstra's search, a tile at a time. A state's level is the least toll of a way to it. Within a
//! level, a tile is flooded along the edges without toll until nothing changes; what spills into
//! its margin is handed to the owners, and the other edges' ends are queued for their levels.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use super::history::History;
use super::network::Node;
use super::plan::{Bundle, Plan, Schedule};
use super::tiles::{Terrain, TileId, Tiles};
use super::window::{ROWS, Window, any, lowered, raised, ways};
use crate::search::Limit;

/// The budget is asked after this many windows have been worked on.
const PERIOD: usize = 1 << 15;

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
    /// The tiles with waiting places, from the foot of the slope, so that few are flooded twice.
    due: BinaryHeap<Reverse<(i32, TileId)>>,
    /// For each plane, what the present tile has gained; and the copies that strokes read.
    gained: Vec<Window>,
    copies: Vec<Window>,
}

impl Flood {
    /// `starts` must have been filled in.
    pub fn reset(&mut self, terrain: &Terrain, schedule: &Schedule, remembers: bool) {
        let plan = terrain.plan;
        self.tiles.reset(terrain);
        self.history.reset(remembers);
        (self.level, self.started) = (0, 0);
        self.goals.clear();
        self.later.iter_mut().for_each(VecDeque::clear);
        self.later.resize_with(schedule.tolled.len(), VecDeque::new);
        self.due.clear();
        self.gained.resize(plan.planes(), Window::EMPTY);
        self.copies.resize(plan.planes() * plan.copies(), Window::EMPTY);
    }

    /// Searches until it has reached some goals, or has done a millisecond's work. Returns `false`
    /// once there is nothing left below the level `limit`.
    pub fn advance(
        &mut self,
        terrain: &Terrain,
        schedule: &Schedule,
        limit: u64,
    ) -> Result<bool, Limit> {
        dispatch!(Level::new(), simd => self.advance_with(simd, terrain, schedule, limit))
    }

    #[inline(always)]
    fn advance_with<S: Simd>(
        &mut self,
        simd: S,
        terrain: &Terrain,
        schedule: &Schedule,
        limit: u64,
    ) -> Result<bool, Limit> {
        let (mut states, mut work) = (u32x16::splat(simd, 0), 0);
        while self.level < limit && self.goals.is_empty() && work < PERIOD {
            match self.due.pop() {
                Some(Reverse((_, tile))) => {
                    states += self.take_up(simd, terrain, schedule, tile)?
                }
                None => self.next_level(simd, terrain, schedule)?,
            }
            work += terrain.plan.network.edges.len() + 1;
        }
        terrain.budget.record(states.reduce_sum().into());
        Ok(self.level < limit)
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
            let (tile, at) = terrain.plan.tiling.locate(node.at);
            let (tile, mut places) = (self.tiles.obtain(terrain, tile)?, Window::EMPTY);
            places.insert(at);
            self.offer(terrain.plan, schedule, tile, node.plane, places.get(simd));
            self.started += 1;
        }
        for queue in 0..self.later.len() {
            while let Some(next) = self.later[queue].pop_front_if(|next| next.level == level) {
                let places = u32x16::load_array(simd, next.places);
                self.offer(terrain.plan, schedule, next.tile, next.plane as usize, places);
            }
        }
        Ok(())
    }

    /// Has those of the places that are new taken up within this level.
    #[inline(always)]
    fn offer<S: Simd>(
        &mut self,
        plan: &Plan,
        schedule: &Schedule,
        id: TileId,
        plane: usize,
        places: u32x16<S>,
    ) {
        let tile = &mut self.tiles.list[id as usize];
        let new = places & self.tiles.windows[tile.first + plane].get(places.simd);
        let waiting = &mut self.tiles.windows[tile.first + plan.waiting() + plane];
        waiting.set(waiting.get(places.simd) | new);
        if !tile.is_due && any(new) {
            tile.is_due = true;
            self.due.push(Reverse((schedule.slope.progress(tile.at) as i32, id)));
        }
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
        let (windows, goals) = self.tiles.windows[tile.first..].split_at_mut(plan.tile_length());
        let (windows, waiting) = windows.split_at_mut(plan.waiting());
        self.history.note(simd, id, self.level, &windows[..plan.planes()]);
        for ((open, waiting), gained) in windows.iter_mut().zip(waiting).zip(&mut self.gained) {
            *gained = std::mem::take(waiting);
            open.set(open.get(simd) ^ gained.get(simd));
        }
        loop {
            spread(simd, plan, &self.gained, &mut self.copies);
            let mut changed = zero;
            for bundle in &schedule.free {
                let new = ends(simd, bundle, &self.copies, windows);
                let (open, gained) = (&mut windows[bundle.to], &mut self.gained[bundle.to]);
                open.set(open.get(simd) ^ new);
                gained.set(gained.get(simd) | new);
                changed |= new;
            }
            if !any(changed) {
                break;
            }
        }
        for ((toll, bundles), queue) in schedule.tolled.iter().zip(&mut self.later) {
            for bundle in bundles {
                let new = ends(simd, bundle, &self.copies, windows);
                if any(new) {
                    let (level, plane) = (self.level + toll, bundle.to as u32);
                    queue.push_back(Arrival { level, tile: id, plane, places: new.to_array() });
                }
            }
        }
        if tile.has_goals {
            note_goals(plan, tile.at, &self.gained, goals, &mut self.goals);
        }
        let mut states = zero;
        for plane in 0..plan.planes() {
            let gained = self.gained[plane].get(simd);
            let own = gained & plan.tiling.core.get(simd);
            states += own.count_ones();
            if any(gained ^ own) {
                for way in ways(plan.tiling.owners(gained)) {
                    let owner = self.tiles.obtain(terrain, tile.at + way)?;
                    self.offer(plan, schedule, owner, plane, plan.tiling.handed(gained, way));
                }
            }
        }
        Ok(states)
    }
}

fn note_goals(
    plan: &Plan,
    tile: crate::board::Offset,
    gained: &[Window],
    goals: &[Window],
    found: &mut Vec<Node>,
) {
    let corner = plan.tiling.corner(tile);
    for (plane, (gained, goals)) in gained.iter().zip(goals).enumerate() {
        let reached = Window(std::array::from_fn(|row| gained.0[row] & goals.0[row]));
        if reached != Window::EMPTY {
            found.extend(reached.places().map(|at| Node { plane, at: corner + at }));
        }
    }
}

/// Makes the copies of the core of each plane's front that strokes read.
#[inline(always)]
fn spread<S: Simd>(simd: S, plan: &Plan, fronts: &[Window], copies: &mut [Window]) {
    let (core, margin) = (plan.tiling.core.get(simd), plan.tiling.margin);
    for (plane, front) in fronts.iter().enumerate() {
        let middle = plane * plan.copies() + margin.row as usize;
        let mut above = (front.get(simd) & core) >> margin.column as u32;
        let mut below = above;
        copies[middle].set(above);
        for rows in 1..=margin.row as usize {
            (above, below) = (raised(above), lowered(below));
            copies[middle - rows].set(above);
            copies[middle + rows].set(below);
        }
    }
}

/// The places not yet reached that a bundle's edges lead to.
#[inline(always)]
fn ends<S: Simd>(simd: S, bundle: &Bundle, copies: &[Window], tile: &[Window]) -> u32x16<S> {
    let mut ends = u32x16::splat(simd, 0);
    for stroke in &bundle.strokes {
        let moved =
            copies[stroke.source as usize].get(simd) << u32x16::splat(simd, stroke.rightwards);
        ends |= moved & tile[stroke.guard as usize].get(simd);
    }
    ends & tile[bundle.to].get(simd)
}
