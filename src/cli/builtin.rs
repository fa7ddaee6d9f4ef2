//! The puzzles that are built into the binary, and `puzzle list`.

use super::status::{Ending, Status};
use super::terminal;

macro_rules! puzzles {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../puzzles/", $name, ".puzzle")))),*]
    };
}

/// Each puzzle's name and text.
pub const PUZZLES: &[(&str, &str)] = puzzles! {
    "battleships" "boggle" "dominoes" "gold-mine" "keys-and-doors" "klotski" "knights-tour"
    "lights-out" "lockout" "orderings" "peg-solitaire" "pentominoes" "queens" "ricochet"
    "robot" "rolling-block" "rook-paths" "rush-hour" "sliding-tiles" "sofa" "sokoban"
    "star-battle" "sudoku" "tank" "wall-breaker" "word-search"
};

pub fn text_of(name: &str) -> Option<&'static str> {
    PUZZLES.iter().find(|puzzle| puzzle.0 == name).map(|puzzle| puzzle.1)
}

pub fn names() -> Vec<&'static str> {
    PUZZLES.iter().map(|puzzle| puzzle.0).collect()
}

/// Prints each name, with the first sentence of the comment that opens the puzzle.
pub fn list() -> Ending {
    let width = PUZZLES.iter().map(|puzzle| puzzle.0.len()).max().unwrap_or(0);
    let line = |(name, text): &(&str, &str)| {
        let comment = text.lines().next().and_then(|line| line.strip_prefix("# ")).unwrap_or("");
        let sentence = comment.split_inclusive(". ").next().unwrap_or("");
        format!("{name:width$}  {}\n", sentence.trim_end())
    };
    terminal::print(PUZZLES.iter().map(line).collect::<String>())?;
    terminal::note(
        "\nSolve one with `puzzle run NAME`, or copy one with `puzzle new mine --from NAME`.\n",
    );
    Ok(Status::Success)
}
