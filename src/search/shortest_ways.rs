//! Counts the cheapest solutions, given a search that has met every state on them at its least cost.
//!
//! The states are taken dearest first. A move is part of a cheapest solution exactly if it leads to
//! a state on one, and pays the difference of their costs. Every move costs something.

use num_bigint::BigUint;

use super::scheduler::Pool;
use super::space::AnySpace;
use super::state_table::StateTable;
use super::successors::{Successors, gather};
use super::tree::{Exploration, Node};
use super::{Budget, Limit};

/// The states on cheapest solutions.
pub struct ShortestWays {
    /// Each with its cost, and an index into the counts.
    states: StateTable<(u64, usize)>,
    /// Of the ways from a state to a goal.
    counts: Vec<BigUint>,
    pub total: BigUint,
}

impl ShortestWays {
    /// The space has no canonical forms, and a cheapest solution costs `least`.
    pub fn new(
        search: &dyn Exploration,
        space: AnySpace,
        least: u64,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let (tree, nature) = (search.tree(), space.nature());
        let width = nature.width;
        budget.reserve(16 * tree.len())?;
        let nodes = (0..tree.len() as Node).map(|node| (search.cost(node), node));
        let mut nodes: Vec<_> = nodes.filter(|node| node.0 <= least).collect();
        nodes.sort_unstable();
        let mut ways =
            Self { states: StateTable::new(width), counts: Vec::new(), total: BigUint::ZERO };
        let (mut pool, batch) = (
            Pool::new(space, budget),
            budget.tuning.batch[1].min((1 << 18) / nature.breadth.max(1)),
        );
        for level in nodes.chunk_by(|a, b| a.0 == b.0).rev() {
            let (cost, mut batches): (_, Vec<_>) =
                (level[0].0, level.chunks(batch.max(1)).map(|nodes| (nodes, Vec::new())).collect());
            pool.each(&mut batches, |space, _, (nodes, found)| {
                budget.spend(0)?;
                let (nodes, mut keys): (Vec<Node>, _) =
                    (nodes.iter().map(|node| node.1).collect(), Vec::new());
                gather(&mut keys, &tree.keys, &nodes, width);
                *found = ways
                    .of(space, &keys, cost, least)?
                    .into_iter()
                    .map(|(at, count)| (nodes[at as usize], count))
                    .collect();
                Ok(())
            })?;
            for (node, count) in batches.into_iter().flat_map(|batch| batch.1) {
                if cost == 0 {
                    ways.total += &count;
                }
                ways.states.update(tree.key(node), budget, |_, state, _| {
                    *state = (cost, ways.counts.len());
                })?;
                budget.grow(&mut ways.counts, 1)?;
                ways.counts.push(count);
            }
        }
        Ok(ways)
    }

    /// The indices of those of some states of one cost that are on solutions, each with its count.
    fn of(
        &self,
        space: &mut AnySpace,
        keys: &[u64],
        cost: u64,
        least: u64,
    ) -> Result<Vec<(u32, BigUint)>, Limit> {
        let (mut successors, mut indices) = (Successors::default(), Vec::new());
        if cost == least {
            space.goals(keys, &mut indices);
            return Ok(indices.into_iter().map(|goal| (goal, 1u8.into())).collect());
        }
        space.expand(keys, None, &mut successors)?;
        successors.costs.resize(successors.len(), 1);
        let width = space.nature().width;
        let moves = successors.keys.chunks_exact(width).zip(&successors.costs).zip(0..);
        indices.extend(
            moves.filter(|((key, step), _)| self.has(key, cost + *step)).map(|tight| tight.1),
        );
        successors.keep(&indices, width);
        successors.merge_twins(width);
        let mut found: Vec<(u32, BigUint)> = Vec::new();
        for (key, &parent) in successors.keys.chunks_exact(width).zip(&successors.parents) {
            let onward = &self.counts[self.states.get(key).map_or(0, |state| state.1)];
            match found.last_mut() {
                Some((previous, count)) if *previous == parent => *count += onward,
                _ => found.push((parent, onward.clone())),
            }
        }
        Ok(found)
    }

    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// Whether a cheapest solution reaches a state at this cost.
    pub fn has(&self, key: &[u64], cost: u64) -> bool {
        self.states.get(key).is_some_and(|state| state.0 == cost)
    }
}
