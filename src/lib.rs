//! A small declarative language for grid puzzles, and its solver.
//!
//! Parse a [`Puzzle`], give it a board or a `param`, solve it, and read the [`Outcome`]. The library
//! opens no file and reads no clock: a [`Watch`] decides when a search must stop.
//!
//! ```
//! use puzzle_lang::{Answer, Limit, Progress, Puzzle, Verdict, Watch};
//!
//! struct MostStates(u64);
//!
//! impl Watch for MostStates {
//!     fn check(&self, progress: Progress, _about_to_take: usize) -> Result<(), Limit> {
//!         if progress.states > self.0 { Err(Limit::Time) } else { Ok(()) }
//!     }
//! }
//!
//! let mut puzzle = Puzzle::parse(
//!     "param toll = 1
//!      grid 3 by 3
//!      wall '#'
//!      piece walker at (0, 0)
//!      move walker step orthogonal cost toll
//!      goal walker meets (0, width - 1)",
//! )?;
//! puzzle.set_board(".#.\n...")?;
//! puzzle.set_param("toll", "10")?;
//!
//! let outcome = puzzle.solve(&MostStates(1_000_000), 1)?;
//! assert_eq!(outcome.verdict, Verdict::Solved(Answer::Cost(40)));
//! assert_eq!(outcome.solutions[0].moves[0].added[0].cells, [(1, 0)]);
//! # Ok::<(), puzzle_lang::Error>(())
//! ```

mod api;
mod board;
mod check;
mod cli;
mod constraint;
mod diagnostic;
mod editor;
mod exec;
mod generic;
mod guidance;
mod kernel;
mod model;
mod report;
mod sat;
mod search;
mod syntax;
mod task;

pub use api::{
    Board, Collection, Effect, Error, Mark, Message, Move, Outcome, Piece, Place, Puzzle, Solution,
    Value,
};
#[doc(hidden)]
pub use cli::Limited;
pub use cli::command_line;
pub use search::{Answer, Known, Limit, Progress, Unlimited, Verdict, Watch};
