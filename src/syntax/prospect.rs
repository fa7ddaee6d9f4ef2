//! What may be typed at a place in a half-written file. The grammar itself is asked: the statement
//! so far is parsed with a character after it that nothing accepts.

use super::effect_slips::leads_to_effect;
use super::keywords::{self, OPENERS, QUANTIFIERS, SOFT_OPENERS};
use super::parts::{Parts, Rule};
use super::recovery::code;
use super::stumble::Stumble;
use super::tokens::{Class, Token, tokens};
use crate::diagnostic::{Origin, Span};

#[derive(Debug)]
pub struct Prospect {
    pub keywords: Vec<String>,
    pub names: Names,
    /// The variables that the statement binds.
    pub variables: Vec<String>,
}

/// Which declared names fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    None,
    Kinds,
    Vars,
    Params,
    Layers,
    /// Those that are or give directions, built-ins too.
    Directions,
    /// Every name, built-ins too.
    Values,
}

/// For the word that is being typed at `cursor`. `None` inside a comment or quotes.
pub fn prospect(text: &str, cursor: usize) -> Option<Prospect> {
    let (mut start, mut end) = (None, cursor);
    // How many `repeat`s are open, and the token before.
    let (mut repeats, mut last) = (0, "");
    for token in tokens(text, Span::new(Origin::Rules, 0..text.len()))
        .take_while(|token| token.span.start < cursor)
    {
        match token.class {
            Class::Word if token.span.end >= cursor => end = token.span.start,
            Class::Word
                if SOFT_OPENERS.contains(&token.text)
                    && last != "{"
                    && is_name(text, start, &token) => {}
            Class::Word if token.text == "prune" && start.is_some() && leads_to_effect(last) => {}
            Class::Word if OPENERS.contains(&token.text) => {
                (start, repeats) = (Some(token.span.start), 0);
            }
            Class::Mark if token.text == "{" => {
                repeats +=
                    usize::from(start.is_some_and(|start| !text[start..].starts_with("level")));
            }
            Class::Mark if token.text == "}" && repeats > 0 => repeats -= 1,
            Class::Mark if token.text == "}" => start = None,
            Class::Comment | Class::Number if token.span.end >= cursor => return None,
            _ if token.span.end > cursor => return None,
            _ => {}
        }
        if token.class != Class::Comment {
            last = token.text;
        }
    }
    let typed = format!("{} \0", &text[start.unwrap_or(end)..end]);
    let whole = Span::new(Origin::Rules, 0..typed.len());
    let read = code(&typed, whole);
    // The `for` of an `every` or a list comes after what uses it.
    let later = tokens(text, Span::new(Origin::Rules, end..text.len()));
    let later = later.take_while(|token| token.text == "prune" || !OPENERS.contains(&token.text));
    let variables = variables(&read.iter().copied().chain(later).collect::<Vec<_>>());
    let error = Parts::parse(Rule::lone_statement, &typed, whole).err();
    let stumble = error.map(|error| Stumble::new(&error, &typed, whole, &read));
    Some(match stumble.filter(|stumble| stumble.rest.len() == 1) {
        Some(stumble) => {
            let starts = ["true", "false", "not", "if"]
                .iter()
                .chain(&QUANTIFIERS)
                .filter(|_| stumble.expects_value());
            let keywords =
                stumble.keywords().into_iter().chain(starts.map(|&word| word.to_owned())).collect();
            Prospect { keywords, names: names(&stumble), variables }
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
    } else if stumble.expects(Rule::direction) {
        Names::Directions
    } else if stumble.expects(Rule::kind) || stumble.expects(Rule::free_cell) || last == "piece" {
        Names::Kinds
    } else if !stumble.expects(Rule::name) {
        Names::None
    } else if matches!(keyword, "move" | "after") {
        let lists = |token: &&Token| matches!(token.text, "set" | "for" | "every" | "move" | ":");
        match stumble.read.iter().rfind(lists).map(|token| token.text) {
            Some("set") => Names::Vars,
            Some("for") => Names::None,
            _ => Names::Kinds,
        }
    } else if last == "param" {
        Names::Params
    } else if last == "layer" {
        Names::Layers
    } else {
        Names::None
    }
}

fn variables(statement: &[Token]) -> Vec<String> {
    let is_let = statement.first().is_some_and(|keyword| keyword.text == "let");
    let head = statement.iter().take_while(|token| is_let && token.text != "=");
    let bound = statement.windows(3).filter(|three| {
        (matches!(three[0].text, "for" | "," | "[") || QUANTIFIERS.contains(&three[0].text))
            && three[2].text == "in"
    });
    let names = head.skip(2).chain(bound.map(|three| &three[1]));
    names.filter(|name| name.class == Class::Word).map(|name| name.text.to_owned()).collect()
}
