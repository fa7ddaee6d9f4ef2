//! States and moves, as the language defines them.

use smallvec::SmallVec;

use super::{Consequence, Placement, Value, VarSlot};
use crate::board::{Cell, CellSet};

pub type Placements = SmallVec<[Placement; 2]>;

/// The value of each var, at the index that its [`VarSlot`] gives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Vars {
    pub numbers: Vec<i64>,
    pub sets: Vec<CellSet>,
}

impl Vars {
    pub fn get(&self, slot: VarSlot) -> Value {
        match slot {
            VarSlot::Number { index, .. } => Value::Number(self.numbers[index]),
            VarSlot::Truth { index } => Value::Truth(self.numbers[index] != 0),
            VarSlot::Cells { index } => Value::Cells(self.sets[index].clone()),
        }
    }
}

/// `trail` and `spelled` stay empty unless the logic tracks them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    /// Sorted.
    pub pieces: Placements,
    pub vars: Vars,
    pub trail: CellSet,
    pub spelled: String,
}

/// One way to apply a move rule.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Move {
    pub rule: usize,
    /// The transition applied, or the last step of a slide or wander.
    pub transition: Option<usize>,
    /// Where the origin of that transition lay, or the cell picked.
    pub origin: Option<Cell>,
    /// The pieces that the action moves or pictures, before and after it, sorted.
    pub removed: Placements,
    pub added: Placements,
    /// In the order of entering; empty unless the logic tracks it.
    pub entered: SmallVec<[Cell; 4]>,
    /// Known once the move has been played.
    pub cost: u64,
    /// So is what its effects did, in order.
    pub consequences: Vec<Consequence>,
}

impl Move {
    /// The cell chosen, if the move is a `pick`.
    pub fn picked(&self) -> Option<Cell> {
        self.origin.filter(|_| self.transition.is_none())
    }
}
