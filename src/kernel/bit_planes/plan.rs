//! A network laid out for tiles: all that the boards of one puzzle share.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::dense;
use super::guard::{ALWAYS, Guard, NEVER};
use super::network::{Edge, Network};
use super::slope::Slope;
use super::stencil::Stencil;
use super::strokes::Strokes;
use super::tiling::Tiling;
use crate::board::Offset;

/// A tile is a run of windows: for each plane, the places that exist and have not been reached;
/// the guards of the edges; for each plane, the places that are waiting to be taken up; and, in a
/// tile that has goals, those of each plane.
pub struct Plan {
    pub network: Network,
    pub tiling: Tiling,
    /// The guards of the edges, other than `ALWAYS`; with `NEVER` if the edges can be dense.
    guards: IndexSet<Guard>,
    /// Decides the first two parts of a tile, and the last.
    pub terrain: Stencil,
    pub goals: Stencil,
}

/// The edges by their tolls on one slope.
pub struct Schedule {
    pub slope: Slope,
    pub free: Strokes,
    pub tolled: Vec<(u64, Strokes)>,
}

impl Schedule {
    /// The edges and their toll, if a search of them is breadth first.
    pub fn uniform(&self) -> Option<&(u64, Strokes)> {
        let is_flat = self.slope.direction == Offset::ZERO;
        self.tolled
            .first()
            .filter(|_| is_flat && self.tolled.len() == 1 && self.free.bundles.is_empty())
    }
}

impl Plan {
    pub fn new(network: Network) -> Option<Self> {
        let tiling = Tiling::new(network.edges.keys().map(|edge| edge.by))?;
        let mut guards: IndexSet<Guard> =
            network.edges.values().copied().filter(|&guard| guard != ALWAYS).collect();
        let is_small =
            network.planes.len() <= dense::MAX_PLANES && guards.len() <= dense::MAX_GUARDS;
        if is_small && tiling.margin == Offset::new(1, 1) {
            guards.insert(NEVER);
        }
        let terrain: Vec<Guard> = network.exists.iter().chain(&guards).copied().collect();
        let [terrain, goals] =
            [&terrain, &network.goals].map(|wanted| Stencil::new(&network.guards, wanted));
        Some(Self { network, tiling, guards, terrain, goals })
    }

    #[inline(always)]
    pub fn planes(&self) -> usize {
        self.network.planes.len()
    }

    /// Where in a tile the waiting places begin.
    #[inline(always)]
    pub fn waiting(&self) -> usize {
        self.planes() + self.guards.len()
    }

    /// The length of a tile without goals.
    #[inline(always)]
    pub fn tile_length(&self) -> usize {
        self.waiting() + self.planes()
    }

    /// How many visits to tiles take about as long as so many strokes.
    pub fn visits_for(&self, strokes: usize) -> usize {
        strokes.div_ceil(self.network.edges.len() + self.planes() + 8)
    }

    /// Where in a tile an edge's guard is, unless it always holds.
    pub fn guard_of(&self, edge: &Edge) -> Option<usize> {
        Some(self.planes() + self.guards.get_index_of(&self.network.edges[edge])?)
    }

    pub fn schedule(&self, direction: Offset) -> Schedule {
        let slope = Slope::new(&self.network, direction);
        let mut tolls = BTreeMap::<u64, Vec<_>>::new();
        for edge in self.network.edges.keys() {
            // Every edge is narrowed to the places not yet reached in any case.
            let guard = self.guard_of(edge).unwrap_or(edge.to);
            tolls.entry(slope.toll(edge) as u64).or_default().push((*edge, guard));
        }
        let never = self.guards.get_index_of(&NEVER).map(|index| (self.planes() + index) as u8);
        let strokes = |edges: Vec<_>| Strokes::new(&edges, &self.tiling, never);
        let free = strokes(tolls.remove(&0).unwrap_or_default());
        let tolled = tolls.into_iter().map(|(toll, edges)| (toll, strokes(edges))).collect();
        Schedule { slope, free, tolled }
    }
}
