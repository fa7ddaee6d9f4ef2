//! What one search under a bound on the cost is given, and what it finds.

use super::expansion::{BARRED, Expander, Node};
use super::layout::Layout;
use super::patterns::Patterns;
use super::predicates::Predicates;
use crate::search::{Limit, Meter};

pub(super) struct Pass<'a, 'b> {
    pub layout: &'a Layout,
    pub patterns: &'a Patterns,
    pub predicates: &'a mut Predicates<'b>,
    /// The tile on each spot.
    pub start: &'a [u8],
    pub bound: u32,
    /// How much more work may be done before the choice of tables and method is looked at again.
    pub allowance: u64,
    pub meter: Meter<'a>,
}

pub(super) enum Ending {
    /// The cost of a solution, and its edges.
    Found(u32, Vec<u16>),
    /// No solution costs less than this, which is over the bound.
    AtLeast(u32),
    Unsolvable,
    OutOfAllowance,
}

impl Ending {
    /// That of a search which has found nothing within its bound.
    pub fn exhausted<const N: usize, const P: usize>(expander: &Expander<N, P>) -> Self {
        if expander.least_excess < BARRED {
            Self::AtLeast(expander.least_excess)
        } else {
            Self::Unsolvable
        }
    }
}

impl Pass<'_, '_> {
    /// Counts states that are each `effort` of work, and says whether the allowance is used up.
    pub fn spend(&mut self, states: usize, effort: u64) -> Result<bool, Limit> {
        self.allowance = self.allowance.saturating_sub(states as u64 * effort);
        self.meter.add(states as u64).map(|()| self.allowance == 0)
    }

    /// Whether no predicate prunes a state whose parent none did.
    #[inline(always)]
    pub fn admits<const N: usize, const P: usize>(&mut self, node: &Node<N, P>) -> bool {
        let last = self.layout.edges.get(usize::from(node.edge));
        last.is_none_or(|&[_, to]| self.predicates.admit(&node.tiles, to))
    }

    #[inline(always)]
    pub fn is_goal<const N: usize, const P: usize>(&mut self, node: &Node<N, P>) -> bool {
        node.estimate() == 0 && (self.layout.is_complete || self.predicates.accept(&node.tiles))
    }
}
