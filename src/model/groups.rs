//! The connected parts of a set of cells or of segments, in the reading order of their first places.

use super::reach::{flood, spread};
use super::{SegmentSet, Sort};
use crate::board::{Bits, CellSet, Offset, Size};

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

/// Segments are joined where they share an end.
pub(super) fn of_places(size: Size, sort: Sort, places: &CellSet) -> Vec<CellSet> {
    let (mut groups, mut done) = (Vec::new(), CellSet::default());
    for first in places.cells() {
        if done.contains(first) {
            continue;
        }
        let (mut group, mut open) = (CellSet::single(first), vec![first]);
        while let Some(place) = open.pop() {
            done.insert(place);
            for other in sort.meeting(size, place).into_iter().flatten() {
                if places.contains(other) && !group.contains(other) {
                    group.insert(other);
                    open.push(other);
                }
            }
        }
        groups.push(group);
    }
    groups
}

pub(super) fn of_segments<S: Bits>(
    size: Size,
    sort: Sort,
    sides: &SegmentSet<S>,
) -> Vec<SegmentSet<S>> {
    let as_sides = |group: &CellSet| {
        let mut sides = SegmentSet::<S>::default();
        for (cell, side) in group.cells().flat_map(|place| sort.owners(size, place)) {
            sides[side.map_or(0, |side| side as usize)].insert(cell);
        }
        sides
    };
    of_places(size, sort, &sort.places(size, sides)).iter().map(as_sides).collect()
}

/// Whether some segments are one group, with each end on exactly two of them.
pub(super) fn is_loop(size: Size, sort: Sort, places: &CellSet) -> bool {
    let mut ends = places.cells().flat_map(|place| sort.meeting(size, place));
    ends.all(|others| others.filter(|&other| places.contains(other)).count() == 1)
        && of_places(size, sort, places).len() == 1
}
