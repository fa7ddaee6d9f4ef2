//! Finds the reachable states, each by a cheapest way, by Dijkstra's method with a list for each
//! cost. States are expanded in batches, so that the table's memory is fetched ahead of its use.

use std::collections::BTreeMap;

use super::space::{Space, Successors};
use super::store::{StateId, Store, make_room};
use crate::search::Budget;
use crate::search::job::Halt;

/// Which states are taken up first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::search) enum Order {
    Cheapest,
    /// As `Cheapest`, with every move taken to cost this much, which is not 0.
    Nearest(u64),
    /// The state found last. Costs then count the moves of some way, not of the best.
    Deepest,
}

/// Hears what an exploration finds.
pub(in crate::search) trait Visitor {
    /// A state's cost is final. Returns whether to go on.
    fn settle(&mut self, found: &Found, space: &mut dyn Space, id: StateId) -> Result<bool, Halt>;

    /// The moves from a state, with their true costs.
    fn moves(&mut self, _from: StateId, _to: &[StateId], _costs: &[u64]) -> Result<(), Halt> {
        Ok(())
    }
}

/// The states found so far.
pub(in crate::search) struct Found {
    pub store: Store,
    pub costs: Vec<u64>,
    /// The state before each on its way; a start has itself.
    parents: Vec<StateId>,
}

impl Found {
    /// The states from a start to this one.
    pub fn way_to(&self, id: StateId) -> impl Iterator<Item = &[u64]> {
        let parent = |&id: &StateId| Some(self.parents[id as usize]).filter(|&parent| parent != id);
        let backwards: Vec<_> = std::iter::successors(Some(id), parent).collect();
        backwards.into_iter().rev().map(|id| self.store.key(id))
    }
}

/// About so many words of successors are gathered before any is looked up.
const BATCH: usize = 128;

/// Goes on until no state is left, or the visitor has seen enough.
pub(in crate::search) fn explore(
    space: &mut dyn Space,
    starts: &Successors,
    order: Order,
    budget: &Budget,
    visitor: &mut dyn Visitor,
) -> Result<Found, Halt> {
    let found = Found { store: Store::new(space.width()), costs: Vec::new(), parents: Vec::new() };
    let (open, targets) = Default::default();
    let mut search = Exploration { found, open, targets, space, order, budget, visitor };
    search.run(starts)?;
    Ok(search.found)
}

struct Exploration<'a> {
    found: Found,
    /// The states still to be expanded. One whose cost has since fallen is skipped.
    open: BTreeMap<u64, Vec<StateId>>,
    /// The state that each move of the batch leads to.
    targets: Vec<StateId>,
    space: &'a mut dyn Space,
    order: Order,
    budget: &'a Budget<'a>,
    visitor: &'a mut dyn Visitor,
}

impl Exploration<'_> {
    fn run(&mut self, starts: &Successors) -> Result<(), Halt> {
        let (width, budget) = (self.space.width(), self.budget);
        let mut meter = budget.meter(self.space.pace());
        for index in 0..starts.len() {
            meter.pause()?;
            self.make_room(1)?;
            self.targets.clear();
            if !self.reach(starts.key(index, width), 0, None)? {
                return Ok(());
            }
        }
        let (mut moves, mut ends) = (Successors::default(), Vec::new());
        while let Some((cost, level)) = self.next_level() {
            for (place, &id) in level.iter().enumerate() {
                if self.found.costs[id as usize] == cost {
                    if self.order == Order::Cheapest
                        && !self.visitor.settle(&self.found, self.space, id)?
                    {
                        return Ok(());
                    }
                    meter.tick()?;
                    self.space.expand(self.found.store.key(id), &mut moves);
                    ends.push((id, moves.len()));
                }
                if moves.keys.len() >= BATCH || place + 1 == level.len() {
                    if moves.keys.len() > 16 * BATCH {
                        budget.spend(0)?;
                    }
                    if !self.follow(cost, &moves, &ends)? {
                        return Ok(());
                    }
                    moves.truncate(0, width);
                    ends.clear();
                }
            }
        }
        Ok(())
    }

    fn next_level(&mut self) -> Option<(u64, Vec<StateId>)> {
        if self.order != Order::Deepest {
            return self.open.pop_first();
        }
        let mut deepest = self.open.last_entry()?;
        Some(match deepest.get().len() {
            1 => deepest.remove_entry(),
            len => (*deepest.key(), deepest.get_mut().split_off(len - 1)),
        })
    }

    fn make_room(&mut self, more: usize) -> Result<(), Halt> {
        self.found.store.make_room(more, self.budget)?;
        make_room(&mut self.found.costs, more, self.budget)?;
        Ok(make_room(&mut self.found.parents, more, self.budget)?)
    }

    /// `ends` has each state of the batch, and where its moves end. Returns whether to go on.
    fn follow(
        &mut self,
        cost: u64,
        moves: &Successors,
        ends: &[(StateId, usize)],
    ) -> Result<bool, Halt> {
        let width = self.space.width();
        self.make_room(moves.len())?;
        moves.keys.chunks_exact(width).for_each(|key| self.found.store.prefetch(key));
        let mut first = 0;
        for &(from, end) in ends {
            self.targets.clear();
            for index in first..end {
                let step = match self.order {
                    Order::Cheapest => moves.costs[index],
                    Order::Nearest(step) => step,
                    Order::Deepest => 1,
                };
                if !self.reach(moves.key(index, width), cost + step, Some(from))? {
                    return Ok(false);
                }
            }
            self.visitor.moves(from, &self.targets, &moves.costs[first..end])?;
            first = end;
        }
        Ok(true)
    }

    #[inline(always)]
    fn reach(&mut self, key: &[u64], cost: u64, from: Option<StateId>) -> Result<bool, Halt> {
        let Found { store, costs, parents } = &mut self.found;
        let (id, is_new) = store.add(key);
        self.targets.push(id);
        if is_new {
            costs.push(cost);
            parents.push(from.unwrap_or(id));
        } else if self.order == Order::Cheapest && cost < costs[id as usize] {
            (costs[id as usize], parents[id as usize]) = (cost, from.unwrap_or(id));
        } else {
            return Ok(true);
        }
        self.open.entry(cost).or_default().push(id);
        Ok(self.order == Order::Cheapest || self.visitor.settle(&self.found, self.space, id)?)
    }
}
