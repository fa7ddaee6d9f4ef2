//! What can be wrong with the text of a board.

use std::io::{self, ErrorKind};

use super::{MAX_SIDE, Text};
use crate::diagnostic::{Diagnostic, Span};

/// Refuses characters that would make a cell that nobody can see, or that was never written.
pub fn check_characters(text: Text) -> Result<(), Diagnostic> {
    let is_usual = |byte: u8| matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t');
    // Without an early exit, this becomes vector code.
    if text.all.bytes().fold(true, |usual, byte| usual & is_usual(byte)) {
        return Ok(());
    }
    let is_refused = |c: char| {
        matches!(c, '\u{200B}' | '\u{2060}' | '\u{FEFF}' | char::REPLACEMENT_CHARACTER)
            || c.is_control() && !is_usual(c as u8)
    };
    let Some((start, character)) = text.all.char_indices().find(|found| is_refused(found.1)) else {
        return Ok(());
    };
    let span = text.span(start..start + character.len_utf8());
    Err(match character {
        char::REPLACEMENT_CHARACTER | '\0' => not_text(span),
        _ => {
            let code = u32::from(character);
            Diagnostic::error("invisible-character", "this board holds an invisible character")
                .label(span, format!("U+{code:04X}"))
                .help("delete it")
        }
    })
}

pub fn not_text(span: Span) -> Diagnostic {
    Diagnostic::error("not-utf8", "this is not UTF-8 text")
        .label(span, "cannot be read")
        .help("save the file as UTF-8")
}

pub fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let reason = match error.kind() {
        ErrorKind::NotFound => "there is no such file".into(),
        ErrorKind::IsADirectory => "it is a folder".into(),
        _ => error.to_string(),
    };
    Diagnostic::error("unreadable-file", format!("cannot read `{name}`: {reason}"))
}

pub fn no_boards(name: &str) -> Diagnostic {
    Diagnostic::error("no-boards", format!("there is no board in `{name}`")).help(
        "it is empty, or each line is a comment or is made of glyphs that the puzzle does not use",
    )
}

pub fn second_board(row: Span) -> Diagnostic {
    Diagnostic::error("several-boards", "this is a second board, where one was expected")
        .label(row, "the line above this is a title or a comment")
        .help("read them all with `--levels`, and pick one with `--level`")
}

pub fn empty(span: Span) -> Diagnostic {
    Diagnostic::error("empty-grid", "this board has no cells").label(span, "empty")
}

pub fn too_tall(row: Span) -> Diagnostic {
    Diagnostic::error("grid-too-large", format!("a board may have at most {MAX_SIDE} rows"))
        .label(row, "one too many")
}

pub fn too_wide(row: Span, width: usize) -> Diagnostic {
    Diagnostic::error("grid-too-large", format!("a board may have at most {MAX_SIDE} columns"))
        .label(row, cells(width))
}

pub fn tab(span: Span) -> Diagnostic {
    Diagnostic::error("tab-in-grid", "a tab in an exact grid could be any number of cells")
        .label(span, "a tab")
        .help("write a space for each cell")
}

pub fn blank_row(span: Span) -> Diagnostic {
    Diagnostic::error("blank-row", "there is a blank line inside this board")
        .label(span, "blank")
        .help("delete the line; a file of several boards is read with `--levels`")
}

/// Blames the first row whose number of cells is not the commonest.
pub fn ragged(rows: &[(Span, usize)]) -> Diagnostic {
    let mut counts = indexmap::IndexMap::<usize, usize>::new();
    for (_, width) in rows {
        *counts.entry(*width).or_default() += 1;
    }
    let usual = counts.iter().rev().max_by_key(|entry| entry.1).map_or(0, |entry| *entry.0);
    let odd = rows.iter().position(|row| row.1 != usual).unwrap_or(0);
    let others = match odd {
        0 => "most rows below it have",
        1 => "the row above it has",
        _ => "the rows above it have",
    };
    let (span, width) = rows[odd];
    Diagnostic::error("ragged-grid", format!("this row has {}, but {others} {usual}", cells(width)))
        .label(span, cells(width))
        .help("give every row the same number of cells")
}

pub fn cells(count: usize) -> String {
    format!("{count} cell{}", if count == 1 { "" } else { "s" })
}
