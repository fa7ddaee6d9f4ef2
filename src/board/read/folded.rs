//! Boards written one to a line, perhaps among other fields, and folded to a given size.

use std::ops::Range;

use super::cut::{self, Cut};
use super::entry::{Form, whole};
use super::prose::Judge;
use super::{Entry, Style, Text, mistakes};
use crate::board::{Board, Size, scan};
use crate::diagnostic::{Diagnostic, Span};

/// What may separate a board from other fields, the surest first.
const BETWEEN_FIELDS: [&str; 6] = ["\t", ":", "|", ";", ",", "  "];
const BETWEEN_WORDS: [char; 6] = [' ', '\t', ':', '|', ';', ','];
const BETWEEN_ROWS: [char; 4] = ['/', '|', ' ', ','];

/// The part of a line that is the board.
#[derive(Clone, Debug)]
pub struct Field {
    bytes: Range<usize>,
    cut: Cut,
    /// It has a separator after each row.
    in_rows: bool,
    size: Size,
}

impl Field {
    pub fn read(&self, board: &mut Board, line: Text) -> Result<(), Diagnostic> {
        let field = &line.all[self.bytes.clone()];
        mistakes::check_characters(Text { all: field, at: line.span_of(field) })?;
        board.clear();
        self.each(line.all, |cell| board.push(&self.cut.glyph(cell)));
        board.fold(self.size.height as usize, self.size.width as usize);
        Ok(())
    }

    pub fn locate(&self, line: Text, cell: usize) -> Option<Span> {
        let mut cells = Vec::new();
        self.each(line.all, |cell| cells.push(cell));
        cells.get(cell).map(|cell| line.span_of(cell))
    }

    fn each<'a>(&self, line: &'a str, mut cell: impl FnMut(&'a str)) {
        let separators: &[char] = if self.in_rows { &BETWEEN_ROWS } else { &[] };
        line[self.bytes.clone()].split(separators).for_each(|row| self.cut.each(row, &mut cell));
    }
}

/// What the lines so far have shown about the file.
pub struct Folded<'a> {
    judge: Judge<'a>,
    pub size: Size,
    boards: usize,
    /// How many values a line has, if the first board's were an index, the cells, and perhaps more.
    /// Knowing it, a line that lacks a cell is not read with its index in that cell's place.
    indexed: Option<usize>,
}

impl<'a> Folded<'a> {
    pub fn new(judge: Judge<'a>, size: Size) -> Self {
        Self { judge, size, boards: 0, indexed: None }
    }

    /// Whether a line that is as many lone glyphs as the board has cells is surely the board.
    #[inline]
    pub fn may_pack(&self, line: &[u8]) -> bool {
        self.indexed.is_none() && !line.starts_with(b"[[")
    }

    /// Takes the line that has `above` lines above it. Says whether that put a board in `out`.
    pub fn take(&mut self, line: &str, above: usize, out: &mut Entry) -> bool {
        let trimmed = line.trim();
        let form = match self.find(line) {
            _ if trimmed.is_empty() => return false,
            _ if trimmed.starts_with("[[") => Form::Rows(Style::List),
            Some(field) if field.cut != Cut::Characters || !is_comment(trimmed) => {
                Form::Line(field)
            }
            _ if self.is_aside(trimmed) => return false,
            _ => Form::Wrong(self.mistake(line)),
        };
        self.boards += 1;
        out.start(above);
        out.text.push_str(line);
        out.form = form;
        true
    }

    fn find(&mut self, line: &str) -> Option<Field> {
        let (size, area) = (self.size, self.size.area() as usize);
        let field = |part: &str, cut, in_rows| Field {
            bytes: whole(line).span_of(part).bytes(),
            cut,
            in_rows,
            size,
        };
        if self.judge.style == Style::Exact && Cut::Characters.count(line) == area {
            return Some(field(line, Cut::Characters, false));
        }
        let trimmed = line.trim_matches(' ');
        if self.indexed.is_none()
            && trimmed.len() == area
            && scan::lone_glyphs(trimmed.as_bytes()) == area
        {
            return Some(field(trimmed, Cut::Characters, false));
        }
        let list = trimmed.strip_prefix('[').and_then(|list| list.strip_suffix(']'));
        let values = list.unwrap_or(trimmed);
        let cut = Cut::of(&[values]);
        let count = if cut == Cut::Characters { 1 } else { cut.count(values) };
        let mut index = None;
        cut.each(values, |value| index = index.or(Some(value)));
        let index = index.and_then(|index| index.trim_end_matches([':', '.']).parse().ok());
        let is_next = count > 1 && index == Some(self.boards + 1);
        let has_values = |part: &str| {
            let cut = Cut::of(&[part]);
            let is_bare = cut != Cut::Characters && !part.contains([':', '|']);
            (is_bare && cut.count(part) == area).then(|| field(part, cut, false))
        };
        if self.indexed.is_none() {
            let mut words = line.split(BETWEEN_WORDS).skip_while(|word| word.is_empty());
            let word = words.by_ref().skip(is_next.into()).find_map(|word| {
                let word = word.strip_prefix('"').and_then(|w| w.strip_suffix('"')).unwrap_or(word);
                self.as_word(word).map(|in_rows| field(word, Cut::Characters, in_rows))
            });
            let rows = || {
                (self.as_word(trimmed) == Some(true)).then(|| field(trimmed, Cut::Characters, true))
            };
            if let Some(found) = has_values(values).or(word).or_else(rows) {
                return Some(found);
            }
        }
        if self.boards == 0 && is_next && count > area {
            self.indexed = Some(count);
        }
        if is_next && self.indexed == Some(count) {
            let mut cells = Vec::new();
            cut.each(values, |value| cells.push(whole(line).span_of(value)));
            let board = &line[cells[1].through(cells[area]).bytes()];
            if let Some(found) = has_values(board) {
                return Some(found);
            }
        }
        let mut fields = BETWEEN_FIELDS.iter().flat_map(|separator| {
            let fields = values.split(separator).map(|field| field.trim().trim_matches('"'));
            fields.skip(self.indexed.is_some().into())
        });
        fields.find_map(has_values)
    }

    /// If the word has a character for each cell, whether it also has separators between its rows.
    fn as_word(&self, word: &str) -> Option<bool> {
        let Size { height, width } = self.size;
        let rows = || word.split(BETWEEN_ROWS).map(|row| Cut::Characters.count(row));
        if height > 1 && rows().count() == height as usize {
            return rows().all(|cells| cells == width as usize).then_some(true);
        }
        (Cut::Characters.count(word) == self.size.area() as usize).then_some(false)
    }

    /// A line that is nearly a board is a board with a typo, whatever it starts with.
    fn is_aside(&self, line: &str) -> bool {
        let area = self.size.area() as usize;
        let words = || line.split_whitespace();
        if is_comment(line) {
            return 2 * words().count() <= area || words().any(|word| word.chars().count() > 2);
        }
        let is_near = 4 * longest_word(line).chars().count() > 3 * area && area >= 16;
        !is_near && (line.starts_with(';') || self.judge.is_prose(line))
    }

    fn mistake(&self, line: &str) -> Diagnostic {
        let Size { height, width } = self.size;
        let (trimmed, word) = (line.trim(), longest_word(line));
        let values =
            Cut::of(&[trimmed]).count(trimmed).saturating_sub(self.indexed.is_some().into());
        let letters = Cut::Characters.count(word);
        let (part, count) = if letters > values { (word, letters) } else { (trimmed, values) };
        let (has, area) = (mistakes::cells(count), self.size.area());
        let (message, help) = match self.indexed {
            Some(_) if count == area as usize => (
                format!("this line does not start with its index, {}", self.boards + 1),
                "number the lines 1, 2, 3 and so on, or put a `:` between each board and the other fields",
            ),
            _ => (
                format!("this line has {has}, but a board of {height} by {width} has {area}"),
                "if the boards have another size, give it, as in `--size 4x4`",
            ),
        };
        Diagnostic::error("wrong-line-length", message)
            .label(whole(line).span_of(part), has)
            .help(help)
    }

    /// Counts a board that went past without [`Self::take`].
    #[inline]
    pub fn count_packed(&mut self) {
        self.boards += 1;
    }
}

/// `#` is also a usual wall, so it starts a comment only as a word of its own.
fn is_comment(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or("");
    matches!(first, "#" | "##" | ";" | ";;" | "//")
}

fn longest_word(line: &str) -> &str {
    cut::fields(line, &BETWEEN_WORDS).max_by_key(|word| word.len()).unwrap_or(line)
}
