//! Counting and descending by layers, against the plain engine.

use fastrand::Rng;

use super::{assert_acted, assert_agrees, seeds, solve};
use crate::search::{Answer, Choice, Verdict};

#[test]
fn layers_agree_with_the_plain_engine() {
    for seed in seeds(300) {
        let mut random = Rng::with_seed(seed);
        let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
        let grid = pick(&[
            "o.oo",
            "oo.ooo",
            "ooo/o.o/ooo",
            "oo./ooo",
            "oooo/o.o#",
            ".oo./oooo",
            "o.o/oxo",
            "oo./o..",
            ".o./ooo/.o.",
        ]);
        let moves = pick(&[
            "move [a a _] -> [_ _ a]",
            "move [a a _] -> [_ _ a] cost 2 move [a a / _ ?] -> [_ _ / a ?] cost 2",
            "move [a a] -> [_ a] when not to meets (0, 1)",
            "move [a] -> [_]",
            "move [a _] -> [a a] fixed",
            "move [a a _] -> [_ _ a] move [a b] -> [b _]",
            "move [a a] -> [_ _] move [a a _] -> [_ _ _]",
        ]);
        let goal = pick(&[
            "a == '.'",
            "a == 'o' ^ board",
            "count(a) == 1",
            "count(a | b) == 2",
            "a == none",
            "a in edge",
            "free == none",
        ]);
        let prune = pick(&[
            "",
            "",
            "",
            "prune a == (0, 0) | (0, 1)",
            "prune from meets (0, 2) and to meets (0, 0)",
        ]);
        let query = pick(&["count", "count", "any", "shortest", "count shortest"]);
        let grid = grid.replace('/', "\n");
        let text = format!(
            "grid \"\"\"\n{grid}\n\"\"\" wall '#' piece a at each 'o' piece b at each 'x' {moves} goal {goal} {prune} find {query}"
        );
        assert_agrees(&text, 1500);
    }
    assert_acted(&[
        "counting by layers",
        "search from both ends",
        "meeting its own reverse",
        "linear invariants",
        "cyclic best-first search",
        "layers",
        "symmetry",
    ]);
}

#[test]
fn ways_beyond_64_bits_are_exact() {
    // Six piles of five are each taken from the top: 30! / 5!^6 orders.
    let text = "grid 5 by 6 piece a at each board move [a] -> [_] when from in row(0) \
        move [_ / a] -> [_ / _] fixed goal count(a) < 1 or count(a) > 99 find count";
    let count = "88832646059788350720".parse().unwrap();
    let outcome = solve(text, Choice::Best);
    assert_eq!(outcome.verdict, Verdict::Solved(Answer::Count { count, cost: None }));
    assert!(outcome.stats.methods.contains(&"counting by layers"));
}
