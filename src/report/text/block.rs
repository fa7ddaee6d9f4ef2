//! Lines of coloured text that know their width, and blocks of them set side by side.

use std::fmt::{self, Write};

use anstyle::{Ansi256Color, Style};
use unicode_width::UnicodeWidthStr;

/// How text for a terminal is to look.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// In columns.
    pub width: usize,
    pub coloured: bool,
    /// Whether to leave nothing out.
    pub full: bool,
}

impl Look {
    pub const PLAIN: Self = Self { width: 80, coloured: false, full: false };

    pub fn style(self, ink: Ink) -> Style {
        /// Light enough for black text, and apart for colour-blind readers as far as twelve can be.
        const HUES: [u8; 12] = [209, 117, 221, 79, 182, 111, 187, 175, 149, 159, 215, 250];
        let on = |colour: u8| Ansi256Color(16).on(Ansi256Color(colour));
        match ink {
            _ if !self.coloured => Style::new(),
            Ink::Plain => Style::new(),
            Ink::Faint => Style::new().dimmed(),
            Ink::Strong => Style::new().bold(),
            Ink::Accent => anstyle::AnsiColor::Cyan.on_default().bold(),
            Ink::Alarm => anstyle::AnsiColor::Red.on_default(),
            Ink::Piece(hue) => on(HUES[hue % HUES.len()]),
            Ink::Mover(hue) => on(HUES[hue % HUES.len()]).bold().underline(),
            Ink::Cursor => Style::new().invert().bold(),
        }
    }

    pub fn line(self, text: &str, ink: Ink) -> Line {
        let mut line = Line::default();
        line.push(text, self.style(ink));
        line
    }

    /// The text, broken between words.
    pub fn paragraph(self, text: &str, ink: Ink) -> Block {
        let lines = textwrap::wrap(text, self.width).into_iter().filter(|line| !line.is_empty());
        Block(lines.map(|line| self.line(&line, ink)).collect())
    }
}

/// What a piece of text is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Plain,
    Faint,
    Strong,
    Accent,
    Alarm,
    Piece(usize),
    /// The piece that has just moved.
    Mover(usize),
    Cursor,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    text: String,
    width: usize,
}

impl Line {
    pub fn push(&mut self, text: &str, style: Style) {
        if style.is_plain() {
            self.text += text;
        } else {
            write!(self.text, "{style}{text}{style:#}").ok();
        }
        self.width += if text.is_ascii() { text.len() } else { text.width() };
    }

    pub fn append(&mut self, other: &Self) {
        self.text += &other.text;
        self.width += other.width;
    }

    pub fn pad_to(&mut self, width: usize) {
        self.text.extend(std::iter::repeat_n(' ', width.saturating_sub(self.width)));
        self.width = self.width.max(width);
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.trim_end_matches(' '))
    }
}

/// Lines, one under another.
#[derive(Clone, Debug, Default)]
pub struct Block(pub Vec<Line>);

impl Block {
    /// The columns between blocks.
    pub const GAP: usize = 3;

    pub fn width(&self) -> usize {
        self.0.iter().map(|line| line.width).max().unwrap_or(0)
    }

    pub fn under(mut self, caption: Line) -> Self {
        self.0.insert(0, caption);
        self
    }

    pub fn indented(self, columns: usize) -> Self {
        Self::spaced(&[Self::default(), self], columns)
    }

    pub fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    /// Adds a block after a blank line.
    pub fn section(&mut self, more: Self) {
        if !self.0.is_empty() && !more.0.is_empty() {
            self.0.push(Line::default());
        }
        self.extend(more);
    }

    pub fn beside(blocks: &[Self]) -> Self {
        Self::spaced(blocks, Self::GAP)
    }

    pub fn spaced(blocks: &[Self], gap: usize) -> Self {
        let height = blocks.iter().map(|block| block.0.len()).max().unwrap_or(0);
        let (mut lines, mut left) = (vec![Line::default(); height], 0);
        for block in blocks {
            for (line, part) in lines.iter_mut().zip(&block.0) {
                line.pad_to(left);
                line.append(part);
            }
            left += block.width() + gap;
        }
        Self(lines)
    }

    /// How many blocks of one width fit side by side; at least one.
    pub fn fitting(each: usize, width: usize) -> usize {
        ((width + Self::GAP) / (each + Self::GAP)).max(1)
    }

    /// Blocks in rows of even columns, as words fill a page.
    pub fn flowed(mut blocks: Vec<Self>, width: usize) -> Self {
        let each = blocks.iter().map(Self::width).max().unwrap_or(0);
        for line in blocks.iter_mut().filter_map(|block| block.0.first_mut()) {
            line.pad_to(each);
        }
        let mut all = Self::default();
        for row in blocks.chunks(Self::fitting(each, width)) {
            all.section(Self::beside(row));
        }
        all
    }

    /// Lines in as many columns as fit, read downwards, if there are more than `tall`.
    pub fn columns(self, tall: usize, width: usize) -> Self {
        let count = Self::fitting(self.width(), width).min(self.0.len().div_ceil(tall)).max(1);
        let columns = self.0.chunks(self.0.len().div_ceil(count).max(1));
        Self::beside(&columns.map(|lines| Self(lines.to_vec())).collect::<Vec<_>>())
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
