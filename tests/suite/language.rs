//! What the language means, as puzzles with known answers.

use crate::binary::{Folder, puzzle, solve};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_puzzles_written_as_tests_pass() {
    for (folder, engine) in [("language", "auto"), ("language", "plain"), ("newcomer", "auto")] {
        let run = puzzle(&["test", &format!("{ROOT}/tests/{folder}"), "--engine", engine]);
        assert!(run.status == 0 && run.stdout.contains(" 0 failed"), "{run:#?}");
    }
}

#[test]
fn the_library_meets_its_expectations() {
    let run = puzzle(&["test", &format!("{ROOT}/puzzles")]);
    assert!(run.status == 0 && run.stdout.contains(" 0 failed"), "{run:#?}");
}

fn on_board(name: &str, rows: &str, options: &[&str]) -> String {
    let folder = Folder::new().with("board.txt", rows.replace('/', "\n"));
    folder.run(&[&["run", name, "--grid", "board.txt", "--quiet"], options].concat()).stdout
}

#[test]
fn library_rules_on_other_boards() {
    let detour = "########/#      #/# ###  #/#.@$   #/####   #/########";
    assert_eq!(on_board("sokoban", detour, &[]), "10\n");
    assert_eq!(on_board("sokoban", detour, &["--set", "walking=0"]), "2\n");
    assert_eq!(on_board("sokoban", "######/#    #/#+$  #/######", &[]), "5\n");
    assert_eq!(on_board("sliding-tiles", "2 1/3 0", &[]), "-1\n");
}

#[test]
fn klotski_takes_116_single_steps() {
    let source = include_str!("../../puzzles/klotski.puzzle").replace("wander", "step");
    assert_eq!(solve(&source, &["--quiet"]).answer(), (0, "116"));
}

#[test]
fn no_solution_comes_with_clues() {
    let says = |run: crate::binary::Run, clue: &str| {
        let flat = run.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(run.status == 1 && flat.contains(clue), "no `{clue}` in {run:#?}");
    };
    let word = |word: &str| puzzle(&["run", "word-search", "--set", &format!("word={word}")]);
    says(word("ABZ"), "No cell shows 'Z'.");
    says(word("see"), "No cell shows 's' or 'e', but case matters: the board has 'S'.");
    says(word("ABCB"), "Branches cut: `mismatch` 16, `reused` 2.");
    says(
        puzzle(&["run", "robot", "--level", "No room to swing"]),
        "1 state can be reached, and `robot meets (height - 1, width - 1)` holds in none.",
    );
    let torn = "grid 1 by 2 piece p at (0, 0) move p step right goal p == (0, 0) goal p == (0, 1)";
    says(solve(torn, &[]), "each goal holds in some, but never all at once");
    says(solve("grid 1 by 1 piece p anywhere times 2", &[]), "The rules allow no start.");
}

#[test]
fn a_goal_that_needs_more_cells_than_the_piece_has_is_warned_of() {
    let rules = "grid 1 by 3 piece p at (0, 0) move p step right goal p";
    let run = solve(&format!("{rules} == (0, 1) | (0, 2)"), &[]);
    assert!(
        run.stderr.contains("asks for 2 cells to be covered by pieces that have 1"),
        "{run:#?}"
    );
    assert_eq!(solve(&format!("{rules} in (0, 1) | (0, 2)"), &[]).stderr, "");
}

#[test]
fn set_takes_values_as_they_are_written_in_a_file() {
    let rules = "grid 2 by 3 param table = [[1], [2, 3]] param way = up param ways = [up]
        param spot = (9, 9) var facing = way let next = shift(spot, facing)
        find most 100 * (sum line in table, n in line: n) + 10 * count(ways) + column_of(next)";
    let with = |setting| solve(rules, &["--quiet", "--set", "spot=(1, 1)", "--set", setting]);
    assert_eq!(with("table=[[4, 5], []]").answer(), (0, "911"));
    assert_eq!(with("way=up_right").answer(), (0, "612"));
    assert_eq!(with("ways=left,down").answer(), (0, "621"));
    assert_eq!(with("ways=[]").answer(), (0, "601"));
    for wrong in ["table=[1]", "table=[[1],", "way=north", "spot=(2, 0)", "spot=next"] {
        assert!(with(wrong).stderr.contains("[bad-setting]"), "{:#?}", with(wrong));
    }
}

#[test]
fn a_move_is_named_with_its_bindings_and_only_warned_of_if_none_can_apply() {
    let tiles = "grid 2 by 2 piece tile[n in 1..2] at (0, n - 1) goal tile[1] meets row(1)";
    let moves = "move go for n in 1..3, line in columns, d in vertical:
        [tile[n] _] -> [_ tile[n]] toward d when from in line";
    let run = solve(&format!("{tiles} {moves}"), &[]);
    assert!(run.stdout.contains("go 1 column(0) down") && run.stderr.is_empty(), "{run:#?}");
    let run = solve(&format!("{tiles} {}", moves.replace("1..3", "3..4")), &[]);
    assert!(run.stderr.contains("the family has no such member"), "{run:#?}");
}

#[test]
fn what_expands_too_far_is_refused() {
    let nested = format!("{}p{}", "around(".repeat(30), ")".repeat(30));
    let bindings = "move go for a in 1..99999, b in 1..99999: p step (a, b) goal true";
    for rules in [&format!("goal {nested} == p"), bindings] {
        let run = solve(&format!("grid wrapped 5 by 5 piece p at (0, 0) {rules}"), &[]);
        assert!(run.stderr.contains("[too-large]"), "{run:#?}");
    }
}

#[test]
fn states_that_differ_only_in_their_marks_are_told_apart() {
    let rules = "grid 1 by 2 mark m in 1..2 on board piece p at (0, 0) move p step right";
    let folder = Folder::new().with("a.puzzle", format!("{rules} goal m(p) == 3"));
    for command in ["analyze", "run"] {
        let run = folder.run(&[command, "a.puzzle"]);
        assert!(run.stdout.contains("8 states can be reached"), "{run:#?}");
    }
}
