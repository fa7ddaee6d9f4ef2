//! `puzzle fmt`: gives files the one layout.

use std::path::{Path, PathBuf};

use super::files::{TextFile, is_puzzle, is_standard_input, puzzles_in};
use super::status::{Ending, Failure, Status};
use super::{replace, terminal};
use crate::diagnostic::{Diagnostic, Sources, printable};
use crate::syntax;

#[derive(clap::Args)]
pub struct Options {
    /// Files, or folders of them; `-` formats standard input to standard output
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and end with status 1 if there are any
    #[arg(long)]
    check: bool,
}

pub fn fmt(options: &Options) -> Ending {
    let mut worst = Status::Success;
    for path in puzzles_in(&options.paths)? {
        worst = worst.max(match format_file(&path, options.check) {
            Err(Failure::Call(mistake)) => {
                terminal::show(&mistake, &Sources::default());
                Status::Wrong
            }
            Err(Failure::Shown) => Status::Wrong,
            other => other?,
        });
    }
    Ok(worst)
}

fn format_file(path: &Path, only_check: bool) -> Ending {
    // A board or a list of words may well parse, and the layout would ruin it.
    if !is_standard_input(path) && path.exists() && !is_puzzle(&replace::target(path)) {
        let message = format!("`{}` is not a `.puzzle` file", path.display());
        let help = "if it does hold rules, rename it, or format it with `puzzle fmt - < FILE`";
        return Err(Diagnostic::error("bad-call", message).help(help).into());
    }
    let file = TextFile::read(path)?.intact()?;
    let formatted = syntax::format(&file.text).map_err(|mistakes| {
        for mistake in &mistakes {
            terminal::show(mistake, &file.sources());
        }
        Failure::Shown
    })?;
    if only_check && formatted != file.text {
        terminal::print_if_read(format!("{}\n", printable(&file.name)))?;
        return Ok(Status::Negative);
    } else if !only_check && is_standard_input(path) {
        terminal::unless_unread(terminal::print_file(&formatted))?;
    } else if formatted != file.text {
        replace::replace(path, &formatted).map_err(|error| replace::unwritable(path, error))?;
    }
    Ok(Status::Success)
}
