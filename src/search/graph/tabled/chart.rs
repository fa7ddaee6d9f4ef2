//! Charts a whole space by two floods, where all moves cost the same and can be undone: one from
//! the starts, and one from the goals that it found.

use std::rc::Rc;

use super::facts::narrowed;
use super::flood::{Course, Flood};
use super::mirrors::Mirrors;
use super::shortest::distances;
use super::{Floods, Tabled};
use crate::search::Budget;
use crate::search::graph::chart::Chart;
use crate::search::graph::space::{Space, Successors};

use crate::search::job::Halt;

impl Tabled<'_> {
    /// `None` if the moves do not suit this method.
    pub fn chart(
        &mut self,
        starts: &Successors,
        budget: &Budget,
        floods: &mut Floods,
    ) -> Option<Result<Chart, Halt>> {
        self.with_two_way_course(budget, |space, course| match course.menu.width {
            1 => space.flood_both_ways(course, &mut floods.0, starts),
            2 => space.flood_both_ways(course, &mut floods.1, starts),
            _ => space.flood_both_ways(course, &mut floods.2, starts),
        })
    }

    /// Works with a course that keeps every state, if all moves cost the same and can be undone.
    pub(super) fn with_two_way_course<T>(
        &mut self,
        budget: &Budget,
        work: impl FnOnce(&mut Self, &Course) -> T,
    ) -> Option<T> {
        let (step, menu, mirrors) =
            (Some(self.even_cost()?), Rc::clone(&self.menu), &Mirrors::default());
        let sequels = &Some(self.sequels(step, mirrors)).filter(|sequels| sequels.is_reversible)?;
        Some(work(self, &Course { menu: &menu, sequels, mirrors, budget, step, keeps_nodes: true }))
    }

    fn flood_both_ways<const W: usize>(
        &mut self,
        course: &Course,
        flood: &mut Flood<W>,
        starts: &Successors,
    ) -> Result<Chart, Halt> {
        let step = course.step.unwrap_or(1);
        flood.begin(course, starts.keys.chunks_exact(W).map(narrowed))?;
        let depths = self.levels(flood, course, true)?;
        let mut goals = Vec::new();
        self.find_goals(flood, 0, &mut goals);
        let goals: Vec<_> = goals.into_iter().map(|index| flood.nodes[index].key).collect();
        self.note_fired(flood, course)?;

        flood.begin(course, goals.iter().copied())?;
        let levels = self.levels(flood, course, false)?;
        let farthest = flood.nodes.last().map(|node| ((levels.len() as u64 - 1) * step, node.key));
        // Only the levels as far as the first with a start can lie on a shortest solution.
        let mut starts: Vec<_> = starts.keys.chunks_exact(W).map(narrowed::<W>).collect();
        starts.sort_unstable();
        let nearest = flood.nodes.iter().position(|node| starts.binary_search(&node.key).is_ok());
        let mut ends = levels.iter().scan(0, |end, count| {
            *end += count;
            Some(*end as usize)
        });
        let count =
            nearest.and_then(|index| ends.position(|end| index < end)).map_or(0, |level| level + 1);
        let left_to_pay = distances(flood, &levels[..count], course)?;
        Ok(Chart {
            depths,
            goals: goals.len() as u64,
            solvable: flood.nodes.len() as u64,
            hardest: farthest.map(|(cost, key)| (cost, self.unpack(&key.0))),
            left_to_pay: Box::new(left_to_pay),
        })
    }

    /// Floods to the end, and says how many states each level has.
    fn levels<const W: usize>(
        &mut self,
        flood: &mut Flood<W>,
        course: &Course,
        are_new: bool,
    ) -> Result<Vec<u64>, Halt> {
        let (mut levels, mut fresh) = (Vec::new(), Some(0));
        let mut meter = course.budget.meter(if are_new { 1 << 14 } else { 64 });
        while let Some(first) = fresh {
            let (count, level) =
                ((flood.nodes.len() - first) as u64, flood.cost / course.step.unwrap_or(1));
            if count > 0 {
                levels.resize(level as usize + 1, 0);
                levels[level as usize] += count;
            }
            if are_new { meter.add(count) } else { meter.pause() }?;
            fresh = self.advance(flood, course)?;
        }
        Ok(levels)
    }

    /// A rule that found no new state may still have made a move.
    fn note_fired<const W: usize>(
        &mut self,
        flood: &Flood<W>,
        course: &Course,
    ) -> Result<(), Halt> {
        let (mut moves, mut meter) = (Successors::default(), course.budget.meter(4096));
        let mut rules: Vec<usize> = course.menu.moves.iter().map(|listed| listed.rule).collect();
        rules.sort_unstable();
        rules.dedup();
        for node in &flood.nodes {
            if rules.iter().all(|&rule| self.fired.moves[rule]) {
                break;
            }
            meter.pause()?;
            moves.truncate(0, W);
            self.expand(&node.key.0, &mut moves);
        }
        Ok(())
    }
}
