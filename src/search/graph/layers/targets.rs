//! The goal states, where the goal's tallies leave only a few, all in one layer.
//!
//! A move toggles a fixed set of bits, so a state can only be reached if its difference from the
//! start is a sum, modulo 2, of such sets. Goal states for which it is not are left out.

use super::game::Game;
use crate::board::Bits;
use crate::model::{Cells, Model, Tally};

/// The most candidates that are worth trying.
const MAX_CANDIDATES: usize = 50_000;

pub(super) struct Targets {
    /// Sorted, and none of them pruned. Every goal state that can be reached is here.
    pub states: Vec<u64>,
    /// How many moves from the start they lie.
    pub moves: usize,
}

impl Targets {
    pub fn of(model: &Model, game: &Game) -> Option<Self> {
        let (present, open, pieces) = constraints(model, game)?;
        let gained = pieces as i32 - game.start.count_ones() as i32;
        let moves =
            usize::try_from(gained / game.growth).ok().filter(|_| gained % game.growth == 0);
        let (Some(moves), Some(more)) = (moves, pieces.checked_sub(present.count_ones())) else {
            return Some(Self { states: Vec::new(), moves: 0 });
        };
        let mut states = vec![present];
        for _ in 0..more {
            // Bits are added from low to high, so that each set is made once.
            let higher = |state: u64| {
                (64 - (state & open).leading_zeros()..64).filter(|bit| open >> bit & 1 == 1)
            };
            let grown =
                states.iter().flat_map(|&state| higher(state).map(move |bit| state | 1 << bit));
            states = grown.take(MAX_CANDIDATES + 1).collect();
            if states.len() > MAX_CANDIDATES {
                return None;
            }
        }
        let reduce =
            |basis: &[u64], word: u64| basis.iter().fold(word, |word, &base| word.min(word ^ base));
        let mut basis = Vec::new();
        for flip in &game.flips {
            basis.extend(Some(reduce(&basis, flip.toggled)).filter(|&rest| rest != 0));
        }
        let mut scene = game.scene();
        states.retain(|&state| {
            reduce(&basis, state ^ game.start) == 0
                && game.is_goal(state, &mut scene)
                && game.allows(state, &mut scene)
        });
        states.sort_unstable();
        Some(Self { states, moves })
    }
}

/// The bits that every goal state has, those that it may have besides, and how many it has.
fn constraints(model: &Model, game: &Game) -> Option<(u64, u64, u32)> {
    let mut tallies = Vec::new();
    for tally in model.logic.goal.conjuncts().iter().filter_map(Tally::of) {
        if let Cells::Kinds(kinds) = &tally.subject {
            let inside =
                |cell| tally.region.is_none_or(|region| model.fixed[region].contains(cell));
            let bits =
                game.select(|piece| kinds.contains(&model.kind(piece)) && inside(piece.anchor));
            tallies.push((bits, tally.bounds(model)));
        }
    }
    let (mut present, mut possible) = (0, game.select(|_| true));
    for &(bits, (low, high)) in &tallies {
        present |= if low >= bits.count_ones().into() { bits } else { 0 };
        possible &= if high <= 0 { !bits } else { !0 };
    }
    let exact = tallies.iter().find(|(bits, (low, high))| possible & !bits == 0 && low == high);
    let pieces = match exact {
        Some((_, (count, _))) => *count as u32,
        None if possible & !present == 0 => present.count_ones(),
        None => return None,
    };
    Some((present, possible & !present, pieces))
}
