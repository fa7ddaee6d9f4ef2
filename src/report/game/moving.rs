//! Making moves by hand: a piece is selected, and one of its moves is highlighted.

use super::{Key, cycled};
use crate::board::{Cell, Offset};
use crate::model::{Gait, Model, Motion, Move, Position, State};
use crate::report::story::{Stage, travel, words};
use crate::search::Step;

/// A state that the player has come to.
pub struct Turn<'a> {
    pub state: State,
    pub stage: Stage<'a>,
    pub cost: u64,
    /// The move that led to it in words, and the actor that made it.
    pub last: Option<(String, Option<usize>)>,
}

/// A legal move.
pub struct Choice {
    pub step: Step,
    pub state: State,
    /// The actor that leads it, if a piece moves.
    pub actor: Option<usize>,
    /// The way that the actor goes, in half cells.
    heading: Offset,
    /// The cell picked, or the anchor of where the actor lands.
    pub end: Option<Cell>,
}

/// The moves so far, and the choice of the next.
pub struct Play<'a> {
    model: Model<'a>,
    earlier: Vec<Turn<'a>>,
    pub turn: Turn<'a>,
    pub choices: Vec<Choice>,
    pub selected: Option<usize>,
    /// An index into the choices.
    pub highlighted: Option<usize>,
}

impl<'a> Play<'a> {
    /// `position` holds the start.
    pub fn new(opening: &Stage<'a>, position: &mut Position) -> Self {
        let state = position.state();
        let turn = Turn { stage: opening.restarted(&state), state, cost: 0, last: None };
        let mut play = Self {
            model: opening.model,
            earlier: Vec::new(),
            turn,
            choices: Vec::new(),
            selected: None,
            highlighted: None,
        };
        play.survey(position);
        play
    }

    pub fn state(&self) -> &State {
        &self.turn.state
    }

    pub fn moves(&self) -> usize {
        self.earlier.len()
    }

    /// The selected piece's moves, and those that no piece makes.
    pub fn listed(&self) -> Vec<usize> {
        let is_listed = |choice: &Choice| choice.actor.is_none() || choice.actor == self.selected;
        (0..self.choices.len()).filter(|&index| is_listed(&self.choices[index])).collect()
    }

    pub fn words(&self, choice: usize) -> String {
        let mut stage = self.turn.stage.clone();
        let act = stage.play(&self.choices[choice].step);
        words::act(&stage, &act)
    }

    pub fn highlight(&mut self, choice: usize) {
        self.selected = self.choices[choice].actor.or(self.selected);
        self.highlighted = Some(choice);
    }

    /// Whether an arrow makes a move. If no move goes along a row or a column, it chooses one.
    pub fn arrows_move(&self) -> bool {
        self.model.mechanics.transitions.iter().any(|transition| match transition.motion {
            Motion::Step(by) => by.row == 0 || by.column == 0,
            motion => motion == Motion::Picture && !transition.removes.is_empty(),
        })
    }

    /// Gives a message if the key could do nothing.
    pub fn press(&mut self, key: Key, position: &mut Position) -> &'static str {
        let listed = self.listed();
        let chosen = match key {
            Key::Enter => self.highlighted,
            Key::Character(digit @ '1'..='9') => listed.get(digit as usize - '1' as usize).copied(),
            Key::Arrow(by) if self.arrows_move() => self.towards(by),
            _ => {
                self.select(key, &listed);
                return "";
            }
        };
        let Some(chosen) = chosen else { return "There is no such move." };
        let chosen = self.choices.swap_remove(chosen);
        match self.continuation(&chosen, position).filter(|_| matches!(key, Key::Arrow(_))) {
            Some(whole) => {
                self.undo(position);
                self.make(&whole, chosen.state, chosen.actor);
            }
            None => self.make(&chosen.step, chosen.state, chosen.actor),
        }
        self.survey(position);
        let stays = |choice: &Choice| {
            choice.actor.is_none() && choice.end.is_some() && choice.end == chosen.end
        };
        self.highlighted = self.choices.iter().position(stays).or(self.highlighted);
        ""
    }

    pub fn undo(&mut self, position: &mut Position) -> bool {
        let Some(turn) = self.earlier.pop() else { return false };
        let undone = std::mem::replace(&mut self.turn, turn);
        self.selected = undone.last.and_then(|last| last.1).or(self.selected);
        self.survey(position);
        true
    }

    fn make(&mut self, step: &Step, reached: State, actor: Option<usize>) {
        let mut stage = self.turn.stage.clone();
        let act = stage.play(step);
        let last = Some((words::act(&stage, &act), actor));
        let turn = Turn { state: reached, stage, cost: self.turn.cost + step.played.cost, last };
        self.earlier.push(std::mem::replace(&mut self.turn, turn));
    }

    /// The one slide or wander that does both the last move and `next`, so that a piece can be
    /// led along by the arrows at the price of one move.
    fn continuation(&self, next: &Choice, position: &mut Position) -> Option<Step> {
        let is_journey = |played: &Move| self.model.logic.moves[played.rule].gait() != Gait::Step;
        let is_same_piece = self.turn.last.as_ref()?.1 == next.actor;
        position.load(
            &self.earlier.last().filter(|_| is_same_piece && is_journey(&next.step.played))?.state,
        );
        let moves = position.successors(|_, _| {});
        let (whole, state) =
            moves.into_iter().find(|(played, state)| *state == next.state && is_journey(played))?;
        Some(Step::to(&self.model, whole, &state))
    }

    /// Finds the legal moves, and keeps the selection if its piece has one.
    fn survey(&mut self, position: &mut Position) {
        let model = self.model;
        position.load(&self.turn.state);
        let choice = |(played, state): (Move, State)| {
            let lead = self.turn.stage.lead(&played);
            let is_turn = played.transition.is_some_and(|index| {
                matches!(model.mechanics.transitions[index].motion, Motion::Turn { .. })
            });
            let heading = lead.filter(|_| !is_turn).map(|(_, from, to)| travel(&model, from, to));
            let end = lead
                .map(|lead| lead.2.anchor)
                .or(played.picked())
                .or(played.added.first().map(|piece| piece.anchor));
            let (actor, heading) = (lead.map(|lead| lead.0), heading.unwrap_or_default());
            Choice { step: Step::to(&model, played, &state), state, actor, heading, end }
        };
        self.choices = position.successors(|_, _| {}).into_iter().map(choice).collect();
        let movers = self.movers();
        self.selected =
            self.selected.filter(|actor| movers.contains(actor)).or(movers.first().copied());
        self.highlighted = self.listed().first().copied();
    }

    /// The actors that can move, in the order of their numbers, which moves do not change.
    pub fn movers(&self) -> Vec<usize> {
        let actors: std::collections::BTreeSet<_> =
            self.choices.iter().filter_map(|choice| choice.actor).collect();
        actors.into_iter().collect()
    }

    /// The shortest move that way: the selected piece's, or else that of the only piece that has one.
    fn towards(&mut self, by: Offset) -> Option<usize> {
        let sense = |heading: Offset| Offset::new(heading.row.signum(), heading.column.signum());
        let that_way =
            self.choices.iter().enumerate().filter(|(_, choice)| sense(choice.heading) == by);
        let (index, best) = that_way.clone().min_by_key(|(_, choice)| {
            (
                choice.actor != self.selected,
                (choice.heading.row + choice.heading.column).abs(),
                choice.step.played.cost,
            )
        })?;
        let is_lone_step = || {
            let is_step = self.model.logic.moves[best.step.played.rule].gait() == Gait::Step;
            is_step && that_way.clone().all(|(_, other)| other.actor == best.actor)
        };
        (best.actor == self.selected || is_lone_step()).then(|| {
            self.selected = best.actor;
            index
        })
    }

    fn select(&mut self, key: Key, listed: &[usize]) {
        let after = |items: &[usize], now: Option<usize>, forward| {
            let index = items.iter().position(|&item| Some(item) == now)?;
            Some(items[cycled(index, items.len(), forward)])
        };
        match key {
            Key::Tab | Key::BackTab => {
                self.selected = after(&self.movers(), self.selected, key == Key::Tab);
                self.highlighted = self.listed().first().copied();
            }
            Key::Character(letter @ ('j' | 'k')) => {
                self.highlighted = after(listed, self.highlighted, letter == 'j');
            }
            Key::Arrow(by) => {
                let onward = by.row + by.column > 0;
                let in_list = || after(listed, self.highlighted, onward);
                let has_place =
                    self.highlighted.is_some_and(|index| self.choices[index].end.is_some());
                self.highlighted = if has_place {
                    self.nearest(by, listed).or(self.highlighted)
                } else {
                    in_list()
                };
            }
            _ => {}
        }
    }

    /// The listed move that ends nearest to the highlighted one's end, on that side of it.
    fn nearest(&self, by: Offset, listed: &[usize]) -> Option<usize> {
        let place =
            |index: usize| self.choices[index].end.map(|cell| self.model.size().position(cell));
        let here = place(self.highlighted?)?;
        let distances = listed.iter().filter_map(|&index| {
            let away = place(index)? - here;
            let along = away.row * by.row + away.column * by.column;
            let aside = (away.row * by.column + away.column * by.row).abs();
            (along > 0).then_some((along + 2 * aside, index))
        });
        distances.min().map(|nearest| nearest.1)
    }
}
