//! The tiles of one board, each made when the search first comes to it.

use fearless_simd::{Level, Simd, dispatch};

use super::guard::Extent;
use super::plan::Plan;
use super::window::{COLUMNS, ROWS, Window, any};
use crate::board::Offset;
use crate::model::Model;
use crate::search::{Budget, Limit};

/// Room for this many windows is taken at once, if so many may be needed. Unused room is free.
const AMPLE: usize = 1 << 21;

/// An index into the tiles, in the order of their making.
pub type TileId = u32;

const UNMADE: TileId = TileId::MAX;

#[derive(Clone, Copy)]
pub struct Tile {
    /// Its row and column among the tiles.
    pub at: Offset,
    /// The index of its first window.
    pub first: usize,
    pub has_goals: bool,
    /// Whether it is on the list of tiles to be taken up.
    pub is_due: bool,
}

/// Keeps its memory from board to board.
#[derive(Default)]
pub struct Tiles {
    pub list: Vec<Tile>,
    pub windows: Vec<Window>,
    ids: Vec<TileId>,
    across: i32,
    scratch: Vec<Window>,
}

/// What tiles are made from.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub model: &'a Model<'a>,
    pub plan: &'a Plan,
    pub budget: &'a Budget<'a>,
    /// No goal lies outside it.
    pub goals: Extent,
}

impl Tiles {
    pub fn reset(&mut self, terrain: &Terrain) {
        let size = terrain.model.size();
        let last = Offset::new(size.height as i32 - 1, size.width as i32 - 1);
        let last = terrain.plan.tiling.locate(last).0;
        self.across = last.column + 1;
        self.ids.clear();
        self.ids.resize(((last.row + 1) * self.across) as usize, UNMADE);
        self.list.clear();
        self.windows.clear();
        let most = self.ids.len() * (terrain.plan.tile_length() + terrain.plan.planes());
        self.windows.try_reserve(most.min(AMPLE)).ok();
    }

    /// The tile in this row and column, if it has been made.
    #[inline(always)]
    pub fn find(&self, at: Offset) -> Option<TileId> {
        Some(self.ids[(at.row * self.across + at.column) as usize]).filter(|&id| id != UNMADE)
    }

    #[inline(always)]
    pub fn obtain(&mut self, terrain: &Terrain, at: Offset) -> Result<TileId, Limit> {
        self.find(at).map_or_else(|| self.make(terrain, at), Ok)
    }

    #[inline(never)]
    fn make(&mut self, terrain: &Terrain, at: Offset) -> Result<TileId, Limit> {
        let (first, id) = (self.windows.len(), self.list.len() as TileId);
        if first + terrain.plan.tile_length() + terrain.plan.planes() > self.windows.capacity() {
            terrain.budget.reserve(first * size_of::<Window>())?;
        }
        let has_goals = dispatch!(Level::new(), simd => self.fill(simd, terrain, at));
        self.list.push(Tile { at, first, has_goals, is_due: false });
        self.ids[(at.row * self.across + at.column) as usize] = id;
        Ok(id)
    }

    /// Adds the windows of a tile, and says whether it has goals.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, terrain: &Terrain, at: Offset) -> bool {
        let Terrain { model, plan, .. } = *terrain;
        let (board, corner) = ((model, &plan.network.guards), plan.tiling.corner(at));
        let end = self.windows.len() + plan.tile_length();
        plan.terrain.apply(simd, board, corner, &mut self.scratch, &mut self.windows);
        self.windows.resize(end, Window::EMPTY);
        let window =
            Extent { low: corner, high: corner + Offset::new(ROWS as i32, COLUMNS as i32) };
        if window.overlap(terrain.goals).is_empty() {
            return false;
        }
        plan.goals.apply(simd, board, corner, &mut self.scratch, &mut self.windows);
        let mut has_goals = false;
        for goals in &mut self.windows[end..] {
            goals.set(goals.get(simd) & plan.tiling.core.get(simd));
            has_goals |= any(goals.get(simd));
        }
        if !has_goals {
            self.windows.truncate(end);
        }
        has_goals
    }
}
