//! Finds the moves of a solution again from the costs that the search noted.
//!
//! A state's cost came from a neighbour whose own cost has not risen since, and every shove costs
//! something. So going to any neighbour that accounts for the cost ends at the start or at a goal.

use super::floor::single;
use super::meeting::Labels;
use super::space::{BACKWARDS, Child, FORWARDS, Space, State};
use super::yard::Spot;
use crate::board::{Bits, Words};
use crate::search::replay::Hop;

pub(super) fn hops<const W: usize>(
    space: &Space<W>,
    labels: &Labels<W>,
    middle: State<W>,
) -> Vec<Hop> {
    let label = |state, way: usize| labels.get(state).unwrap_or_default()[way];
    let descent = |way: usize| {
        std::iter::successors(Some(middle), move |&state| {
            let accounts = |child: &Child<W>| {
                label(child.state, way) != 0
                    && label(child.state, way) + child.cost <= label(state, way)
            };
            Some(children(space, 1 - way, Space::unpack(state)).into_iter().find(accounts)?.state)
        })
    };
    let mut states: Vec<State<W>> =
        descent(FORWARDS).filter(|&state| label(state, FORWARDS) > 1).collect();
    states.reverse();
    states.extend(descent(BACKWARDS).skip(1));
    let (yard, mut hops) = (space.yard, Vec::new());
    let (mut loads, mut agent) = space.start();
    for state in states {
        let ways = children(space, FORWARDS, (loads, agent))
            .into_iter()
            .filter(|child| child.state == state);
        let play = ways.min_by_key(|child| child.cost).expect("the states are neighbours").play;
        walk(space, loads, agent, single(play.agent[0]), &mut hops);
        let [before, after] = [0, 1].map(|at| {
            [
                yard.placement(play.agent[at], yard.cast.agent),
                yard.placement(play.load[at], yard.cast.load),
            ]
        });
        hops.push(Hop::between(&before, &after));
        (loads, agent) = (play.applied(loads), play.agent[1]);
    }
    walk(space, loads, agent, space.courses[FORWARDS].end.exits, &mut hops);
    hops
}

fn children<'a, const W: usize>(
    space: &'a Space<W>,
    way: usize,
    (loads, agent): (Words<W>, Spot),
) -> Vec<Child<'a, W>> {
    let mut children = Vec::new();
    space.children(
        way,
        (loads, agent),
        (loads, space.floor.region(agent, loads)),
        |_, _| true,
        &mut children,
    );
    children
}

/// Adds the fewest steps that take the agent to one of some spots.
fn walk<const W: usize>(
    space: &Space<W>,
    loads: Words<W>,
    mut agent: Spot,
    ends: Words<W>,
    hops: &mut Vec<Hop>,
) {
    let rings: Vec<_> =
        space.floor.rings(ends, loads).take_while(|ring| !ring.contains(agent)).collect();
    for &ring in rings.iter().rev() {
        let next = (ring & space.floor.beside(agent)).first().expect("the walk is possible");
        let [from, to] =
            [agent, next].map(|spot| space.yard.placement(spot, space.yard.cast.agent));
        hops.push(Hop::shift(from, to));
        agent = next;
    }
}
