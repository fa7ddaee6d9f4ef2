//! Vector code for the few structures that earn their own: a lone piece, and the paths of a lone
//! cell.

pub mod bit_planes;
pub mod path;
