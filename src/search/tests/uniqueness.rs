//! `unique` is the count, stopped at its second solution, whichever engine answers it.

use std::collections::BTreeSet;

use super::{Cap, random_puzzle, search, seeds, solve};
use crate::check::check;
use crate::model::Compiler;
use crate::search::{Answer, Budget, Choice, Solver, Verdict};

/// The engine, the verdict with solutions and without, and how many were shown.
fn ask(
    text: &str,
    query: &str,
    choice: Choice,
    cap: u64,
) -> Option<(&'static str, [Verdict; 2], usize)> {
    let rules = check(text, Some(query)).rules?;
    let mut compiler = Compiler::new(&rules, &rules.own, &[]);
    let board = compiler.own_board().ok()?;
    let (model, mut solver) = (compiler.compile(&board).ok()?, Solver::new(choice));
    let (outcome, shown) = search(&model, &mut solver, cap, false).unwrap();
    let quiet = solver.solve(&model, &Budget::new(&Cap(cap), true), None).unwrap();
    Some((outcome.stats.engine, [outcome.verdict, quiet.verdict], shown.len()))
}

#[test]
fn every_engine_agrees_with_the_plain_count() {
    let (mut engines, mut answers) = (BTreeSet::new(), BTreeSet::new());
    for seed in seeds(240) {
        let text = random_puzzle(seed);
        let among = ["", "shortest", "by count(free & row(0))"][seed as usize % 3];
        let Some((_, [counted, _], _)) = ask(&text, &format!("count {among}"), Choice::Plain, 500)
        else {
            continue;
        };
        let (expected, shown) = match counted {
            Verdict::Stopped(..) => continue,
            Verdict::Unsolvable => (counted, 0),
            Verdict::Solved(Answer::Count { count, cost }) if count > 1u8.into() => {
                (Verdict::Solved(Answer::Several { cost }), 2)
            }
            Verdict::Solved(_) => (counted, 1),
        };
        for choice in [Choice::Plain, Choice::Best] {
            let (engine, verdicts, found) =
                ask(&text, &format!("unique {among}"), choice, u64::MAX).unwrap();
            assert_eq!(
                (verdicts, found),
                ([expected.clone(), expected.clone()], shown),
                "{engine} {among}\n{text}"
            );
            engines.insert(engine);
        }
        answers.insert(shown);
    }
    assert!(engines.len() >= 3 && answers.len() == 3, "{engines:?} {answers:?}");
}

#[test]
fn it_stops_where_a_count_would_never_end() {
    for text in [
        "grid 12 by 12 piece a anywhere times any goal not a meets around(a)",
        "grid 12 by 12 mark m in 1..9 on board",
        "grid 12 by 12 piece a at (0, 0) move a step right, down goal a == (11, 11)",
        "grid 9 by 9 piece a at (0, 0) piece b at (0, 1) move a, b step orthogonal goal true",
    ] {
        for choice in [Choice::Plain, Choice::Best] {
            let outcome = solve(&format!("{text} find unique"), choice);
            assert_eq!(outcome.verdict, Verdict::Solved(Answer::Several { cost: None }), "{text}");
        }
    }
}
