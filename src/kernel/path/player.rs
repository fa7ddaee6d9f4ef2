//! Plays a path on a `Position`, for the rules that have to be evaluated along it.

use smallvec::smallvec;

use super::graph::{Arc, Graph};
use crate::board::Cell;
use crate::model::{Model, Motion, Move, Placement, Position, Undo};

pub struct Player<'a> {
    model: Model<'a>,
    pub position: Position<'a>,
    /// For each way of the graph, its rule and a transition that has its step.
    ways: Vec<(usize, Option<usize>)>,
    played: Vec<(Move, Undo)>,
}

impl<'a> Player<'a> {
    pub fn new(model: &Model<'a>, graph: &Graph) -> Self {
        let ways = graph.ways.iter().map(|&(rule, heading)| {
            let mut motions = model.mechanics.transitions.iter().map(|step| step.motion);
            (rule, heading.and_then(|by| motions.position(|motion| motion == Motion::Step(by))))
        });
        Self {
            model: *model,
            position: Position::new(model),
            ways: ways.collect(),
            played: Vec::new(),
        }
    }

    /// Begins a path, if it may begin there.
    pub fn start(&mut self, anchor: Cell) -> bool {
        self.played.clear();
        self.position.start(&[Placement { anchor, form: 0 }]).is_ok()
    }

    /// The move's cost, if it is allowed. If not, nothing has changed.
    pub fn play(&mut self, arc: Arc) -> Option<u64> {
        let ((rule, transition), from) = (self.ways[arc.way as usize], self.position.pieces()[0]);
        let (removed, added) = (smallvec![from], smallvec![Placement { anchor: arc.to, ..from }]);
        let mut played = Move { rule, transition, removed, added, ..Move::default() };
        played.entered.extend(self.model.logic.tracks.entered.then_some(arc.to));
        let (undo, cost) = (self.position.play(&mut played).ok()?, played.cost);
        self.played.push((played, undo));
        Some(cost)
    }

    pub fn take_back(&mut self) {
        if let Some((played, undo)) = self.played.pop() {
            self.position.take_back(&played, undo);
        }
    }
}
