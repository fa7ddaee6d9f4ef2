mod games;
mod limits;
mod meaning;
mod messages;
mod mutations;
mod pencil;
mod reference;

use super::check;
use super::rules::Rules;

/// A grid and a piece, then `statements`.
fn file(statements: &str) -> String {
    format!("grid 3 by 3\npiece hero at (0, 0)\n{statements}")
}

fn codes(text: &str) -> Vec<&'static str> {
    check(text, None).diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

fn rules(text: &str) -> Rules {
    let checked = check(text, None);
    checked.rules.unwrap_or_else(|| panic!("{:?}", checked.diagnostics))
}

/// The text of each puzzle in `puzzles/`.
#[expect(clippy::disallowed_methods, reason = "a test may read the project's files")]
fn library() -> Vec<String> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    let mut texts: Vec<_> = paths.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    texts.sort();
    texts
}

/// All that the rules say, without where they say it or how an unnamed `prune` is spaced.
fn meaning(text: &str) -> Option<String> {
    let mut rules = check(text, None).rules?;
    rules.prunes.iter_mut().for_each(|prune| prune.name.retain(|c| !c.is_whitespace()));
    rules.goals.iter_mut().for_each(|goal| goal.text.retain(|c| !c.is_whitespace()));
    let debug = format!("{rules:?}");
    let mut parts = debug.split("Span {");
    Some(
        parts.next().into_iter().chain(parts.map(|part| part.split_once('}').unwrap().1)).collect(),
    )
}
