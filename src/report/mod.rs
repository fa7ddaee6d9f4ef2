//! An outcome, for people and programs.

mod analysis;
mod clues;
mod explanation;
mod figure;
mod game;
mod json;
mod outlet;
mod picture;
mod quiet;
mod stop;
mod story;
#[cfg(test)]
mod tests;
mod text;

pub use analysis::Analysis;
pub use clues::clues;
pub use explanation::explanation;
pub use figure::Figure;
pub use game::{Game, Key};
pub use json::Json;
pub use outlet::Outlet;
pub use picture::{Album, Exhibit, page, strip};
pub use quiet::quiet;
pub use stop::{Form, Stop};
pub use story::words::{counted, stopped_by};
pub use story::{Shown, changed_vars, own_vars};
pub use text::block::Look;
pub use text::moves::{all_moves, moves_by_statement};
pub use text::tree::tree;
pub use text::{Text, blank};
