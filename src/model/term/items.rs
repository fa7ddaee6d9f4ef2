//! The lists that are left in terms: those whose length depends on the state, and those that are
//! compared with such a list or must be distinct.

use std::ops::{Deref, Range};
use std::sync::Arc;

use super::{Cells, KindId, Term, TermRef, Truth};
use crate::board::Offset;
use crate::model::Sort;

/// A set of links or of borders: for each orthogonal direction, the cells that have one on that
/// side. One between two cells is there for both.
pub type SegmentSet<S = Cells> = [S; 4];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Items {
    all: Arc<[Item]>,
    is_changing: bool,
}

/// The first three are one item each, and the others stand for any number of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    One(Term),
    Segments(Box<SegmentSet>),
    List(Items),
    /// These items, if the condition holds.
    When(Truth, Items),
    /// These items for each part in turn, which they know by this variable.
    Each(Box<Parts>, usize, Items),
}

/// Sets that the state decides, in the reading order of their first places.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Parts {
    /// Each is a [`Cells::Piece`].
    Pieces(Range<KindId>),
    /// Each is a [`Cells::Group`]. Cells are joined by these steps, each of which may only lead
    /// into its own fixed set. With no step, they are joined to their four neighbours.
    Groups(Cells, Vec<(Offset, Cells)>),
    /// Each is four [`Cells::Group`]s, from the variable on.
    SegmentGroups(Sort, SegmentSet),
}

/// How the numbers of a list become one. Of no numbers, a product is 1 and the others are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Sum,
    Product,
    Min,
    Max,
}

impl Reduction {
    pub fn of_none(self) -> i64 {
        (self == Self::Product).into()
    }
}

impl Deref for Items {
    type Target = [Item];

    fn deref(&self) -> &[Item] {
        &self.all
    }
}

impl FromIterator<Item> for Items {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        let all: Arc<[Item]> = items.into_iter().collect();
        let is_changing = all.iter().any(|item| matches!(item, Item::When(..) | Item::Each(..)));
        Self { all, is_changing }
    }
}

impl Items {
    pub fn one(item: Item) -> Self {
        std::iter::once(item).collect()
    }

    /// Whether its own length depends on the state.
    pub fn is_changing(&self) -> bool {
        self.is_changing
    }

    /// Visits each item, and all inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Item)) {
        for item in self.iter() {
            visit(item);
            if let Item::List(inner) | Item::When(_, inner) | Item::Each(_, _, inner) = item {
                inner.walk(visit);
            }
        }
    }

    /// Its outermost terms, in the order in which [`Self::map`] meets them.
    pub fn terms(&self) -> Vec<TermRef<'_>> {
        let mut terms = Vec::new();
        self.walk(&mut |item| match item {
            Item::One(term) => terms.push(term.as_term()),
            Item::Segments(sides) => terms.extend(sides.iter().map(Cells::as_term)),
            Item::List(_) => {}
            Item::When(test, _) => terms.push(test.as_term()),
            Item::Each(parts, ..) => terms.extend(parts.sets().into_iter().map(Cells::as_term)),
        });
        terms
    }

    /// The same list with other terms.
    pub fn map(&self, new: &mut dyn FnMut(TermRef) -> Term) -> Self {
        let item = |item: &Item| match item {
            Item::One(term) => Item::One(new(term.as_term())),
            Item::Segments(sides) => {
                Item::Segments(sides.each_ref().map(|side| new(side.as_term()).cells()).into())
            }
            Item::List(inner) => Item::List(inner.map(new)),
            Item::When(test, inner) => Item::When(new(test.as_term()).truth(), inner.map(new)),
            Item::Each(parts, variable, inner) => {
                let parts = parts.map(|set| new(set.as_term()).cells());
                Item::Each(parts.into(), *variable, inner.map(new))
            }
        };
        self.iter().map(item).collect()
    }
}

impl Parts {
    /// How many variables one part takes.
    pub fn width(&self) -> usize {
        if matches!(self, Self::SegmentGroups(..)) { 4 } else { 1 }
    }

    /// One part, as the items of an [`Item::Each`] with this variable see it.
    pub fn part(&self, variable: usize) -> Item {
        match self {
            Self::Pieces(_) => Item::One(Cells::Piece(variable).into()),
            Self::Groups(..) => Item::One(Cells::Group(variable).into()),
            Self::SegmentGroups(..) => {
                Item::Segments(std::array::from_fn(|side| Cells::Group(variable + side)).into())
            }
        }
    }

    fn sets(&self) -> Vec<&Cells> {
        match self {
            Self::Pieces(_) => Vec::new(),
            Self::Groups(cells, steps) => {
                [cells].into_iter().chain(steps.iter().map(|step| &step.1)).collect()
            }
            Self::SegmentGroups(_, sides) => sides.iter().collect(),
        }
    }

    fn map(&self, mut new: impl FnMut(&Cells) -> Cells) -> Self {
        match self {
            Self::Pieces(_) => self.clone(),
            Self::Groups(cells, steps) => {
                Self::Groups(new(cells), steps.iter().map(|(by, gate)| (*by, new(gate))).collect())
            }
            Self::SegmentGroups(sort, sides) => {
                Self::SegmentGroups(*sort, sides.each_ref().map(new))
            }
        }
    }
}

impl<'a> TermRef<'a> {
    /// The lists that it has as operands.
    pub fn lists(self) -> impl Iterator<Item = &'a Items> {
        let lists = match self {
            Self::Cells(Cells::UnionOf(items))
            | Self::Number(super::Number::Reduced(_, items))
            | Self::Truth(Truth::AnyOf(items) | Truth::Distinct(items)) => [Some(items), None],
            Self::Truth(Truth::SameItems(a, b)) => [Some(a), Some(b)],
            _ => [None, None],
        };
        lists.into_iter().flatten()
    }

    /// The kinds whose pieces its own lists go through.
    pub fn listed_kinds(self) -> Vec<Range<KindId>> {
        let mut all = Vec::new();
        for items in self.lists() {
            items.walk(&mut |item| {
                if let Item::Each(parts, ..) = item
                    && let Parts::Pieces(kinds) = &**parts
                {
                    all.push(kinds.clone());
                }
            });
        }
        all
    }
}
