//! What only the file's boards can tell: more diagnostics, and what each move does.

use crate::api::examine::compile_levels;
use crate::check::rules::Rules;
use crate::diagnostic::{Diagnostic, Span, printable};
use crate::model::{Compiler, MoveRule};
use crate::report::moves_of_rule;

/// How many of the moves that one `for` makes are drawn.
const MOST_BINDINGS: usize = 4;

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
    let moves: Vec<_> = model.logic.moves.iter().enumerate().collect();
    let statements = moves.chunk_by(|(_, rule), (_, next)| rule.span == next.span);
    let drawn = |bindings: &[(usize, &MoveRule)]| {
        let mut parts: Vec<_> = bindings
            .iter()
            .take(MOST_BINDINGS)
            .map(|&(index, rule)| {
                let drawing = moves_of_rule(&model, index);
                if bindings.len() == 1 {
                    drawing
                } else {
                    format!("{}\n{drawing}", printable(&rule.name))
                }
            })
            .collect();
        if bindings.len() > MOST_BINDINGS {
            parts.push(format!("... and {} more", bindings.len() - MOST_BINDINGS));
        }
        (bindings[0].1.span, parts.join("\n"))
    };
    Some(statements.map(drawn).collect())
}
