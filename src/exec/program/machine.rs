//! Runs programs.

use fearless_simd::{Level, dispatch};

use super::{Address, Binary, Constants, Input, Instruction, Loop, Operation, Program};

/// The most lanes of one run.
pub const LANES: usize = 256;
/// The lanes that are worked on together.
const BLOCK: usize = 16;
/// One more than is needed, so that registers do not share their places in the cache.
pub(super) const REGISTER_BLOCKS: u32 = (LANES / BLOCK + 1) as u32;

type Block = [u64; BLOCK];

/// One bit that an `Emit` found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Emitted {
    pub target: u32,
    pub bit: u32,
    pub tag: u32,
    pub lane: u32,
}

pub struct Machine {
    pub level: Level,
    /// The blocks begin at the first whole cache line.
    words: Vec<u64>,
    first_word: usize,
    /// The lanes that were in use when each of the enclosing loops began.
    outer_lanes: Vec<usize>,
    /// What runs have emitted, until the caller takes it.
    pub emitted: Vec<Emitted>,
}

impl Machine {
    pub fn new(level: Level) -> Self {
        Self { level, words: vec![], first_word: 0, outer_lanes: vec![], emitted: vec![] }
    }

    /// `load` fills a register with an input, for each of the lanes.
    pub fn run(
        &mut self,
        (program, constants): (&Program, &Constants),
        lanes: usize,
        load: &mut dyn FnMut(Input, &mut [u64]),
    ) {
        if self.words.len() < (program.blocks + 1) * BLOCK {
            self.words.resize((program.blocks + 1) * BLOCK, 0);
            self.first_word = self.words.as_ptr().align_offset(64).min(BLOCK);
        }
        dispatch!(self.level, _ => self.execute(program, constants, lanes, load));
    }

    /// One of the results of the last run, in its first lanes.
    pub fn output(&self, program: &Program, index: usize) -> &[u64] {
        &self.words[self.first_word + program.outputs[index] as usize * BLOCK..][..LANES]
    }

    #[inline(always)]
    fn execute(
        &mut self,
        program: &Program,
        constants: &Constants,
        mut lanes: usize,
        load: &mut dyn FnMut(Input, &mut [u64]),
    ) {
        let blocks = self.words[self.first_word..].as_chunks_mut::<BLOCK>().0;
        for (block, &scalar) in blocks.iter_mut().zip(&program.scalars) {
            *block = [constants.value(scalar); BLOCK];
        }
        let mut next = 0;
        while let Some(instruction) = program.instructions.get(next) {
            next += 1;
            let (target, count) = (instruction.target as usize, lanes.div_ceil(BLOCK));
            match instruction.operation {
                Operation::Input(Input::Lane) => {
                    let register = &mut blocks[target..][..count].as_flattened_mut();
                    register.iter_mut().zip(0..).for_each(|(out, lane)| *out = lane);
                }
                Operation::Input(input) => {
                    load(input, &mut blocks[target..].as_flattened_mut()[..lanes]);
                }
                Operation::Copy => map(blocks, instruction, count, |[a]| a),
                Operation::Binary(operation) => binary(operation, blocks, instruction, count),
                Operation::Fused(inner, outer) => fused([inner, outer], blocks, instruction, count),
                Operation::Select => {
                    map(blocks, instruction, count, |[test, a, b]| a & test | b & !test);
                }
                Operation::Lookup => {
                    let tables = &constants.tables[..];
                    map(blocks, instruction, count, |[index, first, last]| {
                        tables[(first.wrapping_add(index.min(last)) as usize).min(tables.len() - 1)]
                    });
                }
                Operation::Emit { target, first_bit } => {
                    let label = Emitted { target, bit: first_bit, tag: 0, lane: 0 };
                    emit(blocks, instruction.operands, lanes, label, &mut self.emitted);
                }
                Operation::Begin => self.outer_lanes.push(lanes),
                Operation::Repeat => {
                    let (own, again) = (&program.loops[target], instruction.operands[0]);
                    lanes = go_round(blocks, again, (own, next - own.first), lanes);
                    if lanes == 0 {
                        lanes = self.outer_lanes.pop().expect("a loop has begun");
                    } else {
                        next = own.first;
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn block_of(blocks: &[Block], address: Address, index: usize) -> &Block {
    &blocks[address.block as usize + address.step as usize * index]
}

#[inline(always)]
fn map<const N: usize>(
    blocks: &mut [Block],
    instruction: &Instruction,
    count: usize,
    compute: impl Fn([u64; N]) -> u64,
) {
    let (operands, target) = (instruction.operands, instruction.target as usize);
    for index in 0..count {
        let (mut sources, mut out) = ([&[0; BLOCK]; N], [0; BLOCK]);
        for operand in 0..N {
            sources[operand] = block_of(blocks, operands[operand], index);
        }
        for lane in 0..BLOCK {
            let mut values = [0; N];
            for operand in 0..N {
                values[operand] = sources[operand][lane];
            }
            out[lane] = compute(values);
        }
        blocks[target + index] = out;
    }
}

#[inline(always)]
fn binary(operation: Binary, blocks: &mut [Block], instruction: &Instruction, count: usize) {
    macro_rules! a_loop_for_each {
        ($($name:ident)*) => {
            match operation {
                $(Binary::$name => map(blocks, instruction, count, |[a, b]| Binary::$name.apply(a, b)),)*
            }
        };
    }
    a_loop_for_each!(And Or Xor Without Unless Add Subtract Multiply Divide Equal Unequal Less Least
        Greatest ShiftRight RotateLeft ShiftLeft CountShared);
}

macro_rules! fusions {
    ($($inner:ident)*; $outers:tt) => {
        /// Whether there is an instruction for one operation on the result of another.
        pub(super) fn fuses(inner: Binary, outer: Binary) -> bool {
            matches!(inner, $(Binary::$inner)|*) && fusions!(@has outer $outers)
        }

        #[inline(always)]
        fn fused([inner, outer]: [Binary; 2], blocks: &mut [Block], instruction: &Instruction, count: usize) {
            match inner {
                $(Binary::$inner => fusions!(@run $inner outer $outers (blocks, instruction, count)),)*
                _ => unreachable!("they do not fuse"),
            }
        }
    };
    (@has $outer:ident [$($name:ident)*]) => { matches!($outer, $(Binary::$name)|*) };
    (@run $inner:ident $outer:ident [$($name:ident)*] ($blocks:ident, $instruction:ident, $count:ident)) => {
        match $outer {
            $(Binary::$name => map($blocks, $instruction, $count, |[a, b, c]| {
                Binary::$name.apply(Binary::$inner.apply(a, b), c)
            }),)*
            _ => unreachable!("they do not fuse"),
        }
    };
}

fusions!(And Or Xor Without RotateLeft; [And Or Xor Without Unless Equal Unequal]);

/// A bit for each lane that is not 0, of those below `lanes`.
#[inline(always)]
fn nonzero(block: &Block, lanes: usize) -> u32 {
    let mut bits = 0;
    for (lane, &word) in block.iter().enumerate() {
        bits |= u32::from(word != 0) << lane;
    }
    bits & !(!0 << lanes.min(BLOCK))
}

#[inline(always)]
fn emit(
    blocks: &[Block],
    operands: [Address; 4],
    lanes: usize,
    label: Emitted,
    all: &mut Vec<Emitted>,
) {
    for index in 0..lanes.div_ceil(BLOCK) {
        let (mut bits, mut any) = (*block_of(blocks, operands[0], index), 0);
        for (word, gate) in bits.iter_mut().zip(block_of(blocks, operands[1], index)) {
            *word &= gate;
            any |= *word;
        }
        if any == 0 {
            continue;
        }
        let (tags, owners) =
            (block_of(blocks, operands[2], index), block_of(blocks, operands[3], index));
        while let mut having @ 1.. = nonzero(&bits, lanes - index * BLOCK) {
            all.extend((0..having.count_ones()).map(|_| {
                let lane = having.trailing_zeros() as usize % BLOCK;
                having &= having - 1;
                let bit = label.bit + bits[lane].trailing_zeros();
                Emitted { bit, tag: tags[lane] as u32, lane: owners[lane] as u32, ..label }
            }));
            for word in &mut bits {
                *word &= word.wrapping_sub(1);
            }
        }
    }
}

/// The lanes that go round a loop again. If few need to, they are first moved to the front.
#[inline(always)]
fn go_round(
    blocks: &mut [Block],
    again: Address,
    (own, length): (&Loop, usize),
    lanes: usize,
) -> usize {
    let (count, mut going, mut total) = (lanes.div_ceil(BLOCK), [0; LANES / BLOCK], 0);
    for (index, going) in going.iter_mut().enumerate().take(count) {
        *going = nonzero(block_of(blocks, again, index), lanes - index * BLOCK);
        total += going.count_ones() as usize;
    }
    let needed = total.div_ceil(BLOCK);
    let Some(live) = own.live.as_ref().filter(|_| (1..count).contains(&needed)) else {
        return if total == 0 { 0 } else { lanes };
    };
    // Swapping two lanes of a register takes about as long as an instruction on a block.
    let swaps: usize = going[needed..].iter().map(|bits| bits.count_ones() as usize).sum();
    if swaps * (live.len() + 2) > 2 * (count - needed) * length {
        return lanes;
    }
    let lanes_of = |index: usize, mut bits: u32| {
        (0..bits.count_ones()).map(move |_| {
            let lane = index * BLOCK + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            lane as u8
        })
    };
    let (mut idle, mut busy) = ([0; LANES], [0; LANES]);
    let front = (0..needed).flat_map(|index| lanes_of(index, !going[index] & !(!0 << BLOCK)));
    front.take(swaps).zip(&mut idle).for_each(|(lane, place)| *place = lane);
    let back = (needed..count).flat_map(|index| lanes_of(index, going[index]));
    back.zip(&mut busy).for_each(|(lane, place)| *place = lane);
    for &first in live {
        let register = &mut blocks[first as usize..].as_flattened_mut()[..LANES];
        for (&a, &b) in idle.iter().zip(&busy).take(swaps) {
            register.swap(a.into(), b.into());
        }
    }
    needed * BLOCK
}
