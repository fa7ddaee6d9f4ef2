//! Grids, sets of cells, shapes and their symmetries, and reading boards.

mod alphabet;
mod bits;
mod cell_set;
mod direction;
mod grid;
mod numbering;
pub mod read;
mod scan;
mod shape;
mod size;
mod stray;
mod symmetry;
mod topology;
mod words;

pub use alphabet::Alphabet;
pub use bits::Bits;
pub use cell_set::CellSet;
pub use direction::Direction;
pub use grid::{Board, GlyphId, GlyphIds};
pub use numbering::Numbering;
pub use shape::Shape;
pub use size::{Cell, Offset, Size};
pub use symmetry::Symmetry;
pub use topology::Topology;
pub use words::Words;
