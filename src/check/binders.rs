//! Checks `x in LIST if CONDITION`, and the quantifiers and comprehensions that are made of it.

use std::fmt::Display;

use super::checker::{Checker, Variable};
use super::expr::{Binder, BoundId, Expr, Node, Quantifier, Type, Uses};
use super::mention::{Meaning, Role};
use super::sight::Sight;
use super::term::{Lengths, Term, every, optional};
use super::types::{ANY_LIST, NUMBER, SETS, TRUTH};
use crate::diagnostic::Span;
use crate::syntax::tree::{self, Binding, Word};

/// A binder whose parts still have their measures.
struct Bound {
    variable: BoundId,
    list: Term,
    filter: Option<Term>,
}

impl Bound {
    fn into_binder(self) -> Binder {
        Binder {
            variable: self.variable,
            list: self.list.expr,
            filter: self.filter.map(|filter| filter.expr),
        }
    }
}

impl<'a> Checker<'a> {
    pub fn quantified(
        &mut self,
        word: &Word,
        bindings: &'a [Binding],
        body: &'a tree::Expr,
        span: Span,
    ) -> Option<Term> {
        let (quantifier, types): (_, &[Type]) = match &*word.text {
            "all" => (Quantifier::All, &[TRUTH]),
            "any" => (Quantifier::Any, &[TRUTH]),
            "sum" => (Quantifier::Sum, &[NUMBER]),
            "product" => (Quantifier::Product, &[NUMBER]),
            "min" => (Quantifier::Min, &[NUMBER]),
            "max" => (Quantifier::Max, &[NUMBER]),
            _ => (Quantifier::Union, SETS),
        };
        let user = format!("`{}`", word.text);
        self.fold(quantifier, bindings, &user, span, |checker| {
            checker.operand(body, types, &format_args!("what follows the `:` of {user}"))
        })
    }

    pub fn comprehension(
        &mut self,
        item: &'a tree::Expr,
        bindings: &'a [Binding],
        span: Span,
    ) -> Option<Term> {
        self.fold(Quantifier::Join, bindings, &"`for`", span, |checker| {
            checker.list(std::slice::from_ref(item), item.span)
        })
    }

    /// A quantifier for each binding, the first outermost.
    fn fold(
        &mut self,
        quantifier: Quantifier,
        bindings: &'a [Binding],
        user: &dyn Display,
        span: Span,
        body: impl FnOnce(&mut Self) -> Option<Term>,
    ) -> Option<Term> {
        let (bound, body) = self.scoped(|checker| {
            let bound = every(bindings.iter().map(|binding| checker.bound(binding, user)));
            (bound, body(checker))
        });
        bound?.into_iter().try_rfold(body?, |body, bound| {
            let inside =
                bound.filter.iter().fold(body.measure, |parts, filter| parts.with(filter.measure));
            let parts = bound.list.measure.with(inside.closing(bound.variable));
            let changes = bound.list.lengths.own_changes()
                || bound
                    .filter
                    .as_ref()
                    .is_some_and(|filter| filter.uses.intersects(Uses::CHANGING));
            let lengths =
                body.lengths.with(Lengths::changing_if(changes && quantifier == Quantifier::Join));
            let (ty, binder) = (body.ty, Box::new(bound.into_binder()));
            let node = Node::Quantifier { quantifier, binder, body: Box::new(body.expr) };
            self.within_limits(Term::new(node, ty, span, parts).with_lengths(lengths))
        })
    }

    /// The binder of a family, a move or an `every`, whose list has a constant length.
    pub fn binder(
        &mut self,
        binding: &'a Binding,
        sight: Sight,
        user: &dyn Display,
    ) -> Option<Binder> {
        let bound = self.bound(binding, user)?;
        for part in [&bound.list].into_iter().chain(&bound.filter) {
            self.within_sight(part, sight, user)?;
        }
        self.of_constant_length(&bound.list, user)?;
        Some(bound.into_binder())
    }

    /// Brings the variable into scope even if the list has a mistake.
    fn bound(
        &mut self,
        Binding { name, list, filter }: &'a Binding,
        user: &dyn Display,
    ) -> Option<Bound> {
        let list = self.collection(list, &[ANY_LIST], user);
        let item = list.as_ref().and_then(|list| self.item_type(list));
        let (mentioned, lengths) =
            list.as_ref().map(|list| (list.uses, list.lengths.of_item())).unwrap_or_default();
        let variable = self.bind(name, item, mentioned, lengths)?;
        let filter = optional(filter.as_ref(), |filter| {
            self.operand(filter, &[TRUTH], &"the condition of `if`")
        });
        item.and(Some(Bound { variable, list: list?, filter: filter? }))
    }

    /// Brings a variable into scope until the end of [`Self::scoped`].
    pub fn bind(
        &mut self,
        name: &'a Word,
        ty: Option<Type>,
        uses: Uses,
        lengths: Lengths,
    ) -> Option<BoundId> {
        if self.scope.len() >= Expr::MAX_DEPTH {
            return self.too_deep(name.span);
        }
        let id = self.next_variable;
        self.next_variable += 1;
        self.scope.push(Variable { name, id, ty, uses: uses | Uses::BOUND, lengths, used: false });
        self.note(name.span, Meaning::Declared { role: Role::Variable, at: name.span, ty });
        Some(id)
    }

    /// Forgets the variables that `check` binds, and warns of those that it does not use.
    pub fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        let checked = check(self);
        for variable in self.scope.split_off(outer) {
            if !variable.used {
                self.warn_unused(variable.name, Role::Variable);
            }
        }
        checked
    }
}
