//! The states that a search has kept, each with the way that led to it.

use super::successors::Successors;
use super::{Budget, Limit};

pub type Node = u32;

pub struct Tree {
    pub width: usize,
    pub keys: Vec<u64>,
    /// A start has itself.
    pub parents: Vec<Node>,
    /// The operator that led to each.
    pub lasts: Vec<u32>,
}

impl Tree {
    /// With room for a small search, since a batch may have a great many.
    pub fn new(width: usize) -> Self {
        let (keys, parents, lasts) =
            (Vec::with_capacity(128), Vec::with_capacity(128), Vec::with_capacity(128));
        Self { width, keys, parents, lasts }
    }

    pub fn len(&self) -> usize {
        self.parents.len()
    }

    pub fn key(&self, node: Node) -> &[u64] {
        &self.keys[node as usize * self.width..][..self.width]
    }

    /// Adds some successors, given the node of each index into their batch.
    #[inline]
    pub fn extend(
        &mut self,
        successors: &Successors,
        parent: impl Fn(u32) -> Node,
        budget: &Budget,
    ) -> Result<(), Limit> {
        Node::try_from(self.len() + successors.len()).map_err(|_| Limit::Memory)?;
        budget.grow(&mut self.keys, successors.keys.len())?;
        budget.grow(&mut self.parents, successors.len())?;
        budget.grow(&mut self.lasts, successors.len())?;
        self.keys.extend(&successors.keys);
        self.parents.extend(successors.parents.iter().map(|&index| parent(index)));
        self.lasts.extend(&successors.operators);
        Ok(())
    }

    /// The states from a start to a node.
    pub fn path(&self, node: Node) -> Vec<u64> {
        let parent =
            |&node: &Node| Some(self.parents[node as usize]).filter(|&parent| parent != node);
        let backwards: Vec<Node> = std::iter::successors(Some(node), parent).collect();
        backwards.into_iter().rev().flat_map(|node| self.key(node)).copied().collect()
    }
}

/// A search that meets every state that it can reach, and the cheapest first if it minds costs.
pub trait Exploration {
    /// Goes on for a while, and replaces `goals` by those that it met. Returns the least that they
    /// and any later goal cost, or `None` if there is nothing left.
    fn advance(&mut self, goals: &mut Vec<Node>) -> Result<Option<u64>, Limit>;

    fn tree(&self) -> &Tree;

    /// The cost of the way to a node.
    fn cost(&self, node: Node) -> u64;
}
