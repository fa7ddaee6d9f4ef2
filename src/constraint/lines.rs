//! Searches problems that take one option from each line of the board, under those of their other
//! items that are whole files and diagonals across the lines.
//!
//! What such an item forbids in one line is, in the next, the same or moved by one place. So a
//! partial solution is three masks, a step is two shifts, and sixteen of them step at once.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};

use super::problem::Problem;
use super::symmetry::Group;
use super::tree::{Leaves, Tree};
use crate::board::{Bits, Offset, Size, Words};
use crate::search::{Budget, Limit};

const LANES: usize = 16;
/// The partial solutions of one line that are stepped together.
const BATCH: usize = 256;
const ROOM: usize = 2 * BATCH + LANES;
const SLOPES: [i32; 3] = [0, 1, -1];

const MAX_LINES: usize = 36;
/// The lines whose places one word records, in five bits each.
const RECORDED: usize = 6;

/// The places in its line that a partial solution forbids by each slope; those still to try; and,
/// if leaves are visited, the places that it took.
type Masks = [u32; 4 + MAX_LINES / RECORDED];

/// The partial solutions waiting at one line, a column for each mask.
#[derive(Clone)]
struct Queue {
    masks: [[u32; ROOM]; size_of::<Masks>() / 4],
    len: usize,
}

pub struct Lines {
    /// The places of each line that have an option, and those options. There are two lines or more.
    places: Vec<u32>,
    options: Vec<[u32; 32]>,
    /// For each slope, all ones if its items are held.
    slopes: [u32; 3],
    /// The places of the first line, with the solutions that each of theirs stands for.
    openings: Vec<(u32, u64)>,
    /// For each item, whether every leaf meets it.
    pub holds: Vec<bool>,
}

impl Lines {
    pub fn new(problem: &Problem, size: Size, group: &Group) -> Option<Self> {
        (problem.options.len() <= 32 * MAX_LINES).then_some(())?;
        let turned = |at: Offset| Offset::new(at.column, at.row);
        let rows: Vec<_> =
            problem.options.iter().map(|option| size.position(option.piece.anchor)).collect();
        let columns: Vec<_> = rows.iter().copied().map(turned).collect();
        Self::along(problem, &rows, group).or_else(|| Self::along(problem, &columns, group))
    }

    /// `spots` has each option's line and place.
    fn along(problem: &Problem, spots: &[Offset], group: &Group) -> Option<Self> {
        let top = spots.iter().map(|at| at.row).min()?;
        let lines = (spots.iter().map(|at| at.row).max()? - top + 1) as usize;
        (2..=MAX_LINES).contains(&lines).then_some(())?;
        let (mut places, mut options) = (vec![0u32; lines], vec![[0; 32]; lines]);
        for (option, at) in (0..).zip(spots) {
            let (line, bit) = ((at.row - top) as usize, 1u32.checked_shl(at.column as u32)?);
            places[line] = (places[line] & bit == 0).then_some(places[line] | bit)?;
            options[line][at.column as usize] = option;
        }
        // The line, or the track of one slope, through a spot.
        let track = |way: usize, at: Offset| {
            SLOPES.get(way).map_or(at.row, |slope| at.column - slope * at.row)
        };
        let on_track = |way, key| spots.iter().filter(|&&at| track(way, at) == key).count();
        let mut whole = [const { Vec::new() }; 4];
        for (id, item) in problem.each_item().filter(|(_, item)| item.is_at_most_one()) {
            let members = || problem.members[id].iter().map(|member| spots[member.index as usize]);
            let first = members().next()?;
            for (way, whole) in whole.iter_mut().enumerate() {
                let key = track(way, first);
                if members().all(|at| track(way, at) == key)
                    && on_track(way, key) == members().count()
                {
                    whole.push((key, id, item.low == 1));
                }
            }
        }
        whole[3].retain(|line| line.2);
        (whole[3].len() == lines).then_some(())?;
        let is_held = [0, 1, 2, 3].map(|way| {
            let is_bound =
                |key| whole[way].iter().any(|item| item.0 == key) || on_track(way, key) == 1;
            spots.iter().all(|&at| is_bound(track(way, at)))
        });
        // With as many files as lines, a piece in each line fills every file.
        let fills = places.iter().fold(0, |all, line| all | line).count_ones() as usize == lines;
        let mut holds = vec![false; problem.items.len()];
        for way in (0..4).filter(|&way| is_held[way]) {
            for &(_, id, is_exact) in &whole[way] {
                holds[id as usize] |= !is_exact || way == 3 || way == 0 && fills;
            }
        }
        let orbits = group.orbits(problem, whole[3].iter().min()?.1).into_iter();
        let openings =
            orbits.map(|orbit| (spots[orbit.0 as usize].column as u32, orbit.1)).collect();
        let slopes = [0, 1, 2].map(|way| if is_held[way] { !0 } else { 0 });
        Some(Self { places, options, slopes, openings, holds })
    }

    /// Hands over the leaves that the partial solutions of the last line make, while wanted.
    #[inline(always)]
    fn finish(&self, queue: &mut Queue, leaves: &mut Leaves) -> bool {
        let (ends, last) =
            (&queue.masks[3][..std::mem::take(&mut queue.len)], self.places.len() - 1);
        match leaves {
            Leaves::Counted(count) => {
                **count += ends.iter().map(|choices| u64::from(choices.count_ones())).sum::<u64>();
            }
            Leaves::Visited(visit) => {
                let mut chosen = [0; MAX_LINES];
                for (lane, &choices) in ends.iter().enumerate() {
                    for (line, options) in self.options[..last].iter().enumerate() {
                        let places = queue.masks[4 + line / RECORDED][lane];
                        chosen[line] = options[(places >> (line % RECORDED * 5)) as usize % 32];
                    }
                    for place in Words([choices.into()]).cells() {
                        chosen[last] = self.options[last][place as usize];
                        if !visit(&chosen[..=last]) {
                            return false;
                        }
                    }
                }
            }
        }
        true
    }

    /// Always steps the deepest full batch, so no queue ever holds two. When there is none, the
    /// shallowest queue is emptied into the next.
    #[inline(always)]
    fn below<S: Simd>(
        &self,
        simd: S,
        queues: &mut [Queue],
        &(mut line, root): &(usize, Masks),
        budget: &Budget,
        mut leaves: Leaves,
    ) -> Result<bool, Limit> {
        let (mut shallowest, last, mut meter) = (line, queues.len() - 1, budget.meter(1 << 19));
        let records = matches!(leaves, Leaves::Visited(_));
        for (column, mask) in queues[line].masks.iter_mut().zip(root) {
            column[0] = mask;
        }
        queues[line].len = usize::from(root[3] != 0);
        while shallowest < last {
            let [from, to] = &mut queues[line..line + 2] else { break };
            meter.add(from.len.min(BATCH) as u64)?;
            if records {
                self.step::<S, true>(simd, from, to, line);
            } else {
                self.step::<S, false>(simd, from, to, line);
            }
            if line + 1 == last && !self.finish(to, &mut leaves) {
                return Ok(false);
            }
            line += 1;
            while line > shallowest && queues[line].len < BATCH {
                line -= 1;
            }
            if line == shallowest && queues[line].len == 0 {
                (line, shallowest) = (line + 1, line + 1);
            }
        }
        Ok(true)
    }

    /// Takes the first choice of each of the last partial solutions of `from`.
    #[inline(always)]
    fn step<S: Simd, const RECORDS: bool>(
        &self,
        simd: S,
        from: &mut Queue,
        to: &mut Queue,
        line: usize,
    ) {
        let (places, shift) = (self.places[line + 1], (line % RECORDED * 5) as u32);
        let (start, end) = (from.len.saturating_sub(BATCH), from.len);
        from.masks[3][end..end + LANES].fill(0);
        let (mut kept, mut added, slopes) = (start, to.len, self.slopes);
        for at in (start..end).step_by(LANES) {
            let at = at.min(ROOM - LANES);
            let file = u32x16::from_slice(simd, &from.masks[0][at..at + LANES]);
            let rising = u32x16::from_slice(simd, &from.masks[1][at..at + LANES]);
            let falling = u32x16::from_slice(simd, &from.masks[2][at..at + LANES]);
            let choices = u32x16::from_slice(simd, &from.masks[3][at..at + LANES]);
            let rest = choices & (choices - 1);
            let bit = choices ^ rest;
            let (stays, stood) = (rest.simd_ne(0), kept);
            kept = append(from, kept, [file, rising, falling, rest], stays);
            let file = file | bit & slopes[0];
            let rising = (rising | bit & slopes[1]) << 1;
            let falling = (falling | bit & slopes[2]) >> 1;
            let next = !(file | rising | falling) & places;
            let lives = next.min(bit).simd_ne(0);
            for word in (0..=line / RECORDED).filter(|_| RECORDS) {
                let mut taken = u32x16::from_slice(simd, &from.masks[4 + word][at..at + LANES]);
                taken.compress(stays).store_slice(&mut from.masks[4 + word][stood..stood + LANES]);
                if word == line / RECORDED {
                    taken = taken & ((1 << shift) - 1) | (bit - 1).count_ones() << shift;
                }
                taken.compress(lives).store_slice(&mut to.masks[4 + word][added..added + LANES]);
            }
            added = append(to, added, [file, rising, falling, next], lives);
        }
        (from.len, to.len) = (kept, added);
    }
}

impl Tree for Lines {
    /// A line before the last, and a partial solution that has come to it.
    type Node = (usize, Masks);

    fn roots(&self) -> Vec<(Self::Node, u64)> {
        let masks = |place: u32| std::array::from_fn(|at| u32::from(at == 3) << place);
        self.openings.iter().map(|&(place, times)| ((0, masks(place)), times)).collect()
    }

    fn children(&self, &(line, masks): &Self::Node, children: &mut Vec<Self::Node>) -> u64 {
        let mut leaves = 0;
        for place in Words([masks[3].into()]).cells() {
            let ([a, b, c], mut next) = (self.slopes.map(|slope| slope & 1 << place), masks);
            let (a, b, c) = (masks[0] | a, (masks[1] | b) << 1, (masks[2] | c) >> 1);
            next[..4].copy_from_slice(&[a, b, c, self.places[line + 1] & !(a | b | c)]);
            next[4 + line / RECORDED] |= place << (line % RECORDED * 5);
            if line + 2 < self.places.len() {
                children.push((line + 1, next));
            } else {
                leaves += u64::from(next[3].count_ones());
            }
        }
        leaves
    }

    #[allow(clippy::large_stack_arrays, reason = "one queue, on its way to the heap")]
    fn search(&self, node: &Self::Node, budget: &Budget, leaves: Leaves) -> Result<bool, Limit> {
        let queues = &mut vec![Queue { masks: [[0; ROOM]; _], len: 0 }; self.places.len()];
        dispatch!(budget.tuning.level, simd => self.below(simd, queues, node, budget, leaves))
    }
}

/// Writes the lanes that are `alive` from `at` on, and returns where they end.
#[inline(always)]
fn append<S: Simd>(
    queue: &mut Queue,
    at: usize,
    masks: [u32x16<S>; 4],
    alive: fearless_simd::mask32x16<S>,
) -> usize {
    for (column, mask) in masks.iter().enumerate() {
        mask.compress(alive).store_slice(&mut queue.masks[column][at..at + LANES]);
    }
    at + alive.to_bitmask().count_ones() as usize
}
