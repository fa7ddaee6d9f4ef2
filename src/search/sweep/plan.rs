//! A network laid out for tiles: all that the boards of one puzzle share.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::guard::{ALWAYS, Guard};
use super::network::{Edge, Network};
use super::slope::Slope;
use super::stencil::Stencil;
use super::window::Tiling;
use crate::board::Offset;

/// A tile is a run of windows: for each plane, the places that exist and have not been reached;
/// the guards of the edges; for each plane, the places that are waiting to be taken up; and, in a
/// tile that has goals, those of each plane.
pub struct Plan {
    pub network: Network,
    pub tiling: Tiling,
    /// The guards of the edges, other than `ALWAYS`.
    guards: IndexSet<Guard>,
    /// Decides the first two parts of a tile, and the last.
    pub terrain: Stencil,
    pub goals: Stencil,
}

/// One edge, as an operation on windows.
#[derive(Clone, Copy)]
pub struct Stroke {
    /// An index into the copies of the front: for each plane, one moved by each number of rows,
    /// and all moved left by the margin.
    pub source: u32,
    pub rightwards: u32,
    /// An index into the tile.
    pub guard: u32,
}

/// The edges that lead to one plane at one toll.
pub struct Bundle {
    pub to: usize,
    pub strokes: Vec<Stroke>,
}

/// The edges by their tolls on one slope.
pub struct Schedule {
    pub slope: Slope,
    pub free: Vec<Bundle>,
    pub tolled: Vec<(u64, Vec<Bundle>)>,
}

impl Plan {
    pub fn new(network: Network) -> Option<Self> {
        let tiling = Tiling::new(network.edges.keys().map(|edge| edge.by))?;
        let guards: IndexSet<Guard> =
            network.edges.values().copied().filter(|&guard| guard != ALWAYS).collect();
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

    /// How many copies of each plane's front there are.
    #[inline(always)]
    pub fn copies(&self) -> usize {
        2 * self.tiling.margin.row as usize + 1
    }

    /// Where in a tile an edge's guard is, unless it always holds.
    pub fn guard_of(&self, edge: &Edge) -> Option<usize> {
        Some(self.planes() + self.guards.get_index_of(&self.network.edges[edge])?)
    }

    pub fn schedule(&self, direction: Offset) -> Schedule {
        let slope = Slope::new(&self.network, direction);
        let mut tolls = BTreeMap::<u64, BTreeMap<usize, Vec<Stroke>>>::new();
        for edge in self.network.edges.keys() {
            let by = edge.by + self.tiling.margin;
            let stroke = Stroke {
                source: (edge.from * self.copies()) as u32 + by.row as u32,
                rightwards: by.column as u32,
                // Every edge is narrowed to the places not yet reached in any case.
                guard: self.guard_of(edge).unwrap_or(edge.to) as u32,
            };
            let toll = slope.toll(edge) as u64;
            tolls.entry(toll).or_default().entry(edge.to).or_default().push(stroke);
        }
        let bundles = |planes: BTreeMap<_, _>| {
            planes.into_iter().map(|(to, strokes)| Bundle { to, strokes }).collect()
        };
        let free = tolls.remove(&0).map_or_else(Vec::new, bundles);
        let tolled = tolls.into_iter().map(|(toll, planes)| (toll, bundles(planes))).collect();
        Schedule { slope, free, tolled }
    }
}
