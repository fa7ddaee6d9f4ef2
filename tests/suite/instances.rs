//! `--levels` with JSON Lines and `level` statements, and the answers of `find unique`.

use puzzle_lang::{Answer, Collection, Place, Puzzle, Unlimited, Verdict};
use serde_json::json;

use crate::binary::{Folder, Run, solve};

/// So many cells of each room are shaded, but none on an `x`.
const ROOMS: &str = r#"
param quota = 1
grid """
  x.
  .x
"""
floor '.' | 'x'
layer room """
  AA
  BB
"""
mark shade on board
goal not shade meets 'x'
goal all r in regions(room): shade(r) == quota
goal shade in room
find unique
"#;

fn levels(source: &str, file: &str, options: &[&str]) -> Run {
    let folder = Folder::new().with("p.puzzle", source).with("levels", file);
    folder.run(&[&["run", "p.puzzle", "--levels", "levels"], options].concat())
}

#[test]
fn unique_has_three_answers_and_succeeds_for_one() {
    for (each, answer, status, shown) in [(1, "1", 0, 1), (2, "2+", 1, 2), (3, "0", 1, 0)] {
        let source = format!("grid 1 by 2 mark m on board goal m(board) * {each} == 2 find unique");
        assert_eq!(solve(&source, &["-q"]).answer(), (status, answer));
        let result = &solve(&source, &["--json"]).json()[0];
        assert_eq!(result["count"], answer);
        assert_eq!(result["solutions"].as_array().map_or(0, Vec::len), shown);
        let tested = Folder::new().with("p.puzzle", source + " expect unique");
        assert_eq!(tested.run(&["test", "p.puzzle"]).status, status);
    }
}

const EACH_SORT: &str = "grid 1 by 2
    mark digit in 0..7 on board  mark track on links(board)  mark fence on borders((0, 1), down)
    goal digit((0, 0)) == 0 and digit((0, 1)) == 7 and count(track) + count(fence) == 2
    find unique";

#[test]
fn json_has_the_places_of_each_sort_without_the_zeros() {
    let marks = json!({
        "digit": [{"at": [0, 1], "value": 7}],
        "track": [{"at": [[0, 0], [0, 1]], "value": 1}],
        "fence": [{"at": [[1, 1], [1, 2]], "value": 1}],
    });
    assert_eq!(solve(EACH_SORT, &["--json"]).json()[0]["solutions"][0]["marks"], marks);
    let by = solve(EACH_SORT, &["--json", "--find", "all by track"]).json();
    assert_eq!(by[0]["solutions"][0]["value"], json!([[[0, 0], [0, 1]]]));
}

#[test]
fn the_library_gives_marks_and_reads_instances() {
    let outcome = Puzzle::parse(EACH_SORT).unwrap().solve(&Unlimited, 2).unwrap();
    let marks: Vec<_> = outcome.solutions[0].marks.iter().map(|it| (it.at, it.value)).collect();
    let (link, border) = (Place::Link([(0, 0), (0, 1)]), Place::Border([(1, 1), (1, 2)]));
    assert_eq!(marks, [(Place::Cell((0, 1)), 7), (link, 1), (border, 1)]);

    let mut puzzle = Puzzle::parse(ROOMS).unwrap();
    let lines = "{\"grid\": \"..\", \"room\": \"AA\"}\n{\"rom\": \"AA\"}";
    let mut boards: Vec<_> = puzzle.read_boards(lines.as_bytes(), Collection::Levels).collect();
    assert!(boards.pop().unwrap().is_err());
    puzzle.use_board(boards.pop().unwrap().unwrap());
    let verdict = puzzle.solve(&Unlimited, 0).unwrap().verdict;
    assert_eq!(verdict, Verdict::Solved(Answer::Several { cost: None }));
}

#[test]
fn an_object_replaces_what_it_has_and_inherits_the_rest() {
    let file = r#"# The puzzle's own comes first.
{}
{"name": "Rows", "grid": ["..x"], "room": [["A", "A", 7]], "quota": 0}

{"name": 12, "quota": 2, "grid": null}
{"room": "AA\nAA"}
{"grid": ".."}
"#;
    assert_eq!(levels(ROOMS, file, &["-q"]).answer(), (1, "1\n1\n0\n2+\n1"));
    assert_eq!(levels(ROOMS, file, &["-q", "--set=quota=1"]).answer(), (1, "1\n0\n1\n2+\n1"));
    assert_eq!(levels(ROOMS, file, &["-q", "--level=Rows"]).answer(), (0, "1"));
    let names: Vec<_> =
        levels(ROOMS, file, &["--json"]).json().iter().map(|it| it["level"].clone()).collect();
    assert_eq!(names, ["1", "Rows", "12", "4", "5"]);
    let folder = Folder::new().with("p.puzzle", ROOMS);
    assert_eq!(
        folder.feed(&["run", "p.puzzle", "--levels=-", "-q"], file).stdout.lines().count(),
        5
    );
}

#[test]
fn a_param_of_any_type_can_be_given_and_may_size_the_grid() {
    let source = r#"param runs = [[1], [1], [1]] param spot = (0, 0) param way = up param word = "a" param on = false
        grid count(runs) by 3  mark m on board
        goal m == shift(spot, way) and on and length(word) == 2
        find most m(board) + 10 * height + 100 * count(runs[1])"#;
    let file = r#"{"runs": [[], [1, 2]], "spot": [[0, 0], [1, 1]], "way": "right", "word": "\"é", "on": true}
{"runs": [[4], []], "spot": [1, 2], "word": "ab", "on": true}
{"runs": [[4], []], "spot": [], "word": "ab", "on": true}"#;
    assert_eq!(levels(source, file, &["-q"]).answer(), (0, "222\n21\n20"));
}

#[test]
fn a_wrong_line_is_explained_in_its_place() {
    for (line, words) in [
        ("{\"grid\": \"..\"", "this line is not JSON"),
        ("[1, 2]", "not a JSON object"),
        ("{\"rom\": \"AA\"}", "`room`"),
        ("{\"quota\": 1.5}", "`quota` takes a number"),
        ("{\"name\": []}", "`name` takes text"),
        ("{\"grid\": 7}", "a drawing is text"),
        ("{\"grid\": \"\"}", "levels:2"),
        ("{\"grid\": \"..\\n.\"}", "line 2 of this drawing"),
        ("{\"grid\": \".q\"}", "at (0, 1)"),
        ("{\"room\": \"A\"}", "1 by 1, and the grid 2 by 2"),
    ] {
        let run = levels(ROOMS, &format!("{{}}\n{line}\n{{}}\n"), &["-q"]);
        run.refuses(words);
        run.refuses("levels:2");
        assert_eq!(run.stdout, "1\nerror\n1\n");
    }
}

#[test]
fn a_file_of_level_statements_is_read_one_by_one() {
    let file = r#"# Four levels.

level "Own" {}
level "Wide" {
  grid """
    ...
  """
  layer room """
    AAA
  """
  find count
}
# This one is wrong.
level "Typo" { param quoat = 2 }
level "Two" { param quota = 1 + 1 }
"#;
    let run = levels(ROOMS, file, &["-q"]);
    assert_eq!(run.answer(), (2, "1\n3\nerror\n0"));
    run.refuses("levels:14");
    levels(ROOMS, file, &["--level=Wide"]).shows(&["Level Wide", "Exactly 3 solutions."]);
    levels(ROOMS, "level \"A\" {}\ngoal false", &["-q"]).refuses("levels:2");
    levels(ROOMS, "level \"A\" {} level \"B\" {}", &["-q"]).refuses("must start a line");
    let folder = Folder::new().with("p.puzzle", ROOMS).with("levels", file);
    assert_eq!(
        folder.run(&["analyze", "p.puzzle", "--levels=levels", "-q"]).stdout,
        "1\n3\nerror\n0\n"
    );
}

#[test]
fn drawn_boards_that_look_a_little_like_those_are_still_drawn() {
    let source = "grid 1 by 1 floor everywhere find most width";
    assert_eq!(levels(source, "{\"abc\", \"def\"}", &["-q"]).answer(), (0, "2"));
    assert_eq!(levels(source, "#ab#\n#cd#", &["-q"]).answer(), (0, "4"));
}
