//! The engine for puzzles without moves, whose solutions are the starts that meet the rules.
//!
//! The rules are written as a bounded cover, which is tightened and then searched by whichever
//! method suits it. A board whose cells each take one of a few kinds has a shorter way.

mod assignment;
mod backtrack;
mod ceiling;
mod fields;
mod frontier;
mod lines;
mod lists;
mod pigeonhole;
mod problem;
mod referee;
mod schedule;
mod solutions;
mod sums;
mod symmetry;
mod translate;
mod tree;
mod units;
mod window;

use std::sync::atomic::AtomicU64;

use num_bigint::BigUint;

use self::schedule::{Policy, Schedule};
use self::solutions::{Solutions, stated_cost};
use self::symmetry::Group;
use self::units::Units;
use crate::model::{Among, Automorphism, Query};
use crate::search::job::{Engine, Finding, Halt, Job, counted};
use crate::task::Features;

const BURNSIDE: &str = "counting classes by the solutions that each symmetry fixes";

#[derive(Default)]
pub struct Cover {
    units: Units,
    policy: Policy,
}

#[cfg(test)]
impl Cover {
    /// Engines that turn at once to a fixed order, to a sweep and to backtracking.
    pub fn biased() -> impl Iterator<Item = Self> {
        let hasty = Policy { first_turn: 0, share: 0.0, brief: 0.0, ..Policy::default() };
        let sweeping = Policy { endless: -1.0, ..hasty };
        let policies = [hasty, sweeping, Policy { sweeps: false, ..sweeping }];
        policies.into_iter().map(|policy| Self { policy, ..Self::default() })
    }
}

impl Engine for Cover {
    fn name(&self) -> &'static str {
        "cover"
    }

    fn supports(&self) -> Features {
        Features::EVALUATED
            | Features::SUPPLIES
            | Features::NUMBER_VARS
            | Features::CELL_VARS
            | Features::TRAIL
            | Features::SPELLED
            | Features::ONE_WAY
            | Features::EVERY_WAY
            | Features::UP_TO_SYMMETRY
    }

    fn solve(&mut self, job: &mut Job) -> Finding {
        let model = job.model;
        if !model.logic.moves.is_empty() {
            return Err(Halt::Declined("the puzzle has moves".into()));
        }
        if model.logic.supplies.is_empty() {
            return Err(Halt::Declined("no piece is laid `anywhere`".into()));
        }
        if let Some(finding) = self.units.solve(job) {
            return finding;
        }
        let Some((problem, leftovers)) = translate::translate(&model, job.budget)? else {
            return Ok(None);
        };
        let Some(problem) = problem.tightened() else { return Ok(None) };
        let (schedule, group) = (
            Schedule {
                model: &model,
                budget: job.budget,
                problem: &problem,
                leftovers: &leftovers,
                policy: self.policy,
            },
            Group::new(&model),
        );
        let maps = match model.logic.query {
            _ if job.wants_routes() => None,
            Query::Every { among: Among::All | Among::Shortest, .. } => Some(Vec::new()),
            Query::Every { among: Among::UpToSymmetry, .. } => {
                group.of_board().filter(|maps| maps.is_empty() || leftovers.is_empty())
            }
            _ => None,
        };
        if let Some(maps) = maps {
            return Ok(counted(count_classes(job, &schedule, &group, &maps)?, stated_cost(&model)));
        }
        let mut solutions = Solutions::new(&model, &group);
        let searched = schedule.offer(job, &group, &mut solutions);
        solutions.finish(job, searched)
    }
}

/// The classes of solutions under `maps` and the identity. By Burnside's lemma, they are as many
/// as the solutions that a symmetry leaves as they are, on average.
fn count_classes(
    job: &mut Job,
    schedule: &Schedule,
    group: &Group,
    maps: &[&Automorphism],
) -> Result<BigUint, Halt> {
    let (order, found) = (maps.len() as u64 + 1, AtomicU64::new(0));
    let counted = schedule.count(job, group, &found);
    job.known.count_at_least = job.known.count_at_least.max(found.into_inner().div_ceil(order));
    let mut total = counted?;
    for map in maps {
        job.using(BURNSIDE);
        if let Some(fixed) = schedule.problem.fixed_by(map) {
            let schedule = Schedule { problem: &fixed, ..*schedule };
            total += schedule.count(job, &Group::trivial(&job.model), &AtomicU64::new(0))?;
        }
    }
    Ok(total / order)
}
