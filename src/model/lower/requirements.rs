//! Holds boards against the `require` statements.
//!
//! They have a lowering of their own, so that one which reads glyphs does not keep the boards of a
//! batch from sharing their logic. Lowering sees a board only through its size and the terms that
//! it evaluates there, so a board that agrees on those with one that passed needs no lowering.

use super::{Lowering, Result};
use crate::board::{Board, CellSet, Size};
use crate::check::expr::Uses;
use crate::check::rules::Requirement;
use crate::diagnostic::Diagnostic;
use crate::model::compiler::refill;
use crate::model::{Cells, Evaluator, FixedId, Scene, Term, Truth, Value};

/// All that the requirements saw of a board that met them.
pub struct Precedent {
    size: Size,
    fixed: Vec<CellSet>,
    recipes: Vec<(FixedId, Cells)>,
    observed: Vec<(Term, Value)>,
}

impl Precedent {
    #[inline]
    pub fn covers(&mut self, board: &Board) -> bool {
        self.size == board.size() && (self.observed.is_empty() || self.agrees_with(board))
    }

    fn agrees_with(&mut self, board: &Board) -> bool {
        refill(&self.recipes, board, &mut self.fixed);
        let (evaluator, scene) =
            (Evaluator::<CellSet>::borrowing(board, &self.fixed), Scene::default());
        self.observed.iter().all(|(term, value)| evaluator.value(term.as_term(), &scene) == *value)
    }
}

impl Lowering<'_> {
    /// Stops at the first that fails, since the later ones may rely on it. There is no precedent if
    /// they looked at the board in some other way, as `regions` does.
    pub fn check_requirements(mut self) -> Result<Option<Precedent>> {
        let size = self.board.size();
        for Requirement { message, condition } in &self.rules.requirements {
            let lowered = self.truth(condition)?;
            self.one_board_only |= !matches!(lowered, Truth::Constant(_));
            self.one_board_only |= self.appraisal.any_cell().is_some();
            let evaluator = Evaluator::<CellSet>::borrowing(self.board, self.pool.sets());
            if !evaluator.holds(&lowered, &Scene::default()) {
                let remark = if condition.uses.contains(Uses::BOARD) {
                    format!("false on this board, which is {} by {}", size.height, size.width)
                } else {
                    "this is false".to_owned()
                };
                let mistake = Diagnostic::error("unmet-requirement", message);
                return Err(mistake.label(condition.span, remark));
            }
        }
        let (recipes, fixed) = (self.pool.recipes(), self.folder.pool.into_sets());
        let precedent = Precedent { size, fixed, recipes, observed: self.folder.assumed };
        Ok((!self.folder.one_board_only).then_some(precedent))
    }
}
