//! Runs programs.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, mask32x16, u32x16};

use super::{Address, Constants, Input, Loop, Operation, Program, kernels};

/// The most lanes of one run.
pub const LANES: usize = 256;
/// The lanes that are worked on together.
pub(super) const BLOCK: usize = 16;
/// One more than is needed, so that registers do not share their places in the cache.
pub(super) const REGISTER_BLOCKS: u32 = (LANES / BLOCK + 1) as u32;

pub(super) type Block = [u64; BLOCK];

/// What `Emit`s have added to one list, a column each. The columns have room to spare.
#[derive(Default)]
pub struct Emitted {
    pub len: usize,
    pub labels: Vec<u32>,
    pub lanes: Vec<u32>,
    /// With the number of the bit added from bit 16 on.
    pub tags: Vec<u32>,
}

pub struct Machine {
    pub level: Level,
    /// The blocks begin at the first whole cache line.
    words: Vec<u64>,
    first_word: usize,
    /// The lanes that were in use when each of the enclosing loops began.
    outer_lanes: Vec<usize>,
    /// The caller makes the lists, and empties them.
    pub emitted: Vec<Emitted>,
}

impl Machine {
    pub fn new(level: Level) -> Self {
        Self { level, words: vec![], first_word: 0, outer_lanes: vec![], emitted: vec![] }
    }

    /// `load` fills a register with an input, for each of the lanes. Returns how many lanes are
    /// left, which is all of them unless the program narrows.
    pub fn run(
        &mut self,
        (program, constants): (&Program, &Constants),
        lanes: usize,
        load: &mut dyn FnMut(Input, &mut [u64]),
    ) -> usize {
        if self.words.len() < (program.blocks + 2) * BLOCK {
            self.words.resize((program.blocks + 2) * BLOCK, 0);
            self.first_word = self.words.as_ptr().align_offset(64).min(BLOCK);
        }
        assert!(lanes <= LANES);
        dispatch!(self.level, simd => self.execute(simd, (program, constants), lanes, load))
    }

    /// One of the results of the last run, in its first lanes.
    #[inline]
    pub fn output(&self, program: &Program, index: usize) -> &[u64; LANES] {
        let first = self.first_word + program.outputs[index] as usize * BLOCK;
        self.words[first..].first_chunk().expect("it is a register")
    }

    #[inline(always)]
    #[expect(unsafe_code, reason = "see the kernels")]
    fn execute<S: Simd>(
        &mut self,
        simd: S,
        (program, constants): (&Program, &Constants),
        mut lanes: usize,
        load: &mut dyn FnMut(Input, &mut [u64]),
    ) -> usize {
        let blocks = self.words[self.first_word..].as_chunks_mut::<BLOCK>().0;
        for (block, &scalar) in blocks.iter_mut().zip(&program.scalars) {
            *block = [constants.value(scalar); BLOCK];
        }
        let mut rest = &program.instructions[..];
        while lanes > 0 {
            // SAFETY: a program's addresses are those of its scalars, which take no steps, and of its
            // registers, which have a block for all the lanes. There is room for all its blocks.
            rest = unsafe {
                kernels::run(rest, blocks.as_mut_ptr(), lanes.div_ceil(BLOCK), &constants.tables)
            };
            let Some(instruction) = rest.split_off_first() else { break };
            let target = instruction.target as usize;
            match instruction.operation {
                Operation::Input(input) => {
                    load(input, &mut blocks.as_flattened_mut()[target / 8..][..lanes]);
                }
                Operation::Emit { first_bit, label, .. } => {
                    emit(
                        simd,
                        blocks,
                        &instruction.operands,
                        [first_bit, label],
                        lanes,
                        &mut self.emitted[target],
                    );
                }
                Operation::Begin => self.outer_lanes.push(lanes),
                Operation::Narrow => {
                    lanes = narrow(
                        simd,
                        blocks,
                        instruction.operands[0],
                        &program.loops[target],
                        lanes,
                    );
                }
                _ => match narrow(
                    simd,
                    blocks,
                    instruction.operands[0],
                    &program.loops[target],
                    lanes,
                ) {
                    0 => lanes = self.outer_lanes.pop().expect("a loop has begun"),
                    left => {
                        (lanes, rest) =
                            (left, &program.instructions[program.loops[target].first..]);
                    }
                },
            }
        }
        lanes
    }
}

#[inline(always)]
fn block_of(blocks: &[Block], address: Address, index: usize) -> &Block {
    &blocks[(address.first as usize + address.step as usize * index) / size_of::<Block>()]
}

#[inline(always)]
fn halved<S: Simd>(simd: S, block: &Block, half: impl Fn(u64) -> u32) -> u32x16<S> {
    let mut halves = [0; BLOCK];
    for lane in 0..BLOCK {
        halves[lane] = half(block[lane]);
    }
    u32x16::from_slice(simd, &halves)
}

/// A bit for each lane that is not 0, of those below `lanes`.
#[inline(always)]
fn nonzero<S: Simd>(simd: S, block: &Block, lanes: usize) -> u32 {
    let zero = halved(simd, block, |word| (word | word >> 32) as u32).simd_eq(0).to_bitmask();
    !zero as u32 & !(!0 << lanes.min(BLOCK))
}

#[inline(always)]
fn emit<S: Simd>(
    simd: S,
    blocks: &[Block],
    operands: &[Address; 4],
    [first_bit, label]: [u32; 2],
    lanes: usize,
    list: &mut Emitted,
) {
    for index in 0..lanes.div_ceil(BLOCK) {
        let (mut bits, gates) =
            (*block_of(blocks, operands[0], index), block_of(blocks, operands[1], index));
        for lane in 0..BLOCK {
            bits[lane] &= gates[lane];
        }
        while let having @ 1.. = nonzero(simd, &bits, lanes - index * BLOCK) {
            let room = list.len..list.len + BLOCK;
            if list.lanes.len() < room.end {
                for column in [&mut list.labels, &mut list.lanes, &mut list.tags] {
                    column.resize(2 * room.end, 0);
                }
            }
            let mask = mask32x16::from_bitmask(simd, having.into());
            let numbers = halved(simd, &bits, |word| {
                ((word.wrapping_sub(1) & !word).count_ones() + first_bit) << 16
            });
            let tags =
                halved(simd, block_of(blocks, operands[2], index), |word| word as u32) + numbers;
            let owners = halved(simd, block_of(blocks, operands[3], index), |word| word as u32);
            tags.compress(mask).store_slice(&mut list.tags[room.clone()]);
            owners.compress(mask).store_slice(&mut list.lanes[room.clone()]);
            list.labels[room].fill(label);
            list.len += having.count_ones() as usize;
            for word in &mut bits {
                *word &= word.wrapping_sub(1);
            }
        }
    }
}

/// The lanes to go on with. If few need to, they are first moved to the front.
#[inline(always)]
fn narrow<S: Simd>(
    simd: S,
    blocks: &mut [Block],
    wanted: Address,
    own: &Loop,
    lanes: usize,
) -> usize {
    if lanes <= BLOCK {
        return if nonzero(simd, block_of(blocks, wanted, 0), lanes) == 0 { 0 } else { lanes };
    }
    let (count, mut going, mut total) = (lanes.div_ceil(BLOCK), [0; LANES / BLOCK], 0);
    for (index, going) in going.iter_mut().enumerate().take(count) {
        *going = nonzero(simd, block_of(blocks, wanted, index), lanes - index * BLOCK);
        total += going.count_ones() as usize;
    }
    let needed = total.div_ceil(BLOCK);
    let Some(live) = own.live.as_ref().filter(|_| (1..count).contains(&needed)) else {
        return if total == 0 { 0 } else { lanes };
    };
    // Swapping two lanes of a register takes about as long as an instruction on a block.
    let swaps: usize = going[needed..count].iter().map(|bits| bits.count_ones() as usize).sum();
    if swaps * (live.len() + 4) + 32 > (count - needed) * own.work {
        return lanes;
    }
    swap_lanes(blocks, live, &going[..count], needed);
    needed * BLOCK
}

/// Moves all the lanes that are `going` into the first so many blocks.
#[inline(never)]
fn swap_lanes(blocks: &mut [Block], registers: &[u32], going: &[u32], needed: usize) {
    let list = |range: std::ops::Range<usize>, flip: u32| {
        let (mut lanes, mut count) = ([0u8; LANES], 0);
        for index in range {
            let mut bits = going[index] ^ flip;
            while bits != 0 {
                lanes[count % LANES] = (index * BLOCK) as u8 + bits.trailing_zeros() as u8;
                (bits, count) = (bits & (bits - 1), count + 1);
            }
        }
        (lanes, count)
    };
    let ((idle, _), (busy, swaps)) =
        (list(0..needed, !(!0 << BLOCK)), list(needed..going.len(), 0));
    for &first in registers {
        let register = &mut blocks[first as usize..].as_flattened_mut()[..LANES];
        for (&a, &b) in idle.iter().zip(&busy[..swaps]) {
            register.swap(a.into(), b.into());
        }
    }
}
