//! Finds all the moves of a state at once. Each four bits of the state select a row that has a bit
//! for every move that they allow, and the moves of the state are what the rows have in common.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u64x8};

use super::dial::{Dial, REFUSED};
use super::facts::{Facts, Mask};
use super::guards::Guard;
use super::listing::{Draft, Listed};
use crate::board::{Bits, Words};

/// A bit for each of 512 moves.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Row(pub Words<8>);

pub(super) const ROW_MOVES: usize = 512;

/// Some sets of moves, each in as many rows as the moves need.
pub(super) struct MoveSets {
    /// The first row of every set, then the second of every set, and so on.
    rows: Vec<Row>,
    sets: usize,
}

impl MoveSets {
    pub fn empty(sets: usize, moves: usize) -> Self {
        Self { rows: vec![Row::default(); sets * moves.div_ceil(ROW_MOVES)], sets }
    }

    /// For each of so many facts, the moves that have it in one of their masks.
    pub fn by_fact(facts: usize, moves: &[Listed], mask: impl Fn(&Listed) -> Mask) -> Self {
        let mut sets = Self::empty(facts, moves.len());
        for (index, listed) in moves.iter().enumerate() {
            mask(listed).cells().for_each(|fact| sets.insert(fact as usize, index));
        }
        sets
    }

    #[inline]
    pub fn insert(&mut self, set: usize, index: usize) {
        self.rows[index / ROW_MOVES * self.sets + set].0.insert((index % ROW_MOVES) as u32);
    }

    #[inline(always)]
    pub fn page(&self, page: usize) -> &[Row] {
        &self.rows[page * self.sets..][..self.sets]
    }

    pub fn page_mut(&mut self, page: usize) -> &mut [Row] {
        &mut self.rows[page * self.sets..][..self.sets]
    }

    pub fn members(&self, set: usize) -> impl Iterator<Item = usize> {
        let rows = self.rows.iter().skip(set).step_by(self.sets).enumerate();
        rows.flat_map(|(page, row)| row.0.cells().map(move |bit| page * ROW_MOVES + bit as usize))
    }
}

pub(super) struct Menu {
    pub moves: Vec<Listed>,
    pub guards: Vec<Guard>,
    /// The words of a state.
    pub width: usize,
    /// For each fact, the moves that need it to be true, and those that need it to be false.
    pub needing: MoveSets,
    pub barring: MoveSets,
    /// For each four bits and each value of them.
    allowed: MoveSets,
    /// What each move toggles, in words of the state.
    pub toggles: Vec<u64>,
    /// The turns end to end, and where that of each move begins; empty if no move uses the dial.
    turns: Vec<u16>,
    turn_starts: Vec<u32>,
    dial: Dial,
    pub level: Level,
}

impl Menu {
    pub fn new(Draft { moves, guards, turns, .. }: Draft, facts: &Facts) -> Self {
        let width = facts.all.len().div_ceil(64).next_power_of_two();
        let needing = MoveSets::by_fact(64 * width, &moves, |listed| listed.needs);
        let barring = MoveSets::by_fact(64 * width, &moves, |listed| listed.bars);
        let mut allowed = MoveSets::empty(256 * width, moves.len());
        for (page, listed) in moves.chunks(ROW_MOVES).enumerate() {
            let all = first_moves(listed.len());
            for (nibble, rows) in allowed.page_mut(page).chunks_exact_mut(16).enumerate() {
                rows[0].0 = all;
                for bit in 0..4 {
                    let fact = 4 * nibble + bit;
                    for value in 0..1 << bit {
                        rows[value | 1 << bit].0 = rows[value].0 - barring.page(page)[fact].0;
                        rows[value].0 -= needing.page(page)[fact].0;
                    }
                }
            }
        }
        let toggles = moves.iter().flat_map(|listed| &listed.toggles.0[..width]).copied().collect();
        let dial = facts.dial.clone();
        let turn_starts = moves
            .iter()
            .filter(|_| turns.len() > 1)
            .map(|listed| (listed.turn * dial.settings) as u32)
            .collect();
        let turns = turns.into_iter().flatten().collect();
        Self {
            moves,
            guards,
            width,
            needing,
            barring,
            allowed,
            toggles,
            turns,
            turn_starts,
            dial,
            level: Level::new(),
        }
    }

    pub fn uses_dial(&self) -> bool {
        !self.turn_starts.is_empty()
    }

    /// Turns the dial as a move does, and says whether the move is allowed at that setting.
    #[inline(always)]
    pub fn turn(&self, index: usize, key: &mut [u64]) -> bool {
        let setting = self.turns[self.turn_starts[index] as usize + self.dial.get(key)];
        self.dial.set(key, setting);
        setting != REFUSED
    }

    pub fn pages(&self) -> usize {
        self.moves.len().div_ceil(ROW_MOVES)
    }

    /// For each word of a state and each four bits of that, the rows of one page.
    #[inline(always)]
    pub fn tables(&self, page: usize) -> &[[Row; 256]] {
        self.allowed.page(page).as_chunks().0
    }
}

/// Those of `moves` that the state allows.
#[inline(always)]
pub(super) fn allowed<S: Simd>(
    tables: &[[Row; 256]],
    key: &[u64],
    mut moves: u64x8<S>,
) -> u64x8<S> {
    for (word, rows) in key.iter().zip(tables) {
        for nibble in 0..16 {
            let row = &rows[16 * nibble + (word >> (4 * nibble) & 15) as usize];
            moves &= u64x8::from_slice(moves.simd, &row.0.0);
        }
    }
    moves
}

/// The first `count` moves of a row, or all.
fn first_moves(count: usize) -> Words<8> {
    let word = |index: usize| !(!0u64).unbounded_shl(count.saturating_sub(64 * index) as u32);
    Words(std::array::from_fn(word))
}
