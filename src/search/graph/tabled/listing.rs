//! Lists every move that could ever be made, by the facts that it needs and those that it changes.
//!
//! Clauses are judged here, once, for each value of the numbers that they read. A slide is listed
//! for each length, and a wander for each way that needs no more free cells than there are.

use std::slice::from_ref;

use super::condition::numbers_read;
use super::facts::{Facts, Mask};
use crate::board::{Bits, Offset};
use crate::model::{Action, Cells, Gait, Model, MoveRule, Placement, Reads, Term, VarSlot};
use crate::search::graph::referee::{Candidate, Changes, Referee};
use crate::search::graph::stride::Stride;

const MOST_MOVES: usize = 2048;
/// The most cases that are looked at, whether or not they turn out to be moves.
const MOST_CASES: usize = 8 * MOST_MOVES;

#[derive(Clone, Copy)]
pub(super) struct Listed {
    pub needs: Mask,
    pub bars: Mask,
    pub toggles: Mask,
    pub cost: u64,
    pub rule: usize,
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

/// What may be read by a term that is judged beforehand.
pub(super) const FORESEEABLE: Reads = Reads::MOVE.union(Reads::NUMBER_VARS).union(Reads::GLYPHS);

/// Whether the rule's moves depend on the state only through free cells and numbers.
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
    let has_fixed_ends = match rule.gait() {
        Gait::Step | Gait::Slide => true,
        Gait::Wander => rule.set.is_empty(),
        Gait::SlideUntilBlocked => false,
    };
    has_fixed_ends
        && foresees(rule.when.reads() | rule.cost.reads())
        && rule.set.iter().all(assignment)
}

pub(super) struct Lister<'a, 'm> {
    pub model: &'a Model<'m>,
    pub facts: &'a Facts,
    pub strides: &'a [Stride],
    pub referee: &'a mut dyn Referee,
    /// The prune rules to judge, and the facts that the others forbid.
    pub prunes: &'a [usize],
    pub forbidden: Mask,
}

/// The list so far.
#[derive(Default)]
struct Draft {
    moves: Vec<Listed>,
    cases: usize,
    /// For each rule, the numbers that matter to it, and whether it has anything to judge.
    rules: Vec<(Vec<usize>, bool)>,
    changes: Changes,
}

impl Lister<'_, '_> {
    /// `None` if there are too many.
    pub fn list(&mut self) -> Option<Vec<Listed>> {
        let (model, logic) = (self.model, self.model.logic);
        let rules = logic.moves.iter().map(|rule| self.matters(rule)).collect();
        let mut draft = Draft { rules, moves: Vec::with_capacity(512), ..Draft::default() };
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
                for &anchor in targets.iter().filter(|&&cell| cell != piece.anchor) {
                    let (removed, added) = (from_ref(&piece), &[Placement { anchor, ..piece }]);
                    let jump =
                        Candidate { rule, removed, added, stood: added, ..Candidate::default() };
                    self.add(&mut draft, &jump, Mask::single(anchor), None)?;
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
                    None,
                )?;
            }
        }
        Some(draft.moves)
    }

    fn matters(&self, rule: &MoveRule) -> (Vec<usize>, bool) {
        let logic = self.model.logic;
        let clauses = [rule.when.as_term(), rule.cost.as_term()].into_iter();
        let values = rule.set.iter().map(|(_, term)| term.as_term());
        let prunes = self.prunes.iter().map(|&index| logic.prunes[index].condition.as_term());
        let mut numbers = numbers_read(clauses.chain(values).chain(prunes));
        for (var, _) in &rule.set {
            if let VarSlot::Number { index, .. } | VarSlot::Truth { index } = logic.vars[*var].slot
                && !numbers.contains(&index)
            {
                numbers.push(index);
            }
        }
        (numbers, rule.plain_cost().is_none() || !self.prunes.is_empty())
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
            picked: None,
            heading: stride.heading,
        };
        self.add(draft, &candidate, cells(stride.needs(origin)), None)
    }

    fn slides(
        &mut self,
        draft: &mut Draft,
        index: usize,
        piece: Placement,
        room: u32,
    ) -> Option<()> {
        let (stride, own) = (&self.strides[index], cells(self.model.cells(piece)));
        let (mut now, mut free) = (piece, Mask::default());
        let mut stood = smallvec::SmallVec::<[Placement; 16]>::new();
        while stride.fits(self.model, now.anchor) {
            free |= cells(stride.needs(now.anchor)) - own;
            if free.count() > room {
                break;
            }
            now = stride.stepped(now);
            stood.push(now);
            let (rule, removed, added, heading) =
                (stride.rule, from_ref(&piece), from_ref(&now), stride.heading);
            let journey = self.journey(piece, now, heading.map(|by| (index, by)));
            self.add(
                draft,
                &Candidate { rule, removed, added, stood: &stood, picked: None, heading },
                free,
                journey,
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
        let own = cells(self.model.cells(piece));
        let mut ways = smallvec::SmallVec::<[_; 16]>::from_elem((piece, Mask::default()), 1);
        let mut done = 0;
        while let Some(&(now, so_far)) = ways.get(done) {
            done += 1;
            for stride in bundle.iter().map(|&index| &self.strides[index]) {
                if !stride.fits(self.model, now.anchor) {
                    continue;
                }
                let (next, free) =
                    (stride.stepped(now), so_far | (cells(stride.needs(now.anchor)) - own));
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
            if ways.len() > MOST_MOVES / 8 {
                return None;
            }
        }
        Some(())
    }

    fn journey(
        &self,
        from: Placement,
        to: Placement,
        line: Option<(usize, Offset)>,
    ) -> Option<Journey> {
        Some(Journey { from: self.facts.of_piece(from)?, to: self.facts.of_piece(to)?, line })
    }

    fn add(
        &mut self,
        draft: &mut Draft,
        candidate: &Candidate,
        free: Mask,
        journey: Option<Journey>,
    ) -> Option<()> {
        let (facts, rule) = (self.facts, candidate.rule);
        let (Some(needs), Some(gives)) =
            (facts.of_pieces(candidate.removed), facts.of_pieces(candidate.added))
        else {
            return Some(());
        };
        let bars =
            free.cells().fold(Mask::default(), |all, cell| all | facts.covering[cell as usize]);
        let cost = self.model.logic.moves[rule].cost_range.0;
        let plain = Listed { needs, bars, toggles: needs ^ gives, cost, rule, journey };
        let Draft { moves, cases, rules, changes } = draft;
        let (numbers, is_judged) = &rules[rule];
        if (needs | gives).meets(&self.forbidden) {
            return Some(());
        } else if !is_judged {
            moves.extend(Some(plain).filter(|_| needs != gives));
            return (moves.len() <= MOST_MOVES).then_some(());
        }
        numbers.iter().for_each(|&index| self.referee.numbers()[index] = facts.numbers[index].1);
        loop {
            if let Ok(cost) = self.referee.judge(candidate, self.prunes, changes) {
                moves.push(self.with_vars(
                    Listed { cost, journey: None, ..plain },
                    numbers,
                    changes,
                )?);
            }
            *cases += 1;
            if moves.len() > MOST_MOVES || *cases > MOST_CASES {
                return None;
            }
            // On to the next combination of values, as an odometer turns.
            let values = self.referee.numbers();
            let turns_over = |&index: &usize| {
                let (_, low, high) = facts.numbers[index];
                values[index] = if values[index] == high { low } else { values[index] + 1 };
                values[index] == low
            };
            if numbers.iter().all(turns_over) {
                return Some(());
            }
        }
    }

    fn with_vars(
        &mut self,
        mut listed: Listed,
        numbers: &[usize],
        changes: &Changes,
    ) -> Option<Listed> {
        let (facts, values) = (self.facts, self.referee.numbers());
        numbers
            .iter()
            .for_each(|&index| listed.needs.insert(facts.of_number(index, values[index])));
        for &(index, value) in &changes.numbers {
            listed.toggles.insert(facts.of_number(index, values[index]));
            listed.toggles.insert(facts.of_number(index, value));
        }
        for &(set, cell) in &changes.toggles {
            listed.toggles.insert(facts.of_cell(set, cell)?);
        }
        Some(listed)
    }
}

#[inline]
fn cells(cells: impl Iterator<Item = u32>) -> Mask {
    cells.fold(Mask::default(), |all, cell| all | Mask::single(cell))
}
