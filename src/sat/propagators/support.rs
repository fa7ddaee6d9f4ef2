//! Each node that is there can be reached from a source, through nodes that are there.
//!
//! Clauses can say that a node has a neighbour, but not that a ring does not hold itself up.

use std::collections::VecDeque;

use batsat::Lit;

use super::{Graph, Propagated, Propagator, Seen, Sort, Trail};
use crate::search::lists::Lists;

pub struct Support {
    graph: Graph,
    reversed: Graph,
    sources: Vec<u32>,
    /// How many nodes can be there at most, if something else sees to that.
    limit: Option<u32>,
    reached: Seen,
    seen: Seen,
    open: VecDeque<(u32, u32)>,
}

impl Support {
    pub fn new(graph: Graph, sources: Vec<u32>, limit: Option<u32>) -> Self {
        let nodes = graph.lits.len();
        let next = Lists::grouped(nodes, &graph.next.pairs().map(|(from, to)| (to, from)));
        let reversed = Graph { lits: graph.lits.clone(), next };
        let (reached, seen, open) = (Seen::new(nodes), Seen::new(nodes), VecDeque::new());
        Self { graph, reversed, sources, limit, reached, seen, open }
    }

    /// Marks what can be reached through no more than `room` nodes that are not yet there, and
    /// lists why nothing more can. Returns whether the room ran out.
    fn search(&mut self, trail: &Trail, room: u32, cut: &mut Vec<Lit>) -> bool {
        let Self { graph, reached, open, .. } = self;
        let mut is_cramped = false;
        reached.clear();
        let mut step = |node, used: u32, open: &mut VecDeque<_>| {
            let lit = graph.lit(node);
            if reached.has(node) {
            } else if trail.is_true(lit) {
                reached.insert(node);
                open.push_front((node, used));
            } else if used == room {
                is_cramped = true;
            } else if reached.insert(node) && trail.is_false(lit) {
                cut.push(!lit);
            } else {
                open.push_back((node, used + 1));
            }
        };
        self.sources.iter().for_each(|&source| step(source, 0, open));
        while let Some((node, used)) = open.pop_front() {
            graph.next[node].iter().for_each(|&next| step(next, used, open));
        }
        is_cramped
    }
}

impl Propagator for Support {
    fn sort(&self) -> Sort {
        Sort::Support
    }

    fn most_rest(&self) -> u32 {
        if self.limit.is_some() { 0 } else { self.graph.lits.len() as u32 / super::NODES_PER_REST }
    }

    fn watches(&self, watch: &mut dyn FnMut(Lit, u32)) {
        match self.limit {
            Some(_) => self.graph.watch_all(watch),
            None => self.graph.lits.iter().for_each(|&lit| watch(!lit, 0)),
        }
    }

    fn propagate(&mut self, trail: &mut Trail) -> Propagated {
        let present = self.graph.lits.iter().copied().filter(|&lit| trail.is_true(lit));
        let present: Vec<_> = if self.limit.is_some() { present.collect() } else { Vec::new() };
        let room = self.limit.map_or(u32::MAX, |limit| limit.saturating_sub(present.len() as u32));
        let (mut cut, mut shared) = (Vec::new(), None);
        let is_cramped = self.search(trail, room, &mut cut);
        for node in 0..self.graph.lits.len() as u32 {
            if self.reached.has(node) || trail.is_false(self.graph.lit(node)) {
                continue;
            }
            let (mut region, mut own_cut) = (vec![node], Vec::new());
            let reason = if is_cramped {
                *shared.get_or_insert_with(|| trail.reason(&[&cut[..], &present].concat()))
            } else {
                self.reversed.flood(trail, &mut region, &mut self.seen, &mut own_cut);
                trail.reason(&own_cut)
            };
            // A conflict is better found at once than after the rest is set.
            region.sort_by_key(|&node| !trail.is_true(self.graph.lit(node)));
            region.iter().try_for_each(|&node| trail.imply(!self.graph.lit(node), reason))?;
        }
        Ok(())
    }
}
