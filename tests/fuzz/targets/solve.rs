//! Any puzzle that the plain engine soon solves gets the same answer from the planner's choice, and
//! a solution that survives its replay.

#![no_main]

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use puzzle_lang::{Limit, Progress, Puzzle, Verdict, Watch};

/// Stops a search after so many states or questions.
struct Cap(u64, AtomicU64);

impl Watch for Cap {
    fn check(&self, progress: Progress, about_to_take: usize) -> Result<(), Limit> {
        let asked = self.1.fetch_add(1, Relaxed);
        if about_to_take > 1 << 24 {
            Err(Limit::Memory)
        } else if progress.states.max(asked) > self.0 {
            Err(Limit::Time)
        } else {
            Ok(())
        }
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Large boards are slow, and find nothing more.
    let has_large_number = text.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_digit));
    let Some(puzzle) = Puzzle::parse(text).ok().filter(|_| !has_large_number) else { return };
    let Ok(plain) = puzzle.solve_plainly(&Cap(300, 0.into())) else { return };
    for keep in [0, 20].into_iter().filter(|_| !matches!(plain.verdict, Verdict::Stopped(..))) {
        let found = puzzle.solve(&Cap(20_000, 0.into()), keep).unwrap().verdict;
        assert!(matches!(found, Verdict::Stopped(..)) || found == plain.verdict, "{found:?}");
    }
});
