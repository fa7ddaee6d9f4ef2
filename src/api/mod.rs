//! The library's public face, and what it shares with the command.

pub(crate) mod choosing;
pub(crate) mod examine;
pub(crate) mod instance;
mod message;
mod outcome;
mod puzzle;
pub(crate) mod sources;

pub use message::{Error, Message};
pub use outcome::{Effect, Mark, Move, Outcome, Piece, Place, Solution, Value};
pub use puzzle::{Board, Collection, Puzzle};

/// Enough for any walk over an expression of the greatest depth allowed, even unoptimised.
pub(crate) const STACK: usize = 64 << 20;

/// Runs `work` on a stack of [`STACK`] bytes, of which only the part that it uses takes memory.
pub(crate) fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK / 2, STACK, work)
}
