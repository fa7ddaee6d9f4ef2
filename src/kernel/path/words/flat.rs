//! Spells on a board of any size whose moves are the same steps everywhere.
//!
//! The board is copied as a byte for each cell, with a border that no step can cross. A cell on the
//! path is blanked, so one test tells whether a step is on the board, unused and a letter that
//! fits.

use fearless_simd::dispatch;

use super::super::problem::PathProblem;
use super::super::spelling::{Glyphs, Spelling};
use crate::board::{Bits, Cell, GlyphIds, Offset};
use crate::model::TrieNode;
use crate::search::job::Halt;
use crate::search::{Budget, Limit};

/// A cell holds its first symbol, plus `LONG` if it has more. No node has a child for `BLANK`.
const BLANK: u8 = 31;
const LONG: u8 = 32;
const WIDEST_BORDER: u32 = 4;

/// Hears of a path's node in the trie, may ask for its cells, and says whether to go on.
type Visitor<'a> = dyn FnMut(u32, &dyn Fn() -> Vec<Cell>) -> Result<bool, Halt> + 'a;

#[derive(Clone, Copy)]
struct Frame {
    at: usize,
    held: u8,
    node: TrieNode,
    /// A bit for each step that is yet to be tried.
    options: u32,
}

pub struct Flat<'a> {
    problem: &'a PathProblem<'a>,
    spelling: &'a Spelling,
    glyphs: &'a Glyphs,
    cells: Vec<u8>,
    border: usize,
    width: usize,
    /// Filled up with 0, which leads to a blanked cell.
    strides: Vec<[isize; 4]>,
    frames: Vec<Frame>,
    pub steps: u64,
}

impl<'a> Flat<'a> {
    pub fn suits(steps: &[Offset]) -> bool {
        steps.len() <= 32 && border(steps) <= WIDEST_BORDER
    }

    pub fn new(
        problem: &'a PathProblem<'a>,
        (spelling, glyphs): (&'a Spelling, &'a Glyphs),
        steps: &[Offset],
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let (size, board) = (problem.model.size(), problem.model.board);
        let (border, columns) = (border(steps) as usize, size.width as usize);
        let width = columns + border;
        let length = (size.height as usize + 2 * border + 1) * width + border;
        budget.reserve(length)?;
        let byte = |symbols: &[u8]| {
            symbols.first().map_or(BLANK, |s| s + LONG * u8::from(symbols.len() > 1))
        };
        let mut bytes: Vec<u8> = glyphs.all().map(byte).collect();
        bytes.resize(bytes.len().max(256), BLANK);
        let mut cells = vec![BLANK; length];
        let rows = cells[border * width + border..].chunks_exact_mut(width);
        match board.ids() {
            GlyphIds::Narrow(ids) => fill(rows, ids.chunks(columns), &bytes[..256]),
            GlyphIds::Wide(ids) => fill(rows, ids.chunks(columns), &bytes),
        }
        let stride = |by: &Offset| by.row as isize * width as isize + by.column as isize;
        let four = |some: &[Offset]| std::array::from_fn(|at| some.get(at).map_or(0, stride));
        let strides = steps.chunks(4).map(four).collect();
        let mut flat = Self {
            problem,
            spelling,
            glyphs,
            cells,
            border,
            width,
            strides,
            frames: Vec::new(),
            steps: 0,
        };
        for cell in size.everywhere().minus(&problem.demands.usable).cells() {
            let at = flat.place(cell);
            flat.cells[at] = BLANK;
        }
        Ok(flat)
    }

    fn place(&self, cell: Cell) -> usize {
        let at = self.problem.model.size().position(cell);
        (at.row as usize + self.border) * self.width + at.column as usize + self.border
    }

    fn cell(&self, place: usize) -> Cell {
        let place = place - self.border * self.width - self.border;
        (place / self.width) as Cell * self.problem.model.size().width
            + (place % self.width) as Cell
    }

    /// Visits each path that spells a text that will do, and has the length and the end demanded.
    pub fn search(&mut self, budget: &Budget, visit: &mut Visitor) -> Result<(), Halt> {
        dispatch!(budget.tuning.level, _ => self.search_inlined(budget, visit))
    }

    #[inline(always)]
    fn search_inlined(&mut self, budget: &Budget, visit: &mut Visitor) -> Result<(), Halt> {
        let (demands, trie, whole) =
            (&self.problem.demands, self.spelling.list.trie(), self.spelling.whole);
        let (nodes, mut meter) = (&trie.nodes[..], budget.meter(1 << 16));
        let ends_anywhere = demands.ends == demands.usable;
        for start in demands.starts.cells() {
            // The first frame stands before the start, on a corner of the border.
            let (mut at, mut frame) =
                (self.place(start), Frame { at: 0, held: BLANK, node: nodes[0], options: 0 });
            if fits(frame.node, self.cells[at]) == 0 {
                continue;
            }
            'steps: loop {
                meter.tick()?;
                self.steps += 1;
                let held = std::mem::replace(&mut self.cells[at], BLANK);
                let mut index = Some(frame.node.child(1 << (held % LONG)));
                if held >= LONG {
                    let symbols = &self.glyphs.of(self.problem.model.board, self.cell(at))[1..];
                    index = index.and_then(|index| trie.follow(index, symbols));
                }
                let node = index.map(|index| nodes[index as usize]).unwrap_or_default();
                let mut options = 0;
                for strides in self.strides.iter().rev() {
                    for stride in strides.iter().rev() {
                        options =
                            options << 1 | fits(node, self.cells[at.wrapping_add_signed(*stride)]);
                    }
                }
                self.frames.push(std::mem::replace(&mut frame, Frame { at, held, node, options }));
                if (node.is_word() || !whole)
                    && (demands.length.0..=demands.length.1).contains(&(self.frames.len() as u32))
                    && (ends_anywhere || demands.ends.contains(self.cell(at)))
                    && let Some(index) = index
                {
                    let places = || self.frames[1..].iter().map(|frame| frame.at).chain([at]);
                    if !visit(index, &|| places().map(|at| self.cell(at)).collect())? {
                        return Ok(());
                    }
                }
                while frame.options == 0 {
                    self.cells[frame.at] = frame.held;
                    let Some(before) = self.frames.pop() else { break 'steps };
                    frame = before;
                }
                let stride = self.strides.as_flattened()[frame.options.trailing_zeros() as usize];
                frame.options &= frame.options - 1;
                at = frame.at.wrapping_add_signed(stride);
            }
        }
        Ok(())
    }
}

fn border(steps: &[Offset]) -> u32 {
    steps.iter().map(|by| by.row.unsigned_abs().max(by.column.unsigned_abs())).max().unwrap_or(0)
}

/// 1 if the node has a child for the cell.
#[inline(always)]
fn fits(node: TrieNode, cell: u8) -> u32 {
    (node.symbols & !(1 << BLANK)) >> (cell % LONG) & 1
}

#[inline(always)]
fn fill<'a, T: Copy + Into<u32> + 'a>(
    rows: impl Iterator<Item = &'a mut [u8]>,
    ids: impl Iterator<Item = &'a [T]>,
    bytes: &[u8],
) {
    for (row, ids) in rows.zip(ids) {
        row.iter_mut().zip(ids).for_each(|(cell, &id)| *cell = bytes[id.into() as usize]);
    }
}
