//! Values as the file means them: compiled terms know no directions, borders or lists.

use crate::board::{Bits, Direction, Offset};
use crate::model::{Among, Model, Outline, Query, Sort, Value};

pub enum Shown<'a> {
    Plain(&'a Value),
    Direction(Direction),
    /// The two ends of each link or border, in the reading order of their midpoints.
    Segments(Sort, Vec<[Offset; 2]>),
    List(Vec<Self>),
}

impl<'a> Shown<'a> {
    pub fn of_var(model: &Model, var: usize, value: &'a Value) -> Self {
        if model.logic.vars[var].is_direction { Self::direction(value) } else { Self::Plain(value) }
    }

    /// What the query found in a last state, if it looks for anything.
    pub fn measured(model: &Model, values: &'a [Value]) -> Option<Self> {
        match &model.logic.query {
            Query::Every { among: Among::By { outline, .. }, .. } => {
                Self::outlined(model, outline, &mut values.iter())
            }
            _ => values.first().map(Self::Plain),
        }
    }

    fn direction(value: &'a Value) -> Self {
        match value {
            Value::Number(index) => Self::Direction(Direction::ALL[*index as usize]),
            other => Self::Plain(other),
        }
    }

    fn outlined(
        model: &Model,
        outline: &Outline,
        values: &mut std::slice::Iter<'a, Value>,
    ) -> Option<Self> {
        Some(match outline {
            Outline::Term => Self::Plain(values.next()?),
            Outline::Direction => Self::direction(values.next()?),
            Outline::List(items) => {
                let items = items.iter().map(|item| Self::outlined(model, item, values));
                Self::List(items.collect::<Option<_>>()?)
            }
            Outline::Borders | Outline::Links => {
                let sort =
                    if matches!(outline, Outline::Links) { Sort::Links } else { Sort::Borders };
                let sides = values.take(4).filter_map(|value| match value {
                    Value::Cells(cells) => Some(cells),
                    _ => None,
                });
                let places = sort.places(model.size(), sides);
                Self::Segments(sort, places.cells().map(|at| sort.ends(model.size(), at)).collect())
            }
        })
    }
}

/// The ends of one side of a cell. A corner has the position of the cell below it and to its right.
pub fn corners(cell: Offset, side: Direction) -> [Offset; 2] {
    let by = side.offset();
    let first = cell + Offset::new(by.row.max(0), by.column.max(0));
    [first, first + Offset::new(by.column.abs(), by.row.abs())]
}
