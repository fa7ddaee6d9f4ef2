//! The moves and goals of a model of one-cell pieces, tabulated for one board.
//!
//! A clause or prune rule that sees only the move has one value wherever the other pieces stand,
//! so it is evaluated once for each place. Rules about the whole state are left as predicates.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::board::{Bits, Cell, CellSet, Offset};
use crate::model::{Action, Cells, Evaluator, FormId, Gait, KindId, Model, Motion, Number, Part};
use crate::model::{Placement, Placements, Position, Query, Reads, Scene, Tally, TermRef, Truth};
use crate::search::job::Halt;

/// A move at one place on the board.
pub(super) struct Grounded {
    pub removed: Placements,
    pub added: Placements,
    /// The cells that must be free.
    pub needs: SmallVec<[Cell; 4]>,
    pub cost: u64,
}

/// A goal that at least `least` pieces of some kinds stand in `region`.
pub(super) struct Demand {
    pub kinds: Range<KindId>,
    pub region: CellSet,
    pub least: usize,
    /// How many pieces those kinds have.
    pub pieces: usize,
}

pub(super) struct Grounding<'a> {
    model: Model<'a>,
    evaluator: Evaluator<'a, CellSet>,
    scene: Scene<CellSet>,
    move_prunes: Vec<&'a Truth>,
    /// Where pieces of some kinds may not stand.
    barred: Vec<(Range<KindId>, &'a CellSet)>,
    /// The prune rules that could not be tabulated.
    pub state_prunes: Vec<&'a Truth>,
}

const OF_THE_MOVE: Reads = Reads::MOVE.union(Reads::GLYPHS);

impl<'a> Grounding<'a> {
    pub fn new(model: &Model<'a>) -> Result<Self, Halt> {
        let logic = model.logic;
        let tracks = logic.tracks.trail || logic.tracks.spelled.is_some();
        let is_local = |action: &Action| match action {
            Action::Jump { targets, .. } => OF_THE_MOVE.contains(targets.reads()),
            Action::Pick(_) | Action::Stay => false,
            _ => true,
        };
        if !matches!(logic.query, Query::Any | Query::Shortest) {
            return Err(Halt::Declined("a lower bound does not help this query".into()));
        } else if tracks || !logic.vars.is_empty() || !logic.supplies.is_empty() {
            return Err(Halt::Declined("a state is more than the placed pieces".into()));
        } else if model.mechanics.forms.iter().any(|form| form.shape.area() > 1) {
            return Err(Halt::Declined("a piece has several cells".into()));
        } else if !model.mechanics.arising.is_empty()
            || !logic.moves.iter().all(|r| OF_THE_MOVE.contains(r.reads) && is_local(&r.action))
        {
            return Err(Halt::Declined("a move depends on more than its own cells".into()));
        }
        let (mut move_prunes, mut barred, mut state_prunes) = (Vec::new(), Vec::new(), Vec::new());
        for rule in &logic.prunes {
            match Tally::of(&rule.condition) {
                _ if OF_THE_MOVE.contains(rule.reads) => move_prunes.push(&rule.condition),
                _ if !rule.on_starts => {
                    return Err(Halt::Declined(
                        "a prune rule sees both the move and the state".into(),
                    ));
                }
                Some(Tally {
                    subject: Cells::Kinds(kinds),
                    region: Some(region),
                    counts_missing: false,
                    low: 1,
                    high: i64::MAX,
                }) => barred.push((kinds, &model.fixed[region])),
                _ => state_prunes.push(&rule.condition),
            }
        }
        let evaluator = Evaluator::borrowing(model.board, model.fixed);
        let scene = Scene::default();
        Ok(Self { model: *model, evaluator, scene, move_prunes, barred, state_prunes })
    }

    pub fn start_is_pruned(&self) -> bool {
        !self.model.logic.prunes.is_empty()
            && Position::new(&self.model).start(self.model.pieces).is_err()
    }

    /// The moves whose first removed piece is this one, each transition taken once.
    pub fn moves_of(&mut self, piece: Placement, mut found: impl FnMut(Grounded)) {
        let model = self.model;
        let origin = model.size().position(piece.anchor);
        for &index in &model.mechanics.leaving[piece.form as usize] {
            self.transition(index, origin).map(&mut found);
        }
        for (rule, written) in model.logic.moves.iter().enumerate() {
            if let Action::Jump { kinds, targets } = &written.action
                && kinds.iter().any(|kinds| kinds.contains(&model.kind(piece)))
            {
                self.scene.from = CellSet::single(piece.anchor);
                let targets = self.evaluator.cells(targets, &self.scene).minus(model.walls());
                for anchor in targets.cells().filter(|&anchor| anchor != piece.anchor) {
                    let (removed, added) =
                        (smallvec![piece], smallvec![Placement { anchor, ..piece }]);
                    let jump = Grounded { removed, added, needs: smallvec![anchor], cost: 0 };
                    self.priced(jump, rule, None).map(&mut found);
                }
            }
        }
    }

    /// A transition at one origin, if the walls and the rules allow it there.
    pub fn transition(&mut self, index: usize, origin: Offset) -> Option<Grounded> {
        let model = self.model;
        let transition = &model.mechanics.transitions[index];
        let open = |at: Offset| {
            model.size().cell(origin + at).filter(|&cell| !model.walls().contains(cell))
        };
        let mut grounded = Grounded {
            removed: Placements::new(),
            added: Placements::new(),
            needs: SmallVec::new(),
            cost: 0,
        };
        for &need in &transition.needs {
            grounded.needs.push(open(need)?);
        }
        let sides =
            [(&transition.removes, &mut grounded.removed), (&transition.adds, &mut grounded.added)];
        for (parts, pieces) in sides {
            for &Part { form, at } in parts {
                pieces.push(Placement { anchor: open(at)?, form });
            }
        }
        let step = match (transition.motion, model.logic.moves[transition.rule].gait()) {
            (Motion::Step(by), gait) if gait != Gait::Wander => Some(by),
            _ => None,
        };
        self.priced(grounded, transition.rule, step)
    }

    fn priced(
        &mut self,
        mut found: Grounded,
        rule: usize,
        step: Option<Offset>,
    ) -> Option<Grounded> {
        let (model, scene, evaluator) = (self.model, &mut self.scene, &self.evaluator);
        let rule = &model.logic.moves[rule];
        if !rule.reads.is_empty() || !self.move_prunes.is_empty() {
            (scene.from, scene.to) = (model.covered(&found.removed), model.covered(&found.added));
            scene.entered = scene.to.minus(&scene.from);
            let onward = |by: Offset| evaluator.shift(&scene.to, by.row.into(), by.column.into());
            scene.ahead = step.map(onward).unwrap_or_default();
        }
        let is_barred = |piece: &Placement| {
            self.barred.iter().any(|(kinds, region)| {
                kinds.contains(&model.kind(*piece)) && region.contains(piece.anchor)
            })
        };
        let allowed = evaluator.holds(&rule.when, scene)
            && !found.added.iter().any(is_barred)
            && !self.move_prunes.iter().any(|prune| evaluator.holds(prune, scene));
        found.cost = evaluator.number(&rule.cost, scene) as u64;
        allowed.then_some(found)
    }

    /// Whether no predicate prunes the state. It becomes the one that [`Self::holds`] sees.
    pub fn admits(&mut self, pieces: impl Iterator<Item = (FormId, Cell)>) -> bool {
        let scene = &mut self.scene;
        scene.kinds.clear();
        scene.kinds.resize(self.model.logic.kinds.len(), CellSet::default());
        scene.pieces.clear();
        for (form, cell) in pieces {
            let kind = self.model.mechanics.form(form).kind;
            scene.kinds[kind].insert(cell);
            scene.pieces.push((kind, CellSet::single(cell)));
        }
        !self.state_prunes.iter().any(|prune| self.holds(prune))
    }

    pub fn holds(&self, condition: &Truth) -> bool {
        self.evaluator.holds(condition, &self.scene)
    }
}

impl Demand {
    /// The demand that a condition amounts to while no piece comes or goes.
    pub fn of(model: &Model, condition: &Truth) -> Option<Self> {
        let tally = Tally::of(condition)?;
        let Cells::Kinds(kinds) = tally.subject.clone() else { return None };
        let pieces = model.pieces.iter().filter(|&&p| kinds.contains(&model.kind(p))).count();
        let everywhere = || model.size().everywhere();
        let region = tally.region.map_or_else(everywhere, |id| model.fixed[id].clone());
        let (low, high) = tally.bounds(model);
        let (region, least) = if high >= (pieces as i64).min(region.count().into()) {
            (region, low.max(0))
        } else if low <= 0 {
            (everywhere().minus(&region), (pieces as i64).saturating_sub(high))
        } else {
            return None;
        };
        Some(Self { kinds, region, least: least as usize, pieces })
    }
}

/// Whether a condition looks at the pieces of a kind.
pub(super) fn mentions(condition: &Truth, kind: KindId) -> bool {
    let mut found = false;
    condition.as_term().walk(&mut |term| {
        found |= match term {
            TermRef::Cells(Cells::Kinds(kinds)) => kinds.contains(&kind),
            TermRef::Number(Number::SumOverPieces(over)) => over.kinds.contains(&kind),
            TermRef::Truth(Truth::AnyPiece(over)) => over.kinds.contains(&kind),
            _ => false,
        }
    });
    found
}
