//! Checks `piece` statements and reads their drawings.

use unicode_segmentation::UnicodeSegmentation;

use super::checker::Checker;
use super::expr::{Binder, Type};
use super::rules::{Orientations, Piece, Place, Times};
use super::sight::Sight;
use super::term::optional;
use super::types::{CELLS, NUMBER};
use crate::board::{Offset, Size, Topology};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{self, Binding, Drawing};

impl<'a> Checker<'a> {
    pub fn piece(&mut self, piece: &'a tree::Piece) -> Option<Piece> {
        let kind = self.kind(&piece.name, None, piece.name.span).map(|(kind, _)| kind.kind);
        let kind = kind.and_then(|kind| self.agrees_with_kind(piece, kind));
        let family = optional(piece.family.as_ref(), |family| self.family(family));
        let drawing = optional(piece.shape.as_ref(), |drawing| self.drawing(drawing));
        let place = self.place(piece);
        self.scope.clear();
        let rectangles = optional(piece.rectangle, |word| self.rectangles(piece, word))?.is_some();
        Some(Piece { kind: kind?, family: family?, drawing: drawing?, rectangles, place: place? })
    }

    fn rectangles(&mut self, piece: &tree::Piece, word: Span) -> Option<()> {
        if self.topology.0 == Topology::Wrapped {
            return self.unsupported("`shape rectangle`", word, "its pieces have one cell");
        } else if !matches!(piece.place, tree::Place::Anywhere { .. }) {
            return self.fail(
                Diagnostic::error(
                    "placed-rectangle",
                    "`shape rectangle` is for pieces laid `anywhere`",
                )
                .label(word, "has no one size")
                .help("write `anywhere`, or draw the piece, as in `shape \"###/###\"`"),
            );
        }
        Some(())
    }

    fn agrees_with_kind(&mut self, piece: &tree::Piece, kind: usize) -> Option<usize> {
        let entry = &self.kinds[kind];
        if entry.is_family() == piece.family.is_some() {
            return Some(kind);
        }
        let sort = |family| if family { "a family" } else { "a single kind" };
        self.fail(
            Diagnostic::error(
                "mixed-family",
                format!("`{}` is both a family and a single kind", piece.name.text),
            )
            .label(piece.name.span, sort(!entry.is_family()))
            .label(entry.name.span, sort(entry.is_family()))
            .help("give one of them another name"),
        )
    }

    fn family(&mut self, binding: &'a Binding) -> Option<Binder> {
        let binder = self.binder(binding, Sight::Constant, &"a family")?;
        let items = binder.list.ty.item()?;
        if items.lists() > 0 || items.segments().is_some() {
            return self.fail(
                Diagnostic::error("wrong-type", format!("a family cannot have a member for {}", items.name()))
                    .label(binder.list.span, binder.list.ty.name())
                    .help("number the members, as in `piece tile[i in 0..count(LIST) - 1]`, and write `LIST[i]`"),
            );
        }
        Some(binder)
    }

    fn place(&mut self, piece: &'a tree::Piece) -> Option<Place> {
        let mut cells = |cells| self.typed(cells, CELLS, Sight::Constant, &"the place of a piece");
        match (&piece.place, &piece.shape) {
            (tree::Place::At(at), _) => cells(at).map(Place::At),
            (tree::Place::AtEach(at), _) => cells(at).map(Place::AtEach),
            (tree::Place::AtGroups(_, at), None) => cells(at).map(Place::AtGroups),
            (tree::Place::AtGroups(groups, _), Some(shape)) => self.fail(
                Diagnostic::error("groups-with-shape", "`at groups` takes each piece's shape from the grid, so it cannot have a `shape`")
                    .label(*groups, "shapes come from the grid")
                    .label(shape.span, "and from here")
                    .help("leave out the `shape`, or write `at each` to put its corner on each cell"),
            ),
            (tree::Place::Anywhere { within, orientations, times }, _) => {
                let within = optional(within.as_ref(), cells);
                let orientations = match orientations.as_ref().map(|word| &*word.text) {
                    None => Orientations::AsDrawn,
                    Some("turned") => Orientations::Turned,
                    Some(_) => Orientations::Flipped,
                };
                let times = self.times(times);
                Some(Place::Anywhere { within: within?, orientations, times: times? })
            }
        }
    }

    fn times(&mut self, times: &'a tree::Times) -> Option<Times> {
        let times = match times {
            tree::Times::Once => return Some(Times::Once),
            tree::Times::Any => return Some(Times::Any),
            tree::Times::Written(times) => self.term(times)?,
        };
        self.within_sight(&times, Sight::Constant, &"`times`")?;
        if let Type::List(_) = times.ty {
            return self.ends(&times, "`times`").map(|(least, most)| Times::Between(least, most));
        }
        Some(Times::Exactly(self.expect(times, &[NUMBER], &"`times`")?.expr))
    }

    fn drawing(&mut self, drawing: &Drawing) -> Option<Vec<Offset>> {
        read_drawing(self.written(drawing.inside), drawing)
            .map_or_else(|mistake| self.fail(mistake), Some)
    }
}

/// The cells of a drawing whose text between the quotes is `text`.
pub fn read_drawing(text: &str, drawing: &Drawing) -> Result<Vec<Offset>, Diagnostic> {
    let span_of = |part: &str| {
        let start = drawing.inside.start + (part.as_ptr().addr() - text.as_ptr().addr());
        Span::new(drawing.span.origin, start..start + part.len())
    };
    let mut cells = Vec::new();
    for (row, line) in rows(text, drawing.block).into_iter().enumerate() {
        if line.is_empty() && !text.trim().is_empty() {
            return Err(Diagnostic::error("empty-shape", "a row of this shape is empty")
                .label(span_of(line), "no cell and no gap")
                .help("remove the row, or write `.` for a gap"));
        }
        for (column, character) in line.graphemes(true).enumerate() {
            if row.max(column) >= Size::MAX_SIDE as usize {
                let message = format!("a shape can be at most {} cells a side", Size::MAX_SIDE);
                return Err(Diagnostic::error("too-large", message)
                    .label(span_of(character), "past the limit"));
            } else if character.starts_with(char::is_whitespace) {
                return Err(Diagnostic::error("space-in-shape", "a shape cannot hold a space")
                    .label(span_of(character), "a space")
                    .help("write `.` for a gap, and nothing between the cells")
                    .fix(span_of(character), "."));
            } else if character != "." {
                cells.push(Offset::new(row as i32, column as i32));
            }
        }
    }
    if cells.is_empty() {
        return Err(Diagnostic::error("empty-shape", "this shape has no cells")
            .label(drawing.span, "empty")
            .help("`.` is a gap and any other character is a cell, as in \"##/#.\""));
    }
    Ok(cells)
}

/// The rows of a block lose the blank lines around them, their common indent and trailing space.
fn rows(text: &str, block: bool) -> Vec<&str> {
    if !block {
        return text.split('/').collect();
    }
    let lines = text.trim_end().lines().flat_map(|line| line.split('\r'));
    let lines = lines.map(str::trim_end).skip_while(|line| line.is_empty());
    let indent = |line: &str| line.chars().take_while(|c| c.is_whitespace()).count();
    let common = lines.clone().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    lines
        .map(|line| &line[line.char_indices().nth(common).map_or(0, |(start, _)| start)..])
        .collect()
}
