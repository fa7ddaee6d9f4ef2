//! What a listed move must still be asked in each state: whether something ends a slide `until
//! blocked` where it ends, and the clauses and prune rules that look at other pieces.

use super::Tabled;
use super::facts::Mask;
use crate::board::{Bits, Cell, Offset};
use crate::model::Placements;
use crate::search::graph::referee::{Candidate, Changes};

pub(super) struct Guard {
    /// Placements of which at least one must be there, unless there are none.
    pub stoppers: Mask,
    /// The move, if the referee must judge it.
    pub case: Option<Case>,
}

/// A [`Candidate`] that owns its pieces.
pub(super) struct Case {
    rule: usize,
    pieces: [Placements; 3],
    picked: Option<Cell>,
    heading: Option<Offset>,
}

impl Case {
    pub fn of(&Candidate { rule, removed, added, stood, picked, heading, .. }: &Candidate) -> Self {
        Self { rule, pieces: [removed, added, stood].map(Placements::from_slice), picked, heading }
    }
}

impl Tabled<'_> {
    /// Whether a move that the facts of a state allow also passes its guard.
    #[inline]
    pub(super) fn passes(&mut self, index: usize, key: Mask) -> bool {
        let Some(guard) = self.menu.moves[index].guard else { return true };
        let Guard { stoppers, case } = &self.menu.guards[guard];
        if !stoppers.is_empty() && !key.meets(stoppers) {
            return false;
        }
        let &Some(Case { rule, pieces: [ref removed, ref added, ref stood], picked, heading }) =
            case
        else {
            return true;
        };
        self.facts.show(key, &mut *self.referee);
        let candidate =
            Candidate { rule, removed, added, stood, picked, heading, skips_when: false };
        self.referee.judge(&candidate, &self.guarding_prunes, &mut Changes::default()).is_ok()
    }
}
