//! Sorts the rules by what they read, so that each is applied in the cheapest place that is exact:
//! once for a cell, once for a move between two cells, by a trie, or else along the path.

use super::spelling::Spelling;
use crate::board::{Offset, Size};
use crate::model::{Action, Among, Cells, Gait, Model, Motion, Number, Query, Reads, Tally};
use crate::model::{MoveRule, TermRef, Truth};

/// What a term may read and still depend only on where the piece is.
const PLACE: Reads = Reads::KINDS.union(Reads::PIECES).union(Reads::GLYPHS);
/// What it may read and still depend only on the move.
const PASSAGE: Reads = PLACE.union(Reads::MOVE).difference(Reads::REVISIT);

/// One direction of a step or slide, one picture or rotation, or a jump.
pub struct Way {
    pub rule: usize,
    pub reach: Reach,
    /// The step that gives `ahead`.
    pub heading: Option<Offset>,
}

pub enum Reach {
    Shift {
        by: Offset,
        needs: Vec<Offset>,
        gait: Gait,
    },
    /// `None` for anywhere.
    Jump(Option<Cells>),
}

/// The clauses of a move rule.
#[derive(Default)]
pub struct Clauses {
    pub when: Vec<Truth>,
    /// The conditions that depend on the path so far.
    pub late_when: Vec<Truth>,
    pub late_cost: bool,
}

/// Every condition here must hold: prune rules are negated.
#[derive(Default)]
#[allow(clippy::struct_excessive_bools, reason = "each is a separate fact about the rules")]
pub struct Reading {
    pub ways: Vec<Way>,
    pub clauses: Vec<Clauses>,
    /// Whether a path enters no cell twice. Otherwise each move lengthens `trail` or `spelled`, so
    /// in neither case can a path repeat a state.
    pub avoids: bool,
    /// Whether a move can mark cells other than the one it lands on.
    pub slides: bool,
    /// Wherever the piece rests.
    pub resting: Vec<Truth>,
    /// After each move, whatever came before.
    pub passing: Vec<Truth>,
    /// After each move and, if flagged, at the start; these depend on the path.
    pub watched: Vec<(Truth, bool)>,
    /// The goal: where the piece is, how much of a region the trail has, and the rest.
    pub ending: Vec<Truth>,
    pub tallies: Vec<Tally>,
    pub closing: Vec<Truth>,
    pub spelling: Option<Spelling>,
    /// Whether a move's being allowed, its cost or its effect must be evaluated along the path.
    pub late: bool,
    /// Whether all boards with this logic have the same moves.
    pub steady: bool,
    /// Whether no rule and no query reads more of a path than its cell and the text followed.
    pub forgetful: bool,
    /// Whether the goal wants a whole text, and `closing` depends on that text alone.
    pub judges_words: bool,
}

impl Reading {
    /// The error is the reason for declining. The model has one piece, of one cell.
    pub fn new(model: &Model) -> Result<Self, &'static str> {
        let logic = model.logic;
        let marks = logic.tracks.trail || logic.tracks.spelled.is_some();
        let counts = matches!(logic.query, Query::Every { among: Among::All, .. });
        if !(marks || counts && logic.vars.is_empty()) {
            return Err("the state holds no path");
        }
        let mut reading = Self { ways: ways(model)?, ..Self::default() };
        let mut kept = Vec::new();
        for rule in &logic.prunes {
            let holds = rule.condition.clone().negated();
            kept.extend(holds.conjuncts().iter().map(|part| (part.clone(), rule.on_starts)));
        }
        let is_fresh = |part: &Truth| freshness(part) == Some(Fresh::Entered);
        let pruned = kept.iter().any(|(part, _)| *part == Truth::Revisit.negated());
        let guards: Vec<Vec<Truth>> = logic.moves.iter().map(guards).collect();
        let avoids = |(rule, guards): (&MoveRule, &Vec<Truth>)| {
            let lands_fresh = guards.iter().any(|part| freshness(part).is_some());
            guards.iter().any(is_fresh) || lands_fresh && rule.gait() == Gait::Step
        };
        reading.avoids = !marks || pruned || logic.moves.iter().zip(&guards).all(avoids);
        reading.slides = marks && logic.moves.iter().any(|rule| rule.gait() != Gait::Step);
        let mut goal = logic.goal.conjuncts().to_vec();
        reading.spelling = Spelling::take(&mut goal, &mut kept);
        let grows = guards.iter().all(|all| all.iter().any(|part| freshness(part).is_some()));
        if !(reading.avoids || grows || reading.spelling.is_some()) {
            return Err("nothing keeps the piece from going round in circles");
        }
        for (rule, guards) in logic.moves.iter().zip(guards) {
            let needed = |part: &Truth| !(reading.avoids && freshness(part).is_some());
            let (when, late_when) =
                guards.into_iter().filter(needed).partition(|part| PASSAGE.contains(part.reads()));
            let late_cost = !PASSAGE.contains(rule.cost.reads());
            reading.clauses.push(Clauses { when, late_when, late_cost });
        }
        for (part, on_starts) in kept {
            reading.keep(part, on_starts);
        }
        for part in goal {
            reading.aim(part);
        }
        reading.late = !logic.vars.is_empty()
            || !reading.watched.is_empty()
            || reading.clauses.iter().any(|rule| rule.late_cost || !rule.late_when.is_empty());
        reading.steady = reading.is_steady(model);
        if let Some(spelling) = &reading.spelling {
            let reads_only = |term: TermRef, allowed: Reads| {
                (allowed | Reads::SPELLED).contains(term.reads()) && spelling.determines(term)
            };
            let mut closing = reading.closing.iter().map(Truth::as_term);
            reading.forgetful = !reading.late
                && closing.clone().chain(logic.query.terms()).all(|term| reads_only(term, PLACE));
            reading.judges_words = spelling.whole
                && closing.all(|term| reads_only(term, Reads::empty()) && is_steady(model, term));
        }
        Ok(reading)
    }

    fn trail_tally(&self, part: &Truth) -> Option<Tally> {
        Tally::of(part).filter(|tally| self.avoids && tally.subject == Cells::Trail)
    }

    fn keep(&mut self, part: Truth, on_starts: bool) {
        // The trail only grows, so an upper bound holds all along if it holds at the end.
        let cap = self.trail_tally(&part).filter(|tally| !tally.counts_missing && tally.low == 0);
        match cap {
            Some(tally) if on_starts => self.tallies.push(tally),
            _ if on_starts && PLACE.contains(part.reads()) => self.resting.push(part),
            _ if !on_starts && PASSAGE.contains(part.reads()) => self.passing.push(part),
            _ if !on_starts && part == Truth::Revisit.negated() => {}
            _ => self.watched.push((part, on_starts)),
        }
    }

    fn aim(&mut self, part: Truth) {
        match self.trail_tally(&part) {
            Some(tally) => self.tallies.push(tally),
            None if PLACE.contains(part.reads()) => self.ending.push(part),
            None => self.closing.push(part),
        }
    }

    fn is_steady(&self, model: &Model) -> bool {
        let logic = model.logic;
        let whens = self.clauses.iter().flat_map(|rule| &rule.when);
        let conditions = whens.chain(&self.resting).chain(&self.passing).map(Truth::as_term);
        let costs = logic.moves.iter().map(|rule| rule.cost.as_term());
        let targets = self.ways.iter().filter_map(|way| match &way.reach {
            Reach::Jump(targets) => targets.as_ref().map(Cells::as_term),
            Reach::Shift { .. } => None,
        });
        !logic.varies(logic.walls)
            && conditions.chain(costs).chain(targets).all(|term| is_steady(model, term))
    }

    /// What the moves can add to a cell's number, if they are all single steps.
    pub fn strides(&self, size: Size) -> Option<Vec<isize>> {
        let mut strides = Vec::new();
        for way in &self.ways {
            let Reach::Shift { by, gait: Gait::Step, .. } = way.reach else { return None };
            let fits = by.row.unsigned_abs() < size.height && by.column.unsigned_abs() < size.width;
            strides.extend(fits.then(|| size.stride(by)));
        }
        strides.sort_unstable();
        strides.dedup();
        Some(strides)
    }

    /// The steps, all different, if each is allowed wherever it lands on a usable cell.
    pub fn bare_steps(&self) -> Option<Vec<Offset>> {
        let bare = |way: &Way| match &way.reach {
            Reach::Shift { by, needs, gait: Gait::Step } if needs[..] == [*by] => {
                (self.passing.is_empty() && self.clauses[way.rule].when.is_empty()).then_some(*by)
            }
            _ => None,
        };
        let mut steps: Vec<Offset> = self.ways.iter().map(bare).collect::<Option<_>>()?;
        steps.sort_unstable();
        steps.dedup();
        Some(steps)
    }

    /// Whether the solutions are the simple paths of a graph, as far as the moves go.
    pub fn is_plain(&self) -> bool {
        self.avoids && !self.slides && !self.late
    }
}

/// Whether the term means the same on every board that shares the logic.
fn is_steady(model: &Model, term: TermRef) -> bool {
    let mut steady = !term.reads().contains(Reads::GLYPHS);
    term.walk(&mut |part| {
        steady &= !matches!(part, TermRef::Cells(&Cells::Fixed(set)) if model.logic.varies(set));
    });
    steady
}

fn ways(model: &Model) -> Result<Vec<Way>, &'static str> {
    let mut ways = Vec::new();
    for step in &model.mechanics.transitions {
        let gait = model.logic.moves[step.rule].gait();
        let ([_], [added]) = (&step.removes[..], &step.adds[..]) else {
            return Err("a move changes the number of pieces");
        };
        if added.at == Offset::ZERO || gait == Gait::Wander {
            return Err("a move may leave the piece where it is");
        }
        let heading = matches!(step.motion, Motion::Step(_)).then_some(added.at);
        let reach = Reach::Shift { by: added.at, needs: step.needs.clone(), gait };
        ways.push(Way { rule: step.rule, reach, heading });
    }
    let kind = model.mechanics.form(0).kind;
    for (rule, written) in model.logic.moves.iter().enumerate() {
        match &written.action {
            Action::Jump { kinds, targets } if kinds.iter().any(|some| some.contains(&kind)) => {
                ways.push(Way { rule, reach: Reach::Jump(split(targets).0), heading: None });
            }
            Action::Pick(_) | Action::Stay => return Err("a move leaves the piece where it is"),
            _ => {}
        }
    }
    Ok(ways)
}

/// A jump's targets as a set that does not depend on the path, and conditions that narrow it.
fn split(targets: &Cells) -> (Option<Cells>, Vec<Truth>) {
    let is_early = |cells: &Cells| PASSAGE.contains(cells.reads());
    let none = |cells| Truth::within(Number::Count(cells), 0, 0);
    match targets {
        _ if is_early(targets) => (Some(targets.clone()), Vec::new()),
        Cells::Minus(kept, removed) if is_early(kept) => {
            let outside = |part: &Cells| none(Cells::Intersection(vec![Cells::To, part.clone()]));
            (Some((**kept).clone()), parts(removed).iter().map(outside).collect())
        }
        _ => (None, vec![none(Cells::Minus(Cells::To.into(), targets.clone().into()))]),
    }
}

fn parts(cells: &Cells) -> &[Cells] {
    if let Cells::Union(parts) = cells { parts } else { std::slice::from_ref(cells) }
}

/// All that must hold before a move by this rule.
fn guards(rule: &MoveRule) -> Vec<Truth> {
    let mut guards = rule.when.conjuncts().to_vec();
    if let Action::Jump { targets, .. } = &rule.action {
        guards.extend(split(targets).1);
    }
    guards
}

#[derive(PartialEq)]
enum Fresh {
    Entered,
    Landing,
}

/// Which cells of a move the condition keeps off the trail, if that is all it says.
fn freshness(guard: &Truth) -> Option<Fresh> {
    match guard {
        Truth::Not(inner) if **inner == Truth::Revisit => Some(Fresh::Entered),
        Truth::Within(Number::Count(Cells::Intersection(sets)), 0, 0) => match &sets[..] {
            [Cells::Entered, Cells::Trail] | [Cells::Trail, Cells::Entered] => Some(Fresh::Entered),
            [Cells::To, Cells::Trail] | [Cells::Trail, Cells::To] => Some(Fresh::Landing),
            _ => None,
        },
        _ => None,
    }
}
