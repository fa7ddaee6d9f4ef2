//! Names, types and warnings. Gives [`Rules`], which hold for any board.

pub mod expr;
pub mod rules;
