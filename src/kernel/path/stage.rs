//! Shows the lone piece, and a move of it, to the evaluator.

use super::moves::Edge;
use super::reading::Way;
use crate::board::{Bits, Cell, CellSet, Size};
use crate::model::{Cells, Evaluator, KindId, Model, Reads, Scene, Tally, Truth};

pub struct Stage<'a, S: Bits> {
    pub evaluator: Evaluator<'a, S>,
    pub scene: Scene<S>,
    kind: KindId,
    size: Size,
}

impl<'a, S: Bits> Stage<'a, S> {
    pub fn new(model: &Model<'a>, evaluator: Evaluator<'a, S>) -> Self {
        let kind = model.mechanics.form(0).kind;
        let kinds = vec![S::default(); model.logic.kinds.len()];
        let scene = Scene { kinds, pieces: vec![(kind, S::default())], ..Scene::default() };
        Self { evaluator, scene, kind, size: model.size() }
    }

    #[inline]
    pub fn stand(&mut self, cell: Cell) {
        self.scene.kinds[self.kind] = S::single(cell);
        self.scene.pieces[0].1 = S::single(cell);
    }

    /// Fills in those names of a move that are `wanted`.
    #[inline]
    pub fn describe(&mut self, from: Cell, edge: &Edge, way: &Way, wanted: Reads) {
        let scene = &mut self.scene;
        if wanted.contains(Reads::FROM) {
            scene.from = S::single(from);
        }
        if wanted.contains(Reads::TO) {
            scene.to = S::single(edge.to);
        }
        if wanted.contains(Reads::ENTERED) {
            scene.entered = S::default();
            edge.entered().for_each(|cell| scene.entered.insert(cell));
        }
        if wanted.contains(Reads::AHEAD) {
            let ahead = way.heading.and_then(|by| self.size.step(edge.to, by));
            scene.ahead = ahead.map_or_else(S::default, S::single);
        }
        if wanted.contains(Reads::REVISIT) {
            scene.revisit = edge.entered().any(|cell| scene.trail.contains(cell));
        }
    }

    #[inline]
    pub fn all_hold(&self, conditions: &[Truth]) -> bool {
        conditions.iter().all(|condition| self.evaluator.holds(condition, &self.scene))
    }
}

impl<'a> Stage<'a, CellSet> {
    pub fn borrowing(model: &Model<'a>) -> Self {
        Self::new(model, Evaluator::borrowing(model.board, model.fixed))
    }
}

/// Those of `cells` on which the piece meets conditions that read nothing but its place.
pub fn places(model: &Model, mut cells: CellSet, conditions: &[Truth]) -> CellSet {
    let kind = model.mechanics.form(0).kind;
    let is_piece = |cells: &Cells| matches!(cells, Cells::Kinds(kinds) if kinds.contains(&kind));
    for condition in conditions {
        let tally = Tally::of(condition).filter(|tally| is_piece(&tally.subject));
        cells = if let Some(tally @ Tally { region: Some(region), .. }) = tally {
            let ((low, high), region) = (tally.bounds(model), &model.fixed[region]);
            match [0, 1].map(|inside| (low..=high).contains(&inside)) {
                [true, true] => cells,
                [true, false] => cells.minus(region),
                [false, true] => cells.intersection(region),
                [false, false] => CellSet::default(),
            }
        } else {
            let mut stage = Stage::borrowing(model);
            let meets = |&cell: &Cell| {
                stage.stand(cell);
                stage.all_hold(std::slice::from_ref(condition))
            };
            cells.cells().filter(meets).collect()
        };
    }
    cells
}
