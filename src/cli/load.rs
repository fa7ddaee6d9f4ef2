//! Loads a puzzle as a call's options ask.

use std::path::{Path, PathBuf};

use super::files::{self, TextFile};
use super::status::Failure;
use super::terminal;
use crate::api::choosing::{self, Written};
use crate::board::Size;
use crate::check;
use crate::check::expr::{Scalar, Type};
use crate::check::rules::{Level, Query, Rules};
use crate::diagnostic::{Diagnostic, Source, Sources};
use crate::model::{Compiler, Host, Setting};

/// What to work on: the options that every command which solves or shows a board has.
#[derive(clap::Args, Clone, Default)]
pub struct Subject {
    /// A `.puzzle` file, the name of a built-in puzzle, or `-` for standard input
    pub file: PathBuf,
    /// Use the board in this file: drawn, CSV or JSON rows; `-` is standard input
    #[arg(long, value_name = "PATH", group = "boards", help_heading = "Boards")]
    pub grid: Option<PathBuf>,
    /// Use each board in this file: drawings between blank lines, `level` statements or JSON Lines
    #[arg(long, value_name = "PATH", group = "boards", help_heading = "Boards")]
    pub levels: Option<PathBuf>,
    /// Use the board on each line of this file, folded to the size of the puzzle's own
    #[arg(long, value_name = "PATH", group = "boards", help_heading = "Boards")]
    pub lines: Option<PathBuf>,
    /// Fold the boards of --lines to this height and width, such as 4x4
    #[arg(long, value_name = "HxW", requires = "lines", value_parser = parse_size, help_heading = "Boards")]
    pub size: Option<Size>,
    /// Use one level of the file, or one board of --levels or --lines, by name or number
    #[arg(long, value_name = "NAME", help_heading = "Boards")]
    pub level: Option<String>,
    /// Replace a param; a list is comma-separated, or @PATH with an item a line
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_assignment)]
    pub set: Vec<(String, String)>,
    /// Replace the query, as in --find count or --find "all shortest"
    #[arg(long, value_name = "QUERY")]
    pub find: Option<String>,
}

impl Subject {
    /// The file of many boards.
    pub fn collection(&self) -> Option<&Path> {
        self.levels.as_deref().or(self.lines.as_deref())
    }

    pub fn has_many_boards(&self) -> bool {
        self.collection().is_some() && self.level.is_none()
    }

    /// Every path that the call may read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let lists = self.set.iter().filter_map(|(_, value)| value.strip_prefix('@').map(Path::new));
        [self.file.as_path()]
            .into_iter()
            .chain(self.grid.as_deref())
            .chain(self.collection())
            .chain(lists)
    }
}

fn parse_size(text: &str) -> Result<Size, String> {
    let length =
        |side: &str| side.trim().parse().ok().filter(|side| (1..=Size::MAX_SIDE).contains(side));
    let parts = text.split_once(['x', 'X', '×']);
    let size = parts
        .and_then(|(height, width)| Some(Size { height: length(height)?, width: length(width)? }));
    size.ok_or_else(|| {
        format!("write a height and a width from 1 to {}, as in 4x4", Size::MAX_SIDE)
    })
}

fn parse_assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write a name, `=` and a value, as in n=8")?;
    Ok((name.trim().into(), value.into()))
}

/// A checked file, with the level and the `param`s that the call chose.
pub struct Puzzle {
    pub subject: Subject,
    pub file: TextFile,
    pub rules: Rules,
    pub level: Level,
    pub settings: Vec<(usize, Setting)>,
    /// What the command does to a query. It says whether that was a `count` that is now listed.
    pub reword: fn(&mut Query) -> bool,
    pub is_count: bool,
}

impl Puzzle {
    /// Shows the file's mistakes and warnings.
    pub fn load(subject: &Subject) -> Result<Self, Failure> {
        if subject.paths().filter(|path| files::is_standard_input(path)).count() > 1 {
            let message = "standard input can stand for only one of the files";
            return Err(Diagnostic::error("bad-call", message).into());
        }
        let file = TextFile::puzzle(&subject.file)?.intact()?;
        let checked = check::check(&file.text, subject.find.as_deref());
        for diagnostic in &checked.diagnostics {
            terminal::show(diagnostic, &sources(&file, subject));
        }
        let rules = checked.rules.ok_or(Failure::Shown)?;
        let level = match subject.level.as_deref().filter(|_| subject.collection().is_none()) {
            Some(name) => choosing::level(&rules, name)?.clone(),
            None => rules.own.clone(),
        };
        let mut settings = Vec::new();
        for (name, value) in &subject.set {
            let param = choosing::param(&rules, name)?;
            settings.retain(|(earlier, _)| *earlier != param);
            settings.push((param, setting(&rules, param, value)?));
        }
        Ok(Self {
            subject: subject.clone(),
            file,
            rules,
            level,
            settings,
            reword: |_| false,
            is_count: false,
        })
    }

    /// Changes its query, and those of its instances.
    pub fn ask(&mut self, reword: fn(&mut Query) -> bool) {
        (self.reword, self.is_count) = (reword, reword(&mut self.level.query));
    }

    #[inline]
    pub fn host(&self) -> Host<'_> {
        Host { rules: &self.rules, level: &self.level, settings: &self.settings }
    }

    /// Each thread needs its own.
    pub fn compiler(&self) -> Compiler<'_> {
        Compiler::new(&self.rules, &self.level, &self.settings)
    }

    pub fn sources(&self) -> Sources<'_> {
        sources(&self.file, &self.subject)
    }
}

fn sources<'a>(file: &'a TextFile, subject: &'a Subject) -> Sources<'a> {
    Sources {
        query: subject.find.as_deref().map(|query| Source::new("--find", query)),
        ..file.sources()
    }
}

/// A text may itself start with `@`, so for a text it takes a path with a `.` or a `/` in it.
fn setting(rules: &Rules, param: usize, value: &str) -> Result<Setting, Failure> {
    let is_text = rules.params[param].ty == Type::One(Scalar::Text);
    let is_path =
        |path: &&str| !is_text || path.contains(['.', '/']) && path.contains(char::is_alphanumeric);
    Ok(match value.strip_prefix('@').filter(is_path) {
        Some(path) => {
            let file = TextFile::read(path.as_ref())?.intact()?;
            choosing::setting(rules, param, Written::Lines(&file.text))?
        }
        None => choosing::setting(rules, param, Written::Inline(value))?,
    })
}
