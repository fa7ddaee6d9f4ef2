//! One iteration of IDA*, a batch of states at a time. It needs one gap, and iterations may go on
//! for ever if there is no solution.
//!
//! No solution is cheaper than the bound, so any within it is a cheapest one. The one returned is
//! the first in the order of the edges, which no lower bound can change.

use super::expansion::{Expander, Node, Trial};
use super::layout::{GAP, Layout};
use super::pass::{Ending, Pass};
use crate::search::Limit;

const BATCH: usize = 128;

/// The states at one depth, and how many of them have been expanded.
struct Level<const N: usize, const P: usize> {
    nodes: Vec<Node<N, P>>,
    done: usize,
}

/// The edges worth trying after each edge and at the start, in blocks that are copied whole.
struct Onward {
    blocks: Vec<([u16; 4], u8)>,
    blocks_each: usize,
}

impl Onward {
    fn new(layout: &Layout, start: &[u8]) -> Self {
        let gap = start.iter().position(|&tile| tile == GAP).expect("there is a gap") as u8;
        let blocks_each = layout.neighbours.iter().map(Vec::len).max().unwrap_or(0).div_ceil(4);
        let mut blocks = vec![([0; 4], 0); (layout.edges.len() + 1) * blocks_each];
        for (last, &[gap, moved]) in layout.edges.iter().chain([&[gap, gap]]).enumerate() {
            let sources = layout.entering[usize::from(gap)].iter();
            for (at, &(edge, _)) in sources.filter(|source| source.1 != moved).enumerate() {
                let (edges, count) = &mut blocks[last * blocks_each + at / 4];
                (edges[at % 4], *count) = (edge, *count + 1);
            }
        }
        Self { blocks, blocks_each }
    }

    /// Fills in the trials of a batch, given its last edges, and counts them.
    #[inline(always)]
    fn list(&self, lasts: impl Iterator<Item = u16>, trials: &mut [Trial]) -> usize {
        let mut count = 0;
        for (parent, last) in (0..).zip(lasts) {
            for (edges, length) in
                &self.blocks[usize::from(last) * self.blocks_each..][..self.blocks_each]
            {
                trials[count..count + 4].copy_from_slice(&edges.map(|edge| [parent, edge]));
                count += usize::from(*length);
            }
        }
        count
    }
}

pub(super) fn search<const N: usize, const P: usize>(pass: &mut Pass) -> Result<Ending, Limit> {
    let mut expander = Expander::<N, P>::new(pass.layout, pass.patterns);
    let start = expander.start(pass.start);
    if start.estimate() > pass.bound {
        return Ok(Ending::AtLeast(start.estimate()));
    } else if pass.is_goal(&start) {
        return Ok(Ending::Found(0, Vec::new()));
    }
    let onward = Onward::new(pass.layout, pass.start);
    let mut trials = vec![[0; 2]; 4 * onward.blocks_each * BATCH];
    let (mut levels, mut depth) = (vec![Level { nodes: vec![start], done: 0 }], 0);
    let mut found = None;
    loop {
        if levels[depth].done == levels[depth].nodes.len() {
            let Some(above) = depth.checked_sub(1) else { break };
            depth = above;
            continue;
        }
        if depth + 1 == levels.len() {
            levels.push(Level { nodes: Vec::new(), done: 0 });
        }
        let [level, next, ..] = &mut levels[depth..] else { unreachable!("a level was added") };
        let batch = &level.nodes[level.done..level.nodes.len().min(level.done + BATCH)];
        let count = onward.list(batch.iter().map(|node| node.edge), &mut trials);
        next.nodes.clear();
        expander.expand((batch, level.done as u32), &trials[..count], pass.bound, &mut next.nodes);
        (level.done, next.done, depth) = (level.done + batch.len(), 0, depth + 1);
        if pass.predicates.has_prunes() {
            next.nodes.retain(|node| pass.admits(node));
        }
        if let Some(goal) = next.nodes.iter().position(|node| pass.is_goal(node)) {
            found = Some(Ending::Found(pass.bound, route(&mut levels[..=depth], goal)));
        }
        if pass.spend(count, 1)? {
            return Ok(Ending::OutOfAllowance);
        }
    }
    Ok(found.unwrap_or(Ending::exhausted(&expander)))
}

/// The edges to a goal on the last level. Only the states that come before it are left to expand.
fn route<const N: usize, const P: usize>(levels: &mut [Level<N, P>], goal: usize) -> Vec<u16> {
    let (mut edges, mut index) = (Vec::new(), goal);
    for level in levels.iter_mut().rev() {
        let node = level.nodes[index];
        level.nodes.truncate(level.done.max(index));
        edges.push(node.edge);
        index = node.parent as usize;
    }
    edges.pop();
    edges.reverse();
    edges
}
