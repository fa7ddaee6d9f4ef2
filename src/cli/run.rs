//! `puzzle run`: solves each board and prints its result.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::batch::{self, Page, Task};
use super::boards::{Boards, Case, Compiled};
use super::gallery::{Gallery, Pictures};
use super::limits::Limits;
use super::load::{Puzzle, Subject};
use super::sentry::Sentry;
use super::status::{Ending, Status};
use super::{terminal, tree, watch};
use crate::check::rules;
use crate::diagnostic::{Diagnostic, printable};
use crate::model::{self, Model, Query};
use crate::report::{self, Album, Json, Look, Text};
use crate::search::{Known, Limit, Outcome, Sink, Solver, Stats, Verdict};

pub const EXAMPLES: &str = "\
Examples:
  puzzle run robot --grid maze.txt               another board for the same rules
  puzzle run sokoban --levels set.xsb --level 3  one level of a collection
  puzzle run sudoku --lines boards.txt --quiet   a board on each line, an answer on each line
  puzzle run boggle --set words=@words.txt       a list from a file
  puzzle run queens --find all --json            every solution, for a program

Exit status: 0 solved, 1 no solution, 2 a wrong file or call, 3 stopped at a limit";

#[derive(clap::Args)]
#[group(skip)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Options {
    #[command(flatten)]
    subject: Subject,
    /// Solve again each time that one of the files is saved
    #[arg(long)]
    watch: bool,
    /// Print only the answer, one line a board
    #[arg(short, long, conflicts_with_all = ["json", "full"], help_heading = "Output")]
    quiet: bool,
    /// Print one JSON object a board, one a line
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Print the whole of a long solution, and every solution of `find all`
    #[arg(long, help_heading = "Output")]
    full: bool,
    /// Say what was simplified away, which engine and methods were used, and why not the others
    #[arg(long, help_heading = "Output")]
    explain: bool,
    /// Draw the search tree, with the rule that cuts each branch, in place of solving
    #[arg(long, conflicts_with_all = ["quiet", "json", "html", "svg", "explain"], help_heading = "Output")]
    tree: bool,
    /// How many moves deep the tree goes, or how many pieces if there are no moves
    #[arg(long, value_name = "N", default_value_t = 2, requires = "tree", help_heading = "Output")]
    depth: u16,
    #[command(flatten)]
    pictures: Pictures,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(options: &Options) -> Ending {
    if options.watch { watch::repeat(&options.subject, &|| once(options)) } else { once(options) }
}

fn once(options: &Options) -> Ending {
    let started = Instant::now();
    let mut puzzle = Puzzle::load(&options.subject)?;
    let gallery = options.pictures.gallery(&options.subject)?;
    // A picture of a count shows some of the solutions, though the printed output does not.
    let is_count = match &mut puzzle.level.query {
        rules::Query::Every { listed, .. } if gallery.is_some() => !std::mem::replace(listed, true),
        _ => false,
    };
    let boards = Boards::open(&puzzle)?;
    let is_batch = matches!(boards, Boards::Many(..));
    let look =
        if options.quiet || options.json { Look::PLAIN } else { terminal::look(options.full) };
    if options.tree {
        return tree::trees(&puzzle, boards, options.depth.into(), &options.limits, look);
    }
    let sentry = boards.weight_of_one().filter(|_| !options.watch).and_then(|cells| {
        let (quiet, json, level) = (options.quiet, options.json, options.subject.level.clone());
        let report =
            move |limit, elapsed| stopped_compiling(quiet, json, level.as_deref(), limit, elapsed);
        Sentry::post(&options.limits, cells, report)
    });
    let sentry = sentry.as_ref();
    let make_task = || -> Task {
        let mut runner = Runner {
            options,
            look,
            gallery: gallery.as_ref(),
            is_count,
            solver: options.limits.solver(),
        };
        Box::new(move |case, model, page| {
            if let Some(sentry) = sentry {
                sentry.dismiss();
            }
            runner.board(case, model, page)
        })
    };
    let totals = batch::each_board(&puzzle, boards, options.limits.threads(), &make_task)?;
    gallery.as_ref().map_or(Ok(()), Gallery::write)?;
    if is_batch && io::stderr().is_terminal() {
        terminal::note(&format!("{totals}, in {:.2?}\n", started.elapsed()));
    }
    Ok(totals.worst())
}

struct Runner<'a> {
    options: &'a Options,
    look: Look,
    solver: Solver,
    gallery: Option<&'a Gallery<'a>>,
    /// Whether solutions are found for the gallery alone.
    is_count: bool,
}

impl Runner<'_> {
    fn board(&mut self, case: &Case, model: Compiled, page: &mut Page) -> Status {
        let outcome = match model {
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
                    Verdict::Solved(_) => Status::Success,
                    Verdict::Unsolvable => Status::Negative,
                    Verdict::Stopped(..) => Status::Stopped,
                }
            }
            Err(mistakes) => {
                page.sheet().note(case.rendered(&mistakes));
                if self.options.quiet {
                    page.sheet().text.extend(b"error\n");
                }
                Status::Wrong
            }
        }
    }

    fn solve(
        &mut self,
        case: &Case,
        model: &Model,
        page: &mut Page,
    ) -> Result<Outcome, Diagnostic> {
        if !case.is_one_of_many && !self.options.quiet {
            page.sheet().note(case.rendered(&model::warnings(model)));
        }
        if self.options.quiet {
            let outcome = self.search(case, model, page, None)?;
            report::quiet(&mut page.sheet().text, &model.logic.query, &outcome.verdict);
            return Ok(outcome);
        }
        // A failure to write is the output's to report, so here it only ends the solutions.
        let (page, level) = (&*page, case.name());
        let mut out = BufWriter::new(page);
        if self.options.json {
            let mut json = Json::begin(&mut out, level.as_deref());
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
            return outcome;
        }
        let mut text = Text::begin(&mut out, model, level.as_deref(), self.look);
        let mut sink = |solution| text.solution(solution).unwrap_or(ControlFlow::Break(()));
        let outcome = self.search(case, model, page, Some(&mut sink))?;
        // The clues take a search of their own, which a batch should not pay for on each board.
        let wants_clues = outcome.verdict == Verdict::Unsolvable && !case.is_one_of_many;
        let clues = if wants_clues { report::clues(model) } else { Vec::new() };
        text.end(&outcome, &clues, page.started.elapsed()).ok();
        out.write_all(if case.is_one_of_many { b"\n" } else { b"" }).ok();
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
        let (limits, mut sink) = (&self.options.limits, sink.filter(|_| !self.is_count));
        let Some(gallery) = self.gallery.filter(|gallery| gallery.wants(page.ticket)) else {
            return limits.solve(&mut self.solver, model, page, sink);
        };
        let mut album = Album::new(model)?;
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
        gallery.hang(page.ticket, album.exhibit(case.name().as_deref(), &outcome.verdict)?);
        Ok(outcome)
    }

    /// Keeps the place of a board that has no model.
    fn refuse(&self, case: &Case, mistakes: &[Diagnostic], page: &mut Page) -> io::Result<()> {
        let (out, level) = (&mut page.sheet().text, case.name());
        match level.as_deref() {
            level if self.options.json => Json::begin(out, level).fail(&case.records(mistakes)),
            Some(level) if case.is_one_of_many && !self.options.quiet => {
                writeln!(out, "{}: error\n", printable(level))
            }
            _ => Ok(()),
        }
    }
}

fn stopped_compiling(
    quiet: bool,
    json: bool,
    level: Option<&str>,
    limit: Limit,
    elapsed: Duration,
) -> Vec<u8> {
    let outcome =
        Outcome { verdict: Verdict::Stopped(limit, Known::default()), stats: Stats::default() };
    let mut out = Vec::new();
    if quiet {
        report::quiet(&mut out, &Query::Any, &outcome.verdict);
    } else if json {
        Json::begin(&mut out, level).end(&Query::Any, &outcome, elapsed).ok();
    } else {
        let which = if limit == Limit::Time { "time" } else { "memory" };
        writeln!(out, "Stopped at the {which} limit while compiling, so nothing is known.").ok();
    }
    out
}
