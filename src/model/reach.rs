//! A flood fill that takes time in proportion to the cells that it reaches.

use crate::board::{Bits, Cell, Offset, Size};

/// `from`, and all that orthogonal steps lead to from it, where `passes(from, to)` allows them.
pub(super) fn flood<S: Bits>(size: Size, from: &S, passes: impl Fn(Cell, Cell) -> bool) -> S {
    spread(size, from, &Offset::ORTHOGONAL.into_iter().map(|by| (by, &passes)))
}

/// The same for any steps, each with its own test.
pub(super) fn spread<S: Bits>(
    size: Size,
    from: &S,
    steps: &(impl Iterator<Item = (Offset, impl Fn(Cell, Cell) -> bool)> + Clone),
) -> S {
    let mut reached = from.clone();
    let mut open: std::collections::VecDeque<Cell> = from.cells().collect();
    while let Some(cell) = open.pop_front() {
        let at = size.position(cell);
        for (by, passes) in steps.clone() {
            if let Some(next) = size.cell(at + by)
                && !reached.contains(next)
                && passes(cell, next)
            {
                reached.insert(next);
                open.push_back(next);
            }
        }
    }
    reached
}
