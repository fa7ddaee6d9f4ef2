//! Draws a figure in characters. Only the gaps between cells that something runs in take room.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::block::{Block, Ink, Look};
use super::canvas::{Canvas, Weight, junction};
use crate::board::Offset;
use crate::model::Sort;
use crate::report::figure::{COLUMNS, Figure, Flag, Pen, ROWS, Square, Surface, beside, middle};

/// A pencil puzzle is worth drawing though it is wider than the screen, up to this.
const MOST_COLUMNS: usize = 240;
const MOST_ROWS: u32 = 60;

/// The columns to the left and to the right of a cell's text, from the most to the fewest.
const MARGINS: [[usize; 2]; 3] = [[1, 1], [0, 1], [0, 0]];

/// The line along a side, its ink, and whether it is dashed.
type Rule = (Weight, Ink, bool);

const NO_RULE: Rule = (Weight::None, Ink::Plain, false);

struct Layout<'a> {
    figure: &'a Figure,
    /// For each midpoint, row by row.
    rules: Vec<Rule>,
    /// Whether each row and each column of half cells needs room.
    used: [Vec<bool>; 2],
    /// The lines and the columns that each row and column of half cells takes.
    rows: Vec<Range<usize>>,
    columns: Vec<Range<usize>>,
    margins: [usize; 2],
    text_width: usize,
}

/// Figures of one board, side by side if they fit, each under its caption if it has one. Nothing
/// if they are too large.
pub fn draw(figures: &[(Option<String>, Figure)], look: Look) -> Option<Block> {
    let all = || figures.iter().map(|it| &it.1);
    let (first, text_width) = (all().next()?, all().map(text_width).max()?);
    // Bare shading looks best in square cells.
    let is_bare = |it: &Square| text(it).0.is_empty() && it.piece.is_none() && !it.awaits_entry;
    let is_picture = first.pens == [Pen::Shade] && first.partitions.is_empty();
    let is_picture = is_picture && first.squares.iter().all(is_bare);
    let skipped = usize::from(is_picture || first.squares.iter().any(Square::has_sums));
    let is_crowded = !first.has_lines(Sort::Links) && !first.has_lines(Sort::Borders)
        || all().any(|figure| !figure.flags.is_empty());
    let choices = &MARGINS[skipped..MARGINS.len() - usize::from(is_crowded)];
    let mut layouts: Vec<_> = all().map(|figure| Layout::new(figure, text_width)).collect();
    let mut width = |margins| layouts.iter_mut().map(|it| it.space(margins, 0)).max().unwrap_or(0);
    let mut fitting = |across: usize| {
        let fits = |&margins: &_| (width(margins) + Block::GAP) * across <= look.width + Block::GAP;
        choices.iter().copied().find(fits)
    };
    let margins = fitting(figures.len().min(2)).or_else(|| fitting(1));
    let width = width(margins.unwrap_or(MARGINS[1]));
    if !look.full && (width > MOST_COLUMNS || first.size.height > MOST_ROWS) {
        return None;
    }
    let blocks = figures.iter().zip(layouts).map(|((caption, _), layout)| {
        let block = layout.paint(look).block(look);
        caption.iter().fold(block, |block, caption| block.under(look.line(caption, Ink::Strong)))
    });
    Some(Block::flowed(blocks.collect(), look.width))
}

/// With brackets round some places, and cut to `lines` round the first of those.
pub fn with_cursor(figure: &Figure, cursor: &[Offset], lines: usize, look: Look) -> Block {
    let mut layout = Layout::new(figure, text_width(figure));
    layout.space(MARGINS[0], 1);
    let (mut canvas, mut focus) = (layout.paint(look), [0; 2]);
    for &at in cursor.iter().rev() {
        let (y, text) = (layout.y(at), layout.text_columns(at));
        canvas.put(y, text.start - 1, "[", Ink::Cursor);
        canvas.put(y, text.end, "]", Ink::Cursor);
        focus = [y, text.start];
    }
    canvas.window(focus, [lines, look.width]);
    canvas.block(look)
}

/// What the signs mean that a terminal needs.
pub fn key(figure: &Figure, look: Look) -> Vec<String> {
    let has_givens = figure.squares.iter().any(|square| !square.given.is_empty());
    let has_both = figure.boxes.is_some() && !figure.partitions.is_empty();
    let is_dashed = has_both && figure.sides().any(|at| rule(figure, at).2);
    let mut key = figure.key.clone();
    key.extend((has_givens && !look.coloured && has_entries(figure)).then(|| "( ) given".into()));
    key.extend(is_dashed.then(|| "┅ a box ends, but no region".into()));
    key
}

fn has_entries(figure: &Figure) -> bool {
    figure.squares.iter().any(|square| !square.entry.is_empty())
}

/// What stands in the middle of a cell.
fn text(square: &Square) -> (String, Ink) {
    match square {
        Square { sums, clue, .. } if square.has_sums() => {
            // The slash stands in the middle.
            let (down, across) = (format!("{clue}{}", sums[COLUMNS]), &sums[ROWS]);
            let half = down.width().max(across.width());
            (format!("{down:▒>half$}\\{across:▒<half$}"), Ink::Strong)
        }
        Square { given, entry, .. } if !entry.is_empty() => {
            (if given.is_empty() { entry.clone() } else { format!("{given}:{entry}") }, Ink::Accent)
        }
        Square { given, .. } if square.has_note() || !given.is_empty() => {
            (given.clone(), Ink::Strong)
        }
        Square { clue, .. } => (clue.clone(), Ink::Strong),
    }
}

fn text_width(figure: &Figure) -> usize {
    // A note has the margins too.
    let notes = figure.squares.iter().filter(|it| it.has_note());
    let notes = notes.map(|square| square.clue.width().saturating_sub(1));
    let totals = figure.totals[COLUMNS].iter().flatten().map(|total| total.width());
    let texts = figure.squares.iter().map(|square| text(square).0.width());
    texts.chain(notes).chain(totals).fold(1, usize::max)
}

fn rule(figure: &Figure, at: Offset) -> Rule {
    let (edge, has_borders) = (figure.edge(at), figure.has_lines(Sort::Borders));
    let has_answers = has_borders || figure.has_outlines || figure.has_lines(Sort::Links);
    let bold = if has_answers || figure.boxes.is_none() { Weight::Light } else { Weight::Heavy };
    match figure.strokes_at(at, Sort::Borders).next() {
        Some((line, _)) => (Weight::Heavy, line_ink(line), false),
        None if edge.outline => (Weight::Heavy, Ink::Accent, false),
        None if figure.fences.contains(&at) && has_borders => (Weight::Light, Ink::Plain, false),
        None if figure.fences.contains(&at) => (Weight::Heavy, Ink::Plain, false),
        None if edge.boxed => (bold, Ink::Plain, !edge.region && !figure.partitions.is_empty()),
        None if edge.frame && (!has_borders || edge.region) => (bold, Ink::Plain, false),
        None if edge.region => (Weight::Light, Ink::Plain, false),
        None => NO_RULE,
    }
}

fn line_ink(line: usize) -> Ink {
    if line == 0 { Ink::Accent } else { Ink::Piece(line) }
}

/// The sign that fills a cell, if one does.
fn filling(figure: &Figure, square: &Square) -> Option<(&'static str, Ink)> {
    match square.surface {
        Surface::Wall => Some(("▒", Ink::Faint)),
        _ if square.is_shaded => Some(("█", Ink::Plain)),
        _ => square.piece.filter(|_| !figure.is_tiled).map(|_| ("░", Ink::Accent)),
    }
}

impl<'a> Layout<'a> {
    fn new(figure: &'a Figure, text_width: usize) -> Self {
        let is_open = figure.has_lines(Sort::Links) || figure.has_lines(Sort::Borders);
        let is_open = is_open || figure.has_outlines || !figure.partitions.is_empty();
        let mut used = [figure.size.height, figure.size.width]
            .map(|side| vec![is_open; 2 * side as usize + 1]);
        let mut rules = vec![NO_RULE; used[ROWS].len() * used[COLUMNS].len()];
        for at in figure.sides() {
            let (row, column, rule) = (at.row as usize, at.column as usize, rule(figure, at));
            rules[row * used[COLUMNS].len() + column] = rule;
            if rule.0 != Weight::None {
                (used[ROWS][row], used[COLUMNS][column]) = (true, true);
            }
        }
        for (_, cell) in figure.squares.iter().zip(0..).filter(|it| it.0.has_note()) {
            used[ROWS][middle(figure.size, cell).row as usize - 1] = true;
        }
        let (rows, columns, margins) = Default::default();
        Self { figure, rules, used, rows, columns, margins, text_width }
    }

    /// Leaves `padding` columns on both sides, and gives the width.
    fn space(&mut self, margins: [usize; 2], padding: usize) -> usize {
        let Self { figure, used, text_width, .. } = &*self;
        let spans = |axis: usize, first: usize, cell: usize| {
            let spans = used[axis].iter().enumerate().scan(first, |end, (index, &is_used)| {
                let start = *end;
                *end += if index % 2 == 1 { cell } else { usize::from(is_used) };
                Some(start..*end)
            });
            spans.collect()
        };
        let above = figure.totals[COLUMNS].iter().map(Vec::len).max().unwrap_or(0);
        let before = figure.totals[ROWS].iter().map(|it| it.join(" ").width() + 1).max();
        let cell = margins[0] + text_width + margins[1];
        let spans = (spans(ROWS, above, 1), spans(COLUMNS, before.unwrap_or(padding), cell));
        ((self.rows, self.columns), self.margins) = (spans, margins);
        self.extent()[1]
    }

    fn rule(&self, at: Offset) -> Rule {
        let (row, column, width) = (at.row as usize, at.column as usize, self.columns.len());
        if row < self.rows.len() && column < width {
            self.rules[row * width + column]
        } else {
            NO_RULE
        }
    }

    /// Its lines and columns.
    fn extent(&self) -> [usize; 2] {
        [&self.rows, &self.columns].map(|spans| spans.last().map_or(0, |last| last.end))
    }

    fn y(&self, at: Offset) -> usize {
        self.rows[at.row as usize].start
    }

    /// Nothing if the place has no room.
    fn span(&self, at: Offset) -> Range<usize> {
        let columns = self.columns[at.column as usize].clone();
        if self.rows[at.row as usize].is_empty() { columns.start..columns.start } else { columns }
    }

    fn text_columns(&self, at: Offset) -> Range<usize> {
        let start = self.columns[at.column as usize].start;
        if at.column & 1 == 0 {
            return start..start + 1;
        }
        start + self.margins[0]..start + self.margins[0] + self.text_width
    }

    /// The column in the middle of a text, through which a link runs.
    fn x(&self, at: Offset) -> usize {
        let columns = self.text_columns(at);
        columns.start + columns.len() / 2
    }

    fn paint(&self, look: Look) -> Canvas {
        let ([height, width], figure) = (self.extent(), self.figure);
        let mut canvas = Canvas::new(height, width + usize::from(self.columns[0].start > 0));
        self.totals(&mut canvas);
        for row in 0..self.rows.len() as i32 {
            for at in (0..self.columns.len() as i32).map(|column| Offset::new(row, column)) {
                match (row & 1, at.column & 1) {
                    _ if self.span(at).is_empty() => {}
                    (0, 0) => self.corner(&mut canvas, at),
                    (1, 1) => {}
                    _ => self.side(&mut canvas, at),
                }
            }
        }
        let sets_givens_apart = !look.coloured && has_entries(figure);
        for (square, cell) in figure.squares.iter().zip(0..) {
            self.cell(&mut canvas, square, middle(figure.size, cell), sets_givens_apart);
        }
        for (&at, &flag) in figure.flags.iter().filter(|it| !self.span(*it.0).is_empty()) {
            let x = match (flag, at.row & 1, at.column & 1) {
                (Flag::Differs, 1, 0) if figure.has_lines(Sort::Borders) => self.x(at).max(1) - 1,
                (Flag::Differs, 0, 1) if figure.has_lines(Sort::Links) => self.x(at) + 1,
                (Flag::Differs, 1, 1) => self.text_columns(at).end,
                (_, 1, 1)
                    if figure.square(cell_at(at)).is_some_and(|it| !text(it).0.is_empty()) =>
                {
                    self.text_columns(at).end
                }
                _ => self.x(at),
            };
            let (sign, ink) = match flag {
                Flag::Differs => ("*", Ink::Alarm),
                Flag::Open => ("?", Ink::Alarm),
                Flag::Empty => ("×", Ink::Faint),
            };
            canvas.put(self.y(at), x, sign, ink);
        }
        canvas
    }

    fn totals(&self, canvas: &mut Canvas) {
        for (numbers, row) in self.figure.totals[ROWS].iter().zip(0..) {
            let text = numbers.join(" ");
            let x = self.columns[0].start - 1 - text.width();
            canvas.put(self.rows[2 * row + 1].start, x, &text, Ink::Strong);
        }
        for (numbers, column) in self.figure.totals[COLUMNS].iter().zip(0..) {
            let end = self.text_columns(Offset::new(1, 2 * column + 1)).end;
            for (number, y) in numbers.iter().zip(self.rows[0].start - numbers.len()..) {
                canvas.put(y, end - number.width(), number, Ink::Strong);
            }
        }
    }

    fn corner(&self, canvas: &mut Canvas, at: Offset) {
        let arms = Offset::ORTHOGONAL.map(|by| self.rule(at + by));
        let (sign, ink) = match arms.iter().max_by_key(|arm| arm.0) {
            Some(&(Weight::Light | Weight::Heavy, ink, _)) => {
                (junction(arms.map(|arm| arm.0)), ink)
            }
            _ if self.figure.has_lines(Sort::Borders) => ("·", Ink::Faint),
            _ => self.shared_filling(&Offset::DIAGONAL.map(|by| cell_at(at + by))),
        };
        canvas.put(self.y(at), self.x(at), sign, ink);
    }

    /// What fills the gap between some cells.
    fn shared_filling(&self, cells: &[Offset]) -> (&'static str, Ink) {
        let fill = |&at: &Offset| self.figure.square(at).and_then(|it| filling(self.figure, it));
        let first = fill(&cells[0]).filter(|&first| cells.iter().all(|it| fill(it) == Some(first)));
        first.unwrap_or((" ", Ink::Plain))
    }

    fn side(&self, canvas: &mut Canvas, at: Offset) {
        let (y, is_level, (weight, ink, is_dashed)) = (self.y(at), at.row & 1 == 0, self.rule(at));
        let border = self.figure.strokes_at(at, Sort::Borders).next();
        let (sign, ink) = match weight {
            Weight::None => self.shared_filling(&beside(at)),
            _ if is_dashed => (if is_level { "┅" } else { "┇" }, ink),
            Weight::Light => (if is_level { "─" } else { "│" }, ink),
            Weight::Heavy => (stroke(border.map_or(1, |it| it.1), is_level), ink),
        };
        canvas.fill(y, self.span(at), sign, ink);
        let crossing = self.figure.strokes_at(at, Sort::Links).next();
        if let Some((line, number)) = crossing {
            canvas.put(y, self.x(at), stroke(number, !is_level), line_ink(line));
        }
        for (line, number) in
            border.into_iter().chain(crossing).filter(|it| !(1..=2).contains(&it.1))
        {
            let digit = if (3..=9).contains(&number) { number.to_string() } else { "#".into() };
            canvas.put(y, self.x(at), &digit, line_ink(line));
        }
    }

    fn cell(&self, canvas: &mut Canvas, square: &Square, at: Offset, sets_givens_apart: bool) {
        let (y, x, span) = (self.y(at), self.x(at), self.span(at));
        if let Some((sign, ink)) = filling(self.figure, square) {
            canvas.fill(y, span.clone(), sign, ink);
        } else if square.surface == Surface::Floor
            && square.piece.is_none()
            && !self.figure.has_lines(Sort::Borders)
        {
            canvas.put(y, x, "·", Ink::Faint);
        }
        let links =
            Offset::ORTHOGONAL.map(|by| self.figure.strokes_at(at + by, Sort::Links).next());
        if let Some(&(line, _)) = links.iter().flatten().next().filter(|_| !square.is_shaded) {
            for (link, columns) in [(links[2], span.start..x), (links[3], x + 1..span.end)] {
                if let Some((line, number)) = link {
                    canvas.fill(y, columns, stroke(number, true), line_ink(line));
                }
            }
            let sign = match links.map(|link| link.map(|it| it.1)) {
                [Some(2), Some(2), None, None] => stroke(2, false),
                [None, None, Some(2), Some(2)] => stroke(2, true),
                arms => junction(arms.map(|arm| arm.map_or(Weight::None, |_| Weight::Heavy))),
            };
            canvas.put(y, x, sign, line_ink(line));
        }
        let (text, ink) = text(square);
        let start = x - text.width() / 2;
        let end = start + text.width();
        canvas.put(y, start, &text, ink);
        if sets_givens_apart && !square.given.is_empty() && self.margins == MARGINS[0] {
            canvas.put(y, start - 1, "(", Ink::Plain);
            canvas.put(y, end, ")", Ink::Plain);
        } else if sets_givens_apart && !square.given.is_empty() && self.margins[1] > 0 {
            canvas.put(y, end, ")", Ink::Plain);
        }
        if square.has_note() {
            canvas.put(y - 1, span.start, &square.clue, Ink::Strong);
        }
    }
}

/// The position of the cell that has this midpoint.
fn cell_at(midpoint: Offset) -> Offset {
    Offset::new(midpoint.row >> 1, midpoint.column >> 1)
}

fn stroke(number: i64, is_level: bool) -> &'static str {
    [["┃", "━"], ["║", "═"]][usize::from(number == 2)][usize::from(is_level)]
}
