//! A board: a glyph in each cell of a grid.

use std::borrow::Cow;
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;

use super::alphabet::is_number;
use super::{Bits, Cell, CellSet, Direction, Size, scan};

/// A glyph's number on one board. A lone ASCII character is its own code; the rest follow.
pub type GlyphId = u32;

/// Up to this many glyphs, a vector pass for each beats one pass that looks every cell up.
const FEW_GLYPHS: usize = 32;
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
    /// Of a fenced drawing: for each cell, a bit for each [`Direction`] in which it has a fence.
    pub(super) sides: Vec<u8>,
    /// By the puzzle's index. One that is missing is all `.`.
    layers: Vec<Option<Arc<Board>>>,
}

impl Board {
    /// Ids below this mean the same glyph on every board.
    pub const ASCII_IDS: GlyphId = ASCII;

    /// A board with one ASCII character in each cell.
    pub fn from_ascii(size: Size, glyphs: Vec<u8>) -> Self {
        let (others, sides, layers) = Default::default();
        Self { size, ids: GlyphIds::Narrow(glyphs), others, sides, layers }
    }

    /// A board on which every glyph is `.`.
    pub fn blank(size: Size) -> Self {
        Self::from_ascii(size, vec![b'.'; size.area() as usize])
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The cells that are drawn with a fence on one of their four sides.
    pub fn fenced(&self, side: Direction) -> CellSet {
        scan::having(&self.sides, 1 << side as u8)
    }

    /// Whether a cell is one of those.
    pub fn is_fenced(&self, cell: Cell, side: Direction) -> bool {
        self.sides.get(cell as usize).is_some_and(|sides| sides >> side as u8 & 1 == 1)
    }

    /// With the drawn fences of another board of its size.
    pub fn fenced_like(self, other: &Self) -> Self {
        Self { sides: other.sides.clone(), ..self }
    }

    /// With these layers, each of its own size.
    pub fn with_layers(self, layers: Vec<Option<Arc<Self>>>) -> Self {
        Self { layers, ..self }
    }

    pub fn layers(&self) -> &[Option<Arc<Self>>] {
        &self.layers
    }

    pub fn layer(&self, index: usize) -> Cow<'_, Self> {
        let drawn = self.layers.get(index).and_then(Option::as_deref);
        drawn.map_or_else(|| Cow::Owned(Self::blank(self.size)), Cow::Borrowed)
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
        if let &[digit @ b'0'..=b'9'] = text.as_bytes() {
            return Some((digit - b'0').into());
        }
        let clamped = if text.starts_with('-') { i64::MIN } else { i64::MAX };
        is_number(text).then(|| text.parse().unwrap_or(clamped))
    }

    #[inline]
    pub fn glyph(&self, cell: Cell) -> &str {
        self.text_of(self.id(cell))
    }

    /// Each glyph that some cell shows.
    pub fn glyphs(&self) -> impl Iterator<Item = &str> {
        let mut is_shown = vec![false; self.id_limit() as usize];
        (0..self.size.area()).for_each(|cell| is_shown[self.id(cell) as usize] = true);
        (0..self.id_limit()).filter(move |&id| is_shown[id as usize]).map(|id| self.text_of(id))
    }

    pub fn id_of(&self, glyph: &str) -> Option<GlyphId> {
        match glyph.as_bytes() {
            &[byte] => Some(byte.into()),
            _ => self.others.get_index_of(glyph).map(|other| ASCII + other as u32),
        }
    }

    /// The cells that show this glyph.
    #[inline]
    pub fn showing(&self, glyph: &str) -> CellSet {
        self.id_of(glyph).map_or_else(CellSet::default, |id| self.cells_between(id, id))
    }

    /// The cells whose glyph is a number from `low` to `high`.
    pub fn showing_numbers(&self, low: i64, high: i64) -> CellSet {
        let digit = |value: i64| u32::from(b'0') + value as u32;
        let digits = (low <= 9 && high >= 0).then(|| (digit(low.max(0)), digit(high.min(9))));
        self.cells_where(digits, |id| self.number_of(id).is_some_and(|n| (low..=high).contains(&n)))
    }

    /// The cells whose glyph is one character from `low` to `high`.
    pub fn showing_characters(&self, low: char, high: char) -> CellSet {
        self.cells_where(Some((low.into(), u32::from(high).min(ASCII - 1))), |id| {
            self.text_of(id).parse::<char>().is_ok_and(|c| (low..=high).contains(&c))
        })
    }

    /// If every glyph is one ASCII character, sets `cells` to those from `low` to `high`, which is
    /// no less. Returns whether it did.
    #[inline]
    pub fn refill_showing_ascii(&self, low: u8, high: u8, cells: &mut CellSet) -> bool {
        let (GlyphIds::Narrow(ids), true) = (&self.ids, self.others.is_empty()) else {
            return false;
        };
        scan::refill_between(ids, low, high, cells);
        true
    }

    /// The cells whose glyph is `wanted`, given that among ASCII glyphs those are the run `ascii`.
    #[inline]
    fn cells_where(
        &self,
        ascii: Option<(GlyphId, GlyphId)>,
        wanted: impl Fn(GlyphId) -> bool,
    ) -> CellSet {
        let mut cells = ascii.map_or_else(CellSet::default, |run| self.cells_between(run.0, run.1));
        if self.others.is_empty() {
            return cells;
        }
        let others: SmallVec<[GlyphId; 16]> =
            (ASCII..self.id_limit()).filter(|&id| wanted(id)).collect();
        if others.len() > FEW_GLYPHS {
            let listed = |&cell: &Cell| others.binary_search(&self.id(cell)).is_ok();
            return cells.union(&(0..self.size.area()).filter(listed).collect());
        }
        for run in others.chunk_by(|a, b| a + 1 == *b) {
            cells = cells.union(&self.cells_between(run[0], run[run.len() - 1]));
        }
        cells
    }

    #[inline]
    fn cells_between(&self, low: GlyphId, high: GlyphId) -> CellSet {
        match &self.ids {
            _ if low > high => CellSet::default(),
            GlyphIds::Narrow(ids) => scan::between(ids, low as u8, high as u8),
            GlyphIds::Wide(ids) => CellSet::from_words(ids.chunks(64).map(|ids| {
                ids.iter().rfold(0, |word, id| word << 1 | u64::from((low..=high).contains(id)))
            })),
        }
    }
}

/// Filling a board cell by cell, in reading order, in the memory that it already has.
impl Board {
    pub(super) fn clear(&mut self) {
        self.others.clear();
        self.sides.clear();
        self.layers.clear();
        match &mut self.ids {
            GlyphIds::Narrow(ids) => ids.clear(),
            GlyphIds::Wide(_) => self.ids = GlyphIds::Narrow(Vec::new()),
        }
    }

    /// How many cells have been pushed.
    pub(super) fn filled(&self) -> usize {
        match &self.ids {
            GlyphIds::Narrow(ids) => ids.len(),
            GlyphIds::Wide(ids) => ids.len(),
        }
    }

    /// Makes room for `cells` more cells, if the system has it.
    pub(super) fn reserve(&mut self, cells: usize) {
        if let GlyphIds::Narrow(ids) = &mut self.ids {
            ids.try_reserve_exact(cells).ok();
        }
    }

    /// Adds a cell for each of these ASCII characters.
    #[inline]
    pub(super) fn push_ascii(&mut self, glyphs: &[u8]) {
        match &mut self.ids {
            GlyphIds::Narrow(ids) => ids.extend_from_slice(glyphs),
            GlyphIds::Wide(_) => self.extend_ascii(glyphs.iter().copied()),
        }
    }

    #[inline]
    pub(super) fn extend_ascii(&mut self, glyphs: impl Iterator<Item = u8>) {
        match &mut self.ids {
            GlyphIds::Narrow(ids) => ids.extend(glyphs),
            GlyphIds::Wide(ids) => ids.extend(glyphs.map(GlyphId::from)),
        }
    }

    /// Adds a cell that shows `glyph`, which need not be in NFC.
    #[inline]
    pub(super) fn push(&mut self, glyph: &str) {
        let id = self.id_of(glyph).unwrap_or_else(|| self.add_glyph(glyph));
        match &mut self.ids {
            GlyphIds::Narrow(ids) => ids.push(id as u8),
            GlyphIds::Wide(ids) => ids.push(id),
        }
    }

    fn add_glyph(&mut self, glyph: &str) -> GlyphId {
        let glyph: Box<str> = if glyph.is_ascii() { glyph.into() } else { glyph.nfc().collect() };
        let id =
            self.id_of(&glyph).unwrap_or_else(|| ASCII + self.others.insert_full(glyph).0 as u32);
        if let GlyphIds::Narrow(ids) = &self.ids
            && id > u8::MAX.into()
        {
            self.ids = GlyphIds::Wide(ids.iter().map(|&id| id.into()).collect());
        }
        id
    }

    /// Keeps only the cells of these rows and columns.
    pub(super) fn crop(&mut self, rows: Range<usize>, columns: Range<usize>) {
        let whole = mem::take(self);
        self.fold(rows.len(), columns.len());
        for start in rows.map(|row| row * whole.size.width as usize) {
            columns.clone().for_each(|column| self.push(whole.glyph((start + column) as Cell)));
        }
    }

    /// Replaces each glyph, other than an ASCII character, for which `new` gives another.
    pub(super) fn replace(&mut self, new: impl Fn(&str) -> Option<String>) {
        let new: Vec<_> = self.others.iter().map(|glyph| new(glyph)).collect();
        if new.iter().any(Option::is_some) {
            let old = mem::take(self);
            (self.size, self.sides) = (old.size, old.sides.clone());
            for id in (0..old.size.area()).map(|cell| old.id(cell)) {
                let glyph = id.checked_sub(ASCII).and_then(|other| new[other as usize].as_deref());
                self.push(glyph.unwrap_or_else(|| old.text_of(id)));
            }
        }
    }

    /// Ends the filling: the cells that were pushed are a grid of this size.
    pub(super) fn fold(&mut self, height: usize, width: usize) {
        self.size = Size { height: height as u32, width: width as u32 };
    }
}

impl Default for Board {
    /// A board without cells, to read another into.
    fn default() -> Self {
        Self::from_ascii(Size { height: 0, width: 0 }, Vec::new())
    }
}
