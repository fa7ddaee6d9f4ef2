//! `puzzle analyze`: surveys each board and prints what it found.

use super::batch::{self, Page, Task};
use super::boards::{Boards, Case, Compiled};
use super::limits::Limits;
use super::load::{Puzzle, Subject};
use super::status::{Ending, Status};
use super::{terminal, watch};
use crate::board::read::Style;
use crate::check::rules::{Among, Grid, Query};
use crate::diagnostic::Diagnostic;
use crate::report::{Analysis, Json};
use crate::search::{Survey, Surveyor};

pub const EXAMPLES: &str = "\
Examples:
  puzzle analyze klotski                       its states, dead ends and hardest position
  puzzle analyze sudoku --grid mine.txt        is the solution unique, and if not, where not?
  puzzle analyze rush-hour --lines boards.txt  a table with a row for each board";

#[derive(clap::Args)]
#[group(skip)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Options {
    #[command(flatten)]
    subject: Subject,
    /// Analyze again each time that one of the files is saved
    #[arg(long)]
    watch: bool,
    /// Print only the number of states or, without moves, of solutions
    #[arg(short, long, conflicts_with_all = ["json", "full"], help_heading = "Output")]
    quiet: bool,
    /// Print one JSON object a board, one a line
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Print every depth and a large board, and a page in place of each row of the table
    #[arg(long, help_heading = "Output")]
    full: bool,
    #[command(flatten)]
    limits: Limits,
}

pub fn analyze(options: &Options) -> Ending {
    if options.watch { watch::repeat(&options.subject, &|| once(options)) } else { once(options) }
}

fn once(options: &Options) -> Ending {
    let mut puzzle = Puzzle::load(&options.subject)?;
    if puzzle.rules.moves.is_empty() {
        puzzle.level.query = Query::Every { listed: true, among: Among::All };
    }
    let boards = Boards::open(&puzzle)?;
    if matches!(boards, Boards::Many(..)) && !(options.quiet || options.json || options.full) {
        terminal::print(Analysis::header(!puzzle.rules.moves.is_empty()))?;
    }
    let make_task = || -> Task {
        let mut surveyor = Surveyor::new(options.limits.choice());
        Box::new(move |case, model, page| {
            let surveyed = board(options, &mut surveyor, case, model, page);
            surveyed.unwrap_or_else(|mistakes| refuse(options, case, &mistakes, page))
        })
    };
    Ok(batch::each_board(&puzzle, boards, options.limits.threads(), &make_task)?.worst())
}

fn board(
    options: &Options,
    surveyor: &mut Surveyor,
    case: &Case,
    model: Compiled,
    page: &mut Page,
) -> Result<Status, Vec<Diagnostic>> {
    let (model, level) = (model?, case.name());
    let survey = options.limits.within(page, |budget| surveyor.survey(&model, budget));
    let survey = survey.map_err(|fault| vec![fault])?;
    let style = match case.puzzle.level.grid {
        Grid::Drawn { style: Style::Exact, .. } => Style::Exact,
        _ => Style::Plain,
    };
    let analysis = Analysis { model: &model, survey: &survey, level: level.as_deref(), style };
    let text = match case.is_one_of_many {
        _ if options.quiet => analysis.number(),
        _ if options.json => analysis.json(),
        true if options.full => analysis.page(terminal::look(true)) + "\n",
        true => analysis.row(),
        false => analysis.page(terminal::look(options.full)),
    };
    page.sheet().text.extend(text.as_bytes());
    Ok(match survey {
        Survey::Stopped(..) => Status::Stopped,
        _ if survey.is_solvable() => Status::Success,
        _ => Status::Negative,
    })
}

/// Keeps the place of a board that has no survey.
fn refuse(options: &Options, case: &Case, mistakes: &[Diagnostic], page: &mut Page) -> Status {
    let (sheet, level) = (page.sheet(), case.name());
    sheet.note(case.rendered(mistakes));
    if options.json {
        Json::begin(&mut sheet.text, level.as_deref()).fail(&case.records(mistakes)).ok();
    } else if options.quiet {
        sheet.text.extend(b"error\n");
    } else if case.is_one_of_many {
        let has_moves = !case.puzzle.rules.moves.is_empty();
        sheet.text.extend(Analysis::blank_row(has_moves, "error", level.as_deref()).bytes());
    }
    Status::Wrong
}
