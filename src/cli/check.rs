//! `puzzle check`: reports errors and warnings, and solves nothing.

use std::path::{Path, PathBuf};

use super::files::{self, TextFile};
use super::status::{Ending, Status};
use super::terminal;
use crate::api::examine;
use crate::check::rules::Rules;
use crate::diagnostic::{self, Diagnostic};

#[derive(clap::Args)]
pub struct Options {
    /// `.puzzle` files, folders of them, names of built-in puzzles, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON object for each error or warning, one a line
    #[arg(long)]
    json: bool,
}

/// A file with all that is wrong with it.
pub struct Examined {
    pub file: TextFile,
    /// `None` if there is an error.
    pub rules: Option<Rules>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Examined {
    pub fn of(path: &Path) -> Self {
        let file = TextFile::puzzle(path).unwrap_or_else(|mistake| TextFile {
            name: path.display().to_string(),
            text: String::new(),
            damage: Some(mistake),
        });
        let (rules, diagnostics) = match &file.damage {
            Some(damage) => (None, vec![damage.clone()]),
            None => examine::examine(&file.text),
        };
        Self { file, rules, diagnostics }
    }
}

pub fn check(options: &Options) -> Ending {
    let paths = files::puzzles_in(&options.paths)?;
    let (mut errors, mut warnings) = (0, 0);
    for path in &paths {
        let Examined { file, diagnostics, .. } = Examined::of(path);
        for diagnostic in &diagnostics {
            *if diagnostic.is_error() { &mut errors } else { &mut warnings } += 1;
            if options.json {
                terminal::print_if_read(format!(
                    "{}\n",
                    diagnostic::to_json(diagnostic, &file.sources())
                ))?;
            } else {
                terminal::show(diagnostic, &file.sources());
            }
        }
    }
    if !options.json {
        let counts = [(paths.len(), "file"), (errors, "error"), (warnings, "warning")];
        let [files, errors, warnings] = counts.map(|(count, noun)| terminal::counted(count, noun));
        terminal::print_if_read(format!("{files} checked: {errors}, {warnings}\n"))?;
    }
    Ok(if errors > 0 { Status::Wrong } else { Status::Success })
}
