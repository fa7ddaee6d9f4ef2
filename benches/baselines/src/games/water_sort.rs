//! BFS on sorted tubes, so that their order does not count. A tube is a u16 with its top unit in
//! the lowest four bits. Up to 12 tubes of 4 units, and a tubeful of each colour.

use super::game::Game;
use super::search::{Outcome, breadth_first};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;
use crate::table::Table;

/// Greatest first, so the empty ones are last.
type Tubes = [u16; 12];

#[derive(Default)]
pub struct WaterSort {
    seen: Table<[u64; 3]>,
    queue: Vec<Tubes>,
}

fn key(tubes: &Tubes) -> [u64; 3] {
    [0, 4, 8].map(|at| (0..4).fold(0, |word, i| word | u64::from(tubes[at + i]) << (16 * i)))
}

fn units(tube: u16) -> u32 {
    (19 - tube.leading_zeros()) / 4
}

/// A full tube of four in the colour of this one's top.
fn pure(tube: u16) -> u16 {
    (tube & 15) * 0x1111
}

#[inline(always)]
fn sort(tubes: &mut [u16]) {
    for i in 1..tubes.len() {
        let (tube, mut at) = (tubes[i], i);
        while at > 0 && tubes[at - 1] < tube {
            tubes[at] = tubes[at - 1];
            at -= 1;
        }
        tubes[at] = tube;
    }
}

impl Game for WaterSort {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let (count, depth) = (board.width(), board.height() as u32);
        let mut start = Tubes::default();
        for (c, tube) in start[..count].iter_mut().enumerate() {
            let glyphs = board.rows().map(|row| row[c]).filter(|&glyph| glyph != b'.');
            *tube = glyphs.enumerate().map(|(i, glyph)| u16::from(glyph & 15) << (4 * i)).sum();
        }
        sort(&mut start);
        let done = |tubes: &Tubes| tubes.iter().all(|&tube| tube == pure(tube) >> (16 - 4 * depth));
        if done(&start) {
            return Outcome { answer: 0, work: 0 };
        }
        self.seen.reset();
        self.seen.insert(key(&start));
        breadth_first(&mut self.queue, start, options.max_work, |tubes, queue| {
            let used = tubes.iter().take_while(|&&tube| tube != 0).count();
            // Full tubes come first, and one empty tube stands for all.
            let full = tubes.iter().take_while(|&&tube| units(tube) == depth).count();
            for to in full..count.min(used + 1) {
                let (target, room) = (tubes[to], depth - units(tubes[to]));
                for (from, &source) in tubes[..used].iter().enumerate() {
                    if from == to || target != 0 && (source ^ target) & 15 != 0 {
                        continue;
                    }
                    let run = (source ^ pure(source)).trailing_zeros() / 4;
                    if target == 0 && run == units(source) {
                        continue;
                    }
                    let (bits, mut next) = (4 * run.min(room), tubes);
                    next[from] = source >> bits;
                    next[to] = target << bits | source & ((1 << bits) - 1);
                    sort(&mut next[..count]);
                    if self.seen.insert(key(&next)) {
                        if done(&next) {
                            return true;
                        }
                        queue.push(next);
                    }
                }
            }
            false
        })
    }

    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let (colours, depth) = (options.get("colours"), options.get("depth"));
        let mut units: Vec<u8> = (0..colours * depth).map(|i| b'a' + (i / depth) as u8).collect();
        random.shuffle(&mut units);
        let glyph = |r, c| if c < colours { units[r * colours + c] } else { b'.' };
        Some(Canvas::new(depth, colours + options.get("spare"), glyph))
    }
}
