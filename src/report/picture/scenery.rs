//! The part of the drawing that never moves: floor, walls, glyphs, targets and regions.

use std::fmt::Write;

use maud::{Markup, html};

use super::drawing::{HALF, UNIT, centre, lettering, mark, scaled, squares};
use crate::board::{Bits, Cell, CellSet, Direction, Offset};
use crate::model::{Cells, Model, TermRef};
use crate::report::story::{Ground, Patch, Stage, corners};

/// On a larger board, glyphs and grid lines would be too small to see.
const MOST_LETTERED: u32 = 10_000;
const MOST_REGIONS: usize = 2_000;

pub struct Scenery {
    floor: Markup,
    lines: Markup,
}

impl Scenery {
    pub fn new(model: &Model, ground: &Ground) -> Self {
        let size = model.size();
        let floor = html! {
            rect.floor width=(size.width as i32 * UNIT) height=(size.height as i32 * UNIT) {}
            path.target d=(squares(size, ground.targets.cells())) {}
        };
        Self { floor, lines: lines(model, ground) }
    }

    /// The board, with a layer for the cells of each var under its lines and glyphs.
    pub fn marked(&self, stage: &Stage) -> Markup {
        html! {
            (self.floor)
            @for var in 0..stage.values.len() { path class={ "mark mark" (var % 3) } d=(mark(stage, var)) {} }
            (self.lines)
        }
    }
}

fn lines(model: &Model, ground: &Ground) -> Markup {
    let size = model.size();
    let (width, height) = (size.width as i32 * UNIT, size.height as i32 * UNIT);
    let patches = || ground.patches.iter().zip(0..);
    let fences = thin_walls(model, ground);
    let is_small = size.area() <= MOST_LETTERED;
    let rows = (1..size.height as i32).map(|row| format!("M0 {}h{width}", row * UNIT));
    let columns = (1..size.width as i32).map(|column| format!("M{} 0v{height}", column * UNIT));
    html! {
        @if let Some(fences) = &fences {
            path.fence d=(fences) {}
        } @else {
            @if is_small { path.rule d=(rows.chain(columns).collect::<String>()) {} }
            path.wall d=(squares(size, model.walls().cells())) {}
            path.region.joined[model.logic.wraps] d=(format!("M0 0h{width}v{height}H0z{}", regions(model))) {}
        }
        @if !ground.fences.is_empty() { path.fence.thin d=(drawn_fences(model, ground)) {} }
        @for (patch, cell) in patches().filter(|_| is_small) {
            @let (x, y) = centre(size.position(cell));
            @match patch {
                Patch::Glyph(glyph) if glyph != "." && glyph != " " => (lettering("glyph", (x, y), glyph)),
                Patch::Clue(glyph) => (lettering("glyph clue", (x, y), glyph)),
                Patch::Wall(_) => {}
                _ if ground.targets.contains(cell) => circle.aim cx=(x) cy=(y) r="7" {},
                Patch::Bare if fences.is_some() => circle.dot cx=(x) cy=(y) r="3" {},
                _ => {}
            }
        }
    }
}

fn drawn_fences(model: &Model, ground: &Ground) -> String {
    let (size, mut path) = (model.size(), String::new());
    for (sides, cell) in ground.fences.iter().zip(0..) {
        for side in Direction::ORTHOGONAL.into_iter().filter(|&side| sides[side as usize]) {
            // Of two cells with a fence between them, the first draws it.
            if size.step(cell, side.offset()).is_none_or(|next| next > cell) {
                border(&mut path, size.position(cell), side);
            }
        }
    }
    path
}

fn border(path: &mut String, cell: Offset, side: Direction) {
    let [from, to] = corners(cell, side);
    let (x, y) = scaled(from);
    write!(path, "M{x} {y}{}{UNIT}", if from.row == to.row { 'h' } else { 'v' }).ok();
}

/// The walls as thin lines, if that is how the board draws them all.
fn thin_walls(model: &Model, ground: &Ground) -> Option<String> {
    let (size, walls, mut path) = (model.size(), model.walls(), String::new());
    for cell in walls.cells() {
        let ways = match &ground.patches[cell as usize] {
            Patch::Wall(glyph) if glyph == "-" => [Offset::LEFT, Offset::RIGHT],
            Patch::Wall(glyph) if glyph == "|" => [Offset::UP, Offset::DOWN],
            Patch::Wall(glyph) if glyph == "+" => [Offset::ZERO; 2],
            _ => return None,
        };
        let (x, y) = centre(size.position(cell));
        for way in ways {
            let joins = size.step(cell, way).is_some_and(|next| walls.contains(next));
            let length = if joins { UNIT } else { HALF };
            write!(path, "M{x} {y}l{} {}", way.column * length, way.row * length).ok();
        }
    }
    path.contains(['-']).then_some(path)
}

/// The borders of the areas that the rules of a puzzle without moves count in, if none overlap.
fn regions(model: &Model) -> String {
    let (logic, size) = (model.logic, model.size());
    let mut ids = std::collections::BTreeSet::new();
    let rules = logic.prunes.iter().map(|rule| &rule.condition).chain([&logic.goal]);
    for rule in rules.filter(|_| logic.moves.is_empty() && size.area() <= MOST_LETTERED) {
        rule.as_term().walk(&mut |term| {
            if let TermRef::Cells(Cells::Fixed(id)) = term {
                ids.insert(*id);
            }
        });
    }
    let has =
        |set: &CellSet, cell: Cell, by| size.step(cell, by).is_some_and(|next| set.contains(next));
    let is_area = |set: &&CellSet| {
        let spreads = |by| set.cells().any(|cell| has(set, cell, by));
        let is_joined = |cell| Offset::ORTHOGONAL.iter().any(|&by| has(set, cell, by));
        2 * set.count() <= size.area()
            && spreads(Offset::RIGHT)
            && spreads(Offset::DOWN)
            && set.cells().all(is_joined)
    };
    let (mut seen, mut path) = (CellSet::default(), String::new());
    for set in ids.iter().take(MOST_REGIONS).map(|&id| &model.fixed[id]).filter(is_area) {
        if seen.meets(set) {
            return String::new();
        }
        seen.extend(set.cells());
        for (cell, side) in
            set.cells().flat_map(|cell| Direction::ORTHOGONAL.map(|side| (cell, side)))
        {
            if !has(set, cell, side.offset()) {
                border(&mut path, size.position(cell), side);
            }
        }
    }
    path
}
