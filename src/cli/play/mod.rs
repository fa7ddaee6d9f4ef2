//! `puzzle play`: a puzzle as a game in the terminal.

mod screen;

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};

use super::boards::{Boards, Case, Compiled};
use super::load::{Puzzle, Subject};
use super::status::{Ending, Failure, Status};
use super::{interrupt, limits, memory, terminal};
use crate::board::Offset;
use crate::diagnostic::Diagnostic;
use crate::report::{Figure, Game, Key};
use crate::search::{Limit, Progress, Watch};
use screen::Screen;
pub use screen::give_back;

/// How long each effect of a move is shown, unless a key comes.
const FRAME_TIME: Duration = Duration::from_millis(70);

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    subject: Subject,
    /// Give up the search for a hint after this long
    #[arg(long, value_name = "TIME", value_parser = limits::parse_time, default_value = "10s")]
    time_limit: Duration,
}

pub fn play(options: &Options) -> Ending {
    let mut puzzle = Puzzle::load(&options.subject)?;
    if !io::stdout().is_terminal() {
        let mistake = Diagnostic::error("bad-call", "`puzzle play` needs a terminal");
        return Err(mistake.help("`puzzle run` prints a solution anywhere").into());
    }
    let mut sitting =
        Sitting { patience: options.time_limit, screen: None, notes: String::new(), ended: None };
    let walked = sitting.levels(&mut puzzle);
    drop(sitting.screen);
    terminal::note(&sitting.notes);
    let status = if sitting.notes.is_empty() { Status::Success } else { Status::Wrong };
    match (sitting.ended, walked) {
        (Some(Status::Stopped), _) => interrupt::die(),
        (Some(ended), _) => Ok(ended.max(status)),
        (None, Err(failure)) => Err(failure),
        (None, Ok(())) => {
            terminal::note(if sitting.notes.is_empty() {
                "That was the last level.\n"
            } else {
                ""
            });
            Ok(status)
        }
    }
}

/// The levels of one call, played in turn.
struct Sitting {
    patience: Duration,
    /// Taken over when there is first something to show.
    screen: Option<Screen>,
    /// The mistakes of the levels that were passed over, to be shown afterwards.
    notes: String,
    /// Set when the player leaves.
    ended: Option<Status>,
}

impl Sitting {
    /// The boards that the call names; or the file's own, and then its levels.
    fn levels(&mut self, puzzle: &mut Puzzle) -> Result<(), Failure> {
        let has_own_boards = puzzle.subject.grid.is_none() && puzzle.subject.collection().is_none();
        let levels = &puzzle.rules.levels;
        let done =
            levels.iter().position(|level| level.name == puzzle.level.name).map_or(0, |at| at + 1);
        let mut later =
            if has_own_boards { levels[done..].to_vec() } else { Vec::new() }.into_iter();
        loop {
            Boards::open(puzzle)?.each(puzzle, &mut |case, model| self.board(case, model))?;
            let Some(level) = later.next() else { return Ok(()) };
            puzzle.level = level;
        }
    }

    /// Returns when the player asks for the next level, and fails when they leave.
    fn board(&mut self, case: &Case, model: Compiled) -> Result<(), Failure> {
        let level = case.name();
        let mut game = match model.and_then(|model| {
            Game::new(&model, Figure::of(case.host, &model), level.as_deref())
                .map_err(|why| vec![why])
        }) {
            Ok(game) => game,
            Err(mistakes) => {
                self.notes += &case.rendered(&mistakes);
                return Ok(());
            }
        };
        let screen = match &mut self.screen {
            Some(screen) => screen,
            none => none.insert(Screen::take_over()?),
        };
        while self.ended.is_none() {
            screen.show(&mut game)?;
            if game.is_animating() && !event::poll(FRAME_TIME)? {
                game.advance();
                continue;
            }
            let Event::Key(key) = event::read()? else { continue };
            match key.code {
                _ if key.is_release() => {}
                KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                    self.ended = Some(Status::Stopped);
                }
                KeyCode::Char('q') | KeyCode::Esc => self.ended = Some(Status::Success),
                KeyCode::Char('n') => return Ok(()),
                KeyCode::Char('h' | '?') => {
                    game.say("Looking for a hint; any key stops that.");
                    screen.show(&mut game)?;
                    game.hint(&Patience { started: Instant::now(), limit: self.patience });
                }
                _ => game_key(key).into_iter().for_each(|key| game.press(key)),
            }
        }
        Err(Failure::Shown)
    }
}

fn game_key(key: KeyEvent) -> Option<Key> {
    Some(match key.code {
        KeyCode::Up => Key::Arrow(Offset::UP),
        KeyCode::Down => Key::Arrow(Offset::DOWN),
        KeyCode::Left => Key::Arrow(Offset::LEFT),
        KeyCode::Right => Key::Arrow(Offset::RIGHT),
        KeyCode::Tab => Key::Tab,
        KeyCode::BackTab => Key::BackTab,
        KeyCode::Enter | KeyCode::Char(' ') => Key::Enter,
        KeyCode::Backspace => Key::Character('u'),
        KeyCode::Char(typed) if !key.modifiers.contains(KeyModifiers::CONTROL) => {
            Key::Character(typed)
        }
        _ => return None,
    })
}

/// Ends the search for a hint at its time, at the memory limit, or at the next key.
struct Patience {
    started: Instant,
    limit: Duration,
}

impl Watch for Patience {
    fn check(&self, _: Progress, about_to_take: usize) -> Result<(), Limit> {
        if self.started.elapsed() >= self.limit {
            Err(Limit::Time)
        } else if !memory::has_room(about_to_take as u64, false) {
            Err(Limit::Memory)
        } else if event::poll(Duration::ZERO).unwrap_or(true) {
            Err(Limit::Interrupted)
        } else {
            Ok(())
        }
    }
}
