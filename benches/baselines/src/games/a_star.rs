//! A* with a stack for each total of moves and bound, for moves that all cost 1.

use super::search::{NO_SOLUTION, Outcome};
use crate::table::{Key, Table};

#[derive(Default)]
pub struct AStar<K> {
    fewest: Table<K, u8>,
    open: Vec<Vec<(K, u8)>>,
    work: usize,
}

impl<K: Key> AStar<K> {
    #[inline(always)]
    pub fn push(&mut self, state: K, moves: u8, bound: u8) {
        let (fewest, new) = self.fewest.entry(state);
        if new || moves < *fewest {
            *fewest = moves;
            self.open[usize::from(moves + bound)].push((state, moves));
            self.work += 1;
        }
    }

    /// `expand` gets a state and the moves to its successors. It pushes them, and says whether one
    /// is a goal. The bound must be consistent, and at least 1 away from a goal.
    #[inline(always)]
    pub fn run(
        &mut self,
        (start, bound): (K, u8),
        max_work: usize,
        mut expand: impl FnMut(K, u8, &mut Self) -> bool,
    ) -> Outcome {
        self.fewest.reset();
        self.open.resize(256, Vec::new());
        self.open.iter_mut().for_each(Vec::clear);
        self.work = 0;
        self.push(start, 0, bound);
        for total in 0..self.open.len() {
            while self.work <= max_work
                && let Some((state, moves)) = self.open[total].pop()
            {
                if *self.fewest.entry(state).0 == moves && expand(state, moves + 1, self) {
                    return Outcome { answer: i64::from(moves) + 1, work: self.work };
                }
            }
        }
        Outcome { answer: NO_SOLUTION, work: self.work }
    }
}
