//! Refuses text that nests too deeply, before anything recurses into it.

use super::keywords::{OPENERS, QUANTIFIERS, SOFT_OPENERS, is_reserved};
use super::tokens::{Class, Token, tokens};
use crate::diagnostic::{Diagnostic, Span};

const MAX_NESTING: usize = 200;

/// Something that has begun and not ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Bracket,
    /// The body of a `repeat` or a level.
    Brace,
    /// An `if` before its `else`, or a quantifier before its `:`.
    Head,
    /// The last part of either, which reaches as far right as it can.
    Tail,
    Not,
    Minus,
}

const WITHIN_EFFECT: [Open; 5] = [Open::Bracket, Open::Head, Open::Tail, Open::Not, Open::Minus];

pub fn bound(text: &str, whole: Span) -> Result<(), Diagnostic> {
    // Each level takes one of these, so most files need no closer look.
    let marks = memchr::memchr3_iter(b'(', b'[', b'-', text.as_bytes()).count();
    let words = text.as_bytes().split(|byte| !byte.is_ascii_lowercase());
    let nests = |word: &&[u8]| {
        ["if", "not", "repeat"].iter().chain(&QUANTIFIERS).any(|it| it.as_bytes() == *word)
    };
    let words = words.filter(nests);
    if marks + words.count() <= MAX_NESTING {
        return Ok(());
    }
    let (mut open, mut after_operand) = (Vec::new(), false);
    let mut last_two = ["", ""];
    for token in tokens(text, whole).filter(|token| token.class != Class::Comment) {
        // Only the `in` of `min x in` shows that `min` is a quantifier.
        if token.text == "in"
            && QUANTIFIERS.contains(&last_two[0])
            && !is_reserved(last_two[0])
            && !is_reserved(last_two[1])
        {
            open.push(Open::Head);
        }
        // A word that binds a name looks like an operand, and that name may look like a statement.
        let is_bound = (last_two[1] == "for" || QUANTIFIERS.contains(&last_two[1]))
            && SOFT_OPENERS.contains(&token.text);
        follow(&mut open, token.text, after_operand && !is_bound);

        after_operand = ends_operand(&token);
        last_two = [last_two[1], token.text];
        if open.len() > MAX_NESTING {
            return Err(too_deep(token.span));
        }
    }
    Ok(())
}

pub fn too_deep(at: Span) -> Diagnostic {
    Diagnostic::error("too-deep", format!("this is nested more than {MAX_NESTING} levels deep"))
        .label(at, "too deep")
        .help("name some of the inner parts with `let`")
}

/// Whether a `-` after this token subtracts.
fn ends_operand(token: &Token) -> bool {
    match token.class {
        Class::Word => !is_reserved(token.text) || matches!(token.text, "true" | "false"),
        Class::Mark => matches!(token.text, ")" | "]"),
        _ => true,
    }
}

fn follow(open: &mut Vec<Open>, token: &str, after_operand: bool) {
    let mut close = |ended: &[Open]| while open.pop_if(|last| ended.contains(last)).is_some() {};
    match token {
        "(" | "[" => open.push(Open::Bracket),
        "{" => {
            close(&WITHIN_EFFECT);
            open.push(Open::Brace);
        }
        "}" => {
            close(&WITHIN_EFFECT);
            open.pop();
        }
        // After an operand it is the `if` of a binder, which opens nothing.
        "if" if after_operand => close(&[Open::Tail, Open::Not, Open::Minus]),
        "if" | "all" | "any" | "sum" => open.push(Open::Head),
        "not" => open.push(Open::Not),
        "-" if !after_operand => open.push(Open::Minus),
        ")" | "]" => {
            close(&[Open::Head, Open::Tail, Open::Not, Open::Minus]);
            open.pop();
        }
        "," | "then" => close(&[Open::Tail, Open::Not, Open::Minus]),
        ":" | "else" => {
            close(&[Open::Tail, Open::Not, Open::Minus]);
            if let Some(head @ Open::Head) = open.last_mut() {
                *head = Open::Tail;
            }
        }
        "and" | "or" => close(&[Open::Not, Open::Minus]),
        _ if SOFT_OPENERS.contains(&token) && !after_operand => {}
        // These may stand inside a `repeat`, or be names there.
        "when" | "cost" | "set" | "prune" => close(&WITHIN_EFFECT),
        _ if SOFT_OPENERS.contains(&token) => close(&WITHIN_EFFECT),
        _ if OPENERS.contains(&token) => open.clear(),
        _ if after_operand => close(&[Open::Minus]),
        _ => {}
    }
}
