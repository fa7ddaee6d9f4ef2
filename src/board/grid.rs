//! A board: a glyph in each cell of a grid.

use indexmap::IndexSet;

use super::{Cell, CellSet, Size};

/// A glyph's number on one board. A lone ASCII character is its own code; the rest follow.
pub type GlyphId = u32;

const ASCII: u32 = 128;
static ASCII_BYTES: [u8; ASCII as usize] = {
    let mut bytes = [0; ASCII as usize];
    let mut code = 0;
    while code < bytes.len() {
        bytes[code] = code as u8;
        code += 1;
    }
    bytes
};
static ASCII_TEXT: &str = match str::from_utf8(&ASCII_BYTES) {
    Ok(text) => text,
    Err(_) => unreachable!(),
};

/// Each cell's glyph, in reading order: a byte for each wherever that is enough.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GlyphIds {
    Narrow(Vec<u8>),
    Wide(Vec<GlyphId>),
}

/// The glyphs of a grid, in NFC.
#[derive(Clone, Debug)]
pub struct Board {
    size: Size,
    ids: GlyphIds,
    /// The glyphs that are not one ASCII character.
    others: IndexSet<Box<str>, foldhash::fast::FixedState>,
}

impl Board {
    /// A board with one ASCII character in each cell.
    pub fn from_ascii(size: Size, glyphs: Vec<u8>) -> Self {
        Self { size, ids: GlyphIds::Narrow(glyphs), others: IndexSet::default() }
    }

    /// A board on which every glyph is `.`.
    pub fn blank(size: Size) -> Self {
        Self::from_ascii(size, vec![b'.'; size.area() as usize])
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn ids(&self) -> &GlyphIds {
        &self.ids
    }

    #[inline]
    pub fn id(&self, cell: Cell) -> GlyphId {
        match &self.ids {
            GlyphIds::Narrow(ids) => ids[cell as usize].into(),
            GlyphIds::Wide(ids) => ids[cell as usize],
        }
    }

    /// One more than the greatest id that a cell could show.
    pub fn id_limit(&self) -> GlyphId {
        ASCII + self.others.len() as u32
    }

    #[inline]
    pub fn text_of(&self, id: GlyphId) -> &str {
        match id.checked_sub(ASCII) {
            None => &ASCII_TEXT[id as usize..=id as usize],
            Some(other) => &self.others[other as usize],
        }
    }

    /// The glyph as a number, if it is one. One too large for 64 bits is clamped.
    pub fn number_of(&self, id: GlyphId) -> Option<i64> {
        let text = self.text_of(id);
        let digits = text.strip_prefix('-').unwrap_or(text);
        let clamped = if digits.len() < text.len() { i64::MIN } else { i64::MAX };
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| text.parse().unwrap_or(clamped))
    }

    #[inline]
    pub fn glyph(&self, cell: Cell) -> &str {
        self.text_of(self.id(cell))
    }

    pub fn id_of(&self, glyph: &str) -> Option<GlyphId> {
        match glyph.as_bytes() {
            &[byte] => Some(byte.into()),
            _ => self.others.get_index_of(glyph).map(|other| ASCII + other as u32),
        }
    }

    /// The cells that show this glyph.
    pub fn showing(&self, glyph: &str) -> CellSet {
        self.id_of(glyph).map_or_else(CellSet::default, |id| self.cells_where(|other| other == id))
    }

    /// The cells whose glyph is a number from `low` to `high`.
    pub fn showing_numbers(&self, low: i64, high: i64) -> CellSet {
        self.cells_where(|id| self.number_of(id).is_some_and(|n| (low..=high).contains(&n)))
    }

    /// The cells whose glyph is one character from `low` to `high`.
    pub fn showing_characters(&self, low: char, high: char) -> CellSet {
        self.cells_where(|id| {
            self.text_of(id).parse::<char>().is_ok_and(|c| (low..=high).contains(&c))
        })
    }

    fn cells_where(&self, wanted: impl Fn(GlyphId) -> bool) -> CellSet {
        (0..self.size.area()).filter(|&cell| wanted(self.id(cell))).collect()
    }
}
