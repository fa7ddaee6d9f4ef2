//! Takes off what people and programs put around a board's cells: a size line, rules, empty
//! margins, a header and an index. What might as well be cells is refused, and never dropped.

use super::cut::{BARS, Cut};
use super::mistakes::{self, doubtful};
use super::prose::{SEPARATORS, has_long_word};
use super::sheet::Sheet;
use super::{Dialect, drawn};
use crate::board::Bits;
use crate::board::alphabet::is_missing_value;
use crate::diagnostic::Diagnostic;

type Result<T = ()> = std::result::Result<T, Diagnostic>;

impl Dialect {
    /// Splits the lines of a file into `sheet`, and leaves only the board in it.
    pub(super) fn unframe<'a>(&self, sheet: &mut Sheet<'a>, mut rows: Vec<&'a str>) -> Result {
        let text = sheet.text;
        let rules: Vec<_> = rows.extract_if(.., |row| self.is_rule(row)).collect();
        rows.drain(..usize::from(self.has_size_line(sheet, &rows)?));
        for row in rows.iter_mut().filter(|row| row.trim_matches(SEPARATORS).is_empty()) {
            let is_cells = self.alphabet.knows(".") || !self.has_foreign(row, &SEPARATORS);
            *row = if is_cells { row } else { &row[..0] };
        }
        sheet.cut = self.cut(&rows);
        drawn::trim(&mut rows, sheet.cut, false);
        let is_spaced = rows.len() > 3 && rows.iter().skip(1).step_by(2).all(|row| row.is_empty());
        let blanks: Vec<_> = rows.extract_if(.., |row| row.is_empty()).collect();
        let split = match sheet.cut {
            Cut::Separator(sign) => drawn::split_csv(sheet, &rows, sign),
            _ => drawn::split(sheet, &rows, false),
        };
        let bare = split.and_then(|()| self.crop_margins(sheet));
        let bare = bare.and_then(|()| self.crop_labels(sheet));
        // A gap may as well lie between two boards.
        let is_barred = || text.all.contains(BARS);
        match (blanks.first(), rules.first()) {
            _ if bare.is_ok() && Some(sheet.board.size()) == self.own_size => bare,
            (Some(blank), _) if !is_spaced => Err(mistakes::blank_row(text.span_of(blank))),
            (_, Some(rule)) if !is_barred() => Err(doubtful(text.span_of(rule), "a ruled line")),
            _ => bare,
        }
    }

    /// A file has one separator. Bars, and spaces in a row of the puzzle's own width, may instead
    /// part groups of cells: the reading that leaves the fewest unknown glyphs wins.
    fn cut(&self, rows: &[&str]) -> Cut {
        let (usual, grouped) = (Cut::of(rows).with_one_separator(rows), Cut::Grouped(&BARS));
        let first = rows.iter().find(|row| !row.trim().is_empty()).unwrap_or(&"");
        let is_own =
            |cut: Cut| self.own_size.is_some_and(|own| own.width as usize == cut.count(first));
        let cuts: &[Cut] = match usual {
            _ if self.has_foreign(first, &BARS) => &[Cut::Separator(b'|'), Cut::Barred, grouped],
            Cut::Spaces if !is_own(usual) && is_own(grouped) => &[usual, grouped],
            _ => return usual,
        };
        let unknown = |cut: &Cut| {
            let cells = rows.iter().flat_map(|row| cut.cells(row));
            cells.filter(|cell| !cell.is_empty() && !self.alphabet.reads(cell)).count()
        };
        cuts.iter().copied().min_by_key(unknown).unwrap_or(usual)
    }

    /// Whether the first line gives the size of the rest: one side, or both in either order.
    fn has_size_line(&self, sheet: &Sheet, rows: &[&str]) -> Result<bool> {
        let [line, body @ ..] = rows else { return Ok(false) };
        let words = line.split([' ', '\t', ',', ';', 'x', '×']).filter(|word| !word.is_empty());
        let side = |word: &str| word.parse().ok().filter(|_| !word.starts_with('0'));
        let sides: Vec<usize> = words.clone().map(side).collect::<Option<_>>().unwrap_or_default();
        let height = body.iter().filter(|row| !row.trim().is_empty()).count();
        if sides.len() > 2 || !sides.contains(&height) {
            return Ok(false);
        }
        let cut = self.cut(body);
        let width = body.last().map_or(0, |row| cut.count(row.trim()));
        let is_row = cut.count(line.trim()) == width && self.cut(rows) == cut;
        let is_size = sides == [height, width] || sides == [width, height];
        if is_size && is_row && words.clone().all(|word| self.alphabet.knows(word)) {
            let is_whole = height == 1 || self.is_own_size(height + 1, width);
            return is_whole
                .then_some(false)
                .ok_or_else(|| doubtful(sheet.text.span_of(line), "a size line"));
        }
        Ok(is_size || sides == [width] && !is_row)
    }

    /// Empty rows and columns at the edges are cells only where `.` is written as an empty cell.
    fn crop_margins(&self, sheet: &mut Sheet) -> Result {
        let is_boxed =
            |row: &(&str, usize)| row.0.starts_with('|') && row.0.ends_with('|') && row.1 > 2;
        if sheet.cut == Cut::Separator(b'|') && sheet.rows.iter().all(is_boxed) {
            sheet.crop(0..sheet.rows.len(), 1..sheet.rows[0].1 - 1);
        }
        let (size, empty) = (sheet.board.size(), sheet.board.showing(""));
        let filled = (!empty.is_empty()).then(|| size.bounds(&size.everywhere().minus(&empty)));
        let Some((rows, columns)) = filled.flatten() else { return Ok(()) };
        let margin = size.area() as usize - rows.len() * columns.len();
        if self.alphabet.knows(".") {
            if margin == 0 || Some(size) == self.own_size && sheet.board.showing(".").is_empty() {
                return Ok(());
            } else if empty.count() as usize > margin
                && !self.is_own_size(rows.len(), columns.len())
            {
                return Err(mistakes::empty_margin(sheet.text.at));
            }
        }
        sheet.crop(rows, columns);
        Ok(())
    }

    /// A header and an index count, as `0 1 2` and `A B C` do; but so do some boards.
    fn crop_labels(&self, sheet: &mut Sheet) -> Result {
        let (board, size, alphabet) = (&*sheet.board, sheet.board.size(), &self.alphabet);
        let (height, width) = (size.height as usize, size.width as usize);
        let top: Vec<_> = (0..size.width).map(|column| board.glyph(column)).collect();
        let left: Vec<_> = (0..size.height).map(|row| board.glyph(row * size.width)).collect();
        let are_foreign = |cells: &[&str]| cells.iter().filter(|c| !alphabet.reads(c)).count() > 1;
        let is_table = matches!(sheet.cut, Cut::Separator(_)) && Some(size) != self.own_size;
        // Programs count from 0, or from `V1`, which a puzzle that takes any number or word accepts.
        let is_doubtful = |cells: &[&str]| {
            let is_printed = cells.len() > 2 && (cells[0] == "0" || cells[0].len() > 1);
            is_table && is_printed && (alphabet.any_number || alphabet.any_word) && counts(cells)
        };
        let is_name =
            |cell: &&str| has_long_word(cell) && !is_missing_value(cell) && !alphabet.reads(cell);
        let is_corner = counts(&left[1..]) && (counts(&top[1..]) || are_foreign(&top[1..]));
        let is_bare = top[0].is_empty() && self.is_own_size(height - 1, width - 1);
        let both = is_corner && (is_bare || !alphabet.reads(top[0]));
        let header = both
            || are_foreign(&top) && (counts(&top) || top.iter().all(is_name) && top[0] != top[1]);
        let index = both || are_foreign(&left) && counts(&left);
        if height.min(width) < 2 || sheet.cut == Cut::Characters {
            return Ok(());
        } else if header || index {
            sheet.crop(header.into()..height, index.into()..width);
        } else if is_corner && is_table && top[0].is_empty() || is_doubtful(&top) {
            return Err(doubtful(sheet.text.at, "a header"));
        } else if is_doubtful(&left) {
            return Err(doubtful(sheet.text.at, "the start of an index"));
        }
        Ok(())
    }
}

/// Whether there are several, and they go up by one from 0, 1, `a` or `x`, after any common stem.
fn counts(cells: &[&str]) -> bool {
    let [first, _, ..] = cells else { return false };
    let stem = first.trim_end_matches(|c: char| c.is_ascii_digit());
    let nth = |n: usize| match (&first[stem.len()..], *first) {
        (start @ ("0" | "1"), _) => Some(format!("{stem}{}", n + usize::from(start == "1"))),
        (_, "a" | "A" | "x") => (first.chars().next()?..='z').nth(n).map(String::from),
        _ => None,
    };
    (1..cells.len()).all(|n| nth(n).as_deref() == Some(cells[n]))
}
