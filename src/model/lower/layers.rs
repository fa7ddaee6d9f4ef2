//! Lowers `NAME`, `NAME[v]` and `NAME(S)` of a layer, to fixed sets and constants.

use std::collections::BTreeSet;

use super::ranges::Movers;
use super::{Lowering, Result};
use crate::board::{Bits, CellSet};
use crate::check::expr::Expr;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Cells, GlyphTest, Number, Term, Text};

impl Lowering<'_> {
    /// The cells that do not show `.`.
    pub(super) fn layer(&mut self, layer: usize) -> Cells {
        let (all, blank) =
            (self.everywhere(), self.showing(layer, Text::Constant(".".into()).into()));
        self.minus(all, blank)
    }

    fn showing(&mut self, layer: usize, constant: Term) -> Cells {
        let test = match constant {
            Term::Text(Text::Constant(text)) => GlyphTest::Text(text),
            Term::Number(Number::Constant(number)) => GlyphTest::Numbers(number, number),
            _ => unreachable!("types are checked"),
        };
        self.settle(Cells::Showing(GlyphTest::Layer(layer, test.into())))
    }

    pub(super) fn holding_glyph(&mut self, layer: usize, shown: &Expr) -> Result<Cells> {
        let wanted = self.term(shown)?;
        if wanted.as_term().is_constant() {
            return Ok(self.showing(layer, wanted));
        }
        self.one_board_only = true;
        let values: Vec<Term> = if let Term::Text(_) = wanted {
            self.board.layer(layer).glyphs().map(|it| Text::Constant(it.into()).into()).collect()
        } else {
            let numbers = self.numbers_of(layer, &self.board.size().everywhere(), shown.span)?;
            let numbers: BTreeSet<_> = numbers.into_iter().flatten().collect();
            numbers.into_iter().map(|number| Number::Constant(number).into()).collect()
        };
        let mut cases = Vec::new();
        for value in values {
            let (wanted, cells) = (self.copy(&wanted), self.showing(layer, value.clone()));
            let is_it = self.equal(wanted, value);
            cases.push(self.only_if(is_it, cells));
            self.afford(0, shown.span)?;
        }
        Ok(self.union(cases))
    }

    pub(super) fn layer_total(&mut self, layer: usize, cells: &Expr, span: Span) -> Result<Number> {
        let cells = self.cells(cells)?;
        let is_under_piece =
            matches!((&cells, &self.movers), (Cells::From | Cells::To, Movers::Piece(_)));
        let region = match cells {
            Cells::Fixed(_) => cells.clone(),
            _ if is_under_piece => self.ground()?,
            _ => self.everywhere(),
        };
        let region = self.peeked(&region);
        let numbers = self.numbers_of(layer, &region, span)?.into_iter();
        let numbers = numbers.map(Option::unwrap_or_default);
        if cells.as_term().is_constant() {
            return self.sum(numbers.map(Number::Constant), span);
        }
        let (numbers, mut parts) = (numbers.collect::<BTreeSet<_>>(), Vec::new());
        for &number in numbers.iter().filter(|&&number| number != 0) {
            let both =
                vec![self.copy_cells(&cells), self.showing(layer, Number::Constant(number).into())];
            let both = self.intersection(both);
            let count = self.count(both);
            parts.push(self.product(count, Number::Constant(number), span)?);
            self.afford(0, span)?;
        }
        let sum = self.sum(parts.into_iter(), span)?;
        Ok(match numbers.first() {
            // This changes no value, but shows that a cost is never 0.
            Some(&least) if least > 0 && self.sizes(&cells).low > 0 => {
                Number::Max(sum.into(), Number::Constant(least).into())
            }
            _ => sum,
        })
    }

    /// What the layer shows on each of some cells, where that is a number.
    fn numbers_of(
        &mut self,
        layer: usize,
        cells: &CellSet,
        span: Span,
    ) -> Result<Vec<Option<i64>>> {
        self.one_board_only = true;
        self.charge(cells.count() as usize / 64);
        self.afford(cells.count() as usize, span)?;
        let layer = self.board.layer(layer);
        let number = |cell| match layer.number_of(layer.id(cell)) {
            Some(i64::MIN | i64::MAX) => {
                Err(Diagnostic::error("overflow", "this number might not fit in 64 bits")
                    .label(span, format!("the layer shows {}", layer.glyph(cell))))
            }
            number => Ok(number),
        };
        cells.cells().map(number).collect()
    }
}
