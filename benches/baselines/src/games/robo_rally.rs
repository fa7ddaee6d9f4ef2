//! BFS on a dense set of cell, facing and flags. What the floor does to a robot that ends its move
//! on a cell is looked up in a table.

use super::game::Game;
use super::search::{Outcome, breadth_first};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;
use crate::table::Bits;

const FLAGS: &[u8] = b"1234";
/// Up, right, down and left.
const BELTS: &[u8; 4] = b"^>v<";

/// Where the floor leaves a robot, the quarter turns that it adds, and the glyph there.
#[derive(Clone, Copy)]
struct Landing {
    cell: u16,
    turns: u8,
    glyph: u8,
}

#[derive(Default)]
pub struct RoboRally {
    landings: Vec<Landing>,
    seen: Bits,
    /// The cell, the facing and the number of flags touched.
    queue: Vec<(u16, u8, u8)>,
}

fn landing(board: Board, mut cell: usize) -> Landing {
    if let Some(d) = BELTS.iter().position(|&belt| belt == board.cells[cell]) {
        let next = cell.wrapping_add(board.steps()[d]);
        cell = if board.cells[next] == b'#' { cell } else { next };
    }
    let glyph = board.cells[cell];
    Landing {
        cell: cell as u16,
        turns: u8::from(glyph == b'R') + 3 * u8::from(glyph == b'L'),
        glyph,
    }
}

impl Game for RoboRally {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let (cells, steps) = (board.cells, board.steps());
        self.landings.clear();
        self.landings.extend((0..cells.len()).map(|cell| landing(board, cell)));
        self.seen.reset(4 * FLAGS.len() * cells.len());
        let start = (board.find(b'@') as u16, 1, 0);
        breadth_first(&mut self.queue, start, options.max_work, |(cell, facing, flags), queue| {
            let mut wins = false;
            let mut end_on = |cell: usize, facing: u8| {
                let Landing { cell, turns, glyph } = self.landings[cell];
                let (facing, flags) =
                    ((facing + turns) % 4, flags + u8::from(glyph == b'1' + flags));
                let index = (usize::from(flags) * cells.len() + usize::from(cell)) * 4;
                if usize::from(flags) == FLAGS.len() {
                    wins = true;
                } else if glyph != b'O' && self.seen.insert(index + usize::from(facing)) {
                    queue.push((cell, facing, flags));
                }
            };
            let step = |cell: usize, d: u8| {
                let next = cell.wrapping_add(steps[usize::from(d % 4)]);
                if cells[next] == b'#' { cell } else { next }
            };
            let mut cell = usize::from(cell);
            (1..4).for_each(|turns| end_on(cell, facing + turns));
            end_on(step(cell, facing + 2), facing);
            for _ in 0..3 {
                cell = step(cell, facing);
                if cells[cell] == b'O' {
                    break;
                }
                end_on(cell, facing);
            }
            wins
        })
    }

    /// Straight belts of up to eight cells, then pits, gears and flags.
    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let size = options.get("size");
        let mut floor = Canvas::room(random, size, size, 12);
        for _ in 0..size * size / 12 {
            let d = random.below(4);
            let mut cell = floor.put_if(random, BELTS[d], |_, _| true)?;
            for _ in 0..random.below(8) {
                cell = cell.wrapping_add(floor.board().steps()[d]);
                if floor.cells[cell] != b'.' {
                    break;
                }
                floor.cells[cell] = BELTS[d];
            }
        }
        floor.put(random, &b"OOOORL".repeat(size * size / 40))?;
        floor.put(random, FLAGS)?;
        floor.put(random, b"@")?;
        Some(floor)
    }
}
