//! Errors and warnings, as a caller of the library sees them.

use std::fmt;

use crate::diagnostic::{Diagnostic, Sources, render};

/// One error or warning. It displays as the command shows it, with the lines that it points at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// A stable name for the kind of mistake, such as `ragged-grid`.
    pub code: &'static str,
    /// What is wrong, in one sentence.
    pub text: String,
    /// The line and column where it is, from 1.
    pub position: Option<(usize, usize)>,
    rendered: String,
}

impl Message {
    pub(super) fn new(diagnostic: &Diagnostic, sources: &Sources) -> Self {
        let span = diagnostic.labels.first().map(|label| label.span);
        Self {
            code: diagnostic.code,
            text: diagnostic.message.clone(),
            position: span.and_then(|span| Some(sources.of(span.origin)?.position(span.start))),
            rendered: render(diagnostic, sources, false),
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

/// The mistakes that stopped a call, the first one first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub Vec<Message>);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|message| message.fmt(f))
    }
}

impl std::error::Error for Error {}

#[doc(hidden)]
impl From<Diagnostic> for Error {
    fn from(mistake: Diagnostic) -> Self {
        Self(vec![Message::new(&mistake, &Sources::default())])
    }
}
