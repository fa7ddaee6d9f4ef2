//! A sum of weights that must reach a number.

use batsat::Lit;
use smallvec::SmallVec;

use super::{Propagated, Propagator, Sort, Trail};
use crate::sat::formula::Addend;

pub struct Sum {
    pub guard: Lit,
    pub addends: Vec<Addend<Lit>>,
    pub need: i64,
}

impl Sum {
    /// Why so much is lost, but for losses that together weigh no more than `spare`.
    fn losses(&self, trail: &Trail, mut spare: i64) -> SmallVec<[Lit; 16]> {
        let mut losses = SmallVec::new();
        for chain in self.addends.chunk_by(|a, b| a.chain == b.chain) {
            let mut lost = chain.iter().filter(|addend| trail.is_false(addend.bit));
            let first = lost.find(|addend| {
                let is_needed = addend.weight > spare;
                spare -= if is_needed { 0 } else { addend.weight };
                is_needed
            });
            losses.extend(first.map(|addend| !addend.bit));
        }
        losses
    }
}

impl Propagator for Sum {
    fn sort(&self) -> Sort {
        Sort::Sum
    }

    fn watches(&self, watch: &mut dyn FnMut(Lit, u32)) {
        watch(self.guard, 0);
        self.addends.iter().for_each(|addend| watch(!addend.bit, 0));
    }

    fn propagate(&mut self, trail: &mut Trail) -> Propagated {
        if trail.is_false(self.guard) {
            return Ok(());
        }
        // What a chain stands to lose with a literal is that literal's weight and all after it.
        let (mut slack, mut chain, mut stake, mut greatest) = (-self.need, u32::MAX, 0, 0);
        for addend in self.addends.iter().rev() {
            stake = if addend.chain == chain { stake } else { 0 };
            chain = addend.chain;
            if !trail.is_false(addend.bit) {
                slack += addend.weight;
                stake += addend.weight;
                greatest = if trail.is_true(addend.bit) { greatest } else { stake.max(greatest) };
            }
        }
        if slack < 0 {
            let losses = self.losses(trail, -slack - 1);
            return trail.deduce(!self.guard, &losses);
        } else if greatest <= slack || !trail.is_true(self.guard) {
            return Ok(());
        }
        let mut losses = self.losses(trail, 0);
        losses.push(self.guard);
        let reason = trail.reason(&losses);
        for chain in self.addends.chunk_by(|a, b| a.chain == b.chain) {
            let mut stake = 0;
            let kept =
                chain.iter().rev().filter(|addend| !trail.is_false(addend.bit)).find(|addend| {
                    stake += addend.weight;
                    stake > slack
                });
            if let Some(addend) = kept {
                trail.imply(addend.bit, reason)?;
            }
        }
        Ok(())
    }
}
