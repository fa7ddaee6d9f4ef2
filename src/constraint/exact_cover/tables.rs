//! Tables that tell which options fit, from the bytes of a partial solution.
//!
//! The *spine* is a row of exactly-one items of which every option has some. An option belongs to
//! the position of its first, and is a pattern: its spine items from there, and its effect on the
//! other items. Positions whose options have the same patterns share a table.

use std::sync::Arc;

use crate::board::{Size, Words};
use crate::constraint::fields::{Effect, Fields, Floor};
use crate::constraint::problem::{Problem, Role};
use crate::search::lists::Lists;

/// The positions that a window shows. The top bit stays clear, so that a shift is under 64.
pub const SPAN: u32 = 63;
const MAX_POSITIONS: u32 = 2048;
/// The lookups of all tables together, of 2 KB each.
const MAX_LOOKUPS: usize = 4096;
/// Up to these bytes of window and key, a table is padded to them for a loop without counters.
pub const FEW_BYTES: [usize; 2] = [4, 2];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pattern<const W: usize> {
    pub window: u64,
    pub effect: Effect<W>,
}

pub struct Table<const W: usize> {
    pub patterns: Arc<[Pattern<W>; 64]>,
    len: usize,
    /// For each byte of the window and then of the key, and each value, the patterns that fit.
    pub lookups: Arc<[[u64; 256]]>,
}

/// Some options of one position, as patterns of one table.
#[derive(Clone)]
pub struct Block {
    pub table: usize,
    pub present: u64,
    pub options: [u32; 64],
}

/// Which positions can be covered together with the next, or with the one a line further on, and
/// which only in one of those ways.
#[derive(Clone, Copy, Default)]
pub struct Ties {
    pub to_next: u64,
    pub to_line: u64,
    pub needy: u64,
}

pub struct Tables<const W: usize> {
    pub shared: Vec<Table<W>>,
    /// `depth` for each position.
    pub blocks: Vec<Block>,
    pub depth: usize,
    /// The bytes of a window and of a key that are looked up.
    pub bytes: [usize; 2],
    /// For each option, its position and pattern.
    pub patterns: Vec<(u32, Pattern<W>)>,
    /// For each position, whether it has no item.
    pub gaps: Vec<bool>,
    /// For each position, the ties of its window; `line` is how far a line is.
    pub ties: Vec<Ties>,
    pub line: u32,
    pub first_key: Words<W>,
    pub floors: Vec<Floor>,
}

/// The positions of the items of a spine: the cells, or else items that split the options.
pub fn spines(problem: &Problem) -> impl Iterator<Item = Vec<Option<u32>>> {
    let exact = || problem.each_item().filter(|(_, item)| item.is_exactly_one());
    let cells = problem.items.iter().map(|item| match item.role {
        Role::Cell(rank) if item.is_exactly_one() => Some(rank),
        _ => None,
    });
    let mut candidates: Vec<u32> = exact().map(|(id, _)| id).collect();
    let families = (0..3).map(move |_| {
        let mut positions = vec![None; problem.items.len()];
        for (position, item) in (0..).zip(problem.take_disjoint(&mut candidates).0) {
            positions[item as usize] = Some(position);
        }
        positions
    });
    std::iter::once(cells.collect()).chain(families)
}

/// For each position, the bits of the window that starts there.
pub fn windows(bits: &[bool]) -> Vec<u64> {
    let mut windows = vec![0; bits.len() + 1];
    for (position, &bit) in bits.iter().enumerate().rev() {
        windows[position] = (windows[position + 1] << 1 | u64::from(bit)) & ((1 << SPAN) - 1);
    }
    windows
}

/// Sets the bits that a window shows.
pub fn mark(bits: &mut [bool], position: u32, window: u64, value: bool) {
    use crate::board::Bits;
    Words([window]).cells().for_each(|offset| bits[(position + offset) as usize] = value);
}

impl<const W: usize> Tables<W> {
    pub fn new(problem: &Problem, spine: &[Option<u32>], size: Size) -> Option<Self> {
        let end = spine.iter().flatten().max().filter(|&&last| last < MAX_POSITIONS)? + 1;
        let mut patterns = Vec::with_capacity(problem.options.len());
        for option in problem.option_ids() {
            let positions = problem.entries[option].iter().filter_map(|e| spine[e.index as usize]);
            let first = positions.clone().min()?;
            let mut offsets = positions.map(|position| position - first);
            let window =
                offsets.try_fold(0, |all, offset| (offset < SPAN).then(|| all | 1 << offset))?;
            patterns.push((first, Pattern { window, effect: Effect::default() }));
        }
        let owners = patterns.iter().zip(0..).map(|(pattern, option)| (pattern.0, option));
        let groups = Lists::grouped(end as usize, &owners);
        let fields =
            Fields::<W>::new(problem, &groups, |item| spine[item as usize].is_none(), false)
                .filter(|fields| fields.bytewise)?;
        patterns.iter_mut().zip(fields.effects).for_each(|(own, effect)| own.1.effect = effect);
        let mut gaps = vec![true; end as usize];
        spine.iter().flatten().for_each(|&position| gaps[position as usize] = false);
        let reach = patterns.iter().fold(0, |all, pattern| all | pattern.1.window);
        let used = fields.steps.iter().fold(Words::<W>::default(), |all, step| all | step.closes);
        let key_bytes =
            (0..8 * W).rfind(|&index| byte(&used, index) != 0).map_or(0, |last| last + 1);
        let bytes = [reach.ilog2().div_ceil(8) as usize, key_bytes];
        let line = size.height.min(size.width).min(SPAN);
        let mut tables = Self {
            shared: Vec::new(),
            blocks: Vec::new(),
            depth: (0..end).map(|position| groups[position].len().div_ceil(64)).max()?,
            bytes: if bytes[0] <= FEW_BYTES[0] && bytes[1] <= FEW_BYTES[1] {
                FEW_BYTES
            } else {
                bytes
            },
            ties: ties(&patterns, &groups, line),
            patterns,
            gaps,
            line,
            first_key: fields.steps.iter().fold(Words::default(), |all, step| all | step.opens),
            floors: fields.steps.into_iter().flat_map(|step| step.floors).collect(),
        };
        for position in 0..end {
            let mut chunks = groups[position].chunks(64);
            for _ in 0..tables.depth {
                tables.add_block(chunks.next().unwrap_or_default());
            }
            (tables.shared.len() * (bytes[0] + bytes[1]) <= MAX_LOOKUPS).then_some(())?;
        }
        tables.shared.iter_mut().for_each(|table| table.fill(tables.bytes));
        Some(tables)
    }

    /// Adds the block to the table of the position before, if that has room, or else to a new one.
    fn add_block(&mut self, options: &[u32]) {
        let before = self.blocks.len().checked_sub(self.depth).map(|at| self.blocks[at].table);
        let block = before.and_then(|table| self.block_in(table, options)).or_else(|| {
            self.shared.push(Table {
                patterns: [Pattern::default(); 64].into(),
                len: 0,
                lookups: Arc::default(),
            });
            self.block_in(self.shared.len() - 1, options)
        });
        self.blocks.extend(block);
    }

    fn block_in(&mut self, table: usize, options: &[u32]) -> Option<Block> {
        let mut block = Block { table, present: 0, options: [0; 64] };
        let table = &mut self.shared[table];
        let mut bit = 0;
        for &option in options {
            let pattern = self.patterns[option as usize].1;
            let is_match =
                |&bit: &usize| table.patterns[bit] == pattern && block.present >> bit & 1 == 0;
            bit = (bit..table.len).chain(0..bit).find(is_match).unwrap_or(table.len);
            *Arc::make_mut(&mut table.patterns).get_mut(bit)? = pattern;
            table.len = table.len.max(bit + 1);
            block.present |= 1 << bit;
            block.options[bit] = option;
        }
        Some(block)
    }
}

#[inline(always)]
pub fn byte<const W: usize>(key: &Words<W>, index: usize) -> u8 {
    (key.0[index / 8 % W] >> (index % 8 * 8)) as u8
}

impl<const W: usize> Table<W> {
    fn fill(&mut self, [window_bytes, key_bytes]: [usize; 2]) {
        let lookups = (0..window_bytes + key_bytes).map(|index| {
            // The patterns that each bit rules out; a value rules out those of all its bits.
            let (mut ruled_out, mut counters) = ([0u64; 8], Vec::new());
            for (bit, Pattern { window, effect }) in self.patterns[..self.len].iter().enumerate() {
                let [test, add, guard] = match index.checked_sub(window_bytes) {
                    Some(index) => {
                        [effect.test, effect.add, effect.guard].map(|key| byte(&key, index))
                    }
                    None => [(window >> 1 >> (8 * index)) as u8, 0, 0],
                };
                (0..8).for_each(|place| ruled_out[place] |= u64::from(test >> place & 1) << bit);
                counters.extend((guard != 0).then_some((bit, add, guard)));
            }
            let mut lookup = [!0u64; 256];
            for value in 1..256usize {
                lookup[value] =
                    lookup[value & (value - 1)] & !ruled_out[value.trailing_zeros() as usize];
            }
            for (bit, add, guard) in counters {
                for (value, fits) in (0..=u8::MAX).zip(&mut lookup) {
                    *fits &= !(u64::from(value.wrapping_add(add) & guard != 0) << bit);
                }
            }
            lookup
        });
        self.lookups = lookups.collect();
    }
}

/// The positions of `window` that have a neighbour in it, by the given ties.
#[inline(always)]
pub fn tied(window: u64, to_next: u64, to_line: u64, line: u32) -> u64 {
    let (pairs, stacks) = (window & window >> 1 & to_next, window & window >> line & to_line);
    pairs | pairs << 1 | stacks | stacks << line
}

fn ties<const W: usize>(
    patterns: &[(u32, Pattern<W>)],
    groups: &Lists<u32>,
    line: u32,
) -> Vec<Ties> {
    let mut bits = [false, false, true].map(|bit| vec![bit; groups.len() as usize]);
    for position in 0..groups.len() {
        let mut all = [0; 3];
        for window in groups[position].iter().map(|&option| patterns[option as usize].1.window) {
            let alone = window & !tied(window, !0, !0, line);
            all = [all[0] | window & window >> 1, all[1] | window & window >> line, all[2] | alone];
        }
        for (index, bits) in bits.iter_mut().enumerate() {
            mark(bits, position, all[index], index < 2);
        }
    }
    let [to_next, to_line, needy] = bits.map(|bits| windows(&bits));
    // Only where the whole neighbourhood is in view can a position be seen to be cut off.
    let in_view = (1 << (SPAN - line)) - 1;
    let ties =
        |at: usize| Ties { to_next: to_next[at], to_line: to_line[at], needy: needy[at] & in_view };
    (0..needy.len()).map(ties).collect()
}
