//! Search trees whose order is fixed: their size can be sampled, and their subtrees shared out.
//!
//! A tree may be that of a relaxation, which lacks some items. Every solution is then among its
//! leaves, and each leaf is checked against the rest.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::search::scheduler::Pool;
use crate::search::{Budget, Limit};

/// The nodes followed on each level of an estimate.
const SAMPLE: usize = 48;
/// Enough tasks that threads finish together.
const TASKS: usize = 200;

/// Hears of the options of a leaf, and says whether to go on.
pub type Visitor<'a> = dyn FnMut(&[u32]) -> bool + 'a;
/// Says whether the options of a leaf are a solution.
pub type Test<'a> = Box<dyn FnMut(&[u32]) -> bool + 'a>;

/// What becomes of the leaves.
pub enum Leaves<'a, 'v> {
    Counted(&'a mut u64),
    Visited(&'a mut Visitor<'v>),
}

impl Leaves<'_, '_> {
    /// Takes one, and says whether to go on.
    #[inline]
    pub fn take(&mut self, options: impl FnOnce() -> Vec<u32>) -> bool {
        match self {
            Self::Counted(count) => **count += 1,
            Self::Visited(visit) => return visit(&options()),
        }
        true
    }
}

pub trait Tree: Sync {
    type Node: Clone + Send + Sync;

    /// Each with the number of solutions that each of its own stands for.
    fn roots(&self) -> Vec<(Self::Node, u64)>;

    /// Adds a node's children to a list, but for the leaves, which it counts.
    fn children(&self, node: &Self::Node, children: &mut Vec<Self::Node>) -> u64;

    /// Goes through the leaves below a node. Returns whether they were all wanted.
    fn search(&self, node: &Self::Node, budget: &Budget, leaves: Leaves) -> Result<bool, Limit>;
}

/// What can be done with any [`Tree`].
pub trait Enumeration: Sync {
    /// About how many inner nodes and leaves it has: a random sample of a level stands for it all.
    fn size(&self) -> (f64, f64);

    /// How many roots it does without, since they are images of others.
    fn openings_saved(&self) -> u64;

    /// The number of leaves that pass the test, if there is one; each task makes its own. If it
    /// `splits` into tasks, `found` keeps up with those that are done.
    fn count<'t>(
        &self,
        budget: &Budget,
        splits: bool,
        found: &AtomicU64,
        test: &(dyn Fn() -> Option<Test<'t>> + Sync),
    ) -> Result<u128, Limit>;

    fn visit(&self, budget: &Budget, visitor: &mut Visitor) -> Result<(), Limit>;
}

impl<T: Tree> Enumeration for T {
    fn size(&self) -> (f64, f64) {
        let mut random = fastrand::Rng::with_seed(0);
        let mut level: Vec<_> = self.roots().into_iter().map(|root| root.0).collect();
        let (mut each, mut nodes, mut leaves) = (1.0, 0.0, 0.0);
        while !level.is_empty() {
            nodes += each * level.len() as f64;
            if level.len() > SAMPLE {
                each *= level.len() as f64 / SAMPLE as f64;
                for kept in 0..SAMPLE {
                    let drawn = random.u32(kept as u32..level.len() as u32);
                    level.swap(kept, drawn as usize);
                }
            }
            for node in std::mem::take(&mut level).iter().take(SAMPLE) {
                leaves += each * self.children(node, &mut level) as f64;
            }
        }
        (nodes, leaves)
    }

    fn openings_saved(&self) -> u64 {
        self.roots().iter().map(|root| root.1 - 1).sum()
    }

    fn count<'t>(
        &self,
        budget: &Budget,
        splits: bool,
        found: &AtomicU64,
        test: &(dyn Fn() -> Option<Test<'t>> + Sync),
    ) -> Result<u128, Limit> {
        let (mut tasks, total) = (if splits { split(self) } else { self.roots() }, Mutex::new(0));
        Pool::new((), budget).each(&mut tasks, |(), _, (node, times)| {
            let mut count = 0;
            if let Some(mut test) = test() {
                let mut visitor = |options: &[u32]| {
                    count += u64::from(test(options));
                    true
                };
                self.search(node, budget, Leaves::Visited(&mut visitor))?;
            } else {
                self.search(node, budget, Leaves::Counted(&mut count))?;
            }
            found.fetch_add(count * *times, Relaxed);
            *total.lock().expect("no thread panics") += u128::from(count * *times);
            Ok(())
        })?;
        Ok(total.into_inner().expect("no thread panics"))
    }

    fn visit(&self, budget: &Budget, visitor: &mut Visitor) -> Result<(), Limit> {
        for (root, _) in self.roots() {
            if !self.search(&root, budget, Leaves::Visited(visitor))? {
                break;
            }
        }
        Ok(())
    }
}

/// Replaces nodes by their children, a level at a time, until they are enough to share out.
fn split<T: Tree>(tree: &T) -> Vec<(T::Node, u64)> {
    let mut level = tree.roots();
    for _ in 0..32 {
        if level.len() >= TASKS {
            break;
        }
        for (node, times) in std::mem::take(&mut level) {
            let mut children = Vec::new();
            if tree.children(&node, &mut children) > 0 {
                children = vec![node];
            }
            level.extend(children.into_iter().map(|child| (child, times)));
        }
    }
    level
}
