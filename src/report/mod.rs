//! An outcome, for people and programs.

mod quiet;

pub use quiet::quiet;
