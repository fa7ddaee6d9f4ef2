//! Tasks on bit boards, and each plug-in for them, against the plain engine.

use std::collections::HashMap;

use fastrand::Rng;

use super::games::{grid, random_game, reachable};
use super::{Cap, assert_acted, assert_agrees, one_of, seeds, solve, with_model};
use crate::board::Topology;
use crate::exec::bitboard::Library;
use crate::generic::survey::Reach;
use crate::model::Position;
use crate::search::space::Space;
use crate::search::successors::Successors;
use crate::search::{Budget, Choice, Unlimited};

const QUERIES: &str = "shortest ; shortest ; shortest ; any ; count shortest ; all shortest";

/// Holds most of some random puzzles against `plain`, and asserts that these methods acted.
fn compare(usual: u64, methods: &[&str], puzzle: impl Fn(&mut Rng) -> String) {
    let compared: Vec<_> =
        seeds(usual).map(|seed| assert_agrees(&puzzle(&mut Rng::with_seed(seed)), 1500)).collect();
    assert!(2 * compared.iter().flatten().count() > compared.len());
    assert_acted(methods);
}

/// These glyphs in any order, in rows of a width.
fn shuffled(random: &mut Rng, topology: Topology, glyphs: &str, width: usize) -> String {
    let mut cells: Vec<char> = glyphs.chars().collect();
    random.shuffle(&mut cells);
    grid(random, topology, &cells.chunks(width).map(<[char]>::to_vec).collect::<Vec<_>>())
}

/// A game with so many walls on each side of its board, and one cell of floor beyond those on the
/// right. It counts the states, since its own goal names other cells now.
fn padded(random: &mut Rng, margin: usize, gap: usize) -> String {
    let game = random_game(random, Topology::Plain, true);
    let [_, drawing, rules] = game.splitn(3, "\"\"\"").collect::<Vec<_>>()[..] else {
        panic!("{game}")
    };
    let (wall, far) =
        ("#".repeat(margin), if gap > 0 { "#".repeat(gap) + "." } else { String::new() });
    let mut rows: Vec<String> =
        drawing.trim().lines().map(|row| format!("{wall}{row}{far}{wall}")).collect();
    let rim = vec!["#".repeat(rows[0].len()); margin];
    rows = [&rim[..], &rows, &rim].concat();
    let rules = rules.split("\ngoal ").next().unwrap();
    format!(
        "grid \"\"\"\n{}\n\"\"\"{rules}\ngoal true find count by [a, b, t[1], t[2], w, arrow[up], lit]",
        rows.join("\n")
    )
}

#[test]
fn walls_round_the_board_and_wide_boards_agree() {
    compare(30, &["bit boards"], |random| {
        let (margin, gap) = (random.usize(..2), random.choice([0, 19, 29, 61]).unwrap());
        padded(random, margin.max(usize::from(gap == 0)), gap)
    });
}

#[test]
fn each_state_has_the_successors_that_the_rules_give() {
    let mut compared = 0;
    for seed in seeds(60) {
        let random = &mut Rng::with_seed(seed);
        let text = match seed % 5 {
            0 => padded(random, 1, 19 * (seed as usize % 3)),
            1 => random_game(random, Topology::Fenced, true),
            2 => random_game(random, Topology::Wrapped, true),
            _ => random_game(random, Topology::Plain, true),
        };
        with_model(&text, |model| {
            let (mut library, budget) = (Library::default(), Budget::new(&Unlimited, false));
            let Ok(bitboards) = library.programs(model, false) else { return };
            let (states, mut keys, mut made) =
                (reachable(model, 400), Vec::new(), Successors::default());
            let mut position = Position::new(model);
            states.iter().take(400).for_each(|state| bitboards.pack(state, &mut keys));
            bitboards.space(true, None, &budget).expand(&keys, None, &mut made).unwrap();
            let mut found = vec![HashMap::new(); states.len().min(400)];
            for (at, key) in made.keys.chunks(bitboards.programs.key.width).enumerate() {
                let cost = found[made.parents[at] as usize]
                    .entry(bitboards.unpack(key))
                    .or_insert(u64::MAX);
                *cost = made.costs[at].min(*cost);
            }
            for (state, mut found) in states.iter().zip(found) {
                position.load(state);
                for (played, after) in position.successors(|_, _| {}) {
                    assert_eq!(
                        found.remove(&after),
                        Some(played.cost),
                        "{text}\n{state:?}\n{played:?}\n{after:?}\n{found:?}"
                    );
                }
                assert!(found.is_empty(), "{text}\n{state:?}\n{found:?}");
            }
            compared += 1;
        });
    }
    assert!(10 * compared > 8 * seeds(60).count());
}

#[test]
fn surveys_of_games_agree() {
    let mut compared = 0;
    for seed in seeds(20) {
        let text = random_game(&mut Rng::with_seed(seed), Topology::Plain, true);
        with_model(&text, |model| {
            let survey = |choice| Reach::of(model, choice, &Budget::new(&Cap(1500), false)).ok();
            if let Some((plain, best)) = survey(Choice::Plain).zip(survey(Choice::Best)) {
                let hardest = |reach: &Reach| reach.hardest.as_ref().map(|hardest| hardest.0);
                assert_eq!(hardest(&plain), hardest(&best), "{text}");
                let [plain, best] =
                    [plain, best].map(|reach| format!("{:?}", Reach { hardest: None, ..reach }));
                assert_eq!(plain, best, "{text}");
                compared += 1;
            }
        });
    }
    assert!(compared >= 5);
}

#[test]
fn dead_ends_agree() {
    compare(30, &["dead ends"], |random| {
        let topology = random
            .choice([Topology::Plain, Topology::Plain, Topology::Fenced, Topology::Wrapped])
            .unwrap();
        let rules = one_of(
            random,
            "move go for d in orthogonal: every p, b step d when from in reach(p, b, d) goal b == 'x' ; \
            move go for d in orthogonal: every p, b step d when from meets p | shift(p, d) goal b in 'x' | row(0) ; \
            move p step orthogonal move [p b _] -> [_ p b] after every [b] -> [_] when from in 'x' goal b == none ; \
            move p, b step horizontal after repeat { every p, b step down else every [b] -> [_] when from in near(b) } goal b == none ; \
            move p, b step orthogonal after every [b b] -> [_ _] toward right goal b == none ; \
            move p step orthogonal move [p b _] -> [_ p b] after every [b] -> [p] when from in 'x' and count(p) < 2 goal not b meets edge",
        );
        let extra = one_of(
            random,
            " ;  ; prune p in 'x' ; move b jump 'x' cost 3 ; move [p b] -> [b p] fixed ; move b slide left",
        );
        let glyphs = one_of(random, "pbbxx#.......... ; pbbbx##......... ; pbbbxxx.........");
        format!(
            "{} wall '#' piece p at each 'p' piece b at each 'b' {extra} {rules} find {}",
            shuffled(random, topology, glyphs, 4),
            one_of(random, QUERIES)
        )
    });
}

#[test]
fn interchangeable_lines_agree() {
    compare(20, &["interchangeable lines"], |random| {
        let glyphs = one_of(random, "aabbcc...... ; aaabbb...... ; aabbc#......");
        let pour = "for s in columns, t in columns if s != t, k in colours: w[k] jump gap(t) when from == first(w & s)";
        let moves = one_of(
            random,
            "$P ; $P and shift(to, down) in w[k] then repeat { every w[k] jump gap(t) when from == first(w & s) } ; \
            $P after repeat { every w step down } ; $P cost 1 + count(w & t) ; $P and not to meets column(0) ; \
            $P after every w step right when from in row(0) ; $P set seen = to after every w jump first(free) when from in row(0)",
        );
        let goal = one_of(
            random,
            "all k in colours: any c in columns: w[k] in c ; w[\"a\"] in column(1) ; \
            any c in columns: w[\"a\"] in c and not w[\"b\"] meets c ; w[\"b\"] in row(2) and seen meets row(1)",
        );
        format!(
            "{} wall '#' let colours = [\"a\", \"b\", \"c\"] piece w[k in colours] at each drawn(k) var seen = none
            let gap(t) = t & (free - shift(free, up)) move m {} goal {goal} find {}",
            shuffled(random, Topology::Plain, glyphs, 4),
            moves.replace("$P", pour),
            one_of(random, "shortest ; shortest ; any ; count shortest ; most count(w & row(2)) ; count by count(w & column(0))")
        )
    });
}

#[test]
fn permutations_agree() {
    compare(20, &["moves as permutations"], |random| {
        let (topology, glyphs) =
            (Topology::Wrapped, one_of(random, "123456 ; 112233 ; 111223 ; 1234#5"));
        let moves = one_of(
            random,
            "move r for l in rows, d in horizontal: every t step d when from in l ; \
            move r for l in rows: every t step right when from in l ; move r: every t step right when from in row(0) ; \
            move r: stay cost 2 then every t step left then every t step up when from in column(0) ; \
            move r for l in rows: every t step left when from in l and t[1] in row(0)",
        );
        let mut sorted: Vec<char> = glyphs.chars().collect();
        sorted.sort_unstable();
        let homes = sorted
            .iter()
            .zip(0..)
            .filter(|home| *home.0 != '#')
            .map(|(n, at)| format!("goal ({}, {}) in t[{n}]", at / 3, at % 3));
        let homes: Vec<_> = homes.skip(usize::from(random.u32(..5) == 0)).collect();
        format!(
            "{} wall '#' piece t[n in 1..6] at each drawn(n) {moves} move c for l in columns: every t step down when from in l {} find {}",
            shuffled(random, topology, glyphs, 3),
            homes.join(" "),
            one_of(random, QUERIES)
        )
    });
}

#[test]
fn growing_sets_agree() {
    compare(30, &["landmarks of a growing set"], |random| {
        let topology =
            random.choice([Topology::Plain, Topology::Fenced, Topology::Wrapped]).unwrap();
        let grow = one_of(
            random,
            "reach(f, drawn(c)) ; reach(f, drawn(c)) ; f | near(f) & drawn(c) ; reach(f, drawn(c) | drawn(c + 1)) ; \
            reach(f, drawn(c), [right, down]) ; f | shift(f, down) & drawn(c) | column(c - 1) & row(0) ; f ^ near(f) & drawn(c)",
        );
        let clause = one_of(
            random,
            " ;  ; cost c ; when n != c set n = c, ; when count(f) < 9 or c > 1 ; cost 2",
        );
        let set = if clause.ends_with(',') { "" } else { "set" };
        format!(
            "{} var f = (0, 0) var n in 0..4 = 0 move m for c in 1..4: stay {clause} {set} f = {grow} {} goal {} find {}",
            shuffled(random, topology, "11111222223333344444", 5),
            one_of(
                random,
                " ;  ;  ; move stay set n = 0 ; move stay cost 3 set f = f | edge ; move stay set f = f - row(1)"
            ),
            one_of(random, "f == everywhere ; f == everywhere ; row(3) in f ; '1' in f and n < 3"),
            one_of(random, QUERIES)
        )
    });
}

#[test]
fn clocks_and_ceilings_agree() {
    compare(30, &["a count of moves left out", "a ceiling on the score"], |random| {
        let count = one_of(
            random,
            "set n = n + 1 ; set n = n + 1 ; when n < 3 set n = n + 1 ; when n != 1 or d == up set n = n + 1 ; \
            set n = if d == up then n else n + 1",
        );
        let effects = one_of(
            random,
            "then repeat { every t step d } then every [t[k] t[k]] -> [_ t[k + 1]] toward d for k in 1..4 ; \
            then every t step d then every [t[1] t[2]] -> [t[1] t[3]] toward d then every [t[3] t] -> [_ t[4]] toward d ; \
            then every t step d then every [t[k]] -> [t[k % 4 + 1]] for k in 1..4 when from in (0, 0) ; \
            then every t step d then every [_] -> [t[1]] when to in (0, 0) then every [t[1] t[1]] -> [_ t[2]] toward d",
        );
        let glyphs = one_of(random, "1122..... ; 11112.... ; 1123.....");
        format!(
            "{} piece t[k in 1..4] at each drawn(k) var n in 0..4 = 0 move m for d in orthogonal: stay {count} {effects} {} find {}",
            shuffled(random, Topology::Plain, glyphs, 3),
            one_of(
                random,
                "goal true ; goal true ; goal n == 4 ; goal n < 4 and t meets (2, 2) ; goal t meets (1, 1) prune n > 2"
            ),
            one_of(
                random,
                "most max k in 1..4 if t[k] != none: k ; most count(t[3]) ; least count(t) ; most n ; shortest ; count by t ; count shortest"
            )
        )
    });
}

#[test]
fn slides_and_distances_agree() {
    compare(16, &["bit boards", "distances of the pieces"], |random| {
        let topology = random
            .choice([Topology::Plain, Topology::Fenced, Topology::Fenced, Topology::Wrapped])
            .unwrap();
        let glyphs = format!("ab{}xxx######{}", one_of(random, "b ; ."), ".".repeat(60));
        let extra = one_of(
            random,
            " ;  ; cost 2 ; cost 1 + count(to & edge) ; when not ahead meets b ; when count(entered) > 1 ; \
            move a step (1, 1) cost 3 ; move a jump (0, 0) ; after every b step down ; after every a step left when from in 'x' ; move [a b] -> [b a]",
        );
        format!(
            "{} wall '#' piece a at 'a' piece b at each 'b' move a, b slide orthogonal until blocked {extra} goal a in 'x' find {}",
            shuffled(random, topology, &glyphs, 9),
            one_of(random, "shortest ; shortest ; any")
        )
    });
}

#[test]
fn quantifiers_and_lines_agree() {
    compare(30, &["bit boards"], |random| {
        let test = one_of(
            random,
            "column(column_of(to)) in free ; row_of(from) > row_of(a) ; not row(row_of(to) + 1) meets a ; \
            abs(row_of(to) - row_of(a)) + abs(column_of(to) - column_of(a)) < 3 ; (any g in groups(b): from in g and count(g) > 1) ; \
            (max p in pieces(b): column_of(p)) > column_of(from) ; to in (union p in pieces(b) if p != from: around(p)) ; \
            value(to | a) > 1 ; (product g in groups(free): count(g)) > 9 ; from == first(b) ; shift(from, row_of(a) - 1, 1) meets b ; \
            (sum p in pieces(b): count(near(p) & free)) % 2 == 0 ; glyph(to) == \"1\" ; glyph(from) != glyph(a) ; to in drawn(upper(glyph(a))) ; near(from) meets drawn(count(b & edge) % 3) ; \
            code(lower(glyph(to))) > 50 + length(glyph(a & from))",
        );
        let (glyphs, width) =
            (format!("abbb12#{}", ".".repeat(if random.bool() { 9 } else { 65 })), 4);
        format!(
            "{} wall '#' piece a at 'a' piece b at each 'b' move a step orthogonal when row_of(to) < 4 or row_of(to) < row_of(from)
            after every b step {} when {test} goal true find count by [a, b]",
            shuffled(random, Topology::Plain, &glyphs, width),
            one_of(random, "left ; up ; up, right")
        )
    });
}

#[test]
fn a_task_that_cannot_be_compiled_says_why() {
    let text = "grid \"\"\"\na.x\n\"\"\" piece a at 'a' move go: every a step right when glyph(from | to) != \"x\" goal a == 'x'";
    let stats = solve(text, Choice::Best).stats;
    assert!(stats.methods.contains(&"moves by the plain rules"), "{stats:?}");
    assert!(
        stats
            .passed_over
            .iter()
            .any(|(method, reason)| *method == "bit boards"
                && reason.why.contains("several cells"))
    );
}
