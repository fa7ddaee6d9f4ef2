//! The edges of one reduced cost, as operations on the windows of a tile.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::dense::Dense;
use super::layout::Layout;
use super::tiling::Tiling;
use super::window::{Window, lowered, raised};
use crate::task::schema::Edge;

#[derive(Clone, Copy)]
struct Shift {
    /// An index into the [`Copies`].
    source: u32,
    rightwards: u32,
    /// An index into the tile.
    mask: u32,
}

/// The edges that lead to one plane.
pub struct Bundle {
    pub to: usize,
    shifts: Vec<Shift>,
}

pub struct Shifts {
    pub bundles: Vec<Bundle>,
    /// The same edges, if the schemas are few enough.
    pub dense: Option<Dense>,
}

impl Shifts {
    /// Each edge comes with its mask's index in a tile. `never`, if given, is for [`Dense::new`].
    pub fn new(edges: &[(Edge, usize)], tiling: &Tiling, never: Option<u8>) -> Self {
        let mut planes = BTreeMap::<usize, Vec<Shift>>::new();
        for &(edge, mask) in edges {
            let by = edge.by + tiling.margin;
            let source = (edge.from * copies_of_each(tiling)) as u32 + by.row as u32;
            let shift = Shift { source, rightwards: by.column as u32, mask: mask as u32 };
            planes.entry(edge.to).or_default().push(shift);
        }
        let bundles = planes.into_iter().map(|(to, shifts)| Bundle { to, shifts }).collect();
        Self { bundles, dense: never.map(|never| Dense::new(edges, never)) }
    }
}

#[inline(always)]
fn copies_of_each(tiling: &Tiling) -> usize {
    2 * tiling.margin.row as usize + 1
}

/// The core of each plane's front, moved left by the margin, and by each number of rows.
#[derive(Default)]
pub struct Copies(Vec<Window>);

impl Copies {
    pub fn reset(&mut self, tiling: &Tiling, planes: usize) {
        self.0.resize(planes * copies_of_each(tiling), Window::EMPTY);
    }

    #[inline(always)]
    pub fn spread<S: Simd>(&mut self, simd: S, tiling: &Tiling, fronts: &[Window]) {
        let (core, margin, copies) = (tiling.core.get(simd), tiling.margin, &mut self.0[..]);
        for (plane, front) in fronts.iter().enumerate() {
            let middle = plane * copies_of_each(tiling) + margin.row as usize;
            let mut above = (front.get(simd) & core) >> margin.column as u32;
            let mut below = above;
            copies[middle].set(above);
            for rows in 0..margin.row as usize {
                (above, below) = (raised(above), lowered(below));
                copies[middle - rows - 1].set(above);
                copies[middle + rows + 1].set(below);
            }
        }
    }

    /// As [`Dense::advance`], for any edges.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        edges: &Shifts,
        tile: &mut [Window],
    ) -> (u32x16<S>, u32x16<S>) {
        let (tile, waiting) = tile[..layout.tile_length()].split_at_mut(layout.waiting());
        let [mut reached, mut next] = [u32x16::splat(simd, 0); 2];
        self.spread(simd, &layout.tiling, waiting);
        for (open, waiting) in tile.iter_mut().zip(&mut *waiting) {
            let front = std::mem::take(waiting).get(simd);
            open.set(open.get(simd) & !front);
            reached += (front & layout.tiling.core.get(simd)).count_ones();
        }
        for bundle in &edges.bundles {
            let ends = self.ends(simd, bundle, tile);
            waiting[bundle.to].set(ends);
            next |= ends;
        }
        (reached, next)
    }

    /// The places not yet reached that a bundle's edges lead to.
    #[inline(always)]
    pub fn ends<S: Simd>(&self, simd: S, bundle: &Bundle, tile: &[Window]) -> u32x16<S> {
        let mut ends = u32x16::splat(simd, 0);
        for shift in &bundle.shifts {
            let source = self.0[shift.source as usize].get(simd);
            let moved = source << u32x16::splat(simd, shift.rightwards);
            ends |= moved & tile[shift.mask as usize].get(simd);
        }
        ends & tile[bundle.to].get(simd)
    }
}
