//! Searches that are stopped, and streams that close.

use std::io::{BufRead, BufReader, Read, Write};

use crate::binary::{Folder, solve};

/// The plain engine would keep far more of its states than any machine has room for.
pub const ENDLESS: &str = "grid 9 by 9 var lit = none
    move pick everywhere set lit = lit ^ to
    goal lit == everywhere";

/// On a wide board its goal takes very long to compile, and the compiler asks no budget.
pub const SLOW_TO_COMPILE: &str = "grid 1 by 2 piece p anywhere find count
    goal all a in 1..width, b in 1..width: count(reach((0, 0), everywhere - (0, a * b % width))) < 9999";

/// Its solution has `n` moves.
const LONG: &str = "param n = 1 grid 1 by 1 var x in 0..n = 0 move stay set x = x + 1 goal x == n";

pub fn large_board() -> String {
    (".".repeat(400) + "\n").repeat(400)
}

#[test]
fn a_stopped_search_is_never_no_solution() {
    for limit in [["--time-limit", "50ms"], ["--memory-limit", "1M"]] {
        let run = solve(ENDLESS, &[&["-q", "--engine", "plain"], &limit[..]].concat());
        assert_eq!(run.answer(), (3, "?"));
    }
}

#[test]
fn each_board_has_its_own_time() {
    let folder = Folder::new().with("p.puzzle", ENDLESS);
    let call =
        ["run", "p.puzzle", "-q", "--engine=plain", "--time-limit=1s", "--threads=1", "--levels=-"];
    let levels = format!("{}\n\n..", ".".repeat(80));
    assert_eq!(folder.feed(&call, levels).answer(), (3, "?\n2"));
}

#[test]
fn limits_hold_while_compiling() {
    let source = "grid 8000 by 8000 wall reach((0, 0), everywhere)";
    assert!(solve(source, &["--time-limit=10ms"]).stdout.contains("Stopped at the time limit"));
    assert_eq!(solve(source, &["--memory-limit=50M", "--json"]).json()[0]["limit"], "memory");
}

#[test]
fn limits_hold_while_the_rules_are_read() {
    let goals = "goal p meets row(0) or p meets row(1)\n".repeat(500_000);
    let folder = Folder::new().with("p.puzzle", format!("grid 3 by 3 piece p anywhere\n{goals}"));
    for (limit, name) in [("--time-limit=10ms", "time"), ("--memory-limit=24M", "memory")] {
        for command in ["run", "analyze"] {
            assert_eq!(folder.run(&[command, "p.puzzle", "-q", limit]).answer(), (3, "?"));
            assert_eq!(
                folder.run(&[command, "p.puzzle", "--json", limit]).json()[0]["limit"],
                name
            );
        }
        let run = folder.run(&["test", "p.puzzle", limit]);
        assert!(run.status == 3 && run.stdout.starts_with("stopped p.puzzle\n"), "{run:?}");
    }
}

#[test]
fn the_time_limit_holds_while_a_lone_board_is_awaited() {
    let folder = Folder::new();
    let call = ["run", "robot", "-q", "--grid=-", "--time-limit=10ms"];
    let mut child = folder.command(&call).spawn().unwrap();
    let _open = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(3), &b"?\n"[..]));
}

#[test]
fn the_time_limit_ends_a_board_that_never_does() {
    let folder = Folder::new();
    let call = ["run", "robot", "-q", "--levels=-", "--time-limit=10ms"];
    let child = folder.command(&call).spawn().unwrap();
    while child.stdin.as_ref().unwrap().write_all(&[b'\n'; 1 << 12]).is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert!(output.status.code() == Some(3) && output.stderr.starts_with(b"Stopped at the time"));
}

#[test]
fn the_boards_after_one_that_cannot_be_stopped_are_solved() {
    let levels = format!("..\n\n...\n\n{}\n....\n", large_board());
    let folder = Folder::new().with("p.puzzle", SLOW_TO_COMPILE).with("levels", levels);
    let call = |more: &[&str]| {
        folder.run(&[more, &["p.puzzle", "--levels=levels", "--time-limit=1s"]].concat())
    };
    for threads in ["--threads=1", "--threads=3"] {
        assert_eq!(call(&["run", "-q", threads]).answer(), (3, "2\n3\n?\n4"));
    }
    for command in ["run", "analyze"] {
        let boards = call(&[command, "--json"]).json();
        assert_eq!(
            [&boards[2]["level"], &boards[2]["limit"], &boards[3]["count"]],
            ["3", "time", "4"]
        );
    }
    assert!(call(&["analyze"]).stdout.contains("stopped               3\n           4"));
}

#[test]
fn the_boards_after_one_that_has_no_room_are_solved() {
    let source = "grid 1 by 2 piece p anywhere find count
        goal all a in 1..width: p in everywhere - (0, a) or count(p) == 1";
    let levels = format!("..\n\n{}\n...\n", (".".repeat(2000) + "\n").repeat(2000));
    let folder = Folder::new().with("p.puzzle", source).with("levels", levels);
    let run = folder.run(&[
        "run",
        "p.puzzle",
        "-q",
        "--levels=levels",
        "--memory-limit=45M",
        "--threads=1",
    ]);
    assert_eq!(run.answer(), (3, "2\n?\n3"));
}

#[test]
fn the_tests_after_one_that_cannot_be_stopped_are_run() {
    let folder = Folder::new()
        .with("a.puzzle", SLOW_TO_COMPILE.replace("1 by 2", "400 by 400") + " expect solvable")
        .with("b.puzzle", format!("{SLOW_TO_COMPILE} expect count 2"));
    let run = folder.run(&["test", "a.puzzle", "b.puzzle", "--time-limit=1s"]);
    assert_eq!(run.answer(), (3, "stopped a.puzzle\nok      b.puzzle\n1 passed, 1 failed"));
}

#[test]
fn the_memory_limit_holds_while_a_solution_is_built() {
    let run = solve(LONG, &["--set=n=400000", "--memory-limit=70M", "--json"]);
    assert_eq!((run.status, &run.json()[0]["limit"]), (3, &"memory".into()));
}

#[test]
fn json_that_a_limit_cuts_short_is_still_json() {
    let folder = Folder::new().with("p.puzzle", LONG);
    let call = ["run", "p.puzzle", "--set=n=30000", "--json", "--time-limit=3s"];
    let mut child = folder.command(&call).spawn().unwrap();
    let (mut output, mut text) = (child.stdout.take().unwrap(), Vec::new());
    // At this rate the reader would need over half a minute.
    while (&mut output).take(1 << 10).read_to_end(&mut text).unwrap() > 0 {
        std::thread::sleep(std::time::Duration::from_millis(15));
    }
    let board: serde_json::Value = serde_json::from_slice(&text).unwrap();
    assert_eq!((child.wait().unwrap().code(), &board["limit"]), (Some(3), &"time".into()));
    assert!(board.get("solutions").is_none_or(|solutions| solutions[0]["truncated"] == true));
}

#[cfg(target_os = "linux")]
#[test]
fn the_caps_of_ulimit_are_memory_limits() {
    let folder = Folder::new()
        .with("search.puzzle", ENDLESS)
        .with("compile.puzzle", "grid 9000 by 9000 wall reach((0, 0), everywhere)");
    for cap in ["-v 120000", "-d 80000"] {
        for call in
            ["run search.puzzle --engine=plain", "run compile.puzzle", "analyze compile.puzzle"]
        {
            assert_eq!(folder.shell(&format!("ulimit {cap}; puzzle {call} -q")).answer(), (3, "?"));
        }
        let run = folder.shell(&format!("ulimit {cap}; puzzle check compile.puzzle"));
        assert_eq!((run.status, &*run.stderr), (3, "Stopped at the memory limit.\n"));
        let run = folder.shell(&format!("ulimit {cap}; puzzle run queens -q --threads=64"));
        assert_eq!(run.answer(), (0, "92"));
    }
}

#[test]
fn a_solution_among_many_pieces_that_stay_is_built() {
    let source = "grid 100 by 100 piece p at (0, 0) piece rock at each everywhere - row(0)
        move p step right goal p == (0, 99)";
    let solution = &solve(source, &["--json"]).json()[0]["solutions"][0];
    let lengths = ["start", "moves"].map(|key| solution[key].as_array().unwrap().len());
    assert_eq!(lengths, [9901, 99]);
}

#[test]
fn a_closed_pipe_does_not_pass_a_failure() {
    let folder = Folder::new()
        .with("a.puzzle", "grid 1 by 1\nexpect solvable\n")
        .with("b.puzzle", "grid 1 by 2  piece p anywhere find count expect count 3")
        .with("wrong", "grid 1 by");
    let calls: [(&[&str], _); 5] = [
        (&["test", "a.puzzle"], 0),
        (&["test", "."], 1),
        (&["check", "wrong"], 2),
        (&["check", "--json", "wrong"], 2),
        (&["fmt", "--check", "."], 1),
    ];
    for (call, status) in calls {
        let (_, unread) = std::io::pipe().unwrap();
        let output = folder.command(call).stdout(unread).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{call:?}");
    }
}

#[test]
fn limits_hold_while_one_state_is_expanded() {
    // The successors of the start would take 30 GB.
    let source =
        "grid 700 by 700 var lit = board move pick board set lit = lit ^ to goal lit == none";
    for command in ["run", "analyze"] {
        let run = Folder::new().feed(&[command, "-", "--quiet", "--memory-limit=200M"], source);
        assert_eq!(run.answer(), (3, "?"));
    }
}

#[test]
fn placed_pieces_may_not_cover_a_huge_board() {
    solve("grid 1001 by 1000 piece p at groups everywhere", &[]).refuses("at most 1000000 cells");
}

#[test]
fn limits_need_units() {
    solve(ENDLESS, &["--memory-limit", "2"]).refuses("such as 512M or 2G");
    solve(ENDLESS, &["--time-limit", "soon"]).refuses("such as 500ms");
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    let mut child = Folder::new()
        .command(&["run", "robot", "-q", "--levels", "-"])
        .current_dir("/")
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    while child.stdin.as_ref().unwrap().write_all(b"000\n000\n\n").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(unix)]
#[test]
fn a_terminal_shows_progress_and_a_summary() {
    let levels = format!("..\n\n{}", ".".repeat(80));
    let folder = Folder::new().with("p.puzzle", ENDLESS).with("levels", levels);
    let pty = portable_pty::native_pty_system().openpty(portable_pty::PtySize::default()).unwrap();
    let mut command = portable_pty::CommandBuilder::new(env!("CARGO_BIN_EXE_puzzle"));
    command.args(
        "run p.puzzle -q --engine=plain --time-limit=1min --threads=1 --levels=levels".split(' '),
    );
    command.env("TERM", "xterm");
    command.cwd(folder.path());
    let mut child = pty.slave.spawn_command(command).unwrap();
    drop(pty.slave);
    let mut drawn =
        BufReader::new(pty.master.try_clone_reader().unwrap()).split(b'\r').map_while(Result::ok);
    let mut shows = |words| drawn.any(|line| String::from_utf8_lossy(&line).contains(words));
    assert!(shows(" a second, "));
    let mut keyboard = pty.master.take_writer().unwrap();
    keyboard.write_all(b"\x03").unwrap();
    assert!(shows("2 boards: 1 solved, 1 stopped"));
    assert_eq!(child.wait().unwrap().signal(), Some("Interrupt"));
}

#[test]
fn each_sort_of_move_is_found_again_among_many_pieces() {
    let moves = [
        "move [rock p _] -> [rock _ p] goal p == (0, 2)",
        "move [rock p] -> [rock _] goal p == none",
        "move [p _] -> [p rock] goal rock meets (0, 2)",
        "move [_ _] -> [_ rock] goal rock meets (0, 4)",
        "move p jump board goal p == (0, 4)",
        "move p slide right goal p == (0, 4)",
        "var x in 0..1 = 0 move p wander orthogonal set x = 1 goal x == 1 and p == (0, 1)",
        "var x = none move pick free set x = to goal x == (0, 3)",
    ];
    for rules in moves {
        let source =
            format!("grid 2 by 5 piece p at (0, 1) piece rock at each row(1) | (0, 0) {rules}");
        let run = solve(&source, &["--json"]);
        assert_eq!(run.json()[0]["solutions"][0]["cost"], 1, "{rules}: {run:?}");
    }
}
