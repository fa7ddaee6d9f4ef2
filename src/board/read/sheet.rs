//! A board that is being read, with the text of each of its rows.

use std::ops::Range;

use super::cut::Cut;
use super::{MAX_SIDE, Text, fenced, mistakes};
use crate::board::Board;
use crate::diagnostic::{Diagnostic, Span};

pub struct Sheet<'a> {
    pub text: Text<'a>,
    pub cut: Cut,
    pub board: &'a mut Board,
    /// Each with its number of cells.
    pub rows: Vec<(&'a str, usize)>,
    /// The columns in which those of a fenced drawing lie.
    pub corners: Vec<usize>,
    filled: usize,
    /// How many cells of each row have been taken off its start.
    left: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(text: Text<'a>, cut: Cut, board: &'a mut Board) -> Self {
        board.clear();
        Self {
            text,
            cut,
            board,
            rows: Vec::with_capacity(32),
            corners: Vec::new(),
            filled: 0,
            left: 0,
        }
    }

    /// Makes a row of the cells pushed since the last.
    pub fn end_row(&mut self, written: &'a str) {
        self.rows.push((written, self.board.filled() - self.filled));
        self.filled = self.board.filled();
    }

    /// Ends the splitting. The rows must be equally long.
    pub fn fold(&mut self) -> Result<(), Diagnostic> {
        let Some(&(first, width)) = self.rows.first().filter(|_| self.filled > 0) else {
            return Err(mistakes::empty(self.text.at));
        };
        if width > MAX_SIDE {
            return Err(mistakes::too_wide(self.text.span_of(first), width));
        } else if self.rows.iter().any(|row| row.1 != width) {
            return Err(mistakes::ragged(self));
        }
        self.board.fold(self.rows.len(), width);
        Ok(())
    }

    pub fn check_height(&self) -> Result<(), Diagnostic> {
        let Some((row, _)) = self.rows.get(MAX_SIDE) else { return Ok(()) };
        Err(mistakes::too_tall(self.text.span_of(row)))
    }

    pub fn crop(&mut self, rows: Range<usize>, columns: Range<usize>) {
        self.rows = self.rows[rows.clone()].to_vec();
        self.left += columns.start;
        self.board.crop(rows, columns);
    }

    /// Where a cell is written. The end of a short row stands for the spaces that fill it.
    pub fn locate(&self, row: usize, column: usize) -> Option<Span> {
        let row = self.rows.get(row)?.0;
        if let Some(&[left, right]) = self.corners.get(column..column + 2) {
            return Some(self.text.span_of(fenced::part(row, left + 1..right).trim()));
        }
        let cell = self.cut.cells(row).get(self.left + column).copied();
        Some(self.text.span_of(cell.unwrap_or(&row[row.len()..])))
    }
}
