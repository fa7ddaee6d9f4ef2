//! How pencil puzzles are drawn, in the terminal and as pictures.

use crate::binary::{Folder, puzzle, solve};

const GENRES: &str = "akari binairo fillomino hashi heyawake hitori kakuro killer kurodoko masyu \
    nonogram norinori numberlink nurikabe shikaku skyscrapers slitherlink sudoku suguru tents yajilin";

/// A loop round the first cell, or the first two.
const LOOSE: &str =
    "grid [\"..0\"] mark fence on borders(board) goal loop(fence) and fence(borders((0, 0))) >= 3
    goal fence(borders((0, 2), [up, down])) == 0 find unique";

/// Without the line of statistics.
fn printed(arguments: &[&str]) -> String {
    let text = puzzle(arguments).stdout;
    text.lines().filter(|line| !line.ends_with(" engine")).flat_map(|line| [line, "\n"]).collect()
}

fn svg(source: &str, options: &[&str]) -> String {
    solve(source, &[&["--svg", "-"], options].concat()).stdout
}

/// The text or the path of each element of a class.
fn of_class(svg: &str, class: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let has_class = |all: &str| all.split(' ').any(|own| own == class);
    let nodes = document.descendants().filter(|it| it.attribute("class").is_some_and(has_class));
    nodes.map(|it| it.text().or(it.attribute("d")).unwrap_or_default().to_owned()).collect()
}

#[test]
fn each_genre_is_drawn_solved() {
    let all: String = GENRES.split(' ').map(|genre| printed(&["run", genre])).collect();
    insta::assert_snapshot!(all);
}

#[test]
fn a_blank_has_the_clues_of_the_solved_picture_and_no_answer() {
    for genre in GENRES.split(' ') {
        let [solved, blank] = [&[][..], &["--blank"]]
            .map(|option| puzzle(&[&["run", genre, "--svg=-"], option].concat()).stdout);
        for class in ["print", "note", "sum", "node", "bold", "cage", "solid"] {
            assert_eq!(of_class(&solved, class), of_class(&blank, class), "{genre}");
        }
        let answers =
            |svg| ["written", "line", "shade", "spot"].map(|it| of_class(svg, it)).concat();
        assert!(answers(&blank).is_empty() && !answers(&solved).is_empty(), "{genre}");
    }
    puzzle(&["run", "sokoban", "--blank"]).shows(&["Sokoban", "@"]);
    puzzle(&["run", "kakuro", "--blank", "-q"]).refuses("cannot be used with");
}

#[test]
fn two_solutions_stand_side_by_side_with_their_differences() {
    let run = solve(LOOSE, &[]);
    run.shows(&["Not unique", "Solution 1      Solution 2", "* they differ in 4 places"]);
    assert_eq!(run.stdout.matches('*').count(), 2 * 4 + 1);
    assert_eq!(of_class(&svg(LOOSE, &[]), "differs").len(), 2 * 4);
    let page = solve(LOOSE, &["--html=-"]).stdout;
    assert_eq!([page.matches("<section").count(), page.matches("<figure").count()], [1, 2]);
    puzzle(&["run", "queens", "--set=n=4", "--find=unique"])
        .shows(&["[Q]", "[ ] where they differ"]);
    let walk = "grid 2 by 3 wall (1, 0) piece p at (0, 0) move p step right, down goal p == (1, 2)";
    solve(walk, &["--find=unique shortest"]).shows(&["2 solutions of 3 moves", "part at move 2"]);
}

#[test]
fn totals_stand_beside_their_lines_however_the_rules_tie_them() {
    for goal in [
        "[m(line) for line in rows] == a and b == [m(line) for line in columns]",
        "(all r in 0..1: m(row(r)) == a[r]) and all c in 0..1: m(columns[c]) == b[c]",
        "all i in 0..1: m(row(i)) == a[i] and m(column(i)) == b[i]",
        "all i in 0..1: fits(row(i), a[i]) and upright(i) == b[i]",
        "(all l in rows: m(l) == a[row_of(l)]) and all l in columns: m(l) == b[column_of(l)]",
    ] {
        let source = format!(
            "param a = [2, 0] param b = [1, 1] grid 2 by 2 mark m on board
            let fits(line, n) = m(line) == n  let upright(n) = m(column(n))  goal {goal}"
        );
        solve(&source, &[]).shows(&["   1 1\n  ┌────┐\n2 │████│\n0 │· · │\n"]);
    }
    let untied =
        "param a = [2, 0] grid 2 by 2 mark m on board goal all i in 0..1: m((i, i)) <= a[i]";
    solve(untied, &["--blank"]).shows(&["┌────┐\n│· · │\n"]);
}

#[test]
fn labels_are_hidden_only_where_borders_tell_all() {
    let with = |rooms: &str, goal: &str| {
        let source = format!(
            "grid 1 by 3 layer room [\"{rooms}\"] mark m on board
            goal all r in regions(room): m(r) == {goal}"
        );
        of_class(&svg(&source, &["--blank"]), "print").concat()
    };
    assert_eq!(
        [with("AAB", "1"), with("ABA", "1"), with("112", "room(first(r))")],
        ["", "ABA", "112"]
    );
}

#[test]
fn a_clue_shows_whatever_is_written_over_it() {
    let unbound = "grid [\"3.\"] mark d in 1..4 on board goal d(board) == 8";
    solve(unbound, &[]).shows(&["3:4"]);
    let hostile = "grid [[\"<b>\", \"]]>\"]] mark m on links(board) goal m != none";
    assert_eq!(of_class(&svg(hostile, &[]), "print"), ["<b>", "]]>"]);
}

#[test]
fn marks_are_drawn_beside_the_moves() {
    let source = "grid 1 by 3 mark ice on board piece p at (0, 0)
        move p step right when to in ice  goal p == (0, 2) and count(ice) == 2";
    solve(source, &[]).shows(&["│· ████│", "2. p"]);
    assert_eq!(of_class(&svg(source, &[]), "shade"), ["M40 0h80v40h-80z"]);
    solve(source, &["--tree"]).refuses("not marks");
}

#[test]
fn analyze_shows_what_is_forced_and_what_is_open() {
    let folder = Folder::new().with("p.puzzle", LOOSE);
    let run = folder.run(&["analyze", "p.puzzle"]);
    run.shows(&["Exactly 2 solutions. Of 10 places: 6 forced, 4 open.", "┃   ?   ? 0"]);
    let fence = &folder.run(&["analyze", "p.puzzle", "--json"]).json()[0]["marks"]["fence"];
    assert_eq!(fence["forced"][0], serde_json::json!({"at": [[0, 0], [0, 1]], "value": 1}));
    assert_eq!(fence["open"][0], serde_json::json!([[0, 1], [0, 2]]));

    let endless = "grid 12 by 12 mark m on board goal m((0, 0)) == 1";
    let run = Folder::new().with("p.puzzle", endless).run(&["analyze", "p.puzzle"]);
    run.shows(&["Of 144 places: 1 forced, 143 open."]);
}
