//! BFS on two bit boards, of the Daleks and of the scrap. The Daleks of each of the eight sectors
//! round the Doctor advance by one shift, and crash where two shifts overlap. 11 by 11.

use super::game::Game;
use super::search::{Outcome, breadth_first};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;
use crate::table::Table;

const SIZE: usize = 11;
const AREA: usize = SIZE * SIZE;
const CELLS: u128 = (1 << AREA) - 1;
const FIRST_ROW: u128 = (1 << SIZE) - 1;
const FIRST_COLUMN: u128 = CELLS / FIRST_ROW;

/// The Daleks, with the Doctor's cell above them, and the scrap.
type State = [u128; 2];

#[derive(Default)]
pub struct Daleks {
    seen: Table<[u128; 2]>,
    queue: Vec<State>,
}

/// The cells that Daleks arrive at, and those that several do.
#[inline(always)]
fn advance(daleks: u128, r: usize, c: usize) -> (u128, u128) {
    let (above, level) = ((1 << (SIZE * r)) - 1, FIRST_ROW << (SIZE * r));
    let (left, inline) = ((FIRST_COLUMN << c) - FIRST_COLUMN, FIRST_COLUMN << c);
    let (mut once, mut twice) = (0, 0);
    for band in [(daleks & above) << SIZE, daleks & level, (daleks & !above & !level) >> SIZE] {
        for sector in [(band & left) << 1, band & inline, (band & !left & !inline) >> 1] {
            (once, twice) = (once | sector, twice | once & sector);
        }
    }
    (once, twice)
}

impl Game for Daleks {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let mut start = [0; 2];
        for (cell, glyph) in board.rows().flatten().enumerate() {
            match glyph {
                b'D' => start[0] |= 1 << cell,
                b'@' => start[0] |= (cell as u128) << AREA,
                _ => {}
            }
        }
        let nearby = |line: usize| line.saturating_sub(1)..(line + 2).min(SIZE);
        self.seen.reset();
        self.seen.insert(start);
        breadth_first(&mut self.queue, start, options.max_work, |[both, scrap], queue| {
            let (doctor, daleks) = ((both >> AREA) as usize, both & CELLS);
            for r in nearby(doctor / SIZE) {
                for c in nearby(doctor % SIZE) {
                    let (cell, (arrived, crashed)) = (SIZE * r + c, advance(daleks, r, c));
                    if (arrived | scrap) >> cell & 1 != 0 {
                        continue;
                    }
                    let scrap = scrap | crashed;
                    if arrived & !scrap == 0 {
                        return true;
                    }
                    let next = [arrived & !scrap | (cell as u128) << AREA, scrap];
                    if self.seen.insert(next) {
                        queue.push(next);
                    }
                }
            }
            false
        })
    }

    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let mut field = Canvas::new(SIZE, SIZE, |_, _| b'.');
        field.put(random, b"@")?;
        field.put(random, &b"D".repeat(options.get("daleks")))?;
        Some(field)
    }
}
