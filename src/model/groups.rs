//! The connected parts of a set of cells or of borders, in the reading order of their first places.

use hashbrown::HashSet;

use super::BorderSet;
use super::reach::{flood, spread};
use crate::board::{Bits, Direction, Offset, Size};

/// Each step may only lead into its own set. With no step, cells join their four neighbours.
pub(super) fn of_cells<S: Bits>(size: Size, cells: &S, steps: &[(Offset, S)]) -> Vec<S> {
    let (mut groups, mut done) = (Vec::new(), S::default());
    let gated =
        steps.iter().map(|(by, gate)| (*by, |_, to| gate.contains(to) && cells.contains(to)));
    for cell in cells.cells() {
        if !done.contains(cell) {
            let group = match steps {
                [] => flood(size, &S::single(cell), |_, to| cells.contains(to)),
                _ => spread(size, &S::single(cell), &gated),
            };
            group.cells().for_each(|cell| done.insert(cell));
            groups.push(group);
        }
    }
    groups
}

/// Borders are joined where they share a corner.
pub(super) fn of_borders<S: Bits>(size: Size, sides: &BorderSet<S>) -> Vec<BorderSet<S>> {
    // Positions are doubled, so that centres are even, corners odd, and midpoints one of each.
    let mut midpoints = Vec::new();
    for (side, cells) in Direction::ORTHOGONAL.into_iter().zip(sides) {
        let centres = cells.cells().map(|cell| size.position(cell));
        midpoints.extend(centres.map(|at| at + at + side.offset()));
    }
    midpoints.sort_unstable();
    let mut left: HashSet<Offset> = midpoints.iter().copied().collect();
    let mut groups = Vec::new();
    for first in midpoints {
        if !left.remove(&first) {
            continue;
        }
        let (mut group, mut open) = (BorderSet::<S>::default(), vec![first]);
        while let Some(midpoint) = open.pop() {
            for side in Direction::ORTHOGONAL {
                let at = midpoint - side.offset();
                if at.row & 1 == 1 {
                    let meeting = Offset::ORTHOGONAL.map(|by| at + by);
                    open.extend(meeting.into_iter().filter(|other| left.remove(other)));
                } else if let Some(cell) = size.cell(Offset::new(at.row / 2, at.column / 2)) {
                    group[side as usize].insert(cell);
                }
            }
        }
        groups.push(group);
    }
    groups
}
