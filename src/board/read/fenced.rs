//! Splits a drawing whose lines are by turns borders and cells.
//!
//! Each line is first narrowed to a byte for each corner, border and cell. The usual `+-+` drawing
//! is that already.

use std::borrow::Cow;
use std::ops::Range;

use super::cut::{BARS, Cut};
use super::sheet::Sheet;
use super::{MAX_SIDE, mistakes};
use crate::diagnostic::Diagnostic;

type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// Neither the first line nor the last is blank.
pub fn split<'a>(sheet: &mut Sheet<'a>, lines: &[&'a str]) -> Result {
    let text = sheet.text;
    let first = lines.first().map(|line| line.trim()).filter(|line| !line.is_empty());
    let first = first.ok_or_else(|| mistakes::empty(text.at))?;
    let (indent, mark) = (&lines[0][..lines[0].len() - lines[0].trim_start().len()], corner(first));
    find_corners(sheet, first, mark)?;
    check_turns(sheet, lines, mark)?;
    let mut narrow = |index: usize| {
        let line = lines[index].trim_end();
        let bare = line.strip_prefix(indent).or(line.is_empty().then_some(line));
        let bare = bare.ok_or_else(|| out_of_line(sheet, line, "starts left of the first line"))?;
        narrowed(sheet, bare, index.is_multiple_of(2).then_some(mark))
    };
    let (mut above, mut sides) = (narrow(0)?, Vec::with_capacity(lines.len() * first.len() / 4));
    for index in (1..lines.len()).step_by(2) {
        let (cells, below) = (narrow(index)?, narrow(index + 1)?);
        let [up, right, down, left] = [&above[1..], &cells[2..], &below[1..], &cells[..]];
        sides.extend((0..cells.len() / 2).map(|column| {
            let fence = |line: &[u8]| u8::from(line[2 * column] != b' ');
            fence(up) | fence(right) << 1 | fence(down) << 2 | fence(left) << 3
        }));
        above = below;
    }
    sheet.board.sides = sides;
    sheet.fold()
}

/// Whether a line may be one of a drawing: it has a bar at an end, or is laid out as a border.
pub fn is_drawn(line: &str) -> bool {
    let Some(mark) = line.chars().next() else { return false };
    let is_border = line[mark.len_utf8()..].contains(mark)
        && line.chars().all(|c| c == mark || !c.is_alphanumeric());
    is_border || line.starts_with(BARS) || line.ends_with(BARS)
}

/// What a line has in some of its columns.
pub fn part(line: &str, columns: Range<usize>) -> &str {
    let characters = Cut::Characters.cells(line);
    let byte = |column| characters.iter().take(column).map(|one| one.len()).sum();
    &line[byte(columns.start)..byte(columns.end)]
}

fn corner(line: &str) -> &str {
    if line.is_ascii() { &line[..1] } else { part(line, 0..1) }
}

fn find_corners(sheet: &mut Sheet, first: &str, mark: &str) -> Result {
    let (corners, mut width) = (&mut sheet.corners, 0);
    corners.reserve(first.len() / 2 + 1);
    Cut::Characters.each(first, |character| {
        corners.extend(character.bytes().eq(mark.bytes()).then_some(width));
        width += 1;
    });
    let fault = match corners[..] {
        _ if corners.len() > MAX_SIDE + 1 => {
            return Err(mistakes::too_wide(sheet.text.span_of(first), corners.len() - 1));
        }
        _ if corners.windows(2).any(|pair| pair[0] + 1 == pair[1]) => "has no room for a cell",
        [_, .., last] if last + 1 == width => return Ok(()),
        _ => "does not end with that mark",
    };
    let message = format!("this line starts with the corner mark `{mark}`, but {fault}");
    Err(mistakes::not_fenced(message, sheet.text.span_of(first), "the top border"))
}

/// Looks for a line that is missing or one too many.
fn check_turns(sheet: &Sheet, lines: &[&str], mark: &str) -> Result {
    let is_border = |index: usize| lines[index].trim_start().starts_with(mark);
    let lacks_corners = |index: usize| !lines[index].contains(mark) && lines[index].contains(BARS);
    let is_swapped = |&index: &usize| is_border(index) && lacks_corners(index + 1);
    let swapped = (1..lines.len() - 1).step_by(2).find(is_swapped);
    if swapped.is_none() && lines.len() % 2 == 1 && lines.len() > 1 {
        return Ok(());
    }
    let (message, index) = match (0..lines.len()).find(|&i| is_border(i) == (i % 2 == 1)) {
        Some(index) if index % 2 == 1 => ("a row of cells must come before this border", index),
        Some(index) => ("a border must come before this row of cells", index),
        None if lines.len() == 1 => ("a row of cells must come after this border", 0),
        None => ("a border must come after this row of cells", lines.len() - 1),
    };
    Err(mistakes::not_fenced(message.into(), sheet.text.span_of(lines[index].trim()), "this line"))
}

/// A border comes with the corner `mark`. The cells of any other line are added to the board.
fn narrowed<'a>(sheet: &mut Sheet<'a>, line: &'a str, mark: Option<&str>) -> Result<Cow<'a, [u8]>> {
    let (columns, bytes) = (sheet.corners.len() - 1, line.as_bytes());
    let (pairs, foreign) = (bytes.as_chunks::<2>().0, mark.map_or(0, |mark| mark.as_bytes()[0]));
    let is_usual = |byte: u8| matches!(byte, b' '..=b'~');
    let is_narrow = bytes.len() == 2 * columns + 1
        && sheet.corners[columns] == 2 * columns
        && bytes.iter().fold(true, |usual, &byte| usual & is_usual(byte))
        && pairs.iter().filter(|pair| pair[1] == foreign).count() == 0;
    let narrow = if is_narrow { bytes.into() } else { narrowed_slowly(sheet, line, mark)?.into() };
    if mark.is_none() {
        let glyphs = pairs.iter().map(|pair| if pair[1] == b' ' { b'.' } else { pair[1] });
        is_narrow.then(|| sheet.board.extend_ascii(glyphs));
        sheet.end_row(line);
    }
    Ok(narrow)
}

fn narrowed_slowly(sheet: &mut Sheet, line: &str, mark: Option<&str>) -> Result<Vec<u8>> {
    let (mut characters, last) =
        (Cut::Characters.cells(line), sheet.corners[sheet.corners.len() - 1]);
    if let Some(tab) = characters.iter().find(|&&one| one == "\t") {
        return Err(mistakes::tab(sheet.text.span_of(tab)));
    } else if characters.len() > last + 1 {
        return Err(out_of_line(
            sheet,
            part(line, last + 1..usize::MAX),
            "lies past the last corner",
        ));
    } else if let [start, .., end] = characters[..]
        && start == end
        && start.starts_with(BARS)
        && !sheet.corners.contains(&(characters.len() - 1))
    {
        return Err(out_of_line(sheet, end, "is not under a corner"));
    }
    characters.resize(last + 1, " ");
    let is_filled = |one: &&str| !one.starts_with(char::is_whitespace);
    let byte = |some: &[&str]| if some.iter().any(is_filled) { b'#' } else { b' ' };
    let (mut narrow, mut glyph) = (vec![byte(&characters[..1])], String::new());
    for pair in sheet.corners.windows(2) {
        let (inside, end) = (&characters[pair[0] + 1..pair[1]], characters[pair[1]]);
        narrow.extend([byte(inside), byte(&[end])]);
        if mark.is_none() {
            glyph.clear();
            glyph.extend(inside.iter().copied().filter(is_filled));
            sheet.board.push(if glyph.is_empty() { "." } else { &glyph });
        } else if let Some(stray) = inside.iter().find(|&&one| Some(one) == mark && one != end) {
            return Err(out_of_line(sheet, stray, "is not under a corner"));
        }
    }
    Ok(narrow)
}

fn out_of_line(sheet: &Sheet, part: &str, fault: &str) -> Diagnostic {
    let message = format!("this part of the drawing {fault}");
    mistakes::not_fenced(message, sheet.text.span_of(part.trim()), "out of line")
}
