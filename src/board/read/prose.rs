//! Tells a board's rows from the titles and comments around them.
//!
//! A row with a typo must stay a row, so that it is reported. A line is therefore prose only if
//! most of it is foreign to the puzzle, and even then not if it is shaped like the row beside it.

use super::cut::{BARS, Cut};
use super::{Dialect, fenced, list};
use crate::board::alphabet::is_missing_value;

pub const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// How many words of a long line are looked at.
const SAMPLE: usize = 32;
const DASHES: [char; 5] = ['-', '=', '─', '━', '═'];

impl Dialect {
    /// Whether a line, taken alone, is white space, a comment, a rule or prose.
    pub(super) fn is_aside(&self, line: &str) -> bool {
        let line = line.trim();
        let is_plain = |byte| self.lone.contains(byte) || matches!(byte, b' ' | b',' | b'\t');
        if line.bytes().skip(self.lone.prefix(line.as_bytes())).all(is_plain) {
            return line.is_empty() || self.exact && is_underline(line) || self.has_name(line);
        }
        is_comment(line)
            || list::start(line, self).is_none() && (self.is_rule(line) || self.is_prose(line))
    }

    /// Whether a line belongs to a fenced drawing. Just below one, only prose does not.
    pub(super) fn is_fenced_row(&self, line: &str, is_below: bool) -> bool {
        let line = line.trim();
        let is_plain = self.lone.prefix(line.as_bytes()) == line.len();
        let is_closed =
            || line.chars().next().is_some_and(|c| !c.is_alphanumeric() && line.ends_with(c));
        match is_below {
            _ if line.is_empty() || line.starts_with(';') && !is_plain => false,
            true if is_plain => true,
            _ if is_markup(line) || is_underline(line) => false,
            true => fenced::is_drawn(line) || is_closed() || !self.is_prose(line),
            false => fenced::is_drawn(line) || is_plain && !self.has_name(line),
        }
    }

    /// Whether a line above a file's boards, one to a line, may name their fields.
    pub(super) fn is_heading(&self, line: &str) -> bool {
        self.is_aside(line) || line.contains(SEPARATORS) && words(line).all(has_long_word)
    }

    /// Whether the line is a title that a spreadsheet has padded with separators.
    pub(super) fn is_title_row(&self, line: &str) -> bool {
        let title = line.trim_end_matches(SEPARATORS);
        title.len() + 1 < line.len()
            && !title.contains(SEPARATORS)
            && has_long_word(title)
            && self.is_aside(title)
    }

    /// Whether the line is ruled between or around rows, as `---+---` is.
    pub(super) fn is_rule(&self, line: &str) -> bool {
        line.chars().all(|c| "-=+|:.*' \t".contains(c) || ('─'..='╿').contains(&c))
            && self.has_foreign(line, &DASHES)
            && line.matches(DASHES).count() > line.matches(['.', '*']).count()
    }

    fn is_prose(&self, line: &str) -> bool {
        let is_marked = is_markup(line) || line.starts_with("# ") || line.starts_with("//");
        let is_cell = |word: &&str| self.alphabet.reads(word) || is_missing_value(word);
        let sample = || words(line).take(SAMPLE);
        let is_ordinal = line.starts_with('#') || line.ends_with(['.', ')', ':']) || self.exact;
        if is_marked && self.has_foreign(line, &['#', '/', ':', '`', '=']) || self.has_name(line) {
            return true;
        } else if !self.exact
            && 2 * sample().filter(is_cell).count() > sample().count() + usize::from(is_ordinal)
        {
            return false;
        }
        let glyphs = sample().flat_map(|word| Cut::Characters.cells(word));
        let (known, foreign): (Vec<_>, Vec<_>) = glyphs.partition(|one| self.alphabet.knows(one));
        // One foreign glyph many times over is a wall or a floor drawn another way.
        let mut letters = foreign.iter().filter(|glyph| glyph.starts_with(char::is_alphabetic));
        let has_word = letters.next().is_some_and(|first| letters.any(|other| other != first));
        let is_numbered = is_ordinal && line.contains(char::is_numeric);
        (has_word || is_numbered) && foreign.len() > known.len()
            || is_numbered && foreign.len() == 1 && known.len() == 1
            || self.exact && known.is_empty() && (foreign.len() < 3 || is_moves(line))
    }

    /// Where any letters are glyphs, only a word such as `Easy` shows a line to be prose.
    fn has_name(&self, line: &str) -> bool {
        let mut words = line.split(|c: char| !c.is_alphabetic());
        let has_two_cases =
            || line.bytes().any(|b| b >= b'a') && !line.bytes().all(|b| b.is_ascii_lowercase());
        self.alphabet.any_word && has_two_cases() && words.any(|word| self.alphabet.is_name(word))
    }

    /// Whether an aside is after all a row of the board that has `row` next to it.
    pub(super) fn fits(&self, aside: &str, row: &str) -> bool {
        let (trimmed, has_shape) = (aside.trim(), have_one_shape(aside, row));
        let is_known = |line: &str| line.bytes().all(|byte| self.alphabet.ascii().contains(byte));
        let ends = |line: &str| (line.trim().chars().next(), line.trim().chars().next_back());
        let is_mixed = row.contains(char::is_uppercase) && row.contains(char::is_lowercase);
        let is_near = aside.len().abs_diff(row.len()) < 2 && !aside.starts_with(char::is_uppercase);
        let is_shared = |c: char| c.is_alphabetic() && row.contains([c, c.to_ascii_uppercase()]);
        let is_sentence = has_long_word(aside) && !has_long_word(row);
        match (trimmed.strip_prefix(';'), Cut::of(&[aside])) {
            _ if trimmed.is_empty() => {
                !self.exact && aside.len() == row.matches('\t').count() && !aside.is_empty()
            }
            (Some(_), _) if self.alphabet.mentions(";") && aside.len() == row.len() => {
                is_known(aside)
            }
            (Some(_), _) if row.contains(';') => {
                has_shape && !is_sentence && (row.contains(' ') || !trimmed.contains(' '))
            }
            (Some(rest), _) => {
                let is_typo = self.exact || has_shape && rest.len() > 3 && !rest.starts_with(' ');
                is_typo && is_known(rest) && rest.contains(|c| c != ' ' && row.contains(c))
            }
            _ if is_markup(trimmed) || list::start(row, self).is_some() => false,
            _ if self.exact => {
                is_known(trimmed) || ends(aside) == ends(row) && !aside.contains(char::is_numeric)
            }
            _ if self.has_foreign(row, &BARS) => aside.contains(BARS) || self.is_rule(aside),
            (_, Cut::Characters) if is_mixed && is_known(trimmed) && is_known(row) => true,
            (_, Cut::Characters) => has_shape || is_near && aside.contains(is_shared),
            (_, Cut::Spaces) => has_shape && !is_sentence,
            // A spreadsheet pads its titles with separators.
            _ => has_shape && !(is_sentence && aside.ends_with(SEPARATORS)),
        }
    }

    /// Whether two lines of prose are laid out as rows: a board drawn in other glyphs.
    pub(super) fn are_foreign_rows(&self, above: &str, line: &str) -> bool {
        let is_row = |line: &str| {
            let count = words(line).count();
            let is_names = count > 2 && words(line).all(|word| self.alphabet.knows(word));
            let is_note =
                is_comment(line.trim()) || is_markup(line) || is_moves(line) || self.is_rule(line);
            (count == 1 || is_names || !has_long_word(line))
                && !is_note
                && !line.ends_with(SEPARATORS)
        };
        (!self.exact || self.alphabet.any_word)
            && is_row(above)
            && is_row(line)
            && have_one_shape(above, line)
    }
}

/// A comment of the SOK format, a code fence, or Excel's note of the separator.
pub fn is_markup(line: &str) -> bool {
    ["::", "```", "sep="].iter().any(|start| line.starts_with(start))
}

fn is_underline(line: &str) -> bool {
    b"-=*_".iter().any(|&sign| line.bytes().all(|byte| byte == sign))
}

/// A saved solution of the SOK format.
pub fn is_moves(line: &str) -> bool {
    let is_move = |c: char| "lurdLURD()[]".contains(c) || c.is_ascii_digit();
    line.contains(char::is_alphabetic) && line.trim().chars().all(is_move)
}

/// A `;` starts a comment, unless it ends the empty first cell of a row of short cells.
fn is_comment(line: &str) -> bool {
    let cells = line.trim_start_matches(';');
    let is_row = cells.trim_end_matches(';').contains(';') && !cells.contains(' ');
    cells.len() < line.len() && !is_row
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",;\"".contains(c)).filter(|word| !word.is_empty())
}

pub fn has_long_word(line: &str) -> bool {
    line.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 2)
}

fn have_one_shape(a: &str, b: &str) -> bool {
    let cut = Cut::of(&[b]);
    cut.count(a.trim_matches(' ')) == cut.count(b.trim_matches(' '))
        && (cut == Cut::of(&[a]) || a.starts_with(';'))
}
