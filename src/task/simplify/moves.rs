//! Drops the moves and transitions that can never apply. No state has one, so every query keeps
//! its solutions.

use super::Change;
use super::draft::{Draft, Site};
use crate::board::{Bits, Offset};
use crate::model::{Action, Cells, MoveRule, Transition, Truth};

pub fn drop_dead(draft: &mut Draft) {
    let (logic, mechanics) = (&draft.logic, &*draft.mechanics);
    let is_allowed = |rule: usize| logic.moves[rule].when != Truth::Constant(false);
    let (occurs, applies) = reachable(draft, |step| is_allowed(step.rule) && fits(draft, step));
    let mut has_piece = vec![false; logic.kinds.len()];
    for (form, occurs) in mechanics.forms.iter().zip(occurs) {
        has_piece[form.kind] |= occurs;
    }
    let [mut some, mut all] = [false, true].map(|so_far| vec![so_far; logic.moves.len()]);
    for (step, &applies) in mechanics.transitions.iter().zip(&applies) {
        some[step.rule] |= applies;
        all[step.rule] &= applies;
    }
    let marks = logic.tracks.trail || logic.tracks.spelled.is_some();
    let is_none = |cells: &Cells| matches!(cells, Cells::Fixed(id) if draft.folder.pool.steady(*id).is_some_and(Bits::is_empty));
    // A move must change the state.
    let lives = logic.moves.iter().enumerate().map(|(index, rule)| match &rule.action {
        _ if !is_allowed(index) || rule.action.targets().is_some_and(is_none) => false,
        Action::Shift { .. } | Action::Rotate { .. } | Action::Picture(_) => some[index],
        Action::Jump { kinds, .. } => {
            kinds.iter().any(|kinds| has_piece[kinds.clone()].contains(&true))
        }
        Action::Pick(_) => marks || !rule.set.is_empty(),
        Action::Stay => !rule.set.is_empty(),
    });
    let lives: Vec<bool> = lives.collect();
    let is_whole: Vec<bool> = lives.iter().zip(all).map(|(lives, all)| all || !lives).collect();
    if draft.note_dropped(Change::DeadMove, Site::Move, &lives)
        | draft.note_dropped(Change::DeadTransitions, Site::Move, &is_whole)
    {
        draft.retain_moves(&lives, |index| applies[index]);
    }
}

/// Drops only what is dead whichever pieces there are, since effects can make any.
pub fn drop_forbidden(draft: &mut Draft) {
    let lives = |rule: &MoveRule| {
        let is_idle = rule.action == Action::Stay && rule.set.is_empty() && rule.effects.is_empty();
        rule.when != Truth::Constant(false) && !is_idle
    };
    let lives: Vec<bool> = draft.logic.moves.iter().map(lives).collect();
    if draft.note_dropped(Change::DeadMove, Site::Move, &lives) {
        draft.retain_moves(&lives, |_| true);
    }
}

/// The forms that a piece may ever have, and the `possible` transitions that need only those.
fn reachable(draft: &Draft, possible: impl Fn(&Transition) -> bool) -> (Vec<bool>, Vec<bool>) {
    let mechanics = &*draft.mechanics;
    let mut occurs: Vec<bool> =
        (0..mechanics.forms.len()).map(|form| draft.is_placed(form)).collect();
    mechanics.supplied.iter().flatten().for_each(|&form| occurs[form as usize] = true);
    let mut applies = vec![false; mechanics.transitions.len()];
    let mut waiting: Vec<_> =
        mechanics.transitions.iter().enumerate().filter(|(_, step)| possible(step)).collect();
    loop {
        let before = waiting.len();
        waiting.retain(|&(index, step)| {
            applies[index] = step.removes.iter().all(|part| occurs[part.form as usize]);
            step.adds.iter().for_each(|part| occurs[part.form as usize] |= applies[index]);
            !applies[index]
        });
        if waiting.len() == before {
            return (occurs, applies);
        }
    }
}

/// Whether the grid has room for all the cells of a transition.
fn fits(draft: &Draft, step: &Transition) -> bool {
    let own =
        step.removes.iter().flat_map(|part| draft.mechanics.form(part.form).shape.at(part.at));
    // The origin is one of the cells.
    let (mut low, mut high) = (Offset::ZERO, Offset::ZERO);
    for at in own.chain(step.needs.iter().copied()) {
        low = Offset::new(low.row.min(at.row), low.column.min(at.column));
        high = Offset::new(high.row.max(at.row), high.column.max(at.column));
    }
    draft.logic.wraps || draft.logic.size.cell(high - low).is_some()
}
