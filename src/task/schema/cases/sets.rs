//! Sets of cells, seen from the piece: where their cells can be, and a mask for each.

use super::super::mask::{ALWAYS, Layer, Mask, NEVER, Spot};
use super::{MAX_CASES, PLACELESS, Sight, Splitter, vars_read};
use crate::board::{Bits, Offset};
use crate::model::{Cells, Number, clamped};

const MAX_SUPPORT: usize = 4096;

impl Splitter<'_> {
    /// Each offset that two numbers can make, with its mask.
    fn offsets(&mut self, numbers: [&Number; 2], sight: &Sight) -> Option<Vec<(Offset, Mask)>> {
        let (rows, columns) = (self.number(numbers[0], sight)?, self.number(numbers[1], sight)?);
        (rows.len() * columns.len() <= MAX_CASES).then_some(())?;
        let mut offsets = Vec::new();
        for (&row, &first) in &rows {
            for (&column, &second) in &columns {
                offsets.push((clamped(row, column), self.masks.and(first, second)));
            }
        }
        Some(offsets)
    }

    /// The one of least size that leads to the same cell from every place.
    fn shortest(&self, at: Offset) -> Offset {
        let size = self.model.size();
        let round =
            |by: i32, side: u32| (by + side as i32 / 2).rem_euclid(side as i32) - side as i32 / 2;
        let wrapped = Offset::new(round(at.row, size.height), round(at.column, size.width));
        if self.model.logic.wraps { wrapped } else { at }
    }

    /// Holds unless a fence stops a step from the cell at an offset.
    pub fn unfenced(&mut self, at: Offset, by: Offset) -> Mask {
        let Some(fenced) = self.model.geometry().fenced(by) else { return ALWAYS };
        let fenced = self.masks.has(Layer::Fixed(fenced), at);
        self.masks.not(fenced)
    }

    /// A set that is the same wherever the piece is.
    pub(super) fn layer(&mut self, term: &Cells, sight: &Sight) -> Option<Layer> {
        if let Cells::Fixed(id) = term {
            return Some(Layer::Fixed(*id));
        }
        PLACELESS.contains(term.reads()).then_some(())?;
        let numbers = vars_read(term.as_term(), sight);
        if self.varies(term.as_term()) {
            return Some(self.masks.derive(term.clone(), numbers));
        }
        Some(*self.made.entry((term.clone(), numbers)).or_insert_with(|| {
            Layer::Made(self.masks.made.insert_full(self.evaluator.cells(term, &sight.scene)).0)
        }))
    }

    /// Offsets that include those of all the set's cells.
    pub fn support(&mut self, term: &Cells, sight: &Sight) -> Option<Vec<Offset>> {
        let mut cells = match term {
            Cells::Union(parts) | Cells::Xor(parts) => {
                let each: Option<Vec<_>> =
                    parts.iter().map(|part| self.support(part, sight)).collect();
                each?.concat()
            }
            Cells::Intersection(parts) => {
                parts.iter().filter_map(|part| self.support(part, sight)).min_by_key(Vec::len)?
            }
            Cells::Minus(whole, _) => self.support(whole, sight)?,
            Cells::If(_, a, b) => [self.support(a, sight)?, self.support(b, sight)?].concat(),
            Cells::Near(inner) | Cells::Around(inner) if !self.model.logic.wraps => {
                let inner = self.support(inner, sight)?;
                neighbours(term)
                    .iter()
                    .flat_map(|&by| inner.iter().map(move |&at| at + by))
                    .collect()
            }
            Cells::Shift(inner, rows, columns) => {
                let (offsets, inner) =
                    (self.offsets([rows, columns], sight)?, self.support(inner, sight)?);
                let shifted = offsets.iter().flat_map(|it| inner.iter().map(|&at| at + it.0));
                shifted.map(|at| self.shortest(at)).collect()
            }
            Cells::At(row, column) => {
                let Spot::Near(at) = self.mapped([row, column], sight)? else { return None };
                vec![at]
            }
            Cells::Fixed(id)
                if !self.model.logic.varies(*id) && self.model.fixed[*id].is_empty() =>
            {
                Vec::new()
            }
            _ => sight.cells(term)?.to_vec(),
        };
        cells.sort_unstable();
        cells.dedup();
        (cells.len() <= MAX_SUPPORT).then_some(cells)
    }

    /// The mask under which the set has the cell at an offset. It never holds off the grid.
    pub fn member(&mut self, term: &Cells, at: Offset, sight: &Sight) -> Option<Mask> {
        self.assumptions.visits += 4;
        self.has_room().then_some(())?;
        if let Some(layer) = self.layer(term, sight) {
            return Some(self.masks.has(layer, at));
        }
        let member = |this: &mut Self, part: &Cells| this.member(part, at, sight);
        let unclipped = match term {
            Cells::Union(parts) => return self.fold(parts, NEVER, member),
            Cells::Intersection(parts) => return self.fold(parts, ALWAYS, member),
            Cells::Xor(parts) => {
                return parts.iter().try_fold(NEVER, |odd, part| {
                    let (even, flips) = (self.masks.not(odd), member(self, part)?);
                    Some(self.masks.choose(flips, even, odd))
                });
            }
            Cells::Minus(a, b) => {
                let (a, b) = (member(self, a)?, member(self, b)?);
                return Some(self.masks.and_not(a, b));
            }
            Cells::If(test, a, b) => {
                let (test, a, b) = (self.truth(test, sight)?, member(self, a)?, member(self, b)?);
                return Some(self.masks.choose(test, a, b));
            }
            Cells::Near(inner) | Cells::Around(inner) if !self.model.logic.wraps => {
                self.fold(neighbours(term), NEVER, |this, &by| this.member(inner, at + by, sight))?
            }
            Cells::Shift(inner, rows, columns) => {
                let offsets = self.offsets([rows, columns], sight)?;
                self.fold(&offsets, NEVER, |this, &(by, case)| {
                    let member = this.shifted(inner, by, at, sight)?;
                    Some(this.masks.and(case, member))
                })?
            }
            Cells::At(..) => (self.support(term, sight)? == [at]).into(),
            Cells::Ahead if sight.cells(term)?.contains(&at) => {
                self.unfenced(at - sight.heading, sight.heading)
            }
            _ => return Some(sight.cells(term)?.contains(&at).into()),
        };
        let on_grid = self.masks.has(Layer::Grid, at);
        Some(self.masks.and(unclipped, on_grid))
    }

    /// The same for a set that is shifted, if that cell is on the grid.
    fn shifted(&mut self, term: &Cells, by: Offset, at: Offset, sight: &Sight) -> Option<Mask> {
        let member = self.member(term, self.shortest(at - by), sight)?;
        if !self.model.logic.wraps || member == NEVER {
            return Some(member);
        }
        // Offsets go round the rim, but a shift does not.
        let kept =
            self.evaluator.shift(self.evaluator.everywhere(), by.row.into(), by.column.into());
        let kept = Layer::Made(self.masks.made.insert_full(kept).0);
        let kept = self.masks.has(kept, at);
        self.assumptions.visits += self.model.size().area() as usize / 8;
        Some(self.masks.and(member, kept))
    }
}

impl Sight {
    pub(super) fn cells(&self, name: &Cells) -> Option<&[Offset]> {
        match name {
            Cells::Kinds(kinds) if !kinds.contains(&self.kind) => Some(&[]),
            Cells::Kinds(_) | Cells::Piece(_) => self.piece.as_deref(),
            Cells::From => self.from.as_deref(),
            Cells::To => self.to.as_deref(),
            Cells::Entered => self.entered.as_deref(),
            Cells::Ahead => self.ahead.as_deref(),
            _ => None,
        }
    }
}

fn neighbours(term: &Cells) -> &'static [Offset] {
    const ALL: &[Offset] = [Offset::ORTHOGONAL, Offset::DIAGONAL].as_flattened();
    if matches!(term, Cells::Near(_)) { &ALL[..4] } else { ALL }
}
