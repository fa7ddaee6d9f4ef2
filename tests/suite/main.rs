//! Tests that run the built `puzzle` binary.

#![expect(clippy::disallowed_methods, reason = "tests make files and run processes")]

mod analyze;
mod binary;
mod board_forms;
mod boards;
mod commands;
mod docs;
mod editor;
mod effects;
mod error_codes;
mod formatting;
mod instances;
#[cfg(unix)]
mod interrupts;
mod language;
mod limits;
mod malformed;
mod mutations;
mod pencil;
mod pictures;
#[cfg(unix)]
mod playing;
mod safe_files;
mod seeing;
