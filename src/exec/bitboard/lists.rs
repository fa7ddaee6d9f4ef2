//! Quantifiers over the pieces and the groups of a state.

use super::compiler::{Compiler, Unfit};
use super::sets::{NONE, Set, Sets};
use crate::board::Offset;
use crate::exec::arithmetic::Arithmetic;
use crate::exec::program::{Binary, FALSE, Node, TRUE};
use crate::model::{Cells, Item, Items, KindId, OverPieces, Parts, Reduction, Term};

/// Takes some values past one item or part, which counts only where a condition holds.
type Step<'s, 'a, T> =
    &'s mut dyn FnMut(&mut Compiler<'a>, T, Node, Vec<Node>) -> Option<Vec<Node>>;

impl<'a> Compiler<'a> {
    fn fold_pieces(
        &mut self,
        kinds: &std::ops::Range<KindId>,
        values: Vec<Node>,
        step: Step<'_, 'a, Set>,
    ) -> Option<Vec<Node>> {
        let forms = self.forms.of_kinds(std::slice::from_ref(kinds));
        self.by_layer(&forms).iter().try_fold(values, |values, forms| {
            let anchors = self.anchors(forms);
            Sets::fold_cells(self, (anchors, false), values, &mut |this, anchor, values| {
                let cells = this.cover(anchor, this.forms.0[forms[0]].shape.offsets());
                let is_there = this.sets.any(anchor);
                step(this, cells, is_there, values)
            })
        })
    }

    fn fold_groups(
        &mut self,
        cells: &Cells,
        steps: &[(Offset, Cells)],
        mut values: Vec<Node>,
        step: Step<'_, 'a, Set>,
    ) -> Option<Vec<Node>> {
        let (cells, count) = (self.confined(cells)?, values.len());
        let gates = steps.iter().map(|(by, gate)| {
            self.window(gate, Offset::ZERO).map(|gate| (*by, self.sets.and(gate, cells)))
        });
        let mut gates = gates.collect::<Option<Vec<_>>>()?;
        gates.extend(Offset::ORTHOGONAL.iter().filter(|_| steps.is_empty()).map(|&by| (by, cells)));
        values.extend(self.sets.words(cells));
        let mut carried = self.sets.builder.begin(&values);
        let left = self.sets.of_words(carried.split_off(count), u32::MAX);
        let (seed, is_there) = (self.sets.first(left), self.sets.any(left));
        let group = self.sets.spread(seed, &gates);
        let stepped = step(self, group, is_there, carried);
        self.sets.end_fold(stepped, left, group)
    }

    fn fold_items<'t>(
        &mut self,
        items: &'t Items,
        counts: Node,
        values: Vec<Node>,
        step: Step<'_, 'a, &'t Term>,
    ) -> Option<Vec<Node>> {
        items.iter().try_fold(values, |values, item| match item {
            Item::One(term) => step(self, term, counts, values),
            Item::When(test, inner) => {
                let holds = self.truth(test)?;
                let counts = self.sets.builder.and(counts, holds);
                self.fold_items(inner, counts, values, step)
            }
            Item::Each(parts, variable, inner) => {
                let each = &mut |this: &mut Self, part, is_there, values| {
                    let counts = this.sets.builder.and(counts, is_there);
                    this.binding(*variable, part, |this| {
                        this.fold_items(inner, counts, values, step)
                    })
                };
                match &**parts {
                    Parts::Pieces(kinds) => self.fold_pieces(kinds, values, each),
                    Parts::Groups(cells, steps) => self.fold_groups(cells, steps, values, each),
                    Parts::SegmentGroups(..) => {
                        self.give_up(Unfit::Because("it groups links or borders"))
                    }
                }
            }
            Item::Segments(_) | Item::List(_) => unreachable!("types are checked"),
        })
    }

    fn binding<T>(&mut self, variable: usize, part: Set, work: impl FnOnce(&mut Self) -> T) -> T {
        self.bound.push((variable, part));
        let result = work(self);
        self.bound.pop();
        result
    }

    /// Combines the values of a body by `Or` or `Add`.
    pub fn over_pieces<T>(
        &mut self,
        operation: Binary,
        over: &OverPieces<T>,
        lower: fn(&mut Self, &T) -> Option<Node>,
    ) -> Option<Node> {
        let total =
            self.fold_pieces(&over.kinds, vec![FALSE], &mut |this, piece, is_there, total| {
                let value = this.binding(over.variable, piece, |this| lower(this, &over.body))?;
                let value = this.sets.builder.and(value, is_there);
                Some(vec![this.sets.builder.binary(operation, total[0], value)])
            });
        Some(total?[0])
    }

    pub fn any_of(&mut self, items: &Items) -> Option<Node> {
        let any = self.fold_items(items, TRUE, vec![FALSE], &mut |this, term, counts, any| {
            let Term::Truth(test) = term else { unreachable!("types are checked") };
            let holds = this.truth(test)?;
            let holds = this.sets.builder.and(holds, counts);
            Some(vec![this.sets.builder.or(any[0], holds)])
        });
        Some(any?[0])
    }

    /// Through a window.
    pub fn union_of(&mut self, items: &Items, by: Offset) -> Option<Set> {
        let none = self.sets.words(NONE);
        let words = self.fold_items(items, TRUE, none, &mut |this, term, counts, all| {
            let Term::Cells(cells) = term else { unreachable!("types are checked") };
            let more = this.window(cells, by)?;
            let more = this.sets.gated(counts, more);
            let more = this.sets.words(more);
            Some(this.sets.builder.zip(Binary::Or, &all, &more))
        })?;
        Some(self.sets.of_words(words, u32::MAX))
    }

    pub fn reduced(&mut self, reduction: Reduction, items: &Items) -> Option<Node> {
        let (operation, neutral) = match reduction {
            Reduction::Sum => (Binary::Add, 0),
            Reduction::Product => (Binary::Multiply, 1),
            Reduction::Min => (Binary::Least, i64::MAX),
            Reduction::Max => (Binary::Greatest, i64::MIN),
        };
        let [neutral, of_none] =
            [neutral, reduction.of_none()].map(|value| self.sets.builder.constant(value as u64));
        let all =
            self.fold_items(items, TRUE, vec![neutral, FALSE], &mut |this, term, counts, all| {
                let Term::Number(number) = term else { unreachable!("types are checked") };
                let (value, builder) = (this.number(number)?, &mut this.sets.builder);
                let value = builder.select(counts, value, neutral);
                Some(vec![builder.binary(operation, all[0], value), builder.or(all[1], counts)])
            })?;
        Some(if neutral == of_none {
            all[0]
        } else {
            self.sets.builder.select(all[1], all[0], of_none)
        })
    }
}
