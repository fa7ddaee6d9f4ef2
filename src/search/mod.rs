//! The planner and the engines.
