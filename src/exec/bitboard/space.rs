//! The space of a task that is compiled for bit boards.

use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

use super::actions::TAG_BITS;
use super::programs::{Programs, output};
use super::routine::{evaluate, run_on};
use super::stencil::{Forms, Rank, Recipe};
use crate::exec::Fired;
use crate::exec::program::{Emitted, Input, LANES, Machine, Program};
use crate::model::{FormId, Model, State};
use crate::search::space::{AnySpace, Nature, Space};
use crate::search::successors::{Successors, gather, select};
use crate::search::{Budget, Limit};

/// A board with its programs.
#[derive(Clone, Copy)]
pub struct Bitboards<'a> {
    pub model: Model<'a>,
    pub programs: &'a Programs,
    pub forms: &'a Forms,
    /// The rank of each of the model's forms, and the reverse.
    pub ranks: &'a [Rank],
    pub ids: &'a [FormId],
    pub recipes: &'a [Recipe],
}

impl<'a> Bitboards<'a> {
    pub fn pack(&self, state: &State, keys: &mut Vec<u64>) {
        self.programs.key.pack(state, self.ranks, keys);
    }

    pub fn unpack(&self, key: &[u64]) -> State {
        self.programs.key.unpack(&self.model, key, self.ids)
    }

    /// `fired` is for a survey.
    pub fn space(
        self,
        has_costs: bool,
        fired: Option<&'a Fired>,
        budget: &'a Budget<'a>,
    ) -> Runner<'a> {
        Runner {
            programs: self.programs,
            has_costs,
            fired,
            budget,
            scratch: self.programs.scratch(budget),
        }
    }
}

/// The buffers of one thread, which are kept from board to board.
pub struct Scratch {
    machine: Machine,
    /// By maker.
    actions: Vec<Vec<Emitted>>,
    /// The moves in the order in which they were made, and their order by parent.
    made: Successors,
    order: Vec<u32>,
    firsts: Vec<u32>,
    values: Vec<u64>,
}

impl Scratch {
    fn new(budget: &Budget) -> Self {
        let (actions, made, order, firsts, values) = Default::default();
        Self { machine: Machine::new(budget.tuning.level), actions, made, order, firsts, values }
    }
}

impl Programs {
    fn scratch(&self, budget: &Budget) -> Scratch {
        let spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
        spare.unwrap_or_else(|| Scratch::new(budget))
    }
}

pub struct Runner<'a> {
    programs: &'a Programs,
    has_costs: bool,
    fired: Option<&'a Fired>,
    budget: &'a Budget<'a>,
    scratch: Scratch,
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        let scratch = std::mem::replace(&mut self.scratch, Scratch::new(self.budget));
        self.programs.spare.lock().unwrap_or_else(PoisonError::into_inner).push(scratch);
    }
}

impl Runner<'_> {
    /// The value of the goal or the score in each of some states.
    pub fn judge(&mut self, program: &Program, keys: &[u64]) -> &[u64] {
        let (Programs { key, constants, .. }, Scratch { machine, values, .. }) =
            (self.programs, &mut self.scratch);
        evaluate(machine, (program, constants), (keys, key.width), values);
        values
    }

    /// Lists the actions for each maker, each with its parent as its lane.
    fn find(&mut self, keys: &[u64]) -> Result<(), Limit> {
        let (Programs { finder, targets, makers, constants, .. }, width) =
            (self.programs, self.programs.key.width);
        let Scratch { machine, actions, .. } = &mut self.scratch;
        actions.resize_with(makers.len(), Vec::new);
        actions.iter_mut().for_each(Vec::clear);
        for (keys, first) in keys.chunks(LANES * width).zip((0..).step_by(LANES)) {
            machine.emitted.clear();
            run_on(machine, (finder, constants), keys, width);
            Successors::reserve(machine.emitted.len(), 2 * width, self.budget)?;
            for run in machine.emitted.chunk_by(|a, b| a.target == b.target) {
                let own = run.iter().map(|found| Emitted { lane: found.lane + first, ..*found });
                actions[targets[run[0].target as usize].maker as usize].extend(own);
            }
        }
        Ok(())
    }

    fn make(&mut self, keys: &[u64]) -> Result<(), Limit> {
        let (Programs { targets, makers, constants, .. }, width) =
            (self.programs, self.programs.key.width);
        let Scratch { machine, actions, made, order, .. } = &mut self.scratch;
        let mut meter = self.budget.meter(64);
        made.clear();
        for (maker, actions) in makers.iter().zip(&*actions) {
            for actions in actions.chunks(LANES) {
                meter.pause()?;
                machine.run((&maker.program, constants), actions.len(), &mut |input, register| {
                    let lanes = register.iter_mut().zip(actions);
                    match input {
                        Input::Before(word) => lanes.for_each(|(out, it)| {
                            *out = keys[it.lane as usize * width + word as usize]
                        }),
                        Input::Operand(0) => lanes
                            .for_each(|(out, it)| *out = (it.bit + (it.tag >> TAG_BITS)).into()),
                        Input::Operand(_) => {
                            lanes.for_each(|(out, it)| *out = (it.tag % (1 << TAG_BITS)).into())
                        }
                        Input::Parameter(index) => {
                            let values = &maker.parameters[index as usize];
                            lanes.for_each(|(out, it)| {
                                *out = values[targets[it.target as usize].variant as usize]
                            });
                        }
                        _ => unreachable!("it reads nothing else"),
                    }
                });
                let column = |index| machine.output(&maker.program, index);
                let (lanes, is_move) = (column(output::LANE), column(output::IS_MOVE));
                select(order, actions.len(), |lane| is_move[lane] != 0);
                let action = |&at: &u32| &actions[lanes[at as usize] as usize];
                made.parents.extend(order.iter().map(|at| action(at).lane));
                made.operators.extend(order.iter().map(|at| action(at).target));
                if self.has_costs {
                    made.costs.extend(order.iter().map(|&at| column(output::COST)[at as usize]));
                }
                let first = made.keys.len();
                made.keys.resize(first + order.len() * width, 0);
                for word in 0..width {
                    let (values, keys) =
                        (column(output::KEY + word), made.keys[first..].chunks_exact_mut(width));
                    keys.zip(&*order).for_each(|(key, &at)| key[word] = values[at as usize]);
                }
                for (fired, at) in self
                    .fired
                    .into_iter()
                    .flat_map(|fired| (0..actions.len()).map(move |at| (fired, at)))
                {
                    let rule = targets[action(&(at as u32)).target as usize].rule as usize;
                    let flag = match (is_move[at], column(output::REFUSAL)[at]) {
                        (1.., _) => &fired.moves[rule],
                        (_, 0) => continue,
                        (_, output::CANCELLED) => &fired.cancelled[rule],
                        (_, output::ENDLESS) => &fired.endless[rule],
                        (_, prune) => &fired.prunes[prune as usize - 1],
                    };
                    flag.store(true, Relaxed);
                }
            }
        }
        Ok(())
    }
}

impl Space for Runner<'_> {
    fn nature(&self) -> Nature {
        let Programs { key, targets, .. } = self.programs;
        let (width, breadth) = (key.width, targets.len().min(64));
        Nature {
            width,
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
        Box::new(Self { scratch: self.programs.scratch(self.budget), ..*self })
    }

    fn expand(
        &mut self,
        keys: &[u64],
        _: Option<&[u32]>,
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        let width = self.programs.key.width;
        self.find(keys)?;
        self.make(keys)?;
        let Scratch { made, order, firsts, .. } = &mut self.scratch;
        firsts.clear();
        firsts.resize(keys.len() / width, 0);
        made.parents.iter().for_each(|&parent| firsts[parent as usize] += 1);
        firsts.iter_mut().fold(0, |first, count| first + std::mem::replace(count, first));
        order.resize(made.len(), 0);
        for (&parent, at) in made.parents.iter().zip(0..) {
            order[firsts[parent as usize] as usize] = at;
            firsts[parent as usize] += 1;
        }
        successors.canonical.clear();
        gather(&mut successors.keys, &made.keys, order, width);
        gather(&mut successors.parents, &made.parents, order, 1);
        gather(&mut successors.operators, &made.operators, order, 1);
        gather(&mut successors.costs, &made.costs, order, 1);
        Ok(())
    }

    fn goals(&mut self, keys: &[u64], goals: &mut Vec<u32>) {
        let holds = self.judge(&self.programs.goal, keys);
        select(goals, holds.len(), |at| holds[at] != 0);
    }
}
