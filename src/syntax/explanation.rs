//! Says why the parser stopped. The likeliest slips are tried first; the last resort lists what
//! could have come next.

use super::keywords::{OPENERS, QUANTIFIERS, is_keyword, is_reserved};
use super::nesting;
use super::parts::Rule;
use super::stumble::Stumble;
use super::tokens::{Class, Token};
use crate::board::Direction;
use crate::diagnostic::{Diagnostic, Span};

pub const PICTURE_HELP: &str = "a picture holds kinds of pieces, `_` for a free cell and `?` for any cell; \
     test the board in a clause, as in `when near(to) meets walls`";

impl Stumble<'_> {
    pub fn explain(&self) -> Diagnostic {
        if self.expected.is_empty() {
            return nesting::too_deep(self.rest.first().map_or(self.within, |token| token.span));
        }
        (self.bare_drawing().or_else(|| self.bare_hash()).or_else(|| self.wrong_quotes()))
            .or_else(|| self.misplaced_board_kind())
            .or_else(|| self.foreign_form())
            .or_else(|| self.misplaced_binder())
            .or_else(|| self.misplaced_effect())
            .or_else(|| self.not_pictured())
            .or_else(|| self.foreign_mark())
            .or_else(|| self.reserved_word())
            .or_else(|| self.unbalanced())
            .or_else(|| self.misspelt())
            .or_else(|| self.missing_colon())
            .or_else(|| self.unquoted())
            .unwrap_or_else(|| self.unexpected())
    }

    fn reserved_word(&self) -> Option<Diagnostic> {
        let (last, found) = (self.read.last()?, self.rest.first()?);
        if found.class != Class::Word || !is_reserved(found.text) || self.is_cut_short() {
            return None;
        }
        let word = found.text;
        let follows = self.rest.get(1).map_or("", |token| token.text);
        let named = match last.text {
            "param" | "let" | "var" | "piece" | "mark" | "layer" => format!("a `{}`", last.text),
            "move" | "prune" if follows == ":" => format!("a `{}`", last.text),
            _ if self.expects(Rule::name)
                && !self.expects(Rule::slash)
                && (follows == "in" || self.read[0].text == "let") =>
            {
                "a variable".to_owned()
            }
            _ => return None,
        };
        Some(
            Diagnostic::error(
                "reserved-word",
                format!("`{word}` is a reserved word and cannot name {named}"),
            )
            .label(found.span, "reserved")
            .help(format!(
                "choose another name, such as `the_{}`, here and where it is used",
                word.replace('_', "item")
            )),
        )
    }

    /// `[p wall]`, `[p '#']` or `[p #]`: a picture shows pieces, and nothing of the board.
    fn not_pictured(&self) -> Option<Diagnostic> {
        let last = self.read.last().filter(|_| self.expects(Rule::free_cell))?.span;
        let line = self.text[last.end..].lines().next().unwrap_or_default();
        let span = match self.rest.first() {
            _ if line.trim_start().starts_with('#') && line.contains("->") => {
                let start = last.end + line.find('#')?;
                Span { start, end: start + 1, ..last }
            }
            Some(found) if found.class == Class::Glyph => found.span,
            Some(found) if is_reserved(found.text) && closes_picture(self.rest) => found.span,
            _ => return None,
        };
        let message = format!("a picture cannot show `{}`", self.on_line(span));
        Some(
            Diagnostic::error("unexpected", message)
                .label(span, "not a kind of piece")
                .help(PICTURE_HELP),
        )
    }

    fn unbalanced(&self) -> Option<Diagnostic> {
        let mut open = Vec::new();
        for token in self.read {
            match token.text {
                "(" | "[" => open.push(token),
                ")" | "]" => drop(open.pop()),
                _ => {}
            }
        }
        let found = self.found_text();
        let Some(open) = open.pop() else {
            let stray = matches!(found, ")" | "]") && self.expects(Rule::opener)
                || found == "}" && self.read.is_empty();
            return stray.then(|| {
                Diagnostic::error("unbalanced", format!("this `{found}` closes nothing"))
                    .label(self.rest[0].span, "was never opened")
                    .help("remove it, or add the bracket that opens it")
                    .fix(self.rest[0].span, "")
            });
        };
        let (rule, closer) =
            if open.text == "(" { (Rule::close_round, ")") } else { (Rule::close_square, "]") };
        let last = self.read.last()?.span;
        if !self.expects(rule) {
            None
        } else if found == "->" && closer == "]" {
            Some(
                Diagnostic::error(
                    "unbalanced",
                    "the left side of the picture needs a `]` before `->`",
                )
                .label(self.rest[0].span, "still inside the left side")
                .label(open.span, "which starts here")
                .help(format!("write `{}] ->`", self.on_line(open.span.through(last))))
                .fix(after(last), "]"),
            )
        } else if matches!(found, ")" | "]") {
            Some(
                Diagnostic::error(
                    "unbalanced",
                    format!("this `{found}` does not match the `{}` that is open", open.text),
                )
                .label(self.rest[0].span, format!("`{closer}` is needed"))
                .label(open.span, "to close this")
                .help(format!("close it with `{closer}`")),
            )
        } else {
            let ends = self.is_cut_short()
                || OPENERS.contains(&found)
                || matches!(found, "when" | "cost" | "set" | "fixed" | ":");
            ends.then(|| never_closed(open.span, open.text, last, closer))
        }
    }

    fn misspelt(&self) -> Option<Diagnostic> {
        let (found, meant) =
            (self.rest.first()?, self.nearest_keyword().filter(|_| !self.is_cut_short())?);
        let message = match self.choice() {
            _ if OPENERS.contains(&&*meant) => format!("`{}` starts no statement", found.text),
            Some((choice, _)) => format!("`{}` is not {choice}", found.text),
            None => format!("`{}` is not a keyword that can stand here", found.text),
        };
        Some(
            Diagnostic::error("unknown-keyword", message)
                .label(found.span, "not understood")
                .help(format!("did you mean `{meant}`?"))
                .fix(found.span, meant),
        )
    }

    fn missing_colon(&self) -> Option<Diagnostic> {
        let (last, found) = (self.read.last()?, self.rest.first()?);
        if !self.expects(Rule::colon)
            || self.is_cut_short()
            || found.class == Class::Mark && found.text != "("
        {
            return None;
        }
        let (message, first) = if let [keyword, name] = self.read {
            let acts = |token: &Token| {
                matches!(
                    token.text,
                    "step" | "slide" | "wander" | "jump" | "rotate" | "pick" | "stay"
                )
            };
            if keyword.text == "move" && !self.rest.iter().take(2).any(acts) {
                return None;
            }
            (format!("the name of a `{}` needs a `:` after it", keyword.text), name)
        } else {
            let binds = |three: &[Token]| {
                (three[0].text == "for" || QUANTIFIERS.contains(&three[0].text))
                    && three[2].text == "in"
            };
            let [word, variable, _] = self.read.windows(3).rfind(|three| binds(three))? else {
                return None;
            };
            let body = match word.text {
                "for" => "action",
                "all" | "any" => "condition",
                "union" => "cells",
                _ => "number",
            };
            (
                format!("`{} {} in ...` needs a `:` before its {body}", word.text, variable.text),
                word,
            )
        };
        Some(
            Diagnostic::error("missing-colon", message)
                .label(last.span, "a `:` should follow this")
                .help(format!(
                    "write `{}: {}...`",
                    self.on_line(first.span.through(last.span)),
                    self.on_line(found.span)
                ))
                .fix(after(last.span), ":"),
        )
    }

    fn unexpected(&self) -> Diagnostic {
        let (wanted, choice) = (self.wanted(), self.choice());
        let diagnostic = match (self.read.last(), self.rest.first()) {
            (Some(last), next) if self.is_cut_short() => {
                let what = if next.is_some() { "statement" } else { self.whole_name };
                Diagnostic::error(
                    "unfinished",
                    format!(
                        "the {what} ends after `{}`, where {wanted} should follow",
                        self.on_line(last.span)
                    ),
                )
                .label(last.span, "something must follow this")
            }
            (_, None) => {
                Diagnostic::error("unfinished", format!("the {} is empty", self.whole_name))
                    .label(self.within, "nothing here")
            }
            (last, Some(found)) => {
                let shown = self.on_line(found.span);
                let message = match choice {
                    _ if last.is_none() && self.expects(Rule::kw_grid) => {
                        format!("`{shown}` starts no statement")
                    }
                    Some(_) => format!("`{shown}` is not {wanted}"),
                    None => format!("expected {wanted}, but found `{shown}`"),
                };
                Diagnostic::error("unexpected", message).label(found.span, "not expected here")
            }
        };
        match self.reminder().or(choice.map(|(_, reminder)| reminder)) {
            Some(help) => diagnostic.help(help),
            None => diagnostic,
        }
    }

    /// A hint for the word at hand, or else the form of the statement.
    fn reminder(&self) -> Option<&'static str> {
        let keyword = self.read.first().map_or("", |token| token.text);
        let follows = self.rest.get(1).map_or("", |token| token.text);
        Some(match (keyword, self.found_text()) {
            ("", _) if follows == "=" => "a definition starts with `let`, `param` or `var`",
            ("", "every" | "repeat" | "then" | "set") => {
                "an effect follows the `then` of a move, or `after`, which runs it after every move"
            }
            (_, "wall") if self.expects_value() && !self.is_cut_short() => {
                "`walls` is the cells that are walls"
            }
            (_, "grid" | "floor") if self.expects_value() && !self.is_cut_short() => {
                "`board` is every cell that is not a wall"
            }
            (_, "not") if self.expects_operator() => {
                "`not` goes before the whole comparison, as in `not a in b`"
            }
            (_, ".") if self.read.last()?.class == Class::Number => {
                "numbers are whole; scale them, as in 15 for 1.5"
            }
            (_, "until") if keyword == "move" => {
                "only `slide` can go on `until blocked`, which comes before the clauses"
            }
            (_, "{") if self.expects_value() => {
                "join cells with `|`, or write a list in square brackets"
            }
            _ if self.choice().is_some() => return None,
            _ if self.expects(Rule::free_cell) => {
                "a picture holds kinds of pieces, `_` for a free cell and `?` for any cell"
            }
            _ if self.expects(Rule::kw_about) => {
                "say what it turns about: `about any`, or a pivot such as `about (0, 0)`"
            }
            _ if self.expects(Rule::close_round) && self.found_text() == "," => {
                "a cell is `(row, column)`; a list stands in square brackets"
            }
            (_, found)
                if self.expects(Rule::kw_symmetric)
                    && (is_keyword(found) || is_direction(found)) =>
            {
                "directions have commas between them; `clear`, `symmetric` and `until blocked` follow in that order"
            }
            _ if self.is_inside_if() => "the form is `if CONDITION then VALUE else VALUE`",
            (_, ",") if self.expects(Rule::opener) && self.expects_operator() => {
                "join cells with `|`, and conditions with `and`"
            }
            ("move" | "after", _) if self.last_effect() == Some("every") => {
                "the form is `every ACTION [for x in LIST] [when CONDITION] [set VAR = VALUE]`"
            }
            ("puzzle", _) => "the form is `puzzle \"Title\"`",
            ("param", _) => "the form is `param NAME = VALUE`",
            ("let", _) => "the form is `let NAME = VALUE` or `let NAME(a, b) = VALUE`",
            ("var", _) => "the form is `var NAME = VALUE`, or `var NAME in 0..9 = NUMBER`",
            ("grid", _) => {
                "write `grid 8 by 8`, `grid [[0, 1], [1, 0]]`, or a drawing between `\"\"\"`"
            }
            ("mark", _) => "the form is `mark NAME on PLACES`, or `mark NAME in 1..9 on PLACES`",
            ("layer", _) => "the form is `layer NAME`, and then a drawing between `\"\"\"`",
            ("find", "up") if follows == "to" => {
                "`unique` may be followed by `shortest` or `by`; write `find count up to symmetry`, and `expect unique`"
            }
            ("require", _) => "the form is `require CONDITION [\"message\"]`",
            ("piece", _) => {
                "the form is `piece NAME [shape \"##\"] at CELLS`, or `... anywhere [in CELLS] [turned | flipped] [times N]`"
            }
            ("move", _) => {
                "the form is `move [NAME] [for x in LIST] [:] ACTION [when CONDITION] [cost NUMBER] [set VAR = VALUE] [then EFFECT]`"
            }
            ("after", _) => "the form is `after EFFECT [then EFFECT]`",
            ("level", _) => "the form is `level \"Name\" { ... }`",
            _ => return None,
        })
    }

    /// Whether `then` or `else` is due, and not one that parts effects.
    pub fn is_inside_if(&self) -> bool {
        let may_end = self.expects(Rule::opener) || self.expects(Rule::close_curly);
        (self.expects(Rule::kw_then) || self.expects(Rule::kw_else)) && !may_end
    }

    /// The text of a span for use in a message, cut at a line end or where it grows long.
    pub fn on_line(&self, span: Span) -> String {
        let written = &self.text[span.bytes()];
        let line = written.lines().next().unwrap_or_default();
        let kept = &line[..line.floor_char_boundary(60)];
        if kept.len() < written.len() { format!("{kept}...") } else { kept.to_owned() }
    }
}

fn is_direction(word: &str) -> bool {
    Direction::named(word).is_some()
        || matches!(word, "orthogonal" | "diagonal" | "horizontal" | "vertical")
}

/// Whether these tokens, which start inside a side of a picture, go on to its `]`.
pub fn closes_picture(tokens: &[Token]) -> bool {
    let is_cell = |token: &&Token| token.class == Class::Word || matches!(token.text, "?" | "/");
    tokens.iter().find(|token| !is_cell(token)).is_some_and(|token| token.text == "]")
}

/// `last` is what the closer should follow.
pub fn never_closed(open: Span, opener: &str, last: Span, closer: &str) -> Diagnostic {
    Diagnostic::error("unbalanced", format!("this `{opener}` is never closed"))
        .label(open, "opened here")
        .help(format!("add the `{closer}` that closes it"))
        .fix(after(last), if closer == "}" { " }" } else { closer })
}

fn after(span: Span) -> Span {
    Span { start: span.end, ..span }
}
