//! The planner and the engines. They know the structure of a model, and no syntax or puzzle.

mod budget;
mod graph;
mod hints;
pub mod job;
mod outcome;
pub mod plain;
mod planner;
pub mod prefetch;
pub mod replay;
mod survey;
#[cfg(test)]
pub mod tests;

pub use budget::{Budget, Limit, Meter, Progress, Unlimited, Watch};
pub use hints::Hints;
pub use outcome::{Answer, Known, Outcome, Reason, Solution, Stats, Step, Verdict};
pub use planner::{Choice, Sink, Solver};
pub use survey::{Layouts, Reach, Survey, Surveyor};
