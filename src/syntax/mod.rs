//! Text to a tree with spans, or to syntax errors in users' words.

mod alignment;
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
use stumble::Stumble;
use tree::{Query, Statement};

use crate::diagnostic::{Diagnostic, Origin, Span};

/// The statements of a file and its syntax errors, or the one error that keeps it from being read.
pub fn parse(text: &str) -> Result<(Vec<Statement>, Vec<Diagnostic>), Diagnostic> {
    let whole = Span::new(Origin::Rules, 0..text.len());
    nesting::bound(text, whole)?;
    Ok(match Parts::parse(Rule::file, text, whole) {
        Ok(mut parts) => (parts.statements(), Vec::new()),
        Err(_) => recovery::read(text, whole),
    })
}

/// A query that stands alone.
pub fn parse_query(text: &str) -> Result<Query, Diagnostic> {
    let whole = Span::new(Origin::Query, 0..text.len());
    nesting::bound(text, whole)?;
    match Parts::parse(Rule::lone_query, text, whole) {
        Ok(mut parts) => Ok(parts.query()),
        Err(error) => {
            Err(Stumble::new(&error, text, whole, &recovery::code(text, whole)).explain())
        }
    }
}
