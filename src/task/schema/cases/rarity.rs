//! Shows that few places allow a move. Each answer may name too many places, but never too few.

use super::super::mask::{ALWAYS, Formula, Layer, Mask, NEVER, Spot};
use super::super::portals::Witness;
use super::{Sight, Splitter};
use crate::board::{Bits, Offset};
use crate::model::{Cells, FixedId, Truth};

const MAX_WITNESSES: usize = 256;

impl Splitter<'_> {
    /// Holds wherever the condition might, whatever the parts that cannot be seen come to.
    pub fn possible(&mut self, term: &Truth, sight: &Sight) -> Mask {
        let each = |this: &mut Self, part: &Truth| Some(this.possible(part, sight));
        let mask = match term {
            Truth::All(parts) => self.fold(parts, ALWAYS, each),
            Truth::Any(parts) => self.fold(parts, NEVER, each),
            _ => self.truth(term, sight),
        };
        mask.unwrap_or(ALWAYS)
    }

    /// Holds wherever the set might have a cell.
    pub fn inhabited(&mut self, term: &Cells, sight: &Sight) -> Mask {
        let each = |this: &mut Self, part: &Cells| Some(this.inhabited(part, sight));
        let mask = match term {
            Cells::Union(parts) => self.fold(parts, NEVER, each),
            Cells::Intersection(parts) => self.fold(parts, ALWAYS, each),
            Cells::Minus(kept, _) => each(self, kept),
            Cells::If(test, a, b) => self.truth(test, sight).map(|test| {
                let (a, b) = (self.inhabited(a, sight), self.inhabited(b, sight));
                self.masks.choose(test, a, b)
            }),
            _ => self.support(term, sight).filter(Vec::is_empty).map(|_| NEVER),
        };
        mask.unwrap_or(ALWAYS)
    }

    /// Witnesses of which one holds wherever the mask does. The cells `under` are on the grid.
    pub fn witnesses(&mut self, mask: Mask, under: &[Offset]) -> Option<Vec<Witness>> {
        // For each part, those of its failing and those of its holding.
        let mut known = hashbrown::HashMap::<Mask, [Option<Vec<Witness>>; 2]>::new();
        let both = |a: Option<Vec<_>>, b: Option<Vec<_>>| {
            Some([a?, b?].concat()).filter(|all| all.len() <= MAX_WITNESSES)
        };
        for part in self.masks.needed([mask]) {
            let of = |operand: Mask, holds: usize| known[&operand][holds].clone();
            let witnesses = match self.masks.formulas[part] {
                Formula::Constant(holds) => [holds.then(Vec::new), (!holds).then(Vec::new)],
                Formula::Has(Layer::Fixed(cells), Spot::Near(at)) => [true, false].map(|lacks| {
                    let is_rare = (!lacks || under.contains(&at)) && self.is_rare(cells, lacks);
                    is_rare.then(|| vec![Witness { cells, lacks, at }])
                }),
                Formula::Has(..) => [None, None],
                Formula::Not(a) => [of(a, 1), of(a, 0)],
                Formula::And(a, b) => [both(of(a, 0), of(b, 0)), of(a, 1).or(of(b, 1))],
                Formula::Or(a, b) => [of(a, 0).or(of(b, 0)), both(of(a, 1), of(b, 1))],
            };
            known.insert(part, witnesses);
        }
        known[&mask][1].clone()
    }

    /// Whether a set has few cells, or `lacks` few.
    fn is_rare(&mut self, id: FixedId, lacks: bool) -> bool {
        let limit = if lacks { self.model.size().area() + 1 - self.rare } else { self.rare };
        let assumption = (id, limit, self.model.fixed[id].count() < limit);
        let is_needed = self.rare > 0 && self.model.logic.varies(id);
        if is_needed && !self.assumptions.smaller.contains(&assumption) {
            self.assumptions.smaller.push(assumption);
        }
        assumption.2 != lacks
    }
}
