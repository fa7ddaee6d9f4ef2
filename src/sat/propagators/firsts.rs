//! A node is not the first of its group if it is joined to an earlier one.

use batsat::Lit;

use super::{Graph, Propagated, Propagator, Seen, Sort, Trail};

pub struct Firsts {
    graph: Graph,
    /// For each node, whether it is the first of its group.
    is_first: Vec<Lit>,
    parents: Vec<u32>,
    seen: Seen,
}

impl Firsts {
    pub fn new(graph: Graph, is_first: Vec<Lit>) -> Self {
        let nodes = graph.lits.len();
        Self { graph, is_first, parents: vec![0; nodes], seen: Seen::new(nodes) }
    }
}

impl Propagator for Firsts {
    fn sort(&self) -> Sort {
        Sort::Connected
    }

    fn watches(&self, watch: &mut dyn FnMut(Lit, u32)) {
        self.graph.lits.iter().for_each(|&lit| watch(lit, 0));
    }

    fn propagate(&mut self, trail: &mut Trail) -> Propagated {
        let Self { graph, is_first, parents, seen } = self;
        let (mut group, mut done) = (Vec::new(), 0);
        seen.clear();
        for first in 0..graph.lits.len() as u32 {
            group.extend((trail.is_true(graph.lit(first)) && seen.insert(first)).then_some(first));
            while let Some(&node) = group.get(done) {
                done += 1;
                for &next in &graph.next[node] {
                    if !trail.is_true(graph.lit(next)) || !seen.insert(next) {
                        continue;
                    }
                    parents[next as usize] = node;
                    group.push(next);
                    if !trail.is_false(is_first[next as usize]) {
                        let back = |&at: &u32| (at > next).then(|| parents[at as usize]);
                        let path = std::iter::successors(Some(node), back).map(|at| graph.lit(at));
                        trail.deduce(!is_first[next as usize], &path.collect::<Vec<_>>())?;
                    }
                }
            }
        }
        Ok(())
    }
}
