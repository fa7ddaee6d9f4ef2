//! Goes through the items of a list, for quantifiers, comprehensions, families and `for`.

use super::{List, Lowered, Lowering, Result};
use crate::check::expr::Binder;
use crate::diagnostic::Span;
use crate::model::{Cells, Item, Items, Truth};

type Body<'b, 'a, T> = dyn FnMut(&mut Lowering<'a>, T) -> Result<Vec<Item>> + 'b;

/// The items, if the test holds.
pub(super) fn when(test: Truth, items: Vec<Item>) -> Vec<Item> {
    match test {
        Truth::Constant(true) => items,
        Truth::Constant(false) => Vec::new(),
        _ if items.is_empty() => items,
        _ => vec![Item::When(test, items.into_iter().collect())],
    }
}

impl<'a> Lowering<'a> {
    /// Puts what `body` gives in place of each item of a list of any length.
    pub(super) fn map_items(
        &mut self,
        list: &List,
        span: Span,
        body: &mut Body<'_, 'a, Lowered>,
    ) -> Result<Vec<Item>> {
        self.afford(list.len(), span)?;
        let mut mapped = Vec::new();
        for index in 0..list.len() {
            self.charge(1);
            match self.entry(list, index) {
                Item::When(test, inner) => {
                    mapped.extend(when(test, self.map_items(&List::Items(inner), span, body)?));
                }
                Item::Each(parts, old, inner) => {
                    let (new, inner) = self.renamed(&inner, old, parts.width());
                    let inner = self.map_items(&List::Items(inner), span, body)?;
                    if !inner.is_empty() {
                        mapped.push(Item::Each(parts, new, inner.into_iter().collect()));
                    }
                }
                item => mapped.extend(body(self, item.into())?),
            }
            self.afford(0, span)?;
        }
        Ok(mapped)
    }

    /// The items with new variables in place of some, since a list may be gone through inside itself.
    fn renamed(&mut self, items: &Items, old: usize, width: usize) -> (usize, Items) {
        let new = self.piece_variables + 1;
        self.piece_variables += width;
        let own = |variable: usize| variable.checked_sub(old).filter(|&at| at < width);
        let mut rename = |cells: &Cells| match *cells {
            Cells::Piece(variable) => Some(Cells::Piece(new + own(variable)?)),
            Cells::Group(variable) => Some(Cells::Group(new + own(variable)?)),
            _ => None,
        };
        (new, items.map(&mut |term| self.substitute(term, &mut rename)))
    }

    /// The same with the binder's variable bound to the item, for those that pass its `if`.
    pub(super) fn map_bound(
        &mut self,
        binder: &Binder,
        list: &List,
        body: &mut dyn FnMut(&mut Self) -> Result<Vec<Item>>,
    ) -> Result<Vec<Item>> {
        self.map_items(list, binder.list.span, &mut |lowering, item| {
            lowering.binding([(binder.variable, item)], |lowering| {
                match lowering.truth_or_true(binder.filter.as_ref())? {
                    Truth::Constant(false) => Ok(Vec::new()),
                    test => Ok(when(test, body(lowering)?)),
                }
            })
        })
    }

    pub(super) fn truth_or_true(
        &mut self,
        test: Option<&crate::check::expr::Expr>,
    ) -> Result<Truth> {
        test.map_or(Ok(Truth::Constant(true)), |test| self.truth(test))
    }

    /// Visits each binding of a `for` that may pass its `if`s. A direction that depends on the
    /// state is bound to each of its values in turn.
    pub(super) fn for_each_binding(
        &mut self,
        binders: &[Binder],
        so_far: &mut Binding,
        visit: &mut dyn FnMut(&mut Self, &Binding) -> Result<()>,
    ) -> Result<()> {
        let Some((binder, rest)) = binders.split_first() else { return visit(self, so_far) };
        let (list, span) = (self.list(&binder.list)?, binder.list.span);
        for (index, item) in self.items(&list, span)?.into_iter().enumerate() {
            let cases = match self.of_the_action(item, span)? {
                Lowered::One(item) if super::directions::holds_directions(binder.list.ty) => {
                    let values = self.values_of(&item.number()).into_iter();
                    values.map(|(value, test)| (self.direction_term(value).into(), test)).collect()
                }
                item => vec![(item, Truth::Constant(true))],
            };
            for (item, is_this) in cases {
                so_far.items.push((item.clone(), index));
                self.binding([(binder.variable, item)], |lowering| {
                    let passes = lowering.truth_or_true(binder.filter.as_ref())?;
                    let passes = lowering.of_the_action(passes.into(), span)?.term().truth();
                    if passes == Truth::Constant(false) {
                        return Ok(());
                    }
                    so_far.tests.push(Truth::all([is_this, passes]));
                    lowering.for_each_binding(rest, so_far, visit)?;
                    so_far.tests.pop();
                    lowering.afford(0, span)
                })?;
                so_far.items.pop();
            }
        }
        Ok(())
    }

    /// Whether the binding applies, and the other tests hold.
    pub(super) fn guarded<const N: usize>(
        &mut self,
        binding: &Binding,
        tests: [Truth; N],
    ) -> Truth {
        let own: Vec<_> = binding.tests.iter().map(|test| self.copy_truth(test)).collect();
        Truth::all(own.into_iter().chain(tests))
    }
}

/// One binding of a `for`.
#[derive(Default)]
pub(super) struct Binding {
    /// For each binder, its item and the place of that in its list.
    pub items: Vec<(Lowered, usize)>,
    tests: Vec<Truth>,
}
