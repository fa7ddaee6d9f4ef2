//! Portals: the moves that the schemas leave out, one by one.
//!
//! Such a move needs the piece at a fixed offset from a cell of a small set. That names all the
//! states that could have one, and `Position` is asked what their moves are.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::states::{Planes, node};
use super::{Node, Schemas, middle};
use crate::board::{Bits, CellSet, Offset};
use crate::model::{FixedId, Model, Position};

/// Holds where the cell at an offset is one of `cells`, or is not if it `lacks`. That is rare.
#[derive(Clone, Copy)]
pub struct Witness {
    pub cells: FixedId,
    pub lacks: bool,
    pub at: Offset,
}

/// On this plane, this rule may have a move that was left out where the witness holds.
pub struct Site {
    pub plane: usize,
    pub rule: usize,
    pub witness: Witness,
}

#[derive(Default)]
pub struct Portals {
    /// For each state at a site: whether it is a goal, and where its portals lead, at what cost.
    pub exits: BTreeMap<Node, (bool, Vec<(Node, u64)>)>,
}

impl Portals {
    /// If there are sites, fills `planes` with those of the schemas and any others that portals
    /// lead to. `None` if there are more than about `most` moves to try.
    pub fn new(model: &Model, schemas: &Schemas, planes: &mut Planes, most: u32) -> Option<Self> {
        let (mut portals, size, left) = (Self::default(), model.size(), Cell::new(most));
        let go_on = || left.get().checked_sub(1).map(|fewer| left.set(fewer)).ok_or(());
        for site in &schemas.sites {
            if planes.is_empty() {
                planes.clone_from(&schemas.planes);
            }
            let (form, mut position) = (schemas.planes[site.plane].form, Position::new(model));
            let Witness { cells, lacks, at } = site.witness;
            let all = if lacks { size.everywhere() } else { CellSet::default() };
            let marked = all.xor(&model.fixed[cells]);
            for place in marked.cells().filter_map(|cell| model.geometry().beyond(cell, -at)) {
                let from = Node { plane: site.plane, at: size.position(place) };
                let mut under = model.mechanics.form(form).shape.at(from.at - middle(model, form));
                if under.all(|at| size.cell(at).is_some_and(|cell| !model.walls().contains(cell))) {
                    position.load(&schemas.state(model, from));
                    let exits = portals.exits.entry(from).or_default();
                    exits.0 = position.is_goal();
                    for (played, after) in position.try_successors(|_, _| {}, go_on).ok()? {
                        if played.rule == site.rule {
                            let to = node(model, planes, after.pieces[0], after.vars);
                            exits.1.push((to, schemas.flat_cost.unwrap_or(played.cost)));
                        }
                    }
                }
            }
        }
        Some(portals)
    }

    /// Each portal's beginning, end and cost.
    pub fn each(&self) -> impl Iterator<Item = (Node, Node, u64)> {
        let exits = self.exits.iter();
        exits.flat_map(|(&from, (_, exits))| exits.iter().map(move |&(to, cost)| (from, to, cost)))
    }
}
