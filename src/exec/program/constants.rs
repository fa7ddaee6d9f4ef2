//! The values that are the same in every lane, and how those that depend on the board are made.

use super::Binary;

/// An index into the values.
pub type Scalar = u32;

#[derive(Clone, Copy, Debug)]
pub(super) enum Recipe {
    Known(u64),
    /// The caller sets it.
    Given,
    Binary(Binary, [Scalar; 2]),
}

#[derive(Clone, Default)]
pub struct Constants {
    values: Vec<u64>,
    /// In order, for those that are needed and not known.
    steps: Vec<(Scalar, Binary, [Scalar; 2])>,
    /// End to end.
    pub tables: Vec<u64>,
}

impl Constants {
    pub(super) fn new(
        recipes: &[Recipe],
        needed: impl Iterator<Item = Scalar>,
        tables: Vec<u64>,
    ) -> Self {
        let (mut is_needed, mut steps) = (vec![false; recipes.len()], Vec::new());
        needed.for_each(|scalar| is_needed[scalar as usize] = true);
        for (scalar, &recipe) in recipes.iter().enumerate().rev() {
            if let (true, Recipe::Binary(operation, operands)) = (is_needed[scalar], recipe) {
                for operand in operands {
                    is_needed[operand as usize] = true;
                }
                steps.push((scalar as Scalar, operation, operands));
            }
        }
        steps.reverse();
        let known = |recipe: &Recipe| if let Recipe::Known(value) = *recipe { value } else { 0 };
        Self { values: recipes.iter().map(known).collect(), steps, tables }
    }

    #[inline(always)]
    pub fn value(&self, scalar: Scalar) -> u64 {
        self.values[scalar as usize]
    }

    pub fn give(&mut self, scalar: Scalar, value: u64) {
        self.values[scalar as usize] = value;
    }

    /// Works out what follows from those that were given.
    pub fn derive(&mut self) {
        for &(scalar, operation, [a, b]) in &self.steps {
            self.values[scalar as usize] = operation.apply(self.value(a), self.value(b));
        }
    }
}
