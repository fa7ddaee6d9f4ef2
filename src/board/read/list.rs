//! Boards written as a list of rows, as JSON or Python prints them.

use std::borrow::Cow;

use super::cut::Cut;
use super::{MAX_SIDE, Text, mistakes};
use crate::board::Board;
use crate::diagnostic::{Diagnostic, Span};

pub fn read(board: &mut Board, text: Text) -> Result<(), Diagnostic> {
    let rows = Parser { text, rest: text.all }.rows(&mut |_, glyph, _| board.push(glyph))?;
    let Some(&(_, width)) = rows.first().filter(|_| rows.iter().any(|row| row.1 > 0)) else {
        return Err(mistakes::empty(text.at));
    };
    if rows.iter().any(|row| row.1 != width) {
        return Err(mistakes::ragged(&rows));
    }
    board.fold(rows.len(), width);
    Ok(())
}

pub fn locate(text: Text, row: usize, column: usize) -> Option<Span> {
    let mut found = None;
    let mut look = |at, _: &str, span| found = found.or((at == (row, column)).then_some(span));
    Parser { text, rest: text.all }.rows(&mut look).ok()?;
    found
}

/// Takes a cell's row and column, its glyph, and where it is written.
type Visit<'v> = &'v mut dyn FnMut((usize, usize), &str, Span);

struct Parser<'a> {
    text: Text<'a>,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    /// Visits every cell, and gives each row's span and number of cells.
    fn rows(mut self, visit: Visit) -> Result<Vec<(Span, usize)>, Diagnostic> {
        let mut rows = Vec::new();
        self.list(|parser| {
            let start = parser.rest;
            let width = parser.row(rows.len(), visit)?;
            let span = parser.since(start);
            rows.push((span, width));
            match () {
                () if width > MAX_SIDE => Err(mistakes::too_wide(span, width)),
                () if rows.len() > MAX_SIDE => Err(mistakes::too_tall(span)),
                () => Ok(()),
            }
        })?;
        self.rest = self.skip_space().trim_start_matches([',', ';']);
        if self.skip_space().is_empty() {
            return Ok(rows);
        }
        Err(self.expected("the end of the board"))
    }

    /// A list of cells, or a text in which each character is a cell.
    fn row(&mut self, row: usize, visit: Visit) -> Result<usize, Diagnostic> {
        let (start, mut width) = (self.rest, 0);
        let mut cell = |glyph: &str, span| {
            visit((row, width), glyph, span);
            width += 1;
        };
        if let Some(characters) = self.quoted()? {
            Cut::Characters.each(&characters, |glyph| cell(glyph, self.since(start)));
        } else {
            self.list(|parser| {
                let start = parser.rest;
                let glyph = parser.glyph()?;
                cell(if glyph.is_empty() { "." } else { &glyph }, parser.since(start));
                Ok(())
            })?;
        }
        Ok(width)
    }

    fn list(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if !self.eat('[') {
            return Err(self.expected("`[`"));
        }
        while !self.eat(']') {
            item(self)?;
            if !self.eat(',') && !self.rest.starts_with(']') {
                return Err(self.expected("`,` or `]`"));
            }
        }
        Ok(())
    }

    fn glyph(&mut self) -> Result<Cow<'a, str>, Diagnostic> {
        if let Some(glyph) = self.quoted()? {
            return Ok(glyph);
        }
        let digits = self.rest.strip_prefix('-').unwrap_or(self.rest);
        let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        if after.len() == digits.len() || after.starts_with('.') {
            return Err(self.expected("a whole number or a text in quotes"));
        }
        let number = &self.rest[..self.rest.len() - after.len()];
        self.rest = after;
        Ok(number.into())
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
        while self.rest.starts_with('#') {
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
