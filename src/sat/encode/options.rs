//! Lists the pieces that a supply could lay, less those that a sum over their cells rules out.

use super::{Encoded, Encoder};
use crate::board::{Bits, CellSet, Size};
use crate::model::{Model, Placement};
use crate::sat::formula::Bound;

pub(super) fn obeys(model: &Model, piece: Placement, bounds: &[&Bound]) -> bool {
    let sum =
        |bound: &Bound| model.cells(piece).map(|cell| bound.weights[cell as usize]).sum::<i64>();
    bounds.iter().all(|bound| sum(bound) >= bound.need)
}

/// The sums of a bound's weights above and to the left of each corner.
struct Table {
    sums: Vec<i64>,
    need: i64,
    /// Whether a rectangle that falls short cannot be mended by growing.
    only_falls: bool,
}

impl Table {
    fn new(size: Size, bound: &Bound) -> Self {
        let stride = size.width as usize + 1;
        let mut sums = vec![0; stride * (size.height as usize + 1)];
        for (row, weights) in bound.weights.chunks(stride - 1).enumerate() {
            let mut so_far = 0;
            for (at, weight) in (row * stride + 1..).zip(weights) {
                so_far += weight;
                sums[at + stride] = sums[at] + so_far;
            }
        }
        Self { sums, need: bound.need, only_falls: bound.weights.iter().all(|&weight| weight <= 0) }
    }

    /// For the corners at the left of a rectangle, and its width.
    #[inline(always)]
    fn allows(&self, top: usize, bottom: usize, width: usize) -> bool {
        let sums = &self.sums;
        sums[bottom + width] - sums[bottom] - sums[top + width] + sums[top] >= self.need
    }
}

impl Encoder<'_> {
    /// Sorted.
    pub(super) fn options_of(
        &mut self,
        supply: usize,
        room: &CellSet,
        bounds: &[&Bound],
    ) -> Encoded<Vec<Placement>> {
        let model = self.model;
        if model.logic.supplies[supply].rectangles {
            return self.rectangles(supply, room, bounds);
        }
        let mut options = Vec::new();
        for anchor in room.cells() {
            for &form in &model.mechanics.supplied[supply] {
                let piece = Placement { anchor, form };
                self.pause()?;
                if model.lies_within(piece, room) && obeys(&model, piece, bounds) {
                    self.formula.charge(2 * model.shape(piece).area());
                    options.push(piece);
                }
            }
        }
        options.sort_unstable();
        Ok(options)
    }

    fn rectangles(
        &mut self,
        supply: usize,
        room: &CellSet,
        bounds: &[&Bound],
    ) -> Encoded<Vec<Placement>> {
        let (model, size) = (self.model, self.model.size());
        let (height, width) = (size.height as usize, size.width as usize);
        let mut forms = vec![None; height * width];
        for &form in &model.mechanics.supplied[supply] {
            let far =
                model.mechanics.form(form).shape.offsets().last().copied().unwrap_or_default();
            forms[size.stride(far) as usize] = Some(form);
        }
        let blocked = (0..size.area()).map(|cell| -i64::from(!room.contains(cell)));
        let clear = Bound { weights: blocked.collect(), need: 0 };
        let tables = bounds.iter().copied().chain([&clear]).map(|bound| Table::new(size, bound));
        let (limits, others): (Vec<_>, Vec<_>) = tables.partition(|table| table.only_falls);
        let mut options = Vec::new();
        for anchor in room.cells() {
            let (row, column) = (anchor as usize / width, anchor as usize % width);
            let (top, mut widest) = (row * (width + 1) + column, width - column);
            for rows in 1..=height - row {
                self.pause()?;
                let bottom = top + rows * (width + 1);
                let allow = |tables: &[Table], columns| {
                    tables.iter().all(|it| it.allows(top, bottom, columns))
                };
                while widest > 0 && !allow(&limits, widest) {
                    widest -= 1;
                }
                for columns in (1..=widest).filter(|&columns| allow(&others, columns)) {
                    let Some(form) = forms[(rows - 1) * width + columns - 1] else { continue };
                    let piece = Placement { anchor, form };
                    if model.logic.fences.is_none() || model.lies_within(piece, room) {
                        self.formula.charge(2 * rows * columns);
                        options.push(piece);
                    }
                }
                if widest == 0 {
                    break;
                }
            }
        }
        options.sort_unstable();
        Ok(options)
    }
}
