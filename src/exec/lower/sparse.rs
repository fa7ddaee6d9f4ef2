//! Sets as the numbers of a few cells, on a board of any size. The board's area stands for no cell.

use super::dense::displacement;
use super::{Lowering, Operand};
use crate::board::{Bits, Cell, Offset};
use crate::exec::arithmetic::Arithmetic;
use crate::exec::layout::{Encoding, SetLayout};
use crate::exec::program::{Binary, FALSE, Node};
use crate::model::{Cells, Gait};

/// The largest board that gets tables with an entry for each cell.
const MOST_TABLED: u32 = 1 << 20;
/// The most cells that are followed one by one.
const MOST_CELLS: usize = 64;

impl Lowering<'_> {
    fn nowhere(&self) -> u64 {
        self.model.size().area().into()
    }

    /// A function of a cell.
    pub(super) fn by_cell(
        &mut self,
        cell: Node,
        of_none: u64,
        of: impl Fn(&Self, Cell) -> u64,
    ) -> Option<Node> {
        let area = Some(self.model.size().area()).filter(|&area| area <= MOST_TABLED)?;
        let table = (0..area).map(|cell| of(self, cell)).chain([of_none]).collect();
        Some(self.builder.lookup(table, cell))
    }

    fn stepped(&mut self, cell: Node, by: Offset) -> Option<Node> {
        let (size, nowhere) = (self.model.size(), self.nowhere());
        if by == Offset::ZERO {
            return Some(cell);
        }
        self.by_cell(cell, nowhere, |_, cell| size.step(cell, by).map_or(nowhere, u64::from))
    }

    /// At most so many distinct cells that hold a set, each with whether it is a member.
    pub(super) fn sparse(&mut self, term: &Cells, most: usize) -> Option<Vec<(Node, Node)>> {
        let support = self.support(term).filter(|support| support.len() <= most)?;
        support.into_iter().map(|cell| Some((cell, self.member(term, cell)?))).collect()
    }

    /// A few cells, none of them twice, among which are all those of a set.
    pub(super) fn support(&mut self, term: &Cells) -> Option<Vec<Node>> {
        if let Some(cells) = self.constant(term) {
            let cells: Vec<Cell> =
                (cells.count() as usize <= MOST_CELLS).then(|| cells.cells().collect())?;
            return Some(
                cells.into_iter().map(|cell| self.builder.constant(cell.into())).collect(),
            );
        }
        match term {
            Cells::Intersection(parts) => {
                parts.iter().filter_map(|part| self.support(part)).min_by_key(Vec::len)
            }
            Cells::Minus(kept, _) => self.support(kept),
            Cells::Kinds(kinds) => {
                let mut cells = Vec::new();
                for form in self.forms_of(kinds) {
                    for anchor in self.listed(&self.layout.forms[form as usize])? {
                        for &offset in self.model.mechanics.form(form).shape.offsets() {
                            cells.push(
                                self.stepped(anchor, offset)
                                    .filter(|_| cells.len() < MOST_CELLS)?,
                            );
                        }
                    }
                }
                Some(cells)
            }
            Cells::From | Cells::To | Cells::Ahead | Cells::Entered => {
                let (mechanics, rules) = (self.model.mechanics, &self.model.logic.moves);
                let area = |parts: &[crate::model::Part]| {
                    parts.iter().map(|part| mechanics.form(part.form).shape.area()).sum()
                };
                let sides = mechanics
                    .transitions
                    .iter()
                    .flat_map(|step| [area(&step.removes), area(&step.adds)]);
                let is_bounded =
                    *term != Cells::Entered || rules.iter().all(|rule| rule.gait() == Gait::Step);
                let most = Some(sides.fold(1, usize::max))
                    .filter(|&most| is_bounded && most <= MOST_CELLS)?;
                Some(
                    (0..most).map(|rank| self.operand(Operand::Cell(term.clone(), rank))).collect(),
                )
            }
            Cells::At(row, column) => {
                let (size, row, column) =
                    (self.model.size(), self.number(row)?, self.number(column)?);
                let (nowhere, builder) = (self.nowhere(), &mut self.builder);
                let sides = [(row, size.height), (column, size.width)];
                let fits = sides.map(|(at, side)| builder.within(at, 0, i64::from(side) - 1));
                let first = builder.immediate(Binary::Multiply, row, size.width.into());
                let (fits, cell) =
                    (builder.fold(Binary::And, fits), builder.binary(Binary::Add, first, column));
                let nowhere = builder.constant(nowhere);
                Some(vec![builder.select(fits, cell, nowhere)])
            }
            _ => None,
        }
    }

    /// The cells of a set that is kept as a list.
    fn listed(&mut self, set: &SetLayout) -> Option<Vec<Node>> {
        let Encoding::List { slots, base } = &set.encoding else { return None };
        let nowhere = self.nowhere();
        let cell = |&slot| {
            let code = self.field(slot);
            if !set.domain.is_identity() || set.domain.len() == 0 {
                let cells = (0..*base).map(|_| nowhere).chain(set.domain.cells().map(u64::from));
                return self.builder.lookup(cells.chain([nowhere]).collect(), code);
            }
            let is_vacant = if *base == 0 { FALSE } else { self.builder.is_zero(code) };
            let (nowhere, cell) = (
                self.builder.constant(nowhere),
                self.builder.immediate(Binary::Subtract, code, *base),
            );
            self.builder.select(is_vacant, nowhere, cell)
        };
        (slots.len() <= MOST_CELLS).then(|| slots.iter().map(cell).collect())
    }

    fn is_among(&mut self, cell: Node, cells: Vec<Node>) -> Node {
        let same: Vec<_> = cells
            .into_iter()
            .map(|other| self.builder.binary(Binary::Equal, cell, other))
            .collect();
        let (any, is_none) = (
            self.builder.fold(Binary::Or, same),
            self.builder.immediate(Binary::Equal, cell, self.nowhere()),
        );
        self.builder.binary(Binary::Without, any, is_none)
    }

    /// Whether a set of the state has a cell.
    pub(super) fn holds_cell(&mut self, set: &SetLayout, cell: Node) -> Option<Node> {
        let Encoding::Plane(first) = set.encoding else {
            return self.listed(set).map(|cells| self.is_among(cell, cells));
        };
        let mut found = FALSE;
        for word in first / 64..(first + set.domain.len()).div_ceil(64) {
            let bit = |_: &Self, cell| {
                let bit = set.domain.contains(cell).then(|| first + set.domain.rank(cell));
                bit.filter(|bit| bit / 64 == word).map_or(0, |bit| 1 << (bit % 64))
            };
            let (bit, word) =
                (self.by_cell(cell, 0, bit).filter(|_| set.domain.len() <= 512)?, self.word(word));
            let common = self.builder.binary(Binary::And, bit, word);
            found = self.builder.binary(Binary::Or, found, common);
        }
        let is_absent = self.builder.is_zero(found);
        Some(self.builder.not(is_absent))
    }

    fn member(&mut self, term: &Cells, cell: Node) -> Option<Node> {
        let layout = self.layout;
        if let Some(cells) = self.constant(term) {
            let words = (0..=self.nowhere() as usize / 64).map(|word| cells.word(word)).collect();
            let index = self.builder.immediate(Binary::ShiftRight, cell, 6);
            let word = self.builder.lookup(words, index);
            return Some(self.builder.bit(word, cell));
        }
        if let Some((inner, offsets)) = displacement(term) {
            return self.fold(Binary::Or, &offsets, |this, &by| {
                let source = this.stepped(cell, -by)?;
                this.member(inner, source).filter(|_| this.builder.len() < super::MOST_UNROLLED)
            });
        }
        let member = |this: &mut Self, part: &Cells| this.member(part, cell);
        match term {
            Cells::Union(parts) => self.fold(Binary::Or, parts, member),
            Cells::Intersection(parts) => self.fold(Binary::And, parts, member),
            Cells::Xor(parts) => self.fold(Binary::Xor, parts, member),
            Cells::Minus(kept, removed) => {
                let (kept, removed) = (self.member(kept, cell)?, self.member(removed, cell)?);
                Some(self.builder.binary(Binary::Without, kept, removed))
            }
            Cells::If(test, yes, no) => {
                let (test, yes, no) =
                    (self.truth(test)?, self.member(yes, cell)?, self.member(no, cell)?);
                Some(self.builder.select(test, yes, no))
            }
            Cells::Var(index) => self.holds_cell(&layout.sets[*index], cell),
            Cells::Trail => self.holds_cell(layout.trail(), cell),
            Cells::Kinds(kinds) => self.fold(Binary::Or, &self.forms_of(kinds), |this, &form| {
                let offsets = this.model.mechanics.form(form).shape.offsets();
                this.fold(
                    Binary::Or,
                    Some(offsets).filter(|offsets| offsets.len() <= MOST_CELLS)?,
                    |this, &offset| {
                        let anchor = this.stepped(cell, -offset)?;
                        this.holds_cell(&layout.forms[form as usize], anchor)
                    },
                )
            }),
            // The support of these is the set itself.
            Cells::From | Cells::To | Cells::Ahead | Cells::Entered | Cells::At(..) => {
                self.support(term).map(|cells| self.is_among(cell, cells))
            }
            _ => None,
        }
    }
}
