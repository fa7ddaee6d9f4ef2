//! A flood fill that takes time in proportion to the cells that it reaches.

use crate::board::{Bits, Cell, Offset, Size};

/// `from`, and all that orthogonal steps lead to from it, where `passes(from, to)` allows them.
pub(super) fn flood<S: Bits>(size: Size, from: &S, passes: impl Fn(Cell, Cell) -> bool) -> S {
    let mut reached = from.clone();
    let mut open: std::collections::VecDeque<Cell> = from.cells().collect();
    while let Some(cell) = open.pop_front() {
        let at = size.position(cell);
        for next in Offset::ORTHOGONAL.into_iter().filter_map(|step| size.cell(at + step)) {
            if !reached.contains(next) && passes(cell, next) {
                reached.insert(next);
                open.push_back(next);
            }
        }
    }
    reached
}
