//! Searches the paths of a lone piece of one cell: puzzles with `trail` or `spelled`, and counts of
//! the ways through a maze.
//!
//! The rules are sorted once ([`reading`]). A depth-first [`walk`] can then answer anything; the
//! other methods each take over where the rules leave a simpler problem.

mod counts;
mod course;
mod demands;
mod moves;
mod network;
mod reading;
mod referee;
mod rotation;
mod score;
mod spelling;
mod stage;
mod trails;
mod walk;
mod words;

use crate::model::Model;
use crate::search::job::{Engine, Finding, Halt, Job};
use crate::task::Features;
use course::Course;
use demands::Demands;
use moves::Moves;

use reading::Reading;

use walk::Guide;
use words::Speller;

/// From one cell. They are worked out without asking the budget.
const MOST_MOVES: u64 = 1 << 20;

#[derive(Default)]
pub struct Path {
    /// The id of the mechanics, and what holds for all boards that share them.
    kept: Option<(u64, Kept)>,
}

/// The error is the reason for declining.
type Kept = Result<(Reading, Tables), &'static str>;

#[derive(Default)]
struct Tables {
    moves: Moves,
    has_moves: bool,
    speller: Option<Box<Speller>>,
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
    }

    fn solve(&mut self, job: &mut Job) -> Finding {
        let model = job.model;
        if !has_lone_cell(&model) {
            return Err(Halt::Declined("it is not about one moving piece of one cell".into()));
        }
        if model.logic.tracks.spelled.is_some() && model.board.id_of("").is_some() {
            return Err(Halt::Declined("a cell spells nothing".into()));
        }
        if model.breadth() > MOST_MOVES {
            return Err(Halt::Declined("a state has too many moves to hold at once".into()));
        }
        self.kept.take_if(|kept| kept.0 != model.mechanics.id);
        let (_, read) = self.kept.get_or_insert_with(|| {
            (model.mechanics.id, Reading::new(&model).map(|reading| (reading, Tables::default())))
        });
        let (reading, tables) = read.as_mut().map_err(|why| Halt::Declined((*why).into()))?;
        if !std::mem::replace(&mut tables.has_moves, reading.steady) {
            tables.moves.reset(&model, reading);
        }
        let Some(demands) = Demands::new(&model, reading, &tables.moves.open) else {
            return Ok(None);
        };
        let (course, moves) = (Course { model, reading, demands }, &mut tables.moves);
        if let Some(spelling) = &reading.spelling {
            let speller =
                tables.speller.get_or_insert_with(|| Speller::new(spelling, model.board).into());
            speller.solve(job, course, spelling, moves)
        } else if reading.avoids {
            trails::solve(job, course, moves)
        } else {
            let guide = Guide::new(job, &course, None, None)?;
            walk::answer(job, &guide, moves)
        }
    }
}

fn has_lone_cell(model: &Model) -> bool {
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
