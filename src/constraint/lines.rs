//! Counts problems that take one option from each line of the board, and whose other items are
//! whole files and diagonals across those lines.
//!
//! What such an item forbids in one line is, in the next, the same or moved by one place. So a
//! partial solution is three masks, a step is two shifts, and sixteen of them step at once.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use super::problem::{Item, Problem};
use super::symmetry::Group;
use super::tree::{self, Census};
use crate::board::{Offset, Size};
use crate::search::{Budget, Limit};

const LANES: usize = 16;
/// The partial solutions of one line that are stepped together.
const BATCH: usize = 256;
const ROOM: usize = 2 * BATCH + LANES;
const SLOPES: [i32; 3] = [0, 1, -1];

/// The places in its line that a partial solution forbids by each slope, and those still to try.
type Masks = [u32; 4];

#[derive(Clone, Copy)]
struct Node {
    line: usize,
    masks: Masks,
    /// How many solutions each of its own stands for.
    times: u64,
}

/// The partial solutions waiting at one line, a column for each mask.
#[derive(Clone)]
struct Queue {
    masks: [[u32; ROOM]; 4],
    len: usize,
}

pub struct Lines {
    /// The places of each line that have an option. There are at least two lines.
    places: Vec<u32>,
    /// For each slope, all ones if it has items.
    slopes: [u32; 3],
    roots: Vec<Node>,
}

impl Lines {
    pub fn new(problem: &Problem, size: Size, group: &Group) -> Option<Self> {
        let is_plain = problem.rivals.total() == 0 && problem.options.len() <= 1 << 12;
        (is_plain && problem.items.iter().all(Item::is_at_most_one)).then_some(())?;
        let turned = |at: Offset| Offset::new(at.column, at.row);
        let rows: Vec<_> =
            problem.options.iter().map(|option| size.position(option.piece.anchor)).collect();
        let columns: Vec<_> = rows.iter().copied().map(turned).collect();
        Self::along(problem, &rows, group).or_else(|| Self::along(problem, &columns, group))
    }

    /// `spots` has each option's line and place.
    fn along(problem: &Problem, spots: &[Offset], group: &Group) -> Option<Self> {
        let (top, bottom) =
            (spots.iter().map(|at| at.row).min()?, spots.iter().map(|at| at.row).max()?);
        let mut places = vec![0u32; (bottom - top + 1) as usize];
        for at in spots {
            let (line, bit) =
                (&mut places[(at.row - top) as usize], 1u32.checked_shl(at.column as u32)?);
            *line = (*line & bit == 0).then_some(*line | bit)?;
        }
        // The line, or the track of one slope, through a spot.
        let track = |way: usize, at: Offset| {
            SLOPES.get(way).map_or(at.row, |slope| at.column - slope * at.row)
        };
        let on_track = |way, key| spots.iter().filter(|&&at| track(way, at) == key).count();
        let (mut held, mut exact_files, mut exact_lines) =
            ([const { Vec::new() }; 4], 0, Vec::new());
        for (id, item) in problem.each_item() {
            let members = || problem.members[id].iter().map(|member| spots[member.index as usize]);
            let first = members().next()?;
            let way =
                (0..4).find(|&way| members().all(|at| track(way, at) == track(way, first)))?;
            (on_track(way, track(way, first)) == members().count()).then_some(())?;
            held[way].push(track(way, first));
            match (way, item.low) {
                (_, 0) => {}
                (0, _) => exact_files += 1,
                (3, _) => exact_lines.push((first.row, id)),
                _ => return None,
            }
        }
        let is_whole = |way: usize| {
            spots.iter().all(|&at| {
                held[way].contains(&track(way, at)) || on_track(way, track(way, at)) == 1
            })
        };
        // With as many files as lines, a piece in each line fills every file.
        let files = places.iter().fold(0, |all, line| all | line).count_ones() as usize;
        let fits = exact_lines.len() == places.len() && places.len() > 1;
        (fits && (exact_files == 0 || files == places.len())).then_some(())?;
        (0..3).all(|way| held[way].is_empty() || is_whole(way)).then_some(())?;
        let root = |(option, times): (u32, u64)| Node {
            line: 0,
            masks: [0, 0, 0, 1 << spots[option as usize].column],
            times,
        };
        let roots =
            group.orbits(problem, exact_lines.iter().min()?.1).into_iter().map(root).collect();
        Some(Self {
            places,
            slopes: [0, 1, 2].map(|way| if held[way].is_empty() { 0 } else { !0 }),
            roots,
        })
    }

    fn children(&self, node: &Node, children: &mut Vec<Node>) {
        let Some(places) = self.places.get(node.line + 1) else { return };
        let [file, rising, falling, choices] = node.masks;
        for bit in (0..32).map(|place| choices & 1 << place).filter(|&bit| bit != 0) {
            let [a, b, c] = self.slopes.map(|slope| slope & bit);
            let (a, b, c) = (file | a, (rising | b) << 1, (falling | c) >> 1);
            children.push(Node {
                line: node.line + 1,
                masks: [a, b, c, places & !(a | b | c)],
                ..*node
            });
        }
    }

    /// About how much work a count is.
    pub fn work(&self) -> f64 {
        0.4 * tree::size(self.roots.clone(), |node, children| self.children(node, children))
    }

    pub fn count(&self, census: Census) -> Result<u128, Limit> {
        let budget = census.budget;
        let tasks = tree::split(self.roots.clone(), |node, children| {
            if node.line + 2 < self.places.len() && (budget.parallel || self.places.len() > 15) {
                self.children(node, children);
            } else {
                children.push(*node);
            }
        });
        let queues = || vec![Queue { masks: [[0; ROOM]; 4], len: 0 }; self.places.len()];
        census.add_up(&tasks, queues, |queues, node| {
            Ok(node.times
                * dispatch!(Level::new(), simd => self.below(simd, queues, node, budget))?)
        })
    }

    /// Always steps the deepest full batch, so no queue ever holds two. When there is none, the
    /// shallowest queue is emptied into the next.
    #[inline(always)]
    fn below<S: Simd>(
        &self,
        simd: S,
        queues: &mut [Queue],
        root: &Node,
        budget: &Budget,
    ) -> Result<u64, Limit> {
        let (mut line, mut shallowest, last) = (root.line, root.line, queues.len() - 1);
        let (mut total, mut meter) = (0, budget.meter(1 << 21));
        for (column, mask) in queues[line].masks.iter_mut().zip(root.masks) {
            column[0] = mask;
        }
        queues[line].len = usize::from(root.masks[3] != 0);
        while shallowest < last {
            let [from, to] = &mut queues[line..line + 2] else { break };
            meter.add(from.len.min(BATCH) as u64)?;
            self.step(simd, from, to, self.places[line + 1]);
            if line + 1 == last {
                let ends = &to.masks[3][..std::mem::take(&mut to.len)];
                total += ends.iter().map(|choices| u64::from(choices.count_ones())).sum::<u64>();
            }
            line += 1;
            while line > shallowest && queues[line].len < BATCH {
                line -= 1;
            }
            if line == shallowest && queues[line].len == 0 {
                (line, shallowest) = (line + 1, line + 1);
            }
        }
        Ok(total)
    }

    /// Takes the first choice of each of the last partial solutions of `from`.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, from: &mut Queue, to: &mut Queue, places: u32) {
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
            kept = append(from, kept, [file, rising, falling, rest], rest.simd_ne(0));
            let file = file | bit & slopes[0];
            let rising = (rising | bit & slopes[1]) << 1;
            let falling = (falling | bit & slopes[2]) >> 1;
            let next = !(file | rising | falling) & places;
            added = append(to, added, [file, rising, falling, next], next.min(bit).simd_ne(0));
        }
        (from.len, to.len) = (kept, added);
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
