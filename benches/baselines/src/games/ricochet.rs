//! A* on four cells in a u32, the blockers sorted. The bound is the red robot's distance if it
//! could stop anywhere. A slide is a look-up of the fence ahead, cut short by the other robots.

use super::a_star::AStar;
use super::fences::{self, STEPS};
use super::game::Game;
use super::search::{NO_SOLUTION, Outcome};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;

const FAR: u8 = u8::MAX;

#[derive(Default)]
pub struct Ricochet(AStar<u32>);

/// The cells that a lone robot passes, the last included.
fn way(open: &[u8; 256], from: u8, d: usize) -> impl Iterator<Item = u8> {
    let next = move |&cell: &u8| {
        (open[usize::from(cell)] >> d & 1 != 0).then(|| cell.wrapping_add(STEPS[d]))
    };
    std::iter::successors(Some(from), next)
}

fn bounds(open: &[u8; 256], target: u8) -> [u8; 256] {
    let (mut bounds, mut queue, mut next) = ([FAR; 256], vec![target], 0);
    bounds[usize::from(target)] = 0;
    while let Some(&from) = queue.get(next) {
        for cell in (0..4).flat_map(|d| way(open, from, d)) {
            if bounds[usize::from(cell)] == FAR {
                bounds[usize::from(cell)] = bounds[usize::from(from)] + 1;
                queue.push(cell);
            }
        }
        next += 1;
    }
    bounds
}

#[inline(always)]
fn slides(from: u8, [mut up, mut right, mut down, mut left]: [u8; 4], robots: [u8; 4]) -> [u8; 4] {
    for other in robots {
        let same_column = (other ^ from) & 15 == 0;
        up = if same_column & (up <= other) & (other < from) { other + 16 } else { up };
        right = if (from < other) & (other <= right) { other - 1 } else { right };
        down = if same_column & (from < other) & (other <= down) { other - 16 } else { down };
        left = if (left <= other) & (other < from) { other + 1 } else { left };
    }
    [up, right, down, left]
}

fn pack([red, a, b, c]: [u8; 4]) -> u32 {
    let (low, high) = (a.min(b), a.max(b));
    u32::from_le_bytes([red, low.min(c), c.max(low).min(high), high.max(c)])
}

impl Game for Ricochet {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let (open, target) = (fences::openings(board), fences::find(board, b'*'));
        let robots = [b'R', b'G', b'B', b'Y'].map(|glyph| fences::find(board, glyph));
        let bounds = bounds(&open, target);
        let stop = |cell: usize, d: usize| way(&open, cell as u8, d).last().unwrap();
        let stops: [[u8; 4]; 256] = std::array::from_fn(|cell| [0, 1, 2, 3].map(|d| stop(cell, d)));
        let start = (pack(robots), bounds[usize::from(robots[0])]);
        if start.1 == FAR {
            return Outcome { answer: NO_SOLUTION, work: 0 };
        }
        self.0.run(start, options.max_work, |state, moves, search| {
            let robots = state.to_le_bytes();
            // The red robot is last, so that its moves are on top of the stack.
            for i in (0..4).rev() {
                for to in slides(robots[i], stops[usize::from(robots[i])], robots) {
                    let mut next = robots;
                    next[i] = to;
                    if next[0] == target {
                        return true;
                    } else if to != robots[i] {
                        search.push(pack(next), moves, bounds[usize::from(next[0])]);
                    }
                }
            }
            false
        })
    }

    /// Short fences on the rim, and corners that do not touch, the first of which is the target.
    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let size = options.get("size");
        let mut board = fences::square(size, || false);
        let (stride, last) = (board.stride, 2 * size - 1);
        for side in [1, last].repeat(size.div_ceil(8)) {
            board.cells[side * stride + 2 + 2 * random.below(size - 1)] = b'|';
            board.cells[(2 + 2 * random.below(size - 1)) * stride + side] = b'-';
        }
        for corner in 0..options.get("corners") {
            let glyph = if corner == 0 { b'*' } else { b'.' };
            let cell = board.put_if(random, glyph, |board, cell| {
                let ends =
                    [cell - stride - 1, cell - stride + 1, cell + stride - 1, cell + stride + 1];
                let bare = |end: usize| board.inside(end) && board.beside(end, b' ') == 4;
                ends.into_iter().all(bare)
            })?;
            board.cells[random.pick(&[cell - 1, cell + 1])?] = b'|';
            board.cells[random.pick(&[cell - stride, cell + stride])?] = b'-';
        }
        board.put(random, b"RGBY")?;
        Some(board)
    }
}
