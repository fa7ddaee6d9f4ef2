//! Judges the terms that have lists, by the items that every completion has.

use super::{Judge, any};
use crate::board::Bits;
use crate::model::evaluate::{Bound, Datum, are_distinct, pieces_in_order};
use crate::model::{Cells, Interval, Item, Items, Parts, Reduction, Term, Value, groups};

fn is_within<S: Bits>(parts: &[S], wholes: &[S]) -> bool {
    parts.iter().zip(wholes).all(|(part, whole)| part.is_subset(whole))
}

impl<S: Bits> Judge<'_, S> {
    /// Visits the items that are sure to be there, and says whether there can be no other.
    fn visit(&self, items: &Items, visitor: &mut dyn FnMut(&Judge<'_, S>, &Item)) -> bool {
        let mut is_complete = true;
        for item in items.iter() {
            match item {
                Item::One(_) | Item::Segments(_) | Item::List(_) => visitor(self, item),
                Item::When(test, inner) => match self.truth(test) {
                    Some(holds) => is_complete &= !holds || self.visit(inner, visitor),
                    None => is_complete = false,
                },
                Item::Each(parts, variable, inner) => {
                    let (sure, are_all) = self.parts(parts);
                    is_complete &= are_all;
                    for sets in sure.chunks(parts.width()) {
                        let bound = Bound::new(*variable, sets, self.scope);
                        is_complete &= Judge { scope: Some(&bound), ..*self }.visit(inner, visitor);
                    }
                }
            }
        }
        is_complete
    }

    /// The parts that every completion has, and whether none has another.
    fn parts(&self, parts: &Parts) -> (Vec<S>, bool) {
        if let Parts::Pieces(kinds) = parts {
            return (pieces_in_order(&self.partial.pieces, kinds), self.partial.has_all(kinds));
        }
        let [certain, possible] = self.grouped(parts);
        let mut sure = self.groups(parts, &possible);
        sure.retain(|group| is_within(group, &certain));
        (sure.concat(), certain == possible)
    }

    /// The bounds of what is split into groups: one set of cells, or four.
    fn grouped(&self, parts: &Parts) -> [Vec<S>; 2] {
        let sets = match parts {
            Parts::Pieces(_) => &[],
            Parts::Groups(cells, _) => std::slice::from_ref(cells),
            Parts::SegmentGroups(_, sides) => &sides[..],
        };
        let bounds: (_, _) = sets.iter().map(|set| <(S, S)>::from(self.cells(set))).unzip();
        bounds.into()
    }

    fn groups(&self, parts: &Parts, sets: &[S]) -> Vec<Vec<S>> {
        let size = self.evaluator.size();
        match parts {
            Parts::Pieces(_) => Vec::new(),
            Parts::Groups(_, steps) => {
                let steps: Vec<_> = steps.iter().map(|(by, to)| (*by, self.most(to))).collect();
                groups::of_cells(size, &sets[0], &steps).into_iter().map(|it| vec![it]).collect()
            }
            Parts::SegmentGroups(sort, _) => {
                let sides = std::array::from_fn(|side| sets[side].clone());
                groups::of_segments(size, *sort, &sides).into_iter().map(Vec::from).collect()
            }
        }
    }

    /// Whether some group that is not closed yet has a true item, however it grows. Every completion
    /// has a group between each group of the certain places and the possible ones that it lies in.
    fn holds_of_open_group(&self, item: &Item) -> bool {
        let Item::Each(parts, variable, inner) = item else { return false };
        let [least, most] = self.grouped(parts).map(|sets| self.groups(parts, &sets));
        least.iter().any(|sets| {
            most.iter().find(|most| is_within(sets, most)).is_some_and(|most| {
                let bound = Bound { most, ..Bound::new(*variable, sets, self.scope) };
                sets != most && Judge { scope: Some(&bound), ..*self }.any_of(inner) == Some(true)
            })
        })
    }

    fn most(&self, cells: &Cells) -> S {
        let [_, possible] = self.cells(cells);
        possible
    }

    fn exactly(&self, cells: &Cells) -> Option<Datum> {
        let [certain, possible] = self.cells(cells);
        (certain == possible).then(|| Datum::One(Value::Cells(certain.to_set())))
    }

    pub(super) fn any_of(&self, items: &Items) -> Option<bool> {
        let mut values = Vec::new();
        let is_complete = self.visit(items, &mut |judge, item| {
            let Item::One(Term::Truth(test)) = item else { unreachable!("types are checked") };
            values.push(judge.truth(test));
        });
        any(values.into_iter())
            .filter(|&holds| holds || is_complete)
            .or_else(|| items.iter().any(|item| self.holds_of_open_group(item)).then_some(true))
    }

    pub(super) fn union_of(&self, items: &Items) -> [S; 2] {
        let [mut certain, mut possible] = <[S; 2]>::default();
        let is_complete = self.visit(items, &mut |judge, item| {
            let Item::One(Term::Cells(cells)) = item else { unreachable!("types are checked") };
            let [least, most] = judge.cells(cells);
            (certain, possible) = (certain.union(&least), possible.union(&most));
        });
        [certain, if is_complete { possible } else { self.evaluator.everywhere().clone() }]
    }

    pub(super) fn reduced(&self, reduction: Reduction, items: &Items) -> Interval {
        let mut ranges = Vec::new();
        let is_complete = self.visit(items, &mut |judge, item| {
            let Item::One(Term::Number(number)) = item else { unreachable!("types are checked") };
            ranges.push(judge.number(number).clamped());
        });
        let sure = ranges.into_iter().reduce(|a, b| match reduction {
            Reduction::Sum => a.plus(b),
            Reduction::Product => a.times(b).clamped(),
            Reduction::Min => a.least(b),
            Reduction::Max => a.greatest(b),
        });
        let mut only_grows = true;
        items.walk(&mut |item| {
            only_grows &= !matches!(item, Item::One(Term::Number(n)) if !super::is_natural(n));
        });
        match (reduction, sure) {
            _ if is_complete => sure.unwrap_or(Interval::exactly(reduction.of_none())),
            (Reduction::Min, Some(sure)) => Interval::new(i64::MIN, sure.high),
            (Reduction::Max, Some(sure)) => Interval::new(sure.low, i64::MAX),
            (Reduction::Sum, _) if only_grows => {
                Interval::new(sure.map_or(0, |sure| sure.low), i64::MAX)
            }
            _ => Interval::ANY,
        }
    }

    /// The items whose values are sure, in order, and whether they are all that there will be.
    fn data(&self, items: &Items) -> (Vec<Datum>, bool) {
        let mut data = Vec::new();
        let is_complete = self.visit(items, &mut |judge, item| data.push(judge.datum(item)));
        let are_all = is_complete && data.iter().all(Option::is_some);
        (data.into_iter().flatten().collect(), are_all)
    }

    fn datum(&self, item: &Item) -> Option<Datum> {
        match item {
            Item::One(Term::Cells(cells)) => self.exactly(cells),
            Item::One(Term::Number(number)) => {
                let Interval { low, high } = self.number(number);
                (low == high).then_some(Datum::One(Value::Number(low as i64)))
            }
            Item::One(Term::Truth(test)) => Some(Datum::One(Value::Truth(self.truth(test)?))),
            Item::Segments(sides) => {
                sides.iter().map(|side| self.exactly(side)).collect::<Option<_>>().map(Datum::List)
            }
            Item::List(inner) => {
                let (data, are_all) = self.data(inner);
                are_all.then_some(Datum::List(data))
            }
            Item::One(Term::Text(_)) | Item::When(..) | Item::Each(..) => None,
        }
    }

    pub(super) fn distinct(&self, items: &Items) -> Option<bool> {
        let (data, are_all) = self.data(items);
        Some(are_distinct(data)).filter(|&holds| !holds || are_all)
    }

    pub(super) fn same_items(&self, a: &Items, b: &Items) -> Option<bool> {
        // The sure items of a list come in every completion, in their order.
        let cannot_become = |sure: &[Datum], whole: &[Datum]| {
            let mut rest = whole.iter();
            !sure.iter().all(|item| rest.any(|other| other == item))
        };
        match (self.data(a), self.data(b)) {
            ((a, true), (b, true)) => Some(a == b),
            ((whole, true), (sure, false)) | ((sure, false), (whole, true)) => {
                cannot_become(&sure, &whole).then_some(false)
            }
            _ => None,
        }
    }
}
