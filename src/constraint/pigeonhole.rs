//! Tightens bounds by counting.
//!
//! If some items split a supply's options between them, their weights add up to the supply's. So
//! each must take what the others cannot: `n` pieces on `n` lines of at most one make every line
//! exact. Once the parts' bounds imply the supply's, the supply is no longer needed.

use super::problem::{Problem, Role};

/// How many ways of splitting each supply are tried.
const FAMILIES: usize = 6;

impl Problem {
    /// The same solutions, with nothing left that is forced, unless there is plainly none.
    pub fn tightened(self) -> Option<Self> {
        let mut problem = self.propagated(false)?;
        let mut changed = false;
        for supply in 0..problem.items.len() {
            let item = problem.items[supply];
            if item.role == Role::Supply && item.counts() && item.high > 1 {
                changed |= problem.share_out(supply as u32);
            }
        }
        if changed { problem.propagated(true) } else { Some(problem) }
    }

    /// Takes from `candidates`, in order, each item that shares no option with those before.
    /// Returns them, and how many options they hold.
    pub fn take_disjoint(&self, candidates: &mut Vec<u32>) -> (Vec<u32>, usize) {
        let (mut used, mut held) = (vec![false; self.options.len()], 0);
        let family = candidates.extract_if(.., |&mut item| {
            let members = self.members[item].iter().map(|member| member.index as usize);
            let is_apart = members.clone().all(|option| !used[option]);
            if is_apart {
                held += members.len();
                members.for_each(|option| used[option] = true);
            }
            is_apart
        });
        (family.collect(), held)
    }

    /// The other counting items that hold only options of `whole`, in order.
    fn parts_of(&self, whole: u32) -> Vec<u32> {
        let mut shared = vec![0; self.items.len()];
        for member in &self.members[whole] {
            self.entries[member.index].iter().for_each(|entry| shared[entry.index as usize] += 1);
        }
        let parts = self.each_item().filter(|&(id, item)| {
            let is_plain = item.counts() && !item.is_score();
            id != whole && is_plain && shared[id as usize] == self.members[id].len()
        });
        parts.map(|(id, _)| id).collect()
    }

    /// Returns whether any bound changed.
    fn share_out(&mut self, supply: u32) -> bool {
        let whole = self.items[supply as usize];
        let (mut parts, mut changed, mut implied) = (self.parts_of(supply), false, false);
        for _ in 0..FAMILIES {
            let (family, held) = self.take_disjoint(&mut parts);
            let sums = |problem: &Self| {
                let parts = family.iter().map(|&part| &problem.items[part as usize]);
                let loose = (problem.members[supply].len() - held) as i64;
                parts.fold((0, loose), |sums, part| (sums.0 + part.low, sums.1 + part.high))
            };
            let (least, most) = sums(self);
            for &part in &family {
                let part = &mut self.items[part as usize];
                let low = part.low.max(whole.low - (most - part.high));
                let high = part.high.min(whole.high - (least - part.low));
                changed |= (low, high) != (part.low, part.high);
                (part.low, part.high) = (low, high);
            }
            let (least, most) = sums(self);
            implied |= whole.low <= least && most <= whole.high;
        }
        if implied {
            let whole = &mut self.items[supply as usize];
            (whole.low, whole.high) = whole.span;
        }
        changed || implied
    }
}
