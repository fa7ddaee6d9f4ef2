//! `puzzle analyze`: surveys each board and prints what it found.

use super::batch::{Loading, Task, Work};
use super::boards::{Boards, Case, Compiled};
use super::limits::Limits;
use super::load::{Puzzle, Subject};
use super::page::Page;
use super::printing::Printing;
use super::status::{Ending, Status};
use super::{terminal, watch};
use crate::api::sources;
use crate::check::rules::{Among, Query};
use crate::diagnostic::Diagnostic;
use crate::report::{Analysis, Form, Json};
use crate::search::{Survey, Surveyor};

pub const EXAMPLES: &str = "\
Examples:
  puzzle analyze klotski                       its states, dead ends and hardest position
  puzzle analyze sudoku --grid mine.txt        is the solution unique, and if not, where not?
  puzzle analyze rush-hour --lines boards.txt  a table with a row for each board";

#[derive(clap::Args)]
#[group(skip)]
#[command(
    mut_arg("quiet", |it| it.help("Print only the number of states or, without moves, of solutions")),
    mut_arg("full", |it| it.help("Print every depth and a large board, and a page in place of each row of the table"))
)]
pub struct Options {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    limits: Limits,
}

pub fn analyze(options: &'static Options) -> Ending {
    if options.printing.watch {
        watch::repeat(&options.subject, || once(options))
    } else {
        once(options)
    }
}

fn once(options: &'static Options) -> Ending {
    let Options { subject, printing, limits } = options;
    let mut form = match printing {
        Printing { quiet: true, .. } => Form::Quiet,
        Printing { json: true, .. } => Form::SurveyJson,
        _ => Form::Text { is_one_of_many: subject.has_many_boards() },
    };
    let loading = Loading::begin(limits, form, subject.level.clone());
    let mut puzzle = Puzzle::load(subject)?;
    let has_moves = !puzzle.rules.moves.is_empty();
    if !has_moves {
        puzzle.ask(|query| {
            *query = Query::Every { listed: true, unique: false, among: Among::All };
            false
        });
    }
    let boards = Boards::open(&puzzle)?;
    if subject.has_many_boards() && printing.is_text() && !printing.full {
        form = Form::SurveyRow { has_moves };
        terminal::print(Analysis::header(has_moves))?;
    }
    let make_task = Box::new(move || -> Task {
        let mut surveyor = Surveyor::new(limits.choice());
        Box::new(move |case, model, page| {
            let surveyed = board(options, &mut surveyor, case, model, page);
            surveyed.unwrap_or_else(|mistakes| refuse(options, case, &mistakes, page))
        })
    });
    let epilogue = Box::new(|_| Ok(()));
    loading.each_board(Work { puzzle, limits, form, make_task, epilogue }, boards)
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
    let (host, style) = (case.host, sources::style(case.host.rules, case.host.level));
    let analysis =
        Analysis { host, model: &model, survey: &survey, level: level.as_deref(), style };
    let text = match case.is_one_of_many {
        _ if options.printing.quiet => analysis.number(),
        _ if options.printing.json => analysis.json(),
        true if options.printing.full => analysis.page(terminal::look(true)) + "\n",
        true => analysis.row(),
        false => analysis.page(terminal::look(options.printing.full)),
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
    if options.printing.json {
        Json::begin(&mut sheet.text, level.as_deref()).fail(&case.records(mistakes)).ok();
    } else if options.printing.quiet {
        sheet.text.extend(b"error\n");
    } else if case.is_one_of_many {
        let has_moves = !case.puzzle.rules.moves.is_empty();
        sheet.text.extend(Analysis::blank_row(has_moves, "error", level.as_deref()).bytes());
    }
    Status::Wrong
}
