//! The states between shoves, and the ways from one to the next in either direction.
//!
//! If walking is free, a state has the first spot of the agent's region. If not, it has the spot on
//! which the last shove left the agent. A state and its images under the symmetries are one.

use smallvec::SmallVec;

use super::aim::Aim;
use super::course::{Course, End, Play};
use super::floor::{Floor, for_each, set_of, single};
use super::yard::{Spot, Yard};
use crate::board::{Bits, Words};

pub(super) const FORWARDS: usize = 0;
pub(super) const BACKWARDS: usize = 1;

/// The spots of the loads, with the agent's spot in the top bits.
pub(super) type State<const W: usize> = Words<W>;

/// A state that one shove and some walking lead to.
pub(super) struct Child<'a, const W: usize> {
    pub state: State<W>,
    pub play: &'a Play<W>,
    pub cost: u32,
}

pub(super) struct Space<'a, const W: usize> {
    pub yard: &'a Yard,
    pub floor: Floor<W>,
    /// The floor, if the agent could also go wherever the shove of some load takes it.
    pub loose_floor: Floor<W>,
    pub courses: [Course<W>; 2],
}

impl<'a, const W: usize> Space<'a, W> {
    const AGENT_SHIFT: u32 = 58 - W.ilog2();

    pub fn fits(yard: &Yard) -> bool {
        yard.cells.len() <= 64 * W && yard.live <= 64 * (W - 1) + Self::AGENT_SHIFT as usize
    }

    pub fn new(yard: &'a Yard, aim: &Aim) -> Self {
        let walks = yard.walks.iter().copied();
        let floor = Floor::new(yard.cells.len(), walks.clone());
        let loose_floor =
            Floor::new(yard.cells.len(), walks.chain(yard.shoves.iter().map(|s| s.agent)));
        let goal = End {
            targets: set_of(yard.spots_in(&aim.targets).filter(|&spot| spot < yard.live as Spot)),
            spare: (yard.loads.len() - aim.least) as u32,
            exits: aim.exits.as_ref().map_or(floor.all, |exits| set_of(yard.spots_in(exits))),
        };
        let exits =
            set_of(yard.images.iter().map(|image| image[yard.agent as usize]).chain([yard.agent]));
        let start = End { targets: set_of(yard.loads.iter().copied()), spare: 0, exits };
        let courses = [Course::new(yard, false, goal), Course::new(yard, true, start)];
        Self { yard, floor, loose_floor, courses }
    }

    #[inline(always)]
    pub fn pack(mut loads: Words<W>, agent: Spot) -> State<W> {
        loads.0[W - 1] |= u64::from(agent) << Self::AGENT_SHIFT;
        loads
    }

    #[inline(always)]
    pub fn unpack(mut state: State<W>) -> (Words<W>, Spot) {
        let agent = (state.0[W - 1] >> Self::AGENT_SHIFT) as Spot;
        state.0[W - 1] &= (1 << Self::AGENT_SHIFT) - 1;
        (state, agent)
    }

    pub fn walks_free(&self) -> bool {
        self.yard.walk_cost == 0
    }

    pub fn start(&self) -> (Words<W>, Spot) {
        (self.courses[BACKWARDS].end.targets, self.yard.agent)
    }

    /// The state with these loads and the agent on any of these spots.
    #[inline(always)]
    pub fn state(&self, loads: Words<W>, agents: Words<W>) -> State<W> {
        let first = |spots: Words<W>| spots.first().expect("the agent is somewhere");
        let (mut least, mut ways) = (loads, SmallVec::<[&[Spot]; 8]>::new());
        for image in &self.yard.images {
            let turned = turn(loads, image);
            if turned < least {
                least = turned;
                ways.clear();
            }
            if turned == least {
                ways.push(image);
            }
        }
        let agents = ways
            .iter()
            .map(|image| first(turn(agents, image)))
            .chain((least == loads).then(|| first(agents)));
        Self::pack(least, agents.min().expect("some image is the least"))
    }

    /// Lists the children by the shoves of some loads that `keeps` lets pass, given the loads after.
    /// The agent's `region` is needed only if walking is free.
    #[inline(always)]
    pub fn children<'s>(
        &'s self,
        way: usize,
        (loads, agent): (Words<W>, Spot),
        (movers, region): (Words<W>, Words<W>),
        mut keeps: impl FnMut(&Play<W>, Words<W>) -> bool,
        children: &mut Vec<Child<'s, W>>,
    ) {
        let (course, walk_cost) = (&self.courses[way], self.yard.walk_cost);
        let walks_first = self.walks_free() || way == FORWARDS;
        let mut rings = SmallVec::<[Words<W>; 32]>::new();
        if !self.walks_free() && walks_first {
            rings.extend(self.floor.rings(single(agent), loads));
        }
        children.clear();
        course.for_each_play(
            movers,
            loads,
            if walks_first { region } else { single(agent) },
            |play| {
                let (next, agent) = (play.applied(loads), play.agent[1]);
                if !keeps(play, next) {
                    return;
                }
                let mut add = |agents, steps: usize| {
                    let cost = play.cost + walk_cost * steps as u32;
                    children.push(Child { state: self.state(next, agents), play, cost });
                };
                if self.walks_free() {
                    add(self.floor.region_after(region, play.load, agent, next), 0);
                } else if walks_first {
                    add(
                        single(agent),
                        rings.iter().take_while(|ring| !ring.contains(play.agent[0])).count(),
                    );
                } else {
                    let stops = self.stops(next);
                    for (steps, ring) in self.floor.rings(single(agent), next).enumerate() {
                        for_each(ring & stops, |stop| add(single(stop), steps));
                    }
                }
            },
        );
    }

    /// The spots on which a shove may have left the agent.
    pub fn stops(&self, loads: Words<W>) -> Words<W> {
        let mut stops = Words::default();
        self.courses[BACKWARDS]
            .for_each_play(loads, loads, self.floor.all, |play| stops |= single(play.agent[0]));
        stops
    }

    /// The cost of walking to an exit, if one can be reached.
    pub fn cost_to_exit(&self, loads: Words<W>, agent: Spot) -> Option<u32> {
        let is_out = |ring: Words<W>| ring.meets(&self.courses[FORWARDS].end.exits);
        Some(self.floor.rings(single(agent), loads).position(is_out)? as u32 * self.yard.walk_cost)
    }
}

#[inline(always)]
fn turn<const W: usize>(spots: Words<W>, image: &[Spot]) -> Words<W> {
    let mut turned = Words::default();
    for_each(spots, |spot| turned |= single(image[spot as usize]));
    turned
}
