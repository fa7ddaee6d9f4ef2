//! A puzzle as a game: keys in, a screen of text out. It knows no terminal.

mod arrows;
mod hint;
mod laying;
mod marking;
mod moving;
mod screen;
#[cfg(test)]
mod tests;

use super::figure::{Figure, Pen};
use super::story::{Ground, Stage, words};
use super::text::tree::fit_to_explore;
use crate::board::Offset;
use crate::diagnostic::Diagnostic;
use crate::model::{Marks, Model, Position, Refusal};
use crate::search::Watch;
use laying::Hand;
use marking::Pencil;
use moving::Play;

/// A key that the game may have a use for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Arrow(Offset),
    Tab,
    BackTab,
    Enter,
    Character(char),
}

/// One board being played. Its `anywhere` pieces are laid and its marks filled in first; then come
/// the moves, if it has any.
pub struct Game<'a> {
    model: Model<'a>,
    heading: String,
    opening: Stage<'a>,
    ground: Ground<'a>,
    position: Position<'a>,
    figure: Option<Figure>,
    hand: Hand,
    /// Nothing if there are no marks.
    pencil: Option<Pencil>,
    /// Whether the keys go to the pencil, and not to the hand.
    is_marking: bool,
    play: Option<Play<'a>>,
    plan: hint::Plan,
    /// What the last key came to.
    message: String,
}

impl<'a> Game<'a> {
    pub fn new(
        model: &Model<'a>,
        figure: Option<Figure>,
        level: Option<&str>,
    ) -> Result<Self, Diagnostic> {
        fit_to_explore(model, "a game")?;
        let opening = Stage::opening(model);
        let mut game = Self {
            model: *model,
            heading: words::heading(model.logic.title.as_deref(), level).unwrap_or("Puzzle".into()),
            ground: Ground::new(&opening),
            opening,
            position: Position::new(model),
            figure,
            hand: Hand::new(model),
            pencil: None,
            is_marking: false,
            play: None,
            plan: hint::Plan::default(),
            message: String::new(),
        };
        game.restart();
        Ok(game)
    }

    pub fn press(&mut self, key: Key) {
        self.message.clear();
        self.settle();
        let has_both = self.has_both();
        match (key, &mut self.play) {
            (Key::Character('r'), _) => self.restart(),
            (Key::Character('u'), _) => self.undo(),
            (_, Some(play)) => self.message = play.press(key, &mut self.position),
            (Key::Character('g'), None) if !self.model.logic.moves.is_empty() => self.begin(),
            (Key::Character('m'), None) if has_both => self.is_marking ^= true,
            (_, None) => {
                let pressed = match self.pencil.as_mut().zip(self.figure.as_ref()) {
                    Some((pencil, figure)) if self.is_marking => {
                        pencil.press(key, &self.model, figure)
                    }
                    _ => self.hand.press(key, &self.model, &self.opening).map_err(String::from),
                };
                match pressed {
                    Ok(true) => self.judge_laying(),
                    Ok(false) => {}
                    Err(refusal) => self.message = refusal,
                }
            }
        }
    }

    /// Whether there are pieces to lay as well as marks to fill in.
    fn has_both(&self) -> bool {
        self.pencil.is_some() && !self.model.logic.supplies.is_empty()
    }

    /// Nothing while a place waits for its number.
    fn marks(&self) -> Option<Marks> {
        let Some((pencil, figure)) = self.pencil.as_ref().zip(self.figure.as_ref()) else {
            return Some(Marks::default());
        };
        pencil.marks(&self.model, figure)
    }

    /// Looks for the next move of a best solution, for as long as `watch` allows, and selects it.
    pub fn hint(&mut self, watch: &dyn Watch) {
        self.message = hint::give(self, watch);
    }

    /// Whether the screen shows the middle of a move.
    pub fn is_animating(&self) -> bool {
        self.play.as_ref().is_some_and(|play| !play.frames.is_empty())
    }

    /// Goes on to the next effect of that move.
    pub fn advance(&mut self) {
        self.play.as_mut().and_then(|play| play.frames.pop_front());
    }

    /// Goes on to its end.
    fn settle(&mut self) {
        self.play.iter_mut().for_each(|play| play.frames.clear());
    }

    pub fn say(&mut self, message: &str) {
        self.settle();
        self.message = message.into();
    }

    /// Whether the pieces as they stand are a whole start that meets the goal.
    pub fn is_solved(&mut self) -> bool {
        if let Some(play) = &self.play {
            self.position.load(play.state());
            return self.position.is_goal();
        }
        let pieces = self.hand.pieces(&self.model);
        self.model.is_start(&pieces)
            && self.marks().is_some_and(|marks| self.position.start_with(&pieces, marks).is_ok())
            && self.position.is_goal()
    }

    fn restart(&mut self) {
        (self.hand, self.play) = (Hand::new(&self.model), None);
        let figure = self.figure.as_ref().filter(|figure| !figure.pens.is_empty());
        self.pencil = figure.map(|figure| Pencil::new(&self.model, figure));
        self.is_marking = self.pencil.is_some();
        self.judge_laying();
    }

    fn undo(&mut self) {
        if self.play.as_mut().is_some_and(|play| play.undo(&mut self.position)) {
            return;
        }
        let pencil = self.pencil.as_mut().filter(|_| self.is_marking);
        if pencil.map_or_else(|| self.hand.undo(), Pencil::undo) {
            self.play = None;
        } else {
            self.message = "There is nothing to undo.".into();
        }
    }

    /// Names a rule that the pieces break, and begins the moves once nothing is left to lay.
    fn judge_laying(&mut self) {
        let (logic, pieces) = (self.model.logic, self.hand.pieces(&self.model));
        let most: u64 = logic.supplies.iter().map(|supply| u64::from(supply.most)).sum();
        let is_last = self.hand.laid.len() as u64 == most;
        if let Some(figure) = self.figure.as_ref().filter(|_| self.pencil.is_some()) {
            // Only numerals show that the player has finished.
            let is_full =
                figure.pens.iter().all(|&pen| pen == Pen::Numeral) && self.marks().is_some();
            if is_full && is_last && logic.moves.is_empty() && !self.is_solved() {
                self.message = "Every place is filled, but the rules are not met.".into();
            }
        } else if is_last && !logic.moves.is_empty() {
            self.begin();
        } else if logic.tracks.spelled.is_none() && (is_last || !self.hand.laid.is_empty()) {
            self.message = match self.position.start(&pieces) {
                Err(refusal) => self.objection(refusal),
                Ok(()) if is_last && !self.position.is_goal() => {
                    "Every piece is laid, but the goal is not met.".into()
                }
                Ok(()) => String::new(),
            };
        }
    }

    fn begin(&mut self) {
        let pieces = self.hand.pieces(&self.model);
        let Some(marks) = self.marks() else {
            self.message = "There are more places to fill in first.".into();
            return;
        };
        if !self.model.is_start(&pieces) {
            self.message = "There are more pieces to lay first.".into();
        } else if let Err(refusal) = self.position.start_with(&pieces, marks) {
            self.message = self.objection(refusal);
        } else {
            self.play = Some(Play::new(&self.opening, &mut self.position));
        }
    }

    fn objection(&self, refusal: Refusal) -> String {
        let logic = self.model.logic;
        match refusal {
            Refusal::Pruned(rule) => {
                format!(
                    "As it stands, `{}` rules this out.",
                    crate::diagnostic::printable(&logic.prunes[rule].name)
                )
            }
            Refusal::OutOfRange(var) => {
                format!("As it stands, `{}` is out of range.", logic.vars[var].name)
            }
            _ => String::new(),
        }
    }
}

/// The index after or before `index`, in a ring of `count`.
fn cycled(index: usize, count: usize, forward: bool) -> usize {
    (index + if forward { 1 } else { count.saturating_sub(1) }) % count.max(1)
}
