//! How a command ends.

use std::{fmt, io};

use crate::diagnostic::Diagnostic;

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

/// How many boards came to each [`Status`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals([usize; 4]);

impl Totals {
    const MEANINGS: [(Status, &str); 4] = [
        (Status::Success, "solved"),
        (Status::Negative, "unsolvable or not unique"),
        (Status::Stopped, "stopped"),
        (Status::Wrong, "wrong"),
    ];

    #[inline]
    pub fn count(&mut self, status: Status) {
        self.0[status as usize] += 1;
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        self.0 = std::array::from_fn(|index| self.0[index] + other.0[index]);
    }

    pub fn of(self, status: Status) -> usize {
        self.0[status as usize]
    }

    pub fn boards(self) -> usize {
        self.0.iter().sum()
    }

    pub fn worst(self) -> Status {
        self.seen().next_back().map_or(Status::Success, |seen| seen.0)
    }

    fn seen(self) -> impl DoubleEndedIterator<Item = (Status, &'static str)> {
        Self::MEANINGS.into_iter().filter(move |meaning| self.0[meaning.0 as usize] > 0)
    }
}

impl fmt::Display for Totals {
    /// `3 boards: 2 solved, 1 stopped`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", super::terminal::counted(self.boards(), "board"))?;
        self.seen().enumerate().try_for_each(|(index, (status, meaning))| {
            let count = indicatif::HumanCount(self.0[status as usize] as u64);
            write!(f, "{} {count} {meaning}", if index == 0 { ':' } else { ',' })
        })
    }
}
