//! The small commands, and the habits that every command has.

use std::io::{BufRead, BufReader};

use crate::binary::{Folder, puzzle, solve};

#[test]
fn list_describes_every_file_of_the_library() {
    let library = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap();
    let mut files: Vec<_> = library.map(|file| file.unwrap().file_name()).collect();
    files.sort();
    let listed = puzzle(&["list"]).stdout;
    let entries = listed.lines().filter_map(|line| line.strip_prefix("  "));
    let names = entries.map(|line| line.split_once("  ").expect(line).0);
    let mut listed_files: Vec<std::ffi::OsString> =
        names.map(|name| format!("{name}.puzzle").into()).collect();
    listed_files.sort();
    assert_eq!(listed_files, files);
    assert!(listed.contains("\n\nGravity\n  block-dude "), "{listed}");
}

#[test]
fn new_never_overwrites() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["new", "mine", "--from", "klotski"]).status, 0);
    folder.run(&["new", "mine.puzzle"]).refuses("already exists");
    assert_eq!(folder.read("mine.puzzle"), include_str!("../../puzzles/klotski.puzzle"));
    folder.run(&["new", "other", "--from", "klotsky"]).refuses("did you mean `klotski`?");
}

#[test]
fn help_version_and_completions() {
    assert!(puzzle(&["--help"]).stdout.contains("puzzle run robot"));
    assert_eq!(puzzle(&["--version"]).answer(), (0, concat!("puzzle ", env!("CARGO_PKG_VERSION"))));
    assert!(puzzle(&["completions", "bash"]).stdout.contains("--from"));
}

#[test]
fn the_starter_file_is_solved() {
    let folder = Folder::new();
    folder.run(&["new", "maze"]);
    assert_eq!(folder.run(&["run", "maze.puzzle", "-q"]).answer(), (0, "8"));
    folder.run(&["run", "maze"]).refuses("did you mean `maze.puzzle`?");
}

#[test]
fn a_file_wins_over_a_built_in_name() {
    assert_eq!(puzzle(&["run", "robot", "-q"]).answer(), (0, "7"));
    assert_eq!(
        Folder::new().with("robot", "grid 1 by 1").run(&["run", "robot", "-q"]).answer(),
        (0, "true")
    );
    puzzle(&["run", "robto"]).refuses("did you mean the built-in puzzle `robot`?");
}

#[test]
fn the_quiet_answer_to_each_query() {
    let source = "param n = 1 grid 1 by 3 piece p anywhere times n";
    let answers = [
        ("any", "true", "false"),
        ("shortest", "0", "-1"),
        ("count", "3", "0"),
        ("all", "3", "0"),
        ("least -12 * count(p)", "-12", "none"),
    ];
    for (query, solved, unsolvable) in answers {
        assert_eq!(solve(source, &["-q", "--find", query]).answer(), (0, solved));
        assert_eq!(
            solve(source, &["-q", "--find", query, "--set", "n=4"]).answer(),
            (1, unsolvable)
        );
    }
    solve(source, &["--find", "cuont"]).refuses("--find:1:1");
}

#[test]
fn explain_goes_to_standard_error() {
    let run = puzzle(&["run", "robot", "-q", "--explain", "--engine", "plain"]);
    assert_eq!(run.answer(), (0, "7"));
    assert!(run.stderr.starts_with("engine: plain"), "{run:?}");
}

#[test]
fn check_compiles_every_level_and_says_each_mistake_once() {
    let source =
        "grid 2 by 2\npiece p at (1, 1)\nlevel \"a\" { grid 1 by 1 }\nlevel \"b\" { grid 1 by 2 }";
    let folder = Folder::new().with("bad.puzzle", source).with("good.puzzle", "grid 1 by 1");
    assert_eq!(folder.run(&["check", "good.puzzle"]).status, 0);
    folder.run(&["check", "."]).refuses("bad.puzzle:2:12");
    let run = folder.run(&["check", "--json", "bad.puzzle", "good.puzzle"]);
    let [record] = &run.json()[..] else { panic!("{run:?}") };
    assert_eq!((run.status, &record["severity"], &record["line"]), (2, &"error".into(), &2.into()));
}

#[test]
fn test_holds_each_expectation_against_the_answer() {
    let test = |rest: &str| {
        let source =
            format!("grid 1 by 3 piece p at (0, 0) move p step right goal p meets (0, 2) {rest}");
        Folder::new().with("t.puzzle", source).run(&["test", "."])
    };
    for rest in [
        "expect cost 2 expect solvable",
        "find count expect count 1",
        "wall (0, 1) find count expect count 0",
        "find most 5 expect value 5",
    ] {
        assert_eq!(test(rest).status, 0, "{rest}");
    }
    let failing = [
        ("expect cost 3", "the cost is 2"),
        ("expect unsolvable", "there is a solution"),
        ("wall (0, 1) expect solvable", "there is no solution"),
        ("expect cost 2 level \"l\" { find count expect count 2 }", "the count is 1"),
    ];
    for (rest, found) in failing {
        let run = test(rest);
        assert!(run.status == 1 && run.stderr.contains(found), "{run:?}");
    }
    test("").refuses("there is no `expect`");
    test("wall").refuses("t.puzzle:1:");
}

#[test]
fn colour_only_where_it_is_wanted() {
    let folder = Folder::new();
    let is_coloured = |variables: &[(&str, &str)]| {
        let output = folder.command(&["run", "absent"]).envs(variables.iter().copied()).output();
        output.unwrap().stderr.contains(&0x1b)
    };
    assert!(!is_coloured(&[]) && is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn watch_solves_again_on_each_save() {
    let folder = Folder::new().with("w.puzzle", "grid 1 by 2 piece p anywhere find count");
    let mut child = folder.command(&["run", "w.puzzle", "-q", "--watch"]).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let first = answers.next();
    folder.write("w.puzzle", "grid 1 by");
    let told = notes.any(|note| note.contains("w.puzzle:1:"));
    folder.write("w.puzzle", "grid 1 by 30 piece p anywhere find count");
    let second = answers.next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((first.as_deref(), told, second.as_deref()), (Some("2"), true, Some("30")));
}

#[test]
fn a_count_of_one_shows_its_solution() {
    let sudoku = puzzle(&["run", "sudoku", "--find=count"]);
    sudoku.shows(&["Exactly 1 solution.", "┃(5)(3) 4 ┃ 6 (7) 8 ┃ 9  1  2 ┃"]);
    let corridor = "grid 1 by 3 piece p at (0, 0) move p step right goal p == (0, 2) find count";
    assert!(solve(corridor, &[]).stdout.contains("Solution 1: 2 moves"));
    assert!(!puzzle(&["run", "queens"]).stdout.contains("Solution 1"));
}

#[test]
fn a_number_that_a_double_would_round_is_a_string_in_json() {
    let values = |number: &str| {
        let query = format!("most {number}");
        let board = solve("grid 1 by 1", &["--json", "--find", &query]).json().remove(0);
        [board["value"].to_string(), board["solutions"][0]["value"].to_string()]
    };
    assert_eq!(values("9007199254740992"), ["9007199254740992"; 2]);
    assert_eq!(values("9007199254740993"), ["\"9007199254740993\""; 2]);
    assert_eq!(values("-9007199254740993"), ["\"-9007199254740993\""; 2]);
}
