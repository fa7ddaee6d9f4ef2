//! `run --html` and `run --svg`: collects the drawings of a run's boards, and writes the files.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::destination::{Destination, HTML, SVG};
use super::load::Subject;
use super::status::Failure;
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
    /// Also write a web page that replays the solution; `-` is standard output
    #[arg(long, value_name = "PATH")]
    html: Option<PathBuf>,
    /// Also write the solution as a still picture; `-` is standard output
    #[arg(long, value_name = "PATH")]
    svg: Option<PathBuf>,
}

/// The drawings of the first boards, whichever threads make them.
pub struct Gallery {
    html: Option<Destination>,
    svg: Option<Destination>,
    /// In order, each with the ticket of its page.
    exhibits: Mutex<Vec<(usize, Exhibit)>>,
    boards: AtomicUsize,
}

impl Pictures {
    /// Nothing if no picture is wanted. A path that cannot serve is refused before any search.
    pub fn gallery(&self, subject: &Subject) -> Result<Option<Gallery>, Diagnostic> {
        let choose = |path: &Option<PathBuf>, format| {
            path.as_ref().map(|path| Destination::choose(path, format, subject)).transpose()
        };
        let (html, svg) = (choose(&self.html, &HTML)?, choose(&self.svg, &SVG)?);
        if html.as_ref().zip(svg.as_ref()).is_some_and(|(html, svg)| html.clashes_with(svg)) {
            return Err(Diagnostic::error("bad-call", "`--html` and `--svg` name the same file"));
        }
        if html.iter().chain(&svg).any(|place| *place == Destination::StandardOutput) {
            terminal::divert();
        }
        let is_wanted = html.is_some() || svg.is_some();
        Ok(is_wanted.then(|| Gallery { html, svg, exhibits: Mutex::default(), boards: 0.into() }))
    }
}

impl Gallery {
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
    pub fn write(&self) -> Result<(), Failure> {
        let mut bytes = 0;
        let fits = |exhibit: &Exhibit| {
            bytes += exhibit.weight();
            bytes - exhibit.weight() < MOST_BYTES
        };
        let exhibits: Vec<_> = self.lock().drain(..).map(|hung| hung.1).take_while(fits).collect();
        let boards = self.boards.load(Relaxed);
        let write = |place: &Option<Destination>,
                     most: usize,
                     draw: &dyn Fn(&[Exhibit]) -> String| {
            let shown = &exhibits[..exhibits.len().min(most)];
            let Some(place) = place.as_ref().filter(|_| !shown.is_empty()) else { return Ok(()) };
            if shown.len() < boards {
                let (count, all) = (shown.len(), terminal::counted(boards, "board"));
                terminal::note(&format!(
                    "The picture shows {count} of {all}; `--level` picks one.\n"
                ));
            }
            place.write(&draw(shown))
        };
        write(&self.html, MOST_ON_PAGE, &|shown| report::page(shown, boards - shown.len()))?;
        write(&self.svg, MOST_IN_STRIP, &report::strip)
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(usize, Exhibit)>> {
        self.exhibits.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
