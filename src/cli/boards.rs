//! The boards that a call names, and the model of each.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::Value;

use super::files::Input;
use super::load::Puzzle;
use super::status::{Ending, Failure, Status};
use super::terminal;
use crate::api::instance::Instance;
use crate::api::{choosing, sources};
use crate::board::read::{Entry, Layout, Stream, fences_on_a_line, no_boards, unreadable};
use crate::board::{Board, Topology};
use crate::diagnostic::{self, Diagnostic, Sources};
use crate::model::{Compiler, Host, Model};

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
        Case::own(puzzle, written, false).name().map(Cow::into_owned)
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
            Self::Own(board) => visit(&Case::own(puzzle, None, false), compiler.compile(&board)),
            Self::One(file, mut entry) => {
                Case::with(puzzle, &file, &mut entry, &mut compiler, |case, model| {
                    visit(&Case { is_one_of_many: false, ..*case }, model)
                })
            }
            Self::Many(file, mut stream) => {
                let mut entry = first_board(&mut stream, &file)?;
                loop {
                    Case::with(puzzle, &file, &mut entry, &mut compiler, &mut *visit)?;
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
    /// The puzzle's own, unless the board is an instance.
    pub host: Host<'a>,
    /// Whether the query is `count`, though the model's is `all` so that solutions can be had.
    pub is_count: bool,
    /// The file's name and its part, unless the board is the puzzle's own.
    written: Option<(&'a str, &'a Entry)>,
    pub is_one_of_many: bool,
}

impl<'a> Case<'a> {
    fn own(
        puzzle: &'a Puzzle,
        written: Option<(&'a str, &'a Entry)>,
        is_one_of_many: bool,
    ) -> Self {
        Self { puzzle, host: puzzle.host(), is_count: puzzle.is_count, written, is_one_of_many }
    }

    /// Gives `visit` the case of an entry, and its model.
    #[inline]
    pub fn with<T>(
        puzzle: &Puzzle,
        file: &str,
        entry: &mut Entry,
        compiler: &mut Compiler,
        visit: impl FnOnce(&Case, Compiled) -> T,
    ) -> T {
        if entry.instance().is_some() {
            return Case::own(puzzle, Some((file, entry)), true)
                .with_instance(entry, compiler, visit);
        }
        let model = match entry.parse() {
            Ok(()) => compiler.compile(&entry.board),
            Err(mistake) => Err(vec![mistake]),
        };
        visit(&Case::own(puzzle, Some((file, entry)), true), model)
    }

    fn with_instance<T>(
        self,
        entry: &Entry,
        compiler: &mut Compiler,
        visit: impl FnOnce(&Case, Compiled) -> T,
    ) -> T {
        let Puzzle { file, subject, reword, .. } = self.puzzle;
        let mut instance = match Instance::of(entry, self.host, &file.text, subject.find.as_deref())
        {
            Ok(instance) => instance,
            Err(mistakes) => return visit(&self, Err(mistakes)),
        };
        let Some(level) = &mut instance.level else {
            return visit(&self, compiler.compile(&instance.board));
        };
        // An object has the puzzle's own query, which is reworded already.
        let is_count = reword(&mut level.query) || self.is_count && instance.rules.is_none();
        let host = instance.host(self.host);
        let mut compiler = Compiler::new(host.rules, host.level, host.settings);
        visit(&Case { host, is_count, ..self }, compiler.compile(&instance.board))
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
        sources::show_each(diagnostics, self.puzzle.sources(), self.host.level, self.written, show)
    }
}
