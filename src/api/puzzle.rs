//! A checked file, with the board and the `param`s to solve it for.

use std::cell::OnceCell;
use std::io::Read;
use std::ops::ControlFlow;

use super::choosing::{self, Written};
use super::instance::Instance;
use super::{Error, Message, Outcome, Solution, sources, with_deep_stack};
use crate::board::read::{self, Entry, Layout};
use crate::check::{self, rules::Level, rules::Rules};
use crate::diagnostic::{Diagnostic, Source, Sources};
use crate::model::{self, Compiler, Host, Model, Setting};
use crate::search::{self, Budget, Choice, Solver, Watch};

/// A puzzle that has been parsed and checked.
#[derive(Debug)]
pub struct Puzzle {
    text: String,
    query: Option<String>,
    rules: Rules,
    warnings: Vec<Diagnostic>,
    level: Level,
    settings: Vec<(usize, Setting)>,
    board: Option<Board>,
}

/// A board that [`Puzzle::read_boards`] has read.
#[derive(Debug)]
pub struct Board(Entry);

impl Board {
    /// Its title, or else its place among the boards, from 1.
    #[must_use]
    pub fn name(&self) -> String {
        self.0.name().into_owned()
    }
}

/// How a text holds many boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// Drawn, with blank lines, titles or `;` comments between them; or as JSON Lines or `level`
    /// statements, which may also give layers and params.
    Levels,
    /// One on each line, folded to the size of the puzzle's own.
    Lines,
}

impl Puzzle {
    /// Reads the text of a `.puzzle` file.
    ///
    /// # Errors
    /// Every mistake that does not depend on the board.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::checked(text, None)
    }

    /// Reads a file, with a query such as `count` or `all shortest` in place of its own.
    ///
    /// # Errors
    /// Every mistake that does not depend on the board.
    pub fn parse_with_query(text: &str, query: &str) -> Result<Self, Error> {
        Self::checked(text, Some(query))
    }

    fn checked(text: &str, query: Option<&str>) -> Result<Self, Error> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let checked = with_deep_stack(|| check::check(text, query));
        let Some(rules) = checked.rules else {
            let sources = named(text, query);
            return Err(Error(
                checked.diagnostics.iter().map(|one| Message::new(one, &sources)).collect(),
            ));
        };
        Ok(Self {
            text: text.into(),
            query: query.map(String::from),
            level: with_deep_stack(|| rules.own.clone()),
            rules,
            warnings: checked.diagnostics,
            settings: Vec::new(),
            board: None,
        })
    }

    /// Turns to one of the file's levels, by name or number.
    ///
    /// # Errors
    /// There is no such level.
    pub fn set_level(&mut self, name: &str) -> Result<(), Error> {
        let level = choosing::level(&self.rules, name)?;
        self.level = with_deep_stack(|| level.clone());
        Ok(())
    }

    /// Replaces a `param`. The value is read by the param's type, with commas between a list's items.
    ///
    /// # Errors
    /// There is no such param, or the value is not of its type.
    pub fn set_param(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let param = choosing::param(&self.rules, name)?;
        let setting = choosing::setting(&self.rules, param, Written::Inline(value))?;
        self.settings.retain(|(earlier, _)| *earlier != param);
        self.settings.push((param, setting));
        Ok(())
    }

    /// Replaces the board with one that is drawn, or written as CSV or as a list of rows.
    ///
    /// # Errors
    /// The text is not one board, or shows a glyph that the puzzle does not know.
    pub fn set_board(&mut self, text: &str) -> Result<(), Error> {
        let mut stream = sources::stream(
            &self.rules,
            &self.level,
            &self.settings,
            text.as_bytes(),
            Some(text.len()),
            Layout::Grid,
        );
        let entry = stream.only().map_err(|error| read::unreadable(BOARD, &error))?;
        self.board = Some(self.parsed(entry.ok_or_else(|| read::no_boards(BOARD))?)?);
        Ok(())
    }

    /// Replaces the board with one of a collection.
    pub fn use_board(&mut self, board: Board) {
        self.board = Some(board);
    }

    /// Reads a collection, one board at a time. A board that is wrong does not end it.
    pub fn read_boards<'a>(
        &'a self,
        input: impl Read + Send + 'a,
        collection: Collection,
    ) -> impl Iterator<Item = Result<Board, Error>> + 'a {
        let layout = match collection {
            Collection::Levels => Ok(Layout::Levels),
            Collection::Lines => with_deep_stack(|| self.compiler().own_size()).map(Layout::Lines),
        };
        let mut state = Some(layout.map(|layout| {
            sources::stream(&self.rules, &self.level, &self.settings, input, None, layout)
        }));
        std::iter::from_fn(move || {
            let mut entry = Entry::default();
            let found = state.take()?.and_then(|mut stream| {
                let found =
                    stream.read(&mut entry).map_err(|error| read::unreadable(BOARD, &error))?;
                state = Some(Ok(stream));
                Ok(found)
            });
            match found {
                Ok(found) => found.then(|| self.parsed(entry)),
                Err(mistake) => Some(Err(Error(self.messages(&[mistake], None)))),
            }
        })
    }

    /// Compiles the puzzle for its board, solves nothing, and gives the warnings.
    ///
    /// # Errors
    /// The board or a param does not suit the rules, or fails a `require`.
    pub fn check(&self) -> Result<Vec<Message>, Error> {
        let for_board = self.with_model(|model| Ok(model::warnings(model)))?;
        let mut warnings = self.messages(&self.warnings, None);
        warnings.extend(self.messages(&for_board, self.entry()));
        Ok(warnings)
    }

    /// Answers the query on this thread, unless `watch` stops it, and keeps up to `keep` solutions.
    ///
    /// # Errors
    /// The board or a param does not suit the rules, or fails a `require`.
    pub fn solve(&self, watch: &dyn Watch, keep: usize) -> Result<Outcome, Error> {
        self.solve_by(Choice::Best, watch, keep)
    }

    /// For the fuzzer, to compare with.
    #[doc(hidden)]
    pub fn solve_plainly(&self, watch: &dyn Watch) -> Result<Outcome, Error> {
        self.solve_by(Choice::Plain, watch, 0)
    }

    fn solve_by(&self, choice: Choice, watch: &dyn Watch, keep: usize) -> Result<Outcome, Error> {
        self.with_model(|model| {
            let mut solutions = Vec::new();
            let mut take = |solution: search::Solution| {
                solutions.push(Solution::new(model, &solution));
                if solutions.len() < keep {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            let sink = (keep > 0).then_some(&mut take as _);
            let outcome = Solver::new(choice).solve(model, &Budget::new(watch, false), sink)?;
            Ok(Outcome { verdict: outcome.verdict, solutions, states: outcome.stats.states })
        })
    }

    fn with_model<T>(
        &self,
        apply: impl FnOnce(&Model) -> Result<T, Diagnostic>,
    ) -> Result<T, Error> {
        let result = with_deep_stack(|| {
            let (instance, own) = (self.entry().and_then(|it| self.instance(it)), OnceCell::new());
            let instance = instance.transpose().map_err(|all| self.messages(&all, self.entry()))?;
            let host = instance.as_ref().map_or(self.host(), |it| it.host(self.host()));
            let mut compiler = Compiler::new(host.rules, host.level, host.settings);
            let solve = || {
                let board = match (&instance, self.entry()) {
                    (Some(instance), _) => &*instance.board,
                    (_, Some(entry)) => &entry.board,
                    _ => &**own
                        .get_or_init(|| compiler.own_board())
                        .as_ref()
                        .map_err(|one| vec![one.clone()])?,
                };
                apply(&compiler.compile(board)?).map_err(|fault| vec![fault])
            };
            solve().map_err(|mistakes| self.messages_of(host.level, &mistakes, self.entry()))
        });
        result.map_err(Error)
    }

    fn host(&self) -> Host<'_> {
        Host { rules: &self.rules, level: &self.level, settings: &self.settings }
    }

    fn instance(&self, entry: &Entry) -> Option<Result<Instance, Vec<Diagnostic>>> {
        entry
            .instance()
            .map(|_| Instance::of(entry, self.host(), &self.text, self.query.as_deref()))
    }

    fn compiler(&self) -> Compiler<'_> {
        Compiler::new(&self.rules, &self.level, &self.settings)
    }

    fn entry(&self) -> Option<&Entry> {
        self.board.as_ref().map(|board| &board.0)
    }

    fn parsed(&self, mut entry: Entry) -> Result<Board, Error> {
        let read = with_deep_stack(|| self.instance(&entry).map(|instance| instance.map(drop)));
        match read.unwrap_or_else(|| entry.parse().map_err(|mistake| vec![mistake])) {
            Ok(()) => Ok(Board(entry)),
            Err(mistakes) => Err(Error(self.messages(&mistakes, Some(&entry)))),
        }
    }

    fn messages(&self, diagnostics: &[Diagnostic], entry: Option<&Entry>) -> Vec<Message> {
        self.messages_of(&self.level, diagnostics, entry)
    }

    fn messages_of(
        &self,
        level: &Level,
        diagnostics: &[Diagnostic],
        entry: Option<&Entry>,
    ) -> Vec<Message> {
        let (sources, written) =
            (named(&self.text, self.query.as_deref()), entry.map(|entry| (BOARD, entry)));
        sources::show_each(diagnostics, sources, level, written, Message::new)
    }
}

/// What messages call the text of a board.
const BOARD: &str = "board";

fn named<'a>(text: &'a str, query: Option<&'a str>) -> Sources<'a> {
    Sources {
        query: query.map(|query| Source::new("query", query)),
        ..Sources::rules("puzzle", text)
    }
}
