//! What a search found, in terms that need no model to read.

use crate::model::{Model, Placement};
use crate::search::{self, Verdict};

/// The end of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The answer, the proof that there is none, or the limit that stopped the search.
    pub verdict: Verdict,
    /// One solution, or several for `all`. `count` gives none.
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
    /// The moves, in order.
    pub moves: Vec<Move>,
    /// The sum of the moves' costs.
    pub cost: u64,
}

/// One move of a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The name of its rule, or else of its action.
    pub name: String,
    /// What it adds to the solution's cost.
    pub cost: u64,
    /// The moving or pictured pieces before the move.
    pub removed: Vec<Piece>,
    /// The moving or pictured pieces after it.
    pub added: Vec<Piece>,
    /// The row and column that a `pick` chose.
    pub picked: Option<(usize, usize)>,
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
                kind: model.logic.kinds[model.kind(piece)].to_string(),
                cells: model.cells(piece).map(position).collect(),
            };
            pieces.iter().map(piece).collect()
        };
        let moves = solution.steps.iter().map(|search::Step { played, .. }| Move {
            name: model.logic.moves[played.rule].name.clone(),
            cost: played.cost,
            removed: pieces(&played.removed),
            added: pieces(&played.added),
            picked: played.picked().map(position),
        });
        Self { start: pieces(&solution.start.pieces), moves: moves.collect(), cost: solution.cost }
    }
}
