//! What can be wrong with the text of a board.

use std::io::{self, ErrorKind};

use super::cut::Cut;
use super::sheet::Sheet;
use super::{MAX_SIDE, Text};
use crate::board::Size;
use crate::diagnostic::{Diagnostic, Origin, Span};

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
    let Some(found) = text.all.matches(is_refused).next() else { return Ok(()) };
    Err(match found.parse().expect("a match is one character") {
        char::REPLACEMENT_CHARACTER | '\0' => not_text(text.span_of(found)),
        other => {
            Diagnostic::error("invisible-character", "this board holds an invisible character")
                .label(text.span_of(found), format!("U+{:04X}", u32::from(other)))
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

/// The text at `span` may be `what`, or cells of the board.
pub fn doubtful(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error("ambiguous-board", format!("this may be {what}, or part of the board"))
        .label(span, "could be either")
        .help("if it is not part of the board, delete it; if it is, write the board as a list of rows")
}

pub fn one_row(span: Span) -> Diagnostic {
    Diagnostic::error("ambiguous-board", "this may be a whole board on one line, or just one row")
        .label(span, "as many cells as the puzzle's own grid")
        .help("read such a board with `--lines`; write a board of one row as a list, [[...]]")
}

pub fn empty_margin(span: Span) -> Diagnostic {
    Diagnostic::error("ambiguous-board", "an empty row or column lies at the edge of this board")
        .label(span, "its cells may be spare separators")
        .help("delete them; if they are cells, write `.` in one of them")
}

pub fn wrong_length(line: Span, count: usize, size: Size) -> Diagnostic {
    let (has, area, Size { height, width }) = (cells(count), size.area(), size);
    let message = if count == area as usize {
        "this line does not start with the next index".into()
    } else {
        format!("this line has {has}, but a board of {height} by {width} has {area}")
    };
    Diagnostic::error("wrong-line-length", message)
        .label(line, has)
        .help("give another size as in `--size 4x4`, or put a `:` between a board and other fields")
}

pub fn unclosed_quote(row: Span) -> Diagnostic {
    Diagnostic::error("unclosed-quote", "a `\"` in this row is never closed").label(row, "this row")
}

pub fn empty(span: Span) -> Diagnostic {
    Diagnostic::error("empty-grid", "this board has no cells").label(span, "empty")
}

pub fn too_tall(row: Span) -> Diagnostic {
    Diagnostic::error("grid-too-large", format!("a board may have at most {MAX_SIDE} rows"))
        .label(row, "past the limit")
}

pub fn too_wide(row: Span, width: usize) -> Diagnostic {
    Diagnostic::error("grid-too-large", format!("a board may have at most {MAX_SIDE} columns"))
        .label(row, cells(width))
}

pub fn tab(span: Span) -> Diagnostic {
    Diagnostic::error("tab-in-grid", "a tab in this grid could be any number of columns")
        .label(span, "a tab")
        .help("write a space for each column")
}

pub fn not_fenced(message: String, span: Span, label: &str) -> Diagnostic {
    Diagnostic::error("bad-fenced-grid", message).label(span, label).help(
        "borders and cells take turns, and the corners of the first line part the columns:\n\
         +-+-+\n|a|.|\n+ + +\n|. b|\n+-+-+",
    )
}

pub fn fences_on_a_line() -> Diagnostic {
    Diagnostic::error("bad-fenced-grid", "a fenced board cannot be written on one line")
        .help("draw the boards with blank lines between them, and read them with `--levels`")
}

pub fn blank_row(span: Span) -> Diagnostic {
    Diagnostic::error("blank-row", "there is a blank line inside this board")
        .label(span, "blank")
        .help("delete the line; a file of several boards is read with `--levels`")
}

/// Blames the first row whose number of cells is not the commonest.
pub fn ragged(Sheet { rows, cut, text, .. }: &Sheet) -> Diagnostic {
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
    let help = match cut {
        _ if odd == 0 && text.at.origin == Origin::Board && *cut != Cut::List => {
            "mend the row or the size line; if it is a title or a header, start it with `;`"
        }
        Cut::Spaces => {
            "a row has a space in it, so spaces separate the cells of every row; \
             if a space is a cell, write `grid exact`"
        }
        Cut::Separator(_) => "give every row the same number of cells, and the same separator",
        _ => "give every row the same number of cells",
    };
    let (span, width) = (text.span_of(rows[odd].0), rows[odd].1);
    Diagnostic::error("ragged-grid", format!("this row has {}, but {others} {usual}", cells(width)))
        .label(span, cells(width))
        .help(help)
}

pub fn cells(count: usize) -> String {
    format!("{count} cell{}", if count == 1 { "" } else { "s" })
}
