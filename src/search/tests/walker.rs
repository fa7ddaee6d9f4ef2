//! The methods for one walker with vars against the plain engine, on plain, fenced and wrapped
//! boards, and on board after board.

use fastrand::Rng;

use super::games::grid;
use super::{assert_acted, assert_agrees, one_of, rules, search, seeds, solve};
use crate::board::Topology;
use crate::model::Compiler;
use crate::search::{Answer, Choice, Solver, Verdict};
use crate::task::{Change, Features};

/// Rules, as a choice for each statement; and the glyphs that are strewn on their boards.
struct Family {
    glyphs: &'static str,
    statements: &'static [&'static str],
}

const KEYS: Family = Family {
    glyphs: "abcabAB12xx",
    statements: &[
        "var held = none var shut = 'A'..'B' var lit = false var n in 0..2 = 0 let keys = 'a'..'c'",
        "move p step orthogonal ; move p step orthogonal ; move p step orthogonal, diagonal ; \
         move p step right, down, left ; move p slide orthogonal until blocked ; move [p _] -> [_ p]",
        "when not to meets 'A'..'B' or drawn(lower(glyph(to))) meets held ; when not to meets shut ; \
         when not to meets 'A' or count(held) >= 2 ; when (lit or not to meets 'B') and n < 2 ; \
         when not from meets 'x' or held meets 'a' ; when not ahead meets shut ; \
         when not near(to) meets shut & 'B' ; when not to meets 'x' or count(held & keys) % 2 == n ; ",
        "set held = held | to & keys ; set held = held | entered & keys, lit = lit or to meets '1' ; \
         set held = held ^ (to & keys), n = if to meets '2' then (n + 1) % 3 else n ; \
         set held = held | to & keys, shut = shut - drawn(upper(glyph(to & keys))) ; \
         set held = (if to meets 'x' then none else held | to & keys), n = n + count(to & '1') ; \
         set held = held | to & keys, n = min(2, n + count((to & keys) - held))",
        " ;  ; cost 1 + value(to) ; cost (if lit then 0 else 2) ; cost 1 + count(held & 'a') ; cost 0",
        " ;  ; move stay when p meets '2' set lit = not lit ; move p jump 'x' when from meets 'x' cost 2 ; \
         move p step (0, 2) when lit ; move stay when p meets '1' set shut = shut ^ 'A' cost 3 ; \
         move p jump 'T' when held == keys ; move p step up when to meets 'B' set shut = none",
        " ;  ;  ; prune p meets 'x' and not lit ; prune to meets '1' and held == none ; \
         prune held meets 'b' and not held meets 'a' ; prune n == 1 and p meets shut",
        "goal held == keys ; goal held == keys ; goal p meets 'T' and 'a' in held ; \
         goal count(held) == count(keys) and p meets edge ; goal p meets 'T' and held != none and not lit ; \
         goal count(held) == 2 ; goal shut == none or n == 2 ; goal not p meets keys and held meets 'c'",
        " ;  ;  ; find any",
    ],
};

const CLOCKS: Family = Family {
    glyphs: "><^vx12",
    statements: &[
        "var t in 0..23 = 0 ; var t in 0..9999 = 0",
        "var lit = false let r = row_of(p) let c = column_of(p)",
        "move p step orthogonal ; move p step orthogonal ; move p step down, right, (1, 2) ; \
         move p step orthogonal when not to meets 'x' or t % 3 == 0 ; \
         move p step orthogonal when code(glyph(to)) <= code(glyph(from)) + 20 * (t % 4) ; \
         move p step orthogonal when not (glyph(from) == \">\" and ahead meets walls) set lit = lit or to meets '2'",
        "move stay ; move stay ;  ; move stay when not p meets '1' set lit = not lit ; \
         move p jump (height - 1, 0) when from == (0, 1) ; move p step diagonal cost 2 ; \
         move stay cost 3 move p jump 'T' when from == (1, 1) cost 9 ; move stay cost 1 + value(p)",
        "after set t = (t + 1) % 24 ; after set t = (t + 1) % 24 ; after set t = t + 1 then prune t > 20 ; \
         after set t = (t + 1) % 24 then prune lit and t % 5 == 4",
        "prune (r, (c - t) % width) meets '>' or ((r + t) % height, c) meets '^' ; \
         prune not p in edge and (((r - 1 - t) % (height - 2) + 1, c) meets 'v' or (r, c + t % 3) meets '<') ; \
         prune (r + c + t) % 4 == 0 and t > 0 ; prune p meets shift('x', 0, t % 3) ; \
         prune value((height - 1 - r, (c + t) % width)) > t % 2 ; prune (c, r) meets 'x' and t % 2 == 1 ; \
         prune near(p) meets 'v' and t % 4 == 1 ; prune abs(r - t % height) + abs(c - 2) < 1",
        "goal p meets 'T' ; goal p meets row(height - 1) ; goal p meets 'T' and t % 2 == 0 and lit",
        " ;  ;  ;  ; find any ; find most t ; find count by p",
    ],
};

const RUNS: Family = Family {
    glyphs: "0123456789123456789123456789x",
    statements: &[
        "var facing = right var run in 0..4 = 0",
        "move for d in orthogonal: p step d ; move for d in orthogonal: p step d ; \
         move for d in orthogonal: p slide d until blocked",
        "when d != -facing and (d == facing or run == 0 or run >= 2) ; when d != -facing ; \
         when d == facing or d == cw(facing) and not to meets 'x' ; ",
        "cost value(to) ; cost value(to) + (if d == facing then 0 else 7) ; cost abs(value(to) - value(from)) ; \
         cost 1 + run ; cost 5000 * value(to)",
        "set facing = d, run = if d == facing then run + 1 else 1 ; \
         set facing = d, run = if to meets 'x' then 0 else if d == facing then run + 1 else 1 ; set facing = d",
        " ;  ;  ; move p jump 'T' | (1, 1) when from == (0, 2) cost 3 ; move stay cost 4 set run = 0 ; \
         move p step (1, 1) cost 11 when run == 2",
        " ;  ; prune p meets '9' and facing == up ; prune from meets '1' and to meets '2'",
        "goal p meets 'T' and run >= 2 ; goal p meets 'T' ; goal p meets column(width - 1) and facing == down",
        " ;  ;  ;  ; find any ; find most run + value(p) ; find all by facing",
    ],
};

const LEAPS: Family = Family {
    glyphs: "112233aabb",
    statements: &[
        "var v in -2..2 = 0 var deep in 0..3 = 0",
        "move for a in -1..1, b in -1..1: p jump (row_of(p) + v + a, column_of(from) + b) set v = v + a ; \
         move for a in -1..1: p jump shift(from, v + a, 1) | shift(from, 0, -2) set v = v + a ; \
         move for a in [-1, 1]: p jump shift(from, a * max(1, value(from)), 0) | shift(p, 0, a * value(p) + 1) ; \
         move p jump around(from) - 'a' when not shift(to, value(from), 0) meets 'b' ; move p step orthogonal",
        " ; cost 1 + abs(v) ; cost 1 + value(to)",
        " ; move p jump drawn(glyph(from)) when from meets 'a' set deep = deep + 1 ; \
         move p jump 'b' when from meets 'b' set deep = (deep + 3) % 4 cost 2",
        " ;  ; prune (row_of(p) + 1, column_of(p) - v) meets 'a' ; prune from meets '3' and v == 1",
        "goal p meets 'T' ; goal p meets 'T' and deep == 2 ; goal p meets row(height - 1) and v == 0",
    ],
};

const HIKES: Family = Family {
    glyphs: "####>v129",
    statements: &[
        "move p step orthogonal ; move p step orthogonal ; move p step orthogonal move p jump '9' when from meets '1' ; \
         move for d in orthogonal: p step d when (not from meets '>' or d == right) and (not to meets 'v' or d != up)",
        "prune revisit",
        " ;  ; prune p meets '2' ; prune to meets 'v' and from meets edge",
        "goal p meets 'T' ; goal p meets 'T' ; goal p meets 'T' | '9' ; goal p meets row(height - 1)",
        " ;  ; goal '1' in trail ; goal '1' | '9' in trail",
        "find most count(trail) - 1 ; find most count(trail) ; find most value(trail) ; find count ; \
         find least count(trail) - 3 * count(trail & '1') ; find most 2 * value(trail) - count(trail)",
    ],
};

impl Family {
    fn board(
        &self,
        random: &mut Rng,
        topology: Topology,
        (height, width): (usize, usize),
    ) -> String {
        let mut rows = vec![vec!['.'; width]; height];
        let glyphs = self.glyphs.chars().chain("####TT".chars());
        for glyph in glyphs.chain((0..random.usize(..height * width / 3)).map(|_| '#')) {
            rows[random.usize(..height)][random.usize(..width)] = glyph;
        }
        rows[0][0] = '.';
        grid(random, topology, &rows)
    }

    /// Asserts that the engines agree, and that a solver's earlier boards change nothing.
    fn compare(&self, puzzles: u64, longest: usize) {
        for seed in seeds(puzzles) {
            let mut random = Rng::with_seed(seed);
            let topology =
                [Topology::Plain, Topology::Fenced, Topology::Wrapped][random.usize(..5) % 3];
            let size = (random.usize(4..longest), random.usize(5..=longest));
            let statements: Vec<_> =
                self.statements.iter().map(|all| one_of(&mut random, all)).collect();
            let texts = [(); 3].map(|()| {
                let board = self.board(&mut random, topology, size);
                format!("{board}\nwall '#' piece p at (0, 0)\n{}", statements.join("\n"))
            });
            assert_agrees(&texts[0], 3000);
            let (shared, mut used) = (rules(&texts[0]), Solver::new(Choice::Best));
            let mut compiler = Compiler::new(&shared, &shared.own, &[]);
            for text in &texts {
                let own = rules(text);
                let board = Compiler::new(&own, &own.own, &[]).own_board().unwrap();
                let Ok(model) = compiler.compile(&board) else { continue };
                let [again, fresh] = [&mut used, &mut Solver::new(Choice::Best)].map(|solver| {
                    let found = search(&model, solver, 20_000, false);
                    let (outcome, solutions) =
                        found.unwrap_or_else(|fault| panic!("{fault}\n{text}"));
                    format!("{:?} {solutions:?}", outcome.verdict)
                });
                assert_eq!(again, fresh, "{text}");
            }
        }
    }
}

#[test]
fn keys_and_switches_agree() {
    KEYS.compare(50, 8);
    assert_acted(&["legs between waypoints", "ordinary cells", "search by values of the vars"]);
}

#[test]
fn clocks_agree() {
    CLOCKS.compare(30, 8);
    assert_acted(&["whole fronts", "Dijkstra on arrays"]);
}

#[test]
fn clocks_agree_on_boards_of_several_vectors() {
    let statements = [
        "var t in 0..19 = 0 move p step down, right move stay after set t = (t + 1) % 20",
        "prune (row_of(p), (column_of(p) + 5 * t) % width) meets '#' and t > 0 ; prune ((row_of(p) + 7 * t) % height, column_of(p)) meets 'x'",
        "goal p meets 'T'",
    ];
    for seed in seeds(2) {
        let mut random = Rng::with_seed(seed);
        let size = (random.usize(20..30), random.usize(30..70));
        let board = CLOCKS.board(
            &mut random,
            [Topology::Plain, Topology::Wrapped][seed as usize % 2],
            size,
        );
        let rules = statements.map(|all| one_of(&mut random, all)).join("\n");
        assert_agrees(&format!("{board} piece p at (0, 0) {rules}"), 20_000);
    }
    assert_acted(&["whole fronts"]);
}

#[test]
fn runs_and_turns_agree() {
    RUNS.compare(30, 7);
    assert_acted(&["Dijkstra on arrays", "forced runs"]);
}

#[test]
fn jumps_near_and_far_agree() {
    LEAPS.compare(40, 9);
    assert_acted(&["Dijkstra on arrays", "whole fronts", "portals"]);
}

#[test]
fn long_walks_agree() {
    HIKES.compare(80, 7);
    assert_acted(&["corridors as links"]);
}

#[test]
fn a_maze_of_many_junctions_agrees_with_its_own_sum() {
    // A row of loops, each with a short side and a long one.
    for loops in [3, 40, 100] {
        let rows = ["...#", ".#.#", "...."].map(|row| row.repeat(loops) + ".");
        let text = format!(
            "grid \"\"\"\n{}\n\"\"\" wall '#' piece p at (2, 0) move p step orthogonal prune revisit \
             goal p == (2, width - 1) find most count(trail) - 1",
            rows.join("\n")
        );
        let outcome = solve(&text, Choice::Best);
        assert_eq!(outcome.verdict, Verdict::Solved(Answer::Value(8 * loops as i64)));
        assert!(outcome.stats.methods.contains(&"corridors as links"));
    }
}

#[test]
fn effects_that_only_set_and_prune_are_folded() {
    let effects = "set n = n + 1 ; set n = (n + 2) % 3 when p meets edge ; set n = n - 1 ; prune n == 2 and on ; \
        set on = moved meets (1, 1) or not on ; set seen = seen ^ (p & row(0)), on = seen == none ; \
        prune q meets near(p) and n > 0 ; set n = count(trail) % 3 ; set on = (p | q) meets column(1) ; \
        prune to meets (0, 1) ; set n = count(s & p) ; prune s meets q";
    let actions = "p step orthogonal ; p step orthogonal set n = n + 1 ; p, q step right, down ; stay ; \
        [p q] -> [q p] ; p jump edge set on = true ; pick row(0) ; p slide orthogonal";
    let mut folded = 0;
    for seed in seeds(80) {
        let random = &mut Rng::with_seed(seed);
        let mut rule = || {
            let own: String =
                (0..random.u8(..3)).flat_map(|_| [" then ", one_of(random, effects)]).collect();
            format!("move for s in [near(p)]: {}{own}", one_of(random, actions))
        };
        let (first, second) = (rule(), rule());
        let text = format!(
            "grid 2 by 3 piece p at (0, 0) piece q at each {} var n in 0..2 = 0 var on = false \
             var seen = none let s = edge {first} {second} after {} goal p == (1, 2) and n != 1 find {}",
            one_of(random, "(1, 1) ; none"),
            one_of(random, effects),
            one_of(random, "shortest ; count shortest ; count by [n, count(seen)]"),
        );
        if assert_agrees(&text, 3000).is_some() {
            let task = solve(&text, Choice::Best).stats.task.unwrap();
            let is_folded = task.changes.iter().any(|change| change.0 == Change::FoldedEffects);
            assert_eq!(is_folded, !task.features.all.contains(Features::EFFECTS), "{text}");
            folded += u32::from(is_folded);
        }
    }
    assert!(folded > 40, "{folded}");
}
