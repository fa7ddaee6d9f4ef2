//! `run --html` and `run --svg`: collects the drawings of a run's boards, and writes the files.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::load::Subject;
use super::terminal;
use crate::diagnostic::Diagnostic;
use crate::report::{self, Exhibit};

/// How many boards a page and a strip hold, and the bytes of drawings past which a page takes no more.
const MOST_ON_PAGE: usize = 200;
const MOST_IN_STRIP: usize = 8;
const MOST_BYTES: usize = 20 << 20;

/// Where pictures go.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Pictures {
    /// Also write a web page that replays the solution
    #[arg(long, value_name = "PATH")]
    html: Option<PathBuf>,
    /// Also write the solution as a still picture
    #[arg(long, value_name = "PATH")]
    svg: Option<PathBuf>,
}

/// The drawings of the first boards, whichever threads make them.
pub struct Gallery<'a> {
    pictures: &'a Pictures,
    /// In order, each with the ticket of its page.
    exhibits: Mutex<Vec<(usize, Exhibit)>>,
    boards: AtomicUsize,
}

impl Pictures {
    /// Nothing if no picture is wanted. A path that cannot serve is refused before any search.
    pub fn gallery(&self, subject: &Subject) -> Result<Option<Gallery<'_>>, Diagnostic> {
        for path in self.html.iter().chain(&self.svg) {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            let own = path.canonicalize().ok();
            if path.is_dir() || folder.is_some_and(|folder| !folder.is_dir()) {
                return Err(unwritable(path, "it is not a file in a folder that exists"));
            } else if own.is_some() && subject.paths().any(|read| read.canonicalize().ok() == own) {
                return Err(unwritable(path, "it is one of the files that this call reads"));
            } else if path.extension().is_some_and(|extension| extension == "puzzle") {
                return Err(unwritable(path, "that is the name of a puzzle, not of a picture"));
            }
        }
        let gallery = Gallery { pictures: self, exhibits: Mutex::default(), boards: 0.into() };
        Ok((self.html.is_some() || self.svg.is_some()).then_some(gallery))
    }
}

impl Gallery<'_> {
    /// Counts a board, and says whether it may be among the first.
    pub fn wants(&self, ticket: usize) -> bool {
        self.boards.fetch_add(1, Relaxed);
        self.lock().get(MOST_ON_PAGE - 1).is_none_or(|last| ticket < last.0)
    }

    pub fn hang(&self, ticket: usize, exhibit: Exhibit) {
        let mut exhibits = self.lock();
        let place = exhibits.partition_point(|other| other.0 <= ticket);
        exhibits.insert(place, (ticket, exhibit));
        exhibits.truncate(MOST_ON_PAGE);
    }

    /// Writes nothing if no board was drawn.
    pub fn write(&self) -> Result<(), Diagnostic> {
        let mut bytes = 0;
        let fits = |exhibit: &Exhibit| {
            bytes += exhibit.weight();
            bytes - exhibit.weight() < MOST_BYTES
        };
        let exhibits: Vec<_> = self.lock().drain(..).map(|hung| hung.1).take_while(fits).collect();
        let boards = self.boards.load(Relaxed);
        let write = |path: &Option<PathBuf>, most: usize, draw: &dyn Fn(&[Exhibit]) -> String| {
            let shown = &exhibits[..exhibits.len().min(most)];
            let Some(path) = path.as_ref().filter(|_| !shown.is_empty()) else { return Ok(()) };
            if shown.len() < boards {
                let (count, all) = (shown.len(), terminal::counted(boards, "board"));
                terminal::note(&format!(
                    "The picture shows {count} of {all}; `--level` picks one.\n"
                ));
            }
            std::fs::write(path, draw(shown)).map_err(|error| unwritable(path, &error.to_string()))
        };
        write(&self.pictures.html, MOST_ON_PAGE, &|shown| {
            report::page(shown, boards - shown.len())
        })?;
        write(&self.pictures.svg, MOST_IN_STRIP, &report::strip)
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(usize, Exhibit)>> {
        self.exhibits.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn unwritable(path: &Path, why: &str) -> Diagnostic {
    Diagnostic::error("unwritable-file", format!("cannot write `{}`: {why}", path.display()))
}
