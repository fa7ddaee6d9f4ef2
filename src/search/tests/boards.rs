//! Fenced and wrapped boards: cases worked out by hand, and random puzzles against the plain engine.

use fastrand::Rng;

use super::consequences::{after_each, fault_of};
use super::effects::assert_symmetries_hold;
use super::games::{FEW_STATES, grid, random_game, reachable};
use super::{assert_acted, assert_agrees, one_of, rules, search, seeds, solve, with_model};
use crate::board::Topology;
use crate::model::Compiler;
use crate::search::{Answer, Choice, Solver, Verdict};

fn topology(seed: u64) -> Topology {
    [Topology::Fenced, Topology::Wrapped][seed as usize % 2]
}

#[test]
fn games_on_other_boards_agree_with_the_plain_engine() {
    let (mut all, mut large, mut compared) = (0, 0, 0);
    for seed in seeds(160) {
        let text = random_game(&mut Rng::with_seed(seed), topology(seed), false);
        let states = with_model(&text, |model| reachable(model, FEW_STATES).len());
        all += 1;
        large += usize::from(states >= Some(FEW_STATES));
        compared += usize::from(assert_agrees(&text, 600).is_some());
    }
    assert!(10 * large >= 9 * all && 2 * compared > all, "{large} and {compared} of {all}");
}

/// The puzzles that the plug-ins are made for, and some without moves.
fn classic(random: &mut Rng, topology: Topology) -> String {
    let (pieces, rules) = [
        (
            "abbxx.......",
            "piece a at 'a' piece b at each 'b' move a step orthogonal cost $N \
            move [a b _] -> [_ a b] goal b == 'x' find $Q",
        ),
        (
            "12345.",
            "piece t[k in 1..5] at drawn(k) move t step orthogonal \
            goal all k in 1..5: t[k] == ((k - 1) / width, (k - 1) % width) find $Q",
        ),
        (
            "abbx........",
            "piece a at 'a' piece b at each 'b' move a, b slide orthogonal $U cost $N \
            goal a == 'x' find $Q",
        ),
        ("bbbbbbb..", "piece b at each 'b' move [b b _] -> [_ _ b] goal count(b) <= 2 find count"),
        (
            "ax.......",
            "piece a at 'a' move a step orthogonal prune revisit goal a == 'x' find count",
        ),
        (".........", "piece b anywhere times 2 prune b meets near(b) find $A"),
        ("............", "piece w shape \"##\" anywhere turned times 4 find $A"),
    ][random.usize(..if topology == Topology::Fenced { 7 } else { 6 })];
    let mut cells: Vec<char> = pieces.chars().collect();
    random.shuffle(&mut cells);
    let width = if random.bool() { 3 } else { cells.len() / 3 };
    let rows: Vec<_> = cells.chunks(width).map(<[char]>::to_vec).collect();
    let rules = (rules.replace("$N", one_of(random, "1 ; 1 ; 2")))
        .replace("$Q", one_of(random, "shortest ; shortest ; any ; count shortest"))
        .replace("$U", one_of(random, " ; until blocked"))
        .replace("$A", one_of(random, "count ; all ; count up to symmetry"));
    let rules =
        if rules.contains("count shortest") { rules } else { rules.replace("cost 2", "cost 0") };
    format!("{}\n{rules}", grid(random, topology, &rows))
}

#[test]
fn plug_ins_on_other_boards_agree_with_the_plain_engine() {
    for seed in seeds(140) {
        let text = classic(&mut Rng::with_seed(seed), topology(seed));
        assert_agrees(&text, 3000);
    }
    assert_acted(&["pattern databases", "matching of boxes to targets", "search from both ends"]);
}

fn fenced(drawing: &str, rules: &str) -> String {
    format!("grid fenced \"\"\"\n{}\n\"\"\" {rules}", drawing.replace('/', "\n"))
}

fn wrapped(drawing: &str, rules: &str) -> String {
    format!("grid wrapped \"\"\"\n{}\n\"\"\" {rules}", drawing.replace('/', "\n"))
}

#[test]
fn fences_stop_orthogonal_steps_and_pictures_only() {
    let moves = |rule| after_each(&fenced("+-+-+-+/|a|. .|/+ + + +/|. . .|/+-+-+-+", rule));
    assert_eq!(moves("move a step orthogonal"), [".../a.."]);
    assert_eq!(moves("move a step (0, 2), (1, 1)"), ["..a/...", ".../.a."]);
    assert_eq!(moves("move a step (1, 0) clear (0, 1)"), [".../a.."]);
    assert_eq!(moves("move a jump (0, 1)"), [".a./..."]);
    assert_eq!(moves("move [a _] -> [_ a]"), [".../a.."]);
    assert_eq!(moves("move [a ? _] -> [_ ? a] fixed"), ["..a/..."]);
    assert!(moves("move [a _ / _ ?] -> [_ _ / a ?] fixed").is_empty());
    assert!(moves("move go: every a step right").is_empty());
    let slides = |rule| after_each(&fenced("+-+-+-+-+/|a . .|.|/+-+-+-+-+", rule));
    assert_eq!(slides("move a slide right until blocked"), ["..a."]);
    assert_eq!(slides("move a slide right when ahead == none"), ["..a."]);
}

#[test]
fn no_piece_comes_to_lie_across_a_fence() {
    let board = "+-+-+-+/|w w .|/+ + + +/|.|. .|/+-+-+-+";
    assert_eq!(after_each(&fenced(board, "move w step orthogonal")), [".ww/..."]);
    assert_eq!(after_each(&fenced(board, "move go: every w step down, (1, 1)")), [".../.ww"]);
    let split = "+-+-+-+/|w|w w|/+-+-+-+";
    assert_eq!(fault_of(&fenced(split, "piece w at 'w'")), "piece-across-fence");
    let groups = with_model(&fenced(split, "piece w at groups 'w'"), |model| model.pieces.len());
    assert_eq!(groups, Some(2));
    let count = |query| {
        let rules = format!("piece w shape \"##\" anywhere turned find {query}");
        solve(&fenced("+-+-+/|.|.|/+ + +/|. .|/+-+-+", &rules), Choice::Best).verdict
    };
    let counted = |count: u8| Verdict::Solved(Answer::Count { count: count.into(), cost: None });
    assert_eq!([count("count"), count("count up to symmetry")], [counted(3), counted(2)]);
}

#[test]
fn moves_come_round_on_a_wrapped_board() {
    let moves = |board, rule| after_each(&wrapped(board, rule));
    assert_eq!(moves("a../...", "move a step left, up"), ["..a/...", ".../a.."]);
    assert_eq!(moves(".a..", "move a slide right until blocked"), ["a..."]);
    assert_eq!(moves(".a..", "move a slide left"), ["a...", "...a", "..a."]);
    assert_eq!(moves("b.a", "move [a b _] -> [_ a b]"), ["ab."]);
    assert_eq!(moves("ab.", "move a step left when ahead == b"), [".ba"]);
    assert_eq!(moves("abb", "move go: every a, b step left"), ["bba"]);
    assert_eq!(moves("a.", "move [a _] -> [_ a] toward left"), [".a"]);
    assert!(moves("a.", "move [a _ ?] -> [_ a ?]").is_empty());
    assert!(moves("a.", "move a step down").is_empty());
    assert_eq!(moves("ab", "move a step down set n = 1"), ["ab 1"]);
    for pieces in [
        "piece w at groups 'w'",
        "piece w at 'w'",
        "piece w shape \"##\" anywhere",
        "piece a at (0, 1) piece w at groups none move [a _] -> [w w] goal true",
    ] {
        assert_eq!(fault_of(&wrapped("w.w", pieces)), "wrapped-shape");
    }
}

#[test]
fn a_grounding_serves_only_boards_with_the_same_fences() {
    let text = |drawing| {
        fenced(drawing, "piece a at 'a' piece b at 'b' move a, b step orthogonal goal a == (0, 2)")
    };
    let open = rules(&text("+-+-+-+/|a . .|/+ + + +/|b . .|/+-+-+-+"));
    let shut = rules(&text("+-+-+-+/|a .|.|/+ + + +/|b . .|/+-+-+-+"));
    let (mut compiler, mut solver) =
        (Compiler::new(&open, &open.own, &[]), Solver::new(Choice::Best));
    for (rules, cost) in [(&open, 2), (&shut, 4), (&open, 2)] {
        let board = Compiler::new(rules, &rules.own, &[]).own_board().unwrap();
        let (outcome, _) =
            search(&compiler.compile(&board).unwrap(), &mut solver, 999, false).unwrap();
        assert_eq!(outcome.verdict, Verdict::Solved(Answer::Cost(cost)));
    }
}

#[test]
fn a_symmetry_keeps_the_fences() {
    let rules = "piece a at 'a' move a step orthogonal goal true";
    assert_eq!(assert_symmetries_hold(&fenced("+-+-+/|a .|/+ + +/|. .|/+-+-+", rules)), 8);
    assert_eq!(assert_symmetries_hold(&fenced("+-+-+/|a|.|/+ + +/|. .|/+-+-+", rules)), 2);
    assert_eq!(assert_symmetries_hold(&wrapped("a../.../...", rules)), 8);
}
