//! `puzzle test`: checks every `expect`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::batch::Page;
use super::check::Examined;
use super::limits::Limits;
use super::output::Output;
use super::status::{Ending, Status};
use super::{files, interrupt, terminal};
use crate::check::rules::{Expectation, Level, Rules};
use crate::diagnostic::{Diagnostic, printable};
use crate::model::{Compiler, Query};
use crate::search::{Answer, Limit, Solution, Verdict};

#[derive(clap::Args)]
pub struct Options {
    /// `.puzzle` files, folders of them, names of built-in puzzles, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

pub fn test(options: &Options) -> Ending {
    let (output, threads) = (Output::new(), options.limits.threads());
    let mut statuses = Vec::new();
    for path in files::puzzles_in(&options.paths)? {
        let Examined { file, rules, diagnostics } = Examined::of(&path);
        let report = |status: Status, level: &str, diagnostics: &[Diagnostic]| {
            let mut page = Page::new(&output, 1);
            let word = ["ok", "FAILED", "stopped", "error"][status as usize];
            let level =
                if level.is_empty() { String::new() } else { format!(", level \"{level}\"") };
            page.sheet().text =
                format!("{word:8}{}\n", printable(&(file.name.clone() + &level))).into();
            page.sheet().note(
                diagnostics.iter().map(|one| terminal::rendered(one, &file.sources())).collect(),
            );
            page.spill();
            status
        };
        let Some(rules) = rules else {
            statuses.push(report(Status::Wrong, "", &diagnostics));
            continue;
        };
        for level in [&rules.own].into_iter().chain(&rules.levels) {
            if !level.expectations.is_empty() && !interrupt::is_pressed() && output.flush() {
                let (status, diagnostics) =
                    judge(&rules, level, &options.limits, &Page::new(&output, threads));
                statuses.push(report(status, &level.name, &diagnostics));
            }
        }
    }
    output.finish()?;
    if statuses.is_empty() {
        let mistake = Diagnostic::error("no-expectations", "there is no `expect` to check");
        return Err(mistake.help("add one, such as `expect cost 7` or `expect solvable`").into());
    }
    let passed = statuses.iter().filter(|status| **status == Status::Success).count();
    terminal::print(format!("{passed} passed, {} failed\n", statuses.len() - passed))?;
    statuses.extend(interrupt::is_pressed().then_some(Status::Stopped));
    Ok(statuses.into_iter().max().unwrap_or_default())
}

/// Solves a level, and holds the result against its expectations.
fn judge(rules: &Rules, level: &Level, limits: &Limits, page: &Page) -> (Status, Vec<Diagnostic>) {
    let (verdict, cost) = match solve(rules, level, limits, page) {
        Ok(result) => result,
        Err(mistakes) => return (Status::Wrong, mistakes),
    };
    let (status, failure) = match verdict {
        Verdict::Stopped(..) => {
            (Status::Stopped, Diagnostic::error("stopped", "this could not be checked"))
        }
        _ => (Status::Negative, Diagnostic::error("expect-failed", "this does not hold")),
    };
    let failures = level.expectations.iter().filter_map(|(expected, span)| {
        Some(failure.clone().label(*span, objection(expected, &verdict, cost)?))
    });
    let failures: Vec<_> = failures.collect();
    (if failures.is_empty() { Status::Success } else { status }, failures)
}

/// The verdict, and the cost of the one solution that the query gives, if it gives one.
fn solve(
    rules: &Rules,
    level: &Level,
    limits: &Limits,
    page: &Page,
) -> Result<(Verdict, Option<u64>), Vec<Diagnostic>> {
    let mut compiler = Compiler::new(rules, level, &[]);
    let board = compiler.own_board().map_err(|mistake| vec![mistake])?;
    let model = compiler.compile(&board)?;
    let mut cost = None;
    let mut keep = |solution: Solution| {
        cost = Some(solution.cost);
        ControlFlow::Continue(())
    };
    let sink = (!matches!(model.logic.query, Query::Every { .. })).then_some(&mut keep as _);
    let outcome =
        limits.solve(&mut limits.solver(), &model, page, sink).map_err(|fault| vec![fault])?;
    Ok((outcome.verdict, cost))
}

/// What was found instead, if the expectation is not met.
fn objection(expected: &Expectation, verdict: &Verdict, shown_cost: Option<u64>) -> Option<String> {
    let differs = |what: &str, found: &dyn ToString, expected: &dyn ToString| {
        let found = found.to_string();
        (found != expected.to_string()).then(|| format!("the {what} is {found}"))
    };
    let answer = match (verdict, expected) {
        (Verdict::Stopped(Limit::Time, _), _) => return Some("the time ran out".into()),
        (Verdict::Stopped(Limit::Memory, _), _) => return Some("the memory ran out".into()),
        (Verdict::Stopped(Limit::Interrupted, _), _) => return Some("interrupted".into()),
        (Verdict::Unsolvable, Expectation::Unsolvable) => return None,
        (Verdict::Unsolvable, Expectation::Count(count)) => return differs("count", &0, count),
        (Verdict::Unsolvable, _) => return Some("there is no solution".into()),
        (Verdict::Solved(answer), _) => answer,
    };
    match (expected, answer, shown_cost) {
        (Expectation::Solvable, ..) => None,
        (Expectation::Unsolvable, ..) => Some("there is a solution".into()),
        (Expectation::Cost(expected), Answer::Count { cost: Some(cost), .. }, _) => {
            differs("cost", cost, expected)
        }
        (Expectation::Cost(expected), _, Some(cost)) => differs("cost", &cost, expected),
        (Expectation::Count(expected), Answer::Count { count, .. }, _) => {
            differs("count", count, expected)
        }
        (Expectation::Value(expected), Answer::Value(value), _) => {
            differs("value", value, expected)
        }
        _ => Some("the query does not give this; change `find`".into()),
    }
}
