//! Errors and warnings as plain data. The terminal, JSON and the editor show the same records.

mod excerpt;
mod json;
mod printable;
mod render;
mod span;
mod spelling;

pub use json::to_json;
pub use printable::printable;
pub use render::render;
pub use span::{Origin, Source, Sources, Span};
pub use spelling::closest;

/// Whether a diagnostic stops the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// A remark on a piece of text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// A remark on a cell, made by a phase that does not know where the board was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellLabel {
    pub row: usize,
    pub column: usize,
    pub text: String,
    /// Whether the mistake is in the cell, and not in the rule that met it.
    pub primary: bool,
}

/// Text that mends the mistake when put in place of `span`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
}

/// One mistake, in the user's words. Boxed, so that a `Result` that may hold one stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Record>);

/// The parts of a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub severity: Severity,
    /// Stable, and listed in `docs/errors.md`.
    pub code: &'static str,
    pub message: String,
    /// The first label is where the mistake is.
    pub labels: Vec<Label>,
    pub cell: Option<CellLabel>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
}

impl Diagnostic {
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new(Record {
            severity: Severity::Error,
            code,
            message: message.into(),
            labels: Vec::new(),
            cell: None,
            help: None,
            fix: None,
        }))
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        let mut warning = Self::error(code, message);
        warning.0.severity = Severity::Warning;
        warning
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.push(Label { span, text: text.into() });
        self
    }

    pub fn at_cell(mut self, cell: CellLabel) -> Self {
        self.0.cell = Some(cell);
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub fn fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.0.fix = Some(Fix { span, replacement: replacement.into() });
        self
    }

    /// Turns the remark on a cell into a label, if `find` knows where that cell was written.
    pub fn locate_cell(mut self, find: impl FnOnce(usize, usize) -> Option<Span>) -> Self {
        if let Some(cell) = self.0.cell.take()
            && let Some(span) = find(cell.row, cell.column)
        {
            let at = if cell.primary { 0 } else { self.labels.len() };
            let remark = if span.start == span.end { ", which is left empty" } else { "" };
            self.0.labels.insert(at, Label { span, text: cell.text + remark });
        }
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Record;

    fn deref(&self) -> &Record {
        &self.0
    }
}
