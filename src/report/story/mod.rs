//! A solution as a person sees it, whatever it is drawn on: pieces with names that stay theirs,
//! the ground under them, and moves in words.

mod cast;
mod ground;
mod labels;
mod runs;
mod shown;
mod stage;
mod way;
pub mod words;

pub use cast::Actor;
pub use ground::{Ground, Patch};
pub use runs::{changed_vars, own_vars, runs, shifts_pieces};
pub use shown::{Shown, corners};
pub use stage::{Act, Passage, Stage};
pub use way::{displacement, path, travel};
