//! Tests that run the built `puzzle` binary.

#![expect(clippy::disallowed_methods, reason = "tests make files and run processes")]

mod binary;
mod boards;
mod commands;
mod editor;
mod error_codes;
mod formatting;
mod limits;
mod malformed;
mod mutations;
