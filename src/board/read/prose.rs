//! Tells a board's rows from the titles and comments around them.
//!
//! A row with a typo must stay a row, so that it is reported. A line is therefore prose only if
//! most of it is foreign to the puzzle, and even then not if it is shaped like the row beside it.

use super::Style;
use super::cut::{self, Cut};

/// Whether a glyph may be on a board of the puzzle.
pub type Known<'a> = Box<dyn Fn(&str) -> bool + Send + 'a>;

/// What is known about the rows of a puzzle's boards.
pub struct Judge<'a> {
    pub style: Style,
    /// Without it, nothing is prose.
    pub known: Option<Known<'a>>,
    /// What `known` says of each byte, as a glyph; it is asked once, not for every row.
    known_bytes: [bool; 256],
}

impl<'a> Judge<'a> {
    pub fn new(style: Style, known: Option<Known<'a>>) -> Self {
        let known_bytes = std::array::from_fn(|byte| {
            let glyph = [byte as u8];
            known
                .as_ref()
                .zip(str::from_utf8(&glyph).ok())
                .is_some_and(|(known, glyph)| known(glyph))
        });
        Self { style: if style == Style::List { Style::Plain } else { style }, known, known_bytes }
    }

    /// Whether a line, taken alone, is white space, a comment or prose.
    pub fn is_aside(&self, line: &str) -> bool {
        let trimmed = line.trim();
        trimmed.is_empty() || is_comment(trimmed) || self.is_prose(trimmed)
    }

    pub fn is_prose(&self, line: &str) -> bool {
        let is_row =
            || line.bytes().all(|byte| self.known_bytes[usize::from(byte)] || byte == b' ');
        let Some(known) = self.known.as_ref().filter(|_| !is_row()) else { return false };
        let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
        let (mut foreign, mut lead) = (Vec::new(), 0);
        Cut::Characters.each(line, |glyph| match () {
            () if glyph.starts_with(is_separator) => {}
            () if known(glyph) => lead += 1,
            () => foreign.push(glyph),
        });
        if foreign.len() <= lead
            || line.starts_with(['[', ']']) && !line.contains(char::is_alphabetic)
        {
            return false;
        }
        let words = || line.split(is_separator).filter(|word| !word.is_empty());
        if self.style != Style::Exact && 2 * words().filter(|w| known(w)).count() > words().count()
        {
            return false;
        }
        // One foreign glyph many times over is a wall or a floor drawn another way.
        let mut letters = foreign.iter().filter(|glyph| glyph.starts_with(char::is_alphabetic));
        let has_word = letters.next().is_some_and(|first| letters.any(|other| other != first));
        let is_number =
            lead == 0 && foreign.iter().all(|glyph| glyph.starts_with(char::is_numeric));
        has_word || is_number && self.style == Style::Exact
    }

    /// Whether an aside is after all a row of the board that has `row` next to it.
    pub fn fits(&self, aside: &str, row: &str, follows: bool) -> bool {
        let count = |line: &str, sign| line.matches(sign).count();
        let trimmed = aside.trim();
        if trimmed.is_empty() {
            let tabs = count(aside, '\t');
            let is_table = Cut::of(&[row]) == Cut::Tabs || row.ends_with('\t');
            return self.style != Style::Exact && tabs > 0 && tabs == count(row, '\t') && is_table;
        }
        let is_known = |glyph: &str| self.known.as_ref().is_some_and(|known| known(glyph));
        let known_in = |line: &str| {
            let mut count = 0;
            Cut::Characters.each(line, |glyph| count += usize::from(is_known(glyph)));
            count
        };
        if let Some(rest) = trimmed.strip_prefix(';') {
            let is_short = |field: &str| cut::unquoted(field).chars().count() <= 3;
            let is_table_row = count(aside, ';') == count(row, ';')
                && (row.contains(' ') || !trimmed.contains(' '))
                && cut::fields(aside, &[';']).all(is_short);
            let has_shape = self.style == Style::Exact
                || rest.len() > 3 && !rest.starts_with(' ') && have_one_shape(aside, row);
            let is_typo = has_shape
                && known_in(rest) == Cut::Characters.count(rest)
                && rest.contains(|c| c != ' ' && row.contains(c));
            return is_table_row || is_typo;
        }
        if self.style == Style::Exact {
            let ends = |line: &str| (line.trim().chars().next(), line.trim().chars().next_back());
            return ends(aside) == ends(row) && !aside.contains(char::is_numeric);
        }
        have_one_shape(aside, row) && (follows || known_in(aside) > 0 || self.is_prose(row))
    }

    /// Whether two lines of prose are laid out as rows: a board drawn in the wrong glyphs.
    pub fn are_foreign_rows(&self, above: &str, line: &str) -> bool {
        let is_cells = |line: &str| {
            let mut words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
            words.clone().count() == 1 || words.all(|word| word.chars().count() <= 2)
        };
        [above, line].iter().all(|line| is_cells(line) && self.is_prose(line))
            && !line.trim_start().starts_with(';')
            && have_one_shape(above, line)
    }
}

/// A `;` starts a comment, unless it ends the empty first cell of a row of short cells.
fn is_comment(line: &str) -> bool {
    let cells = line.trim_start_matches(';');
    let is_row = cells.trim_end_matches(';').contains(';') && !cells.contains(' ');
    cells.len() < line.len() && !is_row
}

fn have_one_shape(a: &str, b: &str) -> bool {
    let shape = |line: &str| {
        let line = line.trim();
        let cut = Cut::of(&[line.trim_start_matches(';')]);
        (cut, cut.count(line), Cut::Characters.count(line))
    };
    shape(a) == shape(b)
}
