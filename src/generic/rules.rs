//! The space of a task whose moves are made by the language's own rules: to check the compiled
//! moves by, and for the few tasks that cannot be compiled.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;

use crate::exec::Fired;
use crate::model::{Model, Position, Refusal, State};
use crate::search::space::{AnySpace, Nature, Space};
use crate::search::successors::{Successors, select};
use crate::search::{Budget, Limit};

type States = IndexSet<State, foldhash::fast::FixedState>;

/// The states so far. The key of each is its number.
#[derive(Default)]
pub struct Numbered(Mutex<States>);

impl Numbered {
    fn all(&self) -> MutexGuard<'_, States> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn number(&self, state: State) -> u64 {
        self.all().insert_full(state).0 as u64
    }

    pub fn state(&self, number: u64) -> State {
        self.all()[number as usize].clone()
    }
}

#[derive(Clone, Copy)]
pub struct ByTheRules<'a> {
    pub states: &'a Numbered,
    pub model: &'a Model<'a>,
    pub budget: &'a Budget<'a>,
    pub fired: Option<&'a Fired>,
    pub has_costs: bool,
}

impl Space for ByTheRules<'_> {
    fn nature(&self) -> Nature {
        // A state takes far longer than a compiled one, so batches are kept small.
        let breadth = 256 * self.model.breadth() as usize;
        Nature {
            width: 1,
            breadth,
            has_costs: self.has_costs,
            is_reversible: false,
            skips_undoing: false,
        }
    }

    fn fork<'b>(&self) -> AnySpace<'b>
    where
        Self: 'b,
    {
        Box::new(*self)
    }

    fn expand(
        &mut self,
        keys: &[u64],
        _: Option<&[u32]>,
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        let Self { states, model, budget, fired, has_costs } = *self;
        let mut position = Position::new(model);
        successors.clear();
        for (parent, &key) in keys.iter().enumerate() {
            Successors::reserve(model.breadth() as usize, 1, budget)?;
            position.load(&states.state(key));
            for mut candidate in position.candidates() {
                let (rule, played) = (candidate.rule, position.play(&mut candidate));
                let flag = fired.and_then(|fired| match played {
                    Ok(_) => Some(&fired.moves[rule]),
                    Err(Refusal::Pruned(prune)) => Some(&fired.prunes[prune]),
                    Err(Refusal::Cancelled) => Some(&fired.cancelled[rule]),
                    Err(Refusal::Endless) => Some(&fired.endless[rule]),
                    Err(_) => None,
                });
                flag.inspect(|flag| flag.store(true, Relaxed));
                if let Ok(undo) = played {
                    successors.push(parent, &[states.number(position.state())]);
                    successors.operators.push(rule as u32);
                    successors.costs.extend(has_costs.then_some(candidate.cost));
                    position.take_back(&candidate, undo);
                }
            }
            budget.spend(0)?;
        }
        Ok(())
    }

    fn goals(&mut self, keys: &[u64], goals: &mut Vec<u32>) {
        let mut position = Position::new(self.model);
        select(goals, keys.len(), |at| {
            position.load(&self.states.state(keys[at]));
            position.is_goal()
        });
    }
}
