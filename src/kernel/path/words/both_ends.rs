//! Spells one word on a small board by growing a path outwards from one of its letters.
//!
//! First, passes along the word leave for each position the cells that a walk could have there if
//! it only had to avoid stepping straight back. Then each path grows at whichever end has fewer
//! ways on, so a dead end on either side shows at once. The choice of end depends on the path
//! alone, so each solution is reached exactly once.

use std::hint::select_unpredictable;

use fearless_simd::dispatch;

use super::super::problem::PathProblem;
use super::super::spelling::Spelling;
use super::masks::{Masks, Shift, lowest, only};
use super::pile::Pile;
use super::word::Word;
use crate::board::{Bits, Cell, Words};
use crate::search::job::{Halt, Job};

/// Wider handfuls run faster, but wander further before they reach a solution.
const HANDFUL: usize = 24;
/// The steps that a search for any solution gets before another way in is tried.
const TRIAL: u64 = 1 << 15;

/// A position of the word. Those of each side follow each other outwards, and end with a spare one.
#[derive(Clone, Copy, Default)]
struct Slot<const N: usize> {
    cells: Words<N>,
    /// Which half of `Masks::near` leads to it.
    side: u32,
    /// Breaks ties in favour of the side that has further to go.
    rank: u32,
}

/// A path, and the cells yet to be tried at one of its ends.
#[derive(Clone, Copy, Default)]
struct Growth<const N: usize> {
    free: Words<N>,
    options: Words<N>,
    slot: u16,
    /// The next slot at the other end, and where to look up the cells that could fill it.
    other_slot: u16,
    other_near: u16,
}

#[derive(Default)]
pub struct BothEnds<const N: usize> {
    /// For each position, the cells that could hold it.
    planes: Vec<Words<N>>,
    slots: Vec<Slot<N>>,
    arrivals: [Vec<Words<N>>; 2],
    pile: Pile<Growth<N>>,
    /// By slot.
    path: Vec<Cell>,
}

impl<const N: usize> BothEnds<N> {
    const SPARE: u32 = 1 << 30;

    /// The number of solutions; if the query does not count, only whether that is 0.
    pub fn count(
        &mut self,
        job: &mut Job,
        (problem, spelling, word): (&PathProblem, &Spelling, &Word),
        masks: &Masks<N>,
    ) -> Result<u64, Halt> {
        if !self.lay_out(problem, spelling, word)
            || !masks.shifts.iter().all(|all| self.narrow(all))
        {
            job.acted("arc consistency along the word", 1, "boards refuted");
            return Ok(0);
        }
        let length = self.planes.len();
        let badness = |&at: &usize| {
            self.planes[at].count() as usize * (length + 2 * (2 * at).abs_diff(length))
        };
        let pivot = (0..length).min_by_key(badness).unwrap_or(0);
        let trials = [(pivot, TRIAL), (0, TRIAL), (pivot, u64::MAX)];
        for &(pivot, allowance) in &trials[if problem.counts() { 2 } else { 0 }..] {
            self.begin(pivot);
            let (all, near) = (problem.counts(), &masks.near);
            if let Some(count) = dispatch!(job.budget.tuning.level, _ => self.grow(job, near, pivot, all, allowance))?
            {
                return Ok(count);
            }
        }
        unreachable!("the last trial has no limit")
    }

    /// Says whether the board has enough of each letter.
    fn lay_out(&mut self, problem: &PathProblem, spelling: &Spelling, word: &Word) -> bool {
        let (demands, letters) = (&problem.demands, &mut self.arrivals[0]);
        let (usable, length) = (Words::from_set(&demands.usable), word.letters.len());
        letters.clear();
        for (index, (needed, _)) in word.alphabet.values().enumerate() {
            letters
                .push(usable & Words::from_set(&word.cells(spelling, problem.model.board, index)));
            if letters[index].count() < *needed {
                return false;
            }
        }
        self.planes.clear();
        self.planes.extend(word.letters.iter().map(|&letter| letters[letter as usize]));
        self.planes[0] &= Words::from_set(&demands.starts);
        self.planes[length - 1] &= Words::from_set(&demands.ends);
        (demands.length.0..=demands.length.1).contains(&(length as u32))
    }

    /// One pass, after which the planes are in reverse order. Says whether any cells are left.
    fn narrow(&mut self, shifts: &[Shift<N>]) -> bool {
        // By shift, the cells reached by it; the last stays empty.
        let [mut before, mut now] = self.arrivals.each_mut().map(|arrivals| {
            arrivals.clear();
            arrivals.resize(shifts.len() + 1, Words::default());
            arrivals
        });
        let (mut once, mut twice) = (self.planes[0], self.planes[0]);
        for plane in &mut self.planes[1..] {
            let (reached, two_ways) = (std::mem::take(&mut once), std::mem::take(&mut twice));
            for (shift, arrived) in shifts.iter().zip(now.iter_mut()) {
                let leaving = two_ways | (reached - before[shift.opposite]);
                *arrived = leaving.shifted(shift.stride) & shift.targets & *plane;
                twice |= once & *arrived;
                once |= *arrived;
            }
            *plane = once;
            std::mem::swap(&mut before, &mut now);
        }
        self.planes.reverse();
        !once.is_empty()
    }

    fn begin(&mut self, pivot: usize) {
        let length = self.planes.len();
        let slot = |side: usize, position: usize, left: usize| Slot {
            cells: self.planes[position],
            side: (side * Masks::<N>::CELLS) as u32,
            rank: (length - left) as u32,
        };
        let spare = Slot { rank: Self::SPARE, ..Slot::default() };
        self.slots.clear();
        self.slots.extend((pivot..length).map(|at| slot(0, at, length - at)).chain([spare]));
        self.slots.extend((0..pivot).rev().map(|at| slot(1, at, at + 1)).chain([spare]));
        self.slots.resize(2 * Masks::<N>::CELLS, spare);
        self.path.resize(2 * Masks::<N>::CELLS, 0);
        let (options, other_slot) = (self.planes[pivot], (length - pivot + 1) as u16);
        let first = Growth { free: Words([!0; N]), options, other_slot, ..Growth::default() };
        self.pile.start(first, !options.is_empty());
    }

    /// `None` if the allowance runs out. Routes need `path`, which is right one entry at a time.
    #[inline(always)]
    fn grow(
        &mut self,
        job: &mut Job,
        near: &[Words<N>],
        pivot: usize,
        all: bool,
        allowance: u64,
    ) -> Result<Option<u64>, Halt> {
        // With one known length for all three tables, a remainder takes the place of a bounds
        // check.
        let (cells, length) = (Masks::<N>::CELLS, self.planes.len());
        let (slots, path) = (&self.slots[..2 * cells], &mut self.path[..2 * cells]);
        let (near, index) = (&near[..2 * cells], |at: u16| usize::from(at) % (2 * cells));
        let handful = if job.wants_routes() { 1 } else { HANDFUL };
        let (mut meter, mut steps, mut count) = (job.budget.meter(1 << 17), 0, 0);
        while steps < allowance {
            let before = count;
            let worked = self.pile.work(
                handful,
                #[inline(always)]
                |growth| {
                    let (cell, slot) = (lowest(growth.options), index(growth.slot));
                    let (free, options) = (growth.free - only(cell), growth.options - only(cell));
                    path[slot] = cell as Cell;
                    let other_near =
                        select_unpredictable(slot == 0, (cells + cell) as u16, growth.other_near);
                    let end = |slot: u16, from: u16| {
                        let Slot { cells: plane, rank, .. } = slots[index(slot)];
                        let options = near[index(from)] & plane & free;
                        (options, options.count() << 16 | rank)
                    };
                    let own = (growth.slot + 1, (slots[slot].side + cell as u32) as u16);
                    let other = (growth.other_slot, other_near);
                    let (here, there) = (end(own.0, own.1), end(other.0, other.1));
                    let stays = here.1 <= there.1;
                    let badness = here.1.min(there.1);
                    count += u64::from(badness >= Self::SPARE);
                    let word = |at: usize| select_unpredictable(stays, here.0.0[at], there.0.0[at]);
                    let grown = Growth {
                        free,
                        options: Words(std::array::from_fn(word)),
                        slot: select_unpredictable(stays, own.0, other.0),
                        other_slot: select_unpredictable(stays, other.0, own.0),
                        other_near: select_unpredictable(stays, other.1, own.1),
                    };
                    let goes_on = (1 << 16..Self::SPARE).contains(&badness);
                    [(Growth { options, ..*growth }, !options.is_empty()), (grown, goes_on)]
                },
            );
            if count > before {
                job.known.count_at_least = job.known.count_at_least.max(count);
                let (onward, back) = path[..=length].split_at(length - pivot);
                let in_order = back[1..].iter().rev().chain(onward).copied();
                job.emit(|| PathProblem::route(&in_order.collect::<Vec<_>>()))?;
            }
            if worked == 0 || count > 0 && !all {
                job.acted("growth from both ends", steps + worked as u64, "steps");
                return Ok(Some(count));
            }
            steps += worked as u64;
            meter.add(worked as u64)?;
        }
        Ok(None)
    }
}
