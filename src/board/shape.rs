//! The cells of a piece, apart from where it lies.

use super::{Offset, Symmetry};

/// Offsets in reading order from the shape's first cell, its anchor, so the first is `(0, 0)`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(Vec<Offset>);

impl Shape {
    /// The shape of some distinct positions, at least one, and the position of its anchor.
    pub fn of(positions: impl IntoIterator<Item = Offset>) -> (Self, Offset) {
        let mut offsets: Vec<Offset> = positions.into_iter().collect();
        offsets.sort_unstable();
        let anchor = offsets[0];
        for offset in &mut offsets {
            *offset = *offset - anchor;
        }
        (Self(offsets), anchor)
    }

    pub fn single() -> Self {
        Self(vec![Offset::ZERO])
    }

    pub fn offsets(&self) -> &[Offset] {
        &self.0
    }

    pub fn area(&self) -> usize {
        self.0.len()
    }

    /// The positions that it covers with its anchor at `anchor`.
    pub fn at(&self, anchor: Offset) -> impl Iterator<Item = Offset> + Clone {
        self.0.iter().map(move |&offset| anchor + offset)
    }

    /// Its image about its anchor, and where the image's anchor lies.
    pub fn transformed(&self, symmetry: Symmetry) -> (Self, Offset) {
        Self::of(self.0.iter().map(|&offset| symmetry.apply(offset)))
    }

    /// The top left and bottom right corners of the box round it.
    pub fn bounds(&self) -> (Offset, Offset) {
        self.0.iter().fold((Offset::ZERO, Offset::ZERO), |(low, high), at| {
            let left = low.column.min(at.column);
            (Offset::new(0, left), Offset::new(at.row, high.column.max(at.column)))
        })
    }
}
