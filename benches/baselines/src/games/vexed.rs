//! BFS on three bit planes that spell each gem's colour; all gems fall and match at once by shifts.
//! A state in which some colour is down to one gem is dead. Up to 7 by 8 cells inside the wall.

use super::game::Game;
use super::search::{Outcome, breadth_first};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;
use crate::table::{Table, ones};

const PITCH: usize = 9;

type Planes = [u64; 3];

#[derive(Default)]
pub struct Vexed {
    seen: Table<Planes>,
    queue: Vec<Planes>,
}

fn gems([a, b, c]: Planes) -> u64 {
    a | b | c
}

/// The planes at rest, and whether any gem vanished.
#[inline(always)]
fn settle(mut planes: Planes, floor: u64) -> (Planes, bool) {
    let mut vanished = false;
    loop {
        let all = gems(planes);
        let loose = all & (floor & !all) >> PITCH;
        if loose != 0 {
            planes = planes.map(|plane| plane & !loose | (plane & loose) << PITCH);
            continue;
        }
        let pairs = |by: usize| {
            let first = all & !gems(planes.map(|plane| plane ^ plane >> by));
            first | first << by
        };
        let matched = pairs(1) | pairs(PITCH);
        if matched == 0 {
            return (planes, vanished);
        }
        (planes, vanished) = (planes.map(|plane| plane & !matched), true);
    }
}

fn has_lone_gem([a, b, c]: Planes) -> bool {
    let colours = [a & !b & !c, !a & b & !c, a & b & !c, !a & !b & c, a & !b & c, !a & b & c];
    colours.into_iter().any(u64::is_power_of_two)
}

impl Game for Vexed {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let floor = board.bits(PITCH, |glyph| glyph != b'#');
        let start = [1, 2, 4].map(|bit| board.bits(PITCH, |g| g >= b'a' && g & bit != 0));
        self.seen.reset();
        self.seen.insert(start);
        breadth_first(&mut self.queue, start, options.max_work, |planes, queue| {
            let (all, free) = (gems(planes), floor & !gems(planes));
            // Each move swaps a cell with the one to its right.
            for left in ones(all & free >> 1 | free & all >> 1) {
                let both = 3 << left;
                let slid = planes.map(|plane| if plane & both != 0 { plane ^ both } else { plane });
                let (next, vanished) = settle(slid, floor);
                if gems(next) == 0 {
                    return true;
                }
                if !(vanished && has_lone_gem(next)) && self.seen.insert(next) {
                    queue.push(next);
                }
            }
            false
        })
    }

    /// Two to four gems of each colour, at rest and apart.
    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let mut room = Canvas::room(random, options.get("height"), options.get("width"), 18);
        for gem in (b'a'..).take(options.get("colours")) {
            for _ in 0..random.pick(&[2, 2, 3, 3, 4])? {
                room.put_if(random, gem, |room, cell| {
                    room.cells[cell + room.stride] != b'.' && room.beside(cell, gem) == 0
                })?;
            }
        }
        Some(room)
    }
}
