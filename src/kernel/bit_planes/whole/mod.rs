//! Searches that decide each mask for the whole board at once. Unlike the tiles, they pay only for
//! the planes that are in use, and they know wrapped boards and mapped cells.

mod dijkstra;
mod fronts;
mod runs;
mod sheets;

pub use self::dijkstra::Dijkstra;
pub use self::fronts::Fronts;
pub use self::runs::Runs;
