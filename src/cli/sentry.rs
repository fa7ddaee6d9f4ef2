//! Keeps the limits while one board compiles.
//!
//! The compiler cannot be stopped, and on a huge board it can take seconds and gigabytes. Nothing
//! has been printed by then, so another thread can report the stop and end the process.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::limits::Limits;
use super::status::Status;
use super::{memory, terminal};
use crate::search::Limit;

const PERIOD: Duration = Duration::from_millis(2);
/// A board with fewer cells compiles in far less than the default memory limit.
const LARGE: usize = 1 << 20;
/// Nor can that limit be reached sooner than this.
const GRACE: Duration = Duration::from_millis(20);

/// Holds whether the sentry is still on duty.
pub struct Sentry(Arc<Mutex<bool>>);

impl Sentry {
    /// Starts a thread, unless no limit could be reached. `report` words a stop for standard output.
    pub fn post(
        limits: &Limits,
        cells: usize,
        report: impl FnOnce(Limit, Duration) -> Vec<u8> + Send + 'static,
    ) -> Option<Self> {
        let Limits { time_limit, memory_limit, .. } = *limits;
        let is_asked = time_limit.is_some() || memory_limit.is_some();
        if !is_asked && cells < LARGE {
            return None;
        }
        let (on_duty, started) = (Arc::new(Mutex::new(true)), Instant::now());
        let sentry = Self(Arc::clone(&on_duty));
        let stand = move || {
            thread::sleep(if is_asked && cells >= LARGE { PERIOD } else { GRACE });
            while let Some(held) = on_duty.lock().ok().filter(|on_duty| **on_duty) {
                let limit = if time_limit.is_some_and(|limit| started.elapsed() >= limit) {
                    Limit::Time
                } else if memory::has_room(0, memory_limit, false) {
                    drop(held);
                    thread::sleep(PERIOD);
                    continue;
                } else {
                    Limit::Memory
                };
                terminal::print(report(limit, started.elapsed())).ok();
                std::process::exit(Status::Stopped.code().into());
            }
        };
        thread::Builder::new().spawn(stand).ok().map(|_| sentry)
    }

    /// Returns only if the sentry has not begun to end the process, which it then never will.
    pub fn dismiss(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = false;
    }
}
