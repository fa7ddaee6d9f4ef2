//! Schemas laid out for tiles: all that the boards of one puzzle share.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::dense;
use super::potential::Potential;
use super::shifts::Shifts;
use super::stencil::Stencil;
use super::tiling::Tiling;
use crate::board::Offset;
use crate::model::Model;
use crate::task::schema::{ALWAYS, Mask, NEVER};
use crate::task::schema::{Edge, Portals, Schemas};

/// A tile is a run of windows: for each plane, the places that exist and have not been reached;
/// the masks of the edges; for each plane, the places that are waiting to be taken up; and, in a
/// tile that has goals, those of each plane.
pub struct Layout {
    pub schemas: Schemas,
    pub tiling: Tiling,
    /// The masks of the edges, other than `ALWAYS`; with `NEVER` if the edges can be dense.
    masks: IndexSet<Mask>,
    /// Decides the first two parts of a tile, and the last.
    pub terrain: Stencil,
    pub goals: Stencil,
    /// For each direction of a potential, once a board has called for it.
    buckets: [OnceCell<Buckets>; 9],
}

/// The edges by their reduced costs on one potential.
pub struct Buckets {
    pub potential: Potential,
    pub free: Shifts,
    pub paid: Vec<(u64, Shifts)>,
}

impl Buckets {
    /// The edges and their cost, if a search of them and of the portals is breadth first.
    pub fn uniform(&self, portals: &Portals) -> Option<&(u64, Shifts)> {
        let [edges] = &self.paid[..] else { return None };
        let is_in_step = |(_, _, cost): (_, _, u64)| cost > 0 && cost.is_multiple_of(edges.0);
        let is_flat = self.potential.direction == Offset::ZERO && self.free.bundles.is_empty();
        (is_flat && portals.each().all(is_in_step)).then_some(edges)
    }
}

impl Layout {
    pub const MOST_PLANES: usize = 256;

    /// Whether tiles can hold some closed schemas.
    pub fn suits(schemas: &Schemas, model: &Model) -> bool {
        !model.logic.wraps
            && schemas.masks.maps.is_empty()
            && schemas.planes.len() <= Self::MOST_PLANES
            && schemas.edges.len() <= 16 * Self::MOST_PLANES
            && Tiling::new(schemas.edges.keys().map(|edge| edge.by)).is_some()
    }

    pub fn new(schemas: Schemas) -> Self {
        let tiling = Tiling::new(schemas.edges.keys().map(|edge| edge.by)).expect("they suit");
        let mut masks: IndexSet<Mask> =
            schemas.edges.values().copied().filter(|&mask| mask != ALWAYS).collect();
        let is_small = schemas.planes.len() <= dense::MAX_PLANES && masks.len() <= dense::MAX_MASKS;
        if is_small && tiling.margin == Offset::new(1, 1) {
            masks.insert(NEVER);
        }
        let terrain: Vec<Mask> = schemas.exists.iter().chain(&masks).copied().collect();
        let [terrain, goals] =
            [&terrain, &schemas.watched].map(|wanted| Stencil::new(&schemas.masks, wanted));
        Self { schemas, tiling, masks, terrain, goals, buckets: Default::default() }
    }

    #[inline(always)]
    pub fn planes(&self) -> usize {
        self.schemas.planes.len()
    }

    /// Where in a tile the waiting places begin.
    #[inline(always)]
    pub fn waiting(&self) -> usize {
        self.planes() + self.masks.len()
    }

    /// The length of a tile without goals.
    #[inline(always)]
    pub fn tile_length(&self) -> usize {
        self.waiting() + self.planes()
    }

    /// How many visits to tiles take about as long as so many shifts.
    pub fn visits_for(&self, shifts: usize) -> usize {
        shifts.div_ceil(self.schemas.edges.len() + self.planes() + 8)
    }

    /// Where in a tile an edge's mask is, unless it always holds.
    pub fn mask_of(&self, edge: &Edge) -> Option<usize> {
        Some(self.planes() + self.masks.get_index_of(&self.schemas.edges[edge])?)
    }

    /// Each part of the direction is -1, 0 or 1.
    pub fn buckets(&self, direction: Offset) -> &Buckets {
        let index = (3 * direction.row + direction.column + 4) as usize;
        self.buckets[index].get_or_init(|| self.sort(direction))
    }

    fn sort(&self, direction: Offset) -> Buckets {
        let potential = Potential::new(&self.schemas, direction);
        let mut by_cost = BTreeMap::<u64, Vec<_>>::new();
        for edge in self.schemas.edges.keys() {
            // Every edge is narrowed to the places not yet reached in any case.
            let mask = self.mask_of(edge).unwrap_or(edge.to);
            by_cost.entry(potential.reduced_cost(edge) as u64).or_default().push((*edge, mask));
        }
        let never = self.masks.get_index_of(&NEVER).map(|index| (self.planes() + index) as u8);
        let shifts = |edges: Vec<_>| Shifts::new(&edges, &self.tiling, never);
        let free = shifts(by_cost.remove(&0).unwrap_or_default());
        let paid = by_cost
            .into_iter()
            .map(|(reduced_cost, edges)| (reduced_cost, shifts(edges)))
            .collect();
        Buckets { potential, free, paid }
    }
}
