//! Rules out starts for a word on a board of any size, 64 cells or a vector at a time.
//!
//! Working back from a later letter, each pass leaves the cells from which the rest could be spelled
//! if cells might be used twice, every step were allowed and rows wrapped round. That only adds
//! ways, so no start of a solution is lost.

use fearless_simd::{Level, dispatch};

use super::super::course::Course;
use super::super::spelling::Spelling;
use super::word::Word;
use crate::board::{Bits, CellSet};
use crate::search::{Budget, Limit};

/// Beyond so many letters, or distinct letters, the passes cost more than walking the starts left.
const LENGTH: usize = 256;
const ALPHABET: usize = 16;
/// Words that are worked on together, so that they stay in the nearest cache.
const BLOCK: usize = 512;

/// The starts that are left. `strides` are what the steps add to a cell's number.
pub fn sieve(
    course: &Course,
    spelling: &Spelling,
    word: &Word,
    strides: &[isize],
    budget: &Budget,
) -> Result<CellSet, Limit> {
    let (demands, board) = (&course.demands, course.model.board);
    let words = board.size().area().div_ceil(64) as usize;
    let margin = strides.iter().map(|stride| stride.unsigned_abs() / 64).max().unwrap_or(0) + 2;
    let dense = |cells: &CellSet, margin: usize| {
        let (mut plane, (span, stored)) = (vec![0; words + 2 * margin], cells.window());
        plane[margin..][span].copy_from_slice(stored);
        plane
    };
    let known =
        word.letters.iter().take(LENGTH).take_while(|&&letter| (letter as usize) < ALPHABET);
    let letters: Vec<usize> = known.map(|&letter| letter as usize).collect();
    let mut planes = Vec::new();
    for (index, (needed, _)) in word.alphabet.values().enumerate().take(ALPHABET) {
        budget.reserve(4 * 8 * words)?;
        let cells = word.cells(spelling, board, index).intersection(&demands.usable);
        if cells.count() < if course.reading.avoids { *needed } else { 1 } {
            return Ok(CellSet::default());
        }
        planes.push(dense(&cells, 0));
    }
    let is_whole = letters.len() == word.letters.len();
    let mut later = dense(if is_whole { &demands.ends } else { &demands.usable }, margin);
    let mut earlier = vec![0; later.len()];
    for (pass, &letter) in letters.iter().rev().enumerate() {
        let (strides, plane) = (if pass == 0 { &[0] } else { strides }, &planes[letter]);
        let found = &mut earlier[margin..][..words];
        if !dispatch!(Level::new(), _ => step_back(found, &later, margin, strides, plane)) {
            return Ok(CellSet::default());
        }
        std::mem::swap(&mut earlier, &mut later);
        if words > BLOCK {
            budget.spend(0)?;
        }
    }
    Ok(CellSet::from_words(later[margin..][..words].iter().copied()).intersection(&demands.starts))
}

/// Finds the cells of `plane` that lie a stride before one of `later`, and says whether there are any.
#[inline(always)]
fn step_back(
    found: &mut [u64],
    later: &[u64],
    margin: usize,
    strides: &[isize],
    plane: &[u64],
) -> bool {
    let mut any = 0;
    for (index, (found, plane)) in found.chunks_mut(BLOCK).zip(plane.chunks(BLOCK)).enumerate() {
        found.fill(0);
        for stride in strides {
            let source =
                &later[(margin + index * BLOCK).wrapping_add_signed(stride.div_euclid(64))..];
            let bits = stride.rem_euclid(64);
            for (word, (low, high)) in found.iter_mut().zip(source.iter().zip(&source[1..])) {
                *word |= low >> bits | high << 1 << (63 - bits);
            }
        }
        for (word, letter) in found.iter_mut().zip(plane) {
            *word &= letter;
            any |= *word;
        }
    }
    any != 0
}
