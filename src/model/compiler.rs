//! Compiles one level of a file for board after board, keeping all that the boards share.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;

use super::lower::{self, Appraisal, Lowering, Precedent};
use super::placing::Placed;
use super::{Cells, Evaluator, FixedId, Form, GlyphTest, Logic, Mechanics, Model, Scene, TextList};
use super::{MoveRule, Pictured};
use crate::board::{Board, CellSet, Size};
use crate::check::expr::Expr;
use crate::check::rules::{Grid, Level, Rules};
use crate::diagnostic::Diagnostic;

/// A value for a `param`, of that param's type. Texts are in NFC.
#[derive(Clone, Debug)]
pub enum Setting {
    Number(i64),
    Truth(bool),
    Text(Arc<str>),
    Numbers(Arc<[i64]>),
    Truths(Arc<[bool]>),
    Texts(Arc<TextList>),
    /// A checked constant, whose spans lie in no text of the run.
    Written(Arc<Expr>),
}

pub fn fresh_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// How many sets of placed forms keep their mechanics.
const KEPT_MECHANICS: usize = 64;

struct Compiled {
    logic: Logic,
    fixed: Vec<CellSet>,
    appraisal: Appraisal,
    mechanics: HashMap<Vec<Form>, Mechanics>,
}

impl Compiled {
    /// Moves on to another board, and says whether the logic holds for that too.
    #[inline]
    fn take_up(&mut self, board: &Board) -> bool {
        if self.logic.one_board_only || self.logic.size != board.size() {
            return false;
        }
        follow_recipes(&self.logic, board, &mut self.fixed);
        self.appraisal.holds_for(board, &self.fixed)
    }
}

/// Makes models. Each thread of a batch needs its own.
pub struct Compiler<'a> {
    rules: &'a Rules,
    level: &'a Level,
    settings: &'a [(usize, Setting)],
    compiled: Option<Compiled>,
    placed: Placed,
    precedent: Option<Precedent>,
}

impl<'a> Compiler<'a> {
    /// `settings` replace `param`s, by index, and beat the level's.
    pub fn new(rules: &'a Rules, level: &'a Level, settings: &'a [(usize, Setting)]) -> Self {
        Self { rules, level, settings, compiled: None, placed: Placed::default(), precedent: None }
    }

    /// The size of the level's own grid.
    pub fn own_size(&self) -> Result<Size, Diagnostic> {
        let (height, width) = match &self.level.grid {
            Grid::Drawn { board, .. } => return Ok(board.size()),
            Grid::Blank { height, width } => (height, width),
        };
        let unused = Board::blank(Size { height: 1, width: 1 });
        let mut lowering = Lowering::new(self.rules, self.level, self.settings, &unused);
        let [height, width] = [height, width].map(|side| match lowering.constant(side)? {
            length if (1..=Size::MAX_SIDE.into()).contains(&length) => Ok(length as u32),
            length => {
                let message = format!("each side of a grid is from 1 to {} cells", Size::MAX_SIDE);
                Err(Diagnostic::error("grid-size", message)
                    .label(side.span, format!("this is {length}")))
            }
        });
        Ok(Size { height: height?, width: width? })
    }

    /// The level's own board, with its layers.
    pub fn own_board(&self) -> Result<Arc<Board>, Diagnostic> {
        let board = match &self.level.grid {
            Grid::Drawn { board, .. } => Arc::clone(board),
            Grid::Blank { .. } => Arc::new(Board::blank(self.own_size()?)),
        };
        if self.level.layers.is_empty() {
            return Ok(board);
        }
        let size = board.size();
        for (name, layer) in self.rules.layers.iter().zip(&self.level.layers) {
            let Some(layer) = layer.as_ref().filter(|it| it.board.size() != size) else { continue };
            let [own, grid] =
                [layer.board.size(), size].map(|it| format!("{} by {}", it.height, it.width));
            let message = format!("the layer `{name}` is {own}, but the grid is {grid}");
            return Err(Diagnostic::error("layer-size", message)
                .label(layer.span, format!("this is {own}"))
                .help(
                    "draw a glyph for each cell of the grid, with `.` where the layer has nothing",
                ));
        }
        let layers = self.level.layers.iter().map(|it| Some(Arc::clone(&it.as_ref()?.board)));
        Ok(Arc::new(Arc::unwrap_or_clone(board).with_layers(layers.collect())))
    }

    /// Works out numbers that depend on nothing but the params and a board.
    pub fn constants<'b>(&'b self, board: &'b Board) -> impl FnMut(&Expr) -> Option<i64> + 'b {
        let mut lowering = Lowering::new(self.rules, self.level, self.settings, board);
        move |expr| lowering.constant(expr).ok()
    }

    /// The mistakes come in source order, and may hold a remark on a cell of `board`.
    pub fn compile<'m>(&'m mut self, board: &'m Board) -> Result<Model<'m>, Vec<Diagnostic>> {
        if !self.precedent.as_mut().is_some_and(|precedent| precedent.covers(board)) {
            self.check_requirements(board)?;
        }
        self.compiled.take_if(|kept| !kept.take_up(board));
        let Compiled { logic, fixed, mechanics, .. } = match &mut self.compiled {
            Some(kept) => kept,
            empty => {
                let (logic, fixed, appraisal) =
                    lower::compile(Lowering::new(self.rules, self.level, self.settings, board))?;
                empty.insert(Compiled { logic, fixed, appraisal, mechanics: HashMap::new() })
            }
        };
        self.placed.place(logic, board, fixed)?;
        let Placed { forms, pieces } = &self.placed;
        if mechanics.len() > KEPT_MECHANICS {
            mechanics.clear();
        }
        let mechanics = match mechanics.entry_ref(&forms[..]) {
            hashbrown::hash_map::EntryRef::Occupied(known) => known.into_mut(),
            hashbrown::hash_map::EntryRef::Vacant(room) => {
                let made = Mechanics::new(logic, forms).map_err(|mistake| vec![mistake])?;
                check_pictured_families(logic, &made).map_err(|mistake| vec![mistake])?;
                room.insert(made)
            }
        };
        let model = Model { logic, mechanics, board, fixed, pieces };
        check_speller(&model).map_err(|mistake| vec![mistake])?;
        Ok(model)
    }

    /// Comes first, since the other rules may make no sense on a board that fails it.
    fn check_requirements(&mut self, board: &Board) -> Result<(), Vec<Diagnostic>> {
        let lowering = Lowering::new(self.rules, self.level, self.settings, board);
        self.precedent = lowering.check_requirements().map_err(|mistake| {
            vec![match self.own_size() {
                Ok(own) if own.height > 1 && own.area() == board.size().width => {
                    mistake.help("a file with a board on each line is read with `--lines`")
                }
                _ => mistake,
            }]
        })?;

        Ok(())
    }
}

/// Works out the fixed sets that depend on the glyphs.
pub(super) fn follow_recipes(logic: &Logic, board: &Board, fixed: &mut [CellSet]) {
    refill(&logic.recipes, board, fixed);
}

pub(super) fn refill(recipes: &[(FixedId, Cells)], board: &Board, fixed: &mut [CellSet]) {
    let scene = Scene::default();
    for (id, recipe) in recipes {
        let refill = |(low, high)| board.refill_showing_ascii(low, high, &mut fixed[*id]);
        if ascii_run(recipe).is_some_and(refill) {
            continue;
        }
        fixed[*id] = match recipe {
            Cells::Showing(test) => test.cells(board),
            _ => Evaluator::borrowing(board, fixed).cells(recipe, &scene),
        };
    }
}

/// The run of ASCII characters that a recipe looks for, in the commonest cases.
#[inline]
fn ascii_run(recipe: &Cells) -> Option<(u8, u8)> {
    match recipe {
        Cells::Showing(GlyphTest::Text(glyph)) if glyph.len() == 1 => {
            Some((glyph.as_bytes()[0], glyph.as_bytes()[0]))
        }
        &Cells::Showing(GlyphTest::Numbers(low @ 0..=9, high @ 0..=9)) if low <= high => {
            Some((b'0' + low as u8, b'0' + high as u8))
        }
        _ => None,
    }
}

/// A piece of several cells cannot be pictured by its family's name.
fn check_pictured_families(logic: &Logic, mechanics: &Mechanics) -> Result<(), Diagnostic> {
    for Form { kind, shape } in mechanics.forms.iter().filter(|form| form.shape.area() > 1) {
        let remark = format!("`{}` can have {} cells", logic.kinds[*kind].name, shape.area());
        let is_any = |(_, [before, _]): &(_, [Pictured; 2])| matches!(*before, Pictured::AnyOf(first, end) if (first..end).contains(kind));
        let pictures_any =
            |rule: &&MoveRule| rule.pictures().iter().any(|it| it.cells.iter().any(is_any));
        if let Some(rule) = logic.moves.iter().find(pictures_any) {
            let message = "a family's name stands in a picture only for pieces of one cell";
            return Err(Diagnostic::error("pictured-family", message)
                .label(rule.span, remark)
                .help("name one member, with a `for` if any will do"));
        }
    }
    Ok(())
}

/// `spelled` is only defined if there is always exactly one piece, of one cell.
fn check_speller(model: &Model) -> Result<(), Diagnostic> {
    let Some(span) = model.logic.tracks.spelled else { return Ok(()) };
    let Model { logic, mechanics, .. } = model;
    let pieces = |times: fn(&super::Supply) -> u32| {
        model.pieces.len() as u64
            + logic.supplies.iter().map(|supply| u64::from(times(supply))).sum::<u64>()
    };
    let fault = if pieces(|supply| supply.least) == 0 {
        "a start can have no piece"
    } else if pieces(|supply| supply.most) > 1 {
        "a start can have several pieces"
    } else if mechanics.forms.iter().any(|form| form.shape.area() > 1) {
        "the piece can have several cells"
    } else if mechanics
        .transitions
        .iter()
        .any(|step| step.removes.len() <= 1 && step.removes.len() != step.adds.len())
    {
        "a picture adds or removes pieces"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(
        "spelled-needs-one-piece",
        "`spelled` needs exactly one piece, of one cell",
    )
    .label(span, format!("this uses `spelled`, but {fault}")))
}
