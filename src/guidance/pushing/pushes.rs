//! The pushes and the end of a search in one direction. Backwards, each push is undone.

use super::floor::{Spot, for_each, single};
use crate::board::{Bits, Words};

/// A move of one box, and perhaps of the agent, each from one spot to another.
#[derive(Clone, Copy)]
pub struct Push<const W: usize> {
    pub agent: [Spot; 2],
    pub moved: [Spot; 2],
    /// No box may be on these.
    pub clear: Words<W>,
    pub cost: u32,
}

impl<const W: usize> Push<W> {
    #[inline(always)]
    pub fn applied(&self, boxes: Words<W>) -> Words<W> {
        (boxes - single(self.moved[0])) | single(self.moved[1])
    }

    pub fn reversed(&self) -> Self {
        let [agent, moved] = [self.agent, self.moved].map(|[from, to]| [to, from]);
        Self { agent, moved, clear: (self.clear - single(moved[0])) | single(moved[1]), ..*self }
    }
}

pub struct Pushes<const W: usize> {
    /// Sorted by the spot of the box.
    pub all: Vec<Push<W>>,
    /// Where the pushes of each spot begin.
    firsts: Vec<usize>,
    pub end: End<W>,
}

/// Where a search is going.
#[derive(Clone, Copy)]
pub struct End<const W: usize> {
    pub targets: Words<W>,
    /// How many boxes may stay off the targets.
    pub spare: u32,
    pub exits: Words<W>,
}

impl<const W: usize> Pushes<W> {
    pub fn new(mut all: Vec<Push<W>>, spots: usize, end: End<W>) -> Self {
        all.sort_by_key(|push| push.moved[0]);
        let first = |spot| all.partition_point(|push| push.moved[0] < spot);
        Self { firsts: (0..=spots as Spot).map(first).collect(), all, end }
    }

    #[inline(always)]
    pub fn of_box(&self, spot: Spot) -> &[Push<W>] {
        &self.all[self.firsts[spot as usize]..self.firsts[spot as usize + 1]]
    }

    /// Visits the pushes of the `movers` that an agent in `region` can make.
    #[inline(always)]
    pub fn for_each_push<'a>(
        &'a self,
        movers: Words<W>,
        boxes: Words<W>,
        region: Words<W>,
        mut visit: impl FnMut(&'a Push<W>),
    ) {
        for_each(movers, |spot| {
            for push in self.of_box(spot) {
                if region.contains(push.agent[0]) & !boxes.meets(&push.clear) {
                    visit(push);
                }
            }
        });
    }

    /// Whether the box that has just moved is one of a group that can never move again, too many
    /// of which are off the targets. Boxes that might move are dropped until none is left to drop.
    #[inline(always)]
    pub fn is_frozen(&self, moved: Spot, boxes: Words<W>) -> bool {
        let is_held =
            |spot, by: Words<W>| self.of_box(spot).iter().all(|push| push.clear.meets(&by));
        let mut held = boxes;
        while is_held(moved, held) {
            let before = held;
            for_each(before, |spot| {
                if !is_held(spot, held) {
                    held -= single(spot);
                }
            });
            if held == before {
                return (held - self.end.targets).count() > self.end.spare;
            }
        }
        false
    }
}
