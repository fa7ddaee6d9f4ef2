//! Tidies the list of statements. The same states and moves exist afterwards, save those that lead
//! to no goal.

use std::hash::Hash;

use hashbrown::HashSet;

use super::Change;
use super::draft::{Draft, Site, retain};
use crate::model::{Number, PruneRule, Reads, TermRef, Text, Truth};
use crate::task::statement;

/// Makes a rule of each side of an `or`. Each judges the starts only if the whole did.
pub fn split(draft: &mut Draft) {
    let rules = draft.logic.prunes.iter();
    let is_whole: Vec<bool> = rules.map(|rule| !matches!(rule.condition, Truth::Any(_))).collect();
    if !draft.note_dropped(Change::Split, Site::Prune, &is_whole) {
        return;
    }
    for PruneRule { name, condition, on_starts, reads: _ } in
        std::mem::take(&mut draft.logic.prunes)
    {
        let parts = if let Truth::Any(parts) = condition { parts } else { vec![condition] };
        draft.logic.prunes.extend(parts.into_iter().map(|condition| PruneRule {
            name: statement("", &name),
            reads: condition.reads(),
            condition,
            on_starts,
        }));
    }
}

/// `spelled` only grows, so if the goal wants it to be one of a list, it starts one of the list in
/// every state of a solution. Saying so lets a bound on its length be dropped.
pub fn prune_by_goal(draft: &mut Draft) {
    let is_spelled = |text: &Text| *text.without_case().1 == Text::Spelled;
    let keeps_prefix = |rule: &PruneRule| matches!(&rule.condition, Truth::Not(inner) if matches!(&**inner, Truth::Begins(text, _) if is_spelled(text)));
    if draft.logic.tracks.spelled.is_none() || draft.logic.prunes.iter().any(keeps_prefix) {
        return;
    }
    let wanted = draft.logic.goals.iter().enumerate().find_map(|(index, goal)| {
        goal.condition.conjuncts().iter().find_map(|part| {
            let Truth::Listed(text, list) = part else { return None };
            is_spelled(text).then(|| (index, Truth::Begins(text.clone(), list.clone())))
        })
    });
    if let Some((goal, begins)) = wanted {
        draft.note(Change::PrefixRule, Site::Goal(goal));
        let (name, condition) = ("not prefix(spelled, ...)".to_owned(), begins.negated());
        draft.logic.prunes.push(PruneRule {
            name,
            condition,
            on_starts: true,
            reads: Reads::SPELLED,
        });
    }
}

/// Drops the prune rules that never hold, the goals beside one that never does, and each statement
/// that repeats an earlier one. Moves that join the same two states are one move, so a repeated
/// rule adds none.
pub fn drop_needless(draft: &mut Draft) {
    let rules = draft.logic.prunes.iter();
    let kept: Vec<bool> = rules.map(|rule| rule.condition != Truth::Constant(false)).collect();
    draft.note_dropped(Change::DeadPrune, Site::Prune, &kept);
    retain(&mut draft.logic.prunes, &kept);

    let kept = firsts(draft.logic.prunes.iter().map(|rule| (&rule.condition, rule.on_starts)));
    draft.note_dropped(Change::Duplicate, Site::Prune, &kept);
    retain(&mut draft.logic.prunes, &kept);

    if draft.logic.goal == Truth::Constant(false) {
        let kept: Vec<_> =
            draft.logic.goals.iter().map(|it| it.condition == draft.logic.goal).collect();
        draft.note_dropped(Change::Irrelevant, Site::Goal, &kept);
        retain(&mut draft.logic.goals, &kept);
    }
    let kept = firsts(draft.logic.goals.iter().map(|goal| &goal.condition));
    if draft.note_dropped(Change::Duplicate, Site::Goal, &kept) {
        retain(&mut draft.logic.goals, &kept);
        draft.refresh();
    }

    let kept = firsts(
        draft
            .logic
            .moves
            .iter()
            .map(|it| (&it.action, &it.when, &it.cost, &it.set, &it.held, &it.effects)),
    );
    if draft.note_dropped(Change::Duplicate, Site::Move, &kept) {
        draft.retain_moves(&kept, |_| true);
    }
}

/// For each item, whether none before it is equal.
fn firsts<T: Eq + Hash>(items: impl ExactSizeIterator<Item = T>) -> Vec<bool> {
    let (mut seen, is_alone) = (HashSet::new(), items.len() == 1);
    items.map(|item| is_alone || seen.insert(item)).collect()
}

/// No set has more cells than the grid, whatever the moves do.
pub fn decide_by_area(draft: &mut Draft) {
    let area = i64::from(draft.logic.size.area());
    let decided = draft.rewrite(|_, _, _, new| {
        let TermRef::Truth(&Truth::Within(Number::Count(_), low, high)) = new else { return None };
        (low > area || low == 0 && high >= area).then(|| Truth::Constant(low == 0).into())
    });
    for site in decided {
        draft.note(Change::Decided, site);
    }
}
