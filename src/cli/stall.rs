//! Notices that no other thread of the process does any work.

use std::time::Duration;

/// Looks are counted rather than time, which also passes while the process is suspended.
const LOOKS: u32 = 200;
/// A thread that only wakes to look for memory takes less than this over all of those looks.
const IDLING: Duration = Duration::from_millis(5);

#[derive(Default)]
pub struct Stall {
    looks: u32,
    worked: Duration,
}

impl Stall {
    /// Whether nothing has been done over many looks in a row, though work `is_due` at each.
    pub fn has_lasted(&mut self, is_due: bool) -> bool {
        match is_due.then(work_of_other_threads).flatten() {
            Some(worked) if worked < self.worked + IDLING => self.looks += 1,
            worked => *self = Self { looks: 0, worked: worked.unwrap_or_default() },
        }
        self.looks > LOOKS
    }
}

#[cfg(unix)]
fn work_of_other_threads() -> Option<Duration> {
    use rustix::time::{ClockId, clock_gettime};

    let read = |clock| Duration::try_from(clock_gettime(clock)).ok();
    Some(read(ClockId::ProcessCPUTime)?.saturating_sub(read(ClockId::ThreadCPUTime)?))
}

#[cfg(not(unix))]
fn work_of_other_threads() -> Option<Duration> {
    None
}
