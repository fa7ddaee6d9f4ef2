//! The path engine against the plain one, and the plain one against a direct word search.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

use super::acts::{Acts, Run};
use super::{assert_agrees, solve};
use crate::search::tuning::Tuning;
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
            let engine = if size == (1, 1) { "constraint" } else { "path" };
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

const FRONTIER: &str = "frontier-based search";
const SUBSETS: &str = "dynamic programming over subsets";
const TOPOLOGICAL: &str = "counting in topological order";
const FLAT: &str = "depth-first search in a trie";
const LEXICON: &str = "trie against all cells at once";

/// Sets up each heavier method at once, and takes no board for a small one.
fn hasty() -> Tuning {
    Tuning { trial_steps: 0, long_trial: 0, unshared_steps: 3, word_cells: 0, ..*Tuning::usual() }
}

/// Holds the engines against each other, and asserts that these methods did something.
fn assert_reaches(puzzles: impl Iterator<Item = String>, methods: &[&str]) {
    let mut acts = Acts::default();
    for text in puzzles.filter(|text| crate::check::check(text, None).rules.is_some()) {
        if assert_agrees(&text, 1500) == Some("path") {
            let expected = acts.run(&text, Run::quiet()).unwrap().verdict;
            acts.assert_verdict(&text, hasty(), &expected);
        }
    }
    acts.assert_acted(methods);
}

#[test]
fn random_trails_agree_with_plain() {
    let mut random = Rng::with_seed(3);
    let methods = [
        "symmetry breaking",
        "branch and bound",
        "distance heuristic",
        "degree pruning",
        "reachability pruning",
        "colouring",
        "parallel subtrees",
        FRONTIER,
        SUBSETS,
    ];
    assert_reaches((0..400).map(|_| trail_puzzle(&mut random)), &methods);
}

#[test]
fn random_spellings_agree_with_plain() {
    let mut random = Rng::with_seed(4);
    let methods = [
        "growth from both ends",
        "arc consistency along the word",
        LEXICON,
        FLAT,
        "sieve of starts",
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

/// Long words on narrow boards, where a path may run into its own start.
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
    assert_reaches((0..200).map(puzzle), &[FLAT]);
}

/// A rule that never cuts, but that has to be evaluated along each path.
const EVALUATED: &str = "prune count(near(trail) & trail) == 1";

/// One more rule: a clause for the move, and some statements.
const EXTRAS: &[(&str, &str)] = &[
    ("", ""),
    ("", ""),
    ("", "prune count(trail) > 17"),
    ("", "goal count(trail & row(1)) <= 3"),
    ("", "goal count(trail & edge) >= 5 and count(trail & column(1)) == 2"),
    ("when not (from == (1, 1) and to meets row(0))", ""),
    ("", "move p jump (0, 0) when from == (1, 2)"),
    ("set v = v + count(to & row(1))", "var v in 0..3 = 0"),
    ("set v = min(3, v + count(ahead & edge))", "var v in 0..3 = 0 goal v >= 2"),
    ("set v = (v + value(to)) % 3, w = not w", "var w = false var v in 0..2 = 1 goal v == 1 or w"),
    ("when v < 2 set v = if to meets edge then 0 else v + 1", "var v in 0..2 = 0"),
];

/// Beyond the plain engine's reach, a search that merges nothing is the judge.
#[test]
fn counts_agree_with_the_walk() {
    let (mut random, mut acts, mut walks) = (Rng::with_seed(5), Acts::default(), Acts::default());
    let actions = [
        "step orthogonal",
        "step orthogonal",
        "step (2, 1) symmetric",
        "step right, down, (1, 1)",
        "step vertical, right, (1, -1)",
        "step orthogonal, diagonal",
        "jump board",
    ];
    let patient = Tuning { trial_steps: 1 << 40, ..*Tuning::usual() };
    for _ in 0..200 {
        let action = pick(&mut random, &actions);
        let most = if action.ends_with("board") || action.ends_with("diagonal") { 3 } else { 5 };
        let size = (random.usize(most - 1..=most), random.usize(most - 1..=most));
        let glyphs = ["0", "1", "1", "1", "1", "2", "2", "2", "2", "2"];
        let kept = [0..10, 1..10, 1..2][random.usize(..3)].clone();
        let rows = rows(&mut random, size, &glyphs[kept]);
        let place = pick(&mut random, &["anywhere", "anywhere in '1'", "at first(board)"]);
        let (goal, (clause, extra)) =
            (pick(&mut random, &GOALS[..11]), random.choice(EXTRAS).unwrap());
        let query = pick(&mut random, &["count", "count", "count", "count shortest", "any"]);
        let text = format!(
            "grid {rows:?} wall '0' piece p {place} move p {action} {clause} prune revisit {extra}
             goal {goal} find {query}"
        );
        let Some(walked) = walks.run(&text, Run { cap: 20_000, ..Run::tuned(patient) }) else {
            continue;
        };
        if !matches!(walked.verdict, Verdict::Stopped(..)) {
            acts.assert_verdict(&text, hasty(), &walked.verdict);
        }
    }
    acts.assert_acted(&[FRONTIER, SUBSETS, TOPOLOGICAL]);
}

#[test]
fn counts_without_cycles_agree_with_evaluated_paths() {
    for (action, query) in [("right, down, (1, 1)", "count"), ("orthogonal", "count shortest")] {
        let text = format!(
            "grid 4 by 5 wall (1, 2) piece p anywhere in row(0) move p step {action} prune revisit
             goal p meets row(3) find {query}"
        );
        let walked = Acts::default().run(&format!("{text} {EVALUATED}"), Run::quiet()).unwrap();
        let mut acts = Acts::default();
        acts.assert_verdict(&text, hasty(), &walked.verdict);
        acts.assert_acted(&[TOPOLOGICAL]);
    }
}

#[test]
fn a_walk_remembers_what_it_has_exhausted() {
    let text = "grid 6 by 6 piece p at (0, 0) move p step orthogonal prune revisit
        goal p == (5, 5) and count(trail) == 16 find any";
    let mut acts = Acts::default();
    acts.assert_verdict(text, *Tuning::usual(), &Verdict::Unsolvable);
    acts.assert_acted(&["transposition table"]);
}

fn assert_counts(text: &str, count: &str, method: &str) {
    let (text, mut acts) = (format!("{text} find count"), Acts::default());
    let expected = Answer::Count { count: count.parse().unwrap(), cost: None };
    acts.assert_verdict(&text, *Tuning::usual(), &Verdict::Solved(expected));
    acts.assert_acted(&[method]);
}

#[test]
fn published_counts() {
    let corners = "piece p at (0, 0) goal p == (height - 1, width - 1)";
    let rook = format!("{corners} move p step orthogonal");
    assert_counts(&format!("grid 7 by 7 {rook}"), "575780564", FRONTIER);
    let quota = "prune revisit goal count(trail & row(3)) <= 5";
    assert_counts(&format!("grid 7 by 7 {rook} {quota}"), "272001030", FRONTIER);
    let lattice = format!("grid 51 by 51 {corners} move p step right, down");
    assert_counts(&lattice, "100891344545564193334812497256", TOPOLOGICAL);
    let tours = "piece p anywhere prune revisit goal trail == board";
    assert_counts(&format!("grid 5 by 5 {tours} move p step (2, 1) symmetric"), "1728", SUBSETS);
    assert_counts(&format!("grid 2 by 5 {tours} move p jump board"), "3628800", SUBSETS);
    let walks = "grid 23 by 23 piece p at (11, 11) move p step orthogonal prune revisit
                 prune count(trail) > 12 goal count(trail) == 12";
    assert_counts(walks, "120292", "parallel subtrees");
}

#[test]
fn large_tours_are_found_and_impossible_ones_refuted() {
    let mut acts = Acts::default();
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
        let outcome = acts.run(&text, Run { shows: true, ..Run::quiet() }).unwrap();
        assert_eq!(outcome.verdict != Verdict::Unsolvable, exists, "{text}");
    }
    acts.assert_acted(&["Pósa rotations"]);
}

/// Each range of sizes has its own method.
#[test]
fn lists_on_boards_of_every_size_agree_with_plain() {
    let (mut random, mut acts) = (Rng::with_seed(6), Acts::default());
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
                 let words = {words:?} prune not prefix(w, words)
                 prune revisit goal w in words and {goal} find {query}"
            );
            acts.assert_verdict(&text, *Tuning::usual(), &solve(&text, Choice::Plain).verdict);
        }
    }
    acts.assert_acted(&[FLAT, LEXICON]);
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
        assert!(length % 2 == 1 || outcome.stats.methods.contains(&FRONTIER));
    }
}

#[test]
fn a_frontier_search_gives_a_route_that_replays() {
    let text = "grid 3 by 10 piece p anywhere move p step (2, 1) symmetric prune revisit
                goal count(trail) == 29 and p == (1, 1) find any";
    let outcome = solve(text, Choice::Best);
    assert_eq!(outcome.verdict, Verdict::Solved(Answer::Exists));
    assert!(outcome.stats.methods.contains(&FRONTIER));
}
