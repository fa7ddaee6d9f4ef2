//! Threads, which a run starts only when it has work for them.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::api::STACK;

/// The pool's threads that have not been started.
static UNSTARTED: Mutex<Vec<ThreadBuilder>> = Mutex::new(Vec::new());

/// Runs `work` on this thread and on `count - 1` more, or as many as the system will give.
pub fn side_by_side(count: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        for _ in 1..count {
            thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).ok();
        }
        work();
    });
}

/// Makes this thread one of a `rayon` pool of `count`, and says whether that worked. Until
/// [`start_pool`], it does all of the pool's work itself, so a short search starts no thread.
pub fn join_pool(count: usize) -> bool {
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    let keep = |thread| {
        UNSTARTED.lock().unwrap_or_else(PoisonError::into_inner).push(thread);
        Ok(())
    };
    let build = || {
        ThreadPoolBuilder::new()
            .num_threads(count)
            .use_current_thread()
            .spawn_handler(keep)
            .build()
            .ok()
    };
    POOL.get_or_init(build).is_some()
}

pub fn start_pool() {
    for member in UNSTARTED.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
        thread::Builder::new().stack_size(STACK).spawn(|| member.run()).ok();
    }
}
