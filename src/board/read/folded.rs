//! Boards written one to a line, perhaps among other fields, and folded to a given size.

use std::borrow::Cow;

use super::buffer::Buffer;
use super::cut::Cut;
use super::entry::{Form, whole};
use super::{Dialect, Entry, Style, list, mistakes};
use crate::board::Size;

/// What may separate a board from other fields, the surest first.
const BETWEEN_FIELDS: [&str; 6] = ["\t", ":", "|", ";", ",", "  "];
const BETWEEN_WORDS: [char; 6] = [' ', '\t', ':', '|', ';', ','];
const BETWEEN_ROWS: [char; 4] = ['/', '|', ' ', ','];
/// The most values that are taken for an index and other fields, and not for a larger board.
const MOST_OTHER_VALUES: usize = 4;
const LOOK_AHEAD: usize = 1 << 20;

/// What the lines so far have shown about the file.
pub struct Folded {
    pub size: Size,
    boards: usize,
    /// The first index, and how many values a line has with it. Knowing that, a line that lacks a
    /// cell is not read with its index in that cell's place.
    indexed: Option<(usize, usize)>,
}

impl Folded {
    pub fn new(size: Size) -> Self {
        Self { size, boards: 0, indexed: None }
    }

    /// Says whether the lines read so far have put a board in `out`.
    #[inline]
    pub fn next(&mut self, buffer: &mut Buffer, dialect: &Dialect, out: &mut Entry) -> bool {
        loop {
            let (above, area) = (buffer.lines_taken, self.size.area() as usize);
            if self.indexed.is_none()
                && !dialect.exact
                && let Some(line) = buffer.packed_line(area, &dialect.lone)
            {
                out.start(above);
                out.pack_row(line);
                out.board.fold(self.size.height as usize, self.size.width as usize);
                break;
            } else if self.boards == 0 && !self.look_ahead(buffer) && !buffer.ended {
                return false;
            }
            let Some(line) = buffer.line().map(String::from_utf8_lossy) else { return false };
            if let Some(form) = self.form(&line, dialect) {
                out.start(above);
                out.text.push_str(&line);
                out.form = form;
                break;
            }
        }
        self.boards += 1;
        true
    }

    /// A first value may be a cell, so only the next line can show it to be an index. Says whether
    /// enough has been read to tell.
    fn look_ahead(&mut self, buffer: &Buffer) -> bool {
        let ahead = &buffer.unused()[..buffer.unused().len().min(LOOK_AHEAD)];
        let lines = ahead.split_inclusive(|byte| b"\r\n".contains(byte));
        let is_whole = |line: &Cow<str>| buffer.ended || line.ends_with(['\r', '\n']);
        let mut lines = lines.map(String::from_utf8_lossy).filter(is_whole);
        let (first, area) = (lines.next().unwrap_or_default(), self.size.area() as usize);
        let (values, index) = values_and_index(&first);
        let is_likely = (area + 1..=area + MOST_OTHER_VALUES).contains(&values.len())
            && !values[area].is_empty();
        let Some(index @ (0 | 1)) = index.filter(|_| is_likely) else { return true };
        let second = lines.find(|line| !line.trim().is_empty() && !is_comment(line));
        let follows =
            second.as_ref().is_some_and(|line| values_and_index(line).1 == Some(index + 1));
        self.indexed = (follows || values[0].ends_with('.')).then_some((index, values.len()));
        second.is_some() || ahead.len() == LOOK_AHEAD
    }

    /// `None` for a line that is passed over.
    fn form(&self, line: &str, dialect: &Dialect) -> Option<Form> {
        let (trimmed, area) = (line.trim(), self.size.area() as usize);
        let word = || line.split(BETWEEN_WORDS).max_by_key(|word| word.len()).unwrap_or(line);
        // A line that is nearly a board is a board with a typo, whatever it starts with.
        let is_near = || area >= 16 && 4 * word().chars().count() > 3 * area;
        let is_padding = || trimmed.trim_start_matches([',', ';']).is_empty();
        let is_remark = || 2 * line.split_whitespace().count() <= area || word().len() > 2;
        Some(match self.find(line, dialect.exact) {
            _ if trimmed.is_empty() || trimmed.starts_with("```") => return None,
            found if is_padding() && (found.is_none() || !dialect.alphabet.knows(".")) => {
                return None;
            }
            _ if self.boards == 0 && dialect.is_title_row(line) => return None,
            _ if line.contains("[[") && list::start(line, dialect).is_some() => {
                Form::Rows(Style::List)
            }
            Some((part, cut)) if cut != Cut::Characters || !is_comment(line) => {
                Form::Line(whole(line).span_of(part).bytes(), cut, self.size)
            }
            _ if is_comment(line) && is_remark() => return None,
            _ if trimmed.starts_with(';') && !is_near() => return None,
            _ if self.boards == 0 && dialect.is_heading(line) && !is_near() => return None,
            _ => {
                let values = values_and_index(line).0.len() - usize::from(self.indexed.is_some());
                let count = values.max(Cut::Characters.count(word()));
                Form::Wrong(mistakes::wrong_length(whole(line).at, count, self.size))
            }
        })
    }

    /// The first part of the line that has a board's cells: all of it, a word, or a field.
    fn find<'a>(&self, line: &'a str, exact: bool) -> Option<(&'a str, Cut)> {
        let (area, trimmed) = (self.size.area() as usize, line.trim_matches(' '));
        if exact && Cut::Characters.count(line) == area {
            return Some((line, Cut::Characters));
        }
        let all =
            trimmed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(trimmed);
        let (values, index) = values_and_index(all);
        let is_next = index == Some(self.boards + self.indexed.map_or(1, |(first, _)| first));
        let words = all.split(BETWEEN_WORDS).filter(|word| !word.is_empty()).skip(is_next.into());
        let fields = BETWEEN_FIELDS
            .iter()
            .flat_map(move |sign| all.split(sign).skip(self.indexed.is_some().into()));
        let all = match self.indexed {
            Some((_, count)) if is_next && values.len() == count => {
                let [first, last] = [1, area].map(|at| whole(line).span_of(values[at]));
                Some(&line[first.through(last).bytes()])
            }
            Some(_) => None,
            None => Some(all),
        };
        let others = words.chain(fields).map(|part| part.trim().trim_matches('"'));
        let unended = all.and_then(|all| all.strip_suffix([',', ';']));
        let mut parts =
            all.into_iter().chain(unended).chain(others.filter(|part| !part.is_empty()));
        parts.find_map(|part| Some((part, self.cut(part)?)))
    }

    /// The way to cut `part` that gives a board's cells, perhaps with a separator after each row.
    fn cut(&self, part: &str) -> Option<Cut> {
        let Size { height, width } = self.size;
        let rows = || part.split(BETWEEN_ROWS).map(|row| Cut::Characters.count(row));
        let cut = match Cut::of(&[part]).with_one_separator(&[part]) {
            _ if height > 1 && rows().eq((0..height).map(|_| width as usize)) => {
                Cut::Grouped(&BETWEEN_ROWS)
            }
            cut if cut != Cut::Characters && part.contains([':', '|']) => return None,
            cut => cut,
        };
        (cut.count(part) == self.size.area() as usize).then_some(cut)
    }
}

/// The values of a line, and the first as a number if there are others.
fn values_and_index(line: &str) -> (Vec<&str>, Option<usize>) {
    let cut = Some(Cut::of(&[line])).filter(|&cut| cut != Cut::Characters);
    let values =
        cut.map_or_else(|| vec![line], |cut| cut.cells(line.trim_matches([' ', '\r', '\n'])));
    let index = cut.and_then(|_| values.first()?.trim_end_matches([':', '.']).parse().ok());
    (values, index)
}

/// `#` is also a usual wall, so it starts a comment only as a word of its own.
fn is_comment(line: &str) -> bool {
    matches!(line.split_whitespace().next(), Some("#" | "##" | ";" | ";;" | "//"))
}
