//! Plays the effects of a move, one after another.

use super::every::MoveCells;
use super::{Position, Refusal};
use crate::board::{Bits, CellSet};
use crate::model::state::lacking;
use crate::model::{Assignments, Consequence, Effect, Every, MoveRule, Placements, Reads};
use crate::model::{Term, Value, Vars};

/// A move tells of this many matches and assignments one by one, and of the rest as one change.
const MOST_TOLD: usize = 100_000;

/// All that effects can change.
pub(super) struct Snapshot {
    pieces: Placements,
    vars: Vars,
    moved: CellSet,
    trail: CellSet,
    trail_growth: usize,
}

/// What the effects of one move have done so far.
#[derive(Default)]
struct Record {
    consequences: Vec<Consequence>,
    told: usize,
    /// Where the consequences end, if they no longer follow the position.
    cut_short: Option<Snapshot>,
}

impl Position<'_> {
    /// What the effects of a rule read, and the terms that it holds for them.
    pub(super) fn effects_read(&mut self, rule: usize) -> Reads {
        let rules = &self.model.logic.moves;
        self.effects_read.resize(rules.len(), None);
        *self.effects_read[rule].get_or_insert_with(|| {
            let held = rules[rule].held.iter().map(Term::as_term);
            let terms = rules[rule].effects.iter().flat_map(Effect::terms).chain(held);
            terms.map(crate::model::TermRef::reads).collect()
        })
    }

    /// Keeps for the effects what they need of the state before the action.
    pub(super) fn hold(&mut self, rule: &MoveRule) {
        self.scene.held_sets.resize(rule.held.len(), CellSet::default());
        self.scene.held_numbers.resize(rule.held.len(), 0);
        for (index, term) in rule.held.iter().enumerate() {
            match self.evaluator.value(term.as_term(), &self.scene) {
                Value::Cells(cells) => self.scene.held_sets[index] = cells,
                Value::Number(number) => self.scene.held_numbers[index] = number,
                Value::Truth(holds) => self.scene.held_numbers[index] = holds.into(),
                Value::Text(_) => unreachable!("no term can read a text that is held"),
            }
        }
    }

    /// Plays some effects. A refusal leaves the position where it came.
    pub(super) fn follow(&mut self, effects: &[Effect]) -> Result<Vec<Consequence>, Refusal> {
        let mut record = Record::default();
        for effect in effects {
            self.apply(effect, &mut record)?;
        }
        if let Some(told) = record.cut_short {
            let pieces = [(&told.pieces, &self.pieces), (&self.pieces, &told.pieces)];
            let pieces = pieces.map(|(some, others)| lacking(some, others).collect());
            let set = self.changes_since(&told.vars);
            record.consequences.push(Consequence { matches: vec![pieces], set });
        }
        Ok(record.consequences)
    }

    /// Says whether the effect acted.
    fn apply(&mut self, effect: &Effect, record: &mut Record) -> Result<bool, Refusal> {
        match effect {
            Effect::Every(every) => self.every(every, record),
            Effect::Set { when, set } => {
                if !self.evaluator.holds(when, &self.scene) {
                    return Ok(false);
                }
                let vars = self.after(set)?;
                let set = self.set_vars(vars);
                let acts = !set.is_empty();
                if acts {
                    self.tell(Consequence { matches: Vec::new(), set }, record);
                }
                Ok(acts)
            }
            Effect::Prune(condition) if self.evaluator.holds(condition, &self.scene) => {
                Err(Refusal::Cancelled)
            }
            Effect::Prune(_) => Ok(false),
            Effect::Repeat { most, choices } => self.repeat(*most, choices, record),
        }
    }

    /// The fifth rule: applies the matches together.
    fn every(&mut self, every: &Every, record: &mut Record) -> Result<bool, Refusal> {
        let matches = self.matches(every);
        if matches.is_empty() {
            return Ok(false);
        }
        let (mut cells, mut set) = (MoveCells::union(&matches), Vec::new());
        if !every.set.is_empty() {
            let vars = self.seeing(&mut cells, |this| this.after(&every.set))?;
            set = self.set_vars(vars);
        }
        let matches: Vec<_> = matches.into_iter().map(|it| [it.removed, it.added]).collect();
        let [removed, added] = [0, 1].map(|side| {
            let mut all: Placements = matches.iter().flat_map(|it| &it[side]).copied().collect();
            all.sort_unstable();
            all
        });
        if removed == added && set.is_empty() {
            return Ok(false);
        }
        self.replace(&removed, &added);
        if self.tracks_moved {
            self.scene.moved = self.scene.moved.minus(&cells.from).union(&cells.to);
        }
        if self.model.logic.tracks.trail {
            self.trail_growth += cells.to.minus(&self.scene.trail).count() as usize;
            self.scene.trail.extend(cells.to.cells());
        }
        self.tell(Consequence { matches, set }, record);
        Ok(true)
    }

    /// Effects never branch, so a position that recurs will recur for ever. Brent's method finds
    /// that with one earlier position, which is renewed at each power of two.
    fn repeat(
        &mut self,
        most: Option<u64>,
        choices: &[Effect],
        record: &mut Record,
    ) -> Result<bool, Refusal> {
        let (beginning, length, told) = (self.snapshot(), record.consequences.len(), record.told);
        let (mut done, mut earlier) = (0u64, None::<(u64, Snapshot)>);
        while most != Some(done) && self.first_to_act(choices, record)? {
            done += 1;
            let (then, snapshot) = earlier.as_ref().map_or((0, &beginning), |it| (it.0, &it.1));
            if self.is_as_at(snapshot) && self.scene.moved == snapshot.moved {
                // Whole laps change nothing.
                let most = most.ok_or(Refusal::Endless)?;
                done = most - (most - done) % (done - then);
                earlier = Some((done, self.snapshot()));
            } else if done.is_power_of_two() {
                earlier = Some((done, self.snapshot()));
            }
        }
        let acts = self.pieces != beginning.pieces || !self.has_vars(&beginning.vars);
        if !acts && done > 0 {
            self.restore(beginning);
            record.consequences.truncate(length);
            record.told = told;
            record.cut_short.take_if(|_| told < MOST_TOLD);
        }
        Ok(acts)
    }

    /// Says whether there was one.
    fn first_to_act(&mut self, choices: &[Effect], record: &mut Record) -> Result<bool, Refusal> {
        for choice in choices {
            if self.apply(choice, record)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn after(&self, set: &Assignments) -> Result<Vars, Refusal> {
        self.assigned(set.iter().map(|(var, value)| (*var, value)))
    }

    /// Returns those that it changes.
    fn set_vars(&mut self, vars: Vars) -> Vec<(usize, Value)> {
        let before = self.swap_vars(vars);
        self.changes_since(&before)
    }

    fn changes_since(&self, before: &Vars) -> Vec<(usize, Value)> {
        let (now, vars) = (self.vars(), self.model.logic.vars.iter().enumerate());
        let changed = vars.filter(|(_, var)| now.get(var.slot) != before.get(var.slot));
        changed.map(|(index, var)| (index, now.get(var.slot))).collect()
    }

    /// Records what has just been done.
    fn tell(&self, consequence: Consequence, record: &mut Record) {
        if record.cut_short.is_none() {
            record.told += consequence.matches.len() + consequence.set.len();
            record.consequences.push(consequence);
            record.cut_short = (record.told >= MOST_TOLD).then(|| self.snapshot());
        }
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot {
            pieces: self.pieces.clone(),
            vars: self.vars(),
            moved: self.scene.moved.clone(),
            trail: self.scene.trail.clone(),
            trail_growth: self.trail_growth,
        }
    }

    /// Whether the state is the same. The trail only grows, so its size tells.
    pub(super) fn is_as_at(&self, snapshot: &Snapshot) -> bool {
        self.pieces == snapshot.pieces
            && self.has_vars(&snapshot.vars)
            && self.trail_growth == snapshot.trail_growth
    }

    pub(super) fn restore(&mut self, snapshot: Snapshot) {
        let removed: Placements = lacking(&self.pieces, &snapshot.pieces).collect();
        let added: Placements = lacking(&snapshot.pieces, &self.pieces).collect();
        self.replace(&removed, &added);
        self.swap_vars(snapshot.vars);
        (self.scene.moved, self.scene.trail) = (snapshot.moved, snapshot.trail);
        self.trail_growth = snapshot.trail_growth;
    }
}
