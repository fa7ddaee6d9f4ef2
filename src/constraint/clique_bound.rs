//! Bounds what the open options can still bring to an item, by how many of them exclude each other.
//!
//! The open members are split greedily into groups: the members of a counting item, of which only
//! its room can be chosen, or a clique of conflicts, of which only one can. No completion takes
//! more from a group than that many times its greatest weight.

use super::assignment::Assignment;
use super::problem::Problem;

/// Holds the buffer between calls.
#[derive(Clone, Default)]
pub struct CliqueBound {
    /// The weight of each open member that is in no group yet; 0 for every other option.
    loose: Vec<i32>,
    /// An option of the last call's smallest group: a good one to branch on.
    pub scarcest: Option<u32>,
}

impl CliqueBound {
    /// Whether the item can no longer reach its lower bound.
    pub fn falls_short(&mut self, problem: &Problem, state: &mut Assignment, item: u32) -> bool {
        self.loose.resize(problem.options.len(), 0);
        for member in state.open_members(item) {
            self.loose[member.index as usize] = member.weight.max(0);
        }
        let (mut lost, mut work, mut group) = (0, 0, Vec::new());
        let mut fewest = usize::MAX;
        self.scarcest = None;
        for first in problem.members[item].iter().map(|member| member.index) {
            if self.loose[first as usize] > 0 {
                let limit = self.gather(problem, state, (item, first), &mut group, &mut work);
                if group.len() < fewest {
                    (fewest, self.scarcest) = (group.len(), Some(first));
                }
                let weights =
                    group.drain(..).map(|option| std::mem::take(&mut self.loose[option as usize]));
                let (sum, most) = weights.map(i64::from).fold((0, 0), |a, w| (a.0 + w, w.max(a.1)));
                lost += (sum - limit * most).max(0);
            }
        }
        state.work += work;
        lost > state.slacks[item as usize].spare
    }

    /// Fills `group` with loose options, `first` among them, and returns how many can be chosen.
    fn gather(
        &self,
        problem: &Problem,
        state: &Assignment,
        (whole, first): (u32, u32),
        group: &mut Vec<u32>,
        work: &mut u64,
    ) -> i64 {
        let is_loose = |option: &u32| self.loose[*option as usize] > 0;
        group.push(first);
        for other in problem.conflicts[first].iter().copied().filter(is_loose) {
            *work += 4;
            if group[1..].iter().all(|&held| problem.conflicts[held].binary_search(&other).is_ok())
            {
                group.push(other);
            }
        }
        let mut limit = 1;
        for item in problem.entries[first].iter().map(|entry| entry.index) {
            let slack = state.slacks[item as usize];
            let beats = |size: usize| size as i64 * limit > group.len() as i64 * slack.room;
            if item != whole && problem.items[item as usize].counts() && beats(slack.open as usize)
            {
                *work += problem.members[item].len() as u64 / 2;
                let members =
                    problem.members[item].iter().map(|member| member.index).filter(is_loose);
                if beats(members.clone().count()) {
                    group.clear();
                    group.extend(members);
                    limit = slack.room;
                }
            }
        }
        limit
    }
}
