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
    /// Whether they are these. `==` would call `memcmp`, which can be very slow on an empty list.
    #[inline]
    pub fn are(&self, numbers: &[i64], sets: &[CellSet]) -> bool {
        self.numbers.iter().eq(numbers) && self.sets == sets
    }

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
    /// No move changes them.
    pub marks: super::Marks,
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
    /// If its rule has effects, the values that the action's `set` gave, in the rule's order.
    pub assigned: Box<[Value]>,
}

impl Move {
    /// The cell chosen, if the move is a `pick`.
    pub fn picked(&self) -> Option<Cell> {
        self.origin.filter(|_| self.transition.is_none())
    }

    /// The pieces to remove and to add, sorted, to get from the state before a played move to its
    /// end. If no effect acted they are the action's, and a piece may be in both.
    pub fn net_change(&self) -> [Placements; 2] {
        let mut sides = [self.removed.clone(), self.added.clone()];
        if self.consequences.is_empty() {
            return sides;
        }
        for (index, side) in sides.iter_mut().enumerate() {
            let matches = self.consequences.iter().flat_map(|it| &it.matches);
            side.extend(matches.flat_map(|it| &it[index]).copied());
            side.sort_unstable();
        }
        let [removed, added] = &sides;
        [lacking(removed, added).collect(), lacking(added, removed).collect()]
    }
}

/// What is left of `some` once each of `others` has taken out its like. Both are sorted.
pub fn lacking(some: &[Placement], others: &[Placement]) -> impl Iterator<Item = Placement> {
    let mut others = others.iter().peekable();
    some.iter().copied().filter(move |piece| {
        while others.next_if(|other| *other < piece).is_some() {}
        others.next_if_eq(&piece).is_none()
    })
}
