//! The puzzles that are built into the binary, and `puzzle list`.

use super::status::{Ending, Status};
use super::terminal;

/// A puzzle's name and text.
type Puzzle = (&'static str, &'static str);

macro_rules! groups {
    ($($heading:literal: $($name:literal)*;)*) => {
        &[$(($heading, &[$(($name, include_str!(concat!("../../puzzles/", $name, ".puzzle")))),*])),*]
    };
}

/// The puzzles under each heading.
const GROUPS: &[(&str, &[Puzzle])] = groups! {
    "Mazes": "blizzard" "crucible" "keys-and-doors" "robot" "rolling-block" "sofa" "tank" "vault"
        "wall-breaker";
    "Sliding and pushing": "klotski" "lockout" "loopover" "ricochet" "row-push" "rush-hour"
        "sliding-tiles" "sokoban" "tilt";
    "Gravity": "block-dude" "fish-fillets" "same-game" "snakebird" "vexed";
    "Enemies and machines": "daleks" "laser" "robo-rally" "theseus";
    "Sorting, merging and clearing": "2048" "amphipods" "flood-it" "lights-out" "peg-solitaire"
        "water-sort";
    "Paths and words": "boggle" "gold-mine" "hike" "knights-tour" "orderings" "roller-splat"
        "rook-paths" "word-search";
    "Placing and tiling": "battleships" "dominoes" "pentominoes" "queens" "shikaku" "star-battle" "tents";
    "Loops and lines": "hashi" "masyu" "numberlink" "slitherlink" "yajilin";
    "Shading": "akari" "heyawake" "hitori" "kurodoko" "nonogram" "norinori" "nurikabe";
    "Digits": "binairo" "fillomino" "kakuro" "killer" "skyscrapers" "sudoku" "suguru";
};

fn puzzles() -> impl Iterator<Item = &'static Puzzle> {
    GROUPS.iter().flat_map(|group| group.1)
}

pub fn text_of(name: &str) -> Option<&'static str> {
    puzzles().find(|puzzle| puzzle.0 == name).map(|puzzle| puzzle.1)
}

pub fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = puzzles().map(|puzzle| puzzle.0).collect();
    names.sort_unstable();
    names
}

/// Prints each name under its heading, with the first sentence of the comment that opens the puzzle.
pub fn list() -> Ending {
    let width = puzzles().map(|puzzle| puzzle.0.len()).max().unwrap_or(0);
    let line = |(name, text): &Puzzle| {
        let comment = text.lines().next().and_then(|line| line.strip_prefix("# ")).unwrap_or("");
        let sentence = comment.split_inclusive(". ").next().unwrap_or("");
        format!("  {name:width$}  {}\n", sentence.trim_end())
    };
    let group = |(heading, puzzles): &(&str, &[Puzzle])| {
        format!("{heading}\n{}", puzzles.iter().map(line).collect::<String>())
    };
    terminal::print(GROUPS.iter().map(group).collect::<Vec<_>>().join("\n"))?;
    terminal::note(
        "\nSolve one with `puzzle run NAME`, or copy one with `puzzle new mine --from NAME`.\n",
    );
    Ok(Status::Success)
}
