//! How the board is cut into tiles, each held in one vector for each plane.
//!
//! A tile owns its core. Its window adds a margin as wide as the longest edge, so every edge from
//! the core ends in the window, and is a plain shift.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::guard::Extent;
use crate::board::Offset;

pub const ROWS: usize = 16;
pub const COLUMNS: usize = 32;

/// A bit for each place in a window: a word for each row, with the first column lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Window(pub [u32; ROWS]);

impl Window {
    pub const EMPTY: Self = Self([0; ROWS]);

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, bits: u32x16<S>) {
        bits.store_array(&mut self.0);
    }

    #[inline]
    pub fn has(&self, at: Offset) -> bool {
        self.0[at.row as usize % ROWS] >> at.column & 1 == 1
    }

    pub fn insert(&mut self, at: Offset) {
        self.0[at.row as usize] |= 1 << at.column;
    }

    pub fn places(&self) -> impl Iterator<Item = Offset> {
        (0..).zip(self.0).flat_map(|(row, bits)| {
            let rest = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            let rest = rest.take_while(|&bits| bits != 0);
            rest.map(move |bits| Offset::new(row, bits.trailing_zeros() as i32))
        })
    }
}

/// A bit for each row that is not empty.
#[inline(always)]
pub fn used_rows<S: Simd>(bits: u32x16<S>) -> u64 {
    bits.simd_ne(0).to_bitmask()
}

#[inline(always)]
pub fn any<S: Simd>(bits: u32x16<S>) -> bool {
    bits.simd_ne(0).any_true()
}

/// Every row one higher; the first becomes the last.
#[inline(always)]
pub fn raised<S: Simd>(bits: u32x16<S>) -> u32x16<S> {
    bits.slide::<1>(bits)
}

#[inline(always)]
pub fn lowered<S: Simd>(bits: u32x16<S>) -> u32x16<S> {
    bits.slide::<{ ROWS - 1 }>(bits)
}

#[derive(Clone, Copy)]
pub struct Tiling {
    pub margin: Offset,
    /// The height and width of a core, and its places in the window.
    pub pitch: Offset,
    pub core: Window,
}

impl Tiling {
    /// `None` if an edge is so long that too little would be left of a core.
    pub fn new(edges: impl Iterator<Item = Offset>) -> Option<Self> {
        let Extent { low, high } = edges.chain([Offset::new(1, 1)]).collect();
        let margin = Offset::new(high.row.max(-low.row), high.column.max(-low.column));
        let pitch = Offset::new(ROWS as i32, COLUMNS as i32) - margin - margin;
        (margin.row <= pitch.row && margin.column <= pitch.column).then(|| {
            let mut core = Window::EMPTY;
            let rows = margin.row as usize..ROWS - margin.row as usize;
            core.0[rows].fill(((1 << pitch.column) - 1) << margin.column);
            Self { margin, pitch, core }
        })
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

    /// The tiles round this one that own some of its places: bit `3 * row + column` for each, where
    /// this tile is in row 1 and column 1.
    #[inline(always)]
    pub fn owners<S: Simd>(&self, bits: u32x16<S>) -> u32 {
        let left = (1u32 << self.margin.column) - 1;
        let right = left << (COLUMNS as i32 - self.margin.column);
        let [left, middle, right] =
            [used_rows(bits & left), used_rows(bits & !(left | right)), used_rows(bits & right)];
        let top = (1u64 << self.margin.row) - 1;
        let bottom = top << (ROWS as i32 - self.margin.row);
        let band = |rows: u64| {
            let has = |used: u64| u32::from(used & rows != 0);
            has(left) | has(middle) << 1 | has(right) << 2
        };
        band(top) | (band(!(top | bottom)) & 0b101) << 3 | band(bottom) << 6
    }

    /// The places that the tile `towards` away owns, as its window holds them.
    #[inline(always)]
    pub fn handed<S: Simd>(&self, bits: u32x16<S>, towards: Offset) -> u32x16<S> {
        let across = |way: i32| if towards.column == way { self.pitch.column as u32 } else { 0 };
        let mut rows = [0; 3 * ROWS];
        (bits << across(-1) >> across(1)).store_slice(&mut rows[ROWS..2 * ROWS]);
        let first = (ROWS as i32 + towards.row * self.pitch.row) as usize;
        u32x16::from_slice(bits.simd, &rows[first..first + ROWS]) & self.core.get(bits.simd)
    }
}

/// The step to each tile of a set that [`Tiling::owners`] gave.
#[inline(always)]
pub fn ways(mut owners: u32) -> impl Iterator<Item = Offset> {
    std::iter::from_fn(move || {
        let way = (owners != 0).then(|| owners.trailing_zeros() as i32)?;
        owners &= owners - 1;
        Some(Offset::new(way / 3 - 1, way % 3 - 1))
    })
}
