//! Operators as a program uses them, a column for each thing that it needs to know.

use super::Compiled;
use crate::board::CellSet;
use crate::model::{Evaluator, Reads, Scene};
use crate::search::Limit;
use crate::task::ground::{Ground, Operator, Residue};

/// Wider states are changed piece by piece.
const MOST_TOGGLED_WORDS: usize = 16;

#[derive(Default)]
pub struct Operators {
    /// The bits that each toggles, if [`Self::are_toggles`].
    pub toggles: Vec<u64>,
    pub(super) costs: Vec<u64>,
    pub(super) rules: Vec<u32>,
    pub(super) residues: Vec<Residue>,
    /// The residues of them all.
    pub(super) residue: Residue,
    /// For each, those of the prune rules and then those of its clauses, padded to the `stride`.
    pub(super) operands: Vec<u64>,
    pub(super) stride: usize,
    /// Kept only if toggles and operands do not say all.
    pub(super) whole: Vec<Operator>,
    pub are_toggles: bool,
    keeps_whole: bool,
    operands_read: Reads,
    scene: Scene<CellSet>,
}

impl Operators {
    pub fn new(compiled: &Compiled) -> Self {
        let Compiled { layout, clauses, prunes, .. } = compiled;
        let routines = || clauses.iter().chain([prunes]);
        let are_toggles = layout.is_linear() && layout.width <= MOST_TOGGLED_WORDS;
        let interprets =
            routines().any(|routine| routine.interpreted.len() + routine.assigned.len() > 0);
        Self {
            stride: prunes.operands.len()
                + clauses.iter().map(|routine| routine.operands.len()).fold(0, usize::max),
            are_toggles,
            keeps_whole: !are_toggles || interprets || layout.spelled.is_some(),
            operands_read: routines()
                .flat_map(|routine| &routine.operands)
                .map(super::lower::Operand::reads)
                .collect(),
            ..Self::default()
        }
    }

    /// Those of a ground task, with the same indices.
    pub fn of(compiled: &Compiled, ground: &Ground) -> Result<Self, Limit> {
        let mut operators = Self::new(compiled);
        ground
            .operators
            .iter()
            .try_for_each(|listed| operators.push(compiled, &listed.operator).map(drop))?;
        Ok(operators)
    }

    /// Returns its index.
    pub fn push(&mut self, compiled: &Compiled, operator: &Operator) -> Result<u32, Limit> {
        let (model, width, index) = (&compiled.model, compiled.layout.width, self.rules.len());
        compiled.budget.grow(&mut self.costs, 1)?;
        self.costs.push(operator.cost);
        self.rules.push(operator.rule as u32);
        self.residues.push(operator.residue);
        self.residue |= operator.residue;
        if self.are_toggles {
            compiled.budget.grow(&mut self.toggles, width)?;
            self.toggles.resize((index + 1) * width, 0);
            compiled.layout.toggle_bits(operator, &mut self.toggles[index * width..]);
        }
        if self.keeps_whole {
            compiled.budget.grow(&mut self.whole, 1)?;
            self.whole.push(operator.clone());
        }
        if self.stride > 0 && !operator.residue.is_empty() {
            let evaluator = Evaluator::borrowing(model.board, model.fixed);
            operator.describe(model, &mut self.scene, self.operands_read);
            let own = &compiled.clauses[compiled.clauses_of[operator.rule]].operands;
            let operands = compiled.prunes.operands.iter().chain(own);
            self.operands.extend(
                operands
                    .map(|operand| operand.evaluate(&evaluator, &self.scene, model.size().area())),
            );
        }
        self.operands.resize((index + 1) * self.stride, 0);
        Ok(index as u32)
    }
}
