//! Which move an arrow key plays.

use super::moving::{Choice, Play};
use crate::board::{Direction, Offset};
use crate::model::{Gait, Motion, Move, Position, Refusal, State, Value};
use crate::report::story::travel;

impl Play<'_> {
    /// Whether an arrow makes a move. If no move goes along a row or a column, it chooses one.
    pub fn arrows_move(&self) -> bool {
        let mut headings = self.model.logic.moves.iter().filter_map(|rule| rule.heading);
        headings.any(Direction::is_orthogonal)
            || self.model.mechanics.transitions.iter().any(|transition| match transition.motion {
                Motion::Step(by) => by.row == 0 || by.column == 0,
                motion => motion == Motion::Picture && !transition.removes.is_empty(),
            })
    }

    /// The way that a move goes: that of its rule, or else that of its leading piece in half cells.
    pub(super) fn heading(&self, played: &Move) -> Offset {
        let motion = played.transition.map(|index| self.model.mechanics.transitions[index].motion);
        match (self.model.logic.moves[played.rule].heading, self.turn.stage.lead(played)) {
            (Some(heading), _) => heading.offset(),
            (_, Some((_, from, to))) if !matches!(motion, Some(Motion::Turn { .. })) => {
                travel(&self.model, played, from, to)
            }
            _ => Offset::ZERO,
        }
    }

    /// Where several moves of no piece's own go one way, the selected piece tells them apart.
    pub(super) fn share_out(&mut self) {
        let mut counts = hashbrown::HashMap::<Offset, usize>::new();
        let is_shared = |choice: &Choice| choice.actor.is_none() && choice.heading != Offset::ZERO;
        for choice in self.choices.iter().filter(|choice| is_shared(choice)) {
            *counts.entry(choice.heading).or_default() += 1;
        }
        for choice in self.choices.iter_mut().filter(|it| is_shared(it) && counts[&it.heading] > 1)
        {
            let first = choice.step.played.consequences.iter().find(|it| !it.matches.is_empty());
            let pieces = first.iter().flat_map(|effect| &effect.matches).flat_map(|it| &it[0]);
            choice.carried = pieces.filter_map(|&piece| self.turn.stage.occupant(piece)).collect();
        }
    }

    /// The move that way, or else why one was refused.
    pub(super) fn towards(
        &mut self,
        by: Offset,
        position: &mut Position,
    ) -> Result<usize, Option<Refusal>> {
        if let Some(index) = self.heading_for(by) {
            self.selected = self.choices[index].actor.or(self.selected);
            return Ok(index);
        }
        // Moves to one state are one choice, which may be headed another way.
        let (mut candidates, mut objection) = (Vec::new(), None);
        position.load(self.state());
        position.for_each_candidate(None, &mut |candidate| {
            let lead = self.turn.stage.lead(&candidate).map(|lead| lead.0);
            let is_selected = lead.is_none() || self.selected.is_none() || lead == self.selected;
            if is_selected && sense(self.heading(&candidate)) == by {
                candidates.push(candidate);
            }
        });
        for mut candidate in candidates {
            match position.play(&mut candidate) {
                Ok(_) => return self.leading_to(&position.state()).ok_or(None),
                Err(Refusal::When | Refusal::Unchanged) => {}
                Err(refusal) => objection = Some(refusal),
            }
        }
        self.turning(by).filter(|_| objection.is_none()).ok_or(objection)
    }

    pub fn leading_to(&self, state: &State) -> Option<usize> {
        self.choices.iter().position(|choice| choice.state == *state)
    }

    /// The shortest move that way: the selected piece's, or else that of no piece, or else that of
    /// the only piece that has one.
    fn heading_for(&self, by: Offset) -> Option<usize> {
        let that_way =
            self.choices.iter().enumerate().filter(|(_, choice)| sense(choice.heading) == by);
        let is_selected = |choice: &Choice| {
            self.selected.is_some_and(|it| choice.actor == Some(it) || choice.carried.contains(&it))
        };
        let (index, best) = that_way.clone().min_by_key(|&(index, choice)| {
            let is_pointed_at = choice.actor.is_none() && Some(index) == self.highlighted;
            let length = self.turn.stage.lead(&choice.step.played).map(|(_, from, to)| {
                let way = travel(&self.model, &choice.step.played, from, to);
                way.row.abs() + way.column.abs()
            });
            (!is_selected(choice), !is_pointed_at, length, choice.step.played.cost)
        })?;
        let is_lone_step = || {
            let is_step = self.model.logic.moves[best.step.played.rule].gait() == Gait::Step;
            is_step && that_way.clone().all(|(_, other)| other.actor == best.actor)
        };
        (is_selected(best) || best.actor.is_none() || is_lone_step()).then_some(index)
    }

    /// A move that goes nowhere, but points a var that way.
    fn turning(&self, by: Offset) -> Option<usize> {
        let wanted = Value::Number(Direction::of(by)? as i64);
        let vars = self.model.logic.vars.iter().filter(|var| var.is_direction);
        let others = vars.filter(|var| self.state().vars.get(var.slot) != wanted);
        self.choices.iter().position(|choice| {
            let turns = others.clone().any(|var| choice.state.vars.get(var.slot) == wanted);
            turns && choice.heading == Offset::ZERO
        })
    }
}

fn sense(heading: Offset) -> Offset {
    Offset::new(heading.row.signum(), heading.column.signum())
}
