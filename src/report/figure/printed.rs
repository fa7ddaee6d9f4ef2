//! The unsolved puzzle: what is printed where, and how each mark will be drawn.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;

use super::ties::Ties;
use super::{COLUMNS, Figure, Pen, ROWS, Square, Surface};
use crate::board::{Bits, Board, Cell, CellSet, Direction, Offset, Size};
use crate::check::expr::{Expr, Node, Operation, Scalar, Type};
use crate::diagnostic::printable;
use crate::model::{Compiler, Host, Mark, Model, Sort, place_at};
use crate::report::story::words::brief;

const SYMBOLS: [&str; 6] = ["●", "▲", "◆", "★", "■", "▼"];

impl Figure {
    /// No larger board is filled in by hand.
    pub const MOST_CELLS: u32 = 40_000;

    /// Nothing if the puzzle has nothing of a pencil puzzle, and is better drawn as pieces.
    pub fn of(host: Host, model: &Model) -> Option<Self> {
        let (logic, size) = (model.logic, model.size());
        let is_marked = !logic.marks.is_empty() || !logic.layers.is_empty();
        if size.area() > Self::MOST_CELLS || !is_marked && !logic.moves.is_empty() {
            return None;
        }
        let ties = Ties::of(host.rules);
        let compiler = Compiler::new(host.rules, host.level, host.settings);
        let mut constant = compiler.constants(model.board);
        let boxes = ties.boxes.and_then(|sides| {
            let mut length = |at: usize| constant(&sides[at])?.try_into().ok().filter(|&it| it > 0);
            Some(Size { height: length(0)?, width: length(1)? })
        });
        let totals = [(ROWS, size.height), (COLUMNS, size.width)]
            .map(|(axis, count)| totals(&ties.lists[axis], count as usize, &mut constant));
        let mut figure = Self {
            size,
            squares: surfaces(model),
            partitions: Vec::new(),
            boxes,
            fences: fences(model),
            totals,
            pens: Vec::new(),
            strokes: BTreeMap::new(),
            flags: BTreeMap::new(),
            has_outlines: logic.moves.is_empty()
                && model.mechanics.forms.iter().any(|form| form.shape.area() > 1),
            is_tiled: false,
            blocks: ties.blocks,
            key: Vec::new(),
        };
        figure.print_grid(model, &ties);
        figure.choose_pens(model, &ties);
        for index in 0..logic.layers.len() {
            figure.print_layer(&model.board.layer(index), index, &ties);
        }
        let is_ruled = figure.boxes.is_some() || !figure.partitions.is_empty();
        let has_totals = figure.totals.iter().any(|totals| !totals.is_empty());
        let covers_clues = figure.has_outlines && ties.reads_values;
        (is_marked || is_ruled || has_totals || covers_clues).then_some(figure)
    }

    fn print_grid(&mut self, model: &Model, ties: &Ties) {
        let board = model.board;
        let regions = ties.split.contains(&None).then(|| partition(board, model.walls()));
        if let Some((regions, true)) = regions.filter(|_| !ties.reads_values) {
            return self.partitions.push(regions);
        }
        for (square, cell) in self.squares.iter_mut().zip(0..) {
            let glyph = board.glyph(cell);
            let is_solid = square.surface == Surface::Wall && glyph == "#";
            if !is_blank(glyph) && !is_solid {
                square.clue = brief(glyph).into();
            }
        }
        // Where a line runs through clues of these two letters, they are the colours of pearls.
        let has_links = model.logic.marks.iter().any(|mark| mark.sort == Sort::Links);
        let pearl = |clue: &str| match clue {
            "w" | "W" => Some("○"),
            "b" | "B" => Some("●"),
            _ => None,
        };
        if has_links
            && self.squares.iter().all(|it| it.clue.is_empty() || pearl(&it.clue).is_some())
        {
            self.squares.iter_mut().for_each(|it| it.clue = pearl(&it.clue).unwrap_or("").into());
        }
    }

    fn print_layer(&mut self, layer: &Board, index: usize, ties: &Ties) {
        if ties.split.contains(&Some(index)) {
            let (regions, are_whole) = partition(layer, &layer.showing("."));
            self.partitions.push(regions);
            if are_whole && !ties.read.contains(&index) {
                return;
            }
        }
        let has_arrows = layer.glyphs().all(|glyph| is_blank(glyph) || arrow(glyph).is_some());
        for (square, cell) in self.squares.iter_mut().zip(0..) {
            let glyph = layer.glyph(cell);
            let text = arrow(glyph).filter(|_| has_arrows).map_or_else(|| brief(glyph), Into::into);
            let place = match (square.surface, ties.aims.get(&index)) {
                _ if is_blank(glyph) => continue,
                (Surface::Wall, Some(Direction::Right)) => &mut square.sums[ROWS],
                (Surface::Wall, Some(Direction::Down)) => &mut square.sums[COLUMNS],
                _ => &mut square.clue,
            };
            *place += if place.is_empty() || has_arrows { "" } else { "," };
            *place += &text;
        }
    }

    fn choose_pens(&mut self, model: &Model, ties: &Ties) {
        let (marks, mut lines, mut symbols) = (&model.logic.marks, 0.., SYMBOLS.iter().cycle());
        // Shading could not be told from walls.
        let mut may_shade = self.squares.iter().all(|square| square.surface != Surface::Wall);
        for (id, mark) in marks.iter().enumerate() {
            let places = model.places(id);
            let is_binary = (mark.low, mark.high) == (0, 1);
            let pen = match mark.sort {
                Sort::Cells if self.take_givens(mark, &places, ties) || !is_binary => Pen::Numeral,
                Sort::Cells if std::mem::take(&mut may_shade) => Pen::Shade,
                Sort::Cells => Pen::Symbol(symbols.next().unwrap_or(&"")),
                sort => Pen::Line(sort, lines.next().unwrap_or(0)),
            };
            if let Pen::Numeral | Pen::Symbol(_) = pen {
                places.cells().for_each(|cell| self.squares[cell as usize].awaits_entry = true);
            }
            if let Pen::Symbol(symbol) = pen {
                self.key.push(format!("{symbol} {}", printable(&mark.name)));
            }
            self.pens.push(pen);
        }
        let members = model.logic.kinds.iter().filter_map(|kind| kind.member.as_deref());
        let members: BTreeSet<_> = members.filter(|_| model.logic.moves.is_empty()).collect();
        for square in self.squares.iter_mut().filter(|it| it.surface == Surface::Floor) {
            if members.contains(&*square.clue) && !self.has_outlines && !ties.sums_regions {
                square.given = std::mem::take(&mut square.clue);
            }
        }
    }

    /// The numbers on a mark's cells are givens if the mark could hold them all, and they are no
    /// totals. Says whether there are any.
    fn take_givens(&mut self, mark: &Mark, places: &CellSet, ties: &Ties) -> bool {
        let range = mark.low..=mark.high;
        let names_zero = ties.numbers.iter().any(|&(low, high)| (low..=high).contains(&0));
        let is_gap = |number| number == 0 && !range.contains(&0) && !names_zero;
        let number = |cell: Cell| Some((cell, self.squares[cell as usize].clue.parse().ok()?));
        let numbers: Vec<(Cell, i64)> = places.cells().filter_map(number).collect();
        let names_more = mark.high == 1 && ties.numbers.iter().any(|named| named.1 > 1);
        let fit = numbers.iter().all(|&(_, number)| range.contains(&number) || is_gap(number));
        if numbers.is_empty() || !fit || names_more || ties.sums_regions {
            return false;
        }
        for (cell, number) in numbers {
            let square = &mut self.squares[cell as usize];
            square.clue.clear();
            square.given = if is_gap(number) { String::new() } else { number.to_string() };
        }
        true
    }
}

fn is_blank(glyph: &str) -> bool {
    glyph == "." || glyph.trim().is_empty()
}

fn arrow(glyph: &str) -> Option<&'static str> {
    ["^", ">", "v", "<"].iter().position(|&sign| sign == glyph).map(|at| ["↑", "→", "↓", "←"][at])
}

fn surfaces(model: &Model) -> Vec<Square> {
    let (size, walls) = (model.size(), model.walls());
    let is_rim = |cell| Offset::ORTHOGONAL.iter().any(|&by| size.step(cell, by).is_none());
    let is_margin = |cell| walls.contains(cell) && model.board.glyph(cell) != "#";
    let has_margin = (0..size.area()).filter(|&cell| is_rim(cell)).all(is_margin);
    let surface = |cell| match walls.contains(cell) {
        true if has_margin && is_rim(cell) => Surface::Margin,
        true => Surface::Wall,
        false => Surface::Floor,
    };
    (0..size.area()).map(|cell| Square { surface: surface(cell), ..Square::default() }).collect()
}

fn fences(model: &Model) -> BTreeSet<Offset> {
    let (size, sets) = (model.size(), model.logic.fences.into_iter().flatten());
    let places = sets.zip(Direction::ORTHOGONAL).flat_map(|(set, side)| {
        model.fixed[set].cells().map(move |cell| place_at(size, cell, Some(side)))
    });
    places.map(|place| Sort::Borders.midpoint(size, place)).collect()
}

/// The region of each cell, and whether each is in one part, so that borders tell all.
fn partition(drawing: &Board, outside: &CellSet) -> (Vec<u32>, bool) {
    let size = drawing.size();
    let region = |cell| if outside.contains(cell) { 0 } else { drawing.id(cell) + 1 };
    let regions: Vec<_> = (0..size.area()).map(region).collect();
    let (mut parts, mut seen) = (HashMap::<u32, usize>::new(), outside.clone());
    for first in 0..size.area() {
        if seen.contains(first) {
            continue;
        }
        *parts.entry(region(first)).or_default() += 1;
        let mut front = vec![first];
        while let Some(cell) = front.pop() {
            if region(cell) == region(first) && !seen.contains(cell) {
                seen.insert(cell);
                front.extend(Offset::ORTHOGONAL.iter().filter_map(|&by| size.step(cell, by)));
            }
        }
    }
    (regions, parts.values().all(|&parts| parts == 1))
}

/// The numbers of each of `count` lines, from those lists that have an item for each.
fn totals(
    lists: &[&Expr],
    count: usize,
    constant: &mut impl FnMut(&Expr) -> Option<i64>,
) -> Vec<Vec<String>> {
    let mut totals = Vec::new();
    for list in lists {
        let Some(items) = items(list, constant).filter(|all| all.len() == count) else { continue };
        totals.resize(count, Vec::new());
        for (line, item) in totals.iter_mut().zip(items) {
            let numbers = match self::items(&item, constant) {
                Some(runs) if runs.is_empty() => vec![0],
                runs => runs.unwrap_or(vec![item]).iter().filter_map(&mut *constant).collect(),
            };
            line.extend(numbers.iter().map(i64::to_string));
        }
    }
    totals
}

/// An expression for each item, if it is a list that is short enough to print.
fn items(list: &Expr, constant: &mut impl FnMut(&Expr) -> Option<i64>) -> Option<Vec<Expr>> {
    const NUMBER: Type = Type::One(Scalar::Number);
    let (item, made) = (list.ty.item()?, |node, ty| Expr { node, ty, ..*list });
    let count = constant(&made(Node::Apply(Operation::Count, vec![list.clone()]), NUMBER))?;
    let at = |index| {
        let operands = vec![list.clone(), made(Node::Number(index), NUMBER)];
        made(Node::Apply(Operation::Item, operands), item)
    };
    (count <= 1_000).then(|| (0..count).map(at).collect())
}
