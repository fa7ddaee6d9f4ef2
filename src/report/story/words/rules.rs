//! Move statements in words.

use std::ops::Range;

use indexmap::IndexSet;

use super::{costs_are_moves, listed};
use crate::diagnostic::printable;
use crate::model::{Action, Gait, Logic, MoveRule, Refusal};

/// The rules of each `move` statement that has any.
pub fn statements(logic: &Logic) -> impl Iterator<Item = Range<usize>> {
    logic.moves.chunk_by(|a, b| a.statement == b.statement).scan(0, |end, rules| {
        *end += rules.len();
        Some(*end - rules.len()..*end)
    })
}

/// Whether its name goes on with the bindings of a `for`.
pub fn has_bindings(rule: &MoveRule) -> bool {
    rule.name.contains(' ')
}

/// What a person is told to do: the rule's name, unless that of its action would mislead.
pub fn verb(rule: &MoveRule) -> String {
    let is_vague = match rule.action {
        Action::Stay => !rule.effects.is_empty(),
        ref action => matches!(action, Action::Picture(_)),
    };
    let (name, bindings) = rule.name.split_at(rule.name.find(' ').unwrap_or(rule.name.len()));
    [if is_vague && !rule.named { "move" } else { name }, &printable(bindings)].concat()
}

/// `A move is one step or a quarter turn.`
pub fn what_a_move_is(logic: &Logic) -> Option<String> {
    let has_costs = !costs_are_moves(logic);
    let sorts = statements(logic).map(|rules| {
        let (rule, rules) = (&logic.moves[rules.start], &logic.moves[rules]);
        let name = rule.name.split(' ').next().unwrap_or_default();
        let sort = match (&rule.action, rule.named) {
            (Action::Picture(_) | Action::Stay, true) => format!("one `{name}`"),
            (_, true) => format!("{} (`{name}`)", sort_of(rule)),
            (_, false) => sort_of(rule).into(),
        };
        match rule.cost_range.0 {
            _ if !has_costs => sort,
            cost if rules.iter().all(|it| it.cost_range == (cost, cost)) => {
                format!("{sort} at cost {cost}")
            }
            _ => sort + " at a cost that varies",
        }
    });
    let sorts = Vec::from_iter(sorts.collect::<IndexSet<_>>());
    let is_told =
        |rule: &MoveRule| rule.effects.is_empty() || !rule.named && rule.action == Action::Stay;
    let effects = if logic.moves.iter().all(is_told) { "" } else { ", with its effects" };
    (1..=8).contains(&sorts.len()).then(|| format!("A move is {}{effects}.", listed(&sorts, "or")))
}

/// What one move by a rule is.
pub fn sort_of(rule: &MoveRule) -> &'static str {
    match (&rule.action, rule.gait()) {
        (Action::Shift { .. }, Gait::Step) => "one step",
        (Action::Shift { .. }, Gait::Slide) => "a slide of any length",
        (Action::Shift { .. }, Gait::SlideUntilBlocked) => "a slide until blocked",
        (Action::Shift { .. }, Gait::Wander) => "one piece's whole journey",
        (Action::Rotate { .. }, _) => "a quarter turn",
        (Action::Picture(_), _) => "a change as pictured",
        (Action::Jump { .. }, _) => "a jump",
        (Action::Pick(_), _) => "a choice of cell",
        (Action::Stay, _) if !rule.effects.is_empty() => "a run of effects",
        (Action::Stay, _) => "a change of vars",
    }
}

/// What cuts a start or a move, in a few words. Nothing for what is no move at all.
pub fn refusal(logic: &Logic, refusal: Refusal) -> Option<String> {
    Some(match refusal {
        Refusal::Pruned(rule) => printable(&logic.prunes[rule].name).into(),
        Refusal::OutOfRange(var) => format!("{} out of range", logic.vars[var].name),
        Refusal::Cancelled => "an effect's prune".into(),
        Refusal::Endless => "a repeat that never ends".into(),
        Refusal::When | Refusal::Unchanged => return None,
    })
}
