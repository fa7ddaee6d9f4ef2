//! Solutions as pictures: a page that replays them, and a still strip. One drawing serves both.

mod drawing;
mod figure;
mod page;
mod scenery;
mod strip;

pub use page::page;
pub use strip::strip;

use drawing::View;
use maud::{Markup, html};
use scenery::Scenery;

use super::figure::{Figure, Flag, differences, differing_cells, rivals};
use super::story::{Ground, Stage, words};
use crate::board::Bits;
use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::search::{Answer, Solution, Verdict};

pub const MOST_CELLS: u32 = 250_000;
const MOST_MOVES: usize = 50_000;
const MOST_SOLUTIONS: usize = 100;
/// The cells and moves of one board's solutions together, past which no more are taken.
const MOST_WEIGHT: usize = 50_000;

/// The solutions of one board that will be drawn.
pub struct Album<'a> {
    model: Model<'a>,
    figure: Option<&'a Figure>,
    solutions: Vec<Solution>,
    weight: usize,
}

/// What is drawn of one board.
pub struct Exhibit {
    title: String,
    sections: Markup,
    strip: strip::Strip,
}

/// What the page and the strip are made from.
struct Subject<'a, 'b> {
    opening: Stage<'a>,
    ground: Ground<'a>,
    scenery: Scenery,
    figure: Option<&'a Figure>,
    level: Option<String>,
    verdict: String,
    solutions: &'b [Solution],
    /// Whether there are solutions that are not among them.
    has_more: bool,
}

impl<'a> Album<'a> {
    pub fn new(model: &Model<'a>, figure: Option<&'a Figure>) -> Result<Self, Diagnostic> {
        let size = model.size();
        let most = if model.logic.marks.is_empty() { MOST_CELLS } else { Figure::MOST_CELLS };
        if size.area() > most {
            let board = format!("a board of {} by {}", size.height, size.width);
            return Err(too_large(&board, &words::counted(most, "cell")));
        }
        Ok(Self { model: *model, figure, solutions: Vec::new(), weight: 0 })
    }

    pub fn is_full(&self) -> bool {
        self.solutions.len() >= MOST_SOLUTIONS || self.weight >= MOST_WEIGHT
    }

    pub fn add(&mut self, solution: &Solution) {
        if !self.is_full() {
            self.weight += self.model.size().area() as usize + length(solution);
            self.solutions.push(solution.clone());
        }
    }

    /// Without a verdict it is the unsolved puzzle.
    pub fn exhibit(
        &self,
        level: Option<&str>,
        verdict: Option<&Verdict>,
    ) -> Result<Exhibit, Diagnostic> {
        let (model, solutions) = (&self.model, &self.solutions[..]);
        let length = solutions.iter().map(length).max().unwrap_or(0);
        if length > MOST_MOVES {
            let has_effects = solutions.iter().all(|solution| solution.steps.len() < length);
            let unit = if has_effects { "moves and effects" } else { "moves" };
            let solution = format!("a solution of {} {unit}", words::grouped(length));
            return Err(too_large(&solution, &format!("{} {unit}", words::grouped(MOST_MOVES))));
        }
        let opening = solutions
            .first()
            .map_or_else(|| Stage::opening(model), |first| Stage::new(model, &first.start));
        let ground = Ground::new(&opening);
        let subject = Subject {
            scenery: Scenery::new(model, &ground),
            opening,
            ground,
            level: level.map(|level| crate::diagnostic::printable(level).into()),
            figure: self.figure,
            verdict: verdict
                .map(|it| words::verdict(model.logic, it, solutions.first()))
                .unwrap_or_default(),
            solutions,
            has_more: matches!(verdict, Some(Verdict::Solved(Answer::Count { count, .. })) if *count > solutions.len().into()),
        };
        let title = words::heading(model.logic.title.as_deref(), None).unwrap_or("Puzzle".into());
        Ok(Exhibit { title, sections: page::sections(&subject), strip: strip::Strip::of(&subject) })
    }
}

impl Subject<'_, '_> {
    fn has_moves(&self) -> bool {
        !self.opening.model.logic.moves.is_empty()
    }

    /// What holds each of the drawings.
    fn view(&self) -> View {
        self.figure.map_or_else(|| View::round(self.opening.model.size(), 0), figure::view)
    }

    /// The figure of a solution's start, or of the unsolved puzzle.
    fn figure(&self, solution: Option<&Solution>) -> Option<Markup> {
        let (model, printed) = (&self.opening.model, self.figure?);
        let filled = match solution {
            Some(solution) => printed.filled(&self.opening, &solution.start),
            None => printed.with_pieces(&self.opening),
        };
        let differing = rivals(model, self.solutions).map(|starts| differences(model, starts));
        Some(figure::draw(&filled.flagged(differing.unwrap_or_default(), Flag::Differs)))
    }

    /// One of several solutions as it ends, with the places where it differs from its rival.
    fn still(&self, solution: &Solution) -> Markup {
        let model = &self.opening.model;
        let figure = (!self.has_moves()).then(|| self.figure(Some(solution))).flatten();
        figure.unwrap_or_else(|| {
            html! {
                (strip::ending(self, solution))
                @if let Some(starts) = rivals(model, self.solutions) {
                    path.differs d=(drawing::squares(model.size(), differing_cells(model, starts).cells())) {}
                }
            }
        })
    }
}

impl Exhibit {
    /// The size of its drawings, in bytes.
    pub fn weight(&self) -> usize {
        self.sections.0.len()
    }
}

/// Its moves and their effects.
fn length(solution: &Solution) -> usize {
    solution.steps.iter().map(|step| 1 + step.played.consequences.len()).sum()
}

fn too_large(what: &str, limit: &str) -> Diagnostic {
    Diagnostic::error("too-large", format!("{what} is too large to draw"))
        .help(format!("pictures go up to {limit}; `--json` and `--full` have no limit"))
}
