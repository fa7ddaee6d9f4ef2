//! The moves of a lone piece as operator schemas: a small pattern that repeats at every place on
//! the board, however large that is.
//!
//! A plane is all of a state but its place. An edge leads from one plane to another, a fixed
//! offset away, at a fixed cost, wherever its mask holds. A slide or a wander passes for nothing
//! through a plane of its own, on which the piece is under way, and is judged and paid for as it
//! stops. Long moves that few places allow are left out of the pattern, as [`Portals`].

mod cases;
mod mask;
mod portals;
mod states;

use std::ops::Range;

use indexmap::IndexMap;

use self::cases::{Assumptions, Sight, Splitter, certain};
pub use self::mask::{ALWAYS, Extent, Formula, Layer, Mask, Masks, NEVER};
pub use self::portals::Portals;
use self::portals::{Site, Witness};
pub use self::states::{Planes, obstacle, starts};
use crate::board::Offset;
use crate::model::{Action, FormId, Gait, Model, Motion, Reads, Scene, Term, VarSlot};

const MAX_PLANES: usize = 256;
const MAX_EDGES: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Plane {
    pub form: FormId,
    pub numbers: Vec<i64>,
    /// The transitions that the piece is repeating, among those that leave its form.
    pub under_way: Option<Range<usize>>,
}

/// A plane and a place: the middle of the box round the piece, which a turn moves least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    pub plane: usize,
    pub at: Offset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub by: Offset,
    pub cost: u64,
}

pub struct Schemas {
    pub planes: Planes,
    /// Each with a mask on the place that it leads to.
    pub edges: IndexMap<Edge, Mask, foldhash::fast::FixedState>,
    /// For each plane, where its states exist, and where they are goals.
    pub exists: Vec<Mask>,
    pub goals: Vec<Mask>,
    /// For each plane, where its states are goals or may have portals.
    pub watched: Vec<Mask>,
    pub masks: Masks,
    pub assumptions: Assumptions,
    sites: Vec<Site>,
}

/// Where a piece's place lies from its anchor.
fn middle(model: &Model, form: FormId) -> Offset {
    let (low, high) = model.mechanics.form(form).shape.bounds();
    Offset::new(high.row / 2, (low.column + high.column).div_euclid(2))
}

impl Schemas {
    /// The `known` planes keep their indices. With a `flat_cost`, every move costs just that. A set
    /// of cells is rare if it has fewer than `rare`.
    pub fn new(model: &Model, known: &Planes, flat_cost: Option<u64>, rare: u32) -> Option<Self> {
        let mut builder = Builder {
            model: *model,
            flat_cost,
            splitter: Splitter::new(model, rare),
            planes: known.clone(),
            edges: IndexMap::default(),
            sites: Vec::new(),
        };
        let (mut exists, mut goals) = (Vec::new(), Vec::new());
        while let Some(plane) = builder.planes.get_index(exists.len()).cloned() {
            builder.edges_from(exists.len(), &plane)?;
            let (exist, goal) = builder.states_of(&plane)?;
            exists.push(exist);
            goals.push(goal);
        }
        let Builder { splitter, planes, edges, sites, .. } = builder;
        let (Splitter { mut masks, assumptions, .. }, mut watched) = (splitter, goals.clone());
        for site in &sites {
            let Witness { cells, lacks, at } = site.witness;
            let (has, on_grid) = (masks.has(Layer::Fixed(cells), at), masks.has(Layer::Grid, at));
            let here = if lacks { masks.and_not(on_grid, has) } else { has };
            watched[site.plane] = masks.or(watched[site.plane], here);
        }
        let schemas = Self { planes, edges, exists, goals, watched, masks, assumptions, sites };
        (schemas.planes.len() <= MAX_PLANES).then_some(schemas)
    }
}

struct Builder<'a> {
    model: Model<'a>,
    flat_cost: Option<u64>,
    splitter: Splitter<'a>,
    planes: Planes,
    edges: IndexMap<Edge, Mask, foldhash::fast::FixedState>,
    sites: Vec<Site>,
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

    fn states_of(&mut self, plane: &Plane) -> Option<(Mask, Mask)> {
        let cells = self.cells(plane.form);
        let fits = self.splitter.masks.all_floor(cells.iter().copied());
        if plane.under_way.is_some() {
            return Some((fits, NEVER));
        }
        let sight = Sight { piece: Some(cells), ..self.sight(plane) };
        Some((
            self.unpruned(fits, true, &sight)?,
            self.splitter.truth(&self.model.logic.goal, &sight)?,
        ))
    }

    /// Narrows a mask by the prune rules that are about states, or by the others.
    fn unpruned(&mut self, mask: Mask, of_states: bool, sight: &Sight) -> Option<Mask> {
        let rules = self.model.logic.prunes.iter();
        rules
            .filter(|rule| (rule.on_starts && !rule.reads.intersects(Reads::MOVE)) == of_states)
            .try_fold(mask, |mask, rule| {
                let pruned = self.splitter.truth(&rule.condition, sight)?;
                Some(self.splitter.masks.and_not(mask, pruned))
            })
    }

    fn edges_from(&mut self, from: usize, plane: &Plane) -> Option<()> {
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
        let ahead = match transition.motion {
            Motion::Step(by) if model.logic.moves[transition.rule].gait() != Gait::Wander => {
                lacking(&to.iter().map(|&cell| cell + by).collect::<Vec<_>>(), &to)
            }
            _ => Vec::new(),
        };
        let sight = Sight {
            entered: Some(lacking(&to, &from)),
            ahead: Some(ahead),
            piece: Some(from.clone()),
            from: Some(from),
            to: Some(to),
            ..self.sight(plane)
        };
        let by = -(origin + middle(&model, plane.form));
        Attempt { rule: transition.rule, form, by, allowed, sight }
    }

    /// Ends a slide or a wander, of which `step` is one step.
    fn stop(&mut self, from: usize, plane: &Plane, index: usize, step: Attempt) -> Option<()> {
        let mut allowed = ALWAYS;
        if !matches!(self.model.logic.moves[step.rule].gait(), Gait::Slide | Gait::Wander) {
            let anchor = -middle(&self.model, plane.form);
            let needs = self.model.mechanics.transitions[index].needs.iter();
            let goes_on = self.splitter.masks.all_floor(needs.map(|&need| anchor + need));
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
            (outcomes.len() <= MAX_PLANES).then_some(())?;
        }
        let costs = match self.flat_cost {
            Some(flat_cost) => certain(flat_cost as i64),
            None => splitter.number(&rule.cost, sight)?,
        };
        for (numbers, mask) in outcomes {
            let plane = Plane { form, numbers, under_way: None };
            let Sight { scene, kind, .. } = self.sight(&plane);
            let after = Sight { scene, kind, piece: Some(self.cells(form)), ..sight.clone() };
            let mask = self.unpruned(mask, false, &after)?;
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
        let is_small = self.planes.len() <= MAX_PLANES && self.edges.len() <= MAX_EDGES;
        (is_small && self.splitter.has_room()).then_some(())
    }
}
