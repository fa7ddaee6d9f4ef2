//! One version of an open file, and what is known of it.

use std::sync::Arc;

use hashbrown::HashMap;

use super::compiled::Compiled;
use super::lines::Lines;
use crate::check::built_ins::BuiltIn;
use crate::check::mention::{Meaning, Role};
use crate::check::rules::Rules;
use crate::check::{Checked, check};
use crate::diagnostic::{Diagnostic, Origin, Span};
use crate::syntax::keywords;
use crate::syntax::tokens::{Class, Token, tokens};

pub struct Document {
    pub lines: Arc<Lines>,
    pub version: i32,
    pub rules: Option<Arc<Rules>>,
    /// What its boards add. That is worked out apart, because a huge one takes time.
    pub compiled: Option<Compiled>,
    pub is_published: bool,
    checker_says: Vec<Diagnostic>,
    /// By where the name starts.
    meanings: HashMap<usize, Meaning>,
    /// The names that statements declare.
    pub declared: indexmap::IndexMap<String, Meaning>,
}

impl Document {
    pub fn new(text: String, version: i32) -> Self {
        let Checked { rules, diagnostics, mentions } = check(&text, None);
        let declared = mentions.iter().filter(|mention| {
            matches!(mention.meaning, Meaning::Declared { role, at, .. } if at == mention.span && role != Role::Variable)
        });
        Self {
            declared: declared
                .map(|mention| (text[mention.span.bytes()].to_owned(), mention.meaning))
                .collect(),
            meanings: mentions
                .iter()
                .map(|mention| (mention.span.start, mention.meaning))
                .collect(),
            lines: Arc::new(Lines::new(text)),
            version,
            rules: rules.map(Arc::new),
            compiled: None,
            is_published: false,
            checker_says: diagnostics,
        }
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.compiled.as_ref().map_or(&self.checker_says, |compiled| &compiled.diagnostics)
    }

    pub fn whole(&self) -> Span {
        Span::new(Origin::Rules, 0..self.lines.text.len())
    }

    pub fn tokens(&self) -> impl Iterator<Item = Token<'_>> {
        tokens(&self.lines.text, self.whole())
    }

    /// The word that a cursor is in or just after, or else the token that it is in.
    pub fn token_at(&self, cursor: usize) -> Option<Token<'_>> {
        let reaches =
            |token: &Token| cursor < token.span.end + usize::from(token.class == Class::Word);
        self.tokens().find(reaches).filter(|token| token.span.start <= cursor)
    }

    /// What a word stands for. The checker skips a statement with a syntax error, so a name in one
    /// is known by its spelling alone.
    pub fn meaning(&self, word: &Token) -> Option<Meaning> {
        self.meanings.get(&word.span.start).copied().or_else(|| {
            let is_skipped = self.rules.is_none() && !keywords::is_keyword(word.text);
            let built_in = || BuiltIn::named(word.text).map(Meaning::BuiltIn);
            is_skipped.then(|| self.declared.get(word.text).copied().or_else(built_in))?
        })
    }
}
