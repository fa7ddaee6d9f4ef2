//! Takes a plan of a simplified model back to the model as it was written.
//!
//! What was dropped never forbids a move that was kept, so the same moves can be played, and the
//! replay works out what they do to the dropped vars.

use super::Solution;
use super::replay::{Route, replay_as};
use crate::model::Model;
use crate::task::Lifting;

/// The solution of `original` that a route stands for, or what is wrong with it.
pub fn replay_lifted(
    original: &Model,
    lifting: &Lifting,
    mut route: Route,
) -> Result<Solution, &'static str> {
    let moved = route.hops.iter_mut().flat_map(|hop| hop.removed.iter_mut().chain(&mut hop.added));
    for piece in route.start.iter_mut().chain(moved) {
        *piece = lifting.lifted(*piece);
    }
    let placed = original.pieces.iter().copied();
    let walled: Vec<_> = placed.filter(|&piece| lifting.lowered(piece).is_none()).collect();
    route.start.extend(&walled);
    for effects in route.hops.iter_mut().filter_map(|hop| hop.effects.as_mut()) {
        effects.entered.take_if(|_| !lifting.tracks_entered);
        effects.rule = effects.rule.map(|rule| lifting.original_rule(rule));
        for piece in effects.action.iter_mut().flatten().flatten() {
            *piece = lifting.lifted(*piece);
        }
        // The original's trail also holds the cells of the pieces that became walls.
        if let Some(trail) = &mut effects.trail {
            trail.extend(walled.iter().flat_map(|&piece| original.cells(piece)));
        }
    }
    replay_as(original, route, Some(lifting))
}
