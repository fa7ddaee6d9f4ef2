//! Standard output and standard error, and whether they take colour.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};

use crate::diagnostic::{self, Diagnostic, Sources};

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

/// `1 board`, `2 boards`.
pub fn counted(count: usize, noun: &str) -> String {
    let digits = indicatif::HumanCount(count as u64);
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}
