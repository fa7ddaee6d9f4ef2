//! Charts every reachable state: how far it is from a start, and how far from a goal.

use std::collections::BTreeMap;

use super::explore::{Found, Order, Visitor, explore};
use super::space::{Space, Successors};
use super::store::{StateId, make_room};
use crate::model::State;
use crate::search::job::Halt;
use crate::search::{Budget, Limit};

/// The least cost from a state to a goal. It need only be known for the states that are no
/// farther from a goal than the best start is.
type LeftToPay = Box<dyn Fn(&[u64]) -> Option<u64>>;

pub(in crate::search) struct Chart {
    /// The number of states at each number of moves from the nearest start.
    pub depths: Vec<u64>,
    pub goals: u64,
    /// The number of states from which a goal can be reached.
    pub solvable: u64,
    /// The one of those whose cheapest way to a goal costs most, after that cost.
    pub hardest: Option<(u64, State)>,
    pub left_to_pay: LeftToPay,
}

/// Records every move on the way out, and follows them backwards from the goals.
pub(in crate::search) fn chart(
    space: &mut dyn Space,
    starts: &Successors,
    budget: &Budget,
) -> Result<Chart, Halt> {
    let (depths, goals, latest, edges, costs) = Default::default();
    let mut record = Record { budget, depths, goals, latest, edges, costs };
    let Found { store, costs: mut left, .. } =
        explore(space, starts, Order::Nearest(1), budget, &mut record)?;
    left.fill(u64::MAX);
    record.goals.iter().for_each(|&goal| left[goal as usize] = 0);
    let (goals, mut solvable, mut hardest) = (record.goals.len() as u64, 0, None);
    let mut open = BTreeMap::from([(0, std::mem::take(&mut record.goals))]);
    let mut meter = budget.meter(1 << 14);
    while let Some((cost, level)) = open.pop_first() {
        for id in level {
            if left[id as usize] < cost {
                continue;
            }
            meter.pause()?;
            (solvable, hardest) = (solvable + 1, Some((cost, id)));
            for (from, step) in record.moves_to(id) {
                if cost + step < left[from as usize] {
                    left[from as usize] = cost + step;
                    open.entry(cost + step).or_default().push(from);
                }
            }
        }
    }
    let hardest = hardest.map(|(cost, id)| (cost, space.unpack(store.key(id))));
    let left_to_pay =
        move |key: &[u64]| Some(left[store.find(key)? as usize]).filter(|&cost| cost < u64::MAX);
    Ok(Chart {
        depths: record.depths,
        goals,
        solvable,
        hardest,
        left_to_pay: Box::new(left_to_pay),
    })
}

const NO_EDGE: u32 = u32::MAX;

struct Record<'a> {
    budget: &'a Budget<'a>,
    depths: Vec<u64>,
    goals: Vec<StateId>,
    /// For each state, the last move to it. Each move has its source, and the move before it.
    latest: Vec<u32>,
    edges: Vec<(StateId, u32)>,
    /// Of each move, as far as the last that does not cost 1.
    costs: Vec<u64>,
}

impl Record<'_> {
    fn moves_to(&self, id: StateId) -> impl Iterator<Item = (StateId, u64)> {
        let mut next = self.latest[id as usize] as usize;
        std::iter::from_fn(move || {
            let (&(from, earlier), cost) = (self.edges.get(next)?, self.costs.get(next));
            next = earlier as usize;
            Some((from, cost.copied().unwrap_or(1)))
        })
    }
}

impl Visitor for Record<'_> {
    fn settle(&mut self, found: &Found, space: &mut dyn Space, id: StateId) -> Result<bool, Halt> {
        let depth = found.costs[id as usize] as usize;
        self.depths.resize(depth + 1, 0);
        self.depths[depth] += 1;
        make_room(&mut self.latest, 1, self.budget)?;
        self.latest.push(NO_EDGE);
        if space.is_goal(found.store.key(id)) {
            self.goals.push(id);
        }
        Ok(true)
    }

    fn moves(&mut self, from: StateId, to: &[StateId], costs: &[u64]) -> Result<(), Halt> {
        if self.edges.len() + to.len() >= NO_EDGE as usize {
            return Err(Limit::Memory.into());
        }
        if costs.iter().any(|&cost| cost != 1) {
            let more = self.edges.len() + costs.len() - self.costs.len();
            make_room(&mut self.costs, more, self.budget)?;
            self.costs.resize(self.edges.len(), 1);
            self.costs.extend(costs);
        }
        make_room(&mut self.edges, to.len(), self.budget)?;
        for &target in to {
            let earlier =
                std::mem::replace(&mut self.latest[target as usize], self.edges.len() as u32);
            self.edges.push((from, earlier));
        }
        Ok(())
    }
}
