//! Checks the two sides of a picture.

use super::checker::Checker;
use super::expr::KindRef;
use super::rules::{Action, Aim, Pictured};
use super::sight::Sight;
use super::term::every;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::PICTURE_HELP;
use crate::syntax::tree::{self, Direction, Kind, Side};

impl<'a> Checker<'a> {
    pub fn picture(
        &mut self,
        before: &'a Side,
        after: &'a Side,
        aim: &'a tree::Aim,
        sight: Sight,
    ) -> Option<Action> {
        let [left, right] = [(before, false), (after, true)].map(|(side, makes)| {
            every(
                side.rows
                    .iter()
                    .map(|row| every(row.iter().map(|cell| self.pictured(cell, makes)))),
            )
        });
        let aim = match aim {
            tree::Aim::AnyWay => Some(Aim::AnyWay),
            tree::Aim::Fixed => Some(Aim::Fixed),
            tree::Aim::Toward(directions) => self.toward(directions, sight),
        };
        if let Err(mistake) = same_outline(before, after) {
            return self.fail(mistake);
        }
        Some(Action::Picture { before: left?, after: right?, aim: aim? })
    }

    fn toward(&mut self, directions: &'a [Direction], sight: Sight) -> Option<Aim> {
        let headings = self.headings(directions, "toward", sight);
        if let Some(odd) = directions.iter().find(|item| !matches!(item, Direction::Computed(_))) {
            let what = if let Direction::Written(_) = odd { "an offset" } else { "`lengthwise`" };
            return self.fail(
                Diagnostic::error("picture-aim", format!("a picture cannot point along {what}"))
                    .label(odd.span(), "not a direction")
                    .help(
                        "`toward` takes directions such as `left`, and lists such as `horizontal`",
                    ),
            );
        }
        headings.map(Aim::Toward)
    }

    /// `makes` holds on the right side.
    fn pictured(&mut self, cell: &'a Kind, makes: bool) -> Option<Pictured> {
        let kind = match &*cell.name.text {
            "_" => return Some(Pictured::Free),
            "?" => return Some(Pictured::Anything),
            _ => self.pictured_kind(cell)?,
        };
        let (name, entry) = (&cell.name.text, &self.kinds[kind.kind]);
        if !makes || !entry.is_family() || kind.member.is_some() {
            return Some(Pictured::Kind(kind));
        }
        let message = format!(
            "`{name}` is a family, and the right side of a picture must say which member it makes"
        );
        self.fail(
            Diagnostic::error("pictured-family", message)
                .label(cell.span, "which member?")
                .label(entry.name.span, "declared as a family")
                .help(format!(
                    "name the member, as in `{name}[n]`; `for n in LIST` takes each in turn"
                )),
        )
    }

    /// A name such as `walls` stands for cells, which a picture cannot show.
    fn pictured_kind(&mut self, cell: &'a Kind) -> Option<KindRef> {
        let kind = self.constant_kind(cell, "the member in a picture");
        let is_misuse =
            |last: &mut Diagnostic| last.code == "misused-name" && last.labels[0].span == cell.span;
        if let Some(misuse) = self.diagnostics.pop_if(is_misuse) {
            self.diagnostics.push(misuse.help(PICTURE_HELP));
        }
        kind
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
    match cells.find(|(left, right)| (left.name.text == "?") != (right.name.text == "?")) {
        None => Ok(()),
        Some((left, right)) => Err(Diagnostic::error(
            "picture-wildcard",
            "`?` must stand at the same places on both sides",
        )
        .label(right.span, format!("`{}` here", right.name.text))
        .label(left.span, format!("but `{}` here", left.name.text))
        .help(format!("a move leaves a `?` as it is; {FREE_CELL}"))),
    }
}

fn size(side: &Side) -> Result<(usize, usize), Diagnostic> {
    let Some(first) = side.rows.first() else {
        return Err(Diagnostic::error("picture-size", "this side of the picture has no cells")
            .label(side.span, "empty")
            .help(FREE_CELL));
    };
    let span = |row: &[Kind]| -> Span { row[0].span.through(row[row.len() - 1].span) };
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
