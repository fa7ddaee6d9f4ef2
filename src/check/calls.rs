//! Checks calls of built-ins and of `let`s with arguments.

use std::sync::Arc;

use super::built_ins::{BuiltIn, Rule, signature};
use super::checker::Checker;
use super::directions::directions;
use super::expr::{Node, Operation, Scalar, Uses};
use super::mention::Meaning;
use super::names::{Found, Sought};
use super::sight::Sight;
use super::symbols::Declaration;
use super::term::{Lengths, Measure, Term, every};
use super::types::{CELL_LISTS, CELLS};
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
            Some(Found::Symbol(_, Declaration::Mark(..) | Declaration::Layer(_))) => {
                self.total(name, arguments, span)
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
        named: &BuiltIn,
        arguments: Option<&'a [tree::Expr]>,
        span: Span,
    ) -> Option<Term> {
        let (name, given) = (named.name, arguments.unwrap_or_default());
        let fits = |form: &&BuiltIn| {
            form.parameters.len() == given.len() && (arguments.is_none() || !given.is_empty())
        };
        let Some(built_in) = named.forms().find(fits) else {
            let mut forms: Vec<_> =
                named.forms().map(|form| (form.parameters.len(), form.signature())).collect();
            forms.sort();
            return self.miscounted(name, &forms, given.len(), span);
        };
        if let Some(named) =
            self.mentions.last_mut().filter(|last| last.span.start == span.start && self.calls == 0)
        {
            named.meaning = Meaning::BuiltIn(built_in);
        }
        if let Some(sort) = built_in.result.segments() {
            self.has_segments(sort, span)?;
        }
        let operation = match built_in.rule {
            Rule::Plain(operation) | Rule::Constant(operation) | Rule::Mapped(operation) => {
                operation
            }
            Rule::Pieces => return self.pieces(&given[0], span),
            Rule::Directions(ways) => return Some(directions(ways, span)),
        };
        let user = format_args!("`{name}`");
        let operands =
            every(given.iter().zip(built_in.parameters).map(|(argument, (_, types))| {
                let operand = match operation {
                    Operation::Count | Operation::Distinct => {
                        self.collection(argument, types, &user)
                    }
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
        let (mut ty, mut mentioned, mut lengths) =
            (built_in.result, built_in.uses, Lengths::CONSTANT);
        if let Rule::Mapped(_) = built_in.rule {
            ty = operands[0].ty;
        } else if operation == Operation::Regions {
            self.warn_regions_of_alias(&operands[0]);
        } else if operation == Operation::Groups {
            let set = &operands[0];
            (ty, lengths) =
                (set.ty.listed(), Lengths::changing_if(set.uses.intersects(Uses::CHANGING)));
            mentioned.set(Uses::STOPPED, set.ty == CELLS);
        }
        Some(Term::apply(operation, operands, ty, span).also_using(mentioned).with_lengths(lengths))
    }

    fn pieces(&mut self, argument: &'a tree::Expr, span: Span) -> Option<Term> {
        let (kind, parts) = if let Form::Name(name) = &argument.form {
            self.kind(name, None, argument.span)
        } else if let Form::Index(family, indexes) = &argument.form
            && let (Form::Name(name), [(member, _)]) = (&family.form, &indexes[..])
        {
            self.kind(name, Some(member), argument.span)
        } else {
            self.fail(
                Diagnostic::error("misplaced-pieces", "`pieces` needs the name of one kind")
                    .label(argument.span, "not a kind")
                    .help("a kind is the name that follows `piece`"),
            )
        }?;
        Some(
            Term::new(Node::Pieces(kind), CELL_LISTS, span, parts)
                .with_lengths(Lengths::changing_if(true)),
        )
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
            return self.miscounted(&name.text, &[(names.len(), signature)], given.len(), span);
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
            let variable = self.bind(name, Some(argument.ty), argument.uses, argument.lengths)?;
            if argument.ty == CELLS && self.resorted(&argument, Scalar::Borders).is_some() {
                self.empty_arguments.insert(variable);
            }
            if self.is_layer(&argument) {
                self.layer_arguments.insert(variable);
            }
            Some((variable, argument.expr))
        }));
        let body = self.term(value);
        self.calls -= 1;
        self.scope = outer;
        self.blame_call(known, span);
        let Term { expr: body, measure, lengths } = body?;
        let (ty, parts) = (body.ty, parts.with(measure.closing(first_variable)));
        let call = Node::Call { arguments: arguments?, body: Arc::new(body) };
        Some(Term::new(call, ty, span, parts).with_lengths(lengths))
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
        if self.calls > 0 { self.count_parts(1, at) } else { Some(()) }
    }

    pub fn count_parts(&mut self, parts: usize, at: Span) -> Option<()> {
        self.expanded += parts;
        if self.expanded > MAX_EXPANSION {
            return self.too_large(
                at,
                "the calls of `let`s come to more than 200,000 parts once they are written out",
            );
        }
        Some(())
    }

    /// Each of the `forms` is a number of arguments and a signature.
    pub fn miscounted<T>(
        &mut self,
        name: &str,
        forms: &[(usize, String)],
        given: usize,
        span: Span,
    ) -> Option<T> {
        let (counts, signatures): (Vec<_>, Vec<_>) = forms
            .iter()
            .map(|(count, signature)| (count.to_string(), format!("`{signature}`")))
            .unzip();
        let takes = match forms {
            [(0, _)] => "no arguments and no brackets".to_owned(),
            [(1, _)] => "1 argument".to_owned(),
            _ => format!("{} arguments", counts.join(" or ")),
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
                .help(format!("write {}", signatures.join(" or "))),
        )
    }
}
