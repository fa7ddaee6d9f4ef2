//! The moves of a lone piece as operator schemas: a small pattern that repeats at every place on
//! the board, however large that is.
//!
//! A plane is all of a state but its place. An edge leads from one plane to another, a fixed
//! offset away, at a fixed cost, wherever its mask holds. A slide or a wander passes for nothing
//! through a plane of its own, on which the piece is under way, and is judged and paid for as it
//! stops. Long moves that few places allow are left out of the pattern, as [`Portals`].

mod builder;
mod cases;
mod mask;
mod portals;
mod states;

use std::ops::Range;

use hashbrown::HashMap;
use indexmap::IndexMap;

use self::builder::Builder;
use self::cases::{Assumptions, Splitter};
pub use self::mask::{ALWAYS, Extent, Formula, Layer, LineMap, Mask, Masks, NEVER, Spot, line_map};
pub use self::portals::Portals;
use self::portals::{Site, Witness};
pub use self::states::{Planes, add_every_plane, node, obstacle, starts};
use crate::board::Offset;
use crate::model::{FormId, Model};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Plane {
    pub form: FormId,
    pub numbers: Vec<i64>,
    /// The transitions that the piece is repeating, among those that leave its form.
    pub under_way: Option<Range<usize>>,
}

/// A plane and a place: the middle of the box round the piece, which a turn moves least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    pub plane: usize,
    pub at: Offset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub by: Offset,
    pub cost: u64,
}

/// What is held for each plane is only known once that has been opened.
#[derive(Default)]
pub struct Schemas {
    pub planes: Planes,
    /// For each plane, the indices of its edges.
    leaving: Vec<Option<Range<usize>>>,
    /// Each with a mask on the place that it leads to.
    pub edges: IndexMap<Edge, Mask, foldhash::fast::FixedState>,
    /// For each plane, where its states exist, and where they are goals.
    pub exists: Vec<Mask>,
    pub goals: Vec<Mask>,
    /// For each plane, where its states are goals or may have portals.
    pub watched: Vec<Mask>,
    pub masks: Masks,
    pub assumptions: Assumptions,
    sites: Vec<Site>,
    /// For each plane, where no prune rule that ignores the move forbids arriving.
    arrivals: HashMap<Plane, Mask>,
    pub flat_cost: Option<u64>,
    rare: u32,
}

/// Where a piece's place lies from its anchor.
fn middle(model: &Model, form: FormId) -> Offset {
    let (low, high) = model.mechanics.form(form).shape.bounds();
    Offset::new(high.row / 2, (low.column + high.column).div_euclid(2))
}

impl Schemas {
    /// With a `flat_cost`, every move costs just that. A set of cells is rare if it has fewer than
    /// `rare`.
    pub fn new(flat_cost: Option<u64>, rare: u32) -> Self {
        Self { flat_cost, rare, ..Self::default() }
    }

    /// Opens the `known` planes, which come first, and all that they lead to, if those are at most
    /// `most`.
    pub fn close(&mut self, model: &Model, known: &Planes, most: usize) -> Option<()> {
        self.planes.clone_from(known);
        let mut plane = 0;
        while plane < self.planes.len() {
            self.open(model, plane).filter(|()| self.planes.len() <= most)?;
            plane += 1;
        }
        Some(())
    }

    /// Works out a plane's states and edges. If it has none of that form, the schemas are spoilt.
    #[inline]
    pub fn open(&mut self, model: &Model, index: usize) -> Option<()> {
        let is_open = self.leaving.get(index).is_some_and(Option::is_some);
        if is_open { Some(()) } else { self.build(model, index) }
    }

    fn build(&mut self, model: &Model, index: usize) -> Option<()> {
        let Self { planes, edges, sites, arrivals, masks, assumptions, .. } = self;
        let (plane, first_edge, first_site) = (planes[index].clone(), edges.len(), sites.len());
        let (splitter, flat_cost) =
            (Splitter::new(model, masks, assumptions, self.rare), self.flat_cost);
        let mut builder =
            Builder { model: *model, flat_cost, splitter, planes, edges, sites, arrivals };
        builder.edges_from(index, &plane)?;
        let (exists, goal) = builder.states_of(&plane)?;
        let watched = sites[first_site..].iter().fold(goal, |watched, site| {
            let Witness { cells, lacks, at } = site.witness;
            let (has, on_grid) = (masks.has(Layer::Fixed(cells), at), masks.has(Layer::Grid, at));
            let here = if lacks { masks.and_not(on_grid, has) } else { has };
            masks.or(watched, here)
        });
        self.leaving.resize(planes.len(), None);
        self.leaving[index] = Some(first_edge..edges.len());
        for (list, mask) in
            [(&mut self.exists, exists), (&mut self.goals, goal), (&mut self.watched, watched)]
        {
            list.resize(planes.len(), NEVER);
            list[index] = mask;
        }
        Some(())
    }

    /// The indices of the edges from an open plane.
    #[inline]
    pub fn leaving(&self, plane: usize) -> Range<usize> {
        self.leaving[plane].clone().unwrap_or_default()
    }
}
