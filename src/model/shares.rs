//! Which supplies the pieces of a start can have come from.

use super::{Logic, Model, Placement};
use crate::board::Bits;

/// Each way of sharing some pieces among the supplies, as a count for each supply. There is more
/// than one only where two supplies can lay the same piece.
#[derive(Clone, Debug)]
pub(super) struct Shares(Vec<Vec<u32>>);

impl Shares {
    pub fn new(logic: &Logic) -> Self {
        Self(vec![vec![0; logic.supplies.len()]])
    }

    /// The ways of sharing these pieces, if there are any.
    pub fn of<'p>(model: &Model, laid: impl IntoIterator<Item = &'p Placement>) -> Option<Self> {
        laid.into_iter()
            .try_fold(Self::new(model.logic), |shares, &piece| shares.with(model, piece))
    }

    pub fn ways(&self) -> &[Vec<u32>] {
        &self.0
    }

    pub fn has_more(&self, logic: &Logic, supply: usize) -> bool {
        self.0.iter().any(|counts| counts[supply] < logic.supplies[supply].most)
    }

    /// The ways of sharing once `piece` is laid too, if there are any.
    pub fn with(&self, model: &Model, piece: Placement) -> Option<Self> {
        let mut next = Vec::new();
        for (index, supply) in model.logic.supplies.iter().enumerate() {
            if model.mechanics.supplied[index].contains(&piece.form)
                && model.lies_within(piece, &model.fixed[supply.within])
            {
                for counts in self.0.iter().filter(|counts| counts[index] < supply.most) {
                    let mut counts = counts.clone();
                    // Past its least, an endless supply's count no longer matters.
                    counts[index] +=
                        u32::from(supply.most < u32::MAX || counts[index] < supply.least);
                    next.push(counts);
                }
            }
        }
        next.sort_unstable();
        next.dedup();
        (!next.is_empty()).then_some(Self(next))
    }

    /// The fewest cells that the pieces still owed would cover.
    pub fn owed(&self, logic: &Logic) -> u64 {
        let owed = |counts: &Vec<u32>| {
            let cells = logic.supplies.iter().zip(counts).map(|(supply, &count)| {
                u64::from(supply.least.saturating_sub(count)) * supply.shapes[0].area() as u64
            });
            cells.fold(0, u64::saturating_add)
        };
        self.0.iter().map(owed).min().unwrap_or(u64::MAX)
    }
}

impl Model<'_> {
    /// Whether the supplies have all these pieces to lay, where they lie.
    pub fn can_lay(&self, laid: &[Placement]) -> bool {
        Shares::of(self, laid).is_some()
    }

    /// Whether the `piece` statements allow these pieces, in any order, as a start.
    pub fn is_start(&self, pieces: &[Placement]) -> bool {
        let is_laid = |piece: &&Placement| self.pieces.binary_search(piece).is_err();
        let laid = pieces.iter().filter(is_laid);
        let has_all_placed = pieces.len() - laid.clone().count() == self.pieces.len();
        let shares = Shares::of(self, laid);
        let area: usize = pieces.iter().map(|&piece| self.shape(piece).area()).sum();
        has_all_placed
            && shares.is_some_and(|shares| shares.owed(self.logic) == 0)
            && self.covered(pieces).count() as usize == area
    }
}
