//! Answers, moves and values in words. Users' text in them is safe for a terminal.

mod answers;
mod moves;
mod rules;

use std::borrow::Cow;
use std::fmt::Display;

use unicode_segmentation::UnicodeSegmentation;

pub use answers::{stop, stopped_by, verdict};
pub use moves::{act, direction, sense};
pub use rules::{has_bindings, refusal, sort_of, statements, verb, what_a_move_is};

use super::{Shown, Stage};
use crate::board::{Bits, CellSet};
use crate::diagnostic::printable;
use crate::model::{Logic, Model, Placement, Sort, Value};
use crate::search::Solution;

/// `1 move`, `12,000 moves`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let digits = grouped(count);
    format!("{digits} {noun}{}", if digits == "1" { "" } else { "s" })
}

/// A count of any size, with commas.
pub fn grouped(count: impl Display) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// A glyph or a label, cut short if it would make every cell of a drawing huge.
pub fn brief(glyph: &str) -> Cow<'_, str> {
    const LONGEST: usize = 40;
    match glyph.grapheme_indices(true).nth(LONGEST) {
        Some((end, _)) => format!("{}…", printable(&glyph[..end])).into(),
        None => printable(glyph),
    }
}

/// `a, b or c`.
pub fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => {
            format!("{} {conjunction} {last}", most.join(", "))
        }
        _ => items.concat(),
    }
}

/// The same, with at most so many of them.
pub fn some_of(mut items: Vec<String>, most: usize, conjunction: &str) -> String {
    if items.len() > most {
        let rest = items.drain(most - 1..).len();
        items.push(format!("{} others", grouped(rest)));
    }
    listed(&items, conjunction)
}

/// Whether a solution's cost is just its number of moves.
pub fn costs_are_moves(logic: &Logic) -> bool {
    logic.moves.iter().all(|rule| rule.cost_range == (1, 1))
}

/// `7 moves`, or `cost 5`.
pub fn cost(logic: &Logic, cost: u64) -> String {
    if costs_are_moves(logic) { counted(cost, "move") } else { format!("cost {}", grouped(cost)) }
}

/// `7 moves`, or `11 moves, cost 5`.
pub fn length(logic: &Logic, solution: &Solution) -> String {
    let moves = counted(solution.steps.len(), "move");
    if costs_are_moves(logic) { moves } else { format!("{moves}, {}", cost(logic, solution.cost)) }
}

pub fn value(model: &Model, shown: &Shown) -> String {
    match shown {
        Shown::Plain(Value::Cells(set)) => cells(model, set),
        Shown::Plain(Value::Number(number)) => number.to_string(),
        Shown::Plain(Value::Truth(holds)) => holds.to_string(),
        Shown::Plain(Value::Text(text)) => printable(text).into(),
        Shown::Direction(direction) => direction.to_string(),
        Shown::Segments(Sort::Links, links) => counted(links.len(), "link"),
        Shown::Segments(_, borders) => counted(borders.len(), "border"),
        Shown::List(list) => format!("[{}]", items(model, list)),
    }
}

fn items(model: &Model, list: &[Shown]) -> String {
    list.iter().map(|item| value(model, item)).collect::<Vec<_>>().join(", ")
}

/// What the query found in a last state.
pub fn values(model: &Model, values: &[Value]) -> String {
    match Shown::measured(model, values) {
        Some(Shown::List(list)) if !list.is_empty() => items(model, &list),
        shown => shown.map(|shown| value(model, &shown)).unwrap_or_default(),
    }
}

/// `facing = left`.
fn assignment(stage: &Stage, var: usize) -> String {
    let shown = Shown::of_var(&stage.model, var, &stage.values[var]);
    format!("{} = {}", stage.model.logic.vars[var].name, value(&stage.model, &shown))
}

fn cells(model: &Model, set: &CellSet) -> String {
    let places = set.cells().map(|cell| model.size().position(cell).to_string());
    match set.count() {
        0 => "none".into(),
        1..=2 => places.collect::<Vec<_>>().join(" "),
        many => counted(many, "cell"),
    }
}

/// The value of each var that is not drawn on the board.
pub fn vars(stage: &Stage) -> Vec<String> {
    let undrawn =
        (0..stage.values.len()).filter(|&var| !matches!(stage.values[var], Value::Cells(_)));
    undrawn.map(|var| assignment(stage, var)).collect()
}

/// The title and the level.
pub fn heading(title: Option<&str>, level: Option<&str>) -> Option<String> {
    let text = match (title, level) {
        (Some(title), Some(level)) => format!("{title}: {level}"),
        (None, Some(level)) => format!("Level {level}"),
        (title, None) => title?.into(),
    };
    Some(printable(&text).into())
}

/// What tells one of several solutions from the others.
pub fn caption(model: &Model, number: usize, solution: &Solution) -> String {
    let number = grouped(number);
    match (&solution.values[..], &solution.steps[..]) {
        (values, [])
            if values.is_empty()
                || model.logic.query.is_unique() && !model.logic.marks.is_empty() =>
        {
            format!("Solution {number}")
        }
        ([], _) => format!("Solution {number}: {}", length(model.logic, solution)),
        _ => values(model, &solution.values),
    }
}

/// `queen at (0, 3)`, with the glyph there or the way that it lies if that tells more.
pub fn laid(model: &Model, piece: Placement) -> String {
    let name = printable(&model.logic.kinds[model.kind(piece)].name);
    let places = model.cells(piece).take(8).map(|cell| model.size().position(cell).to_string());
    let (area, glyph) = (model.shape(piece).area(), model.board.glyph(piece.anchor));
    let more = match area {
        1 if glyph.starts_with(char::is_alphanumeric) => format!(" on {}", brief(glyph)),
        ..=8 => String::new(),
        _ => " …".into(),
    };
    format!("{name} at {}{more}", places.collect::<Vec<_>>().join(" "))
}
