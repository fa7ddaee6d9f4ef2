//! Tiles around a few gaps: against the plain engine, and against published answers.

use fastrand::Rng;

use super::{assert_acted, assert_agrees, search, seeds, solve, with_model};
use crate::search::{Answer, Choice, Solver, Verdict};

const STEP: &str = "move tile step orthogonal";

/// Tiles from `1` up, whose goal is the glyphs of `goal`. `0` is a gap and `-1` a wall.
fn puzzle(width: usize, start: &[i32], goal: &[i32], rules: &str) -> String {
    let rows: Vec<_> = start.chunks(width).collect();
    let last = start.iter().max().unwrap();
    let goals = (0..).zip(goal).filter(|(_, tile)| **tile > 0);
    let goals: Vec<_> = goals
        .map(|(at, tile): (usize, _)| format!("({}, {}) in tile[{tile}]", at / width, at % width))
        .collect();
    let goal = if goals.is_empty() { "true".into() } else { goals.join(" and ") };
    format!(
        "grid {rows:?}\nwall '-1'\npiece tile[n in 1..{last}] at each drawn(n)\n{rules}\ngoal {goal}\n"
    )
}

fn in_order(cells: usize) -> Vec<i32> {
    (1..cells as i32).chain([0]).collect()
}

/// Moves the last gap about at random.
fn scrambled(random: &mut Rng, width: usize, goal: &[i32], steps: usize) -> Vec<i32> {
    let (mut tiles, mut gap) = (goal.to_vec(), goal.iter().rposition(|&tile| tile == 0).unwrap());
    for _ in 0..steps {
        let beside = |&at: &usize| {
            (at / width).abs_diff(gap / width) + (at % width).abs_diff(gap % width) == 1
        };
        let next: Vec<_> = (0..goal.len()).filter(beside).filter(|&at| goal[at] >= 0).collect();
        let next = random.choice(next).unwrap_or(gap);
        tiles.swap(gap, next);
        gap = next;
    }
    tiles
}

fn random_puzzle(random: &mut Rng) -> String {
    let (height, width): (usize, usize) =
        random.choice([(2, 2), (2, 3), (3, 2), (2, 3), (1, 5), (2, 4), (3, 3)]).unwrap();
    let mut goal = vec![0; if random.u8(..4) == 0 { 2 } else { 1 }];
    let walls = (height * width).saturating_sub(random.usize(6..=7));
    goal.extend(vec![-1; walls]);
    let alike = random.i32(1..=4) / 4 + 1;
    goal.extend((0..(height * width - goal.len()) as i32).map(|tile| tile / alike + 1));
    random.shuffle(&mut goal);
    let mut start = scrambled(random, width, &goal, 40);
    if random.bool() {
        let [a, b] = [(); 2].map(|()| random.usize(..goal.len()));
        if start[a] >= 0 && start[b] >= 0 {
            start.swap(a, b);
        }
    }
    for tile in &mut goal {
        *tile *= i32::from(random.u8(..10) > 0);
    }
    let moves = [
        STEP,
        STEP,
        STEP,
        "move tile step orthogonal, diagonal",
        "move tile step (2, 1) symmetric move tile step horizontal",
        "move tile step left, down, (-1, 1)",
        "move tile slide orthogonal cost 3",
        "move tile jump around(from) - near(from) move tile step vertical",
        "move tile step horizontal cost 2 move tile step vertical cost 3",
        "move tile step orthogonal cost 2 move tile[1] step orthogonal, diagonal",
        "move tile step orthogonal when not (from == (0, 0) and to == (0, 1))",
        "move tile step orthogonal cost 1 + count(ahead) + count(to & '1')",
    ];
    let extras = [
        "prune tile[1] meets (0, 0)",
        "param strict = true prune if strict then tile[1] meets '1' else to meets '1'",
        "prune tile[1] meets near(tile[2]) & row(0)",
        "prune to meets '2' and from meets column(0)",
        "goal not tile[1] meets near(free)",
        "find any",
    ];
    let extra = extras.get(random.usize(..2 * extras.len())).unwrap_or(&"");
    puzzle(width, &start, &goal, &format!("{}\n{extra}", random.choice(moves).unwrap()))
}

#[test]
fn agrees_with_plain_on_small_boards() {
    for seed in seeds(150) {
        let mut random = Rng::with_seed(seed);
        let text = random_puzzle(&mut random);
        assert_agrees(&text, 3000);
    }
    assert_acted(&[
        "permutation parity",
        "pattern databases",
        "lower bounds",
        "IDA*",
        "A*",
        "greedy search",
    ]);
}

#[test]
fn agrees_with_plain_near_the_goal_of_large_boards() {
    let mut random = Rng::with_seed(8);
    for (height, width) in [(4, 4), (3, 7), (6, 6), (5, 13), (9, 15)] {
        let goal = in_order(height * width);
        let start = scrambled(&mut random, width, &goal, 9);
        for extra in ["", "prune tile[1] meets near(tile[3])"] {
            let text = puzzle(width, &start, &goal, &format!("{STEP} {extra}"));
            assert_eq!(assert_agrees(&text, 3000), Some("generic"));
            assert!(solve(&text, Choice::Best).stats.methods.contains(&"pattern databases"));
        }
    }
}

#[test]
fn a_swap_of_two_tiles_is_refuted_without_a_search() {
    let mut start = in_order(16);
    start.swap(13, 14);
    let outcome = solve(&puzzle(4, &start, &in_order(16), STEP), Choice::Best);
    assert_eq!((outcome.verdict, outcome.stats.states), (Verdict::Unsolvable, 0));
}

#[test]
fn ends_where_parity_is_not_the_only_obstacle() {
    let ring = puzzle(3, &[2, 3, 1, 4, -1, 5, 6, 7, 0], &[1, 2, 3, 4, -1, 5, 6, 7, 0], STEP);
    let dead_end = puzzle(3, &[2, -1, -1, 3, 1, 4, 5, 6, 0], &[1, -1, -1, 2, 3, 4, 5, 6, 0], STEP);
    let [start, goal] = [[1, 2, 3, 4, 6, 5, 0], [1, 2, 3, 4, 5, 6, 0]]
        .map(|[a, b, c, d, e, f, g]| [a, b, -1, c, d, e, -1, f, g]);
    let one_diagonal = "move tile step (1, 1), (-1, -1) when (from | to) meets (1, 1)
        move tile step (1, 1), (-1, -1) when not (from | to) meets (1, 1)
        move tile step orthogonal when not (from | to) meets (1, 1)";
    let exceptional = puzzle(3, &start, &goal, one_diagonal);
    for text in [ring, dead_end, exceptional] {
        assert_eq!(assert_agrees(&text, 6000), Some("generic"));
        assert_eq!(solve(&text, Choice::Best).verdict, Verdict::Unsolvable);
    }
}

#[test]
fn larger_tables_change_neither_the_cost_nor_the_solution() {
    // Tables are shared within the process, and no other test has this cost.
    let text = puzzle(3, &[8, 6, 7, 2, 5, 4, 3, 0, 1], &in_order(9), &format!("{STEP} cost 7"));
    with_model(&text, |model| {
        let mut solver = Solver::new(Choice::Best);
        let runs: Vec<_> =
            (0..100).map(|_| search(model, &mut solver, u64::MAX, false).unwrap()).collect();
        assert!(runs[99].0.stats.states * 2 < runs[0].0.stats.states);
        for (outcome, solutions) in &runs {
            assert_eq!(outcome.verdict, Verdict::Solved(Answer::Cost(7 * 31)));
            assert_eq!(format!("{solutions:?}"), format!("{:?}", runs[0].1));
        }
    })
    .unwrap();
}

#[test]
fn ends_on_large_boards_that_have_no_solution() {
    let ring = |[a, b, c]: [i32; 3]| {
        [[a, b, c, 4, 5], [6, -1, -1, -1, 7], [8, -1, -1, -1, 9], [10, 11, 12, 13, 0]].concat()
    };
    let mut start = in_order(16);
    start[..3].rotate_left(1);
    let stuck = "move tile step orthogonal when not from meets (0, 0)";
    let penned =
        format!("{STEP} prune not (free meets row(3) and free meets around(tile[11] & (2, 2)))");
    let texts = [
        puzzle(5, &ring([2, 3, 1]), &ring([1, 2, 3]), STEP),
        puzzle(4, &start, &in_order(16), stuck),
        puzzle(4, &start, &in_order(16), &penned),
    ];
    for text in texts {
        let outcome = solve(&text, Choice::Best);
        assert_eq!(outcome.verdict, Verdict::Unsolvable);
    }
    assert_acted(&["IDA*", "bounds on the goal"]);
}
