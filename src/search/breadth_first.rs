//! Breadth-first search, for spaces in which every move costs 1.
//!
//! If every move can be undone, a state's neighbours lie in its own level or the two beside it.
//! Earlier levels are then forgotten, so that the closed list stays in the cache.

use std::ops::Range;

use super::closed_list::{Batch, ClosedList, Round};
use super::scheduler::Pool;
use super::space::{AnySpace, Nature, as_starts};
use super::successors::Successors;
use super::tree::{Exploration, Node, Tree};
use super::{Budget, Limit};

pub struct BreadthFirst<'a> {
    budget: &'a Budget<'a>,
    nature: Nature,
    pool: Pool<AnySpace<'a>>,
    closed: ClosedList<()>,
    /// With the goals among each one's successors.
    batches: Vec<Batch<Vec<u32>>>,
    starts: Option<Successors>,
    tree: Tree,
    /// The first node of each level that has been begun.
    pub levels: Vec<usize>,
    expanded: usize,
    /// If not, only the last levels of the tree are kept, and there are no paths.
    keeps_tree: bool,
    pub forgotten: u64,
}

struct Expand<'a> {
    tree: &'a Tree,
    nodes: Range<usize>,
    batch: usize,
    /// The successors, in the round that has no parents.
    starts: Option<&'a Successors>,
}

impl Round<AnySpace<'_>, Vec<u32>, ()> for Expand<'_> {
    fn expand(
        &self,
        space: &mut AnySpace,
        index: usize,
        batch: &mut Batch<Vec<u32>>,
    ) -> Result<(), Limit> {
        if let Some(starts) = self.starts {
            batch.successors.clone_from(starts);
            batch.successors.make_room(64);
            return Ok(());
        }
        let (first, Tree { width, keys, lasts, .. }) =
            (self.nodes.start + index * self.batch, self.tree);
        let end = self.nodes.end.min(first + self.batch);
        space.expand(
            &keys[first * width..end * width],
            Some(&lasts[first..end]),
            &mut batch.successors,
        )
    }

    #[inline(always)]
    fn admit(&self, _: &Batch<Vec<u32>>, _: (usize, usize), (): &mut (), is_new: bool) -> bool {
        is_new
    }

    fn finish(&self, space: &mut AnySpace, batch: &mut Batch<Vec<u32>>) {
        batch.successors.canonical.clear();
        batch.successors.keep(&batch.admitted, self.tree.width);
        space.goals(&batch.successors.keys, &mut batch.notes);
    }
}

impl<'a> BreadthFirst<'a> {
    pub fn new(
        mut space: AnySpace<'a>,
        starts: &[u64],
        keeps_tree: bool,
        budget: &'a Budget<'a>,
    ) -> Self {
        let nature = space.nature();
        Self {
            budget,
            nature,
            starts: Some(as_starts(&mut *space, starts)),
            pool: Pool::new(space, budget),
            closed: ClosedList::new(nature.width),
            batches: Vec::new(),
            tree: Tree::new(nature.width),
            levels: vec![0],
            expanded: 0,
            keeps_tree,
            forgotten: 0,
        }
    }

    /// The nodes that are yet to be expanded.
    pub fn last_level(&self) -> Range<usize> {
        self.expanded..self.tree.len()
    }

    /// Expands those, which must be a whole level, and says whether that led to any new state.
    pub fn add_level(&mut self) -> Result<bool, Limit> {
        let end = self.tree.len();
        while self.expanded < end && self.advance(&mut Vec::new())?.is_some() {}
        Ok(self.tree.len() > end)
    }

    /// The index of the first of some states that it has met.
    pub fn first_known(&self, keys: &[u64]) -> Option<usize> {
        let mut first = None;
        self.closed.find(keys, |index, ()| _ = first.get_or_insert(index));
        first
    }

    /// To be called once the last level is complete, before it is expanded.
    fn forget(&mut self) -> Result<(), Limit> {
        let (width, budget) = (self.nature.width, self.budget);
        let oldest = self.levels[self.levels.len().saturating_sub(2)];
        let needed = self.tree.len() - oldest;
        if self.nature.is_reversible
            && self.closed.len() > budget.tuning.unforgotten_states.max(3 * needed)
        {
            self.forgotten += (self.closed.len() - needed) as u64;
            self.closed.clear(2 * needed, budget)?;
            let mut canonical = Vec::new();
            for keys in self.tree.keys[oldest * width..].chunks(width << 14) {
                self.pool.first().canonical(keys, &mut canonical);
                self.closed.insert(
                    if canonical.is_empty() { keys } else { &canonical },
                    |_| (),
                    budget,
                )?;
            }
        }
        if !self.keeps_tree && oldest > needed.max(self.levels.len()) {
            self.tree.keys.drain(..oldest * width);
            self.tree.parents.drain(..oldest);
            self.tree.lasts.drain(..oldest);
            self.levels.iter_mut().for_each(|first| *first = first.saturating_sub(oldest));
            self.expanded -= oldest;
        }
        Ok(())
    }
}

impl Exploration for BreadthFirst<'_> {
    fn advance(&mut self, goals: &mut Vec<Node>) -> Result<Option<u64>, Limit> {
        let (budget, starts) = (self.budget, self.starts.take());
        if starts.is_none() && self.expanded == self.levels[self.levels.len() - 1] {
            if self.expanded == self.tree.len() {
                return Ok(None);
            }
            self.forget()?;
            self.levels.push(self.tree.len());
        }
        let (batch, round) =
            self.closed.pace(self.nature.breadth.saturating_mul(self.nature.width), budget)?;
        let nodes = self.expanded..self.levels[self.levels.len() - 1].min(self.expanded + round);
        let count = nodes.len().div_ceil(batch).max(1);
        self.batches.resize_with(count.max(self.batches.len()), Batch::default);
        let expand =
            Expand { tree: &self.tree, nodes: nodes.clone(), batch, starts: starts.as_ref() };
        self.closed.run(&expand, (&mut self.pool, &mut self.batches[..count]), budget)?;
        goals.clear();
        let known = self.tree.len();
        for (Batch { successors, notes, .. }, first) in
            self.batches[..count].iter().zip((nodes.start..).step_by(batch))
        {
            goals.extend(notes.iter().map(|index| self.tree.len() as Node + index));
            self.tree.extend(successors, |index| first as Node + index, budget)?;
        }
        if starts.is_some() {
            self.tree.parents.iter_mut().zip(0..).for_each(|(parent, own)| *parent = own);
        }
        self.expanded = nodes.end;
        budget.spend((self.tree.len() - known) as u64)?;
        Ok(Some(self.levels.len() as u64 - 1))
    }

    fn tree(&self) -> &Tree {
        &self.tree
    }

    fn cost(&self, node: Node) -> u64 {
        self.levels.partition_point(|&first| first <= node as usize) as u64 - 1
    }
}
