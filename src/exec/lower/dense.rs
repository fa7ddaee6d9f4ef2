//! Sets as a bit for each cell of a *universe*: a list of the cells that matter.
//!
//! Whatever moves cells, be it a step or a change of numbering, is a list of links between bits, so
//! nothing here knows the shape of the board.

use super::{Lowering, Operand, word_among};
use crate::board::{Bits, Cell, CellSet, Offset};
use crate::exec::arithmetic::Arithmetic;
use crate::exec::layout::{Encoding, SetLayout};
use crate::exec::program::{Binary, FALSE, Node};
use crate::model::{Cells, Number, Placement, Reads, clamped};

/// The links from each cell of one universe to those of another that lie at some offsets from it.
fn links<'a>(
    lowering: &Lowering,
    (from, to): (&'a [Cell], &'a [Cell]),
    offsets: &'a [Offset],
) -> impl Iterator<Item = (usize, usize)> + use<'a> {
    let size = lowering.model.size();
    from.iter().enumerate().flat_map(move |(index, &cell)| {
        offsets
            .iter()
            .filter_map(move |&by| Some((index, to.binary_search(&size.step(cell, by)?).ok()?)))
    })
}

/// The set that a term moves, and by which offsets, if it does just that.
pub fn displacement(term: &Cells) -> Option<(&Cells, Vec<Offset>)> {
    match term {
        Cells::Near(inner) => Some((inner, Offset::ORTHOGONAL.to_vec())),
        Cells::Around(inner) => Some((inner, [Offset::ORTHOGONAL, Offset::DIAGONAL].concat())),
        Cells::Shift(inner, rows, columns) => match (&**rows, &**columns) {
            (&Number::Constant(rows), &Number::Constant(columns)) => {
                Some((inner, vec![clamped(rows, columns)]))
            }
            _ => None,
        },
        _ => None,
    }
}

impl Lowering<'_> {
    /// The cells that a set could have, among some, unless they are too many. On a small board the
    /// sets that are made of pieces all have the same universe, in which steps are cheapest.
    pub(super) fn universe(&self, term: &Cells, among: Option<&CellSet>) -> Option<Vec<Cell>> {
        let area = self.model.size().area();
        if area <= self.tuning.dense_cells.min(256) && term.reads().contains(Reads::KINDS) {
            return Some((0..area).collect());
        }
        let cells = self.possible.cells(&self.model, &self.evaluator, term);
        let cells = among.map(|among| among.intersection(&cells)).unwrap_or(cells);
        (cells.count() <= self.tuning.dense_cells).then(|| cells.cells().collect())
    }

    /// The words of the part of a set that lies in a universe.
    pub(super) fn dense(&mut self, term: &Cells, universe: &[Cell]) -> Option<Vec<Node>> {
        let (layout, words) = (self.layout, universe.len().div_ceil(64));
        if let Some(cells) = self.constant(term) {
            let constants: Vec<u64> =
                universe.chunks(64).map(|some| word_among(cells, some)).collect();
            return Some(constants.into_iter().map(|word| self.builder.constant(word)).collect());
        }
        if Self::is_settled(term.as_term()) {
            let operand = |cells: &[Cell]| self.operand(Operand::Word(term.clone(), cells.into()));
            return (words <= 16).then(|| universe.chunks(64).map(operand).collect());
        }
        if let Some((inner, offsets)) = displacement(term) {
            let size = self.model.size();
            let sources = universe
                .iter()
                .flat_map(|&cell| offsets.iter().filter_map(move |&by| size.step(cell, -by)));
            let sources = self.universe(inner, Some(&sources.collect()))?;
            let (bits, links) =
                (self.dense(inner, &sources)?, links(self, (&sources, universe), &offsets));
            return Some(self.builder.spread(&bits, links, words));
        }
        match term {
            Cells::Union(parts) => self.combined(Binary::Or, parts.iter(), universe),
            Cells::Intersection(parts) => self.combined(Binary::And, parts.iter(), universe),
            Cells::Xor(parts) => self.combined(Binary::Xor, parts.iter(), universe),
            Cells::Minus(a, b) => {
                self.combined(Binary::Without, [&**a, &**b].into_iter(), universe)
            }
            Cells::If(test, yes, no) => {
                let (test, yes, no) =
                    (self.truth(test)?, self.dense(yes, universe)?, self.dense(no, universe)?);
                Some(
                    yes.into_iter()
                        .zip(no)
                        .map(|(yes, no)| self.builder.select(test, yes, no))
                        .collect(),
                )
            }
            Cells::Var(index) => self.stored(&layout.sets[*index], universe, &|cell| vec![cell]),
            Cells::Trail => self.stored(layout.trail(), universe, &|cell| vec![cell]),
            Cells::Kinds(kinds) => {
                self.forms_of(kinds).into_iter().try_fold(vec![FALSE; words], |all, form| {
                    let model = self.model;
                    let cells = |anchor| model.cells(Placement { anchor, form }).collect();
                    let more = self.stored(&layout.forms[form as usize], universe, &cells)?;
                    Some(self.builder.zip(Binary::Or, &all, &more))
                })
            }
            Cells::First(_) | Cells::Reach(..) => {
                let own = self.universe(term, None)?;
                let (bits, links) =
                    (self.searched(term, &own)?, links(self, (&own, universe), &[Offset::ZERO]));
                Some(self.builder.spread(&bits, links, words))
            }
            Cells::At(..) => {
                let cell = self.support(term)?[0];
                let word = |cells: &[Cell]| {
                    self.by_cell(cell, 0, |_, cell| {
                        cells.binary_search(&cell).map_or(0, |bit| 1 << bit)
                    })
                };
                universe.chunks(64).map(word).collect()
            }
            _ => None,
        }
    }

    fn combined<'t>(
        &mut self,
        operation: Binary,
        mut parts: impl Iterator<Item = &'t Cells>,
        universe: &[Cell],
    ) -> Option<Vec<Node>> {
        let first = self.dense(parts.next()?, universe)?;
        parts.try_fold(first, |all, part| {
            self.dense(part, universe).map(|part| self.builder.zip(operation, &all, &part))
        })
    }

    /// `first` or `reach`, in a universe that has all of it.
    fn searched(&mut self, term: &Cells, universe: &[Cell]) -> Option<Vec<Node>> {
        if let Cells::Reach(from, through) = term {
            let (from, through) = (self.dense(from, universe)?, self.dense(through, universe)?);
            let links = links(self, (universe, universe), &Offset::ORTHOGONAL);
            return Some(self.builder.fixed_point(&from, |builder, reached| {
                let near = builder.spread(reached, links, reached.len());
                let grown = near.into_iter().zip(through).zip(reached).map(
                    |((near, through), &reached)| {
                        let more = builder.binary(Binary::And, near, through);
                        builder.binary(Binary::Or, more, reached)
                    },
                );
                grown.collect()
            }));
        }
        let Cells::First(inner) = term else { return None };
        self.dense(inner, universe).map(|words| self.builder.lowest_bit(&words))
    }

    /// The cells that the members of a set of the state stand for.
    fn stored(
        &mut self,
        set: &SetLayout,
        universe: &[Cell],
        cells: &dyn Fn(Cell) -> Vec<Cell>,
    ) -> Option<Vec<Node>> {
        let words = universe.len().div_ceil(64);
        (set.domain.len() * words <= 1 << 18).then_some(())?;
        let bits = set.domain.cells().enumerate().flat_map(|(rank, member)| {
            cells(member)
                .into_iter()
                .filter_map(move |cell| Some((rank, universe.binary_search(&cell).ok()?)))
        });
        match &set.encoding {
            Encoding::Plane(first) => {
                let key: Vec<Node> = (0..(first + set.domain.len()).div_ceil(64))
                    .map(|word| self.word(word))
                    .collect();
                Some(self.builder.spread(&key, bits.map(|(rank, bit)| (first + rank, bit)), words))
            }
            Encoding::List { slots, base } => {
                let mut tables = vec![vec![0; set.domain.len() + 1]; words];
                bits.for_each(|(rank, bit)| {
                    tables[bit / 64][rank + *base as usize] |= 1 << (bit % 64);
                });
                let codes: Vec<Node> = slots.iter().map(|&slot| self.field(slot)).collect();
                let word = |table: Vec<u64>| {
                    let each: Vec<_> = codes
                        .iter()
                        .map(|&code| self.builder.lookup(table.clone(), code))
                        .collect();
                    self.builder.fold(Binary::Or, each)
                };
                Some(tables.into_iter().map(word).collect())
            }
            Encoding::Pooled(_) => None,
        }
    }
}
