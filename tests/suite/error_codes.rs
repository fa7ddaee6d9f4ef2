//! `docs/errors.md` lists the codes that the source has, and no others.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

fn codes_under(path: &Path, codes: &mut BTreeSet<String>) {
    if path.file_stem().is_some_and(|name| name == "tests") {
        return;
    } else if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .for_each(|entry| codes_under(&entry.unwrap().path(), codes));
    }
    let source = fs::read_to_string(path).unwrap();
    let product = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    for constructor in ["Diagnostic::error(", "Diagnostic::warning("] {
        for call in product.split(constructor).skip(1) {
            let literal = call.trim_start().strip_prefix('"');
            let literal =
                literal.unwrap_or_else(|| panic!("{}: a code must be a literal", path.display()));
            codes.insert(literal.split('"').next().unwrap().to_owned());
        }
    }
}

#[test]
fn every_code_is_listed() {
    let mut used = BTreeSet::new();
    codes_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut used);
    let rows = include_str!("../../docs/errors.md")
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let listed: BTreeSet<String> = rows.map(str::to_owned).collect();
    let (missing, stale): (Vec<_>, Vec<_>) =
        (used.difference(&listed).collect(), listed.difference(&used).collect());
    assert!(
        missing.is_empty() && stale.is_empty(),
        "docs/errors.md lacks {missing:?} and should lose {stale:?}"
    );
}
