//! The search algorithms, which know only a space of states, and the planner that picks an engine.

pub mod best_first;
pub mod bidirectional;
pub mod breadth_first;
mod budget;
pub mod closed_list;
pub mod depth_first;
mod hints;
pub mod ida;
pub mod job;
pub mod layered;
mod lift;
pub mod lists;
pub mod meeting_levels;
mod outcome;
pub mod plain;
mod planner;
pub mod prefetch;
pub mod queue;
pub mod replay;
pub mod scheduler;
pub mod shortest_ways;
pub mod space;
pub mod state_table;
pub mod successors;
mod survey;
pub mod table;
#[cfg(test)]
pub mod tests;
pub mod tree;
pub mod tuning;
mod unique;

pub use budget::{Budget, Limit, Meter, Progress, Unlimited, Watch};
pub use hints::Hints;
pub use outcome::{Answer, Decline, Known, Outcome, Reason, Solution, Stats, Step, Verdict};
pub use planner::{Choice, Sink, Solver};
pub use survey::{Layouts, Reach, Survey, Surveyor};
pub use unique::unique_solution;
