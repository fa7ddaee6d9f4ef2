//! Keeps the limits where the work itself does not ask: parsing, compiling, arithmetic, printing.
//!
//! A search stops itself, and says what it knows. Any other work that outlasts a limit is *written
//! off*: the watchdog takes its thread's papers, and the command's [`Duty`] reports the stop and
//! goes on without that thread. A short run with no time limit never starts the watchdog.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::desk::{Desk, Papers};
use super::memory::{self, Ceiling};
use super::stall::Stall;
use super::status::Status;
use super::{allocator, exit, interrupt, play, terminal, threads};
use crate::report::Stop;
use crate::search::Limit;

const SHORTEST_SLEEP: Duration = Duration::from_millis(2);
const LONGEST_SLEEP: Duration = Duration::from_millis(20);
/// How long work has to notice a limit.
const GRACE: Duration = Duration::from_millis(100);
/// A search that has noticed gets longer, in step with the tables that it has to free.
const LEAST_WINDING_DOWN: Duration = Duration::from_millis(500);
const MOST_WINDING_DOWN: Duration = Duration::from_secs(5);
/// Past the memory limit, each further growth by this much costs a board.
const OVERRUN_STEP: u64 = 4 << 20;

/// What a command does when its work cannot. It is called on the watchdog's thread.
pub trait Duty: Sync {
    /// Reports a board as stopped, and sees to the rest of its thread's work.
    fn relieve(&'static self, stop: Stop, papers: Papers);

    /// Ends the process. No board is in hand, and no thread will take up another.
    fn give_up(&'static self, limit: Limit) -> !;
}

static DUTY: Mutex<Option<&'static dyn Duty>> = Mutex::new(None);
static TIME_LIMIT: OnceLock<Duration> = OnceLock::new();
/// Why the whole call must end, and since when.
static HALT: OnceLock<(Limit, Instant)> = OnceLock::new();
/// Whether a thread without a desk, such as one that helps a search, waits for memory.
static IS_HELPER_STARVED: AtomicBool = AtomicBool::new(false);
/// How many threads wait for memory.
static WAITING: AtomicUsize = AtomicUsize::new(0);

pub fn assign(duty: &'static dyn Duty) {
    *DUTY.lock().unwrap_or_else(PoisonError::into_inner) = Some(duty);
}

fn duty() -> Option<&'static dyn Duty> {
    *DUTY.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn set_time_limit(limit: Duration) {
    TIME_LIMIT.get_or_init(|| limit);
    start();
}

/// Stops every board, and takes up no more.
pub fn halt(limit: Limit) {
    HALT.get_or_init(|| (limit, Instant::now()));
}

#[inline]
pub fn halted() -> Option<Limit> {
    HALT.get().map(|halt| halt.0)
}

/// Says whether the watchdog runs.
pub fn start() -> bool {
    static RUNS: OnceLock<bool> = OnceLock::new();
    let spawn = || thread::Builder::new().stack_size(1 << 20).spawn(|| allocator::exempt(patrol));
    allocator::exempt(|| *RUNS.get_or_init(|| spawn().is_ok()))
}

/// Has this thread's board written off for want of memory, and waits until it `may_go_on`.
pub fn starve(may_go_on: impl Fn() -> bool) {
    if !start() {
        end_for_want_of_memory();
    }
    let desk = Desk::current();
    desk.map_or(&IS_HELPER_STARVED, |desk| &desk.is_starved).store(true, Relaxed);
    if desk.is_some_and(Desk::is_written_off) {
        threads::give_way();
    }
    WAITING.fetch_add(1, Relaxed);
    while !(desk.is_some_and(Desk::is_written_off) && may_go_on()) {
        thread::sleep(GRACE);
    }
    WAITING.fetch_sub(1, Relaxed);
}

/// The end for a command that has nothing else to report. It allocates nothing.
pub fn end_for_want_of_memory() -> ! {
    play::give_back();
    terminal::note("Stopped at the memory limit.\n");
    exit::with(Ok(Status::Stopped))
}

fn patrol() {
    let (mut sleep, mut tolerated, mut stall) = (SHORTEST_SLEEP, 0, Stall::default());
    loop {
        thread::sleep(sleep);
        let room = memory::room(Ceiling::Overrun);
        let to_fill = Duration::from_secs_f64(room as f64 / memory::FASTEST_GROWTH);
        sleep = to_fill.clamp(SHORTEST_SLEEP, LONGEST_SLEEP);
        let mut is_short = IS_HELPER_STARVED.swap(false, Relaxed);
        if room == 0 && memory::in_use().resident > tolerated {
            (is_short, tolerated) = (true, memory::in_use().resident + OVERRUN_STEP);
        }
        // A thread that waits for memory may hold a lock that the others need.
        let may_be_locked_out = WAITING.load(Relaxed) > 0 && is_anyone_busy();
        if stall.has_lasted(may_be_locked_out) {
            halt(Limit::Memory);
        }
        match duty() {
            Some(duty) => inspect(duty, is_short),
            None if is_short => end_for_want_of_memory(),
            None => {}
        }
    }
}

/// `is_short` if memory has run out, and it is not known by whose doing.
fn inspect(duty: &'static dyn Duty, is_short: bool) {
    interrupt::listen();
    let mut is_explained = !is_short;
    for desk in Desk::all() {
        let is_starved = desk.is_starved.load(Relaxed);
        let judge = |started| {
            if is_starved || is_short { Some(Limit::Memory) } else { overdue(desk, started) }
        };
        if let Some((stop, papers)) = desk.write_off(judge) {
            is_explained = true;
            memory::open_reserve();
            // The board may have been taken up under a later duty than the one that was read.
            self::duty().unwrap_or(duty).relieve(stop, papers);
        } else if is_starved {
            desk.is_busy.store(false, Relaxed);
            halt(Limit::Memory);
        }
    }
    if !is_explained {
        halt(Limit::Memory);
    }
    if let Some(&(limit, since)) = HALT.get()
        && since.elapsed() > GRACE
        && !is_anyone_busy()
    {
        duty.give_up(limit);
    }
}

fn is_anyone_busy() -> bool {
    Desk::all().iter().any(|desk| desk.is_busy.load(Relaxed))
}

/// The limit that a board has outlasted by more than it may.
fn overdue(desk: &Desk, started: Instant) -> Option<Limit> {
    let deadline = TIME_LIMIT.get().and_then(|&limit| started.checked_add(limit));
    let ends = deadline.map(|at| (Limit::Time, at)).into_iter().chain(HALT.get().copied());
    let (limit, since) = ends.min_by_key(|end| end.1)?;
    let grace = if desk.is_stopping.load(Relaxed) {
        interrupt::postpone();
        MOST_WINDING_DOWN.min(LEAST_WINDING_DOWN + (since - started) / 4)
    } else {
        GRACE
    };
    (since.elapsed() > grace).then_some(limit)
}
