//! Every group of the nodes that are there obeys a rule, whatever that says.
//!
//! The rule is probed twice for a growing group. With all other nodes unknown, a failure shows that
//! no group may hold these nodes. With those out of its reach absent, it shows that the group is
//! shut in; and once the group is closed, that probe is the rule itself.

use batsat::Lit;

use super::{Graph, Propagated, Propagator, Seen, Sort, Trail};
use crate::sat::formula::{Input, Probe, Template};

const OUTSIDE: u32 = u32::MAX;

pub struct GroupRule {
    guard: Lit,
    graph: Graph,
    rule: Template,
    /// The literals of the rule's other inputs.
    outside: Vec<Lit>,
    open: Probe,
    closed: Probe,
    /// The nodes that have changed, unless all must be looked at.
    changed: Option<Vec<u32>>,
    /// The group in hand, and for each node of it the one that it was reached from.
    group: Vec<u32>,
    parents: Vec<u32>,
    checked: Seen,
    seen: Seen,
    blamed: Seen,
}

impl GroupRule {
    pub fn new(guard: Lit, graph: Graph, rule: Template, outside: Vec<Lit>) -> Self {
        let nodes = graph.lits.len();
        let (open, closed) = (Probe::new(&rule, None), Probe::new(&rule, Some(false)));
        let [checked, seen, blamed] = [(); 3].map(|()| Seen::new(nodes));
        let (changed, group, parents) = (None, Vec::new(), vec![OUTSIDE; nodes]);
        Self {
            guard,
            graph,
            rule,
            outside,
            open,
            closed,
            changed,
            group,
            parents,
            checked,
            seen,
            blamed,
        }
    }

    /// Adds a node to the group, with all that are there and joined to it.
    fn grow(&mut self, trail: &Trail, node: u32, parent: u32) {
        let mut done = self.group.len();
        self.group.push(node);
        self.parents[node as usize] = parent;
        while let Some(&node) = self.group.get(done) {
            done += 1;
            self.open.set(&self.rule, node, Some(true));
            for &next in &self.graph.next[node] {
                if self.parents[next as usize] == OUTSIDE && trail.is_true(self.graph.lit(next)) {
                    self.parents[next as usize] = node;
                    self.group.push(next);
                }
            }
        }
    }

    fn shrink(&mut self, len: usize) {
        for node in self.group.drain(len..) {
            self.parents[node as usize] = OUTSIDE;
            self.open.set(&self.rule, node, None);
        }
    }

    /// Why a probe fails, but for the node `supposed`. `cut` is why nothing else can be a member,
    /// and is given for the closed probe.
    fn blame(&mut self, supposed: u32, cut: Option<&[Lit]>) -> Vec<Lit> {
        let Self { graph, parents, blamed, outside, .. } = self;
        let (mut lits, mut needs_cut) = (vec![self.guard], false);
        blamed.clear();
        let mut join = |mut node: u32, lits: &mut Vec<Lit>| {
            while blamed.insert(node) {
                lits.extend((node != supposed).then(|| graph.lit(node)));
                node = parents[node as usize];
            }
        };
        join(self.group[0], &mut lits);
        let probe = if cut.is_some() { &self.closed } else { &self.open };
        probe.blame(&self.rule, |input, value| match input {
            Input::Member(node) if value => join(node, &mut lits),
            Input::Member(_) => needs_cut = true,
            Input::Outside(index) => {
                lits.push(if value { outside[index] } else { !outside[index] });
            }
        });
        lits.extend(cut.filter(|_| needs_cut).unwrap_or_default());
        lits
    }

    /// Rules out `node`, which is in the group, if no group may hold all of it.
    fn exclude_if_too_much(&mut self, trail: &mut Trail, node: u32) -> Propagated {
        if !self.open.fails(&self.rule) {
            return Ok(());
        }
        let reason = self.blame(node, None);
        trail.deduce(!self.graph.lit(node), &reason)
    }

    fn check(&mut self, trail: &mut Trail, seed: u32) -> Propagated {
        self.exclude_if_too_much(trail, seed)?;
        let (size, lit) = (self.group.len(), self.graph.lit(seed));
        if trail.is_false(lit) {
            return Ok(());
        } else if trail.is_true(lit) {
            self.seen.clear();
            for index in 0..size {
                let node = self.group[index];
                self.checked.insert(node);
                for edge in 0..self.graph.next[node].len() {
                    let next = self.graph.next[node][edge];
                    if self.parents[next as usize] == OUTSIDE
                        && !trail.is_false(self.graph.lit(next))
                        && self.seen.insert(next)
                    {
                        self.grow(trail, next, node);
                        self.exclude_if_too_much(trail, next)?;
                        self.shrink(size);
                    }
                }
            }
        }
        let mut region = self.group.clone();
        for &node in &region {
            self.closed.set(&self.rule, node, Some(true));
        }
        let outcome = self.make_room(trail, seed, &mut region);
        for &node in &region {
            self.closed.set(&self.rule, node, Some(false));
        }
        outcome
    }

    /// Widens `region` from the group until the rule could hold within it.
    fn make_room(&mut self, trail: &mut Trail, seed: u32, region: &mut Vec<u32>) -> Propagated {
        let (mut cut, mut done, mut released) = (Vec::new(), 0, region.len());
        self.seen.clear();
        for &node in &*region {
            self.seen.insert(node);
        }
        while self.closed.fails(&self.rule) {
            for index in done..released {
                let node = region[index];
                for &next in self.graph.next[node].iter().filter(|&&next| self.seen.insert(next)) {
                    if trail.is_false(self.graph.lit(next)) {
                        cut.push(!self.graph.lit(next));
                    } else {
                        region.push(next);
                    }
                }
            }
            done = released;
            match region[released..] {
                [] => {
                    let reason = self.blame(seed, Some(&cut));
                    return trail.deduce(!self.graph.lit(seed), &reason);
                }
                [exit]
                    if trail.is_true(self.graph.lit(seed))
                        && !trail.is_true(self.graph.lit(exit)) =>
                {
                    let reason = self.blame(OUTSIDE, Some(&cut));
                    trail.deduce(self.graph.lit(exit), &reason)?;
                }
                _ => {}
            }
            self.closed.set(&self.rule, region[released], None);
            released += 1;
        }
        Ok(())
    }
}

impl Propagator for GroupRule {
    fn sort(&self) -> Sort {
        Sort::GroupRule
    }

    fn watches(&self, watch: &mut dyn FnMut(Lit, u32)) {
        self.graph.watch_all(watch);
        watch(self.guard, OUTSIDE);
        self.outside.iter().flat_map(|&lit| [lit, !lit]).for_each(|lit| watch(lit, OUTSIDE));
    }

    fn notice(&mut self, node: u32) {
        match &mut self.changed {
            Some(changed) if node != OUTSIDE => changed.push(node),
            _ => self.changed = None,
        }
    }

    fn propagate(&mut self, trail: &mut Trail) -> Propagated {
        let changed = self.changed.replace(Vec::new());
        if !trail.is_true(self.guard) {
            return Ok(());
        }
        for (&(node, _), &lit) in self.rule.outside.iter().zip(&self.outside) {
            let value = (trail.is_true(lit) || trail.is_false(lit)).then(|| trail.is_true(lit));
            self.open.set_node(&self.rule, node, value);
            self.closed.set_node(&self.rule, node, value);
        }
        let mut seeds = Vec::new();
        for &node in changed.iter().flatten() {
            if trail.is_false(self.graph.lit(node)) {
                seeds.extend(&self.graph.next[node]);
            } else if trail.is_true(self.graph.lit(node)) {
                seeds.push(node);
            }
        }
        seeds.extend(0..if changed.is_none() { self.graph.lits.len() as u32 } else { 0 });
        self.checked.clear();
        for seed in seeds {
            if !trail.is_false(self.graph.lit(seed)) && self.checked.insert(seed) {
                self.grow(trail, seed, seed);
                let outcome = self.check(trail, seed);
                self.shrink(0);
                outcome?;
            }
        }
        Ok(())
    }
}
