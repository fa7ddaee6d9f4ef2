//! A circuit over unknown bits, and the clause-learning solver that it is written into.
//!
//! Gates are shared and folded as they are made. One reaches the solver only when a clause or a
//! propagator names it, so a rule at the top becomes clauses without a variable of its own.

mod clauses;
mod gates;
mod linear;
mod solving;
mod template;

use std::ops::Not;

use batsat::{Lit, Solver, SolverInterface, SolverOpts};
use hashbrown::HashTable;

pub use self::linear::{IntId, Linear};
use self::solving::Interrupt;
pub use self::template::{Bound, Input, Probe, Template};
use super::propagators::Propagators;
use crate::search::Budget;

/// The output of a gate, or its negation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(u32);

impl Bit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn constant(holds: bool) -> Self {
        Self::TRUE.is(holds)
    }

    /// Itself if `holds`, else its negation.
    pub fn is(self, holds: bool) -> Self {
        Self(self.0 ^ u32::from(!holds))
    }

    fn of(node: usize) -> Self {
        Self(2 * node as u32)
    }

    fn node(self) -> usize {
        self.0 as usize / 2
    }

    fn is_plain(self) -> bool {
        self.0 & 1 == 0
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.is(false)
    }
}

/// A bit with a positive weight. Neighbours in one chain are the steps of one number: each of them
/// implies the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Addend<B = Bit> {
    pub bit: B,
    pub chain: u32,
    pub weight: i64,
}

/// The numbers are a range of the formula's `operands` or `addends`.
#[derive(Clone, Copy)]
enum Gate {
    Input,
    All(u32, u32),
    AtLeast(u32, u32, i64),
}

pub struct Formula<'a> {
    gates: Vec<Gate>,
    operands: Vec<Bit>,
    addends: Vec<Addend>,
    /// Each gate, with the bit that stands for it.
    shared: HashTable<(u32, u32, Bit)>,
    /// For each gate, its own bit or the constant that it is known to be.
    folded: Vec<Bit>,
    ints: Vec<linear::Int>,
    /// For each gate, its literal, once it has one; and for each variable, its gate.
    lits: Vec<Lit>,
    bits: Vec<Bit>,
    /// The gates that have a literal, but not yet the clauses that define it.
    undefined: Vec<Bit>,
    /// How many of the solver's proven literals `folded` has.
    absorbed: usize,
    solver: Solver<Interrupt<'a>>,
    pub propagators: Propagators,
    /// The literals of all clauses and propagators together.
    written: usize,
    spare_bits: Vec<Bit>,
    spare_lits: Vec<Lit>,
}

impl<'a> Formula<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        // Early restarts cut short the long runs that a few boards would otherwise take.
        let options =
            SolverOpts { min_learnts_lim: 2000, restart_first: 8, ..SolverOpts::default() };
        let mut solver = Solver::new(options, Interrupt::new(budget));
        let truths = [(); 2].map(|()| {
            let truth = Lit::new(solver.new_var_default(), true);
            solver.add_clause_reuse(&mut vec![truth]);
            truth
        });
        Self {
            gates: vec![Gate::Input],
            operands: Vec::new(),
            addends: Vec::new(),
            shared: HashTable::new(),
            folded: vec![Bit::TRUE],
            ints: Vec::new(),
            lits: vec![truths[0]],
            bits: vec![Bit::TRUE; 2],
            undefined: Vec::new(),
            absorbed: 0,
            solver,
            propagators: Propagators::new(truths.map(Not::not)),
            written: 0,
            spare_bits: Vec::new(),
            spare_lits: Vec::new(),
        }
    }

    /// A measure of the memory that it takes, in units of some tens of bytes.
    pub fn size(&self) -> usize {
        2 * self.gates.len() + self.operands.len() / 4 + self.addends.len() / 2 + self.written / 2
    }

    /// Counts memory that is kept beside it.
    pub fn charge(&mut self, units: usize) {
        self.written += 2 * units;
    }

    /// The constant that a bit is known to be, or else the bit.
    #[inline]
    pub fn fold(&self, bit: Bit) -> Bit {
        self.folded[bit.node()].is(bit.is_plain())
    }
}
