use super::check;

#[test]
fn the_library_is_clean() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap() {
        let path = entry.unwrap().path();
        let checked = check(&std::fs::read_to_string(&path).unwrap(), None);
        assert_eq!(checked.diagnostics, [], "{}", path.display());
        assert!(checked.rules.is_some(), "{}", path.display());
    }
}
