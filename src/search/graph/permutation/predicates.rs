//! The goal and the prune rules that a layout could not take in.

use super::layout::Layout;
use crate::board::Cell;
use crate::model::{FormId, Model, Truth};
use crate::search::graph::grounding::{Grounding, mentions};

pub(super) struct Predicates<'a> {
    layout: &'a Layout,
    grounding: Grounding<'a>,
    goal: &'a Truth,
    /// For each tile, whether a prune rule looks at it.
    is_watched: [bool; 256],
}

impl<'a> Predicates<'a> {
    pub fn new(model: &Model<'a>, layout: &'a Layout, grounding: Grounding<'a>) -> Self {
        let mut is_watched = [false; 256];
        for (is_watched, &form) in is_watched.iter_mut().zip(&layout.forms) {
            let kind = model.mechanics.form(form).kind;
            *is_watched = grounding.state_prunes.iter().any(|prune| mentions(prune, kind));
        }
        Self { layout, grounding, goal: &model.logic.goal, is_watched }
    }

    pub fn has_prunes(&self) -> bool {
        !self.grounding.state_prunes.is_empty()
    }

    /// Whether the step of a tile onto a spot leaves the state unpruned.
    #[inline(always)]
    pub fn admit(&mut self, tiles: &[u8], spot: u8) -> bool {
        let is_watched = |tile: u8| self.is_watched[usize::from(tile)];
        !is_watched(tiles[usize::from(spot)])
            || self.grounding.admits(pieces(self.layout, tiles, is_watched))
    }

    pub fn accept(&mut self, tiles: &[u8]) -> bool {
        self.grounding.admits(pieces(self.layout, tiles, |_| true))
            && self.grounding.holds(self.goal)
    }
}

fn pieces(
    layout: &Layout,
    tiles: &[u8],
    is_wanted: impl Fn(u8) -> bool,
) -> impl Iterator<Item = (FormId, Cell)> {
    let wanted = tiles.iter().zip(&layout.cells).filter(move |(tile, _)| is_wanted(**tile));
    wanted.filter_map(|(&tile, &cell)| Some((*layout.forms.get(usize::from(tile))?, cell)))
}
