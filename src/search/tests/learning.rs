//! Clause learning against the plain engine, on random puzzles with marks and pieces.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

use super::*;
use crate::search::{Layouts, Survey, Surveyor, Unlimited};

/// The rules name a set of cells `s`, and a number `n(c)` on each cell.
const CELL_RULES: &str = "count(groups(s)) == 1 ; count(groups(board - s)) <= 1 ; count(groups(s)) == 2
 ; count(groups(s)) > 1 ; not s meets near(s) ; not s meets around(s) ; '1' in s ; not '2' meets s
 ; all g in groups(s): count(g) == 2 ; all g in groups(board - s): count(g) in [1, 3]
 ; all g in groups(s): count(g & clues) == 1 and count(g) == value(g)
 ; all g in groups(s): g meets (0, 0) | (1, 2) ; all g in groups(s): count(g & clues) == 2
 ; all g in groups(s): g meets edge and count(g & shift(s, 1, 1)) <= 1
 ; all g in groups(s): count(groups(near(g) - g)) <= 2 ; all g in groups(s): reach(g, clues) == g
 ; all g in groups(s): n(g) <= 3 ; all g in groups(s): not around(g) meets s - g
 ; any g in groups(s): count(g) == 3 ; distinct([count(g) for g in groups(s)])
 ; (max g in groups(s): count(g)) == 2 ; (product g in groups(s): count(g) + 1) % 3 == 0
 ; (min g in groups(s): 40 * count(g) + row_of(g)) > 41 ; (union g in groups(s): first(g)) in edge
 ; [count(g) for g in groups(s)] == [2, 1] ; groups(s & row(0)) == groups(shift(s & row(1), up))
 ; [count(r) for r in groups(s & row(0))] == [1, 1] ; [count(r) for r in groups(s & row(1))] == [2]
 ; [count(r) for r in groups(s & column(0))] == [count(r) for r in groups(s & column(1))]
 ; all l in rows + columns, r in groups(s & l): count(r) <= 1 ; all r in groups(row(0) - s): count(r) == 2
 ; all l in rows, r in groups(s & l): shift(r, down) meets s or count(r) == 1
 ; s | ray(s, orthogonal) == board ; not s meets ray(s, right) ; s in reach(first(s), s)
 ; reach((0, 0), s, [down, right, up_left]) meets column(2) ; count(reach(s & row(0), board - s)) == 4
 ; distinct([n(c) for c in cells(row(0))]) ; distinct([s & l for l in rows])
 ; distinct([n(c) for c in cells(row(0))]) and n(row(0)) == 4 ; distinct([n(c) for c in cells(board) if c in s])
 ; distinct([[n(c) for c in cells(l)] for l in columns]) ; n(board) == 5 ; n(edge) >= 2 * n(row(1))
 ; all c in cells(clues): n(near(c)) == value(c) ; n((0, 0)) < n((0, 1)) ; n(near(s)) == 3
 ; n((0, 0)) * n((1, 1)) == n(row(1)) ; abs(n(row(0)) - n(row(1))) == 1 ; (n(board) - 7) / 2 == -1
 ; count(s) % -3 == -1 ; min(n((0, 0)), count(s)) == 1 ; value(s) == 3 ; column_of(s) == 1
 ; (count(s), 1) in s ; row(count(s & row(0))) meets s ; shift(s, n((0, 0)), 1 - n((0, 1))) meets s
 ; drawn(count(s)) meets s ; (if '1' in s then s else near(s)) meets '2' ; count(s ^ near(s)) > 3
 ; glyph(s & row(0)) == glyph(s & row(1)) ; length(glyph(s)) == 2 ; code(glyph(s)) == 49
 ; drawn(glyph(first(s))) in s ; (s meets '1') == (s meets '2')";

/// These name a set of segments `t`, of which `own(c)` are at a cell.
const SEGMENT_RULES: &str = "loop(t) ; loop(t) ; loop(t) or t == none ; not loop(t) ; count(groups(t)) == 1
 ; count(groups(t)) == 2 ; all g in groups(t): count(g) == 2 ; count(t) == 4 ; t meets own((0, 0))
 ; all c in cells(clues): m(own(c)) == value(c) ; all g in groups(t): g meets own((0, 0))
 ; all g in groups(t): loop(g) ; [count(g) for g in groups(t)] == [1, 2] ; loop(t - own((0, 0)))
 ; all c in cells('.'): count(t & own(c)) in [0, 2] ; m(t) == 3 ; distinct([g & own((0, 0)) for g in groups(t)])";

const LINK_RULES: &str = "all g in groups(t): ends(g) & clues in regions(clues) ; clues in ends(t)
 ; all g in groups(t): count(ends(g) & clues) == 1 ; all g in groups(t): ends(g) meets (0, 0) | (1, 2)
 ; all g in groups(t): ends(g) & clues in [(0, 0) | (1, 2), (0, 2)]";

const PIECE_RULES: &str = "free == none ; free == none ; all p in pieces(a): count(p) == 2
 ; all p in pieces(a): count(p & clues) == 1 and count(p) == value(p) ; count(pieces(a)) == 2
 ; all p in pieces(a): p meets clues or count(p) == 1 ; all p in pieces(a): not near(p) meets a - p
 ; distinct([count(p) for p in pieces(a)]) ; [count(p) for p in pieces(a)] == [2, 1]
 ; any p in pieces(a): p meets (0, 0) and p meets row(1)";

const QUERIES: &str =
    "unique ; unique ; unique ; count ; count ; all ; any ; shortest ; count up to symmetry
 ; most SCORE ; least SCORE ; unique by SCORE ; count by SCORE ; all by SET";

fn pick(random: &mut Rng, options: &str) -> String {
    one_of(random, &options.replace('\n', "")).into()
}

/// A puzzle without its query, and what that may ask about: a score and a set.
fn draw(random: &mut Rng) -> (String, [&'static str; 2]) {
    let sort = random.u8(..10);
    let (height, width) = match sort {
        0..=3 => (3, 3),
        4 | 5 | 7 | 8 | 9 => (2, 3),
        _ => (random.usize(1..=2), 2),
    };
    let glyphs =
        if random.u8(..4) == 0 { "." } else { ". ; . ; . ; . ; . ; . ; . ; 1 ; 1 ; 2 ; 3 ; #" };
    let mut row = || (0..width).map(|_| one_of(random, glyphs)).collect::<String>();
    let rows: Vec<_> = (0..height).map(|_| row()).collect();
    let wraps = if sort == 0 && random.bool() { "wrapped" } else { "" };
    let mut text = format!(
        "grid {wraps} \"\"\"\n{}\n\"\"\"\nwall '#'\nlet clues = '1'..'3'\n",
        rows.join("\n")
    );
    let (rules, asked) = match sort {
        0..=3 => {
            text += "mark n on board\nlet s = n\n";
            text += if sort == 1 && random.bool() { "wall borders((1, 1), up)\n" } else { "" };
            (vec![CELL_RULES], ["n(edge) - 3 * count(groups(s))", "s & edge"])
        }
        4 | 5 => {
            let places = one_of(
                random,
                "0..2 on board ; -1..1 on board ; 0..3 on row(0) | (1, 1) ; 0..300 on (0, 0)",
            );
            writeln!(text, "mark n in {places}\nlet s = {}", one_of(random, "n ; n[1] ; n[0]"))
                .unwrap();
            (vec![CELL_RULES], ["n(board) - 2 * count(s)", "s"])
        }
        6 => {
            let rim = if height == 1 { "" } else { "- borders((0, 0), up)" };
            writeln!(text, "mark m on borders(board) {rim}\nlet t = m\nlet own(c) = borders(c)")
                .unwrap();
            (vec![SEGMENT_RULES], ["count(t)", "count(groups(t))"])
        }
        7 | 8 => {
            let range = one_of(random, "0..1 ; 0..1 ; 0..1 ; 0..2");
            writeln!(text, "mark m in {range} on links(board)\nlet t = m\nlet own(c) = links(c)")
                .unwrap();
            (vec![SEGMENT_RULES, LINK_RULES], ["m(t) - count(ends(t))", "ends(t)"])
        }
        _ => {
            let shape =
                one_of(random, "rectangle anywhere ; rectangle anywhere ; \"##\" anywhere turned");
            writeln!(
                text,
                "piece a shape {shape} times {}",
                one_of(random, "any ; any ; 2 ; 1..3")
            )
            .unwrap();
            text += one_of(
                random,
                " ;  ; piece a anywhere in row(0) times 0..1\n ; piece a at each '3'\n",
            );
            text += "mark n on row(0) - (0, 2)\nlet s = a\n";
            (vec![PIECE_RULES, PIECE_RULES, CELL_RULES], ["count(pieces(a)) + n(a)", "a"])
        }
    };
    for _ in 0..random.usize(1..=3) {
        let mut rule = || {
            let some = rules[random.usize(..rules.len())];
            pick(random, some)
        };
        let (rule, other) = (rule(), rule());
        let statement = match random.u8(..10) {
            0 => format!("prune {rule}\n"),
            1 => format!("goal ({rule}) or ({other})\n"),
            2 => format!("goal if ({rule}) then ({other}) else not ({other})\n"),
            _ => format!("goal {rule}\n"),
        };
        text += &statement;
    }
    (text, asked)
}

#[test]
fn marks_agree_with_plain() {
    let mut uniqueness = BTreeSet::new();
    for seed in seeds(200) {
        let random = &mut Rng::with_seed(seed);
        let (rules, [score, set]) = draw(random);
        let query = pick(random, QUERIES).replace("SCORE", score).replace("SET", set);
        let text = format!("{rules}find {query}");
        let Some(expected) = with_model(&text, |model| {
            let [expected, found] = [Choice::Plain, Choice::Best].map(|choice| {
                search(model, &mut Solver::new(choice), u64::MAX, false)
                    .unwrap_or_else(|fault| panic!("{fault}\n{text}"))
            });
            assert_eq!(
                (found.0.stats.engine, &found.0.verdict),
                ("sat", &expected.0.verdict),
                "{text}"
            );
            let again = search(model, &mut Solver::new(Choice::Best), u64::MAX, true).unwrap();
            assert_eq!(format!("{:?}", found.1), format!("{:?}", again.1), "{text}");
            if query.starts_with("all") && expected.1.len() < 2000 {
                assert_eq!(identities(model, &found.1), identities(model, &expected.1), "{text}");
            }
            expected.0.verdict
        }) else {
            continue;
        };
        uniqueness.extend(query.starts_with("unique").then_some(match expected {
            Verdict::Solved(Answer::Count { .. }) => "1",
            Verdict::Solved(_) => "2+",
            _ => "0",
        }));
    }
    assert_eq!(uniqueness.len(), 3);
    assert_acted(&[
        "clause learning",
        "propagation of sums",
        "propagation of rules on groups",
        "propagation of reachability",
        "propagation of connectivity",
        "checks of closed groups",
        "groups by their first places",
        "groups by the places that they must hold",
        "clauses against runs",
        "an automaton for runs",
        "the inside and the outside of a loop",
    ]);
}

fn layouts(text: &str, choice: Choice) -> Option<Layouts> {
    with_model(text, |model| {
        match Surveyor::new(choice).survey(model, &Budget::new(&Unlimited, false)) {
            Ok(Survey::Layouts(layouts)) => layouts,
            other => panic!("{other:?}\n{text}"),
        }
    })
}

#[test]
fn forced_places_agree_with_plain() {
    let mut partly_open = 0;
    for seed in seeds(30) {
        let text = draw(&mut Rng::with_seed(!seed)).0 + "find all";
        let Some(expected) = layouts(&text, Choice::Plain) else { continue };
        let found = layouts(&text, Choice::Best).unwrap();
        assert_eq!(
            (found.differing, &found.open_marks),
            (expected.differing, &expected.open_marks),
            "{text}"
        );
        assert!(
            found.count == expected.count || (!found.is_counted && found.count <= expected.count),
            "{text}"
        );
        partly_open += u32::from(found.count > 1u8.into());
    }
    assert!(partly_open > 5);
}

#[test]
fn forced_places_are_found_among_countless_solutions() {
    let text = "grid 8 by 8 mark fence on borders(board) goal loop(fence) find all
        goal fence(borders((0, 0))) == 0";
    let found = layouts(text, Choice::Best).unwrap();
    // The four sides of the corner are empty, and so are the two that lead on along the rim.
    assert_eq!(crate::board::Bits::count(&found.open_marks[0]), 2 * 8 * 9 - 6);
    assert!(found.is_exact && !found.is_counted);
}

#[test]
fn latin_squares_of_marks_agree_with_plain() {
    for seed in seeds(40) {
        let random = &mut Rng::with_seed(seed);
        let mut row = || {
            (0..3)
                .map(|_| one_of(random, ". ; . ; . ; . ; . ; . ; . ; . ; . ; 1 ; 2 ; 3"))
                .collect::<String>()
        };
        let grid = [row(), row(), row()].join("\n");
        let givens = one_of(
            random,
            "all d in 1..3: drawn(d) in n[d] ; all c in cells('1'..'3'): n(c) == value(c)",
        );
        let units = one_of(
            random,
            "distinct([n(c) for c in cells(l)]) ; all d in 1..3: count(n[d] & l) == 1",
        );
        let more = one_of(random, "true ; true ; n((0, 0)) > 1 ; n((0, 0) | (0, 1)) == 4");
        let query = one_of(random, "unique ; unique ; count ; all ; any ; most n((1, 1))");
        let text = format!(
            "grid \"\"\"\n{grid}\n\"\"\"\nmark n in 1..3 on board\ngoal {givens}\ngoal {more}
             goal all l in rows + columns: {units}\nfind {query}"
        );
        assert!(assert_agrees(&text, 100_000).is_some(), "{text}");
    }
    assert_acted(&[
        "all-different in vector lanes",
        "sets of values for sums of different numbers",
    ]);
}

#[test]
fn single_loops_have_their_published_counts() {
    for (places, count) in
        [("4 by 4 mark m on links(board)", 213u32), ("4 by 4 mark m on borders(board)", 9349)]
    {
        let outcome = solve(&format!("grid {places} goal loop(m) find count"), Choice::Best);
        assert_eq!(
            outcome.verdict,
            Verdict::Solved(Answer::Count { count: count.into(), cost: None })
        );
    }
}

#[test]
fn a_hard_search_stops_at_its_limit() {
    let text = "grid 12 by 12 wall (0, 0) | (11, 11) mark m on links(board) find any
        goal all c in cells(board): m(links(c)) == 1";
    let stopped =
        with_model(text, |model| search(model, &mut Solver::new(Choice::Best), 500, false));
    assert!(matches!(stopped.unwrap().unwrap().0.verdict, Verdict::Stopped(Limit::Time, _)));
}
