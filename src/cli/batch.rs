//! Works through a call's boards on several threads, and prints the results in order.
//!
//! Each thread takes the next few boards for itself, so its buffers stay in its own cache and
//! nothing is read before there is a thread to solve it. A thread that is written off may never
//! return, so nothing is borrowed from one, and whichever finishes last ends the process.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed, Ordering::SeqCst};
use std::time::{Duration, Instant};

use super::boards::{Boards, Case, Compiled};
use super::desk::{Desk, Entries, Papers, WrittenOff};
use super::feed::{Feed, HELPING_BYTES};
use super::limits::Limits;
use super::load::Puzzle;
use super::output::Output;
use super::page::Page;
use super::status::{Ending, Failure, Status, Totals};
use super::watchdog::{self, Duty};
use super::{allocator, exit, terminal, threads};
use crate::report::{Form, Stop, stopped_by};
use crate::search::{Limit, Progress};

/// A helping is sized to take about this long, within this number of boards.
const HELPING_TIME: Duration = Duration::from_micros(500);
const HELPING_BOARDS: usize = 256;

/// What is done with each board. Every thread has its own, which may keep what it likes.
pub type Task = Box<dyn FnMut(&Case, Compiled, &mut Page) -> Status>;

/// What a command does with its boards.
pub struct Work {
    pub puzzle: Puzzle,
    pub limits: &'static Limits,
    pub form: Form,
    pub make_task: Box<dyn Fn() -> Task + Sync>,
    /// What is left to do when all is printed.
    pub epilogue: Box<dyn Fn(Totals) -> Result<(), Failure> + Sync>,
}

/// The time in which a call's files are loaded. A lone board's time includes it.
pub struct Loading {
    form: Form,
    started: Instant,
}

impl Loading {
    /// Holds the call to its limits from now on.
    pub fn begin(limits: &Limits, form: Form, level: Option<String>) -> &'static Self {
        let (desk, started) = (Desk::own(), Instant::now());
        let loading = Box::leak(Box::new(Self { form, started }));
        desk.with(|papers| papers.board = Some(desk.take_up(level, started))).ok();
        watchdog::assign(loading);
        limits.enforce();
        loading
    }

    /// Runs a task on each board, and ends the process.
    pub fn each_board(&self, work: Work, boards: Boards) -> Ending {
        let (desk, threads) = (Desk::own(), work.limits.threads());
        let Boards::Many(file, stream) = boards else {
            Batch::new(work, None).work_on_one(boards, self.started, threads)
        };
        desk.with(|papers| papers.board = None).unwrap_or_else(|WrittenOff| exit::await_end());
        desk.is_busy.store(false, Relaxed);
        let feed = Feed::open(file, stream, work.limits.time_limit)?;
        let (workers, each) = if feed.may_have_several { (threads, 1) } else { (1, threads) };
        let batch = Batch::new(work, Some(feed));
        watchdog::assign(batch);
        for _ in 1..workers {
            if threads::is_affordable() {
                batch.hire(None);
            }
        }
        batch.work(None, each);
        exit::await_end()
    }
}

impl Duty for Loading {
    fn relieve(&'static self, stop: Stop, _: Papers) {
        exit::with(
            terminal::print(stop.written(self.form))
                .map_or_else(|error| Err(error.into()), |()| Ok(Status::Stopped)),
        )
    }

    fn give_up(&'static self, limit: Limit) -> ! {
        note_unread(limit);
        exit::with(Ok(Status::Stopped))
    }
}

fn note_unread(limit: Limit) {
    if limit != Limit::Interrupted {
        terminal::note(&format!("{}; any further boards were not read.\n", stopped_by(limit)));
    }
}

struct Batch {
    work: Work,
    /// Nothing for a lone board.
    feed: Option<Feed>,
    output: Output,
    /// How many threads have yet to leave.
    workers: AtomicUsize,
    is_ending: AtomicBool,
}

impl Batch {
    fn new(work: Work, feed: Option<Feed>) -> &'static Self {
        let (output, workers, is_ending) = (Output::new(), 1.into(), false.into());
        Box::leak(Box::new(Self { work, feed, output, workers, is_ending }))
    }

    fn work_on_one(&'static self, boards: Boards, started: Instant, threads: usize) -> ! {
        let Work { puzzle, make_task, .. } = &self.work;
        let (mut task, mut page) = (make_task(), Page::new(&self.output, threads));
        page.started = started;
        let taken_over = page.desk.with(|papers| {
            papers.board.iter_mut().for_each(|board| board.name = boards.name_of_one(puzzle));
            watchdog::assign(self);
        });
        if taken_over.is_ok() {
            // It ends before the model is dropped, which for a huge one would take time.
            let mut visit = |case: &Case, model: Compiled| {
                let status = task(case, model, &mut page);
                page.sheet().count(status);
                page.hand_in(None).map_or(Ok(()), |_| self.end())
            };
            boards.each(puzzle, &mut visit).ok();
        }
        exit::await_end()
    }

    /// Starts another thread, with any papers of one that was written off. They come back if the
    /// system refuses.
    fn hire(&'static self, inherited: Option<Papers>) -> Option<Papers> {
        self.workers.fetch_add(1, SeqCst);
        let refused = threads::spawn(inherited, |inherited| self.work(inherited, 1)).err()?;
        self.workers.fetch_sub(1, SeqCst);
        refused
    }

    fn work(&'static self, inherited: Option<Papers>, threads: usize) {
        let Some(feed) = &self.feed else { return };
        if self.work_through(feed, inherited, Page::new(&self.output, threads)).is_ok() {
            self.leave();
        }
    }

    fn work_through(
        &self,
        feed: &Feed,
        mut inherited: Option<Papers>,
        mut page: Page,
    ) -> Result<(), WrittenOff> {
        let Work { puzzle, limits, form, make_task, .. } = &self.work;
        let (mut task, mut compiler, began) = (make_task(), puzzle.compiler(), Instant::now());
        // Names and the clock would be much of the time of a tiny board.
        let is_named = *form != Form::Quiet;
        let is_timed = is_named || limits.time_limit.is_some();
        let (desk, mut spare, mut helping, mut wanted) =
            (page.desk, Entries::new(), Entries::new(), 1);
        loop {
            let mut progress = None;
            if let Some(Papers { ticket, sheet, waiting, .. }) = inherited.take() {
                (page.ticket, *page.sheet(), helping) = (ticket, sheet, waiting);
            } else {
                let Some(taken) = feed.take(&mut spare, &mut helping, wanted) else {
                    return Ok(());
                };
                (page.ticket, progress) = taken;
            }
            let (ticket, count, taken) = (page.ticket, helping.len(), Instant::now());
            desk.with(|papers| {
                papers.ticket = ticket;
                std::mem::swap(&mut papers.waiting, &mut helping);
            })?;
            loop {
                let started = if is_timed { Instant::now() } else { taken };
                let next = page.turn(|papers| {
                    let entry = papers.waiting.pop()?;
                    let name = is_named.then(|| entry.name().into_owned());
                    papers.board = Some(desk.take_up(name, started));
                    Some(entry)
                })?;
                let Some(mut entry) = next else { break };
                page.started = started;
                let work = |case: &Case, model: Compiled| task(case, model, &mut page);
                let status = Case::with(puzzle, &feed.file, &mut entry, &mut compiler, work);
                page.sheet().count(status);
                spare.push(entry);
            }
            // Another thread may be waiting for input, and the pipe's writer for these answers.
            if !page.hand_in(progress)? || feed.is_pipe && !self.output.flush() {
                return Ok(());
            }
            // Only the entry that is filled first may keep the memory of a large board.
            if count > 1 && spare.last().is_some_and(|last| last.weight() > HELPING_BYTES) {
                spare.pop();
            }
            let affordable = HELPING_TIME.div_duration_f64(taken.elapsed()) * count as f64;
            wanted = (affordable as usize).min(HELPING_BOARDS).min(2 * count).max(1);
            if taken - began > 10 * HELPING_TIME {
                watchdog::start();
            }
        }
    }

    fn leave(&'static self) {
        if self.workers.fetch_sub(1, SeqCst) == 1 {
            self.end();
        }
    }

    fn end(&'static self) -> ! {
        if self.is_ending.swap(true, SeqCst) {
            exit::await_end();
        }
        exit::with(allocator::exempt(|| {
            let mut totals = self.output.finish()?;
            (self.work.epilogue)(totals)?;
            if let Some(feed) = &self.feed
                && !feed.is_read_to_the_end()?
            {
                note_unread(watchdog::halted().unwrap_or(Limit::Memory));
                totals.count(Status::Stopped);
            }
            Ok(totals.worst())
        }))
    }

    fn report(&self, stop: &Stop, papers: &mut Papers) {
        papers.sheet.text.extend(stop.written(self.work.form));
        papers.sheet.count(Status::Stopped);
    }
}

impl Duty for Batch {
    fn relieve(&'static self, stop: Stop, mut papers: Papers) {
        self.report(&stop, &mut papers);
        if self.feed.is_some() && watchdog::halted().is_none() && threads::is_replaceable() {
            let Some(refused) = self.hire(Some(papers)) else { return self.leave() };
            papers = refused;
        }
        // The boards of later tickets may have been solved, so these must keep their places.
        let limit = watchdog::halted().unwrap_or(Limit::Memory);
        while let Some(entry) = papers.waiting.pop() {
            let (level, progress) = (Some(entry.name().into_owned()), Progress::default());
            let untried = Stop { limit, level, progress, elapsed: Duration::ZERO, closing: "" };
            self.report(&untried, &mut papers);
        }
        self.output.hand_in(papers.ticket, &mut papers.sheet, None);
        self.output.flush();
        self.leave();
    }

    fn give_up(&'static self, _: Limit) -> ! {
        self.end()
    }
}
