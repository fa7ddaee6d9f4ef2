//! Input that is very deep, very long, or grows when its `let`s are written out.

use super::{codes, file};

const CLEAN: [&str; 0] = [];

/// Runs with the stack that a program's main thread usually has.
fn codes_of(statements: &str) -> Vec<&'static str> {
    let text = file(statements);
    std::thread::Builder::new()
        .stack_size(8 << 20)
        .spawn(move || codes(&text))
        .unwrap()
        .join()
        .unwrap()
}

#[test]
fn nesting_stops_at_200() {
    for (open, inner, close) in [
        ("(", "true", ")"),
        ("not ", "true", ""),
        ("- ", "1 < 0", ""),
        ("true == not ", "true", ""),
        ("if true then ", "true", " else true"),
        ("if true then true else ", "true", ""),
        ("all _r in rows: ", "true", ""),
    ] {
        let nested =
            |depth| codes_of(&format!("goal {}{inner}{}", open.repeat(depth), close.repeat(depth)));
        assert_eq!(nested(200), CLEAN, "{open}");
        assert_eq!(nested(201), ["too-deep"], "{open}");
        assert_eq!(nested(100_000), ["too-deep"], "{open}");
    }
}

#[test]
fn effects_lists_and_unreserved_quantifiers_nest_no_deeper() {
    for (head, open, inner, close, deepest) in [
        ("goal true move go: ", "repeat { prune true else ", "prune true", " }", 200),
        ("find most ", "max _r in rows: ", "1", "", 200),
        ("find most ", "min after in [1] if after > 0: ", "1", "", 199),
        ("let _l = ", "[", "1", "]", 32),
    ] {
        let nested = |depth| {
            codes_of(&format!("{head}{}{inner}{}", open.repeat(depth), close.repeat(depth)))
        };
        assert_eq!(nested(deepest), CLEAN, "{open}");
        assert_eq!(nested(deepest + 1), ["too-deep"], "{open}");
        assert_eq!(nested(20_000), ["too-deep"], "{open}");
    }
    assert_eq!(codes_of(&format!("goal rows{}", "[0]".repeat(20_000))), ["wrong-type"]);
    let size =
        format!("level \"A\" {{ grid wrapped[{}1{}] by 1 }}", "(".repeat(300), ")".repeat(300));
    assert_eq!(codes_of(&size), ["too-deep"]);
}

#[test]
fn what_looks_like_rows_of_a_grid_hides_no_nesting() {
    let text = format!("goal [[{}1{}]]", "(".repeat(300), ")".repeat(300));
    assert_eq!(codes_of(&text), ["too-deep"]);
}

#[test]
fn long_is_not_deep() {
    for (first, more) in [
        ("true", " and not (false)"),
        ("0 < 1", " - -1"),
        ("none == hero", " | 'a'"),
        ("1 in [1", ", if true then 1 else 2"),
    ] {
        let close = if first.contains('[') { "]" } else { "" };
        assert_eq!(codes_of(&format!("goal {first}{}{close}", more.repeat(3000))), CLEAN, "{more}");
    }
    assert_eq!(codes_of(&format!("goal length(\"{}\") > 0", "é".repeat(200_000))), CLEAN);
}

fn definitions(count: usize, define: impl Fn(usize) -> String) -> String {
    (0..count).map(define).collect::<Vec<_>>().join("\n")
}

#[test]
fn depth_through_definitions_is_bounded() {
    let forwards =
        definitions(1500, |n| format!("let a{n} = a{}", n + 1)) + "\nlet a1500 = true goal a0";
    let backwards =
        definitions(1500, |n| format!("let a{} = a{n}", n + 1)) + "\nlet a0 = true goal a1500";
    let calls = definitions(1500, |n| format!("let f{n}(x) = f{}(x)", n + 1))
        + "\nlet f1500(x) = x goal f0(true)";
    let variables = format!("goal all {}: true", vec!["_r in rows"; 1500].join(", "));
    let product = format!("goal 0 < 1{}", " * 1".repeat(1500));
    for statements in [forwards, backwards, calls, variables, product] {
        assert_eq!(codes_of(&statements), ["too-deep"], "{}", &statements[..40]);
    }
}

#[test]
fn doubling_definitions_are_refused() {
    let lets = definitions(80, |n| format!("let a{} = a{n} + a{n}", n + 1))
        + "\nlet a0 = count(hero) goal a80 > 0";
    let calls = definitions(80, |n| format!("let f{}(x) = f{n}(x) + f{n}(x)", n + 1))
        + "\nlet f0(x) = x goal f80(1) > 0";
    for statements in [lets, calls] {
        assert_eq!(codes_of(&statements), ["too-large"]);
    }
}
