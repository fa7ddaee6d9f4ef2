//! Works through a call's boards on several threads, and prints the results in order.
//!
//! Each thread takes the next few boards for itself, so its buffers stay in its own cache and
//! nothing is read before there is a thread to solve it.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::boards::{self, Boards, Case, Compiled};
use super::load::Puzzle;
use super::output::{Output, Sheet};
use super::status::{Failure, Status, Totals};
use super::{interrupt, threads};
use crate::board::read::{Entry, Next, Stream, unreadable};
use crate::diagnostic::Diagnostic;

/// A helping is sized to take about this long, within these numbers of boards and bytes.
const HELPING_TIME: Duration = Duration::from_micros(500);
const HELPING_BOARDS: usize = 256;
const HELPING_BYTES: usize = 1 << 16;

/// What is done with each board. Every thread has its own, which may keep what it likes.
pub type Task<'a> = Box<dyn FnMut(&Case, Compiled, &mut Page) -> Status + 'a>;

/// Where a task writes, and what it may use.
pub struct Page<'a> {
    pub output: &'a Output,
    pub ticket: usize,
    /// When work on the board began.
    pub started: Instant,
    /// How many threads the board may take.
    pub threads: usize,
    /// Locked only during a search, whose watch also writes it out.
    sheet: Mutex<Sheet>,
}

impl<'a> Page<'a> {
    pub fn new(output: &'a Output, threads: usize) -> Self {
        Self { output, ticket: 0, started: Instant::now(), threads, sheet: Mutex::default() }
    }

    #[inline]
    pub fn sheet(&mut self) -> &mut Sheet {
        self.sheet.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Prints what may be printed. Says whether the output is still open.
    pub fn spill(&self) -> bool {
        self.output.spill(self.ticket, &mut self.lock())
    }

    fn lock(&self) -> MutexGuard<'_, Sheet> {
        self.sheet.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn hand_in(&mut self, progress: Option<f64>) -> bool {
        let (output, ticket) = (self.output, self.ticket);
        output.hand_in(ticket, self.sheet(), progress)
    }
}

/// Adds to the text at any time, and prints it as it grows. Each write takes a lock.
impl io::Write for &Page<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut sheet = self.lock();
        sheet.text.extend_from_slice(bytes);
        let is_open = !sheet.is_full() || self.output.spill(self.ticket, &mut sheet);
        if is_open { Ok(bytes.len()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Runs a task on each board, and says what became of them.
pub fn each_board<'a>(
    puzzle: &Puzzle,
    boards: Boards,
    threads: usize,
    make_task: &(dyn Fn() -> Task<'a> + Sync),
) -> Result<Totals, Failure> {
    let output = Output::new();
    let Boards::Many(file, mut stream) = boards else {
        let (mut task, mut page) = (make_task(), Page::new(&output, threads));
        boards.each(puzzle, &mut |case, model| {
            let status = task(case, model, &mut page);
            page.sheet().count(status);
            Ok(())
        })?;
        page.hand_in(None);
        return Ok(output.finish()?);
    };

    let mut ahead = vec![boards::first_board(&mut stream, &file)?];
    let (is_pipe, mut second) = (stream.progress().is_none(), Entry::default());
    if !is_pipe && boards::read(&mut stream, &file, &mut second)? {
        ahead.insert(0, second);
    }
    let (workers, each) = if is_pipe || ahead.len() > 1 { (threads, 1) } else { (1, threads) };
    let feed = Mutex::new(Feed { stream, ahead, tickets: 0, is_over: false, failure: None });
    let batch = Batch { puzzle, file: &file, is_pipe, feed, output: &output };
    threads::side_by_side(workers, &|| batch.work(make_task(), Page::new(&output, each)));
    let feed = batch.feed.into_inner().unwrap_or_else(PoisonError::into_inner);
    let mut totals = output.finish()?;
    if !feed.is_over && totals.worst() < Status::Stopped {
        totals.count(Status::Stopped);
    }
    feed.failure.map_or(Ok(totals), |failure| Err(failure.into()))
}

struct Feed {
    stream: Box<Stream<'static>>,
    /// Boards that were read to learn whether there are several, the last first.
    ahead: Vec<Entry>,
    tickets: usize,
    is_over: bool,
    failure: Option<Diagnostic>,
}

struct Batch<'a> {
    puzzle: &'a Puzzle,
    file: &'a str,
    is_pipe: bool,
    feed: Mutex<Feed>,
    output: &'a Output,
}

impl Batch<'_> {
    fn work(&self, mut task: Task, mut page: Page) {
        let (mut compiler, began) = (self.puzzle.compiler(), Instant::now());
        let (mut entries, mut wanted) = (Vec::new(), 1);
        loop {
            let mut feed = self.feed.lock().unwrap_or_else(PoisonError::into_inner);
            let count = self.take(&mut feed, &mut entries, wanted);
            if count == 0 {
                return;
            }
            let progress = feed.stream.progress();
            page.ticket = feed.tickets;
            feed.tickets += 1;
            drop(feed);

            let taken = Instant::now();
            for entry in &mut entries[..count] {
                page.started = Instant::now();
                let (case, model) = Case::of(self.puzzle, self.file, entry, &mut compiler);
                let status = task(&case, model, &mut page);
                page.sheet().count(status);
            }
            // Another thread may be waiting for input, and the pipe's writer for these answers.
            if !page.hand_in(progress) || self.is_pipe && !self.output.flush() {
                return;
            }
            // Only the first entry may keep the memory of a large board.
            entries[1..count]
                .iter_mut()
                .filter(|entry| entry.weight() > HELPING_BYTES)
                .for_each(|entry| *entry = Entry::default());
            let affordable = HELPING_TIME.div_duration_f64(taken.elapsed()) * count as f64;
            wanted = (affordable as usize).clamp(1, HELPING_BOARDS.min(2 * count));
            if taken - began > 10 * HELPING_TIME {
                interrupt::listen();
            }
        }
    }

    /// Fills the first few entries, and says how many. It waits for input only if it has none.
    fn take(&self, feed: &mut Feed, entries: &mut Vec<Entry>, wanted: usize) -> usize {
        let (mut count, mut weight) = (0, 0);
        while count < wanted && weight < HELPING_BYTES && !feed.is_over && !interrupt::is_pressed()
        {
            if count == entries.len() {
                entries.push(Entry::default());
            }
            let next = match feed.ahead.pop() {
                Some(entry) => {
                    entries[count] = entry;
                    Next::Board
                }
                None => feed.stream.next(&mut entries[count]),
            };
            match next {
                Next::Board => {
                    weight += entries[count].weight();
                    count += 1;
                }
                Next::Hungry if self.is_pipe && count > 0 => break,
                Next::Hungry => {
                    let mut fill = || feed.stream.fill();
                    let filled = if self.is_pipe { interrupt::idle(fill) } else { fill() };
                    feed.failure = filled.err().map(|error| unreadable(self.file, &error));
                    feed.is_over = feed.failure.is_some();
                }
                Next::End => feed.is_over = true,
            }
        }
        count
    }
}
