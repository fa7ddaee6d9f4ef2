//! What a step, a rotation or a picture does, apart from where on the board it does it.

use smallvec::SmallVec;

use super::FormId;
use crate::board::{Offset, Symmetry};

/// A piece, by where its anchor lies from the transition's origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part {
    pub form: FormId,
    pub at: Offset,
}

/// It applies wherever the pieces of `removes` lie and the cells of `needs` are free. Its origin is
/// the anchor of the first piece removed or, if there is none, the first cell needed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Transition {
    /// An index into the move rules.
    pub rule: usize,
    /// Sorted. A picture may have a piece in both lists.
    pub removes: SmallVec<[Part; 2]>,
    pub adds: SmallVec<[Part; 2]>,
    /// The landing and clearance cells that no removed piece covers, sorted.
    pub needs: Vec<Offset>,
    pub motion: Motion,
}

/// How the pieces get there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Motion {
    /// One step, which the rule's gait may repeat.
    Step(Offset),
    Turn {
        pivot: Offset,
        clockwise: bool,
    },
    Picture,
}

/// The cells that the centre of the cell at `start` passes through in a quarter turn about (0, 0).
///
/// The squared radius is whole and that of a cell's corner or edge is not, so the arc never just
/// touches a cell, and the cells that it crosses are in the order of their centres' angles.
pub(super) fn swept(start: Offset, turn: Symmetry) -> Vec<Offset> {
    let wide = |at: Offset| (i64::from(at.row), i64::from(at.column));
    let cross = |a: (i64, i64), b: (i64, i64)| a.0 * b.1 - a.1 * b.0;
    let end = turn.apply(start);
    let sense = cross(wide(start), wide(end)).signum();
    let doubled_radius = 4 * (wide(start).0.pow(2) + wide(start).1.pow(2));
    let is_crossed = |at: Offset| {
        let (row, column) = wide(at);
        let reach = |edge: i64| [row, column].map(|x| (2 * x.abs() + edge).max(0).pow(2));
        (reach(-1).iter().sum()..reach(1).iter().sum()).contains(&doubled_radius)
    };
    let mut cells = vec![start];
    let mut at = start;
    while at != end {
        let onward = |next: &Offset| is_crossed(*next) && cross(wide(at), wide(*next)) * sense > 0;
        let next = Offset::ORTHOGONAL.into_iter().map(|step| at + step).find(onward);
        at = next.expect("an arc leaves a cell by one of its sides");
        cells.push(at);
    }
    cells
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn swept_cells_match_a_finely_sampled_arc() {
        for (row, column) in (-7..=7).flat_map(|row| (-7..=7).map(move |column| (row, column))) {
            for (turn, sense) in [(Symmetry::CLOCKWISE, 1.0), (Symmetry::COUNTERCLOCKWISE, -1.0)] {
                let (y, x) = (f64::from(row), f64::from(column));
                let sample = |i: i32| {
                    let angle = sense * f64::from(i) * std::f64::consts::FRAC_PI_2 / 2000.0;
                    let (sin, cos) = angle.sin_cos();
                    Offset::new(
                        (y * cos + x * sin).round() as i32,
                        (x * cos - y * sin).round() as i32,
                    )
                };
                let sampled: BTreeSet<_> = (0..=2000).map(sample).collect();
                assert_eq!(BTreeSet::from_iter(swept(Offset::new(row, column), turn)), sampled);
            }
        }
    }
}
