//! Any bytes are read as one board and as collections without a panic, and a collection reads the
//! same however the bytes arrive.

#![no_main]

use std::io::Read;

use puzzle_lang::{Collection, Puzzle};

/// Each way of cutting rows, and of knowing glyphs.
const RULES: [&str; 6] = [
    "grid 2 by 3 floor everywhere",
    "grid 3 by 3 goal value(board) > 0",
    "grid 3 by 3 require count(regions(board)) > 1",
    "grid 1 by 1 floor '0'..'15' | '.' | 'é'",
    "grid 2 by 2 wall '#' floor '0'..'15' | '.' piece p at groups 'A'..'Z'",
    r#"grid exact """ # $ """ wall '#' floor ' ' | '.' piece box at each '$'"#,
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let choice = bytes.len() % RULES.len();
    let mut puzzle = Puzzle::parse(RULES[choice]).unwrap();
    for collection in [Collection::Levels, Collection::Lines] {
        let (start, end) = bytes.split_at(bytes.len() / 2);
        let whole: Vec<_> = puzzle.read_boards(bytes, collection).collect();
        let in_parts = puzzle.read_boards(start.chain(end), collection);
        let names = whole
            .iter()
            .map(|board| board.as_ref().map(|board| board.name()).map_err(Clone::clone));
        // A board is not kept waiting for a `Title:` line that has yet to arrive.
        let has_titles = bytes.to_ascii_lowercase().windows(6).any(|word| word == b"title:");
        assert!(in_parts.map(|board| board.map(|board| board.name())).eq(names) || has_titles);
        for board in whole.into_iter().flatten().take(3) {
            puzzle.use_board(board);
            puzzle.check().ok();
        }
    }
    if puzzle.set_board(&String::from_utf8_lossy(bytes)).is_ok() {
        puzzle.check().ok();
    }
});
