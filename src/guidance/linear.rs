//! Linear algebra over GF(2), on the bits that operators only ever toggle.
//!
//! The operators that a solution uses an odd number of times add up to the difference between its
//! first and last states. So a difference that is no sum of operators cannot be made, and one that
//! is takes at least as many moves as its shortest such sum has terms.

use std::sync::Arc;

use super::GroundTask;
use crate::exec::Operators;
use crate::exec::layout::Encoding;
use crate::model::VarSlot;
use crate::search::space::{DEAD, Heuristic};
use crate::search::successors::Successors;

/// A lower bound tries every way to write nothing as a sum, so they must be few.
const MOST_NULLITY: usize = 10;

pub struct LinearSystem {
    /// The bits of a state that it looks at.
    mask: Vec<u64>,
    /// A row is the bits of a state, and then a bit for each operator in their sum. These are in
    /// echelon form, each after the word and the bit that it leads with.
    basis: Vec<(usize, u64, Vec<u64>)>,
    /// The sums of operators that change nothing, if they are few enough to keep.
    kernel: Option<Vec<Vec<u64>>>,
    row_length: usize,
}

fn add(row: &mut [u64], other: &[u64]) {
    row.iter_mut().zip(other).for_each(|(word, other)| *word ^= other);
}

/// The bits that no assignment writes.
pub fn toggled_bits(task: GroundTask) -> Vec<u64> {
    let (layout, logic) = (&task.compiled.layout, task.compiled.model.logic);
    let assigned =
        task.compiled.grounder.clauses.residuals.iter().flat_map(|residual| &residual.set);
    let is_assigned =
        |index| assigned.clone().any(|set| logic.vars[set.0].slot == VarSlot::Cells { index });
    let sets = (0..layout.sets.len() - 1)
        .filter(|&index| !is_assigned(index))
        .map(|index| &layout.sets[index]);
    let mut bits = vec![0; layout.width];
    for set in layout.forms.iter().chain(sets) {
        let fields = match &set.encoding {
            Encoding::Plane(first) => set.chunks(*first, 64).map(|chunk| chunk.0).collect(),
            Encoding::List { slots, .. } => slots.clone(),
            Encoding::Pooled(_) => Vec::new(),
        };
        for field in fields {
            field.set(&mut bits, field.mask);
        }
    }
    bits
}

impl LinearSystem {
    /// The operators are toggles, and the mask lies within the [`toggled_bits`].
    pub fn new(operators: &Operators, mask: Vec<u64>) -> Self {
        let width = mask.len();
        let masked =
            |toggles: &[u64]| toggles.iter().zip(&mask).map(|(bits, mask)| bits & mask).collect();
        let mut rows: Vec<Vec<u64>> = operators.toggles.chunks_exact(width).map(masked).collect();
        rows.sort_unstable();
        rows.dedup();
        rows.retain(|row| row.iter().any(|&word| word != 0));
        let keeps_sums = rows.len() <= 64 * width + MOST_NULLITY;
        let row_length = width + if keeps_sums { rows.len().div_ceil(64) } else { 0 };
        let (mut system, mut kernel) =
            (Self { mask, basis: Vec::new(), kernel: None, row_length }, Vec::new());
        for (index, mut row) in rows.into_iter().enumerate() {
            row.resize(row_length, 0);
            if keeps_sums {
                row[width + index / 64] = 1 << (index % 64);
            }
            system.reduce(&mut row);
            match row[..width].iter().position(|&word| word != 0) {
                Some(word) => system.basis.push((word, row[word] & row[word].wrapping_neg(), row)),
                None => kernel.push(row),
            }
        }
        system.kernel = (keeps_sums && kernel.len() <= MOST_NULLITY).then_some(kernel);
        system
    }

    fn reduce(&self, row: &mut [u64]) {
        for (word, bit, base) in &self.basis {
            if row[*word] & bit != 0 {
                add(row, base);
            }
        }
    }

    /// Makes `row` a sum of operators that leads from one state to the other, if there is one.
    pub fn solve(&self, from: &[u64], to: &[u64], row: &mut Vec<u64>) -> bool {
        row.clear();
        row.extend(
            from.iter().zip(to).zip(&self.mask).map(|((from, to), mask)| (from ^ to) & mask),
        );
        row.resize(self.row_length, 0);
        self.reduce(row);
        row[..self.mask.len()].iter().all(|&word| word == 0)
    }

    /// A lower bound, if the system has few solutions. It must look only at bits that the goal fixes.
    pub fn heuristic(self, task: GroundTask) -> Option<FewestToggles> {
        let cost = task.ground.operators.iter().map(|listed| listed.operator.cost).min()?;
        (self.kernel.is_some() && cost > 0).then(|| FewestToggles {
            task,
            system: self.into(),
            cost,
        })
    }
}

#[derive(Clone)]
pub struct FewestToggles<'a> {
    task: GroundTask<'a>,
    system: Arc<LinearSystem>,
    /// The least of any operator.
    cost: u64,
}

impl Heuristic for FewestToggles<'_> {
    fn fork<'b>(&self) -> Box<dyn Heuristic + 'b>
    where
        Self: 'b,
    {
        Box::new(self.clone())
    }

    fn estimate(&mut self, _: &[u64], successors: &Successors, estimates: &mut [u64]) {
        let (goal, kernel) =
            (&self.task.compiled.goal_bits[1], self.system.kernel.as_deref().unwrap_or_default());
        let (mut row, terms) =
            (Vec::new(), |row: &[u64]| row.iter().map(|word| word.count_ones()).sum::<u32>());
        self.task.counts.estimated.add(estimates.len());
        for (key, estimate) in successors.keys.chunks_exact(goal.len()).zip(estimates) {
            if !self.system.solve(key, goal, &mut row) {
                *estimate = DEAD;
                continue;
            }
            // A Gray code goes through every solution.
            let fewest = (1..1u32 << kernel.len()).fold(terms(&row), |fewest, step| {
                add(&mut row, &kernel[step.trailing_zeros() as usize]);
                fewest.min(terms(&row))
            });
            *estimate += self.cost * u64::from(fewest);
        }
    }
}
