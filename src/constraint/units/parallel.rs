//! Shares a long count among threads.

use std::sync::Mutex;

use super::PERIOD;
use super::candidates::{Search, Step};
use crate::search::{Budget, Limit};

/// Adds the solutions that a search has yet to find to `count`.
pub fn count(search: &mut dyn Search, budget: &Budget, count: u128) -> Result<u128, Limit> {
    type Total = Mutex<Result<u128, Limit>>;

    /// Hands a branch to the pool at each pause.
    fn run<'s>(
        scope: &rayon::Scope<'s>,
        search: &mut dyn Search,
        budget: &'s Budget,
        total: &'s Total,
    ) {
        let (mut states, mut count) = (0, 0);
        let own = loop {
            match search.advance(&mut states, PERIOD) {
                Step::Solution(times) => count += u128::from(times),
                Step::Exhausted => break budget.spend(states).map(|()| count),
                Step::Paused => match (budget.spend(std::mem::take(&mut states)), search.fork()) {
                    (Err(limit), _) => break Err(limit),
                    (_, Some(mut fork)) => {
                        scope.spawn(move |scope| run(scope, &mut *fork, budget, total));
                    }
                    _ => {}
                },
            }
        };
        let mut total = total.lock().expect("no thread panics");
        *total = total.and_then(|total| Ok(total + own?));
    }

    let total = Mutex::new(Ok(count));
    rayon::scope(|scope| run(scope, search, budget, &total));
    total.into_inner().expect("no thread panics")
}
