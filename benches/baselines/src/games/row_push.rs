//! BFS on one u64: a bit board of the boxes, and the player's cell above it. A push moves the first
//! box of a row to its far end, but never to a dead square. Up to 7 by 7 cells inside the wall.

use super::game::Game;
use super::search::{Outcome, breadth_first};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;
use crate::table::{Table, ones};

/// Up, right, down and left, for `rotate_left`. The eighth row and column are never floor.
const TURNS: [u32; 4] = [56, 1, 8, 63];
const BOXES: u64 = (1 << 56) - 1;

#[derive(Default)]
pub struct RowPush {
    seen: Table<u64>,
    queue: Vec<u64>,
}

fn pack(player: u64, boxes: u64) -> u64 {
    u64::from(player.trailing_zeros()) << 56 | boxes
}

/// The cells from which a box could be pushed to a target.
fn live(floor: u64, mut live: u64) -> u64 {
    loop {
        let pulled = TURNS.map(|turn| live.rotate_right(turn) & floor & floor.rotate_left(turn));
        let more = pulled.into_iter().fold(live, |all, cells| all | cells);
        if more == live {
            return live;
        }
        live = more;
    }
}

#[inline(always)]
fn step(state: u64, turn: u32, floor: u64, live: u64) -> Option<u64> {
    let (player, boxes) = ((1u64 << (state >> 56)).rotate_left(turn), state & BOXES);
    if player & boxes == 0 {
        return (player & floor != 0).then(|| pack(player, boxes));
    }
    let mut end = player;
    while end & boxes != 0 {
        end = end.rotate_left(turn);
    }
    (end & live != 0).then(|| pack(player, boxes ^ player ^ end))
}

/// The floor and the start.
fn parse(board: Board) -> (u64, u64) {
    let start = pack(board.bits(8, |g| g == b'@'), board.bits(8, |g| g == b'$' || g == b'*'));
    (board.bits(8, |glyph| glyph != b'#'), start)
}

impl Game for RowPush {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let ((floor, start), targets) = (parse(board), board.bits(8, |g| g == b'x' || g == b'*'));
        let live = live(floor, targets);
        self.seen.reset();
        self.seen.insert(start);
        breadth_first(&mut self.queue, start, options.max_work, |state, queue| {
            for turn in TURNS {
                let Some(next) = step(state, turn, floor, live) else { continue };
                if next & BOXES == targets {
                    return true;
                } else if self.seen.insert(next) {
                    queue.push(next);
                }
            }
            false
        })
    }

    /// The targets are where random play leaves the boxes.
    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let size = options.get("size");
        let mut room = Canvas::room(random, size, size, 18);
        for _ in 0..options.get("boxes") {
            room.put_if(random, b'$', |room, cell| room.beside(cell, b'#') < 2)?;
        }
        room.put(random, b"@")?;
        let (floor, mut state) = parse(room.board());
        for _ in 0..options.get("play") {
            state = step(state, random.pick(&TURNS)?, floor, floor).unwrap_or(state);
        }
        for bit in ones(state & BOXES) {
            let cell = &mut room.cells[(bit / 8 + 1) * room.stride + bit % 8 + 1];
            *cell = match *cell {
                b'.' => b'x',
                b'$' => b'*',
                _ => return None,
            };
        }
        (room.cells.iter().filter(|&&glyph| glyph == b'*').count() < 2).then_some(room)
    }
}
