//! A flat program over 64-bit registers: how it is built, and the machine that runs it.
//!
//! Each instruction runs on a whole batch, one array a register, so dispatch is paid once a batch
//! and each loop is a few vector operations. A truth value is all ones or all zeros.

mod builder;
mod constants;
mod kernels;
mod listing;
mod loops;
mod machine;
mod registers;
mod runs;
mod tracing;

pub use self::builder::{Builder, FALSE, Node, TRUE};
pub use self::constants::{Constants, Scalar};
pub use self::listing::Listing;
pub use self::machine::{Emitted, LANES, Machine};
pub use self::runs::{Run, runs_of};

/// What a program asks its caller for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A word of the state before the move, and of the state after it.
    Before(u32),
    After(u32),
    /// One of the numbers that tell which move it is.
    Operand(u32),
    /// One of the terms that have no instructions.
    Interpreted(u32),
    /// What tells the lanes apart. A program that has it may change their order.
    Lane,
    /// One of the constants in which listings that share a program differ.
    Parameter(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    And,
    Or,
    Xor,
    Without,
    /// The second without the first.
    Unless,
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    Equal,
    Unequal,
    /// These three are of signed numbers.
    Less,
    Least,
    Greatest,
    /// By the amount modulo 64.
    ShiftRight,
    RotateLeft,
    /// Gives 0 for any amount from 64 up.
    ShiftLeft,
    /// The number of bits that both have.
    CountShared,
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
            Self::Unless => b & !a,
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => {
                // Only a lane that is not in use can divide by 0.
                let (a, b) = (a as i64, if b == 0 { 1 } else { b as i64 });
                let rest = a.wrapping_rem(b);
                (a.wrapping_div(b) - i64::from(rest != 0 && (rest < 0) != (b < 0))) as u64
            }
            Self::Equal => truth(a == b),
            Self::Unequal => truth(a != b),
            Self::Less => truth((a as i64) < b as i64),
            Self::Least => (a as i64).min(b as i64) as u64,
            Self::Greatest => (a as i64).max(b as i64) as u64,
            Self::ShiftRight => a >> (b % 64),
            Self::RotateLeft => a.rotate_left(b as u32),
            Self::ShiftLeft => a << (b % 64) & truth(b < 64),
            Self::CountShared => (a & b).count_ones().into(),
        }
    }
}

/// What an instruction does with its operands, of which it has up to four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Input(Input),
    Copy,
    Binary(Binary),
    /// The first on two operands, and the second on that and a third.
    Fused(Binary, Binary),
    /// The second where the first is all ones, else the third.
    Select,
    /// The entry of a table that the first gives. The table begins at the second, and any index
    /// past the third stands for that.
    Lookup,
    /// For each bit that the first two share, adds the third and the fourth to a list.
    Emit {
        list: u32,
        label: u32,
        first_bit: u32,
    },
    /// May drop the lanes in which its operand does not hold.
    Narrow,
    Begin,
    /// Goes back to the latest `Begin` if its operand holds in any lane. Going round again must
    /// change nothing in the others.
    Repeat,
}

impl Operation {
    fn arity(self) -> usize {
        match self {
            Self::Input(_) | Self::Begin => 0,
            Self::Copy | Self::Narrow | Self::Repeat => 1,
            Self::Binary(_) => 2,
            Self::Fused(..) | Self::Select | Self::Lookup => 3,
            Self::Emit { .. } => 4,
        }
    }
}

/// Where an operand lies among the machine's blocks, and how far its next block is, in bytes.
#[derive(Clone, Copy, Debug, Default)]
struct Address {
    first: u32,
    step: u32,
}

#[derive(Debug)]
struct Instruction {
    operation: Operation,
    /// That of its kernel, if it has one.
    code: u8,
    /// The first byte of a register, or else an index into the lists or the loops.
    target: u32,
    operands: [Address; 4],
}

/// A loop, or all that follows a `Narrow`.
struct Loop {
    /// Its first instruction.
    first: usize,
    /// About how many instructions a lane is spared if it is dropped.
    work: usize,
    /// The first block of each register that is needed again, in the loop or after it. `None` if
    /// the lanes must keep their order, because they do not carry their numbers.
    live: Option<Vec<u32>>,
}

#[derive(Default)]
pub struct Program {
    instructions: Vec<Instruction>,
    loops: Vec<Loop>,
    /// What the first blocks hold, one each.
    scalars: Vec<Scalar>,
    outputs: Vec<u32>,
    blocks: usize,
}

impl Program {
    pub fn len(&self) -> usize {
        self.instructions.len()
    }

    /// Gives each `Emit` the list and the label that its present list's index stands for.
    pub fn route(&mut self, routes: &[[u32; 2]]) {
        for instruction in &mut self.instructions {
            if let Operation::Emit { list, label, .. } = &mut instruction.operation {
                [instruction.target, *label] = routes[*list as usize];
            }
        }
    }

    /// Whether its lanes end in the order in which they began.
    pub fn keeps_order(&self) -> bool {
        self.loops.is_empty()
    }

    pub fn outputs(&self) -> usize {
        self.outputs.len()
    }
}
