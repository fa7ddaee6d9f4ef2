//! Quantifiers. They become plain operators as far as their lists are known while compiling.

use super::{Folder, List, Lowered, Lowering, Result, conditions};
use crate::check::expr::{Binder, Expr, Quantifier};
use crate::diagnostic::Span;
use crate::model::{Cells, Item, Items, Number, OverPieces, Parts, Reduction, Term, Truth};

/// A list of one term for each part.
fn for_each(parts: Box<Parts>, variable: usize, body: impl Into<Term>) -> Items {
    Items::one(Item::Each(parts, variable, Items::one(Item::One(body.into()))))
}

/// Whether all the items hold, if `every`; else whether any does.
pub(super) fn junction(items: Vec<Item>, every: bool) -> Truth {
    let flipped = |test: Truth| if every { test.negated() } else { test };
    let parts = items.into_iter().map(|item| match item {
        Item::When(test, inner) if every => {
            Truth::any([test.negated(), junction(inner.to_vec(), every)])
        }
        Item::When(test, inner) => Truth::all([test, junction(inner.to_vec(), every)]),
        Item::Each(parts, variable, inner) => {
            let body = flipped(junction(inner.to_vec(), every));
            flipped(match *parts {
                Parts::Pieces(kinds) => {
                    Truth::AnyPiece(OverPieces { kinds, variable, body: body.into() })
                }
                _ => Truth::AnyOf(for_each(parts, variable, body)),
            })
        }
        one => Lowered::from(one).term().truth(),
    });
    if every { Truth::all(parts) } else { conditions::any(parts) }
}

/// A 1 in place of each item.
fn ones(items: &Items) -> Items {
    let one = |item: &Item| match item {
        Item::When(test, inner) => Item::When(test.clone(), ones(inner)),
        Item::Each(parts, variable, inner) => Item::Each(parts.clone(), *variable, ones(inner)),
        _ => Item::One(Number::Constant(1).into()),
    };
    items.iter().map(one).collect()
}

impl Lowering<'_> {
    pub(super) fn quantify(
        &mut self,
        quantifier: Quantifier,
        binder: &Binder,
        body: &Expr,
        span: Span,
    ) -> Result<Lowered> {
        let list = self.list(&binder.list)?;
        let items = self.map_bound(binder, &list, &mut |lowering| match lowering.lower(body)? {
            Lowered::List(list) => lowering.entries(&list, span),
            value => Ok(vec![lowering.as_item(value, span)?]),
        })?;
        self.gathered(quantifier, items, span)
    }

    fn gathered(
        &mut self,
        quantifier: Quantifier,
        items: Vec<Item>,
        span: Span,
    ) -> Result<Lowered> {
        Ok(match quantifier {
            Quantifier::All => junction(items, true).into(),
            Quantifier::Any => junction(items, false).into(),
            Quantifier::Join => Lowered::List(items.into_iter().collect()),
            Quantifier::Union => self.united(items),
            Quantifier::Sum => self.accumulated(Reduction::Sum, items, span)?.into(),
            Quantifier::Product => self.accumulated(Reduction::Product, items, span)?.into(),
            Quantifier::Min => self.extreme(Reduction::Min, items, span)?.into(),
            Quantifier::Max => self.extreme(Reduction::Max, items, span)?.into(),
        })
    }

    pub(super) fn count_items(&mut self, list: &List, span: Span) -> Result<Number> {
        if !list.is_changing() {
            return Ok(Number::Constant(list.len() as i64));
        }
        let items = self.entries(list, span)?.into_iter().collect();
        self.accumulated(Reduction::Sum, ones(&items).to_vec(), span)
    }

    fn united(&mut self, items: Vec<Item>) -> Lowered {
        let part = |item| match item {
            Item::When(test, inner) => {
                let inner = self.united(inner.to_vec());
                self.where_true(&test, inner)
            }
            Item::Each(parts, variable, inner) => {
                let inner = self.united(inner.to_vec());
                self.combined(vec![inner], |folder, mut cells| {
                    let union = Cells::UnionOf(for_each(parts.clone(), variable, cells.remove(0)));
                    folder.charge_for(union.as_term());
                    union
                })
            }
            one => one.into(),
        };
        let parts = items.into_iter().map(part).collect();
        self.combined(parts, Folder::union)
    }

    /// The sum or the product.
    fn accumulated(&mut self, how: Reduction, items: Vec<Item>, span: Span) -> Result<Number> {
        let mut parts = Vec::new();
        for item in items {
            parts.push(match item {
                Item::When(test, inner) => {
                    let inner = self.accumulated(how, inner.to_vec(), span)?;
                    self.choose(test, inner.into(), Number::Constant(how.of_none()).into()).number()
                }
                Item::Each(parts, variable, inner) => {
                    let body = self.accumulated(how, inner.to_vec(), span)?;
                    let over = match *parts {
                        Parts::Pieces(kinds) if how == Reduction::Sum => {
                            Number::SumOverPieces(OverPieces { kinds, variable, body: body.into() })
                        }
                        _ => Number::Reduced(how, for_each(parts, variable, body)),
                    };
                    self.checked(over, span)?
                }
                one => Lowered::from(one).term().number(),
            });
        }
        if how == Reduction::Sum {
            return self.sum(parts.into_iter(), span);
        }
        let product = self.balanced(parts, &|lowering, a, b| lowering.product(a, b, span))?;
        Ok(product.unwrap_or(Number::Constant(1)))
    }

    /// The least or the greatest.
    fn extreme(&mut self, which: Reduction, items: Vec<Item>, span: Span) -> Result<Number> {
        let (items, mut cases) = (Items::from_iter(items), Vec::new());
        if !self.unfold(&items, &Truth::Constant(true), &mut cases) {
            return self.checked(Number::Reduced(which, items), span);
        }
        let is_min = which == Reduction::Min;
        // An item that is passed over counts as one that never wins; 0 does if it can.
        let mut loser = 0;
        for (_, number) in cases.iter().filter(|_| items.is_changing()) {
            let range = self.interval(number).clamped();
            loser = if is_min { range.high.max(loser) } else { range.low.min(loser) };
        }
        let loser = Number::Constant(loser as i64);
        let is_any = match loser {
            Number::Constant(0) => Truth::Constant(true),
            _ => Truth::any(cases.iter().map(|(test, _)| self.copy_truth(test))),
        };
        let number = |(test, number): (_, Number)| {
            self.choose(test, number.into(), loser.clone().into()).number()
        };
        let numbers = cases.into_iter().map(number).collect();
        let better = if is_min { Number::Min } else { Number::Max };
        let pick = |lowering: &mut Self, a: Number, b: Number| {
            Ok(lowering.fold(better(a.into(), b.into())).number())
        };
        let best = self.balanced(numbers, &pick)?.unwrap_or(Number::Constant(0));
        Ok(self.choose(is_any, best.into(), Number::Constant(0).into()).number())
    }

    /// Lists each number with the test that it is there, unless some come once for each part.
    fn unfold(&mut self, items: &Items, test: &Truth, cases: &mut Vec<(Truth, Number)>) -> bool {
        items.iter().all(|item| match item {
            Item::Each(..) => false,
            Item::When(further, inner) => {
                let both = Truth::all([self.copy_truth(test), further.clone()]);
                self.unfold(inner, &both, cases)
            }
            one => {
                cases.push((self.copy_truth(test), Lowered::from(one.clone()).term().number()));
                true
            }
        })
    }

    /// Joins numbers two by two, so that a long list is not a deep term.
    fn balanced(
        &mut self,
        mut numbers: Vec<Number>,
        join: &dyn Fn(&mut Self, Number, Number) -> Result<Number>,
    ) -> Result<Option<Number>> {
        while numbers.len() > 1 {
            let mut rest = std::mem::take(&mut numbers).into_iter();
            while let Some(first) = rest.next() {
                numbers.push(match rest.next() {
                    Some(second) => join(self, first, second)?,
                    None => first,
                });
            }
        }
        Ok(numbers.pop())
    }
}
