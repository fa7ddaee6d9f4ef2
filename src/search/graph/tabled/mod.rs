//! The space of a puzzle that is small enough for all its moves to be listed beforehand. A state
//! is then a set of facts, and a move toggles some of them.

mod chart;
mod condition;
mod dial;
mod facts;
mod flood;
mod guards;
mod listing;
mod menu;
mod mirrors;
mod search;
mod sequels;
mod shortest;

use std::rc::Rc;

use condition::Condition;
use facts::{Facts, Mask, mask};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};
use flood::{Course, Flood};
use listing::{FORESEEABLE, Listed, Lister, is_foreseeable};
use menu::{Menu, ROW_MOVES, allowed};
use mirrors::Mirrors;
use sequels::{Sequels, Watched};

use super::queries::{self, asks_for_cost};
use super::referee::{Referee, referee};
use super::space::{Fired, Space, Successors, starts};
use super::stride::Stride;
use crate::board::{Bits, Words};
use crate::model::{Model, Reads, State, Truth, Value};
use crate::search::job::{Finding, Job};

/// The buffers that are kept from board to board, for each width of state.
#[derive(Default)]
pub(in crate::search) struct Floods(Flood<1>, Flood<2>, Flood<4>);

pub(in crate::search) struct Tabled<'a> {
    model: Model<'a>,
    facts: Facts,
    menu: Rc<Menu>,
    referee: Box<dyn Referee + 'a>,
    goal: Condition,
    /// The prune rules on states: the placements that no move leads to, and what is left to check.
    forbidden: Mask,
    survives: Option<Condition>,
    /// The facts that `survives` depends on.
    watched: Mask,
    /// The prune rules that look at a move and at other pieces.
    guarding_prunes: Vec<usize>,
    fired: Fired,
}

impl<'a> Tabled<'a> {
    pub fn new(model: &Model<'a>) -> Option<Self> {
        let logic = model.logic;
        let (early, late): (Vec<_>, Vec<_>) = (0..logic.prunes.len())
            .partition(|&index| FORESEEABLE.contains(logic.prunes[index].reads));
        let judges_states = |&index: &usize| {
            logic.prunes[index].on_starts && !logic.prunes[index].reads.intersects(Reads::MOVE)
        };
        let (late, guarding_prunes): (Vec<_>, Vec<_>) = late.into_iter().partition(judges_states);
        let late = late.into_iter().map(|index| &logic.prunes[index]);
        let can_be_listed = Facts::suits(model)
            && !logic.tracks.trail
            && logic.tracks.spelled.is_none()
            && logic.moves.iter().all(|rule| is_foreseeable(rule, model))
            && Facts::targets_are_constant(model);
        if !can_be_listed {
            return None;
        }
        let mut referee = referee(model);
        let strides: Vec<_> = model
            .mechanics
            .transitions
            .iter()
            .map(|change| Stride::new(change, model.size()))
            .collect();
        let facts = Facts::new(model, &strides, &mut *referee)?;
        let survives = Truth::all(late.map(|rule| rule.condition.clone().negated()));
        let survives = Condition::new(&survives, model, &facts, &mut *referee);
        let forbidden = survives.none_of & facts.placements();
        let survives =
            (!survives.only_forbids() || forbidden != survives.none_of).then_some(survives);
        let watched =
            survives.as_ref().map(|rules| rules.watched(model, &facts)).unwrap_or_default();
        let goal = Condition::new(&logic.goal, model, &facts, &mut *referee);
        let mut lister = Lister {
            model,
            facts: &facts,
            strides: &strides,
            referee: &mut *referee,
            prunes: &early,
            forbidden,
            guards_all: !guarding_prunes.is_empty(),
        };
        let menu = Menu::new(lister.list()?, &facts).into();
        Some(Self {
            model: *model,
            facts,
            menu,
            referee,
            goal,
            forbidden,
            survives,
            watched,
            guarding_prunes,
            fired: Fired::none(model),
        })
    }

    pub(super) fn solve(&mut self, job: &mut Job, floods: &mut Floods) -> Finding {
        if queries::suits_a_flood(&self.model) {
            return self.flood(job, floods);
        }
        let counted =
            asks_for_cost(&self.model.logic.query).then(|| self.count_shortest(job, floods));
        counted.flatten().unwrap_or_else(|| queries::answer(job, self))
    }

    /// For `any`, `shortest`, `most`, `least` and `by`.
    fn flood(&mut self, job: &mut Job, floods: &mut Floods) -> Finding {
        let starts = starts(&job.model, job.budget, self)?;
        let step = if asks_for_cost(&job.model.logic.query) { self.even_cost() } else { Some(1) };
        let mirrors = &Mirrors::new(&self.model, &self.facts, self.width());
        let (menu, sequels) = (Rc::clone(&self.menu), self.sequels(step, mirrors));
        let course = Course {
            menu: &menu,
            sequels: &sequels,
            mirrors,
            budget: job.budget,
            step,
            keeps_nodes: job.wants_routes(),
        };
        job.using(if step.is_some() { "breadth-first flood" } else { "cheapest-first flood" });
        if self.may_reorder(step) {
            job.using("one order for moves that commute");
        }
        if !mirrors.is_empty() {
            job.using("mirror images as one state");
        }
        match menu.width {
            1 => search::answer(job, self, &course, &mut floods.0, &starts),
            2 => search::answer(job, self, &course, &mut floods.1, &starts),
            _ => search::answer(job, self, &course, &mut floods.2, &starts),
        }
    }

    /// What every move costs, if that is the same and not 0.
    fn even_cost(&self) -> Option<u64> {
        let cost = self.menu.moves.first().map_or(1, |listed| listed.cost);
        (cost > 0 && self.menu.moves.iter().all(|listed| listed.cost == cost)).then_some(cost)
    }

    fn may_reorder(&self, step: Option<u64>) -> bool {
        step.is_some() || self.menu.moves.iter().all(|listed| listed.cost > 0)
    }

    fn sequels(&self, step: Option<u64>, mirrors: &Mirrors) -> Sequels {
        let logic = self.model.logic;
        let whens = logic.moves.iter().map(|rule| &rule.when);
        let asked =
            whens.chain(self.guarding_prunes.iter().map(|&index| &logic.prunes[index].condition));
        let by_guards =
            asked.fold(Mask::default(), |all, part| all | self.facts.read_by(&self.model, part));
        let watched =
            self.may_reorder(step).then_some(Watched { by_prunes: self.watched, by_guards });
        Sequels::new(&self.model, &self.facts, &self.menu, mirrors, watched)
    }

    /// Whether the prune rules leave a state that a listed move leads to.
    fn exists(&mut self, key: Mask) -> bool {
        self.survives.as_ref().is_none_or(|rules| rules.holds(key, &self.facts, &mut *self.referee))
    }
}

impl Space for Tabled<'_> {
    fn width(&self) -> usize {
        self.menu.width
    }

    fn pace(&self) -> u32 {
        2048
    }

    fn pack(&mut self, state: &State) -> Vec<u64> {
        self.facts.pack(state).0[..self.width()].to_vec()
    }

    fn unpack(&self, key: &[u64]) -> State {
        self.facts.unpack(mask(key))
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        self.goal.holds(mask(key), &self.facts, &mut *self.referee)
    }

    fn measure(&mut self, key: &[u64]) -> Vec<Value> {
        self.facts.show(mask(key), &mut *self.referee);
        self.referee.measure()
    }

    fn expand(&mut self, key: &[u64], moves: &mut Successors) {
        for page in 0..self.menu.pages() {
            let tables = self.menu.tables(page);
            let row = dispatch!(self.menu.level, simd => allowed(tables, key, u64x8::splat(simd, !0)).into());
            for index in Words::<8>(row).cells() {
                let index = page * ROW_MOVES + index as usize;
                if !self.menu.guards.is_empty() && !self.passes(index, mask(key)) {
                    continue;
                }
                let Listed { ref toggles, cost, rule, .. } = self.menu.moves[index];
                let next = moves.push(key, cost);
                next.iter_mut().zip(toggles.0).for_each(|(word, toggles)| *word ^= toggles);
                if (!self.menu.uses_dial() || self.menu.turn(index, next))
                    && (self.survives.is_none() || self.exists(mask(next)))
                {
                    self.fired.moves[rule] = true;
                } else {
                    moves.truncate(moves.len() - 1, key.len());
                }
            }
        }
    }

    /// The prune rules leave no trace here.
    fn fired(&self) -> Fired {
        self.fired.clone()
    }
}
