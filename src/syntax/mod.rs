//! Text to a tree with spans, or to syntax errors in users' words.

mod alignment;
mod effect_slips;
mod explanation;
mod expression;
pub mod keywords;
mod layout;
mod leaves;
mod movement;
mod nesting;
mod parts;
pub mod prospect;
mod recovery;
mod reindent;
mod slips;
mod statement;
mod stumble;
pub mod tokens;
pub mod tree;

pub use explanation::PICTURE_HELP;
pub use layout::format;
use parts::{Parts, Rule};
pub use stumble::DIRECTION_HELP;
use stumble::Stumble;
use tree::{Expr, Query, Statement};

use crate::diagnostic::{Diagnostic, Origin, Span};

/// The statements of a file and its syntax errors, or the one error that keeps it from being read.
pub fn parse(text: &str) -> Result<(Vec<Statement>, Vec<Diagnostic>), Diagnostic> {
    parse_from(text, Origin::Rules)
}

/// The same for a file that may be another than the puzzle's.
pub fn parse_from(
    text: &str,
    origin: Origin,
) -> Result<(Vec<Statement>, Vec<Diagnostic>), Diagnostic> {
    let whole = Span::new(origin, 0..text.len());
    nesting::bound(text, whole)?;
    Ok(match Parts::parse(Rule::file, text, whole) {
        Ok(mut parts) => (parts.statements(), Vec::new()),
        Err(_) => recovery::read(text, whole),
    })
}

/// A query that stands alone.
pub fn parse_query(text: &str) -> Result<Query, Diagnostic> {
    Ok(parse_alone(Rule::lone_query, text, Origin::Query)?.query())
}

/// An expression that stands alone.
pub fn parse_value(text: &str, origin: Origin) -> Result<Expr, Diagnostic> {
    Ok(parse_alone(Rule::lone_value, text, origin)?.expr())
}

fn parse_alone(rule: Rule, text: &str, origin: Origin) -> Result<Parts<'_>, Diagnostic> {
    let whole = Span::new(origin, 0..text.len());
    nesting::bound(text, whole)?;
    Parts::parse(rule, text, whole).map_err(|error| {
        let tokens = recovery::code(text, whole);
        let whole_name = if rule == Rule::lone_query { "query" } else { "value" };
        Stumble { whole_name, ..Stumble::new(&error, text, whole, &tokens) }.explain()
    })
}
