//! The command line: files, the terminal and the environment.

#![expect(clippy::disallowed_methods, reason = "this is where the program meets the system")]

mod analyze;
mod batch;
mod boards;
mod builtin;
mod check;
mod files;
mod fmt;
mod gallery;
mod interrupt;
mod limits;
mod load;
mod memory;
mod meter;
mod moves;
mod new;
mod output;
mod play;
mod run;
mod sentry;
mod status;
mod terminal;
mod test;
mod threads;
mod tree;
mod watch;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::api;
use crate::diagnostic::{Diagnostic, Sources};
use status::{Ending, Failure, Status};

const EXAMPLES: &str = "\
Examples:
  puzzle run robot                           solve a built-in puzzle
  puzzle new maze && puzzle run maze.puzzle  start a puzzle of your own
  puzzle run queens --set n=10 --find count  change a param and the query
  puzzle run sudoku --lines boards.txt -q    solve a board on each line

Exit status: 0 solved, 1 no solution, 2 a wrong file or call, 3 stopped at a limit";

/// Describe a grid puzzle in a few lines, and get a proved answer
#[derive(Parser)]
#[command(name = "puzzle", bin_name = "puzzle", version, after_help = EXAMPLES)]
enum Command {
    /// Solve a puzzle
    #[command(after_help = run::EXAMPLES)]
    Run(Box<run::Options>),
    /// Study the states of a puzzle: dead ends, uniqueness, the hardest position
    #[command(after_help = analyze::EXAMPLES)]
    Analyze(Box<analyze::Options>),
    /// Report errors and warnings, and solve nothing
    Check(check::Options),
    /// Check every `expect` in files and folders
    Test(test::Options),
    /// Draw every move as the compiler understood it
    Moves(moves::Options),
    /// Play a puzzle in the terminal, with hints
    Play(play::Options),
    /// Lay out `.puzzle` files in the standard way
    Fmt(fmt::Options),
    /// Serve an editor over standard input and output
    Lsp {
        /// Has no effect; some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Show the built-in puzzles
    List,
    /// Write a puzzle file to start from
    New(new::Options),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    fn perform(&self) -> Ending {
        match self {
            Self::Run(options) => run::run(options),
            Self::Analyze(options) => analyze::analyze(options),
            Self::Check(options) => check::check(options),
            Self::Test(options) => test::test(options),
            Self::Moves(options) => moves::moves(options),
            Self::Play(options) => play::play(options),
            Self::Fmt(options) => fmt::fmt(options),
            Self::Lsp { .. } => match crate::editor::serve() {
                Ok(true) => Ok(Status::Success),
                Ok(false) => Ok(Status::Negative),
                Err(error) => Err(Diagnostic::error("editor-protocol", error.to_string()).into()),
            },
            Self::List => builtin::list(),
            Self::New(options) => new::new(options),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Self::command(), "puzzle", &mut script);
                terminal::print(script)?;
                Ok(Status::Success)
            }
        }
    }
}

/// Runs the `puzzle` command on the process's arguments.
#[must_use]
pub fn command_line() -> ExitCode {
    let command = Command::parse();
    ExitCode::from(concluded(api::with_deep_stack(|| command.perform())).code())
}

/// Shows a failure that has not been shown. A reader that has gone is no failure.
fn concluded(ending: Ending) -> Status {
    let mistake = match ending {
        Ok(status) => return status,
        Err(Failure::Shown) => return Status::Wrong,
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => {
            return Status::Success;
        }
        Err(Failure::Output(error)) => {
            Diagnostic::error("unwritable-file", format!("cannot write the output: {error}"))
        }
        Err(Failure::Call(mistake)) => mistake,
    };
    terminal::show(&mistake, &Sources::default());
    Status::Wrong
}
