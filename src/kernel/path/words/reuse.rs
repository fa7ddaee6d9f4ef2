//! Counts the paths that spell a text when they may use cells again.
//!
//! All that matters about such a path is its cell and its node in the trie. A move leads to a node
//! with a greater number, so taking the pairs in order finds each one's ways before they are needed.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::super::course::Course;
use super::super::moves::Moves;
use super::super::spelling::{Glyphs, Spelling};
use crate::board::Bits;
use crate::search::{Budget, Limit};

/// The piece enters one cell at a time, and no rule depends on the path.
pub fn count(
    (course, spelling, glyphs): (&Course, &Spelling, &Glyphs),
    moves: &mut Moves,
    budget: &Budget,
) -> Result<BigUint, Limit> {
    let (model, trie) = (&course.model, spelling.list.trie());
    let after = |node, cell| Some((glyphs.follow(trie, model.board, node, cell)?, cell));
    let starts = course.demands.starts.cells().filter_map(|cell| after(0, cell));
    let mut open: BTreeMap<_, _> = starts.map(|pair| (pair, BigUint::from(1u8))).collect();
    let (mut total, mut meter) = (BigUint::ZERO, budget.meter(1 << 10));
    while let Some(((node, cell), ways)) = open.pop_first() {
        meter.tick()?;
        if course.demands.ends.contains(cell) && spelling.accepts(node) {
            total += &ways;
        }
        for pair in
            moves.leaving(model, course.reading, cell).iter().filter_map(|e| after(node, e.to))
        {
            *open.entry(pair).or_default() += &ways;
        }
    }
    Ok(total)
}
