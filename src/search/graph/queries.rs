//! Answers every query on any space of states.

use super::explore::{Found, Order, Visitor, explore};
use super::paths::{Cheapest, Listener, count_paths};
use super::space::{Space, Successors, route, starts};
use super::store::StateId;
use crate::model::{Among, Model, Query, State};
use crate::search::job::{Finding, Halt, Job, counted};
use crate::search::plain::Chooser;

pub(super) fn answer(job: &mut Job, space: &mut dyn Space) -> Finding {
    let (model, budget) = (job.model, job.budget);
    let starts = starts(&model, budget, space)?;
    let order = order(&model);
    match model.logic.query {
        Query::Every { among: Among::All | Among::UpToSymmetry, .. } => {
            job.using("depth-first count that remembers states on no cycle");
            count(job, space, starts, None, false)
        }
        Query::Every { among: Among::Shortest, .. } => {
            job.using("count of the ways through cheapest states");
            let mut goals = Goals { job, chooser: None, least: None };
            let found = explore(space, &starts, order, budget, &mut goals)?;
            let Some(least) = goals.least else { return Ok(None) };
            let left_to_pay =
                |key: &[u64]| least.checked_sub(found.costs[found.store.find(key)? as usize]);
            count(
                job,
                &mut Cheapest { space, left_to_pay: &left_to_pay, is_backwards: false },
                starts,
                Some(least),
                false,
            )
        }
        _ => {
            job.using(match order {
                Order::Cheapest => "cheapest-first search",
                Order::Nearest(_) => "breadth-first search",
                Order::Deepest => "depth-first search",
            });
            let mut chooser = Chooser::default();
            let mut goals = Goals { job, chooser: Some(&mut chooser), least: None };
            let searched = explore(space, &starts, order, budget, &mut goals);
            chooser.finish(job, searched.map(drop))
        }
    }
}

pub(super) fn asks_for_cost(query: &Query) -> bool {
    matches!(query, Query::Shortest | Query::Every { among: Among::Shortest, .. })
}

/// Whether the query needs only one way to each goal, and the states in the order of their costs.
pub(super) fn suits_a_flood(model: &Model) -> bool {
    let counts_ways = matches!(model.logic.query, Query::Every { ref among, .. } if !matches!(among, Among::By { .. }));
    !counts_ways && order(model) != Order::Deepest
}

fn order(model: &Model) -> Order {
    let Model { logic, mechanics, .. } = model;
    let cost = logic.moves[0].cost_range.0;
    // Where moves use something up, solutions tend to be long and all of one length.
    let uses_up = logic.tracks.trail
        || mechanics.transitions.iter().any(|change| change.removes.len() != change.adds.len());
    match logic.query {
        Query::Any if uses_up => Order::Deepest,
        _ if !asks_for_cost(&logic.query) => Order::Nearest(1),
        _ if cost > 0 && logic.moves.iter().all(|rule| rule.cost_range == (cost, cost)) => {
            Order::Nearest(cost)
        }
        _ => Order::Cheapest,
    }
}

/// If `is_backwards`, the paths that are counted lead from the goals to the starts.
pub(super) fn count(
    job: &mut Job,
    space: &mut dyn Space,
    starts: Successors,
    cost: Option<u64>,
    is_backwards: bool,
) -> Finding {
    let (model, budget) = (job.model, job.budget);
    let (mut tally, wants_routes) = (0, job.wants_routes());
    let count = if wants_routes {
        let mut emit = |states: &mut dyn DoubleEndedIterator<Item = State>| {
            tally += 1;
            job.emit(
                || if is_backwards { route(&model, states.rev()) } else { route(&model, states) },
            )
        };
        count_paths(space, starts, budget, Listener::Each(&mut emit))
    } else {
        count_paths(space, starts, budget, Listener::Tally(&mut tally))
    };
    job.known.count_at_least = job.known.count_at_least.max(tally);
    Ok(counted(count?, cost))
}

/// Offers each goal to the chooser. Without one, it stops once the cheapest goals are all settled.
struct Goals<'a, 'j, 's> {
    job: &'a mut Job<'j, 's>,
    chooser: Option<&'a mut Chooser>,
    least: Option<u64>,
}

impl Visitor for Goals<'_, '_, '_> {
    fn settle(&mut self, found: &Found, space: &mut dyn Space, id: StateId) -> Result<bool, Halt> {
        let (model, key, cost) = (self.job.model, found.store.key(id), found.costs[id as usize]);
        if let (None, Some(least)) = (&self.chooser, self.least) {
            return Ok(cost == least);
        }
        if asks_for_cost(&model.logic.query) && cost > self.job.budget.progress().cost_at_least {
            self.job.budget.prove(cost);
        }
        if !space.is_goal(key) {
            return Ok(true);
        }
        self.least = Some(cost);
        let Some(chooser) = &mut self.chooser else { return Ok(true) };
        let values = space.measure(key);
        let route = || route(&model, found.way_to(id).map(|key| space.unpack(key)));
        chooser.offer(self.job, values, cost, &route)
    }
}
