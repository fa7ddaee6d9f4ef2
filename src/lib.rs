//! A small declarative language for grid puzzles, and its solver.

mod api;
mod board;
mod check;
mod cli;
mod diagnostic;
mod editor;
mod model;
mod report;
mod search;
mod syntax;

pub use cli::command_line;
