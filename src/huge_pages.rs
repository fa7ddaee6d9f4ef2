//! The binary's allocator on Linux: large blocks lie on huge pages, and the rest is left to the system.
//!
//! Touching fresh memory is much of the time of a large search. With one page fault for 2 MB in
//! place of 512, filling 32 MB takes a fifth of the time, and tables miss the TLB less.

#![expect(
    unsafe_code,
    reason = "an allocator is an unsafe trait, and huge pages need system calls"
)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};

const HUGE_PAGE: usize = 2 << 20;
const SMALL_PAGE: usize = 4 << 10;

pub struct HugePages;

/// Keeps the system from giving back the small blocks of each board, only to fault them in for the
/// next. That was a tenth of the time of a batch.
pub fn keep_small_blocks() {
    // SAFETY: these only change when the allocator asks the kernel for memory.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, HUGE_PAGE as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 * HUGE_PAGE as i32);
    }
}

/// The length of the block's own mapping, if it fills at least half a huge page.
#[inline]
fn mapped_length(size: usize, align: usize) -> Option<usize> {
    (size >= HUGE_PAGE / 2 && align <= SMALL_PAGE).then(|| size.next_multiple_of(HUGE_PAGE))
}

/// Some mappings that have been freed, by address and length, since the search of the next board
/// wants the same lengths again. Any fresh memory first has as much of them given back, so they never
/// raise the peak of all the mappings.
fn spares() -> MutexGuard<'static, [(usize, usize); 32]> {
    static SPARES: Mutex<[(usize, usize); 32]> = Mutex::new([(0, 0); 32]);
    SPARES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A longer mapping is given back at once.
const LONGEST_SPARE: usize = 4 * HUGE_PAGE;

#[cold]
fn reuse_or_map(length: usize) -> *mut u8 {
    let spare = spares().iter_mut().find(|spare| spare.1 == length).map(std::mem::take);
    spare.map_or_else(|| map(length), |spare| ptr::with_exposed_provenance_mut(spare.0))
}

#[cold]
fn release_spares(mut bytes: usize) {
    for spare in spares().iter_mut().filter(|spare| spare.1 > 0) {
        if bytes > 0 {
            let (address, length) = std::mem::take(spare);
            // SAFETY: a spare is a whole mapping that nothing else refers to.
            unsafe { libc::munmap(ptr::with_exposed_provenance_mut(address), length) };
            bytes = bytes.saturating_sub(length);
        }
    }
}

/// Zeroed memory, or null. If the system has no huge pages, the advice fails and does no harm.
#[cold]
fn map(length: usize) -> *mut u8 {
    release_spares(length);
    let (access, kind) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: a new anonymous mapping overlaps nothing, and the advice leaves its contents alone.
    unsafe {
        let block = libc::mmap(ptr::null_mut(), length, access, kind, -1, 0);
        if block == libc::MAP_FAILED {
            return ptr::null_mut();
        }
        libc::madvise(block, length, libc::MADV_HUGEPAGE);
        block.cast()
    }
}

// SAFETY: a block's layout alone says whether it is a mapping or the system's, and callers pass the
// layout that it has. A mapping is aligned to a page and is at least as long as its block.
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        mapped_length(layout.size(), layout.align())
            .map_or_else(|| unsafe { System.alloc(layout) }, reuse_or_map)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        mapped_length(layout.size(), layout.align())
            .map_or_else(|| unsafe { System.alloc_zeroed(layout) }, map)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match mapped_length(layout.size(), layout.align()) {
            Some(length) => {
                match spares().iter_mut().find(|spare| spare.1 == 0 && length <= LONGEST_SPARE) {
                    Some(room) => *room = (block.expose_provenance(), length),
                    None => _ = unsafe { libc::munmap(block.cast(), length) },
                }
            }
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match [layout.size(), size].map(|size| mapped_length(size, layout.align())) {
            [None, None] => unsafe { System.realloc(block, layout, size) },
            [Some(old), Some(new)] => {
                release_spares(new.saturating_sub(old));
                let moved = unsafe { libc::mremap(block.cast(), old, new, libc::MREMAP_MAYMOVE) };
                if moved == libc::MAP_FAILED { ptr::null_mut() } else { moved.cast() }
            }
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[test]
fn a_block_keeps_its_contents_as_it_grows_and_shrinks() {
    let mut numbers: Vec<u32> = Vec::new();
    for length in [1000, 300_000, 2_000_000, 600_000, 10] {
        numbers.extend(numbers.len() as u32..length);
        numbers.truncate(length as usize);
        numbers.shrink_to_fit();
        assert!(numbers.iter().copied().eq(0..length));
    }
}
