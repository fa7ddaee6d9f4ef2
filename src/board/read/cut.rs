//! Cuts text into lines, and a line into cells.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

/// The lines of a text, which end in LF, CRLF or CR. An empty last line is left out.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
        let (line, rest) = (!text.is_empty()).then(|| text.split_at(end))?;
        text = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(rest);
        Some(line)
    })
}

/// What separates the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    Characters,
    Spaces,
    /// Commas and semicolons.
    Commas,
    Tabs,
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
            Self::Tabs
        } else if filled().all(has_comma) {
            Self::Commas
        } else if filled().any(|row| has_space(row.trim())) {
            Self::Spaces
        } else {
            Self::Characters
        }
    }

    /// Calls `cell` with each cell of the row as it is written.
    #[inline]
    pub fn each<'a>(self, row: &'a str, cell: impl FnMut(&'a str)) {
        match self {
            Self::Characters if row.is_ascii() => {
                (0..row.len()).map(|i| &row[i..=i]).for_each(cell);
            }
            Self::Characters => row.graphemes(true).for_each(cell),
            Self::Spaces => row.split_whitespace().for_each(cell),
            Self::Commas => fields(row, &[',', ';']).for_each(cell),
            Self::Tabs => fields(row, &['\t']).for_each(cell),
        }
    }

    pub fn count(self, row: &str) -> usize {
        if self == Self::Characters && row.is_ascii() {
            return row.len();
        }
        let mut count = 0;
        self.each(row, |_| count += 1);
        count
    }

    /// The glyph that a cell shows.
    #[inline]
    pub fn glyph(self, written: &str) -> Cow<'_, str> {
        match self {
            Self::Characters if written.starts_with(char::is_whitespace) => " ".into(),
            Self::Characters | Self::Spaces => written.into(),
            Self::Commas | Self::Tabs => match unquoted(written) {
                glyph if glyph.is_empty() => ".".into(),
                glyph => glyph,
            },
        }
    }
}

fn has_space(row: &str) -> bool {
    if row.is_ascii() {
        memchr::memchr2(b' ', b'\t', row.as_bytes()).is_some()
    } else {
        row.contains(char::is_whitespace)
    }
}

/// The fields of a CSV row, trimmed, with their quotes.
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
    let mut rest = field.strip_prefix('"')?;
    loop {
        rest = rest.split_once('"')?.1;
        match rest.strip_prefix('"') {
            Some(after_pair) => rest = after_pair,
            None => return Some(field.len() - rest.len()),
        }
    }
}

/// A CSV field without its quotes.
pub fn unquoted(field: &str) -> Cow<'_, str> {
    match quoted_length(field).filter(|&length| length == field.len()) {
        None => field.into(),
        Some(length) => field[1..length - 1].replace("\"\"", "\"").into(),
    }
}
