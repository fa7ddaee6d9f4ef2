//! Ctrl-C. The first stops the search, so that what is known can be printed; a second ends the process.

use std::sync::Once;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use super::status::Status;

static PRESSED: AtomicBool = AtomicBool::new(false);
static IDLE: AtomicBool = AtomicBool::new(false);

/// Catches Ctrl-C from now on. That takes a thread, so a run asks only once it has proved long.
pub fn listen() {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        let handler = || {
            if PRESSED.swap(true, SeqCst) || IDLE.load(SeqCst) {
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

/// Runs `wait`, which may never return, with Ctrl-C ending the process at once.
pub fn idle<T>(wait: impl FnOnce() -> T) -> T {
    IDLE.store(true, SeqCst);
    let result = wait();
    IDLE.store(false, SeqCst);
    result
}
