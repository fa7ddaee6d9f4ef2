//! Dijkstra's search over all states. A cheapest way to a state never repeats one, so the states
//! that it reaches are exactly those in which some solution could end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use num_bigint::BigUint;
use smallvec::SmallVec;

use super::{Offer, for_each_start, meter, reserve_growth, successors};
use crate::model::{Model, Position, State};
use crate::search::job::{Finding, Halt, Job, counted};
use crate::search::replay::{Hop, Route};

struct Reached {
    cost: u64,
    /// The states just before this one on its cheapest ways; the first is the one found first.
    parents: SmallVec<[usize; 2]>,
}

#[derive(Default)]
struct Search {
    states: IndexMap<State, Reached, foldhash::fast::FixedState>,
    open: BinaryHeap<Reverse<(u64, usize)>>,
}

impl Search {
    fn reach(
        &mut self,
        job: &Job,
        state: State,
        cost: u64,
        parent: Option<usize>,
    ) -> Result<(), Halt> {
        reserve_growth(
            job.budget,
            self.states.len(),
            self.states.capacity(),
            size_of::<State>() / 2,
        )?;
        let entry = self.states.entry(state);
        let index = entry.index();
        let reached = entry.or_insert(Reached { cost: u64::MAX, parents: SmallVec::new() });
        if cost < reached.cost {
            *reached = Reached { cost, parents: parent.into_iter().collect() };
            self.open.push(Reverse((cost, index)));
        } else if cost == reached.cost && !reached.parents.is_empty() {
            reached.parents.extend(parent);
        }
        Ok(())
    }

    /// Takes up each state, cheapest first, until `visit` says to stop.
    fn run(
        &mut self,
        job: &mut Job,
        mut visit: impl FnMut(&Self, &mut Job, &mut Position, usize) -> Result<bool, Halt>,
    ) -> Result<(), Halt> {
        let (model, budget) = (job.model, job.budget);
        for_each_start(&model, budget, &mut |start| {
            self.reach(job, start.state(), 0, None).map(|()| true)
        })?;
        let (mut position, mut meter) = (Position::new(&model), meter(&model, budget));
        let (breadth, mut goal_seen) = (model.breadth(), false);
        while let Some(Reverse((cost, index))) = self.open.pop() {
            if cost > self.states[index].cost {
                continue;
            }
            position.load(&self.states.keys()[index]);
            if !goal_seen {
                budget.prove(cost);
                goal_seen = position.is_goal();
            }
            meter.tick()?;
            if !visit(self, job, &mut position, index)? {
                break;
            }
            for (played, state) in successors(breadth, &mut position, budget)? {
                self.reach(job, state, cost + played.cost, Some(index))?;
            }
        }
        Ok(())
    }

    /// The route through some states, given from the last to the first.
    fn route(&self, model: &Model, backwards: impl Iterator<Item = usize>) -> Route {
        let mut states: Vec<&State> =
            backwards.filter_map(|index| Some(self.states.get_index(index)?.0)).collect();
        states.reverse();
        let mut position = Position::new(model);
        let hops = states.windows(2).flat_map(|pair| {
            position.load(pair[0]);
            let moves = position.successors(|_, _| {}).into_iter();
            moves
                .filter(|(_, state)| state == pair[1])
                .map(|(played, state)| Hop::of(&played, &state))
        });
        Route::from_state(states[0], hops.collect())
    }

    /// Emits every cheapest way to `goal`.
    fn emit_all(&self, job: &mut Job, goal: usize) -> Result<(), Halt> {
        let model = job.model;
        // From the goal backwards: each state, and how many of its parents have been tried.
        let mut path = vec![(goal, 0)];
        while let Some((index, tried)) = path.last_mut() {
            let parents = &self.states[*index].parents;
            *tried += 1;
            if let Some(&parent) = parents.get(*tried - 1) {
                path.push((parent, 0));
                continue;
            }
            if parents.is_empty() {
                job.budget.spend(0)?;
                job.emit(|| self.route(&model, path.iter().map(|step| step.0)))?;
            }
            path.pop();
        }
        Ok(())
    }
}

/// Offers every goal state that can be reached, cheapest first.
pub(super) fn goals(job: &mut Job, offer: &mut Offer) -> Result<(), Halt> {
    let model = job.model;
    Search::default().run(job, |search, job, position, index| {
        let first_parent = |&index: &usize| search.states[index].parents.first().copied();
        let route = || search.route(&model, std::iter::successors(Some(index), first_parent));
        Ok(!position.is_goal() || offer(job, position, search.states[index].cost, &route)?)
    })
}

/// `all shortest` and `count shortest`. Every move costs something, so a state's parents are all
/// taken up before it is.
pub(super) fn count(job: &mut Job) -> Finding {
    let (mut ways, mut total, mut least) = (Vec::<BigUint>::new(), BigUint::ZERO, None);
    Search::default().run(job, |search, job, position, index| {
        let Reached { cost, parents } = &search.states[index];
        if least.is_some_and(|least| *cost > least) {
            return Ok(false);
        }
        ways.resize(search.states.len(), BigUint::ZERO);
        ways[index] = parents.iter().map(|&parent| &ways[parent]).sum::<BigUint>()
            + u8::from(parents.is_empty());
        if position.is_goal() {
            least = Some(*cost);
            total += &ways[index];
            if job.wants_routes() {
                search.emit_all(job, index)?;
            }
        }
        Ok(true)
    })?;
    Ok(counted(total, least))
}
