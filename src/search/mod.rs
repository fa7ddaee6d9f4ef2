//! The planner and the engines. They know the structure of a model, and no syntax or puzzle.

mod budget;
mod cover;
mod graph;
mod hints;
mod job;
mod outcome;
mod path;
mod plain;
mod planner;
mod prefetch;
mod replay;
mod survey;
mod sweep;
#[cfg(test)]
pub mod tests;

pub use budget::{Budget, Limit, Meter, Progress, Unlimited, Watch};
pub use hints::Hints;
pub use outcome::{Answer, Known, Outcome, Solution, Stats, Step, Verdict};
pub use planner::{Choice, Sink, Solver};
pub use survey::{Layouts, Reach, Survey, Surveyor};
