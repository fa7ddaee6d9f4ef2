//! The plain engine gives the known answers of every library level that is within its reach.

use super::*;
use crate::check::rules::Expectation;

#[test]
#[allow(clippy::disallowed_methods, reason = "the puzzles are files")]
fn the_plain_engine_meets_the_library_s_expectations() {
    let mut checked = 0;
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap() {
        let path = file.unwrap().path();
        let (name, rules) = (path.display(), rules(&std::fs::read_to_string(&path).unwrap()));
        for level in std::iter::once(&rules.own).chain(&rules.levels) {
            let mut compiler = Compiler::new(&rules, level, &[]);
            let board = compiler.own_board().unwrap();
            let model = compiler.compile(&board).unwrap();
            assert_eq!(crate::model::warnings(&model), [], "{name}");
            let (outcome, _) =
                search(&model, &mut Solver::new(Choice::Plain), 6000, false).unwrap();
            for (expected, _) in &level.expectations {
                let found = match outcome.verdict.clone() {
                    Verdict::Stopped(..) => continue,
                    Verdict::Solved(Answer::Several { .. }) => panic!("{name} is not unique"),
                    Verdict::Solved(Answer::Count { .. }) if model.logic.query.is_unique() => {
                        Expectation::Unique
                    }
                    Verdict::Unsolvable => Expectation::Unsolvable,
                    Verdict::Solved(Answer::Exists) => Expectation::Solvable,
                    Verdict::Solved(Answer::Cost(cost)) => Expectation::Cost(cost),
                    Verdict::Solved(Answer::Value(value)) => Expectation::Value(value),
                    Verdict::Solved(Answer::Count { count, .. }) => Expectation::Count(count),
                };
                assert_eq!(found, *expected, "{name} {}", level.name);
                checked += 1;
            }
        }
    }
    assert!(checked >= 25, "only {checked} were within reach");
}
