//! Draws a sketch with lines between its cells: fences, and the outlines of pieces.

use unicode_width::UnicodeWidthStr;

use super::block::{Block, Ink, Line, Look};
use super::canvas::{Weight, junction};
use super::sketch::{Sketch, unmarked};
use crate::board::{Direction, Offset};

impl Sketch<'_> {
    /// Only with `margins`, a column each side of a cell, is there room for outlines and brackets.
    pub(super) fn with_lines(&self, look: Look, cell: usize, margins: bool) -> Block {
        let tile = |at| self.size.cell(at).map(|cell| &self.tiles[cell as usize]);
        let owner = |at| tile(at).map(|tile| tile.owner);
        let is_fenced = |at, side: Direction| {
            let sides = self.size.cell(at).and_then(|cell| self.fences.get(cell as usize));
            sides.is_some_and(|sides| sides[side as usize])
        };
        let edge = |at: Offset, side: Direction| match at + side.offset() {
            next if is_fenced(at, side) || is_fenced(next, side.turned(2)) => Weight::Heavy,
            next if margins && self.outlined && owner(at) != owner(next) => Weight::Light,
            _ => Weight::None,
        };
        let (height, width) = (self.size.height as i32, self.size.width as i32);
        let mut lines = Vec::new();
        for row in 0..=height {
            let (mut border, mut middle) = (Line::default(), Line::default());
            for at in (0..=width).map(|column| Offset::new(row, column)) {
                let (below, right) = (edge(at, Direction::Left), edge(at, Direction::Up));
                let above = edge(at + Offset::UP, Direction::Left);
                let arms = [above, below, edge(at + Offset::LEFT, Direction::Up), right];
                let boldest = arms.into_iter().max().unwrap_or(Weight::None);
                let piece = tile(at).filter(|tile| tile.owner.is_some());
                let inside = look.style(piece.map_or(Ink::Plain, |tile| unmarked(tile.ink)));
                // The gap between two cells has the colour of a piece that covers both.
                let gap = |edge: Weight, by: Offset| match edge {
                    Weight::None if owner(at + by) == owner(at) => inside,
                    _ => look.style(Ink::Plain),
                };
                border.push(junction(arms), gap(boldest, Offset::new(-1, -1)));
                middle.push(
                    junction([below, below, Weight::None, Weight::None]),
                    gap(below, Offset::LEFT),
                );
                if at.column < width {
                    let line = junction([Weight::None, Weight::None, right, right])
                        .repeat(cell + 2 * usize::from(margins));
                    border.push(&line, gap(right, Offset::UP));
                }
                if let Some(tile) = tile(at) {
                    let [open, close] = match margins {
                        true if self.is_bracketed(row, at.column) => ["[", "]"],
                        true => [" "; 2],
                        false => [""; 2],
                    };
                    middle.push(open, inside);
                    middle.push(&" ".repeat(cell - tile.text.width()), inside);
                    middle.push(&tile.text, look.style(tile.ink));
                    middle.push(close, inside);
                }
            }
            lines.push(border);
            lines.extend((row < height).then_some(middle));
        }
        Block(lines)
    }
}
