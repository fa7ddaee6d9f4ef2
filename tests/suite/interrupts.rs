//! Ctrl-C, and a save under `--watch`.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};

use crate::binary::Folder;
use crate::limits::{ENDLESS, SLOW_TO_COMPILE, large_board};

const SIGINT: i32 = 2;

/// Sends the signal once it will be caught, which a short run never arranges.
fn interrupt(child: &Child) {
    let is_listening = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:"))?;
        Some(u64::from_str_radix(caught.trim(), 16).ok()? >> (SIGINT - 1) & 1 == 1)
    };
    std::thread::sleep(std::time::Duration::from_millis(500));
    while is_listening() == Some(false) {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let kill = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// The rest of the output.
fn ended_by_ctrl_c(child: Child) -> String {
    interrupt(&child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(SIGINT), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn slow_to_compile() -> String {
    SLOW_TO_COMPILE.replace("1 by 2", "400 by 400")
}

#[test]
fn ctrl_c_prints_what_is_known_and_ends_by_the_signal() {
    for source in [ENDLESS.into(), slow_to_compile()] {
        let folder = Folder::new().with("p.puzzle", source + " expect solvable");
        let stopped = |call: &[&str]| {
            let call = [call, &["p.puzzle", "--engine=plain", "--time-limit=1min"]].concat();
            ended_by_ctrl_c(folder.command(&call).spawn().unwrap())
        };
        assert_eq!(stopped(&["run", "-q"]), "?\n");
        assert!(stopped(&["analyze", "--json"]).contains("\"limit\":\"interrupted\""));
        assert!(stopped(&["test"]).starts_with("stopped p.puzzle\n"));
    }
}

#[test]
fn ctrl_c_keeps_the_answers_of_earlier_boards() {
    let levels = format!("..\n\n{}", large_board());
    let folder = Folder::new().with("p.puzzle", SLOW_TO_COMPILE).with("levels", levels);
    let call = ["run", "p.puzzle", "-q", "--levels=levels", "--threads=1"];
    assert_eq!(ended_by_ctrl_c(folder.command(&call).spawn().unwrap()), "2\n?\n");
}

#[test]
fn ctrl_c_ends_a_run_that_waits_for_its_input_or_its_reader() {
    let folder = Folder::new();
    let call = ["run", "robot", "-q", "--levels=-", "--time-limit=1min"];
    let mut child = folder.command(&call).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"000\n000\n\n").unwrap();
    assert!(!ended_by_ctrl_c(child).contains("error"));

    let call = ["run", "queens", "--set=n=12", "--find=all", "--json", "--time-limit=1min"];
    let mut child = folder.command(&call).spawn().unwrap();
    let mut output = child.stdout.take().unwrap();
    output.read_exact(&mut [0]).unwrap();
    ended_by_ctrl_c(child);
}

#[test]
fn a_save_abandons_the_round() {
    for source in [ENDLESS.into(), slow_to_compile()] {
        // The warning shows that the round has read the file.
        let folder = Folder::new().with("p.puzzle", source + " let idle = 1");
        let call = ["run", "p.puzzle", "-q", "--engine=plain", "--watch"];
        let mut child = folder.command(&call).spawn().unwrap();
        let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(notes.any(|note| note.contains("`idle`")));
        folder.write("p.puzzle", "grid 1 by 30 piece p anywhere find count");
        assert!(notes.any(|note| note.starts_with("Waiting")));
        assert_eq!(ended_by_ctrl_c(child), "30\n");
    }
}
