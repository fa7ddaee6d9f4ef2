//! The library's puzzles, damaged or respaced at random.

use fastrand::Rng;

use super::{check, library, meaning};
use crate::diagnostic::{Origin, Span};
use crate::syntax::format;
use crate::syntax::tokens::{Class, Token, tokens};

fn tokens_of(text: &str) -> Vec<Token<'_>> {
    tokens(text, Span::new(Origin::Rules, 0..text.len())).collect()
}

#[test]
fn damage_gives_rules_or_errors_in_users_words() {
    let (library, mut random) = (library(), Rng::with_seed(1));
    let odd = [
        "\"", "'", "\"\"\"", "“", "😀", "\r", "#", "{", "}", "[[", "=", "!", "\u{0}", "level", "_",
        "",
    ];
    for _ in 0..1500 {
        let [source, other] = [(); 2].map(|()| &library[random.usize(..library.len())]);
        let mut parts: Vec<&str> =
            tokens_of(source).iter().flat_map(|token| [token.gap, token.text]).collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..parts.len());
            match random.u8(..8) {
                0 => parts.truncate(at + 1),
                1..4 => parts[at] = random.choice(odd).unwrap(),
                _ => parts[at] = random.choice(tokens_of(other)).unwrap().text,
            }
        }
        let text = parts.concat();
        let checked = check(&text, None);
        assert_eq!(
            checked.rules.is_none(),
            checked.diagnostics.iter().any(crate::diagnostic::Diagnostic::is_error),
            "{text}"
        );
        for diagnostic in &checked.diagnostics {
            let spans = diagnostic
                .labels
                .iter()
                .map(|label| label.span)
                .chain(diagnostic.fix.iter().map(|fix| fix.span));
            assert!(
                spans.clone().count() > 0
                    && spans.clone().all(|span| text.get(span.bytes()).is_some()),
                "{text}"
            );
            assert!(
                !["kw_", "something else"].iter().any(|raw| diagnostic.message.contains(raw)),
                "{diagnostic:?}\n{text}"
            );
        }
        if let Ok(formatted) = format(&text) {
            assert_eq!(meaning(&formatted), meaning(&text), "{text}");
        }
    }
}

/// The same tokens with other space and comments between them, and other space inside drawings.
fn respaced(text: &str, random: &mut Rng) -> String {
    let gaps =
        [" ", "   ", "\t", "\u{a0}", "\n", "\r\n", "\r", "\n\n\n ", " # é {\n", "\n  #'\"  \n\n"];
    let mut respaced = String::new();
    for token in tokens_of(text) {
        respaced += token.gap;
        // A picture has no space before the bracket of a member.
        if random.u8(..6) == 0 && (token.text != "[" || !token.gap.is_empty()) {
            respaced += random.choice(gaps).unwrap();
        }
        let indent =
            random.choice(["\n", "\n   ", "\n\t", "\r\n", " \n", "\n\u{301}", "\n \n"]).unwrap();
        let drawing = token
            .text
            .replacen('\n', indent, random.choice([1, 2, 99, 99]).unwrap())
            .replace(',', " ,");
        respaced += if token.class == Class::Drawing { &drawing } else { token.text };
    }
    respaced
}

#[test]
fn formatting_keeps_comments_and_meaning_and_is_idempotent() {
    let comments = |text: &str| -> Vec<String> {
        let comments = tokens_of(text).into_iter().filter(|token| token.class == Class::Comment);
        comments.map(|token| token.text.trim_end().to_owned()).collect()
    };
    let (mut random, mut sound) = (Rng::with_seed(2), 0);
    for source in library().iter().cycle().take(500) {
        let text = respaced(source, &mut random);
        let formatted = format(&text).unwrap();
        assert_eq!(format(&formatted).unwrap(), formatted, "{text:?}");
        assert_eq!(comments(&formatted), comments(&text), "{text:?}");
        let before = meaning(&text);
        assert_eq!(meaning(&formatted), before, "{text:?}");
        sound += usize::from(before.is_some());
    }
    assert!(sound > 300, "{sound}");
}

#[test]
fn the_layout_is_fixed() {
    let text = "\n\n#top\npuzzle\t\"T\" grid \"\"\"\nab\ncd\n   \"\"\"\n\n\n\nparam n=-1#why\nparam words=[\n\"a\" ,\n]\n\
        piece a[ i in 1 .. 2 ]anywhere\nmove go:[b _\n_ _]->[_ b/_ _]\nwhen f( n,1 )>0\nprune x:  true#one\nprune long:false#two\n\
        level\"A\"  {find any}level \"BB\"{ }level\"C\"\n{\n\ngrid[[1,2] ,[ 3,4, ]] find any\n#last\n\n}";
    insta::assert_snapshot!(format(text).unwrap());
}

#[test]
fn effects_are_indented_by_their_braces() {
    let text = "move go for d in orthogonal if t [1] [0]>0:every[a[2*n] _\n_ _]->[_ _/_ _]toward-d\nthen repeat 2\n{\n\
        every a step(0,1)\nwhen groups (a)==[x for x in rows]\nelse repeat{\n#why\nprune true}else set v=1\n#last\n}\n\
        after repeat{prune true}level\"A\"{grid wrapped[[1,2]]}";
    insta::assert_snapshot!(format(text).unwrap());
}

#[test]
fn parts_are_lined_up_only_where_their_author_began_to() {
    let ragged = "let a = 1\nlet long = 2\nlet mid = 3\n";
    assert_eq!(format(ragged).unwrap(), ragged);
    let lined_up = "let a    = 1\nlet long = 2\nlet mid  = 3\n";
    assert_eq!(format(&ragged.replace("a =", "a  =")).unwrap(), lined_up);
}
