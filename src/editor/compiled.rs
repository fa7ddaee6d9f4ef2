//! What only the file's boards can tell: more diagnostics, and what each move does.

use crate::api::examine::compile_levels;
use crate::check::rules::Rules;
use crate::diagnostic::{Diagnostic, Span};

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
        Self { diagnostics, moves: Vec::new() }
    }
}
