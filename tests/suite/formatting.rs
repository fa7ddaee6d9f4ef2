//! `puzzle fmt`, and what it does to files.

use crate::binary::{Folder, puzzle};

const UNTIDY: &str = "grid 2 by 2 piece  a at(0,0)#here";
const TIDY: &str = "grid 2 by 2\npiece a at (0, 0) #here\n";

#[test]
fn the_library_is_formatted() {
    assert_eq!(
        puzzle(&["fmt", "--check", concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")]).answer(),
        (0, "")
    );
}

#[test]
fn require_starts_a_line_unless_it_is_a_name() {
    let run =
        Folder::new().feed(&["fmt", "-"], "let require=1 require(require>0)\"none\" grid 1 by 1");
    assert_eq!(run.stdout, "let require = 1\nrequire (require > 0) \"none\"\ngrid 1 by 1\n");
}

#[test]
fn check_lists_what_would_change_and_changes_nothing() {
    let folder = Folder::new().with("a.puzzle", UNTIDY).with("b.puzzle", TIDY);
    assert_eq!(folder.run(&["fmt", "--check", "a.puzzle", "b.puzzle"]).answer(), (1, "a.puzzle"));
    assert_eq!(folder.read("a.puzzle"), UNTIDY);
}

#[test]
fn a_file_that_does_not_parse_is_left_and_stops_no_other() {
    let broken = "grid  2 by 2 goal (";
    let folder = Folder::new()
        .with("a.puzzle", broken)
        .with("b.puzzle", UNTIDY)
        .with("c.puzzle", b"#  \xff");
    folder.run(&["fmt", "."]).refuses("a.puzzle:1:19");
    assert_eq!([folder.read("a.puzzle"), folder.read("b.puzzle")], [broken, TIDY]);
    assert_eq!(std::fs::read(folder.path().join("c.puzzle")).unwrap(), b"#  \xff");
}

#[test]
fn standard_input_goes_to_standard_output_with_its_own_line_ends() {
    assert_eq!(Folder::new().feed(&["fmt", "-"], UNTIDY).stdout, TIDY);
    assert_eq!(
        Folder::new().feed(&["fmt", "-"], format!("{UNTIDY}\r\n")).stdout,
        TIDY.replace('\n', "\r\n")
    );
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_whole_and_keeps_its_links_and_permissions() {
    use std::fs::{File, Permissions, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new().with("real.puzzle", UNTIDY).with("locked.puzzle", UNTIDY);
    let [real, link, locked] =
        ["real.puzzle", "link.puzzle", "locked.puzzle"].map(|name| folder.path().join(name));
    set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    set_permissions(&locked, Permissions::from_mode(0o444)).unwrap();
    symlink("real.puzzle", &link).unwrap();
    let reader = File::open(&real).unwrap();

    folder.run(&["fmt", "link.puzzle", "locked.puzzle"]).refuses("cannot write `locked.puzzle`");
    assert_eq!([folder.read("real.puzzle"), folder.read("locked.puzzle")], [TIDY, UNTIDY]);
    assert!(link.is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(std::io::read_to_string(reader).unwrap(), UNTIDY);
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
}
