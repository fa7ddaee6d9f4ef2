//! Lists every move that could ever be made, by the facts that it needs and those that it changes.
//!
//! Clauses are judged here, once, for each setting of the dial. A slide is listed
//! for each length, and a wander for each way that needs no more free cells than there are.

use std::slice::from_ref;

use indexmap::IndexSet;

use super::dial::{REFUSED, Turn};
use super::facts::{Facts, Mask};
use super::guards::{Case, Guard};
use crate::board::{Bits, Offset};
use crate::model::{Action, Cells, Gait, Model, MoveRule, Placement, Reads, Term, VarSlot};
use crate::search::graph::referee::{Candidate, Changes, Referee};
use crate::search::graph::stride::Stride;

/// The most moves in a list; a longer one pays only where there are many pieces to arrange.
const MOST_MOVES: [usize; 2] = [2048, 8192];
const MANY_PIECES: usize = 6;
/// The most ways of one piece's wander, and the most work in judging clauses.
const MOST_WAYS: usize = 512;
const MOST_CASES: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Listed {
    pub needs: Mask,
    pub bars: Mask,
    pub toggles: Mask,
    pub cost: u64,
    pub rule: usize,
    /// An index into the turns. The first leaves the dial as it is.
    pub turn: usize,
    /// An index into the guards.
    pub guard: Option<usize>,
    pub journey: Option<Journey>,
}

/// A slide or a wander by a rule without clauses.
#[derive(Clone, Copy)]
pub(super) struct Journey {
    /// The facts of the piece before and after.
    pub from: u32,
    pub to: u32,
    /// For a slide, its transition and direction.
    pub line: Option<(usize, Offset)>,
}

/// How a slide or a wander ends.
#[derive(Clone, Copy)]
enum Ending {
    /// There is none, or the grid and the walls stop it.
    Fixed,
    Chosen(Option<Journey>),
    /// One of these placements must be in its way.
    StoppedBy(Mask),
}

/// What may be read by a term that is judged beforehand.
pub(super) const FORESEEABLE: Reads = Reads::MOVE.union(Reads::NUMBER_VARS).union(Reads::GLYPHS);

/// Whether what the rule's moves cost and do depends on the state only through numbers.
pub(super) fn is_foreseeable(rule: &MoveRule, model: &Model) -> bool {
    let foresees = |reads| FORESEEABLE.contains(reads);
    let assignment = |(var, term): &(usize, Term)| match (model.logic.vars[*var].slot, term) {
        // Such a move toggles the same cells whatever the var holds.
        (VarSlot::Cells { index }, Term::Cells(Cells::Xor(parts))) => {
            parts.iter().filter(|part| !foresees(part.reads())).eq([&Cells::Var(index)])
        }
        (VarSlot::Cells { .. }, _) => false,
        _ => foresees(term.as_term().reads()),
    };
    let may_go_nowhere = rule.gait() == Gait::Wander && !rule.set.is_empty();
    !may_go_nowhere && foresees(rule.cost.reads()) && rule.set.iter().all(assignment)
}

pub(super) struct Lister<'a, 'm> {
    pub model: &'a Model<'m>,
    pub facts: &'a Facts,
    pub strides: &'a [Stride],
    pub referee: &'a mut dyn Referee,
    /// The prune rules to judge, and the facts that the others forbid.
    pub prunes: &'a [usize],
    pub forbidden: Mask,
    /// Whether some prune rule must judge every move in its state.
    pub guards_all: bool,
}

/// What a candidate comes to at some settings: its cost, the cells that it toggles, and its turn.
type Outcomes = smallvec::SmallVec<[(u64, Mask, usize); 1]>;

#[derive(Default)]
pub(super) struct Draft {
    pub moves: Vec<Listed>,
    pub guards: Vec<Guard>,
    pub turns: IndexSet<Turn, foldhash::fast::FixedState>,
    cases: usize,
    /// For each rule, the outcomes of every candidate that moves a piece, if they are all alike.
    alike: Vec<Option<Outcomes>>,
    changes: Changes,
}

impl Lister<'_, '_> {
    /// `None` if there are too many.
    pub fn list(&mut self) -> Option<Draft> {
        let (model, logic) = (self.model, self.model.logic);
        let mut draft = Draft {
            alike: vec![None; logic.moves.len()],
            moves: Vec::with_capacity(512),
            ..Draft::default()
        };
        draft.turns.insert((0..self.facts.dial.settings as u16).collect());
        let (room, mut targets) = (self.most_free_cells(), Vec::new());
        let rule_of = |index: usize| self.strides[index].rule;
        for &piece in &self.facts.pieces {
            for bundle in model.mechanics.leaving[piece.form as usize]
                .chunk_by(|&a, &b| rule_of(a) == rule_of(b))
            {
                match logic.moves[rule_of(bundle[0])].gait() {
                    Gait::Wander => self.wanders(&mut draft, bundle, piece, room)?,
                    Gait::Step => bundle
                        .iter()
                        .try_for_each(|&index| self.once(&mut draft, index, piece.anchor))?,
                    _ => bundle
                        .iter()
                        .try_for_each(|&index| self.slides(&mut draft, index, piece, room))?,
                }
            }
            for (rule, written) in logic.moves.iter().enumerate() {
                let Some(cells) = written.action.jump_of(model.kind(piece)) else { continue };
                self.referee.targets(cells, Some(piece.anchor), &mut targets);
                for &anchor in targets
                    .iter()
                    .filter(|&&cell| cell != piece.anchor && !model.walls().contains(cell))
                {
                    let (removed, added) = (from_ref(&piece), &[Placement { anchor, ..piece }]);
                    let jump =
                        Candidate { rule, removed, added, stood: added, ..Candidate::default() };
                    self.add(
                        &mut draft,
                        &jump,
                        self.facts.open_cells([anchor].into_iter()),
                        Ending::Fixed,
                    )?;
                }
            }
        }
        for &index in &model.mechanics.arising {
            (0..model.size().area()).try_for_each(|origin| self.once(&mut draft, index, origin))?;
        }
        for (rule, written) in logic.moves.iter().enumerate() {
            let mut picks = Vec::new();
            match &written.action {
                Action::Pick(cells) => {
                    self.referee.targets(cells, None, &mut targets);
                    picks.extend(targets.iter().copied().map(Some));
                }
                Action::Stay => picks.push(None),
                _ => {}
            }
            for picked in picks {
                self.add(
                    &mut draft,
                    &Candidate { rule, picked, ..Candidate::default() },
                    Mask::default(),
                    Ending::Fixed,
                )?;
            }
        }
        Some(draft)
    }

    /// No state has more.
    fn most_free_cells(&self) -> u32 {
        let Model { mechanics, .. } = self.model;
        let area = |parts: &[crate::model::Part]| {
            parts.iter().map(|part| mechanics.form(part.form).shape.area()).sum::<usize>()
        };
        let frees =
            mechanics.transitions.iter().any(|change| area(&change.adds) < area(&change.removes));
        let covered =
            self.model.pieces.iter().map(|&piece| self.model.shape(piece).area() as u32).sum();
        self.model.size().area() - self.model.walls().count() - if frees { 0 } else { covered }
    }

    fn once(&mut self, draft: &mut Draft, index: usize, origin: u32) -> Option<()> {
        let stride = &self.strides[index];
        if !stride.fits(self.model, origin) {
            return Some(());
        }
        let [removed, added] = &stride.sides(origin);
        let candidate = Candidate {
            rule: stride.rule,
            removed,
            added,
            stood: added,
            heading: stride.heading,
            ..Candidate::default()
        };
        self.add(draft, &candidate, self.facts.open_cells(stride.needs(origin)), Ending::Fixed)
    }

    fn slides(
        &mut self,
        draft: &mut Draft,
        index: usize,
        piece: Placement,
        room: u32,
    ) -> Option<()> {
        let (stride, own) = (&self.strides[index], self.facts.open_cells(self.model.cells(piece)));
        let (mut now, mut free) = (piece, Mask::default());
        let mut stood = smallvec::SmallVec::<[Placement; 16]>::new();
        while stride.fits(self.model, now.anchor) {
            free |= self.facts.open_cells(stride.needs(now.anchor)) - own;
            if free.count() > room {
                break;
            }
            now = stride.stepped(now);
            stood.push(now);
            let (rule, removed, added, heading) =
                (stride.rule, from_ref(&piece), from_ref(&now), stride.heading);
            let ending = if self.model.logic.moves[rule].gait() == Gait::Slide {
                self.journey(piece, now, heading.map(|by| (index, by)))
            } else if stride.fits(self.model, now.anchor) {
                let beyond = self.facts.open_cells(stride.needs(now.anchor)) - own;
                Ending::StoppedBy(self.facts.covering_any(beyond))
            } else {
                Ending::Fixed
            };
            self.add(
                draft,
                &Candidate { rule, removed, added, stood: &stood, heading, ..Candidate::default() },
                free,
                ending,
            )?;
        }
        Some(())
    }

    /// A way is left out if another to the same place needs only some of its cells.
    fn wanders(
        &mut self,
        draft: &mut Draft,
        bundle: &[usize],
        piece: Placement,
        room: u32,
    ) -> Option<()> {
        let own = self.facts.open_cells(self.model.cells(piece));
        let mut ways = smallvec::SmallVec::<[_; 16]>::from_elem((piece, Mask::default()), 1);
        let mut done = 0;
        while let Some(&(now, so_far)) = ways.get(done) {
            done += 1;
            for stride in bundle.iter().map(|&index| &self.strides[index]) {
                if !stride.fits(self.model, now.anchor) {
                    continue;
                }
                let (next, free) = (
                    stride.stepped(now),
                    so_far | (self.facts.open_cells(stride.needs(now.anchor)) - own),
                );
                if free.count() <= room
                    && !ways.iter().any(|(end, needed)| *end == next && needed.is_subset(&free))
                {
                    ways.push((next, free));
                    let (removed, added) = (from_ref(&piece), from_ref(&next));
                    let candidate =
                        Candidate { rule: stride.rule, removed, added, ..Candidate::default() };
                    self.add(draft, &candidate, free, self.journey(piece, next, None))?;
                }
            }
            if ways.len() > MOST_WAYS {
                return None;
            }
        }
        Some(())
    }

    fn journey(&self, from: Placement, to: Placement, line: Option<(usize, Offset)>) -> Ending {
        let ends = self.facts.of_piece(from).zip(self.facts.of_piece(to));
        Ending::Chosen(ends.map(|(from, to)| Journey { from, to, line }))
    }

    fn add(
        &mut self,
        draft: &mut Draft,
        candidate: &Candidate,
        free: Mask,
        ending: Ending,
    ) -> Option<()> {
        let (facts, rule) = (self.facts, candidate.rule);
        let (Some(needs), Some(gives)) =
            (facts.of_pieces(candidate.removed), facts.of_pieces(candidate.added))
        else {
            return Some(());
        };
        let bars = facts.covering_any(free);
        let (journey, stoppers) = match ending {
            _ if (needs | gives).meets(&self.forbidden) => return Some(()),
            Ending::StoppedBy(stoppers) if stoppers.is_empty() => return Some(()),
            Ending::StoppedBy(stoppers) => (None, stoppers),
            Ending::Chosen(journey) if !self.guards_all => (journey, Mask::default()),
            _ => (None, Mask::default()),
        };
        let written = &self.model.logic.moves[rule];
        let case = (!FORESEEABLE.contains(written.when.reads()) || self.guards_all)
            .then(|| Case::of(candidate));
        let candidate = &Candidate { skips_when: case.is_some(), ..*candidate };
        let guard = (case.is_some() || !stoppers.is_empty()).then(|| {
            draft.guards.push(Guard { stoppers, case });
            draft.guards.len() - 1
        });
        let plain_cost = written.plain_cost().filter(|_| self.prunes.is_empty());
        let listed = |cost, cells: Mask, turn, journey| Listed {
            needs,
            bars,
            toggles: needs ^ gives ^ cells,
            cost,
            rule,
            turn,
            guard,
            journey,
        };
        match plain_cost {
            Some(_) if needs == gives => {}
            Some(cost) => draft.moves.push(listed(cost, Mask::default(), 0, journey)),
            None => {
                for (cost, cells, turn) in self.outcomes(draft, candidate)? {
                    draft.moves.push(listed(cost, cells, turn, None));
                }
            }
        }
        (draft.moves.len() <= MOST_MOVES[usize::from(self.model.pieces.len() >= MANY_PIECES)])
            .then_some(())
    }

    fn outcomes(&mut self, draft: &mut Draft, candidate: &Candidate) -> Option<Outcomes> {
        let (logic, dial) = (self.model.logic, &self.facts.dial);
        let rule = &logic.moves[candidate.rule];
        let reads =
            self.prunes.iter().fold(rule.reads, |all, &index| all | logic.prunes[index].reads);
        let is_like_others = candidate.removed != candidate.added && !reads.intersects(Reads::MOVE);
        if let (true, Some(known)) = (is_like_others, &draft.alike[candidate.rule]) {
            return Some(known.clone());
        }
        let uses_dial = reads.contains(Reads::NUMBER_VARS)
            || rule.set.iter().any(|(var, _)| logic.vars[*var].slot.range().is_some());
        let settings = if uses_dial { dial.settings } else { 1 };
        let mut turns = indexmap::IndexMap::<_, Turn, foldhash::fast::FixedState>::default();
        for setting in 0..settings {
            dial.write(setting, self.referee.numbers());
            let Ok(cost) = self.referee.judge(candidate, self.prunes, &mut draft.changes) else {
                continue;
            };
            let numbers = self.referee.numbers();
            draft.changes.numbers.iter().for_each(|&(index, value)| numbers[index] = value);
            let mut toggled =
                draft.changes.toggles.iter().map(|&(set, cell)| self.facts.of_cell(set, cell));
            let cells =
                toggled.try_fold(Mask::default(), |all, fact| Some(all | Mask::single(fact?)))?;
            let turn = turns.entry((cost, cells)).or_insert_with(|| {
                draft.cases += settings / 8;
                vec![REFUSED; settings]
            });
            turn[setting] = dial.setting(numbers);
        }
        draft.cases += settings;
        let outcome = |((cost, cells), turn)| {
            (cost, cells, if uses_dial { draft.turns.insert_full(turn).0 } else { 0 })
        };
        let outcomes: Outcomes = turns.into_iter().map(outcome).collect();
        if is_like_others {
            draft.alike[candidate.rule] = Some(outcomes.clone());
        }
        (draft.cases <= MOST_CASES).then_some(outcomes)
    }
}
