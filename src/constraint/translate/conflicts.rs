//! Turns a rule that one piece or two are enough to break into bans and conflicts, by trying them.

use super::Translator;
use super::witness::{Spread, footprint, spread, witness_size};
use crate::board::{Bits, CellSet, Words};
use crate::model::{Cells, Evaluator, Reads, Scene, TermRef, Truth};
use crate::search::Limit;

/// A rule with more pairs to try than this is left to the evaluator.
const MAX_PAIRS: usize = 4_000_000;

impl Translator<'_, '_> {
    /// Whether `breach`, which no solution meets, could be written as conflicts.
    pub(super) fn forbid(&mut self, breach: &Truth) -> Result<bool, Limit> {
        let Some(size) = witness_size(breach, self.model.fixed) else { return Ok(false) };
        if self.evaluator.holds(breach, &self.scene) {
            self.draft.refute();
            return Ok(true);
        }
        let suspects = self.suspects(breach);
        let mut pairs: Vec<_> = suspects.iter().map(|&option| (option, option)).collect();
        if size == 2 && !self.add_pairs(&suspects, spread(breach, 0).as_ref(), &mut pairs) {
            return Ok(false);
        }
        let breaches = if self.model.size().area() <= 256 {
            let evaluator = self.small_evaluator.get_or_init(|| Evaluator::new(self.model));
            self.breaches::<Words<4>>(evaluator, breach, &suspects, pairs)?
        } else {
            self.breaches(&self.evaluator, breach, &suspects, pairs)?
        };
        self.budget.reserve(breaches.len() * 32)?;
        for (one, other) in breaches {
            self.draft.forbid(one, other);
        }
        Ok(true)
    }

    /// The options that could have a part in a breach, in order.
    fn suspects(&self, breach: &Truth) -> Vec<u32> {
        let mut named = vec![false; self.model.logic.kinds.len()];
        breach.as_term().walk(&mut |term| match term {
            TermRef::Cells(Cells::Kinds(kinds)) => named[kinds.clone()].fill(true),
            TermRef::Truth(Truth::AnyPiece(over)) => named[over.kinds.clone()].fill(true),
            _ => {}
        });
        let mut suspects: Vec<u32> = match footprint(breach, self.model) {
            Some(cells) => cells.cells().flat_map(|c| &self.options.covering[c]).copied().collect(),
            None => (0..self.options.choices.len() as u32).collect(),
        };
        suspects.retain(|&option| named[self.kind(option)]);
        suspects.sort_unstable();
        suspects.dedup();
        suspects
    }

    /// Adds the pairs of suspects that have cells within a spread, unless they are too many.
    fn add_pairs(
        &self,
        suspects: &[u32],
        spread: Option<&Spread>,
        pairs: &mut Vec<(u32, u32)>,
    ) -> bool {
        let (size, mut near) = (self.model.size(), Vec::new());
        for (index, &one) in suspects.iter().enumerate() {
            let later = &suspects[index + 1..];
            if let Some(spread) = spread {
                for cell in self.model.cells(self.options.choices[one as usize].piece) {
                    for cell in spread.iter().filter_map(|&by| size.step(cell, by)) {
                        near.extend(
                            self.options.covering[cell].iter().filter(|&&other| other > one),
                        );
                    }
                }
                near.sort_unstable();
                near.dedup();
                near.retain(|other| later.binary_search(other).is_ok());
            } else {
                near.extend(later);
            }
            pairs.extend(near.drain(..).map(|other| (one, other)));
            if pairs.len() > MAX_PAIRS {
                return false;
            }
        }
        true
    }

    /// The pairs that meet `breach` without overlapping. A pair may be one option twice.
    fn breaches<S: Bits>(
        &self,
        evaluator: &Evaluator<S>,
        breach: &Truth,
        suspects: &[u32],
        pairs: Vec<(u32, u32)>,
    ) -> Result<Vec<(u32, u32)>, Limit> {
        let view = |&option: &u32| {
            let cells: CellSet =
                self.model.cells(self.options.choices[option as usize].piece).collect();
            (self.kind(option), S::from_set(&cells))
        };
        let views: Vec<_> = suspects.iter().map(view).collect();
        let view = |option| &views[suspects.partition_point(|&suspect| suspect < option)];
        let mut scene =
            Scene { kinds: vec![S::default(); self.scene.kinds.len()], ..Scene::default() };
        let (reads_pieces, mut meter) =
            (breach.reads().contains(Reads::PIECES), self.budget.meter(1024));
        let mut breaches = Vec::new();
        for (one, other) in pairs {
            meter.pause()?;
            let both = [view(one), view(other)];
            if one != other && both[0].1.meets(&both[1].1) {
                continue;
            }
            for piece in &both[usize::from(one == other)..] {
                scene.kinds[piece.0] = scene.kinds[piece.0].union(&piece.1);
                scene.pieces.extend(reads_pieces.then(|| (*piece).clone()));
            }
            breaches.extend(evaluator.holds(breach, &scene).then_some((one, other)));
            scene.pieces.clear();
            for (kind, _) in both {
                scene.kinds[*kind] = S::default();
            }
        }
        Ok(breaches)
    }
}
