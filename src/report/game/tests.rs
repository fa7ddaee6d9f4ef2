//! Holds hints against a direct search, after random keys in seeded random puzzles.

use hashbrown::HashSet;

use super::{Game, Key};
use crate::board::Offset;
use crate::model::{Laying, Position, Starts, State};
use crate::report::Look;
use crate::report::tests::each_random_model;
use crate::search::tests::Cap;

const MOST_STATES: usize = 300;

/// Whether a goal can be reached from where the game stands, unless there is too much to search.
fn can_be_won(game: &Game) -> Option<bool> {
    let mut position = Position::new(&game.model);
    let mut open: Vec<State> = game.play.iter().map(|play| play.state().clone()).collect();
    let (mut starts, mut steps) = (Starts::new(&game.model, false), 0..10 * MOST_STATES);
    while let Some(laying) = starts.next().filter(|_| game.play.is_none()) {
        steps.next()?;
        let has_those_laid = game.hand.laid.iter().all(|piece| starts.pieces().contains(piece));
        if laying == Laying::Complete && has_those_laid && starts.take_up(&mut position).is_ok() {
            open.push(position.state());
        }
    }
    let mut seen = HashSet::new();
    while let Some(state) = open.pop() {
        position.load(&state);
        if position.is_goal() {
            return Some(true);
        } else if seen.len() > MOST_STATES {
            return None;
        } else if seen.insert(state) {
            open.extend(position.successors(|_, _| {}).into_iter().map(|(_, next)| next));
        }
    }
    Some(false)
}

#[test]
fn a_position_is_called_lost_exactly_when_it_is_and_hints_win_the_rest() {
    let mut keys = vec![Key::Tab, Key::BackTab, Key::Enter, Key::Enter, Key::Enter];
    keys.extend(Offset::ORTHOGONAL.map(Key::Arrow));
    keys.extend("12jktgu".chars().map(Key::Character));
    let (mut lost, mut won) = (0, 0);
    each_random_model(0..400, |model, seed, source| {
        let (mut game, mut random) =
            (Game::new(model, None, None).unwrap(), fastrand::Rng::with_seed(seed));
        for _ in 0..random.usize(..12) {
            game.press(keys[random.usize(..keys.len())]);
        }
        let height = random.usize(1..30);
        assert!(
            game.screen(Look { width: random.usize(20..90), ..Look::PLAIN }, height).len()
                <= height
        );
        let Some(can_be_won) = can_be_won(&game) else { return };
        for _ in 0..MOST_STATES {
            game.hint(&Cap(2000));
            match &game.message {
                said if said.contains("No hint") => return,
                said if said.contains("Enter") => game.press(Key::Enter),
                said if said.contains("press g") => game.press(Key::Character('g')),
                _ => break,
            }
        }
        assert_eq!(game.message.contains("lost"), !can_be_won, "seed {seed}\n{source}");
        assert_eq!(game.is_solved(), can_be_won, "seed {seed}: {}\n{source}", game.message);
        *if can_be_won { &mut won } else { &mut lost } += 1;
    });
    assert!(lost > 30 && won > 30, "only {lost} lost and {won} won");
}
