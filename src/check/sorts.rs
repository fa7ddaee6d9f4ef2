//! `none` is of any sort of set. It is cells until it meets links or borders.

use std::sync::Arc;

use super::checker::Checker;
use super::expr::{Expr, Node, Operation, Quantifier, Scalar};
use super::term::Term;

impl Checker<'_> {
    /// Both, with a `none` on one side made links or borders if the other side has those.
    pub fn of_one_sort(&mut self, left: Term, right: Term) -> (Term, Term) {
        match left.ty.segments().or(right.ty.segments()) {
            Some(sort) => (self.as_sort(left, sort), self.as_sort(right, sort)),
            None => (left, right),
        }
    }

    /// The term as links or borders if all its cells are `none`, or else as it is.
    pub fn as_sort(&mut self, term: Term, sort: Scalar) -> Term {
        match self.resorted(&term, sort) {
            Some(expr) => Term { expr, ..term },
            None => term,
        }
    }

    pub fn resorted(&mut self, expr: &Expr, sort: Scalar) -> Option<Expr> {
        use Operation::{Difference, If, Intersection, Join, List, Union, Xor};
        match expr.ty.innermost() {
            None => return Some(expr.clone()),
            Some(Scalar::Cells) => {}
            Some(_) => return None,
        }
        let node = match &expr.node {
            Node::Apply(Operation::None, _) => expr.node.clone(),
            Node::Bound(id) if self.empty_arguments.contains(id) => {
                Node::Apply(Operation::None, Vec::new())
            }
            Node::Let(body) => Node::Let(Arc::new(self.resorted_copy(body, sort)?)),
            Node::Call { arguments, body } => Node::Call {
                body: Arc::new(self.resorted_copy(body, sort)?),
                arguments: arguments.clone(),
            },
            Node::Quantifier {
                quantifier: quantifier @ (Quantifier::Union | Quantifier::Join),
                binder,
                body,
            } => {
                let body = Box::new(self.resorted(body, sort)?);
                Node::Quantifier { quantifier: *quantifier, binder: binder.clone(), body }
            }
            Node::Apply(
                operation @ (If | Union | Intersection | Xor | Difference | List | Join),
                operands,
            ) => {
                let (condition, sets) = operands.split_at(usize::from(*operation == If));
                let sets =
                    sets.iter().map(|set| self.resorted(set, sort)).collect::<Option<Vec<_>>>()?;
                Node::Apply(*operation, condition.iter().cloned().chain(sets).collect())
            }
            _ => return None,
        };
        Some(Expr { node, ty: expr.ty.holding(sort), ..*expr })
    }

    /// The body of a `let` is shared, so its copies count as calls do.
    fn resorted_copy(&mut self, body: &Expr, sort: Scalar) -> Option<Expr> {
        let copy = self.resorted(body, sort)?;
        self.count_parts(1 + body.parts().len(), body.span).map(|()| copy)
    }
}
