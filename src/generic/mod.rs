//! The engine for every puzzle with moves: it grounds and compiles the task, and then puts a search
//! together from the algorithms and the plug-ins that apply.

mod blind;
mod counting;
mod goal_states;
mod grounded;
mod guided;
mod layers;
mod on_bitboards;
mod problem;
mod queries;
mod rules;
pub mod survey;

use std::sync::Arc;

use self::grounded::Purpose;
use self::problem::{Generator, Kept, Problem};
use crate::guidance::bitboard::{Growth, Lines};
use crate::guidance::pdbs::Cache;
use crate::model::{Among, Gait, Model, Query};
use crate::search::job::{Engine, Finding, Halt, Job};
use crate::task::Features;

#[derive(Default)]
pub struct Generic {
    kept: Kept,
    lines: Lines,
    databases: Option<Arc<Cache>>,
}

impl Engine for Generic {
    fn name(&self) -> &'static str {
        "generic"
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
            | Features::SPELLED
            | Features::RESUMED
            | Features::EFFECTS
            | Features::LISTS
            | Features::FENCES
            | Features::WRAPS
            | Features::ONE_WAY
            | Features::EVERY_WAY
    }

    fn solve(&mut self, job: &mut Job) -> Finding {
        let (model, budget) = (job.model, job.budget);
        if model.logic.moves.is_empty() {
            return Err(Halt::Declined("there are no moves".into()));
        }
        let has_lines = self.lines.find(&model) && !model.logic.query.counts_ways();
        let wishes =
            (Purpose::Answer, has_lines || Growth::of(&model).is_some() || slides_far(&model));
        Problem::with(&model, wishes, &mut self.kept, budget, |problem| {
            problem.describe(job);
            let finding = match problem.generator {
                Generator::Bitboards(bitboards) => {
                    on_bitboards::solve(job, problem, *bitboards, &mut self.lines)
                }
                Generator::Operators(..) | Generator::Rules(..) => {
                    search(job, problem, &mut self.databases)
                }
            };
            problem.report_counts(job);
            finding
        })
    }
}

/// Whether a few pieces slide until they are blocked, on a board that gives each many operators.
fn slides_far(model: &Model) -> bool {
    let Model { logic, mechanics, pieces, .. } = model;
    logic.moves.iter().any(|rule| rule.gait() == Gait::SlideUntilBlocked)
        && mechanics.forms.iter().all(|form| form.shape.area() == 1)
        && (logic.size.area() > 64 && pieces.len() <= 8)
        && !logic.query.counts_ways()
}

fn search(job: &mut Job, problem: Problem, databases: &mut Option<Arc<Cache>>) -> Finding {
    let (query, task) = (&job.model.logic.query, problem.task.ok());
    if problem.starts.is_empty() || task.is_some_and(|task| goal_states::are_refuted(job, task)) {
        return Ok(None);
    }
    if let Some(finding) = task.and_then(|task| layers::solve(job, problem, task)) {
        return finding;
    }
    if let Query::Every { among: Among::All | Among::UpToSymmetry, .. } = query {
        return counting::every_way(job, problem);
    }
    let seeks_nearest = matches!(query, Query::Any) || queries::minds_cost(query);
    let task = task.filter(|_| seeks_nearest);
    task.and_then(|task| guided::solve(job, problem, task, databases))
        .unwrap_or_else(|| blind::solve(job, problem))
}
