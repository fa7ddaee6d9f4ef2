//! Lines up like parts of neighbouring statements, as in a table, where their author began to.

use unicode_width::UnicodeWidthStr;

/// Statements whose parts lie further apart than this are not alike enough to line up.
const WIDEST_PADDING: usize = 12;

/// A part of a statement that may be lined up, in the order in which they come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    AfterName,
    Place,
    When,
    Comment,
}

#[derive(Default)]
pub struct Line<'a> {
    pub text: String,
    pub indent: usize,
    /// The keyword, if the line is one whole statement.
    pub keyword: Option<&'a str>,
    /// Where in the text each stop is.
    pub stops: [Option<usize>; 4],
    /// Whether its author put more than one space there.
    pub padded: [bool; 4],
}

impl Line<'_> {
    pub fn space(&mut self, stop: Option<Stop>, padded: bool) {
        self.text.push(' ');
        if let Some(stop) =
            stop.map(|stop| stop as usize).filter(|&stop| self.stops[stop].is_none())
        {
            (self.stops[stop], self.padded[stop]) = (Some(self.text.len()), padded);
        }
    }

    fn column(&self, stop: usize) -> Option<usize> {
        self.keyword.and(self.stops[stop]).map(|at| self.text[..at].width())
    }

    fn pad(&mut self, stop: usize, column: usize) {
        let (Some(at), Some(own)) = (self.stops[stop], self.column(stop)) else { return };
        self.text.insert_str(at, &" ".repeat(column - own));
        for later in self.stops.iter_mut().flatten().filter(|later| **later >= at) {
            *later += column - own;
        }
    }
}

pub fn align(lines: &mut [Line]) {
    for stop in [Stop::AfterName, Stop::Place, Stop::When, Stop::Comment] {
        let index = stop as usize;
        // A place lines up with one that comes after as many parts: a `shape` in both or in neither.
        let parts_before = |line: &Line| (stop == Stop::Place).then(|| line.stops[0].is_some());
        let sort = |line: &Line| {
            line.column(index).map(|_| (line.keyword.map(str::to_owned), parts_before(line)))
        };
        for run in lines.chunk_by_mut(|above, below| sort(above) == sort(below)) {
            let columns = run.iter().filter_map(|line| line.column(index));
            if let (Some(least), Some(most)) = (columns.clone().min(), columns.max())
                && most - least <= WIDEST_PADDING
                && run.iter().any(|line| line.padded[index])
            {
                for line in run {
                    line.pad(index, most);
                }
            }
        }
    }
}
