//! Splits a board that is written as a list of rows. A puzzle's own is as JSON or Python prints it;
//! one from outside may also be as `numpy` prints it, or as a program in another language assigns it.

use std::borrow::Cow;

use super::cut::{self, Cut};
use super::entry::whole;
use super::sheet::Sheet;
use super::{Dialect, Text};
use crate::board::alphabet::{decimal, is_number};
use crate::diagnostic::{Diagnostic, Origin, Span};

const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];

/// Where a list starts in a board's first line, after any `grid =` or `array(`.
pub fn start(line: &str, Dialect { exact, alphabet, .. }: &Dialect) -> Option<usize> {
    line.match_indices(OPENERS).map(|found| found.0).find(|&at| {
        let (before, opener, after) = (line[..at].trim(), &line[at..=at], line[at + 1..].trim());
        let is_sure = opener == "[" && (after.is_empty() || after.starts_with(['[', '"', '\'']));
        let is_glyph = alphabet.names(opener) || opener != "[" && alphabet.knows(opener) || *exact;
        let has_items = after.is_empty() || after.contains([',', ' ']) && !after.starts_with(']');
        let is_call = opener == "(" && line[..at].ends_with(char::is_alphanumeric);
        let is_named = before.ends_with(['=', '('])
            || before.ends_with("[]")
            || before.ends_with(':') && is_sure;
        let is_placed = before.is_empty() || is_named && before.starts_with(char::is_alphabetic);
        is_placed && !is_call && (is_sure || has_items && !is_glyph)
    })
}

/// How many more brackets the line opens than it closes.
pub fn depth(line: &str) -> isize {
    line.matches(OPENERS).count() as isize - line.matches(CLOSERS).count() as isize
}

pub fn split<'a>(sheet: &mut Sheet<'a>, dialect: Option<&Dialect>) -> Result<(), Diagnostic> {
    let (text, first) = (sheet.text, cut::lines(sheet.text.all).next().unwrap_or(""));
    let rest = &text.all[dialect.and_then(|dialect| start(first, dialect)).unwrap_or(0)..];
    let mut parser = Parser { text, rest };
    let mut row = |parser: &mut Parser<'a>| {
        let start = text.all.len() - parser.skip_space().len();
        parser.row(&mut |glyph, _| sheet.board.push(if glyph.is_empty() { "." } else { glyph }))?;
        sheet.end_row(&text.all[start..text.all.len() - parser.rest.len()]);
        sheet.check_height()
    };
    let inside = Parser { text, rest: rest.get(1..).unwrap_or("") }.skip_space();
    let mut later_lines = cut::lines(rest).skip(1).map(str::trim_start);
    let has_texts =
        inside.starts_with(['"', '\'']) && !later_lines.any(|line| line.starts_with(OPENERS));
    if dialect.is_none() || inside.starts_with(OPENERS) || has_texts {
        parser.list(row)?;
    } else {
        while parser.skip_space().starts_with(OPENERS) {
            row(&mut parser)?;
            parser.eat(',');
        }
    }
    while [',', ';', ')', '}'].into_iter().any(|sign| parser.eat(sign)) {}
    if !parser.rest.is_empty() && !parser.rest.starts_with("dtype=") || parser.rest.contains('[') {
        return Err(parser.expected("the end of the board"));
    }
    sheet.fold()
}

/// Visits the cells of a row that has been split before, as they are written.
pub fn each<'a>(row: &'a str, cell: &mut dyn FnMut(&'a str)) {
    Parser { text: whole(row), rest: row }.row(&mut |_, span| cell(&row[span.bytes()])).ok();
}

struct Parser<'a> {
    text: Text<'a>,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn is_from_outside(&self) -> bool {
        self.text.at.origin == Origin::Board
    }

    /// A list of cells, or a text in which each character is a cell.
    fn row(&mut self, cell: &mut dyn FnMut(&str, Span)) -> Result<(), Diagnostic> {
        let start = self.rest;
        if let Some(characters) = self.quoted()? {
            Cut::Characters.each(&characters, |glyph| cell(glyph, self.since(start)));
            return Ok(());
        }
        self.list(|parser| {
            let start = parser.rest;
            cell(&parser.glyph()?, parser.since(start));
            Ok(())
        })
    }

    fn list(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let sorts = if self.is_from_outside() { OPENERS.len() } else { 1 };
        let sort = OPENERS[..sorts].iter().position(|&opener| self.eat(opener));
        let closer = CLOSERS[sort.ok_or_else(|| self.expected("`[`"))?];
        // NumPy has no commas. A list that has some must have them all.
        let mut has_commas = (!self.is_from_outside()).then_some(true);
        while !self.eat(closer) {
            item(self)?;
            let has_comma = self.eat(',');
            if !self.rest.starts_with(closer) && *has_commas.get_or_insert(has_comma) != has_comma {
                return Err(self.expected(&format!("`,` or `{closer}`")));
            }
        }
        Ok(())
    }

    fn glyph(&mut self) -> Result<Cow<'a, str>, Diagnostic> {
        if let Some(glyph) = self.quoted()? {
            return Ok(glyph);
        }
        let end = self.rest.find(|c: char| c.is_whitespace() || ",#[]{}()".contains(c));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        let is_cell =
            |word: &str| word.chars().count() == 1 || decimal(word).is_some() || word == "...";
        if !(is_number(word) || self.is_from_outside() && is_cell(word)) {
            return Err(self.expected("a whole number or a text in quotes"));
        }
        self.rest = rest;
        Ok(word.into())
    }

    fn quoted(&mut self) -> Result<Option<Cow<'a, str>>, Diagnostic> {
        let start = self.rest;
        let Some(quote) = start.chars().next().filter(|c| matches!(c, '"' | '\'')) else {
            return Ok(None);
        };
        self.rest = &start[1..];
        let mut glyph = Cow::Borrowed("");
        loop {
            let end = self.rest.find([quote, '\\', '\n', '\r']).unwrap_or(self.rest.len());
            glyph += &self.rest[..end];
            self.rest = &self.rest[end..];
            if let Some(rest) = self.rest.strip_prefix(quote) {
                self.rest = rest;
                return Ok(Some(glyph));
            }
            if !self.rest.starts_with('\\') {
                let message = format!("this text has no closing `{quote}` on its line");
                return Err(mistake(message).label(self.since(start), "never closed"));
            }
            let escape = self.rest;
            glyph.to_mut().push(self.escape().ok_or_else(|| {
                mistake("this escape stands for no character that a cell can show".into())
                    .label(self.since(escape), "here")
                    .help(r#"the escapes are \\, \", \', \/, \xE9, \u00E9 and \U0001F600"#)
            })?);
        }
    }

    /// JSON writes a character beyond `\uFFFF` as two escapes.
    fn escape(&mut self) -> Option<char> {
        let code = self.escaped_code()?;
        let character = char::from_u32(code).or_else(|| {
            let pair = [code.try_into().ok()?, self.escaped_code()?.try_into().ok()?];
            char::decode_utf16(pair).next()?.ok()
        });
        character.filter(|c| !c.is_control())
    }

    fn escaped_code(&mut self) -> Option<u32> {
        let mut characters = self.rest.strip_prefix('\\')?.chars();
        let kind = characters.next();
        self.rest = characters.as_str();
        let length = match kind? {
            'x' => 2,
            'u' => 4,
            'U' => 8,
            itself @ ('\\' | '"' | '\'' | '/') => return Some(itself.into()),
            _ => return None,
        };
        let digits;
        (digits, self.rest) = self.rest.split_at_checked(length)?;
        u32::from_str_radix(digits, 16).ok()
    }

    /// Skips white space and comments.
    fn skip_space(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') || self.is_from_outside() && self.rest.starts_with("//") {
            self.rest = self.rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
        self.rest
    }

    fn eat(&mut self, sign: char) -> bool {
        self.skip_space().strip_prefix(sign).inspect(|rest| self.rest = rest).is_some()
    }

    fn since(&self, start: &str) -> Span {
        self.text.span_of(&start[..start.len() - self.rest.len()])
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let word = self.rest.find(|c: char| !c.is_alphanumeric() && c != '.');
        let length = word.unwrap_or(self.rest.len()).max(self.rest.ceil_char_boundary(1));
        let message = match self.rest {
            "" => format!("the board ends where {what} should come"),
            _ => format!("this list needs {what} here"),
        };
        mistake(message)
            .label(self.text.span_of(&self.rest[..length]), format!("expected {what}"))
            .help(r#"a board as a list looks like [[0, 1], [1, 0]] or [["a", "b"], ["c", "d"]]"#)
    }
}

fn mistake(message: String) -> Diagnostic {
    Diagnostic::error("bad-grid-list", message)
}
