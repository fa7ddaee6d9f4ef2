//! Cuts any text, however wrong, into words, marks, quotes and comments.

use super::keywords::is_keyword;
use super::parts::{Parts, Rule};
use crate::diagnostic::{Origin, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Comment,
    /// A name or a keyword.
    Word,
    Number,
    Text,
    Glyph,
    /// A `"""` block, or the rows of a `grid [[...]]`.
    Drawing,
    /// An operator, a bracket, or a character that means nothing.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub span: Span,
    /// The white space before it.
    pub gap: &'a str,
}

impl Token<'_> {
    pub fn starts_line(&self) -> bool {
        self.gap.contains(['\n', '\r']) || self.gap.len() == self.span.start
    }
}

/// The tokens of the part of `text` that lies `within`.
pub fn tokens(text: &str, mut within: Span) -> impl Iterator<Item = Token<'_>> {
    // The rule for the rows of a grid, where they may come next.
    let (mut rows, mut follows_layer) = (None, false);
    std::iter::from_fn(move || {
        let gap_start = within.start;
        loop {
            let parse = |rule| Parts::parse(rule, text, within).ok();
            let pair = rows
                .filter(|_| text[within.bytes()].starts_with('['))
                .and_then(parse)
                .or_else(|| parse(Rule::token))?
                .pair();
            let span = Span { end: within.start + pair.as_str().len(), ..within };
            within.start = span.end;
            let class = match pair.as_rule() {
                Rule::blank => continue,
                Rule::comment => Class::Comment,
                Rule::word => Class::Word,
                Rule::numeral => Class::Number,
                Rule::text => Class::Text,
                Rule::glyph => Class::Glyph,
                Rule::block | Rule::row_list => Class::Drawing,
                _ => Class::Mark,
            };
            rows = match pair.as_str() {
                "grid" => Some(Rule::row_list),
                "fenced" | "wrapped" if rows == Some(Rule::row_list) => Some(Rule::last_rows),
                name if follows_layer && class == Class::Word && !is_keyword(name) => {
                    Some(Rule::row_list)
                }
                _ => rows.filter(|_| class == Class::Comment),
            };
            follows_layer = pair.as_str() == "layer";
            return Some(Token {
                class,
                text: pair.as_str(),
                span,
                gap: &text[gap_start..span.start],
            });
        }
    })
}

/// An expression without its comments and line ends.
pub fn on_one_line(text: &str) -> String {
    if !text.contains(['\n', '\r']) {
        return text.to_owned();
    }
    let code = tokens(text, Span::new(Origin::Rules, 0..text.len()))
        .filter(|token| token.class != Class::Comment);
    code.flat_map(|token| [if token.gap.is_empty() { "" } else { " " }, token.text]).collect()
}
