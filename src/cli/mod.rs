//! The command line: files, the terminal and the environment.

#![expect(clippy::disallowed_methods, reason = "this is where the program meets the system")]

mod allocator;
mod analyze;
mod batch;
mod boards;
mod builtin;
mod check;
mod desk;
mod destination;
mod exit;
mod feed;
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
mod page;
mod play;
mod printing;
mod replace;
mod run;
mod stall;
mod status;
mod terminal;
mod test;
mod threads;
mod tree;
mod watch;
mod watchdog;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::diagnostic::Diagnostic;
pub use allocator::Limited;
use status::{Ending, Status};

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
    fn perform(&'static self) -> Ending {
        match self {
            Self::Run(options) => run::run(options),
            Self::Analyze(options) => analyze::analyze(options),
            Self::Check(options) => check::check(options),
            Self::Test(options) => test::test(options),
            Self::Moves(options) => moves::moves(options),
            Self::Play(options) => play::play(options),
            Self::Fmt(options) => fmt::fmt(options),
            Self::Lsp { .. } => match crate::editor::serve(threads::stack_size()) {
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

/// Runs the `puzzle` command on the process's arguments, and ends the process.
#[must_use]
pub fn command_line() -> ExitCode {
    let command = Box::leak(Box::new(Command::parse()));
    let stack = threads::stack_size();
    stacker::maybe_grow(stack / 2, stack, || exit::with(command.perform()))
}
