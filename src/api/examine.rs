//! All that can be found wrong with a file without solving it.

use super::sources::{MOST_DIAGNOSTICS, located};
use crate::check::rules::Rules;
use crate::check::{self, Checked};
use crate::diagnostic::Diagnostic;
use crate::model::{self, Compiler};

/// Checks a file and compiles its own board and each level. There are rules if there is no error.
pub fn examine(text: &str) -> (Option<Rules>, Vec<Diagnostic>) {
    let Checked { rules, mut diagnostics, .. } = check::check(text, None);
    if let Some(rules) = &rules {
        compile_levels(text, rules, &mut diagnostics);
    }
    (rules.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)), diagnostics)
}

/// Adds what compiling shows, once for each place.
pub fn compile_levels(text: &str, rules: &Rules, diagnostics: &mut Vec<Diagnostic>) {
    let place = |diagnostic: &Diagnostic| {
        (diagnostic.labels.first().map(|label| label.span), diagnostic.code)
    };
    for level in [&rules.own].into_iter().chain(&rules.levels) {
        let mut compiler = Compiler::new(rules, level, &[]);
        let found = match compiler.own_board() {
            Ok(board) => {
                compiler.compile(&board).map_or_else(|all| all, |model| model::warnings(&model))
            }
            Err(mistake) => vec![mistake],
        };
        let earlier = diagnostics.len();
        for diagnostic in found.into_iter().take(MOST_DIAGNOSTICS) {
            let diagnostic = located(diagnostic, text, level);
            if diagnostics[..earlier].iter().all(|known| place(known) != place(&diagnostic)) {
                diagnostics.push(diagnostic);
            }
        }
        if diagnostics.iter().any(Diagnostic::is_error) {
            diagnostics.retain(Diagnostic::is_error);
        }
        diagnostics.sort_by_key(|diagnostic| place(diagnostic).0);
        diagnostics.truncate(MOST_DIAGNOSTICS);
    }
}
