//! Puzzles on which a memo or a sorting of the prune rules is easily wrong, with their answers.

use super::{assert_agrees, search, solve, with_model};
use crate::search::{Answer, Choice, Solver, Verdict};

fn assert_cost(text: &str, cost: Option<u64>) {
    let expected = cost.map_or(Verdict::Unsolvable, |cost| Verdict::Solved(Answer::Cost(cost)));
    assert_eq!(solve(text, Choice::Best).verdict, expected, "{text}");
    assert!(assert_agrees(text, 100_000).is_some());
}

#[test]
fn a_dead_end_that_has_used_up_the_ends_is_not_remembered() {
    let text = r#"grid """
          sbaaaaaaaaaaaaaa
          as#############a
          aaaaaaaaaaaaaaaa
        """
        wall '#' param words = ["sbaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaas", "zebra"]
        piece pen anywhere move pen step orthogonal
        prune revisit prune not prefix(spelled, words)
        goal spelled in words and pen in (0, 0) | (1, 0) find shortest"#;
    assert_cost(text, Some(34));
}

#[test]
fn a_prune_rule_with_its_move_folded_away_still_judges_each_move() {
    let pushing = r#"param strict = true grid [["@", ".", "~", ".", "x"]]
        piece player at '@' piece box at each '~'
        move player step orthogonal move [player box _] -> [_ player box]
        prune if strict then box meets '~' else to meets '~' goal box in 'x'"#;
    assert_cost(pushing, None);
    assert_cost(&pushing.replace(r#"["@", ".", "~""#, r#"[".", "@", "~""#), Some(2));
    let tiles = "param strict = true grid [[1, 2, 3], [4, 0, 5]]
        piece tile[n in 1..5] at drawn(n) move tile step orthogonal
        prune if strict then tile[1] meets (0, 0) else to meets (0, 0)
        goal all n in 1..5: tile[n] == ((n - 1) / 3, (n - 1) % 3)";
    assert_cost(tiles, None);
}

#[test]
fn a_slide_marks_a_cell_on_which_the_piece_may_not_rest() {
    let text = r#"grid [[7, 3, 1]] piece p at (0, 0) move p slide right prune revisit
        prune glyph(p) == "3" goal trail == board"#;
    assert_cost(text, Some(1));
}

/// Simplifying would often drop the move that these are about.
fn assert_generic_cost(text: &str, cost: u64) {
    let solver = &mut Solver::with_only(crate::generic::Generic::default());
    let (outcome, _) =
        with_model(text, |model| search(model, solver, u64::MAX, false)).unwrap().unwrap();
    assert_eq!(outcome.verdict, Verdict::Solved(Answer::Cost(cost)), "{text}");
}

#[test]
fn a_move_of_more_pieces_than_there_are_never_applies() {
    assert_generic_cost(
        "grid 4 by 3 piece a at (1, 1) piece b at groups (1, 2) | (2, 1) | (3, 1)
         move a slide orthogonal move a, b step (0, 2) clear (0, 1) symmetric
         move [a a / _ _] -> [_ _ / a a] goal (3, 2) in near(a)",
        3,
    );
}

#[test]
fn a_search_backwards_makes_no_more_pieces_than_a_state_has_room_for() {
    for side in 3..9 {
        let text = format!(
            "grid 2 by {side} piece a at (0, 0) piece b at (1, 0) move a, b step orthogonal
             move [a b] -> [_ b] fixed goal a == (0, width - 1) and b == (1, width - 1)"
        );
        assert_generic_cost(&text, 2 * (side - 1));
    }
}

#[test]
fn a_repeat_that_brings_its_pieces_back_leaves_no_trail() {
    let text = "grid 1 by 3 piece a at (0, 0) var n in 0..1 = 0
        move go: set n = 1 then repeat 2 { every a step right when from in (0, 0) else every a step left }
        goal n == 1 and count(trail) == 1";
    assert_cost(text, Some(1));
}
