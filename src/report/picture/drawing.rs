//! The SVG of what changes from move to move: pieces, trails, marked cells and clearance.

use std::fmt::Write;

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::board::{Bits, Cell, Offset, Shape, Size};
use crate::model::{Action, Model, Placement, Value};
use crate::report::story::{Act, Actor, Ground, Patch, Stage};

/// The side of a cell.
pub const UNIT: i32 = 40;
pub const HALF: i32 = UNIT / 2;
pub const STYLE: &str = include_str!("drawing.css");
/// How many colours of piece the style has.
pub const HUES: usize = 12;
/// On a board this large, the way of a lone piece is traced whatever its shape.
const ROOMY: u32 = 400;

pub type Point = (i32, i32);

/// The room that a drawing takes, and how much of it lies before and above the grid.
#[derive(Clone, Copy)]
pub struct View {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

impl View {
    pub fn round(size: Size, margin: i32) -> Self {
        let (width, height) = extent(size);
        Self { left: margin, top: margin, width: width + 2 * margin, height: height + 2 * margin }
    }

    pub fn view_box(self) -> String {
        format!("-{} -{} {} {}", self.left, self.top, self.width, self.height)
    }
}

pub fn centre(at: Offset) -> Point {
    (at.column * UNIT + HALF, at.row * UNIT + HALF)
}

/// The top left corner of a piece's anchor.
pub fn corner(model: &Model, piece: Placement) -> Point {
    let at = model.size().position(piece.anchor);
    (at.column * UNIT, at.row * UNIT)
}

/// A path that fills cells, which come in reading order.
pub fn squares(size: Size, cells: impl Iterator<Item = Cell>) -> String {
    let (cells, mut path) = (cells.collect::<Vec<_>>(), String::new());
    for run in cells.chunk_by(|a, b| a + 1 == *b && b % size.width > 0) {
        let (at, length) = (size.position(run[0]), run.len() as i32 * UNIT);
        write!(path, "M{} {}h{length}v{UNIT}h-{length}z", at.column * UNIT, at.row * UNIT).ok();
    }
    path
}

/// A text that fits a cell.
pub fn lettering(class: &str, (x, y): Point, text: &str) -> Markup {
    let size = (54 / text.width().max(1)).clamp(4, 19);
    html! { text class=(class) x=(x) y=(y) dy=".35em" font-size=(size) { (text) } }
}

/// A piece, with the corner of its anchor at `at`.
///
/// Its body is a skeleton that joins the middles of its cells. A wide, round stroke gives that its
/// flesh, over a wider one for the rim, so no outline has to be traced.
pub fn piece(model: &Model, ground: &Ground, actor: &Actor, piece: Placement) -> Markup {
    let (shape, (x, y)) = (model.shape(piece), corner(model, piece));
    let is_member = model.logic.kinds[actor.kind].member.is_some();
    let (is_token, body) = (is_token(model, actor), body(model, actor, piece));
    let is_alone = model.logic.kinds.len() == 1;
    let is_reader = is_token
        && is_alone
        && ground.is_written
        && !model.logic.moves.is_empty()
        && !actor.has_own_label;
    let is_laid = model.logic.moves.is_empty() && is_member && shape.area() == 1;
    let is_given = ground.patches[piece.anchor as usize] == Patch::Glyph((*actor.label).into());
    let look = match () {
        () if is_reader => " ring",
        () if is_laid && is_given => " given",
        () if is_laid => " entry",
        () => "",
    };
    let is_labelled =
        !is_alone || is_member || (actor.has_own_label && !(is_token && actor.label.is_ascii()));
    html! {
        g class={ "piece hue" (actor.hue % HUES) (look) } transform={ "translate(" (x) " " (y) ")" } {
            title { (actor.name) }
            path.rim d=(body) {}
            path.body d=(body) {}
            @if is_labelled { (lettering("label", label_point(shape), &actor.label)) }
        }
    }
}

/// A shadow where a piece was.
pub fn ghost(model: &Model, actor: &Actor, piece: Placement) -> Markup {
    let (x, y) = corner(model, piece);
    html! {
        path class={ "ghost hue" (actor.hue % HUES) } transform={ "translate(" (x) " " (y) ")" }
            d=(body(model, actor, piece)) {}
    }
}

/// Whether every piece of the actor's kind is one cell, with no index to show.
fn is_token(model: &Model, actor: &Actor) -> bool {
    let mut forms = model.mechanics.forms.iter().filter(|form| form.kind == actor.kind);
    model.logic.kinds[actor.kind].member.is_none() && forms.all(|form| form.shape.area() == 1)
}

/// Tokens are discs, except that where pictures have them meet, only the first kind is.
fn body(model: &Model, actor: &Actor, piece: Placement) -> String {
    let has_pictures =
        model.logic.moves.iter().any(|rule| matches!(rule.action, Action::Picture(_)));
    if is_token(model, actor) && (actor.kind == 0 || !has_pictures) {
        "M10 20a10 10 0 1 0 20 0a10 10 0 1 0-20 0z".into()
    } else {
        skeleton(model.shape(piece))
    }
}

fn skeleton(shape: &Shape) -> String {
    let has = |at: Offset| shape.offsets().binary_search(&at).is_ok();
    let mut path = String::new();
    for &at in shape.offsets() {
        let (x, y) = centre(at);
        let reach = |by| if has(at + by) { UNIT + HALF } else { HALF };
        let (across, down) = (reach(Offset::RIGHT), reach(Offset::DOWN));
        let is_solid = across == HALF || down == HALF || has(at + Offset::new(1, 1));
        let bars = if is_solid { &[(across, down)][..] } else { &[(across, HALF), (HALF, down)] };
        for (width, height) in bars {
            write!(path, "M{} {}h{width}v{height}h-{width}z", x - HALF / 2, y - HALF / 2).ok();
        }
    }
    path
}

/// The mean of a shape's cells.
fn middle(shape: &Shape) -> Point {
    let mean = |side: fn(Point) -> i32| {
        let sum: i64 = shape.offsets().iter().map(|&at| i64::from(side(centre(at)))).sum();
        (sum / shape.area() as i64) as i32
    };
    (mean(|point| point.0), mean(|point| point.1))
}

/// The middle of a rectangle; else that of the cell nearest to the middle.
fn label_point(shape: &Shape) -> Point {
    let ((low, high), (x, y)) = (shape.bounds(), middle(shape));
    if ((high.row - low.row + 1) * (high.column - low.column + 1)) as usize == shape.area() {
        return (x, y);
    }
    let centres = shape.offsets().iter().map(|&at| centre(at));
    centres.min_by_key(|point| (point.0 - x).abs() + (point.1 - y).abs()).unwrap_or((x, y))
}

/// Whether the ways of the pieces are drawn as lines.
pub fn has_trail(stage: &Stage) -> bool {
    let model = &stage.model;
    let is_small = model.mechanics.forms.iter().all(|form| form.shape.area() == 1);
    model.logic.tracks.trail
        || (stage.pieces().count() == 1 && (is_small || model.size().area() >= ROOMY))
}

/// On a large board, the usual trail would be too fine to see.
pub fn trail_style(size: Size) -> Option<String> {
    let longest = size.height.max(size.width);
    (longest > 24).then(|| format!("stroke:#e8590c;opacity:.9;stroke-width:{}", 4 + longest / 5))
}

/// What an act adds to the trail. A jump is an arc, so that jumps along one row stay apart.
pub fn trail(model: &Model, act: &Act) -> String {
    let mut path = String::new();
    for passage in &act.passages {
        let Some((from, to)) = passage.from.zip(passage.to) else { continue };
        let [(mut x, mut y), (end_x, end_y)] = [from, to].map(|piece| {
            let (corner, middle) = (corner(model, piece), middle(model.shape(piece)));
            (corner.0 + middle.0, corner.1 + middle.1)
        });
        write!(path, "M{x} {y}").ok();
        let (across, down) = (end_x - x, end_y - y);
        let mut legs = legs(act);
        if act.is_jump() {
            let bend = |length: i32| (length / 4).clamp(-UNIT, UNIT) + length.signum() * 6;
            let (bend_x, bend_y) = (across / 2 + bend(down), down / 2 - bend(across));
            write!(path, "q{bend_x} {bend_y} {across} {down}").ok();
        } else if legs.is_empty() {
            legs.push(if model.logic.wraps { scaled(passage.by) } else { (across, down) });
        }
        let (width, height) = extent(model.size());
        for (across, down) in legs {
            write!(path, "l{across} {down}").ok();
            let straight_on = (x + across, y + down);
            (x, y) = (straight_on.0.rem_euclid(width), straight_on.1.rem_euclid(height));
            // What leaves over one rim is drawn again, coming in over the other.
            if (x, y) != straight_on {
                write!(path, "M{} {}l{across} {down}", x - across, y - down).ok();
            }
        }
    }
    path
}

pub fn scaled(by: Offset) -> Point {
    (by.column * UNIT, by.row * UNIT)
}

/// The width and the height of a board.
pub fn extent(size: Size) -> Point {
    (size.width as i32 * UNIT, size.height as i32 * UNIT)
}

/// On a wrapped board, cuts off what crosses the rim.
#[expect(clippy::needless_pass_by_value, reason = "markup is made for the call")]
pub fn clipped(model: &Model, inside: Markup) -> Markup {
    let (width, height) = extent(model.size());
    html! {
        @if model.logic.wraps { svg.wrapped width=(width) height=(height) { (inside) } } @else { (inside) }
    }
}

/// The straight parts of a step, a slide or a wander.
pub fn legs(act: &Act) -> Vec<Point> {
    act.legs().map(scaled).collect()
}

/// The path of a var's cells; empty if it is not a set.
pub fn mark(stage: &Stage, var: usize) -> String {
    match &stage.values[var] {
        Value::Cells(cells) => squares(stage.model.size(), cells.cells()),
        _ => String::new(),
    }
}

/// The cells that light up for a move: its clearance, or the cell that it picks.
pub fn lit(model: &Model, act: &Act) -> String {
    squares(model.size(), act.clearance(model).into_iter().chain(act.picked()))
}
