//! Small groups of boxes that cannot all get to the end of a search, wherever the others are.
//!
//! Taking boxes away only removes obstacles, so every group within a solvable state is solvable by
//! itself. A search of all groups of one size from each end shows which states one end can reach
//! and the other cannot. Those that hold no smaller such group are kept.

use super::floor::Spot;
use super::floor::{Floor, for_each, subsets};
use super::pushes::Pushes;
use crate::board::{Bits, Words};
use crate::search::table::Table;
use crate::search::{Budget, Limit};

/// Some boxes, and the spots of the agent with which they are dead.
#[derive(Clone, Copy)]
struct Group<const W: usize> {
    boxes: Words<W>,
    agents: Words<W>,
}

/// For each spot, the dead groups with a box on it.
#[derive(Clone)]
pub struct Deadlocks<const W: usize>(Vec<Vec<Group<W>>>);

/// For each set of boxes, the spots of the agent with which it can be reached.
type Reached<const W: usize> = Table<Words<W>, Words<W>>;

impl<const W: usize> Deadlocks<W> {
    pub fn new(spots: usize) -> Self {
        Self(vec![Vec::new(); spots])
    }

    /// Whether the box on a spot is in a dead group.
    #[inline(always)]
    pub fn have(&self, spot: Spot, boxes: Words<W>, agent: Spot) -> bool {
        let is_there =
            |group: &Group<W>| group.boxes.is_subset(&boxes) && group.agents.contains(agent);
        self.0[spot as usize].iter().any(is_there)
    }

    /// Adds the groups of a size to those for each direction.
    pub fn extend(
        both: &mut [Self; 2],
        size: usize,
        (floor, courses): (&Floor<W>, &[Pushes<W>; 2]),
        budget: &Budget,
    ) -> Result<(), Limit> {
        let explore =
            |way: usize| both[way].explore(size, floor, &courses[way], &courses[1 - way], budget);
        let (Some(forwards), Some(backwards)) = (explore(0)?, explore(1)?) else { return Ok(()) };
        for (dead, [own, other]) in
            both.iter_mut().zip([[&forwards, &backwards], [&backwards, &forwards]])
        {
            for (boxes, agents) in own.iter() {
                let agents = agents - other.get(boxes).unwrap_or_default();
                if !agents.is_empty() {
                    for_each(boxes, |spot| dead.0[spot as usize].push(Group { boxes, agents }));
                }
            }
        }
        Ok(())
    }

    /// Follows a search from every group at the end of the opposite one, unless they are too many.
    fn explore(
        &self,
        size: usize,
        floor: &Floor<W>,
        pushes: &Pushes<W>,
        opposite: &Pushes<W>,
        budget: &Budget,
    ) -> Result<Option<Reached<W>>, Limit> {
        let Some(seeds) = subsets(opposite.end.targets, size, 1 << 16) else { return Ok(None) };
        let (mut reached, mut pending, mut meter) =
            (Reached::default(), Vec::new(), budget.meter(2048));
        reached.make_room(seeds.len(), budget)?;
        for boxes in seeds {
            for region in floor.regions(opposite.end.exits, boxes) {
                *reached.entry(boxes).0 |= region;
                pending.push((boxes, region));
            }
        }
        while let Some((boxes, region)) = pending.pop() {
            reached.make_room(pushes.all.len(), budget)?;
            pushes.for_each_push(boxes, boxes, region, |push| {
                let (next, agent) = (push.applied(boxes), push.agent[1]);
                let is_new = reached.get(next).is_none_or(|agents| !agents.contains(agent));
                if is_new && !self.have(push.moved[1], next, agent) {
                    let region = floor.region_after(region, push.moved, agent, next);
                    *reached.entry(next).0 |= region;
                    pending.push((next, region));
                }
            });
            meter.pause()?;
        }
        Ok(Some(reached))
    }
}
