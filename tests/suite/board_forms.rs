//! Boards as people save and paste them give the clean board's answer, or name the cause.

use crate::binary::{Folder, Run};

const SUDOKU: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";

/// `call` is a built-in puzzle and its options, of which the last takes the file.
fn run(call: &str, file: &str) -> Run {
    let arguments = ["run", "-q"].into_iter().chain(call.split(' ')).chain(["file"]);
    Folder::new().with("file", file).run(&arguments.collect::<Vec<_>>())
}

fn assert_answers(call: &str, answer: &str, files: &[impl AsRef<str>]) {
    for file in files.iter().map(AsRef::as_ref) {
        let run = run(call, file);
        assert_eq!((run.stdout.trim(), &*run.stderr), (answer, ""), "{file}");
    }
}

fn assert_refuses(call: &str, files: &[(&str, &str)]) {
    for (file, cause) in files {
        run(call, file).refuses(cause);
    }
}

/// The Sudoku with these between its cells, its boxes and its bands.
fn ruled(cell: &str, bar: &str, band: &str) -> String {
    let joined = |parts: Vec<String>, between: &str| -> Vec<String> {
        parts.chunks(3).map(|three| three.join(between)).collect()
    };
    let cells = SUDOKU.chars().map(String::from).collect();
    joined(joined(joined(cells, cell), bar), "\n").join(band)
}

#[test]
fn lists_as_programs_print_them() {
    let files = [
        "Input: grid = [[0,6,0],[5,8,7],[0,9,0]]\nOutput: 24",
        "const grid = [\n  [0, 6, 0],\n  [5, 8, 7],\n  [0, 9, 0],\n];",
        "int[][] grid = new int[][]{{0,6,0},\n{5,8,7},{0,9,0}};",
        "((0, 6, 0), (5, 8, 7), (0, 9, 0))",
        "[0, 6, 0]\n[5, 8, 7]\n[0, 9, 0]",
        "[[0. 6. 0.]\n [5. 8. 7.]\n [0. 9. 0.]]",
        "array([[0, 6, 0],\n       [5, 8, 7],\n       [0, 9, 0]], dtype=int8)",
        "```json\n[[0, 6, 0], [5, 8, 7], [0, 9, 0]]\n```",
    ];
    assert_answers("gold-mine --grid", "24", &files);
    let files = ["['A', 'B']\n['E', 'F']", "[['A' 'B']\n ['E' 'F']]", "[[A, B], [E, F]]"];
    assert_answers("word-search --set word=EAB --grid", "true", &files);
    let files = [("grid = [[1, 2]], k = 1", "the end of the board"), ("[[1 ... 2]]", "cut short")];
    assert_refuses("gold-mine --grid", &files);
}

#[test]
fn numbers_are_whole() {
    let files = [
        "0.0,6.0,0.0\n5.0,8.0,7.0\n0.0,9.0,0.0",
        "# mine\n0.00e+00 6.00e+00 0.00e+00\n5.00e+00 8.00e+00 7.00e+00\n0.00e+00 9.00e+00 -0.00e+00",
        "0;6,0;0\n5;8;7\n0;9;0",
        "0.000 6.000 0.000\n5.000 8.000 7.000\n0.000 9.000 0.000",
    ];
    assert_answers("gold-mine --grid", "24", &files);
    let files = [
        ("0,6.5\n5,8", "scale every fraction"),
        ("0;6,5\n5,5;8", "scale every fraction"),
        ("[[0, 6.5]]", "scale every fraction"),
        ("0 1.000\n5 8", "thousands"),
        ("0 9007199254740993.0\n5 8", "does not know"),
    ];
    assert_refuses("gold-mine --grid", &files);
}

#[test]
fn a_frame_is_taken_off() {
    let files = [
        "3 3\n0 6 0\n5 8 7\n0 9 0",
        "3\n060\n587\n090",
        "The gold mine\n-----\n0 6 0\n5 8 7\n0 9 0",
        "sep=;\nMine 3;;\n;;\n0;6;0\n5;8;7\n0;9;0\n;;",
        ",,,,\n,0,6,0,\n,5,8,7,\n,0,9,0,",
        "0\t6\t0\t\n5\t8\t7\t\n0\t9\t0\t\n\t\t\t",
        "left,middle,right\n0,6,0\n5,8,7\n0,9,0",
        ",0,1,2\n0,0,6,0\n1,5,8,7\n2,0,9,0",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,6,0\n\"2\",5,8,7\n\"3\",0,9,0",
        "row,one,two,three\n1,0,6,0\n2,5,8,7\n3,0,9,0",
        "| a | b | c |\n|---|---|---|\n| 0 | 6 | 0 |\n| 5 | 8 | 7 |\n| 0 | 9 | 0 |",
        "0,6,0,0\r\r\n5,8,7,0\r\r\n0,9,0,0\r\r\n",
    ];
    assert_answers("gold-mine --grid", "24", &files);
    assert_answers("gold-mine --levels", "3\n7\n11\n15", &["1,2\n\n3,4\n\n5;6\n\n7,8"]);
    assert_answers("robot --grid", "2", &["2 3\n000\n000", "3x2\n000\n000"]);
    assert_answers("word-search --set word=EA --grid", "true", &["Puzzle 1\nAB\nEF", "A,B,\nE,F,"]);
    assert_answers("word-search --set word=Ea --grid", "true", &["Eat"]);
}

#[test]
fn what_might_be_cells_is_never_dropped() {
    let files = [
        ("3 2\n0 6\n5 8\n0 9", "a size line"),
        ("4 3\n0 6 0\n5 8 7", "the size line"),
        ("0,1,2\n0,6,0\n5,8,7\n0,9,0", "a header"),
        ("0,0,6,0\n1,5,8,7\n2,0,9,0", "an index"),
        ("nan nan 0\n5 8 7", "missing value"),
        ("0 6 0\n5 8 7\nO 9 0", "it looks like '0'"),
        ("0,6,0\n5;8;7\n0,9,0", "the same separator"),
        ("0,\"6\n5,8", "never closed"),
        ("0 6 0 5 8 7 0 9 0", "--lines"),
    ];
    assert_refuses("gold-mine --grid", &files);
    assert_answers("gold-mine --grid", "36", &["0,1,2\n3,4,5\n6,7,8", "[[1,2,3,4,5,6,7,8,0]]"]);
    let files = [
        ("xoO\nXXX\nXXX", "it looks like 'X'"),
        ("xo\nXXX\nXXX", "has 2 cells"),
        ("XXX\n---\nXXX", "a ruled line"),
        ("X,,X,\nX,X,X,", "an empty row or column"),
    ];
    assert_refuses("lights-out --grid", &files);
    let files = [("Easy\nABCE\nSFCS", "a title"), ("EASY\nabce\nsfcs", "a title")];
    assert_refuses("word-search --levels", &files);
}

#[test]
fn a_sudoku_however_it_is_ruled() {
    let table = ruled(",", ",", "\n").replace('.', "");
    let files = [
        ruled("", "|", "\n---+---+---\n"),
        ruled(" ", " | ", "\n------+-------+------\n").replace('.', "0"),
        ruled("", "│", "\n───┼───┼───\n"),
        ruled("", " ", "\n\n"),
        table.replace('\n', ",\n") + ",",
        table,
    ];
    assert_answers("sudoku --grid", "1", &files);
    assert_answers("sudoku --levels", "1\n1", &[[&*files[0]; 2].join("\n\n")]);
    let rows = ruled("", "", "\n");
    assert_refuses("sudoku --grid", &[(SUDOKU, "--lines"), (&rows[..80], "a Sudoku is 9 by 9")]);
    assert_refuses("sudoku --levels", &[(SUDOKU, "--lines")]);
}

#[test]
fn every_line_after_the_heading_is_answered() {
    let run = run("sudoku --lines", &format!("quiz,solution\n{SUDOKU}\nNaN\n# note\n{SUDOKU}"));
    assert_eq!(run.answer(), (2, "1\nerror\n1"));
    let files =
        ["1 1 2 3 4 5 6 7 0 8\n2 1 2 3 4 5 6 0 7 8", "0,1,2,3,4,5,6,7,0,8\n1,1,2,3,4,5,6,0,7,8"];
    assert_answers("sliding-tiles --lines", "1\n2", &files);
    let padded = ["Tiles,,,,,,,,,\n1,2,3,4,5,6,7,0,8,\n2,3,0,1,5,6,4,7,8,\n,,,,,,,,,"];
    assert_answers("sliding-tiles --lines", "1\n6", &padded);
    let larger = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0\n2 1 3 4 5 6 7 8 9 10 11 12 13 14 15 0";
    assert_refuses(
        "sliding-tiles --lines",
        &[("1 2 3 4 5 6 7 0 8 1", "10 cells"), (larger, "16 cells")],
    );
}

#[test]
fn sok_collections() {
    let [one, two] = ["#####\n#@$.#\n#####", "######\n#@$ .#\n######"];
    let files = [
        format!(":::::\n:: Notes ::\n:::::\n\nNotes\n-----\n\nAlpha\n\n{one}\n\nBeta\n\n{two}"),
        format!("Alpha\n\n{one}\n\nSolution\nrlrlrlrl\nrlrlrlrl\nR\n\nBeta\n{two}\n\nRR"),
        format!("{one}\n\nTitle: Alpha\nAuthor: me\n\n{two}\n\nTitle: Beta"),
        format!("Title: Alpha\n\n{one}\n\nTitle: Beta\n\n{two}"),
    ];
    assert_answers("sokoban --levels", "1\n2", &files);
    assert_answers("sokoban --level Alpha --levels", "1", &files);
    assert_answers("sokoban --level Beta --levels", "2", &files);
    let numbered = [format!("30-8-55\n\n{one}\n\n2.\n{two}")];
    assert_answers("sokoban --level 30-8-55 --levels", "1", &numbered);
    assert_answers("sokoban --level 2. --levels", "2", &numbered);
}

#[test]
fn a_puzzle_knows_the_glyphs_that_it_names_shows_or_reads() {
    let is_known = |rules: &str, glyph: &str| {
        let source = format!("grid [[\"a\"]] {rules} level \"b\" {{ grid [[\"b\"]] }}");
        let call = ["run", "p.puzzle", "-q", "--grid", "-", "--set", "mark=%"];
        let folder = Folder::new().with("p.puzzle", format!("param mark = \"!\" {source}"));
        let run = folder.feed(&call, format!("[[\"a\", \"{glyph}\"]]"));
        assert_eq!(run.status == 2, run.stderr.contains("[stray-glyph]"), "{run:?}");
        run.status != 2
    };
    let cases = [
        ("", "b", "c"),
        ("let x = 'c'..'e' goal x != none", "d", "f"),
        ("piece p[n in 1..12] at each drawn(n)", "12", "13"),
        ("goal all t in [\"+\", \"Qu\"]: drawn(t) == none", "Qu", "Q"),
        ("goal drawn(mark) == none", "%", "?"),
        ("goal value(board) > 0", "-40", "x"),
        ("goal count(regions(board)) > 0", "é2", "+"),
        ("goal glyph((0, 1)) == \"+\"", "+", "-"),
        ("floor 'a' | '~'", "~", "b"),
    ];
    for (rules, known, unknown) in cases {
        assert!(is_known(rules, known) && !is_known(rules, unknown), "{rules}");
    }
    assert!(is_known("floor everywhere", "6.5?"));
}

#[test]
fn each_board_of_a_batch_must_meet_the_requirements() {
    let run = run("sokoban --levels", "#@$ .#\n\n#@$$.#\n\n#@ $.#");
    assert_eq!(run.answer(), (2, "2\nerror\n2"));
    run.refuses("there are more boxes than targets");
    run.refuses("file:3:1");
    let rules =
        "grid 1 by 2 require count('x') == 0 or 6 / count('x') == 6 require 'x' in column(0)";
    let folder = Folder::new().with("p.puzzle", rules);
    let call = ["run", "p.puzzle", "-q", "--threads", "1", "--lines", "-"];
    let run = folder.feed(&call, "x.\nx.\n.x\nxx\n..\nx.");
    assert_eq!(run.answer(), (2, "true\ntrue\nerror\nerror\ntrue\ntrue"));
    run.refuses("the puzzle requires `'x' in column(0)`");
}
