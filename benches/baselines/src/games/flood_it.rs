//! A* on a u128 bit board of the flooded cells. The bound is the number of colours left, and a
//! colour that one move would finish is played at once. Up to 10 by 10.

use super::a_star::AStar;
use super::game::Game;
use super::search::Outcome;
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;

const PITCH: usize = 11;
const COLOURS: usize = 6;

#[derive(Default)]
pub struct FloodIt(AStar<u128>);

fn near(cells: u128) -> u128 {
    cells << 1 | cells >> 1 | cells << PITCH | cells >> PITCH
}

#[inline(always)]
fn spread(mut cells: u128, through: u128) -> u128 {
    loop {
        let more = cells | near(cells) & through;
        if more == cells {
            return cells;
        }
        cells = more;
    }
}

impl Game for FloodIt {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let mut colours = [0u128; COLOURS];
        for (r, row) in board.rows().enumerate() {
            for (c, glyph) in row.iter().enumerate() {
                colours[usize::from(glyph - b'1')] |= 1 << (r * PITCH + c);
            }
        }
        let left = |flooded: u128| colours.iter().filter(|&&all| all & !flooded != 0).count() as u8;
        let start = spread(1, colours[usize::from(board.cells[0] - b'1')]);
        if left(start) == 0 {
            return Outcome { answer: 0, work: 0 };
        }
        self.0.run((start, left(start)), options.max_work, |flooded, moves, search| {
            let (shore, bound) = (near(flooded) & !flooded, left(flooded));
            let mut gains = [0; COLOURS];
            for (gain, colour) in gains.iter_mut().zip(colours) {
                *gain = spread(shore & colour, colour);
                if *gain != 0 && *gain == colour & !flooded {
                    search.push(flooded | *gain, moves, bound - 1);
                    return bound == 1;
                }
            }
            for gain in gains.into_iter().filter(|&gain| gain != 0) {
                search.push(flooded | gain, moves, bound);
            }
            false
        })
    }

    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let size = options.get("size");
        Some(Canvas::new(size, size, |_, _| b'1' + random.below(COLOURS) as u8))
    }
}
