//! Checks `mark` statements, and the uses of marks and layers: `NAME[v]` and `NAME(S)`.

use super::checker::Checker;
use super::expr::{Node, Operation, Type};
use super::rules::Mark;
use super::sight::Sight;
use super::symbols::Declaration;
use super::term::{Term, optional};
use super::types::{NUMBER, SETS, TEXT, either};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{self, Chain, Form, Word};

impl<'a> Checker<'a> {
    pub fn mark(&mut self, mark: &'a tree::Mark) -> Option<Mark> {
        let range = optional(mark.range.as_ref(), |range| {
            let range = self.untyped(range, Sight::Constant, &"the range of a `mark`")?;
            self.ends(&range, "a `mark`")
        });
        if let Form::Chain(Chain { first, rest, .. }) = &mark.places.form
            && let [(word, range)] = &rest[..]
            && word.text == "in"
        {
            let (range, places) = (self.quoted(range.span), self.quoted(first.span));
            return self.fail(
                Diagnostic::error("unexpected", "the range of a `mark` comes before its places")
                    .label(word.span, "not expected here")
                    .help(format!("write `mark {} in {range} on {places}`", mark.name.text)),
            );
        }
        let places = self.operand(&mark.places, SETS, &"`on`")?;
        self.within_sight(&places, Sight::Constant, &"the places of a `mark`")?;
        let Word { text, span } = &mark.name;
        Some(Mark { name: text.clone(), range: range?, places: places.expr, span: *span })
    }

    /// `NAME[v]`.
    pub fn holding(
        &mut self,
        name: &Word,
        declaration: Declaration,
        value: &'a tree::Expr,
        span: Span,
    ) -> Option<Term> {
        let is_layer = matches!(declaration, Declaration::Layer(_));
        let wanted: &[Type] = if is_layer { &[TEXT, NUMBER] } else { &[NUMBER] };
        let (owner, value, text) = (self.name(name), self.term(value), &name.text);
        let (owner, value) = (owner?, value?);
        let ty = owner.ty;
        if value.ty == ty && !matches!(value.node, Node::Glyph(_)) {
            let meant = format!("{text}({})", self.written(value.span));
            return self.fail(
                Diagnostic::error(
                    "wrong-type",
                    format!("`{text}[...]` needs {}, but this is {}", either(wanted), ty.name()),
                )
                .label(value.span, ty.name())
                .help(format!(
                    "round brackets give the number on a place: `{text}({})`",
                    self.quoted(value.span)
                ))
                .fix(span, meant),
            );
        }
        let value = self.expect(value, wanted, &format_args!("`{text}[...]`"))?;
        Some(Term::apply(Operation::Holding, vec![owner, value], ty, span))
    }

    /// `NAME(S)`.
    pub fn total(&mut self, name: &Word, given: &'a [tree::Expr], span: Span) -> Option<Term> {
        let (owner, text) = (self.name(name)?, &name.text);
        let [places] = given else {
            return self.miscounted(text, &[(1, format!("{text}(S)"))], given.len(), span);
        };
        let places = self.operand(places, &[owner.ty], &format_args!("`{text}(...)`"))?;
        Some(Term::apply(Operation::Total, vec![owner, places], NUMBER, span))
    }
}
