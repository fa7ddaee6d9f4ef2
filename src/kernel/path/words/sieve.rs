//! Rules out starts for a word on a board of any size, 64 cells or a vector at a time.
//!
//! Working back from a later letter, each pass leaves the cells from which the rest could be
//! spelled if every step were allowed, rows wrapped round, and a path only had to avoid stepping
//! straight back. That only adds ways, so no start of a solution is lost.

use fearless_simd::dispatch;

use super::super::problem::PathProblem;
use super::super::spelling::Spelling;
use super::word::Word;
use crate::board::{Bits, CellSet, Offset};
use crate::search::job::Job;
use crate::search::{Budget, Limit};

/// Beyond so many letters, or distinct letters, the passes cost more than walking the starts left.
const LENGTH: usize = 48;
const ALPHABET: usize = 16;
/// Words that are worked on together, so that they stay in the nearest cache.
const BLOCK: usize = 256;
/// Each direction takes two planes.
const MOST_STEPS: usize = 16;

/// The starts that are left for paths by these steps.
pub fn sieve(
    job: &mut Job,
    problem: &PathProblem,
    word: (&Spelling, &Word),
    steps: &[Offset],
) -> Result<CellSet, Limit> {
    let (size, starts) = (problem.model.size(), &problem.demands.starts);
    if steps.len() > MOST_STEPS {
        return Ok(starts.clone());
    }
    let mut strides: Vec<isize> = steps.iter().map(|&by| size.stride(by)).collect();
    strides.sort_unstable();
    strides.dedup();
    let left = survivors(problem, word, &strides, job.budget)?;
    job.acted("sieve of starts", (starts.count() - left.count()).into(), "starts ruled out");
    Ok(left)
}

/// `strides`, all different, are what the steps add to a cell's number.
fn survivors(
    problem: &PathProblem,
    (spelling, word): (&Spelling, &Word),
    strides: &[isize],
    budget: &Budget,
) -> Result<CellSet, Limit> {
    let (demands, board) = (&problem.demands, problem.model.board);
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
        if cells.count() < *needed {
            return Ok(CellSet::default());
        }
        planes.push(dense(&cells, 0));
    }
    let is_whole = letters.len() == word.letters.len();
    let last = if is_whole { &demands.ends } else { &demands.usable };
    let mut last = dense(last, margin);
    let (&final_letter, letters) = letters.split_last().expect("a word is not empty");
    last[margin..].iter_mut().zip(&planes[final_letter]).for_each(|(word, letter)| *word &= letter);
    budget.reserve(2 * strides.len() * 8 * last.len())?;
    let opposite = |stride: &isize| strides.iter().position(|&other| other == -stride);
    let mut passes = Passes {
        strides,
        opposites: strides.iter().map(opposite).collect(),
        margin,
        later: vec![last.clone(); strides.len()],
        earlier: vec![vec![0; last.len()]; strides.len()],
        found: last[margin..][..words].to_vec(),
        leaving: vec![[0; BLOCK]; strides.len() + 1],
    };
    for &letter in letters.iter().rev() {
        if !dispatch!(budget.tuning.level, _ => passes.step_back(&planes[letter])) {
            return Ok(CellSet::default());
        } else if words > BLOCK {
            budget.spend(0)?;
        }
    }
    Ok(CellSet::from_words(passes.found).intersection(&demands.starts))
}

struct Passes<'a> {
    strides: &'a [isize],
    /// By stride, the one that may not follow it.
    opposites: Vec<Option<usize>>,
    /// The empty words before and after each plane of `later` and `earlier`.
    margin: usize,
    /// By stride, the cells that can hold a letter having been entered that way.
    later: Vec<Vec<u64>>,
    earlier: Vec<Vec<u64>>,
    /// The cells that can hold it as the first.
    found: Vec<u64>,
    /// By stride, the cells of one block that can be left that way; the last stays empty.
    leaving: Vec<[u64; BLOCK]>,
}

impl Passes<'_> {
    /// Goes back by a letter that has these cells, and says whether any can hold it.
    #[inline(always)]
    fn step_back(&mut self, plane: &[u64]) -> bool {
        let mut any = 0;
        let mut twice = [0; BLOCK];
        let blocks = self.found.chunks_mut(BLOCK).zip(plane.chunks(BLOCK));
        for (start, (once, plane)) in (self.margin..).step_by(BLOCK).zip(blocks) {
            let length = once.len().min(BLOCK);
            let (once, twice, plane) =
                (&mut once[..length], &mut twice[..length], &plane[..length]);
            once.fill(0);
            twice.fill(0);
            for ((stride, later), leaving) in
                self.strides.iter().zip(&self.later).zip(&mut self.leaving)
            {
                let (source, bits) =
                    (start.wrapping_add_signed(stride.div_euclid(64)), stride.rem_euclid(64));
                let (low, high) = (&later[source..][..length], &later[source + 1..][..length]);
                for at in 0..length {
                    leaving[at] = (low[at] >> bits | high[at] << 1 << (63 - bits)) & plane[at];
                    twice[at] |= once[at] & leaving[at];
                    once[at] |= leaving[at];
                }
            }
            for (earlier, opposite) in self.earlier.iter_mut().zip(&self.opposites) {
                let back = &self.leaving[opposite.unwrap_or(self.strides.len())];
                for (at, word) in earlier[start..][..length].iter_mut().enumerate() {
                    *word = twice[at] | once[at] & !back[at];
                }
            }
            any |= once.iter().fold(0, |any, word| any | word);
        }
        std::mem::swap(&mut self.earlier, &mut self.later);
        any != 0
    }
}
