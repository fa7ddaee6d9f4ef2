//! A flat program over 64-bit registers, and the machine that runs it.
//!
//! Each instruction runs on a whole batch, one array a register, so dispatch is paid once a batch
//! and each loop is a few vector operations. A truth value is all ones or all zeros.

use fearless_simd::{Level, dispatch};

/// The most lanes of one run.
pub const LANES: usize = 256;

pub type Register = u32;

/// What a program asks its caller for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A word of the state before the move, and of the state after it.
    Before(usize),
    After(usize),
    /// One of the numbers that were worked out when the move was grounded.
    Operand(usize),
    /// One of the terms that have no instructions.
    Interpreted(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    And,
    Or,
    Xor,
    Without,
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    Equal,
    /// Of signed numbers.
    Less,
    /// By the amount modulo 64.
    ShiftRight,
}

impl Binary {
    #[inline(always)]
    pub fn apply(self, a: u64, b: u64) -> u64 {
        let truth = |holds: bool| u64::from(holds).wrapping_neg();
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Without => a & !b,
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => {
                let (a, b) = (a as i64, b as i64);
                let rest = a.wrapping_rem(b);
                (a.wrapping_div(b) - i64::from(rest != 0 && (rest < 0) != (b < 0))) as u64
            }
            Self::Equal => truth(a == b),
            Self::Less => truth((a as i64) < b as i64),
            Self::ShiftRight => a >> (b % 64),
        }
    }
}

/// Its operands are registers, or else, while a program is built, earlier instructions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    Constant(u64),
    Input(Input),
    Binary(Binary, [Register; 2]),
    Immediate(Binary, Register, u64),
    CountOnes(Register),
    /// The first where the second is all ones, else the third.
    Select([Register; 3]),
    /// Moves some bits of the first, rotated left, onto the second.
    Deposit {
        words: [Register; 2],
        mask: u64,
        rotation: u32,
    },
    /// An entry of one of the tables. An index past the end stands for the last.
    Lookup(usize, Register),
    /// A copy, in a register of its own. The number only tells copies apart.
    Copy(Register, usize),
    /// Ends a loop that begins at an earlier instruction. The first of each pair takes the value of
    /// the second, and the loop goes round again if that changes any lane.
    Repeat(usize, Vec<[Register; 2]>),
}

impl Instruction {
    pub fn operands(&mut self) -> &mut [Register] {
        match self {
            Self::Constant(_) | Self::Input(_) => &mut [],
            Self::Binary(_, words) | Self::Deposit { words, .. } => words,
            Self::Select(three) => three,
            Self::Immediate(_, one, _)
            | Self::CountOnes(one)
            | Self::Lookup(_, one)
            | Self::Copy(one, _) => std::slice::from_mut(one),
            Self::Repeat(_, pairs) => pairs.as_flattened_mut(),
        }
    }
}

#[derive(Default)]
pub struct Program {
    /// Each with the register that it writes, which is none of its operands.
    pub instructions: Vec<(Register, Instruction)>,
    pub tables: Vec<Vec<u64>>,
    pub outputs: Vec<Register>,
    pub registers: usize,
}

pub struct Machine {
    level: Level,
    registers: Vec<Vec<u64>>,
}

impl Machine {
    pub fn new(level: Level) -> Self {
        Self { level, registers: Vec::new() }
    }

    /// `load` fills a register with an input, for each of the lanes.
    pub fn run(
        &mut self,
        program: &Program,
        lanes: usize,
        load: &mut dyn FnMut(Input, &mut [u64]),
    ) {
        if self.registers.len() < program.registers {
            self.registers.resize(program.registers, vec![0; LANES]);
        }
        dispatch!(self.level, _ => run(program, &mut self.registers, lanes, load));
    }

    /// One of the results of the last run, in its first lanes.
    pub fn output(&self, program: &Program, index: usize) -> &[u64] {
        &self.registers[program.outputs[index] as usize]
    }
}

#[inline(always)]
fn run(
    program: &Program,
    registers: &mut [Vec<u64>],
    lanes: usize,
    load: &mut dyn FnMut(Input, &mut [u64]),
) {
    let (whole_vectors, mut next) = (lanes.next_multiple_of(8), 0);
    while let Some((target, instruction)) = program.instructions.get(next) {
        next += 1;
        if let Instruction::Repeat(first, pairs) = instruction {
            let mut changed = false;
            for pair in pairs {
                if let Ok([old, new]) = registers.get_disjoint_mut(pair.map(|at| at as usize)) {
                    changed |= old[..lanes] != new[..lanes];
                    old[..lanes].copy_from_slice(&new[..lanes]);
                }
            }
            next = if changed { *first } else { next };
            continue;
        }
        let mut register = std::mem::take(&mut registers[*target as usize]);
        let out = &mut register[..whole_vectors];
        let read = |index: &Register| registers[*index as usize][..whole_vectors].iter().copied();
        match instruction {
            Instruction::Constant(value) => out.fill(*value),
            Instruction::Input(input) => load(*input, &mut out[..lanes]),
            Instruction::Binary(operation, [a, b]) => binary(*operation, out, read(a).zip(read(b))),
            Instruction::Immediate(operation, a, b) => {
                binary(*operation, out, read(a).map(|a| (a, *b)));
            }
            Instruction::CountOnes(a) => fill(out, read(a), |a| a.count_ones().into()),
            Instruction::Select([a, test, b]) => {
                fill(out, read(a).zip(read(test)).zip(read(b)), |((a, test), b)| {
                    a & test | b & !test
                });
            }
            &Instruction::Deposit { words: [a, b], mask, rotation } => {
                fill(out, read(&a).zip(read(&b)), |(a, b)| (a & mask).rotate_left(rotation) | b);
            }
            Instruction::Lookup(table, a) => {
                let (table, last) = (&program.tables[*table][..], program.tables[*table].len() - 1);
                fill(out, read(a), |a| table[(a as usize).min(last)]);
            }
            Instruction::Copy(a, _) => fill(out, read(a), |a| a),
            Instruction::Repeat(..) => unreachable!("it has been run"),
        }
        registers[*target as usize] = register;
    }
}

#[inline(always)]
fn fill<T>(out: &mut [u64], operands: impl Iterator<Item = T>, compute: impl Fn(T) -> u64) {
    for (out, operands) in out.iter_mut().zip(operands) {
        *out = compute(operands);
    }
}

#[inline(always)]
fn binary(operation: Binary, out: &mut [u64], pairs: impl Iterator<Item = (u64, u64)>) {
    macro_rules! a_loop_for_each {
        ($($name:ident)*) => {
            match operation {
                $(Binary::$name => fill(out, pairs, |(a, b)| Binary::$name.apply(a, b)),)*
            }
        };
    }
    a_loop_for_each!(And Or Xor Without Add Subtract Multiply Divide Equal Less ShiftRight);
}
