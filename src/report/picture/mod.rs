//! Solutions as pictures: a page that replays them, and a still strip. One drawing serves both.

mod drawing;
mod page;
mod scenery;
mod strip;

pub use page::page;
pub use strip::strip;

use maud::Markup;
use scenery::Scenery;

use super::story::{Ground, Stage, words};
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
    level: Option<String>,
    verdict: String,
    solutions: &'b [Solution],
    /// Whether there are solutions that are not among them.
    has_more: bool,
}

impl<'a> Album<'a> {
    pub fn new(model: &Model<'a>) -> Result<Self, Diagnostic> {
        let size = model.size();
        if size.area() > MOST_CELLS {
            let board = format!("a board of {} by {}", size.height, size.width);
            return Err(too_large(&board, &words::counted(MOST_CELLS, "cell")));
        }
        Ok(Self { model: *model, solutions: Vec::new(), weight: 0 })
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

    pub fn exhibit(&self, level: Option<&str>, verdict: &Verdict) -> Result<Exhibit, Diagnostic> {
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
            verdict: words::verdict(model.logic, verdict, solutions.first()),
            solutions,
            has_more: matches!(verdict, Verdict::Solved(Answer::Count { count, .. }) if *count > solutions.len().into()),
        };
        let title = words::heading(model.logic.title.as_deref(), None).unwrap_or("Puzzle".into());
        Ok(Exhibit { title, sections: page::sections(&subject), strip: strip::Strip::of(&subject) })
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
