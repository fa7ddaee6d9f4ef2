//! Opens the files that a call names, where `-` is standard input.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::status::Failure;
use super::{builtin, terminal};
use crate::board::read::{decode, unreadable};
use crate::diagnostic::{Diagnostic, Origin, Source, Sources, closest};

/// The most that is read whole: a `.puzzle` file or a word list.
const LARGEST_TEXT: usize = 256 << 20;

/// An open file or pipe.
pub struct Input {
    pub name: String,
    pub bytes: Box<dyn Read + Send>,
    /// Known for a regular file.
    pub length: Option<usize>,
}

pub fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn is_puzzle(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "puzzle")
}

impl Input {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        if is_standard_input(path) {
            return Ok(Self { name: "<stdin>".into(), bytes: Box::new(io::stdin()), length: None });
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
        let regular = file.metadata().ok().filter(fs::Metadata::is_file);
        Ok(Self { name, bytes: Box::new(file), length: regular.map(|file| file.len() as usize) })
    }
}

/// A whole file as text.
pub struct TextFile {
    pub name: String,
    pub text: String,
    /// What is wrong, if it is not all UTF-8. Its span has [`Origin::Rules`].
    pub damage: Option<Diagnostic>,
}

impl TextFile {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let Input { name, bytes: input, length } = Input::open(path)?;
        let mut bytes = Vec::new();
        if length.is_none_or(|length| length <= LARGEST_TEXT) {
            bytes.reserve_exact(length.unwrap_or(0));
            let read = input.take(LARGEST_TEXT as u64 + 1).read_to_end(&mut bytes);
            read.map_err(|error| unreadable(&name, &error))?;
        }
        if length.unwrap_or(0).max(bytes.len()) > LARGEST_TEXT {
            let message = format!("`{name}` is larger than {} MB", LARGEST_TEXT >> 20);
            let help = "a huge board belongs in a file of its own, read with `--grid`";
            return Err(Diagnostic::error("file-too-large", message).help(help));
        }
        let (text, damage) = decode(&bytes, Origin::Rules);
        Ok(Self { name, text, damage })
    }

    /// A `.puzzle` file, or if there is no such file, the built-in puzzle of that name.
    pub fn puzzle(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.to_string_lossy();
        if let Some(text) = builtin::text_of(&name).filter(|_| !path.is_file()) {
            return Ok(Self { name: name.into(), text: text.into(), damage: None });
        }
        Self::read(path).map_err(|mistake| {
            let beside = path.with_added_extension("puzzle");
            let stem = name.strip_suffix(".puzzle").unwrap_or(&name);
            let built_in = builtin::text_of(stem).and(Some(stem));
            match built_in.or_else(|| closest(stem, builtin::names())) {
                _ if beside.is_file() => {
                    mistake.help(format!("did you mean `{}`?", beside.display()))
                }
                _ if path.exists() => mistake,
                Some(near) => mistake.help(format!("did you mean the built-in puzzle `{near}`?")),
                None => mistake.help("`puzzle list` shows the built-in puzzles"),
            }
        })
    }

    /// The file, unless it is damaged, which is then shown.
    pub fn intact(self) -> Result<Self, Failure> {
        let Some(damage) = &self.damage else { return Ok(self) };
        terminal::show(damage, &self.sources());
        Err(Failure::Shown)
    }

    pub fn sources(&self) -> Sources<'_> {
        Sources { rules: Some(Source::new(&self.name, &self.text)), ..Sources::default() }
    }
}

/// The paths, with each folder replaced by the `.puzzle` files under it, in order of name.
/// Hidden folders and links to folders are not entered.
pub fn puzzles_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let start = found.len();
        let walk = WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|it| !it.file_name().as_encoded_bytes().starts_with(b".")) {
            let entry = entry.map_err(|error| {
                let name = error.path().unwrap_or(path).display().to_string();
                let cause = error.into_io_error();
                unreadable(&name, &cause.unwrap_or_else(|| io::ErrorKind::Other.into()))
            })?;
            if !entry.file_type().is_dir() && is_puzzle(entry.path()) {
                found.push(entry.into_path());
            }
        }
        if found.len() == start {
            let message = format!("there is no `.puzzle` file in `{}`", path.display());
            return Err(Diagnostic::error("no-puzzles", message));
        }
    }
    Ok(found)
}
