//! The columns, or the rows, that can be swapped, such as tubes or pegs that only jumps connect.
//!
//! A swap keeps the order of the cells within a line, so whatever looks along one line is unchanged
//! by it. Whatever crosses from line to line, or depends on their order, is not.

use super::{Automorphism, Name, Names, Turning};
use crate::board::{Bits, Cell, Offset, Size, Symmetry};
use crate::model::{Cells, Model, Number, Reads, TermRef, Truth};

/// Two lines, which may be the same. If it `cycles`, all from the first to the second move on by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Swap {
    are_columns: bool,
    lines: [i32; 2],
    cycles: bool,
}

impl Swap {
    pub fn across(self, at: Offset) -> i32 {
        if self.are_columns { at.column } else { at.row }
    }

    pub fn apply(self, size: Size, cell: Cell) -> Cell {
        let (at, [a, b]) = (size.position(cell), self.lines);
        let by = match self.across(at) {
            line if line == b => a - b,
            line if self.cycles => i32::from((a..b).contains(&line)),
            line => {
                if line == a {
                    b - a
                } else {
                    0
                }
            }
        };
        size.stride(at + if self.are_columns { Offset::new(0, by) } else { Offset::new(by, 0) })
            as Cell
    }
}

/// Each class of two or more columns, or rows, of which any two can be swapped.
pub fn interchangeable_lines(model: &Model, are_columns: bool) -> Vec<Vec<u32>> {
    let (size, unmoved) = (model.size(), Swap { are_columns, lines: [0, 0], cycles: false });
    let shapes = model.mechanics.forms.iter().flat_map(|form| form.shape.offsets().iter().copied());
    let places = model.mechanics.transitions.iter().flat_map(|it| {
        it.removes.iter().chain(&it.adds).map(|part| part.at).chain(it.needs.iter().copied())
    });
    let Some(identity) = Automorphism::new(model, Symmetry::IDENTITY) else { return Vec::new() };
    if model.logic.fences.is_some() || shapes.chain(places).any(|at| unmoved.across(at) != 0) {
        return Vec::new();
    }
    let (mut names, mut known) = (Names::default(), [None::<Name>; Turning::STARTS]);
    let mut can_swap = |lines: [u32; 2], cycles| {
        let mut name = |swap, aspect| {
            let map = &Automorphism { swap: Some(swap), ..identity.clone() };
            Turning {
                model,
                map,
                names: &mut names,
                keeps_glyphs: None,
                fixed: hashbrown::HashMap::new(),
            }
            .aspect(aspect)
        };
        let swap = Swap { are_columns, lines: lines.map(u32::cast_signed), cycles };
        (0..Turning::STARTS).all(|aspect| {
            *known[aspect].get_or_insert_with(|| name(unmoved, aspect)) == name(swap, aspect)
        })
    };
    // Those two generate every order of all the lines.
    let count = if are_columns { size.width } else { size.height };
    if count > 2 && can_swap([0, 1], false) && can_swap([0, count - 1], true) {
        return vec![(0..count).collect()];
    }
    let mut classes: Vec<Vec<u32>> = Vec::new();
    for line in 0..count {
        match classes.iter_mut().rev().take(4).find(|class| can_swap([class[0], line], false)) {
            Some(class) => class.push(line),
            None => classes.push(vec![line]),
        }
    }
    classes.retain(|class| class.len() > 1);
    classes
}

impl Turning<'_> {
    /// Whether a swap is being made, and this offset leaves its line.
    pub(super) fn crosses(&self, by: Offset) -> bool {
        self.map.swap.is_some_and(|swap| swap.across(by) != 0)
    }

    /// Whether a swap is being made, and this operator looks from one line to another.
    pub(super) fn looks_across(&self, term: TermRef) -> bool {
        match term {
            _ if self.map.swap.is_none() => false,
            TermRef::Cells(Cells::Near(_) | Cells::Around(_) | Cells::Reach(..)) => true,
            TermRef::Cells(Cells::Shift(_, rows, columns)) => match (&**rows, &**columns) {
                (&Number::Constant(rows), &Number::Constant(columns)) => {
                    self.crosses(crate::model::clamped(rows, columns))
                }
                _ => true,
            },
            TermRef::Cells(Cells::Spread(_, gates)) => {
                gates.iter().any(|gate| self.crosses(gate.0))
            }
            _ => false,
        }
    }

    /// Whether a swap is being made, and a set lies within one line.
    pub(super) fn is_in_line(&self, cells: &Cells) -> bool {
        let Some(swap) = self.map.swap else { return false };
        match cells {
            Cells::Fixed(id) => {
                let mut lines = self.model.fixed[*id]
                    .cells()
                    .map(|cell| swap.across(self.model.size().position(cell)));
                lines.next().is_none_or(|first| lines.all(|line| line == first))
            }
            Cells::Intersection(parts) => parts.iter().any(|part| self.is_in_line(part)),
            Cells::First(inner) | Cells::Minus(inner, _) | Cells::Shift(inner, ..) => {
                self.is_in_line(inner)
            }
            _ => false,
        }
    }

    /// Whether the jumps of a clause start in one line and end in one, so that a swap keeps their order.
    pub(super) fn jumps_in_order(&self, targets: &Cells, when: &Truth) -> bool {
        let confines_from = |part: &Truth| {
            matches!(part, Truth::Within(Number::Count(Cells::Minus(from, within)), 0, 0)
                if **from == Cells::From && !within.reads().intersects(Reads::MOVE) && self.is_in_line(within))
        };
        self.is_in_line(targets) && when.conjuncts().iter().any(confines_from)
    }
}
