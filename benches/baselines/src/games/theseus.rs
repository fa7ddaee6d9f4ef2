//! BFS over the pairs of cells, with a dense set of bits. The Minotaur's step is a few operations
//! on the mask of its cell's open sides.

use super::fences::{self, STEPS};
use super::game::Game;
use super::search::{Outcome, breadth_first};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;
use crate::table::{Bits, ones};

/// The step taken for each mask of open sides that lead nearer: sideways if it can be.
const CHASE: [u8; 16] = {
    let [up, right, down, left] = STEPS;
    [0, up, right, right, down, 0, right, 0, left, left, 0, 0, left, 0, 0, 0]
};

#[derive(Default)]
pub struct Theseus {
    seen: Bits,
    queue: Vec<(u8, u8)>,
}

/// Once on the hero's cell, the Minotaur stays there.
#[inline(always)]
fn chase(open: &[u8; 256], hero: u8, bull: u8) -> u8 {
    let nearer = u8::from(hero >> 4 < bull >> 4)
        | u8::from(hero & 15 > bull & 15) << 1
        | u8::from(hero >> 4 > bull >> 4) << 2
        | u8::from(hero & 15 < bull & 15) << 3;
    bull.wrapping_add(CHASE[usize::from(nearer & open[usize::from(bull)] & 15)])
}

impl Game for Theseus {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let open = fences::openings(board);
        let [hero, bull, exit] = [b'T', b'M', b'E'].map(|glyph| fences::find(board, glyph));
        let index = |hero: u8, bull: u8| 256 * usize::from(bull) + usize::from(hero);
        let steps = [STEPS[0], STEPS[1], STEPS[2], STEPS[3], 0];
        self.seen.reset(256 * 256);
        self.seen.insert(index(hero, bull));
        breadth_first(&mut self.queue, (hero, bull), options.max_work, |(hero, bull), queue| {
            for d in ones(u64::from(open[usize::from(hero)]) | 16) {
                let hero = hero.wrapping_add(steps[d]);
                let bull = chase(&open, hero, chase(&open, hero, bull));
                if hero != bull && self.seen.insert(index(hero, bull)) {
                    if hero == exit {
                        return true;
                    }
                    queue.push((hero, bull));
                }
            }
            false
        })
    }

    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let mut maze = fences::square(options.get("size"), || random.chance(30));
        maze.put(random, b"TME")?;
        Some(maze)
    }
}
