//! `puzzle analyze`.

use serde_json::{Value, json};

use crate::binary::{Folder, Run, puzzle};

fn analyze(source: &str, options: &[&str]) -> Run {
    Folder::new().with("test.puzzle", source).run(&[&["analyze", "test.puzzle"], options].concat())
}

fn survey(name: &str) -> Value {
    puzzle(&["analyze", name, "--json"]).json().remove(0)
}

#[test]
fn finds_the_published_numbers_of_states() {
    for (name, states, cost) in [("klotski", 25_955, 81), ("rush-hour", 4780, 51)] {
        let survey = survey(name);
        assert_eq!([&survey["states"], &survey["cost"]], [states, cost]);
    }
    let tiles = survey("sliding-tiles");
    assert_eq!(
        [&tiles["states"], &tiles["dead_ends"], &tiles["hardest"]["cost"]],
        [181_440, 0, 31]
    );
    assert_eq!(tiles["depths"].as_array().unwrap()[..4], [1, 3, 5, 10]);
}

#[test]
fn the_hardest_position_can_be_pasted_back_as_a_level() {
    for name in ["klotski", "rush-hour", "sokoban", "lights-out", "sliding-tiles"] {
        let page = puzzle(&["analyze", name]).stdout;
        let level = &page[page.find("level \"Hardest\"").expect(&page)..];
        let rules = std::fs::read_to_string(format!(
            "{}/puzzles/{name}.puzzle",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap();
        let hardest = &survey(name)["hardest"];
        let folder = Folder::new()
            .with("p.puzzle", rules + level)
            .with("board.txt", hardest["board"].as_str().unwrap());
        for choice in [["--level", "Hardest"], ["--grid", "board.txt"]] {
            let run = folder.run(&[&["run", "p.puzzle", "-q"], &choice[..]].concat());
            assert_eq!(run.answer(), (0, &hardest["cost"].to_string()[..]), "{name}");
        }
    }
}

#[test]
fn a_position_that_no_grid_can_say_is_drawn() {
    let page = puzzle(&["analyze", "robot"]).stdout;
    assert!(page.contains("No grid was found") && !page.contains("level \""), "{page}");
    assert!(survey("robot")["hardest"].get("board").is_none());
}

#[test]
fn a_position_that_fails_a_requirement_is_not_offered_as_a_board() {
    let rules =
        r#"grid [[".", "A", "."]] piece a at 'A' move a step horizontal goal a meets column(2)"#;
    for (condition, is_offered) in [("'A' meets column(1)", false), ("count('A') == 1", true)] {
        let source = format!("{rules} require {condition}");
        let hardest = &analyze(&source, &["--json"]).json()[0]["hardest"];
        assert_eq!((&hardest["cost"], hardest.get("board").is_some()), (&json!(2), is_offered));
        assert_eq!(analyze(&source, &[]).stdout.contains("level \"Hardest\""), is_offered);
    }
}

#[test]
fn a_board_that_grid_would_refuse_is_offered_only_as_a_level() {
    // A cell that neither piece is on can only show `.`, which this puzzle does not know.
    let source = r#"
        grid [["A", "B"]]
        piece a at 'A'
        piece b at each 'B'
        move take: [a b] -> [a _] cost 1
        move put: [a _] -> [a b] cost 5
        goal count(b) == 1
    "#;
    let hardest = &analyze(source, &["--json"]).json()[0]["hardest"];
    assert_eq!((&hardest["cost"], hardest.get("board")), (&json!(5), None));
    assert!(analyze(source, &[]).stdout.contains("level \"Hardest\""));
}

const CORRIDOR: &str = r#"
    grid """
      .A.T.
    """
    piece a at 'A'
    move onward: a step right
    move back: a step left when from meets 'A'
    move climb: a step up
    prune trap: a meets (0, 4)
    prune crowd: count(a) > 1
    goal a meets 'T'
"#;

#[test]
fn names_the_rules_that_never_fired() {
    for engine in ["auto", "plain"] {
        let survey = analyze(CORRIDOR, &["--json", "--engine", engine]).json().remove(0);
        assert_eq!(survey["never_fired"], json!({"moves": ["climb"], "prunes": ["crowd"]}));
        assert_eq!(survey["depths"], json!([1, 2, 1]));
        assert_eq!(survey["shortest_solutions"], "1");
    }
    assert!(analyze(CORRIDOR, &[]).stdout.contains("2 moves, and it is unique"));
}

#[test]
fn counts_dead_ends() {
    let source = "grid 3 by 3 piece a at (0, 0) move a step right, down goal a == (1, 1)";
    let survey = analyze(source, &["--json"]).json().remove(0);
    assert_eq!([&survey["states"], &survey["dead_ends"], &survey["cost"]], [9, 5, 2]);
    assert_eq!(survey["shortest_solutions"], "2");
}

#[test]
fn takes_puzzles_that_spell() {
    assert_eq!(survey("orderings")["shortest_solutions"], "36");
    assert_eq!(survey("word-search")["cost"], 5);
}

#[test]
fn without_moves_it_says_where_solutions_differ() {
    let source = "grid 1 by 4 piece a anywhere times 2 goal (0, 0) in a and not a meets (0, 1)";
    let survey = analyze(source, &["--json"]).json().remove(0);
    assert_eq!([&survey["count"], &survey["differing"]], [&json!("2"), &json!([[0, 2], [0, 3]])]);
    assert!(analyze(source, &[]).stdout.contains("Exactly 2 solutions. They differ in 2 cells."));
    assert_eq!(puzzle(&["analyze", "queens", "--set", "n=3", "-q"]).answer(), (1, "0"));
}

#[test]
fn many_boards_get_a_row_each() {
    let folder =
        Folder::new().with("boards.txt", "; easy\nAA.\n\n; broken\nBB.\n\n; stuck\nAABB\n");
    let run = folder.run(&["analyze", "rush-hour", "--levels", "boards.txt"]);
    let rows: Vec<_> = run
        .stdout
        .lines()
        .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    let expected = [
        "states cost shortest dead ends hardest level",
        "2 1 1 0 1 easy",
        "error broken",
        "1 - 0 1 - stuck",
    ];
    assert_eq!((run.status, rows), (2, expected.map(String::from).into()));
}

#[test]
fn a_stopped_survey_claims_nothing() {
    let run = puzzle(&["analyze", "peg-solitaire", "--json", "--time-limit", "100ms"]);
    assert_eq!((run.status, &run.json()[0]["status"]), (3, &json!("stopped")));
    assert!(run.json()[0].get("states").is_none());
}

#[test]
fn the_hardest_position_keeps_the_letters_of_the_board() {
    let hardest = |grid: &str, rules: &str| {
        let source = format!("grid \"\"\"\n{grid}\n\"\"\" floor '.' piece red at 'A' {rules}");
        analyze(&source, &["--json"]).json()[0]["hardest"]["board"].clone()
    };
    let cars =
        "piece car at groups 'B'..'Z' move red, car slide lengthwise goal red meets column(0)";
    assert_eq!(hardest("..AA\nZZKK", cars), "..AA\nZZKK");
    let queue = "piece car at each 'B'..'Z' move red, car step horizontal goal red meets column(2)";
    assert_eq!(hardest(".AZK.", queue), "AZK..");
}
