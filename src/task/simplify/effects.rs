//! Folds effects into the clauses of their rules, if all of them can be.
//!
//! A `set` or a `prune` sees the state that the action and the earlier effects left. That is a
//! function of the state before the move, so putting it in place of each name gives a clause with
//! the same value. A `prune` that ends every move sees the end state, as a prune rule does.

use std::ops::Range;

use super::Change;
use super::draft::{Draft, Site};
use super::vars::term_of;
use crate::model::{Action, Cells, Effect, KindId, MoveRule, Number, PruneRule, Reads};
use crate::model::{Term, TermRef, Truth, VarSlot};

/// A chain of assignments may double a term at each link.
const MOST_PARTS: usize = 1 << 14;

/// Says whether no effect is left. If some are, the logic is as it was.
pub fn fold(draft: &mut Draft) -> bool {
    let (mut moves, mut prunes) = (draft.logic.moves.clone(), Vec::new());
    while let Some(last @ Effect::Prune(condition)) = &moves[0].effects.last().cloned()
        && !condition.reads().intersects(Reads::MOVED | Reads::HELD)
        && moves.iter().all(|rule| rule.effects.last() == Some(last))
    {
        for rule in &mut moves {
            rule.effects.pop();
        }
        let (name, reads) = ("after".to_owned(), condition.reads());
        prunes.push(PruneRule { name, condition: condition.clone(), on_starts: false, reads });
    }
    for (index, rule) in moves.iter_mut().enumerate() {
        for effect in std::mem::take(&mut rule.effects) {
            if absorb(draft, index, rule, &effect).is_none() {
                return false;
            }
        }
        rule.held.clear();
    }
    let was_plain: Vec<bool> = draft.logic.moves.iter().map(|it| it.effects.is_empty()).collect();
    draft.note_dropped(Change::FoldedEffects, Site::Move, &was_plain);
    draft.logic.moves = moves;
    draft.logic.prunes.extend(prunes);
    draft.refresh();
    true
}

fn absorb(draft: &mut Draft, index: usize, rule: &mut MoveRule, effect: &Effect) -> Option<()> {
    let mut guards = vec![rule.when.clone()];
    match effect {
        Effect::Every(_) | Effect::Repeat { .. } => return None,
        Effect::Prune(condition) => {
            guards.push(before(draft, index, rule, condition.as_term())?.truth().negated());
        }
        Effect::Set { when, set } => {
            let when = before(draft, index, rule, when.as_term())?.truth();
            let values = set.iter().map(|(_, value)| before(draft, index, rule, value.as_term()));
            for (&(var, _), value) in set.iter().zip(values.collect::<Option<Vec<_>>>()?) {
                let slot = draft.logic.vars[var].slot;
                let earlier = rule.set.extract_if(.., |it| it.0 == var).last().map(|it| it.1);
                // A value out of range cancels the move, even if it is replaced.
                if let (Some(Term::Number(earlier)), Some((low, high))) = (&earlier, slot.range()) {
                    guards.push(Truth::within(earlier.clone(), low, high));
                }
                let otherwise = earlier.unwrap_or_else(|| term_of(slot));
                rule.set.push((var, draft.folder.choose(when.clone(), value, otherwise)));
            }
        }
    }
    rule.when = Truth::all(guards);
    Some(())
}

/// A term on the state before the move that has the value which this one has after the rule's
/// action and its assignments so far.
fn before(draft: &mut Draft, index: usize, rule: &MoveRule, term: TermRef) -> Option<Term> {
    let moves_pieces = !matches!(rule.action, Action::Pick(_) | Action::Stay);
    let slots: Vec<VarSlot> = rule.set.iter().map(|it| draft.logic.vars[it.0].slot).collect();
    let is_lone = term.reads().contains(Reads::KINDS) && moves_pieces && is_lone(draft);
    let movers = movers(draft, index);
    let (mut parts, mut is_exact) = (0, true);
    let rewritten = draft.folder.rewrite(term, &mut |folder, old, _| {
        let new = if let TermRef::Cells(&Cells::Held(at)) | TermRef::Number(&Number::Held(at)) = old
        {
            rule.held[at].clone()
        } else if let TermRef::Cells(Cells::Moved) = old {
            if moves_pieces { Cells::To } else { folder.union(Vec::new()) }.into()
        } else if let TermRef::Cells(Cells::Trail) = old {
            folder.union(vec![Cells::Trail, Cells::Entered]).into()
        } else if let TermRef::Cells(named @ Cells::Kinds(kinds)) = old {
            let has = |some: &Range<KindId>| kinds.start <= some.start && some.end <= kinds.end;
            movers.iter().find(|some| some.start < kinds.end && kinds.start < some.end)?;
            is_exact &= movers.iter().all(has);
            let others = folder.minus(named.clone(), Cells::From);
            if is_lone { Cells::To } else { folder.union(vec![others, Cells::To]) }.into()
        } else {
            is_exact &= !(moves_pieces && old.reads_itself().contains(Reads::PIECES));
            let is_var =
                |slot: &VarSlot| old.operands().is_empty() && term_of(*slot) == old.to_term();
            rule.set[slots.iter().position(is_var)?].1.clone()
        };
        new.as_term().walk(&mut |_| parts += 1);
        (parts <= MOST_PARTS).then_some(new)
    });
    (is_exact && parts <= MOST_PARTS).then(|| rewritten.unwrap_or_else(|| term.to_term()))
}

/// The kinds that the action of a rule may take away or lay.
fn movers(Draft { logic, mechanics, .. }: &Draft, rule: usize) -> Vec<Range<KindId>> {
    if let Action::Jump { kinds, .. } = &logic.moves[rule].action {
        return kinds.clone();
    }
    let steps = mechanics.transitions.iter().filter(|step| step.rule == rule);
    let parts = steps.flat_map(|step| step.removes.iter().chain(&step.adds));
    parts.map(|part| mechanics.form(part.form).kind).map(|kind| kind..kind + 1).collect()
}

/// Whether every state has one piece, and every action that moves anything moves that.
fn is_lone(draft: &mut Draft) -> bool {
    draft.logic.supplies.is_empty()
        && draft.mechanics.transitions.iter().all(|it| (it.removes.len(), it.adds.len()) == (1, 1))
        && (0..draft.forms.len()).map(|form| draft.placed(form)).sum::<u32>() == 1
}
