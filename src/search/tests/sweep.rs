//! The bit planes against the plain one, on random puzzles with one piece.

use fastrand::Rng;

use super::acts::{Acts, Run};
use super::{assert_agrees, rules, search, solve};
use crate::board::{Board, Size};
use crate::model::Compiler;
use crate::search::tuning::Tuning;
use crate::search::{Answer, Choice, Solver, Verdict};

const SHAPES: &[&str] = &["#", "#", "#", "##", "##", "#/#", "##/#.", ".#/##", "###", "#.#"];

const ACTIONS: &[&str] = &[
    "p step orthogonal",
    "p step down, right",
    "p step diagonal",
    "p step lengthwise",
    "p step (2, 1) clear (1, 0) symmetric",
    "p step (0, 3), (-4, 0)",
    "p slide orthogonal",
    "p slide orthogonal until blocked",
    "p slide (1, 1) clear (0, 1) symmetric until blocked",
    "p wander right, down",
    "p rotate cw, ccw about any",
    "p rotate cw about (0, 0) clear none",
    "stay",
];

const CONDITIONS: &[&str] = &[
    "p meets 'x'",
    "p in '.' | '1'",
    "count(p & ('x' | '2')) == 2",
    "near(p) meets 'T'",
    "count(around(p) & walls) >= 3",
    "shift(p, 1, -1) meets 'x'",
    "count(p ^ shift(p, 0, 1)) == 1",
    "p == 'T'",
    "p meets edge",
    "value(p) > n",
    "n == 1",
    "lit",
    "p meets drawn(n)",
    "p meets row(n + 2)",
    "any q in pieces(p): q meets '1'",
    "count(around(p) & free) < 4",
    "first(p) in '2'",
];

const MOVE_CONDITIONS: &[&str] = &[
    "to meets 'x'",
    "not from meets '1'",
    "ahead meets walls",
    "ahead == none",
    "entered meets '2'",
    "value(to) <= value(from) + 1",
    "(if lit then to else ahead) in '.'",
];

const COSTS: &[&str] = &[
    "0",
    "2",
    "1000",
    "5000000000",
    "n",
    "value(to)",
    "1 + count(to & 'x') * 3",
    "(if to meets '.' then 1 else 0)",
    "abs(value(to) - value(from))",
    "max(1, value(entered) / 2)",
];

const SETS: &[&str] = &[
    "n = (n + 1) % 3",
    "n = n - value(to)",
    "n = min(2, n + count(to & 'x'))",
    "lit = not lit",
    "lit = lit or to meets '2', n = value(from) % 3",
];

const QUERIES: &[&str] = &["any", "most value(p) + n", "least n", "count by p", "all by n"];

fn pick<'a>(random: &mut Rng, items: &[&'a str]) -> &'a str {
    items[random.usize(..items.len())]
}

fn condition(random: &mut Rng, of_move: bool) -> String {
    let mut one = || {
        let kind = if of_move && random.bool() { MOVE_CONDITIONS } else { CONDITIONS };
        format!("({})", pick(random, kind))
    };
    let (a, b) = (one(), one());
    match random.u8(..6) {
        0 => format!("({a} or {b})"),
        1 => format!("{a} and not {b}"),
        _ => a,
    }
}

/// The glyphs of a board that is clear round `start`.
fn glyphs(random: &mut Rng, size: Size, start: (u32, u32)) -> Vec<u8> {
    let walls = random.u32(..35);
    let glyph = |cell: u32| {
        let (row, column) = (cell / size.width, cell % size.width);
        let is_clear = row.wrapping_sub(start.0) < 2 && column.wrapping_sub(start.1) < 3;
        if !is_clear && random.u32(..100) < walls { b'#' } else { b"......x12"[random.usize(..9)] }
    };
    let mut glyphs: Vec<u8> = (0..size.area()).map(glyph).collect();
    for _ in 0..random.u8(1..4) {
        glyphs[random.usize(..size.area() as usize)] = b'T';
    }
    glyphs
}

/// The rarer that `extras` makes clauses and vars, the larger a board the plain engine can take.
fn puzzle(random: &mut Rng, size: Size, start: (u32, u32), extras: f32) -> String {
    let glyphs = String::from_utf8(glyphs(random, size, start)).unwrap();
    let rows = (0..glyphs.len()).step_by(size.width as usize);
    let rows: Vec<&str> = rows.map(|first| &glyphs[first..][..size.width as usize]).collect();
    let place = match random.u8(..8) {
        0 => "anywhere in row(1) | row(2) | '1' turned".to_owned(),
        _ => format!("at {start:?}"),
    };
    let mut lines = vec![
        format!("grid \"\"\"\n{}\n\"\"\" wall '#'", rows.join("\n")),
        format!("piece p shape \"{}\" {place}", pick(random, SHAPES)),
        format!("var n in 0..2 = {} var lit = p meets 'x'", pick(random, &["2", "value(p)"])),
    ];
    for nth in 0..random.u8(1..4) {
        let action = if nth == 0 && random.bool() { ACTIONS[0] } else { pick(random, ACTIONS) };
        let clauses = [
            format!("when {}", condition(random, true)),
            format!("cost {}", pick(random, COSTS)),
            format!("set {}", pick(random, SETS)),
        ];
        lines.push(format!("move {action}"));
        lines.extend(clauses.into_iter().filter(|_| random.f32() < extras));
    }
    let of_move = random.bool();
    let others = [
        format!("prune {}", condition(random, of_move)),
        format!("goal {}", condition(random, false)),
        format!("find {}", pick(random, QUERIES)),
    ];
    lines.extend(others.into_iter().filter(|_| random.f32() < extras / 2.0));
    let goals = ["p meets 'T'", "p meets 'T'", "p meets row(height - 1)", "p meets column(0)"];
    lines.push(format!("goal {}", pick(random, &goals)));
    lines.join("\n")
}

/// A few long moves that few cells allow.
fn portals(random: &mut Rng, size: Size, text: &str) -> String {
    let portal = |_| {
        let [a, b] =
            [(); 2].map(|()| (random.i32(0..size.height as i32), random.i32(0..size.width as i32)));
        let by = (b.0 - a.0, b.1 - a.1 + i32::from(a == b));
        let moves = [
            format!("step {by:?} when from meets {a:?}"),
            format!("step {by:?} when to meets {b:?} | 'T'"),
            format!("step (1, 2) symmetric when to in 'T' | around({b:?})"),
            format!("jump {b:?} when from == {a:?}"),
            format!("jump 'T' | {a:?} when from in 'T' | {b:?} and not to meets edge"),
            format!("jump (if from meets {a:?} then around({b:?}) else none)"),
        ];
        let kind = random.usize(..if text.contains("shape \"#\"") { 6 } else { 3 });
        let clause = pick(random, &["", "", "cost 0", "cost 2", "cost 90", "set lit = not lit"]);
        format!("\nmove p {} {clause}", moves[kind])
    };
    (0..3).map(portal).collect()
}

/// Holds the kernel against the plain engine, with no board too small for it.
fn compare(seed: u64, puzzles: u32, longest: (u32, u32), extras: f32, has_portals: bool) -> Acts {
    let (mut random, mut acts) = (Rng::with_seed(seed), Acts::default());
    for _ in 0..puzzles {
        let size = Size { height: random.u32(3..longest.0), width: random.u32(4..longest.1) };
        let start = (random.u32(..size.height - 1), random.u32(..size.width - 2));
        let mut text = puzzle(&mut random, size, start, extras);
        let mut tuning = Tuning { tiled_costs: usize::MAX, ..*Tuning::usual() };
        if has_portals {
            text += &portals(&mut random, size, &text);
            tuning.cells_per_portal = 4;
        }
        if crate::check::check(&text, None).rules.is_some() && assert_agrees(&text, 3000).is_some()
        {
            acts.assert_verdict(&text, tuning, &solve(&text, Choice::Best).verdict);
        }
    }
    acts
}

const METHODS: [&str; 3] = ["breadth-first", "Dijkstra by tiles", "potential towards the goals"];

#[test]
fn agrees_on_small_boards_with_many_clauses() {
    compare(1, 200, (8, 9), 0.5, false).assert_acted(&METHODS);
}

#[test]
fn agrees_on_boards_of_several_tiles() {
    compare(2, 60, (34, 70), 0.15, false).assert_acted(&METHODS);
}

#[test]
fn agrees_with_portals() {
    for acts in [compare(4, 100, (9, 12), 0.3, true), compare(5, 20, (30, 50), 0.1, true)] {
        acts.assert_acted(&METHODS);
        acts.assert_acted(&["portals"]);
    }
}

#[test]
fn the_potential_is_dropped_only_for_a_short_cut() {
    for (portal, cost, keeps_potential) in [
        ("jump (2, 2) when from == (0, 1)", 396, false),
        ("jump (198, 198) when from == (199, 0) cost 0", 201, false),
        ("jump (2, 2) when from == (0, 1) cost 3", 398, true),
        ("jump (0, 9) when from in (50, 50) | (9, 0)", 398, true),
    ] {
        let text = format!(
            "grid 200 by 200 piece p at (0, 0) move p step orthogonal move p {portal} goal p == (199, 199)"
        );
        let mut acts = Acts::default();
        let outcome = acts.run(&text, Run { shows: true, ..Run::quiet() }).unwrap();
        assert_eq!(outcome.verdict, Verdict::Solved(Answer::Cost(cost)), "{text}");
        acts.assert_acted(&["portals"]);
        assert_eq!(outcome.stats.methods.contains(&METHODS[2]), keeps_potential, "{text}");
    }
}

#[test]
fn what_is_kept_from_one_board_suits_the_next() {
    let (mut random, size) = (Rng::with_seed(3), Size { height: 4, width: 5 });
    let mut compared = 0;
    for _ in 0..100 {
        let text = puzzle(&mut random, size, (0, 0), 0.5);
        if crate::check::check(&text, None).rules.is_none() {
            continue;
        }
        let rules = rules(&text);
        let (mut compiler, mut used) =
            (Compiler::new(&rules, &rules.own, &[]), Solver::new(Choice::Best));
        for _ in 0..5 {
            let board = Board::from_ascii(size, glyphs(&mut random, size, (0, 0)));
            let Ok(model) = compiler.compile(&board) else { continue };
            let [again, fresh] = [&mut used, &mut Solver::new(Choice::Best)].map(|solver| {
                let (outcome, solutions) = search(&model, solver, u64::MAX, false).unwrap();
                format!("{:?} {solutions:?}", outcome.verdict)
            });
            assert_eq!(again, fresh, "{text}\n{board:?}");
            compared += 1;
        }
    }
    assert!(compared > 300, "{compared}");
}
