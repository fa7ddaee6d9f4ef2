//! Says what is under the cursor: a built-in's meaning, a name's type, a shape or a move.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};

use super::document::Document;
use crate::board::Offset;
use crate::check::mention::{Meaning, Role};
use crate::check::read_drawing;
use crate::diagnostic::{Span, printable};
use crate::syntax::tokens::{Class, Token};
use crate::syntax::tree::{Body, Drawing, Statement};

/// Past these, a hover would be a page.
const LARGEST_SIDE: i32 = 40;
const MOST_SHAPES: usize = 12;
const LONGEST_LINE: usize = 100;

impl Document {
    pub fn hover(&self, cursor: usize) -> Option<Hover> {
        let token = self.token_at(cursor).filter(|token| token.class != Class::Comment)?;
        let meaning = (token.class == Class::Word).then(|| self.meaning(&token)).flatten();
        let value = match meaning {
            Some(Meaning::BuiltIn(built_in)) => {
                format!(
                    "{}\n{}",
                    fenced(&format!("{}: {}", built_in.signature(), built_in.result.name())),
                    built_in.meaning
                )
            }
            Some(Meaning::Declared { role, at, ty }) => {
                let line = self.lines.line(self.lines.line_of(at.start)).trim();
                let line = printable(&line[..line.floor_char_boundary(LONGEST_LINE)]);
                let ty = ty.map(|ty| format!(": {}", ty.name())).unwrap_or_default();
                let name = &self.lines.text[at.bytes()];
                let shapes = self
                    .shapes(|kind, _| role == Role::Kind && self.lines.text[kind.bytes()] == *name);
                format!("{}\n`{name}` is {}{ty}\n\n{shapes}", fenced(&line), role.name())
            }
            None => self.drawing_at(&token)?,
        };
        let contents = HoverContents::Markup(MarkupContent {
            kind: MarkupKind::Markdown,
            value: value.trim_end().into(),
        });
        Some(Hover { contents, range: Some(self.lines.range(token.span)) })
    }

    fn drawing_at(&self, token: &Token) -> Option<String> {
        let mut moves = self.compiled.iter().flat_map(|compiled| &compiled.moves);
        match moves.find(|(span, _)| span.bytes().contains(&token.span.start)) {
            Some((_, drawing)) => Some(fenced(drawing)),
            None => Some(self.shapes(|_, drawing| drawing.span == token.span))
                .filter(|shape| !shape.is_empty()),
        }
    }

    /// The drawings that `wanted` picks, given where the kind is named and the drawing.
    fn shapes(&self, wanted: impl Fn(Span, &Drawing) -> bool) -> String {
        let (statements, _) = crate::syntax::parse(&self.lines.text).unwrap_or_default();
        let shapes = statements.iter().filter_map(|Statement { body, .. }| {
            let Body::Piece(piece) = body else { return None };
            let drawing =
                piece.shape.as_ref().filter(|drawing| wanted(piece.name.span, drawing))?;
            read_drawing(&self.lines.text[drawing.inside.bytes()], drawing).ok()
        });
        shapes.take(MOST_SHAPES).map(|cells| drawn(&cells)).collect()
    }
}

/// A shape with its rows and columns numbered, as pivots and clearance offsets count them.
fn drawn(cells: &[Offset]) -> String {
    let extent = |side: fn(&Offset) -> i32| cells.iter().map(side).max().unwrap_or(0) + 1;
    let (height, width) = (extent(|cell| cell.row), extent(|cell| cell.column));
    if height.max(width) > LARGEST_SIDE {
        return format!("A shape of {} cells, {height} by {width}.\n\n", cells.len());
    }
    let line = |head: String, cell: &dyn Fn(i32) -> String| {
        std::iter::once(head)
            .chain((0..width).map(cell))
            .map(|text| format!("{text:>2}"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mark = |row, column| if cells.contains(&Offset::new(row, column)) { "#" } else { "." };
    let rows = (0..height).map(|row| line(row.to_string(), &|column| mark(row, column).into()));
    let lines: Vec<_> =
        std::iter::once(line(String::new(), &|column| column.to_string())).chain(rows).collect();
    fenced(&lines.join("\n"))
}

/// Text that Markdown shows as it is.
fn fenced(text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", text.trim_end())
}
