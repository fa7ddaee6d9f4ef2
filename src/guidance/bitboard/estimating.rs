//! A routine that gives lower bounds, as a search's heuristic.

use crate::exec::bitboard::Routine;
use crate::exec::program::Machine;
use crate::guidance::Count;
use crate::search::space::Heuristic;
use crate::search::successors::Successors;

pub struct Estimating<'a> {
    routine: &'a Routine,
    count: &'a Count,
    machine: Machine,
    values: Vec<u64>,
}

impl<'a> Estimating<'a> {
    pub fn new(routine: &'a Routine, count: &'a Count, machine: Machine) -> Self {
        Self { routine, count, machine, values: Vec::new() }
    }
}

impl Heuristic for Estimating<'_> {
    fn fork<'b>(&self) -> Box<dyn Heuristic + 'b>
    where
        Self: 'b,
    {
        Box::new(Self::new(self.routine, self.count, Machine::new(self.machine.level)))
    }

    fn estimate(&mut self, _: &[u64], successors: &Successors, estimates: &mut [u64]) {
        if let Some(width) = successors.keys.len().checked_div(successors.len()) {
            self.routine.run(&mut self.machine, (&successors.keys, width), &mut self.values);
            estimates.iter_mut().zip(&self.values).for_each(|(estimate, value)| *estimate += value);
            self.count.add(successors.len());
        }
    }

    fn least_batch(&self) -> usize {
        8
    }
}
