//! A program that works out some numbers for each state.

use super::compiler::Compiler;
use super::space::Bitboards;
use crate::exec::program::{Constants, Input, LANES, Listing, Machine, Node, Program, Scalar};

/// It holds for one board, unless it reads no fixed set.
pub struct Routine {
    program: Program,
    constants: Constants,
}

impl Compiler<'_> {
    /// The program whose outputs are its lane and these, and the scalars that it uses.
    pub fn program(&mut self, outputs: &[Node]) -> (Program, Vec<Scalar>) {
        let lane = self.sets.builder.input(Input::Lane);
        let (listing, filling) = Listing::of(&mut self.sets.builder, &[&[lane], outputs].concat());
        (listing.link(std::slice::from_ref(&filling)).0, filling)
    }
}

impl<'a> Bitboards<'a> {
    /// A compiler to which this board's fixed sets are constants, and which has a state loaded.
    pub fn compiler(&self) -> Compiler<'a> {
        let mut compiler = Compiler::new(&self.model, self.forms, &self.programs.key);
        compiler.is_for_one_board = true;
        compiler.load(Input::Before);
        compiler
    }
}

impl Routine {
    pub fn new(mut compiler: Compiler, outputs: &[Node]) -> Self {
        let ((program, needed), model, frame) =
            (compiler.program(outputs), compiler.model, compiler.key.frame);
        let (loader, mut constants) = compiler.finish(needed);
        loader.load(&model, frame, &mut constants);
        Self { program, constants }
    }

    pub fn run(&self, machine: &mut Machine, keys: (&[u64], usize), values: &mut Vec<u64>) {
        evaluate(machine, (&self.program, &self.constants), keys, values);
    }
}

/// Runs a program on at most [`LANES`] states, which it alone reads.
pub(super) fn run_on(
    machine: &mut Machine,
    program: (&Program, &Constants),
    (keys, width): (&[u64], usize),
    first_lane: u64,
) {
    machine.run(program, keys.len() / width, &mut |input, register| match input {
        Input::Before(_) if width == 1 => register.copy_from_slice(keys),
        Input::Before(word) => {
            register
                .iter_mut()
                .zip(keys.chunks_exact(width))
                .for_each(|(out, key)| *out = key[word as usize]);
        }
        _ => register.iter_mut().zip(first_lane..).for_each(|(out, lane)| *out = lane),
    });
}

/// Replaces `values` by the outputs for each of some states of a width, end to end.
pub(super) fn evaluate(
    machine: &mut Machine,
    program: (&Program, &Constants),
    (keys, width): (&[u64], usize),
    values: &mut Vec<u64>,
) {
    let count = program.0.outputs() - 1;
    values.resize(keys.len() / width * count, 0);
    for (keys, values) in keys.chunks(LANES * width).zip(values.chunks_mut(LANES * count)) {
        run_on(machine, program, (keys, width), 0);
        let lanes = &machine.output(program.0, 0)[..keys.len() / width];
        if count == 1 && program.0.keeps_order() {
            values.copy_from_slice(&machine.output(program.0, 1)[..lanes.len()]);
            continue;
        }
        for index in 0..count {
            for (&lane, &value) in lanes.iter().zip(machine.output(program.0, 1 + index)) {
                values[lane as usize * count + index] = value;
            }
        }
    }
}
