//! Marks, layers, links and files of levels.

use super::{codes, file, rules};
use crate::check::check_with_levels;
use crate::diagnostic::Origin;
use crate::model::Compiler;
use crate::syntax::format;

#[test]
fn the_words_may_name_marks_and_layers() {
    for word in ["mark", "layer", "on", "unique", "rectangle", "loop", "ends", "links"] {
        for declaration in [format!("mark {word} on board"), format!("layer {word}")] {
            let text =
                file(&format!("{declaration} goal {word}({word}) == 1 and {word}[1] in {word}"));
            assert!(codes(&text).is_empty(), "{text}");
        }
    }
}

#[test]
fn value_is_warned_of_only_where_it_seems_to_be_meant_for_what_is_placed() {
    for (statements, is_warned) in [
        ("grid [[1]] mark d in 1..9 on board goal value(d & row(0)) == 3", true),
        ("grid [[1]] mark d in 1..9 on board let f(s) = value(s) goal f(d[2]) == 3", true),
        ("grid [[1]] piece d[n in 1..9] anywhere let own = d goal value(own) == 3", true),
        ("grid 1 by 1 mark d on board goal value(d) == 3", true),
        ("grid 1 by 1 piece d anywhere goal value(d) == 3", true),
        ("grid [[1]] mark take on board find most value(take)", false),
        ("grid [[1]] piece take anywhere find most value(take)", false),
        ("grid [[1]] mark d in 1..9 on board goal all g in groups(d[1]): value(g) == 1", false),
        ("grid [[1]] mark d in 1..9 on board goal d(board) == value(board - d[1])", false),
    ] {
        assert_eq!(codes(statements) == ["value-of-placed"], is_warned, "{statements}");
    }
}

#[test]
fn a_level_keeps_the_layers_unless_it_has_another_grid() {
    let rules = rules(
        r#"grid 1 by 2 layer a [[1, 2]] layer b [[3, 4]] goal a == b
        level "Same" {} level "Redrawn" { layer b [[5, 6]] } level "Wiped" { layer a }
        level "Other" { layer b [[7, 8]] grid 1 by 2 }"#,
    );
    let first_glyphs = rules.levels.iter().map(|level| {
        let board = Compiler::new(&rules, level, &[]).own_board().unwrap();
        [0, 1].map(|layer| board.layer(layer).glyph(0).to_owned()).concat()
    });
    assert_eq!(first_glyphs.collect::<Vec<_>>(), ["13", "15", ".3", ".7"]);
}

#[test]
fn a_file_of_levels_is_checked_against_the_puzzle() {
    let text = r#"grid 1 by 1 param n = 1 layer a goal count(a) == n level "A" { param n = 2 }"#;
    let levels = r#"level "A" { param n = 3 } level "B" { grid [[1, 2]] layer a [[3, 4]] }"#;
    let found = check_with_levels(text, None, levels).rules.unwrap().levels;
    assert_eq!(found[0].params[0].1.span.bytes(), 22..23);
    assert!(found.len() == 2 && found[1].layers[0].is_some());
    for (levels, code) in [
        (r#"level "A" { param n = "x" }"#, "wrong-type"),
        (r#"level "A" { layer b }"#, "unknown-name"),
        (r#"level "A" { mark m on board }"#, "not-in-level"),
        (r#"level "A" {} goal true"#, "not-a-level"),
        (r#"level "A" { grid"#, "unbalanced"),
    ] {
        let checked = check_with_levels(text, None, levels);
        let mistake = checked.diagnostics.iter().find(|mistake| mistake.code == code);
        assert_ne!(mistake.unwrap().labels[0].span.origin, Origin::Rules, "{levels}");
        assert!(checked.rules.is_none());
    }
}

#[test]
fn marks_and_layers_are_laid_out() {
    let text = "mark  a  on board mark b in 1 .. 2 on links (board)layer c\"\"\"\nab\n\"\"\"layer d[[1,2]]\
        piece p shape rectangle anywhere goal b [1]==b and a (c)>0 find unique\nlevel\"L\"{layer d[[3,4]]}";
    let laid_out = "mark a         on board\nmark b in 1..2 on links(board)\nlayer c \"\"\"\n  ab\n\"\"\"\n\
        layer d [[1, 2]]\npiece p shape rectangle anywhere\ngoal b[1] == b and a(c) > 0\nfind unique\n\
        level \"L\" { layer d [[3, 4]] }\n";
    assert_eq!(format(text).unwrap(), laid_out);
}
