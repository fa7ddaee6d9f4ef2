//! `run --tree`: draws the search tree, in place of solving.

use std::io::Write;

use super::batch::Task;
use super::limits::Limits;
use super::status::Status;
use crate::report::{self, Look};
use crate::search::Budget;

pub fn task(depth: usize, limits: &'static Limits, look: Look) -> Task {
    Box::new(move |case, model, page| {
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
    })
}
