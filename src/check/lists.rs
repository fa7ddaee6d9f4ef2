//! Checks lists and their indexes, and keeps a list whose length can change to its few uses.

use std::fmt::Display;

use super::checker::Checker;
use super::expr::{Expr, Node, Operation, Type, Uses};
use super::names::Found;
use super::sight::source;
use super::symbols::Declaration;
use super::term::{Lengths, Term, every};
use super::types::{ANY_LIST, CELLS, DIRECTION, NUMBER};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{self, Form};

impl<'a> Checker<'a> {
    pub fn list(&mut self, items: &'a [tree::Expr], span: Span) -> Option<Term> {
        let mut items = every(items.iter().map(|item| self.term(item)))?;
        if let Some(sort) = items.iter().find_map(|item| item.ty.segments()) {
            items = items.into_iter().map(|item| self.as_sort(item, sort)).collect();
        }
        let ty = match items.first() {
            None => ANY_LIST,
            Some(first) => self.fullest(first, &items)?.listed(),
        };
        if ty.lists() > Lengths::DEEPEST {
            let message = format!("lists can lie at most {} deep in lists", Lengths::DEEPEST);
            return self.fail(Diagnostic::error("too-deep", message).label(span, "too deep"));
        }
        let lengths = items.iter().fold(Lengths::CONSTANT, |all, item| all.with(item.lengths));
        let mut list = Term::apply(Operation::List, items, ty, span);
        if (list.uses - Uses::BOARD).is_empty() && list.measure.depth <= 2 {
            // A list of literals is data: naming it many times repeats no work.
            list.measure.size = 1;
        }
        Some(list.with_lengths(lengths.listed()))
    }

    /// The one type of the items, which an empty list takes from those beside it.
    fn fullest(&mut self, first: &Term, items: &[Term]) -> Option<Type> {
        let mut fullest = first;
        for item in items {
            match fullest.ty.shared_with(item.ty) {
                Some(ty) if ty == fullest.ty => {}
                Some(_) => fullest = item,
                None => {
                    let message = "the items of a list must have one type".to_owned();
                    return self.disagree(message, fullest, item);
                }
            }
        }
        Some(fullest.ty)
    }

    /// A member of a family, the places that hold a value, or an item of a list, of an item, and so on.
    pub fn indexed(
        &mut self,
        list: &'a tree::Expr,
        mut indexes: &'a [(tree::Expr, Span)],
    ) -> Option<Term> {
        let mut term = if let (Form::Name(name), [(member, brackets), rest @ ..]) =
            (&list.form, indexes)
            && let Some(Found::Symbol(_, Declaration::Kind(_))) = self.look_up(&name.text)
        {
            indexes = rest;
            let span = name.span.through(*brackets);
            let member = self.kind(name, Some(member), span);
            member.map(|(kind, parts)| Term::new(Node::Kind(kind), CELLS, span, parts))
        } else if let (Form::Name(name), [(value, brackets), rest @ ..]) = (&list.form, indexes)
            && let Some(Found::Symbol(_, owner @ (Declaration::Mark(..) | Declaration::Layer(_)))) =
                self.look_up(&name.text)
        {
            indexes = rest;
            self.holding(name, owner, value, name.span.through(*brackets))
        } else {
            self.term(list)
        };
        for (index, brackets) in indexes {
            term = self.item(term, index, list.span.through(*brackets));
        }
        term
    }

    fn item(&mut self, list: Option<Term>, index: &'a tree::Expr, span: Span) -> Option<Term> {
        let list = list.and_then(|list| self.expect(list, &[ANY_LIST], &"`[...]`"));
        let index = self.operand(index, &[NUMBER], &"an index");
        let (list, index) = (list?, index?);
        let (ty, lengths) = (self.item_type(&list)?, list.lengths.of_item());
        if index.uses.intersects(Uses::CHANGING) && (ty == DIRECTION || ty.lists() > 0) {
            let (items, help) = if ty == DIRECTION {
                ("directions", "choose with `if`, or keep the direction itself in a `var`")
            } else {
                ("lists", "keep the items in one list, and write `flat[i * LENGTH + j]`")
            };
            let cause = source(&index, Uses::CHANGING).0.span;
            return self.fail(
                Diagnostic::error(
                    "not-constant",
                    format!(
                        "an index into a list of {items} must be constant, but `{}` is not",
                        self.quoted(cause)
                    ),
                )
                .label(cause, "differs from state to state")
                .help(help),
            );
        }
        self.within_limits(
            Term::apply(Operation::Item, vec![list, index], ty, span).with_lengths(lengths),
        )
    }

    pub fn item_type(&mut self, list: &Expr) -> Option<Type> {
        list.ty.item().or_else(|| {
            self.fail(
                Diagnostic::error(
                    "empty-list",
                    "this list is always empty, so it has no item to take",
                )
                .label(list.span, "empty")
                .help("put an item in it; a list that is filled from outside is a `param`"),
            )
        })
    }

    /// Refuses a list whose length depends on the state.
    pub fn of_constant_length(&mut self, list: &Term, user: &dyn Display) -> Option<()> {
        if list.lengths.own_changes() { self.of_constant_shape(list, user) } else { Some(()) }
    }

    /// Refuses such a list, and one that holds such a list.
    pub fn of_constant_shape(&mut self, list: &Term, user: &dyn Display) -> Option<()> {
        if list.lengths == Lengths::CONSTANT {
            return Some(());
        }
        let whose = if list.lengths.own_changes() { "its length" } else { "the length of an item" };
        self.fail(
            Diagnostic::error("changing-length", format!("{user} needs a list of constant length"))
                .label(list.span, format!("{whose} depends on the state"))
                .help("such a list goes with quantifiers, `[... for ...]`, `count`, `distinct`, `in`, `==` and `!=`; elsewhere, take a constant list and test each item"),
        )
    }
}
