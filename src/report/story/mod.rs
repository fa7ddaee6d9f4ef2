//! A solution as a person sees it, whatever it is drawn on: pieces with names that stay theirs,
//! the ground under them, and moves in words.

mod cast;
mod ground;
mod stage;
mod way;
pub mod words;

pub use cast::Actor;
pub use ground::{Ground, Patch};
pub use stage::{Act, Passage, Stage};
pub use way::{path, travel};
