//! Reads a file that does not parse, a statement at a time, so that one run finds every mistake.
//!
//! A statement with a syntax error is skipped up to the next line that starts one. It stays in the
//! tree as [`Body::Broken`], so that the checker does not miss what it declares.

use super::effect_slips::leads_to_effect;
use super::explanation::{closes_picture, never_closed};
use super::keywords::OPENERS;
use super::parts::{Parts, Rule, composed};
use super::stumble::Stumble;
use super::tokens::{Class, Token, tokens};
use super::tree::{Body, Statement, Word};
use crate::diagnostic::{Diagnostic, Span, closest};

/// After this many syntax errors the rest of the file is skipped.
const PATIENCE: usize = 50;

struct Recovery<'a> {
    text: &'a str,
    whole: Span,
    tokens: &'a [Token<'a>],
    next: usize,
    /// Each with the text that the parser stopped at.
    mistakes: Vec<(&'a str, Diagnostic)>,
}

pub fn read(text: &str, whole: Span) -> (Vec<Statement>, Vec<Diagnostic>) {
    let tokens = &code(text, whole);
    let mut recovery = Recovery { text, whole, tokens, next: 0, mistakes: Vec::new() };
    let mut statements = Vec::new();
    while let Some(token) = recovery.tokens.get(recovery.next) {
        if recovery.mistakes.len() >= PATIENCE {
            statements.push(recovery.skip_to(recovery.tokens.len()));
        } else if token.text == "level" {
            statements.extend(recovery.level());
        } else {
            statements.push(recovery.statement(false));
        }
    }
    (statements, without_echoes(&recovery.mistakes))
}

/// The tokens but for comments. A `"""` that is closed only by the opening of a later drawing is
/// taken as never closed.
pub fn code(text: &str, whole: Span) -> Vec<Token<'_>> {
    let (mut code, mut rest) = (Vec::new(), tokens(text, whole));
    while let Some(mut token) = rest.next() {
        let last_word =
            token.text.strip_suffix("\"\"\"").and_then(|inside| inside.strip_suffix(' '));
        if last_word.is_some_and(|inside| {
            ["grid", "grid exact", "grid fenced", "grid wrapped", "wrapped exact", "shape"]
                .iter()
                .any(|word| inside.ends_with(word))
                || inside.split_whitespace().nth_back(1) == Some("layer")
        }) {
            token.span.end = token.span.start + 3;
            (token.class, token.text) = (Class::Mark, &token.text[..3]);
            rest = tokens(text, Span { start: token.span.end, ..whole });
        }
        if token.class != Class::Comment {
            code.push(token);
        }
    }
    code
}

/// A reserved word that is declared as a name is one mistake, however often it is then used.
fn without_echoes(mistakes: &[(&str, Diagnostic)]) -> Vec<Diagnostic> {
    let declared = |word| {
        mistakes
            .iter()
            .position(|(found, mistake)| *found == word && mistake.code == "reserved-word")
    };
    let kept = mistakes
        .iter()
        .enumerate()
        .filter(|(index, (found, _))| declared(*found).is_none_or(|first| first == *index));
    kept.map(|(_, (_, mistake))| mistake.clone()).collect()
}

impl<'a> Recovery<'a> {
    /// Matches `rule` from the next token, in the text up to `end`.
    fn parse(&self, rule: Rule, end: usize) -> Result<Parts<'a>, Stumble<'a>> {
        let within = Span { start: self.tokens[self.next].span.start, end, ..self.whole };
        Parts::parse(rule, self.text, within)
            .map_err(|error| Stumble::new(&error, self.text, within, &self.tokens[self.next..]))
    }

    fn statement(&mut self, in_level: bool) -> Statement {
        let parsed = self.parse(Rule::lone_statement, self.whole.end).or_else(|stumble| {
            match stumble.stray_line() {
                Some(start) => self.parse(Rule::lone_statement, start).map_err(|_| stumble),
                None => Err(stumble),
            }
        });
        match parsed {
            Ok(mut parts) => {
                let statement = parts.statement();
                self.next =
                    self.tokens.partition_point(|token| token.span.start < statement.span.end);
                statement
            }
            Err(stumble) => {
                let stop = self.next + stumble.read.len().max(1);
                self.mistakes.push((stumble.found_text(), stumble.explain()));
                let in_picture =
                    |at| stumble.expects(Rule::free_cell) && closes_picture(&self.tokens[at..]);
                // The braces of a `repeat` hold `prune`s and a `}` that are not the next statement's.
                let mut braces = 0_usize;
                let end = (self.next..self.tokens.len()).find(|&at| {
                    let token = &self.tokens[at];
                    let is_effect = || {
                        token.text == "prune"
                            && (braces > 0 || leads_to_effect(self.tokens[at - 1].text))
                    };
                    let resumes = at >= stop
                        && ((token.starts_line()
                            && OPENERS.contains(&token.text)
                            && !in_picture(at)
                            && !is_effect())
                            || (in_level && token.text == "}" && braces == 0));
                    braces = (braces + usize::from(token.text == "{"))
                        .saturating_sub(usize::from(token.text == "}"));
                    resumes
                });
                self.skip_to(end.unwrap_or(self.tokens.len()))
            }
        }
    }

    /// The level, and after it the statements that a missing `}` should have left out of it.
    fn level(&mut self) -> Vec<Statement> {
        let keyword = word(&self.tokens[self.next]);
        let head = self.level_head();
        let mut statements = Vec::new();
        while self.mistakes.len() < PATIENCE
            && self.tokens.get(self.next).is_some_and(|token| !matches!(token.text, "}" | "level"))
        {
            statements.push(self.statement(true));
        }
        let mut outside = Vec::new();
        if self.tokens.get(self.next).is_some_and(|token| token.text == "}") {
            self.next += 1;
        } else {
            let belongs = |statement: &&Statement| {
                matches!(&*statement.keyword.text, "grid" | "layer" | "param" | "find" | "expect")
            };
            outside = statements.split_off(statements.iter().take_while(belongs).count());
            if let Some((_, open)) = &head
                && self.mistakes.len() < PATIENCE
            {
                let end = statements.last().map_or(*open, |last| last.span);
                self.mistakes.push(("", never_closed(*open, "{", end, "}")));
            }
        }
        let span = keyword.span.through(self.tokens[self.next - 1].span);
        // No name in a file has a line end, so this one repeats none.
        let name = head.map_or_else(
            || Word { text: format!("\n{}", span.start), span: keyword.span },
            |(name, _)| name,
        );
        std::iter::once(Statement { keyword, body: Body::Level { name, statements }, span })
            .chain(outside)
            .collect()
    }

    /// The name, and where the `{` is.
    fn level_head(&mut self) -> Option<(Word, Span)> {
        match self.parse(Rule::lone_level_head, self.whole.end) {
            Ok(mut parts) => {
                self.next += 3;
                parts.skip(Rule::kw_level);
                Some(parts.word()).zip(parts.take(Rule::open_curly))
            }
            Err(stumble) => {
                self.mistakes.push((stumble.found_text(), stumble.explain()));
                let rest = self.tokens[self.next + 1..].iter();
                self.next += 1 + rest
                    .take_while(|token| token.text != "}" && !OPENERS.contains(&token.text))
                    .count();
                None
            }
        }
    }

    fn skip_to(&mut self, end: usize) -> Statement {
        let skipped = &self.tokens[self.next..end];
        self.next = end;
        let meant = OPENERS
            .into_iter()
            .find(|opener| *opener == skipped[0].text)
            .or_else(|| closest(skipped[0].text, OPENERS));
        let declares =
            |keyword: &str| matches!(keyword, "param" | "let" | "var" | "piece" | "mark" | "layer");
        let leading = match meant {
            None => &skipped[..skipped.len().min(2)],
            Some(keyword) if declares(keyword) => &skipped[1..skipped.len().min(2)],
            Some(_) => &[],
        };
        let later = skipped.windows(2).filter(|pair| declares(pair[0].text)).map(|pair| &pair[1]);
        Statement {
            keyword: Word { text: meant.unwrap_or_default().to_owned(), span: skipped[0].span },
            body: Body::Broken { names: leading.iter().chain(later).map(word).collect() },
            span: skipped[0].span.through(skipped[skipped.len() - 1].span),
        }
    }
}

fn word(token: &Token) -> Word {
    Word { text: composed(token.text), span: token.span }
}
