//! Ctrl-C. The first stops the search, so that what is known can be printed; a second ends the process.

use std::sync::Once;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::Duration;

use super::status::Status;

/// While one thread waits for input, the others have this long to print what they know.
const LAST_WORDS: Duration = Duration::from_millis(200);

static PRESSED: AtomicBool = AtomicBool::new(false);
static IDLE: AtomicBool = AtomicBool::new(false);

/// Catches Ctrl-C from now on. That takes a thread, so a run asks only once it has proved long.
pub fn listen() {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        let handler = || {
            let is_second = PRESSED.swap(true, SeqCst);
            if !is_second {
                std::thread::sleep(LAST_WORDS);
            }
            if is_second || IDLE.load(SeqCst) {
                std::process::exit(Status::Stopped.code().into());
            }
        };
        // Without a handler, Ctrl-C still ends the process.
        ctrlc::set_handler(handler).ok();
    });
}

#[inline]
pub fn is_pressed() -> bool {
    PRESSED.load(Relaxed)
}

/// Runs `wait`, which may never return, with Ctrl-C ending the process.
pub fn idle<T>(wait: impl FnOnce() -> T) -> T {
    IDLE.store(true, SeqCst);
    let result = wait();
    IDLE.store(false, SeqCst);
    result
}
