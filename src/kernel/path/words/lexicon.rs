//! Counts the words of a list that a small board spells, or the paths that spell them.
//!
//! One vector operation tests a trie node's symbols against 64 cells.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64, u32x16};

use super::super::problem::PathProblem;
use super::super::spelling::{Glyphs, Spelling};
use super::marks::Marks;
use super::masks::{Masks, lowest, only};
use super::pile::{HANDFUL, Pile};
use crate::board::{Bits, Cell, Words};
use crate::model::TrieNode;
use crate::search::prefetch::prefetch;
use crate::search::{Budget, Limit};

/// A path, and the cells yet to be tried after it.
#[derive(Clone, Copy, Default)]
struct Stem<const N: usize> {
    node: TrieNode,
    free: Words<N>,
    options: Words<N>,
}

/// Each cell's first symbol: as a node's bit, and as a byte of a node's mask and a bit in that.
struct Initials<const N: usize> {
    symbols: [[u32; 64]; N],
    bytes: [[u8; 64]; N],
    bits: [[u8; 64]; N],
    /// The cells that have more symbols.
    long: Words<N>,
}

impl<const N: usize> Initials<N> {
    #[inline(always)]
    fn new(problem: &PathProblem, glyphs: &Glyphs) -> Self {
        let (symbols, bytes, long) = ([[0; 64]; N], [[0; 64]; N], Words::default());
        let mut initials = Self { symbols, bytes, bits: bytes, long };
        for cell in 0..problem.model.size().area() {
            if let [first, rest @ ..] = glyphs.of(problem.model.board, cell) {
                let (word, at) = (cell as usize / 64 % N, cell as usize % 64);
                initials.symbols[word][at] = 1 << first;
                initials.bytes[word][at] = first / 8;
                initials.bits[word][at] = 1 << (first % 8);
                initials.long.0[word] |= u64::from(!rest.is_empty()) << at;
            }
        }
        initials
    }
}

#[derive(Default)]
pub struct Lexicon<const N: usize> {
    pile: Pile<Stem<N>>,
}

impl<const N: usize> Lexicon<N> {
    pub fn count(
        &mut self,
        (problem, spelling, glyphs): (&PathProblem, &Spelling, &Glyphs),
        masks: &Masks<N>,
        seen: &mut Marks,
        budget: &Budget,
    ) -> Result<u64, Limit> {
        seen.next_board(spelling.list.trie().nodes.len());
        let board = (problem, spelling, glyphs);
        dispatch!(budget.tuning.level, simd => self.count_with(simd, board, masks, seen, budget))
    }

    #[inline(always)]
    fn count_with<S: Simd>(
        &mut self,
        simd: S,
        (problem, spelling, glyphs): (&PathProblem, &Spelling, &Glyphs),
        masks: &Masks<N>,
        seen: &mut Marks,
        budget: &Budget,
    ) -> Result<u64, Limit> {
        let (trie, demands) = (spelling.list.trie(), &problem.demands);
        let initials = Initials::<N>::new(problem, glyphs);
        let (nodes, near) = (&trie.nodes[..], &masks.near[..Masks::<N>::CELLS]);
        let (free, ends) =
            (Words::<N>::from_set(&demands.usable), Words::<N>::from_set(&demands.ends));
        let (least_free, spread) = {
            let (shortest, longest) = (demands.length.0, demands.length.1.min(free.count()));
            (free.count() - longest, longest - shortest)
        };
        let options = fitting(simd, &initials, nodes[0]) & Words::from_set(&demands.starts);
        self.pile.start(Stem { node: nodes[0], free, options }, !options.is_empty());
        let (mut meter, mut count) = (budget.meter(1 << 17), 0);
        let (mut words, mut found) = ([0; 8 * HANDFUL], 0);
        loop {
            let worked = self.pile.work(
                HANDFUL,
                #[inline(always)]
                |stem| {
                    let cell = lowest(stem.options);
                    let (free, rest) = (stem.free - only(cell), stem.options - only(cell));
                    let mut index = stem.node.child(initials.symbols[cell / 64][cell % 64]);
                    let mut node = nodes[index as usize];
                    if initials.long.meets(&only(cell)) {
                        std::hint::cold_path();
                        let symbols = &glyphs.of(problem.model.board, cell as Cell)[1..];
                        let end = trie.follow(index, symbols);
                        (index, node) =
                            end.map(|end| (end, nodes[end as usize])).unwrap_or_default();
                    }
                    let has_length = free.count().wrapping_sub(least_free) <= spread;
                    words[found % (8 * HANDFUL)] = index;
                    found += usize::from(node.is_word() & ends.meets(&only(cell)) & has_length);
                    let options = fitting(simd, &initials, node) & near[cell] & free;
                    prefetch(
                        nodes,
                        select_unpredictable(options.is_empty(), 0, node.child(1)) as usize,
                    );
                    let longer = Stem { node, free, options };
                    [
                        (Stem { options: rest, ..*stem }, !rest.is_empty()),
                        (longer, !options.is_empty()),
                    ]
                },
            );
            if worked == 0 || found > 7 * HANDFUL {
                count += seen.tally(problem, spelling, &words[..std::mem::take(&mut found)]);
            }
            if worked == 0 {
                return Ok(count);
            }
            meter.add(worked as u64)?;
        }
    }
}

/// The cells whose first symbol leads on from the node.
#[inline(always)]
fn fitting<S: Simd, const N: usize>(simd: S, initials: &Initials<N>, node: TrieNode) -> Words<N> {
    let symbols: u8x64<S> = u32x16::splat(simd, node.symbols.to_le()).bitcast();
    let mut cells = Words::default();
    for word in 0..N {
        let bytes =
            symbols.swizzle_dyn_within_blocks(u8x64::from_slice(simd, &initials.bytes[word]));
        let bits = bytes & u8x64::from_slice(simd, &initials.bits[word]);
        cells.0[word] = !bits.simd_eq(0).to_bitmask();
    }
    cells
}
