//! The state of one check.
//!
//! A method that gives `None` has met a mistake that is already reported, by itself or earlier.
//! Its caller checks what does not depend on the missing part and adds no message of its own:
//! that is what keeps one mistake from causing others.

use indexmap::IndexMap;

use super::expr::{BoundId, Type, Uses};
use super::mention::Mention;
use super::symbols::{KindEntry, Symbol};
use super::term::Lengths;
use crate::board::Topology;
use crate::diagnostic::{Diagnostic, Origin, Span};
use crate::syntax::tree::{Binding, Word};

/// How many mistakes are worth looking for. The first few of them in the file are shown.
const ENOUGH: usize = 200;

#[derive(Default)]
pub struct Checker<'a> {
    pub text: &'a str,
    pub query: &'a str,
    pub levels: &'a str,
    pub symbols: IndexMap<&'a str, Symbol<'a>, foldhash::fast::FixedState>,
    pub kinds: Vec<KindEntry<'a>>,
    pub layer_names: Vec<String>,
    /// The bound variables that can be seen, innermost last.
    pub scope: Vec<Variable<'a>>,
    pub next_variable: BoundId,
    /// The arguments of `let`s that are given `none`, which is of any sort.
    pub empty_arguments: hashbrown::HashSet<BoundId>,
    /// Those that are given the name of a layer.
    pub layer_arguments: hashbrown::HashSet<BoundId>,
    /// The bindings of the `every` whose `set` is being checked, which cannot see them.
    pub matched: &'a [Binding],
    /// The kind of the puzzle's boards, and where the file's own `grid` says so.
    pub topology: (Topology, Span),
    /// How deep the checker is in expressions and definitions.
    pub depth: usize,
    /// How many calls of `let`s it is inside, and how many parts it has checked inside calls.
    pub calls: usize,
    pub expanded: usize,
    /// The first place where the rules use `trail`, `spelled`, `entered` and `revisit`.
    pub path_uses: Vec<(Uses, Span)>,
    pub mentions: Vec<Mention>,
    pub diagnostics: Vec<Diagnostic>,
}

pub struct Variable<'a> {
    pub name: &'a Word,
    pub id: BoundId,
    /// `None` where it cannot be known.
    pub ty: Option<Type>,
    pub uses: Uses,
    pub lengths: Lengths,
    pub used: bool,
}

impl<'a> Checker<'a> {
    /// Keeps a diagnostic, unless it repeats one: a `let` is checked at each of its calls.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        let place = |diagnostic: &Diagnostic| diagnostic.labels.first().map(|label| label.span);
        let repeats =
            |old: &Diagnostic| old.code == diagnostic.code && place(old) == place(&diagnostic);
        let alike = self.diagnostics.iter().filter(|old| old.severity == diagnostic.severity);
        if alike.count() < ENOUGH && !self.diagnostics.iter().any(repeats) {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn fail<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.report(diagnostic);
        None
    }

    pub fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }

    /// Whether more errors would not be kept, so that explaining them is wasted work.
    pub fn has_enough(&self) -> bool {
        self.errors() >= ENOUGH
    }

    pub fn written(&self, span: Span) -> &'a str {
        let text = match span.origin {
            Origin::Query => self.query,
            Origin::Levels => self.levels,
            Origin::Rules | Origin::Board => self.text,
        };
        &text[span.bytes()]
    }

    /// The text of a span for use in a message: `...` if it is long or has several lines.
    pub fn quoted(&self, span: Span) -> &'a str {
        let written = self.written(span);
        if written.len() > 60 || written.contains('\n') { "..." } else { written }
    }
}
