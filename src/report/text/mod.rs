//! The output for a person at a terminal: the answer, the solution, a line of statistics.

pub(super) mod block;
pub(super) mod boards;
mod canvas;
mod cards;
mod effects;
pub(super) mod figure;
mod lines;
pub(super) mod moves;
pub(super) mod sketch;
mod solutions;
pub(super) mod tree;

use std::io::Result;
use std::ops::ControlFlow;
use std::time::Duration;

use block::{Block, Ink, Look};
use sketch::Sketch;
use solutions::Solutions;

use super::story::{Stage, words};
use super::{Figure, Outlet};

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
    figure: Option<&'a Figure>,
}

/// The unsolved puzzle.
pub fn blank(model: &Model, figure: Option<&Figure>, level: Option<&str>, look: Look) -> String {
    let (mut block, opening) = (heading(model, level, look), Stage::opening(model));
    let printed = figure.map(|figure| [(None, figure.with_pieces(&opening))]);
    let mut drawings = Vec::from_iter(printed.map(|printed| figure::draw(&printed, look)));
    if figure.is_none() || !model.logic.moves.is_empty() {
        let ground = boards::drawable(&opening, look);
        drawings.push(ground.map(|it| Sketch::of_stage(&opening, &it, &[]).draw(look)));
    }
    for drawing in drawings {
        block.section(drawing.unwrap_or_else(|| look.paragraph(&too_large(model), Ink::Plain)));
    }
    let key = figure.map(|figure| figure::key(figure, look).join("   "));
    block.extend(look.paragraph(&key.unwrap_or_default(), Ink::Faint));
    block.to_string()
}

fn heading(model: &Model, level: Option<&str>, look: Look) -> Block {
    let heading = words::heading(model.logic.title.as_deref(), level);
    Block(heading.iter().map(|text| look.line(text, Ink::Faint)).collect())
}

fn too_large(model: &Model) -> String {
    let size = model.size();
    format!("The board, {} by {}, is too large to draw here.", size.height, size.width)
}

impl<'a, W: Outlet> Text<'a, W> {
    pub fn begin(
        out: W,
        model: &Model<'a>,
        figure: Option<&'a Figure>,
        level: Option<&str>,
        look: Look,
    ) -> Self {
        let (heading, held) = (heading(model, level, look), Vec::new());
        Self { out, model: *model, look, heading, held, written: 0, solutions: None, figure }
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
        let has_cost = matches!(
            outcome.verdict,
            Verdict::Solved(
                Answer::Count { cost: Some(_), .. } | Answer::Several { cost: Some(_) }
            )
        );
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
        if self.solutions.as_ref().is_some_and(|solutions| solutions.is_too_large) {
            notes.push(too_large(&self.model));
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
        if self.is_by_value()
            && !look.full
            && !(model.logic.query.is_unique() && model.logic.moves.is_empty())
        {
            let values =
                held.iter().map(|each| look.line(&words::values(&model, &each.values), Ink::Plain));
            solutions::section(&mut self.out, &Block(values.collect()).columns(4, look.width))?;
            held.truncate(FEW_SOLUTIONS);
        }
        let Some(first) = held.first() else { return Ok(()) };
        let solutions =
            self.solutions.get_or_insert_with(|| Solutions::new(&model, self.figure, first, look));
        solutions.write(&mut self.out, &held)
    }
}
