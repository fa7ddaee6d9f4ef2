//! Boards, levels and params that come from outside the file.

use std::io::{BufRead, BufReader, Write};

use crate::binary::{Folder, puzzle, solve};

/// Costs as many moves as the board has columns less one, unless a wall is in the way.
const CORRIDOR: &str = "grid [[0, 0]] wall '1' floor '0' piece p at (0, 0) move p step orthogonal
    goal p meets column(width - 1)";

fn corridor(options: &[&str], input: impl AsRef<[u8]>) -> crate::binary::Run {
    Folder::new()
        .with("c.puzzle", CORRIDOR)
        .feed(&[&["run", "c.puzzle", "-q"], options].concat(), input)
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_grid_in_any_form() {
    for board in
        ["010\n000", "0,1,0\r\n0,0,0\r\n", "[[0, 1, 0],\n\n [0, 0, 0],]", "; Mine\n0 1 0 \n0 0 0"]
    {
        assert_eq!(corridor(&["--grid", "-"], board).answer(), (0, "3"), "{board}");
        assert_eq!(corridor(&["--grid", "-"], utf16(board)).answer(), (0, "3"), "{board}");
    }
}

#[test]
fn a_grid_is_one_board() {
    corridor(&["--grid", "-"], "00\n\n00").refuses("--levels");
    corridor(&["--grid", "-"], "00\n; 2\n00").refuses("<stdin>:3:1");
    corridor(&["--grid", "-"], "0,,0\n0,0,0").refuses("this cell, which is left empty");
    corridor(&["--grid", "-"], "\n").refuses("there is no board in `<stdin>`");
    corridor(&["--grid", "absent.txt"], "").refuses("no such file");
    corridor(&["--grid", "-"], "0".repeat(2_000_000)).refuses("at most 10000 columns");
    corridor(&["--grid", "-"], "0\n".repeat(30_000)).refuses("at most 10000 rows");
}

#[test]
fn a_bad_board_is_an_error_in_its_place() {
    let run = corridor(&["--levels", "-"], "; a\n00\n\n; b\n000\n00O\n\n010\n\n000\n00\n\n0000");
    assert_eq!(run.answer(), (2, "1\nerror\n-1\nerror\n3"));
    run.refuses("<stdin>:6:3");
    run.refuses("<stdin>:11:1");
    let run = corridor(&["--lines", "-", "--size", "2x2"], "0000\n000x\n7 0x00 9\n0101");
    assert_eq!(run.answer(), (2, "1\nerror\nerror\n-1"));
    run.refuses("<stdin>:2:4");
    run.refuses("<stdin>:3:4");
}

#[test]
fn the_status_is_the_worst_of_the_boards() {
    assert_eq!(corridor(&["--levels", "-"], "00\n\n000").answer(), (0, "1\n2"));
    assert_eq!(corridor(&["--levels", "-"], "01\n\n000").answer(), (1, "-1\n2"));
}

#[test]
fn a_level_by_title_or_else_by_number() {
    let levels = "; 0\n00\n\n; 1\n000\n\nThe long one\n0000\n";
    for (name, cost) in [("0", "1"), ("1", "2"), ("3", "3"), ("The long one", "3")] {
        assert_eq!(corridor(&["--levels", "-", "--level", name], levels).answer(), (0, cost));
    }
    corridor(&["--levels", "-", "--level", "The lnog one"], levels)
        .refuses("did you mean `The long one`?");
    corridor(&["--levels", "-", "--level", "4"], levels).refuses("has 3 boards");
    assert_eq!(puzzle(&["run", "word-search", "-q", "--level", "ABCB"]).answer(), (1, "false"));
    puzzle(&["run", "word-search", "--level", "SE"]).refuses("did you mean `SEE`?");
}

#[test]
fn many_boards_come_out_in_order_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(1);
    let costs: Vec<usize> = (0..3000).map(|_| random.usize(1..4).pow(3)).collect();
    let levels: Vec<_> = costs.iter().map(|cost| "0".repeat(cost + 1)).collect();
    let folder = Folder::new().with("c.puzzle", CORRIDOR).with("levels", levels.join("\n\n"));
    for (threads, path) in [("1", "levels"), ("4", "levels"), ("4", "-")] {
        let call = ["run", "c.puzzle", "-q", "--levels", path, "--threads", threads];
        let run = folder.feed(&call, folder.read("levels"));
        assert!(
            run.stdout.lines().map(|line| line.parse::<usize>().unwrap()).eq(costs.iter().copied())
        );
    }
}

#[test]
fn each_answer_comes_before_the_next_board_is_sent() {
    let folder = Folder::new().with("c.puzzle", CORRIDOR);
    for threads in ["1", "3"] {
        let call = ["run", "c.puzzle", "-q", "--levels", "-", "--threads", threads];
        let mut child = folder.command(&call).spawn().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for cost in 1..6 {
            writeln!(child.stdin.as_ref().unwrap(), "{}\n", "0".repeat(cost + 1)).unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), cost.to_string());
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_value_is_read_by_the_type_of_its_param() {
    let source = r#"param n = 0 param yes = false param word = "" param ns = [0] param words = ["a"]
        grid 1 by 1
        goal n == -3 and yes and word == "007" and 2 in ns and "é" in words and count(words) == 2"#;
    let folder =
        Folder::new().with("p.puzzle", source).with("words.txt", utf16("x \r\n\r\ne\u{301}"));
    let run = |last: &str| {
        let given = ["n=-3", "yes=true", "word=007", "ns=1, 2", "words=x,é", last];
        let options = given.into_iter().flat_map(|assignment| ["--set", assignment]);
        folder.run(&["run", "p.puzzle", "-q"].into_iter().chain(options).collect::<Vec<_>>())
    };
    assert_eq!(run("words=@words.txt").answer(), (0, "true"));
    assert_eq!(run("ns=[2]").answer(), (0, "true"));
    assert_eq!(run("word=7").answer(), (1, "false"));
    assert_eq!(run("word=@$.").answer(), (1, "false"));
    folder.write("word.txt", "007\n");
    assert_eq!(run("word=@word.txt").answer(), (0, "true"));
    run("word=@words.txt").refuses("takes one value");
    run("words=@absent").refuses("cannot read `absent`");
    folder.write("empty.txt", "\n");
    run("words=@empty.txt").refuses("not an empty one");
    run("n=three").refuses("`n` takes whole numbers");
    run("yes=1").refuses("`true` or `false`");
    run("wrod=a").refuses("did you mean `word`?");
}

#[test]
fn options_beat_levels() {
    let call = ["run", "word-search", "-q", "--level", "ABCB"];
    assert_eq!(puzzle(&[&call[..], &["--set", "word=SEE"]].concat()).answer(), (0, "true"));
    assert_eq!(
        Folder::new().feed(&[&call[..], &["--grid", "-"]].concat(), "ABCB").answer(),
        (0, "true")
    );
}

#[test]
fn a_puzzle_file_in_any_encoding() {
    let source = include_str!("../../puzzles/robot.puzzle").replace('\n', " \r\n");
    for bytes in [utf16(&source), format!("\u{feff}{source}").into()] {
        assert_eq!(Folder::new().feed(&["run", "-", "-q"], bytes).answer(), (0, "7"));
    }
    Folder::new().feed(&["run", "-"], b"grid 1 by 1\n# caf\xe9").refuses("<stdin>:2:6");
    Folder::new().feed(&["run", "-", "--grid", "-"], "").refuses("only one of the files");
}

#[test]
fn control_bytes_never_reach_the_terminal() {
    let runs = [
        corridor(&["--levels", "-"], "; \x1b[2J\n0\x1b0"),
        corridor(&["--levels", "-", "--level", "x"], "; \x1b[2J\n00"),
        puzzle(&["run", "\x1b[2J"]),
        solve("grid 1 by 1 \x1b[2J", &[]),
    ];
    for run in runs {
        run.refuses(r"\u{1b}");
        assert!(!run.stderr.contains('\x1b') && !run.stdout.contains('\x1b'), "{run:?}");
    }
}
