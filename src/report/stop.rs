//! The report on a board that was stopped from outside, perhaps before it had a model.

use std::time::Duration;

use super::story::words;
use super::{Analysis, Json};
use crate::search::{Known, Limit, Progress};

/// Which output a call prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Quiet,
    Json,
    SurveyJson,
    /// A row of `analyze`'s table.
    SurveyRow {
        has_moves: bool,
    },
    Text {
        is_one_of_many: bool,
    },
}

pub struct Stop {
    pub limit: Limit,
    pub level: Option<String>,
    pub progress: Progress,
    pub elapsed: Duration,
    /// What the board's report last gave to [`super::Outlet::release`], or nothing.
    pub closing: &'static str,
}

impl Stop {
    pub(super) fn known(&self) -> Known {
        Known { cost_at_least: self.progress.cost_at_least, ..Known::default() }
    }

    /// The rest of the board's report.
    pub fn written(&self, form: Form) -> Vec<u8> {
        let level = self.level.as_deref();
        let text = match form {
            Form::Quiet => "?\n".into(),
            Form::Json => return Json::stopped(self),
            Form::SurveyJson => Analysis::stopped_json(level, self.limit, self.progress.states),
            Form::SurveyRow { has_moves } => Analysis::blank_row(has_moves, "stopped", level),
            Form::Text { is_one_of_many } => {
                let lines = if self.closing.is_empty() {
                    [words::heading(None, level), Some(words::stop(self.limit, &self.known()))]
                } else {
                    let stop = words::stopped_by(self.limit);
                    [Some(String::new()), Some(format!("{stop}, before all was printed."))]
                };
                let gap = is_one_of_many.then(String::new);
                lines.into_iter().flatten().chain(gap).map(|line| line + "\n").collect()
            }
        };
        text.into()
    }
}
