//! `--watch`: runs a command again whenever one of its files changes.

use std::io::{self, IsTerminal};
use std::time::{Duration, SystemTime};

use super::load::Subject;
use super::status::{Ending, Failure};
use super::{files, interrupt, terminal};
use crate::diagnostic::Diagnostic;

/// Looking by path also follows an editor that saves by replacing the file.
const PERIOD: Duration = Duration::from_millis(100);

/// Ends only with Ctrl-C, or when the output is closed.
pub fn repeat(subject: &Subject, command: &dyn Fn() -> Ending) -> Ending {
    let before = stamps(subject);
    if subject.paths().any(files::is_standard_input) || before.iter().all(Option::is_none) {
        let message = "`--watch` needs files that exist, and cannot watch standard input";
        return Err(Diagnostic::error("bad-call", message).into());
    }
    let mut seen = before;
    loop {
        if io::stdout().is_terminal() {
            terminal::print("\x1b[H\x1b[2J")?;
        }
        let status = match command() {
            Err(closed @ Failure::Output(_)) => return Err(closed),
            ending => super::concluded(ending),
        };
        if interrupt::is_pressed() {
            return Ok(status);
        }
        terminal::note("Waiting for a change; Ctrl-C ends.\n");
        seen = interrupt::idle(|| next_change(subject, &seen));
    }
}

type Stamps = Vec<Option<(SystemTime, u64)>>;

fn stamps(subject: &Subject) -> Stamps {
    let files = subject.paths().map(|path| path.metadata().ok());
    files.map(|file| file.and_then(|file| Some((file.modified().ok()?, file.len())))).collect()
}

/// Waits until the files differ from `seen` and have settled, so that half a save is not read.
fn next_change(subject: &Subject, seen: &Stamps) -> Stamps {
    let mut last = stamps(subject);
    loop {
        std::thread::sleep(PERIOD);
        let now = stamps(subject);
        if now == last && now != *seen {
            return now;
        }
        last = now;
    }
}
