//! Names, types and warnings. Gives [`Rules`], which hold for any board.

mod binders;
mod boards;
pub mod built_ins;
mod calls;
mod checker;
mod definitions;
mod directions;
mod effects;
pub mod expr;
mod expression;
mod expressions_of;
mod file;
mod layers;
mod levels;
mod lists;
mod marks;
pub mod mention;
mod mismatch;
mod moves;
mod names;
mod operators;
mod pictures;
mod pieces;
mod placed_values;
pub mod rules;
mod setting;
mod sight;
mod sorts;
mod symbols;
mod term;
mod types;
mod warnings;

use checker::Checker;
use mention::Mention;
pub use pieces::read_drawing;
use rules::Rules;
pub use setting::setting;

use crate::diagnostic::{Diagnostic, Origin};
use crate::syntax;

/// The most diagnostics that one check gives.
const MAX_DIAGNOSTICS: usize = 20;

/// All that can be said of a file without compiling it for a board.
#[derive(Debug)]
pub struct Checked {
    /// `None` if there is an error.
    pub rules: Option<Rules>,
    /// In source order. Warnings wait until there is no error, which may be their cause.
    pub diagnostics: Vec<Diagnostic>,
    pub mentions: Vec<Mention>,
}

/// Parses and checks a file. `query` replaces the query of the file and of each of its levels.
pub fn check(text: &str, query: Option<&str>) -> Checked {
    check_all(text, query, None)
}

/// The same, but the levels are those of another file, which holds only `level` statements.
pub fn check_with_levels(text: &str, query: Option<&str>, levels: &str) -> Checked {
    check_all(text, query, Some(levels))
}

fn check_all(text: &str, query: Option<&str>, levels: Option<&str>) -> Checked {
    let other = levels.map(|levels| syntax::parse_from(levels, Origin::Levels)).transpose();
    let ((statements, mut diagnostics), mut other) = match (syntax::parse(text), other) {
        (Ok(parsed), Ok(other)) => (parsed, other),
        (Err(refusal), _) | (_, Err(refusal)) => {
            return Checked { rules: None, diagnostics: vec![refusal], mentions: Vec::new() };
        }
    };
    diagnostics.extend(other.iter_mut().flat_map(|(_, mistakes)| mistakes.drain(..)));
    let given = query.and_then(|query| {
        syntax::parse_query(query).map_err(|mistake| diagnostics.push(mistake)).ok()
    });
    let (query, levels) = (query.unwrap_or_default(), levels.unwrap_or_default());
    let mut checker = Checker { text, query, levels, diagnostics, ..Checker::default() };
    let rules = checker.file(&statements, given.as_ref(), other.as_ref().map(|it| &it.0[..]));
    match &rules {
        Some(rules) => {
            checker.warn_unbounded_path(rules);
            for warning in placed_values::warnings(rules) {
                checker.report(warning);
            }
        }
        None => checker.diagnostics.retain(Diagnostic::is_error),
    }
    let Checker { mut diagnostics, mentions, .. } = checker;
    diagnostics.sort_by_key(|diagnostic| diagnostic.labels.first().map(|label| label.span));
    // One wrong declaration shows wherever its name is used; once is enough.
    let mut said = hashbrown::HashSet::new();
    diagnostics.retain(|diagnostic| {
        !matches!(diagnostic.code, "unknown-name" | "pictured-family" | "circular-definition")
            || said.insert(diagnostic.message.clone())
    });
    diagnostics.truncate(MAX_DIAGNOSTICS);
    Checked { rules, diagnostics, mentions }
}

#[cfg(test)]
mod tests;
