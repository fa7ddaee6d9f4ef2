//! Masks: conditions on the cells round a place, as formulas that hold no place of their own, so
//! that one pass of word operations decides them for many places.

use std::cell::OnceCell;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};

use crate::board::{Bits, CellSet, Offset};
use crate::model::{Cells, Evaluator, FixedId, Model, Scene};

/// An index into [`Masks`]. A formula's operands come before it.
pub type Mask = usize;

pub const NEVER: Mask = 0;
pub const ALWAYS: Mask = 1;

/// A constant set of cells. None has a cell off the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Grid,
    /// The cells that are not walls.
    Floor,
    Fixed(FixedId),
    /// An index into [`Masks::made`].
    Made(usize),
    /// An index into [`Masks::derived`].
    Derived(usize),
}

/// A cell that is known from the place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    /// It lies this far away, which is round the rim on a wrapped board.
    Near(Offset),
    /// An index into [`Masks::maps`].
    Mapped(usize),
}

/// A partial map of the rows or of the columns: some runs of them, and what it adds to each.
pub type LineMap = Vec<(Range<i32>, i32)>;

/// The map that has these images, in order.
pub fn line_map(images: impl Iterator<Item = Option<i32>>) -> LineMap {
    let mut runs = LineMap::new();
    for (line, image) in (0..).zip(images).filter_map(|(line, image)| Some((line, image?))) {
        match runs.last_mut() {
            Some((run, by)) if (run.end, *by) == (line, image - line) => run.end += 1,
            _ => runs.push((line..line + 1, image - line)),
        }
    }
    runs
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Formula {
    Constant(bool),
    Has(Layer, Spot),
    Not(Mask),
    And(Mask, Mask),
    Or(Mask, Mask),
}

/// Formulas, each stored once.
pub struct Masks {
    pub formulas: IndexSet<Formula, foldhash::fast::FixedState>,
    /// Sets that all boards share.
    pub made: IndexSet<CellSet, foldhash::fast::FixedState>,
    /// Sets that depend on the board, each as a term and the vars that it sees, with its value.
    pub derived: IndexMap<(Cells, Vec<i64>), OnceCell<CellSet>, foldhash::fast::FixedState>,
    /// Cells whose row depends on the place's row alone, and whose column on its column.
    pub maps: IndexSet<[LineMap; 2], foldhash::fast::FixedState>,
}

impl Default for Masks {
    fn default() -> Self {
        let formulas = [false, true].into_iter().map(Formula::Constant).collect();
        let (made, derived, maps) = Default::default();
        Self { formulas, made, derived, maps }
    }
}

impl Masks {
    fn add(&mut self, formula: Formula) -> Mask {
        self.formulas.insert_full(formula).0
    }

    pub fn has(&mut self, layer: Layer, at: Offset) -> Mask {
        self.shows(layer, Spot::Near(at))
    }

    pub fn shows(&mut self, layer: Layer, spot: Spot) -> Mask {
        self.add(Formula::Has(layer, spot))
    }

    pub fn derive(&mut self, term: Cells, numbers: Vec<i64>) -> Layer {
        Layer::Derived(self.derived.insert_full((term, numbers), OnceCell::new()).0)
    }

    /// Must come before the layers of another board are looked at.
    pub fn forget_board(&mut self) {
        self.derived.values_mut().for_each(|value| drop(value.take()));
    }

    pub fn not(&mut self, mask: Mask) -> Mask {
        match self.formulas[mask] {
            Formula::Constant(holds) => Mask::from(!holds),
            Formula::Not(inner) => inner,
            _ => self.add(Formula::Not(mask)),
        }
    }

    pub fn and(&mut self, a: Mask, b: Mask) -> Mask {
        match (a.min(b), a.max(b)) {
            (NEVER, _) => NEVER,
            (low, high) if low == ALWAYS || low == high => high,
            (low, high) if self.formulas[high] == Formula::Not(low) => NEVER,
            (low, high) => self.add(Formula::And(low, high)),
        }
    }

    pub fn or(&mut self, a: Mask, b: Mask) -> Mask {
        match (a.min(b), a.max(b)) {
            (low, high) if low == NEVER || low == high => high,
            (low, high) if low == ALWAYS || self.formulas[high] == Formula::Not(low) => ALWAYS,
            (low, high) => self.add(Formula::Or(low, high)),
        }
    }

    pub fn and_not(&mut self, a: Mask, b: Mask) -> Mask {
        let unless = self.not(b);
        self.and(a, unless)
    }

    pub fn choose(&mut self, test: Mask, then: Mask, otherwise: Mask) -> Mask {
        let (then, otherwise) = (self.and(test, then), self.and_not(otherwise, test));
        self.or(then, otherwise)
    }

    /// All these cells are on the grid, and none is a wall.
    pub fn all_floor(&mut self, cells: impl IntoIterator<Item = Offset>) -> Mask {
        let mut cells: Vec<Offset> = cells.into_iter().collect();
        cells.sort_unstable();
        cells.dedup();
        cells.into_iter().fold(ALWAYS, |all, cell| {
            let floor = self.has(Layer::Floor, cell);
            self.and(all, floor)
        })
    }

    /// The masks that deciding `roots` takes, operands first.
    pub fn needed(&self, roots: impl IntoIterator<Item = Mask>) -> Vec<Mask> {
        let mut needed = vec![false; self.formulas.len()];
        roots.into_iter().for_each(|root| needed[root] = true);
        for mask in (0..needed.len()).rev() {
            match self.formulas[mask] {
                Formula::Not(a) if needed[mask] => needed[a] = true,
                Formula::And(a, b) | Formula::Or(a, b) if needed[mask] => {
                    (needed[a], needed[b]) = (true, true);
                }
                _ => {}
            }
        }
        (0..needed.len()).filter(|&mask| needed[mask]).collect()
    }

    /// The cells of a layer, or, if the flag is set, the cells of the grid that it lacks.
    pub fn cells<'a>(&'a self, layer: Layer, model: &Model<'a>) -> (Option<&'a CellSet>, bool) {
        match layer {
            Layer::Grid => (None, true),
            Layer::Floor => (Some(model.walls()), true),
            Layer::Fixed(id) => (Some(&model.fixed[id]), false),
            Layer::Made(index) => (Some(&self.made[index]), false),
            Layer::Derived(index) => (Some(self.value_of(index, model)), false),
        }
    }

    fn value_of(&self, derived: usize, model: &Model) -> &CellSet {
        let ((term, numbers), value) = self.derived.get_index(derived).expect("it was derived");
        value.get_or_init(|| {
            let scene = Scene { numbers: numbers.clone(), ..Scene::default() };
            Evaluator::borrowing(model.board, model.fixed).cells(term, &scene)
        })
    }

    /// For each of the `needed` masks, a box outside which it holds at no place on the grid.
    pub fn extents(&self, needed: &[Mask], model: &Model) -> Vec<Extent> {
        let size = model.size();
        let last = Offset::new(size.height as i32 - 1, size.width as i32 - 1);
        let grid = Extent { low: Offset::ZERO, high: last };
        let mut extents = vec![grid; self.formulas.len()];
        extents[NEVER] = Extent::EMPTY;
        let mut latest = (Layer::Grid, grid);
        for &mask in needed {
            extents[mask] = match self.formulas[mask] {
                Formula::Constant(false) => Extent::EMPTY,
                Formula::Has(layer, Spot::Near(at)) => {
                    if latest.0 != layer {
                        latest = match self.cells(layer, model) {
                            (Some(cells), false)
                                if cells.count() <= 4 * (size.height + size.width) =>
                            {
                                (layer, cells.cells().map(|cell| size.position(cell)).collect())
                            }
                            _ => (layer, grid),
                        };
                    }
                    Extent { low: latest.1.low - at, high: latest.1.high - at }.overlap(grid)
                }
                Formula::And(a, b) => extents[a].overlap(extents[b]),
                Formula::Or(a, b) => extents[a].hull(extents[b]),
                Formula::Constant(true) | Formula::Not(_) | Formula::Has(..) => grid,
            };
        }
        extents
    }
}

/// A box of places, by its top left and bottom right corners.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub low: Offset,
    pub high: Offset,
}

impl Extent {
    const FAR: i32 = 1 << 29;
    pub const EMPTY: Self =
        Self { low: Offset::new(Self::FAR, Self::FAR), high: Offset::new(-Self::FAR, -Self::FAR) };

    pub fn is_empty(self) -> bool {
        self.low.row > self.high.row || self.low.column > self.high.column
    }

    pub fn corners(self) -> [Offset; 4] {
        let Self { low, high } = self;
        [low, Offset::new(low.row, high.column), Offset::new(high.row, low.column), high]
    }

    pub fn hull(self, other: Self) -> Self {
        let (low, high) =
            (each(i32::min, self.low, other.low), each(i32::max, self.high, other.high));
        Self { low, high }
    }

    pub fn overlap(self, other: Self) -> Self {
        let (low, high) =
            (each(i32::max, self.low, other.low), each(i32::min, self.high, other.high));
        Some(Self { low, high }).filter(|shared| !shared.is_empty()).unwrap_or(Self::EMPTY)
    }
}

fn each(pick: fn(i32, i32) -> i32, a: Offset, b: Offset) -> Offset {
    Offset::new(pick(a.row, b.row), pick(a.column, b.column))
}

impl FromIterator<Offset> for Extent {
    fn from_iter<I: IntoIterator<Item = Offset>>(places: I) -> Self {
        places.into_iter().fold(Self::EMPTY, |all, at| all.hull(Self { low: at, high: at }))
    }
}
