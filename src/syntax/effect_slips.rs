//! Slips in the order and the joining of binders and effects.

use super::explanation::never_closed;
use super::keywords::{EFFECTS, OPENERS};
use super::parts::Rule;
use super::stumble::{EFFECT_HELP, Stumble};
use super::tokens::{Class, Token};
use crate::diagnostic::{Diagnostic, Span, closest};

impl Stumble<'_> {
    pub fn misplaced_binder(&self) -> Option<Diagnostic> {
        let (last, found) = (self.read.last()?, self.rest.first()?);
        let binds = |at: usize| self.rest.get(at).is_some_and(|token| token.text == "in");
        let filters = self.expects(Rule::kw_if) && self.expects_operator();
        let (message, help) = match found.text {
            "where" | "with" | "when" if filters => {
                let mistake = self.out_of_place(
                    "the condition on a list's items follows `if`",
                    "write `x in LIST if CONDITION`",
                );
                return Some(mistake?.fix(found.span, "if"));
            }
            "for" if filters && binds(2) => {
                let mistake = self.out_of_place(
                    "several variables share one `for`",
                    "write `for x in LIST, y in LIST`",
                );
                return Some(mistake?.fix(Span { start: last.span.end, ..found.span }, ","));
            }
            "each" | "all" if last.text == "for" && binds(2) => {
                let mistake = self.out_of_place(
                    "the variable comes straight after `for`",
                    "write `for x in LIST`",
                );
                return Some(mistake?.fix(Span { start: last.span.end, ..found.span }, ""));
            }
            "for" if binds(2) && self.expects(Rule::close_round) => (
                "round brackets hold no `for`",
                "write a quantifier, as in `max x in LIST: NUMBER`, or a list, `[VALUE for x in LIST]`",
            ),
            "for" if binds(2) && self.last_effect() == Some("every") => (
                "the `for` of an `every` comes straight after its action",
                "write `every ACTION for x in LIST when CONDITION`",
            ),
            "for" if binds(2) && self.read[0].text == "move" && self.expects(Rule::opener) => (
                "the `for` of a move comes before its action",
                "write `move NAME for x in LIST: ACTION`",
            ),
            _ if last.text == "for" && binds(1) && self.expects_operator() => (
                "a value does not start with `for`",
                "write `all x in LIST: CONDITION`, or a list, `[VALUE for x in LIST]`",
            ),
            _ => return None,
        };
        self.out_of_place(message, help)
    }

    pub fn misplaced_effect(&self) -> Option<Diagnostic> {
        if !matches!(self.read.first()?.text, "move" | "after") || self.is_inside_if() {
            return None;
        }
        (self.badly_begun().or_else(|| self.badly_joined()).or_else(|| self.unbraced()))
            .or_else(|| self.badly_ordered())
    }

    /// The keyword of the last effect that was begun.
    pub fn last_effect(&self) -> Option<&str> {
        let begins =
            |pair: &&[Token]| leads_to_effect(pair[0].text) && EFFECTS.contains(&pair[1].text);
        self.read.windows(2).rfind(begins).map(|pair| pair[1].text)
    }

    fn badly_begun(&self) -> Option<Diagnostic> {
        let (last, found) = (self.read.last()?, self.rest.first()?);
        let meant = closest(last.text, ["every", "repeat"]).filter(|meant| *meant != last.text);
        if let Some(meant) = meant.filter(|meant| {
            let fits = if *meant == "every" {
                found.class == Class::Word && self.nearest_keyword().is_none()
            } else {
                found.text == "{"
            };
            fits && self.expects(Rule::kw_step)
        }) {
            return Some(
                Diagnostic::error("unknown-keyword", format!("`{}` is not an effect", last.text))
                    .label(last.span, "not understood")
                    .help(format!("did you mean `{meant}`?"))
                    .fix(last.span, meant),
            );
        } else if !self.expects(Rule::effect) || self.is_cut_short() {
            return None;
        }
        let acts = self
            .rest
            .get(1)
            .is_some_and(|next| matches!(next.text, "step" | "slide" | "jump" | "," | "["));
        match found.text {
            ":" => {
                let mistake = self.out_of_place(
                    &format!("no `:` stands after `{}`", last.text),
                    "a `:` follows only the name or the `for` of a move",
                );
                Some(mistake?.fix(found.span, ""))
            }
            _ if self.expects(Rule::kw_stay) => None,
            "if" | "when" => self.out_of_place(
                "the condition of an effect comes after it",
                "write `set VAR = VALUE when CONDITION` or `every ACTION when CONDITION`",
            ),
            _ if (found.text == "[" || acts) && self.nearest_keyword().is_none() => {
                let mistake = self.out_of_place("an action needs `every` to be an effect", "write `every` before it: an effect has no choice, and makes all the matches at once");
                Some(mistake?.fix(Span { end: found.span.start, ..found.span }, "every "))
            }
            _ => None,
        }
    }

    /// The wrong word between two effects, or none.
    fn badly_joined(&self) -> Option<Diagnostic> {
        let found = self.rest.first()?;
        let in_repeat = self.open_brace().is_some();
        if !self.expects(if in_repeat { Rule::kw_else } else { Rule::kw_then }) {
            return None;
        }
        let (joint, message, help) = if in_repeat {
            (
                "else",
                "the effects of a `repeat` have `else` between them",
                "each round does the first of them that acts, and then begins again",
            )
        } else {
            (
                "then",
                "an effect needs `then` before it",
                "effects happen in the order written; `else` belongs inside `repeat { ... }`",
            )
        };
        let is_effect = |token: &Token| EFFECTS.contains(&token.text);
        let (place, mended) = match found.text {
            "then" | "else" | ";" if self.rest.get(1).is_some_and(is_effect) => {
                (found.span, if found.text == ";" { format!(" {joint}") } else { joint.to_owned() })
            }
            "prune" if found.starts_line() && !self.is_closed_later() => return None,
            _ if is_effect(found) => {
                (Span { end: found.span.start, ..found.span }, format!("{joint} "))
            }
            _ => return None,
        };
        Some(self.out_of_place(message, help)?.fix(place, mended))
    }

    fn unbraced(&self) -> Option<Diagnostic> {
        let last = self.read.last()?.span;
        if self.expects(Rule::open_curly) && self.last_effect() == Some("repeat") {
            let repeat = self.read.iter().rfind(|token| token.text == "repeat")?;
            return Some(
                Diagnostic::error("unexpected", "`repeat` needs its effects between `{` and `}`")
                    .label(repeat.span, "no `{` follows")
                    .help("write `repeat { EFFECT }`, which goes on until nothing changes, or `repeat 3 { EFFECT }`"),
            );
        }
        let open =
            self.open_brace().filter(|_| self.expects(Rule::close_curly) && self.is_cut_short())?;
        Some(never_closed(open, "{", last, "}"))
    }

    fn badly_ordered(&self) -> Option<Diagnostic> {
        let (last, found) = (self.read.last()?, self.rest.first()?);
        let (message, help) = match (found.text, self.last_effect()) {
            ("[", _)
                if self.expects(Rule::free_cell)
                    && last.class == Class::Word
                    && last.text != "_" =>
            {
                let mistake = self.out_of_place(
                    "in a picture, no space stands before the bracket of a member",
                    &format!("write `{}[...]`", last.text),
                );
                return Some(
                    mistake?
                        .fix(Span { start: last.span.end, end: found.span.start, ..last.span }, ""),
                );
            }
            ("toward" | "fixed", _)
                if self.read.iter().any(|token| matches!(token.text, "toward" | "fixed")) =>
            {
                (
                    "a picture is `fixed` or has `toward`, but not both",
                    "`fixed` is the same as `toward right`",
                )
            }
            ("cost", Some(_)) if self.read[0].text == "move" => (
                "an effect has no `cost`",
                "it goes with the action, before any `then`: `move NAME: stay cost 2 then EFFECT`",
            ),
            ("cost", Some(_)) => ("an effect has no `cost`", "give the cost to each `move`"),
            ("when" | "until" | "while", Some(_)) if last.text == "}" => (
                "a `repeat` has no condition",
                "it stops when none of its effects acts, so give each of them a `when`",
            ),
            ("when", Some("prune")) => {
                ("`prune` is followed by its whole condition", "join conditions with `and`")
            }
            ("when", Some(_)) if self.expects_operator() => (
                "an effect has one `when`, which in an `every` comes before `set`",
                "write `every ACTION when CONDITION set VAR = VALUE`, and join conditions with `and`",
            ),
            ("}", _) if last.text == "{" => ("this `repeat` has no effect", EFFECT_HELP),
            _ => return None,
        };
        self.out_of_place(message, help)
    }

    /// The innermost `{` that is still open.
    fn open_brace(&self) -> Option<Span> {
        let mut open = Vec::new();
        for token in self.read {
            match token.text {
                "{" => open.push(token.span),
                "}" => drop(open.pop()),
                _ => {}
            }
        }
        open.pop()
    }

    /// Whether a `}` comes before the next statement that cannot be an effect.
    fn is_closed_later(&self) -> bool {
        let ends = |token: &&Token| {
            token.text == "}" || (token.text != "prune" && OPENERS.contains(&token.text))
        };
        self.rest.iter().find(ends).is_some_and(|token| token.text == "}")
    }
}

/// Whether an effect may come straight after this token.
pub fn leads_to_effect(token: &str) -> bool {
    matches!(token, "move" | "after" | ":" | "then" | "else" | "{")
}
