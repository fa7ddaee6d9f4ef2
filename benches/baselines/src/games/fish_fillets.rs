//! BFS on one u64, with a byte for the fish and for each item. An item's cells are its shape, shifted
//! on a bit board, and nothing can fall unless an item was pushed or rested on the fish.
//! Up to 7 items, and 128 bytes a board.

use super::game::Game;
use super::search::{Outcome, breadth_first};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;
use crate::table::{Table, ones};

const ITEMS: usize = 7;
const FISH: usize = ITEMS;
/// The cells of each shape after its first, as rows down and columns right.
const SHAPES: [&[(usize, usize)]; 8] = [
    &[],
    &[(0, 1)],
    &[(1, 0)],
    &[(0, 1), (0, 2)],
    &[(0, 1), (1, 0)],
    &[(0, 1), (1, 1)],
    &[(1, 0), (1, 1)],
    &[(0, 1), (1, 0), (1, 1)],
];

/// The first cell of each item, and the fish's.
type Places = [u8; 8];

#[derive(Default)]
pub struct FishFillets {
    seen: Table<u64>,
    queue: Vec<Places>,
}

struct Tank {
    walls: u128,
    shapes: [u128; ITEMS],
    stride: u8,
}

impl Tank {
    fn parse(board: Board) -> (Self, Places) {
        let (mut shapes, mut places) = ([0; ITEMS], [0; 8]);
        for (i, letter) in (b'a'..).take(ITEMS).enumerate() {
            let cells = board.mask(|glyph| glyph == letter);
            places[i] = cells.trailing_zeros() as u8 % 128;
            shapes[i] = cells >> places[i];
        }
        places[FISH] = board.find(b'@') as u8;
        let walls = board.mask(|glyph| glyph == b'#');
        (Self { walls, shapes, stride: board.stride as u8 }, places)
    }

    /// Lets the items fall. Nothing if one that has moved comes to rest on the fish.
    #[inline(always)]
    fn settle(
        &self,
        mut places: Places,
        mut items: [u128; ITEMS],
        mut moved: u64,
    ) -> Option<Places> {
        let fish = 1 << places[FISH];
        loop {
            let (mut held, mut loose) = (self.walls | fish, (1 << ITEMS) - 1);
            let mut before = 0;
            while loose != before {
                before = loose;
                for i in ones(loose) {
                    if items[i] & held >> self.stride != 0 || items[i] == 0 {
                        (held, loose) = (held | items[i], loose ^ 1 << i);
                    }
                }
            }
            if loose == 0 {
                return ones(moved).all(|i| items[i] & fish >> self.stride == 0).then_some(places);
            }
            for i in ones(loose) {
                (items[i], places[i]) = (items[i] << self.stride, places[i] + self.stride);
            }
            moved |= loose;
        }
    }

    #[inline(always)]
    fn successors(&self, places: Places, mut visit: impl FnMut(Places)) {
        let items: [u128; ITEMS] = std::array::from_fn(|i| self.shapes[i] << places[i]);
        let filled = items.iter().fold(0, |all, item| all | item);
        let is_laden = filled >> (places[FISH] - self.stride) & 1 != 0;
        for step in [self.stride.wrapping_neg(), 1, self.stride, u8::MAX] {
            let mut next = places;
            next[FISH] = places[FISH].wrapping_add(step);
            let target = 1 << next[FISH];
            if target & (self.walls | filled) == 0 {
                let next = if is_laden { self.settle(next, items, 0) } else { Some(next) };
                next.map(&mut visit);
            } else if matches!(step, 1 | u8::MAX)
                && let Some(i) = items.iter().position(|item| item & target != 0)
            {
                next[i] = places[i].wrapping_add(step);
                let mut pushed = items;
                pushed[i] = self.shapes[i] << next[i];
                if pushed[i] & (self.walls | filled ^ items[i]) == 0 {
                    self.settle(next, pushed, 1 << i).map(&mut visit);
                }
            }
        }
    }
}

impl FishFillets {
    /// Searches until `is_exit` accepts the fish's cell.
    #[inline(always)]
    fn swim(
        &mut self,
        board: Board,
        max_work: usize,
        mut is_exit: impl FnMut(u8) -> bool,
    ) -> Outcome {
        let (tank, start) = Tank::parse(board);
        self.seen.reset();
        self.seen.insert(u64::from_le_bytes(start));
        breadth_first(&mut self.queue, start, max_work, |places, queue| {
            let mut is_out = false;
            tank.successors(places, |next| {
                if self.seen.insert(u64::from_le_bytes(next)) {
                    is_out |= is_exit(next[FISH]);
                    queue.push(next);
                }
            });
            is_out
        })
    }
}

impl Game for FishFillets {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let exit = board.find(b'E') as u8;
        self.swim(board, options.max_work, |cell| cell == exit)
    }

    /// Items at rest. The exit is the last empty cell that the fish comes to.
    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let mut tank = Canvas::room(random, options.get("height"), options.get("width"), 16);
        let stride = tank.stride;
        for letter in (b'a'..).take(ITEMS) {
            let shape = random.pick(&SHAPES)?;
            let rest = |first: usize| shape.iter().map(move |(r, c)| first + r * stride + c);
            let first = tank.put_if(random, letter, |tank, first| {
                let is_open = |cell: usize| tank.cells[cell] == b'.';
                rest(first).all(is_open) && !rest(first).chain([first]).all(|c| is_open(c + stride))
            })?;
            rest(first).for_each(|cell| tank.cells[cell] = letter);
        }
        tank.put(random, b"@")?;
        let (mut unseen, mut last) = (tank.board().mask(|glyph| glyph == b'.'), None);
        Self::default().swim(tank.board(), options.max_work, |cell| {
            if unseen >> cell & 1 != 0 {
                (unseen, last) = (unseen ^ 1 << cell, Some(cell));
            }
            unseen == 0
        });
        tank.cells[usize::from(last?)] = b'E';
        Some(tank)
    }
}
