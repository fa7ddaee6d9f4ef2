//! Restates cliques of conflicts along whole lines as items, so that they count as tallies do.

use super::Translator;
use crate::board::Offset;
use crate::constraint::problem::{Entry, Role};

impl Translator<'_, '_> {
    /// For each direction in which all of a kind's options on each line conflict, replaces those
    /// conflicts by an item for each line, which forbids the same pairs.
    pub(super) fn gather_lines(&mut self) {
        let mut conflicts = std::mem::take(&mut self.draft.conflicts);
        conflicts.sort_unstable();
        let directions: [fn(Offset) -> i32; 4] =
            [|at| at.row, |at| at.column, |at| at.column - at.row, |at| at.column + at.row];
        let (size, choices) = (self.model.size(), &self.options.choices);
        let kind = |option: u32| self.model.kind(choices[option as usize].piece);
        for direction in directions {
            if conflicts.is_empty() {
                break;
            }
            let line = |&option: &u32| {
                (kind(option), direction(size.position(choices[option as usize].piece.anchor)))
            };
            let mut options: Vec<u32> = (0..choices.len() as u32).collect();
            options.sort_by_cached_key(line);
            let all_conflict = |line: &[u32]| {
                let mut pairs =
                    line.iter().flat_map(|&one| line.iter().map(move |&other| (one, other)));
                pairs.all(|pair| pair.0 == pair.1 || conflicts.binary_search(&pair).is_ok())
            };
            let mut gathered = vec![false; self.model.logic.kinds.len()];
            for of_kind in options.chunk_by(|&a, &b| kind(a) == kind(b)) {
                let lines = || of_kind.chunk_by(|a, b| line(a) == line(b));
                if lines().all(all_conflict) {
                    gathered[kind(of_kind[0])] = true;
                    for line in lines() {
                        let mut members = line.iter().copied().map(Entry::unit).collect();
                        self.draft.bound(&mut members, 0, 1, Role::Rule);
                    }
                }
            }
            conflicts.retain(|(one, other)| !gathered[kind(*one)] || line(one) != line(other));
        }
        self.draft.conflicts = conflicts;
    }
}
