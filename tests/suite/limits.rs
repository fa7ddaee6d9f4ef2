//! Searches that are stopped, and streams that close.

use std::io::{BufRead, BufReader, Write};

use crate::binary::{Folder, solve};

/// The plain engine would keep far more of its states than any machine has room for.
const ENDLESS: &str = "grid 9 by 9 var lit = none
    move pick everywhere set lit = lit ^ to
    goal lit == everywhere";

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
    assert!(solve(source, &["--time-limit=10ms"]).stdout.contains("time limit while compiling"));
    assert_eq!(solve(source, &["--memory-limit=50M", "--json"]).json()[0]["limit"], "memory");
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

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_is_known() {
    let folder =
        Folder::new().with("p.puzzle", ENDLESS).with("levels", format!("..\n\n{}", ".".repeat(80)));
    let call = [
        "run",
        "p.puzzle",
        "-q",
        "--engine=plain",
        "--time-limit=1min",
        "--threads=1",
        "--levels=levels",
    ];
    let mut child = folder.command(&call).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(answers.next().unwrap(), "2");
    // The first answer is only written out once the second search has run for a while.
    std::thread::sleep(std::time::Duration::from_millis(500));
    let signal = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    assert_eq!(answers.collect::<Vec<_>>(), ["?"]);
    assert_eq!(child.wait().unwrap().code(), Some(3));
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
    assert_eq!(child.wait().unwrap().exit_code(), 3);
}
