//! A lower bound on costs from progress in one direction, which makes moves that way free.
//!
//! Each node gets a height: a multiple of how far along the direction it lies, and a constant for
//! its plane. An edge's toll is its cost, scaled, less the height that it gains. Heights are chosen
//! so that no toll is negative. Along any way the gains add up to the difference between the
//! heights of its ends, so between two nodes the way of least toll is the way of least cost.

use super::network::{Edge, Network, Node};
use crate::board::Offset;

/// With greater costs, scaled sums might not fit in 64 bits.
const MAX_COST: u64 = 1 << 16;

pub struct Slope {
    pub direction: Offset,
    /// What a cost is multiplied by, and the height of one unit of progress.
    pub scale: i64,
    rise: i64,
    bases: Vec<i64>,
}

impl Slope {
    /// The steepest: `rise / scale` is the least cost of a unit of progress round any cycle.
    pub fn new(network: &Network, direction: Offset) -> Self {
        let edges: Vec<Edge> = network.edges.keys().copied().collect();
        let (dearest, planes) = (edges.iter().map(|edge| edge.cost).max(), network.planes.len());
        let usable = dearest.filter(|&cost| cost <= MAX_COST && direction != Offset::ZERO);
        let rise = usable.map_or(0, |cost| cost as i64 * planes as i64);
        let mut slope = Self { direction, scale: 1, rise, bases: vec![0; planes] };
        while let Some(cycle) = slope.settle(&edges) {
            slope.rise = cycle.iter().map(|edge| edge.cost as i64).sum();
            slope.scale = cycle.iter().map(|edge| slope.progress(edge.by)).sum();
        }
        slope
    }

    /// Bellman and Ford's method: finds bases that leave no toll negative, or else a cycle whose
    /// tolls add up to less than nothing.
    fn settle(&mut self, edges: &[Edge]) -> Option<Vec<Edge>> {
        self.bases.fill(0);
        let mut lowered_by: Vec<Option<Edge>> = vec![None; self.bases.len()];
        let mut last = None;
        for _ in 0..=self.bases.len() {
            last = None;
            for edge in edges {
                let toll = self.toll(edge);
                if toll < 0 {
                    self.bases[edge.to] += toll;
                    (lowered_by[edge.to], last) = (Some(*edge), Some(*edge));
                }
            }
            last?;
        }
        let mut back = std::iter::successors(last, |edge| lowered_by[edge.from]);
        let first = back.nth(self.bases.len())?;
        Some(back.take_while(|edge| *edge != first).chain([first]).collect())
    }

    pub fn progress(&self, by: Offset) -> i64 {
        (self.direction.row * by.row + self.direction.column * by.column).into()
    }

    pub fn height(&self, node: Node) -> i64 {
        self.rise * self.progress(node.at) + self.bases[node.plane]
    }

    pub fn toll(&self, edge: &Edge) -> i64 {
        let gain = self.height(Node { plane: edge.to, at: edge.by }) - self.bases[edge.from];
        self.scale * edge.cost as i64 - gain
    }
}
