//! Evaluates clauses, prune rules and goals for a search that finds the moves itself.
//!
//! It is the only part of the general search that depends on the type of cell set.

use crate::board::{Bits, Cell, CellSet, Offset, Words};
use crate::model::{
    Cells, Evaluator, Model, MoveRule, Number, Placement, Reads, Refusal, Scene, Term, TermRef,
    Truth, Value, VarSlot,
};

/// A move that the pieces and walls allow.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidate<'a> {
    pub rule: usize,
    pub removed: &'a [Placement],
    pub added: &'a [Placement],
    /// Where the pieces stood after each step.
    pub stood: &'a [Placement],
    pub picked: Option<Cell>,
    /// The direction of a step or a slide.
    pub heading: Option<Offset>,
    /// Whether the `when` clause is left for later.
    pub skips_when: bool,
}

/// What a move does to the vars. The trail counts as the last set.
#[derive(Default)]
pub(super) struct Changes {
    /// Indices of numbers, with new values.
    pub numbers: Vec<(usize, i64)>,
    /// Indices of sets, with cells that come or go.
    pub toggles: Vec<(usize, Cell)>,
}

/// Judges in the state that it was last shown.
pub(super) trait Referee {
    fn see_pieces(&mut self, pieces: &[Placement]);
    fn numbers(&mut self) -> &mut Vec<i64>;
    fn see_set(&mut self, set: usize, cells: &[Cell]);
    fn holds(&self, condition: &Truth) -> bool;
    /// The values that the query looks at.
    fn measure(&self) -> Vec<Value>;
    /// The targets of a pick, or of a jump from a cell.
    fn targets(&mut self, targets: &Cells, from: Option<Cell>, cells: &mut Vec<Cell>);
    /// The move's cost, after its clauses and those prune rules that are listed. The state stays.
    fn judge(
        &mut self,
        candidate: &Candidate,
        prunes: &[usize],
        changes: &mut Changes,
    ) -> Result<u64, Refusal>;
}

pub(super) fn referee<'a>(model: &Model<'a>) -> Box<dyn Referee + 'a> {
    match model.size().area() {
        ..=64 => Box::new(OnSets::<Words<1>>::new(model)),
        65..=256 => Box::new(OnSets::<Words<4>>::new(model)),
        _ => {
            Box::new(OnSets::with(model, Evaluator::<CellSet>::borrowing(model.board, model.fixed)))
        }
    }
}

struct OnSets<'a, S: Bits> {
    model: Model<'a>,
    evaluator: Evaluator<'a, S>,
    scene: Scene<S>,
    /// The cells of each form, with its anchor at cell 0 of an endless row.
    shapes: Vec<S>,
    /// The kinds that some term names.
    is_named: Vec<bool>,
    /// What any term reads, and what the prune rules do.
    reads: Reads,
    prunes_read: Reads,
    /// The indices of sets, with the cells that the move in hand toggles.
    differences: Vec<(usize, S)>,
}

impl<'a, S: Bits> OnSets<'a, S> {
    fn new(model: &Model<'a>) -> Self {
        Self::with(model, Evaluator::new(model))
    }

    fn with(model: &Model<'a>, evaluator: Evaluator<'a, S>) -> Self {
        let logic = model.logic;
        let (mut reads, mut is_named) = (Reads::empty(), vec![false; logic.kinds.len()]);
        for term in logic.terms() {
            term.walk(&mut |term| {
                reads |= term.reads_itself();
                if let TermRef::Cells(Cells::Kinds(kinds)) = term {
                    is_named[kinds.clone()].fill(true);
                }
            });
        }
        let sets =
            logic.vars.iter().filter(|var| matches!(var.slot, VarSlot::Cells { .. })).count();
        let scene = Scene {
            kinds: vec![S::default(); logic.kinds.len()],
            numbers: vec![0; logic.vars.len() - sets],
            sets: vec![S::default(); sets],
            ..Scene::default()
        };
        let shape = |form| {
            let cells = model.cells(Placement { anchor: 0, form });
            set_of(cells.filter(|&cell| cell < model.size().area()))
        };
        let shapes = (0..model.mechanics.forms.len() as u32).map(shape).collect();
        let prunes_read = logic.prunes.iter().map(|rule| rule.reads).collect();
        Self {
            model: *model,
            evaluator,
            scene,
            shapes,
            is_named,
            reads,
            prunes_read,
            differences: Vec::new(),
        }
    }

    #[inline]
    fn cells(&self, piece: Placement) -> S {
        self.shapes[piece.form as usize].shifted(piece.anchor as isize)
    }

    #[inline]
    fn covered(&self, pieces: &[Placement], picked: Option<Cell>) -> S {
        match (pieces, picked) {
            (_, Some(cell)) => S::single(cell),
            ([piece], _) => self.cells(*piece),
            _ => pieces.iter().fold(S::default(), |all, &piece| all.union(&self.cells(piece))),
        }
    }

    #[inline]
    fn toggle_kinds(&mut self, pieces: &[Placement]) {
        for &piece in pieces {
            let kind = self.model.kind(piece);
            if self.is_named[kind] {
                self.scene.kinds[kind] = self.scene.kinds[kind].xor(&self.cells(piece));
            }
        }
    }

    #[inline]
    fn set(&mut self, set: usize) -> &mut S {
        self.scene.sets.get_mut(set).unwrap_or(&mut self.scene.trail)
    }

    #[inline]
    fn describe(&mut self, candidate: &Candidate, wanted: Reads) {
        let enters = self.model.logic.tracks.entered;
        if enters || wanted.contains(Reads::FROM) {
            self.scene.from = self.covered(candidate.removed, None);
        }
        if wanted.intersects(Reads::TO | Reads::AHEAD) {
            self.scene.to = self.covered(candidate.added, candidate.picked);
        }
        if enters {
            self.scene.entered =
                self.covered(candidate.stood, candidate.picked).minus(&self.scene.from);
            self.scene.revisit = self.scene.entered.meets(&self.scene.trail);
        }
        if wanted.contains(Reads::AHEAD) {
            let (to, by) = (&self.scene.to, candidate.heading.unwrap_or_default());
            self.scene.ahead = self.evaluator.shift(to, by.row.into(), by.column.into()).minus(to);
        }
    }

    #[inline]
    fn assign(&mut self, rule: &MoveRule, changes: &mut Changes) -> Result<(), Refusal> {
        let Self { evaluator, scene, differences, .. } = self;
        for (var, term) in &rule.set {
            let (index, value) = match (self.model.logic.vars[*var].slot, term) {
                (VarSlot::Number { index, low, high }, Term::Number(term)) => {
                    let value = Some(evaluator.number(term, scene))
                        .filter(|value| (low..=high).contains(value));
                    (index, value.ok_or(Refusal::OutOfRange(*var))?)
                }
                (VarSlot::Truth { index }, Term::Truth(term)) => {
                    (index, evaluator.holds(term, scene).into())
                }
                (VarSlot::Cells { index }, Term::Cells(term)) => {
                    differences.push((index, evaluator.cells(term, scene).xor(&scene.sets[index])));
                    continue;
                }
                _ => unreachable!("a var is given a value of its own type"),
            };
            if value != scene.numbers[index] {
                changes.numbers.push((index, value));
            }
        }
        if self.model.logic.tracks.trail {
            differences.push((scene.sets.len(), scene.entered.minus(&scene.trail)));
        }
        for (set, difference) in differences {
            changes.toggles.extend(difference.cells().map(|cell| (*set, cell)));
        }
        Ok(())
    }

    /// Makes the move in the scene or, the second time, takes it back.
    #[inline]
    fn flip(&mut self, [going, coming]: [&[Placement]; 2], changes: &mut Changes) {
        if self.prunes_read.contains(Reads::KINDS) {
            self.toggle_kinds(going);
            self.toggle_kinds(coming);
        }
        if self.prunes_read.contains(Reads::PIECES) {
            self.scene
                .pieces
                .retain(|(_, cells)| going.iter().all(|piece| !cells.contains(piece.anchor)));
            self.list(coming);
        }
        for (index, value) in &mut changes.numbers {
            std::mem::swap(&mut self.scene.numbers[*index], value);
        }
        for (set, difference) in &self.differences {
            let set = self.scene.sets.get_mut(*set).unwrap_or(&mut self.scene.trail);
            *set = set.xor(difference);
        }
    }

    fn list(&mut self, pieces: &[Placement]) {
        for &piece in pieces {
            self.scene.pieces.push((self.model.kind(piece), self.cells(piece)));
        }
    }
}

impl<S: Bits> Referee for OnSets<'_, S> {
    fn see_pieces(&mut self, pieces: &[Placement]) {
        if self.reads.contains(Reads::KINDS) {
            self.scene.kinds.fill(S::default());
            self.toggle_kinds(pieces);
        }
        if self.reads.contains(Reads::PIECES) {
            self.scene.pieces.clear();
            self.list(pieces);
        }
    }

    fn numbers(&mut self) -> &mut Vec<i64> {
        &mut self.scene.numbers
    }

    fn see_set(&mut self, set: usize, cells: &[Cell]) {
        *self.set(set) = set_of(cells.iter().copied());
    }

    fn holds(&self, condition: &Truth) -> bool {
        self.evaluator.holds(condition, &self.scene)
    }

    fn measure(&self) -> Vec<Value> {
        let terms = self.model.logic.query.terms().into_iter();
        terms.map(|term| self.evaluator.value(term, &self.scene)).collect()
    }

    fn targets(&mut self, targets: &Cells, from: Option<Cell>, cells: &mut Vec<Cell>) {
        self.scene.from = set_of(from.into_iter());
        cells.clear();
        cells.extend(self.evaluator.cells(targets, &self.scene).cells());
    }

    fn judge(
        &mut self,
        candidate: &Candidate,
        prunes: &[usize],
        changes: &mut Changes,
    ) -> Result<u64, Refusal> {
        let (logic, Candidate { removed, added, .. }) = (self.model.logic, *candidate);
        let rule = &logic.moves[candidate.rule];
        self.describe(candidate, rule.reads | self.prunes_read);
        if !candidate.skips_when
            && !matches!(rule.when, Truth::Constant(true))
            && !self.holds(&rule.when)
        {
            return Err(Refusal::When);
        }
        let cost = match &rule.cost {
            Number::Constant(cost) => *cost,
            cost => self.evaluator.number(cost, &self.scene),
        };
        changes.numbers.clear();
        changes.toggles.clear();
        self.differences.clear();
        self.assign(rule, changes)?;
        if removed == added && changes.numbers.is_empty() && changes.toggles.is_empty() {
            return Err(Refusal::Unchanged);
        }
        if prunes.is_empty() {
            return Ok(cost as u64);
        }
        self.flip([removed, added], changes);
        let cuts = prunes.iter().find(|&&index| self.holds(&logic.prunes[index].condition));
        self.flip([added, removed], changes);
        cuts.map_or(Ok(cost as u64), |&index| Err(Refusal::Pruned(index)))
    }
}

#[inline]
fn set_of<S: Bits>(cells: impl Iterator<Item = Cell>) -> S {
    let mut set = S::default();
    cells.for_each(|cell| set.insert(cell));
    set
}
