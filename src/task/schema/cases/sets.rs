//! Sets of cells, seen from the piece: where their cells can be, and a mask for each.

use super::super::mask::{ALWAYS, Layer, Mask, NEVER};
use super::{Sight, Splitter};
use crate::board::{Bits, Offset};
use crate::model::{Cells, Number};

const MAX_SUPPORT: usize = 4096;

impl Splitter<'_> {
    fn offset(&mut self, rows: &Number, columns: &Number, sight: &Sight) -> Option<Offset> {
        let [row, column] = [rows, columns].map(|term| {
            let settled = self.is_settled(term.as_term());
            i16::try_from(settled.then(|| self.evaluator.number(term, &sight.scene))?).ok()
        });
        Some(Offset::new(row?.into(), column?.into()))
    }

    /// Offsets that include those of all the set's cells.
    pub(super) fn support(&mut self, term: &Cells, sight: &Sight) -> Option<Vec<Offset>> {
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
            Cells::Near(inner) | Cells::Around(inner) => {
                let inner = self.support(inner, sight)?;
                neighbours(term)
                    .iter()
                    .flat_map(|&by| inner.iter().map(move |&at| at + by))
                    .collect()
            }
            Cells::Shift(inner, rows, columns) => {
                let by = self.offset(rows, columns, sight)?;
                self.support(inner, sight)?.into_iter().map(|at| at + by).collect()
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
    pub(super) fn member(&mut self, term: &Cells, at: Offset, sight: &Sight) -> Option<Mask> {
        self.visits += 1;
        self.has_room().then_some(())?;
        let member = |this: &mut Self, part: &Cells| this.member(part, at, sight);
        let unclipped = match term {
            Cells::Fixed(id) => return Some(self.masks.has(Layer::Fixed(*id), at)),
            _ if self.is_settled(term.as_term()) => {
                let key = (term.clone(), sight.scene.numbers.clone());
                let layer = *self.made.entry(key).or_insert_with(|| {
                    let cells = self.evaluator.cells(term, &sight.scene);
                    Layer::Made(self.masks.made.insert_full(cells).0)
                });
                return Some(self.masks.has(layer, at));
            }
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
            Cells::Near(inner) | Cells::Around(inner) => {
                self.fold(neighbours(term), NEVER, |this, &by| this.member(inner, at + by, sight))?
            }
            Cells::Shift(inner, rows, columns) => {
                let by = self.offset(rows, columns, sight)?;
                self.member(inner, at - by, sight)?
            }
            Cells::Ahead => sight.cells(term)?.contains(&at).into(),
            _ => return Some(sight.cells(term)?.contains(&at).into()),
        };
        let on_grid = self.masks.has(Layer::Grid, at);
        Some(self.masks.and(unclipped, on_grid))
    }
}

impl Sight {
    fn cells(&self, name: &Cells) -> Option<&[Offset]> {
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
