//! `run --tree`: draws the search tree, in place of solving.

use std::io::Write;

use super::batch::{self, Page, Task};
use super::boards::{Boards, Case, Compiled};
use super::limits::Limits;
use super::load::Puzzle;
use super::status::{Ending, Status};
use crate::report::{self, Look};
use crate::search::Budget;

pub fn trees(puzzle: &Puzzle, boards: Boards, depth: usize, limits: &Limits, look: Look) -> Ending {
    let draw = move |case: &Case, model: Compiled, page: &mut Page| {
        let tree = model.and_then(|model| {
            let level = case.name();
            let draw =
                |budget: &Budget| report::tree(&model, level.as_deref(), depth, budget, look);
            limits.within(page, draw).map_err(|refusal| vec![refusal])
        });
        match tree {
            Ok((text, stop)) => {
                let gap = if case.is_one_of_many { "\n" } else { "" };
                write!(page.sheet().text, "{text}{gap}").ok();
                stop.map_or(Status::Success, |_| Status::Stopped)
            }
            Err(mistakes) => {
                page.sheet().note(case.rendered(&mistakes));
                Status::Wrong
            }
        }
    };
    Ok(batch::each_board(puzzle, boards, limits.threads(), &|| -> Task { Box::new(draw) })?.worst())
}
