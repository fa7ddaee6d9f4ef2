//! A* on two bit planes that spell each tile's colour, with a byte for a column. The bound is the
//! number of colours left, and a state in which some colour is down to one tile is dead.
//! Up to 7 by 8, in 3 colours.

use super::a_star::AStar;
use super::game::Game;
use super::search::Outcome;
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;

/// The bottom cell of each column.
const BOTTOM: u64 = 0x0101_0101_0101_0101;

type Planes = [u64; 2];

#[derive(Default)]
pub struct SameGame(AStar<u128>);

fn pack([low, high]: Planes) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

fn colours([low, high]: Planes) -> [u64; 3] {
    [low & !high, high & !low, low & high]
}

fn bound(planes: Planes) -> u8 {
    colours(planes).into_iter().map(|tiles| u8::from(tiles != 0)).sum()
}

fn near(cells: u64) -> u64 {
    cells << 1 | cells >> 1 | cells << 8 | cells >> 8
}

/// Takes the patch away, lets the tiles fall, and closes up empty columns.
#[inline(always)]
fn pop(mut planes: Planes, mut patch: u64) -> Planes {
    let columns = |[low, high]: Planes| (low | high) & BOTTOM;
    let before = columns(planes);
    while patch != 0 {
        // In each column, the lowest cell of the patch and all above it.
        let sentinels = BOTTOM << 7;
        let kept = ((patch | sentinels) - BOTTOM) & !(patch | sentinels);
        let closed = |bits: u64| bits & kept | bits >> 1 & !kept & !sentinels;
        (planes, patch) = (planes.map(closed), closed(patch));
    }
    let mut emptied = before & !columns(planes);
    while emptied != 0 {
        let left = (1 << emptied.ilog2()) - 1;
        planes = planes.map(|plane| plane & left | plane >> 8 & !left);
        emptied &= left;
    }
    planes
}

impl Game for SameGame {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let mut start = [0; 2];
        for (r, row) in board.rows().enumerate() {
            for (c, &glyph) in row.iter().enumerate() {
                let at = 8 * c + board.height() - 1 - r;
                start = [0, 1].map(|i| start[i] | u64::from(glyph >> i & 1) << at);
            }
        }
        self.0.run((pack(start), bound(start)), options.max_work, |state, moves, search| {
            let planes = [state as u64, (state >> 64) as u64];
            for tiles in colours(planes) {
                let mut paired = tiles & near(tiles);
                while paired != 0 {
                    let (mut patch, mut before) = (1 << paired.trailing_zeros(), 0);
                    while patch != before {
                        (before, patch) = (patch, patch | near(patch) & paired);
                    }
                    paired &= !patch;
                    if (tiles & !patch).is_power_of_two() {
                        continue;
                    }
                    let next = pop(planes, patch);
                    if next == [0; 2] {
                        return true;
                    }
                    search.push(pack(next), moves, bound(next));
                }
            }
            false
        })
    }

    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let tile = |_, _| b'a' + random.below(3) as u8;
        Some(Canvas::new(options.get("height"), options.get("width"), tile))
    }
}
