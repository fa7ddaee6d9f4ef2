//! The one check on memory that every allocation of the process passes.
//!
//! Each thread counts down a small credit, so nearly all allocations cost one subtraction. An
//! allocator may not unwind, so a thread that cannot have its memory waits here, and the watchdog
//! reports for it.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::desk::Desk;
use super::memory::{self, Ceiling};
use super::watchdog;

const CREDIT: usize = 256 << 10;
/// Blocks that are touched late take memory unseen, so even ample room is measured this often.
const MOST_UNMEASURED: u64 = 64 << 20;

thread_local! {
    static CREDIT_LEFT: Cell<usize> = const { Cell::new(CREDIT) };
    static IS_EXEMPT: Cell<bool> = const { Cell::new(false) };
}

/// The bytes ever asked for, and how many of them may be before the room is measured again.
static ASKED: AtomicU64 = AtomicU64::new(0);
static ALLOWED: AtomicU64 = AtomicU64::new(memory::LEAST_CEILING);

/// Wraps the `puzzle` command's allocator, and holds the process to its memory limit.
pub struct Limited<A>(pub A);

/// Runs `work` without ever making it wait, as is needed under a lock that the watchdog takes.
#[inline]
pub fn exempt<T>(work: impl FnOnce() -> T) -> T {
    let was_exempt = IS_EXEMPT.replace(true);
    let result = work();
    IS_EXEMPT.set(was_exempt);
    result
}

#[inline]
fn charge(bytes: usize) {
    match CREDIT_LEFT.get().checked_sub(bytes) {
        Some(left) => CREDIT_LEFT.set(left),
        None => renew_credit(bytes as u64),
    }
}

#[cold]
fn renew_credit(bytes: u64) {
    CREDIT_LEFT.set(CREDIT);
    let charged = bytes + CREDIT as u64;
    let asked = ASKED.fetch_add(charged, Relaxed).saturating_add(charged);
    let is_straggler = Desk::current().is_some_and(Desk::is_written_off);
    if IS_EXEMPT.get() || asked <= ALLOWED.load(Relaxed) && !is_straggler {
        return;
    }
    exempt(|| {
        watchdog::start();
        if !is_straggler && let Some(room) = memory::room(Ceiling::Process).checked_sub(bytes) {
            return ALLOWED.store(asked + MOST_UNMEASURED.min(room / 2), Relaxed);
        }
        watchdog::starve(|| memory::room(Ceiling::Straggler) > bytes);
    });
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        refused();
    }
    block
}

/// The system had less to give than it seemed to.
#[cold]
fn refused() {
    if IS_EXEMPT.get() {
        watchdog::end_for_want_of_memory();
    }
    exempt(|| watchdog::starve(|| false));
}

// SAFETY: every block comes from the inner allocator and goes back to it, with the same layout.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Limited<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        charge(layout.size());
        granted(unsafe { self.0.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        charge(layout.size());
        granted(unsafe { self.0.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { self.0.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        charge(size.saturating_sub(layout.size()));
        granted(unsafe { self.0.realloc(block, layout, size) })
    }
}
