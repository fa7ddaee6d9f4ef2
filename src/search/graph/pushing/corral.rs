//! Where part of the floor is sealed off and must be opened, opens it before anything else.
//!
//! Take a zone of loads and of spots that the agent cannot reach, with every neighbour of those
//! spots. Suppose that it is not as a goal needs it, and that each shove which could be the first
//! to change it can be made now and goes into the zone. Any solution has one of those shoves, and
//! the moves before it keep out of the zone. So it can be made first instead, at the same cost:
//! the agent steps back, and finds no more in its way than before.

use super::course::Course;
use super::floor::{Floor, for_each, single};
use crate::board::{Bits, Words};

/// Whether the argument holds for these shoves: the agent takes the load's place by what could be
/// a walk, and the load goes to a neighbour, with nothing else needed.
pub(super) fn applies<const W: usize>(floor: &Floor<W>, course: &Course<W>) -> bool {
    course.end.spare == 0
        && course.plays.iter().all(|play| {
            let ends = single(play.agent[0]) | single(play.load[1]);
            play.agent[1] == play.load[0]
                && play.agent[0] != play.load[1]
                && play.clear == ends
                && ends.is_subset(&floor.beside(play.load[0]))
        })
}

/// The loads of the zone with the fewest shoves, or all of them if there is no zone.
#[inline(always)]
pub(super) fn movers<const W: usize>(
    floor: &Floor<W>,
    course: &Course<W>,
    loads: Words<W>,
    region: Words<W>,
) -> Words<W> {
    let targets = course.end.targets;
    let unfinished =
        if targets.count() == loads.count() { loads ^ targets } else { loads - targets };
    let mut best = (u32::MAX, loads);
    for sealed in floor.regions(floor.all - region, loads) {
        if let Some((shoves, zone)) = zone(floor, course, (loads, region), sealed)
            && shoves < best.0
            && zone.meets(&unfinished)
        {
            best = (shoves, zone & loads);
        }
    }
    best.1
}

/// Grows a zone until each shove of its loads is either held up by the zone or can be made now, and
/// counts the latter. `None` if one of them leaves it.
#[inline(always)]
fn zone<const W: usize>(
    floor: &Floor<W>,
    course: &Course<W>,
    (loads, region): (Words<W>, Words<W>),
    seed: Words<W>,
) -> Option<(u32, Words<W>)> {
    let (mut zone, mut fresh, mut shoves) = (seed, seed, 0);
    while !fresh.is_empty() {
        let mut needed = floor.near(fresh - loads);
        for_each(fresh & loads, |load| {
            for play in course.plays_of(load) {
                let (behind, ahead) = (play.agent[0], play.load[1]);
                if region.contains(behind) {
                    needed |= single(ahead);
                    shoves += u32::from(!loads.contains(ahead));
                } else if !(zone & loads).contains(ahead) {
                    needed |= single(behind);
                }
            }
        });
        if needed.meets(&region) {
            return None;
        }
        fresh = needed - zone;
        zone |= fresh;
    }
    Some((shoves, zone))
}
