//! Answers the queries that need only one way to each goal, by flooding.

use super::Tabled;
use super::facts::{Mask, mask, narrowed};
use super::flood::{Course, Flood, retain};
use super::mirrors::image;
use crate::board::{Bits, Words};
use crate::model::Query;
use crate::search::Answer;
use crate::search::graph::queries::asks_for_cost;
use crate::search::graph::space::{Space, Successors, route};
use crate::search::job::{Finding, Halt, Job};
use crate::search::plain::Chooser;

pub(super) fn answer<const W: usize>(
    job: &mut Job,
    space: &mut Tabled,
    course: &Course,
    flood: &mut Flood<W>,
    starts: &Successors,
) -> Finding {
    flood.begin(course, starts.keys.chunks_exact(W).map(narrowed))?;
    let wants_one = matches!(job.model.logic.query, Query::Any | Query::Shortest);
    if wants_one
        && course.sequels.is_reversible
        && course.step.is_some()
        && let Some(goal) = space.only_goal()
    {
        job.using("search from both ends");
        return meet(job, space, course, flood, narrowed(&goal.0));
    }
    let mut chooser = Chooser::default();
    let searched = offer_goals(job, space, course, flood, &mut chooser);
    chooser.finish(job, searched)
}

fn offer_goals<const W: usize>(
    job: &mut Job,
    space: &mut Tabled,
    course: &Course,
    flood: &mut Flood<W>,
    chooser: &mut Chooser,
) -> Result<(), Halt> {
    let (model, mut meter) = (job.model, course.budget.meter(1 << 14));
    let (mut fresh, mut goals) = (Some(0), Vec::new());
    while let Some(first) = fresh {
        meter.add((flood.nodes.len() - first) as u64)?;
        if asks_for_cost(&model.logic.query) {
            course.budget.prove(flood.cost);
        }
        space.find_goals(flood, first, &mut goals);
        for index in goals.drain(..) {
            let values = space.measure(&flood.nodes[index].key.0);
            let route = || {
                let keys: Vec<_> = flood.way_back(index).collect();
                route(&model, keys.iter().rev().map(|key| space.unpack(&key.0)))
            };
            if !chooser.offer(job, values, flood.cost, &route)? {
                return Ok(());
            }
        }
        fresh = space.advance(flood, course)?;
    }
    Ok(())
}

/// Grows the side with the smaller front by a whole level. While the sides share no state, a
/// solution is longer than their depths together; so the first state that they share lies in the
/// last level of each, and on a shortest solution.
fn meet<const W: usize>(
    job: &mut Job,
    space: &mut Tabled,
    course: &Course,
    forward: &mut Flood<W>,
    goal: Words<W>,
) -> Finding {
    let (model, mut backward) = (job.model, Flood::default());
    backward.begin(course, std::iter::once(goal))?;
    let mut meter = course.budget.meter(1 << 14);
    let mut middle = forward.first_known(course, &backward.nodes);
    let (mut near, mut far) = (&mut *forward, &mut backward);
    let middle = loop {
        if let Some(middle) = middle {
            break middle;
        }
        if near.is_level_complete() && near.front() > far.front() {
            std::mem::swap(&mut near, &mut far);
        }
        let Some(first) = space.advance(near, course)? else { return Ok(None) };
        if asks_for_cost(&model.logic.query) {
            course.budget.prove(near.cost + far.cost);
        }
        meter.add((near.nodes.len() - first) as u64)?;
        middle = far.first_known(course, &near.nodes[first..]);
    };
    job.emit(|| {
        let way_back = |flood: &Flood<W>| -> Vec<_> {
            let index =
                flood.nodes.iter().rposition(|node| course.mirrors.label(node.key) == middle);
            flood.way_back(index.expect("both sides have the middle")).collect()
        };
        let (first_half, mut second_half) = (way_back(forward), way_back(&backward));
        // The sides may have met in images of each other. The goal is its own image.
        let mut mirrors = course.mirrors.each().iter();
        if let Some(mirror) = mirrors.find(|mirror| image(mirror, second_half[0]) == first_half[0])
        {
            for key in &mut second_half {
                *key = image(mirror, *key);
            }
        }
        let keys = first_half.iter().rev().chain(&second_half[1..]);
        route(&model, keys.map(|key| space.unpack(&key.0)))
    })?;
    Ok(Some(if asks_for_cost(&model.logic.query) {
        Answer::Cost(forward.cost + backward.cost)
    } else {
        Answer::Exists
    }))
}

impl Tabled<'_> {
    /// As [`Flood::advance`], without the states that are pruned.
    pub(super) fn advance<const W: usize>(
        &mut self,
        flood: &mut Flood<W>,
        course: &Course,
    ) -> Result<Option<usize>, Halt> {
        let fresh = flood.advance(course, &mut |index, key| self.passes(index, mask(&key.0)))?;
        if let (Some(first), true) = (fresh, self.survives.is_some()) {
            let watched = narrowed::<W>(&self.watched.0);
            let is_always_asked = self.watched.meets(&self.facts.dial.digits());
            let toggles = course.menu.toggles.as_chunks::<W>().0;
            let kept = retain(&mut flood.nodes[first..], |node| {
                let may_differ =
                    is_always_asked || Words(toggles[node.last as usize]).meets(&watched);
                !may_differ || self.exists(mask(&node.key.0))
            });
            flood.nodes.truncate(first + kept);
        }
        Ok(fresh)
    }

    /// Adds the indices of the goals among the nodes from `first` on.
    pub(super) fn find_goals<const W: usize>(
        &mut self,
        flood: &Flood<W>,
        first: usize,
        goals: &mut Vec<usize>,
    ) {
        let [none_of, all_of] =
            [self.goal.none_of, self.goal.all_of].map(|facts| narrowed::<W>(&facts.0));
        let some_of = self.goal.some_of().map(|facts| narrowed::<W>(&facts.0));
        for (node, index) in flood.nodes[first..].iter().zip(first..) {
            let may_be = ((node.key & none_of) | (all_of - node.key)).is_empty();
            if may_be
                && some_of.is_none_or(|facts| node.key.meets(&facts))
                && self.is_goal(&node.key.0)
            {
                goals.push(index);
            }
        }
    }

    /// The goal state, if the goal leaves no fact open and could be a state.
    fn only_goal(&mut self) -> Option<Mask> {
        let (goal, facts) = (self.goal.all_of, &self.facts);
        let rivals =
            goal.cells().fold(Mask::default(), |all, fact| all | facts.rivals(&self.model, fact));
        let is_whole = (goal | self.goal.none_of | rivals).count() as usize == facts.all.len();
        let is_state = !goal.meets(&(rivals | self.forbidden));
        (is_whole && is_state && self.exists(goal) && self.is_goal(&goal.0)).then_some(goal)
    }
}
