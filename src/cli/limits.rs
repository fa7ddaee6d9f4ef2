//! Holds a search to its time and memory, and shows how it is going.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use indicatif::{HumanBytes, HumanCount};

use super::page::Page;
use super::{interrupt, memory, threads, watchdog};
use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::search::{Budget, Choice, Limit, Outcome, Progress, Sink, Solver, Watch};

/// A search is left alone for this long, which most never reach.
const BRIEF: Duration = Duration::from_millis(2);
/// How often a longer one prints what is ready and shows its progress.
const ERRANDS: Duration = Duration::from_millis(100);

/// How to search.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Search")]
pub struct Limits {
    /// Stop work on a board after this long, such as 30s or 5min
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    /// Stop before the process takes more than this, such as 2G [default: 3/4 of what is free]
    #[arg(long, value_name = "SIZE", value_parser = memory::parse_size)]
    memory_limit: Option<u64>,
    /// How many threads to use; the output is the same with any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Which engine searches
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
}

#[derive(clap::ValueEnum, Clone, Copy, Default)]
enum Engine {
    /// The fastest that suits the puzzle
    #[default]
    Auto,
    /// The plain search, with no optimisation
    Plain,
}

pub fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let seconds = || Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let time = humantime::parse_duration(text).ok().or_else(seconds);
    time.ok_or("write a time such as 500ms, 30s or 5min")
}

impl Limits {
    /// Holds the whole process to these limits from now on.
    pub fn enforce(&self) {
        self.memory_limit.into_iter().for_each(memory::set_limit);
        self.time_limit.into_iter().for_each(watchdog::set_time_limit);
    }

    pub fn threads(&self) -> usize {
        self.threads.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }

    pub fn choice(&self) -> Choice {
        match self.engine {
            Engine::Auto => Choice::Best,
            Engine::Plain => Choice::Plain,
        }
    }

    pub fn solver(&self) -> Solver {
        Solver::new(self.choice())
    }

    /// Does some work on a page's board, under a budget that keeps these limits.
    #[inline]
    pub fn within<T>(&self, page: &Page, work: impl FnOnce(&Budget) -> T) -> T {
        let guard = Guard { limits: self, page, next_errands: 0.into(), stopped: OnceLock::new() };
        work(&Budget::new(&guard, page.threads > 1 && threads::join_pool(page.threads)))
    }

    #[inline]
    pub fn solve(
        &self,
        solver: &mut Solver,
        model: &Model,
        page: &Page,
        sink: Option<&mut Sink>,
    ) -> Result<Outcome, Diagnostic> {
        self.within(page, |budget| solver.solve(model, budget, sink))
    }
}

struct Guard<'a> {
    limits: &'a Limits,
    page: &'a Page,
    /// In milliseconds from the start.
    next_errands: AtomicU64,
    stopped: OnceLock<Limit>,
}

impl Watch for Guard<'_> {
    fn check(&self, progress: Progress, about_to_take: usize) -> Result<(), Limit> {
        if let Some(limit) = self.stopped.get() {
            return Err(*limit);
        }
        self.judge(progress, about_to_take as u64).map_err(|limit| {
            self.page.desk.is_stopping.store(true, Relaxed);
            *self.stopped.get_or_init(|| limit)
        })
    }
}

impl Guard<'_> {
    fn judge(&self, progress: Progress, about_to_take: u64) -> Result<(), Limit> {
        let elapsed = self.page.started.elapsed();
        self.page.desk.note(progress);
        if let Some(limit) = watchdog::halted() {
            return Err(limit);
        }
        if self.page.desk.is_written_off() {
            return Err(Limit::Interrupted);
        }
        if self.limits.time_limit.is_some_and(|limit| elapsed >= limit) {
            return Err(Limit::Time);
        }
        let is_brief = elapsed < BRIEF;
        if !memory::has_room(about_to_take, is_brief) {
            return Err(Limit::Memory);
        }
        let (now, due) = (elapsed.as_millis() as u64, self.next_errands.load(Relaxed));
        let next = now + ERRANDS.as_millis() as u64;
        if is_brief
            || now < due
            || self.next_errands.compare_exchange(due, next, Relaxed, Relaxed).is_err()
        {
            return Ok(());
        }
        threads::start_pool();
        watchdog::start();
        interrupt::listen();
        self.page.output.show_search(self.page.ticket, || describe(progress, elapsed));
        if self.page.spill() { Ok(()) } else { Err(Limit::Interrupted) }
    }
}

fn describe(progress: Progress, elapsed: Duration) -> String {
    let rate = HumanCount((progress.states as f64 / elapsed.as_secs_f64()) as u64);
    let (states, memory) = (HumanCount(progress.states), HumanBytes(memory::in_use().resident));
    let bound = match progress.cost_at_least {
        0 => String::new(),
        cost => format!(", no solution of cost under {cost}"),
    };
    format!("{states} states, {rate} a second, {memory}{bound}")
}
