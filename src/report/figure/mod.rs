//! A puzzle as it is printed and then filled in with a pencil, whatever it is drawn on.
//!
//! Places are named by their midpoints, in half cells from the top left corner of the grid.

mod printed;
#[cfg(test)]
mod tests;
mod ties;

use std::collections::{BTreeMap, BTreeSet};

pub use ties::{COLUMNS, ROWS};

use super::story::Stage;
use crate::board::{Bits, Cell, CellSet, Offset, Size};
use crate::model::{MarkId, Model, Place, Sort, State, lacking};
use crate::search::Solution;

#[derive(Clone)]
pub struct Figure {
    pub size: Size,
    pub squares: Vec<Square>,
    /// For each drawing of regions, the region of each cell, or 0.
    pub partitions: Vec<Vec<u32>>,
    /// The size of a box.
    pub boxes: Option<Size>,
    pub fences: BTreeSet<Offset>,
    /// For rows and for columns, the numbers that stand before each. Empty if there are none.
    pub totals: [Vec<Vec<String>>; 2],
    /// How each mark is drawn.
    pub pens: Vec<Pen>,
    /// The numbers on links and borders, by midpoint and mark.
    pub strokes: BTreeMap<(Offset, MarkId), i64>,
    pub flags: BTreeMap<Offset, Flag>,
    /// Whether pieces of several cells are laid, whose outlines are an answer.
    pub has_outlines: bool,
    /// Whether those leave no cell free.
    pub is_tiled: bool,
    /// The mark whose groups of equal numbers are outlined in a solution.
    blocks: Option<MarkId>,
    /// What the signs mean that the board did not supply, such as `● bulb`.
    pub key: Vec<String>,
}

/// One cell.
#[derive(Clone, Default)]
pub struct Square {
    pub surface: Surface,
    /// What the grid and the layers show here, apart from the next two.
    pub clue: String,
    /// Part of the answer, which is printed.
    pub given: String,
    /// The clues of the runs that go right and down from here.
    pub sums: [String; 2],
    /// Whether the middle is kept for the answer, so that a clue stands in the corner.
    pub awaits_entry: bool,
    pub entry: String,
    pub is_shaded: bool,
    /// The piece of several cells that lies here, or the number of its block, with a hue.
    pub piece: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Surface {
    #[default]
    Floor,
    Wall,
    /// A rim of walls that only holds clues.
    Margin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pen {
    Shade,
    Symbol(&'static str),
    Numeral,
    /// With its place among the marks that are lines.
    Line(Sort, usize),
}

/// What is pointed out about a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flag {
    /// Another solution has something else here.
    Differs,
    /// The solutions do not agree here, so it is left empty.
    Open,
    /// A player has ruled it out.
    Empty,
}

impl Square {
    /// Whether its clue has to leave the middle to the answer.
    pub fn has_note(&self) -> bool {
        let is_taken = self.awaits_entry || !self.entry.is_empty() || !self.given.is_empty();
        is_taken && !self.clue.is_empty()
    }

    pub fn has_sums(&self) -> bool {
        self.sums.iter().any(|sum| !sum.is_empty())
    }

    fn enter(&mut self, text: &str) {
        if self.given != text {
            self.entry += if self.entry.is_empty() { "" } else { "," };
            self.entry += text;
        }
    }
}

impl Figure {
    /// With the pieces and the marks of a state. `opening` gives the pieces their labels.
    pub fn filled(&self, opening: &Stage, state: &State) -> Self {
        let has_pieces = !state.pieces.is_empty();
        let mut figure =
            if has_pieces { self.with_pieces(&opening.restarted(state)) } else { self.clone() };
        figure.write_all(&opening.model, state, |_, _| true);
        if let Some(mark) =
            self.blocks.filter(|&it| self.pens[it] == Pen::Numeral && !self.has_outlines)
        {
            for (cell, number) in state.marks.written(mark) {
                figure.squares[cell as usize].piece = Some((number as usize, number as usize));
            }
            (figure.has_outlines, figure.is_tiled) = (true, true);
        }
        figure
    }

    /// Pieces that move are drawn move by move, and not here.
    pub fn with_pieces(&self, stage: &Stage) -> Self {
        let (mut figure, model) = (self.clone(), &stage.model);
        for (index, actor, piece) in stage.pieces().filter(|_| model.logic.moves.is_empty()) {
            let needs_label = !self.has_outlines || model.logic.kinds.len() > 1;
            for cell in model.cells(piece) {
                let square = &mut figure.squares[cell as usize];
                square.piece = self.has_outlines.then_some((index, actor.hue));
                if stage.drawings().contains(cell) && !actor.label.is_empty() {
                    square.given = std::mem::take(&mut square.clue);
                } else if needs_label {
                    square.enter(&actor.label);
                }
            }
        }
        figure.is_tiled =
            figure.squares.iter().all(|it| it.piece.is_some() || it.surface != Surface::Floor);
        figure
    }

    /// Writes those of a state's marks that are `wanted`.
    pub fn write_all(
        &mut self,
        model: &Model,
        state: &State,
        wanted: impl Fn(MarkId, Place) -> bool,
    ) {
        for mark in 0..self.pens.len() {
            for place in model.places(mark).cells().filter(|&place| wanted(mark, place)) {
                self.write(mark, place, state.marks.get(mark, place));
            }
        }
    }

    pub fn write(&mut self, mark: MarkId, place: Place, number: i64) {
        match self.pens[mark] {
            Pen::Numeral => self.squares[place as usize].enter(&number.to_string()),
            _ if number == 0 => {}
            Pen::Shade => self.squares[place as usize].is_shaded = true,
            Pen::Symbol(symbol) => self.squares[place as usize].enter(symbol),
            Pen::Line(sort, _) => {
                self.strokes.insert((sort.midpoint(self.size, place), mark), number);
            }
        }
    }

    pub fn flagged(mut self, midpoints: impl IntoIterator<Item = Offset>, flag: Flag) -> Self {
        self.flags.extend(midpoints.into_iter().map(|at| (at, flag)));
        self
    }

    /// The cell at a position, if it is on the grid.
    pub fn square(&self, at: Offset) -> Option<&Square> {
        self.size.cell(at).map(|cell| &self.squares[cell as usize])
    }

    pub fn has_lines(&self, sort: Sort) -> bool {
        self.pens.iter().any(|pen| matches!(pen, Pen::Line(own, _) if *own == sort))
    }

    /// The numbers on the link or the border at a midpoint, each with its line's place among the lines.
    pub fn strokes_at(&self, at: Offset, sort: Sort) -> impl Iterator<Item = (usize, i64)> {
        let here = self.strokes.range((at, 0)..=(at, MarkId::MAX));
        here.filter_map(move |(&(_, mark), &number)| match self.pens[mark] {
            Pen::Line(own, line) if own == sort => Some((line, number)),
            _ => None,
        })
    }

    /// The midpoint of each side of a cell.
    pub fn sides(&self) -> impl Iterator<Item = Offset> + use<> {
        let (height, width) = (2 * self.size.height as i32, 2 * self.size.width as i32);
        (0..=height).flat_map(move |row| {
            (1 - (row & 1)..=width).step_by(2).map(move |column| Offset::new(row, column))
        })
    }

    /// What runs along a side.
    pub fn edge(&self, midpoint: Offset) -> Edge {
        let cells = beside(midpoint);
        let squares = cells.map(|at| self.square(at));
        let is_inside = squares.map(|it| it.is_some_and(|it| it.surface != Surface::Margin));
        let region = |of: &[u32], at| self.size.cell(at).map_or(0, |cell| of[cell as usize]);
        let box_of = |at: Offset, size: Size| {
            (at.row.div_euclid(size.height as i32), at.column.div_euclid(size.width as i32))
        };
        let pieces = squares.map(|it| it.and_then(|it| it.piece));
        let is_inner = is_inside == [true; 2];
        Edge {
            is_inner,
            frame: is_inside[0] != is_inside[1],
            boxed: is_inner
                && self.boxes.is_some_and(|size| box_of(cells[0], size) != box_of(cells[1], size)),
            region: self.partitions.iter().any(|of| region(of, cells[0]) != region(of, cells[1])),
            outline: pieces[0] != pieces[1],
        }
    }
}

/// What a side of a cell parts.
#[expect(clippy::struct_excessive_bools, reason = "any of them may run along one side")]
pub struct Edge {
    pub is_inner: bool,
    pub frame: bool,
    pub boxed: bool,
    pub region: bool,
    pub outline: bool,
}

/// The positions of the two cells that have a side. One may be off the grid.
pub fn beside(midpoint: Offset) -> [Offset; 2] {
    let half = if midpoint.row & 1 == 1 { Offset::RIGHT } else { Offset::DOWN };
    [midpoint - half, midpoint + half].map(|at| Offset::new(at.row >> 1, at.column >> 1))
}

pub fn middle(size: Size, cell: Cell) -> Offset {
    Sort::Cells.midpoint(size, cell)
}

/// The starts of the two solutions that show a puzzle not to be unique.
pub fn rivals<'a>(model: &Model, solutions: &'a [Solution]) -> Option<[&'a State; 2]> {
    let pair: &[Solution; 2] = solutions.try_into().ok()?;
    model.logic.query.is_unique().then(|| pair.each_ref().map(|solution| &solution.start))
}

/// The cells on which two starts do not have the same piece.
pub fn differing_cells(model: &Model, [first, second]: [&State; 2]) -> CellSet {
    let (first, second) = (&first.pieces, &second.pieces);
    lacking(first, second).chain(lacking(second, first)).flat_map(|it| model.cells(it)).collect()
}

/// The midpoints of the places where two starts differ.
pub fn differences(model: &Model, starts: [&State; 2]) -> BTreeSet<Offset> {
    let (size, cells) = (model.size(), differing_cells(model, starts));
    let mut all: BTreeSet<_> = cells.cells().map(|cell| middle(size, cell)).collect();
    for (id, mark) in model.logic.marks.iter().enumerate() {
        let differs =
            |&place: &Place| starts[0].marks.get(id, place) != starts[1].marks.get(id, place);
        all.extend(model.places(id).cells().filter(differs).map(|at| mark.sort.midpoint(size, at)));
    }
    all
}
