//! Guidance where one-cell *boxes* must reach targets, moved by an *agent* or by themselves.

mod assignment;
mod boxes;
mod corral;
mod deadlocks;
mod floor;
mod matching;
mod pushes;
mod walks;

use std::sync::Arc;

use self::boxes::BoxTask;
use self::floor::Spot;
use self::walks::Walks;
use super::GroundTask;
use super::symmetry::Group;
use crate::board::{Bits, Numbering};
use crate::exec::layout::{Encoding, Field};
use crate::model::{FormId, Placement};
use crate::search::space::{AnySpace, Estimator};
use crate::search::{Limit, Reason};
use crate::task::ground::{Ground, Operator};

pub const FORWARDS: usize = 0;
pub const BACKWARDS: usize = 1;

/// What a search gets. The errors say why there is less.
pub struct Pushing<'a> {
    /// For each direction, the bound on what lies ahead, with its deadlocks, and on what lies behind.
    pub estimators: Result<[[Estimator<'a>; 2]; 2], Reason>,
    /// The space in which a walk is part of the move after it, and that of the reversed task.
    pub spaces: Result<(AnySpace<'a>, Option<AnySpace<'a>>), Reason>,
    /// It divides the difference between the costs of any two solutions.
    pub step: u64,
}

/// The cells that pieces can cover, and the agent among them.
struct Scene<'a> {
    task: GroundTask<'a>,
    spots: Numbering,
    /// The only piece of its kind, of one cell, with the field that holds its rank.
    agent: Option<(FormId, Field)>,
}

impl<'a> Scene<'a> {
    fn new(task: GroundTask<'a>) -> Self {
        let (model, layout) = (&task.compiled.model, &task.compiled.layout);
        let covered = task.ground.placements().flat_map(|piece| model.cells(piece)).collect();
        let agent = |form: FormId| {
            let is_one = task.compiled.grounder.population.constant(form) == Some(1)
                && model.mechanics.form(form).shape.area() == 1;
            let Encoding::List { slots, .. } = &layout.forms[form as usize].encoding else {
                return None;
            };
            let operators = task.ground.operators.iter().map(|listed| &listed.operator.removed);
            let own = operators
                .filter(|removed| is_one && removed.iter().any(|piece| piece.form == form));
            let (alone, with_others) =
                own.fold(
                    (0, 0),
                    |(a, b), removed| if removed.len() == 1 { (a + 1, b) } else { (a, b + 1) },
                );
            (alone > 0 && with_others > 0).then(|| (alone, form, slots[0]))
        };
        let agent = (0..layout.forms.len() as FormId).filter_map(agent).max_by_key(|agent| agent.0);
        Self {
            task,
            spots: Numbering::new(&covered, model.size().area()),
            agent: agent.map(|agent| (agent.1, agent.2)),
        }
    }

    fn spot(&self, cell: u32) -> Spot {
        self.spots.rank(cell) as Spot
    }

    /// Those of some cells that are spots.
    fn set<S: Bits>(&self, cells: impl Iterator<Item = u32>) -> S {
        let mut set = S::default();
        cells
            .filter(|&cell| self.spots.contains(cell))
            .for_each(|cell| set.insert(self.spot(cell)));
        set
    }

    /// The spot of each rank of a form.
    fn spots_of(&self, form: FormId) -> Vec<Spot> {
        self.task.compiled.layout.forms[form as usize]
            .domain
            .cells()
            .map(|cell| self.spot(cell))
            .collect()
    }

    /// Where the agent is before and after an operator that has it.
    fn agent_in(&self, operator: &Operator) -> Option<[Spot; 2]> {
        let (form, _) = self.agent?;
        let spot = |pieces: &[Placement]| {
            Some(self.spot(pieces.iter().find(|piece| piece.form == form)?.anchor))
        };
        Some([spot(&operator.removed)?, spot(&operator.added)?])
    }
}

/// What the search is for.
#[derive(Clone, Copy)]
pub struct Purpose<'a, 'r> {
    /// Whether the query is `any` or `shortest`, and if so whether it is `shortest`.
    pub seeks_one: Option<bool>,
    pub reversed: Option<&'r Ground>,
    /// Its symmetries keep the start's boxes.
    pub group: Option<&'a Group<'a>>,
}

impl<'a> Pushing<'a> {
    pub fn new(task: GroundTask<'a>, purpose: Purpose<'a, '_>) -> Result<Self, Limit> {
        let scene = Scene::new(task);
        // One spot is kept for an agent that is not there.
        match scene.spots.len() {
            ..64 => Self::with::<1>(&scene, purpose),
            64..128 => Self::with::<2>(&scene, purpose),
            128..256 => Self::with::<4>(&scene, purpose),
            256..1024 => Self::with::<16>(&scene, purpose),
            _ => {
                let reason = Reason::from("the pieces have too many places");
                Ok(Self { estimators: Err(reason.clone()), spaces: Err(reason), step: 1 })
            }
        }
    }

    /// The form of the agent, if there is one.
    pub fn agent(task: GroundTask) -> Option<FormId> {
        let has_pairs =
            task.compiled.model.mechanics.transitions.iter().any(|step| step.removes.len() > 1);
        has_pairs.then(|| Some(Scene::new(task).agent?.0))?
    }

    /// Whether the goal wants any of several interchangeable one-cell pieces on targets.
    pub fn has_boxes(task: GroundTask) -> bool {
        (0..task.goal.forms.len() as FormId).any(|form| boxes::count(task, form) > 1)
    }

    fn with<const W: usize>(scene: &Scene<'a>, purpose: Purpose<'a, '_>) -> Result<Self, Limit> {
        let boxes = BoxTask::<W>::all(scene, purpose.group);
        let estimators = boxes.as_ref().map_err(Reason::clone).map(|boxes| {
            [FORWARDS, BACKWARDS].map(|way| {
                let is_needed =
                    [purpose.reversed.is_some() || way == FORWARDS, purpose.reversed.is_some()];
                [0, 1].map(|behind| {
                    let needed = boxes.iter().filter(|_| is_needed[behind]);
                    Estimator(
                        needed.map(|task| task.heuristic(way ^ behind, behind == 0)).collect(),
                    )
                })
            })
        });
        let only = boxes.ok().filter(|boxes| boxes.len() == 1).map(|boxes| Arc::clone(&boxes[0]));
        let mut pushing =
            Self { estimators, spaces: Err("the query needs every move".into()), step: 1 };
        if purpose.seeks_one.is_some() {
            match Walks::<W>::new(scene, purpose, only.clone())? {
                Err(reason) => pushing.spaces = Err(reason),
                Ok(walks) => {
                    pushing.step = only.map_or(1, |boxes| boxes.step(scene));
                    pushing.spaces = Ok(walks.spaces());
                }
            }
        }
        Ok(pushing)
    }
}
