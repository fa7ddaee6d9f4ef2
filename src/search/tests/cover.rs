//! The constraint engine against the plain one, and against published counts.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

use super::acts::{Acts, Run};
use super::*;
use crate::search::tuning::Tuning;

fn pick<'a>(random: &mut Rng, options: &[&'a str]) -> &'a str {
    options[random.usize(..options.len())]
}

fn grid(random: &mut Rng, height: usize, width: usize, glyphs: &[&str]) -> String {
    let mut row = || (0..width).map(|_| pick(random, glyphs)).collect::<String>();
    let rows: Vec<_> = (0..height).map(|_| row()).collect();
    format!("grid \"\"\"\n{}\n\"\"\"\n", rows.join("\n"))
}

const QUERIES: &[&str] = &[
    "count",
    "count",
    "count",
    "all",
    "any",
    "shortest",
    "count shortest",
    "count up to symmetry",
    "count up to symmetry",
    "all up to symmetry",
    "most count(a)",
    "least count(a | b)",
    "most value(a) - 2 * count(b)",
    "least count(pieces(a))",
    "most count(near(a))",
    "count by count(a & row(0))",
    "all by b",
];

const RULES: &[&str] = &[
    "goal free == none",
    "goal count(free) <= 2",
    "goal '1' in a",
    "goal a meets '2' or b meets '1'",
    "goal all line in rows: count(a & line) == 1",
    "goal all line in columns: a | b meets line",
    "goal all line in rows + columns: count(b & line) <= 2",
    "goal count(a) > count(b)",
    "goal count(a) == 2 * count(b)",
    "goal value(a) >= 3",
    "goal count(a) % 2 == 1",
    "goal free in around(a)",
    "goal board in near(a | b) | b",
    "goal a in reach(first(a), a)",
    "goal any p in pieces(a): p meets edge",
    "goal (sum p in pieces(a): count(p & edge)) <= 3",
    "goal (sum c in cells(row(0)): if c in a then 2 else -1) >= 0",
    "goal count((a ^ '1') & row(0)) <= 1",
    "prune any line in rows + columns + diagonals: count(a & line) > 1",
    "prune any line in diagonals: count((a | b) & line) > 1",
    "prune a meets around(a)",
    "prune a meets near(b)",
    "prune around(a) meets around(b) - '1'",
    "prune a meets shift(a, 1, 2) | shift(a, 2, -1)",
    "prune any p in pieces(a): around(p) meets a - p",
    "prune any p in pieces(a), q in pieces(b): near(p) meets q",
    "prune any p in pieces(a), q in pieces(a): p != q and p meets row(0) and q meets column(0)",
    "prune any p in pieces(b): not p meets edge",
    "prune any c in cells(board): c in a and b meets around(c)",
    "prune count(around(a) & row(0) & board) >= 2",
    "prune (0, 0) in a and b meets column(width - 1)",
    "prune count(trail) > 5",
    "goal 2 * count(a & row(0)) + 5 * count(b & row(0)) < 3 * count(a & edge) + count(b & column(1))",
    "prune any i in 1..4: a meets shift(a, i, 0) | shift(a, 0, i) | shift(a, i, -i)",
    "var size in 0..4 = count(a)\ngoal size != 2",
];

fn supply(random: &mut Rng, kind: &str) -> String {
    let shapes = ["#", "#", "#", "##", "##", "###", "##/#.", "#./.#", "##/##"];
    let (shape, region) =
        (pick(random, &shapes), pick(random, &["", "", "", "", "in edge", "in '0'"]));
    let turns = pick(random, &["", "turned", "turned", "flipped"]);
    let times = pick(random, &["1", "1", "2", "3", "0..2", "1..3", "any", "any", "height", "0"]);
    format!("piece {kind} shape \"{shape}\" anywhere {region} {turns} times {times}\n")
}

fn mixed(random: &mut Rng) -> String {
    let (height, width) = (random.usize(1..=4), random.usize(2..=4));
    let glyphs: &[&str] =
        if random.bool() { &["0"] } else { &["0", "0", "0", "0", "1", "1", "2", "#", "x"] };
    let mut text = grid(random, height, width, glyphs) + "wall '#'\npiece b at each 'x'\n";
    for kind in ["a", "b", "a", "a"].into_iter().take(random.usize(1..=4)) {
        text += &supply(random, kind);
    }
    let rules: BTreeSet<_> = (0..random.usize(..4)).map(|_| pick(random, RULES)).collect();
    text + &Vec::from_iter(rules).join("\n") + "\nfind " + pick(random, QUERIES)
}

/// One piece a line, or a tiling: what the searches in a fixed order take.
fn exact(random: &mut Rng) -> String {
    let side = random.usize(2..=5);
    let glyphs: &[&str] =
        if random.bool() { &["0"] } else { &["0", "0", "0", "0", "0", "0", "1", "#"] };
    let width = side + random.usize(..2);
    let mut text = grid(random, side, width, glyphs) + "wall '#'\n";
    let sort = random.u8(..4);
    if sort >= 2 {
        let lines = pick(
            random,
            &[
                "rows + columns + diagonals",
                "columns + rows",
                "diagonals + rows",
                "rows",
                "columns + diagonals",
            ],
        );
        let times = pick(random, &["height", "width"]);
        writeln!(text, "piece a anywhere times {times}\npiece b at each none").unwrap();
        writeln!(text, "prune any line in {lines}: count(a & line) > 1").unwrap();
    } else if sort == 0 {
        let (threes, twos) = (random.usize(1..=2), side * width / 2);
        let twos = twos.saturating_sub(threes + random.usize(1..=2));
        writeln!(text, "piece a shape \"##\" anywhere turned times {twos}").unwrap();
        writeln!(text, "piece b shape \"##/#.\" anywhere turned times {threes}").unwrap();
    } else {
        text += "piece a shape \"##\" anywhere turned times any\ngoal free == none\n";
        text += &(supply(random, "b") + &supply(random, "c"));
    }
    let rule = if random.u8(..3) == 0 { pick(random, RULES) } else { "" };
    text + rule + "\nfind " + pick(random, QUERIES)
}

fn latin(random: &mut Rng) -> String {
    let side = random.usize(2..=4);
    let mut glyphs = vec!["."; random.usize(6..60)];
    glyphs.extend(&["1", "2", "3", "4"][..side]);
    let mut text = grid(random, side, side, &glyphs);
    let times = pick(random, &["height", "height", "any", "1..9"]);
    let region = pick(random, &["", "", "in everywhere - (0, d - 1)"]);
    writeln!(text, "piece digit[d in 1..{side}] anywhere {region} times {times}").unwrap();
    text += "let a = digit[1]\nlet b = digit[2]\n";
    let givens = [
        "goal all d in 1..height: drawn(d) in digit[d]",
        "piece digit[d in 1..height] at each drawn(d)",
    ];
    let units = [
        "rows + columns",
        "columns + rows + boxes(2, 2)",
        "rows + columns + diagonals",
        "rows + columns + ['1' | (0, 0)]",
    ];
    let claim = pick(random, &["== 1", "== 1", "<= 1", ">= 1"]);
    let (givens, units) = (pick(random, &givens), pick(random, &units));
    writeln!(
        text,
        "{givens}\ngoal all d in 1..{side}, unit in {units}: count(digit[d] & unit) {claim}"
    )
    .unwrap();
    let sum = |cells| format!("(sum d in 1..{side}: d * count(digit[d] & ({cells})))");
    let sums = format!("goal {} == {}", sum("(0, 0) | (1, 1)"), sum("(0, 1) | (1, 0)"));
    let other = pick(random, RULES);
    let rule = pick(random, &["", "", other, other, &sums]);
    let text = text + rule + "\nfind " + pick(random, QUERIES);
    text.replace("pieces(a)", "pieces(digit[1])").replace("pieces(b)", "pieces(digit[2])")
}

/// Tunings that turn at once to a fixed order, to a sweep and to backtracking.
fn biases() -> [Tuning; 3] {
    let hasty = Tuning { first_turn: 0, turn_share: 0.0, brief_work: 0.0, ..*Tuning::usual() };
    let sweeping = Tuning { endless_work: -1.0, ..hasty };
    [hasty, sweeping, Tuning { sweeps: false, ..sweeping }]
}

/// Holds the engine's own choice, and then each method, against the plain engine.
fn compare(puzzles: u64, cap: u64, draw: fn(&mut Rng) -> String) -> Acts {
    let mut acts = Acts::default();
    for seed in 0..puzzles {
        let text = draw(&mut Rng::with_seed(seed));
        let Some(engine) = assert_agrees(&text, cap) else { continue };
        let lays = |model: &Model| {
            !crate::task::Tasks::default().of(model).model.logic.supplies.is_empty()
        };
        assert_eq!(
            engine,
            if with_model(&text, lays).unwrap() { "constraint" } else { "plain" },
            "{text}"
        );
        let expected = acts.run(&text, Run::quiet()).unwrap().verdict;
        for tuning in biases() {
            acts.assert_verdict(&text, tuning, &expected);
        }
    }
    acts
}

const BACKTRACKING: &str = "backtracking with propagation";
const FRONTIER: &str = "frontier dynamic programming";
const LINES: &str = "bit masks shifted from line to line";
const EXACT_COVER: &str = "exact cover by tables";

#[test]
fn mixed_rules_agree_with_plain() {
    compare(250, 1500, mixed).assert_acted(&[BACKTRACKING, FRONTIER, "Burnside's lemma"]);
}

#[test]
fn exact_covers_agree_with_plain() {
    let methods = [LINES, EXACT_COVER, "symmetry breaking", "relaxation", FRONTIER];
    compare(200, 1500, exact).assert_acted(&methods);
}

#[test]
fn latin_squares_agree_with_plain() {
    compare(60, 1500, latin).assert_acted(&["all-different in vector lanes", EXACT_COVER]);
}

/// Beyond the plain engine's reach, backtracking is the judge.
fn assert_keeps_method(text: &str, methods: &[&str]) {
    let [hasty, _, backtracking] = biases();
    let expected = Acts::default().run(text, Run::tuned(backtracking)).unwrap().verdict;
    assert!(matches!(expected, Verdict::Solved(_)), "{text}");
    let mut acts = Acts::default();
    acts.assert_verdict(text, hasty, &expected);
    acts.assert_acted(methods);
}

#[test]
fn one_more_rule_on_queens_is_checked_at_the_leaves() {
    for rule in [
        "goal count(queen & edge) >= 4",
        "goal count(queen & edge) > 3 and count(queen & (row(2) | column(3))) >= 2",
        "goal count(queen & row(0) & near((0, 1))) > count(queen & near((4, 4)))",
        "prune queen meets shift(queen, 1, 2)",
        "prune any box in boxes(2, 3): count(queen & box) > 1",
    ] {
        assert_keeps_method(&format!("{}\n{rule}", queens(9, "count")), &[LINES, "relaxation"]);
        for query in ["all up to symmetry", "most count(queen & edge)"] {
            assert_keeps_method(&format!("{}\n{rule}", queens(8, query)), &[]);
        }
    }
}

#[test]
fn queens_keep_their_method_in_any_wording() {
    let shifts =
        |p| format!("shift({p}, k, 0) | shift({p}, 0, k) | shift({p}, k, k) | shift({p}, k, -k)");
    for rule in [
        format!("any k in 1..8: q meets {}", shifts("q")),
        format!("any p in pieces(q), k in 1..8: q meets {}", shifts("p")),
        "any l in rows + columns + diagonals, c in cells(l): c in q and q meets l - c".into(),
    ] {
        let (text, mut acts) = (
            format!("grid 9 by 9 piece q anywhere times 9 find count prune {rule}"),
            Acts::default(),
        );
        let outcome = acts.run(&text, Run::tuned(biases()[0])).unwrap();
        assert_eq!(
            outcome.verdict,
            Verdict::Solved(Answer::Count { count: 352u32.into(), cost: None })
        );
        acts.assert_acted(&[LINES]);
        assert!(!outcome.stats.methods.contains(&"relaxation"), "{text}");
    }
}

#[test]
fn one_more_rule_on_a_tiling_keeps_the_tables() {
    let tiling = r#"grid 4 by 6 goal free == none find count
        piece a shape "xx./.xx" anywhere flipped piece b shape "xxx/x.." anywhere flipped times 2
        piece c shape "xx" anywhere turned times any"#;
    for rule in ["goal a meets row(0)", "prune a meets (3, 5)", "goal count(b & edge) <= 5"] {
        assert_keeps_method(&format!("{tiling}\n{rule}"), &[EXACT_COVER]);
    }
    let signed = format!("{tiling}\ngoal count(a & edge) > count(b & column(0))");
    assert_keeps_method(&signed, &[EXACT_COVER, "relaxation"]);
}

fn count(text: &str) -> String {
    match solve(text, Choice::Best).verdict {
        Verdict::Solved(Answer::Count { count, .. }) => count.to_string(),
        other => panic!("{other:?}"),
    }
}

fn queens(side: u32, query: &str) -> String {
    format!(
        "grid {side} by {side} piece queen anywhere times {side} find {query}
         prune any line in rows + columns + diagonals: count(queen & line) > 1"
    )
}

#[test]
fn published_counts() {
    let dominoes = |side: u32, query: &str| {
        format!(
            "grid {side} by {side} piece d shape \"##\" anywhere turned times any goal free == none find {query}"
        )
    };
    assert_eq!(count(&dominoes(12, "count")), "53060477521960000");
    assert_eq!(count(&dominoes(6, "count up to symmetry")), "930");
    assert_eq!(count(&queens(11, "count")), "2680");
    assert_eq!(count(&queens(10, "count up to symmetry")), "92");
    let latin = "grid 5 by 5 piece digit[d in 1..5] anywhere times 5 find count
        goal all d in 1..5, line in rows + columns: digit[d] meets line";
    assert_eq!(count(latin), "161280");
    let larger = "grid 6 by 6 piece digit[d in 1..6] anywhere times 6 find count
        goal all d in 1..6, line in rows + columns: digit[d] meets line
        goal all d in 1..6: (0, d - 1) | (d - 1, 0) in digit[d]";
    let shared =
        with_model(larger, |model| search(model, &mut Solver::new(Choice::Best), !0, true));
    let reduced = Answer::Count { count: 9408u32.into(), cost: None };
    assert_eq!(shared.unwrap().unwrap().0.verdict, Verdict::Solved(reduced));
    let pentominoes = include_str!("../../../puzzles/pentominoes.puzzle");
    assert_eq!(count(&pentominoes.replace("6 by 10", "15 by 4")), "368");
}

#[test]
fn a_cell_may_have_more_options_than_a_word_has_bits() {
    let text =
        "grid 2 by 2 piece stone[n in 1..70] anywhere times 0..1 goal free == none find count
        goal (0, 0) in stone[1]";
    let mut acts = Acts::default();
    let found = acts.run(text, Run { parallel: true, ..Run::tuned(biases()[0]) }).unwrap();
    acts.assert_acted(&[EXACT_COVER]);
    assert_eq!(
        found.verdict,
        Verdict::Solved(Answer::Count { count: (69 * 68 * 67u32).into(), cost: None })
    );
}

#[test]
fn counts_outgrow_machine_words() {
    let subsets = count("grid 12 by 12 piece stone anywhere times any find count");
    assert_eq!(subsets, (num_bigint::BigUint::from(1u8) << 144u32).to_string());
}

#[test]
fn large_boards_are_solved_or_refuted() {
    assert_eq!(solve(&queens(100, "any"), Choice::Best).verdict, Verdict::Solved(Answer::Exists));
    let mutilated =
        "grid 10 by 10 wall (0, 0) | (9, 9) piece d shape \"##\" anywhere turned times any
        goal free == none";
    assert_eq!(solve(mutilated, Choice::Best).verdict, Verdict::Unsolvable);
    let knights = "grid 8 by 8 piece k anywhere times any find most count(k)
        prune k meets shift(k, 1, 2) | shift(k, 2, 1) | shift(k, 1, -2) | shift(k, 2, -1)";
    assert_eq!(solve(knights, Choice::Best).verdict, Verdict::Solved(Answer::Value(32)));
}
