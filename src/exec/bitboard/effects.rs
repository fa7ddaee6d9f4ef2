//! Turns effects into instructions. Lanes in which an effect is not enabled go through it unchanged.

use super::compiler::{Compiler, Unfit};
use super::sets::Set;
use crate::board::Offset;
use crate::exec::arithmetic::Arithmetic;
use crate::exec::program::{Binary, FALSE, Node};
use crate::model::{Effect, Every, Pattern, Pictured, Reads, Term, VarSlot};

/// A `repeat` of no more rounds than this is written out.
const MOST_UNROLLED: u64 = 3;
/// One of more rounds is left to the language's own rules, which can skip those that go in circles.
const MOST_COUNTED: u64 = 1 << 16;

/// Takes a loop's own values to those of the next round, and says whether there is one.
type Body<'b, C> = &'b mut dyn FnMut(&mut C, &[Node]) -> Option<(Vec<Node>, Node)>;

impl Compiler<'_> {
    /// Returns whether it acts.
    pub fn effect(&mut self, effect: &Effect, enabled: Node) -> Option<Node> {
        self.has_room()?;
        let before = self.world.clone();
        let acts = match effect {
            Effect::Prune(condition) => {
                let holds = self.truth(condition)?;
                let holds = self.sets.builder.and(holds, enabled);
                let cancels = self.kill(holds);
                self.world.is_cancelled = self.sets.builder.or(self.world.is_cancelled, cancels);
                return Some(FALSE);
            }
            Effect::Set { when, set } => {
                let holds = self.truth(when)?;
                let holds = self.sets.builder.and(holds, enabled);
                self.assign(set, holds)?;
                self.differs_from(&before)
            }
            Effect::Every(every) => {
                let applied = self.apply_matches(every, enabled)?;
                let planes = std::mem::replace(&mut self.world.planes, before.planes.clone());
                self.seeing(applied.names, |this| this.assign(&every.set, applied.any))?;
                self.world.planes = planes;
                self.note_moved(applied.names[0], applied.names[1]);
                if applied.is_sure {
                    return Some(applied.any);
                }
                self.differs_from(&before)
            }
            Effect::Repeat { most, choices } => {
                match *most {
                    None => self.repeat(choices, enabled)?,
                    Some(most) => self.repeat_at_most(most, choices, enabled)?,
                }
                // Its pieces may have gone round and come back.
                let acts = self.differs_from(&before);
                if let Some(trail) = self.world.sets.last_mut().filter(|_| self.key.has_trail) {
                    *trail = self.sets.choose(acts, *trail, before.sets[before.sets.len() - 1]);
                }
                acts
            }
        };
        self.world.moved = self.sets.choose(acts, self.world.moved, before.moved);
        Some(acts)
    }

    fn note_moved(&mut self, from: Set, to: Set) {
        let stayed = self.sets.without(self.world.moved, from);
        self.world.moved = self.sets.or(stayed, to);
        self.extend_trail(to);
    }

    pub fn extend_trail(&mut self, cells: Set) {
        if let Some(trail) = self.world.sets.last_mut().filter(|_| self.key.has_trail) {
            *trail = self.sets.or(*trail, cells);
        }
    }

    /// Makes some assignments together, where a condition holds.
    pub fn assign(&mut self, assignments: &[(usize, Term)], holds: Node) -> Option<()> {
        let (mut sets, mut numbers) = (self.world.sets.clone(), self.world.numbers.clone());
        for (var, value) in assignments {
            let (index, value) = match (self.model.logic.vars[*var].slot, value) {
                (VarSlot::Number { index, low, high }, Term::Number(value)) => {
                    let value = self.number(value)?;
                    let fits = self.sets.builder.within(value, low, high);
                    let overflows = self.sets.builder.without(holds, fits);
                    self.kill(overflows);
                    (index, value)
                }
                (VarSlot::Truth { index }, Term::Truth(value)) => {
                    let value = self.truth(value)?;
                    (index, self.sets.builder.immediate(Binary::And, value, 1))
                }
                (VarSlot::Cells { index }, Term::Cells(value)) => {
                    let value = self.confined(value)?;
                    sets[index] = self.sets.choose(holds, value, sets[index]);
                    continue;
                }
                _ => unreachable!("types are checked"),
            };
            numbers[index] = self.sets.builder.select(holds, value, numbers[index]);
        }
        (self.world.sets, self.world.numbers) = (sets, numbers);
        Some(())
    }

    /// Does the first of some choices that acts, and says whether one did and the move goes on.
    fn round(&mut self, choices: &[Effect], enabled: Node) -> Option<Node> {
        let mut acted = FALSE;
        for choice in choices {
            let waiting = self.sets.builder.without(enabled, acted);
            let acts = self.effect(choice, waiting)?;
            acted = self.sets.builder.or(acted, acts);
        }
        Some(self.sets.builder.and(acted, self.world.is_alive))
    }

    fn repeat_at_most(&mut self, most: u64, choices: &[Effect], enabled: Node) -> Option<()> {
        if most <= MOST_UNROLLED {
            return (0..most)
                .try_fold(enabled, |enabled, _| self.round(choices, enabled))
                .map(drop);
        } else if most > MOST_COUNTED {
            return self.give_up(Unfit::Because("a `repeat` has too many rounds"));
        }
        let most = self.sets.builder.constant(most);
        self.run_loop(&[enabled, most], &mut |this, own| {
            let acted = this.round(choices, own[0])?;
            let left = this.sets.builder.immediate(Binary::Subtract, own[1], 1);
            let has_more = this.sets.builder.any([left]);
            let again = this.sets.builder.and(acted, has_more);
            Some((vec![again, left], again))
        })
    }

    fn repeat(&mut self, choices: &[Effect], enabled: Node) -> Option<()> {
        // Steps tend to come many in a row, so they get a loop of their own that tries nothing later.
        let last =
            choices.iter().rposition(|choice| !matches!(choice, Effect::Prune(_))).unwrap_or(0);
        let steps =
            |choice: &Effect| matches!(choice, Effect::Every(every) if heading(every).is_some());
        let (inner, rest) =
            choices.split_at(choices[..last].iter().rposition(steps).map_or(0, |at| at + 1));
        let round = |this: &mut Self| {
            if !inner.is_empty() {
                this.repeat(inner, enabled)?;
            }
            this.round(rest, enabled)
        };
        if self.must_end(choices) {
            return self.run_loop(&[], &mut |this, _| Some((Vec::new(), round(this)?)));
        }
        // Brent's method: each state is held against that of the last round whose number is a power of 2.
        let reads_moved =
            choices.iter().flat_map(Effect::terms).any(|term| term.reads().contains(Reads::MOVED));
        let state = |this: &mut Self| {
            let moved = if reads_moved { this.sets.words(this.world.moved) } else { Vec::new() };
            [this.encode(&this.world.clone()), moved].concat()
        };
        let firsts = [vec![FALSE], state(self)].concat();
        self.run_loop(&firsts, &mut |this, own| {
            let (acted, now) = (round(this)?, state(this));
            let is_new = this.sets.builder.differ(&now, &own[1..]);
            let circles = this.sets.builder.without(acted, is_new);
            let circles = this.kill(circles);
            let builder = &mut this.sets.builder;
            this.world.is_endless = builder.or(this.world.is_endless, circles);
            let rounds = builder.immediate(Binary::Add, own[0], 1);
            let shared = builder.and(rounds, own[0]);
            let is_due = builder.is_zero(shared);
            let kept =
                now.iter().zip(&own[1..]).map(|(&now, &kept)| builder.select(is_due, now, kept));
            Some(([rounds].into_iter().chain(kept).collect(), builder.and(acted, is_new)))
        })
    }

    /// Whether each choice leaves fewer pieces, or moves some in a way that none can undo.
    fn must_end(&self, choices: &[Effect]) -> bool {
        let mut headings = Vec::new();
        let is_bounded = choices.iter().all(|choice| match choice {
            Effect::Prune(_) => true,
            Effect::Every(every) => {
                let own = heading(every).filter(|_| !self.model.logic.wraps);
                headings.extend(own);
                own.is_some() || every.clauses.iter().all(|clause| only_removes(&clause.pattern))
            }
            Effect::Set { .. } | Effect::Repeat { .. } => false,
        });
        let drift = headings.iter().fold(Offset::ZERO, |sum, &by| sum + by);
        let follows = |by: &Offset| {
            i64::from(by.row) * i64::from(drift.row)
                + i64::from(by.column) * i64::from(drift.column)
                > 0
        };
        is_bounded && headings.iter().all(follows)
    }

    /// Runs `body` on the world and on some values of its own, for as long as it says so.
    fn run_loop(&mut self, own: &[Node], body: Body<Self>) -> Option<()> {
        let firsts = self.flatten();
        // The loop carries only what the body changes, which is most likely what it did last time.
        let (place, mut has_shrunk) = ((self.sets.builder.depth(), own.len()), false);
        let mut varying =
            self.carried.get(&place).cloned().unwrap_or_else(|| (0..firsts.len()).collect());
        let with = |varying: &[usize], values: &[Node]| {
            let mut all = firsts.clone();
            varying.iter().zip(values).for_each(|(&index, &value)| all[index] = value);
            all
        };
        loop {
            let values: Vec<Node> =
                varying.iter().map(|&index| firsts[index]).chain(own.iter().copied()).collect();
            let carried = self.sets.builder.begin(&values);
            self.unflatten(&with(&varying, &carried));
            let began = self.flatten();
            let Some((more, again)) = body(self, &carried[varying.len()..]) else {
                self.sets.builder.abandon();
                return None;
            };
            let ended = self.flatten();
            let changed: Vec<usize> =
                (0..firsts.len()).filter(|&index| began[index] != ended[index]).collect();
            let is_enough = changed.iter().all(|index| varying.binary_search(index).is_ok());
            if is_enough && (has_shrunk || changed == varying) {
                let nexts: Vec<Node> =
                    varying.iter().map(|&index| ended[index]).chain(more).collect();
                let results = self.sets.builder.end(&nexts, again);
                self.unflatten(&with(&varying, &results));
                self.carried.insert(place, varying);
                return Some(());
            }
            self.sets.builder.abandon();
            has_shrunk |= is_enough;
            varying.retain(|_| !is_enough);
            varying.extend(changed);
            varying.sort_unstable();
            varying.dedup();
        }
    }
}

/// The step that all its matches make, if they do.
fn heading(every: &Every) -> Option<Offset> {
    let steps = every
        .clauses
        .iter()
        .map(|clause| if let Pattern::Step { by, .. } = clause.pattern { Some(by) } else { None });
    steps.reduce(|a, b| a.filter(|_| a == b))?
}

/// Whether it is a picture that leaves fewer cells covered.
fn only_removes(pattern: &Pattern) -> bool {
    let Pattern::Picture { picture, .. } = pattern else { return false };
    let covered =
        |side: usize| picture.cells.iter().filter(|cell| cell.1[side] != Pictured::Free).count();
    covered(1) < covered(0)
}
