//! Checks calls of built-ins and of `let`s with arguments.

use std::fmt::Display;
use std::sync::Arc;

use super::built_ins::{BuiltIn, Rule, signature};
use super::checker::Checker;
use super::expr::{Node, Operation, Type, Uses};
use super::names::{Found, Sought};
use super::sight::Sight;
use super::symbols::Declaration;
use super::term::{Measure, Term, every};
use super::types::CELL_LISTS;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{self, Definition, Form, Word};

/// The most parts that the calls of `let`s in one file may come to.
const MAX_EXPANSION: usize = 200_000;

impl<'a> Checker<'a> {
    pub fn call(&mut self, name: &Word, arguments: &'a [tree::Expr], span: Span) -> Option<Term> {
        match self.find(name, Sought::Function) {
            Some(Found::BuiltIn(built_in)) => self.built_in(built_in, Some(arguments), span),
            Some(Found::Symbol(symbol, Declaration::Let(definition)))
                if !definition.arguments.is_empty() =>
            {
                let term = self.call_function(symbol, definition, arguments, span);
                self.mention(symbol, name.span, term.as_ref().map(|term| term.ty));
                term
            }
            Some(found) => {
                let help = match BuiltIn::named(&name.text) {
                    Some(_) => "this declaration hides the built-in of that name; rename it",
                    None => {
                        "leave out the brackets; an item of a list or a family stands in square ones"
                    }
                };
                self.misused(name, found, "a function", help)
            }
            None => {
                arguments
                    .iter()
                    .filter(|argument| !matches!(argument.form, Form::Call(..)))
                    .for_each(|argument| drop(self.term(argument)));
                None
            }
        }
    }

    /// `arguments` is `None` where the name stands without brackets.
    pub fn built_in(
        &mut self,
        built_in: &BuiltIn,
        arguments: Option<&'a [tree::Expr]>,
        span: Span,
    ) -> Option<Term> {
        let BuiltIn { name, parameters, .. } = built_in;
        let given = arguments.unwrap_or_default();
        if given.len() != parameters.len() || (arguments.is_some() && parameters.is_empty()) {
            return self.miscounted(
                name,
                &built_in.signature(),
                parameters.len(),
                given.len(),
                span,
            );
        }
        let (Rule::Plain(operation) | Rule::Constant(operation) | Rule::Mapped(operation)) =
            built_in.rule
        else {
            return self.fail(
                Diagnostic::error(
                    "misplaced-pieces",
                    "`pieces` can only be the list of `all`, `any` or `sum`, or stand in `count`",
                )
                .label(span, "the number of pieces can change")
                .help("the kind's name alone is the cells under all its pieces"),
            );
        };
        let user = format_args!("`{name}`");
        let operands = every(given.iter().zip(*parameters).map(|(argument, (_, types))| {
            let operand = match operation {
                Operation::Count => self.collection(argument, types, &user),
                _ => self.operand(argument, types, &user),
            }?;
            if let Rule::Constant(_) = built_in.rule {
                self.within_sight(
                    &operand,
                    Sight::Constant,
                    &format_args!("what `{name}` is given"),
                )?;
            }
            Some(operand)
        }))?;
        let ty = if let Rule::Mapped(_) = built_in.rule { operands[0].ty } else { built_in.result };
        Some(Term::apply(operation, operands, ty, span).also_using(built_in.uses))
    }

    /// An operand in one of the two places where `pieces(KIND)` may stand.
    pub fn collection(
        &mut self,
        expr: &'a tree::Expr,
        wanted: &[Type],
        user: &dyn Display,
    ) -> Option<Term> {
        let mut inner = expr;
        while let Form::Bracketed(inside) = &inner.form {
            inner = inside;
        }
        if let Form::Call(name, arguments) = &inner.form
            && let [argument] = &arguments[..]
            && let Some(Found::BuiltIn(BuiltIn { rule: Rule::Pieces, .. })) =
                self.look_up(&name.text)
        {
            self.find(name, Sought::Function);
            return self.pieces(argument, expr.span);
        }
        self.operand(expr, wanted, user)
    }

    fn pieces(&mut self, argument: &'a tree::Expr, span: Span) -> Option<Term> {
        let (kind, parts) = match &argument.form {
            Form::Name(name) => self.kind(name, None, argument.span),
            Form::Index(name, member) => self.kind(name, Some(member), argument.span),
            _ => self.fail(
                Diagnostic::error("misplaced-pieces", "`pieces` needs the name of one kind")
                    .label(argument.span, "not a kind")
                    .help("a kind is the name that follows `piece`"),
            ),
        }?;
        Some(Term::new(Node::Pieces(kind), CELL_LISTS, span, parts))
    }

    /// Checks the body afresh, with the types of these arguments and no variable of the caller.
    pub fn call_function(
        &mut self,
        symbol: usize,
        definition: &'a Definition,
        given: &'a [tree::Expr],
        span: Span,
    ) -> Option<Term> {
        let Definition { name, arguments: names, value } = definition;
        if given.len() != names.len() {
            let signature = signature(&name.text, names.iter().map(|name| &*name.text));
            return self.miscounted(&name.text, &signature, names.len(), given.len(), span);
        }
        let given = every(given.iter().map(|argument| self.term(argument)));
        self.resolve(symbol, span)?;
        let given = given?;
        let (outer, first_variable, known) =
            (std::mem::take(&mut self.scope), self.next_variable, self.diagnostics.len());
        self.calls += 1;
        let mut parts = Measure::using(Uses::empty());
        let arguments = every(names.iter().zip(given).map(|(name, argument)| {
            parts = parts.with(argument.measure);
            Some((self.bind(name, Some(argument.ty), argument.uses)?, argument.expr))
        }));
        let body = self.term(value);
        self.calls -= 1;
        self.scope = outer;
        self.blame_call(known, span);
        let Term { expr: body, measure } = body?;
        let (ty, parts) = (body.ty, parts.with(measure.closing(first_variable)));
        Some(Term::new(Node::Call { arguments: arguments?, body: Arc::new(body) }, ty, span, parts))
    }

    /// The body was sound on its own, so what has been found since is due to this call.
    fn blame_call(&mut self, known: usize, call: Span) {
        if self.calls == 0 {
            for diagnostic in self.diagnostics.split_off(known) {
                self.diagnostics.push(diagnostic.label(call, "in this call"));
            }
        }
    }

    pub fn count_expansion(&mut self, at: Span) -> Option<()> {
        if self.calls > 0 {
            self.expanded += 1;
            if self.expanded > MAX_EXPANSION {
                return self.too_large(
                    at,
                    "the calls of `let`s come to more than 200,000 parts once they are written out",
                );
            }
        }
        Some(())
    }

    fn miscounted<T>(
        &mut self,
        name: &str,
        signature: &str,
        takes: usize,
        given: usize,
        span: Span,
    ) -> Option<T> {
        let takes = match takes {
            0 => "no arguments and no brackets".to_owned(),
            1 => "1 argument".to_owned(),
            _ => format!("{takes} arguments"),
        };
        let (message, label) = match given {
            0 => (format!("`{name}` takes {takes}"), "no arguments".to_owned()),
            1 => (format!("`{name}` takes {takes}, but 1 was given"), "1 argument".to_owned()),
            _ => (
                format!("`{name}` takes {takes}, but {given} were given"),
                format!("{given} arguments"),
            ),
        };
        self.fail(
            Diagnostic::error("argument-count", message)
                .label(span, label)
                .help(format!("write `{signature}`")),
        )
    }
}
