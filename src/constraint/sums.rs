//! Bounds weighted items more closely, by the exactly-one items among their options.
//!
//! Such a group brings the weight of just one of its options, so at least its lightest and at most
//! its heaviest that is not out. An option goes if even the other groups' extremes cannot make up
//! for it.

use super::assignment::{Assignment, Clash, Status};
use super::problem::{Entry, Problem};
use crate::search::lists::Lists;

/// A weighted item, cut into parts.
struct Sum {
    item: u32,
    /// Disjoint; each has exactly one of its options chosen. Some of those may weigh nothing.
    groups: Lists<Entry>,
    others: Vec<Entry>,
}

pub struct Sums {
    sums: Vec<Sum>,
    /// The lightest and heaviest of each group of one sum.
    extremes: Vec<(i64, i64)>,
}

impl Sum {
    /// `weights` is all zero before and after.
    fn of(problem: &Problem, item: u32, weights: &mut [i32]) -> Option<Self> {
        let members = &problem.members[item];
        for member in members {
            weights[member.index as usize] = member.weight;
        }
        let (mut groups, mut others) = (Lists::new(), Vec::new());
        let mut grouped = hashbrown::HashSet::new();
        for &member in members {
            let suits = |&group: &u32| {
                let options = || problem.members[group].iter().map(|option| option.index);
                problem.items[group as usize].is_exactly_one()
                    && options().all(|option| !grouped.contains(&option))
                    && 2 * options().filter(|&option| weights[option as usize] != 0).count()
                        > options().len()
            };
            if let Some(group) =
                problem.entries[member.index].iter().map(|entry| entry.index).find(suits)
            {
                let weighed =
                    |&Entry { index, .. }: &Entry| Entry { index, weight: weights[index as usize] };
                groups.push(&problem.members[group].iter().map(weighed).collect::<Vec<_>>());
                grouped.extend(problem.members[group].iter().map(|option| option.index));
            }
        }
        for &member in members {
            weights[member.index as usize] = 0;
            others.extend((!grouped.contains(&member.index)).then_some(member));
        }
        (groups.len() > 0).then_some(Self { item, groups, others })
    }

    fn narrow(
        &self,
        state: &mut Assignment,
        (low, high): (i64, i64),
        extremes: &mut Vec<(i64, i64)>,
    ) -> Result<(), Clash> {
        if state.slacks[self.item as usize].open == 0 {
            return Ok(());
        }
        state.work += (self.groups.total() + self.others.len()) as u64;
        let status = |option: &Entry| state.statuses[option.index as usize];
        extremes.clear();
        extremes.extend((0..self.groups.len()).map(|group| {
            let left = self.groups[group].iter().filter(|option| status(option) != Status::Out);
            let (least, most) =
                left.fold((i32::MAX, i32::MIN), |(a, b), o| (o.weight.min(a), o.weight.max(b)));
            (least.into(), most.into())
        }));
        let others =
            self.others.iter().map(|option| match (status(option), i64::from(option.weight)) {
                (Status::In, weight) => (weight, weight),
                (Status::Open, weight) => (weight.min(0), weight.max(0)),
                (Status::Out, _) => (0, 0),
            });
        let (least, most) =
            others.chain(extremes.iter().copied()).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        let (room, spare) = (high - least, most - low);
        if room < 0 || spare < 0 {
            return Err(self.item);
        }
        for (group, &(lightest, heaviest)) in
            (0..).zip(&*extremes).filter(|(_, e)| e.1 - e.0 > room.min(spare))
        {
            for &Entry { index, weight } in &self.groups[group] {
                if state.is_open(index)
                    && !(heaviest - spare..=lightest + room).contains(&weight.into())
                {
                    state.decide(index, false);
                }
            }
        }
        Ok(())
    }
}

impl Sums {
    pub fn new(problem: &Problem) -> Self {
        let mut weights = vec![0; problem.options.len()];
        let weighted = problem.each_item().filter(|(_, item)| !item.counts());
        let sums = weighted.filter_map(|(id, _)| Sum::of(problem, id, &mut weights)).collect();
        Self { sums, extremes: Vec::new() }
    }

    /// Decides all that the items and the sums force. `floor` replaces the score's lower bound.
    pub fn propagate(
        &mut self,
        problem: &Problem,
        state: &mut Assignment,
        floor: Option<i64>,
    ) -> Result<(), Clash> {
        state.propagate()?;
        let mut quiet = 0;
        for sum in self.sums.iter().cycle() {
            if quiet == self.sums.len() {
                break;
            }
            let (item, decided) = (&problem.items[sum.item as usize], state.trail.len());
            let is_score = problem.score().is_some_and(|score| score.0 == sum.item);
            let low = floor.filter(|_| is_score).unwrap_or(item.low);
            sum.narrow(state, (low, item.high), &mut self.extremes)?;
            quiet = if state.trail.len() == decided { quiet + 1 } else { 0 };
            state.propagate()?;
        }
        Ok(())
    }
}
