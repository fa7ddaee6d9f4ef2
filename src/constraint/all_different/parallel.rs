//! Shares a long count among threads.

use super::PERIOD;
use super::candidates::{Halted, Search};
use crate::search::scheduler::Pool;
use crate::search::{Budget, Limit};

/// The searches of a round, and the periods that each gets.
const SEARCHES: usize = 64;
const PERIODS: u32 = 16;

/// Adds the solutions that a search has yet to find to `total`.
pub fn count(search: &mut dyn Search, budget: &Budget, mut total: u128) -> Result<u128, Limit> {
    let (mut pool, mut live) = (Pool::new((), budget), Vec::new());
    live.extend(std::iter::from_fn(|| search.fork(0)).map(|fork| (Some(fork), 0)));
    while !live.is_empty() {
        pool.each(&mut live, |(), _, (search, count)| {
            let (mut states, mut periods) = (0, 0);
            while let Some(own) = search.as_mut().filter(|_| periods < PERIODS) {
                match own.advance(&mut states, PERIOD) {
                    Halted::Solution(times) => *count += u128::from(times),
                    Halted::Exhausted => *search = None,
                    Halted::Paused => {
                        budget.spend(std::mem::take(&mut states))?;
                        periods += 1;
                    }
                }
            }
            budget.spend(states)
        })?;
        for (search, count) in std::mem::take(&mut live) {
            total += count;
            if let Some(mut search) = search {
                let fork = (live.len() < SEARCHES).then(|| search.fork(1)).flatten();
                live.extend(fork.into_iter().chain([search]).map(|search| (Some(search), 0)));
            }
        }
    }
    Ok(total)
}
