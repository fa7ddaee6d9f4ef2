//! A grid of short texts, drawn in characters, with or without the outlines of its pieces.

use std::borrow::Cow;

use hashbrown::HashSet;
use unicode_width::UnicodeWidthStr;

use super::block::{Block, Ink, Line, Look};
use crate::board::{Bits, Cell, Offset, Size};
use crate::model::Value;
use crate::report::story::{Ground, Patch, Stage};

/// What one cell shows.
#[derive(Clone, Debug)]
pub struct Tile<'a> {
    pub text: Cow<'a, str>,
    pub ink: Ink,
    /// The piece on it.
    pub owner: Option<usize>,
}

impl<'a> Tile<'a> {
    pub const BARE: Self = Self { text: Cow::Borrowed("·"), ink: Ink::Faint, owner: None };

    pub fn new(text: impl Into<Cow<'a, str>>, ink: Ink) -> Self {
        Self { text: text.into(), ink, owner: None }
    }
}

#[derive(Clone)]
pub struct Sketch<'a> {
    pub size: Size,
    pub tiles: Vec<Tile<'a>>,
    /// The least width of a cell, which keeps the boards of one solution alike.
    pub cell_width: usize,
    pub outlined: bool,
    /// Cells to point out in a way that needs no colour.
    pub bracketed: Vec<Cell>,
}

/// A cell that the goal names, where no glyph shows that.
pub const TARGET: &str = "○";
/// What marks the cells of each var that no glyph drew.
pub const VAR_MARKS: [&str; 4] = ["*", "°", "^", "~"];

impl<'a> Sketch<'a> {
    pub fn blank(size: Size) -> Self {
        Self::of(size, vec![Tile::BARE; size.area() as usize])
    }

    fn of(size: Size, tiles: Vec<Tile<'a>>) -> Self {
        Self { size, tiles, cell_width: 1, outlined: false, bracketed: Vec::new() }
    }

    /// The board without its pieces.
    pub fn of_ground(size: Size, ground: &Ground<'a>) -> Self {
        let tiles = ground.patches.iter().zip(0..).map(|(patch, cell)| match patch {
            Patch::Wall(glyph) if glyph.starts_with(char::is_alphanumeric) || glyph == "." => {
                Tile::new("#", Ink::Faint)
            }
            Patch::Wall(glyph) | Patch::Clue(glyph) => Tile::new(glyph.clone(), Ink::Faint),
            Patch::Bare if ground.targets.contains(cell) => Tile::new(TARGET, Ink::Accent),
            Patch::Bare => Tile::BARE,
            Patch::Glyph(glyph) if ground.targets.contains(cell) => {
                Tile::new(glyph.clone(), Ink::Accent)
            }
            Patch::Glyph(glyph) => Tile::new(glyph.clone(), Ink::Plain),
        });
        Self::of(size, tiles.collect())
    }

    /// The board as it stands. The `movers` are actors to pick out.
    pub fn of_stage(stage: &Stage<'a>, ground: &Ground<'a>, movers: &[usize]) -> Self {
        let mut sketch = Self::of_ground(stage.model.size(), ground);
        let ground_width = sketch.widest();
        for cell in stage.trail.cells() {
            let tile = sketch.tile(cell);
            let text = if tile.text == "·" { "•".into() } else { format!("{}•", tile.text) };
            *tile = Tile::new(text, Ink::Accent);
        }
        let sets = stage.values.iter().zip(&ground.var_glyphs).filter_map(|(value, glyph)| {
            if let Value::Cells(cells) = value { Some((cells, glyph)) } else { None }
        });
        for ((cells, glyph), mark) in sets.zip(VAR_MARKS.iter().cycle()) {
            for cell in cells.cells() {
                let tile = sketch.tile(cell);
                let under = if matches!(&*tile.text, "·" | " ") { "" } else { &tile.text };
                *tile =
                    Tile::new(format!("{under}{}", glyph.as_deref().unwrap_or(mark)), Ink::Accent);
            }
        }
        let mut large = HashSet::new();
        for (index, actor, piece) in stage.pieces() {
            let ink =
                if movers.contains(&index) { Ink::Mover(actor.hue) } else { Ink::Piece(actor.hue) };
            for cell in stage.model.cells(piece) {
                *sketch.tile(cell) =
                    Tile { text: actor.label.to_string().into(), ink, owner: Some(index) };
            }
            // Labels alone would not show where one such piece ends and the next begins.
            let is_laid = stage.model.logic.moves.is_empty();
            sketch.outlined |=
                stage.model.shape(piece).area() > 1 && (is_laid || !large.insert(&actor.label));
        }
        sketch.cell_width = ground_width;
        sketch
    }

    pub fn tile(&mut self, cell: Cell) -> &mut Tile<'a> {
        &mut self.tiles[cell as usize]
    }

    pub fn widest(&self) -> usize {
        self.tiles.iter().map(|tile| tile.text.width()).fold(self.cell_width, usize::max)
    }

    /// As much round `focus` as fits in so many lines and columns.
    pub fn window(&self, focus: Cell, lines: usize, columns: usize) -> Self {
        let (at, cell_width) = (self.size.position(focus), self.widest());
        let span = |side: u32, room: usize, at: i32| {
            let length = side.min(room.max(1) as u32) as i32;
            let first = (at - length / 2).clamp(0, side as i32 - length);
            first..first + length
        };
        let rows = span(self.size.height, lines, at.row);
        let columns =
            span(self.size.width, columns.saturating_sub(1) / (cell_width + 1), at.column);
        let size = Size { height: rows.len() as u32, width: columns.len() as u32 };
        let corner = Offset::new(rows.start, columns.start);
        let inside =
            (0..size.area()).filter_map(|cell| self.size.cell(size.position(cell) + corner));
        let bracketed =
            self.bracketed.iter().filter_map(|&cell| size.cell(self.size.position(cell) - corner));
        let outlined = self.outlined && 2 * rows.len() < lines;
        let tiles = inside.map(|cell| self.tiles[cell as usize].clone()).collect();
        Self { size, tiles, cell_width, outlined, bracketed: bracketed.collect() }
    }

    /// Outlines, and then the gaps between cells, are given up if they would not fit.
    pub fn draw(&self, look: Look) -> Block {
        let (cell, columns) = (self.widest(), self.size.width as usize);
        if self.outlined && (cell + 3) * columns < look.width {
            return self.with_outlines(look, cell);
        }
        let has_margins = !self.bracketed.is_empty();
        let has_gaps = has_margins || cell > 1 || 2 * columns <= look.width + 1;
        let gap = |row, column| match [column - 1, column].map(|side| self.is_bracketed(row, side))
        {
            [false, true] => "[",
            [true, false] => "]",
            _ if has_gaps && (has_margins || (1..columns as i32).contains(&column)) => " ",
            _ => "",
        };
        let line = |(tiles, row): (&[Tile], i32)| {
            let mut line = Line::default();
            for (index, tile) in tiles.iter().enumerate() {
                let joins =
                    index > 0 && tile.owner.is_some() && tiles[index - 1].owner == tile.owner;
                let ink = if joins { unmarked(tile.ink) } else { Ink::Plain };
                line.push(gap(row, index as i32), look.style(ink));
                if cell > 1 || tile.text.width() == 0 {
                    line.push(&" ".repeat(cell - tile.text.width()), look.style(tile.ink));
                }
                line.push(&tile.text, look.style(tile.ink));
            }
            line.push(gap(row, columns as i32), look.style(Ink::Plain));
            line
        };
        Block(self.tiles.chunks(columns).zip(0..).map(line).collect())
    }

    fn is_bracketed(&self, row: i32, column: i32) -> bool {
        self.bracketed.iter().any(|&cell| self.size.position(cell) == Offset::new(row, column))
    }

    fn with_outlines(&self, look: Look, cell: usize) -> Block {
        const CORNERS: [&str; 16] =
            [" ", "│", "│", "│", "─", "┘", "┐", "┤", "─", "└", "┌", "├", "─", "┴", "┬", "┼"];
        let tile =
            |row, column| self.size.cell(Offset::new(row, column)).map(|c| &self.tiles[c as usize]);
        let owner = |row, column| tile(row, column).map(|tile| tile.owner);
        let fill = |row, column| {
            let piece = tile(row, column).filter(|tile| tile.owner.is_some());
            look.style(piece.map_or(Ink::Plain, |tile| unmarked(tile.ink)))
        };
        let edge_above = |row, column| owner(row - 1, column) != owner(row, column);
        let edge_left = |row, column| owner(row, column - 1) != owner(row, column);
        let (height, width, plain) =
            (self.size.height as i32, self.size.width as i32, look.style(Ink::Plain));
        let mut lines = Vec::new();
        for row in 0..=height {
            let (mut border, mut middle) = (Line::default(), Line::default());
            for column in 0..=width {
                let (below, right) = (edge_left(row, column), edge_above(row, column));
                let arms = [edge_left(row - 1, column), below, edge_above(row, column - 1), right];
                let corner = arms.iter().rfold(0, |bits, &arm| 2 * bits + usize::from(arm));
                let inside = fill(row, column);
                let ink = |is_edge: bool| if is_edge { plain } else { inside };
                border.push(CORNERS[corner], ink(corner != 0));
                middle.push(if below { "│" } else { " " }, ink(below));
                if column < width {
                    border.push(&(if right { "─" } else { " " }).repeat(cell + 2), ink(right));
                }
                if let Some(tile) = tile(row, column) {
                    let is_bracketed = self.is_bracketed(row, column);
                    middle.push(if is_bracketed { "[" } else { " " }, inside);
                    middle.push(&" ".repeat(cell - tile.text.width()), inside);
                    middle.push(&tile.text, look.style(tile.ink));
                    middle.push(if is_bracketed { "]" } else { " " }, inside);
                }
            }
            lines.push(border);
            lines.extend((row < height).then_some(middle));
        }
        Block(lines)
    }
}

fn unmarked(ink: Ink) -> Ink {
    if let Ink::Mover(hue) = ink { Ink::Piece(hue) } else { ink }
}
