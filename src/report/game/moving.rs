//! Making moves by hand: a piece is selected, and one of its moves is highlighted.

use std::collections::VecDeque;

use super::{Key, cycled};
use crate::board::{Cell, Offset};
use crate::model::{Gait, Model, Move, Position, State};
use crate::report::story::{Stage, words};
use crate::search::Step;

/// The most boards that are shown between one state and the next.
const MOST_FRAMES: usize = 40;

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
    /// The actors that its effects move, if only they tell it from another choice.
    pub carried: Vec<usize>,
    pub heading: Offset,
    /// The cell picked, or the anchor of where the actor lands.
    pub end: Option<Cell>,
}

/// The moves so far, and the choice of the next.
pub struct Play<'a> {
    pub model: Model<'a>,
    earlier: Vec<Turn<'a>>,
    pub turn: Turn<'a>,
    pub choices: Vec<Choice>,
    pub selected: Option<usize>,
    /// An index into the choices.
    pub highlighted: Option<usize>,
    /// The boards before each effect of the last move that have yet to be shown.
    pub frames: VecDeque<Stage<'a>>,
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
            frames: VecDeque::new(),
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
        let act = stage.begin(&self.choices[choice].step);
        words::act(&stage, &act)
    }

    pub fn highlight(&mut self, choice: usize) {
        let Choice { actor, carried, .. } = &self.choices[choice];
        self.selected = actor.or(carried.first().copied()).or(self.selected);
        self.highlighted = Some(choice);
    }

    /// Gives a message if the key could do nothing.
    pub fn press(&mut self, key: Key, position: &mut Position) -> String {
        let listed = self.listed();
        let chosen = match key {
            Key::Enter => self.highlighted,
            Key::Character(digit @ '1'..='9') => listed.get(digit as usize - '1' as usize).copied(),
            Key::Arrow(by) if self.arrows_move() => match self.towards(by, position) {
                Err(Some(refusal)) if let Some(why) = words::refusal(self.model.logic, refusal) => {
                    return format!("That move is ruled out: {why}.");
                }
                found => found.ok(),
            },
            _ => {
                self.select(key, &listed);
                return String::new();
            }
        };
        let Some(chosen) = chosen else { return "There is no such move.".into() };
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
        String::new()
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
        let (mut act, effects) = (stage.begin(step), &step.played.consequences);
        let last = Some((words::act(&stage, &act), actor));
        for (index, effect) in effects.chunks(1).enumerate() {
            if act.is_visible() && index.is_multiple_of(effects.len().div_ceil(MOST_FRAMES)) {
                self.frames.push_back(stage.clone());
            }
            act = stage.follow(&step.played, effect);
        }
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
            let end = lead
                .map(|lead| lead.2.anchor)
                .or(played.picked())
                .or(played.added.first().map(|piece| piece.anchor));
            let (actor, heading) = (lead.map(|lead| lead.0), self.heading(&played));
            Choice {
                step: Step::to(&model, played, &state),
                state,
                actor,
                carried: Vec::new(),
                heading,
                end,
            }
        };
        self.choices = position.successors(|_, _| {}).into_iter().map(choice).collect();
        self.share_out();
        let movers = self.movers();
        self.selected =
            self.selected.filter(|actor| movers.contains(actor)).or(movers.first().copied());
        self.highlighted = self.listed().first().copied();
    }

    /// The actors that can move, in the order of their numbers, which moves do not change.
    pub fn movers(&self) -> Vec<usize> {
        let actors: std::collections::BTreeSet<_> = self
            .choices
            .iter()
            .flat_map(|it| it.actor.iter().chain(&it.carried))
            .copied()
            .collect();
        actors.into_iter().collect()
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
