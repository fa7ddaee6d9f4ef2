//! How much memory the process has, and how much it may safely take.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

use sysinfo::{MemoryRefreshKind, Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// No search fills memory faster than this many bytes a second.
const FASTEST_GROWTH: f64 = 4e9;
/// With no limit given, a search that has only just begun may take this much without a look.
const SURELY_FREE: u64 = 32 << 20;

/// Whether the process may take `bytes` more, and stay within `limit` or else a safe share.
///
/// Asking the system is slow, so the room that it last reported is drawn on, by each request and by
/// the time that passes, and it is asked again only when that could have run out.
pub fn has_room(bytes: u64, limit: Option<u64>, has_just_begun: bool) -> bool {
    static ROOM: Mutex<Option<(u64, Instant)>> = Mutex::new(None);
    if has_just_begun && (bytes == 0 || limit.is_none() && bytes <= SURELY_FREE) {
        return true;
    }
    let mut known = ROOM.lock().unwrap_or_else(PoisonError::into_inner);
    let is_enough = |(room, seen): &(u64, Instant)| {
        bytes.saturating_add((seen.elapsed().as_secs_f64() * FASTEST_GROWTH) as u64) < *room
    };
    let look = || Some((limit.unwrap_or_else(safe_share).checked_sub(in_use())?, Instant::now()));
    *known = known
        .filter(is_enough)
        .or_else(look)
        .and_then(|(room, seen)| Some((room.checked_sub(bytes)?, seen)));
    known.is_some()
}

/// Asks the system about this process. `None` where it will not say.
fn ask<T>(question: impl FnOnce(&mut System, Pid) -> Option<T>) -> Option<T> {
    static SYSTEM: OnceLock<Option<Mutex<System>>> = OnceLock::new();
    let system = SYSTEM.get_or_init(|| System::new().ok().map(Mutex::new)).as_ref()?;
    let mut system = system.lock().unwrap_or_else(PoisonError::into_inner);
    let own = sysinfo::get_current_pid().ok()?;
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
    question(&mut system, own)
}

/// The bytes of memory that the process holds.
pub fn in_use() -> u64 {
    ask(|system, own| Some(system.process(own)?.memory())).unwrap_or(0)
}

/// Three quarters of what the machine, or the container if that is less, can give the process.
fn safe_share() -> u64 {
    static SHARE: OnceLock<u64> = OnceLock::new();
    let available = |system: &mut System, own| {
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let process = system.process(own)?;
        let container = process.cgroup_limits().or_else(|| system.cgroup_limits());
        let in_container = container.map(|limits| limits.total_memory.saturating_sub(limits.rss));
        let spare = system.available_memory().min(in_container.unwrap_or(u64::MAX));
        (spare > 0).then(|| spare + process.memory())
    };
    *SHARE.get_or_init(|| ask(available).map_or(u64::MAX, |bytes| bytes / 4 * 3))
}

/// Reads `512M`, `2G`, `1.5 GiB` and the like, in powers of 1024.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(&unit);
    let power = ["K", "M", "G", "T"].iter().position(|known| *known == unit);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => {
            Ok((number * (1024u64 << (10 * power)) as f64) as u64)
        }
        _ => Err("write a size with its unit, such as 512M or 2G".into()),
    }
}
