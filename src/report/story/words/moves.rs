//! Moves in words that one could follow.

use std::fmt::Write;

use indexmap::IndexMap;

use super::{assignment, brief, cells, counted, has_bindings, listed, verb};
use crate::board::{Bits, Offset};
use crate::model::{Action, Placement, Value};
use crate::report::story::{Act, Passage, Stage, travel};

/// If an effect changes more pieces than this, those that fare alike are only counted.
const MOST_NAMED: usize = 4;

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

/// A move that one could follow, or a run of its effects. `stage` has just played that.
pub fn act(stage: &Stage, act: &Act) -> String {
    let rule = &stage.model.logic.moves[act.played.rule];
    let mut text = if act.is_effect { effect(stage, act) } else { action(stage, act) };
    for (var, before) in &act.changes {
        text += if text.is_empty() { "" } else { "; " };
        text += &change(stage, *var, before);
    }
    let (least, most) = rule.cost_range;
    if !act.is_effect && (least != most || least != 1 && has_bindings(rule)) {
        write!(text, " (cost {})", act.played.cost).ok();
    }
    text
}

fn action(stage: &Stage, act: &Act) -> String {
    let (model, rule) = (&stage.model, &stage.model.logic.moves[act.played.rule]);
    let (verb, mut passages) = (verb(rule), act.passages.iter().peekable());
    let mut text = match passages.next_if(|passage| passage.from.and(passage.to).is_some()) {
        Some(&Passage { actor, from: Some(from), to: Some(to), by }) => {
            let (mover, course) = (stage.address(actor, from), course(stage, act, [from, to], by));
            // The bindings may have said which way it goes.
            let (way, rest) = course.split_at(course.find([' ', ',']).unwrap_or(course.len()));
            match verb.rsplit_once(' ') {
                None => format!("{mover}: {verb} {course}"),
                Some((_, last)) if last == way.replace('-', "_") => {
                    format!("{mover}: {verb}{rest}")
                }
                Some(_) => format!("{mover}: {verb}, {course}"),
            }
        }
        _ => match act.played.picked() {
            Some(cell) => format!("{verb} {}", model.size().position(cell)),
            None => verb,
        },
    };
    let place = |piece: Placement| model.size().position(piece.anchor);
    for &Passage { actor, from, to, .. } in passages {
        let name = &stage.actors[actor].0.name;
        match (from, to) {
            (Some(_), Some(to)) => write!(text, ", {name} to {}", place(to)),
            (Some(from), None) => write!(text, ", removing {}", stage.address(actor, from)),
            (None, Some(to)) => write!(text, ", adding {name} at {}", place(to)),
            (None, None) => Ok(()),
        }
        .ok();
    }
    text
}

/// The pieces that go one way are named together, as are those that go and those that come.
fn effect(stage: &Stage, act: &Act) -> String {
    let place = |piece: Placement| stage.model.size().position(piece.anchor);
    let mut alike = IndexMap::<(&str, String), Vec<String>>::new();
    for &Passage { actor, from, to, by } in &act.passages {
        let (fate, name) = match (from, to) {
            (Some(from), Some(to)) => {
                let way = direction(by).filter(|_| from.form == to.form);
                let way = way.unwrap_or_else(|| format!("to {}", place(to)));
                (("", format!(" {way}")), stage.address(actor, from))
            }
            (Some(from), None) => (("removing ", String::new()), stage.address(actor, from)),
            (None, Some(to)) => (
                ("adding ", String::new()),
                format!("{} at {}", stage.actors[actor].0.name, place(to)),
            ),
            (None, None) => continue,
        };
        alike.entry(fate).or_default().push(name);
    }
    let parts = alike.iter().map(|((before, after), names)| match names.len() {
        many @ 2.. if act.passages.len() > MOST_NAMED => {
            format!(
                "{}{}{after}",
                if before.is_empty() { "moving " } else { before },
                counted(many, "piece")
            )
        }
        _ => format!("{before}{}{after}", listed(names, "and")),
    });
    parts.collect::<Vec<_>>().join(", ")
}

/// Where the piece that leads a move goes.
fn course(stage: &Stage, act: &Act, [from, to]: [Placement; 2], by: Offset) -> String {
    let model = &stage.model;
    if let Some((pivot, clockwise)) = act.turn(model) {
        return format!("{} about {pivot}", sense(clockwise));
    }
    let end = model.size().position(to.anchor);
    let legs = act.legs().map(direction);
    let words = match model.logic.moves[act.played.rule].action {
        Action::Shift { .. } => legs.collect::<Option<Vec<_>>>().map(|legs| legs.join(", ")),
        Action::Picture(_) if from.form == to.form => direction(by),
        Action::Picture(_) => {
            let centres = travel(model, act.played, from, to);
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

fn change(stage: &Stage, var: usize, before: &Value) -> String {
    let (model, name) = (&stage.model, &stage.model.logic.vars[var].name);
    let (Value::Cells(before), Value::Cells(after)) = (before, &stage.values[var]) else {
        return assignment(stage, var);
    };
    if before.count() == 1 && after.count() == 1 {
        return assignment(stage, var);
    } else if before.xor(after).count() > 2 {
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
