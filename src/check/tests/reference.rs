//! The reference's table of built-ins is made from the checker's.

use crate::check::built_ins::{BUILT_INS, BuiltIn};
use crate::check::types::either;

fn row(built_in: &BuiltIn) -> String {
    let takes: Vec<_> = built_in.parameters.iter().map(|(_, types)| either(types)).collect();
    let (signature, gives) = (built_in.signature(), built_in.result.name());
    format!("| `{signature}` | {} | {gives} | {} |\n", takes.join("; "), built_in.meaning)
}

#[test]
fn the_reference_lists_every_built_in() {
    let rows: String = BUILT_INS.iter().map(row).collect();
    let table = format!(
        "<!-- built-ins -->\n| Name | Takes | Gives | Meaning |\n| --- | --- | --- | --- |\n{rows}<!-- /built-ins -->"
    );
    let reference = include_str!("../../../docs/language.md").replace('\r', "");
    assert!(reference.contains(&table), "docs/language.md should hold:\n{table}");
}
