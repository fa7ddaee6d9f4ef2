//! Evaluates the terms that have lists.

use std::ops::ControlFlow;

use super::{Bound, Value, View};
use crate::board::Bits;
use crate::model::{Item, Items, Parts, Reduction, Term, groups};

/// What an item evaluates to. A set of segments is the list of its sides.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::model) enum Datum {
    One(Value),
    List(Vec<Datum>),
}

pub(in crate::model) fn are_distinct(mut data: Vec<Datum>) -> bool {
    data.sort_unstable();
    data.windows(2).all(|pair| pair[0] != pair[1])
}

type Visitor<'v, S> = dyn FnMut(&View<'_, S>, &Item) -> ControlFlow<()> + 'v;

impl<S: Bits> View<'_, S> {
    /// Visits the items that the list has in this scene, each with the view that it needs.
    fn visit(&self, items: &Items, visitor: &mut Visitor<S>) -> ControlFlow<()> {
        items.iter().try_for_each(|item| match item {
            Item::One(_) | Item::Segments(_) | Item::List(_) => visitor(self, item),
            Item::When(test, inner) if self.truth(test) => self.visit(inner, visitor),
            Item::When(..) => ControlFlow::Continue(()),
            Item::Each(parts, variable, inner) => {
                self.parts(parts).chunks(parts.width()).try_for_each(|sets| {
                    let bound = Bound::new(*variable, sets, self.scope);
                    View { scope: Some(&bound), ..*self }.visit(inner, visitor)
                })
            }
        })
    }

    /// The sets of each part, one part after another.
    fn parts(&self, parts: &Parts) -> Vec<S> {
        let size = self.evaluator.board.size();
        match parts {
            Parts::Pieces(kinds) => super::pieces_in_order(&self.scene.pieces, kinds),
            Parts::Groups(cells, steps) => {
                let steps: Vec<_> = steps.iter().map(|(by, to)| (*by, self.cells(to))).collect();
                self.with(cells, |cells| groups::of_cells(size, cells, &steps))
            }
            Parts::SegmentGroups(sort, sides) => {
                groups::of_segments(size, *sort, &sides.each_ref().map(|side| self.cells(side)))
                    .concat()
            }
        }
    }

    fn each(&self, items: &Items, mut take: impl FnMut(&View<'_, S>, &Item)) {
        _ = self.visit(items, &mut |view, item| {
            take(view, item);
            ControlFlow::Continue(())
        });
    }

    pub(super) fn any_of(&self, items: &Items) -> bool {
        let found = self.visit(items, &mut |view, item| match item {
            Item::One(Term::Truth(test)) if view.truth(test) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
        found.is_break()
    }

    pub(super) fn union_of(&self, items: &Items) -> S {
        let mut union = S::default();
        self.each(items, |view, item| {
            let Item::One(Term::Cells(cells)) = item else { unreachable!("types are checked") };
            union = view.with(cells, |cells| union.union(cells));
        });
        union
    }

    pub(super) fn reduced(&self, reduction: Reduction, items: &Items) -> i64 {
        let combine = match reduction {
            Reduction::Sum => i64::wrapping_add,
            Reduction::Product => i64::wrapping_mul,
            Reduction::Min => i64::min,
            Reduction::Max => i64::max,
        };
        let mut so_far = None;
        self.each(items, |view, item| {
            let Item::One(Term::Number(number)) = item else { unreachable!("types are checked") };
            let value = view.number(number);
            so_far = Some(so_far.map_or(value, |so_far| combine(so_far, value)));
        });
        so_far.unwrap_or(reduction.of_none())
    }

    pub(super) fn data(&self, items: &Items) -> Vec<Datum> {
        let mut data = Vec::new();
        self.each(items, |view, item| {
            data.push(match item {
                Item::One(term) => Datum::One(view.value(term.as_term())),
                Item::Segments(sides) => Datum::List(
                    sides.iter().map(|side| Datum::One(view.value(side.as_term()))).collect(),
                ),
                Item::List(inner) => Datum::List(view.data(inner)),
                Item::When(..) | Item::Each(..) => unreachable!("these are never visited"),
            });
        });
        data
    }
}
