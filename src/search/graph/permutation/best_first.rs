//! Visits each state within the bound once. It suits any number of gaps and any predicate, and ends
//! if there is no solution.
//!
//! Without greed, a state on a cheapest solution is first reached from another such state, and none
//! of those is ever cut. So the solution that is returned depends on neither the tables nor the bound.

use std::collections::{BTreeMap, VecDeque};

use super::expansion::{Expander, Node, Trial};
use super::layout::{GAP, Layout};
use super::pass::{Ending, Pass};
use crate::search::graph::table::{Key, Table};
use crate::search::{Budget, Limit};

const BATCH: usize = 64;

/// The first tile of the same form as the one on each spot.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Arrangement<const N: usize>([u8; N]);

impl<const N: usize> Default for Arrangement<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Key for Arrangement<N> {
    #[inline(always)]
    fn scatter(self) -> u64 {
        let words = self.0.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        words.fold(0, |mixed, word| (mixed ^ word).scatter())
    }
}

/// Takes states in the order of their cost plus `greed` times their estimate.
pub(super) fn search<const N: usize, const P: usize>(
    pass: &mut Pass,
    greed: u32,
    budget: &Budget,
) -> Result<Ending, Limit> {
    let layout = pass.layout;
    let mut expander = Expander::<N, P>::new(layout, pass.patterns);
    let first_alike: [u8; 256] = std::array::from_fn(|tile| {
        let form = layout.forms.get(tile);
        form.map_or(GAP, |form| layout.forms.partition_point(|other| other < form) as u8)
    });
    let key =
        |node: &Node<N, P>| Arrangement(node.tiles.map(|tile| first_alike[usize::from(tile)]));
    let mut open = BTreeMap::from([(0, VecDeque::from([expander.start(pass.start)]))]);
    let (mut seen, mut trace) = (Table::<Arrangement<N>>::default(), Vec::new());
    let (mut batch, mut trials, mut children) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(mut best) = open.first_entry() {
        if greed == 0 {
            budget.prove(u64::from(expander.least_excess.min(*best.key())) * layout.unit);
        }
        let (nodes, first) = (best.get_mut(), trace.len() as u32);
        seen.make_room(BATCH, budget)?;
        nodes.iter().take(BATCH).for_each(|node| seen.prefetch(key(node)));
        for node in nodes.drain(..BATCH.min(nodes.len())).filter(|node| seen.entry(key(node)).1) {
            if !pass.admits(&node) {
                continue;
            }
            trace.push((node.parent, node.edge));
            if pass.is_goal(&node) {
                return Ok(Ending::Found(node.spent, route(&trace)));
            }
            list_trials(layout, &node, batch.len() as u16, &mut trials);
            batch.push(node);
        }
        if nodes.is_empty() {
            best.remove();
        }
        expander.expand((&batch, first), &trials, pass.bound, &mut children);
        for child in children.drain(..) {
            let waiting = open.entry(child.spent + greed * child.estimate()).or_default();
            if waiting.len() == waiting.capacity() {
                budget.reserve(waiting.len() * size_of_val(&child))?;
            }
            waiting.push_back(child);
        }
        if pass.spend(trials.len(), 8)? {
            return Ok(Ending::OutOfAllowance);
        }
        batch.clear();
        trials.clear();
    }
    Ok(Ending::exhausted(&expander))
}

/// Adds each step into a gap but the one that undoes the last.
fn list_trials<const N: usize, const P: usize>(
    layout: &Layout,
    node: &Node<N, P>,
    index: u16,
    trials: &mut Vec<Trial>,
) {
    let back = layout.edges.get(usize::from(node.edge)).map(|&[from, to]| [to, from]);
    for gap in memchr::memchr_iter(GAP, &node.tiles[..layout.spots()]) {
        let usable = layout.entering[gap].iter().filter(|&&(_, from)| {
            node.tiles[usize::from(from)] != GAP && back != Some([from, gap as u8])
        });
        trials.extend(usable.map(|&(edge, _)| [index, edge]));
    }
}

/// The edges to the last state of the trace.
fn route(trace: &[(u32, u16)]) -> Vec<u16> {
    let ancestors = std::iter::successors(Some(trace.len() - 1), |&at| Some(trace[at].0 as usize));
    let mut edges: Vec<u16> = ancestors.take_while(|&at| at > 0).map(|at| trace[at].1).collect();
    edges.reverse();
    edges
}
