//! One small mistake for each line of `mistakes.txt`, in which `⏎` is a line end.

use std::fmt::Write;

use super::{check, codes, file};
use crate::diagnostic::{Origin, Sources, render};

fn mistakes() -> impl Iterator<Item = String> {
    include_str!("mistakes.txt").lines().map(|line| line.replace('⏎', "\n"))
}

#[test]
fn each_mistake_is_explained() {
    let mut shown = String::new();
    for mistake in mistakes() {
        let text = file(&mistake);
        let diagnostics = check(&text, None).diagnostics;
        assert!(!diagnostics.is_empty(), "{mistake}");
        writeln!(shown, "{mistake}").unwrap();
        for diagnostic in &diagnostics {
            shown += &render(diagnostic, &Sources::rules("test.puzzle", &text), false);
        }
        shown.push('\n');
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn a_fix_mends_its_mistake() {
    let mut fixed = 0;
    for mut text in mistakes().map(|mistake| file(&mistake)) {
        if let [only] = &check(&text, None).diagnostics[..]
            && let Some(fix) = &only.fix
        {
            text.replace_range(fix.span.bytes(), &fix.replacement);
            assert_eq!(
                codes(&text).into_iter().find(|code| *code != "unused-name"),
                None,
                "{text}"
            );
            fixed += 1;
        }
    }
    assert!(fixed > 30, "{fixed}");
}

#[test]
fn the_first_twenty_mistakes_are_shown() {
    for line in ["goal 1\n", "goal 1 = 1\n"] {
        let text = file(&line.repeat(500));
        let starts =
            check(&text, None).diagnostics.into_iter().map(|mistake| mistake.labels[0].span.start);
        let lines: Vec<usize> = starts.map(|start| text[..start].lines().count()).collect();
        assert_eq!(lines, (3..23).collect::<Vec<_>>());
    }
}

#[test]
fn a_mistake_in_a_given_query_points_into_it() {
    for (query, code, at) in [
        ("", "unfinished", 0),
        ("cuont", "unknown-keyword", 0),
        ("most hreo", "unknown-name", 5),
        ("any any", "unexpected", 4),
    ] {
        let checked = check(&file(""), Some(query));
        let [only] = &checked.diagnostics[..] else { panic!("{query}") };
        let span = only.labels[0].span;
        assert_eq!((only.code, span.origin, span.start), (code, Origin::Query, at));
        assert!(checked.rules.is_none());
    }
}
