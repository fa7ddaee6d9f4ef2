//! Edges for one or two planes that go no further than the eight places round their start. These
//! are few enough to spell out, so that a front stays in registers and every shift is a constant.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::window::{Window, any, lowered, raised};
use crate::task::schema::Edge;

pub const MAX_PLANES: usize = 2;
/// So that every window of a tile is within a [`Reach`].
pub const MAX_MASKS: usize = 200;

/// A tile's windows and whatever follows them: as many as a byte can index.
pub type Reach = [Window; 256];

pub struct Dense {
    /// Bit `3 * row + column` for each offset that some edge has, counted from `(-1, -1)`.
    used: u16,
    /// By offset, the plane that the edge leaves and the one that it enters: where its mask is.
    masks: [[[u8; MAX_PLANES]; MAX_PLANES]; 9],
    never: u8,
}

impl Dense {
    /// Each edge comes with its mask's index in a tile. `never` is that of an empty window.
    pub fn new(edges: &[(Edge, usize)], never: u8) -> Self {
        let mut dense = Self { used: 0, masks: [[[never; MAX_PLANES]; MAX_PLANES]; 9], never };
        for &(edge, mask) in edges {
            let offset = (3 * (edge.by.row + 1) + edge.by.column + 1) as usize;
            dense.used |= 1 << offset;
            dense.masks[offset][edge.from][edge.to] = mask as u8;
        }
        dense
    }

    /// Where the edges lead from `front`, which must lie in the core.
    #[inline(always)]
    fn step<S: Simd, const PLANES: usize>(
        &self,
        front: [u32x16<S>; PLANES],
        tile: &Reach,
    ) -> [u32x16<S>; PLANES] {
        let mut ends = [u32x16::splat(front[0].simd, 0); PLANES];
        let (mut above, mut below) = (front, front);
        for plane in 0..PLANES {
            (above[plane], below[plane]) = (raised(front[plane]), lowered(front[plane]));
        }
        self.row::<S, PLANES, 3>(front, tile, &mut ends);
        self.row::<S, PLANES, 0>(above, tile, &mut ends);
        self.row::<S, PLANES, 6>(below, tile, &mut ends);
        ends
    }

    #[inline(always)]
    fn row<S: Simd, const PLANES: usize, const FIRST: usize>(
        &self,
        front: [u32x16<S>; PLANES],
        tile: &Reach,
        ends: &mut [u32x16<S>; PLANES],
    ) {
        for column in 0..3 {
            if self.used >> (FIRST + column) & 1 == 0 {
                continue;
            }
            for (bits, masks) in front.into_iter().zip(&self.masks[FIRST + column]) {
                let moved = [bits >> 1, bits, bits << 1][column];
                for (ends, &mask) in ends.iter_mut().zip(masks) {
                    *ends |= moved & tile[usize::from(mask)].get(bits.simd);
                }
            }
        }
    }

    /// Takes up the waiting places, and has those that they lead to wait instead. Returns how many
    /// were taken up in each row, and the union of the new ones.
    #[inline(always)]
    pub fn advance<S: Simd, const PLANES: usize>(
        &self,
        core: u32x16<S>,
        tile: &mut Reach,
        waiting: usize,
    ) -> (u32x16<S>, u32x16<S>) {
        let (simd, zero) = (core.simd, u32x16::splat(core.simd, 0));
        let (mut front, mut open, mut reached, mut next) =
            ([zero; PLANES], [zero; PLANES], zero, zero);
        for plane in 0..PLANES {
            let waiting = tile[(waiting + plane) % 256].get(simd);
            (front[plane], open[plane]) = (waiting & core, tile[plane].get(simd) & !waiting);
            reached += front[plane].count_ones();
        }
        let ends = self.step(front, tile);
        for plane in 0..PLANES {
            tile[plane].set(open[plane]);
            tile[(waiting + plane) % 256].set(ends[plane] & open[plane]);
            next |= ends[plane] & open[plane];
        }
        (reached, next)
    }

    /// Follows the edges from `gained` for as long as they lead to `open` places, and moves those
    /// from the one to the other.
    #[inline(always)]
    pub fn close<S: Simd, const PLANES: usize>(
        &self,
        core: u32x16<S>,
        tile: &mut Reach,
        gained: &mut [Window],
    ) {
        let simd = core.simd;
        let runs: [_; PLANES] = from_fn(|plane| self.masks[5][plane][plane]);
        let (mut front, mut open, mut lanes) = ([core; PLANES], [core; PLANES], [core; PLANES]);
        for plane in 0..PLANES {
            (front[plane], open[plane]) = (gained[plane].get(simd), tile[plane].get(simd));
            lanes[plane] = open[plane] & tile[usize::from(runs[plane])].get(simd);
        }
        let has_runs = runs.iter().any(|&mask| mask != self.never);
        loop {
            let mut changed = u32x16::splat(simd, 0);
            for plane in 0..PLANES {
                // The way back is traced through cores, so nothing may be reached from the margin.
                front[plane] &= core;
                if has_runs {
                    // The carries of a sum follow the edge to the right to the end of each run.
                    let run = lanes[plane] | front[plane];
                    front[plane] |= ((run + front[plane]) ^ run) & run;
                    open[plane] &= !front[plane];
                }
                front[plane] &= core;
            }
            front = self.step(front, tile);
            for plane in 0..PLANES {
                front[plane] &= open[plane];
                open[plane] ^= front[plane];
                changed |= front[plane];
            }
            if !any(changed) {
                break;
            }
        }
        for plane in 0..PLANES {
            gained[plane].set(gained[plane].get(simd) | (tile[plane].get(simd) ^ open[plane]));
            tile[plane].set(open[plane]);
        }
    }
}
