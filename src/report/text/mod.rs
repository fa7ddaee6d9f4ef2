//! The output for a person at a terminal: the answer, the solution, a line of statistics.

pub(super) mod block;
pub(super) mod boards;
mod cards;
mod effects;
mod lines;
pub(super) mod moves;
pub(super) mod sketch;
mod solutions;
pub(super) mod tree;

use std::io::Result;
use std::ops::ControlFlow;
use std::time::Duration;

use block::{Block, Ink, Look};
use solutions::Solutions;

use super::Outlet;
use super::story::words;

use crate::model::{Among, Model, Query};
use crate::search::{Answer, Outcome, Solution, Verdict};

/// How many solutions of `all` are shown unasked: drawn, or listed by value.
const FEW_SOLUTIONS: usize = 4;
const FEW_VALUES: usize = 60;

/// Text is released in whole lines, so this only marks that some has been.
const LINE_END: &str = "\n";

/// The report on one board.
pub struct Text<'a, W> {
    out: W,
    model: Model<'a>,
    look: Look,
    heading: Block,
    /// The solutions that wait for the answer, which comes first.
    held: Vec<Solution>,
    /// How many solutions have been written.
    written: usize,
    solutions: Option<Solutions<'a>>,
}

impl<'a, W: Outlet> Text<'a, W> {
    pub fn begin(out: W, model: &Model<'a>, level: Option<&str>, look: Look) -> Self {
        let heading = words::heading(model.logic.title.as_deref(), level);
        let heading = Block(heading.iter().map(|text| look.line(text, Ink::Faint)).collect());
        Self { out, model: *model, look, heading, held: Vec::new(), written: 0, solutions: None }
    }

    /// Takes a solution, and says whether more are wanted. With `--full`, a list too long to hold
    /// is written as it comes, and the answer follows it.
    pub fn solution(&mut self, solution: Solution) -> Result<ControlFlow<()>> {
        let few = if self.is_by_value() { FEW_VALUES } else { FEW_SOLUTIONS };
        if self.held.len() == few {
            if !self.look.full {
                return Ok(ControlFlow::Break(()));
            }
            write!(self.out, "{}", std::mem::take(&mut self.heading))?;
            self.write_held()?;
            self.out.release(LINE_END)?;
        }
        self.held.push(solution);
        Ok(ControlFlow::Continue(()))
    }

    /// `remarks` are sentences to follow the answer.
    pub fn end(mut self, outcome: &Outcome, remarks: &[String], elapsed: Duration) -> Result<()> {
        let (logic, look) = (self.model.logic, self.look);
        if self.written > 0 {
            self.write_held()?;
            writeln!(self.out)?;
        }
        let mut head = std::mem::take(&mut self.heading);
        head.extend(
            look.paragraph(
                &words::verdict(logic, &outcome.verdict, self.held.first()),
                Ink::Strong,
            ),
        );
        let has_cost =
            matches!(outcome.verdict, Verdict::Solved(Answer::Count { cost: Some(_), .. }));
        let has_moves = has_cost || self.held.iter().any(|solution| !solution.steps.is_empty());
        for sentence in words::what_a_move_is(logic).iter().filter(|_| has_moves).chain(remarks) {
            head.extend(look.paragraph(sentence, Ink::Plain));
        }
        write!(self.out, "{head}")?;
        // The answer is not lost if a limit ends the drawing.
        if !self.held.is_empty() {
            self.out.release(LINE_END)?;
        }
        self.write_held()?;
        let mut foot = Block::default();
        for note in self.notes(&outcome.verdict) {
            foot.extend(look.paragraph(&note, Ink::Plain));
        }
        let (states, engine) =
            (words::counted(outcome.stats.states, "state"), outcome.stats.engine);
        foot.0.push(
            look.line(&format!("{states} in {elapsed:.1?}, by the {engine} engine"), Ink::Faint),
        );
        write!(self.out, "{}{foot}", if self.written > 0 { "\n" } else { "" })
    }

    fn is_by_value(&self) -> bool {
        matches!(self.model.logic.query, Query::Every { among: Among::By { .. }, .. })
    }

    /// What was left out, and how to get it.
    fn notes(&self, verdict: &Verdict) -> Vec<String> {
        let mut notes = Vec::new();
        let size = self.model.size();
        if self.solutions.as_ref().is_some_and(|solutions| solutions.ground.is_none()) {
            notes.push(format!(
                "The board, {} by {}, is too large to draw here.",
                size.height, size.width
            ));
        }
        match (verdict, &self.model.logic.query) {
            (Verdict::Solved(_), Query::Every { .. }) if self.written == 0 => {
                notes.push("--find any shows a solution, and --find all lists them.".into());
            }
            (Verdict::Solved(Answer::Count { count, .. }), _) if *count > self.written.into() => {
                notes.push(format!("These are the first {}; --full shows them all.", self.written));
            }
            _ if self.solutions.as_ref().is_some_and(|solutions| solutions.is_abridged) => {
                let has_page = size.area() <= super::picture::MOST_CELLS;
                let more = if has_page { "the rest; --html PATH replays it" } else { "every move" };
                let has_effects = self.model.logic.moves.iter().any(|it| !it.effects.is_empty());
                let effects = if has_effects { "the effects and " } else { "" };
                notes.push(format!("--full shows {effects}{more}."));
            }
            _ => {}
        }
        notes
    }

    fn write_held(&mut self) -> Result<()> {
        let (model, look, mut held) = (self.model, self.look, std::mem::take(&mut self.held));
        self.written += held.len();
        // Values are themselves the result, so more of them are listed than drawn.
        if self.is_by_value() && !look.full {
            let values =
                held.iter().map(|each| look.line(&words::values(&model, &each.values), Ink::Plain));
            solutions::section(&mut self.out, &Block(values.collect()).columns(4, look.width))?;
            held.truncate(FEW_SOLUTIONS);
        }
        let Some(first) = held.first() else { return Ok(()) };
        let solutions = self.solutions.get_or_insert_with(|| Solutions::new(&model, first, look));
        solutions.write(&mut self.out, &held)
    }
}
