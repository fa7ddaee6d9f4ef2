//! Makes gates: folded where operands are known, and shared where they are alike.

use std::hash::BuildHasher;

use batsat::Lit;
use foldhash::fast::FixedState;

use super::{Addend, Bit, Formula, Gate};

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Formula<'_> {
    fn push(&mut self, gate: Gate) -> Bit {
        let bit = Bit::of(self.gates.len());
        self.gates.push(gate);
        self.folded.push(bit);
        self.lits.push(Lit::UNDEF);
        bit
    }

    pub fn input(&mut self) -> Bit {
        self.push(Gate::Input)
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (self.fold(a), self.fold(b)) {
            (Bit::TRUE, other) | (other, Bit::TRUE) => other,
            (Bit::FALSE, _) | (_, Bit::FALSE) => Bit::FALSE,
            (a, b) => self.all([a, b]),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn choose(&mut self, test: Bit, then: Bit, otherwise: Bit) -> Bit {
        if then == otherwise {
            return then;
        }
        let (then, otherwise) = (self.or(!test, then), self.or(test, otherwise));
        self.and(then, otherwise)
    }

    pub fn same(&mut self, a: Bit, b: Bit) -> Bit {
        self.choose(a, b, !b)
    }

    pub fn any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.all(bits.into_iter().map(|bit| !bit))
    }

    pub fn all(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        self.conjunction(bits, None)
    }

    /// Has a new input stand for the gate that says that any of some new inputs holds.
    pub fn name_any(&mut self, bits: impl IntoIterator<Item = Bit>, name: Bit) {
        self.conjunction(bits.into_iter().map(|bit| !bit), Some(!name));
    }

    fn conjunction(&mut self, bits: impl IntoIterator<Item = Bit>, name: Option<Bit>) -> Bit {
        let mut own = std::mem::take(&mut self.spare_bits);
        own.clear();
        own.extend(bits.into_iter().map(|bit| self.fold(bit)).filter(|&bit| bit != Bit::TRUE));
        own.sort_unstable();
        own.dedup();
        let bit = match own[..] {
            [] => Bit::TRUE,
            [only] => only,
            [Bit::FALSE, ..] => Bit::FALSE,
            _ if own.windows(2).any(|pair| pair[0] == !pair[1]) => Bit::FALSE,
            _ => {
                let hash = FixedState::default().hash_one(&own) as u32;
                let is_it = |gate| {
                    matches!(gate, Gate::All(from, to)
                        if self.operands[from as usize..to as usize] == own)
                };
                self.find(hash, is_it).unwrap_or_else(|| {
                    let from = self.operands.len() as u32;
                    self.operands.extend(&own);
                    self.share(hash, Gate::All(from, self.operands.len() as u32), name)
                })
            }
        };
        self.spare_bits = own;
        bit
    }

    fn find(&self, hash: u32, is_it: impl Fn(Gate) -> bool) -> Option<Bit> {
        let is_it = |it: &(u32, u32, Bit)| it.0 == hash && is_it(self.gates[it.1 as usize]);
        self.shared.find(spread(hash), is_it).map(|it| self.fold(it.2))
    }

    fn share(&mut self, hash: u32, gate: Gate, name: Option<Bit>) -> Bit {
        let own = self.push(gate);
        let entry = (hash, own.node() as u32, name.unwrap_or(own));
        self.shared.insert_unique(spread(hash), entry, |it| spread(it.0));
        entry.2
    }

    /// Whether the weights of the addends that hold come to `need`.
    pub(super) fn at_least(&mut self, mut addends: Vec<Addend>, mut need: i64) -> Bit {
        addends.retain(|addend| {
            let bit = self.fold(addend.bit);
            need -= if bit == Bit::TRUE { addend.weight } else { 0 };
            bit.node() != 0
        });
        let total: i64 = addends.iter().map(|addend| addend.weight).sum();
        let lightest = addends.iter().map(|addend| addend.weight).min().unwrap_or(0);
        let chains = addends.chunk_by(|a, b| a.chain == b.chain);
        if need <= 0 || total < need {
            Bit::constant(need <= 0)
        } else if lightest >= need {
            self.any(chains.map(|chain| chain[0].bit))
        } else if total - lightest < need {
            self.all(chains.map(|chain| chain[chain.len() - 1].bit))
        } else {
            let hash = FixedState::default().hash_one((&addends, need)) as u32;
            let is_it = |gate| {
                matches!(gate, Gate::AtLeast(from, to, own)
                    if own == need && self.addends[from as usize..to as usize] == addends)
            };
            self.find(hash, is_it).unwrap_or_else(|| {
                let from = self.addends.len() as u32;
                self.addends.extend(addends);
                self.share(hash, Gate::AtLeast(from, self.addends.len() as u32, need), None)
            })
        }
    }

    /// A gate, or its negation, as a sum that must reach a number. `None` for an input.
    pub(super) fn threshold(&self, bit: Bit) -> Option<(Vec<Addend>, i64)> {
        let (mut addends, mut need) = match self.gates[bit.node()] {
            Gate::Input => return None,
            Gate::All(from, to) => {
                let bits = self.operands[from as usize..to as usize].iter().copied();
                (units(bits), i64::from(to - from))
            }
            Gate::AtLeast(from, to, need) => {
                (self.addends[from as usize..to as usize].to_vec(), need)
            }
        };
        if !bit.is_plain() {
            need = negate(&mut addends, need);
        }
        Some((addends, need))
    }
}

/// Turns a sum that must reach `need` into its opposite, and returns what that must reach.
pub(super) fn negate(addends: &mut [Addend], need: i64) -> i64 {
    addends.reverse();
    for addend in &mut *addends {
        addend.bit = !addend.bit;
    }
    addends.iter().map(|addend| addend.weight).sum::<i64>() - need + 1
}

pub(super) fn units(bits: impl Iterator<Item = Bit>) -> Vec<Addend> {
    (0..).zip(bits).map(|(chain, bit)| Addend { bit, chain, weight: 1 }).collect()
}
