//! An outcome, for people and programs.

mod json;
mod quiet;
mod story;
mod text;

pub use json::Json;
pub use quiet::quiet;
pub use story::words::counted;
pub use text::Text;
pub use text::block::Look;
