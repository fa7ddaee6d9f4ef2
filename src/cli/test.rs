//! `puzzle test`: checks every `expect`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::check::Examined;
use super::desk::{Papers, WrittenOff};
use super::limits::Limits;
use super::output::{Output, Sheet};
use super::page::Page;
use super::status::{Ending, Status};
use super::watchdog::{self, Duty};
use super::{allocator, exit, files, terminal, threads};
use crate::check::rules::{Expectation, Level, Rules};
use crate::diagnostic::{Diagnostic, Sources, printable};
use crate::model::{Compiler, Query};
use crate::report::Stop;
use crate::search::{Answer, Limit, Solution, Verdict};

#[derive(clap::Args)]
pub struct Options {
    /// `.puzzle` files, folders of them, names of built-in puzzles, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

/// A part of the work that has the time limit to itself.
enum Step {
    File(PathBuf),
    /// The file's own board is level 0.
    Level(Arc<Examined>, usize),
}

/// The tests of a call. If the thread that runs them is written off, another goes on.
struct Suite {
    limits: &'static Limits,
    output: Output,
    /// The last first.
    steps: Mutex<Vec<Step>>,
    tickets: AtomicUsize,
    is_ending: AtomicBool,
}

pub fn test(options: &'static Options) -> Ending {
    let steps = files::puzzles_in(&options.paths)?.into_iter().rev().map(Step::File).collect();
    let suite = &*Box::leak(Box::new(Suite {
        limits: &options.limits,
        output: Output::outliving_reader(),
        steps: Mutex::new(steps),
        tickets: 0.into(),
        is_ending: false.into(),
    }));
    watchdog::assign(suite);
    suite.limits.enforce();
    suite.work(suite.limits.threads());
    exit::await_end()
}

impl Suite {
    fn work(&'static self, threads: usize) {
        let mut page = Page::new(&self.output, threads);
        while watchdog::halted().is_none()
            && self.output.flush()
            && let Some(step) = self.with_steps(Vec::pop)
        {
            let done = match step {
                Step::File(path) => self.examine(&path, &mut page),
                Step::Level(examined, index) => self.try_level(&examined, index, &mut page),
            };
            if done.is_err() {
                return;
            }
        }
        self.end();
    }

    fn examine(&self, path: &Path, page: &mut Page) -> Result<(), WrittenOff> {
        self.take_up(&path.display().to_string(), page)?;
        let examined = Arc::new(Examined::of(path));
        if examined.rules.is_none() {
            report(page.sheet(), Status::Wrong, &examined.file.name);
            page.sheet().note(rendered(&examined, &examined.diagnostics));
        }
        page.hand_in(None)?;
        let tested = levels(&examined).enumerate().filter(|(_, it)| !it.1.expectations.is_empty());
        let next: Vec<_> = tested.map(|(index, _)| Step::Level(examined.clone(), index)).collect();
        self.with_steps(|steps| steps.extend(next.into_iter().rev()));
        Ok(())
    }

    fn try_level(
        &self,
        examined: &Examined,
        index: usize,
        page: &mut Page,
    ) -> Result<(), WrittenOff> {
        let Some((rules, level)) = levels(examined).nth(index) else { return Ok(()) };
        let name = match &*level.name {
            "" => examined.file.name.clone(),
            level => format!("{}, level \"{level}\"", examined.file.name),
        };
        self.take_up(&name, page)?;
        let (status, diagnostics) = judge(rules, level, self.limits, page);
        report(page.sheet(), status, &name);
        page.sheet().note(rendered(examined, &diagnostics));
        page.hand_in(None).map(drop)
    }

    fn take_up(&self, name: &str, page: &mut Page) -> Result<(), WrittenOff> {
        (page.ticket, page.started) = (self.tickets.fetch_add(1, SeqCst), Instant::now());
        page.desk.with(|papers| {
            papers.ticket = page.ticket;
            papers.board = Some(page.desk.take_up(Some(name.into()), page.started));
        })
    }

    fn with_steps<T>(&self, work: impl FnOnce(&mut Vec<Step>) -> T) -> T {
        allocator::exempt(|| work(&mut self.steps.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    fn end(&self) -> ! {
        if self.is_ending.swap(true, SeqCst) {
            exit::await_end();
        }
        exit::with(allocator::exempt(|| self.summary()))
    }

    fn summary(&self) -> Ending {
        let totals = self.output.finish()?;
        let is_cut_short = watchdog::halted().is_some() || self.with_steps(|it| !it.is_empty());
        if totals.boards() == 0 && !is_cut_short {
            let mistake = Diagnostic::error("no-expectations", "there is no `expect` to check");
            return Err(mistake
                .help("add one, such as `expect cost 7` or `expect solvable`")
                .into());
        }
        let passed = totals.of(Status::Success);
        let rest = if is_cut_short { ", and any others were not tried" } else { "" };
        let failed = totals.boards() - passed;
        terminal::print_if_read(format!("{passed} passed, {failed} failed{rest}\n"))?;
        Ok(totals.worst().max(if is_cut_short { Status::Stopped } else { Status::Success }))
    }
}

impl Duty for Suite {
    fn relieve(&'static self, stop: Stop, Papers { ticket, mut sheet, .. }: Papers) {
        let name = stop.level.unwrap_or_default();
        report(&mut sheet, Status::Stopped, &name);
        let message = format!("{name} could not be checked: {}", reason(stop.limit));
        let mistake = Diagnostic::error("stopped", message);
        sheet.note(terminal::rendered(&mistake, &Sources::default()));
        self.output.hand_in(ticket, &mut sheet, None);
        // The pool of threads belongs to the one that was written off.
        if !threads::is_replaceable() || threads::spawn(1, |alone| self.work(alone)).is_err() {
            self.end();
        }
    }

    fn give_up(&'static self, _: Limit) -> ! {
        self.end()
    }
}

fn levels(examined: &Examined) -> impl Iterator<Item = (&Rules, &Level)> {
    examined.rules.iter().flat_map(|rules| {
        [&rules.own].into_iter().chain(&rules.levels).map(move |level| (rules, level))
    })
}

fn report(sheet: &mut Sheet, status: Status, name: &str) {
    let word = ["ok", "FAILED", "stopped", "error"][status as usize];
    sheet.text.extend(format!("{word:8}{}\n", printable(name)).bytes());
    sheet.count(status);
}

fn rendered(examined: &Examined, diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|one| terminal::rendered(one, &examined.file.sources())).collect()
}

fn reason(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "the time ran out",
        Limit::Memory => "the memory ran out",
        Limit::Interrupted => "interrupted",
    }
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
        (Verdict::Stopped(limit, _), _) => return Some(reason(*limit).into()),
        (Verdict::Unsolvable, Expectation::Unsolvable) => return None,
        (Verdict::Unsolvable, Expectation::Count(count)) => return differs("count", &0, count),
        (Verdict::Unsolvable, _) => return Some("there is no solution".into()),
        (Verdict::Solved(answer), _) => answer,
    };
    match (expected, answer, shown_cost) {
        (Expectation::Solvable, ..) => None,
        (Expectation::Unsolvable, ..) => Some("there is a solution".into()),
        (
            Expectation::Cost(expected),
            Answer::Count { cost: Some(cost), .. } | Answer::Several { cost: Some(cost) },
            _,
        ) => differs("cost", cost, expected),
        (Expectation::Cost(expected), _, Some(cost)) => differs("cost", &cost, expected),
        (Expectation::Count(expected), Answer::Count { count, .. }, _) => {
            differs("count", count, expected)
        }
        (Expectation::Unique, Answer::Count { count, .. }, _) => differs("count", count, &1),
        (Expectation::Unique, Answer::Several { .. }, _) => {
            Some("there is a second solution".into())
        }
        (Expectation::Value(expected), Answer::Value(value), _) => {
            differs("value", value, expected)
        }
        _ => Some("the query does not give this; change `find`".into()),
    }
}
