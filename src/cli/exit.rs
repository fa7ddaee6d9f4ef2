//! Ends the process. Any thread may, since the main one may have been written off.

use std::io::ErrorKind;

use super::status::{Ending, Failure, Status};
use super::{allocator, interrupt, terminal, watch};
use crate::diagnostic::{Diagnostic, Sources};

pub fn with(ending: Ending) -> ! {
    let code = allocator::exempt(|| code(ending));
    if interrupt::is_pressed() {
        interrupt::die();
    }
    std::process::exit(code.into())
}

/// Leaves the end of the process to another thread.
pub fn await_end() -> ! {
    loop {
        std::thread::park();
    }
}

/// Shows a failure that has not been shown. A reader that has gone is no failure.
fn code(ending: Ending) -> u8 {
    let mistake = match ending {
        Ok(status) => return status.code(),
        Err(Failure::Shown) => return Status::Wrong.code(),
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => {
            return if watch::is_one_round() { watch::READER_GONE } else { Status::Success.code() };
        }
        Err(Failure::Output(error)) => {
            Diagnostic::error("unwritable-file", format!("cannot write the output: {error}"))
        }
        Err(Failure::Call(mistake)) => mistake,
    };
    terminal::show(&mistake, &Sources::default());
    Status::Wrong.code()
}
