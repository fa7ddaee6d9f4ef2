//! Restates rivalry along whole lines as items, so that it counts as `at most one to a line` does.

use super::Translator;
use crate::board::Offset;
use crate::constraint::problem::{Entry, Role};

impl Translator<'_, '_> {
    /// For each direction in which all of a kind's options on each line are rivals, replaces those
    /// rivalries by an item for each line, which forbids the same pairs.
    pub(super) fn gather_lines(&mut self) {
        let mut rivals = std::mem::take(&mut self.draft.rivals);
        rivals.sort_unstable();
        let directions: [fn(Offset) -> i32; 4] =
            [|at| at.row, |at| at.column, |at| at.column - at.row, |at| at.column + at.row];
        let (size, choices) = (self.model.size(), &self.options.choices);
        let kind = |option: u32| self.model.kind(choices[option as usize].piece);
        for direction in directions {
            if rivals.is_empty() {
                break;
            }
            let line = |&option: &u32| {
                (kind(option), direction(size.position(choices[option as usize].piece.anchor)))
            };
            let mut options: Vec<u32> = (0..choices.len() as u32).collect();
            options.sort_by_cached_key(line);
            let are_rivals = |line: &[u32]| {
                let mut pairs =
                    line.iter().flat_map(|&one| line.iter().map(move |&other| (one, other)));
                pairs.all(|pair| pair.0 == pair.1 || rivals.binary_search(&pair).is_ok())
            };
            let mut gathered = vec![false; self.model.logic.kinds.len()];
            for of_kind in options.chunk_by(|&a, &b| kind(a) == kind(b)) {
                let lines = || of_kind.chunk_by(|a, b| line(a) == line(b));
                if lines().all(are_rivals) {
                    gathered[kind(of_kind[0])] = true;
                    for line in lines() {
                        let mut members = line.iter().copied().map(Entry::unit).collect();
                        self.draft.bound(&mut members, 0, 1, Role::Rule);
                    }
                }
            }
            rivals.retain(|(one, other)| !gathered[kind(*one)] || line(one) != line(other));
        }
        self.draft.rivals = rivals;
    }
}
