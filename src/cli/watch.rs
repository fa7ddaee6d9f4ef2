//! `--watch`: runs a command again whenever one of its files changes.
//!
//! Each round is a process of its own, so that it can be abandoned at any point and leaves nothing
//! behind. A byte on its standard input stands for Ctrl-C, and the end of that input abandons it.

use std::io::{self, IsTerminal, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::load::Subject;
use super::status::{Ending, Failure, Status};
use super::{files, interrupt, terminal, watchdog};
use crate::diagnostic::Diagnostic;
use crate::search::Limit;

/// Looking by path also follows an editor that saves by replacing the file.
const PERIOD: Duration = Duration::from_millis(25);
/// How long the files must stay the same, so that half a save is not read.
const SETTLING: Duration = Duration::from_millis(100);
/// How long an abandoned round may take to finish its line.
const PATIENCE: Duration = Duration::from_secs(1);

/// Set in the environment of a round.
const ROUND: &str = "PUZZLE_WATCH_ROUND";
/// The exit status by which a round says that the output is closed.
pub const READER_GONE: u8 = 141;

static IS_ONE_ROUND: AtomicBool = AtomicBool::new(false);

pub fn is_one_round() -> bool {
    IS_ONE_ROUND.load(Relaxed)
}

/// Ends only with Ctrl-C, or when the output is closed.
pub fn repeat(subject: &Subject, once: impl FnOnce() -> Ending) -> Ending {
    if std::env::var_os(ROUND).is_some() {
        IS_ONE_ROUND.store(true, Relaxed);
        thread::Builder::new().spawn(obey).map_err(|error| cannot_start(&error))?;
        return once();
    }
    let mut seen = stamps(subject);
    if subject.paths().any(files::is_standard_input) || seen.iter().all(Option::is_none) {
        let message = "`--watch` needs files that exist, and cannot watch standard input";
        return Err(Diagnostic::error("bad-call", message).into());
    }
    interrupt::listen();
    let mut round = Some(start_round()?);
    let (mut latest, mut changed_at) = (seen.clone(), Instant::now());
    while !interrupt::is_pressed() {
        thread::sleep(PERIOD);
        if let Some(ended) = round.as_mut().and_then(|round| round.try_wait().ok()?) {
            round = None;
            if ended.code() == Some(READER_GONE.into()) {
                break;
            } else if !interrupt::is_pressed() {
                terminal::note("Waiting for a change; Ctrl-C ends.\n");
            }
        }
        let now = stamps(subject);
        if now != latest {
            (latest, changed_at) = (now, Instant::now());
        } else if now != seen && changed_at.elapsed() >= SETTLING {
            round.take().into_iter().for_each(abandon);
            (seen, round) = (now, Some(start_round()?));
        }
    }
    if let Some(mut round) = round {
        round.stdin.as_mut().map(|orders| orders.write_all(b"!"));
        while let Ok(None) = round.try_wait() {
            interrupt::postpone();
            thread::sleep(PERIOD);
        }
    }
    Ok(Status::Success)
}

fn start_round() -> Result<Child, Failure> {
    if io::stdout().is_terminal() {
        terminal::print("\x1b[H\x1b[2J")?;
    }
    let spawn = |program| {
        let arguments = std::env::args_os().skip(1);
        Command::new(program).args(arguments).env(ROUND, "1").stdin(Stdio::piped()).spawn()
    };
    Ok(std::env::current_exe().and_then(spawn).map_err(|error| cannot_start(&error))?)
}

fn cannot_start(error: &io::Error) -> Diagnostic {
    Diagnostic::error("bad-call", format!("`--watch` cannot start the command: {error}"))
}

fn abandon(mut round: Child) {
    drop(round.stdin.take());
    let asked = Instant::now();
    while matches!(round.try_wait(), Ok(None)) && asked.elapsed() < PATIENCE {
        thread::sleep(PERIOD / 5);
    }
    round.kill().ok();
    round.wait().ok();
}

/// A round's side of its standard input.
fn obey() {
    while let Ok(1) = io::stdin().read(&mut [0]) {
        interrupt::press();
        watchdog::start();
    }
    terminal::exit_at_line_end();
    watchdog::halt(Limit::Interrupted);
    watchdog::start();
}

type Stamps = Vec<Option<(SystemTime, u64)>>;

fn stamps(subject: &Subject) -> Stamps {
    let files = subject.paths().map(|path| path.metadata().ok());
    files.map(|file| file.and_then(|file| Some((file.modified().ok()?, file.len())))).collect()
}
