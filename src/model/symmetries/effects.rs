//! Names effects as they are after a turning.
//!
//! Matches are ordered by clause, then front first, and then in reading order, which does not turn.
//! So a clause is only turned if that last order cannot matter.

use super::{Name, Thing, Turning};
use crate::board::{Offset, Symmetry};
use crate::model::{Clause, Effect, Pattern, Picture, Pictured, Truth};

impl Turning<'_> {
    /// In their order.
    pub(super) fn effects(&mut self, effects: &[Effect]) -> Name {
        let names = effects.iter().map(|effect| self.effect(effect)).collect();
        self.name(Thing::List(names))
    }

    fn effect(&mut self, effect: &Effect) -> Name {
        let (sort, own) = match effect {
            Effect::Every(every) => {
                let clause = |Clause { pattern, when }: &Clause| {
                    let parts = [self.pattern(pattern, when), self.term(when.as_term())];
                    self.list(&parts)
                };
                let clauses = every.clauses.iter().map(clause).collect();
                (0, self.name(Thing::List(clauses)))
            }
            Effect::Set { when, .. } => (1, self.term(when.as_term())),
            Effect::Prune(condition) => (2, self.term(condition.as_term())),
            Effect::Repeat { most, choices } => {
                let parts = [self.number(most.map_or(-1, u64::cast_signed)), self.effects(choices)];
                (3, self.list(&parts))
            }
        };
        let parts = [self.number(sort), own, self.assignments(effect.assignments())];
        self.list(&parts)
    }

    fn pattern(&mut self, pattern: &Pattern, when: &Truth) -> Name {
        match pattern {
            Pattern::Step { by, .. } if self.crosses(*by) => self.oriented(),
            Pattern::Picture { picture, .. }
                if picture.cells.windows(2).any(|pair| self.crosses(pair[1].0 - pair[0].0)) =>
            {
                self.oriented()
            }
            Pattern::Jump { kinds, targets } if self.jumps_in_order(targets, when) => {
                let parts = [self.kinds(kinds), self.term(targets.as_term())];
                self.list(&parts)
            }
            // Two pieces that take the same step never come to the same cell.
            Pattern::Step { kinds, by, lengthwise } => {
                let parts = [self.kinds(kinds), self.offset(*by), self.number(*lengthwise)];
                self.list(&parts)
            }
            Pattern::Picture { picture, .. } if picture.cells.len() == 1 => self.picture(picture),
            Pattern::Picture { picture, heading: Some(heading) }
                if !self.model.logic.wraps && is_line(picture, *heading) =>
            {
                let parts = [self.picture(picture), self.offset(*heading)];
                self.list(&parts)
            }
            Pattern::Picture { .. } | Pattern::Jump { .. } => self.oriented(),
        }
    }

    fn picture(&mut self, picture: &Picture) -> Name {
        let by = self.map.by;
        let first = picture.cells.iter().map(|cell| cell.0).min_by_key(|&at| by.apply(at));
        let cells = self.set_of(&picture.cells, |turning, &(at, sides)| {
            let [before, after] = sides.map(|side| {
                let (sort, first, end) = match side {
                    Pictured::Free => (0, 0, 0),
                    Pictured::Kind(kind) => (1, kind, kind),
                    Pictured::AnyOf(first, end) => (2, first, end),
                };
                let parts = [sort, first, end].map(|number| turning.number(number as i64));
                turning.list(&parts)
            });
            let parts = [turning.offset(at - first.unwrap_or_default()), before, after];
            turning.list(&parts)
        });
        // On a wrapped board a picture may be too large to match, by its `?`s alone.
        let parts =
            [cells, self.number(picture.sides(self.model.logic, Symmetry::IDENTITY).is_some())];
        self.list(&parts)
    }
}

/// Whether a picture lies along its heading and shows a piece on its left. Then two matches that
/// meet lie on one line, and one of them is further to the front.
fn is_line(picture: &Picture, heading: Offset) -> bool {
    let across = |at: Offset| if heading.row == 0 { at.row } else { at.column };
    picture.cells.windows(2).all(|pair| across(pair[0].0) == across(pair[1].0))
        && picture.cells.iter().any(|(_, [before, _])| *before != Pictured::Free)
}
