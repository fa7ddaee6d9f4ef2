//! Small drawings of one step, turn or picture: before, after and clearance cells.

use indexmap::IndexSet;

use super::block::{Block, Ink, Look};
use super::effects::kind_names;
use super::sketch::{Sketch, Tile};
use crate::board::{Offset, Size};
use crate::model::{KindId, Motion, Part, Picture, Pictured, Transition};
use crate::report::story::{Stage, words};

/// The longest side of a move that is drawn.
const LONGEST_SIDE: i32 = 40;

const ANYTHING: &str = "?";
const CLEARANCE: &str = "×";
const PIVOT: &str = "◉";

/// The cells that are drawn on one side of a card. Later ones cover earlier ones.
type Side = Vec<(Offset, Tile<'static>)>;

/// Draws cards, and collects what their marks mean.
pub struct Cards<'s, 'a> {
    pub stage: &'s Stage<'a>,
    look: Look,
    key: IndexSet<String>,
}

impl<'s, 'a> Cards<'s, 'a> {
    pub fn new(stage: &'s Stage<'a>, look: Look) -> Self {
        Self { stage, look, key: IndexSet::new() }
    }

    pub fn key(self) -> Block {
        self.look.paragraph(&Vec::from_iter(self.key).join("   "), Ink::Faint)
    }

    /// A picture has `name` for its caption.
    pub fn of_transition(&mut self, transition: &Transition, name: &str) -> Block {
        let mechanics = self.stage.model.mechanics;
        let cells = |part: &Part| mechanics.form(part.form).shape.at(part.at);
        let (pivot, caption) = match transition.motion {
            Motion::Step(by) => (None, words::direction(by).unwrap_or_else(|| by.to_string())),
            Motion::Turn { pivot, clockwise } => (Some(pivot), words::sense(clockwise).into()),
            Motion::Picture => (None, name.into()),
        };
        let is_picture = transition.motion == Motion::Picture;
        let landing: IndexSet<Offset> = transition.adds.iter().flat_map(cells).collect();
        let sides = [&transition.removes, &transition.adds].map(|parts| {
            let own = transition.removes.iter().flat_map(cells);
            let mut side: Side = own.map(|at| (at, Tile::BARE)).collect();
            for &at in &transition.needs {
                let is_passed = !landing.contains(&at);
                self.key.extend(is_passed.then(|| format!("{CLEARANCE} must be free")));
                side.push((
                    at,
                    if is_passed { Tile::new(CLEARANCE, Ink::Accent) } else { Tile::BARE },
                ));
            }
            for (index, part) in parts.iter().enumerate() {
                let kind = mechanics.form(part.form).kind;
                let plain = || Tile::new("■", Ink::Piece(self.stage.extra(kind).hue));
                let tile = if is_picture { self.piece(kind) } else { plain() };
                side.extend(
                    cells(part).map(|at| (at, Tile { owner: Some(index), ..tile.clone() })),
                );
            }
            if let Some(pivot) = pivot {
                let under = side.iter().rfind(|(at, tile)| *at == pivot && tile.owner.is_some());
                side.push((pivot, Tile::new(PIVOT, under.map_or(Ink::Strong, |it| it.1.ink))));
                self.key.insert(format!("{PIVOT} pivot"));
            }
            side
        });
        self.card(sides, is_picture, &caption)
    }

    pub fn of_picture(&mut self, picture: &Picture) -> Block {
        let sides = [0, 1].map(|side| {
            let tiles = picture.cells.iter().map(|&(at, sides)| match sides[side] {
                Pictured::Free => (at, Tile::BARE),
                Pictured::Kind(kind) => (at, self.piece(kind)),
                Pictured::AnyOf(first, end) => {
                    let family = kind_names(self.stage.model.logic, &(first..end));
                    (at, Tile::new(family, Ink::Piece(self.stage.extra(first).hue)))
                }
            });
            tiles.collect()
        });
        self.card(sides, true, "")
    }

    fn piece(&mut self, kind: KindId) -> Tile<'static> {
        let actor = self.stage.extra(kind);
        let is_mark = [ANYTHING, CLEARANCE, &Tile::BARE.text].contains(&&*actor.label);
        let label = if is_mark { &actor.name } else { &actor.label };
        let is_plain = *label == actor.name || actor.has_own_label && actor.name.contains('[');
        self.key.extend((!is_plain).then(|| format!("{label} {}", actor.name)));
        Tile::new(label.to_string(), Ink::Piece(actor.hue))
    }

    /// Both sides have the same cells.
    fn card(&mut self, sides: [Side; 2], is_picture: bool, caption: &str) -> Block {
        let look = self.look;
        let extreme = |pick: fn(i32, i32) -> i32| {
            let each =
                |a: Offset, b: Offset| Offset::new(pick(a.row, b.row), pick(a.column, b.column));
            sides[0].iter().map(|cell| cell.0).reduce(each).unwrap_or_default()
        };
        let (corner, extent) = (extreme(i32::min), extreme(i32::max) - extreme(i32::min));
        if extent.row.max(extent.column) >= LONGEST_SIDE {
            return Block(vec![look.line(&format!("{caption}: too large to draw"), Ink::Plain)]);
        }
        let size = Size { height: extent.row as u32 + 1, width: extent.column as u32 + 1 };
        let [before, after] = sides.map(|side| {
            let mut sketch = Sketch::blank(size);
            sketch.tiles.fill(if is_picture {
                Tile::new(ANYTHING, Ink::Faint)
            } else {
                Tile::BARE
            });
            for (cell, tile) in
                side.into_iter().filter_map(|(at, tile)| Some((size.cell(at - corner)?, tile)))
            {
                *sketch.tile(cell) = tile;
            }
            if sketch.tiles.iter().any(|tile| tile.text == ANYTHING) {
                self.key.insert(format!("{ANYTHING} anything"));
            }
            sketch.draw(look)
        });
        let arrow = |row| look.line(if row == extent.row / 2 { "→" } else { " " }, Ink::Faint);
        // The empty block keeps cards further apart than their halves.
        let margin = Block(vec![look.line("  ", Ink::Plain)]);
        let card = Block::spaced(
            &[before, Block((0..=extent.row).map(arrow).collect()), after, margin],
            1,
        );
        if caption.is_empty() { card } else { card.under(look.line(caption, Ink::Faint)) }
    }
}
