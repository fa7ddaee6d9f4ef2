//! Evaluates the rules that depend on the path, keeping `trail`, `spelled` and the vars for them.

use super::moves::Edge;
use super::reading::Reading;
use super::stage::Stage;
use crate::board::{Bits, Cell, Words};
use crate::model::{Evaluator, Model, Number, Reads, Term, Truth, Value, VarSlot, Vars};

/// A path that is played move by move, from nothing.
pub trait Referee {
    /// The move's cost, if it is allowed. If not, nothing has changed.
    fn play(&mut self, edge: &Edge) -> Option<u64>;
    fn take_back(&mut self);
    /// Whether the part of the goal that has no special form holds.
    fn closes(&mut self) -> bool;
    fn number(&mut self, term: &Number) -> i64;
    /// The values of the query's terms.
    fn measure(&mut self) -> Vec<Value>;
    fn vars(&self) -> Vars;
    /// What the last move did, apart from where it landed.
    fn effect(&self) -> (Vars, Vec<Cell>, String);
}

pub fn referee<'a>(model: &Model<'a>, reading: &'a Reading) -> Box<dyn Referee + 'a> {
    if model.size().area() <= 128 {
        Box::new(Played::new(model, reading, Stage::<Words<2>>::new(model, Evaluator::new(model))))
    } else {
        Box::new(Played::new(model, reading, Stage::borrowing(model)))
    }
}

/// How long each record was before a move, and where the move landed.
#[derive(Clone, Copy)]
struct Mark {
    cell: Cell,
    trail: usize,
    spelled: usize,
    numbers: usize,
    sets: usize,
}

struct Played<'a, S: Bits> {
    model: Model<'a>,
    reading: &'a Reading,
    stage: Stage<'a, S>,
    wanted: Reads,
    marks: Vec<Mark>,
    trail: Vec<Cell>,
    /// The values that assignments replaced, each with its slot.
    numbers: Vec<(usize, i64)>,
    sets: Vec<(usize, S)>,
}

impl<'a, S: Bits> Played<'a, S> {
    fn new(model: &Model<'a>, reading: &'a Reading, mut stage: Stage<'a, S>) -> Self {
        let logic = model.logic;
        for var in &logic.vars {
            match var.slot {
                VarSlot::Cells { .. } => stage.scene.sets.push(S::default()),
                _ => stage.scene.numbers.push(0),
            }
        }
        let guards = reading.clauses.iter().flat_map(|rule| &rule.late_when);
        let conditions = guards.chain(reading.watched.iter().map(|kept| &kept.0));
        let clauses = logic.moves.iter().map(|rule| rule.reads);
        let wanted = conditions.map(Truth::reads).chain(clauses).collect();
        let (marks, trail, numbers, sets) = Default::default();
        Self { model: *model, reading, stage, wanted, marks, trail, numbers, sets }
    }

    /// Makes the assignments together, unless one is out of range.
    fn assign<'t>(&mut self, assignments: impl Iterator<Item = (usize, &'t Term)>) -> bool {
        let Stage { evaluator, scene, .. } = &mut self.stage;
        let (numbers, sets) = (self.numbers.len(), self.sets.len());
        let mut in_range = true;
        for (var, term) in assignments {
            match (self.model.logic.vars[var].slot, term) {
                (VarSlot::Number { index, low, high }, Term::Number(term)) => {
                    let value = evaluator.number(term, scene);
                    in_range &= (low..=high).contains(&value);
                    self.numbers.push((index, value));
                }
                (VarSlot::Truth { index }, Term::Truth(term)) => {
                    self.numbers.push((index, evaluator.holds(term, scene).into()));
                }
                (VarSlot::Cells { index }, Term::Cells(term)) => {
                    self.sets.push((index, evaluator.cells(term, scene)));
                }
                _ => unreachable!("an assignment has its var's type"),
            }
        }
        for (index, value) in &mut self.numbers[numbers..] {
            std::mem::swap(&mut scene.numbers[*index], value);
        }
        for (index, value) in &mut self.sets[sets..] {
            std::mem::swap(&mut scene.sets[*index], value);
        }
        in_range
    }

    fn enter(&mut self, edge: &Edge) {
        let (scene, tracks) = (&mut self.stage.scene, self.model.logic.tracks);
        for cell in edge.entered() {
            if tracks.trail && !scene.trail.contains(cell) {
                scene.trail.insert(cell);
                self.trail.push(cell);
            }
            if tracks.spelled.is_some() {
                scene.spelled.push_str(self.model.board.glyph(cell));
            }
        }
        self.stage.stand(edge.to);
    }

    /// Plays as far as the rules allow.
    fn attempt(&mut self, from: Option<Cell>, edge: &Edge) -> Option<u64> {
        let (logic, reading) = (self.model.logic, self.reading);
        let mut cost = edge.cost;
        if let Some(from) = from {
            let way = &reading.ways[edge.way as usize];
            let (rule, clauses) = (&logic.moves[way.rule], &reading.clauses[way.rule]);
            self.stage.describe(from, edge, way, self.wanted);
            self.stage.all_hold(&clauses.late_when).then_some(())?;
            if clauses.late_cost {
                cost = self.number(&rule.cost) as u64;
            }
            self.assign(rule.set.iter().map(|(var, value)| (*var, value))).then_some(())?;
            self.enter(edge);
        } else {
            self.enter(edge);
            self.assign(logic.vars.iter().map(|var| &var.first).enumerate()).then_some(())?;
        }
        let Stage { evaluator, scene, .. } = &self.stage;
        let mut judged = reading.watched.iter().filter(|kept| kept.1 || from.is_some());
        judged.all(|kept| evaluator.holds(&kept.0, scene)).then_some(cost)
    }
}

impl<S: Bits> Referee for Played<'_, S> {
    fn play(&mut self, edge: &Edge) -> Option<u64> {
        let from = self.marks.last().map(|mark| mark.cell);
        self.marks.push(Mark {
            cell: edge.to,
            trail: self.trail.len(),
            spelled: self.stage.scene.spelled.len(),
            numbers: self.numbers.len(),
            sets: self.sets.len(),
        });
        let cost = self.attempt(from, edge);
        if cost.is_none() {
            self.take_back();
        }
        cost
    }

    fn take_back(&mut self) {
        let (Some(mark), scene) = (self.marks.pop(), &mut self.stage.scene) else { return };
        self.trail.drain(mark.trail..).for_each(|cell| scene.trail.remove(cell));
        scene.spelled.truncate(mark.spelled);
        self.numbers.drain(mark.numbers..).for_each(|(index, value)| scene.numbers[index] = value);
        self.sets.drain(mark.sets..).for_each(|(index, value)| scene.sets[index] = value);
        if let Some(before) = self.marks.last() {
            self.stage.stand(before.cell);
        }
    }

    fn closes(&mut self) -> bool {
        self.stage.all_hold(&self.reading.closing)
    }

    fn number(&mut self, term: &Number) -> i64 {
        self.stage.evaluator.number(term, &self.stage.scene)
    }

    fn measure(&mut self) -> Vec<Value> {
        let terms = self.model.logic.query.terms().into_iter();
        terms.map(|term| self.stage.evaluator.value(term, &self.stage.scene)).collect()
    }

    fn vars(&self) -> Vars {
        let scene = &self.stage.scene;
        Vars { numbers: scene.numbers.clone(), sets: scene.sets.iter().map(S::to_set).collect() }
    }

    fn effect(&self) -> (Vars, Vec<Cell>, String) {
        let mark = self.marks[self.marks.len() - 1];
        let spelled = self.stage.scene.spelled[mark.spelled..].into();
        (self.vars(), self.trail[mark.trail..].to_vec(), spelled)
    }
}
