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
