//! Counts the shortest solutions where all moves cost the same and can be undone. A flood gives each
//! state's distance from the starts; going back from the nearest goals, only the states of shortest
//! solutions are then met.

use super::facts::narrowed;
use super::flood::{Course, Flood};
use super::{Floods, Tabled};
use crate::search::Limit;
use crate::search::graph::paths::Cheapest;
use crate::search::graph::queries::count;
use crate::search::graph::space::{Successors, starts};
use crate::search::graph::table::Table;
use crate::search::job::{Finding, Job};

impl Tabled<'_> {
    /// `None` if the moves do not suit this method.
    pub(super) fn count_shortest(&mut self, job: &mut Job, floods: &mut Floods) -> Option<Finding> {
        self.with_two_way_course(job.budget, |space, course| match course.menu.width {
            1 => space.count_back(job, course, &mut floods.0),
            2 => space.count_back(job, course, &mut floods.1),
            _ => space.count_back(job, course, &mut floods.2),
        })
    }

    fn count_back<const W: usize>(
        &mut self,
        job: &mut Job,
        course: &Course,
        flood: &mut Flood<W>,
    ) -> Finding {
        job.using("count of the ways back from the nearest goals");
        let starts = starts(&job.model, job.budget, self)?;
        flood.begin(course, starts.keys.chunks_exact(W).map(narrowed))?;
        let (mut levels, mut goals, mut first) = (Vec::new(), Vec::new(), 0);
        let mut meter = course.budget.meter(1 << 14);
        while goals.is_empty() {
            if flood.is_level_complete() && first < flood.nodes.len() {
                levels.push((flood.nodes.len() - first) as u64);
                self.find_goals(flood, first, &mut goals);
                first = flood.nodes.len();
                continue;
            }
            let Some(fresh) = self.advance(flood, course)? else { return Ok(None) };
            course.budget.prove(flood.cost);
            meter.add((flood.nodes.len() - fresh) as u64)?;
        }
        let (left_to_pay, mut ends) = (&distances(flood, &levels, course)?, Successors::default());
        for index in goals {
            ends.push(&flood.nodes[index].key.0, 0);
        }
        count(
            job,
            &mut Cheapest { space: self, left_to_pay, is_backwards: true },
            ends,
            Some(flood.cost),
            true,
        )
    }
}

/// What it cost to reach a state of the flood's first levels, which have these numbers of nodes.
pub(super) fn distances<const W: usize>(
    flood: &Flood<W>,
    levels: &[u64],
    course: &Course,
) -> Result<impl Fn(&[u64]) -> Option<u64> + use<W>, Limit> {
    let (mut table, mut nodes) = (Table::<_, u32>::default(), &flood.nodes[..]);
    table.make_room(levels.iter().sum::<u64>() as usize, course.budget)?;
    let mut meter = course.budget.meter(256);
    for (&count, level) in levels.iter().zip(0..) {
        for batch in nodes.split_off(..count as usize).unwrap_or_default().chunks(64) {
            meter.pause()?;
            for node in batch {
                table.prefetch(node.key);
            }
            for node in batch {
                *table.entry(node.key).0 = level;
            }
        }
    }
    let step = course.step.unwrap_or(1);
    Ok(move |key: &[u64]| table.get(narrowed(key)).map(|level| u64::from(level) * step))
}
