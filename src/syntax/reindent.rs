//! Lays out drawings. Where white space might be part of a cell, a drawing stays as it is.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

/// A `"""` block with its rows at `indent` and its closing quotes at `margin`.
///
/// Every reader of a drawing removes the indent that its rows share, so that can be replaced.
pub fn block(block: &str, indent: usize, margin: usize) -> Cow<'_, str> {
    let lines: Vec<&str> = block.split_inclusive('\n').collect();
    let [opening, rows @ .., closing] = &lines[..] else { return block.into() };
    let quotes_stand_alone = opening.trim_end_matches(['\r', '\n']) == "\"\"\""
        && closing.trim_start_matches(' ') == "\"\"\"";
    if !quotes_stand_alone || !rows.iter().all(|row| has_plain_indent(row)) {
        return block.into();
    }
    let shared =
        rows.iter().map(|row| row.len() - row.trim_start_matches(' ').len()).min().unwrap_or(0);
    let (indent, margin) = (" ".repeat(indent), " ".repeat(margin));
    let rows = rows.iter().flat_map(|row| [&*indent, &row[shared..]]);
    std::iter::once(*opening).chain(rows).chain([&*margin, "\"\"\""]).collect::<String>().into()
}

/// Whether spaces, and then a visible character that does not join onto a space, start the row.
fn has_plain_indent(row: &str) -> bool {
    let cells = row.trim_start_matches(' ');
    let stands_apart =
        |first: char| !first.is_whitespace() && format!(" {first}").graphemes(true).count() == 2;
    cells.starts_with(stands_apart)
        && !cells.trim_end_matches(['\r', '\n']).contains(char::is_control)
}

/// A list of rows of numbers on one line gets one space after each comma.
pub fn row_list(list: &str) -> Cow<'_, str> {
    if !list.bytes().all(|byte| byte.is_ascii_digit() || b"[],- ".contains(&byte)) {
        return list.into();
    }
    let mut spaced = String::with_capacity(list.len());
    for part in list.split_inclusive(['[', ',', ']']) {
        let (item, mark) = part.split_at(part.len() - 1);
        if spaced.ends_with(',') && part.trim_start() != "]" {
            spaced.push(' ');
        }
        spaced.extend([item.trim(), mark]);
    }
    spaced.into()
}
