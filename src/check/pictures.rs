//! Checks the two sides of a picture.

use super::checker::Checker;
use super::rules::{Action, Pictured};
use super::term::every;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::PICTURE_HELP;
use crate::syntax::tree::{Side, Word};

impl Checker<'_> {
    pub fn picture(&mut self, before: &Side, after: &Side, fixed: bool) -> Option<Action> {
        let [left, right] = [before, after].map(|side| {
            every(side.rows.iter().map(|row| every(row.iter().map(|cell| self.pictured(cell)))))
        });
        if let Err(mistake) = same_outline(before, after) {
            return self.fail(mistake);
        }
        Some(Action::Picture {
            before: left?,
            after: right?,
            aim: if fixed { super::rules::Aim::Fixed } else { super::rules::Aim::AnyWay },
        })
    }

    fn pictured(&mut self, cell: &Word) -> Option<Pictured> {
        let kind = match &*cell.text {
            "_" => return Some(Pictured::Free),
            "?" => return Some(Pictured::Anything),
            _ => self.pictured_kind(cell)?,
        };
        if self.kinds[kind].is_family() {
            return self.fail(
                Diagnostic::error(
                    "pictured-family",
                    format!("`{}` is a family, and families cannot be pictured", cell.text),
                )
                .label(cell.span, "which member?")
                .label(self.kinds[kind].name.span, "declared as a family")
                .help("move it with `step`, `slide` or `jump`, or declare a kind for each piece"),
            );
        }
        Some(Pictured::Kind(super::expr::KindRef { kind, member: None, span: cell.span }))
    }

    /// A name such as `walls` stands for cells, which a picture cannot show.
    fn pictured_kind(&mut self, cell: &Word) -> Option<usize> {
        let kind = self.kind(cell, None, cell.span);
        let is_misuse =
            |last: &mut Diagnostic| last.code == "misused-name" && last.labels[0].span == cell.span;
        if let Some(misuse) = self.diagnostics.pop_if(is_misuse) {
            self.diagnostics.push(misuse.help(PICTURE_HELP));
        }
        Some(kind?.0.kind)
    }
}

const FREE_CELL: &str = "`_` is a free cell, and `?` a cell that may hold anything";

/// Both sides are rectangles of one size, with `?` at the same places.
fn same_outline(before: &Side, after: &Side) -> Result<(), Diagnostic> {
    let (left, right) = (size(before)?, size(after)?);
    if left != right {
        let (left, right, unit, extent) = if left.1 == right.1 {
            (left.0, right.0, "row", "high")
        } else {
            (left.1, right.1, "cell", "wide")
        };
        let measure = |count| format!("{} {extent}", counted(count, unit));
        return Err(Diagnostic::error(
            "picture-size",
            format!(
                "the left side of the picture is {}, but the right side is {right}",
                measure(left)
            ),
        )
        .label(after.span, measure(right))
        .label(before.span, measure(left))
        .help(format!("both sides show the same cells; {FREE_CELL}")));
    }
    let mut cells = before.rows.iter().flatten().zip(after.rows.iter().flatten());
    match cells.find(|(left, right)| (left.text == "?") != (right.text == "?")) {
        None => Ok(()),
        Some((left, right)) => Err(Diagnostic::error(
            "picture-wildcard",
            "`?` must stand at the same places on both sides",
        )
        .label(right.span, format!("`{}` here", right.text))
        .label(left.span, format!("but `{}` here", left.text))
        .help(format!("a move leaves a `?` as it is; {FREE_CELL}"))),
    }
}

fn size(side: &Side) -> Result<(usize, usize), Diagnostic> {
    let Some(first) = side.rows.first() else {
        return Err(Diagnostic::error("picture-size", "this side of the picture has no cells")
            .label(side.span, "empty")
            .help(FREE_CELL));
    };
    let span = |row: &[Word]| -> Span { row[0].span.through(row[row.len() - 1].span) };
    match side.rows.iter().find(|row| row.len() != first.len()) {
        None => Ok((side.rows.len(), first.len())),
        Some(row) => {
            Err(Diagnostic::error("picture-size", "the rows of this picture differ in length")
                .label(span(row), counted(row.len(), "cell"))
                .label(span(first), counted(first.len(), "cell"))
                .help(format!("a `/` or a line end starts a new row; {FREE_CELL}")))
        }
    }
}

fn counted(count: usize, unit: &str) -> String {
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}
