//! What the player sees: the board, the legal moves beside it, a message and the keys.

use super::Game;
use super::moving::Play;
use crate::board::{Cell, Offset};
use crate::model::State;
use crate::report::story::words;
use crate::report::text::block::{Block, Ink, Line, Look};
use crate::report::text::sketch::{Sketch, Tile};

/// The columns that the list of moves is left, on a board too wide for the screen.
const LIST_WIDTH: usize = 28;

impl<'a> Game<'a> {
    /// At most `height` lines.
    pub fn screen(&mut self, look: Look, height: usize) -> Vec<String> {
        let mut head = look.paragraph(&self.heading, Ink::Strong);
        let (status, ink) = self.status();
        head.extend(look.paragraph(&status, ink));
        let mut foot = look.paragraph(&self.message, Ink::Accent);
        // The keys keep their place when a message comes.
        foot.0.resize(foot.0.len().max(1), Line::default());
        foot.extend(look.paragraph(&self.keys(), Ink::Faint));
        let room = height.saturating_sub(head.0.len() + foot.0.len() + 2).max(1);
        let (sketch, focus, list) = match &self.play {
            Some(play) => self.moving(play, look, room),
            None => self.laying(look),
        };
        let width = look.width.saturating_sub(list.width().min(LIST_WIDTH) + Block::GAP);
        let board = sketch.window(focus, room, width).draw(Look { width, ..look });
        head.section(Block::beside(&[board, list]));
        head.section(foot);
        head.0.iter().take(height).map(ToString::to_string).collect()
    }

    fn status(&mut self) -> (String, Ink) {
        let (model, is_solved) = (self.model, !self.is_animating() && self.is_solved());
        let mut facts = match &self.play {
            Some(play) => {
                let cost = (!words::costs_are_moves(model.logic))
                    .then(|| words::cost(model.logic, play.turn.cost));
                let spelled = Some(&play.state().spelled).filter(|spelled| !spelled.is_empty());
                let spelled =
                    spelled.map(|text| format!("spelled {}", crate::diagnostic::printable(text)));
                let moves = [words::counted(play.moves(), "move")].into_iter();
                moves
                    .chain(cost)
                    .chain(words::vars(play.frames.front().unwrap_or(&play.turn.stage)))
                    .chain(spelled)
                    .collect()
            }
            None => vec![format!("{} laid", words::counted(self.hand.laid.len(), "piece"))],
        };
        if is_solved {
            let values = self.position.measure();
            facts.extend(
                (!values.is_empty()).then(|| format!("value {}", words::values(&model, &values))),
            );
            return (format!("Solved! {}", facts.join(", ")), Ink::Accent);
        }
        let last = self.play.as_ref().and_then(|play| play.turn.last.as_ref());
        let last = last.map(|last| format!("; the last was {}", last.0)).unwrap_or_default();
        (facts.join(", ") + &last, Ink::Plain)
    }

    fn keys(&self) -> String {
        let (logic, forms) = (self.model.logic, &self.model.mechanics.supplied);
        let own = match &self.play {
            Some(play) => vec![
                (true, if play.arrows_move() { "arrows: move" } else { "arrows: choose" }),
                (play.movers().len() > 1, "Tab: next piece"),
                (true, "1-9, or j/k and Enter: a listed move"),
            ],
            None => vec![
                (true, "arrows: point"),
                (true, "Enter: lay or lift"),
                (logic.kinds.len() > 1, "Tab or label: piece"),
                (forms.concat().len() > logic.kinds.len(), "t: turn"),
                (!logic.moves.is_empty(), "g: begin"),
            ],
        };
        let own: Vec<_> =
            own.into_iter().filter_map(|(applies, key)| applies.then_some(key)).collect();
        own.join("   ") + "\nu: undo   r: restart   h: hint   n: next level   q: quit"
    }

    fn moving(&self, play: &Play<'a>, look: Look, room: usize) -> (Sketch<'a>, Cell, Block) {
        let stage = play.frames.front().unwrap_or(&play.turn.stage);
        let mut sketch = Sketch::of_stage(stage, &self.ground, &[]);
        let selected = play.selected.and_then(|actor| stage.actors.get(actor)?.1);
        sketch.bracketed.extend(selected.iter().flat_map(|&piece| self.model.cells(piece)));
        let end = play
            .highlighted
            .and_then(|index| play.choices[index].end)
            .filter(|_| !play.arrows_move());
        if let Some(cell) = end {
            sketch.tile(cell).ink = Ink::Cursor;
            sketch.bracketed = vec![cell];
        }
        let listed = play.listed();
        let at = listed.iter().position(|&index| Some(index) == play.highlighted).unwrap_or(0);
        let shown = listed.iter().enumerate().skip((at + 1).saturating_sub(room)).take(room);
        let mut list = Block::default();
        for (place, &index) in shown {
            let number = if place < 9 { (place + 1).to_string() } else { " ".into() };
            let (pointer, ink) = if place == at { ('>', Ink::Strong) } else { (' ', Ink::Plain) };
            list.0.push(look.line(&format!("{pointer} {number} {}", play.words(index)), ink));
        }
        if listed.is_empty() {
            list.0.push(look.line("No move is left.", Ink::Plain));
        }
        // The list keeps its width, and so the board its place.
        if !play.frames.is_empty() {
            let mut blank = Line::default();
            blank.pad_to(list.width());
            list = Block(vec![blank]);
        }
        let piece = selected.or_else(|| stage.pieces().next().map(|piece| piece.2));
        (sketch, end.or(piece.map(|piece| piece.anchor)).unwrap_or(0), list)
    }

    fn laying(&self, look: Look) -> (Sketch<'a>, Cell, Block) {
        let (size, cursor) = (self.model.size(), self.hand.cursor);
        let state = State { pieces: self.hand.pieces(&self.model).into(), ..State::default() };
        let mut sketch = Sketch::of_stage(&self.opening.restarted(&state), &self.ground, &[]);
        let mut list = Block::default();
        sketch.bracketed.push(cursor);
        if let Some(held) = self.hand.held() {
            let (shape, actor) = (self.model.shape(held), self.opening.newcomer(held));
            sketch.bracketed.extend(shape.offsets().iter().filter_map(|&by| size.step(cursor, by)));
            let (low, high) = shape.bounds();
            let extent = high - low + Offset::new(1, 1);
            let mut piece = Sketch::blank(crate::board::Size {
                height: extent.row as u32,
                width: extent.column as u32,
            });
            for cell in shape.at(-low).filter_map(|at| piece.size.cell(at)).collect::<Vec<_>>() {
                *piece.tile(cell) = Tile {
                    owner: Some(0),
                    ..Tile::new(actor.label.to_string(), Ink::Piece(actor.hue))
                };
            }
            list =
                piece.draw(look).under(look.line(&format!("In hand: {}", actor.name), Ink::Plain));
        }
        (sketch, cursor, list)
    }
}
