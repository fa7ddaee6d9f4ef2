//! The tiles of one board, each made when the search first comes to it.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};

use super::dense::Reach;
use super::layout::Layout;
use super::tiling::Parts;
use super::window::{COLUMNS, ROWS, Window, any};
use crate::board::Offset;
use crate::model::Model;
use crate::search::{Budget, Limit};
use crate::task::schema::Extent;
use crate::task::schema::{Node, Portals};

/// Room for this many windows is taken at once, if so many may be needed. Unused room is free.
const AMPLE: usize = 1 << 21;

/// An index into the tiles, in the order of their making.
pub type TileId = u32;

const SPARE: usize = size_of::<Reach>() / size_of::<Window>();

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

impl Tile {
    /// Adds to `found` the goals among the `reached` places of each plane. `windows` are the
    /// tile's.
    pub fn note_goals(
        &self,
        layout: &Layout,
        reached: &[Window],
        windows: &[Window],
        found: &mut Vec<Node>,
    ) {
        let corner = layout.tiling.corner(self.at);
        for (plane, (reached, goals)) in
            reached.iter().zip(&windows[layout.tile_length()..]).enumerate()
        {
            let both = Window(std::array::from_fn(|row| reached.0[row] & goals.0[row]));
            if both != Window::EMPTY {
                found.extend(both.places().map(|at| Node { plane, at: corner + at }));
            }
        }
    }
}

/// Keeps its memory from board to board.
#[derive(Default)]
pub struct Tiles {
    pub list: Vec<Tile>,
    /// Those of the tiles, which are the first `used`, and then at least a [`Reach`] more.
    pub windows: Vec<Window>,
    used: usize,
    ids: Vec<TileId>,
    across: i32,
    scratch: Vec<Window>,
}

/// What tiles are made from.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub model: &'a Model<'a>,
    pub layout: &'a Layout,
    pub budget: &'a Budget<'a>,
    pub portals: &'a Portals,
    /// No goal and no portal lies outside it. Tiles note the two alike.
    pub watched: Extent,
}

impl Tiles {
    pub fn reset(&mut self, terrain: &Terrain) {
        let size = terrain.model.size();
        let last = Offset::new(size.height as i32 - 1, size.width as i32 - 1);
        let last = terrain.layout.tiling.locate(last).0;
        self.across = last.column + 1;
        self.ids.clear();
        self.ids.resize(((last.row + 1) * self.across) as usize, UNMADE);
        self.list.clear();
        self.used = 0;
        let most =
            self.ids.len() * (terrain.layout.tile_length() + terrain.layout.planes()) + SPARE;
        self.windows.try_reserve(most.min(AMPLE).saturating_sub(self.windows.len())).ok();
    }

    /// How many tiles the board has, made or not.
    pub fn possible(&self) -> usize {
        self.ids.len()
    }

    /// Has a node wait to be taken up, unless it has been reached. Returns its tile if that has
    /// now become due.
    pub fn sow(&mut self, terrain: &Terrain, node: Node) -> Result<Option<TileId>, Limit> {
        let (tile, at) = terrain.layout.tiling.locate(node.at);
        let id = self.obtain(terrain, tile)?;
        let tile = &mut self.list[id as usize];
        if !self.windows[tile.first + node.plane].has(at) {
            return Ok(None);
        }
        self.windows[tile.first + terrain.layout.waiting() + node.plane].insert(at);
        Ok((!std::mem::replace(&mut tile.is_due, true)).then_some(id))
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

    /// Has the owners of a tile's margin take up what has spilt into some `parts` of it, for which
    /// there is a window for each plane. `due` hears of those that become due.
    #[inline(always)]
    pub fn hand_over<S: Simd>(
        &mut self,
        simd: S,
        terrain: &Terrain,
        (giver, parts): (TileId, Parts),
        spills: &[Window],
        mut due: impl FnMut(TileId, Offset),
    ) -> Result<(), Limit> {
        let (tiling, waiting) = (&terrain.layout.tiling, terrain.layout.waiting());
        let (giver, core) = (self.list[giver as usize], tiling.core.get(simd));
        for neighbour in tiling.owners(parts) {
            let id = self.obtain(terrain, giver.at + neighbour.step)?;
            let (owner, windows) = (&mut self.list[id as usize], &mut self.windows[..]);
            let mut new = u32x16::splat(simd, 0);
            for (plane, spill) in spills.iter().enumerate() {
                // The giver's core falls in the owner's margin, and need not be spilt back to it.
                let reached = !windows[giver.first + plane].get(simd);
                let told = tiling.shared((reached & core) | (spill.get(simd) & !core), neighbour);
                let open = windows[owner.first + plane].get(simd);
                windows[owner.first + plane].set(open & (core | !told));
                let waiting = &mut windows[owner.first + waiting + plane];
                waiting.set(waiting.get(simd) | (told & core & open));
                new |= told & core & open;
            }
            if !owner.is_due && any(new) {
                owner.is_due = true;
                due(id, owner.at);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn make(&mut self, terrain: &Terrain, at: Offset) -> Result<TileId, Limit> {
        let (first, id) = (self.used, self.list.len() as TileId);
        let length = first + terrain.layout.tile_length() + terrain.layout.planes() + SPARE;
        if length > self.windows.capacity() {
            terrain.budget.reserve(first * size_of::<Window>())?;
        }
        self.windows.resize(length.max(self.windows.len()), Window::EMPTY);
        let has_goals =
            dispatch!(terrain.budget.tuning.level, simd => self.fill(simd, terrain, at));
        self.list.push(Tile { at, first, has_goals, is_due: false });
        self.ids[(at.row * self.across + at.column) as usize] = id;
        Ok(id)
    }

    /// Adds the windows of a tile, and says whether it has goals.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, terrain: &Terrain, at: Offset) -> bool {
        let Terrain { model, layout, .. } = *terrain;
        let (board, corner) = ((model, &layout.schemas.masks), layout.tiling.corner(at));
        let (tile, goals) = self.windows[self.used..].split_at_mut(layout.tile_length());
        let goals = &mut goals[..layout.planes()];
        self.used += tile.len();
        layout.terrain.apply(simd, board, corner, &mut self.scratch, tile);
        tile[layout.waiting()..].fill(Window::EMPTY);
        let window =
            Extent { low: corner, high: corner + Offset::new(ROWS as i32, COLUMNS as i32) };
        if window.overlap(terrain.watched).is_empty() {
            return false;
        }
        layout.goals.apply(simd, board, corner, &mut self.scratch, goals);
        let mut has_goals = false;
        for goals in goals {
            goals.set(goals.get(simd) & layout.tiling.core.get(simd));
            has_goals |= any(goals.get(simd));
        }
        self.used += if has_goals { layout.planes() } else { 0 };
        has_goals
    }
}
