//! How a command ends.

use std::io;

use crate::diagnostic::{Diagnostic, closest};

/// What became of a board or a command. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Solved, or done as asked.
    #[default]
    Success,
    /// Proved to have no solution, or a test that failed.
    Negative,
    /// Stopped at a limit, or by Ctrl-C.
    Stopped,
    /// A wrong file or call.
    Wrong,
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Negative => 1,
            Self::Wrong => 2,
            Self::Stopped => 3,
        }
    }
}

/// Why a command could not go on.
#[derive(Debug)]
pub enum Failure {
    /// A mistake in the call, which points into no text.
    Call(Diagnostic),
    /// The mistakes have been shown.
    Shown,
    /// Standard output could not be written.
    Output(io::Error),
}

pub type Ending = Result<Status, Failure>;

impl From<Diagnostic> for Failure {
    fn from(mistake: Diagnostic) -> Self {
        Self::Call(mistake)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Adds "did you mean" to a mistake about `word`, or else the first few of the `what` there are.
pub fn with_choices(mistake: Diagnostic, word: &str, what: &str, choices: &[&str]) -> Diagnostic {
    const LISTED: usize = 8;
    if let Some(near) = closest(word, choices.iter().copied()) {
        return mistake.help(format!("did you mean `{near}`?"));
    }
    let listed: Vec<_> = choices.iter().take(LISTED).map(|choice| format!("`{choice}`")).collect();
    mistake.help(match choices.len() {
        0 => format!("there are no {what}"),
        1..=LISTED => format!("the {what} are {}", listed.join(", ")),
        _ => format!("the {what} begin {}", listed.join(", ")),
    })
}
