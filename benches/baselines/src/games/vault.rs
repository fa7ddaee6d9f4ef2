//! The key graph: one walk of the maze, which has no loops, gives the distances between keys and
//! what each needs first. Then dynamic programming over (keys held, last key), smaller sets first.

use super::game::Game;
use super::search::{NO_SOLUTION, Outcome};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;
use crate::table::{Table, ones};

/// The start is a 27th key, held from the outset.
const START: usize = 26;
const PLACES: usize = 27;

/// A set of keys, those that can have been its last, and the fewest steps for each of these.
#[derive(Clone, Copy)]
struct Held {
    keys: u32,
    lasts: u32,
    steps: [u32; PLACES],
}

#[derive(Default)]
pub struct Vault {
    index: Table<u32, u32>,
    levels: [Vec<Held>; 2],
}

#[derive(Default)]
struct Graph {
    keys: u32,
    /// The keys, and the keys of the doors, on the way from the start.
    needs: [u32; PLACES],
    distance: [[u32; PLACES]; PLACES],
}

fn graph(board: Board) -> Graph {
    let (mut graph, steps, start) = (Graph::default(), board.steps(), board.find(b'@'));
    // For each key so far: its depth, and the least depth that the walk has gone back to since.
    let mut found = vec![(START, 0, 0)];
    let (mut stack, mut least) = (vec![(start, start, 0u32, 0)], 0);
    while let Some((cell, parent, depth, mut needs)) = stack.pop() {
        least = least.min(depth.saturating_sub(1));
        let glyph = board.cells[cell];
        if glyph.is_ascii_lowercase() {
            let key = usize::from(glyph - b'a');
            for (other, its_depth, fork) in &mut found {
                *fork = least.min(*fork);
                let distance = depth + *its_depth - 2 * *fork;
                (graph.distance[key][*other], graph.distance[*other][key]) = (distance, distance);
            }
            found.push((key, depth, depth));
            (graph.keys, graph.needs[key], least) = (graph.keys | 1 << key, needs, depth);
        }
        if glyph.is_ascii_alphabetic() {
            needs |= 1 << ((glyph & 31) - 1);
        }
        for next in steps.map(|step| cell.wrapping_add(step)) {
            if next != parent && board.cells[next] != b'#' {
                stack.push((next, cell, depth + 1, needs));
            }
        }
    }
    graph
}

impl Game for Vault {
    fn solve(&mut self, board: Board, options: &Options) -> Outcome {
        let (graph, [level, next], mut work) = (graph(board), &mut self.levels, 0);
        let blank = Held { keys: 1 << START, lasts: 1 << START, steps: [0; PLACES] };
        level.clear();
        level.push(blank);
        for _ in 0..graph.keys.count_ones() {
            self.index.reset();
            next.clear();
            if work > options.max_work {
                level.clear();
            }
            for held in level.iter() {
                for key in ones(u64::from(graph.keys & !held.keys)) {
                    if graph.needs[key] & !held.keys != 0 {
                        continue;
                    }
                    let keys = held.keys | 1 << key;
                    let (index, new) = self.index.entry(keys);
                    if new {
                        *index = next.len() as u32;
                        next.push(Held { keys, lasts: 0, ..blank });
                    }
                    let via = |last: usize| held.steps[last] + graph.distance[key][last];
                    let more = &mut next[*index as usize];
                    more.lasts |= 1 << key;
                    more.steps[key] = ones(u64::from(held.lasts)).map(via).min().unwrap();
                    work += 1;
                }
            }
            std::mem::swap(level, next);
        }
        let ends =
            level.iter().flat_map(|all| ones(u64::from(all.lasts)).map(|key| all.steps[key]));
        Outcome { answer: ends.min().map_or(NO_SOLUTION, i64::from), work }
    }

    /// Keys lie in dead ends and doors in corridors. They get their letters as a walk comes to
    /// them, each door that of a key already found, so every board can be solved.
    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let mut maze = Canvas::maze(random, options.get("size"), 90);
        let (count, steps) = (options.get("keys"), maze.board().steps());
        let start = ((maze.board().height() / 2) | 1) * (maze.stride + 1);
        maze.cells[start] = b'@';
        for _ in 0..count {
            maze.put_if(random, b'k', |maze, cell| maze.beside(cell, b'#') == 3)?;
        }
        for _ in 0..options.get("door_sites") {
            maze.put_if(random, b'D', |maze, cell| maze.beside(cell, b'#') == 2)?;
        }
        let mut letters: Vec<u8> = (b'a'..).take(count).collect();
        random.shuffle(&mut letters);
        let (mut stack, mut keys, mut doors) = (vec![(start, start)], Vec::new(), Vec::new());
        let unlettered = maze.clone();
        let onward = |cell: usize, parent: usize| {
            let ways = steps.map(|step| (cell.wrapping_add(step), cell)).into_iter();
            ways.filter(|way| unlettered.cells[way.0] != b'#').filter(move |way| way.0 != parent)
        };
        loop {
            while let Some((cell, parent)) = stack.pop() {
                match unlettered.cells[cell] {
                    b'D' => doors.push((cell, parent)),
                    b'k' => {
                        maze.cells[cell] = letters.pop()?;
                        keys.push(maze.cells[cell]);
                    }
                    _ => stack.extend(onward(cell, parent)),
                }
            }
            if doors.is_empty() {
                return Some(maze);
            }
            let (door, parent) = doors.swap_remove(random.below(doors.len()));
            let mut behind: Vec<_> = onward(door, parent).collect();
            stack.extend(&behind);
            while let Some(&(cell, parent)) = behind.last().filter(|way| maze.cells[way.0] != b'k')
            {
                behind.pop();
                behind.extend(onward(cell, parent));
            }
            // A door that guards no key, or for which no key is left, is taken away.
            let key = if behind.is_empty() { None } else { keys.pop() };
            maze.cells[door] = key.map_or(b'.', |key| key.to_ascii_uppercase());
        }
    }
}
