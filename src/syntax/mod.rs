//! Text to a tree with spans.

mod expression;
mod movement;
mod parts;
mod statement;
pub mod tokens;
pub mod tree;

use parts::{Parts, Rule};
pub use tokens::on_one_line;

use crate::diagnostic::{Diagnostic, Origin, Span};

/// The statements of a file, and its syntax errors.
pub fn parse(text: &str) -> (Vec<tree::Statement>, Vec<Diagnostic>) {
    let whole = Span::new(Origin::Rules, 0..text.len());
    match Parts::parse(Rule::file, text, whole) {
        Ok(mut parts) => (parts.statements(), Vec::new()),
        Err(error) => (Vec::new(), vec![unexpected(&error, whole)]),
    }
}

/// A query that stands alone.
pub fn parse_query(text: &str) -> Result<tree::Query, Diagnostic> {
    let whole = Span::new(Origin::Query, 0..text.len());
    Parts::parse(Rule::lone_query, text, whole)
        .map(|mut parts| parts.query())
        .map_err(|error| unexpected(&error, whole))
}

fn unexpected(error: &pest::error::Error<Rule>, whole: Span) -> Diagnostic {
    let (pest::error::InputLocation::Pos(at) | pest::error::InputLocation::Span((at, _))) =
        error.location;
    Diagnostic::error("unexpected", error.variant.message())
        .label(Span::new(whole.origin, at..at), "here")
}
