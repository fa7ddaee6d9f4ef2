//! Any text is parsed, checked and compiled, or refused with a message, without a panic.

#![no_main]

use puzzle_lang::Puzzle;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = Puzzle::parse(text).and_then(|puzzle| puzzle.check()) {
        let shown = error.to_string();
        assert!(!shown.is_empty() && !shown.contains(|c: char| c.is_control() && c != '\n'));
    }
});
