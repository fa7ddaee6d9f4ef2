//! Rules and a board, compiled to placements, transitions and predicates.
//!
//! A [`Model`] has three layers, by how often they change in a run over many boards: the [`Logic`]
//! holds for every board of one size, the [`Mechanics`] for every board with the same shapes of
//! piece, and the fixed sets and placed pieces are worked out for each board.

mod alphabet;
mod bounds;
mod breadth;
mod compiler;
mod effect;
mod evaluate;
mod geometry;
mod groups;
mod interval;
mod logic;
mod lower;
mod markings;
mod marks;
mod mechanics;
mod outline;
mod picture;
mod place;
mod placing;
mod position;
mod reach;
mod redraw;
mod rest;
mod shares;
mod starts;
mod state;
mod symmetries;
mod tally;
mod term;
mod text_list;
mod transition;
mod trie;
mod warnings;

pub use alphabet::alphabet;
pub use bounds::Partial;
pub use compiler::{Compiler, Setting, fresh_id};
pub use effect::{Assignments, Clause, Consequence, Effect, Every, Pattern};
pub use evaluate::{Evaluator, Scene, Value, clamped};
pub use interval::Interval;
pub use logic::{
    Action, Among, Goal, Logic, MoveRule, Picture, Pictured, PruneRule, Query, Supply, Tracks, Var,
    VarSlot,
};
pub use lower::Folder;
pub use marks::{Mark, MarkId, Marks, Plane};
pub use mechanics::{Form, FormId, Mechanics, Placement, along};
pub use outline::Outline;
pub use picture::{Sides, Wanted};
pub use place::{Place, Side, Sort, place_at};
pub use position::{Position, Refusal, Undo};
pub use redraw::{Host, redrawn, redrawn_as_file};
pub use rest::Rest;
pub use starts::{Laying, Starts};
pub use state::{Move, Placements, State, Vars, lacking};
pub use symmetries::{Automorphism, Symmetries, interchangeable_lines};
pub use tally::Tally;
pub use term::{
    Cells, FixedId, GlyphTest, KindId, Number, OverPieces, Reads, Term, TermRef, Text, Truth,
};
pub use term::{Item, Items, Parts, Reduction, SegmentSet};
pub(crate) use term::{leaf, pure_operator, with_lists};
pub use text_list::{Case, TextList};
pub use transition::{Motion, Part, Transition};
pub use trie::{Symbols, Trie, TrieNode};
pub use warnings::warnings;

pub use crate::check::rules::Gait;

use crate::board::{Bits, Board, Cell, CellSet, Shape, Size};

/// One puzzle on one board: all that a search or a report needs.
#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub logic: &'a Logic,
    pub mechanics: &'a Mechanics,
    pub board: &'a Board,
    /// The sets that [`Cells::Fixed`] names.
    pub fixed: &'a [CellSet],
    /// The pieces that every start has, sorted.
    pub pieces: &'a [Placement],
}

impl<'a> Model<'a> {
    #[inline]
    pub fn size(&self) -> Size {
        self.board.size()
    }

    #[inline]
    pub fn walls(&self) -> &'a CellSet {
        &self.fixed[self.logic.walls]
    }

    #[inline]
    pub fn kind(&self, piece: Placement) -> KindId {
        self.mechanics.form(piece.form).kind
    }

    #[inline]
    pub fn shape(&self, piece: Placement) -> &'a Shape {
        &self.mechanics.form(piece.form).shape
    }

    /// The cells under a piece, in reading order.
    #[inline]
    pub fn cells(&self, piece: Placement) -> impl Iterator<Item = Cell> + Clone + use<'a> {
        let size = self.size();
        let offsets = self.shape(piece).offsets().iter();
        offsets.map(move |&offset| piece.anchor.wrapping_add(size.stride(offset) as u32))
    }

    /// Replaces `counts` by the number of placed pieces of each form.
    #[inline]
    pub fn census(&self, counts: &mut Vec<u32>) {
        counts.clear();
        counts.resize(self.mechanics.forms.len(), 0);
        for piece in self.pieces {
            counts[piece.form as usize] += 1;
        }
    }

    /// The cells under some pieces.
    pub fn covered(&self, pieces: &[Placement]) -> CellSet {
        pieces.iter().flat_map(|&piece| self.cells(piece)).collect()
    }

    /// Whether a piece would lie on the grid, within `region`, and across no fence.
    pub fn lies_within(&self, piece: Placement, region: &CellSet) -> bool {
        let (size, shape) = (self.size(), self.shape(piece));
        let anchor = size.position(piece.anchor);
        shape.at(anchor).all(|at| size.cell(at).is_some_and(|cell| region.contains(cell)))
            && self.geometry().parted(shape.offsets(), anchor).is_none()
    }
}
