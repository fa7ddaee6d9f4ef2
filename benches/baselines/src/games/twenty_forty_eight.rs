//! BFS on 5 by 5 exponents in a u128. A row slides by one look-up in a table filled on demand, and
//! columns by transposing. It stops early at the largest tile that the board's sum allows.

use super::game::Game;
use super::numbers;
use super::search::Outcome;
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;
use crate::table::Table;

const SIZE: usize = 5;
const ROW_BITS: usize = 4 * SIZE;
const ROW: u32 = (1 << ROW_BITS) - 1;

/// The cells that lie `k` places above the main diagonal.
const DIAGONALS: [u128; SIZE] = {
    let (mut masks, mut cell) = ([0; SIZE], 0);
    while cell < SIZE * SIZE {
        if cell % SIZE >= cell / SIZE {
            masks[cell % SIZE - cell / SIZE] |= 15 << (4 * cell);
        }
        cell += 1;
    }
    masks
};

#[derive(Default)]
pub struct TwentyFortyEight {
    /// For each row: slid left, and slid right, each with its largest exponent above it.
    slid: Vec<[u32; 2]>,
    seen: Table<u128>,
    queue: Vec<u128>,
}

fn transposed(tiles: u128) -> u128 {
    (1..SIZE).fold(tiles & DIAGONALS[0], |all, k| {
        let by = 4 * (SIZE - 1) * k;
        all | (tiles & DIAGONALS[k]) << by | tiles >> by & DIAGONALS[k]
    })
}

#[cold]
fn slide(row: u32, rightwards: bool) -> u32 {
    let place = |i: usize| 4 * if rightwards { SIZE - 1 - i } else { i };
    let mut tiles = (0..SIZE).map(|i| row >> place(i) & 15).filter(|&tile| tile != 0).peekable();
    let (mut slid, mut largest, mut filled) = (0, 0, 0);
    while let Some(tile) = tiles.next() {
        let tile = tile + u32::from(tiles.next_if_eq(&tile).is_some());
        (slid, largest, filled) = (slid | tile << place(filled), largest.max(tile), filled + 1);
    }
    slid | largest << ROW_BITS
}

impl TwentyFortyEight {
    /// The tiles slid left and right. It raises `largest` to the largest exponent.
    #[inline(always)]
    fn sideways(&mut self, tiles: u128, largest: &mut u32) -> [u128; 2] {
        let mut both = [0; 2];
        for r in 0..SIZE {
            let row = (tiles >> (r * ROW_BITS)) as u32 & ROW;
            let slid = &mut self.slid[row as usize];
            if slid[0] == 0 && row != 0 {
                *slid = [slide(row, false), slide(row, true)];
            }
            *largest = (*largest).max(slid[0] >> ROW_BITS);
            both = [0, 1].map(|way| both[way] | u128::from(slid[way] & ROW) << (r * ROW_BITS));
        }
        both
    }
}

impl Game for TwentyFortyEight {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        if self.slid.is_empty() {
            self.slid = vec![[0; 2]; 1 << ROW_BITS];
        }
        let (mut start, mut sum, mut largest) = (0, 0, 0);
        for (cell, value) in board.rows().flat_map(numbers::parse).enumerate() {
            start |= u128::from(value.max(1).ilog2()) << (4 * cell);
            sum += value;
        }
        self.seen.reset();
        self.seen.insert(start);
        self.queue.clear();
        self.queue.push(start);
        let mut next = 0;
        for turns_left in (0..options.get("turns")).rev() {
            let level_end = self.queue.len();
            while next < level_end && largest < sum.ilog2() {
                let tiles = self.queue[next];
                let across = self.sideways(tiles, &mut largest);
                let along = self.sideways(transposed(tiles), &mut largest);
                if turns_left > 0 {
                    for after in [across[0], across[1], transposed(along[0]), transposed(along[1])]
                    {
                        if after != tiles && self.seen.insert(after) {
                            self.queue.push(after);
                        }
                    }
                }
                next += 1;
            }
        }
        Outcome { answer: 1 << largest, work: self.queue.len() }
    }

    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let filled = options.get("filled");
        let tile = |_, _| if random.chance(filled) { 2 << random.below(5) } else { 0 };
        let canvas = numbers::draw(SIZE, SIZE, tile);
        canvas.cells.contains(&b'2').then_some(canvas)
    }
}
