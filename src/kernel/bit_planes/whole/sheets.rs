//! Sheets: a bit for each cell of the board, in reading order. Looking at a layer from every place
//! is a few masked shifts, which are the same on every board of one size.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use hashbrown::HashMap;

use crate::board::{Cell, CellSet, Offset};
use crate::model::Model;
use crate::search::{Budget, Limit};
use crate::task::schema::{Formula, Layer, LineMap, Mask, Masks, Spot, line_map};

/// Where its words begin in the arena. Its bits beyond the last cell may be anything.
pub type Sheet = usize;

/// A layer that is not among the last so many is loaded again.
const RECENT: usize = 64;

/// Words in runs of whole vectors, each of which lies in one cache line.
#[derive(Default)]
struct Arena {
    words: Vec<u64>,
    origin: usize,
    used: usize,
}

impl Arena {
    /// A shift may read this far beyond a sheet, so no other lies there.
    const MARGIN: usize = 16;

    #[inline(always)]
    fn take(&mut self, count: usize, budget: &Budget) -> Result<usize, Limit> {
        let first = self.used + Self::MARGIN;
        self.used = first + count;
        if self.words.len() < self.used + 2 * Self::MARGIN {
            let (length, old) = (self.used + self.used / 4 + 2 * Self::MARGIN, self.origin);
            budget.reserve(8 * length)?;
            self.words.resize(length, 0);
            self.origin = self.words.as_ptr().addr().wrapping_neg() % 64 / 8;
            self.words.copy_within(old..old + first - Self::MARGIN, self.origin);
        }
        Ok(first)
    }
}

/// Gives the cells of a box the bits that lie so many words and bits further on.
struct Shift {
    /// The vectors that the box touches, and where its own bits are among the boxes.
    words: Range<usize>,
    bits: usize,
    by: (isize, u32),
}

/// A formula whose operands are the indices of earlier ones.
#[derive(Clone)]
enum Gate {
    Layer(Layer),
    Shifted(usize, Range<usize>),
    Constant(bool),
    /// With the bits to toggle in each operand, and in the result.
    And([usize; 2], [u64; 3]),
}

/// Serves one [`Masks`], on board after board.
#[derive(Default)]
pub struct Sheets {
    /// Those of one sheet.
    pub words: usize,
    arena: Arena,
    boxes: Arena,
    box_of: HashMap<[Range<i32>; 2], usize>,
    shifts: Vec<Shift>,
    shifts_of: HashMap<Spot, Range<usize>>,
    /// By mask: how to decide it, and its sheet on this board, or 0.
    gates: Vec<Vec<Gate>>,
    decided: Vec<Sheet>,
    layers: Vec<(Layer, Sheet)>,
    operands: Vec<Sheet>,
}

impl Sheets {
    pub fn take_up(&mut self, model: &Model) {
        self.words = (model.size().area() as usize).div_ceil(512) * 8;
        self.arena.used = 0;
        self.decided.fill(0);
        self.layers.clear();
    }

    #[inline(always)]
    pub fn get(&self, sheet: Sheet) -> &[u64] {
        &self.arena.words[self.arena.origin + sheet..][..self.words]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, sheet: Sheet) -> &mut [u64] {
        &mut self.arena.words[self.arena.origin + sheet..][..self.words]
    }

    pub fn has(&self, sheet: Sheet, cell: Cell) -> bool {
        self.get(sheet)[cell as usize / 64] >> (cell % 64) & 1 == 1
    }

    /// The sheet of a mask that has been decided.
    pub fn decided(&self, mask: Mask) -> Sheet {
        self.decided[mask]
    }

    /// A sheet that may hold anything.
    #[inline(always)]
    pub fn take(&mut self, budget: &Budget) -> Result<Sheet, Limit> {
        self.arena.take(self.words, budget)
    }

    /// Changes each vector of a sheet, given those of two others.
    #[inline(always)]
    pub fn combine<S: Simd>(
        &mut self,
        simd: S,
        (into, from): (Sheet, [Sheet; 2]),
        mut combine: impl FnMut(u64x8<S>, u64x8<S>, u64x8<S>) -> u64x8<S>,
    ) {
        let (arena, words) = (&mut self.arena.words[self.arena.origin..], self.words);
        let (own, [a, b]) = apart(arena, into..into + words, from.map(|sheet| (sheet, words)));
        let others = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
        for (own, (a, b)) in own.as_chunks_mut::<8>().0.iter_mut().zip(others) {
            let (a, b) = (u64x8::load_array_ref(simd, a), u64x8::load_array_ref(simd, b));
            combine(u64x8::load_array_ref(simd, own), a, b).store_array(own);
        }
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, sheet: Sheet, word: u64) {
        // Hidden from the optimiser, which would call a function for so few words.
        let vector = u64x8::splat(simd, std::hint::black_box(word));
        self.get_mut(sheet)
            .as_chunks_mut::<8>()
            .0
            .iter_mut()
            .for_each(|own| vector.store_array(own));
    }

    /// Adds to a sheet the places, within a gate if there is one, whose spot another sheet has.
    #[inline(always)]
    pub fn gather<S: Simd>(
        &mut self,
        simd: S,
        (into, from, gate): (Sheet, Sheet, Option<Sheet>),
        shifts: Range<usize>,
    ) {
        let (arena, boxes) =
            (&mut self.arena.words[self.arena.origin..], &self.boxes.words[self.boxes.origin..]);
        for &Shift { ref words, bits, by } in &self.shifts[shifts] {
            // A shift by no bits reads each word twice.
            let (down, up) = (
                u64x8::splat(simd, by.1.into()),
                u64x8::splat(simd, u64::from(by.1.wrapping_neg() % 64)),
            );
            let (source, length) = ((from + words.start).wrapping_add_signed(by.0), words.len());
            let read = [(source, length + 1), (gate.unwrap_or(from) + words.start, length)];
            let (own, [source, open]) = apart(arena, into + words.start..into + words.end, read);
            let sources = source
                .as_chunks::<8>()
                .0
                .iter()
                .zip(source[usize::from(by.1 > 0)..].as_chunks::<8>().0);
            let masks =
                boxes[bits..][..length].as_chunks::<8>().0.iter().zip(open.as_chunks::<8>().0);
            for (own, ((low, high), (within, open))) in
                own.as_chunks_mut::<8>().0.iter_mut().zip(sources.zip(masks))
            {
                let low = u64x8::load_array_ref(simd, low) >> down;
                let high = u64x8::load_array_ref(simd, high) << up;
                let mut added = (low | high) & u64x8::load_array_ref(simd, within);
                if gate.is_some() {
                    added &= u64x8::load_array_ref(simd, open);
                }
                (u64x8::load_array_ref(simd, own) | added).store_array(own);
            }
        }
    }

    /// The shifts that bring a spot to its place.
    pub fn shifts(
        &mut self,
        spot: Spot,
        (model, masks, budget): (&Model, &Masks, &Budget),
    ) -> Result<Range<usize>, Limit> {
        if let Some(known) = self.shifts_of.get(&spot) {
            return Ok(known.clone());
        }
        let (size, first) = (model.size(), self.shifts.len());
        let near = |by: i32, lines: u32| -> LineMap {
            let lines = lines as i32;
            let image = |line: i32| if model.logic.wraps { line.rem_euclid(lines) } else { line };
            line_map(
                (by..by + lines).map(|line| Some(image(line)).filter(|it| (0..lines).contains(it))),
            )
        };
        let [rows, columns] = match spot {
            Spot::Near(at) => [near(at.row, size.height), near(at.column, size.width)],
            Spot::Mapped(index) => masks.maps[index].clone(),
        };
        for (rows, down) in &rows {
            for (columns, right) in &columns {
                let cell = |row: i32, column: i32| row as u32 * size.width + column as u32;
                let cells = cell(rows.start, columns.start)..cell(rows.end - 1, columns.end);
                let words = cells.start as usize / 512 * 8..(cells.end as usize).div_ceil(512) * 8;
                let key = [rows.clone(), columns.clone()];
                if !self.box_of.contains_key(&key) {
                    let bits = self.boxes.take(words.len(), budget)?;
                    let own = &mut self.boxes.words[self.boxes.origin + bits..][..words.len()];
                    own.fill(0);
                    for row in rows.clone() {
                        let run = CellSet::range(cell(row, columns.start)..cell(row, columns.end));
                        run.window().0.for_each(|at| own[at - words.start] |= run.word(at));
                    }
                    self.box_of.insert(key.clone(), bits);
                }
                let by = size.stride(Offset::new(*down, *right));
                let by = (by.div_euclid(64), by.rem_euclid(64) as u32);
                self.shifts.push(Shift { words, bits: self.box_of[&key], by });
            }
        }
        self.shifts_of.insert(spot, first..self.shifts.len());
        Ok(first..self.shifts.len())
    }

    /// Where a mask holds on this board.
    #[inline(always)]
    pub fn decide<S: Simd>(
        &mut self,
        simd: S,
        mask: Mask,
        setting: (&Model, &Masks, &Budget),
    ) -> Result<Sheet, Limit> {
        match self.decided.get(mask) {
            Some(&sheet) if sheet != 0 => Ok(sheet),
            _ => simd.vectorize(
                #[inline(always)]
                || self.work_out(simd, mask, setting),
            ),
        }
    }

    #[inline(always)]
    fn work_out<S: Simd>(
        &mut self,
        simd: S,
        mask: Mask,
        setting @ (_, _, budget): (&Model, &Masks, &Budget),
    ) -> Result<Sheet, Limit> {
        if self.gates.get(mask).is_none_or(Vec::is_empty) {
            self.compile(mask, setting)?;
        }
        let (gates, mut operands) =
            (std::mem::take(&mut self.gates[mask]), std::mem::take(&mut self.operands));
        operands.clear();
        for gate in &gates {
            let Gate::Layer(layer) = *gate else { break };
            operands.push(match self.layers.iter().rev().take(RECENT).find(|it| it.0 == layer) {
                Some(known) => known.1,
                None => self.load(layer, setting)?,
            });
        }
        // The sheets after the result are given back, so that the next mask finds them in the cache.
        let (result, used) = (self.take(budget)?, self.arena.used);
        for (index, gate) in gates.iter().enumerate().skip(operands.len()) {
            let into = if index + 1 == gates.len() { result } else { self.take(budget)? };
            match *gate {
                Gate::Layer(_) => unreachable!("the layers come first"),
                Gate::Constant(holds) => self.fill(simd, into, u64::from(holds).wrapping_neg()),
                Gate::And([a, b], [flip_a, flip_b, flip]) => {
                    let operands = (into, [operands[a], operands[b]]);
                    self.combine(
                        simd,
                        operands,
                        #[inline(always)]
                        |_, a, b| (a ^ flip_a) & (b ^ flip_b) ^ flip,
                    );
                }
                Gate::Shifted(layer, ref shifts) => {
                    self.fill(simd, into, 0);
                    self.gather(simd, (into, operands[layer], None), shifts.clone());
                }
            }
            operands.push(into);
        }
        let sheet = operands[gates.len() - 1];
        (self.arena.used, self.decided[mask]) = (used, sheet);
        (self.gates[mask], self.operands) = (gates, operands);
        Ok(sheet)
    }

    fn compile(&mut self, mask: Mask, setting: (&Model, &Masks, &Budget)) -> Result<(), Limit> {
        let (masks, mut gates, mut index) =
            (setting.1, Vec::new(), HashMap::<Mask, (usize, u64)>::new());
        let (needed, mut layers) = (masks.needed([mask]), HashMap::new());
        for &part in &needed {
            if let Formula::Has(layer, _) = masks.formulas[part] {
                layers.entry(layer).or_insert_with(|| {
                    gates.push(Gate::Layer(layer));
                    gates.len() - 1
                });
            }
        }
        // Each formula is a gate's value with some bits toggled, so a negation costs nothing.
        for part in needed {
            let and = |a: Mask, b: Mask, flip: u64| {
                let ((a, flip_a), (b, flip_b)) = (index[&a], index[&b]);
                Gate::And([a, b], [flip_a ^ flip, flip_b ^ flip, flip])
            };
            let gate = match masks.formulas[part] {
                Formula::Has(layer, Spot::Near(Offset::ZERO)) => {
                    index.insert(part, (layers[&layer], 0));
                    continue;
                }
                Formula::Not(a) if part != mask => {
                    index.insert(part, (index[&a].0, !index[&a].1));
                    continue;
                }
                Formula::Has(layer, spot) => {
                    Gate::Shifted(layers[&layer], self.shifts(spot, setting)?)
                }
                Formula::Constant(holds) => Gate::Constant(holds),
                Formula::Not(a) => Gate::And([index[&a].0; 2], [index[&a].1, index[&a].1, !0]),
                Formula::And(a, b) => and(a, b, 0),
                Formula::Or(a, b) => and(a, b, !0),
            };
            index.insert(part, (gates.len(), 0));
            gates.push(gate);
        }
        self.gates.resize(masks.formulas.len(), Vec::new());
        self.decided.resize(masks.formulas.len(), 0);
        self.gates[mask] = gates;
        Ok(())
    }

    fn load(
        &mut self,
        layer: Layer,
        (model, masks, budget): (&Model, &Masks, &Budget),
    ) -> Result<Sheet, Limit> {
        let (sheet, (cells, inverted)) = (self.take(budget)?, masks.cells(layer, model));
        let (words, area) = (self.get_mut(sheet), model.size().area() as usize);
        words.fill(0);
        if let Some((span, some)) = cells.map(CellSet::window) {
            words[span].copy_from_slice(some);
        }
        if inverted {
            let words = &mut words[..area.div_ceil(64)];
            for word in &mut *words {
                *word = !*word;
            }
            words[words.len() - 1] &= !0 >> (area.wrapping_neg() % 64);
        }
        self.layers.push((layer, sheet));
        Ok(sheet)
    }

    /// The cells that two sheets share. One of them has no bit beyond the last cell.
    #[inline(always)]
    pub fn for_each_shared(&self, a: Sheet, b: Sheet, mut visit: impl FnMut(Cell)) {
        for (at, (a, b)) in (0..).zip(self.get(a).iter().zip(self.get(b))) {
            let mut word = a & b;
            while word != 0 {
                visit(64 * at + word.trailing_zeros());
                word &= word - 1;
            }
        }
    }
}

/// Some words to change, and others to read, which are given by their first and their number.
#[inline(always)]
fn apart(
    words: &mut [u64],
    own: Range<usize>,
    read: [(usize, usize); 2],
) -> (&mut [u64], [&[u64]; 2]) {
    let (before, rest) = words.split_at_mut(own.start);
    let (changed, after) = rest.split_at_mut(own.len());
    let part = |(first, count): (usize, usize)| match first.checked_sub(own.end) {
        Some(first) => &after[first..][..count],
        None => &before[first..][..count],
    };
    (changed, [part(read[0]), part(read[1])])
}
