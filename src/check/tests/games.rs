//! What directions, binders, effects, fences and kinds of board come to.

use super::{codes, file, rules};
use crate::board::{Offset, Topology};
use crate::check::expr::{Expr, Node, Operation, Quantifier, Scalar, Type, Uses};
use crate::check::rules::{Action, Effect, Grid, Heading, Move, Param};
use crate::check::setting;
use crate::check::types::{BORDERS, CELLS};
use crate::diagnostic::Origin;

const CLEAN: [&str; 0] = [];

fn goal(statements: &str) -> Expr {
    rules(&file(statements)).goals.remove(0).condition
}

fn only_move(statements: &str) -> Move {
    rules(&file(&format!("{statements} goal true"))).moves.remove(0)
}

#[test]
fn no_new_word_is_reserved() {
    for word in
        "after every repeat for toward union product min max fenced wrapped moved up_left fences mark layer on unique rectangle loop links ends"
            .split(' ')
    {
        let kind = format!(
            "piece {word} at (1, 1) move {word} step up move {word}: {word}, hero jump {word} move [{word} _] -> [_ {word}] goal {word} in {word}"
        );
        let family = format!("piece {word}[n in 1..2] anywhere move {word}[1] step up goal true");
        let variable = format!("goal all {word} in rows: {word} in board and {word} != none");
        for statements in [kind, family, variable] {
            assert_eq!(codes(&file(&statements)), CLEAN, "{statements}");
        }
    }
}

#[test]
fn a_kind_named_every_moves_unless_only_an_effect_can_be_read() {
    assert!(only_move("piece every at (1, 1) move every step up").effects.is_empty());
    let effects = only_move("piece step at (1, 1) move every step step up").effects;
    assert!(matches!(effects[..], [Effect::Every { .. }]));
    assert_eq!(
        only_move("piece step at (1, 1) let mark = edge move every step jump mark").effects.len(),
        1
    );
}

#[test]
fn wrapped_is_a_kind_of_board_unless_it_is_part_of_the_size() {
    for (text, topology) in [
        ("let wrapped(n) = n grid wrapped (2) by 3", Topology::Plain),
        ("let wrapped = [2] grid wrapped [0] by 3", Topology::Plain),
        ("let wrapped = 2 grid wrapped - 1 by 3", Topology::Plain),
        ("let wrapped = 2 grid wrapped by 3", Topology::Plain),
        ("grid wrapped 2 by 3 level \"A\" { grid 1 by 1 }", Topology::Wrapped),
        ("grid wrapped [[1]] level \"A\" { grid wrapped [['#']] }", Topology::Wrapped),
        ("grid wrapped exact \"\"\"\na b\n\"\"\"", Topology::Wrapped),
    ] {
        assert_eq!(rules(text).topology, topology, "{text}");
    }
}

#[test]
fn a_level_of_a_fenced_puzzle_is_read_as_fenced() {
    let drawing = "\"\"\"\n+-+-+\n|a|b|\n+-+-+\n\"\"\"";
    let level =
        rules(&format!("grid fenced {drawing} level \"A\" {{ grid {drawing} }}")).levels.remove(0);
    assert!(matches!(level.grid, Grid::Drawn { board, .. } if board.size().width == 2));
    assert_eq!(
        codes(&format!("grid fenced {drawing} level \"A\" {{ grid 2 by 2 }}")),
        ["not-on-this-board"]
    );
}

#[test]
fn a_direction_word_after_step_is_not_hidden() {
    let Action::Shift { directions, .. } =
        only_move("let left = right move hero step left, (left)").action
    else {
        panic!()
    };
    assert!(matches!(directions[..], [Heading::Named(Offset::LEFT), Heading::Computed(_)]));
}

#[test]
fn an_effect_takes_directions_in_the_order_of_their_list() {
    let effects = only_move("move go: every hero step orthogonal").effects;
    let [Effect::Every { action: Action::Shift { directions, .. }, .. }] = &effects[..] else {
        panic!()
    };
    let expected = [Offset::UP, Offset::RIGHT, Offset::DOWN, Offset::LEFT].map(Heading::Named);
    assert_eq!(format!("{directions:?}"), format!("{expected:?}"));
}

#[test]
fn clauses_before_then_are_the_actions_and_those_after_it_the_effects() {
    let short = only_move("var v = true move set v = false when v");
    assert!(matches!(short, Move { action: Action::Stay, when: None, .. }) && short.set.is_empty());
    assert!(matches!(short.effects[..], [Effect::Set { when: Some(_), .. }]));
    let long = only_move("var v = true move stay set v = false when v then prune moved != none");
    assert!(long.when.is_some() && long.set.len() == 1);
    assert!(matches!(&long.effects[..], [Effect::Prune(rule)] if rule.uses == Uses::MOVED));
}

#[test]
fn a_comprehension_joins_lists_of_one_item() {
    let goal = goal("goal [[a, b] for a in 1..2, b in 1..a if b > count(hero)] == [[]]");
    let outer = goal.parts()[0];
    assert_eq!((outer.ty, outer.uses), (Type::Nested(Some(Scalar::Number), 2), Uses::PIECES));
    let inner = outer.parts()[1];
    assert!(matches!(&inner.node, Node::Quantifier { quantifier: Quantifier::Join, binder, body }
        if binder.filter.is_some() && matches!(&body.node, Node::Apply(Operation::List, items) if items.len() == 1)));
    assert!(inner.uses.contains(Uses::BOUND));
}

#[test]
fn a_list_of_changing_length_has_only_its_listed_uses() {
    for list in [
        "pieces(hero)",
        "groups(free)",
        "[r for r in rows if r meets hero]",
        "[p for p in pieces(hero)]",
    ] {
        let codes =
            |usage: &str| codes(&file(&format!("let _same(x) = x let l = _same({list}) {usage}")));
        for allowed in [
            "goal count(l) > 0 and distinct(l) and hero in l and l != rows",
            "goal all inner in [l, rows], x in inner: x == hero",
            "goal [l][0] == [x for x in l] and l in [rows] + [l]",
        ] {
            assert_eq!(codes(allowed), CLEAN, "{list}: {allowed}");
        }
        for refused in [
            "goal l[0] == hero",
            "goal [l][0][0] == hero",
            "goal l + rows == rows",
            "goal all inner in [rows] + [l]: inner[0] == hero",
            "goal count(if true then l else rows) > 0",
            "move go for x in l: hero jump x goal true",
            "find count by l",
        ] {
            assert_eq!(codes(refused), ["changing-length"], "{list}: {refused}");
        }
    }
    assert_eq!(
        codes(&file("goal groups(edge)[0] == [r for r in rows if r != edge][count(hero)]")),
        CLEAN
    );
}

#[test]
fn none_takes_the_sort_of_what_it_meets() {
    fn has_cells(expr: &Expr) -> bool {
        let parts = match &expr.node {
            Node::Call { body, .. } => vec![&**body],
            _ => expr.parts(),
        };
        expr.ty.innermost() == Some(Scalar::Cells) || parts.into_iter().any(has_cells)
    }
    for condition in [
        "fences == none",
        "none in fences",
        "nothing | fences meets nothing",
        "(if true then none else fences) != none - none",
        "none in [fences, none] and fences in [none]",
        "both(none, fences) == both(none, none)",
    ] {
        let goal = goal(&format!("let nothing = none let both(a, b) = a | b goal {condition}"));
        assert!(!has_cells(&goal), "{condition}");
    }
}

#[test]
fn a_wall_takes_borders_if_it_mentions_them() {
    let rules = rules(&file("let rim = borders(board, up) wall (1, 1) wall rim"));
    let types = |walls: &[Expr]| walls.iter().map(|wall| wall.ty).collect::<Vec<_>>();
    assert_eq!((types(&rules.walls), types(&rules.fences)), (vec![CELLS], vec![BORDERS]));
}

#[test]
fn every_expression_of_a_move_and_its_effects_is_listed() {
    let text = file(
        "piece t[n in 1..9] anywhere var v = up goal v == up
        move go for _a in [1] if 2 > 0: [t[3] _] -> [_ t[4]] toward cw(v) then set v = down when 5 > 0
        after repeat 6 { prune 7 > 0 else every t[8] jump row(9) for _b in [10] when 11 > 0 set v = left }",
    );
    let rules = rules(&text);
    let listed: Vec<_> =
        rules.expressions_of_moves().iter().map(|expr| &text[expr.span.bytes()]).collect();
    assert_eq!(
        listed.join(", "),
        "[1], 2 > 0, 3, 4, cw(v), down, 5 > 0, 6, 7 > 0, [10], 8, row(9), 11 > 0, left"
    );
}

#[test]
fn a_setting_is_a_constant_of_its_params_type() {
    let params = rules(&file("param _t = [[], [1]] param _c = (9, 9) param _d = [up]")).params;
    let read =
        |param: &Param, text| setting(param, text, Origin::Query).err().map(|mistake| mistake.code);
    for (param, text, code) in [
        (0, "[[1, -2], []]", None),
        (0, "[]", None),
        (0, "[1]", Some("wrong-type")),
        (0, "[[width]]", Some("bad-setting")),
        (0, "[[1]", Some("unbalanced")),
        (0, "", Some("unfinished")),
        (1, "(0, 1)", None),
        (1, "'a'", Some("param-type")),
        (1, "hero", Some("unknown-name")),
        (2, "horizontal", None),
    ] {
        assert_eq!(read(&params[param], text), code, "{text}");
    }
}
