//! The SVG of a figure: black print on white paper, and the answer in colour.

use std::fmt::Write;

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::drawing::{HALF, HUES, Point, UNIT, View, centre, extent, lettering, squares};
use crate::board::{Cell, Offset};
use crate::model::Sort;
use crate::report::figure::{COLUMNS, Figure, Pen, ROWS, Square, Surface};

/// The room for one total, and round the whole.
const TOTAL: i32 = 26;
const PADDING: i32 = 8;
/// How far inside its cells a cage is drawn.
const INSET: i32 = 4;
/// How many colours of line the style has.
const LINES: usize = 3;

pub fn view(figure: &Figure) -> View {
    let (width, height) = extent(figure.size);
    let before = figure.totals[ROWS].iter().map(|line| line.iter().map(|it| room(it)).sum()).max();
    let above = figure.totals[COLUMNS].iter().map(|line| TOTAL * line.len() as i32).max();
    let (left, top) = (PADDING + before.unwrap_or(0), PADDING + above.unwrap_or(0));
    View { left, top, width: left + width + PADDING, height: top + height + PADDING }
}

/// The width that a total of a row takes.
fn room(total: &str) -> i32 {
    TOTAL.max(12 * total.len() as i32 + 8)
}

pub fn draw(figure: &Figure) -> Markup {
    let (size, View { left, top, width, height }) = (figure.size, view(figure));
    let cells = || figure.squares.iter().zip(0..);
    let area = |class: &str, wanted: &dyn Fn(&Square) -> bool| {
        path(class, &squares(size, cells().filter(|it| wanted(it.0)).map(|it| it.1)))
    };
    let is_dotted = figure.has_lines(Sort::Borders);
    let has_cages = figure.boxes.is_some() || figure.partitions.len() > 1 || figure.has_outlines;
    let along = |class: &str, wanted: &dyn Fn(Offset) -> bool| {
        let sides = figure.sides().filter(|&at| wanted(at));
        path(class, &sides.map(|at| segment(at, Sort::Borders, 0)).collect::<String>())
    };
    let is_bold = |at| {
        let edge = figure.edge(at);
        edge.boxed || edge.frame && !is_dotted || edge.region && !has_cages
    };
    html! {
        g.figure {
            rect.sheet x=(-left) y=(-top) width=(width) height=(height) {}
            @for hue in 0..HUES {
                (area(&format!("tint hue{hue}"), &|it| it.piece.is_some_and(|it| it.1 % HUES == hue)))
            }
            (area("printed", &|it| !it.given.is_empty()))
            (area("shade", &|it| it.is_shaded))
            (area("solid", &|it| it.surface == Surface::Wall))
            @if !is_dotted { (along("grid", &|at| figure.edge(at).is_inner)) }
            @for &at in figure.flags.keys() { (highlight(figure, at)) }
            @for regions in figure.partitions.iter().filter(|_| has_cages) { (path("cage", &cages(figure, regions))) }
            (along(if is_dotted { "grid" } else { "bold" }, &is_bold))
            (along("barrier", &|at| figure.fences.contains(&at)))
            (along("line line0", &|at| figure.edge(at).outline))
            @if is_dotted { (path("points", &points(figure))) }
            (lines(figure))
            @for (square, cell) in cells() { (texts(figure, square, cell)) }
            (totals(figure))
        }
    }
}

fn path(class: &str, steps: &str) -> Markup {
    html! { @if !steps.is_empty() { path class=(class) d=(steps) {} } }
}

fn point(midpoint: Offset) -> Point {
    (midpoint.column * HALF, midpoint.row * HALF)
}

/// A link or a border, moved `aside`.
fn segment(midpoint: Offset, sort: Sort, aside: i32) -> String {
    let (x, y) = point(midpoint);
    if (midpoint.row & 1 == 0) == (sort == Sort::Borders) {
        format!("M{} {}h{UNIT}", x - HALF, y + aside)
    } else {
        format!("M{} {}v{UNIT}", x + aside, y - HALF)
    }
}

/// The corners of the cells.
fn points(figure: &Figure) -> String {
    let (mut steps, (width, height)) = (String::new(), extent(figure.size));
    for y in (0..=height).step_by(UNIT as usize) {
        (0..=width).step_by(UNIT as usize).for_each(|x| _ = write!(steps, "M{x} {y}h0"));
    }
    steps
}

/// A 2 is a double line, and any other number but 1 is written on its line.
fn lines(figure: &Figure) -> Markup {
    let pens = figure.pens.iter().enumerate();
    html! {
        @for (mark, pen) in pens {
            @if let Pen::Line(sort, line) = *pen {
                @let own = || figure.strokes.iter().filter(move |it| it.0.1 == mark).map(|it| (it.0.0, *it.1));
                // Lines that share a place lie side by side.
                @let aside = |at| 5 * figure.strokes_at(at, sort).take_while(|it| it.0 < line).count() as i32;
                @let single = own().filter(|it| it.1 != 2).map(|(at, _)| segment(at, sort, aside(at)));
                @let double = own().filter(|it| it.1 == 2).flat_map(|(at, _)| [-4, 4].map(|by| segment(at, sort, by)));
                (path(&format!("line line{}", line % LINES), &single.collect::<String>()))
                (path(&format!("line double line{}", line % LINES), &double.collect::<String>()))
                @for (at, number) in own().filter(|it| !(1..=2).contains(&it.1)) {
                    text.count x=(point(at).0) y=(point(at).1) dy=".35em" { (number) }
                }
            }
        }
    }
}

fn highlight(figure: &Figure, at: Offset) -> Markup {
    let (x, y) = point(at);
    let sort = if figure.has_lines(Sort::Links) { Sort::Links } else { Sort::Borders };
    html! {
        @if at.row & at.column & 1 == 1 {
            rect.differs.unframed[figure.has_outlines] x=(x - HALF + 2) y=(y - HALF + 2) width=(UNIT - 4) height=(UNIT - 4) {}
        } @else {
            path.differs.along d=(segment(at, sort, 0)) {}
        }
    }
}

/// The outlines of regions, a little inside them.
fn cages(figure: &Figure, regions: &[u32]) -> String {
    let (size, mut steps) = (figure.size, String::new());
    for (&region, cell) in regions.iter().zip(0..).filter(|it| *it.0 != 0) {
        let has = |by| size.step(cell, by).is_some_and(|next| regions[next as usize] == region);
        let (x, y) = centre(size.position(cell));
        for out in Offset::ORTHOGONAL.into_iter().filter(|&out| !has(out)) {
            let along = Offset::new(out.column.abs(), out.row.abs());
            for (verb, way) in [('M', -along), ('L', along)] {
                let turn = if has(way) { i32::from(has(way + out)) } else { -1 };
                let (depth, reach) = (HALF - INSET, HALF + turn * INSET);
                let (across, down) =
                    (out.column * depth + way.column * reach, out.row * depth + way.row * reach);
                write!(steps, "{verb}{} {}", x + across, y + down).ok();
            }
        }
    }
    steps
}

fn texts(figure: &Figure, square: &Square, cell: Cell) -> Markup {
    let (x, y) = centre(figure.size.position(cell));
    let Square { clue, given, entry, sums, .. } = square;
    let on_dark =
        if square.is_shaded || square.surface == Surface::Wall { " reversed" } else { "" };
    let may_be_reached = square.surface == Surface::Floor && figure.has_lines(Sort::Links);
    let is_node = may_be_reached && !clue.is_empty() && !clue.contains(['↑', '→', '↓', '←']);
    html! {
        @if square.has_sums() {
            path.slash d={ "M" (x - HALF) " " (y - HALF) "l" (UNIT) " " (UNIT) } {}
            @for (sum, side) in sums.iter().zip([1, -1]).filter(|it| !it.0.is_empty()) {
                text.sum x=(x + 8 * side) y=(y - 9 * side) dy=".35em" font-size=((28 / sum.width().max(2)).max(4)) { (sum) }
            }
        }
        @if square.has_note() {
            text class={ "note" (on_dark) } x=(x - HALF + 3) y=(y - HALF + 12) { (clue) }
        } @else if is_node && (clue == "○" || clue == "●") {
            circle.node.black[clue == "●"] cx=(x) cy=(y) r="12" {}
        } @else if !clue.is_empty() {
            @if is_node && !square.is_shaded { circle.node cx=(x) cy=(y) r="15" {} }
            (lettering(&format!("print{on_dark}"), (x, y), clue))
        }
        @if entry == "●" && given.is_empty() {
            circle.spot cx=(x) cy=(y) r="11" {}
        } @else if !entry.is_empty() {
            (lettering(&format!("written{on_dark}"), (x, y + if square.has_note() { 3 } else { 0 }), &[given.as_str(), if given.is_empty() { "" } else { ":" }, entry].concat()))
        } @else if !given.is_empty() {
            (lettering(&format!("print{on_dark}"), (x, y), given))
        }
    }
}

fn totals(figure: &Figure) -> Markup {
    let mut texts = Vec::new();
    for (numbers, row) in figure.totals[ROWS].iter().zip(0..) {
        let mut x = -INSET;
        for number in numbers.iter().rev() {
            texts.push(((x - room(number) / 2, row * UNIT + HALF), number));
            x -= room(number);
        }
    }
    for (numbers, column) in figure.totals[COLUMNS].iter().zip(0..) {
        let places = (0..).map(|above| (column * UNIT + HALF, -INSET - TOTAL / 2 - above * TOTAL));
        texts.extend(places.zip(numbers.iter().rev()));
    }
    html! { @for (at, number) in texts { (lettering("print total", at, number)) } }
}
