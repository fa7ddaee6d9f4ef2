//! Ctrl-C. The first halts the work, so that what is known can be printed; a second ends the process.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Once, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::{allocator, watchdog};
use crate::search::Limit;

/// Signals this close together are one: `timeout` sends one to the process and one to its group.
const ECHO: Duration = Duration::from_millis(100);
/// How long the last words may take, in case their reader never takes them.
const LAST_WORDS: Duration = Duration::from_millis(700);

static PRESSED: OnceLock<Instant> = OnceLock::new();
static IS_POSTPONED: AtomicBool = AtomicBool::new(false);

/// Catches Ctrl-C from now on. That takes a thread, so a run asks only once it has proved long.
pub fn listen() {
    static LISTENING: Once = Once::new();
    let handler = || {
        if PRESSED.get().is_some_and(|first| first.elapsed() > ECHO) {
            die();
        }
        press();
    };
    // Without a handler, Ctrl-C still ends the process.
    allocator::exempt(|| LISTENING.call_once(|| _ = ctrlc::set_handler(handler)));
}

/// Acts as the first Ctrl-C does.
pub fn press() {
    if PRESSED.set(Instant::now()).is_err() {
        return;
    }
    watchdog::halt(Limit::Interrupted);
    let backstop = || {
        thread::sleep(LAST_WORDS);
        while IS_POSTPONED.swap(false, Relaxed) {
            thread::sleep(LAST_WORDS);
        }
        die()
    };
    thread::Builder::new().stack_size(1 << 16).spawn(backstop).ok();
}

/// Says that the last words are still on their way.
pub fn postpone() {
    IS_POSTPONED.store(is_pressed(), Relaxed);
}

pub fn is_pressed() -> bool {
    PRESSED.get().is_some()
}

/// Ends the process by the signal itself, which is how a shell knows to leave its loop.
pub fn die() -> ! {
    #[cfg(unix)]
    signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT).ok();
    std::process::exit(130)
}
