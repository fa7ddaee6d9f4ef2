//! Cuts a file of drawn boards at its blank lines, titles and comments.

use std::mem;

use super::buffer::Buffer;
use super::{Dialect, Entry, MAX_SIDE, Style, list, titles};

/// How far the latest board has come.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Awaited,
    Open,
    /// Its rows have ended, but its title may still follow.
    Closed,
}

/// The board being gathered, and the lines after its last row.
#[derive(Default)]
pub struct Levels {
    /// The file is one board, which goes on past blank lines and rules.
    single: bool,
    pub entry: Entry,
    stage: Stage,
    /// How many brackets of a list are open.
    depth: isize,
    /// The lines since the last row or blank line. The next row may show some of them to be rows.
    asides: Vec<String>,
    next_title: String,
    /// Whether a `Title:` line has named the latest board, and the next.
    declared: [bool; 2],
    /// A `Title:` line after a blank one has named the board above it.
    titles_trail: bool,
}

impl Levels {
    pub fn new(single: bool) -> Self {
        Self { single, ..Self::default() }
    }

    /// Says whether the lines read so far have put a board in `out`.
    pub fn next(&mut self, buffer: &mut Buffer, dialect: &Dialect, out: &mut Entry) -> bool {
        loop {
            if self.stage == Stage::Open && self.asides.is_empty() && !dialect.exact {
                while let Some(width) = self.entry.packed_width()
                    && let Some(row) = buffer.packed_line(width, &dialect.lone)
                {
                    self.entry.pack_row(row);
                }
                if dialect.style == Style::Fenced {
                    self.entry.push_fenced(buffer, dialect);
                }
            }
            let above = buffer.lines_taken;
            let Some(line) = buffer.line() else { break };
            if self.take(&String::from_utf8_lossy(line), above, dialect, out) {
                return true;
            }
        }
        if buffer.ended {
            // The one board of a file cannot be only a title, however it reads.
            if self.single
                && self.stage == Stage::Awaited
                && let [line] = &self.asides[..]
                && !line.starts_with(';')
            {
                self.entry.start(buffer.lines_taken - 1);
                self.entry.push_row(line, dialect);
                self.stage = Stage::Open;
            }
            self.end_paragraph(false);
        }
        // A pipe's writer may be waiting for the answer, so there only a title that is due holds it up.
        let is_urgent = buffer.length.is_none() && (self.declared[0] || !self.titles_trail);
        self.stage == Stage::Closed && (buffer.ended || is_urgent) && self.release(out)
    }

    /// Takes the line that has `above` lines above it. Says whether that put a board in `out`.
    fn take(&mut self, line: &str, above: usize, dialect: &Dialect, out: &mut Entry) -> bool {
        let (is_open, single) = (self.stage == Stage::Open, self.single);
        let is_fenced = dialect.style == Style::Fenced;
        if line.trim().is_empty() && (is_fenced || !line.contains('\t')) && !(single && is_open) {
            self.end_paragraph(false);
            return false;
        }
        let is_row = match self.asides.last() {
            last if is_fenced => dialect.is_fenced_row(line, is_open && last.is_none()),
            _ if is_open && self.depth > 0 && !line.starts_with(';') => true,
            _ if !dialect.is_aside(line) => true,
            None => is_open && dialect.fits(line, &self.entry.last_row()),
            Some(above) => dialect.are_foreign_rows(above, line),
        };
        if !is_row {
            self.asides.drain(..self.asides.len() / (2 * MAX_SIDE) * MAX_SIDE);
            self.asides.push(line.into());
            return false;
        }
        let is_gap =
            |aside: &str| single && is_open && (aside.trim().is_empty() || dialect.is_rule(aside));
        let fitting = self
            .asides
            .iter()
            .rev()
            .take_while(|a| is_gap(a) || !is_fenced && dialect.fits(a, line));
        let rows = self.asides.split_off(self.asides.len() - fitting.count());
        let mut ended = false;
        if !is_open || !self.asides.is_empty() {
            self.end_paragraph(true);
            ended = self.release(out);
            self.entry.start(above - rows.len());
            mem::swap(&mut self.entry.title, &mut self.next_title);
            (self.stage, self.depth, self.declared) = (Stage::Open, 0, [self.declared[1], false]);
        }
        for row in rows.iter().map(String::as_str).chain([line]) {
            self.entry.push_row(row, dialect);
        }
        self.depth += if self.entry.is_list() { list::depth(line) } else { 0 };
        ended || single && self.entry.is_refused() && self.release(out)
    }

    /// Ends the board's rows, and gives the asides' title to the board above them or the one below.
    fn end_paragraph(&mut self, row_follows: bool) {
        if let Some((title, is_declared)) = titles::of(&self.asides, self.stage == Stage::Awaited) {
            let is_above = match self.stage {
                Stage::Awaited => false,
                Stage::Open if row_follows => is_declared && self.entry.title.is_empty(),
                Stage::Open => is_declared || self.entry.title.is_empty(),
                Stage::Closed => {
                    is_declared && !self.declared[0] && (self.titles_trail || !row_follows)
                }
            };
            self.titles_trail |= is_above && self.stage == Stage::Closed;
            self.declared[usize::from(!is_above)] = is_declared;
            title.clone_into(if is_above { &mut self.entry.title } else { &mut self.next_title });
        }
        self.asides.clear();
        self.stage = if self.stage == Stage::Open { Stage::Closed } else { self.stage };
    }

    /// Puts the board in `out`, if there is one.
    fn release(&mut self, out: &mut Entry) -> bool {
        let is_there = self.entry.rows > 0;
        if is_there {
            mem::swap(&mut self.entry, out);
            (self.entry.rows, self.stage) = (0, Stage::Closed);
        }
        is_there
    }
}
