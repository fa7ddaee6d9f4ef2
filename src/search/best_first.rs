//! Best-first search: Dijkstra's, A*, greedy or cyclic, by the order in which it takes states.
//!
//! Where costs matter, a state that is reached more cheaply is taken up again, so a lower bound
//! need not be consistent. The more states have been expanded, the more of one priority are taken
//! together; that depends on nothing else, so any number of threads search alike.

use super::closed_list::{Batch, ClosedList, Round};
use super::queue::BucketQueue;
use super::scheduler::Pool;
use super::space::{DEAD, Guided, Nature, as_starts};
use super::successors::{Successors, gather, keep, select};
use super::tree::{Exploration, Node, Tree};
use super::{Budget, Limit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// By cost and estimate.
    Cheapest,
    /// By twice the cost, and the estimate ahead less the estimate behind.
    Balanced,
    /// By cost and so many times the estimate.
    Greedy(u64),
    /// The best by the estimate at each depth in turn, so that it dives, but never for long.
    Cyclic,
}

impl Order {
    fn minds_cost(self) -> bool {
        matches!(self, Self::Cheapest | Self::Balanced)
    }

    #[inline(always)]
    fn priority(self, cost: u64, ahead: u64, behind: u64) -> u64 {
        match self {
            Self::Cheapest => cost + ahead,
            Self::Balanced => (2 * cost + ahead).saturating_sub(behind),
            Self::Greedy(weight) => cost.saturating_add(weight.saturating_mul(ahead)),
            Self::Cyclic => (cost << 32) | ahead.min(u32::MAX.into()),
        }
    }
}

#[derive(Default)]
struct Notes {
    /// The nodes to expand, with their states, operators and costs.
    nodes: Vec<Node>,
    keys: Vec<u64>,
    lasts: Vec<u32>,
    costs: Vec<u64>,
    indices: Vec<u32>,
    /// Of the successors.
    ahead: Vec<u64>,
    behind: Vec<u64>,
}

pub struct BestFirst<'a> {
    budget: &'a Budget<'a>,
    nature: Nature,
    order: Order,
    pub pool: Pool<Guided<'a>>,
    /// The least known cost of each state.
    pub closed: ClosedList<u64>,
    queue: BucketQueue<Node>,
    tree: Tree,
    /// By node; the canonical forms only if the space has them.
    costs: Vec<u64>,
    canonical: Vec<u64>,
    /// The first so many hold the nodes that are to be expanded next.
    batches: (Vec<Batch<Notes>>, usize),
    popped: Vec<Node>,
    /// Successors whose cost and estimate come to this or more are dropped.
    pub limit: u64,
    pub expanded: u64,
    /// Whether states of later priorities may fill up a batch. Some are then expanded twice.
    pub runs_ahead: bool,
    /// The priority that was taken last, and the states expanded before a higher one last was.
    latest: u64,
    highest: (u64, u64),
}

struct Expand<'a> {
    order: Order,
    width: usize,
    limit: u64,
    /// The successors, in the round that has no parents.
    starts: Option<&'a Successors>,
}

impl Round<Guided<'_>, Notes, u64> for Expand<'_> {
    fn expand(&self, worker: &mut Guided, _: usize, batch: &mut Batch<Notes>) -> Result<(), Limit> {
        let Batch { successors, notes, .. } = batch;
        if let Some(starts) = self.starts {
            successors.clone_from(starts);
            notes.keys.clone_from(&starts.keys);
            return Ok(());
        }
        worker.space.expand(&notes.keys, Some(&notes.lasts), successors)?;
        successors.costs.resize(successors.len(), 1);
        for (cost, &parent) in successors.costs.iter_mut().zip(&successors.parents) {
            *cost += notes.costs[parent as usize];
        }
        Ok(())
    }

    #[inline(always)]
    fn admit(
        &self,
        batch: &Batch<Notes>,
        (_, at): (usize, usize),
        known: &mut u64,
        is_new: bool,
    ) -> bool {
        let cost = batch.successors.costs[at];
        let is_better = is_new | (self.order.minds_cost() && cost < *known);
        *known = std::hint::select_unpredictable(is_better, cost, *known);
        is_better
    }

    fn finish(
        &self,
        worker: &mut Guided,
        Batch { successors, notes, admitted, .. }: &mut Batch<Notes>,
    ) {
        successors.keep(admitted, self.width);
        worker.ahead.estimate(&notes.keys, successors, &mut notes.ahead);
        let is_hopeful = |at: usize| successors.costs[at] + notes.ahead[at] < self.limit;
        select(admitted, successors.len(), is_hopeful);
        successors.keep(admitted, self.width);
        keep(&mut notes.ahead, admitted, 1);
        worker.behind.estimate(&notes.keys, successors, &mut notes.behind);
    }
}

impl<'a> BestFirst<'a> {
    pub fn new(
        mut guided: Guided<'a>,
        starts: &[u64],
        order: Order,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Limit> {
        let (nature, starts) = (guided.space.nature(), as_starts(&mut *guided.space, starts));
        let mut search = Self {
            budget,
            nature,
            order,
            pool: Pool::new(guided, budget),
            closed: ClosedList::new(nature.width),
            queue: BucketQueue::default(),
            tree: Tree::new(nature.width),
            costs: Vec::new(),
            canonical: Vec::new(),
            batches: (vec![Batch::default()], 1),
            popped: Vec::new(),
            limit: DEAD,
            expanded: 0,
            runs_ahead: false,
            latest: 0,
            highest: (0, 0),
        };
        search.run(Some(&starts))?;
        search.tree.parents = (0..search.tree.len() as Node).collect();
        Ok(search)
    }

    /// The least priority, and how many nodes have it.
    pub fn least(&self) -> Option<(u64, usize)> {
        self.queue.least()
    }

    /// The canonical forms of all the nodes.
    pub fn canonical(&self) -> &[u64] {
        if self.canonical.is_empty() { &self.tree.keys } else { &self.canonical }
    }

    /// Takes some nodes of the least priority, which it returns, and lists the goals among them.
    pub fn select(&mut self, goals: &mut Vec<Node>) -> Result<Option<u64>, Limit> {
        let (width, budget) = (self.nature.width, self.budget);
        let (batch, round) = self.closed.pace(self.nature.breadth.saturating_mul(width), budget)?;
        // Of equals the latest is taken first, which soon crosses a plateau of the estimate to the
        // goal. All that is taken with it on the way is wasted.
        let is_blind = self.order.minds_cost() && self.pool.first().ahead.0.is_empty();
        let guided = (self.highest.1 / 1024).max(self.expanded.isqrt() / 8);
        let least = self.pool.first().ahead.0.iter().map(|part| part.least_batch()).max();
        let most =
            (if is_blind { self.expanded / 8 } else { guided } as usize).max(least.unwrap_or(1));
        let first = if self.order == Order::Cyclic { ((self.latest >> 32) + 1) << 32 } else { 0 };
        let priority = self.queue.pop_from(first, most.clamp(1, round), &mut self.popped);
        let wanted = (self.expanded as usize / 64).min(batch);
        if self.runs_ahead && self.popped.len() < wanted / 4 {
            self.fill_up(wanted)?;
        }
        self.latest = priority.unwrap_or(0);
        if self.latest > self.highest.0 && self.order.minds_cost() {
            self.highest = (self.latest, self.expanded);
        }
        let batch = batch.min(self.popped.len().div_ceil(8).max(64));
        let (mut batches, count) =
            (std::mem::take(&mut self.batches.0), self.popped.len().div_ceil(batch));
        batches.resize_with(count.max(batches.len()), Batch::default);
        let canonical = if self.canonical.is_empty() { &self.tree.keys } else { &self.canonical };
        self.pool.each(&mut batches[..count], |worker, index, Batch { notes, .. }| {
            let (Notes { nodes, keys, lasts, costs, indices, .. }, popped) =
                (notes, &self.popped[index * batch..]);
            let popped = &popped[..batch.min(popped.len())];
            gather(keys, canonical, popped, width);
            nodes.clear();
            // One whose state has since been reached more cheaply is passed over.
            self.closed.find(keys, |at, least| {
                nodes.extend((self.costs[popped[at] as usize] == least).then_some(popped[at]));
            });
            gather(keys, &self.tree.keys, nodes, width);
            gather(lasts, &self.tree.lasts, nodes, 1);
            gather(costs, &self.costs, nodes, 1);
            worker.space.goals(keys, indices);
            Ok(())
        })?;
        goals.clear();
        for Batch { notes, .. } in &batches[..count] {
            goals.extend(notes.indices.iter().map(|&index| notes.nodes[index as usize]));
        }
        self.batches = (batches, count);
        Ok(priority)
    }

    /// Adds the next nodes to those that have been taken, but for goals, which must wait their turn.
    fn fill_up(&mut self, wanted: usize) -> Result<(), Limit> {
        let (mut more, mut nodes, mut priorities) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(room @ 1..) = wanted.checked_sub(self.popped.len() + nodes.len())
            && let Some(priority) = self.queue.pop(room, &mut more)
        {
            nodes.extend(&more);
            priorities.resize(nodes.len(), priority);
        }
        let (mut keys, mut goals) = (Vec::new(), Vec::new());
        gather(&mut keys, &self.tree.keys, &nodes, self.nature.width);
        self.pool.first().space.goals(&keys, &mut goals);
        for &goal in goals.iter().rev() {
            self.queue.push(priorities[goal as usize], nodes.remove(goal as usize), self.budget)?;
        }
        self.popped.extend(nodes);
        Ok(())
    }

    /// Expands the nodes that were selected.
    pub fn expand(&mut self) -> Result<(), Limit> {
        let count = self.batches.0[..self.batches.1]
            .iter()
            .map(|batch| batch.notes.nodes.len() as u64)
            .sum();
        self.expanded += count;
        self.budget.spend(count)?;
        self.run(None)?;
        if self.pool.first().ahead.refine(count, self.budget)? {
            self.pool.renew();
            self.requeue()?;
        }
        Ok(())
    }

    fn run(&mut self, starts: Option<&Successors>) -> Result<(), Limit> {
        let Self { order, limit, budget, .. } = *self;
        let (width, batches) =
            (self.nature.width, &mut self.batches.0[..std::mem::take(&mut self.batches.1)]);
        self.closed.run(
            &Expand { order, width, limit, starts },
            (&mut self.pool, batches),
            budget,
        )?;
        for Batch { successors, notes, .. } in batches {
            let estimates = successors.costs.iter().zip(&notes.ahead).zip(&notes.behind);
            for (((&cost, &ahead), &behind), node) in estimates.zip(self.tree.len()..) {
                self.queue.push(order.priority(cost, ahead, behind), node as Node, budget)?;
            }
            self.tree.extend(
                successors,
                |index| notes.nodes.get(index as usize).copied().unwrap_or(0),
                budget,
            )?;
            budget.grow(&mut self.costs, successors.len())?;
            budget.grow(&mut self.canonical, successors.canonical.len())?;
            self.costs.extend(&successors.costs);
            self.canonical.extend(&successors.canonical);
        }
        Ok(())
    }

    /// Puts the open nodes in the order of better estimates.
    fn requeue(&mut self) -> Result<(), Limit> {
        let (mut old, worker) = (std::mem::take(&mut self.queue), self.pool.first());
        let (mut open, mut ahead, mut behind) = (Successors::default(), Vec::new(), Vec::new());
        while old.pop(1 << 12, &mut self.popped).is_some() {
            self.budget.spend(0)?;
            gather(&mut open.keys, &self.tree.keys, &self.popped, self.nature.width);
            open.parents = (0..self.popped.len() as u32).collect();
            worker.ahead.estimate(&open.keys, &open, &mut ahead);
            worker.behind.estimate(&open.keys, &open, &mut behind);
            for (at, &node) in self.popped.iter().enumerate().filter(|&(at, _)| ahead[at] < DEAD) {
                let priority =
                    self.order.priority(self.costs[node as usize], ahead[at], behind[at]);
                self.queue.push(priority, node, self.budget)?;
            }
        }
        Ok(())
    }
}

impl Exploration for BestFirst<'_> {
    fn advance(&mut self, goals: &mut Vec<Node>) -> Result<Option<u64>, Limit> {
        self.expand()?;
        Ok(self
            .select(goals)?
            .map(|priority| if self.order == Order::Cheapest { priority } else { 0 }))
    }

    fn tree(&self) -> &Tree {
        &self.tree
    }

    fn cost(&self, node: Node) -> u64 {
        self.costs[node as usize]
    }
}
