//! All the cells that can be reached at one minute advance together, as a u128 for each row. The
//! blizzards are four such bit boards, which rotate. Up to 127 columns inside the wall.

use super::game::Game;
use super::search::{NO_SOLUTION, Outcome};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;

#[derive(Default)]
pub struct Blizzard;

/// The rows inside the wall, with a bit for each cell that shows the glyph.
fn plane(board: Board, glyph: u8) -> Vec<u128> {
    let word =
        |cells: &[u8]| cells.iter().rev().fold(0, |all, &g| all << 1 | u64::from(g == glyph));
    let bits = |row: &[u8]| {
        let halves = row[1..row.len() - 1].chunks(64).rev();
        halves.fold(0, |all, half| all << 64 | u128::from(word(half)))
    };
    board.rows().skip(1).take(board.height() - 2).map(bits).collect()
}

impl Game for Blizzard {
    fn solve(&mut self, board: Board, _: &Options) -> Outcome {
        let (height, width) = (board.height() - 2, board.width() - 2);
        let gap = |row: &[u8]| 1u128 << (row.iter().position(|&glyph| glyph == b'.').unwrap() - 1);
        let (entrance, exit) = (gap(board.cells), gap(&board.cells[(height + 1) * board.stride..]));
        let [mut east, mut west] = [b'>', b'<'].map(|glyph| plane(board, glyph));
        let [north, south] = [b'^', b'v'].map(|glyph| plane(board, glyph).repeat(2));
        let (last, inside) = (1u128 << (width - 1), (1u128 << width) - 1);
        // One more row, which stays empty.
        let (mut reached, mut earlier) = (vec![0; height + 1], Vec::new());
        for minute in 1.. {
            let north = &north[minute % height..][..height];
            let south = &south[height - minute % height..][..height];
            let mut above = entrance;
            for r in 0..height {
                east[r] = east[r] << 1 & inside | u128::from(east[r] & last != 0);
                west[r] = west[r] >> 1 | if west[r] & 1 != 0 { last } else { 0 };
                let here = reached[r];
                let calm = inside & !(east[r] | west[r] | north[r] | south[r]);
                reached[r] = (here | here << 1 | here >> 1 | above | reached[r + 1]) & calm;
                above = here;
            }
            if reached[height - 1] & exit != 0 {
                return Outcome { answer: minute as i64 + 1, work: minute };
            }
            // One can wait at the entrance, so each period reaches all that the one before did.
            if minute % height == 0 && minute % width == 0 {
                if earlier == reached {
                    return Outcome { answer: NO_SOLUTION, work: minute };
                }
                earlier.clone_from(&reached);
            }
        }
        unreachable!()
    }

    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let (height, width) = (options.get("height"), options.get("width"));
        let mut valley = Canvas::room(random, height, width, 0);
        for cell in valley.cells.iter_mut().filter(|cell| **cell == b'.') {
            if random.chance(85) {
                *cell = random.pick(b"^>v<")?;
            }
        }
        valley.cells[1] = b'.';
        valley.cells[(height + 1) * valley.stride + width] = b'.';
        Some(valley)
    }
}
