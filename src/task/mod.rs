//! The task that the engines solve: a model, simplified and grounded.

pub mod goal;
pub mod ground;
pub mod population;
