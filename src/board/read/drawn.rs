//! Splits a board that is drawn a row to a line.

use std::cell::Cell;
use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord};

use super::cut::{self, Cut};
use super::sheet::Sheet;
use super::{MAX_SIDE, mistakes};
use crate::diagnostic::Diagnostic;

/// Takes off what pads the rows, and the empty ones at either end.
pub fn trim(rows: &mut Vec<&str>, cut: Cut, exact: bool) {
    for row in &mut *rows {
        *row = match cut {
            Cut::Separator(b'\t') => row.trim_matches(' '),
            _ if exact => row.trim_end(),
            _ => row.trim(),
        };
    }
    rows.drain(..rows.iter().take_while(|row| row.is_empty()).count());
    while rows.pop_if(|row| row.is_empty()).is_some() {}
}

/// If `exact`, short rows are filled with spaces.
pub fn split<'a>(sheet: &mut Sheet<'a>, rows: &[&'a str], exact: bool) -> Result<(), Diagnostic> {
    let (text, cut) = (sheet.text, sheet.cut);
    let widest = rows.iter().filter(|_| exact).map(|row| (cut.count(row), row)).max();
    if let Some((width, row)) = widest.filter(|widest| widest.0 > MAX_SIDE) {
        return Err(mistakes::too_wide(text.span_of(row), width));
    }
    for row in rows {
        if exact && let Some(tab) = row.find('\t') {
            return Err(mistakes::tab(text.span_of(&row[tab..=tab])));
        } else if !exact && row.is_empty() {
            return Err(mistakes::blank_row(text.span_of(row)));
        }
        cut.push(row, sheet.board);
        let end = widest.map_or(0, |(width, _)| width * (sheet.rows.len() + 1));
        (sheet.board.filled()..end).for_each(|_| sheet.board.push_ascii(b" "));
        sheet.end_row(row);
    }
    sheet.fold()
}

/// Splits the rows of a CSV file, none of which is empty. An empty cell is left so.
pub fn split_csv<'a>(sheet: &mut Sheet<'a>, rows: &[&'a str], sign: u8) -> Result<(), Diagnostic> {
    thread_local! {
        /// Building a reader takes far longer than reading a small board.
        static KEPT: Cell<Option<(u8, Reader<Cursor<String>>)>> = const { Cell::new(None) };
    }
    let build = || {
        let mut format = ReaderBuilder::new();
        format.delimiter(sign).has_headers(false).flexible(true).from_reader(Cursor::default())
    };
    let mut reader = KEPT.take().filter(|kept| kept.0 == sign).map_or_else(build, |kept| kept.1);
    reader.seek_raw(SeekFrom::Start(0), Position::new()).expect("a cursor can seek");
    *reader.get_mut().get_mut() = rows.join("\n");
    let mut record = StringRecord::new();
    for row in rows {
        if !reader.read_record(&mut record).unwrap_or(false) || record.as_slice().contains('\n') {
            return Err(mistakes::unclosed_quote(sheet.text.span_of(row)));
        }
        record.iter().for_each(|field| sheet.board.push(&cut::unquoted(field.trim())));
        sheet.end_row(row);
    }
    *reader.get_mut().get_mut() = String::new();
    KEPT.set(Some((sign, reader)));
    sheet.fold()
}

/// Removes the white space that every row that is not blank starts with.
pub fn remove_indent(rows: &mut [&str]) {
    let filled = rows.iter().copied().filter(|row| !row.trim().is_empty());
    let indents = filled.map(|row| &row[..row.len() - row.trim_start().len()]);
    let common = indents.reduce(|common, indent| {
        let shared = common.chars().zip(indent.chars()).take_while(|(a, b)| a == b);
        &common[..shared.map(|(a, _)| a.len_utf8()).sum()]
    });
    for row in rows {
        *row = row.strip_prefix(common.unwrap_or("")).unwrap_or(&row[..0]);
    }
}
