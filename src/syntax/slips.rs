//! Slips in quotes and marks: those of other languages, and those that word processors make.

use super::keywords::{OPENERS, is_keyword};
use super::parts::Rule;
use super::stumble::Stumble;
use super::tokens::{Class, Token};
use crate::diagnostic::{Diagnostic, Span, closest};

/// What people write, and what this language has for it. Longer ones come first.
#[rustfmt::skip]
const FOREIGN: [(&str, &str); 28] = [
    ("===", "=="), ("!==", "!="), ("...", ".."), ("..=", ".."), ("-->", "->"),
    ("&&", "and"), ("||", "or"), ("<>", "!="), ("=<", "<="), (":=", "="), ("//", "#"), ("/*", "#"),
    ("!", "not "), ("¬", "not "), ("≤", "<="), ("≥", ">="), ("≠", "!="), ("−", "-"), ("–", "-"),
    ("×", "*"), ("→", "->"), ("…", ".."), ("∪", "|"), ("∩", "&"),
    ("，", ","), ("：", ":"), ("（", "("), ("）", ")"),
];

impl Stumble<'_> {
    /// From `start` to the end of its line.
    fn rest_of_line(&self, start: usize) -> &str {
        self.text[start..].split(['\n', '\r']).next().unwrap_or_default()
    }

    fn span(&self, start: usize, length: usize) -> Span {
        Span { start, end: start + length, ..self.within }
    }

    /// Rows under `grid`, `shape` or the name of a layer, with no `"""` around them.
    pub fn bare_drawing(&self) -> Option<Diagnostic> {
        let owner = self.read.iter().rfind(|token| match self.read[0].text {
            "grid" => matches!(token.text, "grid" | "exact" | "fenced" | "wrapped"),
            "layer" => self.read.get(1).is_some_and(|name| name.span == token.span),
            keyword => keyword == "piece" && token.text == "shape",
        })?;
        let mut lines =
            self.text[owner.span.end..self.within.end].split(['\n', '\r']).map(str::trim);
        let row =
            lines.next().filter(|rest| rest.is_empty()).and(lines.find(|row| !row.is_empty()))?;
        let has_form = |token: &Token| {
            matches!(token.class, Class::Text | Class::Drawing) || token.text == "by"
        };
        let is_code = row.starts_with(['"', '[', '“'])
            || row.split(' ').any(|word| word == "by" || OPENERS.contains(&word))
            || self.read.iter().any(has_form);
        let span = self.span(row.as_ptr().addr() - self.text.as_ptr().addr(), row.len());
        (!is_code).then(|| {
            Diagnostic::error("needs-quotes", "a drawing needs `\"\"\"` before and after it")
                .label(span, "has no quotes")
                .help(format!(
                    "put `\"\"\"` after `{}`, and on a line of its own after the last row",
                    owner.text
                ))
        })
    }

    /// `wall #`: the glyph was taken for a comment.
    pub fn bare_hash(&self) -> Option<Diagnostic> {
        let last = self.read.last()?;
        let line = self.rest_of_line(last.span.end);
        let written = line.split_whitespace().next().filter(|word| word.starts_with('#'))?;
        let span = self.span(last.span.end + line.find('#')?, written.len());
        let quoted = match () {
            () if self.expects_value() && written == "#" => "'#'".to_owned(),
            () if last.text == "shape" => format!("\"{written}\""),
            () => return None,
        };
        let message =
            format!("`{}` needs {}, and a bare # starts a comment", last.text, self.wanted());
        Some(
            Diagnostic::error("needs-quotes", message)
                .label(span, "a comment")
                .help(format!("write {quoted}"))
                .fix(span, quoted),
        )
    }

    /// Forms that other languages have, and that this one says another way.
    pub fn foreign_form(&self) -> Option<Diagnostic> {
        let found = self.rest.first()?;
        let read: Vec<&str> = self.read.iter().map(|token| token.text).collect();
        let has = |word: &str| read.contains(&word);
        let counts_a_list = read.windows(4).any(|run| matches!(run, ["count", "(", _, "in"]));
        let (message, help) = match (&read[..], found.text) {
            (["move" | "after", .., "and", _], "=") if has("set") => {
                ("`and` does not join assignments", "put a comma between them: `set a = 1, b = 2`")
            }
            (["move", _, "[", _, "in", .., "]"], ":") => (
                "the variables of a move follow `for`",
                "write `move NAME for x in LIST: ACTION`, which makes a move for each item",
            ),
            (["require", ..], "," | ":" | "else")
                if self.expects(Rule::text)
                    && self.rest.get(1).is_some_and(|next| next.class == Class::Text) =>
            {
                (
                    "nothing stands between a condition and its message",
                    "write `require CONDITION \"message\"`",
                )
            }
            (_, ":") if counts_a_list && self.expects(Rule::close_round) => {
                ("`count` takes no condition", "write `count([x for x in LIST if CONDITION])`")
            }
            _ => return None,
        };
        self.out_of_place(message, help)
    }

    /// Points at the token at hand.
    pub fn out_of_place(&self, message: &str, help: &str) -> Option<Diagnostic> {
        let found = self.rest.first()?.span;
        Some(Diagnostic::error("unexpected", message).label(found, "not expected here").help(help))
    }

    pub fn misplaced_board_kind(&self) -> Option<Diagnostic> {
        let read: Vec<&str> = self.read.iter().map(|token| token.text).collect();
        let found = self.rest.first()?;
        match (&read[..], found.text) {
            (["grid", "fenced" | "wrapped", "fenced" | "wrapped"], _) => Some(
                Diagnostic::error("not-on-this-board", "a board can be of only one kind")
                    .label(self.read[1].span.through(self.read[2].span), "two kinds")
                    .help("keep one of them; a wrapped board has no fences"),
            ),
            (["grid", _, ..], "fenced" | "wrapped") => self.out_of_place(
                "the kind of board comes straight after `grid`",
                &format!("write `grid {} ...`", found.text),
            ),
            (["grid", word], _)
                if self.read[1].class == Class::Word
                    && !is_keyword(word)
                    && matches!(found.class, Class::Drawing | Class::Number) =>
            {
                let span = self.read[1].span;
                let mistake = Diagnostic::error(
                    "unknown-keyword",
                    format!("`{word}` is not a kind of board"),
                )
                .label(span, "not understood");
                let synonym = matches!(*word, "torus" | "toroidal" | "wrap").then_some("wrapped");
                Some(match synonym.or_else(|| closest(word, ["fenced", "wrapped", "exact"])) {
                    Some(meant) => {
                        mistake.help(format!("did you mean `{meant}`?")).fix(span, meant)
                    }
                    None => mistake
                        .help("the kinds are `fenced` and `wrapped`; a plain board needs no word"),
                })
            }
            _ => None,
        }
    }

    pub fn wrong_quotes(&self) -> Option<Diagnostic> {
        let found = self.rest.first()?;
        let owner = self.read.last().map_or("", |token| token.text);
        Some(match found.text {
            "\"\"\"" => {
                let what = match self.read.first().map(|token| token.text) {
                    _ if owner == "shape" => "shape",
                    Some("layer") => "layer",
                    _ => "grid",
                };
                Diagnostic::error(
                    "unclosed-quote",
                    format!("the {what} that starts here has no closing `\"\"\"`"),
                )
                .label(found.span, "opened here")
                .help("put `\"\"\"` on a line of its own after the last row")
            }
            "\"" | "'" => {
                let what = if found.text == "'" { "glyph" } else { "text" };
                let span = self
                    .span(found.span.start, self.rest_of_line(found.span.start).trim_end().len());
                let help = match owner {
                    "grid" | "exact" | "fenced" | "wrapped" => {
                        "a drawing of several lines stands between `\"\"\"`".to_owned()
                    }
                    _ => format!("add the `{}` that closes it", found.text),
                };
                Diagnostic::error(
                    "unclosed-quote",
                    format!("this {what} has no closing `{}` on its line", found.text),
                )
                .label(span, "never closed")
                .help(help)
            }
            "“" | "”" | "„" | "«" => {
                self.curly(found.span.start, '"', &['“', '”', '„', '«', '»', '"'])
            }
            "‘" | "’" | "`" | "´" => {
                self.curly(found.span.start, '\'', &['‘', '’', '`', '´', '\''])
            }
            _ if found.class == Class::Glyph
                && self.expects(Rule::text)
                && !self.expects_value() =>
            {
                let what = match owner {
                    "shape" => "a shape",
                    "level" => "the name of a level",
                    "puzzle" => "a title",
                    _ => "a message",
                };
                let text = format!("\"{}\"", &found.text[1..found.text.len() - 1]);
                Diagnostic::error(
                    "wrong-quotes",
                    format!("{what} is text, but single quotes make cells"),
                )
                .label(found.span, "cells")
                .help(format!("write it in double quotes: {text}"))
                .fix(found.span, text)
            }
            _ => return None,
        })
    }

    fn curly(&self, start: usize, straight: char, quotes: &[char]) -> Diagnostic {
        let line = self.rest_of_line(start);
        let mut marks = line.match_indices(quotes).map(|(at, mark)| at + mark.len());
        let opening = line.len() - line.trim_start_matches(quotes).len();
        let end = marks.find(|&end| end > opening).unwrap_or(opening);
        let (span, mended) =
            (self.span(start, end), line[..end].replace(quotes, &straight.to_string()));
        let sort =
            if line.starts_with(['`', '´']) { "accents, not quotes" } else { "curly quotes" };
        Diagnostic::error("wrong-quotes", format!("these are {sort}"))
            .label(span, "not understood")
            .help(format!("write straight ones: {mended}"))
            .fix(span, mended)
    }

    pub fn foreign_mark(&self) -> Option<Diagnostic> {
        let found = self.rest.first().filter(|found| found.class == Class::Mark)?;
        // The parser may have taken the first half of the mark for an operator.
        let half =
            self.read.last().filter(|last| last.class == Class::Mark && found.gap.is_empty());
        let starting = |start: usize| {
            FOREIGN
                .iter()
                .find(|(written, _)| self.text[start..].starts_with(written))
                .map(|entry| (start, entry))
        };
        let foreign =
            half.and_then(|half| starting(half.span.start)).or_else(|| starting(found.span.start));
        let start = found.span.start;
        let (span, message, meant) = match (foreign, found.text) {
            (Some((start, &(written, meant))), mark) if mark != "!=" || written == "!==" => {
                (self.span(start, written.len()), format!("there is no `{written}`"), meant)
            }
            (_, "=") if self.text[start..].starts_with("=>") => (
                self.span(start, 2),
                "there is no `=>`".to_owned(),
                if self.expects(Rule::arrow) { "->" } else { ">=" },
            ),
            (_, "=") if self.expects_operator() => {
                (found.span, "`=` does not compare".to_owned(), "==")
            }
            (_, "==" | ":") if self.expects(Rule::equals) => {
                (found.span, format!("`{}` does not give a value", found.text), "=")
            }
            (_, ";") => (found.span, "statements need nothing between them".to_owned(), ""),
            _ => return None,
        };
        let help = match meant {
            "" => "remove the `;`".to_owned(),
            "#" => "a comment starts with `#` and runs to the end of its line".to_owned(),
            _ => format!("write `{}`", meant.trim()),
        };
        // A word needs the spaces that a mark can do without.
        let tight = matches!(meant, "and" | "or")
            && (found.gap.is_empty() || !self.text[span.end..].starts_with(char::is_whitespace));
        let replacement = if tight { format!(" {meant} ") } else { meant.to_owned() };
        Some(
            Diagnostic::error("wrong-mark", message)
                .label(span, "not understood")
                .help(help)
                .fix(span, replacement),
        )
    }

    /// An operator is more likely a glyph only where nothing but cells will do.
    fn could_be_glyph(&self, mark: &str) -> bool {
        let is_operator = mark.contains(['+', '-', '*', '/', '%', '|', '&', '^', '<', '>', '=']);
        mark.chars().count() == 1
            && !",:)]{".contains(mark)
            && (!is_operator || self.wanted() == "cells")
    }

    /// A glyph or a text without its quotes, or a size without its `by`.
    pub fn unquoted(&self) -> Option<Diagnostic> {
        let (last, found) =
            (self.read.last()?, self.rest.first().filter(|_| !self.is_cut_short())?);
        let (span, message, mended) = if matches!(last.text, "grid" | "wrapped")
            && let Some((height, width)) =
                found.text.split_once(['x', 'X']).filter(|_| found.class == Class::Number)
        {
            let mended = format!("{height} by {width}");
            let diagnostic =
                Diagnostic::error("unexpected", "the sides of a grid have `by` between them")
                    .label(found.span, "not a number");
            return Some(
                diagnostic
                    .help(format!(
                        "write `{} {mended}`",
                        self.on_line(self.read[0].span.through(last.span))
                    ))
                    .fix(found.span, mended),
            );
        } else if matches!(last.text, "puzzle" | "level")
            && matches!(found.class, Class::Word | Class::Number)
        {
            let written = self.rest_of_line(found.span.start).split(['{', '#']).next()?.trim_end();
            (
                self.span(found.span.start, written.len()),
                "text needs double quotes",
                format!("\"{written}\""),
            )
        } else if self.expects_value()
            && found.class == Class::Mark
            && self.could_be_glyph(found.text)
        {
            (found.span, "a glyph needs single quotes", format!("'{}'", found.text))
        } else {
            return None;
        };
        Some(
            Diagnostic::error("needs-quotes", message)
                .label(span, "has no quotes")
                .help(format!("write {mended}"))
                .fix(span, mended),
        )
    }
}
