//! The pieces that the two sides of a picture show.

use std::ops::Range;

use indexmap::IndexMap;

use super::{Form, KindId, Logic, Picture, Pictured};
use crate::board::{Offset, Shape, Size, Symmetry};

/// A picture lying one way. Each piece comes with the offset of its anchor.
pub struct Sides {
    pub before: Vec<(Wanted, Offset)>,
    pub after: Vec<(Form, Offset)>,
    /// All but the `?`s, sorted.
    pub places: Vec<Offset>,
    /// Those that are free on the left.
    pub free: Vec<Offset>,
}

/// A piece on the left of a picture.
pub struct Wanted {
    pub kinds: Range<KindId>,
    pub shape: Shape,
}

impl Wanted {
    pub fn accepts(&self, form: &Form) -> bool {
        self.kinds.contains(&form.kind) && self.shape == form.shape
    }
}

impl Picture {
    /// `None` if, lying that way, it would reach round a wrapped board to itself.
    pub fn sides(&self, logic: &Logic, symmetry: Symmetry) -> Option<Sides> {
        let Size { height, width } = self.extent;
        let extent = symmetry.apply(Offset::new(height as i32, width as i32));
        let is_too_large = extent.row.unsigned_abs() > logic.size.height
            || extent.column.unsigned_abs() > logic.size.width;
        if logic.wraps && is_too_large {
            return None;
        }
        let cells = self.cells.iter().map(|&(at, sides)| (symmetry.apply(at), sides));
        let [before, after] = [0, 1].map(|side| {
            let mut pieces = IndexMap::<_, Vec<Offset>, foldhash::fast::FixedState>::default();
            for (at, sides) in cells.clone() {
                let (kinds, is_alone) = match sides[side] {
                    Pictured::Free => continue,
                    Pictured::Kind(kind) => (kind..kind + 1, logic.kinds[kind].declared_single),
                    Pictured::AnyOf(first, end) => (first..end, true),
                };
                pieces.entry((kinds, is_alone.then_some(at))).or_default().push(at);
            }
            pieces.into_iter().map(|((kinds, _), positions)| {
                let (shape, at) = Shape::of(positions);
                (Wanted { kinds, shape }, at)
            })
        });
        let made = |(Wanted { kinds, shape }, at)| (Form { kind: kinds.start, shape }, at);
        let free = cells.clone().filter(|(_, sides)| sides[0] == Pictured::Free);
        let mut places: Vec<Offset> = cells.map(|cell| cell.0).collect();
        places.sort_unstable();
        Some(Sides {
            before: before.collect(),
            after: after.map(made).collect(),
            places,
            free: free.map(|cell| cell.0).collect(),
        })
    }
}
