//! Every way to lay the `anywhere` pieces and then to write the marks, each once.
//!
//! Cells are decided in reading order: each is the anchor of a piece or of none. So every set of
//! pieces has exactly one derivation, whichever supplies its pieces come from.

use super::markings::Markings;
use super::shares::Shares;
use super::{Evaluator, FormId, Marks, Model, Partial, Placement, Position, Reads, Refusal};
use crate::board::{Bits, Cell, CellSet};

/// One step of the enumeration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Laying {
    /// A piece was laid, and more may follow it.
    Laid,
    /// A piece was laid, and this prune rule, or else the goal, rules out every completion.
    Cut(Option<usize>),
    /// The pieces and marks make a whole start, which the rules have yet to judge.
    Complete,
    /// Nothing to see: the enumeration moved on by a cell, or by a place of a mark.
    Passed,
}

/// A partial start, and the choice to be tried on it next.
struct Frame {
    cell: Cell,
    form: usize,
    shares: Shares,
}

/// Enumerates starts, depth first. Each item describes [`Starts::pieces`] as it then is.
pub struct Starts<'a> {
    model: Model<'a>,
    evaluator: Evaluator<'a, CellSet>,
    forms: Vec<FormId>,
    pieces: Vec<Placement>,
    free: CellSet,
    frames: Vec<Frame>,
    /// Once the pieces are all laid: the marks so far, and whether they may lead anywhere.
    markings: Option<(Markings, bool)>,
    marks: Marks,
    /// Whether a prune rule, or the goal, could tell that a partial start is hopeless.
    prunes_cut: bool,
    goal_cuts: bool,
}

impl<'a> Starts<'a> {
    /// If `must_be_goal`, starts that cannot meet the goal as they stand may be left out.
    pub fn new(model: &Model<'a>, must_be_goal: bool) -> Self {
        let logic = model.logic;
        let mut forms = model.mechanics.supplied.concat();
        forms.sort_unstable();
        forms.dedup();
        let regions = logic.supplies.iter().map(|supply| &model.fixed[supply.within]);
        let room = regions.fold(CellSet::default(), |room, region| room.union(region));
        let prunes_cut = logic.prunes.iter().any(|rule| {
            rule.on_starts && rule.reads.intersects(Reads::KINDS | Reads::PIECES | Reads::MARKS)
        });
        Self {
            model: *model,
            evaluator: Evaluator::borrowing(model.board, model.fixed),
            forms,
            pieces: model.pieces.to_vec(),
            free: room.minus(&model.covered(model.pieces)),
            frames: vec![Frame { cell: 0, form: 0, shares: Shares::new(logic) }],
            markings: None,
            marks: Marks::default(),
            prunes_cut,
            goal_cuts: must_be_goal && !logic.goal.conjuncts().is_empty(),
        }
    }

    /// The placed pieces, then those laid, in order.
    pub fn pieces(&self) -> &[Placement] {
        &self.pieces
    }

    /// Puts a position at the start that has just been completed, marks and all.
    pub fn take_up(&self, position: &mut Position) -> Result<(), Refusal> {
        position.start_with(&self.pieces, self.marks.clone())
    }

    /// Whether the last step was among the marks.
    pub fn is_marking(&self) -> bool {
        self.markings.is_some()
    }

    /// Leaves out what would follow the pieces laid so far, if there are `most` of them.
    pub fn lay_no_more_than(&mut self, most: usize) {
        self.frames.truncate(most);
    }

    /// What rules out every completion that lays nothing before the frame's cell.
    fn cut(&self, frame: &Frame, asks_prunes: bool) -> Option<Laying> {
        let (model, area) = (self.model, self.model.size().area());
        let asks_prunes = asks_prunes && self.prunes_cut;
        if !asks_prunes && !self.goal_cuts {
            let no_room = frame.shares.owed(self.model.logic) > u64::from(area - frame.cell);
            return no_room.then_some(Laying::Passed);
        }
        let open = self.free.intersection(&CellSet::range(frame.cell..area));
        let mut partial = self.laid();
        for (index, supply) in model.logic.supplies.iter().enumerate() {
            if frame.shares.has_more(model.logic, index) {
                let room = open.intersection(&model.fixed[supply.within]);
                partial.possible[supply.kind] = partial.possible[supply.kind].union(&room);
            }
        }
        let no_room = frame.shares.owed(self.model.logic) > u64::from(open.count());
        self.ruled_out(&partial, asks_prunes).or(no_room.then_some(Laying::Passed))
    }

    /// The pieces so far, as if there could be no more.
    fn laid(&self) -> Partial<CellSet> {
        let model = self.model;
        let mut certain = vec![CellSet::default(); model.logic.kinds.len()];
        let view = |&piece: &Placement| (model.kind(piece), model.cells(piece).collect());
        let pieces: Vec<(_, CellSet)> = self.pieces.iter().map(view).collect();
        for (kind, cells) in &pieces {
            certain[*kind].extend(cells.cells());
        }
        Partial { possible: certain.clone(), certain, pieces, marks: Vec::new() }
    }

    fn ruled_out(&self, partial: &Partial<CellSet>, asks_prunes: bool) -> Option<Laying> {
        let decides = |condition| partial.decides(&self.evaluator, condition);
        let rule = self.model.logic.prunes.iter().position(|rule| {
            asks_prunes && rule.on_starts && decides(&rule.condition) == Some(true)
        });
        (rule.is_some() || self.goal_cuts && decides(&self.model.logic.goal) == Some(false))
            .then_some(Laying::Cut(rule))
    }

    /// Goes on from pieces that are all laid.
    fn begin_marking(&mut self) -> Laying {
        if self.model.logic.marks.is_empty() || self.model.logic.resumed.is_some() {
            return Laying::Complete;
        }
        self.markings = Some((Markings::new(&self.model, self.laid()), true));
        Laying::Passed
    }

    /// One step among the marks, unless they have all been tried.
    fn mark(&mut self) -> Option<Laying> {
        let (mut markings, promising) = self.markings.take()?;
        markings.advance(&self.model, promising).then_some(())?;
        let promising = self.ruled_out(markings.partial(), self.prunes_cut).is_none();
        let whole = promising.then(|| markings.whole(&self.model)).flatten();
        self.markings = Some((markings, promising));
        let Some(marks) = whole else { return Some(Laying::Passed) };
        self.marks = marks;
        Some(Laying::Complete)
    }

    /// Takes back the pieces of the frames that have been left.
    fn unwind(&mut self) {
        while self.pieces.len() >= self.model.pieces.len() + self.frames.len() {
            let Some(piece) = self.pieces.pop() else { return };
            self.free.extend(self.model.cells(piece));
        }
    }
}

impl Iterator for Starts<'_> {
    type Item = Laying;

    fn next(&mut self) -> Option<Laying> {
        if let Some(step) = self.mark() {
            return Some(step);
        }
        self.frames.last()?;
        self.unwind();
        let mut frame = self.frames.pop()?;
        let (area, supplies) = (self.model.size().area(), self.model.logic.supplies.len());
        let has_more = (0..supplies).any(|supply| frame.shares.has_more(self.model.logic, supply));
        let next_free = has_more.then(|| (frame.cell..area).find(|&cell| self.free.contains(cell)));
        let Some(Some(anchor)) = next_free else {
            let is_whole = frame.shares.owed(self.model.logic) == 0;
            return Some(if is_whole { self.begin_marking() } else { Laying::Passed });
        };
        frame.cell = anchor;
        while let Some(&form) = self.forms.get(frame.form) {
            frame.form += 1;
            let piece = Placement { anchor, form };
            if !self.model.lies_within(piece, &self.free) {
                continue;
            }
            if let Some(shares) = frame.shares.with(&self.model, piece) {
                self.frames.push(frame);
                self.pieces.push(piece);
                self.model.cells(piece).for_each(|cell| self.free.remove(cell));
                let deeper = Frame { cell: anchor + 1, form: 0, shares };
                return Some(match self.cut(&deeper, true) {
                    Some(Laying::Cut(rule)) => Laying::Cut(rule),
                    hopeless => {
                        self.frames.extend(hopeless.is_none().then_some(deeper));
                        Laying::Laid
                    }
                });
            }
        }
        let onward = Frame { cell: anchor + 1, form: 0, ..frame };
        // An empty cell seldom sets off a prune rule, and the next piece will show it if it has.
        if self.cut(&onward, false).is_none() {
            self.frames.push(onward);
        }
        Some(Laying::Passed)
    }
}
