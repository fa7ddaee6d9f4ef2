//! Where part of the floor is sealed off and must be opened, opens it before anything else.
//!
//! Take a corral of boxes and of spots that the agent cannot reach, with every neighbour of those
//! spots. Suppose that it is not as a goal needs it, and that each push which could be the first
//! to change it can be made now and goes into the corral. Any solution has one of those pushes, and
//! the moves before it keep out of the corral. So it can be made first instead, at the same cost:
//! the agent steps back, and finds no more in its way than before.

use super::floor::{Floor, for_each, single};
use super::pushes::Pushes;
use crate::board::{Bits, Words};

/// Whether the argument holds for these pushes: the agent takes the box's place by what could be
/// a walk, and the box goes to a neighbour, with nothing else needed.
pub fn applies<const W: usize>(floor: &Floor<W>, pushes: &Pushes<W>) -> bool {
    pushes.end.spare == 0
        && pushes.all.iter().all(|push| {
            let ends = single(push.agent[0]) | single(push.moved[1]);
            push.agent[1] == push.moved[0]
                && push.agent[0] != push.moved[1]
                && push.clear == ends
                && ends.is_subset(&floor.beside(push.moved[0]))
        })
}

/// The boxes of the corral with the fewest pushes, or all of them if there is no corral.
#[inline(always)]
pub fn movers<const W: usize>(
    floor: &Floor<W>,
    pushes: &Pushes<W>,
    boxes: Words<W>,
    region: Words<W>,
) -> Words<W> {
    let targets = pushes.end.targets;
    let unfinished =
        if targets.count() == boxes.count() { boxes ^ targets } else { boxes - targets };
    let mut best = (u32::MAX, boxes);
    for sealed in floor.regions(floor.all - region, boxes) {
        if let Some((count, corral)) = corral(floor, pushes, (boxes, region), sealed)
            && count < best.0
            && corral.meets(&unfinished)
        {
            best = (count, corral & boxes);
        }
    }
    best.1
}

/// Grows a corral until each push of its boxes is either held up by the corral or can be made now, and
/// counts the latter. `None` if one of them leaves it.
#[inline(always)]
fn corral<const W: usize>(
    floor: &Floor<W>,
    pushes: &Pushes<W>,
    (boxes, region): (Words<W>, Words<W>),
    seed: Words<W>,
) -> Option<(u32, Words<W>)> {
    let (mut corral, mut fresh, mut count) = (seed, seed, 0);
    while !fresh.is_empty() {
        let mut needed = floor.near(fresh - boxes);
        for_each(fresh & boxes, |spot| {
            for push in pushes.of_box(spot) {
                let (behind, ahead) = (push.agent[0], push.moved[1]);
                if region.contains(behind) {
                    needed |= single(ahead);
                    count += u32::from(!boxes.contains(ahead));
                } else if !(corral & boxes).contains(ahead) {
                    needed |= single(behind);
                }
            }
        });
        if needed.meets(&region) {
            return None;
        }
        fresh = needed - corral;
        corral |= fresh;
    }
    Some((count, corral))
}
