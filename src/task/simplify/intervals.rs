//! Bounds on the numbers, and on the sizes of the sets, that any state or move can have.
//!
//! They rest on the ranges of the vars, the areas of the pieces, and the sets that all boards
//! share. Of a set that differs from board to board, only its recipe is used.

use std::cell::RefCell;
use std::cmp::Ordering;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::draft::{Draft, Site};
use crate::board::{Bits, Size};
use crate::model::{
    Action, Cells, FixedId, Folder, Gait, Interval, KindId, Mechanics, Motion, Number, Part, Term,
    Transition, VarSlot,
};

/// How deep the recipes of two sets are followed to show that one lies in the other.
const RECIPE_DEPTH: u32 = 4;

/// The sizes of `from` and `to`, and 1 where each is sure to have a cell that the other lacks.
type Moved = [Interval; 3];

/// What holds in every state of a draft.
pub struct Intervals {
    size: Size,
    walls: FixedId,
    recipes: Vec<(FixedId, Cells)>,
    /// By their place among the numbers.
    vars: Vec<Interval>,
    /// How many cells each kind covers.
    pub areas: Vec<Interval>,
    /// For each move rule, and last for any.
    moved: Vec<Moved>,
    glyph_values: Interval,
    /// Only a pick can enter a wall.
    has_picks: bool,
    /// For the fixed sets met so far: the size, and whether all is wall.
    fixed: RefCell<HashMap<FixedId, (Interval, bool)>>,
}

/// The intervals as one statement sees them.
#[derive(Clone, Copy)]
pub struct View<'v> {
    intervals: &'v Intervals,
    folder: &'v Folder<'v>,
    moved: Moved,
    /// Narrower bounds on some numbers.
    pub invariants: Option<&'v HashMap<Number, Interval>>,
}

fn exactly(value: usize) -> Interval {
    Interval::new(value as u64, value as u64)
}

impl Intervals {
    pub fn of(draft: &mut Draft) -> Self {
        let areas = areas(draft);
        let (logic, mechanics) = (&draft.logic, &*draft.mechanics);
        let mut moved: Vec<_> = (logic.moves.iter())
            .map(|rule| match rule.action {
                Action::Shift { .. } | Action::Rotate { .. } | Action::Picture(_) => None,
                Action::Jump { .. } => Some([1, 1, 1].map(exactly)),
                Action::Pick(_) => Some([0, 1, 0].map(exactly)),
                Action::Stay => Some([0, 0, 0].map(exactly)),
            })
            .collect();
        let hull = |a: Moved, b: Moved| std::array::from_fn(|at| a[at].hull(b[at]));
        let area = |part: &Part| mechanics.form(part.form).shape.area();
        for step in &mechanics.transitions {
            let [from, to] =
                [&step.removes, &step.adds].map(|parts| exactly(parts.iter().map(area).sum()));
            let shifts = matches!(step.motion, Motion::Step(_))
                && !logic.wraps
                && logic.moves[step.rule].gait() != Gait::Wander;
            let own = [from, to, exactly(shifts.into())];
            moved[step.rule] = Some(hull(moved[step.rule].unwrap_or(own), own));
        }
        moved.push(moved.iter().flatten().copied().reduce(hull));
        let unknown = [Interval::new(0, logic.size.area()); 3];
        let ranges = logic.vars.iter().map(|var| var.slot).filter_map(VarSlot::range);
        Self {
            size: logic.size,
            walls: logic.walls,
            recipes: logic.recipes.clone(),
            vars: ranges.map(|(low, high)| Interval::new(low, high)).collect(),
            areas,
            moved: moved.into_iter().map(|sizes| sizes.unwrap_or(unknown)).collect(),
            glyph_values: logic.glyph_values.unwrap_or(Interval::ANY),
            has_picks: draft.has_picks(),
            fixed: RefCell::default(),
        }
    }

    pub fn at<'v>(&'v self, folder: &'v Folder<'v>, site: Site) -> View<'v> {
        let rule = if let Site::Move(rule) = site { rule } else { self.moved.len() - 1 };
        View { intervals: self, folder, moved: self.moved[rule], invariants: None }
    }
}

/// What each kind covers at the start, widened the way that any transition changes it.
fn areas(draft: &mut Draft) -> Vec<Interval> {
    let (kinds, grid) = (draft.logic.kinds.len(), i128::from(draft.logic.size.area()));
    let (mut areas, mut is_laid) = (vec![exactly(0); kinds], vec![false; kinds]);
    for supply in &draft.logic.supplies {
        let laid = Interval::new(supply.least, supply.most).times(exactly(supply.shapes[0].area()));
        areas[supply.kind] = areas[supply.kind].plus(laid);
        is_laid[supply.kind] = true;
    }
    for index in 0..draft.forms.len() {
        let form = &draft.mechanics.forms[index];
        let (kind, area) = (form.kind, form.shape.area());
        areas[kind] = areas[kind].plus(match (draft.is_placed(index), is_laid[kind]) {
            (false, _) => exactly(0),
            // Clues differ in number from board to board, and a batch should share one task.
            (true, true) => Interval::new(0, grid),
            (true, false) => exactly(area * draft.placed(index) as usize),
        });
    }
    for step in &draft.mechanics.transitions {
        for kind in kinds_of(&draft.mechanics, step) {
            let [before, after] =
                [&step.removes, &step.adds].map(|parts| area_of(&draft.mechanics, parts, kind));
            match after.cmp(&before) {
                Ordering::Less => areas[kind].low = areas[kind].low.min(after),
                Ordering::Equal => {}
                Ordering::Greater => areas[kind].high = areas[kind].high.max(grid),
            }
        }
    }
    areas
}

/// The kinds that a transition has on either side, each once.
pub fn kinds_of(mechanics: &Mechanics, step: &Transition) -> SmallVec<[KindId; 4]> {
    let parts = step.removes.iter().chain(&step.adds);
    let mut kinds: SmallVec<_> = parts.map(|part| mechanics.form(part.form).kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}

/// The cells that the pieces of one kind cover, on one side of a transition.
pub fn area_of(mechanics: &Mechanics, parts: &[Part], kind: KindId) -> i128 {
    let forms = parts.iter().map(|part| mechanics.form(part.form));
    forms.filter(|form| form.kind == kind).map(|form| form.shape.area() as i128).sum()
}

impl View<'_> {
    pub fn number(self, number: &Number) -> Interval {
        let range = Interval::of(number, &mut |leaf| {
            let range = match leaf {
                Number::Var(index) => self.intervals.vars[*index],
                Number::Count(cells) => self.size(cells),
                Number::Value(cells) => self.size(cells).times(self.intervals.glyph_values),
                Number::Length(_) => Interval::new(0, i64::MAX),
                Number::Held(_) | Number::Reduced(..) | Number::Mark(..) | Number::Total(..) => {
                    Interval::ANY
                }
                Number::RowOf(_) => Interval::new(-1, self.intervals.size.height - 1),
                Number::ColumnOf(_) => Interval::new(-1, self.intervals.size.width - 1),
                Number::Code(_) => Interval::new(-1, u32::from(char::MAX)),
                Number::If(_, yes, no) => self.number(yes).hull(self.number(no)),
                Number::SumOverPieces(over) => {
                    let most = self.size(&Cells::Kinds(over.kinds.clone()));
                    self.number(&over.body).times(Interval::new(most.low.min(1), most.high))
                }
                Number::Constant(_)
                | Number::Sum(_)
                | Number::Product(..)
                | Number::Quotient(..)
                | Number::Remainder(..)
                | Number::Abs(_)
                | Number::Min(..)
                | Number::Max(..) => unreachable!("arithmetic is no leaf"),
            };
            self.narrowed(leaf, range)
        });
        self.narrowed(number, range).clamped()
    }

    /// `Some` if a var's range has every value that the term can take, or has none.
    pub fn fits(self, value: &Term, slot: VarSlot) -> Option<bool> {
        let (Term::Number(value), Some((low, high))) = (value, slot.range()) else {
            return Some(true);
        };
        self.number(value).lies_in(Interval::new(low, high))
    }

    fn narrowed(self, number: &Number, range: Interval) -> Interval {
        let known = self.invariants.and_then(|invariants| invariants.get(number));
        known.and_then(|known| known.overlap(range)).unwrap_or(range)
    }

    /// How many cells a set can have.
    pub fn size(self, cells: &Cells) -> Interval {
        let Intervals { size, areas, walls, .. } = self.intervals;
        let (grid, [from, to, shifts]) = (i128::from(size.area()), self.moved);
        let ground = grid - self.fixed(*walls).0.low;
        let total = |areas: &[Interval]| areas.iter().copied().fold(exactly(0), Interval::plus);
        let (low, high) = match cells {
            Cells::Fixed(id) => return self.fixed(*id).0,
            Cells::From => return from,
            Cells::To => return to,
            Cells::If(_, yes, no) => return self.size(yes).hull(self.size(no)),
            Cells::Kinds(kinds) => {
                let Interval { low, high } = total(&areas[kinds.clone()]);
                (low, high)
            }
            Cells::Trail => (total(areas).low, grid),
            Cells::Piece(_) => (1, grid),
            Cells::Ahead => (0, to.high),
            Cells::At(..) => (0, 1),
            Cells::Row(_) => (0, size.width.into()),
            Cells::Column(_) => (0, size.height.into()),
            Cells::First(inner) => (self.size(inner).low.min(1), 1),
            Cells::Near(inner) => (0, 4 * self.size(inner).high),
            Cells::Around(inner) => (0, 8 * self.size(inner).high),
            Cells::Shift(inner, ..) => (0, self.size(inner).high),
            Cells::Union(parts) => (parts.iter().map(|part| self.size(part)))
                .fold((0, 0), |(low, high), part| (part.low.max(low), high + part.high)),
            Cells::Xor(parts) => (0, parts.iter().map(|part| self.size(part).high).sum()),
            Cells::Intersection(parts) => {
                let is_wall = matches!(parts.last(), Some(Cells::Fixed(id)) if self.fixed(*id).1);
                let most = if is_wall && parts.iter().any(|part| self.avoids_walls(part)) {
                    0
                } else {
                    grid
                };
                (0, parts.iter().map(|part| self.size(part).high).fold(most, i128::min))
            }
            Cells::Minus(kept, removed) => {
                let is_move = matches!(
                    (&**kept, &**removed),
                    (Cells::From, Cells::To) | (Cells::To, Cells::From)
                );
                let is_ground = self.avoids_walls(kept) && self.avoids_walls(removed);
                let (kept, removed) = (self.size(kept), self.size(removed));
                // Without moves, `free == none` is left to tell the search that the cover is exact.
                let taken = if self.intervals.moved.len() > 1 { removed.low } else { 0 };
                let least = (kept.low - removed.high).max(if is_move { shifts.low } else { 0 });
                let most = kept.high.min(if is_ground { ground } else { grid } - taken);
                (least, most.max(least))
            }
            Cells::Var(_)
            | Cells::Moved
            | Cells::Held(_)
            | Cells::Spread(..)
            | Cells::Marked(..)
            | Cells::Entered
            | Cells::Showing(_)
            | Cells::Drawn(_)
            | Cells::DrawnNumber(_)
            | Cells::Group(_)
            | Cells::UnionOf(_)
            | Cells::Reach(..) => (0, grid),
        };
        let room = if self.avoids_walls(cells) { ground } else { grid };
        Interval::new(low.min(room), high.min(room))
    }

    fn avoids_walls(self, cells: &Cells) -> bool {
        if let Cells::Fixed(id) = *cells {
            let [own, walls] = [id, self.intervals.walls].map(|id| self.folder.pool.steady(id));
            return own.zip(walls).is_some_and(|(own, walls)| !own.meets(walls));
        }
        matches!(cells, Cells::Kinds(_) | Cells::Piece(_) | Cells::From)
            || matches!(cells, Cells::To | Cells::Entered | Cells::Trail)
                && !self.intervals.has_picks
    }

    pub fn is_wall(self, set: FixedId) -> bool {
        self.fixed(set).1
    }

    fn fixed(self, id: FixedId) -> (Interval, bool) {
        *self.intervals.fixed.borrow_mut().entry(id).or_insert_with(|| {
            let count = self.folder.pool.steady(id).map(|set| exactly(set.count() as usize));
            let size = count.unwrap_or(Interval::new(0, self.intervals.size.area()));
            (size, self.is_subset(id, self.intervals.walls, RECIPE_DEPTH))
        })
    }

    /// Whether one fixed set is sure to lie within another on every board.
    fn is_subset(self, part: FixedId, whole: FixedId, depth: u32) -> bool {
        let (pool, recipes) = (&self.folder.pool, &self.intervals.recipes);
        if let (Some(part), Some(whole)) = (pool.steady(part), pool.steady(whole)) {
            return part.window().0.all(|word| part.word(word) & !whole.word(word) == 0);
        }
        let recipe =
            |id| recipes.binary_search_by_key(&id, |it| it.0).ok().map(|at| &recipes[at].1);
        let complement = |id| {
            let Cells::Minus(all, rest) = recipe(id)? else { return None };
            let (&Cells::Fixed(all), &Cells::Fixed(rest)) = (&**all, &**rest) else { return None };
            (pool.steady(all)?.count() == self.intervals.size.area()).then_some(rest)
        };
        let holds = |other: &Cells| matches!(*other, Cells::Fixed(id) if self.is_subset(part, id, depth - 1));
        part == whole
            || depth > 0
                && (matches!(recipe(whole), Some(Cells::Union(parts)) if parts.iter().any(holds))
                    || complement(part)
                        .and_then(complement)
                        .is_some_and(|same| self.is_subset(same, whole, depth - 1)))
    }
}
