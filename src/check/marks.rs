//! Checks `mark` statements, and the uses of marks and layers: `NAME[v]` and `NAME(S)`.

use super::checker::Checker;
use super::expr::{Operation, Type};
use super::rules::Mark;
use super::sight::Sight;
use super::symbols::Declaration;
use super::term::{Term, optional};
use super::types::{NUMBER, SETS, TEXT};
use crate::diagnostic::Span;
use crate::syntax::tree::{self, Word};

impl<'a> Checker<'a> {
    pub fn mark(&mut self, mark: &'a tree::Mark) -> Option<Mark> {
        let range = optional(mark.range.as_ref(), |range| {
            let range = self.untyped(range, Sight::Constant, &"the range of a `mark`")?;
            self.ends(&range, "a `mark`")
        });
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
        let owner = self.name(name);
        let value = self.operand(value, wanted, &format_args!("`{}[...]`", name.text));
        let ty = owner.as_ref()?.ty;
        Some(Term::apply(Operation::Holding, vec![owner?, value?], ty, span))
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
