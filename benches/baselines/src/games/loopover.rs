//! BFS from both ends, a level of the smaller side at a time, in one table that notes each state's
//! side. A board of up to 4 by 4 is a u64, and a move is a mask and two shifts.

use super::game::Game;
use super::numbers;
use super::search::{NO_SOLUTION, Outcome};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;
use crate::table::Table;

#[derive(Default)]
pub struct Loopover {
    sides: Table<u64, u8>,
    fronts: [Vec<u64>; 2],
    next: Vec<u64>,
}

/// A row or a column: its cells, the bits from one to the next, and those from first to last.
#[derive(Clone, Copy)]
struct Line {
    mask: u64,
    step: usize,
    span: usize,
}

impl Line {
    #[inline(always)]
    fn shifted(self, tiles: u64) -> [u64; 2] {
        let (line, rest) = (tiles & self.mask, tiles & !self.mask);
        [line << self.step | line >> self.span, line >> self.step | line << self.span]
            .map(|moved| rest | moved & self.mask)
    }
}

fn lines(height: usize, width: usize) -> Vec<Line> {
    let line = |first: usize, step: usize, length: usize| Line {
        mask: (0..length).map(|i| 15 << (first + i * step)).sum(),
        step,
        span: step * (length - 1),
    };
    let rows = (0..height).map(|r| line(4 * width * r, 4, width));
    rows.chain((0..width).map(|c| line(4 * c, 4 * width, height))).collect()
}

fn sorted(cells: usize) -> u64 {
    (0..cells as u64).map(|cell| cell << (4 * cell)).sum()
}

impl Game for Loopover {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let tiles: Vec<u32> = board.rows().flat_map(numbers::parse).collect();
        let lines = lines(board.height(), tiles.len() / board.height());
        let start = tiles.iter().rev().fold(0, |all, &tile| all << 4 | u64::from(tile - 1));
        let (goal, mut answer, mut work) = (sorted(tiles.len()), 0, 0);
        if start == goal {
            return Outcome { answer, work };
        }
        self.sides.reset();
        for (side, end) in [start, goal].into_iter().enumerate() {
            *self.sides.entry(end).0 = side as u8;
            self.fronts[side].clear();
            self.fronts[side].push(end);
        }
        while work <= options.max_work && self.fronts.iter().all(|front| !front.is_empty()) {
            let side = u8::from(self.fronts[1].len() < self.fronts[0].len());
            let front = &mut self.fronts[usize::from(side)];
            answer += 1;
            self.next.clear();
            for &tiles in front.iter() {
                for line in &lines {
                    for next in line.shifted(tiles) {
                        let (owner, new) = self.sides.entry(next);
                        if new {
                            *owner = side;
                            self.next.push(next);
                            work += 1;
                        } else if *owner != side {
                            return Outcome { answer, work };
                        }
                    }
                }
            }
            std::mem::swap(front, &mut self.next);
        }
        Outcome { answer: NO_SOLUTION, work }
    }

    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let (height, width) = (options.get("height"), options.get("width"));
        let (lines, mut tiles) = (lines(height, width), sorted(height * width));
        for _ in 0..options.get("shifts") - random.below(2) {
            tiles = random.pick(&lines)?.shifted(tiles)[random.below(2)];
        }
        Some(numbers::draw(height, width, |r, c| {
            (tiles >> (4 * (r * width + c)) & 15) as usize + 1
        }))
    }
}
