//! Where a picture goes, and the rule that it replaces only another picture of its type.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::load::Subject;
use super::replace::{self, unwritable};
use super::status::Failure;
use super::{files, terminal};
use crate::diagnostic::Diagnostic;

/// A type of picture.
pub struct Format {
    name: &'static str,
    extensions: &'static [&'static str],
    /// How such a file starts, in lower case, after any XML declaration.
    openings: &'static [&'static str],
}

pub const HTML: Format =
    Format { name: "HTML", extensions: &["html", "htm"], openings: &["<!doctype html", "<html"] };
pub const SVG: Format =
    Format { name: "SVG", extensions: &["svg"], openings: &["<!doctype svg", "<svg"] };

impl Format {
    /// Whether a file is of this type by its name or by its start, or has nothing to lose.
    fn may_replace(&self, file: &Path) -> bool {
        let is_named =
            |end: &&str| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(end));
        if self.extensions.iter().any(is_named) {
            return true;
        }
        let mut bytes = Vec::new();
        let read = File::open(file).and_then(|file| file.take(1 << 10).read_to_end(&mut bytes));
        let text = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
        let declared = text.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
        let start = declared.map_or(&*text, |parts| parts.1).trim_start();
        read.is_ok() && (text.is_empty() || self.openings.iter().any(|it| start.starts_with(it)))
    }
}

#[derive(PartialEq, Eq)]
pub enum Destination {
    StandardOutput,
    /// A pipe or a device, which cannot be replaced and keeps nothing.
    Stream(PathBuf),
    File(PathBuf),
}

impl Destination {
    pub fn choose(path: &Path, format: &Format, subject: &Subject) -> Result<Self, Diagnostic> {
        if files::is_standard_input(path) || path == Path::new("/dev/stdout") {
            return Ok(Self::StandardOutput);
        }
        let (target, own) = (replace::target(path), path.canonicalize().ok());
        if own.is_some() && subject.paths().any(|read| read.canonicalize().ok() == own) {
            return Err(unwritable(path, "it is one of the files that this call reads"));
        } else if is_stream(path) {
            return Ok(Self::Stream(path.into()));
        } else if path.is_dir() || !replace::folder_of(&target).is_dir() {
            return Err(unwritable(path, "it is not a file in a folder that exists"));
        } else if files::is_puzzle(path) || files::is_puzzle(&target) {
            return Err(unwritable(path, "that is the name of a puzzle, not of a picture"));
        }
        let old = replace::check_permission(path).map_err(|error| unwritable(path, error))?;
        if old.is_some() && !format.may_replace(&target) {
            let why = format!("it exists, and is not an {} file", format.name);
            let help = "choose another name for the picture; to read a board, use `--grid`";
            return Err(unwritable(path, why).help(help));
        }
        Ok(Self::File(path.into()))
    }

    /// Whether what is written to one would replace, or run into, what is written to the other.
    pub fn clashes_with(&self, other: &Self) -> bool {
        let place = |path: &Path| {
            let target = replace::target(path);
            (
                replace::folder_of(&target).canonicalize().ok(),
                target.file_name().map(OsStr::to_owned),
            )
        };
        match (self, other) {
            (Self::File(one), Self::File(other)) => place(one) == place(other),
            _ => *self == Self::StandardOutput && self == other,
        }
    }

    pub fn write(&self, picture: &str) -> Result<(), Failure> {
        let (path, written) = match self {
            Self::StandardOutput => return Ok(terminal::print_file(picture)?),
            Self::File(path) => (path, replace::replace(path, picture)),
            Self::Stream(path) => {
                let stream = File::options().write(true).open(path);
                (path, stream.and_then(|mut stream| stream.write_all(picture.as_bytes())))
            }
        };
        Ok(written.map_err(|error| unwritable(path, error))?)
    }
}

#[cfg(unix)]
fn is_stream(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;

    path.metadata().is_ok_and(|it| it.file_type().is_fifo() || it.file_type().is_char_device())
}

#[cfg(not(unix))]
fn is_stream(_: &Path) -> bool {
    false
}
