//! Holds a board against the `require` statements.
//!
//! They have a lowering of their own, so that one which reads glyphs does not keep the boards of a
//! batch from sharing their logic.

use super::{Lowering, Result};
use crate::board::CellSet;
use crate::check::expr::Uses;
use crate::check::rules::Requirement;
use crate::diagnostic::Diagnostic;
use crate::model::{Evaluator, Scene, Truth};

impl Lowering<'_> {
    /// Stops at the first that fails, which the later ones may rely on. If none does, says whether
    /// that depended on the glyphs.
    pub fn check_requirements(mut self) -> Result<bool> {
        for Requirement { message, condition } in &self.rules.requirements {
            let lowered = self.truth(condition)?;
            self.one_board_only |= !matches!(lowered, Truth::Constant(_));
            let evaluator = Evaluator::<CellSet>::borrowing(self.board, self.pool.sets());
            if !evaluator.holds(&lowered, &Scene::default()) {
                let size = self.board.size();
                let remark = if condition.uses.contains(Uses::BOARD) {
                    format!("false on this board, which is {} by {}", size.height, size.width)
                } else {
                    "this is false".to_owned()
                };
                return Err(
                    Diagnostic::error("unmet-requirement", message).label(condition.span, remark)
                );
            }
        }
        Ok(self.one_board_only)
    }
}
