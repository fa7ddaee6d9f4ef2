//! BFS over the pairs of cells, with a dense set of bits. Each marble rolls as if alone, and if
//! both stop on one cell the later one steps back. Up to 128 bytes a board.

use super::game::Game;
use super::search::{Outcome, breadth_first};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;
use crate::table::Bits;

#[derive(Default)]
pub struct Tilt {
    seen: Bits,
    queue: Vec<(u8, u8)>,
}

/// For each cell, where a lone marble stops in each direction.
fn stops(board: Board, hole: u8) -> [[u8; 4]; 128] {
    let mut stops = [[0; 4]; 128];
    let inner = board.stride..board.cells.len() - board.stride;
    let mut fill = |cell: usize, d: usize, next: usize| {
        let rests = board.cells[next] == b'#' || cell == usize::from(hole);
        stops[cell][d] = if rests { cell as u8 } else { stops[next][d] };
    };
    for cell in inner.clone() {
        fill(cell, 0, cell - board.stride);
        fill(cell, 3, cell - 1);
    }
    for cell in inner.rev() {
        fill(cell, 1, cell + 1);
        fill(cell, 2, cell + board.stride);
    }
    stops
}

impl Game for Tilt {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let [red, blue, hole] = [b'R', b'B', b'O'].map(|glyph| board.find(glyph) as u8);
        let (stops, steps) = (stops(board, hole), board.steps().map(|step| step as u8));
        let index = |red: u8, blue: u8| 128 * usize::from(red) + usize::from(blue);
        self.seen.reset(128 * 128);
        self.seen.insert(index(red, blue));
        breadth_first(&mut self.queue, (red, blue), options.max_work, |(red, blue), queue| {
            for (d, step) in steps.into_iter().enumerate() {
                let (mut r, mut b) = (stops[usize::from(red)][d], stops[usize::from(blue)][d]);
                if b == hole {
                    continue;
                } else if r == hole {
                    return true;
                } else if r == b {
                    let later = if r.abs_diff(red) > b.abs_diff(blue) { &mut r } else { &mut b };
                    *later = later.wrapping_sub(step);
                }
                if self.seen.insert(index(r, b)) {
                    queue.push((r, b));
                }
            }
            false
        })
    }

    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let size = options.get("size");
        let mut room = Canvas::room(random, size - 2, size - 2, 22);
        room.put(random, b"RBO")?;
        Some(room)
    }
}
