//! The parser that pest derives, and a cursor over the parts of what it matched.

use pest::Parser;
use pest::iterators::{Pair, Pairs};
use unicode_normalization::UnicodeNormalization;

use super::tree::Word;
use crate::diagnostic::Span;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/puzzle.pest"]
struct Grammar;

/// The children of one match, taken from the left. The grammar says which can be there.
pub struct Parts<'a> {
    pub(super) pairs: Pairs<'a, Rule>,
    /// Where the text that pest was given lies.
    within: Span,
}

impl<'a> Parts<'a> {
    /// Matches `rule` at the start of the part of `text` that lies `within`.
    pub fn parse(
        rule: Rule,
        text: &'a str,
        within: Span,
    ) -> Result<Self, pest::error::Error<Rule>> {
        Grammar::parse(rule, &text[within.bytes()]).map(|pairs| Self { pairs, within })
    }

    pub fn inside(&self, pair: Pair<'a, Rule>) -> Self {
        Self { pairs: pair.into_inner(), within: self.within }
    }

    /// Ends with the last token: pest's own span may take in the comments that follow.
    pub fn span_of(&self, pair: &Pair<'a, Rule>) -> Span {
        let mut last = pair.clone();
        while let Some(child) = last.clone().into_inner().next_back() {
            last = child;
        }
        let (start, end) = (pair.as_span().start(), last.as_span().end());
        Span::new(self.within.origin, self.within.start + start..self.within.start + end)
    }

    pub fn word_of(&self, pair: &Pair<'a, Rule>) -> Word {
        let written = pair.as_str();
        let text = match pair.as_rule() {
            Rule::text | Rule::glyph => &written[1..written.len() - 1],
            _ => written,
        };
        Word { text: composed(text), span: self.span_of(pair) }
    }

    pub fn peek(&self) -> Option<Rule> {
        self.pairs.peek().map(|pair| pair.as_rule())
    }

    pub fn pair(&mut self) -> Pair<'a, Rule> {
        self.pairs.next().expect("the grammar has another part here")
    }

    pub fn word(&mut self) -> Word {
        let pair = self.pair();
        self.word_of(&pair)
    }

    /// Takes the next part if it is a `rule`.
    pub fn take(&mut self, rule: Rule) -> Option<Span> {
        (self.peek() == Some(rule)).then(|| {
            let pair = self.pair();
            self.span_of(&pair)
        })
    }

    pub fn skip(&mut self, rule: Rule) -> bool {
        self.take(rule).is_some()
    }

    /// Reads the next part if it is a `rule`.
    pub fn optional<T>(&mut self, rule: Rule, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.peek() == Some(rule)).then(|| read(self))
    }

    /// Reads what follows `rule`, if that comes next.
    pub fn after<T>(&mut self, rule: Rule, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.skip(rule).then(|| read(self))
    }

    /// Reads the children of the next part, which `read` is given with its span.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self, Span) -> T) -> T {
        let pair = self.pair();
        let span = self.span_of(&pair);
        read(&mut self.inside(pair), span)
    }

    /// Reads each `rule` that is left, and passes over the words and marks between them.
    pub fn remaining<T>(&mut self, rule: Rule, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while let Some(next) = self.peek() {
            if next == rule {
                items.push(read(self));
            } else {
                self.pair();
            }
        }
        items
    }

    /// One or more, with commas between them.
    pub fn separated<T>(&mut self, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = vec![read(self)];
        while self.skip(Rule::comma) {
            items.push(read(self));
        }
        items
    }
}

/// The text in NFC.
pub fn composed(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfc().collect() }
}
