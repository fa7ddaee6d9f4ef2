//! Spells characters with few enough symbols that a node's children fit one mask.
//!
//! A common character is one symbol. Each run of rare ones shares a symbol, followed by its place
//! in the run. The code keeps the order of texts, and no character's code starts another's.

use std::collections::BTreeMap;

use smallvec::SmallVec;

const SYMBOLS: usize = 31;

pub type Symbols = SmallVec<[u8; 8]>;

#[derive(Debug)]
pub struct Code(BTreeMap<char, Symbols>);

impl Code {
    /// A code for the characters of `text`.
    pub fn new(text: &str) -> Self {
        let letters = frequencies(text);
        let mut commonest: Vec<usize> = (0..letters.len()).collect();
        commonest.sort_by_key(|&index| std::cmp::Reverse(letters[index].1));
        let runs = |common: usize| {
            let alone = &commonest[..common];
            let is_rare = |letter: &(char, usize)| !alone.iter().any(|&at| letters[at] == *letter);
            letters.chunk_by(|a, b| is_rare(a) && is_rare(b)).collect::<Vec<_>>()
        };
        let runs = (0..=letters.len().min(SYMBOLS)).rev().map(runs).find(|r| r.len() <= SYMBOLS);
        let mut code = BTreeMap::new();
        for (symbol, run) in runs.into_iter().flatten().enumerate() {
            let digits = (run.len() - 1).checked_ilog(SYMBOLS).map_or(0, |log| log + 1);
            for (place, &(letter, _)) in run.iter().enumerate() {
                let digits = (0..digits).rev().map(|digit| place / SYMBOLS.pow(digit) % SYMBOLS);
                code.insert(letter, [symbol].into_iter().chain(digits).map(|s| s as u8).collect());
            }
        }
        Self(code)
    }

    /// `None` if the text has a character that the code lacks.
    pub fn spell(&self, text: &str) -> Option<Symbols> {
        text.chars().try_fold(Symbols::new(), |mut symbols, letter| {
            symbols.extend_from_slice(self.0.get(&letter)?);
            Some(symbols)
        })
    }

    /// Each byte's symbol, if every character is one byte and one symbol.
    pub fn by_byte(&self) -> Option<[u8; 256]> {
        self.0.iter().try_fold([0; 256], |mut table, (&letter, symbols)| {
            table[usize::from(letter as u8)] = symbols[0];
            (letter.is_ascii() && symbols.len() == 1).then_some(table)
        })
    }
}

/// In the order of the characters.
fn frequencies(text: &str) -> Vec<(char, usize)> {
    let (mut ascii, mut others) = ([0; 256], BTreeMap::new());
    text.bytes().for_each(|byte| ascii[usize::from(byte)] += 1);
    if !text.is_ascii() {
        let wide = text.chars().filter(|letter| !letter.is_ascii());
        wide.for_each(|letter| *others.entry(letter).or_default() += 1);
    }
    (0..128u8).map(char::from).zip(ascii).filter(|letter| letter.1 > 0).chain(others).collect()
}
