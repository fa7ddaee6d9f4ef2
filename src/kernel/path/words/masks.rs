//! The moves of a small board as sets of cells, for searches that keep a path in a few words.

use std::collections::BTreeMap;

use super::super::demands::open_cells;
use super::super::graph::Graph;
use super::super::problem::PathProblem;
use crate::board::{Bits, Words};
use crate::search::Budget;
use crate::search::job::Halt;

/// The moves that add one stride to a cell's number.
pub struct Shift<const N: usize> {
    pub stride: isize,
    /// The cells that they land on.
    pub targets: Words<N>,
    /// The index of the shift that undoes this one, or the number of shifts.
    pub opposite: usize,
}

pub struct Masks<const N: usize> {
    /// For each cell, where it leads; then, for each cell, what leads to it.
    pub near: Vec<Words<N>>,
    /// The moves, and the moves reversed.
    pub shifts: [Vec<Shift<N>>; 2],
}

impl<const N: usize> Masks<N> {
    pub const CELLS: usize = 64 * N;

    pub fn new(problem: &PathProblem, budget: &Budget) -> Result<Self, Halt> {
        let graph = Graph::new(problem, &open_cells(&problem.model, problem.conditions), budget)?;
        let mut near = vec![Words::default(); 2 * Self::CELLS];
        let mut strides: [BTreeMap<isize, Words<N>>; 2] = Default::default();
        for (from, arc) in graph.onward.pairs() {
            for (side, (from, to)) in [(from, arc.to), (arc.to, from)].into_iter().enumerate() {
                near[side * Self::CELLS + from as usize].insert(to);
                strides[side].entry(to as isize - from as isize).or_default().insert(to);
            }
        }
        let shifts = strides.map(|all| {
            let opposite = |stride: isize| all.keys().position(|&other| other == -stride);
            let shift = |(&stride, &targets)| Shift {
                stride,
                targets,
                opposite: opposite(stride).unwrap_or(all.len()),
            };
            all.iter().map(shift).collect()
        });
        Ok(Self { near, shifts })
    }
}

/// The number of the first cell of a set that has one, found without a branch.
#[inline(always)]
pub fn lowest<const N: usize>(cells: Words<N>) -> usize {
    let from_word = |later, (index, word): (usize, &u64)| {
        std::hint::select_unpredictable(
            *word == 0,
            later,
            64 * index + word.trailing_zeros() as usize,
        )
    };
    cells.0.iter().enumerate().rfold(0, from_word) % (64 * N)
}

/// The set of one cell, made without going through memory.
#[inline(always)]
pub fn only<const N: usize>(cell: usize) -> Words<N> {
    Words(std::array::from_fn(|index| u64::from(index == cell / 64 % N) << (cell % 64)))
}
