//! Goes between the nodes of the schemas and the states of the model.

use indexmap::IndexSet;

use super::{Node, Plane, Schemas, middle};
use crate::board::{Bits, Offset};
use crate::model::{Gait, Model, Placement, Position, State, Transition, Vars};
use crate::search::replay::{Effects, Hop, Route};
use crate::search::{Budget, Limit};

pub type Planes = IndexSet<Plane, foldhash::fast::FixedState>;

/// Why the model has no schemas, as far as a glance can tell. It has no `trail`, `spelled`, `pick`
/// or var of cells.
pub fn obstacle(model: &Model) -> Option<&'static str> {
    let Model { logic, mechanics, .. } = model;
    let is_alone = match (model.pieces, &logic.supplies[..]) {
        ([], [supply]) => (supply.least, supply.most) == (1, 1),
        (pieces, supplies) => pieces.len() == 1 && supplies.is_empty(),
    };
    let keeps_one = |step: &Transition| {
        step.removes.len() > 1 || (step.removes.len(), step.adds.len()) == (1, 1)
    };
    // Offsets round a piece must name different cells, and a slide would need to know its start.
    let is_short = |step: &Transition| {
        let is_near = |at: &Offset| {
            4 * at.row.unsigned_abs() < logic.size.height
                && 4 * at.column.unsigned_abs() < logic.size.width
        };
        matches!(logic.moves[step.rule].gait(), Gait::Step | Gait::Wander)
            && step.needs.iter().chain(step.adds.iter().map(|part| &part.at)).all(is_near)
    };
    if logic.moves.is_empty() {
        Some("there are no moves")
    } else if !is_alone || !mechanics.transitions.iter().all(keeps_one) {
        Some("there is not always exactly one piece")
    } else if logic.wraps && !mechanics.transitions.iter().all(is_short) {
        Some("a move may go far round the board")
    } else {
        None
    }
}

/// The starts, and their planes.
pub fn starts(model: &Model, budget: &Budget) -> Result<(Planes, Vec<Node>), Limit> {
    let laid = model.logic.supplies.iter().flat_map(|supply| {
        let within = &model.fixed[supply.within];
        let forms = &model.mechanics.supplied[0];
        let each = move |anchor| forms.iter().map(move |&form| Placement { anchor, form });
        within.cells().flat_map(each).filter(|&piece| model.lies_within(piece, within))
    });
    let (mut planes, mut nodes) = (Planes::default(), Vec::new());
    let (mut position, mut meter) = (Position::new(model), budget.meter(1024));
    for piece in model.pieces.iter().copied().chain(laid) {
        meter.pause()?;
        if position.start(&[piece]).is_ok() {
            nodes.push(node(model, &mut planes, piece, position.vars()));
        }
    }
    Ok((planes, nodes))
}

/// Adds a plane for each value of the vars, so that no jump can lead to a new one.
pub fn add_every_plane(model: &Model, planes: &mut Planes) {
    let mut all = vec![Vec::new()];
    for (low, high) in model.logic.vars.iter().filter_map(|var| var.slot.range()) {
        let longer = |some: &Vec<i64>| {
            (low..=high).map(|one| [&some[..], &[one]].concat()).collect::<Vec<_>>()
        };
        all = all.iter().flat_map(longer).collect();
    }
    for form in 0..model.mechanics.forms.len() as u32 {
        planes.extend(all.iter().map(|numbers| Plane {
            form,
            numbers: numbers.clone(),
            under_way: None,
        }));
    }
}

/// The node of a state, whose plane is added if it is new.
pub fn node(model: &Model, planes: &mut Planes, piece: Placement, vars: Vars) -> Node {
    let plane = Plane { form: piece.form, numbers: vars.numbers, under_way: None };
    let at = model.size().position(piece.anchor) + middle(model, piece.form);
    Node { plane: planes.insert_full(plane).0, at }
}

impl Schemas {
    fn placement(&self, model: &Model, node: Node) -> Placement {
        let form = self.planes[node.plane].form;
        let anchor = model.size().cell(node.at - middle(model, form));
        Placement { anchor: anchor.expect("a state's piece is on the grid"), form }
    }

    fn vars(&self, node: Node) -> Vars {
        Vars { numbers: self.planes[node.plane].numbers.clone(), sets: Vec::new() }
    }

    pub fn state(&self, model: &Model, node: Node) -> State {
        let pieces = [self.placement(model, node)][..].into();
        State { pieces, vars: self.vars(node), ..State::default() }
    }

    /// The route along some nodes, which are given from the last to the first.
    pub fn route(&self, model: &Model, mut way: Vec<Node>) -> Route {
        way.retain(|node| self.planes[node.plane].under_way.is_none());
        let hops = way.windows(2).rev().map(|pair| {
            let [after, before] = [pair[0], pair[1]].map(|node| self.placement(model, node));
            let effects = (!model.logic.vars.is_empty())
                .then(|| Effects { vars: Some(self.vars(pair[0])), ..Effects::default() }.into());
            Hop { effects, ..Hop::between(&[before], &[after]) }
        });
        Route::new(vec![self.placement(model, way[way.len() - 1])], hops.collect())
    }
}
