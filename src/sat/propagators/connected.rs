//! The nodes that are there hang together.
//!
//! One depth-first search, through the nodes that may be there, finds those that are cut off from
//! a node that is, and the articulation points that two such nodes cannot do without.

use batsat::Lit;

use super::{Graph, Propagated, Propagator, Seen, Sort, Trail};

const UNSEEN: u32 = u32::MAX;

pub struct Connected {
    guard: Lit,
    graph: Graph,
    /// The nodes in the order of the search, and each node's place in it.
    visited: Vec<u32>,
    order: Vec<u32>,
    stack: Vec<Frame>,
    seen: Seen,
}

#[derive(Clone, Copy)]
struct Frame {
    node: u32,
    edges_done: u32,
    /// The earliest place that its subtree has an edge to.
    low: u32,
    /// The age and number of the oldest node in its subtree that is there.
    witness: (u32, u32),
}

/// A node, the places of a subtree that hangs on it alone, and a node in that which is there.
struct Articulation(u32, std::ops::Range<u32>, u32);

impl Connected {
    pub fn new(guard: Lit, graph: Graph) -> Self {
        let (order, seen) = (vec![UNSEEN; graph.lits.len()], Seen::new(graph.lits.len()));
        Self { guard, graph, visited: Vec::new(), order, stack: Vec::new(), seen }
    }

    #[inline(always)]
    fn enter(&mut self, trail: &Trail, node: u32) -> Frame {
        let (lit, low) = (self.graph.lit(node), self.visited.len() as u32);
        self.order[node as usize] = low;
        self.visited.push(node);
        let age = if trail.is_true(lit) { trail.age(lit) } else { UNSEEN };
        Frame { node, edges_done: 0, low, witness: (age, node) }
    }

    fn search(&mut self, trail: &Trail, root: u32) -> Vec<Articulation> {
        self.order.fill(UNSEEN);
        self.visited.clear();
        let (mut found, mut top) = (Vec::new(), self.enter(trail, root));
        loop {
            if let Some(&next) = self.graph.next[top.node].get(top.edges_done as usize) {
                top.edges_done += 1;
                top.low = top.low.min(self.order[next as usize]);
                if self.order[next as usize] == UNSEEN && !trail.is_false(self.graph.lit(next)) {
                    self.stack.push(top);
                    top = self.enter(trail, next);
                }
                continue;
            }
            let Some(parent) = self.stack.pop() else { return found };
            if top.low >= self.order[parent.node as usize]
                && top.witness.0 != UNSEEN
                && !trail.is_true(self.graph.lit(parent.node))
            {
                let places = self.order[top.node as usize]..self.visited.len() as u32;
                found.push(Articulation(parent.node, places, top.witness.1));
            }
            let (low, witness) = (parent.low.min(top.low), parent.witness.min(top.witness));
            top = Frame { low, witness, ..parent };
        }
    }

    /// The one of some nodes that has been there for longest.
    fn oldest(&self, trail: &Trail, nodes: impl Iterator<Item = u32>) -> Option<u32> {
        let mut oldest = (UNSEEN, None);
        for node in nodes {
            let lit = self.graph.lit(node);
            if trail.age(lit) < oldest.0 && trail.is_true(lit) {
                oldest = (trail.age(lit), Some(node));
            }
        }
        oldest.1
    }

    /// Why some of the nodes visited have no other neighbours.
    fn cut_round(&self, trail: &Trail, nodes: impl Iterator<Item = u32>) -> Vec<Lit> {
        let beside =
            nodes.flat_map(|node| &self.graph.next[node]).map(|&next| !self.graph.lit(next));
        beside.filter(|&absent| trail.is_true(absent)).collect()
    }
}

impl Propagator for Connected {
    fn sort(&self) -> Sort {
        Sort::Connected
    }

    fn most_rest(&self) -> u32 {
        self.graph.lits.len() as u32 / super::NODES_PER_REST
    }

    fn watches(&self, watch: &mut dyn FnMut(Lit, u32)) {
        watch(self.guard, 0);
        self.graph.watch_all(watch);
    }

    fn propagate(&mut self, trail: &mut Trail) -> Propagated {
        let nodes = 0..self.graph.lits.len() as u32;
        let root = self.oldest(trail, nodes.clone());
        let Some(root) = root.filter(|_| !trail.is_false(self.guard)) else { return Ok(()) };
        let (articulations, anchor) = (self.search(trail, root), self.graph.lit(root));
        for node in nodes {
            if self.order[node as usize] != UNSEEN || trail.is_false(self.graph.lit(node)) {
                continue;
            }
            let (mut region, mut cut) = (vec![node], Vec::new());
            self.graph.flood(trail, &mut region, &mut self.seen, &mut cut);
            if region.len() > self.visited.len() {
                cut = self.cut_round(trail, self.visited.iter().copied());
            }
            cut.push(anchor);
            if let Some(stray) = self.oldest(trail, region.iter().copied()) {
                cut.push(self.graph.lit(stray));
                return trail.deduce(!self.guard, &cut);
            }
            for &node in &region {
                self.order[node as usize] = 0;
            }
            if trail.is_true(self.guard) {
                cut.push(self.guard);
                let reason = trail.reason(&cut);
                region.iter().try_for_each(|&node| trail.imply(!self.graph.lit(node), reason))?;
            }
        }
        for Articulation(node, places, witness) in articulations {
            if !trail.is_true(self.guard) || trail.is_true(self.graph.lit(node)) {
                continue;
            }
            let (before, rest) = self.visited.split_at(places.start as usize);
            let (inside, after) = rest.split_at(places.len());
            let sides = if inside.len() < before.len() + after.len() {
                [inside, &[]]
            } else {
                [before, after]
            };
            let side = sides.into_iter().flatten().copied().filter(|&other| other != node);
            let mut cut = self.cut_round(trail, side);
            cut.extend([anchor, self.graph.lit(witness), self.guard]);
            trail.deduce(self.graph.lit(node), &cut)?;
        }
        Ok(())
    }
}
