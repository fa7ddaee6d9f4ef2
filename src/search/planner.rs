//! Simplifies a model, and offers it to each engine in turn, the most specialised first.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::job::{Engine, Halt, Job};
use super::plain::Plain;
use super::{Answer, Budget, Decline, Known, Outcome, Solution, Stats, Verdict};
use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::task::{Features, Tasks};

/// Takes each solution as it is found. After a `Break`, the rest are only counted.
pub type Sink<'a> = dyn FnMut(Solution) -> ControlFlow<()> + 'a;

/// Which engines may be used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    #[default]
    Best,
    Plain,
}

/// Solves board after board, keeping the engines' tables and buffers. Each thread needs its own.
pub struct Solver {
    engines: Vec<Box<dyn Engine>>,
    /// `None` if models are searched as they are written.
    tasks: Option<Tasks>,
}

impl Solver {
    pub fn new(choice: Choice) -> Self {
        let mut engines: Vec<Box<dyn Engine>> = Vec::new();
        if choice == Choice::Best {
            engines.push(Box::<crate::constraint::Constraint>::default());

            engines.push(Box::new(crate::sat::Sat));

            engines.push(Box::<crate::kernel::path::Path>::default());

            engines.push(Box::<crate::kernel::waypoints::Waypoints>::default());

            engines.push(Box::<crate::kernel::bit_planes::BitPlanes>::default());

            engines.push(Box::<crate::generic::Generic>::default());
        }
        engines.push(Box::new(Plain));
        Self { engines, tasks: (choice == Choice::Best).then(Tasks::default) }
    }

    #[cfg(test)]
    pub fn with_only(engine: impl Engine + 'static) -> Self {
        Self { engines: vec![Box::new(engine)], tasks: None }
    }

    /// Answers the model's query. Without a sink, no solution is built.
    ///
    /// The error is a fault of the engine's: a solution of its that broke the rules.
    pub fn solve<'a>(
        &mut self,
        model: &Model<'a>,
        budget: &'a Budget<'a>,
        sink: Option<&'a mut Sink<'_>>,
    ) -> Result<Outcome, Diagnostic> {
        let task = self.tasks.as_mut().map(|tasks| tasks.of(model));
        let features = task.map_or(Features::empty(), |task| task.summary.features.all);
        let mut job = Job {
            model: task.map_or(*model, |task| task.model),
            original: task.and_then(|task| task.lifting).map(|lifting| (model, lifting)),
            budget,
            known: Known::default(),
            stats: Stats { task: task.map(|task| Arc::clone(task.summary)), ..Stats::default() },
            sink,
            emitted: None,
            found: 0,
        };
        budget.expect_breadth(job.model.breadth());
        for engine in &mut self.engines {
            let unsupported = features - engine.supports();
            if !unsupported.is_empty() {
                job.stats.declined.push((engine.name(), Decline::Unsupported(unsupported)));
                continue;
            }
            job.stats.engine = engine.name();
            let finding = engine.solve(&mut job);
            let mut finding = job.concluded(finding);
            if let Err(Halt::Enough) = finding {
                job.sink = None;
                finding = engine.solve(&mut job);
            }
            let verdict = match finding {
                Err(Halt::Declined(reason)) => {
                    job.stats.declined.push((engine.name(), Decline::Because(reason)));
                    job.stats.methods.clear();
                    job.stats.counts.clear();
                    job.stats.passed_over.clear();
                    continue;
                }
                Ok(None) => Verdict::Unsolvable,
                Ok(Some(answer)) if bears_out(&job, &answer) => Verdict::Solved(answer),
                Ok(Some(_)) => {
                    return Err(fault(job.stats.engine, "it does not bear out the answer"));
                }
                Err(Halt::Stopped(limit)) => {
                    let cost_at_least = budget.progress().cost_at_least;
                    Verdict::Stopped(limit, Known { cost_at_least, ..job.known })
                }
                Err(Halt::Faulty(reason)) => return Err(fault(job.stats.engine, reason)),
                Err(Halt::Enough) => unreachable!("no solution is emitted without a sink"),
            };
            job.stats.states = budget.progress().states;
            return Ok(Outcome { verdict, stats: job.stats });
        }
        unreachable!("the plain engine declines nothing")
    }
}

/// Whether the solution that was shown has the cost or value that the answer claims.
fn bears_out(job: &Job, answer: &Answer) -> bool {
    match (job.emitted, answer) {
        (None, _) => !job.shows_routes(),
        (Some((cost, _)), Answer::Cost(least) | Answer::Count { cost: Some(least), .. }) => {
            cost == *least
        }
        (Some((_, score)), Answer::Value(best)) => score == Some(*best),
        _ => true,
    }
}

pub(super) fn fault(engine: &str, reason: &str) -> Diagnostic {
    let message = format!("the {engine} engine gave a wrong solution: {reason}");
    Diagnostic::error("engine-fault", message)
        .help("this is a bug in `puzzle`, not in your file; `--engine plain` avoids it")
}
