//! Counts or lists the ways to a goal that repeat no state, depth first.
//!
//! If the search from a state never runs into that state or one before it on the path, the state
//! lies on no cycle. No path that leads to it can then get in the way of a path from it, so its
//! count is the same however it is reached, and is remembered.

use num_bigint::BigUint;

use super::job::Halt;
use super::space::Space;
use super::state_table::StateTable;
use super::successors::Successors;
use super::{Budget, Limit};

#[derive(Clone, Copy, Default)]
enum Mark {
    #[default]
    Unknown,
    OnPath(u32),
    /// An index into the counts.
    Counted(u32),
}

struct Frame {
    cost: u64,
    /// Its successors that are still to be tried lie from here to the end of the list.
    untried: usize,
    count: BigUint,
    /// The least depth of a state of the path that the search from here has run into.
    ran_into: u32,
}

pub type Listener<'a> = dyn FnMut(&[u64]) -> Result<(), Halt> + 'a;

pub struct DepthFirst<'a> {
    pub space: &'a mut dyn Space,
    pub budget: &'a Budget<'a>,
    /// Whether a state that is reached at some cost is worth going on from. It must be so at one
    /// cost only, or at all.
    pub is_wanted: &'a dyn Fn(&[u64], u64) -> bool,
    /// Hears of each solution, as its states.
    pub listener: Option<&'a mut Listener<'a>>,
    /// There are at least this many solutions.
    pub found: u64,
    /// How often a count was not worked out again.
    pub recalled: u64,
}

impl DepthFirst<'_> {
    pub fn count(&mut self, starts: &[u64]) -> Result<BigUint, Halt> {
        let (width, budget) = (self.space.nature().width, self.budget);
        let (mut marks, mut counts) = (StateTable::new(width), vec![BigUint::ZERO]);
        let (mut untried, mut costs) = (starts.to_vec(), vec![0; starts.len() / width]);
        let (mut path, mut frames, mut total) = (Vec::new(), Vec::<Frame>::new(), BigUint::ZERO);
        let (mut successors, mut goals, mut meter) =
            (Successors::default(), Vec::new(), budget.meter(1024));
        let mark = |marks: &mut StateTable<Mark>, key: &[u64], mark| {
            marks.update(key, budget, |_, old, _| *old = mark)
        };
        loop {
            meter.pause()?;
            if costs.len() == frames.last().map_or(0, |frame| frame.untried) {
                let Some(Frame { count, ran_into, .. }) = frames.pop() else { return Ok(total) };
                let depth = frames.len();
                *frames.last_mut().map_or(&mut total, |frame| &mut frame.count) += &count;
                frames
                    .last_mut()
                    .into_iter()
                    .for_each(|frame| frame.ran_into = frame.ran_into.min(ran_into));
                let known = match (ran_into as usize > depth, count == BigUint::ZERO) {
                    (true, true) => Mark::Counted(0),
                    (true, false) if self.listener.is_none() => {
                        budget.grow(&mut counts, 1)?;
                        counts.push(count);
                        Mark::Counted(counts.len() as u32 - 1)
                    }
                    _ => Mark::Unknown,
                };
                mark(&mut marks, &path[depth * width..], known)?;
                path.truncate(depth * width);
                continue;
            }
            if marks.len() * width > budget.tuning.remembered_counts.max(2 * path.len()) {
                marks.clear(0, budget)?;
                counts.truncate(1);
                marks.update(&path, budget, |depth, mark, _| *mark = Mark::OnPath(depth as u32))?;
            }
            let (cost, depth) = (costs.pop().unwrap_or(0), frames.len());
            budget.grow(&mut path, width)?;
            path.extend(untried.drain(costs.len() * width..));
            let key = &path[depth * width..];
            match (marks.get(key).unwrap_or_default(), frames.last_mut()) {
                _ if !(self.is_wanted)(key, cost) => {}
                (Mark::OnPath(depth), Some(frame)) => frame.ran_into = frame.ran_into.min(depth),
                (Mark::Counted(index), frame) => {
                    let count = &counts[index as usize];
                    *frame.map_or(&mut total, |frame| &mut frame.count) += count;
                    self.found = self.found.saturating_add(count.try_into().unwrap_or(u64::MAX));
                    self.recalled += 1;
                }
                _ => {
                    meter.tick()?;
                    mark(
                        &mut marks,
                        key,
                        Mark::OnPath(u32::try_from(depth).map_err(|_| Limit::Memory)?),
                    )?;
                    self.space.goals(key, &mut goals);
                    self.found = self.found.saturating_add(goals.len() as u64);
                    if let Some(hear) = self.listener.as_mut().filter(|_| !goals.is_empty()) {
                        budget.spend(0)?;
                        hear(&path)?;
                    }
                    budget.grow(&mut frames, 1)?;
                    frames.push(Frame {
                        cost,
                        untried: costs.len(),
                        count: goals.len().into(),
                        ran_into: u32::MAX,
                    });
                    self.space.expand(key, None, &mut successors)?;
                    successors.merge_twins(width);
                    successors.costs.resize(successors.len(), 1);
                    budget.grow(&mut untried, successors.keys.len())?;
                    untried.extend(&successors.keys);
                    costs.extend(successors.costs.iter().map(|step| frames[depth].cost + step));
                    continue;
                }
            }
            path.truncate(depth * width);
        }
    }
}
