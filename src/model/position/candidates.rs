//! The moves that the pieces and walls allow, before any clause or prune rule is asked.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use smallvec::{SmallVec, smallvec};

use super::Position;
use crate::board::{Bits, Cell, CellSet, Offset};
use crate::model::{Action, Cells, Gait, Model, Motion, Move, Part, Placement};
use crate::model::{Placements, Transition};

impl Position<'_> {
    /// Piece by piece in reading order, then the moves that start from no piece.
    pub fn candidates(&mut self) -> Vec<Move> {
        let mut all = Vec::new();
        self.for_each_candidate(None, &mut |candidate| all.push(candidate));
        all
    }

    /// If a piece is `wanted`, candidates that do not add it may be left out.
    pub fn for_each_candidate(&mut self, wanted: Option<Placement>, found: &mut dyn FnMut(Move)) {
        self.find(Scope { wanted, ..Scope::default() }, found);
    }

    /// The candidates of one rule, if it is given, and perhaps some others.
    pub fn for_each_candidate_of(&mut self, rule: Option<usize>, found: &mut dyn FnMut(Move)) {
        self.find(Scope { rule, ..Scope::default() }, found);
    }

    /// Those whose actions could remove and add exactly these pieces, apart from any that they put
    /// back, and perhaps some others. It looks only near them, however many pieces there are.
    pub fn for_each_candidate_like(
        &mut self,
        rule: Option<usize>,
        removed: &[Placement],
        added: &[Placement],
        found: &mut dyn FnMut(Move),
    ) {
        let model = self.model;
        let is_still = Some(removed.is_empty() && added.is_empty());
        let is_small = self.pieces.len() <= FEW_PIECES && model.mechanics.arising.is_empty();
        let around = |piece: &Placement, offsets: &[Offset]| {
            let origin = |&at: &Offset| model.geometry().beyond(piece.anchor, -at);
            let mut origins: Origins = offsets.iter().rev().filter_map(origin).collect();
            // On a wrapped board they come out of order, and some come twice.
            origins.sort_unstable();
            origins.dedup();
            origins
        };
        let index = (!is_small).then(|| self.index.get_or_insert_with(|| Index::of(&model)));
        let origins = index.and_then(|index| match (removed.first(), added.first()) {
            (Some(piece), _) => Some(around(piece, &index.removes_at)),
            (None, Some(piece)) => Some(around(piece, &index.adds_at)),
            (None, None) => (!index.may_leave_all_in_place).then(Origins::new),
        });
        self.find(Scope { rule, wanted: added.first().copied(), origins, is_still }, found);
    }

    fn find(&mut self, scope: Scope, found: &mut dyn FnMut(Move)) {
        let (model, Scope { rule, wanted, origins, is_still }) = (self.model, scope);
        let rules = rule.map_or(0..model.logic.moves.len(), |rule| rule..rule + 1);
        let rules = rules.map(|rule| (rule, &model.logic.moves[rule]));
        let targets = rules.clone().filter_map(|(_, written)| written.action.targets());
        self.refresh(targets.map(Cells::reads).collect());
        let (pieces, nothing) = (&self.pieces[..], CellSet::default());
        // A lone piece is never in its own way.
        let occupied = if pieces.len() == 1 && model.mechanics.arising.is_empty() {
            &nothing
        } else {
            self.occupied.get_or_insert_with(|| model.covered(pieces))
        };
        let anchored = |&origin: &Cell| {
            Some(pieces[pieces.binary_search_by_key(&origin, |piece| piece.anchor).ok()?])
        };
        let near: Option<SmallVec<[_; 4]>> =
            origins.as_ref().map(|origins| origins.iter().filter_map(anchored).collect());
        let movers = near.as_deref().unwrap_or(pieces);
        let vacated = CellSet::default();
        let mut finder = Finder { model, pieces, occupied, vacated, wanted, found };
        for &piece in movers {
            finder.leaving(piece);
        }
        for &index in &model.mechanics.arising {
            match &origins {
                Some(origins) => origins.iter().for_each(|&origin| finder.once(index, origin)),
                None => (0..model.size().area()).for_each(|origin| finder.once(index, origin)),
            }
        }
        for (rule, written) in rules {
            match &written.action {
                Action::Jump { kinds, targets } if is_still != Some(true) => {
                    let jumps = |piece: &&Placement| {
                        kinds.iter().any(|kinds| kinds.contains(&model.kind(**piece)))
                    };
                    for &piece in movers.iter().filter(jumps) {
                        self.scene.from = CellSet::single(piece.anchor);
                        finder.jumps(rule, piece, &self.evaluator.cells(targets, &self.scene));
                    }
                }
                Action::Pick(targets) if is_still != Some(false) => {
                    for cell in self.evaluator.cells(targets, &self.scene).cells() {
                        let pick = Move { rule, origin: Some(cell), ..Move::default() };
                        finder.offer(pick, std::iter::once(cell));
                    }
                }
                Action::Stay => (finder.found)(Move { rule, ..Move::default() }),
                _ => {}
            }
        }
    }
}

/// Trying this many takes less time than making an [`Index`].
const FEW_PIECES: usize = 4;

/// In reading order.
type Origins = SmallVec<[Cell; 4]>;

/// Which candidates are looked for.
#[derive(Default)]
struct Scope {
    rule: Option<usize>,
    wanted: Option<Placement>,
    /// Where they may have their origins, if that is known.
    origins: Option<Origins>,
    /// Whether they must leave every piece where it is, if that is known.
    is_still: Option<bool>,
}

/// Where the pieces that any move changes can lie from its origin.
pub(super) struct Index {
    /// Both sorted.
    removes_at: Vec<Offset>,
    adds_at: Vec<Offset>,
    /// Whether a transition, or a wander, can end with the pieces as they were.
    may_leave_all_in_place: bool,
}

impl Index {
    fn of(model: &Model) -> Self {
        let transitions = &model.mechanics.transitions;
        let offsets = |side: fn(&Transition) -> &[Part]| {
            // A jump is no transition, and starts from its piece.
            let all = transitions.iter().flat_map(side).map(|part| part.at).chain([Offset::ZERO]);
            all.collect::<BTreeSet<_>>().into_iter().collect()
        };
        let may_return = |it: &Transition| {
            it.removes == it.adds || model.logic.moves[it.rule].gait() == Gait::Wander
        };
        Self {
            removes_at: offsets(|it| &it.removes),
            adds_at: offsets(|it| if it.motion == Motion::Picture { &it.adds } else { &[] }),
            may_leave_all_in_place: model.logic.wraps || transitions.iter().any(may_return),
        }
    }
}

struct Finder<'a> {
    model: Model<'a>,
    pieces: &'a [Placement],
    occupied: &'a CellSet,
    /// The cells that a piece on its way has left, and may cross again.
    vacated: CellSet,
    wanted: Option<Placement>,
    found: &'a mut dyn FnMut(Move),
}

impl Finder<'_> {
    fn is_free(&self, cell: Cell) -> bool {
        !self.model.walls().contains(cell)
            && (!self.occupied.contains(cell) || self.vacated.contains(cell))
    }

    /// The pieces that a transition adds, if the cells that it needs are free and no fence stops it.
    fn landing(&self, index: usize, origin: Offset) -> Option<Placements> {
        let (geometry, transition) =
            (self.model.geometry(), &self.model.mechanics.transitions[index]);
        let is_free =
            |&need: &Offset| geometry.cell(origin + need).is_some_and(|c| self.is_free(c));
        let fits = transition.needs.iter().all(is_free) && self.model.lets_pass(transition, origin);
        fits.then(|| self.placed(&transition.adds, origin))?
    }

    fn placed(&self, parts: &[Part], origin: Offset) -> Option<Placements> {
        let mut pieces = Placements::new();
        for part in parts {
            let anchor = self.model.geometry().cell(origin + part.at)?;
            pieces.push(Placement { anchor, form: part.form });
        }
        pieces.sort_unstable();
        Some(pieces)
    }

    /// Passes on a move whose pieces stood on `stood`, in that order.
    fn offer(&mut self, mut candidate: Move, stood: impl Iterator<Item = Cell>) {
        if self.model.logic.tracks.entered {
            // Two sets, since one would span the whole length of a jump.
            let (from, mut seen) = (self.model.covered(&candidate.removed), CellSet::default());
            for cell in stood {
                if !from.contains(cell) && !seen.contains(cell) {
                    seen.insert(cell);
                    candidate.entered.push(cell);
                }
            }
        }
        (self.found)(candidate);
    }

    fn offer_transition(
        &mut self,
        index: usize,
        origin: Cell,
        sides: [Placements; 2],
        stood: &[Placement],
    ) {
        let model = self.model;
        let [removed, added] = sides;
        let rule = model.mechanics.transitions[index].rule;
        let (transition, origin) = (Some(index), Some(origin));
        let candidate = Move { rule, transition, origin, removed, added, ..Move::default() };
        self.offer(candidate, stood.iter().flat_map(|&piece| model.cells(piece)));
    }

    fn leaving(&mut self, piece: Placement) {
        let Model { logic, mechanics, .. } = self.model;
        let rule_of = |index: usize| mechanics.transitions[index].rule;
        for indices in
            mechanics.leaving[piece.form as usize].chunk_by(|&a, &b| rule_of(a) == rule_of(b))
        {
            let gait = logic.moves[rule_of(indices[0])].gait();
            if gait == Gait::Step {
                for &index in indices {
                    self.once(index, piece.anchor);
                }
                continue;
            }
            self.vacated = self.model.cells(piece).collect();
            if gait == Gait::Wander {
                self.wander(indices, piece);
            } else {
                for &index in indices {
                    self.slide(index, piece, gait);
                }
            }
            self.vacated = CellSet::default();
        }
    }

    fn once(&mut self, index: usize, origin: Cell) {
        let (model, transition) = (self.model, &self.model.mechanics.transitions[index]);
        let at = model.size().position(origin);
        let adds = |wanted: Placement| {
            let lands = |part: &Part| model.geometry().cell(at + part.at) == Some(wanted.anchor);
            transition.adds.iter().any(|part| part.form == wanted.form && lands(part))
        };
        if !self.wanted.is_none_or(adds) {
            return;
        }
        if let Some(added) = self.landing(index, at)
            && let Some(removed) = self.placed(&transition.removes, at)
            && removed.iter().all(|piece| self.pieces.binary_search(piece).is_ok())
        {
            self.offer_transition(index, origin, [removed, added.clone()], &added);
        }
    }

    fn step(&self, index: usize, piece: Placement) -> Option<Placement> {
        self.landing(index, self.model.size().position(piece.anchor)).map(|added| added[0])
    }

    fn slide(&mut self, index: usize, piece: Placement, gait: Gait) {
        // On a wrapped board it ends before it comes round to its start.
        let next = |&at: &Placement| self.step(index, at).filter(|&next| next != piece);
        let stops: Vec<_> = std::iter::successors(Some(piece), next).collect();
        let first = if gait == Gait::Slide { 1 } else { (stops.len() - 1).max(1) };
        let wanted = self.wanted;
        for last in
            (first..stops.len()).filter(|&last| wanted.is_none_or(|piece| piece == stops[last]))
        {
            let sides = [smallvec![piece], smallvec![stops[last]]];
            self.offer_transition(index, stops[last - 1].anchor, sides, &stops[1..=last]);
        }
    }

    /// A wander may end where it began: with `set`, that is still a move.
    fn wander(&mut self, indices: &[usize], piece: Placement) {
        let mut reached = IndexSet::<Placement, foldhash::fast::FixedState>::default();
        let (mut from, mut done) = (Some(piece), 0);
        while let Some(at) = from {
            for &index in indices {
                if let Some(next) = self.step(index, at)
                    && reached.insert(next)
                {
                    let sides = [smallvec![piece], smallvec![next]];
                    self.offer_transition(index, at.anchor, sides, &[]);
                }
            }
            from = reached.get_index(done).copied();
            done += 1;
        }
    }

    fn jumps(&mut self, rule: usize, piece: Placement, targets: &CellSet) {
        let only = self.wanted.map(|piece| targets.intersection(&CellSet::single(piece.anchor)));
        for anchor in only.as_ref().unwrap_or(targets).cells() {
            if anchor != piece.anchor && self.is_free(anchor) {
                let (removed, added) = (smallvec![piece], smallvec![Placement { anchor, ..piece }]);
                let jump = Move { rule, removed, added, ..Move::default() };
                self.offer(jump, std::iter::once(anchor));
            }
        }
    }
}
