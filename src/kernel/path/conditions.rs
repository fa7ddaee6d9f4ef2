//! Sorts what the grounder leaves open, so that each rule is applied in the cheapest place that is
//! exact: once for a cell, by a count of cells, by a trie, or else along the path.

use super::spelling::Spelling;
use crate::board::Offset;
use crate::model::{
    Action, Among, Cells, Gait, Model, Number, Query, Reads, Tally, TermRef, Truth,
};
use crate::search::Budget;
use crate::task::ground::{Clauses, Grounder};

/// What a term may read and still depend only on where the piece is.
const PLACE: Reads = Reads::KINDS.union(Reads::PIECES).union(Reads::GLYPHS);

/// Every condition here must hold: prune rules are negated. No path enters a cell twice.
#[derive(Default)]
#[allow(clippy::struct_excessive_bools, reason = "each is a separate fact about the rules")]
pub struct Conditions {
    /// Wherever the piece rests.
    pub resting: Vec<Truth>,
    /// The goal: where the piece is, how much of a region the trail has, and the rest.
    pub ending: Vec<Truth>,
    pub tallies: Vec<Tally>,
    pub closing: Vec<Truth>,
    pub spelling: Option<Spelling>,
    /// If a move's being allowed, its cost or its effect must be evaluated along the path, what
    /// that reads beyond the move.
    pub late: Option<Reads>,
    /// If no move jumps, wraps or meets a fence, the offsets of the steps, and whether each is a move wherever it lands
    /// on a cell where the piece may rest.
    pub steps: Option<(Vec<Offset>, bool)>,
    /// Whether all boards with this logic have the same graph.
    pub steady: bool,
    /// Whether the goal wants a whole text, and `closing` depends on that text alone.
    pub judges_words: bool,
}

impl Conditions {
    /// The error is the reason for declining. The model has one piece, of one cell.
    pub fn new(model: &Model, budget: &Budget) -> Result<Self, &'static str> {
        let (logic, clauses) = (model.logic, Grounder::new(model, false, budget).clauses);
        let marks = logic.tracks.trail || logic.tracks.spelled.is_some();
        let counts = matches!(logic.query, Query::Every { among: Among::All, .. });
        if !(marks || counts && logic.vars.is_empty()) {
            return Err("the state holds no path");
        }
        if marks && logic.moves.iter().any(|rule| rule.gait() != Gait::Step) {
            return Err("a move marks several cells");
        }
        check_moves(model, &clauses)?;
        let (mut sorted, mut kept, mut is_bare) = (Self::default(), Vec::new(), true);
        for (index, rule) in logic.prunes.iter().enumerate() {
            if rule.on_starts || clauses.residual_prunes.contains(&index) {
                let holds = rule.condition.clone().negated();
                kept.extend(holds.conjuncts().iter().map(|part| (part.clone(), rule.on_starts)));
            } else {
                is_bare = false;
            }
        }
        let (mut late, mut are_guarded) = (Vec::new(), true);
        for (rule, residual) in logic.moves.iter().zip(&clauses.residuals) {
            let open =
                rule.when.conjuncts().iter().filter(|part| !clauses.settled.contains(part.reads()));
            late.extend(open.clone().filter(|part| !is_freshness(part)).map(Truth::reads));
            late.extend(residual.cost.iter().map(Number::reads));
            late.extend(residual.set.iter().map(|(_, value)| value.as_term().reads()));
            are_guarded &= open.into_iter().any(is_freshness)
                || matches!(&rule.action, Action::Jump { targets, .. } if is_untrodden(targets));
        }
        if marks && !are_guarded && !kept.iter().any(|(part, _)| *part == Truth::Revisit.negated())
        {
            return Err("the path may cross itself");
        }
        let mut goal = logic.goal.conjuncts().to_vec();
        sorted.spelling = Spelling::take(&mut goal, &mut kept);
        late.extend((!logic.vars.is_empty()).then_some(Reads::NUMBER_VARS));
        let trail_tally =
            |part: &Truth| Tally::of(part).filter(|tally| tally.subject == Cells::Trail);
        for (part, on_starts) in kept {
            // The trail only grows, so an upper bound holds all along if it holds at the end.
            match trail_tally(&part).filter(|tally| !tally.counts_missing && tally.low == 0) {
                Some(tally) if on_starts => sorted.tallies.push(tally),
                _ if on_starts && PLACE.contains(part.reads()) => sorted.resting.push(part),
                _ if part == Truth::Revisit.negated() => {}
                _ => late.push(part.reads()),
            }
        }
        sorted.late = late.into_iter().reduce(Reads::union).map(|reads| reads - clauses.settled);
        for part in goal {
            match trail_tally(&part) {
                Some(tally) => sorted.tallies.push(tally),
                None if PLACE.contains(part.reads()) => sorted.ending.push(part),
                None => sorted.closing.push(part),
            }
        }
        sorted.steps = steps(model).map(|(steps, are_bare)| (steps, is_bare && are_bare));
        let clauses = logic.moves.iter().flat_map(|rule| {
            let targets = rule.action.jump_of(model.mechanics.form(0).kind).map(Cells::as_term);
            [rule.when.as_term(), rule.cost.as_term()].into_iter().chain(targets)
        });
        let mut terms = clauses.chain(logic.prunes.iter().map(|rule| rule.condition.as_term()));
        let mut barriers = logic.fences.into_iter().flatten().chain([logic.walls]);
        sorted.steady =
            !barriers.any(|set| logic.varies(set)) && terms.all(|term| is_steady(model, term));
        sorted.judges_words = sorted.spelling.as_ref().is_some_and(|spelling| {
            let is_of_word = |term: TermRef| {
                Reads::SPELLED.contains(term.reads())
                    && spelling.determines(term)
                    && is_steady(model, term)
            };
            spelling.whole && sorted.closing.iter().map(Truth::as_term).all(is_of_word)
        });
        Ok(sorted)
    }
}

/// Every move must take the piece to another cell, and the grounder must know which.
fn check_moves(model: &Model, clauses: &Clauses) -> Result<(), &'static str> {
    for step in &model.mechanics.transitions {
        let ([_], [added]) = (&step.removes[..], &step.adds[..]) else {
            return Err("a move changes the number of pieces");
        };
        if model.geometry().cell(added.at) == Some(0)
            || model.logic.moves[step.rule].gait() == Gait::Wander
        {
            return Err("a move may leave the piece where it is");
        }
    }
    model.logic.moves.iter().try_for_each(|rule| match &rule.action {
        Action::Pick(_) | Action::Stay => Err("a move leaves the piece where it is"),
        Action::Jump { targets, .. }
            if !clauses.settled.contains(targets.reads()) && !is_untrodden(targets) =>
        {
            Err("the targets of a jump depend on the path")
        }
        Action::Jump { .. } | Action::Shift { .. } | Action::Rotate { .. } | Action::Picture(_) => {
            Ok(())
        }
    })
}

fn steps(model: &Model) -> Option<(Vec<Offset>, bool)> {
    let (rules, transitions) = (&model.logic.moves, &model.mechanics.transitions);
    let mut steps: Vec<_> = transitions.iter().map(|step| step.adds[0].at).collect();
    steps.sort_unstable();
    steps.dedup();
    let are_bare = transitions.iter().all(|step| step.needs == [step.adds[0].at])
        && rules.iter().all(|rule| rule.when.conjuncts().iter().all(is_freshness));
    // With vars, two moves to one cell might be two solutions.
    let are_single = rules.iter().all(|rule| !matches!(rule.action, Action::Jump { .. }))
        && (model.logic.vars.is_empty() || steps.len() == transitions.len());
    (are_single && !model.logic.wraps && model.logic.fences.is_none()).then_some((steps, are_bare))
}

/// Whether the term means the same on every board that shares the logic.
fn is_steady(model: &Model, term: TermRef) -> bool {
    let mut steady = !term.reads().contains(Reads::GLYPHS);
    term.walk(&mut |part| {
        steady &= !matches!(part, TermRef::Cells(&Cells::Fixed(set)) if model.logic.varies(set));
    });
    steady
}

/// Whether a set is one that the piece's place settles, less the trail.
fn is_untrodden(cells: &Cells) -> bool {
    let Cells::Minus(kept, removed) = cells else { return false };
    (PLACE | Reads::FROM).contains(kept.reads()) && **removed == Cells::Trail
}

/// Whether all that a guard says is that a move of one step keeps off the trail.
fn is_freshness(guard: &Truth) -> bool {
    match guard {
        Truth::Not(inner) => **inner == Truth::Revisit,
        Truth::Within(Number::Count(Cells::Intersection(sets)), 0, 0) => matches!(
            sets[..],
            [Cells::Entered | Cells::To, Cells::Trail] | [Cells::Trail, Cells::Entered | Cells::To]
        ),
        _ => false,
    }
}
