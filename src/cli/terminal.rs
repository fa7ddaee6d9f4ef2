//! Standard output and standard error, and whether they take colour.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anstream::{AutoStream, ColorChoice};

use super::allocator;
use super::status::Status;
use crate::diagnostic::{self, Diagnostic, Sources};
use crate::report::Look;
pub use crate::report::counted;

static IS_DIVERTED: AtomicBool = AtomicBool::new(false);
/// These two change only under the lock of standard output.
static IS_MID_LINE: AtomicBool = AtomicBool::new(false);
static IS_LAST_LINE: AtomicBool = AtomicBool::new(false);

/// Sends results to standard error from now on, because a picture takes standard output.
pub fn divert() {
    IS_DIVERTED.store(true, Relaxed);
}

/// Whether results may have colour: on a terminal, unless `NO_COLOR` or the like says otherwise.
pub fn colours_output() -> bool {
    !IS_DIVERTED.load(Relaxed) && AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// A diagnostic as standard error should show it.
pub fn rendered(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let coloured = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
    diagnostic::render(diagnostic, sources, coloured) + "\n"
}

/// Writes a diagnostic to standard error.
pub fn show(diagnostic: &Diagnostic, sources: &Sources) {
    note(&rendered(diagnostic, sources));
}

/// Writes to standard error. If that is closed, there is nobody to tell.
pub fn note(text: &str) {
    write_aside(text.as_bytes());
}

fn write_aside(text: &[u8]) {
    allocator::exempt(|| AutoStream::always(io::stderr().lock()).write_all(text).ok());
}

/// Writes a result at once.
pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let text = text.as_ref();
    if IS_DIVERTED.load(Relaxed) {
        write_aside(text);
        return Ok(());
    }
    allocator::exempt(|| {
        let mut output = AutoStream::always(io::stdout().lock());
        let end = IS_LAST_LINE.load(Relaxed).then(|| memchr::memchr(b'\n', text)).flatten();
        output.write_all(end.map_or(text, |end| &text[..=end]))?;
        output.flush()?;
        if end.is_some() {
            std::process::exit(Status::Stopped.code().into());
        }
        text.last().inspect(|&&last| IS_MID_LINE.store(last != b'\n', Relaxed));
        Ok(())
    })
}

/// Prints for a command whose exit status is a verdict, which must go on if its reader has gone.
pub fn print_if_read(text: impl AsRef<[u8]>) -> io::Result<()> {
    unless_unread(print(text))
}

/// Takes a reader that has gone for no failure.
pub fn unless_unread(written: io::Result<()>) -> io::Result<()> {
    written.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}

/// Writes a file to standard output. Unlike `print`, it takes no escape sequence for its own.
pub fn print_file(text: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    allocator::exempt(|| output.write_all(text.as_bytes()).and_then(|()| output.flush()))
}

/// Ends the process now or, if half a line has been printed, when the rest has.
pub fn exit_at_line_end() {
    let _held = io::stdout().lock();
    if !IS_MID_LINE.load(Relaxed) {
        std::process::exit(Status::Stopped.code().into());
    }
    IS_LAST_LINE.store(true, Relaxed);
}

/// How results for a person are to look. Into a file or a pipe they go as `COLUMNS` says, or at 80.
pub fn look(full: bool) -> Look {
    let own = io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
    let asked = || std::env::var("COLUMNS").ok()?.parse().ok();
    let width = own.map(|size| size.0).or_else(asked).filter(|&width| width > 0).unwrap_or(80);
    Look { width: width.max(20).into(), coloured: colours_output(), full }
}
