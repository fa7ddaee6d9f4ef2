//! The grounder: the move rules, applied to one place at a time and to no state.
//!
//! [`Position`](crate::model::Position) defines those rules, and this states them for moves without effects.
//! All that comes after it knows just steps that must be open and operators that change a state.

mod clauses;
mod listing;
mod operator;
mod possible;

use indexmap::IndexMap;
use smallvec::{SmallVec, smallvec};

pub use self::clauses::{Clauses, OF_THE_MOVE, Residual, kinds_read};
pub use self::listing::{Ground, Listed};
pub use self::operator::{Operator, Residue, Step, Steps, show_pieces};
pub use self::possible::Possible;
use super::population::Population;
use crate::board::{Bits, Cell, CellSet, Offset};
use crate::model::{Action, Cells, Evaluator, Gait, Model, Motion, Number, Part, Placement};
use crate::model::{Placements, Scene, Transition, Truth};
use crate::search::{Budget, Limit};

/// Where some moves begin.
#[derive(Clone, Copy, Debug)]
pub enum Site {
    /// The moves whose first removed piece this is.
    Piece(Placement),
    /// Those that remove no piece.
    Nowhere,
    /// The jump or pick to one of the targets that a rule of [`Grounder::aimed`] has in some state.
    Target { rule: usize, piece: Option<Placement>, cell: Cell },
}

impl Site {
    /// The piece that is known to be there.
    pub fn piece(self) -> Option<Placement> {
        match self {
            Self::Piece(piece) => Some(piece),
            Self::Nowhere => None,
            Self::Target { piece, .. } => piece,
        }
    }
}

pub struct Grounder<'a> {
    pub model: Model<'a>,
    pub population: Population,
    pub clauses: Clauses<'a>,
    /// The jumps and picks whose targets depend on the state, and could be too many to try.
    pub aimed: Vec<usize>,
    /// By rule.
    gaits: Vec<Gait>,
}

/// The grounding of one site.
struct Grounding<'a> {
    grounder: &'a Grounder<'a>,
    model: Model<'a>,
    scene: &'a mut Scene<CellSet>,
    steps: &'a mut Steps,
    budget: &'a Budget<'a>,
}

impl<'a> Grounder<'a> {
    /// With `is_whole`, every move is kept as it is written and every prune rule is left to the
    /// search, so that a survey can see them. Otherwise only the query's answer is kept.
    pub fn new(model: &Model<'a>, is_whole: bool, budget: &Budget) -> Self {
        let (logic, population) = (model.logic, Population::of(model));
        let clauses = Clauses::new(model, population.is_lone(), is_whole);
        let is_aimed = |&rule: &usize| match &logic.moves[rule].action {
            Action::Jump { targets, .. } | Action::Pick(targets) => {
                model.size().area() > budget.tuning.guessed_targets
                    && !possible::is_bounded(targets, clauses.settled)
            }
            Action::Shift { .. } | Action::Rotate { .. } | Action::Picture(_) | Action::Stay => {
                false
            }
        };
        let sees_journeys = is_whole
            || logic.query.counts_ways()
            || logic.tracks.entered
            || !logic.prunes.is_empty();
        // A journey that is free, and that nothing judges, is as good as its steps.
        let gaits = logic.moves.iter().map(|rule| match rule.gait() {
            Gait::Slide | Gait::Wander if !sees_journeys && rule.plain_cost() == Some(0) => {
                Gait::Step
            }
            gait => gait,
        });
        let (aimed, gaits) = ((0..logic.moves.len()).filter(is_aimed).collect(), gaits.collect());
        Self { model: *model, population, clauses, aimed, gaits }
    }

    /// Replaces `steps` by those of a site. The scene is only a buffer.
    pub fn ground(
        &self,
        site: Site,
        steps: &mut Steps,
        scene: &mut Scene<CellSet>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        steps.all.clear();
        steps.firsts.clear();
        let Model { logic, mechanics, .. } = self.model;
        let mut grounding = Grounding { grounder: self, model: self.model, scene, steps, budget };
        let piece = match site {
            Site::Target { rule, piece, cell } => return grounding.target(rule, piece, cell),
            Site::Piece(piece) => grounding.transitions(piece).map(|()| Some(piece))?,
            Site::Nowhere => None,
        };
        for &index in mechanics.arising.iter().filter(|_| piece.is_none()) {
            let mut origins = 0..logic.size.area();
            origins.try_for_each(|origin| grounding.once(&mechanics.transitions[index], origin))?;
        }
        for (rule, written) in logic.moves.iter().enumerate() {
            let targets = match (&written.action, piece) {
                (Action::Jump { .. }, Some(piece)) => {
                    written.action.jump_of(self.model.kind(piece))
                }
                (Action::Pick(targets), None) => Some(targets),
                (Action::Stay, None) => {
                    grounding.offer(smallvec![], Operator { rule, ..Operator::default() })?;
                    None
                }
                (Action::Jump { .. }, None)
                | (Action::Pick(_) | Action::Stay, Some(_))
                | (Action::Shift { .. } | Action::Rotate { .. } | Action::Picture(_), _) => None,
            };
            if let Some(targets) = targets.filter(|_| !self.aimed.contains(&rule)) {
                grounding.targets(rule, piece, targets)?;
            }
        }
        Ok(())
    }
}

impl Grounding<'_> {
    /// The cell at an offset, if it is on the grid and no wall.
    #[inline]
    fn floor(&self, origin: Offset, by: Offset) -> Option<Cell> {
        self.model.geometry().cell(origin + by).filter(|&cell| !self.model.walls().contains(cell))
    }

    /// The cells that a transition needs at an origin, and the pieces that it adds.
    #[inline]
    fn landing(
        &self,
        transition: &Transition,
        origin: Cell,
    ) -> Option<(SmallVec<[Cell; 4]>, Placements)> {
        let (origin, mut needs) = (self.model.size().position(origin), SmallVec::new());
        for &need in &transition.needs {
            needs.push(self.floor(origin, need)?);
        }
        self.model.lets_pass(transition, origin).then_some(())?;
        Some((needs, self.placed(&transition.adds, origin)?))
    }

    #[inline]
    fn placed(&self, parts: &[Part], origin: Offset) -> Option<Placements> {
        let mut pieces = Placements::new();
        for part in parts {
            pieces.push(Placement { anchor: self.floor(origin, part.at)?, form: part.form });
        }
        pieces.sort_unstable();
        Some(pieces)
    }

    /// Adds a step that comes after another, or else first, and returns its index.
    #[inline]
    fn push(&mut self, after: Option<u32>, step: Step) -> Result<u32, Limit> {
        let (index, Steps { all, firsts }) = (self.steps.all.len() as u32, &mut *self.steps);
        if index % 4096 == 4095 {
            self.budget.spend(0)?;
        }
        self.budget.grow(all, 1)?;
        all.push(step);
        match after {
            Some(earlier) => all[earlier as usize].next.push(index),
            None => firsts.push(index),
        }
        Ok(index)
    }

    /// Adds a move of one step.
    #[inline]
    fn offer(&mut self, needs: SmallVec<[Cell; 4]>, mut operator: Operator) -> Result<(), Limit> {
        let (model, Operator { removed, added, picked, entered, .. }) = (self.model, &mut operator);
        if model.logic.tracks.entered {
            let cells = added.iter().flat_map(|&piece| model.cells(piece)).chain(*picked);
            enter(entered, &model.covered(removed), cells);
        }
        match self.grounder.clauses.settle(operator, self.scene) {
            None => Ok(()),
            operator => self.push(None, Step { needs, operator, ..Step::default() }).map(drop),
        }
    }

    fn transitions(&mut self, piece: Placement) -> Result<(), Limit> {
        let mechanics = self.model.mechanics;
        let transition = |&index: &usize| &mechanics.transitions[index];
        let leaving = &mechanics.leaving[piece.form as usize];
        for indices in leaving.chunk_by(|a, b| transition(a).rule == transition(b).rule) {
            let mut steps = indices.iter().map(transition);
            match self.grounder.gaits[transition(&indices[0]).rule] {
                Gait::Step => steps.try_for_each(|step| self.once(step, piece.anchor))?,
                Gait::Wander => self.wander(&steps, piece)?,
                Gait::Slide => steps.try_for_each(|step| self.slide(step, piece, false))?,
                Gait::SlideUntilBlocked => {
                    steps.try_for_each(|step| self.slide(step, piece, true))?;
                }
            }
        }
        Ok(())
    }

    fn once(&mut self, transition: &Transition, origin: Cell) -> Result<(), Limit> {
        let removed = self.placed(&transition.removes, self.model.size().position(origin));
        let Some(((needs, added), removed)) = self.landing(transition, origin).zip(removed) else {
            return Ok(());
        };
        let (rule, heading) = (transition.rule, heading(transition));
        self.offer(needs, Operator { rule, removed, added, heading, ..Operator::default() })
    }

    fn slide(&mut self, step: &Transition, piece: Placement, must_stop: bool) -> Result<(), Limit> {
        let (model, rule, own) = (self.model, step.rule, self.model.covered(&[piece]));
        let longest = |part: &Truth| match part {
            Truth::Within(Number::Count(Cells::Entered), _, most) => Some(*most as usize),
            _ => None,
        };
        let longest = model.logic.moves[rule].when.conjuncts().iter().filter_map(longest).min();
        let (mut origin, heading) = (model.size().position(piece.anchor), heading(step));
        let (mut last, mut entered, Part { at, form }) = (None, SmallVec::new(), step.adds[0]);
        loop {
            let mut needs = SmallVec::new();
            let mut cells = step.needs.iter().map(|&need| self.floor(origin, need));
            let fits = cells.all(|cell| {
                cell.inspect(|&cell| {
                    if !own.contains(cell) {
                        needs.push(cell);
                    }
                })
                .is_some()
            });
            // On a wrapped board it ends before it comes round to its start.
            let goes_on = |&anchor: &Cell| anchor != piece.anchor && model.lets_pass(step, origin);
            let Some(anchor) = self.floor(origin, at).filter(|it| fits && goes_on(it)) else {
                break;
            };
            let [removed, added] =
                [piece, Placement { anchor, form }].map(|piece| Placements::from_slice(&[piece]));
            if model.logic.tracks.entered {
                enter(&mut entered, &own, model.cells(added[0]));
            }
            let is_too_long = longest.is_some_and(|most| entered.len() > most);
            if is_too_long && !must_stop {
                break;
            }
            let operator = Operator {
                rule,
                removed,
                added,
                entered: SmallVec::from_slice(&entered),
                heading,
                ..Operator::default()
            };
            let operator = self.grounder.clauses.settle(operator, self.scene);
            last = Some(self.push(last, Step { needs, next: smallvec![], operator, must_stop })?);
            if is_too_long {
                break;
            }
            origin = model.size().position(anchor);
        }
        Ok(())
    }

    /// Each place has a step, which needs the piece's cells. Clearance needs one more before it.
    fn wander<'t>(
        &mut self,
        ways: &(impl Iterator<Item = &'t Transition> + Clone),
        piece: Placement,
    ) -> Result<(), Limit> {
        let (model, own) = (self.model, self.model.covered(&[piece]));
        let mut reached = IndexMap::<Cell, u32, foldhash::fast::FixedState>::default();
        let (mut from, mut done) = (Some((piece.anchor, None)), 0);
        while let Some((origin, after)) = from {
            for way in ways.clone() {
                let Some((mut needs, added)) = self.landing(way, origin) else { continue };
                let cells = model.cells(added[0]).filter(|&cell| !own.contains(cell));
                needs
                    .retain(|need| !own.contains(*need) && cells.clone().all(|cell| cell != *need));
                let clearance = (!needs.is_empty()).then(|| Step { needs, ..Step::default() });
                let after = clearance.map(|step| self.push(after, step)).transpose()?.or(after);
                match (reached.get(&added[0].anchor), after) {
                    (Some(&known), Some(after)) => self.steps.all[after as usize].next.push(known),
                    (Some(&known), None) => self.steps.firsts.push(known),
                    (None, _) => {
                        let (anchor, rule, removed) = (added[0].anchor, way.rule, smallvec![piece]);
                        let operator = Operator { rule, removed, added, ..Operator::default() };
                        let operator = self.grounder.clauses.settle(operator, self.scene);
                        let step = Step { needs: cells.collect(), operator, ..Step::default() };
                        reached.insert(anchor, self.push(after, step)?);
                    }
                }
            }
            from = reached.get_index(done).map(|(&origin, &step)| (origin, Some(step)));
            done += 1;
        }
        Ok(())
    }

    /// Every target that a jump or a pick might have. Its guard holds it to those of the state.
    fn targets(
        &mut self,
        rule: usize,
        piece: Option<Placement>,
        targets: &Cells,
    ) -> Result<(), Limit> {
        let (model, settled) = (self.model, self.grounder.clauses.settled);
        self.scene.from = model.covered(piece.as_slice());
        show_pieces(&model, self.scene, piece.as_slice());
        let (evaluator, scene) = (Evaluator::borrowing(model.board, model.fixed), &*self.scene);
        let exactly =
            |part: &Cells| settled.contains(part.reads()).then(|| evaluator.cells(part, scene));
        let cells = possible::at_most(targets, &evaluator, &exactly);
        cells.cells().try_for_each(|cell| self.target(rule, piece, cell))
    }

    fn target(&mut self, rule: usize, piece: Option<Placement>, cell: Cell) -> Result<(), Limit> {
        let mut operator = Operator { rule, ..Operator::default() };
        match piece {
            None => operator.picked = Some(cell),
            Some(piece) if piece.anchor == cell || self.model.walls().contains(cell) => {
                return Ok(());
            }
            Some(piece) => {
                operator.removed.push(piece);
                operator.added.push(Placement { anchor: cell, ..piece });
            }
        }
        self.offer(piece.map(|_| cell).into_iter().collect(), operator)
    }
}

fn heading(transition: &Transition) -> Option<Offset> {
    match transition.motion {
        Motion::Step(by) => Some(by),
        Motion::Turn { .. } | Motion::Picture => None,
    }
}

/// Notes that the pieces of an operator, which covered `from`, come to stand on some cells.
#[inline]
fn enter(entered: &mut SmallVec<[Cell; 4]>, from: &CellSet, cells: impl Iterator<Item = Cell>) {
    for cell in cells.filter(|&cell| !from.contains(cell)) {
        if !entered.contains(&cell) {
            entered.push(cell);
        }
    }
}
