//! What one search under a bound on the cost is given, and what it finds.

use super::layout::Layout;
use super::patterns::Patterns;
use crate::search::Meter;

pub(super) struct Pass<'a, 'b> {
    pub layout: &'a Layout,
    pub patterns: &'a Patterns,
    /// The tile on each spot.
    pub start: &'a [u8],
    pub bound: u32,
    /// How many more states may be made before larger tables would pay.
    pub allowance: u64,
    pub meter: &'a mut Meter<'b>,
}

pub(super) enum Ending {
    /// The cost of a cheapest solution, and its edges.
    Found(u32, Vec<u16>),
    /// No solution costs less than this, which is over the bound.
    AtLeast(u32),
    Unsolvable,
    OutOfAllowance,
}

impl Pass<'_, '_> {
    /// Counts states that each take `effort` times the least, and says whether the allowance is used up.
    pub fn spend(&mut self, states: usize, effort: u64) -> Result<bool, crate::search::Limit> {
        self.allowance = self.allowance.saturating_sub(states as u64 * effort);
        self.meter.add(states as u64).map(|()| self.allowance == 0)
    }
}
