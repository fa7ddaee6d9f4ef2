//! What a person or a program sees of effects, directions, fences and wrapped boards.

use serde_json::json;

use crate::binary::{Folder, Run, solve};

/// The ball rolls until it is stopped, and a hole takes it.
pub const TRAY: &str = r#"grid """
    R...
    ##.O
    """
    wall '#' piece ball at 'R' var tilts in 0..9 = 0
    move tilt for d in orthogonal: set tilts = tilts + 1
      then repeat { every [ball] -> [_] when from == 'O' else every ball step d }
    goal ball == none"#;

pub const FENCED: &str = r#"grid fenced """
    +-+-+
    |a|*|
    + + +
    |b .|
    +-+-+
    """
    piece a at 'a' piece b at 'b' move a, b step orthogonal goal b == '*'"#;

pub const LOOP: &str = r#"grid wrapped """
    ab.
    c..
    """
    piece tile[k in ["a", "b", "c"]] at drawn(k)
    move roll for r in 0..1, d in horizontal: every tile step d when from in row(r)
    goal tile["c"] == (1, 2) and tile["a"] == (0, 0)"#;

/// Left is cancelled, and down never ends.
pub const RISKS: &str = "grid 1 by 3 piece p at (0, 1) var odd = false
    move go for d in horizontal: p step d then prune p == (0, 0)
    move spin for d in [down]: repeat { set odd = not odd }
    move idle for n in 1..3: stay when n > 3
    goal p == (0, 0)";

fn command(name: &str, source: &str, options: &[&str]) -> Run {
    Folder::new().with("p.puzzle", source).run(&[&[name, "p.puzzle"], options].concat())
}

#[test]
fn effects_are_listed_and_drawn_only_when_all_is_asked_for() {
    let short = solve(TRAY, &[]);
    short.shows(&["1. tilt right\n2. tilt down\n", "--full shows the effects"]);
    assert!(!short.stdout.contains("1.1"), "{short:?}");
    solve(TRAY, &["--full"]).shows(&[
        "1. tilt right\n   1.1 tilts = 1\n   1.2 ball R right 3\n2. tilt down\n",
        "   2.2 ball R down\n   2.3 removing ball R\n",
        "start     1.2       2.2       2.3\nR · · ·   · · · R   · · · ·   · · · ·\n",
    ]);
}

#[test]
fn json_leads_to_the_end_state_and_tells_the_way_there() {
    let object = &solve(TRAY, &["--json"]).json()[0];
    let ball = |row, column| json!([{ "kind": "ball", "cells": [[row, column]] }]);
    let expected = json!({
        "name": "tilt down", "cost": 1, "from": [], "to": [],
        "removed": ball(0, 3), "added": [], "set": { "tilts": 2 },
        "action": { "removed": [], "added": [], "set": {} },
        "effects": [
            { "removed": [], "added": [], "set": { "tilts": 2 } },
            { "removed": ball(0, 3), "added": ball(1, 3), "set": {} },
            { "removed": ball(1, 3), "added": [], "set": {} },
        ],
    });
    assert_eq!(object["solutions"][0]["moves"][1], expected);
}

#[test]
fn the_library_gives_effects_too() {
    use puzzle_lang::{Puzzle, Unlimited, Value};
    let outcome = Puzzle::parse(TRAY).unwrap().solve(&Unlimited, 1).unwrap();
    let effects = &outcome.solutions[0].moves[0].effects;
    assert_eq!(effects[0].set, [("tilts".to_owned(), Value::Number(1))]);
    let cells: Vec<_> = effects[1..].iter().map(|effect| effect.added[0].cells[0]).collect();
    assert_eq!(cells, [(0, 1), (0, 2), (0, 3)]);
}

#[test]
fn pieces_keep_their_names_through_effects() {
    let source = r#"grid """
        A.
        B.
        ..
        """
        piece box at each 'A' | 'B' move box step right when from == (1, 0)
        after repeat { every box step down }
       goal box == (2, 0) | (2, 1)"#;
    let run = solve(source, &["--full"]);
    run.shows(&["1. box B: step right\n   1.1 box B down, box A down 2\n", "A B\n"]);
}

#[test]
fn directions_are_shown_by_name() {
    let source = "grid 1 by 2 piece p at (0, 0) var facing = up
        move go for d in horizontal: p step d set facing = d goal p == (0, 1)";
    solve(source, &[]).shows(&["Start: facing = up", "1. p: go right; facing = right\n"]);
    let by = ["--find", "all by [[facing], [-facing, cw(facing)]]"];
    solve(source, &by).shows(&["[right], [left, down]"]);
    let solution = &solve(source, &[by[0], by[1], "--json"]).json()[0]["solutions"][0];
    assert_eq!(solution["value"], json!([["right"], ["left", "down"]]));
    assert_eq!(solution["moves"][0]["set"], json!({ "facing": "right" }));
}

#[test]
fn fences_are_drawn_everywhere_and_kept_in_the_hardest_position() {
    let drawn = "┏━┳━┓\n┃a┃*┃\n┃ ╹ ┃\n┃b ·┃\n┗━━━┛\n";
    command("moves", FENCED, &[]).shows(&[drawn]);
    solve(FENCED, &[]).shows(&["┃a┃*┃   ┃a┃*┃   ┃a┃b┃"]);
    for option in ["--svg", "--html"] {
        solve(FENCED, &[option, "-"]).shows(&["class=\"fence thin\" d=\"M0 0h40M40 0v40M0 0v40"]);
    }
    let walled = "grid 1 by 3 wall borders((0, 0), right) piece p at (0, 1) move p step horizontal
        goal p == (0, 2)";
    solve(walled, &[]).shows(&["·┃0 1"]);
    let hardest = &command("analyze", FENCED, &["--json"]).json()[0]["hardest"];
    let folder = Folder::new().with("p.puzzle", FENCED);
    let again =
        folder.feed(&["run", "p.puzzle", "--grid", "-", "-q"], hardest["board"].as_str().unwrap());
    assert_eq!(again.answer(), (0, &*hardest["cost"].to_string()));
    command("analyze", FENCED, &[]).shows(&["grid fenced \"\"\"\n    +-+-+\n"]);
}

#[test]
fn boards_from_outside_are_fenced_like_the_puzzle() {
    let folder = Folder::new().with("p.puzzle", FENCED);
    let boards = "; open\r\n+ + + +\r\n a b *\r\n+ + + +\r\n\r\nShut\r\n o--o--o--o\r\n |a  b |* |\r\n o--o--o--o\r\n";
    let run = folder.feed(&["run", "p.puzzle", "--levels", "-", "-q"], boards);
    assert_eq!(run.answer(), (1, "1\n-1"));
    let grid = ["run", "p.puzzle", "--grid", "-"];
    folder.feed(&grid, "+-+-+-+\n|a b *|\n").refuses("a border must come after");
    folder.feed(&grid, "+-+-+-+\n|a b q|\n+-+-+-+\n").refuses(":2:6");
    folder.feed(&["run", "p.puzzle", "--lines", "-"], "ab*.").refuses("on one line");
}

#[test]
fn a_move_over_the_rim_goes_the_way_that_it_went() {
    let walk = "grid wrapped 1 by 5 wall (0, 1) piece p at (0, 0) goal p == (0, 2)
        move p slide horizontal until blocked";
    solve(walk, &[]).shows(&["1. p: slide left 3"]);
    solve(walk, &["--svg", "-"]).shows(&["d=\"M20 20l-120 0M220 20l-120 0\""]);
    solve(LOOP, &["--full"]).shows(&["1. roll 1 left\n   1.1 tile[c] left\n"]);
}

#[test]
fn no_two_things_share_a_mark() {
    let source = r#"grid """
        *xB...
        """
        piece rock at 'B' piece ball at (0, 3) piece a[n in [1]] at (0, 4) piece b[n in [1]] at (0, 5)
        var one = none var two = none var three = none var four = none var five = none
        move wait: set one = (0, 0) goal one != none"#;
    let stdout = solve(source, &[]).stdout;
    let key: Vec<_> =
        stdout.lines().find(|line| line.contains(" five")).expect(&stdout).split("   ").collect();
    let mut marks: Vec<_> = key.iter().filter_map(|entry| entry.split(' ').next()).collect();
    assert_eq!(key.len(), 7, "{stdout}");
    marks.extend(["*", "x", "B", "1"]);
    assert_eq!(marks.iter().collect::<std::collections::BTreeSet<_>>().len(), 11, "{stdout}");
}

#[test]
fn moves_explains_each_statement_once() {
    command("moves", TRAY, &[]).shows(&[
        "`tilt up`, `tilt right`, `tilt down` or `tilt left`",
        "  then repeat the first of these that acts:\n",
        "    else every ball steps up\n",
    ]);
    command("moves", TRAY, &["--full"]).shows(&["else every ball steps left"]);
    let many = "grid 3 by 3 piece t[n in 1..250] at each none piece p at (0, 0)
        move grow for n in 1..250: [p _] -> [t[n] p] toward orthogonal goal p == (2, 2)";
    let run = command("moves", many, &[]);
    run.shows(&["245 others", "988 more"]);
    assert!(run.stdout.lines().count() < 30, "{}", run.stdout);
}

#[test]
fn cancelled_and_endless_moves_are_reported() {
    let causes = ["an effect's prune", "a repeat that never ends"];
    solve(RISKS, &[]).shows(&causes);
    solve(RISKS, &["--tree"]).shows(&["p: go left  ✗ an effect's prune", "spin down  ✗ a repeat"]);
    let object = &command("analyze", RISKS, &["--json"]).json()[0];
    assert_eq!(object["never_fired"]["moves"], json!(["spin", "idle"]));
    assert_eq!([&object["cancelled"], &object["endless"]], [&json!(["go"]), &json!(["spin"])]);
    command("analyze", RISKS, &[]).shows(&["Never ends         move spin in some states"]);
}
