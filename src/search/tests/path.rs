//! The path engine against the plain one, and the plain one against a direct word search.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

use super::{Cap, assert_agrees, solve, with_model};
use crate::search::{Answer, Budget, Choice, Outcome, Solver, Verdict};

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
    for round in 0..40 {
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
            let engine = if size == (1, 1) { "cover" } else { "path" };
            assert_eq!(assert_agrees(&text, u64::MAX), Some(engine));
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
    let words: Vec<String> = (0..[1, 1, 3, 8][(size.0 - 1 + size.1) % 4]).map(word).collect();
    let goal = match random.u8(..8) {
        0 => format!("length(w) == {}", words[0].len()),
        1 => "w in words and length(w) >= 3".into(),
        2 => format!("w in words and {}", pick(random, GOALS)),
        3 => format!("count(trail) == {}", words[0].chars().count()),
        4 => "w in words and length(spelled) != 2".into(),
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
            used.extend(quietly(&text, u64::MAX, false).unwrap().stats.methods);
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
    assert_reaches((0..300).map(|_| trail_puzzle(&mut random)), &methods);
}

#[test]
fn random_spellings_agree_with_plain() {
    let mut random = Rng::with_seed(4);
    let methods = [
        "trie",
        "remembered dead ends",
        "growth from both ends",
        "trie against all cells at once",
        "sieve of starts",
        "count by cell and prefix",
    ];
    let reusing = ["step orthogonal", "jump board", "step (1, 1), left"].map(|action| {
        format!(
            r#"grid [["a", "b", "ab"], ["b", "a", "b"]] piece p anywhere move p {action}
               let words = ["abab", "ab", "bbab"] prune not prefix(spelled, words)
               goal spelled in words and not p meets (0, 1) find count"#
        )
    });
    assert_reaches((0..400).map(|_| word_puzzle(&mut random)).chain(reusing), &methods);
}

/// Long words on narrow boards, where a dead end takes enough steps to be worth remembering.
#[test]
fn long_spellings_round_a_ring_agree_with_plain() {
    let mut random = Rng::with_seed(7);
    let puzzle = |_| {
        let width = random.usize(14..19);
        let mut rows = vec![vec!["a"; width]; 3];
        rows[1][2..width - 1].fill("0");
        for glyph in ["s", "s", "b"] {
            rows[random.usize(..3)][random.usize(..2)] = glyph;
        }
        let word = |_| {
            let [first, last] =
                [&["s", "sb", "sab"], &["s", "a", "sa"]].map(|o| pick(&mut random, o));
            format!("{first}{}{last}", "a".repeat(2 * width + random.usize(..5) - 2))
        };
        let words: Vec<_> = (0..4).map(word).collect();
        let actions = ["step orthogonal", "step orthogonal move p slide vertical"];
        let ends = ["(0, 0) | (1, 0)", "column(0)", "'s'", "(2, 0)", "board"];
        let [action, end, query] = [&actions[..], &ends, QUERIES].map(|o| pick(&mut random, o));
        format!(
            "grid {rows:?} wall '0' param words = {words:?} piece p anywhere move p {action}
             prune revisit prune not prefix(spelled, words)
             goal spelled in words and p in {end} find {query}"
        )
    };
    assert_reaches((0..200).map(puzzle), &["remembered dead ends"]);
}

/// A rule that never cuts, but that only the walk can evaluate.
const EVALUATED: &str = "prune count(trail) * count(p) > 9999";

fn quietly(text: &str, cap: u64, parallel: bool) -> Option<Outcome> {
    let watch = Cap(cap);
    let budget = Budget::new(&watch, parallel);
    with_model(text, |model| Solver::new(Choice::Best).solve(model, &budget, None).unwrap())
}

/// Beyond the plain engine's reach, the walk is the judge.
#[test]
fn counts_agree_with_the_walk() {
    let (mut random, mut used) = (Rng::with_seed(5), BTreeSet::new());
    let actions = [
        "step orthogonal",
        "step (2, 1) symmetric",
        "step right, down, (1, 1)",
        "step vertical, right, (1, -1)",
        "step orthogonal, diagonal",
        "jump board",
    ];
    for _ in 0..150 {
        let action = pick(&mut random, &actions);
        let most = if action.ends_with("board") || action.ends_with("diagonal") { 3 } else { 5 };
        let size = (random.usize(most - 1..=most), random.usize(most - 1..=most));
        let glyphs = ["0", "1", "1", "1", "1", "2", "2", "2", "2", "2"];
        let first = random.usize(..2);
        let rows = rows(&mut random, size, &glyphs[first..]);
        let place = pick(&mut random, &["anywhere", "anywhere in '1'", "at first(board)"]);
        let goal = pick(&mut random, &GOALS[..10]);
        let bound = pick(&mut random, &["", "", "", "prune count(trail) > 17"]);
        let query = pick(&mut random, &["count", "count", "count", "count shortest", "any"]);
        let text = format!(
            "grid {rows:?} wall '0' piece p {place} move p {action} prune revisit {bound}
             goal {goal} find {query}"
        );
        let forced = format!("{text} {EVALUATED}");
        let Some(walked) = quietly(&forced, 30_000, false) else { continue };
        if !matches!(walked.verdict, Verdict::Stopped(..)) {
            let counted = quietly(&text, u64::MAX, false).unwrap();
            assert_eq!(counted.verdict, walked.verdict, "{text}");
            used.extend(counted.stats.methods);
        }
    }
    let methods = [
        "frontier count",
        "count by cells left",
        "count without cycles",
        "count along cheapest moves",
    ];
    assert!(methods.iter().all(|method| used.contains(method)), "only {used:?}");
}

fn assert_counts(text: &str, count: &str, method: &str) {
    for parallel in [false, true] {
        let outcome = quietly(&format!("{text} find count"), u64::MAX, parallel).unwrap();
        let expected = Answer::Count { count: count.parse().unwrap(), cost: None };
        assert_eq!(outcome.verdict, Verdict::Solved(expected), "{text}");
        assert!(!parallel || outcome.stats.methods.contains(&method), "{:?}", outcome.stats);
    }
}

#[test]
fn published_counts() {
    let corners = "piece p at (0, 0) goal p == (height - 1, width - 1)";
    let rook = format!("{corners} move p step orthogonal");
    assert_counts(&format!("grid 7 by 7 {rook}"), "575780564", "frontier count");
    let lattice = format!("grid 51 by 51 {corners} move p step right, down");
    assert_counts(&lattice, "100891344545564193334812497256", "count without cycles");
    let tours = "piece p anywhere prune revisit goal trail == board";
    let knight = format!("grid 5 by 5 {tours} move p step (2, 1) symmetric");
    assert_counts(&knight, "1728", "count by cells left");
    assert_counts(
        &format!("grid 2 by 5 {tours} move p jump board"),
        "3628800",
        "count by cells left",
    );
    let walks = "grid 23 by 23 piece p at (11, 11) move p step orthogonal prune revisit
                 prune count(trail) > 12 goal count(trail) == 12";
    assert_counts(walks, "120292", "subtrees shared between threads");
}

#[test]
fn large_tours_are_found_and_impossible_ones_refuted() {
    let mut used = BTreeSet::new();
    for (size, place, end, exists) in [
        ("50 by 50", "anywhere", "board", true),
        ("20 by 20", "at (0, 0)", "(1, 2)", true),
        ("3 by 30", "at (1, 9)", "board", true),
        ("4 by 12", "anywhere", "board", true),
        ("4 by 4", "anywhere", "board", false),
        ("9 by 9", "at (0, 1)", "board", false),
        ("3 by 8", "at (0, 0)", "(1, 2)", false),
    ] {
        let text = format!(
            "grid {size} piece p {place} move p step (2, 1) symmetric prune revisit
             goal trail == board and p in {end} find any"
        );
        let outcome = solve(&text, Choice::Best);
        assert_eq!(outcome.verdict != Verdict::Unsolvable, exists, "{text}");
        used.extend(outcome.stats.methods);
    }
    assert!(used.contains("rotations"));
}

/// Each range of sizes has its own method.
#[test]
fn lists_on_boards_of_every_size_agree_with_the_walk() {
    let (mut random, mut used) = (Rng::with_seed(6), BTreeSet::new());
    for size in [(8, 8), (5, 13), (12, 12), (4, 70), (23, 23), (1, 600), (9, 65)] {
        for action in ["step orthogonal, diagonal", "step (1, 2), left, down", "step orthogonal"] {
            let rows = rows(&mut random, size, &["a", "b", "c", "D", "é", "Ab", "0"]);
            let words: Vec<_> =
                (0..20).map(|at| stroll(&mut random, &rows, 1 + at % 5).to_lowercase()).collect();
            let ends = ["length(w) > 2", "not p meets edge", "count(trail) == 3", "w != \"a\""];
            let (goal, query) =
                (pick(&mut random, &ends), pick(&mut random, &["count", "count by w", "any"]));
            let text = format!(
                "grid {rows:?} wall '0' let w = lower(spelled) piece p anywhere move p {action}
                 prune revisit goal w in {words:?} and {goal} find {query}"
            );
            let walked = quietly(&format!("{text} {EVALUATED}"), u64::MAX, false).unwrap();
            let outcome = solve(&text, Choice::Best);
            let quiet = quietly(&text, u64::MAX, false).unwrap();
            assert_eq!([&outcome.verdict, &quiet.verdict], [&walked.verdict; 2], "{text}");
            used.extend(quiet.stats.methods);
        }
    }
    assert!(used.contains("flat board") && used.contains("trie against all cells at once"));
}

/// Each step changes colour, so a path between the corners has an odd number of cells.
#[test]
fn a_frontier_search_refutes_lengths_of_the_wrong_parity() {
    for length in 30..=35 {
        let text = format!(
            "grid 6 by 6 piece p at (0, 0) move p step orthogonal prune revisit
             goal p == (5, 5) and count(trail) == {length} find any"
        );
        let outcome = solve(&text, Choice::Best);
        assert_eq!(outcome.verdict == Verdict::Unsolvable, length % 2 == 0, "{text}");
        assert!(length % 2 == 1 || outcome.stats.methods.contains(&"frontier search"));
    }
}

#[test]
fn a_frontier_search_gives_a_route_that_replays() {
    let text = "grid 3 by 10 piece p anywhere move p step (2, 1) symmetric prune revisit
                goal count(trail) == 29 and p == (1, 1) find any";
    let outcome = solve(text, Choice::Best);
    assert_eq!(outcome.verdict, Verdict::Solved(Answer::Exists));
    assert!(outcome.stats.methods.contains(&"frontier search"));
}
