//! What the player sees: the board, the legal moves beside it, a message and the keys.

use super::Game;
use super::laying::Hand;
use super::moving::Play;
use crate::board::{Cell, Offset};
use crate::model::State;
use crate::report::figure::middle;
use crate::report::story::words;
use crate::report::text::block::{Block, Ink, Line, Look};
use crate::report::text::figure;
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
        let board = self
            .filling_in(Look { width, ..look }, room)
            .unwrap_or_else(|| sketch.window(focus, room, width).draw(Look { width, ..look }));
        head.section(Block::beside(&[board, list]));
        head.section(foot);
        head.0.iter().take(height).map(ToString::to_string).collect()
    }

    fn status(&mut self) -> (String, Ink) {
        let (model, is_solved) = (self.model, !self.is_animating() && self.is_solved());
        let mut facts: Vec<String> = if let Some(play) = &self.play {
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
        } else {
            let filled =
                self.pencil.as_ref().map(|it| words::counted(it.count(), "place") + " filled");
            let has_pieces = filled.is_none() || self.has_both();
            let laid = has_pieces.then(|| words::counted(self.hand.laid.len(), "piece") + " laid");
            filled.into_iter().chain(laid).collect()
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
        let has_corners = Hand::draws_rectangles(&self.model);
        let own = match &self.play {
            Some(play) => vec![
                (true, if play.arrows_move() { "arrows: move" } else { "arrows: choose" }),
                (play.movers().len() > 1, "Tab: next piece"),
                (true, "1-9, or j/k and Enter: a listed move"),
            ],
            None if self.is_marking => vec![
                (true, "arrows: point"),
                (true, "Enter or digits: write"),
                (logic.marks.iter().any(|mark| (mark.low..=mark.high).contains(&0)), "x: write 0"),
                (true, ".: erase"),
                (logic.marks.len() > 1, "Tab: next mark"),
                (self.has_both(), "m: pieces"),
                (!logic.moves.is_empty(), "g: begin"),
            ],
            None => vec![
                (true, "arrows: point"),
                (true, if has_corners { "Enter: a corner, or lift" } else { "Enter: lay or lift" }),
                (self.has_both(), "m: marks"),
                (logic.kinds.len() > 1, "Tab or label: piece"),
                (!has_corners && forms.concat().len() > logic.kinds.len(), "t: turn"),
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

    /// The figure as it stands, if there is one and the moves have not begun.
    fn filling_in(&self, look: Look, room: usize) -> Option<Block> {
        let (model, size) = (&self.model, self.model.size());
        let printed = self.figure.as_ref().filter(|_| self.play.is_none())?;
        if !self.is_marking && !model.logic.moves.is_empty() {
            return None;
        }
        let state = State { pieces: self.hand.pieces(model).into(), ..State::default() };
        let mut filled = printed.with_pieces(&self.opening.restarted(&state));
        self.pencil.iter().for_each(|pencil| pencil.write_on(model, &mut filled));
        let cursor = match &self.pencil {
            Some(pencil) if self.is_marking => vec![pencil.cursor],
            _ => self.pointed_at().into_iter().map(|cell| middle(size, cell)).collect(),
        };
        Some(figure::with_cursor(&filled, &cursor, room, look))
    }

    /// The cursor, and the cells of the piece that would be laid.
    fn pointed_at(&self) -> Vec<Cell> {
        let (size, mut cells) = (self.model.size(), vec![self.hand.cursor]);
        if let Some(piece) = self.hand.pending(&self.model) {
            let offsets = self.model.shape(piece).offsets().iter();
            cells.extend(offsets.filter_map(|&by| size.step(piece.anchor, by)));
        }
        cells
    }

    fn laying(&self, look: Look) -> (Sketch<'a>, Cell, Block) {
        let state = State { pieces: self.hand.pieces(&self.model).into(), ..State::default() };
        let mut sketch = Sketch::of_stage(&self.opening.restarted(&state), &self.ground, &[]);
        let mut list = Block::default();
        sketch.bracketed = self.pointed_at();
        if let Some(pencil) = self.pencil.as_ref().filter(|_| self.is_marking) {
            let name = crate::diagnostic::printable(&self.model.logic.marks[pencil.mark].name);
            list.0.push(look.line(&format!("Writing: {name}"), Ink::Plain));
        } else if let Some(held) = self.hand.pending(&self.model) {
            let (shape, actor) = (self.model.shape(held), self.opening.newcomer(held));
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
        (sketch, self.hand.cursor, list)
    }
}
