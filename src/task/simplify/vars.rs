//! Drops the vars that never change, and the parts of a state that cannot bear on the answer.

use super::Change;
use super::draft::{Draft, Site, ranks, retain};
use super::intervals::Intervals;
use crate::model::{
    Action, Cells, Effect, Interval, MoveRule, Number, Reads, Term, TermRef, Truth, VarSlot,
};

/// A var that is only ever given the value that it has is that value in every state, so states
/// correspond one to one. The value must be the same for every start, and in range.
pub fn fold_constants(draft: &mut Draft) {
    let mut is_set = vec![false; draft.logic.vars.len()];
    for rule in &draft.logic.moves {
        // An effect acts by changing a var, so the vars of effects stay.
        rule.assignments().iter().skip(rule.set.len()).for_each(|set| is_set[set.0] = true);
        for (index, value) in &rule.set {
            let var = &draft.logic.vars[*index];
            is_set[*index] |= *value != term_of(var.slot)
                && !(*value == var.first && value.as_term().is_constant());
        }
    }
    let values: Vec<_> =
        (0..is_set.len()).map(|var| (!is_set[var]).then(|| first_value(draft, var))?).collect();
    let kept: Vec<bool> = values.iter().map(Option::is_none).collect();
    if draft.note_dropped(Change::ConstantVar, Site::First, &kept) {
        remove(draft, &kept, values);
    }
}

/// The first value of a var, if every start has the same, and it is in range.
fn first_value(draft: &mut Draft, var: usize) -> Option<Term> {
    let (first, mut kinds) = (draft.logic.vars[var].first.clone(), Vec::new());
    first.as_term().walk(&mut |part| {
        if let TermRef::Cells(Cells::Kinds(named)) = part {
            kinds.extend(named.clone());
        }
    });
    kinds.sort_unstable();
    kinds.dedup();
    let is_laid =
        draft.logic.supplies.iter().any(|supply| kinds.binary_search(&supply.kind).is_ok());
    if is_laid || !(Reads::KINDS | Reads::GLYPHS).contains(first.as_term().reads()) {
        return None;
    }
    let starts: Vec<_> = kinds.into_iter().map(|kind| (kind, draft.start_of(kind))).collect();
    let folded = draft.folder.rewrite(first.as_term(), &mut |folder, old, _| {
        let TermRef::Cells(Cells::Kinds(named)) = old else { return None };
        let own = starts.iter().filter(|start| named.contains(&start.0));
        Some(folder.union(own.map(|start| start.1.clone()).collect()).into())
    });
    let value = folded.unwrap_or(first);
    if let Term::Number(Number::Constant(number)) = value
        && let Some((low, high)) = draft.logic.vars[var].slot.range()
    {
        return (low..=high).contains(&number).then_some(value);
    }
    value.as_term().is_constant().then_some(value)
}

/// Relevance analysis. A move matters if it changes a piece or something relevant. What is read by
/// the goal, the query, a prune rule, the clauses of such a move or a relevant assignment is
/// relevant, and so is a var whose range may forbid a start or such a move.
///
/// Nothing else decides which moves that matter are allowed, or what they cost or do. So a solution
/// with the rest left out, and its loops cut, is one of the smaller model that costs no more; and
/// one of the smaller model can be played as it is. That merges solutions, so where every way
/// counts, whatever changes is relevant too.
pub fn drop_irrelevant(draft: &mut Draft) {
    let tracks = draft.logic.tracks;
    if draft.logic.vars.is_empty() && !tracks.trail && tracks.spelled.is_none() {
        return;
    }
    let Relevance { vars, moves, reads, .. } = Relevance::of(draft);
    if tracks.trail && !reads.intersects(Reads::TRAIL | Reads::REVISIT) {
        draft.logic.tracks.trail = false;
        draft.changes.push((Change::Irrelevant, "trail".to_owned()));
    }
    if tracks.spelled.is_some() && !reads.contains(Reads::SPELLED) {
        draft.logic.tracks.spelled = None;
        draft.changes.push((Change::Irrelevant, "spelled".to_owned()));
    }
    if draft.note_dropped(Change::Irrelevant, Site::Move, &moves) {
        draft.retain_moves(&moves, |_| true);
    }
    if draft.note_dropped(Change::Irrelevant, Site::First, &vars) {
        remove(draft, &vars, vec![None; vars.len()]);
    }
}

struct Relevance {
    vars: Vec<bool>,
    moves: Vec<bool>,
    reads: Reads,
    places: Places,
}

impl Relevance {
    fn of(draft: &mut Draft) -> Self {
        let has_effects = draft.logic.has_effects();
        let intervals = (!has_effects).then(|| Intervals::of(draft));
        let logic = &draft.logic;
        let may_overflow = |site, var: usize, value: &Term| {
            let slot = logic.vars[var].slot;
            match (&intervals, value, slot.range()) {
                (Some(intervals), ..) => {
                    intervals.at(&draft.folder, site).fits(value, slot) != Some(true)
                }
                (_, Term::Number(value), Some((low, high))) => {
                    logic.interval(value, &mut |_| Interval::ANY).lies_in(Interval::new(low, high))
                        != Some(true)
                }
                _ => false,
            }
        };
        let counts = logic.query.needs_every_way() && !logic.moves.is_empty();
        let firsts = logic.vars.iter().enumerate();
        let mut found = Self {
            vars: firsts
                .map(|(index, var)| may_overflow(Site::First(index), index, &var.first))
                .collect(),
            moves: vec![false; logic.moves.len()],
            reads: if counts { Reads::TRAIL | Reads::SPELLED } else { Reads::empty() },
            places: Places::of(draft),
        };
        let prunes = logic.prunes.iter().map(|rule| rule.condition.as_term());
        for term in prunes.chain(logic.query.terms()).chain([logic.goal.as_term()]) {
            found.read(term);
        }
        loop {
            let before = (found.vars.clone(), found.reads);
            for (index, rule) in logic.moves.iter().enumerate() {
                found.moves[index] = counts || found.matters(rule);
                if !found.moves[index] {
                    continue;
                }
                let targets = rule.action.targets().map(Cells::as_term);
                targets
                    .into_iter()
                    .chain([rule.when.as_term(), rule.cost.as_term()])
                    .chain(rule.held.iter().map(Term::as_term))
                    .chain(rule.effects.iter().flat_map(Effect::terms))
                    .for_each(|term| found.read(term));
                rule.assignments()
                    .iter()
                    .skip(rule.set.len())
                    .for_each(|set| found.vars[set.0] = true);
                for (var, value) in &rule.set {
                    if found.vars[*var] || counts || may_overflow(Site::Move(index), *var, value) {
                        found.vars[*var] = true;
                        found.read(value.as_term());
                    }
                }
            }
            let firsts = logic.vars.iter().zip(&found.vars).filter(|(_, relevant)| **relevant);
            found.reads |= firsts.map(|(var, _)| var.first.as_term().reads()).collect();
            if (&found.vars, found.reads) == (&before.0, before.1) {
                return found;
            }
        }
    }

    fn matters(&self, rule: &MoveRule) -> bool {
        let sets = !rule.effects.is_empty() || rule.set.iter().any(|(var, _)| self.vars[*var]);
        match rule.action {
            Action::Shift { .. }
            | Action::Rotate { .. }
            | Action::Picture(_)
            | Action::Jump { .. } => true,
            Action::Pick(_) => {
                sets || self.reads.intersects(Reads::TRAIL | Reads::REVISIT | Reads::SPELLED)
            }
            Action::Stay => sets,
        }
    }

    fn read(&mut self, term: TermRef) {
        term.walk(&mut |part| {
            self.reads |= part.reads_itself();
            if let Some(var) = self.places.var(part) {
                self.vars[var] = true;
            }
        });
    }
}

/// The var at each place among the numbers, and among the sets.
struct Places(Vec<usize>, Vec<usize>);

impl Places {
    fn of(draft: &Draft) -> Self {
        let vars = &draft.logic.vars;
        let (numbers, sets) = (0..vars.len()).partition(|&var| vars[var].slot.range().is_some());
        Self(numbers, sets)
    }

    /// The var that the term is, if it is one.
    fn var(&self, term: TermRef) -> Option<usize> {
        if let TermRef::Number(&Number::Var(index)) | TermRef::Truth(&Truth::Var(index)) = term {
            return Some(self.0[index]);
        }
        let TermRef::Cells(&Cells::Var(index)) = term else { return None };
        Some(self.1[index])
    }
}

pub fn term_of(slot: VarSlot) -> Term {
    match slot {
        VarSlot::Number { index, .. } => Number::Var(index).into(),
        VarSlot::Truth { index } => Truth::Var(index).into(),
        VarSlot::Cells { index } => Cells::Var(index).into(),
    }
}

/// Drops the vars that are not `kept`. Each that is still read must have one of the `values`.
fn remove(draft: &mut Draft, kept: &[bool], mut values: Vec<Option<Term>>) {
    let (places, ranks) = (Places::of(draft), ranks(kept));
    for same_sort in [&places.0, &places.1] {
        for (place, &var) in same_sort.iter().filter(|&&var| kept[var]).enumerate() {
            let slot = &mut draft.logic.vars[var].slot;
            let (VarSlot::Number { index, .. }
            | VarSlot::Truth { index }
            | VarSlot::Cells { index }) = slot;
            *index = place;
            values[var] = Some(term_of(*slot));
        }
    }
    retain(&mut draft.logic.vars, kept);
    retain(&mut draft.slots, kept);
    for rule in &mut draft.logic.moves {
        rule.set.retain(|(var, _)| kept[*var]);
        let renumber =
            |set: &mut [(usize, Term)]| set.iter_mut().for_each(|(var, _)| *var = ranks[*var]);
        renumber(&mut rule.set);
        for effect in &mut rule.effects {
            effect.walk_mut(&mut |effect| renumber(effect.assignments_mut()));
        }
    }
    draft.rewrite(|_, _, old, _| values[places.var(old)?].clone());
    draft.refresh();
}
