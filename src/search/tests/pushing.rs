//! An agent that shoves loads about, against the plain engine.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{assert_acted, assert_agrees, seeds, solve};
use crate::search::{Answer, Choice, Verdict};

const PUSH: &str = "move [agent load _] -> [_ agent load]";
const PULL: &str = "move [_ agent load] -> [agent load _]";

/// `@` is the agent, `$` a load, `.` a target, and `+` and `*` are those on a target.
fn puzzle(rows: &[String], rules: &str) -> String {
    format!(
        "grid exact \"\"\"\n{}\n\"\"\"\nlet targets = '.' | '*' | '+'\nwall '#'
        piece agent shape \"#\" at '@' | '+'\npiece load at each '$' | '*'\n{rules}\n",
        rows.join("\n")
    )
}

/// The targets are where random pushes take the loads, or else anywhere.
fn random_rows(random: &mut Rng) -> Vec<String> {
    let (height, width) = (random.usize(3..=5), random.usize(4..=5));
    let is_mirrored = random.u8(..4) == 0;
    let twin =
        |at: usize| if is_mirrored { at / width * width + width - 1 - at % width } else { at };
    let mut scatter = |count: usize| -> BTreeSet<usize> {
        (0..count).map(|_| random.usize(..height * width)).flat_map(|at| [at, twin(at)]).collect()
    };
    let share = 1 + usize::from(is_mirrored);
    let (walls, loads, extra) = (scatter(height / share), scatter(4 / share), scatter(1));
    let loads = &loads - &walls;
    let open: Vec<_> =
        (0..height * width).filter(|at| !walls.contains(at) && !loads.contains(at)).collect();
    let start = random.choice(open).unwrap();
    let (mut agent, mut targets) = (start, loads.clone());
    for _ in 0..150 {
        let (down, right) = random.choice([(0, 1), (1, 0), (0, -1), (-1, 0)]).unwrap();
        let step = |at: usize| {
            let (row, column) =
                ((at / width).checked_add_signed(down)?, (at % width).checked_add_signed(right)?);
            Some(row * width + column)
                .filter(|at| row < height && column < width && !walls.contains(at))
        };
        let Some(next) = step(agent) else { continue };
        if let Some(beyond) =
            step(next).filter(|at| targets.contains(&next) && !targets.contains(at))
        {
            targets.remove(&next);
            targets.insert(beyond);
        }
        agent = if targets.contains(&next) { agent } else { next };
    }
    match random.u8(..8) {
        0 => targets.extend(extra),
        1 => targets = targets.iter().skip(1).copied().chain(extra).collect(),
        _ => {}
    }
    let glyph = |at: usize| {
        let glyphs = if at == start {
            ['@', '+']
        } else if loads.contains(&at) {
            ['$', '*']
        } else {
            ['-', '.']
        };
        let is_target = targets.contains(&at) || targets.contains(&twin(at));
        if walls.contains(&at) { '#' } else { glyphs[usize::from(is_target)] }
    };
    (0..height).map(|row| (row * width..(row + 1) * width).map(glyph).collect()).collect()
}

fn random_rules(random: &mut Rng) -> String {
    let walks = [
        "step orthogonal cost 0",
        "step orthogonal cost 0",
        "step orthogonal cost 0",
        "step orthogonal",
        "step orthogonal cost 2",
        "wander orthogonal cost 0",
        "step orthogonal, diagonal cost 0",
        "step horizontal, diagonal",
        "jump near(from) - '.' when not from meets '.' cost 0",
    ];
    let shoves = [
        PUSH.into(),
        PUSH.into(),
        PUSH.into(),
        PULL.into(),
        format!("{PUSH} cost 3 {PULL} cost 2"),
        format!("{PUSH} cost 1 + count(to & row(1))"),
        format!("{PUSH} when not to meets (1, 1)"),
        format!("{PUSH} move [agent load] -> [load agent] cost 4"),
        "move [agent load _] -> [agent _ load]".into(),
        "move [agent load _ / ? _ ?] -> [_ agent load / ? _ ?]".into(),
        format!("{PUSH} move [agent _ load] -> [agent load _] fixed"),
    ];
    let goals = [
        "load in targets",
        "load in targets",
        "load in targets",
        "load == targets",
        "targets in load",
        "count(load & targets) >= 2",
        "not load meets '$'",
        "load in targets and agent meets row(0)",
        "load in targets and count(load & column(0)) == 1",
        "agent == (0, 0)",
    ];
    let extras = [
        "prune load meets (1, 2)",
        "prune agent meets (1, 1)",
        "param strict = true prune if strict then load meets '$' & row(1) else to meets '$'",
        "prune load meets near(load) & '-'",
        "find any",
    ];
    let extra = extras.get(random.usize(..3 * extras.len())).unwrap_or(&"");
    let (walk, shove) = (random.choice(walks).unwrap(), random.choice(shoves).unwrap());
    format!("move agent {walk}\n{shove}\ngoal {}\n{extra}", random.choice(goals).unwrap())
}

#[test]
fn agrees_with_plain_on_small_boards() {
    for seed in seeds(200) {
        let mut random = Rng::with_seed(seed);
        let text = puzzle(&random_rows(&mut random), &random_rules(&mut random));
        assert_agrees(&text, 3000);
    }
    assert_acted(&[
        "search from both ends",
        "matching of boxes to targets",
        "walks as part of the next move",
        "dead placements",
        "frozen pieces",
        "corrals",
        "symmetry",
    ]);
}

#[test]
fn a_long_corridor_changes_nothing_but_the_walk() {
    for length in [0, 50, 100, 200, 900] {
        let walled = |row: &str| format!("{row}{}", "#".repeat(length));
        let corridor = format!("-----{}@", "-".repeat(length));
        let rows = [walled(".----#"), walled("-$$--#"), walled(".#---#"), corridor];
        for (walking, cost) in [(0, 5), (1, length as u64 + 15)] {
            let rules =
                format!("move agent step orthogonal cost {walking} {PUSH} goal load in targets");
            let text = puzzle(&rows, &rules);
            let outcome = solve(&text, Choice::Best);
            assert!(outcome.stats.methods.contains(&"search from both ends"));
            assert_eq!(outcome.verdict, Verdict::Solved(Answer::Cost(cost)));
            assert!(length > 0 || assert_agrees(&text, 5000).is_some());
        }
    }
}

#[test]
fn too_many_targets_to_match_still_give_the_least_cost() {
    let mut rows = vec![".".repeat(12); 6];
    rows.extend(["-$----------", "--$---------", "@-----------"].map(String::from));
    let text = puzzle(&rows, &format!("move agent step orthogonal {PUSH} goal load in targets"));
    assert_eq!(assert_agrees(&text, 20_000), Some("generic"));
}

#[test]
fn deadlock_tables_survive_a_lever_and_keep_the_least_cost() {
    let rows = ["--#---", "-$--$-", ".#$#.-", "-.$-.-", "---@--"].map(String::from);
    let rules = format!("move agent step orthogonal {PUSH} goal load in targets");
    let lever = "var on = false move stay when agent meets (4, 3) set on = true goal on";
    for (more, cost) in [("", 34), (lever, 35)] {
        let outcome = solve(&puzzle(&rows, &format!("{rules} {more}")), Choice::Best);
        assert_eq!(outcome.verdict, Verdict::Solved(Answer::Cost(cost)));
        assert!(outcome.stats.methods.contains(&"deadlock tables"), "{:?}", outcome.stats);
    }
}
