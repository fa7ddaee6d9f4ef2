//! The output for a person at a terminal: the answer, the solution, a line of statistics.

pub(super) mod block;
pub(super) mod boards;
pub(super) mod moves;
pub(super) mod sketch;
pub(super) mod tree;

use std::io::{Result, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use block::{Block, Ink, Look};

use super::story::{Ground, Stage, path, words};

use crate::model::{Among, Model, Query};
use crate::search::{Answer, Outcome, Solution, Verdict};

/// How many solutions of `all` are shown unasked: drawn, or listed by value.
const FEW_SOLUTIONS: usize = 4;
const FEW_VALUES: usize = 60;
/// A solution of up to this many moves is listed whole; of a longer one, the first few.
const MOST_MOVES: usize = 120;
const FEW_MOVES: usize = 20;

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
    /// Made from the first solution; the ground only if the board will be drawn.
    scene: Option<(Stage<'a>, Option<Ground<'a>>)>,
    is_abridged: bool,
}

impl<'a, W: Write> Text<'a, W> {
    pub fn begin(out: W, model: &Model<'a>, level: Option<&str>, look: Look) -> Self {
        let heading = words::heading(model.logic.title.as_deref(), level);
        let heading = Block(heading.iter().map(|text| look.line(text, Ink::Faint)).collect());
        Self {
            out,
            model: *model,
            look,
            heading,
            held: Vec::new(),
            written: 0,
            scene: None,
            is_abridged: false,
        }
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
            self.out.flush()?;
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
        if self.scene.as_ref().is_some_and(|scene| scene.1.is_none()) {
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
            _ if self.is_abridged => {
                notes.push("--full shows the rest; --html PATH replays it.".into())
            }
            _ => {}
        }
        notes
    }

    fn write_held(&mut self) -> Result<()> {
        let (model, look, held) = (self.model, self.look, std::mem::take(&mut self.held));
        let Some(first) = held.first() else { return Ok(()) };
        let (stage, ground) = self.scene.take().unwrap_or_else(|| {
            let stage = Stage::new(&model, &first.start);
            let ground = boards::is_drawable(&model, look).then(|| Ground::new(&stage));
            (stage, ground)
        });
        let is_list = matches!(model.logic.query, Query::Every { .. });
        // Values may be many, and are themselves the result.
        let values_only = self.is_by_value() && !look.full;
        let mut drawings = Vec::new();
        if values_only {
            let values =
                held.iter().map(|solution| look.line(&words::values(&model, solution), Ink::Plain));
            write!(self.out, "\n{}", Block(values.collect()).columns(4, look.width))?;
        }
        for (index, solution) in
            held.iter().enumerate().take(if values_only { FEW_SOLUTIONS } else { usize::MAX })
        {
            let start = stage.restarted(&solution.start);
            let caption = is_list.then(|| {
                look.line(&words::caption(&model, self.written + index + 1, solution), Ink::Strong)
            });
            let drawing =
                ground.as_ref().map(|ground| boards::drawing(&start, ground, solution, look));
            self.is_abridged |= drawing.as_ref().is_some_and(|drawing| drawing.is_abridged);
            let is_path = path(&model, solution).is_some();
            match (drawing, caption) {
                (Some(drawing), Some(caption))
                    if solution.steps.is_empty() || is_path && !look.full =>
                {
                    drawings.push(drawing.block.under(caption));
                }
                (drawing, caption) => {
                    self.write_drawings(&mut drawings)?;
                    caption.map_or(Ok(()), |caption| write!(self.out, "\n{caption}"))?;
                    if is_list {
                        writeln!(self.out)?;
                    }
                    self.write_moves(start, solution, drawing.is_some())?;
                    drawing.map_or(Ok(()), |drawing| write!(self.out, "\n{}", drawing.block))?;
                }
            }
        }
        self.write_drawings(&mut drawings)?;
        if let Some(ground) =
            ground.as_ref().filter(|_| self.written == 0 && path(&model, first).is_none())
        {
            let key = boards::key(&stage, ground).join("   ");
            if !key.is_empty() {
                write!(self.out, "{}", look.paragraph(&key, Ink::Faint))?;
            }
        }
        self.written += held.len();
        self.scene = Some((stage, ground));
        Ok(())
    }

    fn write_drawings(&mut self, drawings: &mut Vec<Block>) -> Result<()> {
        if drawings.is_empty() {
            return Ok(());
        }
        write!(self.out, "\n{}", Block::flowed(std::mem::take(drawings), self.look.width))
    }

    fn write_moves(&mut self, mut stage: Stage, solution: &Solution, is_drawn: bool) -> Result<()> {
        let (look, moves) = (self.look, solution.steps.len());
        let start = start(&stage, is_drawn, if look.full { usize::MAX } else { FEW_MOVES });
        if moves > 0 || !start.is_empty() {
            writeln!(self.out)?;
        }
        if !start.is_empty() {
            write!(
                self.out,
                "{}",
                look.paragraph(&format!("Start: {}", start.join(", ")), Ink::Plain)
            )?;
        }
        let shown = if look.full || moves <= MOST_MOVES { moves } else { FEW_MOVES };
        let digits = shown.to_string().len();
        let mut list = Block::default();
        for (index, step) in solution.steps[..shown].iter().enumerate() {
            let act = stage.play(step);
            let mut line = look.line(&format!("{:digits$}. ", index + 1), Ink::Faint);
            line.push(&words::act(&stage, &act), look.style(Ink::Plain));
            if shown > MOST_MOVES { writeln!(self.out, "{line}")? } else { list.0.push(line) }
        }
        write!(self.out, "{}", list.columns(12, look.width))?;
        if shown < moves {
            writeln!(self.out, "… and {}", words::counted(moves - shown, "more move"))?;
        }
        self.is_abridged |= shown < moves || (!is_drawn && !look.full);
        Ok(())
    }
}

/// What a reader needs to know of the start: the vars, and where pieces were laid.
fn start(stage: &Stage, is_drawn: bool, most: usize) -> Vec<String> {
    let model = &stage.model;
    let laid = stage.pieces().filter(|(_, _, piece)| model.pieces.binary_search(piece).is_err());
    let count = laid.clone().count();
    let is_wanted = !is_drawn || (count == 1 && !model.logic.moves.is_empty());
    let places = laid.take(if is_wanted { most } else { 0 });
    let mut facts: Vec<String> = places.map(|(_, _, piece)| words::laid(model, piece)).collect();
    if is_wanted && count > most {
        facts.push(format!("and {}", words::counted(count - most, "more piece")));
    }
    facts.extend(words::vars(stage));
    facts
}
