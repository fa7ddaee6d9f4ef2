//! Corridors are contracted into weighted edges between at most 64 junctions. Then a depth-first
//! search with the unvisited junctions in a u64. From the last junction it only goes to the exit.

use super::game::Game;
use super::search::Outcome;
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;
use crate::table::ones;

const ENTRANCE: usize = 0;
const EXIT: usize = 1;

#[derive(Default)]
pub struct Hike;

struct Graph {
    neighbours: [u64; 64],
    length: [[u16; 64]; 64],
}

fn contract(board: Board) -> Graph {
    let open = |cell: &usize| board.cells.get(*cell) == Some(&b'.');
    let ways = |cell: usize| board.steps().map(|s| cell.wrapping_add(s)).into_iter().filter(open);
    let mut floor = (0..board.cells.len()).filter(open);
    let mut junctions = vec![floor.next().unwrap(), floor.next_back().unwrap()];
    junctions.extend(floor.filter(|&cell| ways(cell).count() != 2));
    let mut number = vec![None; board.cells.len()];
    for (i, &cell) in junctions.iter().enumerate() {
        number[cell] = Some(i as u8);
    }
    let mut graph = Graph { neighbours: [0; 64], length: [[0; 64]; 64] };
    for (from, &junction) in junctions.iter().enumerate() {
        for mut cell in ways(junction) {
            let (mut before, mut length) = (junction, 1);
            while number[cell].is_none() {
                (before, cell) = (cell, ways(cell).find(|&next| next != before).unwrap());
                length += 1;
            }
            let to = usize::from(number[cell].unwrap());
            graph.neighbours[from] |= 1 << to;
            graph.length[from][to] = graph.length[from][to].max(length);
        }
    }
    graph
}

struct Walk {
    graph: Graph,
    last: usize,
    longest: u32,
    work: usize,
}

impl Walk {
    fn from(&mut self, at: usize, unvisited: u64, length: u32) {
        self.work += 1;
        for next in ones(self.graph.neighbours[at % 64] & unvisited) {
            let length = length + u32::from(self.graph.length[at % 64][next % 64]);
            let unvisited = unvisited ^ 1 << next;
            if next == self.last {
                self.longest = self.longest.max(length);
            } else if self.graph.neighbours[next % 64] & unvisited != 0 {
                self.from(next, unvisited, length);
            }
        }
    }
}

impl Game for Hike {
    fn solve(&mut self, board: Board, _: &Options) -> Outcome {
        let graph = contract(board);
        let last = graph.neighbours[EXIT].trailing_zeros() as usize;
        let tail = graph.length[EXIT][last];
        let mut walk = Walk { graph, last, longest: 0, work: 0 };
        if last != ENTRANCE {
            walk.from(ENTRANCE, !(1 << ENTRANCE), 0);
        }
        Outcome { answer: i64::from(walk.longest) + i64::from(tail), work: walk.work }
    }

    /// A maze with loops, and with its dead ends filled in.
    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let size = options.get("size");
        let mut maze = Canvas::maze(random, size, 100);
        maze.breach(random, options.get("loops"));
        maze.cells[1] = b'.';
        maze.cells[(size - 1) * maze.stride + size - 2] = b'.';
        let steps = maze.board().steps();
        let mut suspects: Vec<usize> = (0..maze.cells.len()).collect();
        while let Some(cell) = suspects.pop() {
            if maze.cells[cell] == b'.' && maze.inside(cell) && maze.beside(cell, b'#') == 3 {
                maze.cells[cell] = b'#';
                suspects.extend(steps.map(|step| cell.wrapping_add(step)));
            }
        }
        Some(maze)
    }
}
