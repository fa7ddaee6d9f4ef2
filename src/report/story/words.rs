//! Answers, moves and values in words. Users' text in them is safe for a terminal.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use unicode_segmentation::UnicodeSegmentation;

use super::way::travel;
use super::{Act, Passage, Stage};
use crate::board::{Bits, CellSet, Offset};
use crate::diagnostic::printable;
use crate::model::{Action, Among, Gait, Logic, Model, MoveRule, Placement, Query, Value};
use crate::search::{Answer, Known, Limit, Solution, Verdict};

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

/// What was proved, or what is known, in a sentence or two. `first` is a solution that is shown.
pub fn verdict(logic: &Logic, verdict: &Verdict, first: Option<&Solution>) -> String {
    match verdict {
        Verdict::Solved(found) => answer(logic, found, first),
        Verdict::Unsolvable => "No solution: every possibility was ruled out.".into(),
        Verdict::Stopped(limit, known) => stop(*limit, known),
    }
}

fn answer(logic: &Logic, answer: &Answer, first: Option<&Solution>) -> String {
    let least = if costs_are_moves(logic) { "the fewest possible" } else { "the least possible" };
    match answer {
        Answer::Exists | Answer::Cost(_) if logic.moves.is_empty() => "Solved.".into(),
        Answer::Exists | Answer::Cost(0) if first.is_some_and(|first| first.steps.is_empty()) => {
            "Solved in 0 moves: the start meets the goal.".into()
        }
        Answer::Exists => match first {
            Some(first) => {
                format!("Solved: here is one solution, of {}.", length(logic, first))
            }
            None => "Solved.".into(),
        },
        Answer::Cost(cost) if costs_are_moves(logic) => {
            format!("{}, {least}.", counted(cost, "move"))
        }
        Answer::Cost(cost) => {
            let moves = first.map(|first| format!(", in {}", counted(first.steps.len(), "move")));
            format!("Cost {}, {least}{}.", grouped(cost), moves.unwrap_or_default())
        }
        Answer::Value(value) => {
            let greatest = matches!(logic.query, Query::Best { greatest: true, .. });
            format!("Value {value}, the {} possible.", if greatest { "greatest" } else { "least" })
        }
        Answer::Count { count, cost: least_cost } => {
            let solutions = counted(count, "solution");
            match (&logic.query, least_cost) {
                (Query::Every { among: Among::By { .. }, .. }, _) => {
                    format!("Exactly {} among the solutions.", counted(count, "different value"))
                }
                (Query::Every { among: Among::UpToSymmetry, .. }, _) => {
                    format!("Exactly {solutions}, up to rotation and reflection.")
                }
                (_, Some(each)) if !logic.moves.is_empty() => {
                    format!("Exactly {solutions} of {}, {least}.", cost(logic, *each))
                }
                _ => format!("Exactly {solutions}."),
            }
        }
    }
}

fn stop(limit: Limit, known: &Known) -> String {
    let mut text = String::from(match limit {
        Limit::Time => "Stopped at the time limit",
        Limit::Memory => "Stopped at the memory limit",
        Limit::Interrupted => "Interrupted",
    });
    text += ", before the answer was known.";
    if known.cost_at_least > 0 {
        write!(text, " There is no solution of cost under {}.", grouped(known.cost_at_least)).ok();
    }
    if let Some(best) = known.best_value {
        write!(text, " The best value so far is {best}, not proved the best.").ok();
    }
    if known.count_at_least > 0 {
        write!(text, " At least {} so far.", counted(known.count_at_least, "solution")).ok();
    }
    text
}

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
            (low, high) if low == high => sort += &format!(" at cost {low}"),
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

pub fn value(model: &Model, value: &Value) -> String {
    match value {
        Value::Cells(set) => cells(model, set),
        Value::Number(number) => number.to_string(),
        Value::Truth(holds) => holds.to_string(),
        Value::Text(text) => printable(text).into(),
    }
}

/// What the query found in a solution's last state.
pub fn values(model: &Model, solution: &Solution) -> String {
    solution.values.iter().map(|each| value(model, each)).collect::<Vec<_>>().join(", ")
}

fn cells(model: &Model, set: &CellSet) -> String {
    let places = set.cells().map(|cell| model.size().position(cell).to_string());
    match set.count() {
        0 => "none".into(),
        1..=2 => places.collect::<Vec<_>>().join(" "),
        many => counted(many, "cell"),
    }
}

/// `facing = 0` for each var that is not drawn on the board.
pub fn vars(stage: &Stage) -> Vec<String> {
    let vars = stage.model.logic.vars.iter().zip(&stage.values);
    let undrawn = vars.filter(|(_, now)| !matches!(now, Value::Cells(_)));
    undrawn.map(|(var, now)| format!("{} = {}", var.name, value(&stage.model, now))).collect()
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
        ([], []) => format!("Solution {number}"),
        ([], _) => format!("Solution {number}: {}", length(model.logic, solution)),
        _ => values(model, solution),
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

pub fn sense(clockwise: bool) -> &'static str {
    if clockwise { "clockwise" } else { "counterclockwise" }
}
