//! Where the parser stopped, and what it would have taken there, in users' words.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::keywords::{self, EFFECTS, OPENERS};
use super::parts::Rule;
use super::tokens::{Class, Token};
use crate::diagnostic::{Span, closest};

pub struct Stumble<'a> {
    pub text: &'a str,
    pub within: Span,
    /// What the text is: a file, a query or a value.
    pub whole_name: &'static str,
    /// The tokens of the statement that were understood, and all that follow them.
    pub read: &'a [Token<'a>],
    pub rest: &'a [Token<'a>],
    /// Empty if the parser ran out of stack.
    pub expected: Vec<Rule>,
}

pub const DIRECTION_HELP: &str = "a direction is `up`, `down`, `left`, `right`, `horizontal`, `vertical`, `orthogonal`, \
     `diagonal`, `lengthwise`, an offset such as (2, 1), or a name that `for` or `var` gives to one";

pub const EFFECT_HELP: &str =
    "an effect is `every ACTION`, `set VAR = VALUE`, `prune CONDITION` or `repeat { ... }`";

/// A place where one of a few words is needed: a rule that shows it, its name, and a reminder.
#[rustfmt::skip]
const CHOICES: [(Rule, &str, &str); 8] = [
    (Rule::kw_grid, "a statement",
        "a statement starts with `puzzle`, `param`, `let`, `var`, `grid`, `layer`, `wall`, `floor`, `require`, `mark`, `piece`, `move`, `after`, `prune`, `goal`, `find`, `expect` or `level`"),
    (Rule::kw_step, "an action",
        "after the kinds that move comes `step`, `slide`, `wander`, `jump` or `rotate`"),
    (Rule::direction, "a direction", DIRECTION_HELP),
    (Rule::effect, "an effect", EFFECT_HELP),
    (Rule::kw_cw, "a turn",
        "a quarter turn is `cw`, clockwise, or `ccw`, counterclockwise"),
    (Rule::kw_anywhere, "a place",
        "a piece stands `at CELLS`, `at each CELLS`, `at groups CELLS` or `anywhere`"),
    (Rule::kw_most, "a query",
        "a query is `any`, `shortest`, `unique`, `all`, `count`, `most NUMBER` or `least NUMBER`"),
    (Rule::kw_solvable, "an expectation",
        "`expect` takes `cost N`, `count N`, `value N`, `unique`, `solvable` or `unsolvable`"),
];

impl<'a> Stumble<'a> {
    /// `tokens` start where pest did.
    pub fn new(error: &Error<Rule>, text: &'a str, within: Span, tokens: &'a [Token<'a>]) -> Self {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let stop = tokens.partition_point(|token| token.span.end <= within.start + at);
        let unclosed = tokens[..stop].iter().position(|token| token.text == "\"\"\"");
        let (read, rest) = tokens.split_at(unclosed.unwrap_or(stop));
        let expected = match &error.variant {
            ErrorVariant::ParsingError { positives, .. } => positives.clone(),
            ErrorVariant::CustomError { .. } => Vec::new(),
        };
        Self { text, within, whole_name: "file", read, rest, expected }
    }

    pub fn found_text(&self) -> &'a str {
        self.rest.first().map_or("", |token| token.text)
    }

    pub fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    pub fn expects_value(&self) -> bool {
        self.expects(Rule::expr) || self.expects(Rule::kw_true)
    }

    pub fn expects_operator(&self) -> bool {
        self.expects(Rule::comparison)
    }

    /// Whether the statement is over: the text ends, or the next statement begins.
    pub fn is_cut_short(&self) -> bool {
        self.rest.first().is_none_or(|next| {
            next.text == "}" || (next.starts_line() && OPENERS.contains(&next.text))
        })
    }

    /// The start of a line that follows a complete statement and does not seem to continue it.
    pub fn stray_line(&self) -> Option<usize> {
        let next =
            self.rest.first().filter(|next| next.starts_line() && self.expects(Rule::opener))?;
        let continues = match self.nearest_keyword() {
            Some(keyword) => !OPENERS.contains(&&*keyword),
            // It may be the first row of a layer that lacks its quotes.
            None if self.expects(Rule::block) => true,
            None => {
                !next.gap.ends_with(['\n', '\r'])
                    || matches!(next.text, "&&" | "||" | "=" | ")" | "]")
            }
        };
        (!continues).then_some(next.span.start)
    }

    pub fn keywords(&self) -> Vec<String> {
        let mut keywords = keywords::spelled(&self.expected);
        let mut add = |wanted: bool, words: &[&str]| {
            keywords.extend(words.iter().filter(|_| wanted).map(|&word| word.to_owned()));
        };
        add(self.expects(Rule::clause), &["when", "cost", "set"]);
        add(self.expects(Rule::effect), &EFFECTS);
        add(self.expects(Rule::direction), &["lengthwise"]);
        add(self.expects_operator(), &["and", "or", "in", "meets"]);
        add(self.expects(Rule::opener) || self.expects(Rule::kw_grid), &OPENERS);
        keywords
    }

    /// The keyword that the word at hand is a misspelling of.
    pub fn nearest_keyword(&self) -> Option<String> {
        let word = self.rest.first().filter(|token| token.class == Class::Word)?.text;
        let keywords = self.keywords();
        let synonym = match word {
            "clockwise" => "cw",
            "counterclockwise" | "anticlockwise" => "ccw",
            "if" | "where" => "when",
            "around" => "about",
            "each" | "all" => "every",
            "loop" | "while" => "repeat",
            "facing" | "along" => "toward",
            "turn" => "rotate",
            "rotated" => "turned",
            "x" => "by",
            "at" | "over" => "on",
            "rect" | "rectangular" => "rectangle",
            "board" => "grid",
            "title" => "puzzle",
            _ => "",
        };
        let candidates = keywords.iter().map(String::as_str).filter(|keyword| *keyword != word);
        candidates
            .clone()
            .find(|keyword| *keyword == synonym)
            .or_else(|| closest(word, candidates))
            .map(str::to_owned)
    }

    /// The name of the choice that is due, and a reminder of what it offers.
    pub fn choice(&self) -> Option<(&'static str, &'static str)> {
        CHOICES
            .iter()
            // A move may start with an action as well.
            .find(|&&(rule, ..)| {
                self.expects(rule) && (rule != Rule::effect || !self.expects(Rule::kw_stay))
            })
            .map(|&(_, name, reminder)| (name, reminder))
    }

    /// What could have come next, as it reads after "expected".
    pub fn wanted(&self) -> String {
        if let Some((name, _)) = self.choice() {
            return name.to_owned();
        } else if self.expects_value() {
            return self.wanted_value().to_owned();
        }
        let keywords =
            keywords::spelled(&self.expected).into_iter().map(|keyword| format!("`{keyword}`"));
        let others =
            self.expected.iter().filter_map(|&rule| self.described(rule)).map(str::to_owned);
        let mut wanted: Vec<String> = keywords.chain(others).collect();
        wanted.sort_by_key(|item| (item.starts_with("the"), !item.starts_with('`')));
        wanted.dedup();
        match wanted.split_last() {
            Some((last, [])) => last.clone(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
            None => "something else".to_owned(),
        }
    }

    fn wanted_value(&self) -> &'static str {
        match self.read.last().map_or("", |token| token.text) {
            "wall" | "floor" | "at" | "each" | "groups" | "jump" | "pick" | "meets" | "|" | "&"
            | "^" => "cells",
            "in" => "cells or a list",
            "on" => "cells, links or borders",
            "goal" | "require" | "prune" | "when" | "if" | "and" | "or" | "not" => "a condition",
            "cost" | "most" | "least" | "times" | "<" | "<=" | ">" | ">=" | "*" | "/" | "%"
            | ".." => "a number",
            "grid" => "a drawing or a size",
            _ => "a value",
        }
    }

    fn described(&self, rule: Rule) -> Option<&'static str> {
        Some(match rule {
            Rule::comparison => "an operator",
            Rule::name => "a name",
            Rule::kind => "a kind of piece",
            Rule::effect => "an effect",
            Rule::side => "a picture",
            Rule::offset => "an offset such as (0, 1)",
            Rule::clause => "`when`, `cost`, `set`",
            Rule::number => "a number",
            Rule::text => "text in double quotes",
            Rule::block => "a drawing between `\"\"\"`",
            Rule::open_round if !self.expects_operator() => "`(`",
            Rule::open_square if !self.expects_operator() => "`[`",
            Rule::close_round => "`)`",
            Rule::close_square => "`]`",
            Rule::open_curly => "`{`",
            Rule::close_curly if !self.expects(Rule::opener) => "`}`",
            Rule::comma => "`,`",
            Rule::colon if !self.expects(Rule::opener) => "`:`",
            Rule::slash => "`/`",
            Rule::arrow => "`->`",
            Rule::any_cell => "`?`",
            Rule::free_cell => "`_`",
            Rule::equals => "`=`",
            Rule::EOI if self.whole_name == "query" => "the end of the query",
            Rule::EOI if self.whole_name == "value" => "the end of the value",
            Rule::opener => "the next statement",
            _ => return None,
        })
    }
}
