//! Each file in `tests/malformed/` has one mistake, and says in its first line where it is.

use std::fs;

use crate::binary::Folder;

#[test]
fn each_mistake_is_reported_once_on_its_line() {
    let mut checked = 0;
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/malformed")).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            continue;
        }
        let (name, source) =
            (path.file_name().unwrap().to_str().unwrap(), fs::read_to_string(&path).unwrap());
        let stated = source.strip_prefix("# error at line ").unwrap().split_once(':').unwrap().0;
        let folder = Folder::new().with(name, &source);

        let lines: Vec<_> = folder
            .run(&["check", "--json", name])
            .json()
            .iter()
            .map(|record| record["line"].to_string())
            .collect();
        assert_eq!(lines, [stated], "{name}");

        let run = folder.run(&["check", name]);
        run.refuses(&format!("[{name}:{stated}:"));
        insta::with_settings!({ snapshot_path => "../malformed/snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name.trim_end_matches(".puzzle"), format!("{source}\n{}\n{}", "-".repeat(40), run.stderr));
        });
        checked += 1;
    }
    assert!(checked >= 40, "{checked}");
}
