//! Writes solutions for a person: the moves to follow, then the drawing.

use std::io::Result;

use super::block::{Block, Ink, Look};
use super::boards::{self, Drawing};
use super::sketch::Sketch;
use super::{LINE_END, figure};
use crate::board::Bits;
use crate::model::{Model, Query};
use crate::report::Outlet;
use crate::report::figure::{Figure, Flag, differences, differing_cells, rivals};
use crate::report::story::{Ground, Stage, path, runs, words};
use crate::search::Solution;

/// A solution of up to this many moves is listed whole; of a longer one, the first few.
const MOST_MOVES: usize = 120;
const FEW_MOVES: usize = 20;

/// What the solutions of one board share.
pub struct Solutions<'a> {
    first: Stage<'a>,
    /// Nothing if the board is too large to draw, or the figure tells all.
    ground: Option<Ground<'a>>,
    figure: Option<&'a Figure>,
    pub is_too_large: bool,
    look: Look,
    written: usize,
    /// Whether `--full` would have written more of them.
    pub is_abridged: bool,
}

impl<'a> Solutions<'a> {
    pub fn new(
        model: &Model<'a>,
        figure: Option<&'a Figure>,
        first: &Solution,
        look: Look,
    ) -> Self {
        let first = Stage::new(model, &first.start);
        let has_marks = !model.logic.marks.is_empty();
        let needs_ground = figure.is_none() && !has_marks || !model.logic.moves.is_empty();
        let ground = needs_ground.then(|| boards::drawable(&first, look)).flatten();
        let is_too_large = needs_ground && ground.is_none() || has_marks && figure.is_none();
        Self { ground, figure, is_too_large, first, look, written: 0, is_abridged: false }
    }

    pub fn write(&mut self, out: &mut dyn Outlet, solutions: &[Solution]) -> Result<()> {
        let (model, before) = (self.first.model, self.written);
        let is_list = matches!(model.logic.query, Query::Every { unique, .. } if !unique || solutions.len() > 1);
        let captions: Vec<_> = (solutions.iter().zip(before + 1..))
            .map(|(solution, number)| is_list.then(|| words::caption(&model, number, solution)))
            .collect();
        self.written += solutions.len();
        let is_drawn = match self.figure {
            Some(figure) => self.write_figures(out, figure, solutions, &captions)?,
            None => false,
        };
        if is_drawn && model.logic.moves.is_empty() {
            return Ok(());
        }
        self.is_too_large |= self.figure.is_some() && !is_drawn;
        self.write_pieces(out, solutions, captions, before == 0)
    }

    /// Says whether they were small enough.
    fn write_figures(
        &self,
        out: &mut dyn Outlet,
        printed: &Figure,
        solutions: &[Solution],
        captions: &[Option<String>],
    ) -> Result<bool> {
        let (model, look) = (&self.first.model, self.look);
        let differing =
            rivals(model, solutions).map(|it| differences(model, it)).unwrap_or_default();
        let filled = solutions.iter().map(|solution| {
            printed.filled(&self.first, &solution.start).flagged(differing.clone(), Flag::Differs)
        });
        let figures: Vec<_> = captions.iter().cloned().zip(filled).collect();
        let Some(block) = figure::draw(&figures, look) else { return Ok(false) };
        let mut key = figure::key(&figures[0].1, look);
        if model.logic.moves.is_empty() && !(printed.has_outlines && model.logic.kinds.len() == 1) {
            key.extend(boards::invented_labels(&self.first, solutions));
        }
        if !differing.is_empty() {
            key.push(format!("* they differ in {}", words::counted(differing.len(), "place")));
        }
        section(out, &block)?;
        write!(out, "{}", look.paragraph(&key.join("   "), Ink::Faint)).map(|()| true)
    }

    /// Those of a list that a drawing tells in full stand side by side.
    fn write_pieces(
        &mut self,
        out: &mut dyn Outlet,
        solutions: &[Solution],
        captions: Vec<Option<String>>,
        are_first: bool,
    ) -> Result<()> {
        let (model, look) = (self.first.model, self.look);
        let differing = rivals(&model, solutions).map(|it| differing_cells(&model, it));
        let differing = differing.filter(|_| model.logic.moves.is_empty()).unwrap_or_default();
        let wants_key = are_first && solutions.iter().any(|each| path(&model, each).is_none());
        let mut row = Vec::new();
        for (solution, caption) in solutions.iter().zip(captions) {
            let start = self.first.restarted(&solution.start);
            let caption = caption.map(|caption| look.line(&caption, Ink::Strong));
            let drawing = self.ground.as_ref().map(|ground| {
                if differing.is_empty() {
                    return boards::drawing(&start, ground, solution, look);
                }
                let sketch = Sketch::of_stage(&start, ground, &[]);
                let block = Sketch { bracketed: differing.cells().collect(), ..sketch }.draw(look);
                Drawing { block, is_abridged: false }
            });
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
        let key = key.chain((!differing.is_empty()).then(|| "[ ] where they differ".into()));
        let key = key.chain(parting(&model, solutions));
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

/// Where the two solutions of `unique` go different ways from one start.
fn parting(model: &Model, solutions: &[Solution]) -> Option<String> {
    rivals(model, solutions).filter(|[first, second]| first == second)?;
    let pairs = solutions[0].steps.iter().zip(&solutions[1].steps);
    let shared = pairs.take_while(|(first, second)| first.played == second.played).count();
    Some(format!("They part at move {}.", shared + 1))
}

/// Writes a block after a blank line, unless it is empty.
pub fn section(out: &mut dyn Outlet, block: &Block) -> Result<()> {
    if block.0.is_empty() { Ok(()) } else { write!(out, "\n{block}") }
}
