//! A change that means nothing alters neither the answer nor the methods that find it.

use super::*;
use crate::board::Bits;

/// Far above what the small levels take. Larger ones are left to the races.
const CAP: u64 = 20_000;

/// The answer, the engine and its methods; `None` if the puzzle is refused or takes too long.
fn conduct(text: &str) -> Option<(Verdict, &'static str, Vec<&'static str>)> {
    crate::check::check(text, None).rules?;
    let solved =
        with_model(text, |model| search(model, &mut Solver::new(Choice::Best), CAP, false))?;
    let Outcome { verdict, stats } = solved.unwrap_or_else(|fault| panic!("{fault}\n{text}")).0;
    (!matches!(verdict, Verdict::Stopped(..)))
        .then(|| (verdict, stats.engine, stats.methods.to_vec()))
}

/// Pairs of puzzles that say the same. The first is mostly the text as it is.
fn variants(text: &str, model: &Model) -> Vec<[String; 2]> {
    let logic = model.logic;
    let mut added = vec![
        "var unused = false",
        "var unused in 0..9 = 3",
        "var unused = edge",
        "piece extra at each none",
        "piece extra anywhere times 0",
        "var unused = false prune unused",
        "prune count(free) > height * width",
        "goal count(free) <= height * width",
    ];
    // With an `after`, to stay is a move.
    if !logic.moves.is_empty() && !text.contains("\nafter ") {
        added.extend(["move stay", "var unused = false move stay when unused set unused = false"]);
        if !logic.query.needs_every_way() {
            added.push("var lever = false move stay when not lever set lever = true");
        }
    }
    let mut changed: Vec<String> = added.iter().map(|more| format!("{text}\n{more}")).collect();
    let guard = " when count(near(to)) <= 4 * height * width";
    let unguarded = logic
        .moves
        .iter()
        .find(|rule| rule.effects.is_empty() && !text[rule.span.bytes()].contains("when"));
    changed.extend(unguarded.map(|rule| {
        let (before, after) = text.split_at(rule.span.bytes().end);
        format!("{before}{guard}{after}")
    }));
    for goal in logic.goals.iter().take(1) {
        let (at, said) = (goal.span.bytes(), &text[goal.span.bytes()]);
        for reworded in [format!("not (not ({said}))"), format!("({said})\ngoal {said}")] {
            changed.push(format!("{}{reworded}{}", &text[..at.start], &text[at.end..]));
        }
    }
    let mut pairs: Vec<_> = changed.into_iter().map(|changed| [text.to_owned(), changed]).collect();
    // An idle piece is a wall, but for the rules that can tell them apart, and for effects.
    let tells =
        ["wall", "board", "trail", "revisit", "spelled", "symmetry", "every ", "repeat", "links"];
    let rules = text.replace("\nwall ", "\n");
    let free = model.size().everywhere().minus(model.walls()).minus(&model.covered(model.pieces));
    if let Some(cell) =
        free.cells().last().filter(|_| !tells.iter().any(|word| rules.contains(word)))
    {
        let at = model.size().position(cell);
        pairs.push([format!("{text}\nwall {at}"), format!("{text}\npiece extra at {at}")]);
    }
    pairs
}

/// Returns how many pairs were compared.
fn assert_unmoved(text: &str) -> usize {
    let Some(usual) = conduct(text) else { return 0 };
    let pairs = with_model(text, |model| variants(text, model)).unwrap();
    let has_marks = !rules(text).marks.is_empty();
    let compared = pairs.iter().filter_map(|[first, second]| {
        let expected = if first == text { usual.clone() } else { conduct(first)? };
        let found = conduct(second);
        // Models with marks are not simplified, so dead weight may change their methods.
        if has_marks {
            assert_eq!(found.map(|found| found.0), Some(expected.0), "\n{second}");
        } else {
            assert_eq!(found, Some(expected), "\n{second}");
        }
        Some(())
    });
    compared.count()
}

#[test]
#[allow(clippy::disallowed_methods, reason = "the puzzles are files")]
fn dead_weight_changes_nothing_in_the_library() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap();
    let texts = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let compared: Vec<usize> = texts.map(|text| assert_unmoved(&text)).filter(|&n| n > 0).collect();
    assert!(compared.len() >= 15, "only {} puzzles were within reach", compared.len());
}

#[test]
fn dead_weight_changes_nothing_in_random_puzzles() {
    let is_small = |text: &String| {
        crate::check::check(text, None).rules.is_some()
            && with_model(text, |model| search(model, &mut Solver::new(Choice::Plain), 400, false))
                .is_some_and(|solved| !matches!(solved.unwrap().0.verdict, Verdict::Stopped(..)))
    };
    let compared: usize =
        (0..150).map(random_puzzle).filter(is_small).map(|text| assert_unmoved(&text)).sum();
    assert!(compared > 1000, "only {compared} pairs were compared");
}
