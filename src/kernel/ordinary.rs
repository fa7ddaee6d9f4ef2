//! Spares grounding most cells of a board with a lone piece of one cell.
//!
//! If no term has any geometry, it cannot tell apart two cells that have the same glyph and lie in
//! the same sets. The commonest such cells are *ordinary*, and one step between two of them stands
//! for all those in its direction.

use crate::board::{Bits, Cell, CellSet, Offset};
use crate::model::{
    Action, Cells, Gait, Model, Placement, Reads, Scene, TermRef, Text, Transition,
};
use crate::search::{Budget, Limit};
use crate::task::Features;
use crate::task::ground::{Grounder, Site, Steps};

const MOST_WAYS: usize = 8;

#[derive(Default)]
pub struct Ordinary {
    pub cells: CellSet,
    /// Those from which the piece can only step to others, and not round the rim.
    pub plain: CellSet,
    /// Each direction, with the plain cells that walls and fences let it leave. None is without.
    pub ways: Vec<(Offset, CellSet)>,
}

impl Ordinary {
    /// The piece keeps to the `floor`. The vars hold the `sets` at first.
    pub fn new(
        grounder: &Grounder,
        floor: &CellSet,
        sets: &[CellSet],
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let (model, size) = (&grounder.model, grounder.model.size());
        let mut offsets: Vec<Offset> =
            model.mechanics.transitions.iter().map(|step| step.adds[0].at).collect();
        offsets.sort_unstable();
        offsets.dedup();
        let suits = offsets.len() <= MOST_WAYS && size.area() >= budget.tuning.ordinary_cells;
        let Some(cells) = suits.then(|| commonest(model, floor, sets)).flatten() else {
            return Ok(Self::default());
        };
        let (others, mut plain, mut ways) = (floor.minus(&cells), cells.clone(), Vec::new());
        for by in offsets {
            let (straight, back) = (model.geometry().straight(by), -size.stride(by));
            plain = plain.minus(&straight.intersection(&others.shifted(back)));
            if model.logic.wraps {
                plain = plain.intersection(&straight);
            }
            ways.push((by, straight.intersection(&cells.shifted(back))));
        }
        ways.retain_mut(|(_, open)| {
            *open = open.intersection(&plain);
            !open.is_empty()
        });
        let mut moves = Steps::default();
        if let Some(anchor) = plain.first() {
            let piece = Site::Piece(Placement { anchor, form: 0 });
            grounder.ground(piece, &mut moves, &mut Scene::default(), budget)?;
        }
        let jumps = moves
            .unhindered()
            .any(|it| matches!(model.logic.moves[it.rule].action, Action::Jump { .. }));
        Ok(if jumps { Self::default() } else { Self { cells, plain, ways } })
    }

    /// For each way, a cell that has it.
    pub fn examples(&self) -> impl Iterator<Item = Cell> {
        self.ways.iter().filter_map(|way| way.1.first())
    }

    /// For each cell of the board, a bit for each of its ways.
    pub fn exits(&self, area: u32) -> Vec<u8> {
        let mut exits = vec![0; area as usize];
        for (way, (_, cells)) in self.ways.iter().enumerate() {
            let (span, words) = cells.window();
            for (exits, word) in exits[64 * span.start..].chunks_mut(64).zip(words) {
                for (exits, bit) in exits.iter_mut().zip(0..) {
                    *exits |= (word >> bit & 1) as u8 * (1 << way);
                }
            }
        }
        exits
    }
}

/// A cell of a set from each of so many parts of the board.
pub fn samples(cells: &CellSet, parts: usize) -> impl Iterator<Item = Cell> {
    let (span, words) = cells.window();
    let words = span.zip(words).filter(|it| *it.1 != 0).step_by(words.len() / parts + 1);
    words.map(|(at, word)| 64 * at as Cell + word.trailing_zeros())
}

/// The largest class of cells that no term tells apart, or nearly.
fn commonest(model: &Model, floor: &CellSet, firsts: &[CellSet]) -> Option<CellSet> {
    let (mut sets, mut is_blind, mut reads) = (Vec::new(), true, Reads::empty());
    for term in model.logic.terms() {
        term.walk(&mut |part| {
            reads |= part.reads_itself();
            is_blind &= !Features::of_part(part).contains(Features::GEOMETRY);
            if let TermRef::Cells(&Cells::Fixed(id)) = part {
                sets.push(id);
            } else if let TermRef::Text(Text::Glyphs(cells)) = part {
                // The order of several cells is geometry too.
                is_blind &= is_one_cell(cells);
            }
        });
    }
    let is_step = |step: &Transition| {
        model.logic.moves[step.rule].gait() == Gait::Step && step.needs == [step.adds[0].at]
    };
    (is_blind && !reads.contains(Reads::AHEAD) && model.mechanics.transitions.iter().all(is_step))
        .then_some(())?;
    let mut cells = floor.clone();
    sets.sort_unstable();
    sets.dedup();
    for set in sets.into_iter().map(|id| &model.fixed[id]).chain(firsts) {
        let [inside, outside] = [cells.intersection(set), cells.minus(set)];
        cells = if inside.count() > outside.count() { inside } else { outside };
    }
    if !reads.contains(Reads::GLYPHS) {
        return Some(cells);
    }
    let like = |cell| cells.intersection(&model.board.showing(model.board.glyph(cell)));
    samples(&cells, 4).map(like).max_by_key(Bits::count)
}

/// Whether a set has at most one cell.
fn is_one_cell(cells: &Cells) -> bool {
    matches!(cells, Cells::From | Cells::To | Cells::Entered | Cells::Kinds(_))
        || matches!(cells, Cells::Intersection(parts) if parts.iter().any(is_one_cell))
        || matches!(cells, Cells::Minus(kept, _) if is_one_cell(kept))
}
