//! What the grounder makes: moves at one place on the board, and what must be free for them.

use smallvec::SmallVec;

use crate::board::{Cell, CellSet, Offset};
use crate::model::{Model, Placement, Placements, Reads, Scene};

bitflags::bitflags! {
    /// What the grounder could not settle of a move, because it depends on the state.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Residue: u8 {
        const GUARD = 1;
        const COST = 1 << 1;
        /// It may change a var other than by its flips, or `trail` or `spelled`.
        const ASSIGNMENT = 1 << 2;
        /// A rule that is checked after moves only may prune it.
        const MOVE_PRUNE = 1 << 3;
        /// It changes something that a prune rule on states reads.
        const STATE_PRUNE = 1 << 4;
        const CLAUSES = Self::GUARD.bits() | Self::COST.bits() | Self::ASSIGNMENT.bits();
        const PRUNES = Self::MOVE_PRUNE.bits() | Self::STATE_PRUNE.bits();
    }
}

/// A move by one rule, at one place.
#[derive(Clone, Debug, Default)]
pub struct Operator {
    pub rule: usize,
    /// The moving or pictured pieces, before and after, sorted.
    pub removed: Placements,
    pub added: Placements,
    pub picked: Option<Cell>,
    /// In the order of entering; empty unless the logic tracks it.
    pub entered: SmallVec<[Cell; 4]>,
    /// The step that gives `ahead`.
    pub heading: Option<Offset>,
    /// Vars of cells, by their indices among those, and the cells that it toggles in each.
    pub flips: Vec<(usize, CellSet)>,
    /// A lower bound, if the cost is left in the residue.
    pub cost: u64,
    pub residue: Residue,
}

impl Operator {
    /// Fills in those names of a move that are `wanted`, but for `revisit`.
    #[inline]
    pub fn describe(&self, model: &Model, scene: &mut Scene<CellSet>, wanted: Reads) {
        if wanted.contains(Reads::FROM) {
            scene.from = model.covered(&self.removed);
        }
        if wanted.intersects(Reads::TO | Reads::AHEAD) {
            scene.to = model.covered(&self.added);
            scene.to.extend(self.picked);
        }
        if wanted.contains(Reads::ENTERED) {
            scene.entered.refill(&self.entered);
        }
        if wanted.contains(Reads::AHEAD) {
            let onward = |by: Offset| model.geometry().ahead(&scene.to, by);
            scene.ahead = self.heading.map(onward).unwrap_or_default();
        }
    }

    /// The pieces that go and do not come back, and those that are new.
    pub fn changes(&self) -> [impl Iterator<Item = Placement> + Clone; 2] {
        [(&self.removed, &self.added), (&self.added, &self.removed)]
            .map(|(some, others)| some.iter().copied().filter(|piece| !others.contains(piece)))
    }
}

/// Shows some pieces to the terms that read them.
pub fn show_pieces(model: &Model, scene: &mut Scene<CellSet>, pieces: &[Placement]) {
    scene.kinds.clear();
    scene.kinds.resize(model.logic.kinds.len(), CellSet::default());
    scene.pieces.clear();
    for &piece in pieces {
        scene.kinds[model.kind(piece)].extend(model.cells(piece));
        scene.pieces.push((model.kind(piece), model.cells(piece).collect()));
    }
}

/// One test on the way to some operators. It is open if no piece covers the cells that it needs.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// Without the cells of the pieces that move.
    pub needs: SmallVec<[Cell; 4]>,
    /// Indices of steps.
    pub next: SmallVec<[u32; 4]>,
    /// It applies if its `removed` pieces are there, and open steps lead to this one.
    pub operator: Option<Operator>,
    /// Whether the operator also needs the step after this one, if there is one, to be shut.
    pub must_stop: bool,
}

/// The moves of one [`Site`](super::Site), as a graph of steps.
#[derive(Clone, Debug, Default)]
pub struct Steps {
    pub all: Vec<Step>,
    /// The indices of those that nothing has to lead to.
    pub firsts: Vec<u32>,
}

impl Steps {
    /// Takes the operators of a lone piece. No other can be in the way, so every step is open.
    pub fn unhindered(&mut self) -> impl Iterator<Item = Operator> {
        let ends = self.all.drain(..).filter(|step| !step.must_stop || step.next.is_empty());
        ends.filter_map(|step| step.operator)
    }
}
