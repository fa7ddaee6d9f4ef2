//! The output for people and for programs, `puzzle moves` and `run --tree`.

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::binary::{Folder, Run, puzzle, solve};

const CORRIDOR: &str = "param n = 3 grid 1 by n piece p at (0, 0) move p step right
    goal p == (0, n - 1)";

fn on_board(name: &str, board: &str, options: &[&str]) -> Run {
    Folder::new().feed(&[&["run", name, "--grid", "-"], options].concat(), board.replace('/', "\n"))
}

#[test]
fn the_answer_comes_first_then_moves_boards_and_statistics() {
    let run = on_board("robot", "00/10", &[]);
    let source = "grid [[0, 0], [0, 0]] piece arm shape \"##\" at (0, 0)
        move arm rotate cw about (0, 0) goal arm == column(0)";
    let turned = solve(source, &[]).stdout;
    let (text, statistics) = turned.trim_end().rsplit_once('\n').unwrap();
    let expected = "1 move, the fewest possible.\nA move is a quarter turn.\n\n\
        1. arm: rotate clockwise about (0, 0)\n\nstart   1\nA A     A ·\n· ·     A ·\nA arm\n";
    assert_eq!(text, expected);
    assert!(statistics.contains(" state") && statistics.ends_with(" engine"), "{statistics}");
    assert!(run.status == 1 && run.stdout.starts_with("Moving blocks\nNo solution"), "{run:?}");
}

#[test]
fn pieces_keep_the_names_that_the_board_gave_them() {
    let run = on_board("rush-hour", "oooooo/ooooZo/AAooZo/oooooo/oooooo/oooooo", &[]);
    run.shows(&["1. car Z: slide ", "2. red A: slide right 4"]);
    // The search cannot tell these two apart, and they change places in reading order.
    let source = "grid \"\"\"\nB.\nC.\n..\n\"\"\" piece car at groups 'B'..'C' var turn in 0..3 = 0
        move car step right when turn == 0 and from == (0, 0) set turn = 1
        move car step down when turn > 0 and from meets column(1) set turn = turn + 1
        goal turn == 3";
    solve(source, &[]).shows(&["2. car B: step down; turn = 2", "3. car B: step down", "· B\n"]);
    on_board("sliding-tiles", "1 2/0 3", &[]).shows(&["1. tile[3]: step left"]);
}

#[test]
fn pictures_and_journeys_are_told_so_that_one_could_follow() {
    let pegs = "grid \"\"\"\noo.\n\"\"\" piece peg at each 'o' move hop: [peg peg _] -> [_ _ peg]
        goal count(peg) == 1";
    solve(pegs, &[]).shows(&["1. peg at (0, 0): hop right 2, removing peg at (0, 1)"]);
    let bend = "grid \"\"\"\nA..\n##.\n\"\"\" wall '#' piece a at 'A' move a wander orthogonal
        goal a == (1, 2)";
    solve(bend, &[]).shows(&["1. a A: wander right 2, down"]);
    // The player starts on a target, which is still there when the player has left.
    let run = on_board("sokoban", "######/#    #/#+$  #/######", &[]);
    run.shows(&["# ○ $", "5. player: push left, box to (2, 1)"]);
}

#[test]
fn a_path_is_numbered_and_a_tiling_is_outlined() {
    let word = puzzle(&["run", "word-search"]);
    word.shows(&["A B C E   0 1 2 ·\nS F C S   · · 3 ·\nA D E E   · 5 4 ·"]);
    let tiling = puzzle(&["run", "dominoes", "--set", "n=2", "--find", "all"]);
    tiling.shows(&["Exactly 2 solutions.", "├───────┤", "┌───┬───┐", "│ D │ D │"]);
}

#[test]
fn wide_glyphs_line_up_and_control_bytes_are_escaped() {
    let source = "puzzle \"a\u{1b}[2Jb\" grid [[\"한\", \"x\"], [\"y\", \"🐱\"]]
        piece a at '🐱' piece b at 'x' move a step left goal a == (1, 0)";
    let run = solve(source, &[]);
    run.shows(&["a\\u{1b}[2Jb\n", "한  x   한  x\n y 🐱   🐱  ·"]);
}

#[test]
fn boards_keep_to_the_width_and_colour_is_for_those_who_ask() {
    let output = |variables: &[(&str, &str)]| {
        let folder = Folder::new();
        let output = folder.command(&["run", "robot"]).envs(variables.iter().copied()).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let boards = |text: &str| text.lines().filter(|line| line.contains('#')).map(str::width).max();
    assert_eq!(boards(&output(&[("COLUMNS", "40")])), Some(33));
    assert_eq!(boards(&output(&[("COLUMNS", "120")])), Some(93));
    assert!(output(&[("CLICOLOR_FORCE", "1")]).contains('\u{1b}'));
    assert!(!output(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\u{1b}'));
}

#[test]
fn what_is_long_is_cut_short_unless_all_is_asked_for() {
    let short = solve(CORRIDOR, &["--set", "n=3000"]);
    short.shows(&["2,999 moves", "… and 2,979 more moves", "too large to draw", "--full"]);
    assert!(short.stdout.lines().count() < 30);
    solve(CORRIDOR, &["--set", "n=3000", "--full"]).shows(&["\n2999. p: step right\n"]);
    let few = puzzle(&["run", "orderings"]);
    few.shows(&["Exactly 36 solutions.", "the first 4; --full"]);
    let all = puzzle(&["run", "orderings", "--full"]);
    assert_eq!([&few, &all].map(|run| run.stdout.matches("Solution ").count()), [4, 36]);
    all.shows(&["Solution 36:", "Exactly 36 solutions."]);
}

#[test]
fn a_stopped_search_says_what_is_known() {
    let endless = "grid 9 by 9 var lit = none move pick everywhere set lit = lit ^ to";
    let options = ["--engine=plain", "--time-limit=500ms"];
    let run = solve(&format!("{endless} goal lit == everywhere"), &options);
    run.shows(&["Stopped at the time limit", "cost under"]);
    let best = solve(&format!("{endless} goal true find most count(lit)"), &options);
    best.shows(&["best value so far", "proved"]);
    assert!(run.status == 3 && best.status == 3 && !run.stdout.contains("No solution"));
}

#[test]
fn json_has_every_part_of_a_solution() {
    let source = "grid 1 by 2 piece t[n in [3]] at (0, 0) var fuel in 0..5 = 4 var seen = none
        move t step right cost 2 set fuel = fuel - 1
        move mark: pick t when fuel == 3 set seen = to
        goal seen == (0, 1)";
    let mut object = solve(source, &["--json"]).json().remove(0);
    let stats = object.as_object_mut().unwrap().remove("stats").unwrap();
    assert!(stats["engine"].is_string() && stats["seconds"].is_number());
    let piece = |column| json!([{"kind": "t[3]", "cells": [[0, column]]}]);
    let moves = json!([
        {"name": "step", "cost": 2, "from": [[0, 0]], "to": [[0, 1]],
         "removed": piece(0), "added": piece(1), "set": {"fuel": 3}},
        {"name": "mark", "cost": 1, "from": [], "to": [[0, 1]],
         "removed": [], "added": [], "set": {"seen": [[0, 1]]}},
    ]);
    let solutions = json!([{"cost": 3, "start": piece(0), "moves": moves}]);
    assert_eq!(object, json!({"status": "solved", "cost": 3, "solutions": solutions}));
}

#[test]
fn json_gives_only_the_keys_of_the_query() {
    let object =
        |arguments: &[&str]| puzzle(&[&["run", "--json"], arguments].concat()).json().remove(0);
    let count = object(&["queens", "--set", "n=6"]);
    assert!(count["count"] == "4" && count.get("solutions").or(count.get("cost")).is_none());
    assert_eq!(object(&["orderings"])["solutions"].as_array().unwrap().len(), 36);
    assert_eq!(object(&["gold-mine"])["value"], 24);
    assert_eq!(object(&["boggle", "--set", "words=site"])["solutions"][0]["value"], "site");
    let none = object(&["queens", "--level", "3 by 3"]);
    assert_eq!([&none["level"], &none["status"], &none["count"]], ["3 by 3", "unsolvable", "0"]);
    let levels = "; a \"b\"\n000\n\n; bad\n000\n00\n";
    let objects = Folder::new().feed(&["run", "robot", "--json", "--levels=-"], levels).json();
    assert_eq!([&objects[0]["level"], &objects[1]["status"]], ["a \"b\"", "error"]);
}

#[test]
fn moves_are_drawn_with_pivots_and_clearance() {
    let robot = puzzle(&["moves", "robot"]);
    robot.shows(&["move robot rotate cw about (0, 0) clear (1, 1)", "◉ ■ → ◉ ·", "· ×   ■ ×"]);
    assert_eq!(robot.stdout.matches('→').count(), 16);
    puzzle(&["moves", "sokoban"]).shows(&["@ $ · → · @ $", "@ player   $ box"]);
    puzzle(&["moves", "orderings"]).shows(&["+ + + +"]);
    puzzle(&["moves", "queens"]).shows(&["no moves"]);
    let tiles = puzzle(&["moves", "sliding-tiles"]);
    assert!(tiles.stdout.contains("tile[1] … tile[8]") && tiles.stdout.matches('→').count() == 4);
}

#[test]
fn the_tree_marks_each_cut_with_its_rule() {
    let under_seven = "├─ pen at (0, 0) on 7\n\
        │  ├─ pen: jump to (0, 1) onto 1\n│  ├─ pen: jump to (0, 2) onto 5\n\
        │  ├─ pen: jump to (0, 3) onto 3\n│  └─ pen: jump to (0, 4) onto 6  ✗ too_close\n";
    let run = puzzle(&["run", "orderings", "--tree", "--depth", "1"]);
    run.shows(&[under_seven, "reused             0", "too_close          4"]);
    let whole = puzzle(&["run", "orderings", "--tree", "--depth", "9"]);
    whole.shows(&["36 at a goal", "--full draws the rest"]);
    let back = solve(&CORRIDOR.replace("right", "horizontal"), &["--tree"]);
    back.shows(&["├─ p: step left  ✗ repeats a state", "└─ p: step right  ✓ goal"]);
    solve(CORRIDOR, &["--depth", "2"]).refuses("--tree");
}

#[test]
fn the_tree_of_a_puzzle_without_moves_lays_pieces() {
    let tree = |depth| puzzle(&["run", "queens", "--set", "n=4", "--tree", "--depth", depth]);
    tree("4").shows(&["├─ queen at (0, 0)\n│  ├─ queen at (0, 1)  ✗ attack", "2 at a goal"]);
    assert!(!tree("1").stdout.contains('│'));
}

#[test]
fn drawings_keep_what_a_reader_needs() {
    let clued = "grid [[\"#\", 2, \".\"]] wall '#' | '2' piece lamp anywhere";
    solve(clued, &[]).shows(&["# 2 L"]);
    let gated = "grid [['S', 'G', 'T']] piece p at 'S' var shut = 'G' goal p == 'T'
        move p step right when not to meets shut move stay set shut = none";
    solve(gated, &[]).shows(&["S G ○"]);
    let counter = "grid 1 by 1 var n in 0..2 = 0 move stay set n = n + 1 goal n == 2";
    assert!(!solve(counter, &[]).stdout.contains('·'));
    let leap = "grid 1 by 3 piece p at each (0, 0) move [p ? _] -> [_ ? p] fixed goal true";
    Folder::new().feed(&["moves", "-"], leap).shows(&["P ? ·", "? anything"]);
}
