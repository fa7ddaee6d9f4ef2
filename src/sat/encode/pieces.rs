//! Pieces laid anywhere: a bit for each that a start could have.

use std::ops::Range;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::groups::is_circuit;
use super::options::obeys;
use super::sets::Set;
use super::{Encoded, Encoder, Rule, Unknown};
use crate::board::Bits;
use crate::model::{Cells, KindId, OverPieces, Placement, Reads, TermRef, Truth};
use crate::sat::formula::{Bit, Bound, Linear, Template};
use crate::search::lists::Lists;

/// Whether a condition looks at nothing but its own piece and the board.
fn is_local(over: &OverPieces<Truth>) -> bool {
    let mut reads = Reads::empty();
    over.body.as_term().walk(&mut |term| {
        if !matches!(term, TermRef::Cells(Cells::Piece(_))) {
            reads |= term.reads_itself();
        }
    });
    Reads::GLYPHS.contains(reads) && is_circuit(&over.body)
}

impl<'a> Encoder<'a> {
    /// Takes out the rules that the choice of options sees to.
    pub(super) fn lay_pieces(&mut self, rules: &mut Vec<Rule<'a>>) -> Encoded<()> {
        let model = self.model;
        let bounds = if model.logic.supplies.is_empty() { Vec::new() } else { self.bounds(rules)? };
        let bounds_of = |kind| -> Vec<&Bound> {
            bounds.iter().filter(|it| it.0.contains(&kind)).map(|it| &it.1).collect()
        };
        let taken = model.covered(model.pieces);
        // Supplies with the same options are one.
        let mut pools = IndexMap::<Vec<Placement>, (i64, i64), FixedState>::default();
        for (index, supply) in model.logic.supplies.iter().enumerate().filter(|it| it.1.most > 0) {
            let room = model.fixed[supply.within].minus(&taken);
            let pool =
                pools.entry(self.options_of(index, &room, &bounds_of(supply.kind))?).or_default();
            *pool = (pool.0 + i64::from(supply.least), pool.1 + i64::from(supply.most));
        }
        let (mut shares, mut owed) = (Vec::new(), 0i64);
        for (pieces, (least, most)) in pools {
            let smallest = pieces.iter().map(|&piece| model.shape(piece).area()).min().unwrap_or(0);
            owed = owed.saturating_add(least.saturating_mul(smallest as i64));
            let mut count = Linear::default();
            for piece in pieces {
                let share = self.formula.input();
                count.add_bit(share, 1);
                shares.push((piece, share));
            }
            let is_enough = self.formula.within(count, least, most);
            self.formula.require(Bit::TRUE, is_enough);
        }
        shares.sort_unstable();
        for sources in shares.chunk_by(|a, b| a.0 == b.0) {
            let mut is_laid = sources[0].1;
            if sources.len() > 1 {
                is_laid = self.formula.input();
                let bits = sources.iter().map(|source| source.1).chain([!is_laid]);
                self.formula.exactly_one(&bits.collect::<Vec<_>>());
            }
            self.options.push((sources[0].0, is_laid));
            self.inputs.push(is_laid);
            self.unknowns.push(Unknown::Piece(sources[0].0));
        }
        self.keep_apart(owed)?;
        for &piece in model.pieces {
            self.formula.clause([Bit::constant(obeys(
                &model,
                piece,
                &bounds_of(model.kind(piece)),
            ))]);
            self.options.push((piece, Bit::TRUE));
        }
        self.options.sort_unstable();
        Ok(())
    }

    /// No cell is under two pieces, and each is under one if the pieces that are owed need them all.
    fn keep_apart(&mut self, owed: i64) -> Encoded<()> {
        let model = self.model;
        let under = self
            .options
            .iter()
            .flat_map(|&(piece, bit)| model.cells(piece).map(move |cell| (cell, bit)));
        let covering = Lists::grouped(model.size().area() as usize, &under);
        let usable = || (0..covering.len()).map(|cell| &covering[cell]).filter(|it| !it.is_empty());
        let spare = usable().count() as i64 - owed;
        self.formula.clause([Bit::constant(spare >= 0)]);
        for bits in usable() {
            self.pause()?;
            self.formula.at_most_one(Bit::TRUE, bits);
            if spare == 0 {
                self.formula.clause(bits.iter().copied());
            }
        }
        if spare > 0 && spare < owed / 4 {
            let mut holes = Linear::default();
            usable().for_each(|bits| holes.add_bit(!self.formula.any(bits.iter().copied()), 1));
            let are_few = self.formula.within(holes, 0, spare);
            self.formula.require(Bit::TRUE, are_few);
        }
        Ok(())
    }

    /// The sums over their own cells that the pieces of some kinds must each reach.
    fn bounds(&mut self, rules: &mut Vec<Rule<'a>>) -> Encoded<Vec<(Range<KindId>, Bound)>> {
        let (mut all, area) = (Vec::new(), self.model.size().area());
        for rule in std::mem::take(rules) {
            if let (Truth::AnyPiece(over), false) = rule
                && is_local(over)
            {
                self.afford(4 * area as usize)?;
                let members: Vec<_> = (0..area).map(|_| self.formula.input()).collect();
                let set = (0..).zip(members.iter().copied()).collect();
                let is_bad =
                    self.with_bound(over.variable, vec![set], |encoder| encoder.truth(&over.body))?;
                let (bounds, say_all) = Template::new(&self.formula, &members, !is_bad).bounds();
                self.formula.charge(bounds.len() * area as usize / 2);
                all.extend(bounds.into_iter().map(|bound| (over.kinds.clone(), bound)));
                if say_all {
                    continue;
                }
            }
            rules.push(rule);
        }
        Ok(all)
    }

    /// Visits each option of some kinds, in reading order, with whether it is laid.
    pub(super) fn each_piece(
        &mut self,
        kinds: &Range<KindId>,
        variable: usize,
        visitor: &mut dyn FnMut(&mut Self, Bit) -> Encoded<()>,
    ) -> Encoded<()> {
        for index in 0..self.options.len() {
            let (piece, is_laid) = self.options[index];
            if kinds.contains(&self.model.kind(piece)) && self.formula.fold(is_laid) != Bit::FALSE {
                let set = Set::of(self.model.cells(piece));
                self.with_bound(variable, vec![set], |encoder| visitor(encoder, is_laid))?;
            }
        }
        Ok(())
    }

    /// The cells under the pieces of some kinds.
    pub(super) fn covered(&mut self, kinds: &Range<KindId>) -> Encoded<Set> {
        let model = self.model;
        let own = self.options.iter().filter(|option| kinds.contains(&model.kind(option.0)));
        let under = own.flat_map(|&(piece, bit)| model.cells(piece).map(move |cell| (cell, bit)));
        self.gathered(under.collect())
    }
}
