//! Cuts text into lines, and a line into cells.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

use super::list;
use crate::board::Board;

pub const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// The lines of a text, which end in LF, CRLF or CR.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = memchr::memchr2(b'\n', b'\r', text.as_bytes());
        let (line, rest) = text.split_at(end.or((!text.is_empty()).then_some(text.len()))?);
        text = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(rest);
        Some(line)
    })
}

/// What separates the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    Characters,
    Spaces,
    /// Commas and semicolons alike, as in a puzzle's own grid.
    Commas,
    Separator(u8),
    /// Spaces and bars.
    Barred,
    /// Each character is a cell, but for spaces and these.
    Grouped(&'static [char]),
    /// The row is one of a list of rows.
    List,
}

impl Cut {
    /// The cut that these rows call for. Tabs that only indent, pad or trail separate nothing.
    pub fn of(rows: &[&str]) -> Self {
        let filled = || rows.iter().filter(|row| !row.trim().is_empty());
        let has_separating_tab = |row: &&str| {
            let mut fields = row.trim().split('\t').rev().skip(1);
            fields.any(|field| !field.is_empty() && !field.ends_with([',', ';']))
        };
        let has_tab = |row: &&str| row.contains('\t');
        let has_comma = |row: &&str| memchr::memchr2(b',', b';', row.as_bytes()).is_some();
        let is_sparse = || {
            let mut indents = filled().map(|row| row.len() - row.trim_start_matches('\t').len());
            indents.next().is_some_and(|first| indents.any(|indent| indent != first))
                && filled().all(|row| !row.trim().contains(' ') && !has_comma(row))
        };
        if filled().all(has_tab) && (filled().any(has_separating_tab) || is_sparse()) {
            Self::Separator(b'\t')
        } else if filled().all(has_comma) {
            Self::Commas
        } else if filled().any(|row| has_space(row.trim())) {
            Self::Spaces
        } else {
            Self::Characters
        }
    }

    /// A file from outside has one separator, so that `6,5` among semicolons is one cell.
    pub fn with_one_separator(self, rows: &[&str]) -> Self {
        let has_semicolon = |row: &&str| row.contains(';') || row.trim().is_empty();
        let sign = || if rows.iter().all(has_semicolon) { b';' } else { b',' };
        if self == Self::Commas { Self::Separator(sign()) } else { self }
    }

    /// Calls `cell` with each cell of the row as it is written.
    #[inline]
    pub fn each<'a>(self, row: &'a str, mut cell: impl FnMut(&'a str)) {
        match self {
            Self::Characters if row.is_ascii() => (0..row.len()).for_each(|i| cell(&row[i..=i])),
            Self::Characters => row.graphemes(true).for_each(cell),
            Self::Spaces if row.is_ascii() => row.split_ascii_whitespace().for_each(cell),
            Self::Spaces => row.split_whitespace().for_each(cell),
            Self::Commas => fields(row, &[',', ';']).for_each(cell),
            Self::Separator(sign) => fields(row, &[sign.into()]).for_each(cell),
            Self::Barred => row.split(BARS).flat_map(str::split_whitespace).for_each(cell),
            Self::Grouped(signs) => {
                let groups = row.split(signs).flat_map(str::split_whitespace);
                groups.flat_map(|group| group.graphemes(true)).for_each(cell);
            }
            Self::List => list::each(row, &mut cell),
        }
    }

    pub fn cells(self, row: &str) -> Vec<&str> {
        let mut cells = Vec::new();
        self.each(row, |cell| cells.push(cell));
        cells
    }

    pub fn count(self, row: &str) -> usize {
        if self == Self::Characters && row.is_ascii() {
            return row.len();
        }
        let mut count = 0;
        self.each(row, |_| count += 1);
        count
    }

    /// Adds the glyphs of the row to `board`.
    #[inline]
    pub fn push(self, row: &str, board: &mut Board) {
        match self {
            Self::Characters if row.is_ascii() => board.push_ascii(row.as_bytes()),
            Self::Characters => self.each(row, |cell| {
                board.push(if cell.starts_with(char::is_whitespace) { " " } else { cell });
            }),
            Self::Commas | Self::Separator(_) => self.each(row, |cell| {
                board.push(&unquoted(if matches!(cell, "" | "\"\"") { "." } else { cell }));
            }),
            _ => self.each(row, |cell| board.push(cell)),
        }
    }
}

fn has_space(row: &str) -> bool {
    let is_ascii_space = memchr::memchr2(b' ', b'\t', row.as_bytes()).is_some();
    is_ascii_space || !row.is_ascii() && row.contains(char::is_whitespace)
}

/// The fields of a row as they are written, trimmed. `csv` takes one separator, and gives no places.
pub fn fields<'a>(row: &'a str, separators: &[char]) -> impl Iterator<Item = &'a str> {
    let mut rest = Some(row);
    std::iter::from_fn(move || {
        let row = rest?.trim_start_matches(' ');
        let quoted = quoted_length(row).unwrap_or(0);
        let end = row[quoted..].find(separators).map_or(row.len(), |end| quoted + end);
        rest = row.get(end + 1..);
        Some(row[..end].trim())
    })
}

/// The length of the quoted text that `field` starts with, in which `""` is a quote.
fn quoted_length(field: &str) -> Option<usize> {
    let mut rest = field;
    while let Some(inside) = rest.strip_prefix('"') {
        rest = inside.split_once('"')?.1;
    }
    Some(field.len() - rest.len()).filter(|&length| length > 0)
}

/// A CSV field without its quotes.
pub fn unquoted(field: &str) -> Cow<'_, str> {
    match quoted_length(field).filter(|&length| length == field.len()) {
        None => field.into(),
        Some(length) => field[1..length - 1].replace("\"\"", "\"").into(),
    }
}
