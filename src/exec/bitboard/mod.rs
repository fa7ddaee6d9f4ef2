//! Successors made on bit boards, for tasks whose moves are no fixed operators.
//!
//! Each rule is run once on a state whose parts are unknown, and what that does is written down as
//! a program. One program finds the actions that a batch of states allows. Others, one for all the
//! rules that differ only in their constants, make those actions with their effects. The walls and
//! the other fixed sets are given to them, so they serve board after board.

mod actions;
mod compiler;
mod effects;
mod every;
mod frame;
mod glyphs;
mod key;
mod layers;
mod lists;
mod matching;
mod measures;
mod programs;
mod routine;
mod sets;
mod space;
mod stencil;
mod terms;
mod world;

pub use self::actions::Choice;
pub use self::compiler::Compiler;
use self::compiler::Unfit;
use self::frame::Frame;
use self::layers::{Layer, Turnover};
pub use self::programs::Programs;
pub use self::routine::Routine;
pub use self::sets::{ALL, NONE, Set};
pub use self::space::Bitboards;
use self::stencil::Forms;
pub use self::stencil::{Rank, Recipe, Stencil};
pub use self::terms::Name;
use crate::board::Bits;
use crate::model::{FixedId, FormId, Model};

/// The most cells of a frame.
const MOST_CELLS: usize = 1 << actions::TAG_BITS;
/// How many sets of programs are kept.
const KEPT: usize = 32;

/// The programs that earlier boards needed. Which of them a board gets depends on that board alone.
#[derive(Default)]
pub struct Library {
    /// The latest comes last.
    attempts: Vec<Attempt>,
    latest: Option<Latest>,
}

struct Attempt {
    logic: u64,
    forms: Forms,
    frame: Frame,
    layers: Vec<Layer>,
    /// The fixed sets that differ between boards, each with whether the frame confined it.
    confined: Vec<(FixedId, bool)>,
    outcome: Result<Programs, Unfit>,
}

/// What is known of the last board's pieces, which the next board is likely to share.
struct Latest {
    mechanics: u64,
    forms: Forms,
    /// The rank of each of the model's forms, and the reverse.
    ranks: Vec<usize>,
    ids: Vec<FormId>,
    turnover: Turnover,
    recipes: Vec<Recipe>,
    /// The pieces of each form, and last whether they fill the floor.
    census: Vec<u32>,
    layers: Vec<(Frame, Vec<Layer>)>,
}

impl Latest {
    fn of(model: &Model) -> Self {
        let (forms, own) = (Forms::of(model), &model.mechanics.forms);
        let ranks = own.iter().filter_map(|form| forms.rank(form)).collect();
        let ids =
            forms.0.iter().filter_map(|form| Some(own.get_index_of(form)? as FormId)).collect();
        let mut patterns: Vec<_> =
            model.logic.moves.iter().flat_map(|rule| rule.patterns()).collect();
        patterns.dedup();
        let of_effects = patterns.into_iter().flat_map(|pattern| forms.of_pattern(model, pattern));
        let stencils: Vec<_> =
            forms.of_rules(model).into_iter().flatten().chain(of_effects).collect();
        let turnover = Turnover::of(&forms, stencils.iter());
        let mut recipes: Vec<Recipe> =
            stencils.iter().map(Stencil::recipe).filter(|recipe| !recipe.1.is_empty()).collect();
        recipes.sort_unstable();
        recipes.dedup();
        Self {
            mechanics: model.mechanics.id,
            forms,
            ranks,
            ids,
            turnover,
            recipes,
            census: vec![],
            layers: vec![],
        }
    }
}

impl Library {
    /// The programs for a board, loaded with its fixed sets. The error says why there are none.
    pub fn programs<'a>(
        &'a mut self,
        model: &Model<'a>,
        is_survey: bool,
    ) -> Result<Bitboards<'a>, &'static str> {
        self.latest.take_if(|latest| latest.mechanics != model.mechanics.id);
        let latest = self.latest.get_or_insert_with(|| Latest::of(model));
        let mut census = Vec::with_capacity(latest.census.len());
        model.census(&mut census);
        census.push(u32::from(
            model.pieces.len() as u32 + model.walls().count() == model.size().area(),
        ));
        if census != latest.census || latest.layers.len() > KEPT {
            (latest.census, latest.layers) = (census, Vec::new());
        }
        let whole = Frame::whole(model.size());
        let least = if model.logic.wraps {
            whole
        } else {
            Frame::around_floor(model.size(), model.walls())
        };
        for frame in [least, whole] {
            if frame.area() > MOST_CELLS {
                return Err("the board is too large");
            }
            let known =
                latest.layers.iter().position(|layers| layers.0 == frame).unwrap_or_else(|| {
                    latest
                        .layers
                        .push((frame, latest.turnover.layers(model, &latest.forms, frame)));
                    latest.layers.len() - 1
                });
            let (attempts, layers) = (&mut self.attempts, &latest.layers[known].1);
            let suits = |attempt: &Attempt| {
                (attempt.logic, attempt.frame, &attempt.layers, &attempt.forms)
                    == (model.logic.id, frame, layers, &latest.forms)
                    && attempt
                        .confined
                        .iter()
                        .all(|&(id, was)| frame.confines(&model.fixed[id]) == was)
            };
            if let Some(at) = attempts.iter().rposition(suits) {
                attempts[at..].rotate_left(1);
            } else {
                attempts.retain(|attempt| attempt.logic == model.logic.id);
                attempts.drain(..attempts.len().saturating_sub(KEPT));
                let (forms, layers) = (latest.forms.clone(), layers.clone());
                let (outcome, confined) =
                    Programs::compile(model, &forms, (frame, layers.clone()), is_survey);
                attempts.push(Attempt {
                    logic: model.logic.id,
                    forms,
                    frame,
                    layers,
                    confined,
                    outcome,
                });
            }
            if !matches!(attempts[attempts.len() - 1].outcome, Err(Unfit::Unconfined)) {
                break;
            }
        }
        match self.attempts.last_mut().map(|attempt| &mut attempt.outcome) {
            Some(Ok(programs)) => {
                programs.load(model);
                let Latest { forms, ranks, ids, recipes, .. } = latest;
                Ok(Bitboards { model: *model, programs, forms, ranks, ids, recipes })
            }
            Some(&mut Err(Unfit::Because(why))) => Err(why),
            _ => unreachable!("the whole grid confines every set"),
        }
    }
}
