//! Which matches of an `every` are applied: the first four of its five rules.

use std::cmp::Reverse;
use std::ops::Range;

use hashbrown::HashMap;
use smallvec::smallvec;

use super::Position;
use crate::board::{Bits, CellSet, Offset, Symmetry};
use crate::model::{Cells, Clause, Every, FormId, KindId, Model, Pattern, Placement, Placements};
use crate::model::{Reads, Sides, Truth, Wanted};

/// One place where a pattern applies.
pub(super) struct Match {
    /// Both sorted.
    pub removed: Placements,
    pub added: Placements,
    pub cells: MoveCells,
}

/// The values of `from`, `to`, `entered` and `ahead`.
#[derive(Default)]
pub(super) struct MoveCells {
    pub from: CellSet,
    pub to: CellSet,
    entered: CellSet,
    ahead: CellSet,
}

impl MoveCells {
    pub fn union(matches: &[Match]) -> Self {
        let all = |part: fn(&Self) -> &CellSet| {
            matches.iter().flat_map(|found| part(&found.cells).cells()).collect()
        };
        Self {
            from: all(|cells| &cells.from),
            to: all(|cells| &cells.to),
            entered: all(|cells| &cells.entered),
            ahead: all(|cells| &cells.ahead),
        }
    }
}

impl Match {
    fn new(model: &Model, removed: Placements, added: Placements, step: Option<Offset>) -> Self {
        let (from, to) = (model.covered(&removed), model.covered(&added));
        let ahead = step.map(|by| model.geometry().ahead(&to, by)).unwrap_or_default();
        Self { removed, added, cells: MoveCells { entered: to.minus(&from), ahead, from, to } }
    }
}

/// The matches that the third rule has kept so far.
#[derive(Default)]
struct Kept {
    matches: Vec<Match>,
    vacated: CellSet,
    taken: CellSet,
}

impl Position<'_> {
    /// The matches that are left after the fourth rule, in their order.
    pub(super) fn matches(&mut self, every: &Every) -> Vec<Match> {
        let model = self.model;
        let occupied = self.occupied.take().unwrap_or_else(|| model.covered(&self.pieces));
        let mut kept = Kept::default();
        for Clause { pattern, when } in &every.clauses {
            // What is the same for every match is judged once.
            let (general, own): (Vec<_>, Vec<_>) = when.conjuncts().iter().partition(|&part| {
                *self
                    .are_general
                    .entry(std::ptr::from_ref(part).addr())
                    .or_insert_with(|| !part.reads().intersects(Reads::MOVE))
            });
            if !general.iter().all(|part| self.evaluator.holds(part, &self.scene)) {
                continue;
            }
            let (mut found, heading) = match pattern {
                Pattern::Step { kinds, by, lengthwise } => {
                    (self.steps(kinds, *by, *lengthwise), *by)
                }
                Pattern::Picture { picture, heading } => {
                    let sides = picture.sides(model.logic, Symmetry::IDENTITY);
                    let found = sides.map(|sides| self.pictures(&sides, &occupied));
                    (found.unwrap_or_default(), heading.unwrap_or_default())
                }
                Pattern::Jump { kinds, targets } => {
                    self.offer_jumps(kinds, targets, &occupied, &own, &mut kept);
                    continue;
                }
            };
            put_in_order(&model, &mut found, heading);
            for found in found {
                self.offer(found, &own, &mut kept);
            }
        }
        drop_blocked(&mut kept.matches, &occupied.minus(&kept.vacated));
        self.occupied = Some(occupied);
        kept.matches
    }

    /// Keeps a match that meets the conditions and no earlier match, and says whether it did.
    fn offer(&mut self, mut found: Match, when: &[&Truth], kept: &mut Kept) -> bool {
        let holds = |this: &Self| when.iter().all(|part| this.evaluator.holds(part, &this.scene));
        // Pieces never overlap, so two matches share one if they share a cell of `from`.
        let is_kept = !found.cells.from.meets(&kept.vacated)
            && !found.cells.to.meets(&kept.taken)
            && self.seeing(&mut found.cells, holds);
        if is_kept {
            kept.vacated.extend(found.cells.from.cells());
            kept.taken.extend(found.cells.to.cells());
            kept.matches.push(found);
        }
        is_kept
    }

    /// Does some work while terms see these cells in place of the action's.
    pub(super) fn seeing<T>(&mut self, cells: &mut MoveCells, work: impl FnOnce(&Self) -> T) -> T {
        let mut swap = |this: &mut Self| {
            std::mem::swap(&mut this.scene.from, &mut cells.from);
            std::mem::swap(&mut this.scene.to, &mut cells.to);
            std::mem::swap(&mut this.scene.entered, &mut cells.entered);
            std::mem::swap(&mut this.scene.ahead, &mut cells.ahead);
        };
        swap(self);
        let result = work(self);
        swap(self);
        result
    }

    fn steps(&self, kinds: &[Range<KindId>], by: Offset, lengthwise: bool) -> Vec<Match> {
        let (model, geometry) = (self.model, self.model.geometry());
        let is_floor = |at| geometry.cell(at).is_some_and(|cell| !model.walls().contains(cell));
        let step = |piece: Placement| {
            let (shape, at) = (model.shape(piece), model.size().position(piece.anchor));
            let fits = (!lengthwise || crate::model::mechanics::along(shape).contains(&by))
                && shape.at(at + by).all(is_floor)
                && geometry.lets_step(shape, at, by);
            let anchor = geometry.cell(at + by).filter(|_| fits)?;
            let added = smallvec![Placement { anchor, ..piece }];
            Some(Match::new(&model, smallvec![piece], added, Some(by)))
        };
        of_kinds(&model, &self.pieces, kinds).filter_map(step).collect()
    }

    /// They come in order, and may be too many to list: a piece's first that is kept is its last.
    fn offer_jumps(
        &mut self,
        kinds: &[Range<KindId>],
        targets: &Cells,
        occupied: &CellSet,
        when: &[&Truth],
        kept: &mut Kept,
    ) {
        let model = self.model;
        for piece in of_kinds(&model, &self.pieces, kinds).collect::<Placements>() {
            let of_the_action =
                std::mem::replace(&mut self.scene.from, CellSet::single(piece.anchor));
            let free =
                self.evaluator.cells(targets, &self.scene).minus(occupied).minus(model.walls());
            self.scene.from = of_the_action;
            for anchor in free.cells() {
                let added = smallvec![Placement { anchor, ..piece }];
                if self.offer(Match::new(&model, smallvec![piece], added, None), when, kept) {
                    break;
                }
            }
        }
    }

    fn pictures(&self, sides: &Sides, occupied: &CellSet) -> Vec<Match> {
        let (model, size) = (self.model, self.model.size());
        let match_at = |origin| self.picture_at(sides, origin, occupied);
        match (sides.before.first(), sides.places.first()) {
            (Some((wanted, at)), _) => {
                let accepted =
                    |piece: &&Placement| wanted.accepts(model.mechanics.form(piece.form));
                let anchors = self.pieces.iter().filter(accepted).map(|piece| piece.anchor);
                anchors.filter_map(|anchor| match_at(size.position(anchor) - *at)).collect()
            }
            (None, first) => {
                let at = first.copied().unwrap_or_default();
                (0..size.area()).filter_map(|cell| match_at(size.position(cell) - at)).collect()
            }
        }
    }

    fn picture_at(&self, sides: &Sides, origin: Offset, occupied: &CellSet) -> Option<Match> {
        let (model, geometry) = (self.model, self.model.geometry());
        let is_free = |&at: &Offset| {
            let cell = geometry.cell(origin + at);
            cell.is_some_and(|cell| !occupied.contains(cell) && !model.walls().contains(cell))
        };
        if !sides.free.iter().all(is_free) || geometry.parted(&sides.places, origin).is_some() {
            return None;
        }
        let there = |(wanted, at): &(Wanted, Offset)| {
            let anchor = geometry.cell(origin + *at)?;
            let index = self.pieces.binary_search_by_key(&anchor, |piece| piece.anchor).ok()?;
            Some(self.pieces[index]).filter(|it| wanted.accepts(model.mechanics.form(it.form)))
        };
        let mut removed: Placements = sides.before.iter().map(there).collect::<Option<_>>()?;
        let made = sides.after.iter().map(|(form, at)| {
            let form = model.mechanics.forms.get_index_of(form);
            let form = form.expect("the mechanics hold what effects make") as FormId;
            Some(Placement { anchor: geometry.cell(origin + *at)?, form })
        });
        let mut added: Placements = made.collect::<Option<_>>()?;
        removed.sort_unstable();
        added.sort_unstable();
        Some(Match::new(&model, removed, added, None))
    }
}

fn of_kinds(
    model: &Model,
    pieces: &[Placement],
    kinds: &[Range<KindId>],
) -> impl Iterator<Item = Placement> {
    let is_named = |piece: &Placement| kinds.iter().any(|it| it.contains(&model.kind(*piece)));
    pieces.iter().copied().filter(is_named)
}

/// Front first along `heading`, which may be zero; then by `from`, and then by `to`.
fn put_in_order(model: &Model, matches: &mut [Match], heading: Offset) {
    let along = |cell| {
        let at = model.size().position(cell);
        i64::from(at.row) * i64::from(heading.row)
            + i64::from(at.column) * i64::from(heading.column)
    };
    matches.sort_by(|a, b| {
        let (a, b) = (&a.cells, &b.cells);
        let front = |cells: &MoveCells| Reverse(cells.from.cells().map(along).max());
        (front(a).cmp(&front(b)))
            .then_with(|| a.from.cells().cmp(b.from.cells()))
            .then_with(|| a.to.cells().cmp(b.to.cells()))
    });
}

/// Drops each match that would land on a piece that stays, which makes its own piece stay.
fn drop_blocked(matches: &mut Vec<Match>, staying: &CellSet) {
    let is_blocked = |&index: &usize| matches[index].cells.to.meets(staying);
    let mut blocked: Vec<usize> = (0..matches.len()).filter(is_blocked).collect();
    if blocked.is_empty() {
        return;
    }
    let landings = matches.iter().enumerate();
    let landings = landings.flat_map(|(index, it)| it.cells.to.cells().map(move |to| (to, index)));
    let mut landing_on: HashMap<_, _> = landings.collect();
    let mut is_kept = vec![true; matches.len()];
    while let Some(index) = blocked.pop() {
        if std::mem::take(&mut is_kept[index]) {
            let stays_on = matches[index].cells.from.cells();
            blocked.extend(stays_on.filter_map(|cell| landing_on.remove(&cell)));
        }
    }
    let mut is_kept = is_kept.into_iter();
    matches.retain(|_| is_kept.next() == Some(true));
}
