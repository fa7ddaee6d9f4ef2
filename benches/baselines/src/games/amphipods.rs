//! A*, as Dijkstra on the energy spent on detours: the rest is the same in every solution. A pod
//! goes home as soon as it can, so a state is the hall and how many have yet to leave each room, in
//! a u64. A state in which two pods in the hall would have to pass each other is dead.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::game::Game;
use super::search::{NO_SOLUTION, Outcome};
use crate::canvas::Canvas;
use crate::input::{Board, Options};
use crate::random::Random;
use crate::table::{Table, ones};

const ENERGY: [u32; 4] = [1, 10, 100, 1000];
/// The columns of the places in the hall. Room `i` opens between places `i + 1` and `i + 2`.
const STOPS: [usize; 7] = [1, 2, 4, 6, 8, 10, 11];
// A state has a bit for each taken place, then two bits for each one's kind, then the rooms.
const HALL: u64 = 127;
const KINDS: usize = 8;
const ROOMS: usize = 24;

#[derive(Default)]
pub struct Amphipods {
    least: Table<u64, u32>,
    open: BinaryHeap<Reverse<(u32, u64)>>,
}

fn door(room: usize) -> usize {
    3 + 2 * room
}

fn leavers(state: u64, room: usize) -> usize {
    (state >> (ROOMS + 4 * room) & 15) as usize
}

/// The places strictly between a place and a room's door.
fn between(place: usize, room: usize) -> u64 {
    let (first, end) = if place < room + 2 { (place + 1, room + 2) } else { (room + 2, place) };
    (1 << end) - (1 << first)
}

fn kind_at(state: u64, place: usize) -> usize {
    (state >> (KINDS + 2 * place) & 3) as usize
}

/// Whether a pod of this kind at this place, and some pod in the hall, would block each other.
fn deadlock(state: u64, place: usize, kind: usize) -> bool {
    let mut ahead = ones(state & between(place, kind));
    ahead.any(|other| between(other, kind_at(state, other)) >> place & 1 != 0)
}

#[inline(always)]
fn send_home(mut state: u64) -> u64 {
    loop {
        let before = state;
        for place in ones(state & HALL) {
            let kind = kind_at(state, place);
            if leavers(state, kind) == 0 && state & between(place, kind) == 0 {
                state &= !(1 << place | 3 << (KINDS + 2 * place));
            }
        }
        if state == before {
            return state;
        }
    }
}

impl Game for Amphipods {
    fn solve(&mut self, board: Board, _: &Options) -> Outcome {
        // For each room, the pods that must leave it, deepest first.
        let mut pods: [Vec<usize>; 4] = Default::default();
        let (mut start, mut direct, mut work) = (0, 0, 0);
        for (room, pods) in pods.iter_mut().enumerate() {
            for depth in (1..board.height() - 2).rev() {
                let kind = usize::from(board.cells[(depth + 1) * board.stride + door(room)] - b'A');
                if kind != room || !pods.is_empty() {
                    pods.push(kind);
                    direct += ENERGY[kind] * (depth + door(room).abs_diff(door(kind))) as u32;
                    direct += ENERGY[room] * depth as u32;
                }
            }
            start |= (pods.len() as u64) << (ROOMS + 4 * room);
        }
        self.least.reset();
        self.open.clear();
        self.open.push(Reverse((direct, start)));
        while let Some(Reverse((energy, state))) = self.open.pop() {
            if state == 0 {
                return Outcome { answer: i64::from(energy), work };
            } else if state != start && *self.least.entry(!state).0 != energy {
                continue;
            }
            work += 1;
            for room in (0..4).filter(|&room| leavers(state, room) > 0) {
                let kind = pods[room][leavers(state, room) - 1];
                let left = state - (1 << (ROOMS + 4 * room));
                for place in ones(!state & HALL) {
                    if state & between(place, room) != 0 || deadlock(state, place, kind) {
                        continue;
                    }
                    let way = STOPS[place].abs_diff(door(room)) + STOPS[place].abs_diff(door(kind));
                    let detour = (way - door(room).abs_diff(door(kind))) as u32;
                    let energy = energy + ENERGY[kind] * detour;
                    let next = send_home(left | 1 << place | (kind as u64) << (KINDS + 2 * place));
                    let (least, new) = self.least.entry(!next);
                    if new || energy < *least {
                        *least = energy;
                        self.open.push(Reverse((energy, next)));
                    }
                }
            }
        }
        Outcome { answer: NO_SOLUTION, work }
    }

    fn draw(random: &mut Random, options: &Options) -> Option<Canvas> {
        let depth = options.get("depth");
        let mut pods = b"ABCD".repeat(depth);
        for _ in 0..options.get("swaps") {
            pods.swap(random.below(4 * depth), random.below(4 * depth));
        }
        Some(Canvas::new(depth + 3, 13, |r, c| match (r, c) {
            (1, 1..=11) => b'.',
            (2.., 3 | 5 | 7 | 9) if r < depth + 2 => pods[4 * (r - 2) + (c - 3) / 2],
            _ => b'#',
        }))
    }
}
