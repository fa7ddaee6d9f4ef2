//! Files that are not ours to change.

use crate::binary::{Folder, puzzle};

const BOARD: &str = "#####\n#@$.#\n\n  ####\n";

#[test]
fn fmt_takes_only_puzzle_files() {
    let folder = Folder::new().with("t.xsb", BOARD).with("bare", BOARD);
    for name in ["t.xsb", "bare"] {
        folder.run(&["fmt", name]).refuses("not a `.puzzle` file");
        folder.run(&["fmt", "--check", name]).refuses("not a `.puzzle` file");
        assert_eq!(folder.read(name), BOARD);
    }
}

#[test]
fn a_picture_replaces_only_a_file_of_its_type() {
    let folder = Folder::new().with("maze.txt", BOARD).with("empty", "").with("old.HTML", "old");
    let draw = |option, name| folder.run(&["run", "robot", "-q", option, name]);
    for (option, name) in [("--html", "empty"), ("--html", "old.HTML"), ("--svg", "new")] {
        assert_eq!([draw(option, name).status, draw(option, name).status], [0, 0]);
    }
    for (option, name) in
        [("--html", "maze.txt"), ("--svg", "maze.txt"), ("--svg", "empty"), ("--html", "new")]
    {
        let before = folder.read(name);
        draw(option, name).refuses("it exists, and is not an");
        assert_eq!(folder.read(name), before);
    }
    folder.run(&["run", "robot", "--html=both", "--svg=./both"]).refuses("the same file");
}

#[test]
fn a_dash_gives_standard_output_to_the_picture() {
    let run = puzzle(&["run", "robot", "-q", "--svg=-"]);
    assert_eq!((&*run.stdout, &*run.stderr), (include_str!("../../docs/robot.svg"), "7\n"));
    assert!(puzzle(&["run", "robot", "--html=-"]).stdout.starts_with("<!DOCTYPE html>"));
    puzzle(&["run", "robot", "--html=-", "--svg=-"]).refuses("the same file");
}

#[cfg(unix)]
#[test]
fn a_link_is_judged_by_the_file_that_it_leads_to() {
    let folder = Folder::new().with("board", BOARD);
    folder.shell("ln -s board b.puzzle; puzzle fmt .").refuses("not a `.puzzle` file");
    folder.shell("ln -s board b.svg; puzzle run robot --svg b.svg").refuses("not an SVG file");
    assert_eq!(folder.read("board"), BOARD);
    assert_eq!(folder.shell("ln -s real.svg r.svg; puzzle run robot --svg r.svg").status, 0);
    assert!(folder.read("real.svg").starts_with("<svg"));
    assert_eq!(folder.run(&["run", "robot", "-q", "--svg=/dev/null"]).answer(), (0, "7"));
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_be_written_whole_is_left_as_it_was() {
    let folder = Folder::new().with("p.html", "old").with("p.puzzle", "grid  1 by 1");
    for call in ["run klotski -q --html p.html", "fmt p.puzzle", "new other"] {
        folder.shell(&format!("ulimit -f 0; puzzle {call}")).refuses("cannot write");
    }
    folder.shell("chmod 444 p.html; puzzle run robot --html p.html").refuses("not a writable file");
    assert_eq!([folder.read("p.html"), folder.read("p.puzzle")], ["old", "grid  1 by 1"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
