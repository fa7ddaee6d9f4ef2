//! Searches from the start and from the goals until the two searches meet on a cheapest solution.
//!
//! Each takes states in the order of twice their cost, plus the bound on what lies ahead, less the
//! bound on what lies behind (Sadhukhan's BAE*). As both bounds are consistent, this is Dijkstra's
//! method from both ends on reweighted moves: no solution that is still unknown costs less than
//! half the sum of the two least priorities. That holds too if only some cheapest solution is left
//! to the forward search, as long as the backward search is denied none.

use super::corral;
use super::course::Play;
use super::dead_groups::DeadGroups;
use super::estimate::{Estimate, Sides};
use super::floor::{single, subsets};
use super::queue::Queue;
use super::space::{BACKWARDS, Child, FORWARDS, Space, State};
use super::yard::Spot;
use crate::board::{Bits, Words};
use crate::search::graph::arithmetic::binomial;
use crate::search::graph::table::Table;
use crate::search::{Budget, Limit};

/// With more ways for the loads to end, the search only goes forwards.
const MAX_GOALS: usize = 1 << 12;
/// Sixteenths of a state to expand for each group that would be examined. Tests have tiny boards.
const PATIENCE: u64 = if cfg!(test) { 1 } else { 32 };
/// A cost past this could overflow a priority.
const MAX_SPENT: u32 = 1 << 29;

/// For each direction, one more than the least known cost of getting to a state, or 0.
pub(super) type Labels<const W: usize> = Table<State<W>, [u32; 2]>;

/// The rules that are left as predicates on the loads.
pub(super) trait Predicates<const W: usize> {
    fn has_prunes(&self) -> bool;
    fn admit(&mut self, loads: Words<W>) -> bool;
    fn accept(&mut self, loads: Words<W>) -> bool;
}

pub(super) struct Meeting<'a, const W: usize> {
    space: &'a Space<'a, W>,
    budget: &'a Budget<'a>,
    predicates: &'a mut dyn Predicates<W>,
    /// Whether any solution will do, so that the search may be greedy.
    is_greedy: bool,
    pub is_two_sided: bool,
    pub uses_corrals: bool,
    sides: Sides,
    estimates: [Estimate; 2],
    dead: [DeadGroups<W>; 2],
    pub group_size: usize,
    queues: [Queue<W>; 2],
    pub labels: Labels<W>,
    /// The cheapest solution so far, and a state on it that both directions know or that is a goal.
    best: Option<(u32, State<W>)>,
    rows: Vec<u32>,
    children: Vec<Child<'a, W>>,
}

impl<'a, const W: usize> Meeting<'a, W> {
    pub fn new(
        space: &'a Space<'a, W>,
        predicates: &'a mut dyn Predicates<W>,
        is_greedy: bool,
        budget: &'a Budget<'a>,
    ) -> Self {
        let yard = space.yard;
        let sides = Sides::new(&space.loose_floor, yard.live);
        Self {
            uses_corrals: space.walks_free()
                && !predicates.has_prunes()
                && corral::applies(&space.floor, &space.courses[FORWARDS]),
            space,
            budget,
            predicates,
            is_greedy,
            is_two_sided: false,
            estimates: space
                .courses
                .each_ref()
                .map(|course| Estimate::new(course, &sides, yard.loads.len())),
            sides,
            dead: [(); 2].map(|()| DeadGroups::new(yard.live)),
            group_size: 1,
            queues: Default::default(),
            labels: Labels::default(),
            best: None,
            rows: Vec::new(),
            children: Vec::new(),
        }
    }

    /// The least cost and a state on the way. `step` divides the difference of any two solutions.
    pub fn run(&mut self, step: u32) -> Result<Option<(u32, State<W>)>, Limit> {
        let (loads, agent) = self.space.start();
        let region = self.space.floor.region(agent, loads);
        let start =
            self.space.state(loads, if self.space.walks_free() { region } else { single(agent) });
        self.seed_goals()?;
        self.seed(FORWARDS, start, 0)?;
        let (mut meter, mut expanded) = (self.budget.meter(512), 0);
        let mut next_growth = self.price_of_growth();
        loop {
            let least = self.queues.each_ref().map(Queue::least);
            let sum = match least {
                [Some(forwards), Some(backwards)] => forwards + backwards,
                [Some(forwards), None] if !self.is_two_sided || expanded == 0 => forwards,
                _ => break,
            };
            // The backward search may not know the start, so that is expanded first.
            let bound =
                if self.is_greedy || expanded == 0 { 0 } else { (sum.max(0) as u32).div_ceil(2) };
            if self
                .best
                .is_some_and(|(cost, _)| self.is_greedy || cost < bound + step && expanded > 0)
            {
                break;
            }
            self.budget.prove(u64::from(bound) * self.space.yard.unit);
            let goes_back = self.is_two_sided
                && expanded > 0
                && self.queues[BACKWARDS].burden() < self.queues[FORWARDS].burden();
            self.expand_next(usize::from(goes_back), step)?;
            meter.tick()?;
            expanded += 1;
            if expanded == next_growth {
                self.grow_groups()?;
                next_growth = self.price_of_growth().max(expanded + 1);
            }
        }
        Ok(self.best)
    }

    fn seed_goals(&mut self) -> Result<(), Limit> {
        let (space, end) = (self.space, self.space.courses[FORWARDS].end);
        let goals = subsets(end.targets, space.yard.loads.len(), MAX_GOALS);
        let Some(goals) = goals.filter(|_| end.spare == 0) else { return Ok(()) };
        self.is_two_sided = true;
        for loads in goals {
            if !self.predicates.accept(loads) {
                continue;
            }
            if space.walks_free() {
                for region in space.floor.regions(end.exits, loads) {
                    self.seed(BACKWARDS, space.state(loads, region), 0)?;
                }
                continue;
            }
            for stop in space.stops(loads).cells() {
                if let Some(cost) = space.cost_to_exit(loads, stop) {
                    self.seed(BACKWARDS, space.state(loads, single(stop)), cost)?;
                }
            }
        }
        Ok(())
    }

    fn seed(&mut self, way: usize, state: State<W>, spent: u32) -> Result<(), Limit> {
        self.labels.make_room(1, self.budget)?;
        if let Some(bounds) = self.bounds(Space::unpack(state))
            && self.labels.entry(state).0[way] == 0
        {
            self.enqueue(way, state, spent, bounds)?;
        }
        Ok(())
    }

    /// The bounds on the cost to the goal and to the start, unless one cannot be reached.
    fn bounds(&mut self, (loads, agent): (Words<W>, Spot)) -> Option<[u32; 2]> {
        self.sides.list(loads, agent, &mut self.rows);
        let ahead = self.estimates[FORWARDS].of(&mut self.rows)?;
        Some([
            ahead,
            if self.is_two_sided { self.estimates[BACKWARDS].of(&mut self.rows)? } else { 0 },
        ])
    }

    fn enqueue(
        &mut self,
        way: usize,
        state: State<W>,
        spent: u32,
        bounds: [u32; 2],
    ) -> Result<(), Limit> {
        let labels = self.labels.entry(state).0;
        labels[way] = spent + 1;
        if let Some(rest) = labels[1 - way].checked_sub(1) {
            self.offer(spent + rest, state);
        }
        let [spent_signed, ahead, behind] = [spent, bounds[way], bounds[1 - way]].map(|n| n as i32);
        let priority = match (self.is_greedy, self.is_two_sided) {
            (true, _) => spent_signed + 4 * ahead,
            (false, true) => 2 * spent_signed + ahead - behind,
            (false, false) => 2 * (spent_signed + ahead),
        };
        self.queues[way].push(priority, (state, spent), self.budget)?;
        if spent < MAX_SPENT { Ok(()) } else { Err(Limit::Memory) }
    }

    fn offer(&mut self, cost: u32, state: State<W>) {
        if self.best.is_none_or(|(known, _)| cost < known) {
            self.best = Some((cost, state));
        }
    }

    fn expand_next(&mut self, way: usize, step: u32) -> Result<(), Limit> {
        let (space, (state, spent)) = (self.space, self.queues[way].pop());
        if self.labels.get(state).unwrap_or_default()[way] <= spent {
            return Ok(());
        }
        let ((loads, agent), course) = (Space::unpack(state), &space.courses[way]);
        if way == FORWARDS
            && (loads - course.end.targets).count() <= course.end.spare
            && self.predicates.accept(loads)
            && let Some(rest) = space.cost_to_exit(loads, agent)
        {
            self.offer(spent + rest, state);
        }
        let region = space.floor.region(agent, loads);
        let movers = if self.uses_corrals && way == FORWARDS {
            corral::movers(&space.floor, course, loads, region)
        } else {
            loads
        };
        let (dead, mut children) = (&self.dead[way], std::mem::take(&mut self.children));
        let lives = |play: &Play<W>, next| {
            !course.is_frozen(play.load[1], next) && !dead.have(play.load[1], next, play.agent[1])
        };
        space.children(way, (loads, agent), (movers, region), lives, &mut children);
        let outcome = self.enqueue_children(way, (state, spent), &children, step);
        self.children = children;
        outcome
    }

    fn enqueue_children(
        &mut self,
        way: usize,
        (parent, spent): (State<W>, u32),
        children: &[Child<W>],
        step: u32,
    ) -> Result<(), Limit> {
        self.labels.make_room(children.len(), self.budget)?;
        for child in children {
            self.labels.prefetch(child.state);
        }
        let (loads, agent) = Space::unpack(parent);
        // Children by one shove come together, and have the same bounds.
        let mut judged: Option<(&Play<W>, Option<[u32; 2]>)> = None;
        for &Child { state, play, cost } in children {
            let (known, spent) = (self.labels.get(state).unwrap_or_default()[way], spent + cost);
            if known != 0 && (self.is_greedy || known <= spent + 1) {
                continue;
            }
            if judged.is_none() {
                self.bounds((loads, agent));
            }
            judged = judged.filter(|(last, _)| std::ptr::eq(*last, play));
            let (_, bounds) = *judged.get_or_insert_with(|| (play, self.bounds_after(loads, play)));
            if let Some(bounds) = bounds
                && self.best.is_none_or(|(best, _)| spent + bounds[way] + step <= best)
            {
                self.enqueue(way, state, spent, bounds)?;
            }
        }
        Ok(())
    }

    /// The bounds one shove on from the state that was last given to [`Self::bounds`].
    #[inline(always)]
    fn bounds_after(&mut self, loads: Words<W>, play: &Play<W>) -> Option<[u32; 2]> {
        let rows = [0, 1].map(|at| self.sides.row(play.load[at], play.agent[at]));
        let ahead = self.estimates[FORWARDS].after(rows)?;
        let behind = if self.is_two_sided { self.estimates[BACKWARDS].after(rows)? } else { 0 };
        let is_admitted =
            !self.predicates.has_prunes() || self.predicates.admit(play.applied(loads));
        is_admitted.then_some([ahead, behind])
    }

    /// After how many states the dead groups of the next size are worth finding.
    fn price_of_growth(&self) -> u64 {
        let (yard, size) = (self.space.yard, self.group_size + 1);
        if size >= yard.loads.len() || size > 5 || self.space.courses[FORWARDS].end.spare > 0 {
            return u64::MAX;
        }
        binomial(yard.live, size) as u64 * PATIENCE / 16 + 1
    }

    fn grow_groups(&mut self) -> Result<(), Limit> {
        self.group_size += 1;
        let ground = (&self.space.loose_floor, &self.space.courses);
        DeadGroups::extend(&mut self.dead, self.group_size, ground, self.budget)?;
        for (queue, dead) in self.queues.iter_mut().zip(&self.dead) {
            queue.retain(|state| {
                let (loads, agent) = Space::unpack(state);
                !loads.cells().any(|load| dead.have(load, loads, agent))
            });
        }
        Ok(())
    }
}
