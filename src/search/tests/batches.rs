//! Boards of one size share one logic, and it gives each of them its own answer.

use super::{rules, search, seeds};
use crate::board::read::{self, Style};
use crate::diagnostic::{Origin, Span};
use crate::model::Compiler;
use crate::search::{Answer, Choice, Solver, Verdict};

/// Solves random boards of digits in turn and each alone, and counts the logics that the first took.
fn logics_for(statements: &str, last_row: &str) -> usize {
    let rules = rules(&format!("grid 3 by 3 {statements}"));
    let (mut compiler, mut solver) =
        (Compiler::new(&rules, &rules.own, &[]), Solver::new(Choice::Best));
    let mut ids = Vec::new();
    for seed in seeds(30) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut row = || (0..3).map(|_| random.char('1'..='4')).collect::<String>();
        let rows = [row(), row(), if last_row.is_empty() { row() } else { last_row.into() }];
        let text = rows.join("\n");
        let board =
            read::parse(&text, Style::Plain, Span::new(Origin::Board, 0..text.len())).unwrap();
        let mut alone = Compiler::new(&rules, &rules.own, &[]);
        let (model, own) = (compiler.compile(&board).unwrap(), alone.compile(&board).unwrap());
        let verdict = |model, solver| search(model, solver, u64::MAX, false).unwrap().0.verdict;
        let expected = verdict(&own, &mut Solver::new(Choice::Plain));
        assert_eq!(
            search(&model, &mut solver, u64::MAX, false).unwrap().0.verdict,
            expected,
            "{text}"
        );
        assert!(!model.logic.one_board_only);
        let costs = |model: &crate::model::Model| model.logic.moves[0].cost_range;
        assert_eq!(costs(&model), costs(&own), "{text}");
        ids.push(model.logic.id);
    }
    ids.dedup();
    ids.len()
}

#[test]
fn costs_by_value_are_compiled_again_only_when_their_bounds_change() {
    let walk = "piece p at (0, 0) move p step orthogonal cost value(to) goal p == (2, 2)";
    let cart = "piece p at (0, 0) var facing = right goal p == (2, 2)
        move go for d in orthogonal: p step d when d != -facing cost value(to) set facing = d";
    let pair = "piece p at (0, 0) piece q at (0, 1) move p, q step orthogonal cost value(to)
        goal p == (2, 2) and q == (2, 0)";
    for statements in [walk, cart, pair] {
        assert_eq!(logics_for(statements, "141"), 1, "{statements}");
        assert!(logics_for(statements, "") > 1, "{statements}");
    }
}

#[test]
fn the_likes_of_a_cell_are_found_on_each_board() {
    let flood = "var patch = reach((0, 0), drawn(glyph((0, 0)))) goal patch == everywhere
        move flood for colour in 1..4: set patch = reach(patch, drawn(colour))";
    assert_eq!(logics_for(flood, ""), 1);
}

#[test]
fn fences_that_follow_the_glyphs_are_found_on_each_board() {
    let maze = "wall borders('1', up) | borders('2', left) piece p at (0, 0)
        move p slide orthogonal until blocked goal ray(p, horizontal) meets (2, 2)";
    assert_eq!(logics_for(maze, ""), 1);
}

#[test]
fn boards_that_differ_in_a_layer_share_a_logic() {
    let rules = rules(
        r#"grid 1 by 3 layer hint mark m on board goal hint["x"] in m and m(board) == 2 find count
        level "One" { layer hint [["x", ".", "."]] } level "Two" { layer hint [["x", "y", "x"]] }"#,
    );
    let (mut compiler, mut solver) =
        (Compiler::new(&rules, &rules.own, &[]), Solver::new(Choice::Best));
    let mut ids = Vec::new();
    for (level, count) in [(&rules.own, 3u8), (&rules.levels[0], 2), (&rules.levels[1], 1)] {
        let board = Compiler::new(&rules, level, &[]).own_board().unwrap();
        let model = compiler.compile(&board).unwrap();
        let verdict = search(&model, &mut solver, u64::MAX, false).unwrap().0.verdict;
        assert_eq!(verdict, Verdict::Solved(Answer::Count { count: count.into(), cost: None }));
        ids.push(model.logic.id);
    }
    assert_eq!(ids, [ids[0]; 3]);
}
