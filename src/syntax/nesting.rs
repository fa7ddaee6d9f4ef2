//! Refuses text that nests too deeply, before anything recurses into it.

use super::keywords::{OPENERS, is_reserved};
use super::tokens::{Class, Token, tokens};
use crate::diagnostic::{Diagnostic, Span};

const MAX_NESTING: usize = 200;

/// Something that has begun and not ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Bracket,
    /// An `if` before its `else`, or a quantifier before its `:`.
    Head,
    /// The last part of either, which reaches as far right as it can.
    Tail,
    Not,
    Minus,
}

pub fn bound(text: &str, whole: Span) -> Result<(), Diagnostic> {
    // Each level takes one of these, so most files need no closer look.
    let marks = memchr::memchr3_iter(b'(', b'[', b'-', text.as_bytes()).count();
    let words = text.as_bytes().split(|byte| !byte.is_ascii_lowercase());
    let words = words.filter(|word| matches!(*word, b"if" | b"not" | b"all" | b"any" | b"sum"));
    if marks + words.count() <= MAX_NESTING {
        return Ok(());
    }
    let (mut open, mut after_operand) = (Vec::new(), false);
    for token in tokens(text, whole).filter(|token| token.class != Class::Comment) {
        follow(&mut open, token.text, after_operand);
        after_operand = ends_operand(&token);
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
        "when" | "cost" | "set" => open.clear(),
        "require" if !after_operand => {}
        _ if OPENERS.contains(&token) => open.clear(),
        _ if after_operand => close(&[Open::Minus]),
        _ => {}
    }
}
