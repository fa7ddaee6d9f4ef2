//! Sets of types, and what users call them.

use super::expr::{Scalar, Type};

pub const NUMBER: Type = Type::One(Scalar::Number);
pub const TRUTH: Type = Type::One(Scalar::Truth);
pub const TEXT: Type = Type::One(Scalar::Text);
pub const CELLS: Type = Type::One(Scalar::Cells);
pub const NUMBERS: Type = Type::List(Some(Scalar::Number));
pub const TEXTS: Type = Type::List(Some(Scalar::Text));
pub const CELL_LISTS: Type = Type::List(Some(Scalar::Cells));
/// Goes with every list.
pub const ANY_LIST: Type = Type::List(None);

impl Type {
    /// The type that both have, if there is one.
    pub fn shared_with(self, other: Self) -> Option<Self> {
        match (self, other) {
            (ANY_LIST, list @ Self::List(_)) | (list @ Self::List(_), ANY_LIST) => Some(list),
            _ => (self == other).then_some(self),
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
            _ => "a list",
        }
    }
}

/// "cells or a list".
pub fn either(types: &[Type]) -> String {
    types.iter().map(|ty| ty.name()).collect::<Vec<_>>().join(" or ")
}
