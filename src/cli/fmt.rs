//! `puzzle fmt`: gives files the one layout.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::files::{TextFile, is_standard_input, puzzles_in};
use super::status::{Ending, Failure, Status};
use super::terminal;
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
    let file = TextFile::read(path)?.intact()?;
    let formatted = syntax::format(&file.text).map_err(|mistakes| {
        for mistake in &mistakes {
            terminal::show(mistake, &file.sources());
        }
        Failure::Shown
    })?;
    if only_check && formatted != file.text {
        terminal::print(format!("{}\n", printable(&file.name)))?;
        return Ok(Status::Negative);
    } else if !only_check && is_standard_input(path) {
        // Not through `terminal`, which takes escape sequences for its own: this is the user's file.
        io::stdout().write_all(formatted.as_bytes())?;
    } else if formatted != file.text {
        replace(path, &formatted).map_err(|error| {
            Diagnostic::error("unwritable-file", format!("cannot write `{}`: {error}", file.name))
        })?;
    }
    Ok(Status::Success)
}

/// Renames a new file over the one that any links lead to, so that nobody sees it half written.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let target = path.canonicalize()?;
    let old = fs::metadata(&target)?;
    if old.permissions().readonly() || !old.is_file() {
        return Err(io::Error::other("it is not a writable file"));
    }
    let mut new = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    new.write_all(text.as_bytes())?;
    new.as_file().set_permissions(old.permissions())?;
    new.as_file().sync_all()?;
    new.persist(&target)?;
    Ok(())
}
