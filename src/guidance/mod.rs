//! Knowledge of a puzzle, as plug-ins that read the ground task and know nothing of each other.
//!
//! A guard, a prune rule or a var only removes moves, so a bound or a dead end that is right without
//! it is right with it. Such plug-ins look only at the operators' pieces and least costs. Those that
//! prefer one move to another need the whole task, and check it.

mod arithmetic;
pub mod bitboard;
pub mod clock;
pub mod distances;
pub mod linear;
pub mod move_pruning;
pub mod pdbs;
pub mod pushing;
pub mod symmetry;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::exec::Compiled;
use crate::search::Reason;
use crate::task::goal::GoalFacts;
use crate::task::ground::{Ground, Operator};

/// What a plug-in reads.
#[derive(Clone, Copy)]
pub struct GroundTask<'a> {
    pub compiled: &'a Compiled<'a>,
    pub ground: &'a Ground,
    pub goal: &'a GoalFacts,
    pub starts: &'a [u64],
    pub counts: &'a Counts,
}

impl GroundTask<'_> {
    /// Blames the rule of an operator.
    pub fn blame(&self, operator: &Operator, why: &'static str) -> Reason {
        Reason {
            why,
            rule: Some(format!("move {}", self.compiled.model.logic.moves[operator.rule].name)),
        }
    }

    /// The start, if there is only one.
    pub fn only_start(&self) -> Option<&[u64]> {
        Some(self.starts).filter(|starts| starts.len() == self.compiled.layout.width)
    }
}

/// Something that a plug-in counts, on any thread.
#[derive(Default)]
pub struct Count(AtomicU64);

impl Count {
    #[inline]
    pub fn add(&self, more: usize) {
        self.0.fetch_add(more as u64, Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

/// What the plug-ins did during one search.
#[derive(Default)]
pub struct Counts {
    /// States that were given a lower bound.
    pub estimated: Count,
    /// States that were replaced by an image.
    pub turned: Count,
    /// Moves that began with a walk.
    pub walked: Count,
    /// States with a box that is frozen, and with a group of boxes that is dead.
    pub frozen: Count,
    pub deadlocked: Count,
    /// States in which only a corral's boxes were pushed.
    pub corralled: Count,
}
