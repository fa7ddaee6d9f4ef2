//! `puzzle new`: writes a file to start from.

use std::io::ErrorKind;
use std::path::PathBuf;

use super::status::{Ending, Status};
use super::{builtin, files, replace, terminal};
use crate::diagnostic::{Diagnostic, printable};

const STARTER: &str = include_str!("starter.puzzle");

#[derive(clap::Args)]
pub struct Options {
    /// The file to write; `.puzzle` is added if it is missing, and `-` is standard output
    name: PathBuf,
    /// Copy this built-in puzzle, and not a small maze
    #[arg(long, value_name = "PUZZLE")]
    from: Option<String>,
}

pub fn new(options: &Options) -> Ending {
    let text = match &options.from {
        None => STARTER,
        Some(name) => builtin::text_of(name).ok_or_else(|| {
            let message = format!("there is no built-in puzzle `{name}`");
            let mistake = Diagnostic::error("unknown-puzzle", message);
            mistake.choices(name, "built-in puzzles", &builtin::names())
        })?,
    };
    if files::is_standard_input(&options.name) {
        terminal::print(text)?;
        return Ok(Status::Success);
    }
    let mut path = options.name.clone();
    if !files::is_puzzle(&path) {
        path.add_extension("puzzle");
    }
    let name = path.display().to_string();
    replace::create(&path, text).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            Diagnostic::error("file-exists", format!("`{name}` already exists"))
                .help("choose another name, or delete it first")
        }
        _ => replace::unwritable(&path, error),
    })?;
    terminal::note(&format!("Wrote {0}. Solve it with `puzzle run {0}`.\n", printable(&name)));
    Ok(Status::Success)
}
