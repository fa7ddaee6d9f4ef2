//! The library's puzzles and boards, damaged at random, never make the solver panic or hang.
//!
//! `MUTATIONS=2000` tries that many for each puzzle, and `MUTATION_SEED` picks other ones.

use std::sync::atomic::{AtomicU32, Ordering};

use fastrand::Rng;
use puzzle_lang::{Collection, Error, Limit, Progress, Puzzle, Watch};

const ODDITIES: [&str; 24] = [
    "\n",
    "\r",
    "\t",
    " ",
    ",",
    ";",
    "\"",
    "'",
    "\"\"\"",
    "[",
    "]",
    "(",
    ")",
    "#",
    "-",
    "0",
    "70",
    "..",
    "9223372036854775807",
    "\0",
    "\u{301}",
    "한",
    "👩‍🚀",
    "\u{feff}",
];

/// Stops a search the second time that it asks, so one that never asks shows as a hang.
#[derive(Default)]
struct Impatient(AtomicU32);

impl Watch for Impatient {
    fn check(&self, _: Progress, about_to_take: usize) -> Result<(), Limit> {
        let asked = self.0.fetch_add(1, Ordering::Relaxed);
        if asked > 0 || about_to_take > 1 << 24 { Err(Limit::Time) } else { Ok(()) }
    }
}

fn library() -> Vec<String> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap();
    let mut texts: Vec<_> =
        files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    texts.sort();
    texts
}

/// Words, and each other character alone.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while !text.is_empty() {
        let word = text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len());
        let (token, rest) = text.split_at(text.ceil_char_boundary(word.max(1)));
        tokens.push(token);
        text = rest;
    }
    tokens
}

/// Half of the changes swap like for like, so that many of the results get past the checker.
fn mutated(text: &str, donor: &str, random: &mut Rng) -> String {
    let (mut tokens, donated) = (tokens(text), tokens(donor));
    let class = |token: &str| {
        token.chars().next().map(|c| (c.is_alphabetic(), c.is_numeric(), c.is_whitespace()))
    };
    let line = [random.choice(donor.lines().collect::<Vec<_>>()).unwrap(), "\n"];
    for _ in 0..random.usize(1..3) {
        let at = random.usize(..tokens.len());
        match random.u8(..8) {
            0 => tokens[at] = "",
            1 => tokens[at] = ODDITIES[random.usize(..ODDITIES.len())],
            2 => tokens.insert(at, ODDITIES[random.usize(..ODDITIES.len())]),
            3 => tokens.truncate(at + 1),
            4 | 5 => tokens.extend(line),
            _ => {
                let alike: Vec<_> =
                    donated.iter().filter(|token| class(token) == class(tokens[at])).collect();
                tokens[at] = random.choice(alike).unwrap_or(&"");
            }
        }
    }
    tokens.concat()
}

/// Tries damaged copies of `part` of each puzzle, and asserts that some were solved and some refused.
fn try_mutants(part: fn(&str) -> Option<&str>, attempt: fn(&str, &str) -> Result<(), Error>) {
    let number =
        |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (library, mut random) = (library(), Rng::with_seed(number("MUTATION_SEED", 1)));
    let (mut accepted, mut refused) = (0, 0);
    for (text, part) in library.iter().filter_map(|text| Some((text, part(text)?))) {
        for _ in 0..number("MUTATIONS", 15) {
            let donor = if random.bool() { part } else { &library[random.usize(..library.len())] };
            let mutant = mutated(part, donor, &mut random);
            match std::panic::catch_unwind(|| attempt(text, &mutant)).expect(&mutant) {
                Ok(()) => accepted += 1,
                Err(error) => {
                    let is_fair = |mistake: &puzzle_lang::Message| mistake.code != "engine-fault";
                    assert!(
                        !error.0.is_empty() && error.0.iter().all(is_fair),
                        "{error}\n{mutant}"
                    );
                    refused += 1;
                }
            }
        }
    }
    assert!(accepted > 10 && refused > 10, "{accepted} accepted, {refused} refused");
}

fn search(puzzle: &Puzzle) -> Result<(), Error> {
    puzzle.check()?;
    puzzle.solve(&Impatient::default(), 2).map(drop)
}

#[test]
fn damaged_puzzles() {
    try_mutants(|text| Some(text), |_, mutant| search(&Puzzle::parse(mutant)?));
}

#[test]
fn damaged_boards() {
    try_mutants(
        |text| text.split_once("\ngrid")?.1.split("\"\"\"").nth(1),
        |text, mutant| {
            let mut puzzle = Puzzle::parse(text)?;
            let line = mutant.replace('\n', " ");
            puzzle.read_boards(line.as_bytes(), Collection::Lines).for_each(drop);
            let last = puzzle.read_boards(mutant.as_bytes(), Collection::Levels).last();
            let as_grid = puzzle.set_board(mutant);
            match last {
                Some(board) => puzzle.use_board(board?),
                None => as_grid?,
            }
            search(&puzzle)
        },
    );
}
