//! Plug-ins for tasks on bit boards. They read the rules' stencils and terms, and compile what they
//! learn to routines on the same states.

mod ceiling;
mod dead_ends;
mod distances;
mod estimating;
mod growth;
mod lines;
mod permutations;
mod possible;

use std::sync::OnceLock;

pub use self::ceiling::ceiling;
pub use self::estimating::Estimating;
pub use self::growth::Growth;
pub use self::lines::Lines;
pub use self::permutations::Permutations;
use super::Count;
use crate::exec::bitboard::{Bitboards, Routine};
use crate::exec::program::Machine;
use crate::search::space::{AnySpace, Nature, Space};
use crate::search::successors::{Successors, select};
use crate::search::{Budget, Limit};

/// What the plug-ins have to say of each successor on one board.
pub struct Review<'a> {
    bitboards: Bitboards<'a>,
    budget: &'a Budget<'a>,
    /// Says whether a state is dead. It is not worked out until the search is large enough to pay.
    dead_ends: OnceLock<Option<Routine>>,
    distances: OnceLock<Option<Routine>>,
    pub estimated: Count,
    pub cut: Count,
    pub sorted: Count,
}

struct Reviewed<'a> {
    inner: AnySpace<'a>,
    review: &'a Review<'a>,
    canonical: Option<&'a Routine>,
    machine: Machine,
    values: Vec<u64>,
    indices: Vec<u32>,
}

impl<'a> Review<'a> {
    pub fn new(bitboards: Bitboards<'a>, budget: &'a Budget<'a>) -> Self {
        Self {
            bitboards,
            budget,
            dead_ends: OnceLock::new(),
            distances: OnceLock::new(),
            estimated: Count::default(),
            cut: Count::default(),
            sorted: Count::default(),
        }
    }

    /// The lower bound from the distances of the pieces, if there is one.
    pub fn distances(&self, has_costs: bool) -> Option<Estimating<'_>> {
        let routine = self.distances.get_or_init(|| distances::routine(self.bitboards, has_costs));
        Some(self.estimating(routine.as_ref()?))
    }

    pub fn estimating<'r>(&'r self, routine: &'r Routine) -> Estimating<'r> {
        Estimating::new(routine, &self.estimated, Machine::new(self.budget.tuning.level))
    }

    /// A space without the dead ends, and with canonical forms if a routine gives them.
    pub fn apply(&'a self, inner: AnySpace<'a>, canonical: Option<&'a Routine>) -> AnySpace<'a> {
        let machine = Machine::new(self.budget.tuning.level);
        Box::new(Reviewed {
            inner,
            review: self,
            canonical,
            machine,
            values: vec![],
            indices: vec![],
        })
    }
}

impl Space for Reviewed<'_> {
    fn nature(&self) -> Nature {
        self.inner.nature()
    }

    fn fork<'b>(&self) -> AnySpace<'b>
    where
        Self: 'b,
    {
        let (review, canonical) = (self.review, self.canonical);
        let machine = Machine::new(review.budget.tuning.level);
        Box::new(Reviewed {
            inner: self.inner.fork(),
            review,
            canonical,
            machine,
            values: vec![],
            indices: vec![],
        })
    }

    fn expand(
        &mut self,
        keys: &[u64],
        lasts: Option<&[u32]>,
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        self.inner.expand(keys, lasts, successors)?;
        let (Review { bitboards, budget, dead_ends, cut, sorted, .. }, width) =
            (self.review, self.nature().width);
        let words = bitboards.programs.key.frame.words() as u64;
        if budget.progress().states >= budget.tuning.unreviewed_states * words
            && let Some(routine) = dead_ends.get_or_init(|| dead_ends::routine(*bitboards))
        {
            routine.run(&mut self.machine, (&successors.keys, width), &mut self.values);
            select(&mut self.indices, successors.len(), |at| self.values[at] == 0);
            cut.add(successors.len() - self.indices.len());
            successors.keep(&self.indices, width);
        }
        if self.canonical.is_some() {
            sorted.add(successors.len());
            self.canonical(&successors.keys, &mut successors.canonical);
        }
        Ok(())
    }

    fn goals(&mut self, keys: &[u64], goals: &mut Vec<u32>) {
        self.inner.goals(keys, goals);
    }

    fn canonical(&mut self, keys: &[u64], canonical: &mut Vec<u64>) {
        match self.canonical {
            Some(routine) => {
                routine.run(&mut self.machine, (keys, self.inner.nature().width), canonical);
            }
            None => canonical.clear(),
        }
    }
}
