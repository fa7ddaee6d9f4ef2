//! The engine for puzzles with several pieces or vars: a search of the graph of packed states.

mod arithmetic;
pub(super) mod chart;
mod explore;
mod grounding;
mod layers;
mod numbering;
pub(super) mod packed;
pub(super) mod paths;
mod permutation;
mod pushing;
mod queries;
mod referee;
pub(super) mod space;
mod store;
mod stride;
mod table;
pub(super) mod tabled;

use super::job::{Engine, Finding, Halt, Job};
use crate::task::Features;

/// Offers a job to the methods for special structures, and then to the general search.
#[derive(Default)]
pub(super) struct Graph {
    floods: tabled::Floods,
    permutation: permutation::Permutation,
}

impl Engine for Graph {
    fn name(&self) -> &'static str {
        "graph"
    }

    fn supports(&self) -> Features {
        Features::EVALUATED
            | Features::TRANSITIONS
            | Features::WANDERS
            | Features::JUMPS
            | Features::PICKS
            | Features::STAYS
            | Features::SUPPLIES
            | Features::NUMBER_VARS
            | Features::CELL_VARS
            | Features::TRAIL
            | Features::ONE_WAY
            | Features::EVERY_WAY
    }

    fn solve(&mut self, job: &mut Job) -> Finding {
        if job.model.logic.moves.is_empty() {
            return Err(Halt::Declined("there are no moves".into()));
        }
        let methods: &mut [&mut dyn FnMut(&mut Job) -> Finding] =
            &mut [&mut layers::solve, &mut pushing::solve, &mut |job| self.permutation.solve(job)];
        for method in methods {
            match method(job) {
                Err(Halt::Declined(_)) => job.stats.methods.clear(),
                finding => return finding,
            }
        }
        if let Some(mut space) = tabled::Tabled::new(&job.model) {
            job.using("a table of all moves");
            return space.solve(job, &mut self.floods);
        }
        let mut space =
            packed::Packed::new(&job.model).map_err(|why| Halt::Declined(why.into()))?;
        job.using("packed states");
        queries::answer(job, &mut space)
    }
}
