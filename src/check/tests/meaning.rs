//! What files without mistakes come to.

use super::{check, codes, file, library, meaning, rules};
use crate::board::Offset;
use crate::check::expr::{Expr, Node, Uses};
use crate::check::rules::{Action, Query};

/// Operations with their operands in brackets.
fn outline(expr: &Expr) -> String {
    match &expr.node {
        Node::Number(number) => number.to_string(),
        Node::Apply(operation, operands) if !operands.is_empty() => {
            format!("{operation:?}({})", operands.iter().map(outline).collect::<Vec<_>>().join(" "))
        }
        _ => "_".to_owned(),
    }
}

#[test]
fn the_library_sets_off_nothing() {
    for text in library() {
        assert_eq!(check(&text, None).diagnostics, [], "{text}");
    }
}

#[test]
fn operators_bind_as_documented() {
    for (goal, expected) in [
        ("not 1 < 2 and true or false", "Or(And(Not(Less(1 2)) _) _)"),
        (
            "1 - 2 - 3 * -4 % 5 == 0",
            "Equal(Add(1 Negate(2) Negate(Remainder(Multiply(3 -4) 5))) 0)",
        ),
        ("1 - (2 - 3) in 0..1 + 2", "Member(Add(1 Negate(Add(2 Negate(3)))) Range(0 Add(1 2)))"),
        (
            "hero - edge & hero | edge ^ 'a'..'b' in edge",
            "Subset(Xor(Union(Intersection(Difference(_ _) _) _) _) _)",
        ),
        ("1 == if true then 2 else 3 + 4", "Equal(1 If(_ 2 Add(3 4)))"),
        ("-9223372036854775808 < 0", "Less(-9223372036854775808 0)"),
    ] {
        assert_eq!(outline(&rules(&file(&format!("goal {goal}"))).goals[0].condition), expected);
    }
}

#[test]
fn prune_splits_at_its_outermost_ors_only() {
    let text = file(
        "let both = true or false\nprune both or (revisit # why\n or both) or any r in rows: r == hero or both",
    );
    let names: Vec<_> = rules(&text).prunes.into_iter().map(|prune| prune.name).collect();
    assert_eq!(names, ["both", "(revisit or both)", "any r in rows: r == hero or both"]);
}

#[test]
fn a_variable_is_mentioned_only_inside_its_scope() {
    let goal = &rules(&file("let f(x) = x meets hero\ngoal all r in rows: f(r) and f(edge)")).goals
        [0]
    .condition;
    let calls = goal.parts()[1].parts();
    let bound = [goal, calls[0], calls[1]].map(|expr| expr.uses.contains(Uses::BOUND));
    assert_eq!(bound, [false, true, false]);
}

#[test]
fn a_given_query_replaces_that_of_every_level() {
    let rules =
        check(&file("find count\nlevel \"A\" { find all }"), Some("least 1")).rules.unwrap();
    assert!(matches!(
        (&rules.own.query, &rules.levels[0].query),
        (Query::Least(_), Query::Least(_))
    ));
}

#[test]
fn drawings_and_pictures_may_have_a_row_a_line() {
    let rules = rules(&file(
        "piece l shape \"\"\"\n\t.😀\n\t##\n\"\"\" anywhere\nmove [hero # a/b\n_] -> [_ / hero]\ngoal true",
    ));
    assert_eq!(
        rules.pieces[1].drawing,
        Some([(0, 1), (1, 0), (1, 1)].map(|(row, column)| Offset::new(row, column)).to_vec())
    );
    assert!(matches!(&rules.moves[0].action, Action::Picture { before, .. } if before.len() == 2));
}

#[test]
fn keywords_that_are_not_reserved_and_built_ins_can_be_names() {
    let text =
        "param exact = 2 grid exact by exact let count = 'a' piece step at count piece at at (0, 1)
        move up: step, at step up goal step == (0, 0) let ingoal = true goal ingoal";
    assert_eq!(codes(text), [""; 0]);
}

#[test]
fn a_file_means_the_same_however_it_is_saved() {
    for text in library() {
        assert_eq!(meaning(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), meaning(&text));
    }
    let clean = file("param 낱말 = \"café\"\nlet clé = 'é'\ngoal glyph(clé) == 낱말");
    let saved = file(
        "param\u{a0}낱말\u{3000}= \"cafe\u{301}\"\rlet cle\u{301} = 'e\u{301}'\ngoal glyph(clé) == 낱말",
    );
    assert!(meaning(&clean).is_some() && meaning(&saved) == meaning(&clean));
}
