//! Threads, which a run starts only when it has work for them.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::memory::{self, Caps, Ceiling};
use crate::api::STACK;

/// The pool's threads that have not been started.
static UNSTARTED: Mutex<Vec<ThreadBuilder>> = Mutex::new(Vec::new());

/// The stack of a thread that compiles or searches. `ulimit -v` counts it, used or not.
pub fn stack_size() -> usize {
    Caps::get().least().map_or(STACK, |cap| (cap / 8).min(STACK as u64) as usize)
}

/// Whether a thread that only adds speed would leave most of the room for its work.
pub fn is_affordable() -> bool {
    memory::room_to_map(Ceiling::Search) / 5 > stack_size() as u64
}

/// Whether a thread that takes over from one that was written off would have room to work.
pub fn is_replaceable() -> bool {
    memory::room(Ceiling::Process) > 1 << 20
        && memory::room_to_map(Ceiling::Process) > stack_size() as u64
}

/// Starts a thread that is never waited for. If the system refuses, the `input` comes back.
pub fn spawn<T: Send + 'static>(input: T, work: impl FnOnce(T) + Send + 'static) -> Result<(), T> {
    let take = |parcel: &Mutex<Option<T>>| parcel.lock().ok()?.take();
    let parcel = Arc::new(Mutex::new(Some(input)));
    let sent = Arc::clone(&parcel);
    match thread::Builder::new().stack_size(stack_size()).spawn(move || take(&sent).map(work)) {
        Ok(_) => Ok(()),
        Err(_) => take(&parcel).map_or(Ok(()), Err),
    }
}

/// Lets this thread run only when a core is idle. Elsewhere a priority is the whole process's.
pub fn give_way() {
    #[cfg(target_os = "linux")]
    rustix::process::setpriority_process(None, 19).ok();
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
    let unstarted = std::mem::take(&mut *UNSTARTED.lock().unwrap_or_else(PoisonError::into_inner));
    for member in unstarted.into_iter().take_while(|_| is_affordable()) {
        spawn(member, ThreadBuilder::run).ok();
    }
}
