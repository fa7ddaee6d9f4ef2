//! What a search found, in terms that need no model to read.

use crate::board::Bits;
use crate::model::{self, Consequence, Model, Placement, Sort};
use crate::report::{Shown, changed_vars, own_vars};
use crate::search::{self, Verdict};

/// The end of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The answer, the proof that there is none, or the limit that stopped the search.
    pub verdict: Verdict,
    /// One solution, several for `all`, or up to two for `unique`. `count` gives none.
    pub solutions: Vec<Solution>,
    /// How many states were looked at.
    pub states: u64,
}

/// A start, and the moves that lead from it to the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The pieces before the first move.
    pub start: Vec<Piece>,
    /// Each number other than 0 that is marked, mark by mark and in reading order.
    pub marks: Vec<Mark>,
    /// The moves, in order.
    pub moves: Vec<Move>,
    /// The sum of the moves' costs.
    pub cost: u64,
}

/// The number that a `mark` has on one place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// That of its statement.
    pub name: String,
    /// Where it is.
    pub at: Place,
    /// Never 0.
    pub value: i64,
}

/// Where a mark is written. Each pair is a row and a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A cell.
    Cell((usize, usize)),
    /// The two cells that it joins.
    Link([(usize, usize); 2]),
    /// The two corners that it joins, `(0, 0)` being the top left one.
    Border([(usize, usize); 2]),
}

/// One move of a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The name of its rule, or else of its action, and the bindings of its `for`: `tilt left`.
    pub name: String,
    /// What it adds to the solution's cost.
    pub cost: u64,
    /// The moving or pictured pieces before its action.
    pub removed: Vec<Piece>,
    /// The moving or pictured pieces after it.
    pub added: Vec<Piece>,
    /// The row and column that a `pick` chose.
    pub picked: Option<(usize, usize)>,
    /// The vars that its action sets, by name.
    pub set: Vec<(String, Value)>,
    /// What follows the action, in order. The last leaves the next state.
    pub effects: Vec<Effect>,
}

/// What one effect did. A `repeat` has one for each time that it acted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// The pieces that it matched.
    pub removed: Vec<Piece>,
    /// What became of them, in the same order.
    pub added: Vec<Piece>,
    /// The vars that it changed, by name.
    pub set: Vec<(String, Value)>,
}

/// What a var holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A whole number.
    Number(i64),
    /// `true` or `false`.
    Truth(bool),
    /// As a file writes it, such as `left`.
    Direction(&'static str),
    /// The row and column of each, in reading order.
    Cells(Vec<(usize, usize)>),
}

/// A piece where it lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Such as `robot`, or `tile[3]` for a member of a family.
    pub kind: String,
    /// The row and column of each cell, in reading order.
    pub cells: Vec<(usize, usize)>,
}

impl Solution {
    pub(super) fn new(model: &Model, solution: &search::Solution) -> Self {
        let position = |cell| {
            let at = model.size().position(cell);
            (at.row as usize, at.column as usize)
        };
        let pieces = |pieces: &[Placement]| {
            let piece = |&piece: &Placement| Piece {
                kind: model.logic.kinds[model.kind(piece)].name.clone(),
                cells: model.cells(piece).map(position).collect(),
            };
            pieces.iter().map(piece).collect()
        };
        let assigned = |(var, value)| {
            let value = match Shown::of_var(model, var, value) {
                Shown::Direction(direction) => Value::Direction(direction.name()),
                Shown::Plain(model::Value::Number(number)) => Value::Number(*number),
                Shown::Plain(model::Value::Truth(holds)) => Value::Truth(*holds),
                Shown::Plain(model::Value::Cells(cells)) => {
                    Value::Cells(cells.cells().map(position).collect())
                }
                _ => unreachable!("a var holds no text, borders or list"),
            };
            (model.logic.vars[var].name.clone(), value)
        };
        let side = |effect: &Consequence, side: usize| {
            effect.matches.iter().flat_map(|sides| -> Vec<Piece> { pieces(&sides[side]) }).collect()
        };
        let effect = |effect| Effect {
            removed: side(effect, 0),
            added: side(effect, 1),
            set: changed_vars(effect).map(assigned).collect(),
        };
        let moves = solution.steps.iter().map(|step @ search::Step { played, .. }| Move {
            name: model.logic.moves[played.rule].name.clone(),
            cost: played.cost,
            removed: pieces(&played.removed),
            added: pieces(&played.added),
            picked: played.picked().map(position),
            set: own_vars(model, step).map(assigned).collect(),
            effects: played.consequences.iter().map(effect).collect(),
        });
        let marks = model.logic.marks.iter().enumerate().flat_map(|(id, mark)| {
            solution.start.marks.written(id).map(|(place, value)| {
                let ends = mark.sort.ends(model.size(), place);
                let ends = ends.map(|end| (end.row as usize, end.column as usize));
                let at = match mark.sort {
                    Sort::Cells => Place::Cell(ends[0]),
                    Sort::Links => Place::Link(ends),
                    Sort::Borders => Place::Border(ends),
                };
                Mark { name: mark.name.clone(), at, value }
            })
        });
        Self {
            start: pieces(&solution.start.pieces),
            marks: marks.collect(),
            moves: moves.collect(),
            cost: solution.cost,
        }
    }
}
