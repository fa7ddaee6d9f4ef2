//! The warnings that need a board: moves that can never apply, and goals that can never hold.

use super::{Action, Cells, Goal, Model, MoveRule, Tally, TermRef, Transition, Truth};
use crate::board::{Bits, Offset};
use crate::diagnostic::Diagnostic;

/// What is legal on this board, but almost surely not meant.
pub fn warnings(model: &Model) -> Vec<Diagnostic> {
    let rules: Vec<_> = model.logic.moves.iter().enumerate().collect();
    // One binding or direction may well be idle, as long as another is not.
    let moves = rules.chunk_by(|a, b| a.1.statement == b.1.statement).filter_map(|statement| {
        let reasons = statement.iter().map(|&(index, rule)| why_idle(model, index, rule));
        let reason = reasons.collect::<Option<Vec<_>>>()?[0];
        Some(
            Diagnostic::warning("move-never-applies", "this move can never apply")
                .label(statement[0].1.span, reason),
        )
    });
    let goals = model.logic.goals.iter().filter_map(|goal| hopeless(model, goal));
    model.logic.warnings.iter().cloned().chain(moves).chain(goals).collect()
}

fn why_idle(model: &Model, index: usize, rule: &MoveRule) -> Option<&'static str> {
    let mut own = model.mechanics.transitions.iter().filter(|step| step.rule == index).peekable();
    let is_empty = |cells: &Cells| matches!(cells, Cells::Fixed(id) if model.fixed[*id].is_empty());
    let does_more = !rule.set.is_empty() || !rule.effects.is_empty();
    let changes = |step: &Transition| does_more || step.removes != step.adds;
    match &rule.action {
        _ if rule.when == Truth::Constant(false) => Some("its `when` is never true"),
        Action::Stay if !does_more => Some("it changes nothing"),
        Action::Pick(_) if !does_more && !model.logic.tracks.entered => Some("it changes nothing"),
        Action::Pick(cells) | Action::Jump { targets: cells, .. } => {
            is_empty(cells).then_some("it has no cell to go to")
        }
        Action::Stay => None,
        _ if own.peek().is_none() => Some("no piece ever has a shape that it fits"),
        _ if !own.clone().any(changes) => Some("it changes nothing"),
        _ if model.logic.wraps => None,
        _ => (!own.any(|step| has_room(model, step))).then_some("it does not fit in this grid"),
    }
}

/// Whether a transition fits in the grid. Walls do not count: a level may block a move on purpose.
fn has_room(model: &Model, transition: &Transition) -> bool {
    let own = transition
        .removes
        .iter()
        .flat_map(|part| model.mechanics.form(part.form).shape.at(part.at));
    let cells: Vec<Offset> = own.chain(transition.needs.iter().copied()).collect();
    let fits = |side: fn(&Offset) -> i32, length: u32| {
        let sides = cells.iter().map(side);
        sides.clone().max().unwrap_or(0) - sides.min().unwrap_or(0) < length as i32
    };
    fits(|at| at.row, model.size().height) && fits(|at| at.column, model.size().width)
}

fn hopeless(model: &Model, goal: &Goal) -> Option<Diagnostic> {
    if goal.condition == Truth::Constant(false) {
        let warning = Diagnostic::warning("goal-never-holds", "this goal can never hold");
        return Some(warning.label(goal.span, "it is false whatever the state"));
    }
    if let Some(warning) = goal.condition.conjuncts().iter().find_map(|part| too_few(model, part)) {
        return Some(warning.label(goal.span, "needs more cells than the pieces have"));
    }
    let missing = goal.condition.conjuncts().iter().find_map(|part| {
        let tally = Tally::of(part)?;
        let region = tally.region?;
        // `K in 'x'` bounds the cells of K in the complement of 'x'.
        let sought =
            match model.logic.recipe(region).map(|recipe| recipe.as_term().operands()).as_deref() {
                Some([_, TermRef::Cells(Cells::Fixed(id))])
                    if tally.high == 0
                        && matches!(model.logic.recipe(region), Some(Cells::Minus(..))) =>
                {
                    *id
                }
                _ if tally.low > 0 && !tally.counts_missing => region,
                _ => return None,
            };
        let glyphs = model.logic.glyphs_sought(sought);
        (model.fixed[sought].is_empty() && !glyphs.is_empty()).then(|| glyphs.join(" or "))
    })?;
    let message = format!("this goal asks for {missing}, which no cell shows");
    Some(Diagnostic::warning("goal-glyph-absent", message).label(goal.span, "not on this board"))
}

/// A condition that asks some pieces to cover more cells than they have.
fn too_few(model: &Model, condition: &Truth) -> Option<Diagnostic> {
    let tally = Tally::of(condition).filter(|tally| tally.counts_missing)?;
    let Cells::Kinds(kinds) = &tally.subject else { return None };
    let can_grow = model.logic.supplies.iter().any(|supply| kinds.contains(&supply.kind))
        || model.logic.moves.iter().any(|rule| !rule.pictures().is_empty());
    let own = model.pieces.iter().filter(|&&piece| kinds.contains(&model.kind(piece)));
    let area: usize = own.map(|&piece| model.shape(piece).area()).sum();
    let needed = tally.bounds(model).0;
    (!can_grow && needed > area as i64).then(|| {
        let message =
            format!("this goal asks for {needed} cells to be covered by pieces that have {area}");
        Diagnostic::warning("goal-never-holds", message)
            .help("`==` wants every one of the cells; `in` and `meets` are content with some")
    })
}
