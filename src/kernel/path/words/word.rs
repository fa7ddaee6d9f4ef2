//! The one text that a goal asks for, as letters that each take one cell.

use indexmap::IndexMap;
use smallvec::SmallVec;

use super::super::spelling::Spelling;
use crate::board::{Bits, Board, CellSet};

pub struct Word {
    /// Each distinct letter, with the times that it occurs and the ASCII glyphs that spell it.
    pub alphabet: IndexMap<char, (u32, SmallVec<[u32; 2]>), foldhash::fast::FixedState>,
    /// Indices into the alphabet.
    pub letters: Vec<u32>,
}

impl Word {
    pub fn new(spelling: &Spelling, board: &Board) -> Option<Self> {
        let mut word = Self { alphabet: IndexMap::default(), letters: Vec::new() };
        for letter in spelling.word().filter(|text| !text.is_empty())?.chars() {
            let entry = word.alphabet.entry(letter);
            word.letters.push(entry.index() as u32);
            entry.or_default().0 += 1;
        }
        for id in 0..Board::ASCII_IDS {
            let letter = spelling.read(board.text_of(id)).parse::<char>().ok();
            if let Some((_, glyphs)) = letter.and_then(|letter| word.alphabet.get_mut(&letter)) {
                glyphs.push(id);
            }
        }
        Some(word)
    }

    /// Whether no glyph of several letters could be part of it.
    pub fn suits(&self, spelling: &Spelling, board: &Board) -> bool {
        (Board::ASCII_IDS..board.id_limit()).all(|id| {
            let text = spelling.read(board.text_of(id));
            text.chars().count() == 1 || !text.chars().all(|c| self.alphabet.contains_key(&c))
        })
    }

    /// The cells that spell a letter of the alphabet.
    pub fn cells(&self, spelling: &Spelling, board: &Board, index: usize) -> CellSet {
        let Some((&letter, (_, ascii))) = self.alphabet.get_index(index) else { unreachable!() };
        let spells = |&id: &u32| spelling.read(board.text_of(id)).parse() == Ok(letter);
        let glyphs =
            ascii.iter().copied().chain((Board::ASCII_IDS..board.id_limit()).filter(spells));
        let each = glyphs.map(|id| board.showing(board.text_of(id)));
        each.reduce(|all, more| all.union(&more)).unwrap_or_default()
    }
}
