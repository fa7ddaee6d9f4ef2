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
    /// As those of the ground.
    pub fences: Vec<[bool; 4]>,
    /// Whether a fenced board leaves room for brackets, though it may have none now.
    pub is_roomy: bool,
}

impl<'a> Sketch<'a> {
    pub fn blank(size: Size) -> Self {
        Self::of(size, vec![Tile::BARE; size.area() as usize])
    }

    fn of(size: Size, tiles: Vec<Tile<'a>>) -> Self {
        Self {
            size,
            tiles,
            cell_width: 1,
            outlined: false,
            bracketed: Vec::new(),
            fences: Vec::new(),
            is_roomy: false,
        }
    }

    /// The board without its pieces.
    pub fn of_ground(size: Size, ground: &Ground<'a>) -> Self {
        let tiles = ground.patches.iter().zip(0..).map(|(patch, cell)| match patch {
            Patch::Wall(glyph) if glyph.starts_with(char::is_alphanumeric) || glyph == "." => {
                Tile::new("#", Ink::Faint)
            }
            Patch::Wall(glyph) | Patch::Clue(glyph) => Tile::new(glyph.clone(), Ink::Faint),
            Patch::Bare if ground.targets.contains(cell) => {
                Tile::new(ground.target_mark.clone(), Ink::Accent)
            }
            Patch::Bare => Tile::BARE,
            Patch::Glyph(glyph) if ground.targets.contains(cell) => {
                Tile::new(glyph.clone(), Ink::Accent)
            }
            Patch::Glyph(glyph) => Tile::new(glyph.clone(), Ink::Plain),
        });
        Self { fences: ground.fences.clone(), ..Self::of(size, tiles.collect()) }
    }

    /// The board as it stands. The `movers` are actors to pick out.
    pub fn of_stage(stage: &Stage<'a>, ground: &Ground<'a>, movers: &[usize]) -> Self {
        let mut sketch = Self::of_ground(stage.model.size(), ground);
        let ground_width = sketch.widest();
        let sets = stage.values.iter().zip(&ground.var_marks).filter_map(|(value, mark)| {
            if let Value::Cells(cells) = value { Some((cells, &**mark)) } else { None }
        });
        for (cells, mark) in [(&stage.trail, &*ground.trail_mark)].into_iter().chain(sets) {
            for cell in cells.cells() {
                let tile = sketch.tile(cell);
                let under = if matches!(&*tile.text, "·" | " ") { "" } else { &tile.text };
                *tile = Tile::new(format!("{under}{mark}"), Ink::Accent);
            }
        }
        let (mut large, movers) = (HashSet::new(), movers.iter().collect::<HashSet<_>>());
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
        let (lines_of_cells, pitch) = match self.fences[..] {
            [] => (lines, cell_width + 1),
            _ => (lines.saturating_sub(1) / 2, cell_width + 3),
        };
        let rows = span(self.size.height, lines_of_cells, at.row);
        let columns = span(self.size.width, columns.saturating_sub(1) / pitch, at.column);
        let size = Size { height: rows.len() as u32, width: columns.len() as u32 };
        let corner = Offset::new(rows.start, columns.start);
        let inside =
            (0..size.area()).filter_map(|cell| self.size.cell(size.position(cell) + corner));
        let bracketed =
            self.bracketed.iter().filter_map(|&cell| size.cell(self.size.position(cell) - corner));
        let outlined = self.outlined && 2 * rows.len() < lines;
        let fences =
            inside.clone().filter_map(|cell| self.fences.get(cell as usize).copied()).collect();
        let tiles = inside.map(|cell| self.tiles[cell as usize].clone()).collect();
        Self {
            size,
            tiles,
            cell_width,
            outlined,
            bracketed: bracketed.collect(),
            fences,
            is_roomy: true,
        }
    }

    /// Outlines, and then the gaps between cells, are given up if they would not fit.
    pub fn draw(&self, look: Look) -> Block {
        let (cell, columns) = (self.widest(), self.size.width as usize);
        let has_room = (cell + 3) * columns < look.width;
        if self.outlined && has_room || !self.fences.is_empty() {
            return self.with_lines(look, cell, has_room && (self.outlined || self.is_roomy));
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

    pub(super) fn is_bracketed(&self, row: i32, column: i32) -> bool {
        self.bracketed.iter().any(|&cell| self.size.position(cell) == Offset::new(row, column))
    }
}

pub(super) fn unmarked(ink: Ink) -> Ink {
    if let Ink::Mover(hue) = ink { Ink::Piece(hue) } else { ink }
}
