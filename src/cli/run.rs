//! `puzzle run`: solves each board and prints its result.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::Instant;

use super::batch::{Loading, Task, Work};
use super::boards::{Boards, Case, Compiled};
use super::gallery::{Gallery, Pictures};
use super::limits::Limits;
use super::load::{Puzzle, Subject};
use super::page::{Page, Pen};
use super::printing::Printing;
use super::status::{Ending, Status};
use super::{terminal, tree, watch};
use crate::check::rules;
use crate::diagnostic::{Diagnostic, printable};
use crate::model::{self, Model};
use crate::report::{self, Album, Figure, Form, Json, Look, Text};
use crate::search::{self, Answer, Budget, Outcome, Sink, Solver, Verdict};

pub const EXAMPLES: &str = "\
Examples:
  puzzle run robot --grid maze.txt               another board for the same rules
  puzzle run sokoban --levels set.xsb --level 3  one level of a collection
  puzzle run sudoku --lines boards.txt --quiet   a board on each line, an answer on each line
  puzzle run boggle --set words=@words.txt       a list from a file
  puzzle run kakuro --blank --svg kakuro.svg     the unsolved puzzle, to print
  puzzle run queens --find all --json            every solution, for a program

Exit status: 0 solved, 1 no solution or not unique, 2 a wrong file or call, 3 stopped at a limit";

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    printing: Printing,
    /// Say what was simplified away, which engine and methods were used, and why not the others
    #[arg(long, help_heading = "Output")]
    explain: bool,
    /// Draw the search tree, with the rule that cuts each branch, in place of solving
    #[arg(long, conflicts_with_all = ["quiet", "json", "html", "svg", "explain"], help_heading = "Output")]
    tree: bool,
    /// Draw the unsolved puzzle, in place of solving
    #[arg(long, conflicts_with_all = ["quiet", "json", "tree", "explain"], help_heading = "Output")]
    blank: bool,
    /// How many moves deep the tree goes, or how many pieces if there are no moves
    #[arg(long, value_name = "N", default_value_t = 2, requires = "tree", help_heading = "Output")]
    depth: u16,
    #[command(flatten)]
    pictures: Pictures,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(options: &'static Options) -> Ending {
    if options.printing.watch {
        watch::repeat(&options.subject, || once(options))
    } else {
        once(options)
    }
}

fn once(options: &'static Options) -> Ending {
    let Options { subject, printing, limits, .. } = options;
    let started = Instant::now();
    let gallery = options.pictures.gallery(subject)?.map(|gallery| &*Box::leak(Box::new(gallery)));
    let is_batch = subject.has_many_boards();
    let form = match printing {
        Printing { quiet: true, .. } => Form::Quiet,
        Printing { json: true, .. } => Form::Json,
        _ => Form::Text { is_one_of_many: is_batch },
    };
    let loading = Loading::begin(limits, form, subject.level.clone());
    let mut puzzle = Puzzle::load(subject)?;
    // A picture of a count shows some of the solutions, and its text shows one that is unique.
    let shows_solutions = gallery.is_some() || printing.is_text() && !options.tree;
    if shows_solutions {
        puzzle.ask(|query| match query {
            rules::Query::Every { listed, .. } => !std::mem::replace(listed, true),
            _ => false,
        });
    }
    let (boards, look) = (Boards::open(&puzzle)?, printing.look());
    let make_task = Box::new(move || -> Task {
        if options.tree {
            return tree::task(options.depth.into(), limits, look);
        }
        let mut runner =
            Runner { options, look, gallery, solver: limits.solver(), buffer: Vec::new() };
        Box::new(move |case, model, page| runner.board(case, model, page))
    });
    let epilogue = Box::new(move |totals| {
        gallery.map_or(Ok(()), Gallery::write)?;
        if is_batch && !options.tree && !options.blank && io::stderr().is_terminal() {
            terminal::note(&format!("{totals}, in {:.2?}\n", started.elapsed()));
        }
        Ok(())
    });
    loading.each_board(Work { puzzle, limits, form, make_task, epilogue }, boards)
}

struct Runner<'a> {
    options: &'a Options,
    look: Look,
    solver: Solver,
    /// Empty between boards.
    buffer: Vec<u8>,
    gallery: Option<&'a Gallery>,
}

impl Runner<'_> {
    fn board(&mut self, case: &Case, model: Compiled, page: &mut Page) -> Status {
        let outcome = match model {
            Ok(model) if self.options.blank => match self.blank(case, &model, page) {
                Ok(()) => return Status::Success,
                Err(refusal) => Err(vec![refusal]),
            },
            Ok(model) => self.solve(case, &model, page).map_err(|fault| vec![fault]),
            Err(mistakes) => {
                self.refuse(case, &mistakes, page).ok();
                Err(mistakes)
            }
        };
        match outcome {
            Ok(outcome) => {
                if self.options.explain {
                    page.sheet().note(report::explanation(&outcome.stats));
                }
                match outcome.verdict {
                    Verdict::Solved(Answer::Several { .. }) | Verdict::Unsolvable => {
                        Status::Negative
                    }
                    Verdict::Solved(_) => Status::Success,
                    Verdict::Stopped(..) => Status::Stopped,
                }
            }
            Err(mistakes) => {
                page.sheet().note(case.rendered(&mistakes));
                if self.options.printing.quiet {
                    page.sheet().text.extend(b"error\n");
                }
                Status::Wrong
            }
        }
    }

    fn blank(&self, case: &Case, model: &Model, page: &mut Page) -> Result<(), Diagnostic> {
        let (figure, level) = (Figure::of(case.host, model), case.name());
        let text = report::blank(model, figure.as_ref(), level.as_deref(), self.look);
        write!(page.sheet().text, "{text}{}", if case.is_one_of_many { "\n" } else { "" }).ok();
        if let Some(gallery) = self.gallery.filter(|gallery| gallery.wants(page.ticket)) {
            let exhibit = Album::new(model, figure.as_ref())?.exhibit(level.as_deref(), None)?;
            page.desk.with(|_| gallery.hang(page.ticket, exhibit)).ok();
        }
        Ok(())
    }

    fn solve(
        &mut self,
        case: &Case,
        model: &Model,
        page: &mut Page,
    ) -> Result<Outcome, Diagnostic> {
        if !case.is_one_of_many && !self.options.printing.quiet {
            page.note(case.rendered(&model::warnings(model)));
        }
        if self.options.printing.quiet {
            let outcome = self.search(case, model, page, None)?;
            report::quiet(&mut page.sheet().text, &model.logic.query, &outcome.verdict);
            return Ok(outcome);
        }
        let mut pen = Pen::new(page, std::mem::take(&mut self.buffer));
        let outcome = if self.options.printing.json {
            self.as_json(case, model, page, &mut pen)
        } else {
            self.as_text(case, model, page, &mut pen)
        };
        self.buffer = pen.rest;
        page.sheet().text.append(&mut self.buffer);
        outcome
    }

    /// A failure to write is the output's to report, so here it only ends the solutions.
    fn as_json(
        &mut self,
        case: &Case,
        model: &Model,
        page: &Page,
        pen: &mut Pen,
    ) -> Result<Outcome, Diagnostic> {
        let level = case.name();
        let mut json = Json::begin(pen, level.as_deref());
        let mut sink = |solution| match json.solution(model, &solution) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        };
        let outcome = self.search(case, model, page, Some(&mut sink));
        match &outcome {
            Ok(outcome) => json.end(&model.logic.query, outcome, page.started.elapsed()),
            Err(fault) => json.fail(&case.records(std::slice::from_ref(fault))),
        }
        .ok();
        outcome
    }

    fn as_text(
        &mut self,
        case: &Case,
        model: &Model,
        page: &Page,
        pen: &mut Pen,
    ) -> Result<Outcome, Diagnostic> {
        let figure = Figure::of(case.host, model);
        let mut text =
            Text::begin(&mut *pen, model, figure.as_ref(), case.name().as_deref(), self.look);
        let mut sink = |solution| text.solution(solution).unwrap_or(ControlFlow::Break(()));
        let outcome = self.search(case, model, page, Some(&mut sink))?;
        if case.is_count {
            let find = |budget: &Budget| {
                search::unique_solution(&mut self.solver, model, budget, &outcome)
            };
            if let Some(solution) = self.options.limits.within(page, find)? {
                text.solution(solution).ok();
            }
        }
        // The clues take a search of their own, which a batch should not pay for on each board.
        let wants_clues = outcome.verdict == Verdict::Unsolvable && !case.is_one_of_many;
        let clues = if wants_clues { report::clues(model) } else { Vec::new() };
        text.end(&outcome, &clues, page.started.elapsed()).ok();
        pen.write_all(if case.is_one_of_many { b"\n" } else { b"" }).ok();
        Ok(outcome)
    }

    /// Solves a board for `sink`, and for the gallery too if that wants it.
    #[inline]
    fn search(
        &mut self,
        case: &Case,
        model: &Model,
        page: &Page,
        sink: Option<&mut Sink>,
    ) -> Result<Outcome, Diagnostic> {
        let (limits, mut sink) = (&self.options.limits, sink.filter(|_| !case.is_count));
        let Some(gallery) = self.gallery.filter(|gallery| gallery.wants(page.ticket)) else {
            return limits.solve(&mut self.solver, model, page, sink);
        };
        let figure = Figure::of(case.host, model);
        let mut album = Album::new(model, figure.as_ref())?;
        let mut both = |solution| {
            album.add(&solution);
            sink.take_if(|sink| sink(solution).is_break());
            if sink.is_none() && album.is_full() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let outcome = limits.solve(&mut self.solver, model, page, Some(&mut both))?;
        let exhibit = album.exhibit(case.name().as_deref(), Some(&outcome.verdict))?;
        page.desk.with(|_| gallery.hang(page.ticket, exhibit)).ok();
        Ok(outcome)
    }

    /// Keeps the place of a board that has no model.
    fn refuse(&self, case: &Case, mistakes: &[Diagnostic], page: &mut Page) -> io::Result<()> {
        let (out, level) = (&mut page.sheet().text, case.name());
        match level.as_deref() {
            level if self.options.printing.json => {
                Json::begin(out, level).fail(&case.records(mistakes))
            }
            Some(level) if case.is_one_of_many && !self.options.printing.quiet => {
                writeln!(out, "{}: error\n", printable(level))
            }
            _ => Ok(()),
        }
    }
}
