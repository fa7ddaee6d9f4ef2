//! Sets of types, and what users call them.

use super::expr::{Scalar, Type, Uses};

pub const NUMBER: Type = Type::One(Scalar::Number);
pub const TRUTH: Type = Type::One(Scalar::Truth);
pub const TEXT: Type = Type::One(Scalar::Text);
pub const CELLS: Type = Type::One(Scalar::Cells);
pub const DIRECTION: Type = Type::One(Scalar::Direction);
pub const BORDERS: Type = Type::One(Scalar::Borders);
pub const LINKS: Type = Type::One(Scalar::Links);
pub const NUMBERS: Type = Type::List(Some(Scalar::Number));
pub const TEXTS: Type = Type::List(Some(Scalar::Text));
pub const CELL_LISTS: Type = Type::List(Some(Scalar::Cells));
pub const DIRECTIONS: Type = Type::List(Some(Scalar::Direction));
/// Goes with every list.
pub const ANY_LIST: Type = Type::List(None);

/// The three sorts of set.
pub const SETS: &[Type] = &[CELLS, LINKS, BORDERS];
/// What stands for the `D` of `step D` and `shift(S, D)`.
pub const HEADINGS: &[Type] = &[DIRECTION, DIRECTIONS];

impl Type {
    /// `depth` lists round a `scalar`, which only a list can do without.
    pub fn new(scalar: Option<Scalar>, depth: u8) -> Option<Self> {
        match depth {
            0 => scalar.map(Self::One),
            1 => Some(Self::List(scalar)),
            _ => Some(Self::Nested(scalar, depth)),
        }
    }

    /// What is left when every list is opened.
    pub fn innermost(self) -> Option<Scalar> {
        match self {
            Self::One(scalar) => Some(scalar),
            Self::List(scalar) | Self::Nested(scalar, _) => scalar,
        }
    }

    /// The same, if that is links or borders.
    pub fn segments(self) -> Option<Scalar> {
        self.innermost().filter(|scalar| matches!(scalar, Scalar::Links | Scalar::Borders))
    }

    /// How many lists lie round that.
    pub fn lists(self) -> u8 {
        match self {
            Self::One(_) => 0,
            Self::List(_) => 1,
            Self::Nested(_, depth) => depth,
        }
    }

    /// The type of its items, if it is a list and they are known.
    pub fn item(self) -> Option<Self> {
        Self::new(self.innermost(), self.lists().checked_sub(1)?)
    }

    /// The type of a list of these.
    #[must_use]
    pub fn listed(self) -> Self {
        match self {
            Self::One(scalar) => Self::List(Some(scalar)),
            _ => Self::Nested(self.innermost(), self.lists() + 1),
        }
    }

    /// The same lists round another scalar.
    #[must_use]
    pub fn holding(self, scalar: Scalar) -> Self {
        Self::new(Some(scalar), self.lists()).unwrap_or(self)
    }

    /// What a value that `--set` gives to a `param` of this type may mention.
    pub(super) fn uses_when_set(self) -> Uses {
        if self.innermost() == Some(Scalar::Cells) { Uses::BOARD } else { Uses::empty() }
    }

    /// The type that both have, if there is one.
    pub fn shared_with(self, other: Self) -> Option<Self> {
        let yields =
            |empty: Self, to: Self| empty.innermost().is_none() && empty.lists() <= to.lists();
        if self == other || yields(other, self) {
            Some(self)
        } else {
            yields(self, other).then_some(other)
        }
    }

    /// As it reads after "this is".
    pub fn name(self) -> &'static str {
        match self {
            NUMBER => "a number",
            TRUTH => "true or false",
            TEXT => "text",
            CELLS => "cells",
            NUMBERS => "a list of numbers",
            TEXTS => "a list of texts",
            CELL_LISTS => "a list of cells",
            Self::List(Some(Scalar::Truth)) => "a list of truth values",
            DIRECTION => "a direction",
            DIRECTIONS => "a list of directions",
            BORDERS => "borders",
            Self::List(Some(Scalar::Borders)) => "a list of borders",
            LINKS => "links",
            Self::List(Some(Scalar::Links)) => "a list of links",
            Self::Nested(Some(Scalar::Links), 2) => "a list of lists of links",
            ANY_LIST => "a list",
            Self::Nested(Some(Scalar::Number), 2) => "a list of lists of numbers",
            Self::Nested(Some(Scalar::Truth), 2) => "a list of lists of truth values",
            Self::Nested(Some(Scalar::Text), 2) => "a list of lists of texts",
            Self::Nested(Some(Scalar::Cells), 2) => "a list of lists of cells",
            Self::Nested(Some(Scalar::Direction), 2) => "a list of lists of directions",
            Self::Nested(Some(Scalar::Borders), 2) => "a list of lists of borders",
            Self::Nested(None, 2) => "a list of lists",
            Self::Nested(_, 3) => "a list of lists of lists",
            Self::Nested(..) => "lists more than three deep",
        }
    }
}

/// "cells or a list".
pub fn either(types: &[Type]) -> String {
    types.iter().map(|ty| ty.name()).collect::<Vec<_>>().join(" or ")
}
