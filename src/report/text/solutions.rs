//! Writes solutions for a person: the moves to follow, then the drawing.

use std::io::Result;

use super::block::{Block, Ink, Look};
use super::{LINE_END, boards};
use crate::model::{Model, Query};
use crate::report::Outlet;
use crate::report::story::{Ground, Stage, path, runs, words};
use crate::search::Solution;

/// A solution of up to this many moves is listed whole; of a longer one, the first few.
const MOST_MOVES: usize = 120;
const FEW_MOVES: usize = 20;

/// What the solutions of one board share.
pub struct Solutions<'a> {
    first: Stage<'a>,
    /// Nothing if the board is too large to draw.
    pub ground: Option<Ground<'a>>,
    look: Look,
    written: usize,
    /// Whether `--full` would have written more of them.
    pub is_abridged: bool,
}

impl<'a> Solutions<'a> {
    pub fn new(model: &Model<'a>, first: &Solution, look: Look) -> Self {
        let first = Stage::new(model, &first.start);
        Self { ground: boards::drawable(&first, look), first, look, written: 0, is_abridged: false }
    }

    /// Those of a list that a drawing tells in full stand side by side.
    pub fn write(&mut self, out: &mut dyn Outlet, solutions: &[Solution]) -> Result<()> {
        let (model, look) = (self.first.model, self.look);
        let is_list = matches!(model.logic.query, Query::Every { .. });
        let wants_key =
            self.written == 0 && solutions.iter().any(|each| path(&model, each).is_none());
        let mut row = Vec::new();
        for solution in solutions {
            self.written += 1;
            let start = self.first.restarted(&solution.start);
            let caption = is_list
                .then(|| look.line(&words::caption(&model, self.written, solution), Ink::Strong));
            let drawing =
                self.ground.as_ref().map(|ground| boards::drawing(&start, ground, solution, look));
            self.is_abridged |= drawing.as_ref().map_or(!look.full, |drawing| drawing.is_abridged);
            let needs_no_words = solution.steps.is_empty()
                || (!look.full && model.logic.vars.is_empty() && path(&model, solution).is_some());
            match (drawing, caption) {
                (Some(drawing), Some(caption)) if needs_no_words => {
                    row.push(drawing.block.under(caption));
                }
                (drawing, caption) => {
                    section(out, &Block::flowed(std::mem::take(&mut row), look.width))?;
                    section(out, &Block(caption.into_iter().collect()))?;
                    self.write_moves(out, start, solution)?;
                    section(out, &drawing.map(|drawing| drawing.block).unwrap_or_default())?;
                }
            }
        }
        section(out, &Block::flowed(row, look.width))?;
        let key = self
            .ground
            .iter()
            .filter(|_| wants_key)
            .flat_map(|ground| boards::key(&self.first, ground, solutions));
        write!(out, "{}", look.paragraph(&key.collect::<Vec<_>>().join("   "), Ink::Faint))
    }

    fn write_moves(
        &mut self,
        out: &mut dyn Outlet,
        mut stage: Stage,
        solution: &Solution,
    ) -> Result<()> {
        let (look, moves) = (self.look, solution.steps.len());
        let start = self.start(&stage);
        if moves > 0 || !start.is_empty() {
            writeln!(out)?;
        }
        if !start.is_empty() {
            write!(out, "{}", look.paragraph(&format!("Start: {}", start.join(", ")), Ink::Plain))?;
        }
        let shown = if look.full || moves <= MOST_MOVES { moves } else { FEW_MOVES };
        let digits = shown.to_string().len();
        let mut list = Block::default();
        let has_effects = solution.steps.iter().any(|step| !step.played.consequences.is_empty());
        self.is_abridged |= has_effects && !look.full;
        for (step, number) in solution.steps[..shown].iter().zip(1usize..) {
            let act = stage.begin(step);
            let mut line = look.line(&format!("{number:digits$}. "), Ink::Faint);
            line.push(&words::act(&stage, &act), look.style(Ink::Plain));
            if shown > MOST_MOVES || has_effects && look.full {
                writeln!(out, "{line}")?;
                out.pause(LINE_END)?;
            } else {
                list.0.push(line);
            }
            if !look.full {
                stage.follow(&step.played, &step.played.consequences);
                continue;
            }
            for (run, part) in runs(&self.first.model, &step.played).zip(1..) {
                let act = stage.follow(&step.played, run);
                let label = look.line(&boards::numbered(number, part), Ink::Faint);
                writeln!(out, "{:digits$}  {label} {}", "", words::act(&stage, &act))?;
                out.pause(LINE_END)?;
            }
        }
        write!(out, "{}", list.columns(12, look.width))?;
        if shown < moves {
            self.is_abridged = true;
            writeln!(out, "… and {}", words::counted(moves - shown, "more move"))?;
        }
        Ok(())
    }

    /// What a reader needs to know of the start: the vars, and where pieces were laid.
    fn start(&self, stage: &Stage) -> Vec<String> {
        let model = &stage.model;
        let pieces = stage.pieces().map(|(_, _, piece)| piece);
        let laid = pieces.filter(|piece| model.pieces.binary_search(piece).is_err());
        let count = laid.clone().count();
        let mut facts = Vec::new();
        if self.ground.is_none() || (count == 1 && !model.logic.moves.is_empty()) {
            let most = if self.look.full { count } else { FEW_MOVES };
            facts.extend(laid.take(most).map(|piece| words::laid(model, piece)));
            facts.extend(
                (count > most)
                    .then(|| format!("and {}", words::counted(count - most, "more piece"))),
            );
        }
        facts.extend(words::vars(stage));
        facts
    }
}

/// Writes a block after a blank line, unless it is empty.
pub fn section(out: &mut dyn Outlet, block: &Block) -> Result<()> {
    if block.0.is_empty() { Ok(()) } else { write!(out, "\n{block}") }
}
