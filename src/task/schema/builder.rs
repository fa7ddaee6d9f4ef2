//! Applies the move rules to one plane, at every place at once.

use hashbrown::HashMap;
use indexmap::IndexMap;

use super::cases::{Sight, Splitter, certain};
use super::portals::{Site, Witness};
use super::{ALWAYS, Edge, Mask, NEVER, Plane, Planes, middle};
use crate::board::Offset;
use crate::model::{Action, Cells, FormId, Gait, Model, Motion, Reads, Scene, Term};
use crate::model::{Transition, VarSlot};

const MAX_TARGETS: usize = 64;
const MAX_OUTCOMES: usize = 256;
const MAX_EDGES: usize = 1 << 16;

pub struct Builder<'a> {
    pub model: Model<'a>,
    pub flat_cost: Option<u64>,
    pub splitter: Splitter<'a>,
    pub planes: &'a mut Planes,
    pub edges: &'a mut IndexMap<Edge, Mask, foldhash::fast::FixedState>,
    pub sites: &'a mut Vec<Site>,
    pub arrivals: &'a mut HashMap<Plane, Mask>,
}

/// A move, apart from its clauses.
struct Attempt {
    rule: usize,
    form: FormId,
    by: Offset,
    /// Where the walls allow it.
    allowed: Mask,
    /// What its clauses see.
    sight: Sight,
}

impl Builder<'_> {
    /// The cells of a piece, from its place.
    fn cells(&self, form: FormId) -> Vec<Offset> {
        self.model.mechanics.form(form).shape.at(-middle(&self.model, form)).collect()
    }

    fn sight(&self, plane: &Plane) -> Sight {
        Sight {
            scene: Scene { numbers: plane.numbers.clone(), ..Scene::default() },
            kind: self.model.mechanics.form(plane.form).kind,
            ..Sight::default()
        }
    }

    pub fn states_of(&mut self, plane: &Plane) -> Option<(Mask, Mask)> {
        let cells = self.cells(plane.form);
        let fits = self.splitter.masks.all_floor(cells.iter().copied());
        if plane.under_way.is_some() {
            return Some((fits, NEVER));
        }
        let sight = Sight { piece: Some(cells), ..self.sight(plane) };
        Some((
            self.unpruned(fits, (true, false), &sight)?,
            self.splitter.truth(&self.model.logic.goal, &sight)?,
        ))
    }

    /// Narrows a mask by the prune rules of one sort: whether they judge states, or else moves,
    /// and whether they look at the move.
    fn unpruned(&mut self, mask: Mask, sort: (bool, bool), sight: &Sight) -> Option<Mask> {
        let rules = self.model.logic.prunes.iter();
        rules
            .filter(|rule| {
                let sees_move = rule.reads.intersects(Reads::MOVE);
                (rule.on_starts && !sees_move, sees_move) == sort
            })
            .try_fold(mask, |mask, rule| {
                let pruned = self.splitter.truth(&rule.condition, sight)?;
                Some(self.splitter.masks.and_not(mask, pruned))
            })
    }

    pub fn edges_from(&mut self, from: usize, plane: &Plane) -> Option<()> {
        let Model { logic, mechanics, .. } = self.model;
        let leaving = &mechanics.leaving[plane.form as usize];
        let rule_of = |index: usize| mechanics.transitions[index].rule;
        for nth in plane.under_way.clone().unwrap_or(0..leaving.len()) {
            if mechanics.transitions[leaving[nth]].removes.len() > 1 {
                continue;
            }
            let attempt = self.attempt(plane, leaving[nth]);
            let repeated = match logic.moves[attempt.rule].gait() {
                Gait::Step => {
                    self.judge(from, &attempt)?;
                    continue;
                }
                Gait::Wander => {
                    let before = |rule| leaving.partition_point(|&index| rule_of(index) < rule);
                    before(attempt.rule)..before(attempt.rule + 1)
                }
                _ => nth..nth + 1,
            };
            let onward = Plane { under_way: Some(repeated), ..plane.clone() };
            self.link(from, onward, attempt.by, 0, attempt.allowed)?;
            if plane.under_way.as_ref().is_some_and(|repeated| repeated.start == nth) {
                self.stop(from, plane, leaving[nth], attempt)?;
            }
        }
        for (rule, written) in logic.moves.iter().enumerate().filter(|_| plane.under_way.is_none())
        {
            let (piece, none) = (Some(self.cells(plane.form)), || Some(Vec::new()));
            let sight = Sight { piece, ahead: none(), ..self.sight(plane) };
            if let Some(targets) = written.action.jump_of(sight.kind) {
                let sight = Sight { from: sight.piece.clone(), ..sight };
                let near = self.splitter.support(targets, &sight);
                if let Some(near) = near.filter(|near| near.len() <= MAX_TARGETS && !logic.wraps) {
                    let mut others = near.into_iter().filter(|&by| by != Offset::ZERO);
                    others.try_for_each(|by| self.jump(from, (rule, targets), by, &sight))?;
                    continue;
                }
                let when = self.splitter.possible(&written.when, &sight);
                let leads = self.splitter.inhabited(targets, &sight);
                let mask = self.splitter.masks.and(when, leads);
                self.leave_out((from, rule), mask, &sight, Offset::ZERO)?;
            } else if matches!(written.action, Action::Stay) {
                let sight = Sight { from: none(), to: none(), entered: none(), ..sight };
                let (form, by) = (plane.form, Offset::ZERO);
                self.judge(from, &Attempt { rule, form, by, allowed: ALWAYS, sight })?;
            }
        }
        Some(())
    }

    /// A jump to one of its targets that lie near the piece.
    fn jump(
        &mut self,
        from: usize,
        (rule, targets): (usize, &Cells),
        by: Offset,
        sight: &Sight,
    ) -> Option<()> {
        let (here, there) = (Some(vec![-by]), Some(vec![Offset::ZERO]));
        let sight = Sight {
            piece: here.clone(),
            from: here,
            to: there.clone(),
            entered: there,
            ..sight.clone()
        };
        let allowed = self.splitter.member(targets, Offset::ZERO, &sight)?;
        self.judge(from, &Attempt { rule, form: self.planes[from].form, by, allowed, sight })
    }

    fn attempt(&mut self, plane: &Plane, index: usize) -> Attempt {
        let model = self.model;
        let transition = &model.mechanics.transitions[index];
        let form = transition.adds[0].form;
        let origin = -(transition.adds[0].at + middle(&model, form));
        let from: Vec<_> = model.mechanics.form(plane.form).shape.at(origin).collect();
        let to = self.cells(form);
        let lacking = |some: &[Offset], others: &[Offset]| -> Vec<Offset> {
            some.iter().copied().filter(|cell| others.binary_search(cell).is_err()).collect()
        };
        let needs: Vec<_> = transition.needs.iter().map(|&need| origin + need).collect();
        // The piece's own cells add nothing, but with them more edges have the same mask.
        let allowed = if lacking(&needs, &to).is_empty() {
            ALWAYS
        } else {
            self.splitter.masks.all_floor([&from[..], &to, &needs].concat())
        };
        let passes = self.lets_pass(transition, origin);
        let allowed = self.splitter.masks.and(allowed, passes);
        let heading = match transition.motion {
            Motion::Step(by) if model.logic.moves[transition.rule].gait() != Gait::Wander => by,
            _ => Offset::ZERO,
        };
        let ahead = lacking(&to.iter().map(|&cell| cell + heading).collect::<Vec<_>>(), &to);
        let sight = Sight {
            entered: Some(lacking(&to, &from)),
            ahead: Some(ahead),
            heading,
            piece: Some(from.clone()),
            from: Some(from),
            to: Some(to),
            ..self.sight(plane)
        };
        let by = -(origin + middle(&model, plane.form));
        Attempt { rule: transition.rule, form, by, allowed, sight }
    }

    /// Holds where no fence stops a transition whose origin is at an offset.
    fn lets_pass(&mut self, transition: &Transition, origin: Offset) -> Mask {
        let (model, mut mask) = (self.model, ALWAYS);
        if model.logic.fences.is_some() {
            for (at, by) in crossings(&model, transition) {
                let is_open = self.splitter.unfenced(origin + at, by);
                mask = self.splitter.masks.and(mask, is_open);
            }
        }
        mask
    }

    /// Ends a slide or a wander, of which `step` is one step.
    fn stop(&mut self, from: usize, plane: &Plane, index: usize, step: Attempt) -> Option<()> {
        let mut allowed = ALWAYS;
        if !matches!(self.model.logic.moves[step.rule].gait(), Gait::Slide | Gait::Wander) {
            let anchor = -middle(&self.model, plane.form);
            let transition = &self.model.mechanics.transitions[index];
            let fits =
                self.splitter.masks.all_floor(transition.needs.iter().map(|&it| anchor + it));
            let passes = self.lets_pass(transition, anchor);
            let goes_on = self.splitter.masks.and(fits, passes);
            allowed = self.splitter.masks.not(goes_on);
        }
        let sight = Sight { piece: None, from: None, entered: None, ..step.sight };
        self.judge(from, &Attempt { by: Offset::ZERO, allowed, sight, ..step })
    }

    /// Adds an edge for each way in which the clauses of a move can come out.
    fn judge(&mut self, from: usize, attempt: &Attempt) -> Option<()> {
        let Attempt { form, by, ref sight, .. } = *attempt;
        let logic = self.model.logic;
        let rule = &logic.moves[attempt.rule];
        let when = self.splitter.truth(&rule.when, sight)?;
        let mask = self.splitter.masks.and(attempt.allowed, when);
        let is_long = by.row.abs() + by.column.abs() > 1;
        if mask == NEVER
            || is_long && self.leave_out((from, attempt.rule), when, sight, by).is_some()
        {
            return Some(());
        }
        let (splitter, mut outcomes) =
            (&mut self.splitter, vec![(sight.scene.numbers.clone(), mask)]);
        for (var, term) in &rule.set {
            let (index, range, cases) = match (logic.vars[*var].slot, term) {
                (VarSlot::Number { index, low, high }, Term::Number(term)) => {
                    (index, low..=high, splitter.number(term, sight)?)
                }
                (VarSlot::Truth { index }, Term::Truth(term)) => {
                    let holds = splitter.truth(term, sight)?;
                    (index, 0..=1, splitter.indicator(holds, 1))
                }
                _ => return None,
            };
            for (mut numbers, mask) in std::mem::take(&mut outcomes) {
                for (&value, &case) in cases.range(range.clone()) {
                    numbers[index] = value;
                    outcomes.push((numbers.clone(), splitter.masks.and(mask, case)));
                }
            }
            outcomes.retain(|outcome| outcome.1 != NEVER);
            (outcomes.len() <= MAX_OUTCOMES).then_some(())?;
        }
        let costs = match self.flat_cost {
            Some(flat_cost) => certain(flat_cost as i64),
            None => splitter.number(&rule.cost, sight)?,
        };
        for (numbers, mask) in outcomes {
            let plane = Plane { form, numbers, under_way: None };
            let Sight { scene, kind, .. } = self.sight(&plane);
            let after = Sight { scene, kind, piece: Some(self.cells(form)), ..sight.clone() };
            if !self.arrivals.contains_key(&plane) {
                let allowed = self.unpruned(ALWAYS, (false, false), &after)?;
                self.arrivals.insert(plane.clone(), allowed);
            }
            let mask = self.splitter.masks.and(mask, self.arrivals[&plane]);
            let mask = self.unpruned(mask, (false, true), &after)?;
            // A case that the checker has ruled out arises at no place.
            for (&cost, &case) in costs.range(0..=rule.cost_range.1.max(1) as i64) {
                let mask = self.splitter.masks.and(mask, case);
                self.link(from, plane.clone(), by, cost as u64, mask)?;
            }
        }
        Some(())
    }

    /// Leaves a move to the portals, if few places have the mask, which is on the place `by` away.
    fn leave_out(
        &mut self,
        (plane, rule): (usize, usize),
        mask: Mask,
        sight: &Sight,
        by: Offset,
    ) -> Option<()> {
        let under: Vec<_> = sight.from.iter().chain(&sight.to).flatten().copied().collect();
        let site = |it: Witness| Site { plane, rule, witness: Witness { at: it.at + by, ..it } };
        self.sites.extend(self.splitter.witnesses(mask, &under)?.into_iter().map(site));
        Some(())
    }

    fn link(&mut self, from: usize, to: Plane, by: Offset, cost: u64, mask: Mask) -> Option<()> {
        if mask != NEVER && (by != Offset::ZERO || self.planes[from] != to) {
            let to = self.planes.insert_full(to).0;
            let known = self.edges.entry(Edge { from, to, by, cost }).or_insert(NEVER);
            *known = self.splitter.masks.or(*known, mask);
        }
        (self.edges.len() <= MAX_EDGES && self.splitter.has_room()).then_some(())
    }
}

/// The steps, from cells at offsets from its origin, in whose way a fence stops a transition.
fn crossings(model: &Model, transition: &Transition) -> Vec<(Offset, Offset)> {
    let shape = &model.mechanics.form(transition.removes[0].form).shape;
    let mut places: Vec<Offset> = shape.offsets().to_vec();
    let mut steps = Vec::new();
    if let Motion::Step(by) = transition.motion {
        steps.extend(places.iter().map(|&at| (at, by)));
        places = shape.at(by).collect();
    } else {
        places.extend(&transition.needs);
        places.sort_unstable();
    }
    let sides = places.iter().flat_map(|&at| [(at, Offset::RIGHT), (at, Offset::DOWN)]);
    steps.extend(sides.filter(|&(at, by)| places.binary_search(&(at + by)).is_ok()));
    steps
}
