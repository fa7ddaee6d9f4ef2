//! `puzzle moves`: draws every move as the compiler understood it.

use super::boards::Boards;
use super::load::{Puzzle, Subject};
use super::status::{Ending, Status};
use super::terminal;
use crate::diagnostic::printable;
use crate::{model, report};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    subject: Subject,
    /// Draw every case of a move that has very many
    #[arg(long)]
    full: bool,
}

pub fn moves(options: &Options) -> Ending {
    let puzzle = Puzzle::load(&options.subject)?;
    let look = terminal::look(options.full);
    // Boards with the same shapes of piece have the same moves.
    let mut drawn = hashbrown::HashSet::new();
    Boards::open(&puzzle)?.each_model(&puzzle, |case, model| {
        let drawings = report::all_moves(model, &puzzle.file.text, look);
        if drawn.insert(drawings.clone()) {
            terminal::note(&case.rendered(&model::warnings(model)));
            match case.name().filter(|_| case.is_one_of_many) {
                Some(name) => terminal::print(format!("Level {}\n{drawings}\n", printable(&name)))?,
                None => terminal::print(drawings)?,
            }
        }
        Ok(Status::Success)
    })
}
