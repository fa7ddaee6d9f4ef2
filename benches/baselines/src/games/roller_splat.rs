//! A* on a bit board of the painted cells, with a table of rolls. The bound counts the corridors
//! that hold a bare cell which no other corridor crosses. Up to 11 by 11 cells inside the wall.

use super::a_star::AStar;
use super::game::Game;
use super::search::Outcome;
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;

/// A state is a bit for each bare cell of the floor, and the ball's cell from this bit up.
const BALL: usize = 121;

#[derive(Default)]
pub struct RollerSplat(AStar<u128>);

#[derive(Clone, Copy, Default)]
struct Roll {
    stop: usize,
    painted: u128,
}

/// The rolls from each cell of the floor, which are numbered in reading order, and the ball's cell.
fn rolls(board: Board) -> (Vec<[Roll; 4]>, usize) {
    let is_floor = |cell: usize| !matches!(board.cells[cell], b'#' | b'\n');
    let floor: Vec<usize> = (0..board.cells.len()).filter(|&cell| is_floor(cell)).collect();
    let number = |cell: usize| floor.partition_point(|&other| other < cell);
    let roll = |mut cell: usize, step: usize| {
        let mut painted = 1 << number(cell);
        while is_floor(cell.wrapping_add(step)) {
            cell = cell.wrapping_add(step);
            painted |= 1 << number(cell);
        }
        Roll { stop: number(cell), painted }
    };
    let rolls = floor.iter().map(|&cell| board.steps().map(|step| roll(cell, step)));
    (rolls.collect(), number(board.find(b'@')))
}

/// For each corridor that the ball can roll along, the cells that lie on no other.
fn private_cells(rolls: &[[Roll; 4]], ball: usize) -> Vec<u128> {
    let (mut stops, mut corridors) = (vec![ball], Vec::new());
    let mut next = 0;
    while let Some(&cell) = stops.get(next) {
        for (d, roll) in rolls[cell].iter().enumerate().filter(|(_, roll)| roll.stop != cell) {
            let corridor = roll.painted | rolls[cell][d ^ 2].painted;
            if !corridors.contains(&corridor) {
                corridors.push(corridor);
            }
            if !stops.contains(&roll.stop) {
                stops.push(roll.stop);
            }
        }
        next += 1;
    }
    let overlap = |(once, twice), cells: &u128| (once | cells, twice | once & cells);
    let (_, crossings) = corridors.iter().fold((0, 0), overlap);
    corridors.into_iter().map(|cells| cells & !crossings).collect()
}

impl Game for RollerSplat {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let (rolls, ball) = rolls(board);
        let corridors = private_cells(&rolls, ball);
        let bound =
            |bare: u128| corridors.iter().filter(|&&cells| cells & bare != 0).count().max(1);
        let pack = |ball: usize, bare: u128| (ball as u128) << BALL | bare;
        let bare = ((1 << rolls.len()) - 1) ^ 1 << ball;
        self.0.run(
            (pack(ball, bare), bound(bare) as u8),
            options.max_work,
            |state, moves, search| {
                let ball = (state >> BALL) as usize;
                for roll in rolls[ball].iter().filter(|roll| roll.stop != ball) {
                    let bare = state & ((1 << BALL) - 1) & !roll.painted;
                    if bare == 0 {
                        return true;
                    }
                    search.push(pack(roll.stop, bare), moves, bound(bare) as u8);
                }
                false
            },
        )
    }

    /// A room, less the cells that no roll can paint. That changes no roll.
    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let size = options.get("size");
        let mut room = Canvas::room(random, size, size, 20);
        let mut stops = vec![room.put_if(random, b'@', |_, _| true)?];
        let (mut painted, mut next) = (vec![false; room.cells.len()], 0);
        while let Some(&start) = stops.get(next) {
            for step in room.board().steps() {
                let mut cell = start;
                while room.cells[cell.wrapping_add(step)] != b'#' {
                    cell = cell.wrapping_add(step);
                    painted[cell] = true;
                }
                if !stops.contains(&cell) {
                    stops.push(cell);
                }
            }
            next += 1;
        }
        for (glyph, painted) in room.cells.iter_mut().zip(painted) {
            if *glyph == b'.' && !painted {
                *glyph = b'#';
            }
        }
        (stops.len() > 1).then_some(room)
    }
}
