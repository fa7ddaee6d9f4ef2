//! The line on a terminal that shows how a long run is going.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::status::Totals;

/// A run that ends sooner shows nothing.
const DELAY: Duration = Duration::from_millis(400);
const STEPS: f64 = 1000.0;

pub struct Meter {
    started: Instant,
    /// Made when it is first needed. indicatif hides it if standard error is not a terminal.
    bar: Option<ProgressBar>,
}

impl Meter {
    pub fn new() -> Self {
        Self { started: Instant::now(), bar: None }
    }

    /// `progress` is the share of the input that is done, if that is known.
    pub fn show_boards(&mut self, totals: Totals, progress: Option<f64>) {
        let Some(bar) = self.bar() else { return };
        if let Some(progress) = progress {
            if bar.length().is_none() {
                bar.set_length(STEPS as u64);
                bar.set_style(style("{bar:20} {percent:>3}% {elapsed:>3} {wide_msg}"));
            }
            bar.set_position((progress * STEPS) as u64);
        }
        bar.set_message(totals.to_string());
    }

    pub fn show_search(&mut self, totals: Totals, describe: impl FnOnce() -> String) {
        let Some(bar) = self.bar() else { return };
        bar.set_message(match totals.boards() {
            0 => describe(),
            done => format!("board {}: {}", done + 1, describe()),
        });
        bar.tick();
    }

    /// Takes the line away while `write` writes.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn bar(&mut self) -> Option<&ProgressBar> {
        if self.bar.is_none() && self.started.elapsed() > DELAY && io::stderr().is_terminal() {
            let bar = ProgressBar::no_length().with_elapsed(self.started.elapsed());
            self.bar = Some(bar.with_style(style("{spinner} {elapsed:>3} {wide_msg}")));
        }
        self.bar.as_ref()
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is well formed")
}
