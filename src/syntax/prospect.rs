//! What may be typed at a place in a half-written file. The grammar itself is asked: the statement
//! so far is parsed with a character after it that nothing accepts.

use super::keywords::{self, OPENERS};
use super::parts::{Parts, Rule};
use super::recovery::code;
use super::stumble::Stumble;
use super::tokens::{Class, Token, tokens};
use crate::diagnostic::{Origin, Span};

#[derive(Debug)]
pub struct Prospect {
    pub keywords: Vec<String>,
    pub names: Names,
    /// The variables that the statement has bound so far.
    pub variables: Vec<String>,
}

/// Which declared names fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    None,
    Kinds,
    Vars,
    Params,
    /// Every name, built-ins too.
    Values,
}

/// For the word that is being typed at `cursor`. `None` inside a comment or quotes.
pub fn prospect(text: &str, cursor: usize) -> Option<Prospect> {
    let (mut start, mut end) = (None, cursor);
    for token in tokens(text, Span::new(Origin::Rules, 0..text.len()))
        .take_while(|token| token.span.start < cursor)
    {
        match token.class {
            Class::Word if token.span.end >= cursor => end = token.span.start,
            Class::Word if token.text == "require" && is_name(text, start, &token) => {}
            Class::Word if OPENERS.contains(&token.text) => start = Some(token.span.start),
            Class::Mark if token.text == "}" => start = None,
            Class::Comment | Class::Number if token.span.end >= cursor => return None,
            _ if token.span.end > cursor => return None,
            _ => {}
        }
    }
    let typed = format!("{} \0", &text[start.unwrap_or(end)..end]);
    let whole = Span::new(Origin::Rules, 0..typed.len());
    let tokens = code(&typed, whole);
    let variables = variables(&tokens);
    let error = Parts::parse(Rule::lone_statement, &typed, whole).err();
    let stumble = error.map(|error| Stumble::new(&error, &typed, whole, &tokens));
    Some(match stumble.filter(|stumble| stumble.rest.len() == 1) {
        Some(stumble) => {
            Prospect { keywords: stumble.keywords(), names: names(&stumble), variables }
        }
        // An earlier mistake hides what fits here.
        None => Prospect { keywords: keywords::all(), names: Names::Values, variables },
    })
}

/// Whether a word that could open a statement is part of the unfinished one that has this `start`.
fn is_name(text: &str, start: Option<usize>, word: &Token) -> bool {
    start.is_some_and(|start| {
        let so_far = Span::new(Origin::Rules, start..word.span.start);
        !word.gap.ends_with(['\n', '\r'])
            && Parts::parse(Rule::lone_statement, text, so_far).is_err()
    })
}

fn names(stumble: &Stumble) -> Names {
    let keyword = stumble.read.first().map_or("", |token| token.text);
    let last = stumble.read.last().map_or("", |token| token.text);
    if stumble.expects_value() {
        Names::Values
    } else if !stumble.expects(Rule::name) && !stumble.expects(Rule::kind) {
        Names::None
    } else if keyword == "move" && stumble.read.iter().any(|token| token.text == "set") {
        Names::Vars
    } else if keyword == "move" || last == "piece" {
        Names::Kinds
    } else if last == "param" {
        Names::Params
    } else {
        Names::None
    }
}

fn variables(statement: &[Token]) -> Vec<String> {
    let is_let = statement.first().is_some_and(|keyword| keyword.text == "let");
    let head = statement.iter().take_while(|token| is_let && token.text != "=");
    let bound = statement.windows(3).filter(|three| {
        matches!(three[0].text, "all" | "any" | "sum" | "," | "[") && three[2].text == "in"
    });
    let names = head.skip(2).chain(bound.map(|three| &three[1]));
    names.filter(|name| name.class == Class::Word).map(|name| name.text.to_owned()).collect()
}
