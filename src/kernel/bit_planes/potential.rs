//! A lower bound on costs from progress in one direction, which makes moves that way free.
//!
//! Each node gets a height: a multiple of how far along the direction it lies, and a constant for
//! its plane. An edge's reduced cost is its cost, scaled, less the height that it gains. Heights
//! are chosen so that no reduced cost is negative. Along any way the gains add up to the difference
//! between the heights of its ends, so between two nodes the way of least reduced cost is the way
//! of least cost.

use crate::board::Offset;
use crate::task::schema::{Edge, Node, Portals, Schemas};

/// With greater costs, scaled sums might not fit in 64 bits.
const MAX_COST: u64 = 1 << 16;

pub struct Potential {
    pub direction: Offset,
    /// What a cost is multiplied by, and the height of one unit of progress.
    pub scale: i64,
    rise: i64,
    bases: Vec<i64>,
}

impl Potential {
    /// The steepest: `rise / scale` is the least cost of a unit of progress round any cycle.
    pub fn new(schemas: &Schemas, direction: Offset) -> Self {
        let edges: Vec<Edge> = schemas.edges.keys().copied().collect();
        let (dearest, planes) = (edges.iter().map(|edge| edge.cost).max(), schemas.planes.len());
        let usable = dearest.filter(|&cost| cost <= MAX_COST && direction != Offset::ZERO);
        let rise = usable.map_or(0, |cost| cost as i64 * planes as i64);
        let mut potential = Self { direction, scale: 1, rise, bases: vec![0; planes] };
        while let Some(cycle) = potential.settle(&edges) {
            potential.rise = cycle.iter().map(|edge| edge.cost as i64).sum();
            potential.scale = cycle.iter().map(|edge| potential.progress(edge.by)).sum();
        }
        potential
    }

    /// Bellman and Ford's method: finds bases that leave no reduced cost negative, or else a cycle
    /// whose reduced costs add up to less than nothing.
    fn settle(&mut self, edges: &[Edge]) -> Option<Vec<Edge>> {
        self.bases.fill(0);
        let mut lowered_by: Vec<Option<Edge>> = vec![None; self.bases.len()];
        let mut last = None;
        for _ in 0..=self.bases.len() {
            last = None;
            for edge in edges {
                let reduced_cost = self.reduced_cost(edge);
                if reduced_cost < 0 {
                    self.bases[edge.to] += reduced_cost;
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

    pub fn reduced_cost(&self, edge: &Edge) -> i64 {
        let from = Node { plane: edge.from, at: Offset::ZERO };
        self.reduced((from, Node { plane: edge.to, at: edge.by }, edge.cost))
    }

    /// The reduced cost of a move from one node to another.
    pub fn reduced(&self, (from, to, cost): (Node, Node, u64)) -> i64 {
        self.scale * cost as i64 - (self.height(to) - self.height(from))
    }

    /// Whether it is a lower bound with the portals too: none may gain more height than it pays
    /// for.
    pub fn survives(&self, portals: &Portals) -> bool {
        let is_flat = self.direction == Offset::ZERO;
        is_flat || portals.each().all(|portal| portal.2 <= MAX_COST && self.reduced(portal) >= 0)
    }
}
