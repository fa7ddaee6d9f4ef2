//! Options decided so far, with everything that the items force, and the way back.
//!
//! Each item knows how far its weight can still rise and fall within its bounds. An option that
//! would take more than is left must go the other way.

use super::problem::{Entry, Fate, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Open,
    In,
    Out,
}

/// How an item stands.
#[derive(Clone, Copy, Debug)]
pub struct Slack {
    /// The upper bound less the least weight that it can still have.
    pub room: i64,
    /// The greatest weight that it can still have less the lower bound.
    pub spare: i64,
    pub open: u32,
    heaviest: i32,
}

#[derive(Clone)]
pub struct Assignment<'a> {
    problem: &'a Problem,
    pub statuses: Vec<Status>,
    pub slacks: Vec<Slack>,
    /// The decided options, in order.
    pub trail: Vec<u32>,
    /// Items that may force something.
    tight: Vec<u32>,
    /// The entries looked at so far: a clock that is the same on every run.
    pub work: u64,
}

/// The item that cannot be kept within its bounds.
pub type Clash = u32;

impl<'a> Assignment<'a> {
    /// Nothing is decided until the first `propagate`.
    pub fn new(problem: &'a Problem) -> Self {
        let slacks = problem.each_item().map(|(id, item)| Slack {
            room: item.high - item.span.0,
            spare: item.span.1 - item.low,
            open: problem.members[id].len() as u32,
            heaviest: item.heaviest as i32,
        });
        Self {
            problem,
            statuses: vec![Status::Open; problem.options.len()],
            slacks: slacks.collect(),
            trail: Vec::new(),
            tight: (0..problem.items.len() as u32).collect(),
            work: 0,
        }
    }

    #[inline]
    pub fn is_open(&self, option: u32) -> bool {
        self.statuses[option as usize] == Status::Open
    }

    /// The open members of an item.
    pub fn open_members(&self, item: u32) -> impl Iterator<Item = Entry> + Clone {
        self.problem.members[item].iter().copied().filter(|member| self.is_open(member.index))
    }

    pub fn chosen(&self) -> Vec<u32> {
        let options = self.problem.option_ids();
        options.filter(|&option| self.statuses[option as usize] == Status::In).collect()
    }

    /// Decides an open option. Those that conflict with a chosen one go at once.
    #[inline]
    pub fn decide(&mut self, option: u32, chosen: bool) {
        self.set(option, chosen);
        if chosen {
            for &other in &self.problem.conflicts[option] {
                if self.is_open(other) {
                    self.set(other, false);
                }
            }
        }
    }

    #[inline(always)]
    fn set(&mut self, option: u32, chosen: bool) {
        self.statuses[option as usize] = if chosen { Status::In } else { Status::Out };
        self.trail.push(option);
        let entries = &self.problem.entries[option];
        self.work += 2 + entries.len() as u64;
        for &Entry { index, weight } in entries {
            let slack = &mut self.slacks[index as usize];
            slack.open -= 1;
            let left = if (weight > 0) == chosen { &mut slack.room } else { &mut slack.spare };
            *left -= i64::from(weight.abs());
            if *left < slack.heaviest.into() && (slack.open > 0 || *left < 0) {
                self.tight.push(index);
            }
        }
    }

    /// Raises an item's lower bound for good.
    pub fn demand(&mut self, item: u32, more: i64) {
        self.slacks[item as usize].spare -= more;
    }

    /// Has the next `propagate` look at an item.
    pub fn recheck(&mut self, item: u32) {
        self.tight.push(item);
    }

    /// Decides all that is forced.
    pub fn propagate(&mut self) -> Result<(), Clash> {
        while let Some(item) = self.tight.pop() {
            let Slack { room, spare, open, heaviest } = self.slacks[item as usize];
            if room < 0 || spare < 0 {
                self.tight.clear();
                return Err(item);
            }
            if open == 0 || room.min(spare) >= heaviest.into() {
                continue;
            }
            let members = &self.problem.members[item];
            self.work += members.len() as u64 / 4;
            for &Entry { index, weight } in members {
                let size = i64::from(weight.abs());
                if self.is_open(index) && size > room.min(spare) {
                    self.decide(index, (weight > 0) != (size > room));
                }
            }
        }
        Ok(())
    }

    /// Takes back all but the first `kept` decisions.
    pub fn rewind(&mut self, kept: usize) {
        for option in self.trail.drain(kept..) {
            let status = std::mem::replace(&mut self.statuses[option as usize], Status::Open);
            for &Entry { index, weight } in &self.problem.entries[option] {
                let slack = &mut self.slacks[index as usize];
                slack.open += 1;
                let rose = (weight > 0) == (status == Status::In);
                *(if rose { &mut slack.room } else { &mut slack.spare }) += i64::from(weight.abs());
            }
        }
    }
}

impl Problem {
    /// The problem without the options that are forced either way. It is rebuilt even if there
    /// are none if `loosened`, so that items that no longer bound anything go.
    pub fn propagated(self, loosened: bool) -> Option<Self> {
        let mut assignment = Assignment::new(&self);
        assignment.propagate().ok()?;
        if assignment.trail.is_empty() && !loosened {
            return Some(self);
        }
        let mut options = Vec::new();
        let fates =
            self.options.iter().zip(&assignment.statuses).map(|(option, status)| match status {
                Status::In => Fate::Laid,
                Status::Out => Fate::Dropped,
                Status::Open => {
                    options.push(*option);
                    Fate::Joins(options.len() as u32 - 1)
                }
            });
        let fates: Vec<_> = fates.collect();
        self.reduced(options, &fates)
    }
}
