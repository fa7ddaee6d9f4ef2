//! The space of a task that is compiled for bit boards.

use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

use super::programs::{Maker, Programs, output};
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

    /// The rule of a cheapest move from each state of a path to the next.
    pub fn rules_along(self, path: &[u64], budget: &'a Budget<'a>) -> Vec<Option<usize>> {
        let (width, mut runner, mut moves) =
            (self.programs.key.width, self.space(true, None, budget), Successors::default());
        (runner.groups, runner.tells_rules) = (false, true);
        let mut cheapest = vec![None::<(u64, u32)>; path.len() / width - 1];
        // If a limit stops this, the replay tries every rule.
        if runner.expand(&path[..path.len() - width], None, &mut moves).is_ok() {
            for (index, key) in moves.keys.chunks_exact(width).enumerate() {
                let (parent, own) =
                    (moves.parents[index] as usize, (moves.costs[index], moves.operators[index]));
                if *key == path[(parent + 1) * width..][..width]
                    && cheapest[parent].is_none_or(|known| own < known)
                {
                    cheapest[parent] = Some(own);
                }
            }
        }
        cheapest.into_iter().map(|found| Some(found?.1 as usize)).collect()
    }

    /// `fired` is for a survey.
    pub fn space(
        self,
        has_costs: bool,
        fired: Option<&'a Fired>,
        budget: &'a Budget<'a>,
    ) -> Runner<'a> {
        let groups = fired.is_some() || self.model.logic.query.counts_ways();
        Runner {
            programs: self.programs,
            has_costs,
            groups,
            tells_rules: false,
            fired,
            budget,
            scratch: self.programs.scratch(budget),
        }
    }
}

/// The buffers of one thread, which are kept from board to board.
pub struct Scratch {
    machine: Machine,
    /// By maker, each with its parent as its lane and its variant as its label.
    actions: Vec<Emitted>,
    /// The moves that have yet to be finished, and the words of `moved` in each.
    halfway: Successors,
    moved: Vec<u64>,
    order: Vec<u32>,
    values: Vec<u64>,
}

impl Scratch {
    fn new(budget: &Budget) -> Self {
        let (actions, halfway, moved, order, values) = Default::default();
        Self { machine: Machine::new(budget.tuning.level), actions, halfway, moved, order, values }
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
    /// Whether the successors of each state have to lie together.
    groups: bool,
    /// Whether the operator of a move is its rule, and not just 0.
    tells_rules: bool,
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

/// Fills a register with one word of each of some items of a width.
#[inline(always)]
fn load(register: &mut [u64], items: &[u64], indices: &[u32], (width, word): (usize, u32)) {
    let (items, lanes) = (&items[word as usize..], register.iter_mut().zip(indices));
    lanes.for_each(|(out, &index)| *out = items[index as usize * width]);
}

/// The lanes of a run that are moves.
struct Outcome<'a> {
    machine: &'a Machine,
    program: &'a Program,
    lanes: &'a [u32],
}

impl Outcome<'_> {
    fn column(&self, output: usize) -> impl Iterator<Item = u64> {
        let values = self.machine.output(self.program, output);
        self.lanes.iter().map(|&lane| values[lane as usize % LANES])
    }

    /// Adds so many outputs of each to a list, end to end.
    fn append(&self, list: &mut Vec<u64>, first: usize, count: usize) {
        if count == 1 {
            return list.extend(self.column(first));
        }
        let known = list.len();
        list.resize(known + self.lanes.len() * count, 0);
        for word in 0..count {
            let items = list[known..].chunks_exact_mut(count);
            items.zip(self.column(first + word)).for_each(|(item, value)| item[word] = value);
        }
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

    fn find(&mut self, keys: &[u64]) -> Result<(), Limit> {
        let (Programs { finder, makers, constants, key, .. }, Scratch { machine, actions, .. }) =
            (self.programs, &mut self.scratch);
        actions.resize_with(makers.len(), Emitted::default);
        for list in actions.iter_mut() {
            list.len = 0;
        }
        std::mem::swap(actions, &mut machine.emitted);
        for (keys, first) in keys.chunks(LANES * key.width).zip((0..).step_by(LANES)) {
            run_on(machine, (finder, constants), (keys, key.width), first);
        }
        std::mem::swap(actions, &mut machine.emitted);
        Successors::reserve(actions.iter().map(|list| list.len).sum(), 2 * key.width, self.budget)
    }

    /// Makes the actions of one maker, with their effects as far as it goes.
    fn make(
        &mut self,
        index: usize,
        keys: &[u64],
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        let (Programs { makers, constants, key, moved_words, .. }, width) =
            (self.programs, self.programs.key.width);
        let Scratch { machine, actions, order, moved, .. } = &mut self.scratch;
        let (Maker { program, parameters, rules, .. }, actions) = (&makers[index], &actions[index]);
        for first in (0..actions.len).step_by(LANES) {
            let range = first..actions.len.min(first + LANES);
            let (parents, tags, variants) = (
                &actions.lanes[range.clone()],
                &actions.tags[range.clone()],
                &actions.labels[range],
            );
            let left =
                machine.run(
                    (program, constants),
                    parents.len(),
                    &mut |input, register| match input {
                        Input::Before(word) => load(register, keys, parents, (width, word)),
                        Input::Lane => {
                            let lanes = register.iter_mut().zip(parents.iter().zip(variants));
                            lanes.for_each(|(out, (&parent, &variant))| {
                                *out = u64::from(variant) << 32 | u64::from(parent);
                            });
                        }
                        Input::Parameter(index) => {
                            let values = &parameters[index as usize];
                            for (register, variants) in
                                register.chunks_mut(16).zip(variants.chunks(16))
                            {
                                match variants.first_chunk::<16>() {
                                    Some(all)
                                        if all.iter().fold(0, |differ, variant| {
                                            differ | (variant ^ all[0])
                                        }) == 0 =>
                                    {
                                        register[..16].fill(values[all[0] as usize]);
                                    }
                                    _ => load(register, values, variants, (1, 0)),
                                }
                            }
                        }
                        _ => {
                            register.iter_mut().zip(tags).for_each(|(out, &tag)| *out = tag.into());
                        }
                    },
                );
            let is_move = machine.output(program, output::IS_MOVE);
            select(order, left, |lane| is_move[lane % LANES] != 0);
            let outcome = Outcome { machine, program, lanes: order };
            successors.parents.extend(outcome.column(output::LANE).map(|lane| lane as u32));
            if self.tells_rules {
                successors
                    .operators
                    .extend(outcome.column(output::LANE).map(|lane| rules[(lane >> 32) as usize]));
            }
            outcome.append(&mut successors.keys, output::KEY, key.width);
            outcome.append(moved, output::KEY + key.width, *moved_words);
            outcome.append(&mut successors.costs, output::COST, self.has_costs.into());
            if let Some(fired) = self.fired {
                note(fired, rules, machine, program, left);
            }
            if first > 0 {
                self.budget.spend(0)?;
            }
        }
        Ok(())
    }

    /// Takes the moves that are halfway through the effects that all rules end with.
    fn finish(
        &mut self,
        program: &Program,
        keys: &[u64],
        halfway: &Successors,
        successors: &mut Successors,
    ) {
        let (Programs { constants, moved_words, .. }, width) =
            (self.programs, self.programs.key.width);
        let Scratch { machine, moved, order, .. } = &mut self.scratch;
        for (parents, first) in halfway.parents.chunks(LANES).zip((0..).step_by(LANES)) {
            let left = machine.run((program, constants), parents.len(), &mut |input, register| {
                let (items, width, word) = match input {
                    Input::Before(word) => return load(register, keys, parents, (width, word)),
                    Input::After(word) => (&halfway.keys, width, word),
                    Input::Operand(word) => (&*moved, *moved_words, word),
                    _ => {
                        return register
                            .iter_mut()
                            .zip(first as u64..)
                            .for_each(|(out, lane)| *out = lane);
                    }
                };
                let items = items[first * width..].chunks_exact(width);
                register.iter_mut().zip(items).for_each(|(out, item)| *out = item[word as usize]);
            });
            let is_move = machine.output(program, output::IS_MOVE);
            select(order, left, |lane| is_move[lane % LANES] != 0);
            let outcome = Outcome { machine, program, lanes: order };
            let lanes = || outcome.column(output::LANE).map(|lane| lane as usize);
            successors.parents.extend(lanes().map(|lane| halfway.parents[lane]));
            successors
                .operators
                .extend(lanes().take(halfway.operators.len()).map(|lane| halfway.operators[lane]));
            successors
                .costs
                .extend(lanes().take(halfway.costs.len()).map(|lane| halfway.costs[lane]));
            outcome.append(&mut successors.keys, output::KEY, width);
        }
    }

    fn group_by_parent(&mut self, successors: &mut Successors) {
        let Scratch { halfway: made, order, .. } = &mut self.scratch;
        std::mem::swap(made, successors);
        order.clear();
        order.extend(0..made.len() as u32);
        order.sort_by_key(|&at| made.parents[at as usize]);
        successors.canonical.clear();
        gather(&mut successors.keys, &made.keys, order, self.programs.key.width);
        gather(&mut successors.parents, &made.parents, order, 1);
        gather(&mut successors.costs, &made.costs, order, 1);
    }
}

/// Notes what became of each of the first lanes of a maker's run.
fn note(fired: &Fired, rules: &[u32], machine: &Machine, program: &Program, lanes: usize) {
    let [owners, are_moves, refusals] = [output::LANE, output::IS_MOVE, output::REFUSAL]
        .map(|index| machine.output(program, index));
    for lane in 0..lanes {
        let rule = rules[(owners[lane] >> 32) as usize] as usize;
        let flag = match (are_moves[lane], refusals[lane]) {
            (1.., _) => &fired.moves[rule],
            (_, 0) => continue,
            (_, output::CANCELLED) => &fired.cancelled[rule],
            (_, output::ENDLESS) => &fired.endless[rule],
            (_, prune) => &fired.prunes[prune as usize - 1],
        };
        if !flag.load(Relaxed) {
            flag.store(true, Relaxed);
        }
    }
}

impl Space for Runner<'_> {
    fn nature(&self) -> Nature {
        let (width, breadth) = (self.programs.key.width, self.programs.breadth);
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
        self.find(keys)?;
        self.scratch.moved.clear();
        successors.clear();
        (0..self.programs.makers.len()).try_for_each(|maker| self.make(maker, keys, successors))?;
        if let Some(finisher) = &self.programs.finisher {
            let halfway = std::mem::replace(successors, std::mem::take(&mut self.scratch.halfway));
            successors.clear();
            self.finish(finisher, keys, &halfway, successors);
            self.scratch.halfway = halfway;
        }
        if self.groups {
            self.group_by_parent(successors);
        }
        successors.operators.resize(successors.len(), 0);
        Ok(())
    }

    fn goals(&mut self, keys: &[u64], goals: &mut Vec<u32>) {
        let holds = self.judge(&self.programs.goal, keys);
        goals.clear();
        if holds.iter().fold(0, |any, holds| any | holds) != 0 {
            select(goals, holds.len(), |at| holds[at] != 0);
        }
    }
}
