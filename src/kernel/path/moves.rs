//! The moves from each cell, with every rule applied that does not depend on the path. They are
//! worked out when a cell is first met, and kept for as long as they stay true.

use super::reading::{Reach, Reading};
use super::stage::{Stage, places};
use crate::board::{Bits, Cell, CellSet};
use crate::model::{Gait, Model, Number, Reads};

/// A move, apart from the cell that it leaves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edge {
    pub to: Cell,
    /// It enters this many cells, each `stride` after the one before.
    pub steps: u16,
    stride: i32,
    /// An index into the ways.
    pub way: u32,
    /// Whether another move lands on the same cell, and so might lead to the same state.
    pub has_twin: bool,
    /// A lower bound, if the rule's cost depends on the path.
    pub cost: u64,
}

impl Edge {
    /// Stands for laying the piece.
    pub fn onto(to: Cell) -> Self {
        Self { to, steps: 1, ..Self::default() }
    }

    #[inline(always)]
    pub fn entered(&self) -> impl Iterator<Item = Cell> + use<> {
        let (to, stride) = (self.to, self.stride);
        (0..i32::from(self.steps)).rev().map(move |back| to.wrapping_add_signed(-back * stride))
    }
}

#[derive(Clone, Default)]
pub struct Moves {
    /// Where the piece may rest.
    pub open: CellSet,
    /// For each cell that has been met, where its moves lie among the `edges`.
    spans: Vec<Option<(u32, u32)>>,
    edges: Vec<Edge>,
}

impl Moves {
    /// On a larger board, moves are quicker to work out again than to fetch.
    const KEPT_AREA: u32 = 1 << 16;
    const KEPT_EDGES: usize = 1 << 20;

    pub fn reset(&mut self, model: &Model, reading: &Reading) {
        let ground = model.size().everywhere().minus(model.walls());
        self.open = places(model, ground, &reading.resting);
        self.edges.clear();
        self.spans.clear();
        if model.size().area() <= Self::KEPT_AREA {
            self.spans.resize(model.size().area() as usize, None);
        }
    }

    /// In the order of the cells landed on.
    #[inline(always)]
    pub fn leaving(&mut self, model: &Model, reading: &Reading, from: Cell) -> &[Edge] {
        let (start, end) = match self.spans.get(from as usize) {
            Some(&Some(span)) => span,
            _ => self.work_out(model, reading, from),
        };
        &self.edges[start as usize..end as usize]
    }

    fn work_out(&mut self, model: &Model, reading: &Reading, from: Cell) -> (u32, u32) {
        if self.spans.is_empty() || self.edges.len() > Self::KEPT_EDGES {
            self.edges.clear();
            self.spans.fill(None);
        }
        let start = self.edges.len();
        Finder { model, reading, from, stage: None, moves: self }.find();
        self.merge(model, reading, start);
        let span = (start as u32, self.edges.len() as u32);
        if let Some(kept) = self.spans.get_mut(from as usize) {
            *kept = Some(span);
        }
        span
    }

    /// Of moves that surely have the same effect, keeps the cheapest.
    fn merge(&mut self, model: &Model, reading: &Reading, start: usize) {
        let found = &mut self.edges[start..];
        found.sort_unstable_by_key(|edge| (edge.to, edge.steps, edge.cost, edge.way));
        let is_settled = |edge: &Edge| {
            let rule = reading.ways[edge.way as usize].rule;
            let clauses = &reading.clauses[rule];
            clauses.late_when.is_empty()
                && !clauses.late_cost
                && model.logic.moves[rule].set.is_empty()
                && !reading.watched.iter().any(|kept| kept.0.reads().contains(Reads::AHEAD))
        };
        let mut kept = found.len().min(1);
        for index in 1..found.len() {
            let (mut edge, last) = (found[index], &mut found[kept - 1]);
            if edge.to == last.to {
                if edge.steps == last.steps && is_settled(&edge) && is_settled(last) {
                    continue;
                }
                (edge.has_twin, last.has_twin) = (true, true);
            }
            found[kept] = edge;
            kept += 1;
        }
        self.edges.truncate(start + kept);
    }
}

struct Finder<'a> {
    model: &'a Model<'a>,
    reading: &'a Reading,
    from: Cell,
    stage: Option<Stage<'a, CellSet>>,
    moves: &'a mut Moves,
}

impl<'a> Finder<'a> {
    fn stage(&mut self) -> &mut Stage<'a, CellSet> {
        let stage = self.stage.get_or_insert_with(|| Stage::borrowing(self.model));
        stage.stand(self.from);
        stage
    }

    fn find(&mut self) {
        let (model, size, from) = (self.model, self.model.size(), self.from);
        let origin = size.position(from);
        let is_ground = |at| size.cell(at).is_some_and(|cell| !model.walls().contains(cell));
        for (index, way) in self.reading.ways.iter().enumerate() {
            let first = Edge { way: index as u32, ..Edge::onto(from) };
            match &way.reach {
                Reach::Shift { by, needs, gait } => {
                    let can_step = |at| needs.iter().all(|&need| is_ground(at + need));
                    let (mut at, mut edge) = (origin, Edge { steps: 0, ..first });
                    edge.stride = size.stride(*by) as i32;
                    let mut goes_on = can_step(at);
                    while goes_on {
                        at = at + *by;
                        edge.to = edge.to.wrapping_add_signed(edge.stride);
                        edge.steps += 1;
                        goes_on = *gait != Gait::Step && can_step(at);
                        if !goes_on || *gait == Gait::Slide {
                            self.offer(edge);
                        }
                    }
                }
                Reach::Jump(targets) => {
                    let stage = self.stage();
                    stage.scene.from = CellSet::single(from);
                    let targets = targets.as_ref().map(|t| stage.evaluator.cells(t, &stage.scene));
                    for to in targets.unwrap_or_else(|| size.everywhere()).cells() {
                        self.offer(Edge { to, ..first });
                    }
                }
            }
        }
    }

    #[inline]
    fn offer(&mut self, mut edge: Edge) {
        let (reading, from) = (self.reading, self.from);
        if edge.to == from || !self.moves.open.contains(edge.to) {
            return;
        }
        let way = &reading.ways[edge.way as usize];
        let (rule, clauses) = (&self.model.logic.moves[way.rule], &reading.clauses[way.rule]);
        edge.cost =
            if let Number::Constant(cost) = rule.cost { cost as u64 } else { rule.cost_range.0 };
        let is_priced = clauses.late_cost || matches!(rule.cost, Number::Constant(_));
        if !(is_priced && clauses.when.is_empty() && reading.passing.is_empty()) {
            let stage = self.stage();
            stage.describe(from, &edge, way, Reads::MOVE);
            if !stage.all_hold(&clauses.when) {
                return;
            }
            if !is_priced {
                edge.cost = stage.evaluator.number(&rule.cost, &stage.scene) as u64;
            }
            stage.stand(edge.to);
            if !stage.all_hold(&reading.passing) {
                return;
            }
        }
        if !reading.slides {
            edge.steps = 1;
        }
        self.moves.edges.push(edge);
    }
}
