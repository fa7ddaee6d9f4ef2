//! Small groups of loads that cannot all get to the end of a course, wherever the others are.
//!
//! Taking loads away only removes obstacles, so every group within a solvable state is solvable by
//! itself. A search of all groups of one size from each end shows which states one end can reach
//! and the other cannot. Those that hold no smaller such group are kept.

use super::course::Course;
use super::floor::{Floor, for_each, subsets};
use super::yard::Spot;
use crate::board::{Bits, Words};
use crate::search::graph::table::Table;
use crate::search::{Budget, Limit};

/// Some loads, and the spots of the agent with which they are dead.
#[derive(Clone, Copy)]
struct Group<const W: usize> {
    loads: Words<W>,
    agents: Words<W>,
}

/// For each spot, the dead groups with a load on it.
pub(super) struct DeadGroups<const W: usize>(Vec<Vec<Group<W>>>);

/// For each set of loads, the spots of the agent with which it can be reached.
type Reached<const W: usize> = Table<Words<W>, Words<W>>;

impl<const W: usize> DeadGroups<W> {
    pub fn new(live: usize) -> Self {
        Self(vec![Vec::new(); live])
    }

    /// Whether the load on a spot is in a dead group.
    #[inline(always)]
    pub fn have(&self, load: Spot, loads: Words<W>, agent: Spot) -> bool {
        let is_there =
            |group: &Group<W>| group.loads.is_subset(&loads) && group.agents.contains(agent);
        self.0[load as usize].iter().any(is_there)
    }

    /// Adds the groups of a size to those for each direction.
    pub fn extend(
        both: &mut [Self; 2],
        size: usize,
        (floor, courses): (&Floor<W>, &[Course<W>; 2]),
        budget: &Budget,
    ) -> Result<(), Limit> {
        let explore =
            |way: usize| both[way].explore(size, floor, &courses[way], &courses[1 - way], budget);
        let (Some(forwards), Some(backwards)) = (explore(0)?, explore(1)?) else { return Ok(()) };
        for (dead, [own, other]) in
            both.iter_mut().zip([[&forwards, &backwards], [&backwards, &forwards]])
        {
            for (loads, agents) in own.iter() {
                let agents = agents - other.get(loads).unwrap_or_default();
                if !agents.is_empty() {
                    for_each(loads, |load| dead.0[load as usize].push(Group { loads, agents }));
                }
            }
        }
        Ok(())
    }

    /// Follows a course from every group at the end of the opposite one, unless they are too many.
    fn explore(
        &self,
        size: usize,
        floor: &Floor<W>,
        course: &Course<W>,
        opposite: &Course<W>,
        budget: &Budget,
    ) -> Result<Option<Reached<W>>, Limit> {
        let Some(seeds) = subsets(opposite.end.targets, size, 1 << 16) else { return Ok(None) };
        let (mut reached, mut pending, mut meter) =
            (Reached::default(), Vec::new(), budget.meter(2048));
        reached.make_room(seeds.len(), budget)?;
        for loads in seeds {
            for region in floor.regions(opposite.end.exits, loads) {
                *reached.entry(loads).0 |= region;
                pending.push((loads, region));
            }
        }
        while let Some((loads, region)) = pending.pop() {
            reached.make_room(course.plays.len(), budget)?;
            course.for_each_play(loads, loads, region, |play| {
                let (next, agent) = (play.applied(loads), play.agent[1]);
                let is_new = reached.get(next).is_none_or(|agents| !agents.contains(agent));
                if is_new && !self.have(play.load[1], next, agent) {
                    let region = floor.region_after(region, play.load, agent, next);
                    *reached.entry(next).0 |= region;
                    pending.push((next, region));
                }
            });
            meter.pause()?;
        }
        Ok(Some(reached))
    }
}
