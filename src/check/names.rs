//! Finds what a name stands for: a bound variable, else a declaration, else a built-in.

use super::built_ins::{BUILT_INS, BuiltIn};
use super::checker::Checker;
use super::directions::{compass, ways_named};
use super::expr::{KindRef, Node, Uses};
use super::mention::{Meaning, Role};
use super::symbols::{Declaration, Resolved};
use super::term::{Measure, Term};
use super::types::{CELLS, NUMBER};
use crate::diagnostic::{Diagnostic, Span, closest};
use crate::syntax::DIRECTION_HELP;
use crate::syntax::tree::{self, Word};

/// A file with more names than this was not typed, and comparing with all of them would be slow.
const MOST_CANDIDATES: usize = 2000;

#[derive(Clone, Copy)]
pub enum Found<'a> {
    /// Its place in the scope.
    Variable(usize),
    Symbol(usize, Declaration<'a>),
    BuiltIn(&'static BuiltIn),
}

/// What the place of a name asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    Value,
    Function,
    Direction,
    Declared(Role),
}

impl<'a> Checker<'a> {
    pub fn look_up(&self, name: &str) -> Option<Found<'a>> {
        let variable = self.scope.iter().rposition(|variable| variable.name.text == name);
        let symbol = || {
            self.symbols
                .get_full(name)
                .map(|(index, _, symbol)| Found::Symbol(index, symbol.declaration))
        };
        variable
            .map(Found::Variable)
            .or_else(symbol)
            .or_else(|| BuiltIn::named(name).map(Found::BuiltIn))
    }

    /// Looks a name up, and counts that as a use of it.
    pub fn find(&mut self, name: &Word, sought: Sought) -> Option<Found<'a>> {
        let found = self.look_up(&name.text);
        match found {
            None => return self.unknown(name, sought),
            Some(Found::Symbol(_, Declaration::Unknown)) => return None,
            Some(Found::Symbol(symbol, _)) => {
                self.symbols[symbol].used |= sought != Sought::Declared(Role::Var);
            }
            Some(Found::BuiltIn(built_in)) => self.note(name.span, Meaning::BuiltIn(built_in)),
            Some(Found::Variable(place)) => {
                let variable = &mut self.scope[place];
                variable.used = true;
                let meaning = Meaning::Declared {
                    role: Role::Variable,
                    at: variable.name.span,
                    ty: variable.ty,
                };
                self.note(name.span, meaning);
            }
        }
        found
    }

    pub fn unknown<T>(&mut self, name: &Word, sought: Sought) -> Option<T> {
        if self.has_enough() {
            return None;
        }
        let text = &*name.text;
        if let Some(binding) = self.matched.iter().find(|binding| binding.name.text == text) {
            return self.fail(
                Diagnostic::error("outside-match", format!("the `set` of an `every` cannot use `{text}`"))
                    .label(name.span, "has no one value here")
                    .label(binding.name.span, "differs from match to match")
                    .help("the `set` runs once for all the matches; `from` and `to` are the cells of them all"),
            );
        }
        let message = match sought {
            Sought::Value => format!("nothing is named `{text}`"),
            Sought::Direction => format!("`{text}` is not a direction"),
            Sought::Function => format!("there is no function `{text}`"),
            Sought::Declared(Role::Kind) => format!("no `piece` is named `{text}`"),
            Sought::Declared(Role::Var) => format!("no `var` is named `{text}`"),
            Sought::Declared(Role::Layer) => format!("no `layer` is named `{text}`"),
            Sought::Declared(_) => format!("no `param` is named `{text}`"),
        };
        let fits = |role: Option<Role>| match sought {
            Sought::Value | Sought::Direction => role != Some(Role::Function),
            Sought::Function => matches!(role, Some(Role::Function | Role::Mark | Role::Layer)),
            Sought::Declared(wanted) => role == Some(wanted),
        };
        let variables =
            self.scope.iter().map(|variable| (&*variable.name.text, Some(Role::Variable)));
        let symbols = self
            .symbols
            .iter()
            .take(MOST_CANDIDATES)
            .map(|(name, symbol)| (*name, symbol.declaration.role()));
        let built_ins = BUILT_INS
            .iter()
            .filter(|it| sought != Sought::Direction || ways_named(it.name).is_some())
            .map(|it| (it.name, (!it.parameters.is_empty()).then_some(Role::Function)));
        let keywords: &[_] =
            if sought == Sought::Direction { &["lengthwise"] } else { &["true", "false"] };
        let keywords = keywords.iter().map(|keyword| (*keyword, None));
        let candidates = variables
            .chain(symbols)
            .chain(built_ins)
            .chain(keywords)
            .filter(|(_, role)| fits(*role));
        let meant = compass(text).filter(|_| matches!(sought, Sought::Value | Sought::Direction));
        let meant = meant.or_else(|| closest(text, candidates.map(|(name, _)| name)));
        let is_word = |meant| meant == "lengthwise" || ways_named(meant).is_some();
        let diagnostic = if sought == Sought::Direction && meant.is_some_and(is_word) {
            Diagnostic::error("unknown-keyword", message).label(name.span, "not understood")
        } else {
            Diagnostic::error("unknown-name", message).label(name.span, "not declared")
        };
        let diagnostic = match (meant, sought) {
            (_, Sought::Function) if text == "wrapped" => diagnostic.help(
                "after `grid wrapped`, the height cannot start with a bracket; give it a name with `let`",
            ),
            (Some(meant), _) => {
                diagnostic.help(format!("did you mean `{meant}`?")).fix(name.span, meant)
            }
            (None, Sought::Value) if text.chars().count() == 1 => diagnostic.help(format!(
                "the cells that show a glyph are written in single quotes: '{text}'"
            )),
            (None, Sought::Value) => {
                diagnostic.help(format!("declare it, as in `let {text} = ...`"))
            }
            (None, Sought::Direction) => diagnostic.help(DIRECTION_HELP),
            (None, Sought::Function) => {
                diagnostic.help(format!("declare it, as in `let {text}(x) = ...`"))
            }
            (None, Sought::Declared(Role::Kind)) => {
                diagnostic.help(format!("declare it, as in `piece {text} at 'A'`"))
            }
            (None, Sought::Declared(Role::Var)) => {
                diagnostic.help(format!("declare it, as in `var {text} in 0..9 = 0`"))
            }
            (None, Sought::Declared(Role::Layer)) => {
                diagnostic.help(format!("declare it outside the levels, as in `layer {text}`"))
            }
            (None, Sought::Declared(_)) => {
                diagnostic.help("a level can only replace a `param` that the file declares")
            }
        };
        self.fail(diagnostic)
    }

    /// Reports a name that exists but is not the `wanted` sort of thing.
    pub fn misused<T>(
        &mut self,
        name: &Word,
        found: Found<'a>,
        wanted: &str,
        help: &str,
    ) -> Option<T> {
        let (role, declared) = match found {
            Found::Variable(place) => (Role::Variable.name(), Some(self.scope[place].name.span)),
            Found::Symbol(symbol, declaration) => {
                (declaration.role()?.name(), Some(self.symbols[symbol].name.span))
            }
            Found::BuiltIn(_) => ("built in", None),
        };
        let diagnostic =
            Diagnostic::error("misused-name", format!("`{}` is {role}, not {wanted}", name.text))
                .label(name.span, format!("not {wanted}"))
                .help(help);
        self.fail(match declared {
            Some(declared) => diagnostic.label(declared, "declared here"),
            None => diagnostic,
        })
    }

    pub fn name(&mut self, name: &Word) -> Option<Term> {
        match self.find(name, Sought::Value)? {
            Found::Variable(place) => {
                let variable = &self.scope[place];
                let parts =
                    Measure { outermost: Some(variable.id), ..Measure::using(variable.uses) };
                let term = Term::new(Node::Bound(variable.id), variable.ty?, name.span, parts);
                Some(term.with_lengths(variable.lengths))
            }
            Found::BuiltIn(built_in) => self.built_in(built_in, None, name.span),
            Found::Symbol(symbol, declaration) => {
                let term = self.declared(symbol, declaration, name.span);
                self.mention(symbol, name.span, term.as_ref().map(|term| term.ty));
                term
            }
        }
    }

    pub fn declared(
        &mut self,
        symbol: usize,
        declaration: Declaration<'a>,
        span: Span,
    ) -> Option<Term> {
        match declaration {
            Declaration::Kind(kind) => {
                return Some(Term::leaf(
                    Node::Kind(KindRef { kind, member: None, span }),
                    CELLS,
                    span,
                    Uses::PIECES,
                ));
            }
            Declaration::Var(index, var) if var.range.is_some() => {
                return Some(Term::leaf(Node::Var(index), NUMBER, span, Uses::VARS));
            }
            Declaration::Let(definition) if !definition.arguments.is_empty() => {
                return self.call_function(symbol, definition, &[], span);
            }
            _ => {}
        }
        Some(match (&*self.resolve(symbol, span)?, declaration) {
            (Resolved::Param { param, measure, .. }, Declaration::Param(index, _)) => {
                Term::new(Node::Param(index), param.ty, span, Measure { size: 0, ..*measure })
            }
            (Resolved::Var(var), Declaration::Var(index, _)) => {
                Term::leaf(Node::Var(index), var.first.ty, span, Uses::VARS)
            }
            (Resolved::Mark(mark), Declaration::Mark(index, _)) => {
                Term::leaf(Node::Mark(index), mark.places.ty, span, Uses::MARKS)
            }
            (Resolved::Layer, Declaration::Layer(index)) => {
                Term::leaf(Node::Layer(index), CELLS, span, Uses::BOARD)
            }
            (Resolved::Let(body, measure, lengths), _) => {
                Term::new(Node::Let(body.clone()), body.ty, span, *measure).with_lengths(*lengths)
            }
            _ => unreachable!("a declaration resolves to its own sort"),
        })
    }

    pub fn kind(
        &mut self,
        name: &Word,
        member: Option<&'a tree::Expr>,
        span: Span,
    ) -> Option<(KindRef, Measure)> {
        let found = self.find(name, Sought::Declared(Role::Kind))?;
        let Found::Symbol(symbol, Declaration::Kind(kind)) = found else {
            return self.misused(
                name,
                found,
                "a kind of piece",
                "a kind is the name that follows `piece`",
            );
        };
        self.mention(symbol, name.span, Some(CELLS));
        let parts = Measure::using(Uses::PIECES);
        let Some(member) = member else {
            return Some((KindRef { kind, member: None, span }, parts));
        };
        if !self.kinds[kind].is_family() {
            let help = format!(
                "write `{0}` alone, or declare a family, as in `piece {0}[n in 1..3] ...`",
                name.text
            );
            return self.misused(name, found, "a family", &help);
        }
        let member = self.term(member);
        let Resolved::Family(items) = *self.resolve(symbol, name.span)? else { return None };
        let member = self.expect(member?, &[items], &format_args!("`{}[...]`", name.text))?;
        Some((
            KindRef { kind, member: Some(Box::new(member.expr)), span },
            parts.with(member.measure),
        ))
    }
}
