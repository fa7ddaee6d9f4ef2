//! A survey of a puzzle, for people and programs.

mod layouts;
mod page;

use std::ops::Range;

use layouts::{open_places, or_more};
use serde_json::{Value, json};

use super::json::{exact, limit_name};
use super::story::words::{grouped, statements};
use crate::board::Bits;
use crate::board::read::Style;
use crate::diagnostic::printable;
use crate::model::{Host, Model, State, redrawn_as_file};
use crate::search::{Limit, Reach, Survey};

pub struct Analysis<'a> {
    pub host: Host<'a>,
    pub model: &'a Model<'a>,
    pub survey: &'a Survey,
    pub level: Option<&'a str>,
    /// How the file's own grid is written.
    pub style: Style,
}

const COLUMN: usize = 12;

impl Analysis<'_> {
    /// The head of the table that has a row for each board.
    pub fn header(has_moves: bool) -> String {
        let titles: &[&str] = if has_moves {
            &["states", "cost", "shortest", "dead ends", "hardest"]
        } else {
            &["solutions", "differ in"]
        };
        row(titles, "level")
    }

    /// The row of a board that has no survey.
    pub fn blank_row(has_moves: bool, reason: &str, level: Option<&str>) -> String {
        row(&[reason, "", "", "", ""][..if has_moves { 5 } else { 2 }], level.unwrap_or_default())
    }

    pub fn row(&self) -> String {
        let or_dash = |number: Option<String>| number.unwrap_or_else(|| "-".into());
        let cells = match self.survey {
            Survey::Moves(reach) => vec![
                grouped(reach.states()),
                or_dash(reach.cost.map(grouped)),
                or_dash(reach.shortest_solutions.as_ref().map(grouped)),
                grouped(reach.dead_ends),
                or_dash(reach.hardest.as_ref().map(|hardest| grouped(hardest.0))),
            ],
            Survey::Layouts(layouts) => vec![
                grouped(&layouts.count) + or_more(layouts.is_counted),
                grouped(open_places(layouts)) + or_more(layouts.is_exact),
            ],
            Survey::Stopped(..) => {
                return Self::blank_row(!self.model.logic.moves.is_empty(), "stopped", self.level);
            }
        };
        row(&cells, self.level.unwrap_or_default())
    }

    /// The number of states or, without moves, of solutions.
    pub fn number(&self) -> String {
        match self.survey {
            Survey::Moves(reach) => format!("{}\n", reach.states()),
            Survey::Layouts(it) => format!("{}{}\n", it.count, or_more(it.is_counted)),
            Survey::Stopped(..) => "?\n".into(),
        }
    }

    pub fn json(&self) -> String {
        let status = if self.survey.is_solvable() { "solved" } else { "unsolvable" };
        let object = match self.survey {
            Survey::Moves(reach) => json!({
                "level": self.level,
                "status": status,
                "states": reach.states(),
                "depths": reach.depths,
                "goals": reach.goals,
                "dead_ends": reach.dead_ends,
                "cost": reach.cost.map(exact),
                "shortest_solutions": reach.shortest_solutions.as_ref().map(ToString::to_string),
                "hardest": reach.hardest.as_ref().map(|(cost, state)| self.hardest_json(*cost, state)),
                "never_fired": { "moves": self.idle_moves(reach), "prunes": self.idle_prunes(reach) },
                "cancelled": self.flagged(&reach.cancelled),
                "endless": self.flagged(&reach.endless),
            }),
            Survey::Layouts(layouts) => json!({
                "level": self.level,
                "status": status,
                "count": layouts.count.to_string() + or_more(layouts.is_counted),
                "differing": self.cells_json(layouts.differing.cells()),
                "differing_is_exact": layouts.is_exact,
                "marks": self.marks_json(layouts),
            }),
            Survey::Stopped(limit, seen) => return Self::stopped_json(self.level, *limit, *seen),
        };
        line(object)
    }

    pub(super) fn stopped_json(level: Option<&str>, limit: Limit, seen: u64) -> String {
        let limit = limit_name(limit);
        line(json!({ "level": level, "status": "stopped", "limit": limit, "states_seen": seen }))
    }

    fn hardest_json(&self, cost: u64, state: &State) -> Value {
        let model = self.model;
        let pieces = state.pieces.iter().map(|&piece| {
            json!({ "kind": model.logic.kinds[model.kind(piece)].name, "cells": self.cells_json(model.cells(piece)) })
        });
        let mut hardest = json!({ "cost": exact(cost), "pieces": pieces.collect::<Value>() });
        if let Some(board) = redrawn_as_file(self.host, model, state, self.style) {
            hardest["board"] = board.into();
        }
        hardest
    }

    fn cells_json(&self, cells: impl Iterator<Item = u32>) -> Value {
        cells
            .map(|cell| self.model.size().position(cell))
            .map(|at| json!([at.row, at.column]))
            .collect()
    }

    /// The names of the `move` statements that are `wanted`, given their rules.
    fn statements(&self, wanted: impl Fn(Range<usize>) -> bool) -> Vec<String> {
        let names: Vec<_> = self.host.rules.moves.iter().map(|it| &it.name[..]).collect();
        let mut rules = vec![0..0; names.len()];
        for range in statements(self.model.logic) {
            rules[self.model.logic.moves[range.start].statement] = range.clone();
        }
        let chosen = (0..names.len()).filter(|&statement| wanted(rules[statement].clone()));
        told_apart(&names, &chosen.collect::<Vec<_>>())
    }

    fn idle_moves(&self, reach: &Reach) -> Vec<String> {
        self.statements(|mut rules| rules.all(|rule| reach.idle_moves.binary_search(&rule).is_ok()))
    }

    /// Those of which some rule has its flag set.
    fn flagged(&self, flags: &[bool]) -> Vec<String> {
        self.statements(|rules| flags.get(rules).is_some_and(|flags| flags.contains(&true)))
    }

    fn idle_prunes(&self, reach: &Reach) -> Vec<String> {
        let names: Vec<_> = self.model.logic.prunes.iter().map(|rule| &rule.name[..]).collect();
        told_apart(&names, &reach.idle_prunes)
    }
}

/// An object without the keys that have no value.
fn line(mut object: Value) -> String {
    if let Value::Object(keys) = &mut object {
        keys.retain(|_, value| !value.is_null());
    }
    format!("{object}\n")
}

/// Some of the names. One that several rules have says which of them is meant.
fn told_apart(names: &[&str], indices: &[usize]) -> Vec<String> {
    let name = |&index: &usize| {
        let count = |names_before: &[&str]| {
            names_before.iter().filter(|name| **name == names[index]).count()
        };
        match count(names) {
            1 => names[index].into(),
            all => format!("{} ({} of {all})", names[index], count(&names[..=index])),
        }
    };
    indices.iter().map(name).collect()
}

fn row(cells: &[impl AsRef<str>], level: &str) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| format!("{:>COLUMN$}", cell.as_ref())).collect();
    format!("{}  {}\n", cells.join(" "), printable(level))
}
