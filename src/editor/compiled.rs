//! What only the file's boards can tell: more diagnostics, and what each move does.

use crate::api::examine::compile_levels;
use crate::check::rules::Rules;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::Compiler;
use crate::report::moves_by_statement;

#[derive(Default)]
pub struct Compiled {
    /// The checker's too.
    pub diagnostics: Vec<Diagnostic>,
    /// Each `move` statement, and its drawing.
    pub moves: Vec<(Span, String)>,
}

impl Compiled {
    /// `diagnostics` are the checker's.
    pub fn new(rules: &Rules, text: &str, mut diagnostics: Vec<Diagnostic>) -> Self {
        compile_levels(text, rules, &mut diagnostics);
        Self { diagnostics, moves: drawn_moves(rules).unwrap_or_default() }
    }
}

/// As they are on the file's own board, unless that has a mistake.
fn drawn_moves(rules: &Rules) -> Option<Vec<(Span, String)>> {
    let mut compiler = Compiler::new(rules, &rules.own, &[]);
    let board = compiler.own_board().ok()?;
    let model = compiler.compile(&board).ok()?;
    Some(moves_by_statement(&model))
}
