//! The five rules of `every`, for all the matches of a clause at once.

use super::compiler::{Compiler, Unfit};
use super::sets::{ALL, NONE, Set, Sets};
use super::stencil::{Rank, Stencil};
use super::terms::Names;
use crate::board::Offset;
use crate::exec::program::{FALSE, Node};
use crate::model::{Clause, Every, Pattern};

/// The matches of one stencil.
struct Lot {
    stencil: Stencil,
    origins: Set,
    heading: Offset,
}

/// What an `every` has done, apart from its `set`.
pub struct Applied {
    /// The unions of `from`, `to`, `entered` and `ahead`.
    pub names: [Set; 4],
    /// Whether any match was left.
    pub any: Node,
    /// Whether that is sure to have changed the pieces.
    pub is_sure: bool,
}

impl Compiler<'_> {
    /// Applies the matches in the lanes that are `enabled`.
    pub fn apply_matches(&mut self, every: &Every, enabled: Node) -> Option<Applied> {
        let enabled = self.sets.gated(enabled, ALL);
        if every.clauses.iter().any(|clause| matches!(clause.pattern, Pattern::Jump { .. })) {
            return self.jump_all(every, enabled);
        }
        let mut lots = Vec::new();
        for Clause { pattern, when } in &every.clauses {
            let heading = if let Pattern::Picture { heading: Some(heading), .. } = pattern {
                *heading
            } else {
                Offset::ZERO
            };
            for stencil in self.joined(self.forms.of_pattern(&self.model, pattern)) {
                let origins = self.origins(&stencil);
                let origins = self.matches(&stencil, origins, when)?;
                lots.push(Lot { origins: self.sets.and(origins, enabled), stencil, heading });
            }
        }
        lots.retain(|lot| lot.origins != NONE);
        let steppers = lots.iter().filter(|lot| lot.stencil.step.is_some());
        let steppers: Vec<Rank> = steppers.flat_map(|lot| lot.stencil.takes[0].0.clone()).collect();
        let anchors = self.anchors(&steppers);
        let is_lone = !steppers.is_empty() && self.sets.most(anchors) == 1;
        if is_lone {
            self.keep_first(&mut lots, &steppers);
        } else {
            self.drop_rivals(&mut lots)?;
            if !steppers.is_empty() {
                // A chain of blocked pieces ends at one that has no match.
                let are_all = (0..self.forms.0.len()).all(|form| steppers.contains(&form));
                self.drop_blocked(&mut lots, self.sets.most(anchors) - u32::from(are_all));
            }
        }
        let each: Vec<[Set; 4]> =
            lots.iter().map(|lot| self.names_at(&lot.stencil, lot.origins)).collect();
        let names =
            std::array::from_fn(|name| self.sets.union(each.iter().map(|names| names[name])));
        let all = self.sets.union(lots.iter().map(|lot| lot.origins));
        let applied = Applied {
            names,
            any: self.sets.any(all),
            is_sure: is_lone && !self.model.logic.wraps || self.always_change(&lots),
        };
        self.rewrite(&lots.into_iter().map(|lot| (lot.stencil, lot.origins)).collect::<Vec<_>>());
        Some(applied)
    }

    /// Applies some stencils together, each at its origins.
    pub fn rewrite(&mut self, lots: &[(Stencil, Set)]) {
        let stepping: Vec<Rank> = lots
            .iter()
            .filter(|lot| lot.0.step.is_some())
            .flat_map(|lot| lot.0.takes[0].0.clone())
            .collect();
        for forms in self.by_layer(&stepping) {
            let own = lots.iter().filter(|lot| forms.contains(&lot.0.takes[0].0[0]));
            let (steps, origins): (Vec<_>, Vec<_>) =
                own.filter_map(|lot| Some((lot.0.step?, lot.1))).unzip();
            self.relocate(&forms, &origins, |this, index, anchors| {
                this.displace_within(anchors, steps[index])
            });
        }
        // What is taken from one layer, or given to one of its forms, at one offset goes together.
        let (mut takes, mut gives) =
            (std::collections::BTreeMap::new(), std::collections::BTreeMap::new());
        for (stencil, origins) in lots.iter().filter(|lot| lot.0.step.is_none()) {
            let layers = self.key.layers.iter();
            for (forms, at) in &stencil.takes {
                for layer in layers
                    .clone()
                    .filter(|layer| forms.iter().any(|&form| layer.code(form).is_some()))
                {
                    let all = takes.entry((layer.forms[0], *at)).or_insert(NONE);
                    *all = self.sets.or(*all, *origins);
                }
            }
            for &part in &stencil.gives {
                let all = gives.entry(part).or_insert(NONE);
                *all = self.sets.or(*all, *origins);
            }
        }
        for ((form, at), origins) in takes {
            let anchors = self.displace_within(origins, at);
            self.remove(&[form], anchors);
        }
        for ((form, at), origins) in gives {
            let anchors = self.displace_within(origins, at);
            self.add(form, anchors);
        }
        self.settle_singles();
    }

    /// Whether any matches of these are sure to leave different pieces: because all go one way, or
    /// all leave fewer of some form.
    fn always_change(&self, lots: &[Lot]) -> bool {
        let first = lots.first().and_then(|lot| lot.stencil.step);
        let shrinks = |lot: &Lot| lot.stencil.balance(|_| true)[1] < 0;
        !self.model.logic.wraps
            && lots.iter().all(|lot| first.is_some() && lot.stencil.step == first)
            || lots.iter().all(shrinks)
    }

    /// Rules 3 and 4, if only one piece can step: it takes its first match, unless that is blocked.
    fn keep_first(&mut self, lots: &mut [Lot], forms: &[Rank]) {
        let others: Vec<Rank> =
            (0..self.forms.0.len()).filter(|form| !forms.contains(form)).collect();
        let (staying, mut is_taken) = (self.covered(&others), FALSE);
        for Lot { stencil, origins, .. } in lots {
            let (matches, first) =
                (self.sets.any(*origins), self.sets.choose(is_taken, NONE, *origins));
            is_taken = self.sets.builder.or(is_taken, matches);
            *origins = self.clear_of(staying, &stencil.to, first);
        }
    }

    /// Rule 3. Lots whose matches cannot conflict with each other's are judged together.
    fn drop_rivals(&mut self, lots: &mut [Lot]) -> Option<()> {
        let (mut vacated, mut taken, mut rest) = (NONE, NONE, lots);
        while !rest.is_empty() {
            let count = (1..rest.len())
                .take_while(|&at| rest[..at].iter().all(|lot| are_apart(lot, &rest[at])))
                .count();
            let (apart, later) = rest.split_at_mut(count + 1);
            let earlier = [vacated, taken];
            for alike in apart.chunk_by_mut(|a, b| {
                (&a.stencil.from, &a.stencil.to) == (&b.stencil.from, &b.stencil.to)
            }) {
                let Stencil { from, to, .. } = &alike[0].stencil.clone();
                let all = self.sets.union(alike.iter().map(|lot| lot.origins));
                let open = self.clear_of(earlier[0], from, all);
                let open = self.clear_of(earlier[1], to, open);
                let kept = self.without_overlaps(&alike[0], open)?;
                for lot in alike.iter_mut().filter(|_| kept != all) {
                    lot.origins =
                        if lot.origins == all { kept } else { self.sets.and(lot.origins, kept) };
                }
                let (from, to) = (self.cover(kept, from), self.cover(kept, to));
                (vacated, taken) = (self.sets.or(vacated, from), self.sets.or(taken, to));
            }
            rest = later;
        }
        Some(())
    }

    /// Drops each match of a picture that overlaps an earlier one that is kept. The order does not
    /// depend on where they lie, so that is the only fixed point of dropping all that overlap one.
    fn without_overlaps(
        &mut self,
        Lot { stencil, heading, .. }: &Lot,
        origins: Set,
    ) -> Option<Set> {
        let differences = |cells: &[Offset]| {
            cells.iter().flat_map(|&a| cells.iter().map(move |&b| a - b)).collect::<Vec<_>>()
        };
        // With no piece on the left, nothing is in front.
        let heading = if stencil.from.is_empty() { Offset::ZERO } else { *heading };
        let is_earlier = |at: &Offset| {
            (-(at.row * heading.row + at.column * heading.column), *at) < (0, Offset::ZERO)
        };
        let mut rivals = [differences(&stencil.from), differences(&stencil.to)].concat();
        rivals.retain(is_earlier);
        rivals.sort_unstable();
        rivals.dedup();
        // A piece of several cells is one match, and no two pieces overlap.
        let is_one_piece =
            stencil.takes.len() == 1 && stencil.to.iter().all(|cell| stencil.from.contains(cell));
        if rivals.is_empty()
            || stencil.step.is_some()
            || is_one_piece
            || self.sets.most(origins) <= 1
        {
            return Some(origins);
        } else if self.model.logic.wraps {
            return self.give_up(Unfit::Because(
                "a picture of an effect can overlap itself round the board",
            ));
        }
        let kept = self.sets.fixed_point(&[origins], |sets, kept| {
            vec![rivals.iter().fold(origins, |left, &at| {
                let overlapped = sets.shift(kept[0], -at);
                sets.without(left, overlapped)
            })]
        });
        Some(kept[0])
    }

    /// Rule 4, if at most so many pieces can be blocked.
    fn drop_blocked(&mut self, lots: &mut [Lot], movers: u32) {
        let occupied = self.occupied();
        let round = |this: &mut Self, lots: &[Lot], origins: &[Set]| {
            let leaving: Vec<Set> = lots
                .iter()
                .zip(origins)
                .map(|(lot, &own)| this.cover(own, &lot.stencil.from))
                .collect();
            let leaving = this.sets.union(leaving);
            let staying = this.sets.without(occupied, leaving);
            let unblocked = lots.iter().zip(origins).map(|(lot, &own)| {
                let entered: Vec<Offset> = lot
                    .stencil
                    .to
                    .iter()
                    .copied()
                    .filter(|at| !lot.stencil.from.contains(at))
                    .collect();
                this.clear_of(staying, &entered, own)
            });
            unblocked.collect::<Vec<Set>>()
        };
        let mut origins: Vec<Set> = lots.iter().map(|lot| lot.origins).collect();
        let all = self.sets.union(origins.clone());
        let first = &lots[0].stencil;
        // No chain of pieces that block each other is longer than the number that can move.
        let longest = self.sets.most(all).min(movers);
        if longest <= 2 || longest <= 4 && self.sets.is_sparse(all) {
            origins = (0..longest).fold(origins, |origins, _| round(self, lots, &origins));
        } else if let Some(by) = first.step
            && lots.iter().all(|lot| lot.stencil.step == first.step && lot.stencil.from.len() == 1)
        {
            let (staying, backwards) = (self.sets.without(occupied, all), self.shifts(-by));
            let staying = self
                .sets
                .spread(staying, &backwards.iter().map(|&by| (by, all)).collect::<Vec<_>>());
            for own in &mut origins {
                *own = self.sets.without(*own, staying);
            }
        } else {
            let firsts = self.sets.all_words(&origins);
            let carried = self.sets.builder.begin(&firsts);
            let carried = self.sets.split_words(&carried);
            let nexts = round(self, lots, &carried);
            let nexts = self.sets.all_words(&nexts);
            let results = self.sets.builder.settle(&nexts);
            origins = self.sets.split_words(&results);
        }
        for (lot, origins) in lots.iter_mut().zip(origins) {
            lot.origins = self.sets.bounded(origins, self.sets.most(lot.origins));
        }
    }

    /// Each piece in turn takes the first of its targets that no earlier one has taken.
    fn jump_all(&mut self, every: &Every, enabled: Set) -> Option<Applied> {
        let (before, mut after, mut cells) = (self.world.clone(), self.flatten(), [NONE; 2]);
        for Clause { pattern, when } in &every.clauses {
            let Pattern::Jump { kinds, targets } = pattern else { continue };
            let forms = self.forms.of_kinds(kinds);
            if forms.is_empty() {
                continue;
            }
            let jumpers = self.jumpers(&forms, when)?;
            let jumpers = self.sets.and(jumpers, enabled);
            let (jumpers, count) = (self.sets.without(jumpers, cells[0]), after.len());
            after.extend(self.sets.all_words(&cells));
            after = Sets::fold_cells(self, (jumpers, true), after, &mut |this, from, values| {
                let cells = this.sets.split_words(&values[count..]);
                let landings = this.landings(from, targets, when)?;
                let (landings, is_there) =
                    (this.sets.without(landings, cells[1]), this.sets.any(from));
                let landings = this.sets.gated(is_there, landings);
                let (to, lands) = (this.sets.first(landings), this.sets.any(landings));
                let from = this.sets.gated(lands, from);
                this.unflatten(&values[..count]);
                for forms in this.by_layer(&forms) {
                    let anchors = this.anchors(&forms);
                    let own = this.sets.and(from, anchors);
                    let goes = this.sets.any(own);
                    let to = this.sets.gated(goes, to);
                    this.put(&forms, own, to);
                }
                this.settle_singles();
                let cells = [this.sets.or(cells[0], from), this.sets.or(cells[1], to)];
                let values = [this.flatten(), this.sets.all_words(&cells)].concat();
                this.world = before.clone();
                Some(values)
            })?;
            let both = self.sets.split_words(&after.split_off(count));
            cells = [both[0], both[1]];
        }
        self.unflatten(&after);
        let [from, to] = cells;
        Some(Applied { names: [from, to, to, NONE], any: self.sets.any(from), is_sure: true })
    }

    /// Does some work while terms see these names in place of the action's.
    pub fn seeing<T>(&mut self, names: [Set; 4], work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.names, Names::of(names));
        let result = work(self);
        self.names = outer;
        result
    }
}

/// Whether no match of one can share a piece or a cell of `to` with a match of the other.
fn are_apart(a: &Lot, b: &Lot) -> bool {
    let forms =
        |lot: &Lot| lot.stencil.takes.iter().flat_map(|part| part.0.clone()).collect::<Vec<_>>();
    let stays_within =
        |Lot { stencil, .. }: &Lot| stencil.to.iter().all(|cell| stencil.from.contains(cell));
    let keep_apart = a.stencil.step.is_some() && a.stencil.step == b.stencil.step
        || stays_within(a) && stays_within(b) && a.heading == b.heading;
    keep_apart && forms(a).iter().all(|form| !forms(b).contains(form))
}
