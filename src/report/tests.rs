//! Shows seeded random puzzles in every way.

use std::time::Duration;

use super::story::{Passage, Stage, words};
use super::{Album, Json, Look, Text, all_moves, page, strip, tree};
use crate::board::Topology;
use crate::model::{Model, Position};
use crate::search::tests::{Cap, random_game, random_puzzle, reachable, search, with_model};
use crate::search::{Budget, Choice, Solver, Step};

/// Gives `visit` each model that the seeds make, with its seed and its text.
pub fn each_random_model(seeds: std::ops::Range<u64>, mut visit: impl FnMut(&Model, u64, &str)) {
    for seed in seeds {
        for text in [random_puzzle(seed)].into_iter().chain((seed % 13 == 0).then(|| game(seed))) {
            if crate::check::check(&text, None).rules.is_some() {
                with_model(&text, |model| visit(model, seed, &text));
            }
        }
    }
}

/// One with effects, on any kind of board.
fn game(seed: u64) -> String {
    let topology = [Topology::Plain, Topology::Fenced, Topology::Wrapped][seed as usize % 3];
    random_game(&mut fastrand::Rng::with_seed(seed), topology, true)
}

#[test]
fn the_stage_follows_every_move_to_its_end_state() {
    let mut effects = 0;
    for text in (0..150).map(game) {
        with_model(&text, |model| {
            let mut position = Position::new(model);
            for state in reachable(model, 8) {
                position.load(&state);
                for (played, end) in position.successors(|_, _| {}) {
                    let (step, mut stage) =
                        (Step::to(model, played, &end), Stage::new(model, &state));
                    stage.play(&step, |stage, act| {
                        effects += usize::from(act.is_effect);
                        for Passage { from, to, by, .. } in &act.passages {
                            let Some((from, to)) = from.zip(*to) else { continue };
                            assert_eq!(
                                model.geometry().beyond(from.anchor, *by),
                                Some(to.anchor),
                                "{text}"
                            );
                        }
                        words::act(stage, act);
                    });
                    let mut pieces: Vec<_> = stage.pieces().map(|piece| piece.2).collect();
                    pieces.sort_unstable();
                    let reached = Stage::new(model, &end);
                    assert_eq!(pieces, end.pieces[..], "{text}");
                    assert_eq!(
                        (stage.values, stage.trail),
                        (reached.values, reached.trail),
                        "{text}"
                    );
                }
            }
        });
    }
    assert!(effects > 200, "only {effects} effects");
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
            (Json::begin(&mut line, None), Text::begin(&mut words, model, None, None, look));
        let mut album = Album::new(model, None).unwrap();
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
        let exhibits = [album.exhibit(None, Some(&outcome.verdict)).unwrap()];
        roxmltree::Document::parse(&strip(&exhibits)).expect(source);
        assert_eq!(page(&exhibits, 0).matches("<section").count(), solutions.len().max(1));
        assert_eq!(
            all_moves(model, source, look).matches("A move is").count(),
            words::statements(model.logic).count()
        );
        let (drawn, _) = tree(model, None, 2, &Budget::new(&Cap(100), false), look).unwrap();
        assert!(drawn.contains("branch"), "{source}");
    });
    assert!(with_moves > 15, "only {with_moves} puzzles had a solution with moves");
}
