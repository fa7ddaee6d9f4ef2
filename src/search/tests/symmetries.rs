//! Which symmetries are proved of a model.

use super::with_model;
use crate::model::Symmetries;

/// How many map moves to moves, and how many of those keep the starts.
fn sizes(text: &str) -> (usize, usize) {
    let all = with_model(text, Symmetries::of).unwrap();
    (all.0.len(), all.of_solutions().count())
}

#[test]
fn the_library_has_the_symmetries_that_one_can_see() {
    assert_eq!(sizes(include_str!("../../../puzzles/queens.puzzle")), (8, 8));
    assert_eq!(sizes(include_str!("../../../puzzles/pentominoes.puzzle")), (4, 4));
    assert_eq!(sizes(include_str!("../../../puzzles/peg-solitaire.puzzle")), (8, 8));
    assert_eq!(sizes(include_str!("../../../puzzles/knights-tour.puzzle")), (8, 8));
    assert_eq!(sizes(include_str!("../../../puzzles/klotski.puzzle")), (2, 2));
    assert_eq!(sizes(include_str!("../../../puzzles/rook-paths.puzzle")), (2, 2));
    assert_eq!(sizes(include_str!("../../../puzzles/lights-out.puzzle")), (8, 8));
    assert_eq!(sizes(include_str!("../../../puzzles/word-search.puzzle")), (1, 1));
    assert_eq!(sizes(include_str!("../../../puzzles/sudoku.puzzle")), (1, 1));
}

#[test]
fn any_lopsided_rule_takes_symmetries_away() {
    let base = "grid 3 by 3 piece p at (0, 0) goal p == (1, 1)";
    assert_eq!(sizes(&format!("{base} move p step orthogonal")), (8, 2));
    assert_eq!(sizes(&format!("{base} move p step right, down")), (2, 2));
    assert_eq!(
        sizes(&format!("{base} move p step horizontal cost 2 move p step vertical")),
        (4, 1)
    );
    assert_eq!(sizes(&format!("{base} move p step orthogonal wall (0, 1)")), (2, 1));
    assert_eq!(
        sizes(&format!("{base} move p step orthogonal prune first(free) == (0, 0)")),
        (1, 1)
    );
    assert_eq!(
        sizes(&format!("{base} move p step orthogonal prune shift(p, 0, 1) == none")),
        (2, 1)
    );
    assert_eq!(sizes(&format!("{base} move p wander up, left move p wander down, right")), (4, 2));
}
