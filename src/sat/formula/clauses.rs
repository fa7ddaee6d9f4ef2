//! Writes gates into the solver, as clauses where those are few and else as propagators.

use batsat::{Lit, SolverInterface};
use smallvec::SmallVec;

use super::gates::units;
use super::{Addend, Bit, Formula, Gate};
use crate::sat::propagators::{Propagator, Sum};

/// A sum of no more numbers than this is written as clauses, if it needs only so many.
const FEW_CHAINS: usize = 6;
const FEW_CLAUSES: usize = 16;

type Clause = SmallVec<[Bit; 8]>;

impl Formula<'_> {
    /// The literal that equals a bit.
    #[inline]
    pub fn lit(&mut self, bit: Bit) -> Lit {
        let bit = self.fold(bit);
        let node = bit.node();
        if self.lits[node] == Lit::UNDEF {
            self.lits[node] = Lit::new(self.solver.new_var_default(), true);
            self.bits.push(Bit::of(node));
            if !matches!(self.gates[node], Gate::Input) {
                self.undefined.push(Bit::of(node));
            }
        }
        if bit.is_plain() { self.lits[node] } else { !self.lits[node] }
    }

    pub fn lits(&mut self, bits: &[Bit]) -> Vec<Lit> {
        bits.iter().map(|&bit| self.lit(bit)).collect()
    }

    /// Requires one of some bits.
    pub fn clause(&mut self, bits: impl IntoIterator<Item = Bit>) {
        self.clause_or(Lit::UNDEF, bits);
    }

    /// The same with one more literal, which unlike a bit is never folded away.
    fn clause_or(&mut self, more: Lit, bits: impl IntoIterator<Item = Bit>) {
        let mut own = std::mem::take(&mut self.spare_bits);
        own.clear();
        own.extend(bits.into_iter().map(|bit| self.fold(bit)).filter(|&bit| bit != Bit::FALSE));
        if !own.contains(&Bit::TRUE) {
            let mut lits = std::mem::take(&mut self.spare_lits);
            lits.clear();
            lits.extend(own.iter().map(|&bit| self.lit(bit)));
            if more != Lit::UNDEF {
                lits.push(more);
            } else if let [only] = own[..]
                && only.node() != 0
            {
                self.folded[only.node()] = Bit::constant(only.is_plain());
            }
            self.written += 2 + lits.len();
            self.solver.add_clause_reuse(&mut lits);
            self.spare_lits = lits;
        }
        self.spare_bits = own;
    }

    /// Requires `bit` where `guard` holds.
    pub fn require(&mut self, guard: Bit, bit: Bit) {
        self.require_to(3, guard, bit);
    }

    /// Conjunctions are taken apart only to a depth, since they share their operands.
    fn require_to(&mut self, depth: u32, guard: Bit, bit: Bit) {
        let (guard, bit) = (self.fold(guard), self.fold(bit));
        if guard == Bit::FALSE || bit == Bit::TRUE {
            return;
        }
        match self.gates[bit.node()] {
            _ if self.lits[bit.node()] != Lit::UNDEF || depth == 0 => {
                return self.clause([!guard, bit]);
            }
            Gate::Input => return self.clause([!guard, bit]),
            Gate::All(from, to) if bit.is_plain() => {
                for index in from..to {
                    self.require_to(depth - 1, guard, self.operands[index as usize]);
                }
            }
            Gate::All(from, to) => {
                let operands = self.operands[from as usize..to as usize].iter();
                let clause: Clause = operands.map(|&bit| !bit).chain([!guard]).collect();
                self.clause(clause);
            }
            Gate::AtLeast(..) => {
                let guard = self.lit(guard);
                self.write_threshold(guard, bit);
            }
        }
        if guard == Bit::TRUE && self.lits[bit.node()] == Lit::UNDEF {
            self.folded[bit.node()] = Bit::constant(bit.is_plain());
        } else if guard == Bit::TRUE {
            self.clause([bit]);
        }
    }

    /// Requires, where `guard` holds, that no two of some bits do.
    pub fn at_most_one(&mut self, guard: Bit, bits: &[Bit]) {
        let possible = bits.iter().map(|&bit| !self.fold(bit)).filter(|&bit| bit != Bit::TRUE);
        let (addends, guard) = (units(possible), self.lit(guard));
        self.write_sum(guard, &addends, addends.len() as i64 - 1);
    }

    pub fn exactly_one(&mut self, bits: &[Bit]) {
        self.at_most_one(Bit::TRUE, bits);
        self.clause(bits.iter().copied());
    }

    fn write_threshold(&mut self, guard: Lit, bit: Bit) {
        if let Some((addends, need)) = self.threshold(bit) {
            self.write_sum(guard, &addends, need);
        }
    }

    fn write_sum(&mut self, guard: Lit, addends: &[Addend], need: i64) {
        let chains = addends.chunk_by(|a, b| a.chain == b.chain).take(FEW_CHAINS + 1);
        let chains: SmallVec<[_; 8]> = chains.collect();
        let most = if chains.len() <= 2 { usize::MAX } else { FEW_CLAUSES };
        let mut clauses = SmallVec::new();
        let total = addends.iter().map(|addend| addend.weight).sum();
        if chains.len() <= FEW_CHAINS
            && shortfalls(&chains, (total, need), &mut Clause::new(), &mut clauses, most)
        {
            let escape = if guard == self.lits[0] { Lit::UNDEF } else { !guard };
            for clause in &clauses {
                self.clause_or(escape, clause.iter().copied());
            }
            return;
        }
        let written = |&Addend { bit, chain, weight }| Addend { bit: self.lit(bit), chain, weight };
        let addends = addends.iter().map(written).collect();
        self.add(Sum { guard, addends, need });
    }

    pub fn add(&mut self, propagator: impl Propagator + 'static) {
        self.written += self.propagators.add(Box::new(propagator));
    }

    /// Writes what each gate that has a literal means.
    pub(super) fn define(&mut self) {
        while let Some(bit) = self.undefined.pop() {
            let own = self.lits[bit.node()];
            if let Gate::All(from, to) = self.gates[bit.node()] {
                let operands = Clause::from_slice(&self.operands[from as usize..to as usize]);
                for &operand in &operands {
                    self.clause_or(!own, [operand]);
                }
                self.clause_or(own, operands.iter().map(|&bit| !bit));
            } else {
                self.write_threshold(own, bit);
                self.write_threshold(!own, !bit);
            }
        }
    }
}

/// Lists a clause against each least way in which chains that weigh `total` could fall short of
/// `need`. Returns whether there are no more than `most`.
fn shortfalls(
    chains: &[&[Addend]],
    (total, need): (i64, i64),
    clause: &mut Clause,
    clauses: &mut SmallVec<[Clause; FEW_CLAUSES]>,
    most: usize,
) -> bool {
    if need <= 0 {
        return true;
    } else if total < need {
        clauses.push(clause.clone());
        return clauses.len() <= most;
    }
    let (chain, others) = (chains[0], &chains[1..]);
    let mut held: i64 = chain.iter().map(|addend| addend.weight).sum();
    let rest = total - held;
    let mut is_few = shortfalls(others, (rest, need - held), clause, clauses, most);
    for addend in chain.iter().rev() {
        if !is_few || rest < need - held {
            break;
        }
        held -= addend.weight;
        clause.push(addend.bit);
        is_few = shortfalls(others, (rest, need - held), clause, clauses, most);
        clause.pop();
    }
    is_few
}
