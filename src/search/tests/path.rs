//! The path engine against the plain one, and the plain one against a direct word search.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

use super::{assert_agrees, solve};
use crate::search::{Answer, Choice, Verdict};

fn pick<'a>(random: &mut Rng, options: &[&'a str]) -> &'a str {
    options[random.usize(..options.len())]
}

fn rows<'a>(random: &mut Rng, size: (usize, usize), glyphs: &[&'a str]) -> Vec<Vec<&'a str>> {
    (0..size.0).map(|_| (0..size.1).map(|_| pick(random, glyphs)).collect()).collect()
}

/// The text along a random walk, which may cross itself, so that the board often has it.
fn stroll(random: &mut Rng, rows: &[Vec<&str>], length: usize) -> String {
    let (mut row, mut column) = (random.usize(..rows.len()), random.usize(..rows[0].len()));
    let letter = |_| {
        let glyph = rows[row][column];
        let (at, limit) =
            if random.bool() { (&mut row, rows.len()) } else { (&mut column, rows[0].len()) };
        *at = if random.bool() { at.saturating_sub(1) } else { (*at + 1).min(limit - 1) };
        glyph
    };
    (0..length).map(letter).collect()
}

/// The paths that spell `rest` and start on a cell.
fn spellings(rows: &mut [Vec<&str>], row: usize, column: usize, rest: &str) -> u64 {
    let Some(&glyph) = rows.get(row).and_then(|row| row.get(column)) else { return 0 };
    let Some(rest) = rest.strip_prefix(glyph) else { return 0 };
    if rest.is_empty() {
        return 1;
    }
    rows[row][column] = "used";
    let next = [
        (row + 1, column),
        (row.wrapping_sub(1), column),
        (row, column + 1),
        (row, column.wrapping_sub(1)),
    ];
    let found = next.into_iter().map(|(row, column)| spellings(rows, row, column, rest)).sum();
    rows[row][column] = glyph;
    found
}

#[test]
fn word_searches_match_a_direct_solver() {
    let mut random = Rng::with_seed(2);
    let sizes =
        [(1, 1), (1, 9), (7, 1), (3, 5), (4, 4), (1, 63), (2, 64), (2, 65), (3, 63), (9, 65)];
    let mut kinds = BTreeSet::new();
    for round in 0..120 {
        let size = sizes[round % sizes.len()];
        let mut rows = rows(&mut random, size, &["A", "B", "C"]);
        let length = random.usize(1..9);
        let word = stroll(&mut random, &rows, length);
        let cells = (0..size.0).flat_map(|row| (0..size.1).map(move |column| (row, column)));
        let count: u64 = cells.map(|(row, column)| spellings(&mut rows, row, column, &word)).sum();
        kinds.insert((count > 0, length == 1));
        let total = Answer::Count { count: count.into(), cost: None };
        for (query, answer) in [("any", Answer::Exists), ("count", total)] {
            let text = format!(
                "grid {rows:?} piece pen anywhere move pen step orthogonal prune revisit
                 prune not prefix(spelled, {word:?}) goal spelled == {word:?} find {query}"
            );
            let expected = if count > 0 { Verdict::Solved(answer) } else { Verdict::Unsolvable };
            assert_eq!(solve(&text, Choice::Plain).verdict, expected, "{text}");
            assert_eq!(assert_agrees(&text, u64::MAX), Some("path"));
        }
    }
    assert_eq!(kinds, [(false, false), (true, false), (true, true)].into());
}

const ACTIONS: &[&str] = &[
    "step orthogonal",
    "step orthogonal",
    "step orthogonal",
    "step orthogonal, diagonal",
    "step (2, 1) symmetric",
    "step (1, 1) clear (1, 0) symmetric",
    "step right, down, (-1, -1)",
    "step (0, 2), (0, -2), vertical",
    "slide orthogonal",
    "slide orthogonal until blocked",
    "slide (0, 2), right",
    "jump board",
    "jump near(from) - trail",
    "jump around(trail)",
];
const CLAUSES: &[&str] = &[
    "cost 0",
    "cost 3",
    "cost 1 + count(to & row(0))",
    "cost count(entered) + 2 * count(ahead)",
    "cost 1 + count(trail) % 3",
    "when not p meets edge or to meets row(1)",
    "when not to meets trail",
    "when count(near(to) & trail) < 3",
];
const PRUNES: &[&str] = &[
    "p meets (0, width - 1)",
    "count(trail) > 5",
    "count(trail & row(0)) > 2",
    "abs(value(to) - value(from)) == 1",
    "count(near(p) & trail) > 1",
    "ahead meets trail",
    "glyph(p) == \"3\"",
];
const GOALS: &[&str] = &[
    "true",
    "trail == board",
    "trail == board",
    "trail == board and p meets around((0, 0))",
    "p == (height - 1, width - 1)",
    "p == (height - 1, width - 1)",
    "p meets row(height - 1)",
    "row(0) - walls in trail and p meets edge",
    "count(trail) == 4",
    "count(trail) >= 6 and p meets column(0)",
    "count(trail & column(0)) == 1 and not trail meets (0, width - 1)",
    "value(trail) % 3 == 1",
    "value(p) == 2",
];
const QUERIES: &[&str] =
    &["any", "shortest", "count", "count", "all", "count shortest", "all shortest"];
const MEASURES: &[&str] = &[
    "most value(trail)",
    "least value(trail) - 2 * count(trail & edge) + 1",
    "most count(trail)",
    "most count(near(trail))",
    "all by p",
    "count by value(trail)",
];

/// The piece and its moves, with a var now and then.
fn mover(random: &mut Rng, avoids: bool) -> String {
    let place = pick(random, &["anywhere", "anywhere", "anywhere in edge", "at first(board)"]);
    let mut text = format!("piece p {place}\n");
    let var = (random.u8(..6) == 0).then(|| random.usize(..3));
    let guard = avoids && random.u8(..8) == 0;
    for _ in 0..=usize::from(random.u8(..4) == 0) {
        let clause = if random.u8(..4) == 0 { pick(random, CLAUSES) } else { "" };
        let clause = if guard { "when not revisit" } else { clause };
        let sets = ["set v = v + count(to & edge)", "set v = not v", "set v = v ^ from"];
        let set = var.filter(|_| random.u8(..4) > 0).map_or("", |var| sets[var]);
        writeln!(text, "move p {} {clause} {set}", pick(random, ACTIONS)).unwrap();
    }
    let vars = [
        "var v in 0..4 = count(p & row(0)) goal v != 2",
        "var v = false goal not v",
        "var v = p prune count(v) > 4",
    ];
    writeln!(text, "{}", var.map_or("", |var| vars[var])).unwrap();
    if avoids && !guard {
        text.push_str("prune revisit\n");
    }
    if random.u8(..4) == 0 {
        writeln!(text, "prune {}", pick(random, PRUNES)).unwrap();
    }
    text
}

fn trail_puzzle(random: &mut Rng) -> String {
    let size = (random.usize(1..4), random.usize(1..5));
    let glyphs = ["0", "1", "2", "3", "1", "2", "-4", "7", "7"];
    let rows = rows(random, size, if random.clone().bool() { &glyphs } else { &["1"] });
    let query = if random.u8(..4) == 0 { pick(random, MEASURES) } else { pick(random, QUERIES) };
    let (avoids, goal) = (random.u8(..8) > 0, pick(random, GOALS));
    format!("grid {rows:?} wall '0' {} goal {goal} find {query}", mover(random, avoids))
}

fn word_puzzle(random: &mut Rng) -> String {
    let alphabets: [&[&str]; 5] = [
        &["a", "b"],
        &["a", "b", "c", "0"],
        &["a", "A", "b", "Ab"],
        &["é", "É", "한", "a"],
        &["a"],
    ];
    let (size, glyphs) =
        ((random.usize(1..5), random.usize(1..5)), random.choice(alphabets).unwrap());
    let rows = rows(random, size, glyphs);
    let text = pick(random, &["spelled", "lower(spelled)"]);
    let word = |_| {
        let length = random.usize(1..8);
        let word = stroll(random, &rows, length);
        if text == "spelled" { word } else { word.to_lowercase() }
    };
    let words: Vec<String> = (0..[1, 1, 3, 8][size.0 - 1 + size.1 & 3]).map(word).collect();
    let goal = match random.u8(..8) {
        0 => format!("length(w) == {}", words[0].len()),
        1 => "w in words and length(w) >= 3".into(),
        2 => format!("w in words and {}", pick(random, GOALS)),
        _ => "w in words".into(),
    };
    let measures = ["count by w", "count by w", "all by w", "count by spelled", "most length(w)"];
    let query = if random.u8(..3) == 0 { pick(random, &measures) } else { pick(random, QUERIES) };
    let avoids = random.u8(..4) > 0;
    format!(
        "grid {rows:?} wall '0' let w = {text} let words = {words:?} {}
         prune not prefix(w, words) goal {goal} find {query}",
        mover(random, avoids)
    )
}

/// Holds the engines against each other, and asserts that these methods were among those used.
fn assert_reaches(puzzles: impl Iterator<Item = String>, methods: &[&str]) {
    let mut used = BTreeSet::new();
    for text in puzzles.filter(|text| crate::check::check(text, None).rules.is_some()) {
        if assert_agrees(&text, 1500) == Some("path") {
            used.extend(solve(&text, Choice::Best).stats.methods);
        }
    }
    let missed: Vec<_> = methods.iter().filter(|method| !used.contains(**method)).collect();
    assert!(missed.is_empty(), "never used: {missed:?}");
}

#[test]
fn random_trails_agree_with_plain() {
    let mut random = Rng::with_seed(3);
    let methods = [
        "symmetric starts",
        "score bound",
        "distances to the goal",
        "fewest onward moves first",
        "reachability cut",
        "colouring",
    ];
    assert_reaches((0..700).map(|_| trail_puzzle(&mut random)), &methods);
}

#[test]
fn random_spellings_agree_with_plain() {
    let mut random = Rng::with_seed(4);
    assert_reaches((0..700).map(|_| word_puzzle(&mut random)), &["trie", "remembered dead ends"]);
}
