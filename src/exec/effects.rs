//! Applies matched operators to a batch of states, and judges states.

use std::sync::atomic::Ordering::Relaxed;

use super::lower::{Routine, word_of};
use super::program::{Input, LANES, Machine};
use super::{Compiled, Operators};
use crate::board::{Bits, CellSet};
use crate::model::{Evaluator, Reads, Scene, TermRef, Value};
use crate::search::Limit;
use crate::search::successors::{Successors, gather, select};
use crate::task::ground::{Residue, show_pieces};

/// Shows states to the terms that have no instructions.
pub(super) struct Interpreter<'a> {
    compiled: &'a Compiled<'a>,
    pub evaluator: Evaluator<'a, CellSet>,
    pub scene: Scene<CellSet>,
    shown: Vec<u64>,
}

impl Interpreter<'_> {
    pub fn show(&mut self, key: &[u64]) {
        if self.shown != key {
            key.clone_into(&mut self.shown);
            let (state, scene) = (self.compiled.layout.unpack(key), &mut self.scene);
            show_pieces(&self.compiled.model, scene, &state.pieces);
            (scene.numbers, scene.sets) = (state.vars.numbers, state.vars.sets);
            (scene.trail, scene.spelled) = (state.trail, state.spelled);
        }
    }

    fn evaluate(&mut self, term: TermRef, moves: &Moves, lane: usize, is_after: bool) -> Value {
        let (Compiled { model, layout, .. }, reads) = (self.compiled, term.reads());
        if reads.intersects(Reads::MOVE) {
            let operator = &moves.operators.whole[moves.successors.operators[lane] as usize];
            operator.describe(model, &mut self.scene, reads);
            if reads.contains(Reads::REVISIT) {
                let trail = layout.read(layout.trail(), moves.before(lane));
                self.scene.revisit = operator.entered.iter().any(|&cell| trail.contains(cell));
            }
        }
        self.show(if is_after {
            &moves.after[lane * moves.width..][..moves.width]
        } else {
            moves.before(lane)
        });
        self.evaluator.value(term, &self.scene)
    }
}

/// What a routine may read. A lane is an index into the successors.
struct Moves<'a> {
    width: usize,
    before: &'a [u64],
    after: &'a [u64],
    successors: &'a Successors,
    operators: &'a Operators,
    /// Where the routine's own lie among an operator's operands.
    first_operand: usize,
}

impl Moves<'_> {
    fn before(&self, lane: usize) -> &[u64] {
        &self.before[self.successors.parents[lane] as usize * self.width..][..self.width]
    }
}

pub struct Effects<'a> {
    compiled: &'a Compiled<'a>,
    machine: Machine,
    pub(super) interpreter: Interpreter<'a>,
    /// For each routine of clauses, its lanes.
    lanes: Vec<Vec<u32>>,
    is_allowed: Vec<bool>,
    indices: Vec<u32>,
}

impl<'a> Effects<'a> {
    pub fn new(compiled: &'a Compiled<'a>) -> Self {
        let evaluator = Evaluator::borrowing(compiled.model.board, compiled.model.fixed);
        Self {
            compiled,
            machine: Machine::new(compiled.budget.tuning.level),
            interpreter: Interpreter {
                compiled,
                evaluator,
                scene: Scene::default(),
                shown: Vec::new(),
            },
            lanes: vec![Vec::new(); compiled.clauses.len()],
            is_allowed: Vec::new(),
            indices: Vec::new(),
        }
    }

    /// Given the parents and the operators of some successors, fills in the rest, and drops those
    /// that are no moves.
    pub fn apply(
        &mut self,
        operators: &Operators,
        before: &[u64],
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        let Compiled { layout, budget, fired, .. } = self.compiled;
        let (width, count) = (layout.width, successors.len());
        Successors::reserve(count, width, budget)?;
        let Successors { keys, canonical, parents, operators: matched, costs } = successors;
        canonical.clear();
        gather(costs, if self.compiled.has_costs { &operators.costs } else { &[] }, matched, 1);
        if operators.are_toggles && width == 1 {
            let moves = parents.iter().zip(&*matched);
            keys.clear();
            keys.extend(moves.map(|(&parent, &index)| {
                before[parent as usize] ^ operators.toggles[index as usize]
            }));
        } else {
            gather(keys, before, parents, width);
            match width {
                _ if !operators.are_toggles => {
                    for (lane, (key, &index)) in
                        keys.chunks_exact_mut(width).zip(&*matched).enumerate()
                    {
                        layout.apply(&operators.whole[index as usize], key);
                        if lane % 4096 == 4095 {
                            budget.spend(0)?;
                        }
                    }
                }
                2 => toggle(keys, &operators.toggles, matched, 2),
                _ => toggle(keys, &operators.toggles, matched, width),
            }
        }
        if !operators.residue.is_empty() {
            self.is_allowed.clear();
            self.is_allowed.resize(count, true);
            self.run_clauses(operators, before, successors)?;
            self.run_prunes(operators, before, successors)?;
            select(&mut self.indices, count, |lane| self.is_allowed[lane]);
            successors.keep(&self.indices, width);
        }
        for fired in fired.iter().filter(|fired| !fired.moves.iter().all(|rule| rule.load(Relaxed)))
        {
            let rules = successors.operators.iter().map(|&index| operators.rules[index as usize]);
            rules.for_each(|rule| fired.moves[rule as usize].store(true, Relaxed));
        }
        Ok(())
    }

    fn run_clauses(
        &mut self,
        operators: &Operators,
        before: &[u64],
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        if !operators.residue.intersects(Residue::CLAUSES) {
            return Ok(());
        }
        let (compiled, mut all) = (self.compiled, std::mem::take(&mut self.lanes));
        let is_open = |lane: usize| {
            operators.residues[successors.operators[lane] as usize].intersects(Residue::CLAUSES)
        };
        if let [only] = &mut all[..] {
            select(only, successors.len(), is_open);
        } else {
            all.iter_mut().for_each(Vec::clear);
            for lane in (0..successors.len()).filter(|&lane| is_open(lane)) {
                let rule = operators.rules[successors.operators[lane] as usize];
                all[compiled.clauses_of[rule as usize]].push(lane as u32);
            }
        }
        let (width, mut meter) = (compiled.layout.width, compiled.budget.meter(16));
        let (mut keys, mut costs) =
            (std::mem::take(&mut successors.keys), std::mem::take(&mut successors.costs));
        for (routine, lanes) in compiled.clauses.iter().zip(&all) {
            for lanes in lanes.chunks(LANES) {
                meter.pause()?;
                let first_operand = compiled.prunes.operands.len();
                let moves =
                    Moves { width, before, after: &keys, successors, operators, first_operand };
                self.run(routine, &moves, lanes);
                let output = |index| {
                    lanes
                        .iter()
                        .map(|&lane| lane as usize)
                        .zip(self.machine.output(&routine.program, index))
                };
                output(0).for_each(|(lane, &allowed)| self.is_allowed[lane] = allowed != 0);
                if routine.has_cost && compiled.has_costs {
                    output(1).for_each(|(lane, &cost)| costs[lane] = cost);
                }
                for (index, word) in routine.written.iter().enumerate() {
                    output(2 + index).for_each(|(lane, &value)| keys[lane * width + word] = value);
                }
                let moves =
                    Moves { width, before, after: &[], successors, operators, first_operand };
                for lane in lanes.iter().map(|&lane| lane as usize) {
                    let key = &mut keys[lane * width..][..width];
                    if (!routine.assigned.is_empty() || compiled.layout.spelled.is_some())
                        && self.is_allowed[lane]
                    {
                        self.assign(routine, &moves, lane, key);
                    }
                    self.is_allowed[lane] &= !key.iter().eq(moves.before(lane));
                }
            }
        }
        (successors.keys, successors.costs, self.lanes) = (keys, costs, all);
        Ok(())
    }

    /// Makes the assignments that are interpreted.
    #[cold]
    fn assign(&mut self, routine: &Routine, moves: &Moves, lane: usize, key: &mut [u64]) {
        let Compiled { model, layout, .. } = self.compiled;
        for (set, term) in &routine.assigned {
            if let Value::Cells(cells) =
                self.interpreter.evaluate(term.as_term(), moves, lane, false)
            {
                layout.write(&layout.sets[*set], key, cells.cells());
            }
        }
        let entered = &moves.operators.whole[moves.successors.operators[lane] as usize].entered;
        let mut spelled = layout.spelled(key);
        spelled.extend(entered.iter().map(|&cell| model.board.glyph(cell)));
        layout.write_spelled(key, spelled);
    }

    fn run_prunes(
        &mut self,
        operators: &Operators,
        before: &[u64],
        successors: &Successors,
    ) -> Result<(), Limit> {
        if !operators.residue.intersects(Residue::PRUNES) {
            return Ok(());
        }
        let (Compiled { layout, prunes, fired, budget, .. }, mut all) =
            (self.compiled, std::mem::take(&mut self.indices));
        let residue = |lane: usize| operators.residues[successors.operators[lane] as usize];
        select(&mut all, successors.len(), |lane| {
            self.is_allowed[lane] & residue(lane).intersects(Residue::PRUNES)
        });
        let moves = Moves {
            width: layout.width,
            before,
            after: &successors.keys,
            successors,
            operators,
            first_operand: 0,
        };
        let mut meter = budget.meter(16);
        for lanes in all.chunks(LANES) {
            meter.pause()?;
            self.run(prunes, &moves, lanes);
            let cuts = &self.machine.output(&prunes.program, 0)[..lanes.len()];
            lanes
                .iter()
                .zip(cuts)
                .for_each(|(&lane, &cut)| self.is_allowed[lane as usize] = cut == 0);
            if let Some(fired) = fired {
                cuts.iter()
                    .filter(|&&cut| cut > 0)
                    .for_each(|&cut| fired.prunes[cut as usize - 1].store(true, Relaxed));
            }
        }
        self.indices = all;
        Ok(())
    }

    fn run(&mut self, routine: &Routine, moves: &Moves, lanes: &[u32]) {
        let Moves { width, before, after, successors, operators, first_operand } = *moves;
        self.machine.run(
            (&routine.program, &routine.constants),
            lanes.len(),
            &mut |input, register| {
                let lanes = register.iter_mut().zip(lanes.iter().map(|&lane| lane as usize));
                match input {
                    Input::After(word) => {
                        lanes.for_each(|(out, lane)| *out = after[lane * width + word as usize]);
                    }
                    Input::Before(word) => {
                        lanes.for_each(|(out, lane)| {
                            *out =
                                before[successors.parents[lane] as usize * width + word as usize];
                        });
                    }
                    Input::Operand(index) => lanes.for_each(|(out, lane)| {
                        *out = operators.operands[successors.operators[lane] as usize
                            * operators.stride
                            + first_operand
                            + index as usize];
                    }),
                    Input::Lane | Input::Parameter(_) => unreachable!("a routine has neither"),
                    Input::Interpreted(index) => lanes.for_each(|(out, lane)| {
                        let term = routine.interpreted[index as usize].as_term();
                        *out = word_of(&self.interpreter.evaluate(
                            term,
                            moves,
                            lane,
                            routine.is_after,
                        ));
                    }),
                }
            },
        );
    }

    /// The value of a routine on some of a batch of states.
    fn judge(&mut self, routine: &Routine, keys: &[u64], indices: &[u32]) -> Vec<u64> {
        let (successors, operators) = &Default::default();
        let moves = Moves {
            width: self.compiled.layout.width,
            before: keys,
            after: keys,
            successors,
            operators,
            first_operand: 0,
        };
        let mut values = Vec::with_capacity(indices.len());
        for lanes in indices.chunks(LANES) {
            self.run(routine, &moves, lanes);
            values.extend(&self.machine.output(&routine.program, 0)[..lanes.len()]);
        }
        values
    }

    /// Replaces `goals` by the indices of the states that are goals.
    pub fn goals(&mut self, keys: &[u64], goals: &mut Vec<u32>) {
        let (Compiled { goal, goal_bits: [fixed, values], .. }, width) =
            (self.compiled, self.compiled.layout.width);
        if let ([fixed], [values]) = (&fixed[..], &values[..]) {
            select(goals, keys.len(), |index| keys[index] & fixed == *values);
        } else {
            select(goals, keys.len() / width, |index| {
                let words = keys[index * width..][..width].iter().zip(fixed).zip(values);
                words.fold(0, |wrong, ((word, fixed), value)| wrong | (word & fixed ^ value)) == 0
            });
        }
        if !goals.is_empty() {
            let mut holds = self.judge(goal, keys, goals).into_iter();
            goals.retain(|_| holds.next() != Some(0));
        }
    }

    /// The scores of some states, if the query is `most` or `least`.
    pub fn scores(&mut self, keys: &[u64], indices: &[u32]) -> Vec<i64> {
        self.judge(&self.compiled.score, keys, indices)
            .into_iter()
            .map(|score| score as i64)
            .collect()
    }
}

#[inline(always)]
fn toggle(keys: &mut [u64], toggles: &[u64], operators: &[u32], width: usize) {
    for (key, &index) in keys.chunks_exact_mut(width).zip(operators) {
        key.iter_mut()
            .zip(&toggles[index as usize * width..][..width])
            .for_each(|(word, bits)| *word ^= bits);
    }
}
