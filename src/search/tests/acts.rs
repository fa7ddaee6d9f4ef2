//! Runs puzzles under a tuning, and adds up what each method says that it did.

#![expect(clippy::large_types_passed_by_value, reason = "a run is set up once for a whole search")]

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::{Cap, with_model};
use crate::search::tuning::Tuning;
use crate::search::{Budget, Choice, Outcome, Sink, Solver, Verdict};

#[derive(Debug, Default)]
pub struct Acts(BTreeMap<&'static str, u64>);

/// How a puzzle is run.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub tuning: Tuning,
    pub shows: bool,
    pub parallel: bool,
    pub cap: u64,
}

impl Run {
    pub fn quiet() -> Self {
        Self::tuned(*Tuning::usual())
    }

    pub fn tuned(tuning: Tuning) -> Self {
        Self { tuning, shows: false, parallel: false, cap: u64::MAX }
    }
}

impl Acts {
    /// `None` if the puzzle does not compile. Each solution that is shown is replayed.
    pub fn run(&mut self, text: &str, run: Run) -> Option<Outcome> {
        let outcome = with_model(text, |model| {
            let (watch, mut shown) = (Cap(run.cap), 0);
            let mut budget = Budget::new(&watch, run.parallel);
            budget.tuning = &run.tuning;
            let sink: &mut Sink = &mut |_| {
                shown += 1;
                if shown < 2000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            Solver::new(Choice::Best).solve(model, &budget, run.shows.then_some(sink))
        })?;
        let outcome = outcome.unwrap_or_else(|fault| panic!("{}\n{text}", fault.message));
        for &(method, count, _) in &outcome.stats.counts {
            *self.0.entry(method).or_default() += count;
        }
        Some(outcome)
    }

    /// Asserts the verdict under a tuning: quietly on one thread and on several, and when shown.
    pub fn assert_verdict(&mut self, text: &str, tuning: Tuning, expected: &Verdict) {
        for (shows, parallel) in [(false, false), (false, true), (true, false)] {
            let outcome = self.run(text, Run { shows, parallel, ..Run::tuned(tuning) }).unwrap();
            assert_eq!(&outcome.verdict, expected, "{:?} on\n{text}", outcome.stats);
        }
    }

    /// Asserts that each of these methods did something.
    pub fn assert_acted(&self, methods: &[&str]) {
        for method in methods {
            assert!(
                self.0.get(method).is_some_and(|&count| count > 0),
                "no `{method}` in {self:?}"
            );
        }
    }
}
