//! Standard output and standard error, and whether they take colour.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};

use crate::diagnostic::{self, Diagnostic, Sources};
use crate::report::Look;
pub use crate::report::counted;

/// Whether results may have colour: on a terminal, unless `NO_COLOR` or the like says otherwise.
pub fn colours_output() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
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
    AutoStream::always(io::stderr().lock()).write_all(text.as_bytes()).ok();
}

/// Writes to standard output at once.
pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut output = AutoStream::always(io::stdout().lock());
    output.write_all(text.as_ref())?;
    output.flush()
}

/// How results for a person are to look. Into a file or a pipe they go as `COLUMNS` says, or at 80.
pub fn look(full: bool) -> Look {
    let own = io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
    let asked = || std::env::var("COLUMNS").ok()?.parse().ok();
    let width = own.map(|size| size.0).or_else(asked).filter(|&width| width > 0).unwrap_or(80);
    Look { width: width.max(20).into(), coloured: colours_output(), full }
}
