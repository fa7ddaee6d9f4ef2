//! Clues to why a puzzle has no solution. They come from a short walk by the file's own rules,
//! whichever engine proved the answer.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use unicode_segmentation::UnicodeSegmentation;

use crate::board::Bits;
use crate::model::{Case, Laying, Model, Position, Refusal, Starts, State, Text, Truth};

/// The starts and moves that the walk may try on a small board.
const EFFORT: usize = 20_000;

/// What is worth telling about a model that has no solution.
#[derive(Debug, Default)]
pub struct Hints {
    /// The letters of the word sought that no cell shows, each with the other case if one does.
    pub missing_letters: Vec<(String, Option<String>)>,
    /// The states that the walk met, and whether they are all that there are.
    pub states: usize,
    pub is_complete: bool,
    /// For each prune rule, how many starts and moves it cut.
    pub cuts: Vec<u64>,
    /// How many moves an effect cancelled, and how many had a `repeat` without an end.
    pub cancelled: u64,
    pub endless: u64,
    /// For each `goal` statement, whether it held in some state.
    pub goals_met: Vec<bool>,
}

impl Hints {
    pub fn of(model: &Model) -> Self {
        let logic = model.logic;
        let mut hints = Self {
            missing_letters: missing_letters(model),
            cuts: vec![0; logic.prunes.len()],
            goals_met: vec![false; logic.goals.len()],
            ..Self::default()
        };
        let mut effort = EFFORT / (1 + model.size().area() as usize / 256);
        if model.breadth() > effort as u64 {
            return hints;
        }
        let (mut position, mut states) = (Position::new(model), IndexSet::new());
        hints.is_complete = hints.start(model, &mut position, &mut states, &mut effort).is_some();
        while let Some(state) = states.get_index(hints.states).filter(|_| effort > 0) {
            position.load(state);
            hints.states += 1;
            for (met, goal) in hints.goals_met.iter_mut().zip(&logic.goals) {
                *met = *met || position.holds(&goal.condition);
            }
            let mut tried = 1 + position.pieces().len() / 8;
            let onward = position.successors(|refused, refusal| {
                tried += 1 + refused.consequences.len();
                hints.note(refusal);
            });
            tried += onward.iter().map(|(played, _)| 1 + played.consequences.len()).sum::<usize>();
            effort = effort.saturating_sub(tried);
            states.extend(onward.into_iter().map(|(_, state)| state));
        }
        hints.is_complete &= hints.states == states.len();
        hints
    }

    /// Gathers the starts, with at most half the effort. `None` if that is not enough.
    fn start(
        &mut self,
        model: &Model,
        position: &mut Position,
        states: &mut IndexSet<State>,
        effort: &mut usize,
    ) -> Option<()> {
        let (mut starts, kept) = (Starts::new(model, false), *effort / 2);
        while let Some(laying) = starts.next() {
            *effort = effort.checked_sub(1).filter(|&left| left >= kept)?;
            match laying {
                Laying::Cut(Some(rule)) => self.note(Refusal::Pruned(rule)),
                Laying::Complete => match starts.take_up(position) {
                    Ok(()) => drop(states.insert(position.state())),
                    Err(refusal) => self.note(refusal),
                },
                _ => {}
            }
        }
        Some(())
    }

    fn note(&mut self, refusal: Refusal) {
        match refusal {
            Refusal::Pruned(rule) => self.cuts[rule] += 1,
            Refusal::Cancelled => self.cancelled += 1,
            Refusal::Endless => self.endless += 1,
            Refusal::When | Refusal::OutOfRange(_) | Refusal::Unchanged => {}
        }
    }
}

fn missing_letters(model: &Model) -> Vec<(String, Option<String>)> {
    let sought = model.logic.goal.conjuncts().iter().find_map(|part| match part {
        Truth::Listed(Text::Spelled, words) if words.len() == 1 => Some((words.get(0), None)),
        Truth::Listed(Text::InCase(case, text), words)
            if words.len() == 1 && **text == Text::Spelled =>
        {
            Some((words.get(0), Some(*case)))
        }
        _ => None,
    });
    let Some((word, case)) = sought else { return Vec::new() };
    let board = model.board;
    let mut is_shown = vec![false; board.id_limit() as usize];
    for cell in (0..model.size().area()).filter(|&cell| !model.walls().contains(cell)) {
        is_shown[board.id(cell) as usize] = true;
    }
    let mut letters = BTreeSet::new();
    for glyph in
        (0..board.id_limit()).filter(|&id| is_shown[id as usize]).map(|id| board.text_of(id))
    {
        letters.extend(
            case.map_or(glyph.into(), |case| case.apply(glyph)).graphemes(true).map(str::to_owned),
        );
    }
    let wanted: IndexSet<&str> = word.graphemes(true).collect();
    let missing = wanted.into_iter().filter(|letter| !letters.contains(*letter)).map(|letter| {
        let cases = [Case::Lower, Case::Upper].map(|case| case.apply(letter).into_owned());
        (letter.to_owned(), cases.into_iter().find(|other| letters.contains(other)))
    });
    missing.collect()
}
