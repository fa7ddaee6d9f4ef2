//! Runs the solver within the budget, and reads what it found.

use std::cell::Cell;

use batsat::{Callbacks, SolverInterface, lbool};

use super::{Bit, Formula};
use crate::search::{Budget, Limit};

/// The rounds of propagation, each of which counts as a state, between two questions to the budget.
const PERIOD: u64 = 64;

pub(super) struct Interrupt<'a> {
    budget: &'a Budget<'a>,
    rounds: Cell<u64>,
    limit: Cell<Option<Limit>>,
}

impl<'a> Interrupt<'a> {
    pub(super) fn new(budget: &'a Budget<'a>) -> Self {
        Self { budget, rounds: 0.into(), limit: None.into() }
    }
}

impl Drop for Interrupt<'_> {
    fn drop(&mut self) {
        self.budget.record(self.rounds.get() % PERIOD);
    }
}

impl Callbacks for Interrupt<'_> {
    fn stop(&self) -> bool {
        self.rounds.update(|rounds| rounds + 1);
        if self.rounds.get().is_multiple_of(PERIOD) && self.limit.get().is_none() {
            self.limit.set(self.budget.spend(PERIOD).err());
        }
        self.limit.get().is_some()
    }
}

impl Formula<'_> {
    /// Folds what the clauses so far imply into the gates that are yet to be made.
    pub fn simplify(&mut self) {
        self.define();
        self.solver.simplify();
        for lit in &self.solver.proved_at_lvl_0()[self.absorbed..] {
            self.folded[self.bits[lit.var().idx() as usize].node()] = Bit::constant(lit.sign());
            self.absorbed += 1;
        }
    }

    /// Whether there is a solution in which the assumptions hold.
    pub fn solve(&mut self, assumptions: &[Bit]) -> Result<bool, Limit> {
        let assumptions = self.lits(assumptions);
        self.define();
        self.propagators.prepare(self.bits.len());

        let found = self.solver.solve_limited_th(&mut self.propagators, &assumptions);
        self.solver.cb().limit.get().map_or(Ok(found == lbool::TRUE), Err)
    }

    /// Whether a bit holds in the last solution. It must have had a literal by then.
    pub fn found(&self, bit: Bit) -> bool {
        match self.fold(bit) {
            constant @ (Bit::TRUE | Bit::FALSE) => constant == Bit::TRUE,
            _ => (self.solver.value_lit(self.lits[bit.node()]) == lbool::TRUE) == bit.is_plain(),
        }
    }

    /// Bits of the last solution, from among some inputs, that with the assumptions decide all
    /// those inputs: the solver's decisions, for as long as it made them on such inputs.
    pub fn deciding(&self, sorted_inputs: &[Bit]) -> Vec<Bit> {
        let (mut deciding, mut is_implied) = (Vec::new(), true);
        for &(lit, is_decision) in self.propagators.last_trail() {
            let bit = self.bits[lit.var().idx() as usize];
            if is_decision || !is_implied {
                let is_input = sorted_inputs.binary_search(&bit).is_ok();
                deciding.extend(is_input.then_some(bit.is(lit.sign())));
                is_implied &= is_input;
            }
        }
        deciding
    }

    /// How many variables, clauses and conflicts it has had.
    pub fn effort(&self) -> [u64; 3] {
        [self.solver.num_vars().into(), self.solver.num_clauses(), self.solver.num_conflicts()]
    }
}
