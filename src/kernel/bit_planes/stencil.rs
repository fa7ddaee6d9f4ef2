//! Decides masks for all the places of a window at once.

use fearless_simd::prelude::*;
use fearless_simd::{u32x16, u64x8};
use indexmap::IndexMap;

use super::window::{ROWS, Window};
use crate::board::{CellSet, Offset};
use crate::model::Model;
use crate::task::schema::{Extent, Formula, Layer, Mask, Masks, Spot};

/// The offsets that one read of a layer serves lie in a square of this side.
const BLOCK: i32 = 16;

/// A formula whose operands are indices into the values.
#[derive(Clone, Copy)]
enum Gate {
    Constant(bool),
    Not(usize),
    And(usize, usize),
    Or(usize, usize),
}

/// Looks at one layer at several offsets that lie close together.
struct Read {
    layer: Layer,
    corner: Offset,
    rows: usize,
    /// The value to set, and its offset from the corner.
    probes: Vec<(usize, Offset)>,
}

pub struct Stencil {
    reads: Vec<Read>,
    gates: Vec<(usize, Gate)>,
    outputs: Vec<usize>,
    /// The masks that it decides on the way, in the order of the values.
    pub needed: Vec<Mask>,
}

impl Stencil {
    pub fn new(masks: &Masks, wanted: &[Mask]) -> Self {
        let needed = masks.needed(wanted.iter().copied());
        let value = |mask: Mask| needed.partition_point(|&other| other < mask);
        let (mut blocks, mut gates) = (IndexMap::<_, Vec<_>>::new(), Vec::new());
        for (index, &mask) in needed.iter().enumerate() {
            let gate = match masks.formulas[mask] {
                Formula::Has(_, Spot::Mapped(_)) => unreachable!("such schemas are not tiled"),
                Formula::Has(layer, Spot::Near(at)) => {
                    let block = [at.row, at.column].map(|x| (x + BLOCK / 2).div_euclid(BLOCK));
                    blocks.entry((layer, block)).or_default().push((index, at));
                    continue;
                }
                Formula::Constant(holds) => Gate::Constant(holds),
                Formula::Not(a) => Gate::Not(value(a)),
                Formula::And(a, b) => Gate::And(value(a), value(b)),
                Formula::Or(a, b) => Gate::Or(value(a), value(b)),
            };
            gates.push((index, gate));
        }
        let reads = blocks.into_iter().map(|((layer, _), probes)| {
            let extent: Extent = probes.iter().map(|probe| probe.1).collect();
            let probes = probes.into_iter().map(|(index, at)| (index, at - extent.low)).collect();
            let rows = ROWS + (extent.high.row - extent.low.row) as usize;
            Read { layer, corner: extent.low, rows, probes }
        });
        let outputs = wanted.iter().map(|&mask| value(mask)).collect();
        Self { reads: reads.collect(), gates, outputs, needed }
    }

    /// Writes to `out` where each wanted mask holds in the window whose top left is `corner`.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        (model, masks): (&Model, &Masks),
        corner: Offset,
        values: &mut Vec<Window>,
        out: &mut [Window],
    ) {
        if values.len() < self.needed.len() {
            values.resize(self.needed.len(), Window::EMPTY);
        }
        let mut rows = [0; ROWS + BLOCK as usize];
        for read in &self.reads {
            cut_out(model, masks, read.layer, corner + read.corner, &mut rows[..read.rows]);
            for &(index, at) in &read.probes {
                let (top, bottom) = rows[at.row as usize..][..ROWS].split_at(ROWS / 2);
                let top = u64x8::from_slice(simd, top) >> at.column as u32;
                values[index].set(top.narrow(u64x8::from_slice(simd, bottom) >> at.column as u32));
            }
        }
        for &(index, gate) in &self.gates {
            let bits = match gate {
                Gate::Constant(holds) => u32x16::splat(simd, if holds { !0 } else { 0 }),
                Gate::Not(a) => !values[a].get(simd),
                Gate::And(a, b) => values[a].get(simd) & values[b].get(simd),
                Gate::Or(a, b) => values[a].get(simd) | values[b].get(simd),
            };
            values[index].set(bits);
        }
        for (out, &index) in out.iter_mut().zip(&self.outputs) {
            *out = values[index];
        }
    }
}

/// Fills `rows` with the 64 columns of a layer that begin at `corner`.
#[inline(always)]
fn cut_out(model: &Model, masks: &Masks, layer: Layer, corner: Offset, rows: &mut [u64]) {
    let (height, width) = (model.size().height as i32, model.size().width as i32);
    let below = |column: i32| ((1u128 << (column - corner.column).clamp(0, 64)) - 1) as u64;
    let on_grid = below(width) & !below(0);
    let (cells, inverted) = masks.cells(layer, model);
    let flip = if inverted { !0 } else { 0 };
    let (span, words) = cells.map_or((0..0, &[][..]), CellSet::window);
    let word = |index: i64| words.get(index as usize).copied().unwrap_or(0);
    let mut first = i64::from(corner.row) * i64::from(width) + i64::from(corner.column);
    first -= 64 * span.start as i64;
    for (row, bits) in (corner.row..).zip(rows) {
        let pair = u128::from(word((first >> 6) + 1)) << 64 | u128::from(word(first >> 6));
        let shown = if (0..height).contains(&row) { on_grid } else { 0 };
        *bits = ((pair >> (first & 63)) as u64 ^ flip) & shown;
        first += i64::from(width);
    }
}
