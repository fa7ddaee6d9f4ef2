//! One step of the search, read from the tables.

use std::sync::Arc;

use super::tables::{Pattern, Ties, byte, tied};
use crate::board::Words;

/// A partial solution, and the options of one block that are still to be tried on it.
#[derive(Clone, Copy, Default)]
pub struct Node<const W: usize> {
    /// The spine's covered items, from the first that is not.
    pub window: u64,
    pub key: Words<W>,
    pub fits: u64,
    pub site: u32,
    /// The node that it came from, and by which of that one's patterns.
    pub parent: u16,
    pub bit: u8,
}

/// A block, as one search sees it.
pub struct Site<const W: usize> {
    pub patterns: Arc<[Pattern<W>; 64]>,
    pub lookups: Arc<[[u64; 256]]>,
    pub allowed: u64,
    /// The positions of its window that are covered from the start.
    pub covered: u64,
    pub ties: Ties,
}

/// All that a step reads, by value: so it stays in registers, and may be made of constants.
#[derive(Clone, Copy)]
pub struct Reader<'a, const W: usize> {
    pub sites: &'a [Site<W>],
    pub line: u32,
    pub bytes: [usize; 2],
    pub depth: usize,
}

impl<const W: usize> Reader<'_, W> {
    /// Slides a window to its first open position. Returns that, if the spine has one.
    #[inline(always)]
    pub fn slide(self, mut site: usize, window: &mut u64) -> Option<usize> {
        loop {
            let covered = window.trailing_ones();
            site += covered as usize * self.depth;
            *window = *window >> covered | self.sites.get(site)?.covered;
            if *window & 1 == 0 {
                return Some(site);
            }
        }
    }

    /// The options of a site that fit; none if a position is cut off from all that it needs.
    #[inline(always)]
    pub fn fits(self, site: usize, window: u64, key: &Words<W>) -> u64 {
        let Site { lookups, allowed, ties, .. } = &self.sites[site];
        let [window_bytes, key_bytes] = self.bytes;
        let lookups = &lookups[..window_bytes + key_bytes];
        let mut fits = *allowed;
        for (index, lookup) in lookups[..window_bytes].iter().enumerate() {
            fits &= lookup[usize::from((window >> (1 + 8 * index)) as u8)];
        }
        for (index, lookup) in lookups[window_bytes..].iter().enumerate() {
            fits &= lookup[usize::from(byte(key, index))];
        }
        let cut_off = !window & ties.needy & !tied(!window, ties.to_next, ties.to_line, self.line);
        std::hint::select_unpredictable(cut_off == 0, fits, 0)
    }

    /// The partial solution after a pattern: its first site, unless it is whole; window; key.
    #[inline(always)]
    pub fn child(self, node: &Node<W>, bit: u32) -> (Option<usize>, u64, Words<W>) {
        let site = node.site as usize;
        let pattern = &self.sites[site].patterns[bit as usize % 64];
        let mut window = node.window | pattern.window;
        (self.slide(site - site % self.depth, &mut window), window, pattern.effect.after(node.key))
    }
}
