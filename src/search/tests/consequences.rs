//! What effects do, in cases that were worked out from the rules and not by running them.

use super::{rules, with_model};
use crate::model::{Compiler, Model, Position, Refusal, State};

const PIECES: &str = "wall '#' piece a at each 'a' piece b at each 'b' piece w at groups 'w' \
    piece v at groups 'v' piece t[k in [1, 2, 4, 8]] at each drawn(k) var n in 0..9 = 0 goal true";

/// The rows of a state, and then `n` unless it is 0.
fn drawing(model: &Model, state: &State) -> String {
    let mut cells: Vec<_> = (0..model.size().area())
        .map(|cell| if model.board.glyph(cell) == "#" { "#" } else { "." })
        .collect();
    for &piece in &state.pieces {
        let kind = &model.logic.kinds[model.kind(piece)];
        let mark = kind.member.as_ref().unwrap_or(&kind.name);
        model.cells(piece).for_each(|cell| cells[cell as usize] = mark);
    }
    let rows: Vec<_> = cells.chunks(model.size().width as usize).map(<[_]>::concat).collect();
    let n = state.vars.numbers[0];
    format!("{}{}", rows.join("/"), if n == 0 { String::new() } else { format!(" {n}") })
}

/// What becomes of each candidate from the start, given a grid and some rules.
fn outcomes(text: &str) -> Vec<Result<String, Refusal>> {
    let text = format!("{PIECES}\n{text}");
    let outcomes = with_model(&text, |model| {
        let mut position = Position::new(model);
        position.start(model.pieces).unwrap();
        let (start, candidates) = (position.state(), position.candidates());
        let play = |mut candidate| {
            let drawn = position.play(&mut candidate).map(|undo| {
                let drawn = drawing(model, &position.state());
                position.take_back(&candidate, undo);
                drawn
            });
            assert_eq!(position.state(), start);
            drawn
        };
        candidates.into_iter().map(play).collect()
    });
    outcomes.unwrap_or_else(|| panic!("{}\n{text}", fault_of(&text)))
}

/// The state after each move from the start.
pub fn after_each(text: &str) -> Vec<String> {
    outcomes(text).into_iter().flatten().collect()
}

/// The code of the first mistake that compiling finds.
pub fn fault_of(text: &str) -> String {
    let rules = rules(text);
    let mut compiler = Compiler::new(&rules, &rules.own, &[]);
    let board = compiler.own_board().unwrap();
    compiler.compile(&board).err().expect("it does not compile")[0].code.to_string()
}

fn outcome(board: &str, rules: &str) -> Result<String, Refusal> {
    let mut all = outcomes(&format!("grid \"\"\"\n{}\n\"\"\" {rules}", board.replace('/', "\n")));
    assert_eq!(all.len(), 1, "{rules}");
    all.remove(0)
}

#[track_caller]
fn assert_gives(board: &str, effects: &str, expected: &str) {
    assert_eq!(outcome(board, &format!("move go: {effects}")), Ok(expected.to_owned()));
}

#[track_caller]
fn assert_refused(board: &str, effects: &str, refusal: Refusal) {
    assert_eq!(outcome(board, &format!("move go: {effects}")), Err(refusal));
}

#[test]
fn matches_are_found_and_judged_before_any_is_applied() {
    assert_gives("b.b..", "every b step right", ".b.b.");
    assert_gives("bbb.b", "every [b] -> [_] when from meets near(b)", "....b");
    assert_gives("b#.b", "every b step left, right when to meets free", "b#b.");
    // A jump or a picture needs its cells to be free already.
    assert_gives("bb.", "every b jump shift(from, right)", "b.b");
    assert_gives("bb.", "every [b _] -> [_ b] toward right", "b.b");
    assert_gives("b..a.b..", "every b step right when ahead meets free - near(a)", "b..a..b.");
}

#[test]
fn matches_are_ordered_by_binding_then_direction_then_front_then_cells() {
    assert_gives("1.2", "every t[k] step horizontal for k in [2, 1]", "12.");
    assert_gives("1.2", "every t[k] step horizontal for k in [1, 2]", ".12");
    assert_gives("1.2", "every t step right, left", ".12");
    assert_gives("1.2", "every t step horizontal", "12.");
    assert_gives("222", "every [t[k] t[k]] -> [_ t[2 * k]] toward right for k in [2]", "2.4");
    assert_gives("222", "every [t[k] t[k]] -> [_ t[2 * k]] toward left for k in [2]", "4.2");
    assert_gives("2/2/2", "every [t[2] t[2]] -> [_ t[4]] toward down", "2/./4");
    assert_gives("222", "every [t[2] t[2]] -> [_ t[4]] fixed", ".42");
    assert_gives(".12..", "every t jump everywhere", "1..2.");
    assert_gives(".ww./...v/...v", "every w, v step lengthwise", "ww.v/...v/....");
}

#[test]
fn a_match_that_shares_a_piece_or_a_landing_is_dropped_for_good() {
    assert_gives(".b.", "every b step left, right", "b..");
    // The step to the left is kept by the third rule, and only then blocked by the fourth.
    assert_refused("ab.", "every b step left, right", Refusal::Unchanged);
    assert_gives("a.b/.v./.v.", "every a, b, v step up, right", "avb/.v./...");
    assert_gives("2222", "every [t t] -> [_ t[8]] toward right", ".8.8");
}

#[test]
fn a_piece_follows_one_that_leaves_and_waits_for_one_that_stays() {
    assert_gives("a/b/b/.", "every a, b step down", "./a/b/b");
    assert_gives("abb#b.", "every a, b step right", "abb#.b");
    assert_gives("bba.b.", "every b step right", "bba..b");
    assert_gives("12", "every t step horizontal", "21");
    // `w` rests on the wall by one cell, and holds up all that lies on it.
    assert_gives("b.b/ww./.#./...", "every b, w step down", "b../wwb/.#./...");
    // Two pieces that hook into each other fall together.
    assert_gives("ww./wvv/ww./...", "every w, v step down", ".../ww./wvv/ww.");
    assert_refused("ww./wvv/ww#/...", "every w, v step down", Refusal::Unchanged);
}

#[test]
fn the_set_of_an_every_runs_once_on_the_unions_and_the_state_before() {
    assert_gives("bb.b.", "every b step right set n = n + 1", ".bb.b 1");
    assert_gives("bb.b.", "every b step right set n = count(from | to)", ".bb.b 5");
    assert_gives("bb.b.", "every b step right set n = count(entered)", ".bb.b 3");
    assert_gives("bb.b.", "every b step right set n = count(ahead)", ".bb.b 2");
    assert_gives("bb.b.", "every b step right set n = count(b & to)", ".bb.b 1");
    assert_refused("b#", "every b step right set n = 1", Refusal::Unchanged);
    assert_refused("b.", "every b step right set n = n - 1", Refusal::OutOfRange(0));
}

#[test]
fn later_effects_see_the_action_and_what_has_moved() {
    let rules = "a step right then every b step right";
    assert_gives("a.b..", &format!("{rules} then set n = column_of(to)"), ".a.b. 1");
    assert_gives("a.b.b", &format!("{rules} then every [b] -> [_] when from in moved"), ".a..b");
    assert_gives(
        "a.b..",
        &format!("{rules} then every b step right then set n = count(moved)"),
        ".a..b 2",
    );
    assert_gives("a.b..", &format!("{rules} then set n = count(trail)"), ".a.b. 4");
    assert_gives("ab", "[a b] -> [a b] fixed then set n = count(moved)", "ab 2");
    assert_gives("ab", "every [b] -> [b] then set n = 1 + count(moved)", "ab 1");
    assert_refused("a.b..", &format!("{rules} then prune b == (0, 3)"), Refusal::Cancelled);
    assert_refused("a.", "a step right then every a step left", Refusal::Unchanged);
    let held = "move go for s in [near(a)]: a step right then every [_] -> [b] when to in s";
    assert_eq!(outcome(".a..", held), Ok("b.a.".to_owned()));
    let last = "move a step right then set n = 2 after set n = n * 3 prune n == 2";
    assert_eq!(outcome("a.", last), Ok(".a 6".to_owned()));
}

#[test]
fn a_repeat_does_the_first_effect_that_acts() {
    assert_gives("b.b...", "repeat { every b step right }", "....bb");
    assert_gives("b.b...", "repeat 2 { every b step right }", "..b.b.");
    assert_gives(
        "b../.#./...",
        "repeat { every b step down else every b step right }",
        ".../.#./..b",
    );
    assert_gives("b...", "repeat 5 { every b step right else set n = n + 1 }", "...b 2");
    assert_refused(
        "b...",
        "repeat { prune b == (0, 2) else every b step right }",
        Refusal::Cancelled,
    );
    assert_refused("b", "repeat { set n = n + 1 }", Refusal::OutOfRange(0));
}

#[test]
fn a_repeat_that_ends_as_it_began_changes_nothing() {
    let there_and_back = "repeat 2 { every b step right else every b step left }";
    assert_refused("b.", there_and_back, Refusal::Unchanged);
    assert_gives(
        "b.",
        &format!("{there_and_back} then set n = count(trail) + count(moved)"),
        "b. 1",
    );
    assert_gives("b.", &format!("repeat {{ {there_and_back} else set n = 3 }}"), "b. 3");
}

#[test]
fn a_repeat_that_goes_round_is_endless_or_is_cut_short() {
    assert_refused("b.", "repeat { every b step right else every b step left }", Refusal::Endless);
    let lasso = "{ set n = if n == 9 then 3 else n + 1 }";
    assert_refused("b", &format!("repeat {lasso}"), Refusal::Endless);
    for most in (1..40).chain([1_000_000_000_000, i64::MAX]) {
        let n = if most < 3 { most } else { 3 + (most - 3) % 7 };
        assert_gives("b", &format!("repeat {most} {lasso}"), &format!("b {n}"));
    }
    // The pieces recur, but `moved` has grown, and that ends it.
    let once = "repeat { every b step right when moved == none else every b step left }";
    assert_gives("b.", &format!("{once} then set n = 1"), "b. 1");
}

#[test]
fn a_long_move_is_told_in_little_memory() {
    let text = "grid 1 by 3 piece b at (0, 0) var n in 0..150000 = 0 goal true \
        move go: repeat { set n = min(n + 1, 150000) else every b step right }";
    with_model(text, |model| {
        let mut position = Position::new(model);
        position.start(model.pieces).unwrap();
        let (played, after) = position.successors(|_, _| {}).remove(0);
        assert_eq!((after.vars.numbers[0], after.pieces[0].anchor), (150_000, 2));
        assert!(played.consequences.len() < 110_000);
        assert_eq!(played.net_change()[1], after.pieces);
        let values = crate::search::Step::to(model, played, &after).final_values(model);
        assert_eq!(values, [(0, crate::model::Value::Number(150_000))]);
    })
    .unwrap();
}

#[test]
fn effects_keep_to_the_rules_on_shapes() {
    let text = "grid 1 by 3 piece w at (0, 0) | (0, 1) move go: every w jump free goal true";
    assert_eq!(fault_of(text), "large-jumper");
    assert_gives("bb.", "every [b b] -> [w w] fixed then every w step right", ".ww");
    let text = "grid 6 by 6 piece t[k in 0..35] at (k / 6, k % 6) goal true \
        move [t t t t t] -> [_ _ _ _ _]";
    assert_eq!(fault_of(text), "too-large");
}
