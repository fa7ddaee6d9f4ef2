//! The ways that pieces go: the single steps of a move, and the path of a lone piece.

use indexmap::IndexMap;
use smallvec::{SmallVec, smallvec};

use super::shifts_pieces;
use crate::board::{Bits, Cell, CellSet, Direction, Offset};
use crate::model::{Gait, Model, Motion, Move, Placement};
use crate::search::Solution;

/// Empty unless the move is a step, a slide or a wander. `occupied` is as it was before.
pub fn way(model: &Model, played: &Move, occupied: &CellSet) -> SmallVec<[Offset; 2]> {
    let motion = played.transition.map(|index| model.mechanics.transitions[index].motion);
    let (Some(Motion::Step(by)), &[from], &[to]) = (motion, &played.removed[..], &played.added[..])
    else {
        return SmallVec::new();
    };
    if model.logic.moves[played.rule].gait() == Gait::Wander {
        return wander(model, played.rule, from, to.anchor, occupied);
    }
    let anchors =
        std::iter::successors(Some(from.anchor), |&cell| model.geometry().beyond(cell, by));
    smallvec![by; 1 + anchors.skip(1).take_while(|&cell| cell != to.anchor).count()]
}

/// From one cell to another, over the rim if that is joined and nearer. A tie goes as the move does.
pub fn displacement(model: &Model, played: &Move, from: Cell, to: Cell) -> Offset {
    let (size, heading) = (model.size(), model.logic.moves[played.rule].heading);
    let (by, heading) = (size.position(to) - size.position(from), heading.map(Direction::offset));
    let nearest = |by: i32, side: u32, heading: i32| {
        let round = by - by.signum() * side as i32;
        let is_nearer = (round.abs(), -round * heading) < (by.abs(), -by * heading);
        if model.logic.wraps && is_nearer { round } else { by }
    };
    let Offset { row, column } = heading.unwrap_or_default();
    Offset::new(nearest(by.row, size.height, row), nearest(by.column, size.width, column))
}

/// A way of the fewest steps, found breadth first.
fn wander(
    model: &Model,
    rule: usize,
    piece: Placement,
    end: Cell,
    occupied: &CellSet,
) -> SmallVec<[Offset; 2]> {
    let (geometry, own) = (model.geometry(), model.covered(&[piece]));
    let is_free =
        |cell| own.contains(cell) || !occupied.contains(cell) && !model.walls().contains(cell);
    let transitions = model.mechanics.leaving[piece.form as usize].iter();
    let steps = transitions.map(|&index| &model.mechanics.transitions[index]);
    let mut arrivals = IndexMap::from([(piece.anchor, Offset::ZERO)]);
    let mut done = 0;
    while let Some((&at, _)) = arrivals.get_index(done).filter(|_| !arrivals.contains_key(&end)) {
        for step in steps.clone().filter(|step| step.rule == rule) {
            if let Motion::Step(by) = step.motion
                && step.needs.iter().all(|&need| geometry.beyond(at, need).is_some_and(is_free))
                && model.lets_pass(step, model.size().position(at))
                && let Some(next) = geometry.beyond(at, by)
            {
                arrivals.entry(next).or_insert(by);
            }
        }
        done += 1;
    }
    let (mut way, mut at) = (SmallVec::new(), Some(end));
    while let Some(&by) = at.and_then(|at| arrivals.get(&at)).filter(|by| **by != Offset::ZERO) {
        way.push(by);
        at = at.and_then(|at| geometry.beyond(at, -by));
    }
    way.reverse();
    way
}

/// Where a lone piece of one cell stands, at the start and after each move. Nothing if a var
/// starts with cells, which a path on the bare board would not show, or if an effect moves it.
pub fn path(model: &Model, solution: &Solution) -> Option<Vec<Cell>> {
    let &[first] = &solution.start.pieces[..] else { return None };
    if solution.start.vars.sets.iter().any(|cells| !cells.is_empty()) {
        return None;
    }
    let (mut path, mut at) = (vec![first.anchor], first);
    for step in &solution.steps {
        match (&step.played.removed[..], &step.played.added[..]) {
            _ if shifts_pieces(step) => return None,
            ([], []) if step.played.picked().is_none() => {}
            ([_], &[to]) if to.form == first.form => at = to,
            _ => return None,
        }
        path.push(at.anchor);
    }
    (model.shape(first).area() == 1 && path.len() > 1).then_some(path)
}

/// How far the middle of a piece goes, in half cells.
pub fn travel(model: &Model, played: &Move, from: Placement, to: Placement) -> Offset {
    let [start, end] = [from, to].map(|piece| {
        let (low, high) = model.shape(piece).bounds();
        low + high
    });
    let by = match played.transition.map(|index| model.mechanics.transitions[index].motion) {
        Some(Motion::Step(by)) if model.logic.moves[played.rule].gait() == Gait::Step => by,
        _ => displacement(model, played, from.anchor, to.anchor),
    };
    by + by + end - start
}
