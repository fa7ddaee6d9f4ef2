//! Checks what `param`, `var` and `let` define.

use std::sync::Arc;

use super::checker::Checker;
use super::expr::{Expr, Node, Operation, Scalar, Type, Uses};
use super::rules::{Param, Var};
use super::sight::Sight;
use super::symbols::{Declaration, Resolved, declared_twice};
use super::term::{Lengths, Term, every};
use super::types::{ANY_LIST, CELLS, DIRECTION, NUMBER, NUMBERS, TRUTH};
use crate::diagnostic::Diagnostic;
use crate::syntax::tree;

impl<'a> Checker<'a> {
    pub fn definition(&mut self, symbol: usize) -> Option<Resolved> {
        match self.symbols[symbol].declaration {
            Declaration::Param(_, value) => self.param(symbol, value),
            Declaration::Var(_, var) => self.var(var).map(Resolved::Var),
            Declaration::Mark(_, mark) => self.mark(mark).map(Resolved::Mark),
            Declaration::Layer(_) => Some(Resolved::Layer),
            Declaration::Kind(kind) => self.family_items(kind).map(Resolved::Family),
            Declaration::Let(definition) if definition.arguments.is_empty() => {
                let Term { expr, measure, lengths } = self.term(&definition.value)?;
                Some(Resolved::Let(Arc::new(expr), measure, lengths))
            }
            Declaration::Let(definition) => self.function(definition),
            Declaration::Unknown => None,
        }
    }

    /// A `param` depends on all that any level's value for it does, so no level can close a circle.
    fn param(&mut self, symbol: usize, value: &'a tree::Expr) -> Option<Resolved> {
        let name = self.symbols[symbol].name;
        let written = std::mem::take(&mut self.symbols[symbol].replacements);
        let value = self.param_value(value);
        let replacements = every(written.into_iter().map(|value| self.param_value(value)));
        let (value, replacements) = (value?, replacements?);
        self.fit_for_param(&name.text, &value)?;
        let (mut ty, mut measure) = (value.ty, value.measure);
        let replacements = every(replacements.into_iter().map(|replacement| {
            let replacement = self.expect(replacement, &[ty], &format_args!("`{}`", name.text))?;
            self.fit_for_param(&name.text, &replacement)?;
            ty = ty.shared_with(replacement.ty)?;
            measure.uses |= replacement.uses;
            measure.depth = measure.depth.max(replacement.measure.depth);
            Some(replacement.expr)
        }))?;
        // `--set` must know how to read the items.
        let ty = ty.holding(ty.innermost().unwrap_or(Scalar::Text));
        measure.uses |= ty.uses_when_set();
        let param = Param { name: name.text.clone(), ty, value: value.expr };
        Some(Resolved::Param { param, replacements, measure })
    }

    pub fn fit_for_param(&mut self, name: &str, value: &Expr) -> Option<()> {
        let message = match value.ty.innermost() {
            Some(Scalar::Borders) => "a `param` cannot hold borders",
            Some(Scalar::Links) => "a `param` cannot hold links",
            _ if value.ty == CELLS && !is_written_out(value) => {
                "the cells of a `param` must be written as `(row, column)`"
            }
            _ => return Some(()),
        };
        self.fail(Diagnostic::error("param-type", message).label(value.span, value.ty.name()).help(
            format!(
                "write `let {name} = {}`; a `param` may hold the text of a glyph, for `drawn`",
                self.quoted(value.span)
            ),
        ))
    }

    fn param_value(&mut self, value: &'a tree::Expr) -> Option<Term> {
        let value = self.term(value)?;
        self.within_sight(&value, Sight::Constant, &"a `param`")?;
        Some(value)
    }

    fn var(&mut self, var: &'a tree::Var) -> Option<Var> {
        let name = var.name.text.clone();
        let Some(range) = &var.range else {
            let first = self.untyped(&var.first, Sight::Start, &"the first value of a `var`")?;
            return self.var_without_range(var, first);
        };
        let range = self.var_range(range);
        let first = self.typed(
            &var.first,
            NUMBER,
            Sight::Start,
            &"the first value of a `var` with a range",
        );
        Some(Var { name, range: Some(range?), first: first? })
    }

    fn var_without_range(&mut self, var: &tree::Var, first: Expr) -> Option<Var> {
        let name = &var.name;
        match first.ty {
            CELLS | TRUTH | DIRECTION => Some(Var { name: name.text.clone(), range: None, first }),
            NUMBER => self.fail(
                Diagnostic::error("var-needs-range", "a `var` that holds a number needs a range")
                    .label(name.span, "has no range")
                    .help(format!(
                        "give its least and greatest values, as in `var {} in 0..9 = {}`",
                        name.text,
                        self.quoted(first.span)
                    )),
            ),
            other => self.fail(
                Diagnostic::error("var-type", format!("a `var` cannot hold {}", other.name()))
                    .label(first.span, other.name())
                    .help(
                        "a `var` holds cells, a truth value, a direction, or a number in a range",
                    ),
            ),
        }
    }

    fn var_range(&mut self, range: &'a tree::Expr) -> Option<(Expr, Expr)> {
        let range = self.untyped(range, Sight::Constant, &"the range of a `var`")?;
        self.ends(&range, "a `var`")
    }

    /// The ends of an expression that is written as `A..B`, or names one that is.
    pub fn ends(&mut self, range: &Expr, owner: &str) -> Option<(Expr, Expr)> {
        if let Node::Apply(Operation::Range, ends) = &range.unfolded().node {
            return Some((ends[0].clone(), ends[1].clone()));
        }
        let found = if range.ty == NUMBERS { "a list, but not a range" } else { range.ty.name() };
        self.fail(
            Diagnostic::error("not-a-range", format!("{owner} needs a range here"))
                .label(range.span, found)
                .help("write its least and greatest values, as in `0..9`"),
        )
    }

    /// Finds the mistakes that the body has whatever the arguments are, recursion among them.
    fn function(&mut self, definition: &'a tree::Definition) -> Option<Resolved> {
        let errors = self.errors();
        let mut seen = hashbrown::HashMap::new();
        self.scoped(|checker| {
            for argument in &definition.arguments {
                if let Some(first) = seen.insert(&argument.text, argument.span) {
                    checker.report(declared_twice(argument, first, "an argument"));
                }
                checker.bind(argument, None, Uses::empty(), Lengths::CONSTANT)?;
            }
            checker.term(&definition.value)
        });
        (self.errors() == errors).then_some(Resolved::Function)
    }

    fn family_items(&mut self, kind: usize) -> Option<Type> {
        let mut shared = ANY_LIST;
        for piece in self.kinds[kind].pieces.clone() {
            let list = self.term(&piece.family.as_ref()?.list)?;
            let list =
                self.of_type(list, &[shared], &format_args!("the family `{}`", piece.name.text))?;
            shared = shared.shared_with(list.ty)?;
        }
        shared.item()
    }
}

/// Whether some cells are `(r, c)`, `none`, another `param`, or a union of those.
fn is_written_out(cells: &Expr) -> bool {
    match &cells.unfolded().node {
        Node::Param(_) | Node::Apply(Operation::Cell | Operation::None, _) => true,
        Node::Apply(Operation::Union, parts) => parts.iter().all(is_written_out),
        _ => false,
    }
}
