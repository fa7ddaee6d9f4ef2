//! Sizes up a search tree, and splits it into tasks.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::search::{Budget, Limit};

/// The nodes followed on each level of an estimate.
const SAMPLE: usize = 48;
/// Enough tasks that threads finish together.
const TASKS: usize = 200;

/// About how many nodes lie below `roots`: a random sample of each level stands for all of it.
/// `children` adds a node's children to a list.
pub fn size<T>(roots: Vec<T>, mut children: impl FnMut(&T, &mut Vec<T>)) -> f64 {
    let mut random = fastrand::Rng::with_seed(0);
    let (mut level, mut next, mut each, mut total) = (roots, Vec::new(), 1.0, 0.0);
    while !level.is_empty() {
        total += each * level.len() as f64;
        if level.len() > SAMPLE {
            each *= level.len() as f64 / SAMPLE as f64;
            for kept in 0..SAMPLE {
                let drawn = random.u32(kept as u32..level.len() as u32);
                level.swap(kept, drawn as usize);
            }
        }
        level.drain(..).take(SAMPLE).for_each(|node| children(&node, &mut next));
        std::mem::swap(&mut level, &mut next);
    }
    total
}

/// Replaces nodes by their children, a level at a time, until they are enough to share out.
/// `children` adds the node itself if it is not to be split.
pub fn split<T>(roots: Vec<T>, mut children: impl FnMut(&T, &mut Vec<T>)) -> Vec<T> {
    let mut level = roots;
    for _ in 0..32 {
        if level.len() < TASKS {
            for node in std::mem::take(&mut level) {
                children(&node, &mut level);
            }
        }
    }
    level
}

/// A count that is under way.
#[derive(Clone, Copy)]
pub struct Census<'a> {
    pub budget: &'a Budget<'a>,
    /// The solutions of the tasks that are done, as far as it goes.
    pub found: &'a AtomicU64,
}

impl Census<'_> {
    /// The sum of the tasks' counts. Each thread has a `scratch`.
    pub fn add_up<T: Sync, S>(
        self,
        tasks: &[T],
        scratch: impl Fn() -> S + Sync + Send,
        run: impl Fn(&mut S, &T) -> Result<u64, Limit> + Sync + Send,
    ) -> Result<u128, Limit> {
        let next = AtomicUsize::new(0);
        let work = || {
            let (mut scratch, mut total) = (scratch(), 0);
            while let Some(task) = tasks.get(next.fetch_add(1, Relaxed)) {
                let count = run(&mut scratch, task)?;
                self.found.fetch_add(count, Relaxed);
                total += u128::from(count);
            }
            Ok(total)
        };
        if self.budget.parallel && tasks.len() > 1 {
            return (0..rayon::current_num_threads()).into_par_iter().map(|_| work()).sum();
        }
        work()
    }
}
