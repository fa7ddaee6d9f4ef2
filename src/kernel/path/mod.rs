//! The kernel for the simple paths of a lone piece of one cell: puzzles whose `trail` avoids
//! itself, and counts of the ways through a maze.
//!
//! The grounder gives the [`graph`]. What it leaves open is sorted into [`conditions`] on the path.

mod conditions;
mod corridors;
mod counts;
mod demands;
mod graph;
mod player;
mod problem;
mod rotation;
mod score;
mod spelling;
mod trails;
mod walk;
mod words;

use self::conditions::Conditions;
use self::demands::Demands;
use self::problem::PathProblem;
use self::words::Speller;
use crate::model::Model;
use crate::search::job::{Engine, Finding, Halt, Job};
use crate::task::Features;

/// What holds for all boards that share their mechanics. The error is the reason for declining.
type Kept = Result<(Conditions, Option<Box<Speller>>), &'static str>;

#[derive(Default)]
pub struct Path {
    /// With the id of the mechanics.
    kept: Option<(u64, Kept)>,
}

impl Engine for Path {
    fn name(&self) -> &'static str {
        "path"
    }

    fn supports(&self) -> Features {
        Features::EVALUATED
            | Features::TRANSITIONS
            | Features::JUMPS
            | Features::SUPPLIES
            | Features::NUMBER_VARS
            | Features::CELL_VARS
            | Features::TRAIL
            | Features::SPELLED
            | Features::ONE_WAY
            | Features::EVERY_WAY
            | Features::FENCES
            | Features::WRAPS
    }

    fn solve(&mut self, job: &mut Job) -> Finding {
        let model = job.model;
        if !has_lone_cell(&model) {
            return Err(Halt::Declined("it is not about one moving piece of one cell".into()));
        }
        if model.logic.tracks.spelled.is_some() && model.board.id_of("").is_some() {
            return Err(Halt::Declined("a cell spells nothing".into()));
        }
        self.kept.take_if(|kept| kept.0 != model.mechanics.id);
        let (_, kept) = self.kept.get_or_insert_with(|| {
            (model.mechanics.id, Conditions::new(&model, job.budget).map(|sorted| (sorted, None)))
        });
        let (conditions, speller) = kept.as_mut().map_err(|why| Halt::Declined((*why).into()))?;
        let Some(demands) = Demands::new(&model, conditions) else { return Ok(None) };
        let problem = PathProblem { model, conditions, demands };
        let Some(spelling) = &conditions.spelling else { return trails::solve(job, problem) };
        let speller = speller.get_or_insert_with(|| Speller::new(spelling, model.board).into());
        speller.solve(job, problem, spelling)
    }
}

pub fn has_lone_cell(model: &Model) -> bool {
    let is_lone = match (model.pieces, &model.logic.supplies[..]) {
        ([_], []) => true,
        ([], [supply]) => (supply.least, supply.most) == (1, 1),
        _ => false,
    };
    is_lone
        && !model.logic.moves.is_empty()
        && model.mechanics.forms.len() == 1
        && model.mechanics.form(0).shape.area() == 1
}
