//! Numbers only the cells that a part of the state can ever hold, so that it takes fewer bits.

use crate::board::{Bits, Cell, CellSet};
use crate::model::{Cells, Model, Term, VarSlot};

pub(super) struct Numbering {
    len: u32,
    /// In order; empty if every cell keeps its own number.
    cells: Vec<Cell>,
    /// For each cell of the board, unless the board is large.
    ranks: Vec<u32>,
}

impl Numbering {
    const MOST_LISTED: u32 = 1 << 16;

    pub fn new(set: &CellSet, area: u32) -> Self {
        let len = set.count();
        if len > Self::MOST_LISTED || len == area {
            return Self { len: area, cells: Vec::new(), ranks: Vec::new() };
        }
        let cells: Vec<Cell> = set.cells().collect();
        let mut ranks = Vec::new();
        if area <= Self::MOST_LISTED {
            ranks.resize(area as usize, 0);
            cells.iter().zip(0..).for_each(|(&cell, rank)| ranks[cell as usize] = rank);
        }
        Self { len, cells, ranks }
    }

    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn rank(&self, cell: Cell) -> usize {
        match self.ranks.get(cell as usize) {
            Some(&rank) => rank as usize,
            None if self.cells.is_empty() => cell as usize,
            None => self.cells.partition_point(|&other| other < cell),
        }
    }

    #[inline]
    pub fn cell(&self, rank: usize) -> Cell {
        self.cells.get(rank).copied().unwrap_or(rank as Cell)
    }
}

/// For each var that holds cells, all that it may come to hold.
pub(super) fn possible_cells(model: &Model) -> Vec<CellSet> {
    let vars = &model.logic.vars;
    let count = vars.iter().filter(|var| matches!(var.slot, VarSlot::Cells { .. })).count();
    let mut possible = vec![CellSet::default(); count];
    let firsts = vars.iter().map(|var| &var.first).enumerate();
    let later = model.logic.moves.iter().flat_map(|rule| &rule.set).map(|(var, term)| (*var, term));
    loop {
        let mut has_grown = false;
        for (var, term) in firsts.clone().chain(later.clone()) {
            if let (VarSlot::Cells { index }, Term::Cells(term)) = (vars[var].slot, term) {
                let grown = possible[index].union(&at_most(term, model, &possible));
                has_grown |= grown != possible[index];
                possible[index] = grown;
            }
        }
        if !has_grown {
            return possible;
        }
    }
}

fn at_most(term: &Cells, model: &Model, vars: &[CellSet]) -> CellSet {
    let of = |term| at_most(term, model, vars);
    match term {
        Cells::Fixed(id) => model.fixed[*id].clone(),
        Cells::Var(index) => vars[*index].clone(),
        Cells::Union(parts) | Cells::Xor(parts) => {
            parts.iter().fold(CellSet::default(), |all, part| all.union(&of(part)))
        }
        Cells::Intersection(parts) => {
            parts[1..].iter().fold(of(&parts[0]), |all, part| all.intersection(&of(part)))
        }
        Cells::Minus(whole, _) | Cells::First(whole) => of(whole),
        Cells::If(_, a, b) | Cells::Reach(a, b) => of(a).union(&of(b)),
        _ => model.size().everywhere(),
    }
}
