//! Puts the `at` pieces on a board, and checks that board against the rules.

use indexmap::IndexSet;

use super::geometry::{Geometry, check_wrapped};
use super::logic::{Manner, Placing};
use super::{Cells, Form, FormId, GlyphTest, Logic, Placement};
use crate::board::{Bits, Board, Cell, CellSet, Offset, Shape};
use crate::diagnostic::{CellLabel, Diagnostic};

/// The cells under all placed pieces together.
const MAX_COVERED: usize = 1_000_000;

type Result<T> = std::result::Result<T, Diagnostic>;

/// The placed pieces of one board. Kept between boards for its buffers.
#[derive(Default)]
pub(super) struct Placed {
    /// Sorted, so that boards with the same forms give the same list.
    pub forms: Vec<Form>,
    pub pieces: Vec<Placement>,
}

struct Placer<'a> {
    logic: &'a Logic,
    board: &'a Board,
    fixed: &'a [CellSet],
    forms: IndexSet<Form, foldhash::fast::FixedState>,
    /// Each piece, and the statement that placed it.
    pieces: Vec<(Placement, &'a Placing)>,
    covered: CellSet,
    /// How many cells the statements so far have asked for.
    claimed: usize,
}

impl Placed {
    pub fn place(
        &mut self,
        logic: &Logic,
        board: &Board,
        fixed: &[CellSet],
    ) -> std::result::Result<(), Vec<Diagnostic>> {
        if logic.placings.is_empty() {
            self.forms.clear();
            self.pieces.clear();
            return check_floor(logic, board, fixed, &CellSet::default())
                .map_err(|stray| vec![stray]);
        }
        let (forms, pieces, covered) = Default::default();
        let mut placer = Placer { logic, board, fixed, forms, pieces, covered, claimed: 0 };
        let mut mistakes = Vec::new();
        // The members of a family share a statement, which is blamed once.
        for statement in logic.placings.chunk_by(|a, b| a.span == b.span) {
            mistakes.extend(statement.iter().try_for_each(|placing| placer.place(placing)).err());
        }
        if mistakes.is_empty() {
            mistakes.extend(check_floor(logic, board, fixed, &placer.covered).err());
        }
        if !mistakes.is_empty() {
            return Err(mistakes);
        }
        self.forms.clear();
        self.forms.extend(placer.forms.iter().cloned());
        self.forms.sort_unstable();
        let rank = |form: &Form| self.forms.partition_point(|other| other < form) as FormId;
        let ranks: Vec<FormId> = placer.forms.iter().map(rank).collect();
        self.pieces.clear();
        let ranked =
            |(piece, _): &(Placement, _)| Placement { form: ranks[piece.form as usize], ..*piece };
        self.pieces.extend(placer.pieces.iter().map(ranked));
        self.pieces.sort_unstable();
        Ok(())
    }
}

impl<'a> Placer<'a> {
    fn place(&mut self, placing: &'a Placing) -> Result<()> {
        let (size, cells) = (self.board.size(), &self.fixed[placing.cells]);
        self.check_room(placing)?;
        let shape_of = |cells: &CellSet| Shape::of(cells.cells().map(|cell| size.position(cell)));
        match (placing.manner, &placing.drawing) {
            (Manner::One, _) if cells.is_empty() => Err(self.absent(placing)),
            (Manner::One, None) => {
                let (shape, anchor) = shape_of(cells);
                self.check_fences(placing, &shape, anchor)?;
                let first = cells.first().unwrap_or_default();
                let joined = self.geometry().group(first, |cell| cells.contains(cell));
                if let Some(apart) = cells.minus(&joined).first() {
                    return Err(self.scattered(placing, apart, "are not all joined"));
                }
                self.put(placing, shape, [anchor])
            }
            (Manner::One, Some(_)) if cells.count() > 1 => {
                let second = cells.cells().nth(1).unwrap_or_default();
                Err(self.scattered(
                    placing,
                    second,
                    "are several, and its shape's corner needs one",
                ))
            }
            (Manner::One | Manner::Each, drawing) => {
                let (shape, anchor) =
                    drawing.clone().unwrap_or_else(|| (Shape::single(), Offset::ZERO));
                self.put(placing, shape, cells.cells().map(|corner| size.position(corner) + anchor))
            }
            (Manner::Groups, _) => {
                let mut done = CellSet::default();
                for cell in cells.cells() {
                    if !done.contains(cell) {
                        let glyph = self.board.id(cell);
                        let joins = |next| cells.contains(next) && self.board.id(next) == glyph;
                        let group = self.geometry().group(cell, joins);
                        done.extend(group.cells());
                        let (shape, anchor) = shape_of(&group);
                        self.put(placing, shape, [anchor])?;
                    }
                }
                Ok(())
            }
        }
    }

    fn geometry(&self) -> Geometry<'a> {
        Geometry::new(self.logic, self.fixed)
    }

    fn check_fences(&self, placing: &Placing, shape: &Shape, anchor: Offset) -> Result<()> {
        let parted = self.geometry().parted(shape.offsets(), anchor);
        let Some(cell) = parted.and_then(|at| self.board.size().cell(at)) else { return Ok(()) };
        let message = format!("`{}` would lie across a fence", self.name(placing));
        Err(Diagnostic::error("piece-across-fence", message)
            .label(placing.span, "placed here")
            .at_cell(remark(self.board, cell, "a fence parts this cell from the next", false)))
    }

    fn check_room(&mut self, placing: &Placing) -> Result<()> {
        let each = placing.drawing.as_ref().map_or(1, |drawing| drawing.0.area());
        self.claimed += each * self.fixed[placing.cells].count() as usize;
        if self.claimed <= MAX_COVERED {
            return Ok(());
        }
        let message = format!("placed pieces can cover at most {MAX_COVERED} cells");
        Err(Diagnostic::error("too-large", message).label(placing.span, "this covers more"))
    }

    fn put(
        &mut self,
        placing: &'a Placing,
        shape: Shape,
        anchors: impl IntoIterator<Item = Offset>,
    ) -> Result<()> {
        let (size, mut anchors) = (self.board.size(), anchors.into_iter().peekable());
        if anchors.peek().is_none() {
            return Ok(());
        }
        let form = self.forms.insert_full(Form { kind: placing.kind, shape }).0;
        check_wrapped(self.logic, &self.forms[form], placing.span)?;
        for anchor in anchors {
            self.check_fences(placing, &self.forms[form].shape, anchor)?;
            for at in self.forms[form].shape.at(anchor) {
                let walls = &self.fixed[self.logic.walls];
                match size.cell(at) {
                    Some(cell) if !walls.contains(cell) && !self.covered.contains(cell) => {
                        self.covered.insert(cell);
                    }
                    _ => return Err(self.blocked(placing, at)),
                }
            }
            let piece = Placement { anchor: size.stride(anchor) as Cell, form: form as FormId };
            self.pieces.push((piece, placing));
        }
        Ok(())
    }

    fn name(&self, placing: &Placing) -> &str {
        &self.logic.kinds[placing.kind].name
    }

    fn absent(&self, placing: &Placing) -> Diagnostic {
        let glyphs = self.logic.glyphs_sought(placing.cells);
        let lack = match &glyphs[..] {
            [] => "these cells are empty".to_owned(),
            _ => format!("no cell shows {}", glyphs.join(" or ")),
        };
        let message = format!("{lack}, so `{}` has nowhere to stand", self.name(placing));
        Diagnostic::error("piece-absent", message)
            .label(placing.span, "no such cell on this board")
            .help("for a piece that some boards lack, write `at each` or `at groups`")
    }

    fn scattered(&self, placing: &Placing, cell: Cell, fault: &str) -> Diagnostic {
        let message = format!("the cells for the one piece `{}` {fault}", self.name(placing));
        Diagnostic::error("piece-scattered", message)
            .label(placing.span, "`at` makes one piece")
            .at_cell(remark(self.board, cell, "this would be a second", false))
            .help("write `at each` for a piece on each cell, or `at groups` for one on each group")
    }

    fn blocked(&self, placing: &Placing, at: Offset) -> Diagnostic {
        let (size, name) = (self.board.size(), self.name(placing));
        let covering = |reason: &str| format!("`{name}` would cover {at}, which is {reason}");
        let Some(cell) = size.cell(at) else {
            return Diagnostic::error("off-grid", covering("off the grid"))
                .label(placing.span, "the shape's corner lies here");
        };
        let covers = |(piece, _): &&(Placement, _)| {
            self.forms[piece.form as usize]
                .shape
                .at(size.position(piece.anchor))
                .any(|own| own == at)
        };
        let blocked = match self.pieces.iter().find(covers) {
            Some((_, other)) => {
                let message = covering(&format!("already under `{}`", self.name(other)));
                let overlap =
                    Diagnostic::error("pieces-overlap", message).label(placing.span, "placed here");
                if other.span == placing.span {
                    overlap
                } else {
                    overlap.label(other.span, "the other piece")
                }
            }
            None => Diagnostic::error("piece-on-wall", covering("a wall"))
                .label(placing.span, "placed here"),
        };
        blocked.at_cell(remark(self.board, cell, "this cell", false))
    }
}

fn remark(board: &Board, cell: Cell, text: &str, primary: bool) -> CellLabel {
    let at = board.size().position(cell);
    CellLabel { row: at.row as usize, column: at.column as usize, text: text.into(), primary }
}

fn check_floor(logic: &Logic, board: &Board, fixed: &[CellSet], covered: &CellSet) -> Result<()> {
    let Some((floor, span)) = logic.floor else { return Ok(()) };
    let (floor, walls, size) = (&fixed[floor], &fixed[logic.walls], board.size());
    let known = |index| floor.word(index) | walls.word(index) | covered.word(index);
    let mut words = 0..(size.area() as usize).div_ceil(64);
    let stray = words.find_map(|index| {
        (known(index) != !0).then(|| 64 * index as u32 + known(index).trailing_ones())
    });
    let Some(cell) = stray.filter(|&cell| cell < size.area()) else { return Ok(()) };
    let glyph = board.glyph(cell);
    let sort = match glyph.parse::<char>() {
        Ok('O' | 'o' | 'I' | 'l') => " (a letter)",
        Ok('0' | '1') => " (a digit)",
        Ok('.') => " (as an empty cell does, such as one after a last comma)",
        Ok(blank) if blank.is_whitespace() => " (a space)",
        _ => "",
    };
    let at = size.position(cell);
    let message =
        format!("cell {at} shows '{glyph}'{sort}, which is not floor, wall or under a piece");
    Err(Diagnostic::error("stray-glyph", message)
        .label(span, "the floor is these cells")
        .at_cell(remark(board, cell, "this cell", true))
        .help(format!("mend the board, or add '{glyph}' to `floor` or `wall`")))
}

impl Logic {
    /// The glyphs, as they are written, that a fixed set is the union of; none if it is not one.
    pub(super) fn glyphs_sought(&self, set: super::FixedId) -> Vec<String> {
        match self.recipe(set) {
            Some(Cells::Showing(test)) => vec![test.to_string()],
            Some(Cells::Union(parts)) => {
                let sought = |part: &Cells| match part {
                    Cells::Fixed(id) if matches!(self.recipe(*id), Some(Cells::Showing(_))) => {
                        self.glyphs_sought(*id).pop()
                    }
                    _ => None,
                };
                parts.iter().map(sought).collect::<Option<_>>().unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }
}

impl std::fmt::Display for GlyphTest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(glyph) => write!(f, "'{glyph}'"),
            Self::Numbers(low, high) if low == high => write!(f, "'{low}'"),
            Self::Numbers(low, high) => write!(f, "'{low}'..'{high}'"),
            Self::Layer(_, test) => write!(f, "{test} on a layer"),
            Self::Fenced(side) => write!(f, "a fence facing {side}"),
            Self::Characters(low, high) => write!(f, "'{low}'..'{high}'"),
        }
    }
}
