//! Laying the `anywhere` pieces by hand.

use super::{Key, cycled};
use crate::board::{Bits, Cell, Offset};
use crate::model::{FormId, Model, Placement};
use crate::report::story::Stage;

/// The pieces laid so far, and the one that is held over the board.
pub struct Hand {
    pub laid: Vec<Placement>,
    /// What `laid` was before each change.
    earlier: Vec<Vec<Placement>>,
    pub cursor: Cell,
    /// Every form that can be laid, kind by kind.
    forms: Vec<FormId>,
    held: usize,
    /// Where there are only rectangles: the corner from which one is being drawn, and whether
    /// the held one is meant as it is.
    corner: Option<Cell>,
    is_hinted: bool,
}

impl Hand {
    pub fn new(model: &Model) -> Self {
        let mut forms = model.mechanics.supplied.concat();
        forms.sort_unstable_by_key(|&form| (model.mechanics.form(form).kind, form));
        forms.dedup();
        let cursor = (0..model.size().area()).find(|&cell| !model.walls().contains(cell));
        Self {
            laid: Vec::new(),
            earlier: Vec::new(),
            cursor: cursor.unwrap_or(0),
            forms,
            held: 0,
            corner: None,
            is_hinted: false,
        }
    }

    /// The placed pieces and the laid ones.
    pub fn pieces(&self, model: &Model) -> Vec<Placement> {
        [model.pieces, &self.laid].concat()
    }

    /// Whether pieces are drawn from corner to corner.
    pub fn draws_rectangles(model: &Model) -> bool {
        model.logic.supplies.iter().all(|supply| supply.rectangles)
    }

    /// The piece that Enter would lay, or begin.
    pub fn pending(&self, model: &Model) -> Option<Placement> {
        let held = self.held()?;
        if self.is_hinted || !Self::draws_rectangles(model) {
            return Some(held);
        }
        let size = model.size();
        let [from, to] =
            [self.corner.unwrap_or(self.cursor), self.cursor].map(|it| size.position(it));
        let first = Offset::new(from.row.min(to.row), from.column.min(to.column));
        let reach = Offset::new((from.row - to.row).abs(), (from.column - to.column).abs());
        let fits = |form: &&FormId| {
            let form = model.mechanics.form(**form);
            form.kind == model.kind(held) && form.shape.bounds().1 == reach
        };
        Some(Placement { anchor: size.cell(first)?, form: *self.forms.iter().find(fits)? })
    }

    fn held(&self) -> Option<Placement> {
        self.forms.get(self.held).map(|&form| Placement { anchor: self.cursor, form })
    }

    pub fn hold(&mut self, piece: Placement) {
        (self.cursor, self.corner, self.is_hinted) = (piece.anchor, None, true);
        self.held = self.forms.iter().position(|&form| form == piece.form).unwrap_or(0);
    }

    /// Says whether the pieces changed, or why they could not.
    pub fn press(&mut self, key: Key, model: &Model, stage: &Stage) -> Result<bool, &'static str> {
        let kind = |index: usize| model.mechanics.form(self.forms[index]).kind;
        let ring = |forward| {
            let count = self.forms.len();
            std::iter::successors(Some(self.held), move |&at| Some(cycled(at, count, forward)))
                .skip(1)
                .take(count)
        };
        let next = match key {
            Key::Arrow(by) => {
                self.cursor = model.size().step(self.cursor, by).unwrap_or(self.cursor);
                None
            }
            Key::Enter => return self.enter(model),
            Key::Tab | Key::BackTab => {
                ring(key == Key::Tab).find(|&at| kind(at) != kind(self.held))
            }
            Key::Character('t') => ring(true).find(|&at| kind(at) == kind(self.held)),
            Key::Character(typed) => {
                let label =
                    |at: usize| stage.newcomer(Placement { anchor: 0, form: self.forms[at] }).label;
                let Some(named) = ring(true).find(|&at| label(at).chars().eq([typed])) else {
                    return Ok(false);
                };
                self.held = named;
                // A piece of one cell is written in, over what was there.
                if model.mechanics.form(self.forms[named]).shape.area() == 1 {
                    self.lift(model);
                    return self.lay(model);
                }
                None
            }
        };
        (self.held, self.is_hinted) = (next.unwrap_or(self.held), false);
        Ok(false)
    }

    pub fn undo(&mut self) -> bool {
        self.earlier.pop().map(|laid| self.laid = laid).is_some()
    }

    fn enter(&mut self, model: &Model) -> Result<bool, &'static str> {
        if self.corner.is_none() && self.lift(model) {
            return Ok(true);
        } else if Self::draws_rectangles(model) && self.corner.is_none() && !self.is_hinted {
            self.corner = Some(self.cursor);
            return Ok(false);
        }
        self.lay(model)
    }

    fn lift(&mut self, model: &Model) -> bool {
        let under =
            self.laid.iter().position(|&piece| model.cells(piece).any(|cell| cell == self.cursor));
        if let Some(index) = under {
            self.earlier.push(self.laid.clone());
            self.laid.remove(index);
        }
        under.is_some()
    }

    fn lay(&mut self, model: &Model) -> Result<bool, &'static str> {
        let piece = self.pending(model);
        (self.corner, self.is_hinted) = (None, false);
        let piece = piece.ok_or("There is no piece to lay.")?;
        let taken = model.covered(&self.pieces(model)).union(model.walls());
        if !model.lies_within(piece, &model.size().everywhere().minus(&taken)) {
            return Err("It does not fit there.");
        }
        let laid = [&self.laid[..], &[piece]].concat();
        if !model.can_lay(&laid) {
            return Err("No such piece is left that may lie there.");
        }
        self.earlier.push(std::mem::replace(&mut self.laid, laid));
        Ok(true)
    }
}
