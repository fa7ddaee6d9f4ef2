//! The space of a task whose moves are made by the language's own rules, to check the grounder by.

use std::sync::atomic::Ordering::Relaxed;

use crate::exec::Compiled;
use crate::model::{Position, Refusal};
use crate::search::Limit;
use crate::search::space::{AnySpace, Nature, Space};
use crate::search::successors::Successors;

pub struct ByTheRules<'a>(pub &'a Compiled<'a>);

impl Space for ByTheRules<'_> {
    fn nature(&self) -> Nature {
        let Compiled { layout, model, has_costs, .. } = self.0;
        // A state takes far longer than a compiled one, so batches are kept small.
        let breadth = 256 * model.breadth() as usize;
        Nature {
            width: layout.width,
            breadth,
            has_costs: *has_costs,
            is_reversible: false,
            skips_undoing: false,
        }
    }

    fn fork<'b>(&self) -> AnySpace<'b>
    where
        Self: 'b,
    {
        Box::new(Self(self.0))
    }

    fn expand(
        &mut self,
        keys: &[u64],
        _: Option<&[u32]>,
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        let Compiled { layout, model, budget, fired, has_costs, .. } = self.0;
        let mut position = Position::new(model);
        successors.clear();
        for (parent, key) in keys.chunks_exact(layout.width).enumerate() {
            Successors::reserve(model.breadth() as usize, layout.width, budget)?;
            position.load(&layout.unpack(key));
            for mut candidate in position.candidates() {
                match position.play(&mut candidate) {
                    Ok(undo) => {
                        successors.push(parent, &layout.pack(&position.state()));
                        successors.operators.push(candidate.rule as u32);
                        successors.costs.extend(has_costs.then_some(candidate.cost));
                        position.take_back(&candidate, undo);
                        if let Some(fired) = fired {
                            fired.moves[candidate.rule].store(true, Relaxed);
                        }
                    }
                    Err(Refusal::Pruned(rule)) => {
                        if let Some(fired) = fired {
                            fired.prunes[rule].store(true, Relaxed);
                        }
                    }
                    Err(_) => {}
                }
            }
            budget.spend(0)?;
        }
        Ok(())
    }

    fn goals(&mut self, keys: &[u64], goals: &mut Vec<u32>) {
        let (layout, mut position) = (&self.0.layout, Position::new(&self.0.model));
        let is_goal = |(key, _): &(&[u64], u32)| {
            position.load(&layout.unpack(key));
            position.is_goal()
        };
        *goals =
            keys.chunks_exact(layout.width).zip(0..).filter(is_goal).map(|goal| goal.1).collect();
    }
}
