//! The options for output that `run` and `analyze` share.

use super::terminal;
use crate::report::Look;

#[derive(clap::Args)]
#[group(skip)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Printing {
    /// Start again each time that one of the files is saved
    #[arg(long)]
    pub watch: bool,
    /// Print only the answer, one line a board
    #[arg(short, long, conflicts_with_all = ["json", "full"], help_heading = "Output")]
    pub quiet: bool,
    /// Print one JSON object a board, one a line
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Print the whole of a long solution, and every solution of `find all`
    #[arg(long, help_heading = "Output")]
    pub full: bool,
}

impl Printing {
    /// Whether the output is for a person.
    pub fn is_text(&self) -> bool {
        !self.quiet && !self.json
    }

    pub fn look(&self) -> Look {
        if self.is_text() { terminal::look(self.full) } else { Look::PLAIN }
    }
}
