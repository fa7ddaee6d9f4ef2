//! The boards that a call names, and the model of each.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::Value;

use super::files::Input;
use super::load::Puzzle;
use super::status::{Ending, Failure, Status};
use super::terminal;
use crate::api::{choosing, sources};
use crate::board::read::{Entry, Layout, Stream, fences_on_a_line, no_boards, unreadable};
use crate::board::{Board, Topology};
use crate::diagnostic::{self, Diagnostic, Sources};
use crate::model::{Compiler, Model};

/// How many titles are kept to suggest one that is misspelt.
const MOST_TITLES: usize = 10_000;

/// A board's model, or what is wrong with the board.
pub type Compiled<'a> = Result<Model<'a>, Vec<Diagnostic>>;

/// Where a call's boards come from.
pub enum Boards {
    /// The grid of the file or of its level.
    Own(Arc<Board>),
    /// `--grid`, or the one board that `--level` picks.
    One(String, Box<Entry>),
    Many(String, Box<Stream<'static>>),
}

impl Boards {
    pub fn open(puzzle: &Puzzle) -> Result<Self, Failure> {
        let subject = &puzzle.subject;
        let shown = |mistake| {
            terminal::show(&mistake, &puzzle.sources());
            Failure::Shown
        };
        let (path, layout) = match (&subject.grid, &subject.levels, &subject.lines) {
            (Some(path), ..) => (path, Layout::Grid),
            (_, Some(path), _) => (path, Layout::Levels),
            (.., Some(_)) if puzzle.rules.topology == Topology::Fenced => {
                return Err(fences_on_a_line().into());
            }
            (.., Some(path)) => {
                let size = subject.size.map_or_else(|| puzzle.compiler().own_size(), Ok);
                (path, Layout::Lines(size.map_err(shown)?))
            }
            _ => return puzzle.compiler().own_board().map(Self::Own).map_err(shown),
        };
        let Input { name, bytes, length } = Input::open(path)?;
        let mut stream =
            sources::stream(&puzzle.rules, &puzzle.level, &puzzle.settings, bytes, length, layout);
        let entry = match &subject.level {
            _ if layout == Layout::Grid => stream
                .only()
                .map_err(|error| unreadable(&name, &error))?
                .ok_or_else(|| no_boards(&name))?,
            Some(level) => named_board(&mut stream, &name, level)?,
            None => return Ok(Self::Many(name, stream.into())),
        };
        Ok(Self::One(name, entry.into()))
    }

    /// What [`Case::name`] will give, if there is only one board.
    pub fn name_of_one(&self, puzzle: &Puzzle) -> Option<String> {
        let written =
            if let Self::One(file, entry) = self { Some((&**file, &**entry)) } else { None };
        Case { puzzle, written, is_one_of_many: false }.name().map(Cow::into_owned)
    }

    /// Gives each board's model to `visit`, in order, until it fails. A board that has no model
    /// is shown as a mistake and passed over.
    pub fn each_model(
        self,
        puzzle: &Puzzle,
        mut visit: impl FnMut(&Case, &Model) -> Ending,
    ) -> Ending {
        let mut worst = Status::Success;
        self.each(puzzle, &mut |case, compiled| {
            worst = worst.max(match compiled {
                Ok(model) => visit(case, &model)?,
                Err(mistakes) => {
                    terminal::note(&case.rendered(&mistakes));
                    Status::Wrong
                }
            });
            Ok(())
        })?;
        Ok(worst)
    }

    pub fn each(
        self,
        puzzle: &Puzzle,
        visit: &mut dyn FnMut(&Case, Compiled) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut compiler = puzzle.compiler();
        match self {
            Self::Own(board) => visit(
                &Case { puzzle, written: None, is_one_of_many: false },
                compiler.compile(&board),
            ),
            Self::One(file, mut entry) => {
                let (case, model) = Case::of(puzzle, &file, &mut entry, &mut compiler);
                visit(&Case { is_one_of_many: false, ..case }, model)
            }
            Self::Many(file, mut stream) => {
                let mut entry = first_board(&mut stream, &file)?;
                loop {
                    let (case, model) = Case::of(puzzle, &file, &mut entry, &mut compiler);
                    visit(&case, model)?;
                    if !read(&mut stream, &file, &mut entry)? {
                        return Ok(());
                    }
                }
            }
        }
    }
}

pub fn read(stream: &mut Stream, file: &str, entry: &mut Entry) -> Result<bool, Diagnostic> {
    stream.read(entry).map_err(|error| unreadable(file, &error))
}

pub fn first_board(stream: &mut Stream, file: &str) -> Result<Entry, Diagnostic> {
    let mut entry = Entry::default();
    read(stream, file, &mut entry)?.then_some(entry).ok_or_else(|| no_boards(file))
}

/// A title beats a number, so the board with that number has to wait for the end of the file.
fn named_board(stream: &mut Stream, file: &str, name: &str) -> Result<Entry, Diagnostic> {
    let (wanted, number) = (choosing::normalized(name), name.parse().ok());
    let (mut entry, mut numbered, mut names) = (first_board(stream, file)?, None, Vec::new());
    while choosing::normalized(&entry.name()) != wanted {
        if names.len() < MOST_TITLES {
            names.push(entry.name().into_owned());
        }
        let boards = entry.number;
        if Some(boards) == number {
            numbered = Some(std::mem::take(&mut entry));
        }
        if !read(stream, file, &mut entry)? {
            let mistake = choosing::unknown_level(
                name,
                &names.iter().map(String::as_str).collect::<Vec<_>>(),
            );
            return numbered.ok_or_else(|| match number {
                Some(_) => {
                    mistake.help(format!("`{file}` has {}", terminal::counted(boards, "board")))
                }
                None => mistake,
            });
        }
    }
    Ok(entry)
}

/// One board of a call, and where it is written.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub puzzle: &'a Puzzle,
    /// The file's name and its part, unless the board is the puzzle's own.
    written: Option<(&'a str, &'a Entry)>,
    pub is_one_of_many: bool,
}

impl<'a> Case<'a> {
    #[inline]
    pub fn of(
        puzzle: &'a Puzzle,
        file: &'a str,
        entry: &'a mut Entry,
        compiler: &'a mut Compiler,
    ) -> (Self, Compiled<'a>) {
        let model = match entry.parse() {
            Ok(()) => compiler.compile(&entry.board),
            Err(mistake) => Err(vec![mistake]),
        };
        (Self { puzzle, written: Some((file, entry)), is_one_of_many: true }, model)
    }

    /// The level's name, or the board's title or number. The file's own board has none.
    pub fn name(&self) -> Option<Cow<'a, str>> {
        let level = self.puzzle.level.name.as_str();
        match self.written {
            Some((_, entry)) if self.puzzle.subject.grid.is_none() => Some(entry.name()),
            _ => (!level.is_empty()).then_some(level.into()),
        }
    }

    /// Diagnostics about this board, for standard error.
    pub fn rendered(&self, diagnostics: &[Diagnostic]) -> String {
        self.each_located(diagnostics, terminal::rendered).concat()
    }

    /// Diagnostics about this board, for programs.
    pub fn records(&self, diagnostics: &[Diagnostic]) -> Vec<Value> {
        self.each_located(diagnostics, diagnostic::to_json)
    }

    fn each_located<T>(
        &self,
        diagnostics: &[Diagnostic],
        show: fn(&Diagnostic, &Sources) -> T,
    ) -> Vec<T> {
        sources::show_each(
            diagnostics,
            self.puzzle.sources(),
            &self.puzzle.level,
            self.written,
            show,
        )
    }
}
