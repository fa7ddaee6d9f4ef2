//! Dijkstra with a ring of buckets, on dense arrays. A whole straight run is one edge, so a state
//! is only a cell and the axis of the next run. Runs are of 14 cells at most.

use super::game::Game;
use super::search::{NO_SOLUTION, Outcome};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;

const RING: usize = 128;

#[derive(Default)]
pub struct Crucible {
    /// For each state, `2 * cell + axis`.
    least: Vec<u32>,
    buckets: Vec<Vec<u32>>,
}

impl Game for Crucible {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let (min_run, max_run) = (options.get("min_run"), options.get("max_run"));
        let (steps, goal) = (board.steps(), board.cells.len() - 2);
        self.least.clear();
        self.least.resize(2 * board.cells.len(), u32::MAX);
        self.least[..2].fill(0);
        self.buckets.resize(RING, Vec::new());
        self.buckets.iter_mut().for_each(Vec::clear);
        self.buckets[0].extend([0, 1]);
        let (mut cost, mut waiting, mut work) = (0, 2, 0);
        while waiting > 0 {
            while let Some(state) = self.buckets[cost as usize % RING].pop() {
                waiting -= 1;
                let (from, axis) = (state as usize / 2, state as usize % 2);
                if self.least[state as usize] != cost {
                    continue;
                } else if from == goal {
                    return Outcome { answer: i64::from(cost), work };
                }
                work += 1;
                for step in [steps[axis], steps[axis + 2]] {
                    let (mut cell, mut total) = (from, cost);
                    for run in 1..=max_run {
                        cell = cell.wrapping_add(step);
                        let Some(&digit @ b'1'..) = board.cells.get(cell) else { break };
                        total += u32::from(digit - b'0');
                        let next = 2 * cell + 1 - axis;
                        if run >= min_run && total < self.least[next] {
                            self.least[next] = total;
                            self.buckets[total as usize % RING].push(next as u32);
                            waiting += 1;
                        }
                    }
                }
            }
            cost += 1;
        }
        Outcome { answer: NO_SOLUTION, work }
    }

    /// Random digits, which run higher towards the middle.
    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let size = options.get("size");
        Some(Canvas::new(size, size, |r, c| {
            let inland = r.min(c).min(size - 1 - r).min(size - 1 - c);
            b'1' + (random.below(6) + (10 * inland / size).min(3)) as u8
        }))
    }
}
