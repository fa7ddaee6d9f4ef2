//! Shows seeded random puzzles in every way.

use std::time::Duration;

use super::{Album, Json, Look, Text, all_moves, page, strip, tree};
use crate::model::Model;
use crate::search::tests::{Cap, random_puzzle, search, with_model};
use crate::search::{Budget, Choice, Solver};

/// Gives `visit` each model that the seeds make, with its seed and its text.
pub fn each_random_model(seeds: std::ops::Range<u64>, mut visit: impl FnMut(&Model, u64, &str)) {
    for seed in seeds {
        let text = random_puzzle(seed);
        if crate::check::check(&text, None).rules.is_some() {
            with_model(&text, |model| visit(model, seed, &text));
        }
    }
}

#[test]
fn every_puzzle_can_be_shown() {
    let mut with_moves = 0;
    each_random_model(0..600, |model, seed, source| {
        let (outcome, mut solutions) =
            search(model, &mut Solver::new(Choice::Plain), 100, false).unwrap();
        solutions.truncate(6);
        with_moves += usize::from(solutions.iter().any(|solution| !solution.steps.is_empty()));
        let look = Look { width: 20 + seed as usize % 60, coloured: false, full: seed % 2 == 0 };
        let (mut line, mut words) = (Vec::new(), Vec::new());
        let (mut json, mut text) =
            (Json::begin(&mut line, None), Text::begin(&mut words, model, None, look));
        let mut album = Album::new(model).unwrap();
        for solution in &solutions {
            json.solution(model, solution).unwrap();
            album.add(solution);
            let _more = text.solution(solution.clone()).unwrap();
        }
        json.end(&model.logic.query, &outcome, Duration::ZERO).unwrap();
        text.end(&outcome, &[], Duration::ZERO).unwrap();
        let object: serde_json::Value = serde_json::from_slice(&line).expect(source);
        assert_eq!(object["solutions"].as_array().map_or(0, Vec::len), solutions.len(), "{source}");
        assert!(words.ends_with(b"plain engine\n"), "{source}");
        let exhibits = [album.exhibit(None, &outcome.verdict).unwrap()];
        roxmltree::Document::parse(&strip(&exhibits)).expect(source);
        assert_eq!(page(&exhibits, 0).matches("<section").count(), solutions.len().max(1));
        assert_eq!(
            all_moves(model, source, look).matches("A move is").count(),
            super::story::words::statements(model.logic).count()
        );
        let (drawn, _) = tree(model, None, 2, &Budget::new(&Cap(100), false), look).unwrap();
        assert!(drawn.contains("branch"), "{source}");
    });
    assert!(with_moves > 15, "only {with_moves} puzzles had a solution with moves");
}
