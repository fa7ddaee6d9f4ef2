//! The move rules as code: a state that moves are played on and taken back from.
//!
//! This is what the language means. Faster searches must agree with it.

mod candidates;
mod effects;
mod every;
mod views;
mod witness;

use smallvec::SmallVec;

use super::transition::Motion;
use super::{Evaluator, Model, Move, Placement, Placements, Reads, Scene, State, Term, Truth};
use super::{Marks, Value, VarSlot, Vars};
use crate::board::{Bits, Cell, CellSet};
use candidates::Index;
use effects::Snapshot;
use witness::Witness;

/// Why a start or a move that the pieces allow does not exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    When,
    /// An index into the vars.
    OutOfRange(usize),
    Unchanged,
    /// An index into the prune rules: the first that holds.
    Pruned(usize),
    /// A `prune` among its effects holds.
    Cancelled,
    /// A `repeat` among them would never end.
    Endless,
}

/// What is needed, beside the move itself, to take it back.
#[derive(Default)]
pub struct Undo {
    /// The position before a move that has effects, which makes the rest needless.
    before: Option<Box<Snapshot>>,
    vars: Option<Vars>,
    new_trail: SmallVec<[Cell; 4]>,
    spelled: usize,
}

/// A current state of one model.
pub struct Position<'a> {
    model: Model<'a>,
    evaluator: Evaluator<'a, CellSet>,
    pieces: Placements,
    /// Holds the marks, the vars, `trail` and `spelled`; the rest is filled in when a term needs it.
    scene: Scene<CellSet>,
    /// Which of the scene's views of the pieces are up to date.
    fresh: Reads,
    /// The cells under the pieces, once they have been asked for.
    occupied: Option<CellSet>,
    /// Made when a move is first looked for by its effect.
    index: Option<Index>,
    prunes_read: Reads,
    goal_reads: Reads,
    /// By move rule, once it has been played.
    effects_read: Vec<Option<Reads>>,
    /// Whether the move that is being played needs `moved`.
    tracks_moved: bool,
    /// The cells that moves have added to the trail since the state was loaded.
    trail_growth: usize,
    /// By its address, whether a condition of an `every` is the same for all matches.
    are_general: hashbrown::HashMap<usize, bool>,
    /// By prune rule.
    witnesses: Vec<Option<Witness<'a>>>,
}

impl<'a> Position<'a> {
    /// Holds no state until `start` or `load` gives it one.
    pub fn new(model: &Model<'a>) -> Self {
        Self {
            model: *model,
            evaluator: Evaluator::borrowing(model.board, model.fixed),
            pieces: Placements::new(),
            scene: Scene::default(),
            fresh: Reads::empty(),
            occupied: None,
            index: None,
            prunes_read: model.logic.prunes.iter().map(|rule| rule.reads).collect(),
            goal_reads: model.logic.goal.reads(),
            effects_read: Vec::new(),
            tracks_moved: false,
            trail_growth: 0,
            are_general: hashbrown::HashMap::new(),
            witnesses: model.logic.prunes.iter().map(|rule| Witness::of(&rule.condition)).collect(),
        }
    }

    /// Takes up the start that has these pieces, the placed ones included, in any order.
    pub fn start(&mut self, pieces: &[Placement]) -> Result<(), Refusal> {
        self.start_with(pieces, Marks::default())
    }

    /// The same in a puzzle that may have marks.
    pub fn start_with(&mut self, pieces: &[Placement], marks: Marks) -> Result<(), Refusal> {
        let (model, logic) = (self.model, self.model.logic);
        if let Some(state) = &logic.resumed {
            self.load(state);
            return Ok(());
        }
        let mut state = State { pieces: pieces.into(), marks, ..State::default() };
        state.pieces.sort_unstable();
        if logic.tracks.trail {
            state.trail = model.covered(&state.pieces);
        }
        if logic.tracks.spelled.is_some() {
            state.spelled = pieces.iter().map(|piece| model.board.glyph(piece.anchor)).collect();
        }
        let sets = logic.vars.iter().filter(|var| matches!(var.slot, VarSlot::Cells { .. }));
        state.vars.sets.resize(sets.count(), CellSet::default());
        state.vars.numbers.resize(logic.vars.len() - state.vars.sets.len(), 0);
        self.load(&state);
        self.refresh(logic.vars.iter().map(|var| var.first.as_term().reads()).collect());
        let vars = self.assigned(logic.vars.iter().map(|var| &var.first).enumerate())?;
        self.swap_vars(vars);
        self.judge(true)
    }

    pub fn load(&mut self, state: &State) {
        self.pieces.clone_from(&state.pieces);
        self.scene.marks.clone_from(&state.marks);
        self.scene.numbers.clone_from(&state.vars.numbers);
        self.scene.sets.clone_from(&state.vars.sets);
        self.scene.trail.clone_from(&state.trail);
        self.shorten_spelled(0);
        self.scene.spelled.push_str(&state.spelled);
        (self.fresh, self.occupied) = (Reads::empty(), None);
    }

    pub fn state(&self) -> State {
        let (trail, spelled) = (self.scene.trail.clone(), self.scene.spelled.clone());
        State {
            pieces: self.pieces.clone(),
            marks: self.marks().clone(),
            vars: self.vars(),
            trail,
            spelled,
        }
    }

    pub fn marks(&self) -> &Marks {
        &self.scene.marks
    }

    pub fn pieces(&self) -> &[Placement] {
        &self.pieces
    }

    pub fn trail(&self) -> &CellSet {
        &self.scene.trail
    }

    pub fn vars(&self) -> Vars {
        Vars { numbers: self.scene.numbers.clone(), sets: self.scene.sets.clone() }
    }

    pub fn is_goal(&mut self) -> bool {
        self.refresh(self.goal_reads);
        self.evaluator.holds(&self.model.logic.goal, &self.scene)
    }

    /// Rises whenever a move lengthens `trail` or `spelled`, and only then.
    pub fn growth(&self) -> usize {
        self.trail_growth + self.scene.spelled.len()
    }

    /// Whether a condition on the state alone holds.
    pub fn holds(&mut self, condition: &Truth) -> bool {
        self.refresh(condition.reads());
        self.evaluator.holds(condition, &self.scene)
    }

    /// The values that the query looks at: the score, or what tells solutions apart.
    pub fn measure(&mut self) -> Vec<Value> {
        let terms = self.model.logic.query.terms();
        self.refresh(terms.iter().map(|term| term.reads()).collect());
        terms.into_iter().map(|term| self.evaluator.value(term, &self.scene)).collect()
    }

    /// Every move from here with the state that it leads to, moves to one state merged.
    /// `refused` hears of the candidates that are no moves.
    pub fn successors(&mut self, refused: impl FnMut(&Move, Refusal)) -> Vec<(Move, State)> {
        let Ok(all) = self.try_successors(refused, || Ok::<_, std::convert::Infallible>(()));
        all
    }

    /// The same, but `go_on` is asked along the way, and may stop the work.
    pub fn try_successors<E>(
        &mut self,
        mut refused: impl FnMut(&Move, Refusal),
        go_on: impl Fn() -> Result<(), E>,
    ) -> Result<Vec<(Move, State)>, E> {
        let (mut candidates, mut listing) = (Vec::new(), Ok(()));
        self.for_each_candidate(None, &mut |candidate| {
            if listing.is_ok() {
                candidates.push(candidate);
                listing = if candidates.len().is_multiple_of(4096) { go_on() } else { Ok(()) };
            }
        });
        listing?;
        let mut merged = indexmap::IndexMap::<State, Move, foldhash::fast::FixedState>::default();
        for mut candidate in candidates {
            go_on()?;
            match self.play(&mut candidate) {
                Err(refusal) => refused(&candidate, refusal),
                Ok(undo) => {
                    let state = self.state();
                    self.take_back(&candidate, undo);
                    let known = merged.entry(state).or_insert_with(|| candidate.clone());
                    if candidate.cost < known.cost {
                        *known = candidate;
                    }
                }
            }
        }
        Ok(merged.into_iter().map(|(state, cheapest)| (cheapest, state)).collect())
    }

    /// Plays one of the `candidates`, and fills in its cost and its consequences. A refusal leaves
    /// the state as it was.
    pub fn play(&mut self, candidate: &mut Move) -> Result<Undo, Refusal> {
        let rule = &self.model.logic.moves[candidate.rule];
        self.describe(candidate, rule.reads | self.prunes_read);
        self.refresh(rule.reads);
        if !self.evaluator.holds(&rule.when, &self.scene) {
            return Err(Refusal::When);
        }
        candidate.cost = self.evaluator.number(&rule.cost, &self.scene) as u64;
        let (undo, changed) = if rule.effects.is_empty() {
            self.act(candidate)?
        } else {
            self.act_with_effects(candidate)?
        };
        match if changed { self.judge(false) } else { Err(Refusal::Unchanged) } {
            Ok(()) => Ok(undo),
            Err(refusal) => {
                self.take_back(candidate, undo);
                Err(refusal)
            }
        }
    }

    /// Plays an action and all that follows it, and says whether the state ends up different.
    fn act_with_effects(&mut self, candidate: &mut Move) -> Result<(Undo, bool), Refusal> {
        let (logic, reads) = (self.model.logic, self.effects_read(candidate.rule));
        let rule = &logic.moves[candidate.rule];
        self.describe(candidate, reads);
        self.refresh(reads);
        self.hold(rule);
        let before = self.snapshot();
        self.act(candidate)?;
        let assigned = rule.set.iter().map(|(var, _)| self.vars().get(logic.vars[*var].slot));
        let assigned = assigned.collect();
        self.tracks_moved = reads.contains(Reads::MOVED);
        if self.tracks_moved {
            self.scene.moved = self.model.covered(&candidate.added);
        }
        match self.follow(&rule.effects) {
            Ok(consequences) => {
                (candidate.consequences, candidate.assigned) = (consequences, assigned);
            }
            Err(refusal) => {
                self.restore(before);
                return Err(refusal);
            }
        }
        let changed = !self.is_as_at(&before);
        Ok((Undo { before: Some(before.into()), ..Undo::default() }, changed))
    }

    /// Plays an action and its `set`, and says whether they change the state.
    #[inline]
    fn act(&mut self, candidate: &Move) -> Result<(Undo, bool), Refusal> {
        let (model, logic) = (self.model, self.model.logic);
        let rule = &logic.moves[candidate.rule];
        let mut undo = Undo { spelled: self.scene.spelled.len(), ..Undo::default() };
        let mut changed = candidate.removed != candidate.added;
        if !rule.set.is_empty() {
            let vars = self.assigned(rule.set.iter().map(|(var, value)| (*var, value)))?;
            changed |= !self.has_vars(&vars);
            undo.vars = Some(self.swap_vars(vars));
        }
        self.replace(&candidate.removed, &candidate.added);
        for &cell in &candidate.entered {
            if logic.tracks.trail && !self.scene.trail.contains(cell) {
                self.scene.trail.insert(cell);
                undo.new_trail.push(cell);
            }
            if logic.tracks.spelled.is_some() {
                self.scene.spelled.push_str(model.board.glyph(cell));
            }
        }
        self.trail_growth += undo.new_trail.len();
        changed |= !undo.new_trail.is_empty() || undo.spelled != self.scene.spelled.len();
        Ok((undo, changed))
    }

    /// Takes back the move that was played last.
    pub fn take_back(&mut self, played: &Move, undo: Undo) {
        if let Some(before) = undo.before {
            return self.restore(*before);
        }
        self.replace(&played.added, &played.removed);
        if let Some(vars) = undo.vars {
            self.swap_vars(vars);
        }
        self.trail_growth -= undo.new_trail.len();
        for cell in undo.new_trail {
            self.scene.trail.remove(cell);
        }
        self.shorten_spelled(undo.spelled);
    }

    fn shorten_spelled(&mut self, length: usize) {
        for witness in self.witnesses.iter_mut().flatten() {
            witness.shorten(&self.scene.spelled, length);
        }
        self.scene.spelled.truncate(length);
    }

    fn judge(&mut self, is_start: bool) -> Result<(), Refusal> {
        self.refresh(self.prunes_read);
        let mut rules = self.model.logic.prunes.iter().zip(&mut self.witnesses);
        let cuts = rules.position(|(rule, witness)| match witness {
            _ if is_start && !rule.on_starts => false,
            Some(witness) => !witness.begins(&self.scene.spelled),
            None => self.evaluator.holds(&rule.condition, &self.scene),
        });
        cuts.map_or(Ok(()), |rule| Err(Refusal::Pruned(rule)))
    }

    /// The vars after some assignments, which all see the scene as it is.
    fn assigned<'t>(
        &self,
        assignments: impl Iterator<Item = (usize, &'t Term)>,
    ) -> Result<Vars, Refusal> {
        let mut vars = self.vars();
        for (var, term) in assignments {
            let value = self.evaluator.value(term.as_term(), &self.scene);
            match (self.model.logic.vars[var].slot, value) {
                (VarSlot::Number { index, low, high }, Value::Number(value))
                    if (low..=high).contains(&value) =>
                {
                    vars.numbers[index] = value;
                }
                (VarSlot::Truth { index }, Value::Truth(holds)) => {
                    vars.numbers[index] = holds.into();
                }
                (VarSlot::Cells { index }, Value::Cells(cells)) => vars.sets[index] = cells,
                _ => return Err(Refusal::OutOfRange(var)),
            }
        }
        Ok(vars)
    }

    fn has_vars(&self, vars: &Vars) -> bool {
        vars.are(&self.scene.numbers, &self.scene.sets)
    }

    fn swap_vars(&mut self, vars: Vars) -> Vars {
        let numbers = std::mem::replace(&mut self.scene.numbers, vars.numbers);
        Vars { numbers, sets: std::mem::replace(&mut self.scene.sets, vars.sets) }
    }

    /// Fills in the names that belong to a move.
    fn describe(&mut self, candidate: &Move, wanted: Reads) {
        let (model, scene) = (self.model, &mut self.scene);
        if wanted.contains(Reads::FROM) {
            scene.from = model.covered(&candidate.removed);
        }
        if wanted.intersects(Reads::TO | Reads::AHEAD) {
            scene.to = model.covered(&candidate.added);
            scene.to.extend(candidate.picked());
        }
        if wanted.contains(Reads::ENTERED) {
            scene.entered = candidate.entered.iter().copied().collect();
        }
        if wanted.contains(Reads::AHEAD) {
            let wanders = model.logic.moves[candidate.rule].gait() == super::Gait::Wander;
            let motion =
                candidate.transition.map(|index| model.mechanics.transitions[index].motion);
            scene.ahead = match motion {
                Some(Motion::Step(by)) if !wanders => model.geometry().ahead(&scene.to, by),
                _ => CellSet::default(),
            };
        }
        scene.revisit = candidate.entered.iter().any(|&cell| scene.trail.contains(cell));
    }
}
