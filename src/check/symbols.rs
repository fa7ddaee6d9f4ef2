//! The names that a file declares. Statements come in any order, so each definition is checked
//! when it is first needed; one that is needed while it is being checked depends on itself.

use std::cell::OnceCell;
use std::sync::Arc;

use super::checker::Checker;
use super::expr::{Expr, Type};
use super::mention::{Meaning, Mention, Role};
use super::rules::{Mark, Param, Var};
use super::term::{Lengths, Measure};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{self, Body, Statement, Word};

pub struct Symbol<'a> {
    pub name: &'a Word,
    pub declaration: Declaration<'a>,
    /// The values that levels give to a `param`.
    pub replacements: Vec<&'a tree::Expr>,
    pub progress: Progress,
    pub used: bool,
}

/// The numbers are indices in the lists of `Rules`.
#[derive(Clone, Copy)]
pub enum Declaration<'a> {
    Param(usize, &'a tree::Expr),
    Var(usize, &'a tree::Var),
    Mark(usize, &'a tree::Mark),
    Layer(usize),
    Kind(usize),
    Let(&'a tree::Definition),
    /// A statement with a syntax error may declare it, or two statements do.
    Unknown,
}

pub enum Progress {
    Waiting,
    Started,
    Failed,
    Done(Arc<Resolved>),
}

/// A checked definition.
pub enum Resolved {
    /// `replacements` are the values that levels give, and `measure` covers them too.
    Param {
        param: Param,
        replacements: Vec<Expr>,
        measure: Measure,
    },
    Var(Var),
    Mark(Mark),
    Layer,
    Let(Arc<Expr>, Measure, Lengths),
    /// Its body has no mistake that shows without the arguments.
    Function,
    /// The type of a family's items.
    Family(Type),
}

/// The `piece` statements of one kind.
pub struct KindEntry<'a> {
    pub name: &'a Word,
    pub pieces: Vec<&'a tree::Piece>,
    /// A shape of it whose cells touch: by a side, and by a side or a corner.
    pub touching: [OnceCell<Option<Span>>; 2],
}

impl KindEntry<'_> {
    pub fn is_family(&self) -> bool {
        self.pieces[0].family.is_some()
    }
}

impl Declaration<'_> {
    pub fn role(self) -> Option<Role> {
        match self {
            Self::Param(..) => Some(Role::Param),
            Self::Var(..) => Some(Role::Var),
            Self::Mark(..) => Some(Role::Mark),
            Self::Layer(_) => Some(Role::Layer),
            Self::Kind(_) => Some(Role::Kind),
            Self::Let(definition) if definition.arguments.is_empty() => Some(Role::Let),
            Self::Let(_) => Some(Role::Function),
            Self::Unknown => None,
        }
    }
}

impl<'a> Checker<'a> {
    /// `other` is a file of levels.
    pub fn declare_all(&mut self, statements: &'a [Statement], other: &'a [Statement]) {
        let (mut params, mut vars, mut marks) = (0.., 0.., 0..);
        for statement in statements {
            match &statement.body {
                Body::Param { name, value } => {
                    self.declare(name, Declaration::Param(params.next().unwrap_or(0), value));
                }
                Body::Var(var) => {
                    self.declare(&var.name, Declaration::Var(vars.next().unwrap_or(0), var));
                }
                Body::Mark(mark) => {
                    self.declare(&mark.name, Declaration::Mark(marks.next().unwrap_or(0), mark));
                }
                Body::Layer { name, .. } => {
                    self.declare(name, Declaration::Layer(self.layer_names.len()));
                    self.layer_names.push(name.text.clone());
                }
                Body::Let(definition) => {
                    self.declare(&definition.name, Declaration::Let(definition));
                }
                Body::Piece(piece) => self.declare_kind(piece),
                _ => {}
            }
        }
        for statement in statements.iter().chain(other) {
            match &statement.body {
                Body::Broken { names } => names.iter().for_each(|name| self.obscure(name)),
                Body::Level { statements, .. } => {
                    for inner in statements {
                        self.note_in_level(inner);
                    }
                }
                _ => {}
            }
        }
    }

    fn note_in_level(&mut self, statement: &'a Statement) {
        match &statement.body {
            Body::Param { name, value } => {
                if let Some(symbol) = self.symbols.get_mut(&*name.text) {
                    symbol.replacements.push(value);
                }
            }
            Body::Let(tree::Definition { name, .. })
            | Body::Var(tree::Var { name, .. })
            | Body::Mark(tree::Mark { name, .. }) => {
                self.obscure(name);
            }
            Body::Piece(piece) => self.obscure(&piece.name),
            _ => {}
        }
    }

    /// Lets a name be used without a message, because a mistake hides what it means.
    fn obscure(&mut self, name: &'a Word) {
        if !self.symbols.contains_key(&*name.text) {
            self.declare(name, Declaration::Unknown);
        }
    }

    fn declare(&mut self, name: &'a Word, declaration: Declaration<'a>) {
        let Some(earlier) = self.symbols.get_mut(&*name.text) else {
            let symbol = Symbol {
                name,
                declaration,
                replacements: Vec::new(),
                progress: Progress::Waiting,
                used: false,
            };
            self.symbols.insert(&name.text, symbol);
            return;
        };
        let role = earlier.declaration.role().map_or("declared", Role::name);
        earlier.declaration = Declaration::Unknown;
        let diagnostic = declared_twice(name, earlier.name.span, role);
        self.report(diagnostic);
    }

    fn declare_kind(&mut self, piece: &'a tree::Piece) {
        if let Some(Declaration::Kind(kind)) =
            self.symbols.get(&*piece.name.text).map(|symbol| symbol.declaration)
        {
            self.kinds[kind].pieces.push(piece);
        } else {
            self.declare(&piece.name, Declaration::Kind(self.kinds.len()));
            self.kinds.push(KindEntry {
                name: &piece.name,
                pieces: vec![piece],
                touching: Default::default(),
            });
        }
    }

    /// Checks a definition unless that is done. `at` is the use that needs it.
    pub fn resolve(&mut self, symbol: usize, at: Span) -> Option<Arc<Resolved>> {
        match &self.symbols[symbol].progress {
            Progress::Done(resolved) => return Some(resolved.clone()),
            Progress::Failed => return None,
            Progress::Started => return self.circular(symbol, at),
            Progress::Waiting => {}
        }
        self.symbols[symbol].progress = Progress::Started;
        let outer = (std::mem::take(&mut self.scope), std::mem::take(&mut self.calls));
        let matched = std::mem::take(&mut self.matched);
        let resolved = self.deeper(at, |checker| checker.definition(symbol)).map(Arc::new);
        ((self.scope, self.calls), self.matched) = (outer, matched);
        self.symbols[symbol].progress = resolved.clone().map_or(Progress::Failed, Progress::Done);
        resolved
    }

    fn circular<T>(&mut self, symbol: usize, at: Span) -> Option<T> {
        let name = self.symbols[symbol].name;
        self.fail(
            Diagnostic::error(
                "circular-definition",
                format!("`{}` is defined in terms of itself", name.text),
            )
            .label(at, "needed here")
            .label(name.span, "to define this")
            .help("a definition cannot use its own name, directly or through other definitions"),
        )
    }

    /// Notes for the editor that the name at `span` is this symbol.
    pub fn mention(&mut self, symbol: usize, span: Span, ty: Option<Type>) {
        let Symbol { name, declaration, .. } = self.symbols[symbol];
        if let Some(role) = declaration.role() {
            self.note(span, Meaning::Declared { role, at: name.span, ty });
        }
    }

    pub fn note(&mut self, span: Span, meaning: Meaning) {
        if self.calls == 0 {
            self.mentions.push(Mention { span, meaning });
        }
    }
}

pub fn declared_twice(name: &Word, first: Span, role: &str) -> Diagnostic {
    Diagnostic::error("duplicate-name", format!("`{}` is already {role}", name.text))
        .label(name.span, "declared again")
        .label(first, "first declared here")
        .help("give one of them another name")
}
