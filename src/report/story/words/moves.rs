//! Moves in words that one could follow.

use std::fmt::Write;

use super::{brief, cells, costs_are_moves, counted, listed, value};
use crate::board::{Bits, Offset};
use crate::model::{Action, Gait, Logic, Model, MoveRule, Placement, Value};
use crate::report::story::{Act, Passage, Stage, travel};

/// `A move is one step or a quarter turn.`
pub fn what_a_move_is(logic: &Logic) -> Option<String> {
    let sorts = logic.moves.iter().map(|rule| {
        let mut sort = match (&rule.action, rule.named) {
            (Action::Picture(_) | Action::Stay, true) => format!("one `{}`", rule.name),
            (_, true) => format!("{} (`{}`)", sort_of(rule), rule.name),
            (_, false) => sort_of(rule).into(),
        };
        match rule.cost_range {
            _ if costs_are_moves(logic) => {}
            (low, high) if low == high => sort = format!("{sort} at cost {low}"),
            _ => sort += " at a cost that varies",
        }
        sort
    });
    let sorts: Vec<String> = sorts.collect::<indexmap::IndexSet<_>>().into_iter().collect();
    (1..=8).contains(&sorts.len()).then(|| format!("A move is {}.", listed(&sorts, "or")))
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
        (Action::Stay, _) => "a change of vars",
    }
}

/// `up`, `down-left 2`; nothing for an offset that is on no such line.
pub fn direction(by: Offset) -> Option<String> {
    let (rows, columns) = (by.row.abs(), by.column.abs());
    let vertical = ["up", "", "down"][(by.row.signum() + 1) as usize];
    let horizontal = ["left", "", "right"][(by.column.signum() + 1) as usize];
    let name = match (rows, columns) {
        (0, 0) => return None,
        (0, _) | (_, 0) => format!("{vertical}{horizontal}"),
        _ if rows == columns => format!("{vertical}-{horizontal}"),
        _ => return None,
    };
    Some(if rows.max(columns) == 1 { name } else { format!("{name} {}", rows.max(columns)) })
}

/// A move that one could follow. `stage` has just played it.
pub fn act(stage: &Stage, act: &Act) -> String {
    let (model, logic) = (&stage.model, stage.model.logic);
    let rule = &logic.moves[act.played.rule];
    let is_picture = matches!(rule.action, Action::Picture(_));
    let verb = if is_picture && !rule.named { "move" } else { &rule.name };
    let mut passages = act.passages.iter().peekable();
    let mut text = match passages.next_if(|passage| passage.from.and(passage.to).is_some()) {
        Some(&Passage { actor, from: Some(from), to: Some(to) }) => {
            format!("{}: {verb} {}", stage.address(actor, from), course(stage, act, from, to))
        }
        _ => match act.played.picked() {
            Some(cell) => format!("{verb} {}", model.size().position(cell)),
            None => verb.into(),
        },
    };
    let place = |piece: Placement| model.size().position(piece.anchor);
    for &Passage { actor, from, to } in passages {
        let name = &stage.actors[actor].0.name;
        match (from, to) {
            (Some(_), Some(to)) => write!(text, ", {name} to {}", place(to)),
            (Some(from), None) => write!(text, ", removing {}", stage.address(actor, from)),
            (None, Some(to)) => write!(text, ", adding {name} at {}", place(to)),
            (None, None) => Ok(()),
        }
        .ok();
    }
    for (var, before) in &act.changes {
        text += "; ";
        text += &change(model, &logic.vars[*var].name, before, &stage.values[*var]);
    }
    if rule.cost_range.0 != rule.cost_range.1 {
        write!(text, " (cost {})", act.played.cost).ok();
    }
    text
}

/// Where the piece that leads a move goes.
fn course(stage: &Stage, act: &Act, from: Placement, to: Placement) -> String {
    let model = &stage.model;
    if let Some((pivot, clockwise)) = act.turn(model) {
        return format!("{} about {pivot}", sense(clockwise));
    }
    let [start, end] = [from, to].map(|piece| model.size().position(piece.anchor));
    let legs = act.legs().map(direction);
    let words = match model.logic.moves[act.played.rule].action {
        Action::Shift { .. } => legs.collect::<Option<Vec<_>>>().map(|legs| legs.join(", ")),
        Action::Picture(_) if from.form == to.form => direction(end - start),
        Action::Picture(_) => {
            let centres = travel(model, from, to);
            let sense = Offset::new(centres.row.signum(), centres.column.signum());
            direction(sense).filter(|_| sense.row == 0 || sense.column == 0)
        }
        _ => None,
    };
    let is_read = words.is_none() || stage.reads_glyphs();
    let mut text = words.unwrap_or_else(|| format!("to {end}"));
    let glyph = model.board.glyph(to.anchor);
    if is_read && model.pieces.len() <= 1 && glyph.starts_with(char::is_alphanumeric) {
        write!(text, " onto {}", brief(glyph)).ok();
    }
    text
}

fn change(model: &Model, name: &str, before: &Value, after: &Value) -> String {
    let (Value::Cells(before), Value::Cells(after)) = (before, after) else {
        return format!("{name} = {}", value(model, after));
    };
    if before.xor(after).count() > 2 {
        return format!("{name} has {}", counted(after.count(), "cell"));
    }
    let parts = [("gains", after.minus(before)), ("loses", before.minus(after))];
    let parts = parts.iter().filter(|part| !part.1.is_empty());
    let parts: Vec<String> =
        parts.map(|(verb, set)| format!("{verb} {}", cells(model, set))).collect();
    format!("{name} {}", listed(&parts, "and"))
}

pub fn sense(clockwise: bool) -> &'static str {
    if clockwise { "clockwise" } else { "counterclockwise" }
}
