//! How much more memory the process may take.

mod container;
mod system;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

use super::allocator;
pub use system::{Caps, in_use};

/// No thread fills memory faster than this many bytes a second.
pub const FASTEST_GROWTH: f64 = 4e9;
/// The process may always take this much, which it needs to start and to report.
pub const LEAST_CEILING: u64 = 16 << 20;
/// With no limit given, a search that has only just begun may take this much without a look.
const SURELY_FREE: u64 = 32 << 20;
/// What a board that was written off holds is lost, so those after it get this much on top.
const RESERVE: u64 = 8 << 20;

static GIVEN: OnceLock<u64> = OnceLock::new();
static IS_RESERVE_OPEN: AtomicBool = AtomicBool::new(false);

/// How much of the limit some work may fill.
#[derive(Clone, Copy)]
pub enum Ceiling {
    /// A thread whose board was written off, and which goes on only to free what it holds.
    Straggler,
    /// A search stops a little early, so that it has room to say what it knows.
    Search,
    Process,
    /// Only blocks that were granted earlier and are touched late can take the process here.
    Overrun,
}

impl Ceiling {
    fn under(self, limit: u64) -> u64 {
        let is_open = IS_RESERVE_OPEN.load(Relaxed);
        let reserve = if is_open { RESERVE } else { 0 };
        match self {
            Self::Straggler => limit / 2,
            Self::Search if is_open => limit.saturating_add(RESERVE / 4 * 3),
            Self::Search => limit.min(limit.max(LEAST_CEILING) - (limit / 16).max(RESERVE / 2)),
            Self::Process => limit.max(LEAST_CEILING).saturating_add(reserve),
            Self::Overrun => limit.max(LEAST_CEILING).saturating_add(reserve + RESERVE / 2),
        }
    }
}

/// Replaces the default limit. The caps of `ulimit` still hold.
pub fn set_limit(bytes: u64) {
    GIVEN.get_or_init(|| bytes);
}

pub fn open_reserve() {
    IS_RESERVE_OPEN.store(true, Relaxed);
}

/// The bytes that the process may still take. It asks the system.
pub fn room(ceiling: Ceiling) -> u64 {
    allocator::exempt(|| {
        let (used, limit) = (in_use(), GIVEN.get().copied().unwrap_or_else(default_limit));
        let resident = ceiling.under(limit).saturating_sub(used.resident);
        resident.min(mappable(ceiling, || used))
    })
}

/// The bytes that `ulimit` lets the process map, whether or not it touches them.
pub fn room_to_map(ceiling: Ceiling) -> u64 {
    allocator::exempt(|| mappable(ceiling, in_use))
}

fn mappable(ceiling: Ceiling, used: impl Fn() -> system::Use) -> u64 {
    let Caps { address_space, data } = Caps::get();
    let under = |cap: u64| ceiling.under(cap.saturating_sub(2 * RESERVE));
    let rooms = [
        address_space.map(|cap| under(cap).saturating_sub(used().address_space)),
        data.map(|cap| under(cap).saturating_sub(used().data)),
    ];
    rooms.into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// Whether a search may take `bytes` more.
///
/// Asking the system is slow, so the room that it last reported is drawn on, by each request and by
/// the time that passes, and it is asked again only when that could have run out.
pub fn has_room(bytes: u64, has_just_begun: bool) -> bool {
    static ROOM: Mutex<Option<(u64, Instant)>> = Mutex::new(None);
    let is_default = || GIVEN.get().is_none() && Caps::get().least().is_none();
    if has_just_begun && (bytes == 0 || bytes <= SURELY_FREE && is_default()) {
        return true;
    }
    let mut known = ROOM.lock().unwrap_or_else(PoisonError::into_inner);
    let is_enough = |(room, seen): &(u64, Instant)| {
        bytes.saturating_add((seen.elapsed().as_secs_f64() * FASTEST_GROWTH) as u64) < *room
    };
    let look = || Some((room(Ceiling::Search), Instant::now())).filter(|seen| seen.0 > 0);
    *known = known
        .filter(is_enough)
        .or_else(look)
        .and_then(|(room, seen)| Some((room.checked_sub(bytes)?, seen)));
    known.is_some()
}

fn default_limit() -> u64 {
    static LIMIT: OnceLock<u64> = OnceLock::new();
    *LIMIT.get_or_init(|| safe_share(system::free(), container::free(), in_use().resident))
}

/// Three quarters of what the machine, or the container if that is less, can give the process.
fn safe_share(machine: Option<u64>, container: Option<u64>, held: u64) -> u64 {
    const IF_UNKNOWN: u64 = 2 << 30;
    let free = machine.into_iter().chain(container).min().unwrap_or(IF_UNKNOWN);
    ((free + held) / 4 * 3).max(LEAST_CEILING)
}

/// Reads `512M`, `2G`, `1.5 GiB` and the like, in powers of 1024.
pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    // The library would take `MB` for a power of 1000, and a bare number for bytes.
    let text = text.trim();
    let short = text.strip_suffix(['B', 'b']).unwrap_or(text);
    let short = short.strip_suffix(['i', 'I']).unwrap_or(short);
    let size = parse_size::Config::new().with_binary().parse_size(short).ok();
    size.filter(|&size| size > 0 && short.ends_with(char::is_alphabetic))
        .ok_or("write a size with its unit, such as 512M or 2G")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_is_a_limit_even_if_nothing_is_free() {
        assert_eq!(safe_share(Some(8 << 30), Some(0), 1 << 20), LEAST_CEILING);
        assert_eq!(safe_share(Some(0), None, 400 << 20), 300 << 20);
        assert_eq!(safe_share(Some(8 << 30), Some(4 << 30), 0), 3 << 30);
        assert_eq!(safe_share(None, None, 0), 3 << 29);
    }

    #[test]
    fn sizes_are_in_powers_of_1024() {
        for text in ["1536M", "1536mb", "1.5G", "1.5 GiB", "1.5GB", "1572864k"] {
            assert_eq!(parse_size(text), Ok(3 << 29), "{text}");
        }
        for text in ["2", "2B", "0M", "-1G", "G", "", "2 apples"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
