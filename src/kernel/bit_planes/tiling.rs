//! How the board is cut into tiles, each held in one window for each plane.
//!
//! A tile owns its core. Its window adds a margin as wide as the longest edge, so every edge from
//! the core ends in the window, and is a plain shift.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::window::{COLUMNS, ROWS, Window, used_rows};
use crate::board::Offset;
use crate::task::schema::Extent;

/// Parts of a window: a bit for each row of its left margin, of its middle and of its right margin.
pub type Parts = u64;

/// One of the tiles round a tile, or that tile itself.
pub struct Neighbour {
    pub step: Offset,
    /// What it owns of the window of the tile in the middle.
    parts: Parts,
    /// How far that window's columns move, right and then left, to become its own.
    shifts: [u32; 2],
    /// The rows of its window that the other has too.
    overlap: Window,
}

pub struct Tiling {
    pub margin: Offset,
    /// The height and width of a core, and its places in the window.
    pitch: Offset,
    pub core: Window,
    /// The columns of the left margin, the middle and the right margin.
    thirds: [u32; 3],
    neighbours: [Neighbour; 9],
    /// For each part, an index into the neighbours.
    owners: [u8; 64],
}

impl Tiling {
    /// `None` if an edge is so long that too little would be left of a core.
    pub fn new(edges: impl Iterator<Item = Offset>) -> Option<Self> {
        let Extent { low, high } = edges.chain([Offset::new(1, 1)]).collect();
        let margin = Offset::new(high.row.max(-low.row), high.column.max(-low.column));
        let pitch = Offset::new(ROWS as i32, COLUMNS as i32) - margin - margin;
        (margin.row <= pitch.row && margin.column <= pitch.column).then_some(())?;
        let band = |row: usize| (row as i32 - margin.row).div_euclid(pitch.row);
        let (left, middle) = ((1 << margin.column) - 1, ((1 << pitch.column) - 1) << margin.column);
        let owners = from_fn(|part| (3 * (band(part % ROWS) + 1) as usize + part / ROWS) as u8);
        let neighbours = from_fn(|index| {
            let step = Offset::new(index as i32 / 3 - 1, index as i32 % 3 - 1);
            let parts = (0..3 * ROWS).filter(|&part| usize::from(owners[part]) == index);
            let is_shared = |row| (0..ROWS as i32).contains(&(row as i32 + step.row * pitch.row));
            Neighbour {
                step,
                parts: parts.map(|part| 1 << part).sum(),
                shifts: [-1, 1].map(|side| u32::from(step.column == side) * pitch.column as u32),
                overlap: Window(from_fn(|row| if is_shared(row) { !0 } else { 0 })),
            }
        });
        let core = Window(from_fn(|row| if band(row) == 0 { middle } else { 0 }));
        let thirds = [left, middle, !(left | middle)];
        Some(Self { margin, pitch, core, thirds, neighbours, owners })
    }

    /// The row and column of the tile that owns a place on the grid, and the place in its window.
    #[inline]
    pub fn locate(&self, at: Offset) -> (Offset, Offset) {
        let tile = Offset::new(at.row / self.pitch.row, at.column / self.pitch.column);
        (tile, at - self.corner(tile))
    }

    /// The place at the top left of a tile's window.
    #[inline]
    pub fn corner(&self, tile: Offset) -> Offset {
        Offset::new(tile.row * self.pitch.row, tile.column * self.pitch.column) - self.margin
    }

    /// The parts that some places lie in.
    #[inline(always)]
    pub fn parts<S: Simd>(&self, bits: u32x16<S>) -> Parts {
        let [left, middle, right] = self.thirds;
        used_rows(bits & left)
            | used_rows(bits & middle) << ROWS
            | used_rows(bits & right) << (2 * ROWS)
    }

    /// The tiles that own these parts, each once.
    #[inline(always)]
    pub fn owners(&self, mut parts: Parts) -> impl Iterator<Item = &Neighbour> {
        std::iter::from_fn(move || {
            let owner = self.owners.get(parts.trailing_zeros() as usize)?;
            let owner = &self.neighbours[usize::from(*owner)];
            parts &= !owner.parts;
            Some(owner)
        })
    }

    /// The places that a neighbour's window has too, as it holds them.
    #[inline(always)]
    pub fn shared<S: Simd>(&self, bits: u32x16<S>, neighbour: &Neighbour) -> u32x16<S> {
        let [right, left] = [
            u32x16::splat(bits.simd, neighbour.shifts[0]),
            u32x16::splat(bits.simd, neighbour.shifts[1]),
        ];
        let bits = bits << right >> left;
        // Rows wrap round, so moving by a core's height is moving back by two margins.
        let (mut up, mut down) = (bits.slide::<2>(bits), bits.slide::<{ ROWS - 2 }>(bits));
        for _ in 1..self.margin.row {
            (up, down) = (up.slide::<2>(up), down.slide::<{ ROWS - 2 }>(down));
        }
        [up, bits, down][(neighbour.step.row + 1) as usize] & neighbour.overlap.get(bits.simd)
    }
}
