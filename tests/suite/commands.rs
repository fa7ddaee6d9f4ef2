//! The small commands, and the habits that every command has.

use crate::binary::{Folder, puzzle};

#[test]
fn list_describes_every_file_of_the_library() {
    let library = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap();
    let mut files: Vec<_> = library.map(|file| file.unwrap().file_name()).collect();
    files.sort();
    let listed = puzzle(&["list"]).stdout;
    let names = listed.lines().map(|line| line.trim().split_once("  ").expect(line).0);
    assert_eq!(
        names.map(|name| format!("{name}.puzzle").into()).collect::<Vec<std::ffi::OsString>>(),
        files
    );
}

#[test]
fn new_never_overwrites() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["new", "mine", "--from", "klotski"]).status, 0);
    folder.run(&["new", "mine.puzzle"]).refuses("already exists");
    assert_eq!(folder.read("mine.puzzle"), include_str!("../../puzzles/klotski.puzzle"));
    folder.run(&["new", "other", "--from", "klotsky"]).refuses("did you mean `klotski`?");
}

#[test]
fn help_version_and_completions() {
    assert!(puzzle(&["--help"]).stdout.contains("puzzle run robot"));
    assert_eq!(puzzle(&["--version"]).answer(), (0, concat!("puzzle ", env!("CARGO_PKG_VERSION"))));
    assert!(puzzle(&["completions", "bash"]).stdout.contains("--from"));
}
