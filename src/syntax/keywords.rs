//! The words of the language, as the grammar has them.

use std::sync::LazyLock;

use super::parts::{Parts, Rule};
use crate::diagnostic::{Origin, Span};

/// The words that start a statement. All but the [`SOFT_OPENERS`] are reserved.
pub const OPENERS: [&str; 18] = [
    "puzzle", "param", "let", "var", "grid", "wall", "floor", "require", "piece", "move", "after",
    "prune", "goal", "find", "expect", "level", "mark", "layer",
];

/// Those that may also be names.
pub const SOFT_OPENERS: [&str; 4] = ["require", "after", "mark", "layer"];

/// The words that start an effect.
pub const EFFECTS: [&str; 4] = ["every", "set", "prune", "repeat"];

/// The first three are reserved, and the rest are quantifiers where `NAME in` follows.
pub const QUANTIFIERS: [&str; 7] = ["all", "any", "sum", "union", "product", "min", "max"];

/// Whether a word can never be a name.
pub fn is_reserved(word: &str) -> bool {
    Parts::parse(Rule::reserved, word, Span::new(Origin::Rules, 0..word.len())).is_ok()
}

/// The keywords among some rules.
pub(super) fn spelled(rules: &[Rule]) -> Vec<String> {
    rules
        .iter()
        .filter_map(|rule| Some(format!("{rule:?}").strip_prefix("kw_")?.to_owned()))
        .collect()
}

pub fn is_keyword(word: &str) -> bool {
    static ALL: LazyLock<Vec<String>> = LazyLock::new(all);
    ALL.iter().any(|keyword| keyword == word)
}

/// Every keyword, reserved or not.
pub fn all() -> Vec<String> {
    let operators = ["and", "or", "meets"].map(str::to_owned);
    spelled(Rule::all_rules()).into_iter().chain(operators).collect()
}
