//! The shoves and the end of a search in one direction. Backwards, each shove is undone.

use super::floor::{for_each, set_of, single};
use super::yard::{Shove, Spot, Yard};
use crate::board::{Bits, Words};

/// A shove, ready to be tested against sets of spots.
#[derive(Clone, Copy)]
pub(super) struct Play<const W: usize> {
    pub agent: [Spot; 2],
    pub load: [Spot; 2],
    /// No load may be on these.
    pub clear: Words<W>,
    pub cost: u32,
}

impl<const W: usize> Play<W> {
    #[inline(always)]
    pub fn applied(&self, loads: Words<W>) -> Words<W> {
        (loads - single(self.load[0])) | single(self.load[1])
    }
}

pub(super) struct Course<const W: usize> {
    /// Sorted by the spot of the load.
    pub plays: Vec<Play<W>>,
    /// Where the plays of each spot begin.
    firsts: Vec<usize>,
    pub end: End<W>,
}

/// Where a search is going.
#[derive(Clone, Copy)]
pub(super) struct End<const W: usize> {
    pub targets: Words<W>,
    /// How many loads may stay off the targets.
    pub spare: u32,
    pub exits: Words<W>,
}

impl<const W: usize> Course<W> {
    pub fn new(yard: &Yard, backwards: bool, end: End<W>) -> Self {
        let play = |shove: &Shove| {
            let [agent, load] =
                [shove.agent, shove.load].map(|[a, b]| if backwards { [b, a] } else { [a, b] });
            let clear = set_of(shove.touches.iter().copied()) - single(load[0]);
            Play { agent, load, clear, cost: shove.cost }
        };
        let mut plays: Vec<Play<W>> = yard.shoves.iter().map(play).collect();
        plays.sort_by_key(|play| play.load[0]);
        let first = |spot| plays.partition_point(|play| play.load[0] < spot);
        Self { firsts: (0..=yard.live as Spot).map(first).collect(), plays, end }
    }

    #[inline(always)]
    pub fn plays_of(&self, load: Spot) -> &[Play<W>] {
        &self.plays[self.firsts[load as usize]..self.firsts[load as usize + 1]]
    }

    /// Visits the plays of the `movers` that an agent in `region` can make.
    #[inline(always)]
    pub fn for_each_play<'a>(
        &'a self,
        movers: Words<W>,
        loads: Words<W>,
        region: Words<W>,
        mut visit: impl FnMut(&'a Play<W>),
    ) {
        for_each(movers, |load| {
            for play in self.plays_of(load) {
                if region.contains(play.agent[0]) & !loads.meets(&play.clear) {
                    visit(play);
                }
            }
        });
    }

    /// Whether the load that has just moved is one of a group that can never move again, too many
    /// of which are off the targets. Loads that might move are dropped until none is left to drop.
    #[inline(always)]
    pub fn is_frozen(&self, moved: Spot, loads: Words<W>) -> bool {
        let is_held =
            |load, by: Words<W>| self.plays_of(load).iter().all(|play| play.clear.meets(&by));
        let mut held = loads;
        while is_held(moved, held) {
            let before = held;
            for_each(before, |load| {
                if !is_held(load, held) {
                    held -= single(load);
                }
            });
            if held == before {
                return (held - self.end.targets).count() > self.end.spare;
            }
        }
        false
    }
}
